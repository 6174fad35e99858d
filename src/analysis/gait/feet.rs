//! Finds the legs from the skeleton's shape and its motion. Names play no part.

use super::sampled::SampledClip;
use crate::runtime::pose::Skeleton;

// These are shares of the body's height.

/// A foot's joint comes this near to the floor. A paw's may be well above its pad.
const NEAR_THE_FLOOR: f32 = 0.2;
/// A bone of a leg is at least this long, and one of a toe is not.
const LONG_BONE: f32 = 0.06;
/// A leg rises at least this far.
const SHORTEST_LEG: f32 = 0.1;

/// One leg, by the joint that it stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Foot {
    pub joint: usize,
    /// The joint above that, where it is still part of the foot; or else the same.
    pub ankle: usize,
    /// The least height that the joint has.
    pub lowest: f32,
}

/// The heights that a body's joints have in a sampled.
pub struct Heights {
    /// For each joint, its least; infinite for those outside the body.
    lowest: Vec<f32>,
    pub floor: f32,
    /// From the floor to the highest joint, in the median frame.
    pub body: f32,
}

impl Heights {
    pub fn of(sampled: &SampledClip, skeleton: &Skeleton, body: &[usize]) -> Self {
        let mut lowest = vec![f32::INFINITY; skeleton.joints().len()];
        // Where a bone's mesh is a node of its own, the bone's tip is that node's sibling.
        let beside = |joint: &usize| {
            body.iter().any(|own| {
                own != joint
                    && skeleton.is_tip(*own)
                    && skeleton.parent(*own).is_some()
                    && skeleton.parent(*own) == skeleton.parent(*joint)
            })
        };
        let others: Vec<usize> = (0..lowest.len())
            .filter(|joint| body.binary_search(joint).is_err() && skeleton.is_tip(*joint))
            .filter(beside)
            .collect();
        others.into_iter().for_each(|joint| lowest[joint] = lowest_of(sampled, joint));
        let mut spans = Vec::new();
        for frame in 0..=sampled.steps {
            let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
            for &joint in body {
                let y = sampled.place(frame, joint).y;
                (lowest[joint], low, high) = (lowest[joint].min(y), low.min(y), high.max(y));
            }
            spans.push(high - low);
        }
        spans.sort_by(f32::total_cmp);
        Self { floor: lowest.iter().copied().fold(f32::INFINITY, f32::min), lowest, body: spans[spans.len() / 2] }
    }
}

/// Whether a joint hangs from bones of fixed length that rise from the floor. A root does not, and nor does an IK helper,
/// which floats on one.
fn ends_a_leg(sampled: &SampledClip, skeleton: &Skeleton, heights: &Heights, joint: usize) -> bool {
    let rise = |above: usize| {
        sampled
            .path(above)
            .zip(sampled.path(joint))
            .step_by(8)
            .map(|(above, own)| above.y - own.y)
            .fold(f32::MIN, f32::max)
    };
    let mut bones = 0;
    for (below, above) in skeleton.chain_to_root(joint).zip(skeleton.chain_to_root(joint).skip(1)) {
        let [least, most] = sampled.gap(below, above);
        if most - least > 0.3 * most + 1e-3 * heights.body {
            return false;
        }
        bones += usize::from(most > 0.02 * heights.body);
        if bones >= 2 && rise(above) > SHORTEST_LEG * heights.body {
            return true;
        }
    }
    false
}

