//! Makes a gait set: chooses its clips, orders them, and aligns their steps.

use super::{
    blends,
    edits::{has_sweep_for_take, list_clips, measure, sweep},
};
use crate::{
    analysis::gait::{Gait, Leg, NoSpeed},
    assets::{Asset, GAIT_WORDS, SAME_WAY_RADIANS},
    math::rounding::{rounded, to_places},
    preset::{GaitClip, Locomotion, LocomotionKind},
};
use glam::Vec2;
use std::{collections::BTreeSet, f32::consts::TAU, sync::Arc};

/// Clips are worth blending if the logarithm of their speeds' ratio is above this, which is about 10%.
const DISTINCT_SPEEDS: f32 = 0.1;

/// A clip with no speed whose feet slide less than this in a step can be the idle.
const STILL_CM: f32 = 10.0;

#[derive(Clone, Debug, thiserror::Error)]
pub enum GaitSetError {
    #[error("a gait set needs a clip that has a speed")]
    NoGait,
    #[error("the model has no clip {0:?}")]
    NoSuchClip(String),
    #[error("clip {clip:?} has no speed by its feet: {cause}")]
    NoSpeed { clip: String, cause: NoSpeed },
    #[error("clip {0:?} does not hold a whole cycle; export a longer part of it")]
    NoCycle(String),
    #[error("clip {0:?} does not stand on the same feet as the others")]
    OtherFeet(String),
    #[error(
        "clips {slowest:?} and {other:?} go different ways, and the set needs one way to be forward; add a forward walk, or make a set for each"
    )]
    DifferentWays { slowest: String, other: String },
    #[error("clip {0:?} does not go forward, and a set needs one that does")]
    NotForward(String),
}

impl GaitSetError {
    /// The clip that the set cannot take, where the others may do.
    pub fn clip(&self) -> Option<&str> {
        match self {
            Self::NoGait => None,
            Self::NoSuchClip(clip)
            | Self::NoSpeed { clip, .. }
            | Self::NoCycle(clip)
            | Self::OtherFeet(clip)
            | Self::NotForward(clip)
            | Self::DifferentWays { other: clip, .. } => Some(clip),
        }
    }
}

/// A foot's longest contact, in seconds from the start of the part that repeats.
#[derive(Clone, Copy)]
struct Stance {
    lands: f32,
    middle: f32,
}

/// A gait before it is put in step with the others.
struct Unaligned {
    gait: GaitClip,
    /// One for each of the set's feet.
    stances: Vec<Stance>,
}

fn stance_of(leg: &Leg, loop_start: f32) -> Option<Stance> {
    let longest = leg.contacts.iter().max_by(|a, b| (a.to - a.from).total_cmp(&(b.to - b.from)))?;
    Some(Stance { lands: longest.from - loop_start, middle: longest.from.midpoint(longest.to) - loop_start })
}

/// Finds the part of a clip that repeats, and where each of `feet` stands in it.
fn unaligned(name: &str, gait: &Gait, feet: &[usize]) -> Result<Unaligned, GaitSetError> {
    let cause = gait.no_speed.clone().unwrap_or(NoSpeed::NoSteps);
    let velocity =
        gait.velocity.and(gait.feet_velocity).ok_or(GaitSetError::NoSpeed { clip: name.to_owned(), cause })?;
    let cycle = gait.cycle_seconds.ok_or_else(|| GaitSetError::NoCycle(name.to_owned()))?;
    let first_landing = gait.legs.iter().flat_map(|leg| gait.footfalls(leg)).fold(f32::INFINITY, f32::min);
    let loop_start = if gait.loops { 0.0 } else { first_landing.min(gait.seconds - cycle).max(0.0) };
    let loop_seconds = if gait.loops { gait.seconds } else { cycle };
    let mut stances = Vec::new();
    for &foot in feet {
        let stance = gait.legs.iter().find(|leg| leg.foot == foot).and_then(|leg| stance_of(leg, loop_start));
        stances.push(stance.ok_or_else(|| GaitSetError::OtherFeet(name.to_owned()))?);
    }
    let tidy = |value: f32| rounded(value.into(), 6);
    let gait = GaitClip {
        clip: name.to_owned(),
        speed: tidy(velocity.length()),
        cycle_seconds: tidy(cycle),
        loop_start: tidy(loop_start),
        loop_seconds: tidy(loop_seconds),
        ..GaitClip::default()
    };
    Ok(Unaligned { gait, stances })
}

