//! Measures a gait set's blends, which gives its table.

use crate::{
    analysis::gait::{Gait, sampled::Sampler},
    assets::Asset,
    math::rounding::{rounded, to_places},
    preset::{Correction, GaitRow, Locomotion},
    runtime::{
        locomotion::table::{clip_time, to_shares},
        pose::Pose,
    },
};

/// Rows from one gait to the next, and from standing to the slowest.
const ROWS_BETWEEN: u8 = 16;
const ROWS_FROM_IDLE: u8 = 6;

/// As a share of its speed: a table cannot jump, so a gait that changes at a threshold does so over this much.
const THRESHOLD_WIDTH: f64 = 0.02;

/// A blend's cycle is sampled this many times.
const BLEND_STEPS: usize = 240;

/// One cycle of a blend at its own pace.
struct Blend {
    gait: Gait,
    /// The least height that its feet come to.
    lowest: f32,
}

/// The clips in place, mixed at a phase of the set. The idle holds its first pose, and a missing clip is the rest pose.
fn mixed_pose(section: &Locomotion, asset: &Asset, weights: &[f64], phase: f64) -> Pose {
    let skeleton = &asset.mesh_ends().skeleton;
    let mut pose = Pose::rest(skeleton);
    let mut total = 0.0;
    for (slot, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
        let gait = slot.checked_sub(1).map(|index| &section.gaits[index]);
        let mut layer = Pose::rest(skeleton);
        if let Some(motion) = asset.motion_named(gait.map_or(&section.idle_clip, |gait| &gait.clip)) {
            motion.clip.sample(gait.map_or(0.0, |gait| clip_time(gait, phase) as f32), &mut layer);
        }
        total += weight as f32;
        pose.blend(&layer, weight as f32 / total);
    }
    pose
}

fn measure(section: &Locomotion, asset: &Asset, weights: &[f64]) -> Blend {
    let skeleton = &asset.mesh_ends().skeleton;
    let staging = &section.authoring.staging;
    let mut shares = weights[1..].to_vec();
    to_shares(&mut shares);
    let seconds = shares.iter().zip(&section.gaits).map(|(share, gait)| share * gait.cycle_seconds).sum::<f64>() as f32;
    let sampler = Sampler::new(skeleton, asset.unit(staging), BLEND_STEPS, seconds, |phase, pose| {
        *pose = mixed_pose(section, asset, weights, phase);
    });
    let on_feet = Correction { feet: section.feet.clone(), ..Correction::default() };
    let gait = asset.measure_sampled(&sampler, staging, Some(&on_feet));
    let lowest = gait.legs.iter().flat_map(|leg| &leg.path).map(|place| place.y).fold(f32::INFINITY, f32::min);
    Blend { gait, lowest }
}

/// A row that the table should have: `share` of the way from the clip in `slot` to the next, at a rate.
struct Wanted {
    slot: usize,
    share: f64,
    playback_rate: f64,
}

impl Wanted {
    fn whole(slot: usize, playback_rate: f64) -> Self {
        Self { slot, share: 0.0, playback_rate }
    }

    fn weights(&self, slots: usize) -> Vec<f64> {
        let mut weights = vec![0.0; slots];
        weights[self.slot] = 1.0 - self.share;
        if let Some(next) = weights.get_mut(self.slot + 1) {
            *next = self.share;
        }
        weights
    }
}

/// Slowest first.
fn wanted_rows(section: &Locomotion) -> Vec<Wanted> {
    let shares = |rows: u8| (0..rows).map(move |step| f64::from(step) / f64::from(rows));
    let fastest = section.gaits.len();
    let mut wanted = Vec::new();
    if !section.idle_clip.is_empty() {
        let playback_rate = section.min_playback_rate;
        wanted.extend(shares(ROWS_FROM_IDLE).map(|share| Wanted { slot: 0, share, playback_rate }));
    }
    wanted.push(Wanted::whole(1, section.min_playback_rate));
    for slot in 1..fastest {
        let [slow, fast] = [&section.gaits[slot - 1], &section.gaits[slot]];
        if fast.threshold == 0.0 {
            wanted.extend(shares(ROWS_BETWEEN).map(|share| Wanted { slot, share, playback_rate: 1.0 }));
            continue;
        }
        let threshold = fast.threshold.max(slow.speed).min(fast.speed);
        wanted.push(Wanted::whole(slot, 1.0));
        wanted.push(Wanted::whole(slot, (threshold * (1.0 - THRESHOLD_WIDTH) / slow.speed).max(1.0)));
        wanted.push(Wanted::whole(slot + 1, threshold / fast.speed));
    }
    wanted.push(Wanted::whole(fastest, 1.0));
    wanted.push(Wanted::whole(fastest, section.max_playback_rate));
    wanted
}

/// None for a blend with no speed. `floors` has the least height of the feet in each clip alone.
fn row(section: &Locomotion, asset: &Asset, wanted: &Wanted, floors: &[f32]) -> Option<GaitRow> {
    let weights = wanted.weights(floors.len());
    let blend = measure(section, asset, &weights);
    let floor: f64 = weights.iter().zip(floors).map(|(weight, &floor)| weight * f64::from(floor)).sum();
    let idle_weight = weights[0];
    let speed = match blend.gait.feet_velocity {
        Some(feet) if idle_weight < 1.0 => f64::from(feet.length()) / section.metres_per_second(),
        // Steps too small to measure are those of the slowest gait, shrunk.
        _ if idle_weight > 0.0 => weights[1] * section.gaits[0].speed,
        _ => return None,
    };
    Some(GaitRow {
        speed: rounded(speed * wanted.playback_rate, 5),
        playback_rate: wanted.playback_rate,
        lift: to_places((floor - f64::from(blend.lowest)).max(0.0), 4),
        slide_cm: to_places(blend.gait.slide_cm(), 2),
        weights: weights.into_iter().map(|weight| to_places(weight, 6)).collect(),
        ..GaitRow::default()
    })
}

pub(super) fn table(section: &Locomotion, asset: &Asset) -> Vec<GaitRow> {
    let slots = section.gaits.len() + 1;
    let floor_of = |slot: usize| measure(section, asset, &Wanted::whole(slot, 1.0).weights(slots)).lowest;
    let floors: Vec<f32> = (0..slots).map(floor_of).collect();
    // A blend that is no faster than the one before is passed over, and a whole clip never is.
    let mut rows: Vec<GaitRow> = Vec::new();
    for wanted in wanted_rows(section) {
        let Some(row) = row(section, asset, &wanted, &floors) else { continue };
        if row.weights.contains(&1.0) {
            rows.truncate(rows.partition_point(|kept| kept.speed < row.speed));
        }
        if rows.last().is_none_or(|last| row.speed > last.speed) {
            rows.push(row);
        }
    }
    rows
}
