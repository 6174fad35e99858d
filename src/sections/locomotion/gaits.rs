//! Makes a gait set: orders its clips, aligns their steps, and measures their blends.

use super::{
    edits::{list_clips, measure, sweep},
    preview::blend,
};
use crate::{
    analysis::gait::{Gait, Leg, sampled::SampledClip},
    assets::Asset,
    math::rounding::{rounded, to_places},
    preset::{Correction, GaitClip, GaitRow, Locomotion, LocomotionKind},
    runtime::gaits::{clip_time, mean},
};
use glam::Vec2;
use std::f32::consts::TAU;

/// Rows from one gait to the next, and from standing to the slowest.
const ROWS_BETWEEN: u8 = 16;
const ROWS_FROM_IDLE: u8 = 6;
const BLEND_STEPS: usize = 240;

/// The part of a clip that repeats, and each foot's landing and mid-contact in seconds from that part's start.
fn entry(name: &str, gait: &Gait, feet: &[usize]) -> Result<(GaitClip, Vec<[f32; 2]>), String> {
    let speed = gait
        .velocity
        .and(gait.feet_velocity)
        .ok_or_else(|| format!("clip {name:?} has no speed by its feet"))?
        .length();
    let cycle = gait.cycle_seconds.ok_or_else(|| format!("clip {name:?} does not hold a whole cycle"))?;
    let first_landing = gait.legs.iter().flat_map(|leg| gait.footfalls(leg)).fold(f32::INFINITY, f32::min);
    let [start, length] =
        if gait.loops { [0.0, gait.seconds] } else { [first_landing.min(gait.seconds - cycle).max(0.0), cycle] };
    let step = |leg: &Leg| {
        let whole = leg.contacts.iter().max_by(|a, b| (a.to - a.from).total_cmp(&(b.to - b.from)))?;
        Some([whole.from - start, whole.from.midpoint(whole.to) - start])
    };
    let steps =
        feet.iter().map(|&foot| gait.legs.iter().find(|leg| leg.foot == foot).and_then(step)).collect::<Option<_>>();
    let [speed, cycle_seconds, loop_start, loop_seconds] =
        [speed, cycle, start, length].map(|value| rounded(value.into(), 6));
    let entry =
        GaitClip { clip: name.to_owned(), speed, cycle_seconds, loop_start, loop_seconds, ..GaitClip::default() };
    Ok((entry, steps.ok_or_else(|| format!("clip {name:?} does not stand on the same feet as the others"))?))
}

/// Sets each gait's offset so that its contacts fall in the middle of the slowest's, whose first foot lands at phase 0.
fn align(entries: Vec<(GaitClip, Vec<[f32; 2]>)>) -> Vec<GaitClip> {
    let (slowest, steps) = &entries[0];
    let wanted: Vec<f32> = steps.iter().map(|step| (step[1] - steps[0][0]) / slowest.cycle_seconds as f32).collect();
    let aligned = |(mut gait, steps): (GaitClip, Vec<[f32; 2]>)| {
        let cycle = gait.cycle_seconds as f32;
        let leads = steps.iter().zip(&wanted).map(|(step, wanted)| Vec2::from_angle(TAU * (step[1] / cycle - wanted)));
        let offset = (leads.sum::<Vec2>().to_angle() / TAU).rem_euclid(1.0);
        gait.offset = to_places(offset * cycle, 5);
        gait.footfalls =
            steps.iter().map(|step| to_places((step[0] / cycle - offset).rem_euclid(1.0), 4) % 1.0).collect();
        gait
    };
    entries.iter().cloned().map(aligned).collect()
}

/// One cycle of a blend at its own pace, and the least height that its feet come to.
fn measure_blend(section: &Locomotion, character: &Asset, weights: &[f64]) -> (Gait, f32) {
    let (skeleton, staging) = (&character.model.skeleton, &section.authoring.staging);
    let names = || std::iter::once(&section.idle_clip).chain(section.gaits.iter().map(|gait| &gait.clip));
    let seconds = mean(&section.gaits, |clip| weights[clip], |gait| gait.cycle_seconds) as f32;
    let sampled = SampledClip::new(skeleton, character.unit(staging), BLEND_STEPS, seconds, |phase, pose| {
        let times = std::iter::once(0.0).chain(section.gaits.iter().map(|gait| clip_time(gait, phase.into()) as f32));
        *pose = blend(
            character,
            names().zip(weights).zip(times).map(|((name, &weight), time)| (name.as_str(), weight as f32, time)),
        );
    });
    let feet = section.feet.iter().filter_map(|name| skeleton.find(name));
    let lowest = feet.flat_map(|foot| sampled.path(foot)).map(|place| place.y).fold(f32::INFINITY, f32::min);
    (
        character.measure_sampled(
            &sampled,
            staging,
            Some(&Correction { feet: section.feet.clone(), ..Correction::default() }),
        ),
        lowest,
    )
}

