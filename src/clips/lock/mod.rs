//! Bakes the slide out of a clip: each planted foot is held to the ground by its leg.
//!
//! Each toe is pinned for its contacts. Where that would stretch a leg, the heel rises, and then the hips come down.

mod chain;
mod keys;
mod leg;
mod pins;

use super::{linkage::Linkage, smoothing::Window};
use crate::{
    analysis::gait::{
        Gait, NoSpeed,
        mesh_ends::MeshEnds,
        sampled::{SampledClip, Sampler},
    },
    runtime::pose::{Clip, Pose, PoseError, Skeleton, TwoBoneChain, clip::Property},
};
use glam::Vec3;
use keys::{Keys, Timing};
use leg::LockedLeg;

/// As a share of a cycle: the heels and the hips are smoothed this far either way, so that neither jerks.
const SMOOTHING: f32 = 0.04;

/// A joint that never gets further from a toe than this share of the leg's length is part of that foot.
const FOOT_SIZE: f32 = 0.5;

#[derive(Clone, Debug, thiserror::Error)]
pub enum LockError {
    #[error("it has no speed to hold its feet at, since {0}")]
    NoSpeed(NoSpeed),
    #[error("{}", NoSpeed::TooLong)]
    TooLong,
    #[error("{foot} has no thigh and shin to be held by; play the clip at its measured speed, or give the leg a knee")]
    NoLeg { foot: String },
    #[error("{joint} follows no bone of the leg, and would be left behind; key it to stay on the shin")]
    LooseFoot { joint: String },
    #[error("the pose overflows: {0}")]
    Overflow(#[from] PoseError),
}

/// The character that a clip is for.
#[derive(Clone, Copy)]
pub struct Rig<'a> {
    pub ends: &'a MeshEnds,
    /// The joints that carry something visible.
    pub body: &'a [usize],
    /// In metres.
    pub unit: f32,
}

/// The hip, the knee and the ankle of each of the gait's legs, as the model's own joints. A leg with no knee has none.
pub fn leg_bones(ends: &MeshEnds, clip: &Clip, gait: &Gait) -> Vec<Option<TwoBoneChain>> {
    let overview = Sampler::of_clip(&ends.skeleton, clip, 1.0).overview();
    let chains = chain::of_legs(&overview, ends, &Linkage::new(&ends.skeleton, &gait.links).linked, gait);
    chains
        .into_iter()
        .map(|chain| chain.map(|chain| TwoBoneChain { end: ends.own_joint(chain.end), ..chain }))
        .collect()
}

/// `clip` with its feet held at the velocity of `gait`, which is its own measurement.
pub fn lock(rig: Rig<'_>, clip: &Clip, gait: &Gait) -> Result<Clip, LockError> {
    let no_speed = || LockError::NoSpeed(gait.no_speed.clone().unwrap_or(NoSpeed::NoLegs));
    let ground_velocity = gait.velocity.filter(|_| !gait.legs.is_empty()).ok_or_else(no_speed)?;
    let skeleton = &rig.ends.skeleton;
    let name = |joint: usize| skeleton.joints()[joint].name.clone();
    let sampler = Sampler::of_clip(skeleton, clip, rig.unit);
    let overview = sampler.overview();
    let linkage = Linkage::new(skeleton, &gait.links);
    let linked = &linkage.linked;

    let mut chains = Vec::new();
    for (leg, chain) in gait.legs.iter().zip(chain::of_legs(&overview, rig.ends, linked, gait)) {
        chains.push(chain.ok_or_else(|| LockError::NoLeg { foot: name(leg.foot) })?);
    }
    if let Some(joint) = left_behind(&overview, linked, rig.body, &chains) {
        return Err(LockError::LooseFoot { joint: name(joint) });
    }
    let toes: Vec<usize> = gait.legs.iter().map(|leg| rig.ends.end_of(leg.foot)).collect();
    let bent: Vec<usize> =
        chains.iter().flat_map(|chain| [chain.upper, chain.middle, chain.end]).chain(toes.iter().copied()).collect();
    let sampled = sampler.follow(&overview, &bent).map_err(|_| LockError::TooLong)?;

    let cycle_seconds = gait.cycle_seconds.unwrap_or(gait.seconds);
    let window =
        Window { radius: (SMOOTHING * cycle_seconds / sampled.step_seconds()).ceil() as usize, loops: gait.loops };
    let mut legs = Vec::new();
    for (index, leg) in gait.legs.iter().enumerate() {
        let shifts = pins::toe_shifts(gait, leg, ground_velocity);
        legs.push(LockedLeg::new(&sampled, toes[index], chains[index], &shifts, window));
    }
    let carrier = carrier(rig, linked, clip, &chains);
    let drops = hip_drops(&legs, sampled.steps, window);

    let turned = bent.iter().chain(&linkage.joints).copied().filter(|&joint| !rig.ends.is_added(joint));
    let mut keys = Keys::new(turned.collect(), linkage.joints.iter().copied().chain(carrier).collect());
    let timing = Timing::of(clip, &sampler);
    for &frame in &timing.frames {
        let mut pose = Pose::rest(skeleton);
        sampler.pose(frame, &mut pose);
        linkage.edit(&mut pose, |pose| {
            if let Some(carrier) = carrier {
                pose.shift(linked, carrier, Vec3::NEG_Y * drops[frame] / rig.unit);
            }
            for leg in &legs {
                leg.plant(frame, rig.unit, linked, pose);
            }
        });
        keys.push(&pose);
    }
    Ok(keys.over(clip, &timing)?)
}

