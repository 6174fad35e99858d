//! Finds the rows that say nothing about the line: those at a standstill, and those of a clip that ignores the speed.

use super::{Reading, trend::Trend};

/// Under this share of the usual speed, a body that has stopped may still creep or jitter.
const CREEP_SHARE: f64 = 0.05;
/// The usual speed is read from no more rows than this, spread evenly.
const MOST_ROWS_FOR_MEDIAN: usize = 20_000;
/// Fewer rows than this are samples that someone chose, not frames that a game logged.
const FEWEST_ROWS: usize = 3;
/// With no change of speed to go by, it takes this many rows to show that.
const FEWEST_ROWS_AT_ONE_SPEED: usize = 10;
/// A clip ignores the speed if 1% more speed changes its rate by less than this many percent.
const LEAST_RESPONSE: f64 = 0.05;
/// A clip's speeds must span this share of its fastest to show a response.
const LEAST_SPAN: f64 = 0.1;

pub(super) struct Sieve {
    /// None where leaving out the standstill would leave no line.
    standstill: Option<Standstill>,
    /// For each clip, whether it ignores the speed.
    ignores_speed: Vec<bool>,
    pub notes: Vec<String>,
}

impl Sieve {
    pub fn new(readings: &[Reading], clips: &[String]) -> Self {
        let standstill = Standstill::of(readings);
        let mut trends = vec![Trend::default(); clips.len()];
        let mut moving = Trend::default();
        for reading in readings.iter().filter(|reading| !standstill.holds(reading)) {
            moving.add(reading.velocity, reading.rate);
            // A clip is left out only in favour of another.
            if clips.len() > 1 {
                trends[reading.clip as usize].add(reading.velocity, reading.rate);
            }
        }
        let standstill = moving.has_slope().then_some(standstill);
        let mut notes = Vec::new();
        match readings.len() - moving.count {
            count if count == 0 || standstill.is_none() => {}
            1 => notes.push("1 row at a standstill was left out".to_owned()),
            count => notes.push(format!("{count} rows at a standstill were left out")),
        }
        let ignores_speed = ignoring_clips(&trends, clips);
        for ((name, trend), _) in clips.iter().zip(&trends).zip(&ignores_speed).filter(|(_, ignores)| **ignores) {
            let count = trend.count;
            notes
                .push(format!("{count} rows of clip {name:?} were left out, since its rate does not follow the speed"));
        }
        Self { standstill, ignores_speed, notes }
    }

    pub fn keeps(&self, reading: &Reading) -> bool {
        !self.ignores_speed[reading.clip as usize]
            && !self.standstill.as_ref().is_some_and(|still| still.holds(reading))
    }
}

struct Standstill {
    /// The one rate that the slowest rows have, where they have one.
    idle_rate: Option<f64>,
    creep_speed: f64,
}

impl Standstill {
    fn of(readings: &[Reading]) -> Self {
        let idle_rate = readings.iter().min_by(|a, b| a.velocity.total_cmp(&b.velocity)).map(|reading| reading.rate);
        // The usual speed is the median of the rows that do not idle, however long the character stood.
        let moving = readings.iter().filter(|reading| Some(reading.rate) != idle_rate);
        let stride = readings.len().div_ceil(MOST_ROWS_FOR_MEDIAN).max(1);
        let mut speeds: Vec<f64> = moving.step_by(stride).map(|reading| reading.velocity).collect();
        speeds.sort_by(f64::total_cmp);
        let usual_speed = speeds.get(speeds.len() / 2).copied().unwrap_or_default();
        let found = Self { idle_rate, creep_speed: CREEP_SHARE * usual_speed };
        let is_borne_out = readings.iter().filter(|reading| found.holds(reading)).nth(FEWEST_ROWS - 1).is_some();
        Self { idle_rate: found.idle_rate.filter(|_| is_borne_out), ..found }
    }

    fn holds(&self, reading: &Reading) -> bool {
        reading.velocity == 0.0 || (reading.velocity < self.creep_speed && Some(reading.rate) == self.idle_rate)
    }
}

/// A clip is left out only in favour of one that does follow the speed.
fn ignoring_clips(trends: &[Trend], clips: &[String]) -> Vec<bool> {
    let responds =
        |trend: &Trend| (trend.slope() * trend.mean_speed()).abs() > LEAST_RESPONSE * trend.mean_rate().abs();
    let is_wide = |trend: &Trend| trend.fastest - trend.slowest > LEAST_SPAN * trend.fastest;
    let followers = || trends.iter().filter(|trend| responds(trend) && is_wide(trend));
    let Some(widest) = followers().max_by(|a, b| (a.fastest - a.slowest).total_cmp(&(b.fastest - b.slowest))) else {
        return vec![false; trends.len()];
    };
    let ignores = |(trend, name): (&Trend, &String)| {
        let fewest = if trend.has_slope() { FEWEST_ROWS } else { FEWEST_ROWS_AT_ONE_SPEED };
        // A gait that was logged at one speed shows no response either, but no other clip plays at that speed.
        let is_covered = (widest.slowest..=widest.fastest).contains(&trend.mean_speed());
        !name.is_empty() && trend.count >= fewest && !responds(trend) && (is_wide(trend) || is_covered)
    };
    trends.iter().zip(clips).map(ignores).collect()
}
