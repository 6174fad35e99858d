//! Changes to a locomotion section that the lab and `fit` share.

use crate::{
    analysis::{fit::Fit, gait::Gait},
    assets::{Asset, ModelRef},
    import::{
        log::{Log, is_same_name},
        model::Model,
    },
    math::rounding::rounded,
    preset::{ClipLength, Locomotion, LocomotionKind, RateUnit, Sample, Segment, SpeedUnit, Take},
};
use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

/// Makes `character` the section's model, and guesses the clips that the section does not name or the model lacks.
pub fn attach_model(section: &mut Locomotion, reference: &ModelRef, character: &Asset) {
    let model = &character.model;
    section.set_model(reference);
    crate::sections::editing::holster(&mut section.authoring.staging, reference);
    for (name, guess) in
        [(&mut section.clip, character.likely_moving_clip()), (&mut section.idle_clip, character.likely_idle_clip())]
    {
        if model.clip_index(name).is_none() {
            *name = guess.map_or("", |index| model.clips[index].name()).to_owned();
        }
    }
    list_clips(section, model, true);
}

pub fn named_clips(section: &Locomotion) -> impl Iterator<Item = &String> {
    let gaits = section.gaits.iter().chain(&section.other_ways).map(|gait| &gait.clip);
    let moving = section.segments.iter().map(|segment| &segment.clip).chain(gaits);
    [&section.idle_clip, &section.clip].into_iter().chain(moving)
}

/// Measures one of the model's clips, with the section's corrections.
pub fn measure(section: &Locomotion, character: &Asset, clip: &str) -> Option<Arc<Gait>> {
    Some(character.measured(character.model.clip_index(clip)?, &section.authoring.staging, section.correction(clip)))
}

/// Makes a clip's measured line the section's, from half its speed to half as much again. The samples stay.
pub fn adopt_measured(section: &mut Locomotion, character: &Asset, clip: &str) {
    let Some(speed) = measure(section, character, clip).and_then(|gait| gait.speed()) else { return };
    let speed = f64::from(speed) / section.metres_per_second();
    let sweeps = has_sweep_for_take(section);
    let (from, to, slope) =
        (rounded(0.5 * speed, 3), rounded(1.5 * speed, 3), rounded(section.normal_rate() / speed, 5));
    (section.segments, section.clip) = (vec![Segment { from, to, slope, ..Segment::default() }], clip.to_owned());
    section.stop_speed = section.stop_speed.min(rounded(0.1 * speed, 1));
    list_clips(section, &character.model, false);
    if sweeps {
        section.authoring.take = sweep(section).into();
    }
}

/// Lists the length of each clip that the section names. A length that is listed already stays, unless `refresh`.
pub fn list_clips(section: &mut Locomotion, model: &Model, refresh: bool) {
    let mut clips: Vec<ClipLength> = Vec::new();
    for name in named_clips(section) {
        let listed = section.clips.iter().find(|clip| clip.name == *name);
        let measured = model.clip_index(name).filter(|_| refresh || listed.is_none()).map(|index| ClipLength {
            name: name.clone(),
            duration: rounded(model.clips[index].duration().into(), 6),
            ..listed.cloned().unwrap_or_default()
        });
        if clips.iter().all(|clip| clip.name != *name) {
            clips.extend(measured.or_else(|| listed.cloned()));
        }
    }
    section.clips = clips;
}

/// Makes the fit the section's line. A segment whose samples name no clip keeps the clip that played there before.
pub fn adopt_fit(section: &mut Locomotion, fit: &Fit) {
    let mut segments = fit.segments();
    let is_named_by_samples = |clip: &str| section.authoring.samples.iter().any(|sample| sample.clip == clip);
    for segment in &mut segments {
        let middle = segment.from.midpoint(segment.to);
        if let Some(old) = section.segments.iter().find(|old| (old.from..=old.to).contains(&middle)) {
            segment.unknown = old.unknown.clone();
            if segment.clip.is_empty() && !is_named_by_samples(&old.clip) {
                segment.clip = old.clip.clone();
            }
        }
    }
    section.segments = segments;
}

/// Spells a log's clips as the model or the section does, where they differ only in letter case.
pub fn respell_clips(log: &mut Log, section: &Locomotion, model: Option<&Model>) {
    let sampled: BTreeSet<&String> = section.authoring.samples.iter().map(|sample| &sample.clip).collect();
    let own = named_clips(section).chain(sampled).map(String::as_str).collect();
    let of_model = model.iter().flat_map(|model| &model.clips).map(|clip| clip.name()).collect();
    // The model has the last word.
    let lists: [Vec<&str>; 2] = [own, of_model];
    for name in &mut log.clips {
        for known in &lists {
            if !known.contains(&name.as_str())
                && let Some(spelling) = known.iter().find(|known| is_same_name(known, name))
            {
                *name = (*spelling).to_owned();
            }
        }
    }
}

/// Takes on the units that a log states.
pub fn adopt_units(section: &mut Locomotion, log: &Log) {
    convert_units(section, log.speed_unit.unwrap_or(section.speed_unit), log.rate_unit.unwrap_or(section.rate_unit));
}