fn table(section: &Locomotion, character: &Asset) -> Vec<GaitRow> {
    let (count, per_unit) = (section.gaits.len() + 1, section.metres_per_second());
    let mixed = |clip: usize, share: f64| {
        (0..count)
            .map(|own| if own == clip { 1.0 - share } else { share * f64::from(own == clip + 1) })
            .collect::<Vec<f64>>()
    };
    let floors: Vec<f32> = (0..count).map(|clip| measure_blend(section, character, &mixed(clip, 0.0)).1).collect();
    let row = |weights: Vec<f64>, playback_rate: f64| {
        let (gait, lowest) = measure_blend(section, character, &weights);
        let floor: f64 = weights.iter().zip(&floors).map(|(weight, &floor)| weight * f64::from(floor)).sum();
        // Steps too small to measure are those of the slowest gait, shrunk.
        let shrunk = (weights[0] > 0.0).then(|| weights[1] * section.gaits[0].speed);
        let speed = gait
            .feet_velocity
            .filter(|_| weights[0] < 1.0)
            .map(|feet| f64::from(feet.length()) / per_unit)
            .or(shrunk)?;
        Some(GaitRow {
            speed: rounded(speed * playback_rate, 5),
            playback_rate,
            lift: to_places((floor - f64::from(lowest)).max(0.0), 4),
            slide_cm: to_places(gait.slide_cm(), 2),
            weights: weights.into_iter().map(|weight| to_places(weight, 6)).collect(),
            ..GaitRow::default()
        })
    };
    let (least, most) = (section.min_playback_rate, section.max_playback_rate);
    let shares = |rows: u8| (0..rows).map(move |step| f64::from(step) / f64::from(rows));
    let from_idle =
        shares(ROWS_FROM_IDLE).filter(|_| !section.idle_clip.is_empty()).map(|share| (mixed(0, share), least));
    let between = (1..count - 1)
        .flat_map(|clip| shares(ROWS_BETWEEN).map(move |share| (clip, share)))
        .map(|(clip, share)| (mixed(clip, share), 1.0));
    let fastest = [1.0, most].map(|rate| (mixed(count - 1, 0.0), rate));
    let wanted = from_idle.chain([(mixed(1, 0.0), least)]).chain(between).chain(fastest);
    // A blend that is no faster than the one before is passed over, and a whole clip never is.
    let mut rows: Vec<GaitRow> = Vec::new();
    for row in wanted.filter_map(|(weights, rate)| row(weights, rate)) {
        if row.weights.contains(&1.0) {
            rows.truncate(rows.partition_point(|kept| kept.speed < row.speed));
        }
        rows.extend(rows.last().is_none_or(|last| row.speed > last.speed).then_some(row));
    }
    rows
}

/// Makes the section a set of these clips, over its idle clip. On an error it stays as it was.
pub fn build(section: &mut Locomotion, character: &Asset, clips: &[String]) -> Result<(), String> {
    let mut measured = Vec::new();
    for name in clips {
        measured
            .push((name, measure(section, character, name).ok_or_else(|| format!("the model has no clip {name:?}"))?));
    }
    measured.sort_by(|a, b| {
        a.1.feet_velocity
            .map(Vec2::length)
            .partial_cmp(&b.1.feet_velocity.map(Vec2::length))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    let (slowest, first) = measured.first().ok_or("a gait set needs a clip that has a speed")?;
    let feet: Vec<usize> = first.legs.iter().map(|leg| leg.foot).collect();
    let names: Vec<String> = feet.iter().map(|&foot| character.model.skeleton.joints()[foot].name.clone()).collect();
    let mut entries = Vec::new();
    for (name, gait) in &measured {
        if gait.velocity.zip(first.velocity).is_some_and(|(own, way)| own.angle_to(way).abs() > 0.5) {
            return Err(format!("clips {slowest:?} and {name:?} go different ways; make a set for each way"));
        }
        // Another clip may stand on another joint of the same foot.
        let same_feet = || {
            Some(character.measure(
                &character.model.clips[character.model.clip_index(name)?],
                &section.authoring.staging,
                Some(&Correction { feet: names.clone(), ..Correction::default() }),
            ))
        };
        let has_other_feet = !feet.is_empty() && gait.legs.iter().map(|leg| leg.foot).ne(feet.iter().copied());
        let own = has_other_feet.then(same_feet).flatten();
        entries.push(entry(name, own.as_ref().unwrap_or(gait), &feet)?);
    }
    let sweeps = section.authoring.take.rows.is_empty() || *section.authoring.take == sweep(section);
    (section.kind, section.feet, section.gaits) = (LocomotionKind::Gaits, names, align(entries));
    let per_unit = section.metres_per_second();
    section.gaits.iter_mut().for_each(|gait| gait.speed = rounded(gait.speed / per_unit, 6));
    if clips.contains(&section.idle_clip) {
        section.idle_clip.clear();
    }
    section.table = table(section, character);
    list_clips(section, &character.model, true);
    if sweeps {
        section.authoring.take = sweep(section).into();
    }
    Ok(())
}

/// The plainest walk, jog, run and sprint by their names, or else every clip; and of those, the ones that have a speed, go
/// the first one's way, and differ enough in speed to be worth blending.
pub fn likely_clips(section: &Locomotion, character: &Asset) -> Vec<String> {
    let by_name = ["walk", "jog", "run", "sprint"].iter().filter_map(|word| character.plainest_clip(word));
    let mut kept: Vec<(String, Vec2)> = Vec::new();
    let named: Vec<usize> = by_name.collect();
    let all = if named.is_empty() { (0..character.model.clips.len()).collect() } else { named };
    for name in all.into_iter().map(|clip| character.model.clips[clip].name()) {
        let velocity = measure(section, character, name)
            .filter(|gait| gait.cycle_seconds.is_some())
            .and_then(|gait| gait.feet_velocity);
        let fits = |own: &Vec2| {
            kept.iter()
                .all(|(_, other)| own.angle_to(*other).abs() < 0.5 && (own.length() / other.length()).ln().abs() > 0.1)
        };
        kept.extend(velocity.filter(fits).map(|velocity| (name.to_owned(), velocity)));
    }
    kept.into_iter().map(|kept| kept.0).collect()
}