/// A joint of the body that keeps close to an ankle, and that no leg would take along.
fn left_behind(sampled: &SampledClip, linked: &Skeleton, body: &[usize], chains: &[TwoBoneChain]) -> Option<usize> {
    let is_loose_foot = |&joint: &usize| {
        let keeps_close = |chain: &TwoBoneChain| {
            let reach = FOOT_SIZE * sampled.gap(chain.upper, chain.end).most;
            let gap = sampled.gap(joint, chain.end);
            // A root between short strides is as close, and does not go to and fro with the foot.
            gap.most < reach && gap.most - gap.least < FOOT_SIZE * sampled.range(joint)
        };
        let is_on_a_leg = chains.iter().any(|chain| linked.carries(chain.upper, joint));
        let is_above_a_leg = chains.iter().any(|chain| linked.carries(joint, chain.upper));
        !is_on_a_leg && !is_above_a_leg && chains.iter().any(keeps_close)
    };
    body.iter().copied().find(is_loose_foot)
}

/// The joint by which the body is lowered. It carries every leg and all else of the body that turns. It is one that the
/// clip itself moves the body by if there is one, so that no bone is stretched.
fn carrier(rig: Rig<'_>, linked: &Skeleton, clip: &Clip, chains: &[TwoBoneChain]) -> Option<usize> {
    let above: Vec<usize> = rig.ends.skeleton.chain_to_root(chains.first()?.upper).skip(1).collect();
    let top = *above.last()?;
    let turned = clip.tracks.iter().filter(|track| track.property == Property::Rotation && track.moves());
    let is_carried_along =
        |joint: &usize| rig.body.contains(joint) && linked.carries(top, *joint) && !above.contains(joint);
    let mut carried: Vec<usize> = turned.map(|track| track.joint).filter(is_carried_along).collect();
    carried.extend(chains.iter().map(|chain| chain.upper));
    let above_all: Vec<usize> =
        above.iter().copied().filter(|&joint| carried.iter().all(|&below| linked.carries(joint, below))).collect();
    above_all.iter().find(|&&joint| is_translated(clip, joint)).or(above_all.last()).copied()
}

fn is_translated(clip: &Clip, joint: usize) -> bool {
    clip.tracks.iter().any(|track| track.joint == joint && track.property == Property::Translation && track.moves())
}

/// How far the hips come down at each frame, in metres, for every ankle to be within reach.
fn hip_drops(legs: &[LockedLeg<'_>], steps: usize, window: Window) -> Vec<f32> {
    let needed: Vec<f32> =
        (0..=steps).map(|frame| legs.iter().map(|leg| leg.hip_drop(frame)).fold(0.0, f32::max)).collect();
    window.smooth_above(&needed)
}
