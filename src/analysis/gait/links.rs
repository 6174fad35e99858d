//! Finds what each joint of a leg really hangs from, where the tree does not say.
//!
//! An IK foot, and every bone of a flat rig, is a child of the root, and is keyed to stay at the end of another bone.

use super::{heights::Heights, sampled::SampledClip};
use crate::runtime::{body::Link, pose::Skeleton};

// These are shares of the body's height.

/// A joint that stays higher than this above the floor is above any knee, and is not looked at.
const HIGHEST_KNEE: f32 = 0.6;
/// A joint that gets further than this from one point of its parent is not held by it.
const LOOSE: f32 = 0.03;
/// A foot may get this far from its shin, where the animator has put it out of the leg's reach.
const MOST_PLAY: f32 = 0.1;

/// A leader leaves a joint no more than this share of the play that it has on its parent.
const PLAY_SHARE: f32 = 0.35;

/// Whether a joint moves about on its parent. `height` is the body's.
pub fn is_loose(sampled: &SampledClip, skeleton: &Skeleton, joint: usize, height: f32) -> bool {
    play_on_parent(sampled, skeleton, joint) > LOOSE * height
}

fn play_on_parent(sampled: &SampledClip, skeleton: &Skeleton, joint: usize) -> f32 {
    skeleton.parent(joint).map_or_else(|| sampled.range(joint), |parent| sampled.play(joint, parent))
}

/// Each low joint that is loose on its parent, with the higher joint of `body` that holds it. `known` holds as well, since a
/// run may fling a foot further from its shin than a link allows.
pub fn find(
    sampled: &SampledClip,
    skeleton: &Skeleton,
    body: &[usize],
    heights: &Heights,
    known: &[Link],
) -> Vec<Link> {
    let is_low = |&joint: &usize| sampled.lowest(joint) < heights.floor + HIGHEST_KNEE * heights.body;
    let mut links = known.to_vec();
    for joint in (0..skeleton.joints().len()).filter(is_low) {
        if is_loose(sampled, skeleton, joint, heights.body) && !known.iter().any(|link| link.joint == joint) {
            let linked = linked(skeleton, &links);
            links.extend(leader(sampled, &linked, body, joint, heights.body).map(|leader| Link { joint, leader }));
        }
    }
    links
}

/// The skeleton with each linked joint under its leader. The rest pose of those joints means nothing there.
pub fn linked(skeleton: &Skeleton, links: &[Link]) -> Skeleton {
    let mut joints = skeleton.joints().to_vec();
    for link in links {
        joints[link.joint].parent = Some(link.leader);
    }
    Skeleton::new(joints).unwrap_or_else(|_| skeleton.clone())
}

fn leader(sampled: &SampledClip, skeleton: &Skeleton, body: &[usize], joint: usize, height: f32) -> Option<usize> {
    let own_height = sampled.mean_height(joint);
    let mut least_play = (PLAY_SHARE * play_on_parent(sampled, skeleton, joint)).min(MOST_PLAY * height);
    let mut leader = None;
    for &other in body.iter().filter(|&&other| !skeleton.carries(joint, other)) {
        let bone = moving_bone(sampled, skeleton, other, height);
        if sampled.mean_height(bone) <= own_height {
            continue;
        }
        let play = sampled.play(joint, bone);
        if play < least_play {
            least_play = play;
            leader = Some(bone);
        }
    }
    leader
}

/// The joint that moves `joint`: itself, or the bone that a mesh's node or a tip is fixed to.
fn moving_bone(sampled: &SampledClip, skeleton: &Skeleton, joint: usize, height: f32) -> usize {
    let moves = |&below: &usize| {
        skeleton.parent(below).is_none_or(|parent| !sampled.turns_with(below, parent))
            || is_loose(sampled, skeleton, below, height)
    };
    skeleton.chain_to_root(joint).find(moves).unwrap_or(joint)
}