/// Every limb that comes near the floor, in the skeleton's order. A tail or a hand is among them, until its motion or its
/// place on the body shows that it bears no weight.
pub fn find(sampled: &SampledClip, skeleton: &Skeleton, heights: &Heights) -> Vec<Foot> {
    let lowest = |joint: usize| heights.lowest[joint];
    let mut on_legs: Vec<usize> =
        (0..heights.lowest.len()).filter(|&joint| lowest(joint) < heights.floor + 0.4 * heights.body).collect();
    on_legs.sort_by(|&a, &b| lowest(a).total_cmp(&lowest(b)));
    on_legs.retain(|&joint| ends_a_leg(sampled, skeleton, heights, joint));
    let floor = on_legs.first().map_or(0.0, |&joint| lowest(joint));
    let mut feet: Vec<Foot> = Vec::new();
    for joint in on_legs.into_iter().take_while(|&joint| lowest(joint) < floor + NEAR_THE_FLOOR * heights.body) {
        // Two joints are of different legs where each has a thigh and a shin of its own.
        let is_same = |foot: &Foot| {
            let long_bones = |end: usize, other: usize| {
                let own = skeleton.chain_to_root(end).take_while(|&above| !skeleton.carries(above, other));
                own.filter(|&below| {
                    skeleton.parent(below).is_some_and(|above| sampled.gap(below, above)[1] > LONG_BONE * heights.body)
                })
                .count()
            };
            // Long fingers and fangs have such bones too, but keep together, and hang from a joint that comes low itself.
            let ([least, most], palm) = (
                sampled.gap(joint, foot.joint),
                skeleton.chain_to_root(joint).find(|&above| skeleton.carries(above, foot.joint)),
            );
            let is_low = |palm: usize| lowest_of(sampled, palm) < floor + NEAR_THE_FLOOR * heights.body;
            let is_finger = most < NEAR_THE_FLOOR * heights.body
                && most - least < LONG_BONE * heights.body
                && palm.is_some_and(is_low);
            is_finger || long_bones(joint, foot.joint).min(long_bones(foot.joint, joint)) < 2
        };
        if !feet.iter().any(is_same) {
            feet.push(Foot { joint, ankle: joint, lowest: lowest(joint) });
        }
    }
    // A toe's tip dips as the foot rolls, so the joint that it hangs from is taken where that is about as low.
    for foot in &mut feet {
        let is_tip = skeleton.is_tip(foot.joint);
        let is_rigid = |parent: usize| {
            let local = |frame: usize| sampled.matrix(frame, parent).inverse() * sampled.matrix(frame, foot.joint);
            (0..=sampled.steps).step_by(4).all(|frame| local(frame).matrix3.abs_diff_eq(local(0).matrix3, 1e-3))
        };
        let ball = skeleton
            .parent(foot.joint)
            .filter(|&parent| is_tip && lowest(parent) < foot.lowest + 0.025 * heights.body && is_rigid(parent));
        foot.joint = ball.unwrap_or(foot.joint);
        foot.lowest = lowest(foot.joint);
        foot.ankle = ankle_of(sampled, skeleton, foot, heights.body);
    }
    feet.sort_by_key(|foot| foot.joint);
    feet
}

/// Feet that a user has named.
pub fn named(sampled: &SampledClip, skeleton: &Skeleton, joints: &[usize], height: f32) -> Vec<Foot> {
    let foot = |joint: usize| Foot { joint, ankle: joint, lowest: lowest_of(sampled, joint) };
    joints
        .iter()
        .map(|&joint| foot(joint))
        .map(|foot| Foot { ankle: ankle_of(sampled, skeleton, &foot, height), ..foot })
        .collect()
}

fn lowest_of(sampled: &SampledClip, joint: usize) -> f32 {
    sampled.path(joint).map(|place| place.y).fold(f32::INFINITY, f32::min)
}

fn ankle_of(sampled: &SampledClip, skeleton: &Skeleton, foot: &Foot, height: f32) -> usize {
    skeleton
        .parent(foot.joint)
        .filter(|&above| lowest_of(sampled, above) < foot.lowest + 0.5 * NEAR_THE_FLOOR * height)
        .unwrap_or(foot.joint)
}

/// How high above the floor the limb of `foot` joins the others.
pub fn limb_top(sampled: &SampledClip, skeleton: &Skeleton, foot: Foot, hips: usize) -> f32 {
    let mean = |joint: usize| sampled.path(joint).map(|place| place.y).sum::<f32>() / (sampled.steps + 1) as f32;
    let limb = skeleton.chain_to_root(foot.joint).take_while(|&above| above != hips);
    limb.map(mean).fold(foot.lowest, f32::max) - foot.lowest
}