/// The gait, offset so that its contacts fall in the middle of the slowest's, whose first foot lands at phase 0.
fn aligned(own: &Unaligned, slowest: &Unaligned) -> GaitClip {
    let cycle = own.gait.cycle_seconds as f32;
    // Phases are summed as directions, since they wrap.
    let mut lead = Vec2::ZERO;
    for (stance, slowest_stance) in own.stances.iter().zip(&slowest.stances) {
        let wanted = (slowest_stance.middle - slowest.stances[0].lands) / slowest.gait.cycle_seconds as f32;
        lead += Vec2::from_angle(TAU * (stance.middle / cycle - wanted));
    }
    let offset = (lead.to_angle() / TAU).rem_euclid(1.0);
    let footfall = |stance: &Stance| to_places((stance.lands / cycle - offset).rem_euclid(1.0), 4) % 1.0;
    GaitClip {
        offset: to_places(offset * cycle, 5),
        footfalls: own.stances.iter().map(footfall).collect(),
        ..own.gait.clone()
    }
}

struct Measured<'a> {
    name: &'a str,
    clip: usize,
    gait: Arc<Gait>,
}

/// The named clips, slowest first. Those with no speed come before all.
fn measure_all<'a>(
    section: &Locomotion,
    asset: &Asset,
    names: &'a [String],
) -> Result<Vec<Measured<'a>>, GaitSetError> {
    let mut measured = Vec::new();
    for name in names {
        let clip = asset.model.clip_index(name).ok_or_else(|| GaitSetError::NoSuchClip(name.clone()))?;
        let gait = asset.measured(clip, &section.authoring.staging, section.correction(name));
        measured.push(Measured { name, clip, gait });
    }
    let speed = |own: &Measured<'_>| own.gait.feet_velocity.map_or(-1.0, Vec2::length);
    measured.sort_by(|a, b| speed(a).total_cmp(&speed(b)));
    Ok(measured)
}

impl Measured<'_> {
    /// In radians from the way that the model faces.
    fn direction(&self, section: &Locomotion, asset: &Asset) -> f32 {
        self.gait.velocity.map_or(0.0, |velocity| asset.direction_of(self.clip, velocity, &section.authoring.staging))
    }

    fn goes_the_way_of(&self, other: &Self) -> bool {
        let velocities = self.gait.velocity.zip(other.gait.velocity);
        velocities.is_none_or(|(own, other)| own.angle_to(other).abs() <= SAME_WAY_RADIANS)
    }
}

/// Makes the section a set of these clips, over its idle clip. Those that go backward or sideways are its other ways. On an
/// error it stays as it was.
pub fn build(section: &mut Locomotion, asset: &Asset, clips: &[String]) -> Result<(), GaitSetError> {
    let sweeps = has_sweep_for_take(section);
    align(section, asset, clips, &[])?;
    if clips.contains(&section.idle_clip) {
        section.idle_clip.clear();
    }
    section.table = blends::table(section, asset);
    list_clips(section, &asset.model, true);
    if sweeps {
        section.authoring.take = sweep(section).into();
    }
    Ok(())
}

/// Whether the section's gaits go the way that the model faces.
pub fn goes_forward(section: &Locomotion, asset: &Asset) -> bool {
    let slowest = clip_names(section).into_iter().take(1).collect::<Vec<_>>();
    measure_all(section, asset, &slowest).is_ok_and(|all| all.iter().all(|own| own.direction(section, asset) == 0.0))
}

/// Measures the clips, and makes them the section's gaits, in step. They stand on `feet`, or with none, on the slowest's.
pub fn align(section: &mut Locomotion, asset: &Asset, clips: &[String], feet: &[String]) -> Result<(), GaitSetError> {
    let measured = measure_all(section, asset, clips)?;
    let slowest_forward = measured.iter().find(|own| own.direction(section, asset) == 0.0);
    let slowest = slowest_forward.or(measured.first()).ok_or(GaitSetError::NoGait)?;
    let feet_names = if feet.is_empty() { asset.feet_of(&slowest.gait) } else { feet.to_vec() };
    let feet: Vec<usize> = feet_names.iter().filter_map(|name| asset.model.skeleton.find(name)).collect();
    let mut gaits = Vec::new();
    let mut other_ways = Vec::new();
    for own in &measured {
        // Another clip may stand on another joint of the same foot.
        let has_other_feet = !feet.is_empty() && asset.feet_of(&own.gait) != feet_names;
        let on_same_feet = has_other_feet
            .then(|| asset.measure_on_feet(&asset.model.clips[own.clip], &section.authoring.staging, &feet_names));
        let mut gait = unaligned(own.name, on_same_feet.as_ref().unwrap_or(&own.gait), &feet)?;
        gait.gait.speed = rounded(gait.gait.speed / section.metres_per_second(), 6);
        if own.goes_the_way_of(slowest) {
            gait.gait.threshold =
                section.gaits.iter().find(|old| old.clip == own.name).map_or(0.0, |old| old.threshold);
            gaits.push(gait);
            continue;
        }
        let direction = own.direction(section, asset);
        if direction == 0.0 || slowest_forward.is_none() {
            return Err(GaitSetError::DifferentWays { slowest: slowest.name.to_owned(), other: own.name.to_owned() });
        }
        gait.gait.direction = to_places(direction.to_degrees(), 1);
        other_ways.push(gait);
    }
    section.kind = LocomotionKind::Gaits;
    section.feet = feet_names;
    section.gaits = gaits.iter().map(|own| aligned(own, &gaits[0])).collect();
    section.other_ways = other_ways.iter().map(|own| aligned(own, &gaits[0])).collect();
    Ok(())
}

