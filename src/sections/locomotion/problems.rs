//! What is wrong with a locomotion section's samples, and with its clips on its model.

use super::edits::measure;
use crate::{
    analysis::fit::{QUICK_SAMPLES, fit},
    assets::Asset,
    import::model::Model,
    preset::{Locomotion, LocomotionKind, Problem, problem::closest_hint},
};

/// A listed length within this of the clip's own is the same.
const SAME_SECONDS: f64 = 1e-4;

/// A line may be this many times as fast or as slow as the feet need. Lines that are tuned by eye often are a little.
const FURTHEST_FROM_THE_FEET: f64 = 1.3;

/// Lists each segment whose rate, in its middle, is far from the one at which its clip's feet hold.
pub(super) fn check_line(section: &Locomotion, asset: &Asset, problems: &mut Vec<Problem>) {
    if section.kind != LocomotionKind::Line {
        return;
    }
    for (index, segment) in section.segments.iter().enumerate() {
        let clip = section.clip_or_default(&segment.clip);
        let Some(own_speed) = measure(section, asset, clip).and_then(|gait| gait.speed()) else { continue };
        let speed = segment.from.midpoint(segment.to);
        let needed = speed * section.metres_per_second() / f64::from(own_speed) * section.normal_rate();
        let given = segment.at(speed);
        if needed > 0.0 && (given > FURTHEST_FROM_THE_FEET * needed || needed > FURTHEST_FROM_THE_FEET * given) {
            let message = format!(
                "at {speed:.2} {} the line plays {clip:?} at {given:.3}, and its feet hold at {needed:.3}, so they slide; \
                 check the units and the clip, or take the line from the feet",
                section.speed_unit
            );
            problems.push(Problem::warning(format!("locomotion.segments[{index}]"), message));
        }
    }
}

pub(super) fn check_clips(section: &Locomotion, model: &Model, problems: &mut Vec<Problem>) {
    let file = section.model().short_name();
    let mend = match section.kind {
        LocomotionKind::Line => "update the clip lengths",
        LocomotionKind::Gaits => "measure the set again",
    };
    let mut stale = Vec::new();
    for named in section.clip_fields() {
        let name = named.clip;
        let Some(index) = model.clip_index(name) else {
            let hint = closest_hint(name, model.clips.iter().map(|clip| clip.name()));
            problems.push(Problem::error(named.path, format!("clip {name:?} is not in {file}{hint}")));
            continue;
        };
        let seconds = model.clips[index].duration();
        let listed = section.clips.iter().find(|listed| listed.name == name).map_or(1.0, |listed| listed.duration);
        if (listed - f64::from(seconds)).abs() > SAME_SECONDS && !stale.contains(&name) {
            stale.push(name);
            let message = format!(
                "clip {name:?} lasts {seconds:.4} s in {file}, and {listed:.4} s here, so its phase will drift; {mend}"
            );
            problems.push(Problem::warning("locomotion.clips", message));
        }
    }
}

/// Lists the fit's first doubt. A long log is left to the lab, which fits it off the UI thread.
pub(super) fn check_samples(section: &Locomotion, problems: &mut Vec<Problem>) {
    let samples = &section.authoring.samples;
    if samples.len() > QUICK_SAMPLES {
        return;
    }
    let Ok(fit) = fit(samples, section.authoring.fit, &section.clip) else { return };
    let first = fit.outliers.first().map_or_else(String::new, |outlier| format!("[{}]", outlier.index));
    if let Some(doubt) = fit.warnings(samples, |index| format!("sample {}", index + 1)).first() {
        problems.push(Problem::warning(format!("locomotion.authoring.samples{first}"), doubt));
    }
}
