//! What a user should know before trusting a fit.

use super::{Fit, GOOD_LINE, Offer, Outlier, Piece};
use crate::{import::log::Log, preset::Sample};

/// Outliers past this many are only counted.
const MOST_LISTED: usize = 10;

impl Fit {
    /// `place` names a sample by its index, as in "sample 6".
    pub fn warnings(&self, samples: &[Sample], place: impl Fn(usize) -> String) -> Vec<String> {
        self.doubts(|outlier| Some(describe(outlier, samples.get(outlier.index)?, &place(outlier.index))))
    }

    /// For a fit of a log, whose samples are named by their lines.
    pub fn log_warnings(&self, log: &Log) -> Vec<String> {
        self.doubts(|outlier| {
            let reading = log.readings.get(outlier.index)?;
            Some(describe(outlier, &Sample::new(reading.velocity, reading.rate), &format!("line {}", reading.line)))
        })
    }

    fn doubts(&self, describe: impl Fn(&Outlier) -> Option<String>) -> Vec<String> {
        let mut warnings: Vec<String> = self.outliers.iter().take(MOST_LISTED).filter_map(describe).collect();
        if self.outliers.len() > MOST_LISTED {
            warnings.push(format!("{} more samples are outliers", self.outliers.len() - MOST_LISTED));
        }
        if let Some(Offer { segments, r_squared }) = self.offer {
            let count = if segments == 2 { "two" } else { "three" };
            warnings.push(format!(
                "the samples bend, as a clamped rate does, and {count} segments follow them far better (R² {r_squared:.4}); the piecewise model gives those"
            ));
        } else if self.curved {
            warnings
                .push("the residuals curve although R² is high; the piecewise model may follow them better".to_owned());
        }
        for &index in &self.overlaps {
            let (below, above) = (&self.pieces[index].segment, &self.pieces[index + 1].segment);
            warnings.push(format!(
                "clips {:?} and {:?} are sampled at the same velocities, and only one can play; the border is at {:.3}",
                below.clip, above.clip, below.to
            ));
        }
        if self.pieces.iter().any(|Piece { segment, .. }| segment.at(segment.from).max(segment.at(segment.to)) <= 0.0) {
            warnings.push("the line's rate is never above zero, so the clip will stand still".to_owned());
        }
        let is_explained = self.outliers.iter().any(|outlier| outlier.r_squared_without.is_some());
        let has_range =
            self.pieces.len() > 1 || self.pieces.iter().any(|piece| piece.segment.from > 0.0 || self.r_squared > 0.0);
        if self.r_squared < GOOD_LINE && !is_explained && has_range {
            warnings.push(format!("R² is only {:.3}, so the line follows the samples poorly", self.r_squared));
        }
        warnings
    }
}

fn describe(outlier: &Outlier, Sample { velocity, anim_speed, .. }: &Sample, place: &str) -> String {
    let cost = outlier.r_squared_without.map_or_else(String::new, |r| format!(", and without it R² is {r:.6}"));
    let expected = outlier.expected;
    format!(
        "{place}: {anim_speed} at velocity {velocity} looks like an outlier: the others give {expected:.3}{cost}; correct it or leave it out"
    )
}