fn goes_the_same_way(velocity: Vec2, other: Vec2) -> bool {
    velocity.angle_to(other).abs() < SAME_WAY_RADIANS
}

fn is_the_same_gait(velocity: Vec2, other: Vec2) -> bool {
    goes_the_same_way(velocity, other) && (velocity.length() / other.length()).ln().abs() <= DISTINCT_SPEEDS
}

/// The set's moving clips, the forward ones first.
pub fn clip_names(section: &Locomotion) -> Vec<String> {
    section.gaits.iter().chain(&section.other_ways).map(|gait| gait.clip.clone()).collect()
}

/// The plainest walk, the plainest run and so on, by their names.
pub fn named_as_gaits(asset: &Asset) -> Vec<usize> {
    GAIT_WORDS.iter().filter_map(|word| asset.plainest_clip(word)).collect()
}

/// The clips that are named as gaits, or else every clip; and of those, the ones worth blending.
pub fn likely_clips(section: &Locomotion, asset: &Asset) -> Vec<String> {
    let mut candidates = named_as_gaits(asset);
    if candidates.is_empty() {
        candidates = (0..asset.model.clips.len()).collect();
    }
    let mut names = Vec::new();
    add_worth_blending(section, asset, &mut names, candidates, Ways::Forward);
    names
}

/// Which ways a clip may go, to be added to a set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ways {
    /// That of the set's first clip.
    Forward,
    Any,
}

/// Adds each of `candidates` that has a speed, and differs enough from the others in its speed or its way.
pub fn add_worth_blending(
    section: &Locomotion,
    asset: &Asset,
    names: &mut Vec<String>,
    candidates: impl IntoIterator<Item = usize>,
    ways: Ways,
) {
    let velocity_of =
        |name: &str| measure(section, asset, name).filter(|gait| gait.cycle_seconds.is_some())?.feet_velocity;
    let mut velocities: Vec<Vec2> = names.iter().filter_map(|name| velocity_of(name)).collect();
    for clip in candidates {
        let name = asset.model.clips[clip].name();
        if let Some(velocity) = velocity_of(name)
            && (ways == Ways::Any || velocities.first().is_none_or(|&first| goes_the_same_way(velocity, first)))
            && !velocities.iter().any(|&other| is_the_same_gait(velocity, other))
        {
            names.push(name.to_owned());
            velocities.push(velocity);
        }
    }
}

/// Those of `names` that have a speed. One that stands still becomes the section's idle clip, unless the names
/// `were_asked_for` by the user and the idle clip is among them.
pub fn take_idle(section: &mut Locomotion, asset: &Asset, names: &[String], were_asked_for: bool) -> Vec<String> {
    let stands_still = |gait: &Gait| {
        let is_upright = gait.no_speed != Some(NoSpeed::Tumbles);
        is_upright && gait.root_velocity.is_none() && gait.slide_cm() < STILL_CM && !gait.legs.is_empty()
    };
    let mut moving = Vec::new();
    for name in BTreeSet::from_iter(names) {
        let Some(gait) = measure(section, asset, name) else { continue };
        if gait.velocity.is_some() {
            moving.push(name.clone());
        } else if stands_still(&gait) && !(were_asked_for && names.contains(&section.idle_clip)) {
            section.idle_clip.clone_from(name);
        }
    }
    moving
}

/// What the section plays, in words: `idle, and by their feet walk at 1.400, run at 5.000 m/s`.
pub fn summary(section: &Locomotion) -> String {
    let each: Vec<String> = section.gaits.iter().map(|gait| format!("{} at {:.3}", gait.clip, gait.speed)).collect();
    let idle = if section.idle_clip.is_empty() { "no idle" } else { &section.idle_clip };
    let mut summary = format!("{idle}, and by their feet {} {}", each.join(", "), section.speed_unit);
    for gait in &section.other_ways {
        summary += &format!("; {} at {:.3}, going {}", gait.clip, gait.speed, way_in_words(gait.direction));
    }
    summary
}

/// `90° left`, or `backward`.
pub fn way_in_words(degrees: f64) -> String {
    match degrees.round() {
        back if back.abs() >= 175.0 => "backward".to_owned(),
        left if left > 0.0 => format!("{left}° left"),
        right => format!("{}° right", right.abs()),
    }
}
