//! Puts a clip on a body with other joints, other axes, another rest pose and other proportions.
//!
//! Both rigs are put in one T-pose. Each of the character's joints is turned from that as its pair is, the hips travel in
//! proportion to the legs, and the legs are then bent to keep the source's contacts.

mod copy;
mod foot;
mod ground;
mod map;
mod rig;
mod straighten;
mod twist;

pub use map::{JointMap, Side, Unlike};
pub use rig::Rig;

use super::{
    linkage::Linkage,
    sequence::{BakeError, PoseSequence, check_length, spans_of},
    smoothing::Window,
};
use crate::{
    analysis::{
        body_plan::{BodyPlan, Matrices},
        matrices, posed,
    },
    math::plan::{bearing, wrapped},
    runtime::pose::{Clip, Pose},
};
use copy::{Copier, Placement};
use glam::{Quat, Vec3, Vec3Swizzles};
use ground::Leg;
use std::f32::consts::FRAC_PI_2;

/// The hips' height is smoothed this far either way.
const SMOOTHING_SECONDS: f32 = 0.04;
/// As a share of a leg's length: a clip whose feet end this near to where they began, against the hips, is a loop.
const SEAM_GAP: f32 = 0.005;
/// A clip's heading is read at this many moments.
const HEADING_MOMENTS: u8 = 32;
/// It keeps one heading if the mean of those is this long,
const STEADY_HEADING: f32 = 0.95;
/// and goes the way that it faces if its travel is within this many radians of that.
const AHEAD: f32 = 0.45;

/// A source's clip, for the character.
pub fn retarget(source: &Rig, target: &Rig, map: &JointMap, clip: &Clip) -> Result<Clip, BakeError> {
    let spans = spans_of(clip);
    check_length("the clip", spans as f64, &target.skeleton)?;
    let time_at = |frame: usize| f64::from(clip.duration()) * frame as f64 / spans as f64;
    let source_at = |frame: usize| posed(&source.skeleton, Some(clip), time_at(frame) as f32);
    let linkage = Linkage::new(&target.skeleton, &target.links);
    let copier = Copier::new(source, target, map, &linkage);
    let placement = placement(source, target, map, clip);

    let plans = map::alike_plans(source, target).ok();
    let mut legs = if plans.is_some() { Leg::all(&copier) } else { Vec::new() };
    let mut poses = Vec::new();
    for frame in 0..=spans {
        let source_pose = source_at(frame);
        let pose = copier.pose(&source_pose, &placement);
        let own = matrices(copier.linked, &pose);
        for leg in &mut legs {
            leg.record(&source_pose, &own, &placement);
        }
        poses.push(pose);
    }
    if let Some([from, to]) = plans {
        let radius = (f64::from(SMOOTHING_SECONDS) / time_at(1)).round().min(spans as f64) as usize;
        let loops = ends_as_it_starts(from, source.leg_length(), [source_at(0), source_at(spans)]);
        ground::keep_contacts(copier.linked, to.trunk.hips, &legs, &mut poses, Window { radius, loops });
    }

    let mut sequence = PoseSequence::default();
    for (frame, linked_pose) in poses.into_iter().enumerate() {
        let mut pose = Pose::rest(&target.skeleton);
        linkage.edit(&mut pose, |linked| *linked = linked_pose);
        sequence.push(time_at(frame), pose);
    }
    sequence.lean_clip(clip.name(), &target.skeleton)
}

/// The character in the T-pose that the source's is compared with, with the user's turns.
pub fn adjusted_t_pose(target: &Rig, map: &JointMap) -> Matrices {
    let own_pairs = (0..map.sources.len()).map(Some).collect();
    let map = JointMap { sources: own_pairs, ..map.clone() };
    let linkage = Linkage::new(&target.skeleton, &target.links);
    let unmoved = Placement { turn: Quat::IDENTITY, scale: 1.0, origins: [Vec3::ZERO; 2] };
    matrices(&linkage.linked, &Copier::new(target, target, &map, &linkage).pose(&target.t_pose, &unmoved))
}

/// The character's legs over the source's, each in its own units. With no legs, the paired bones stand for them.
pub fn scale(source: &Rig, target: &Rig, map: &JointMap) -> f32 {
    let (mut source_length, mut length) = (source.leg_length(), target.leg_length());
    if map.unlike.is_some() {
        let pairs: Vec<(usize, usize)> = map.pairs().collect();
        length = pairs.windows(2).map(|two| target.place(two[0].0).distance(target.place(two[1].0))).sum();
        source_length = pairs.windows(2).map(|two| source.place(two[0].1).distance(source.place(two[1].1))).sum();
    }
    Some(length / source_length).filter(|scale| scale.is_normal()).unwrap_or(1.0)
}

/// A capture starts anywhere and goes any way, so it is brought to the character's place, facing ahead.
fn placement(source: &Rig, target: &Rig, map: &JointMap, clip: &Clip) -> Placement {
    let scale = scale(source, target, map);
    let Ok([from, _]) = map::alike_plans(source, target) else {
        return Placement { turn: target.turn() * source.turn().inverse(), scale, origins: [Vec3::ZERO; 2] };
    };
    let facing = match source.home {
        Some(_) => source.facing,
        None if source.is_capture => heading(source, from, clip),
        None => (heading(source, from, clip) / FRAC_PI_2).round() * FRAC_PI_2,
    };
    let first = posed(&source.skeleton, Some(clip), 0.0);
    let start = source.home.unwrap_or_else(|| from.centre(&|joint| first[joint].translation.into()));
    let ankle_height = |rig: &Rig| rig.feet[0].ankle.lowest.midpoint(rig.feet[1].ankle.lowest);
    let origins = [start.with_y(ankle_height(source)), target.home.unwrap_or_default().with_y(ankle_height(target))];
    Placement { turn: Quat::from_rotation_y(target.facing - facing), scale, origins }
}

/// The way that a clip faces on the whole, or where it turns, at its start.
fn heading(rig: &Rig, plan: &BodyPlan, clip: &Clip) -> f32 {
    let (mut forwards, mut centres) = (Vec::new(), Vec::new());
    for moment in 0..=HEADING_MOMENTS {
        let pose = posed(&rig.skeleton, Some(clip), clip.duration() * f32::from(moment) / f32::from(HEADING_MOMENTS));
        let place = &|joint: usize| pose[joint].translation.into();
        forwards.push(plan.forward(place).xz());
        centres.push(plan.centre(place).xz());
    }
    let mean = forwards.iter().sum::<glam::Vec2>() / forwards.len() as f32;
    if mean.length() < STEADY_HEADING {
        return bearing(forwards[0]);
    }
    let travel = centres[centres.len() - 1] - centres[0];
    let goes_ahead = travel.length() > rig.leg_length() && wrapped(bearing(travel) - bearing(mean)).abs() < AHEAD;
    bearing(if goes_ahead { travel } else { mean })
}

fn ends_as_it_starts(plan: &BodyPlan, leg_length: f32, ends: [Matrices; 2]) -> bool {
    let from_hips = |pose: &Matrices, joint: usize| pose[joint].translation - pose[plan.trunk.hips].translation;
    let mut feet = plan.legs.iter().flatten().map(|leg| leg.last());
    feet.all(|foot| from_hips(&ends[0], foot).distance(from_hips(&ends[1], foot)) < SEAM_GAP * leg_length)
}