/// Replaces the section's samples with a log's, and takes on the units that the log states.
pub fn replace_samples(section: &mut Locomotion, log: &Log) {
    adopt_units(section, log);
    section.authoring.samples = log.samples().into();
}

/// A log's samples, in the section's units where the log states others.
fn converted_samples(section: &Locomotion, log: &Log) -> Vec<Sample> {
    let (speed_unit, rate_unit) =
        (log.speed_unit.unwrap_or(section.speed_unit), log.rate_unit.unwrap_or(section.rate_unit));
    let mut theirs = Locomotion { speed_unit, rate_unit, ..section.without_authoring() };
    theirs.authoring.samples = log.samples().into();
    convert_units(&mut theirs, section.speed_unit, section.rate_unit);
    std::mem::take(theirs.authoring.samples.edit())
}

/// Adds a log's samples, from its reading `first` on.
pub fn add_samples(section: &mut Locomotion, log: &Log, first: usize) {
    let samples = converted_samples(section, log);
    section.authoring.samples.edit().extend(samples.into_iter().skip(first));
}

/// Removes the samples that a log gave, and no others. Returns how many of them were no longer there as it gave them.
pub fn remove_samples(section: &mut Locomotion, log: &Log) -> usize {
    // Converting units and back may change the last digits.
    let key = |sample: &Sample| {
        ([sample.velocity, sample.anim_speed].map(|value| (value as f32).to_bits()), sample.clip.clone())
    };
    let mut due = HashMap::<_, usize>::new();
    for sample in &converted_samples(section, log) {
        *due.entry(key(sample)).or_default() += 1;
    }
    section.authoring.samples.edit().retain(|sample| match due.get_mut(&key(sample)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    });
    due.values().sum()
}

/// Restates every number of the section in other units, so that it plays as it did.
pub fn convert_units(section: &mut Locomotion, speed_unit: SpeedUnit, rate_unit: RateUnit) {
    let (old_speed, old_rate) = (section.metres_per_second(), section.normal_rate());
    (section.speed_unit, section.rate_unit) = (speed_unit, rate_unit);
    let (speed, rate) = (old_speed / section.metres_per_second(), section.normal_rate() / old_rate);
    if (speed, rate) == (1.0, 1.0) || !(speed * rate).is_normal() {
        return;
    }
    let scale = |value: &mut f64, factor: f64| *value = rounded(*value * factor, 14);
    scale(&mut section.hysteresis, speed);
    scale(&mut section.stop_speed, speed);
    for segment in &mut section.segments {
        scale(&mut segment.from, speed);
        scale(&mut segment.to, speed);
        scale(&mut segment.slope, rate / speed);
        scale(&mut segment.intercept, rate);
    }
    for gait in section.gaits.iter_mut().chain(&mut section.other_ways) {
        scale(&mut gait.speed, speed);
    }
    for row in &mut section.table {
        scale(&mut row.speed, speed);
    }
    for sample in section.authoring.samples.edit() {
        scale(&mut sample.velocity, speed);
        scale(&mut sample.anim_speed, rate);
    }
    let take = section.authoring.take.edit();
    if let Some(column) = take.columns.iter().position(|name| name == "speed") {
        for value in take.rows.iter_mut().filter_map(|row| row.get_mut(column)?.as_mut()) {
            scale(value, speed);
        }
    }
}

/// Whether no one has tuned the section yet, so that its thresholds may be made to suit a log.
pub fn is_untuned(section: &Locomotion) -> bool {
    let default = Locomotion::default();
    let has_own_thresholds = section.hysteresis != default.hysteresis || section.stop_speed != default.stop_speed;
    section.authoring.samples.is_empty() && section.gaits.is_empty() && !has_own_thresholds
}

/// Gives a section that has just got its first line from a log thresholds that suit the log's range.
pub fn suit_thresholds(section: &mut Locomotion) {
    let (Some(first), Some(last)) = (section.segments.first(), section.segments.last()) else { return };
    section.hysteresis = rounded(0.015 * last.to, 1);
    section.stop_speed =
        rounded((0.01 * last.to).min(if first.from > 0.0 { first.from / 2.0 } else { f64::INFINITY }), 1);
}

/// Until the user records a take, it sweeps whatever range the section has.
pub fn has_sweep_for_take(section: &Locomotion) -> bool {
    section.authoring.take.rows.is_empty() || *section.authoring.take == sweep(section)
}

/// A take that goes up the line's range and down again.
pub fn sweep(section: &Locomotion) -> Take {
    let ends = match section.kind {
        LocomotionKind::Gaits => {
            section.table.first().zip(section.gaits.last()).map(|(first, last)| (first.speed, last.speed))
        }
        LocomotionKind::Line => {
            section.segments.first().zip(section.segments.last()).map(|(first, last)| (first.from, last.to))
        }
    };
    let Some((low, high)) = ends else { return Take::default() };
    let rows = [(0.0, low), (1.0, low), (7.0, high), (9.0, high), (15.0, low)];
    Take {
        columns: vec!["time".to_owned(), "speed".to_owned()],
        rows: rows.iter().map(|&(time, speed)| vec![Some(time), Some(speed)]).collect(),
        ..Take::default()
    }
}
