//! Finds the legs from the skeleton's shape and its motion. Names play no part.

use super::sampled::SampledClip;
use crate::runtime::pose::Skeleton;

// These are shares of the body's height.

/// A joint that stays higher than this above the body's lowest is no foot, and is not looked at. The lowest may be a
/// root that is well below the feet.
const HIGHEST_FOOT: f32 = 0.4;
/// A foot's joint comes this near to the floor. A paw's may be well above its pad.
const NEAR_THE_FLOOR: f32 = 0.2;
/// An ankle comes this near to its foot's lowest, and a knee does not.
const ANKLE_HEIGHT: f32 = 0.5 * NEAR_THE_FLOOR;
/// The ball of a foot comes this near to the lowest of the toe's tip.
const BALL_HEIGHT: f32 = 0.025;
/// A bone of a leg is at least this long, and one of a toe is not.
const LONG_BONE: f32 = 0.06;
/// Two joints nearer than this are one place, with no bone between them.
const SHORTEST_BONE: f32 = 0.02;
/// A leg rises at least this far.
const SHORTEST_LEG: f32 = 0.1;
/// A bone's length may vary by this much more than `MOST_STRETCH` allows, so that noise does not stretch one of no length.
const LENGTH_NOISE: f32 = 1e-3;

/// As a share of its length: a cartoon's bone may stretch this much, and what stretches more is no bone.
const MOST_STRETCH: f32 = 0.3;
/// A joint is fixed to its parent while no element of its matrix changes by more than this, which allows for rounding.
const RIGID_TOLERANCE: f32 = 1e-3;
/// A thigh and a shin.
const BONES_IN_A_LEG: usize = 2;

// To save time, slow changes are looked for only once in so many frames.
const RISE_FRAMES: usize = 8;
const RIGID_FRAMES: usize = 4;

/// One leg, by the joint that it stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Foot {
    pub joint: usize,
    /// The joint above that, where it is still part of the foot; or else the same.
    pub ankle: usize,
    /// The least height that the joint has.
    pub lowest: f32,
}

/// The heights that a body's joints have in a clip.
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
        for joint in (0..lowest.len()).filter(|&joint| is_tip_beside_body(skeleton, body, joint)) {
            lowest[joint] = lowest_of(sampled, joint);
        }
        for &joint in body {
            lowest[joint] = lowest_of(sampled, joint);
        }
        let mut spans: Vec<f32> = (0..=sampled.steps).map(|frame| vertical_span(sampled, body, frame)).collect();
        spans.sort_by(f32::total_cmp);
        Self { floor: lowest.iter().copied().fold(f32::INFINITY, f32::min), lowest, body: spans[spans.len() / 2] }
    }
}

/// Where a bone's mesh is a node of its own, the bone's tip carries nothing visible, and is that node's sibling.
fn is_tip_beside_body(skeleton: &Skeleton, body: &[usize], joint: usize) -> bool {
    let Some(parent) = skeleton.parent(joint) else { return false };
    let is_sibling_tip =
        |&other: &usize| other != joint && skeleton.is_tip(other) && skeleton.parent(other) == Some(parent);
    body.binary_search(&joint).is_err() && skeleton.is_tip(joint) && body.iter().any(is_sibling_tip)
}

/// From the body's lowest joint to its highest.
fn vertical_span(sampled: &SampledClip, body: &[usize], frame: usize) -> f32 {
    let heights = body.iter().map(|&joint| sampled.place(frame, joint).y);
    heights.clone().fold(f32::NEG_INFINITY, f32::max) - heights.fold(f32::INFINITY, f32::min)
}

/// Every limb that comes near the floor, in the skeleton's order. A tail or a hand is among them, until its motion or its
/// place on the body shows that it bears no weight.
pub fn find(sampled: &SampledClip, skeleton: &Skeleton, heights: &Heights) -> Vec<Foot> {
    let search = Search { sampled, skeleton, heights };
    let mut feet: Vec<Foot> = Vec::new();
    for end in search.limb_ends() {
        let joint = search.ball_above(end).unwrap_or(end);
        feet.push(foot_at(sampled, skeleton, joint, heights.lowest[joint], heights.body));
    }
    feet.sort_by_key(|foot| foot.joint);
    feet
}

/// Feet that a user has named.
pub fn named(sampled: &SampledClip, skeleton: &Skeleton, joints: &[usize], height: f32) -> Vec<Foot> {
    joints.iter().map(|&joint| foot_at(sampled, skeleton, joint, lowest_of(sampled, joint), height)).collect()
}

fn foot_at(sampled: &SampledClip, skeleton: &Skeleton, joint: usize, lowest: f32, height: f32) -> Foot {
    let ankle = skeleton.parent(joint).filter(|&above| lowest_of(sampled, above) < lowest + ANKLE_HEIGHT * height);
    Foot { joint, ankle: ankle.unwrap_or(joint), lowest }
}

fn lowest_of(sampled: &SampledClip, joint: usize) -> f32 {
    sampled.path(joint).map(|place| place.y).fold(f32::INFINITY, f32::min)
}

/// The body in which feet are looked for.
struct Search<'a> {
    sampled: &'a SampledClip,
    skeleton: &'a Skeleton,
    heights: &'a Heights,
}

impl Search<'_> {
    /// The lowest joint of each limb that comes near the floor.
    fn limb_ends(&self) -> Vec<usize> {
        let Heights { lowest, floor, body } = self.heights;
        let mut on_legs: Vec<usize> =
            (0..lowest.len()).filter(|&joint| lowest[joint] < floor + HIGHEST_FOOT * body).collect();
        on_legs.sort_by(|&a, &b| lowest[a].total_cmp(&lowest[b]));
        on_legs.retain(|&joint| self.ends_a_leg(joint));
        let Some(&first) = on_legs.first() else { return Vec::new() };
        let near_floor = lowest[first] + NEAR_THE_FLOOR * body;
        let mut ends: Vec<usize> = Vec::new();
        for joint in on_legs.into_iter().take_while(|&joint| lowest[joint] < near_floor) {
            if !ends.iter().any(|&end| self.share_a_limb(joint, end, near_floor)) {
                ends.push(joint);
            }
        }
        ends
    }

    /// Whether a joint hangs from bones of fixed length that rise from the floor. A root does not, and nor does an IK
    /// helper, which floats on one.
    fn ends_a_leg(&self, joint: usize) -> bool {
        let height = self.heights.body;
        let mut bones = 0;
        for (below, above) in self.skeleton.chain_to_root(joint).zip(self.skeleton.chain_to_root(joint).skip(1)) {
            let length = self.sampled.gap(below, above);
            if length.most - length.least > MOST_STRETCH * length.most + LENGTH_NOISE * height {
                return false;
            }
            if length.most > SHORTEST_BONE * height {
                bones += 1;
            }
            if bones >= BONES_IN_A_LEG && self.greatest_rise(joint, above) > SHORTEST_LEG * height {
                return true;
            }
        }
        false
    }

    fn greatest_rise(&self, from: usize, to: usize) -> f32 {
        let places = self.sampled.path(from).zip(self.sampled.path(to)).step_by(RISE_FRAMES);
        places.map(|(from, to)| to.y - from.y).fold(f32::MIN, f32::max)
    }

    /// Two joints are of different limbs where each has a thigh and a shin of its own, and they are not fingers.
    fn share_a_limb(&self, a: usize, b: usize, near_floor: f32) -> bool {
        self.are_fingers(a, b, near_floor) || self.own_long_bones(a, b).min(self.own_long_bones(b, a)) < BONES_IN_A_LEG
    }

    /// Long fingers and fangs have long bones too, but keep together, and hang from a joint that comes low itself.
    fn are_fingers(&self, a: usize, b: usize, near_floor: f32) -> bool {
        let height = self.heights.body;
        let gap = self.sampled.gap(a, b);
        let keep_together = gap.most < NEAR_THE_FLOOR * height && gap.most - gap.least < LONG_BONE * height;
        let palm = self.skeleton.chain_to_root(a).find(|&above| self.skeleton.carries(above, b));
        keep_together && palm.is_some_and(|palm| lowest_of(self.sampled, palm) < near_floor)
    }

    /// How many long bones are above `end` and not above `other`.
    fn own_long_bones(&self, end: usize, other: usize) -> usize {
        let own = self.skeleton.chain_to_root(end).take_while(|&above| !self.skeleton.carries(above, other));
        own.filter(|&joint| self.ends_a_long_bone(joint)).count()
    }

    fn ends_a_long_bone(&self, joint: usize) -> bool {
        self.skeleton
            .parent(joint)
            .is_some_and(|parent| self.sampled.gap(joint, parent).most > LONG_BONE * self.heights.body)
    }

    /// A toe's tip dips as the foot rolls, so the joint that it is fixed to is a better foot, where that is about as low.
    fn ball_above(&self, tip: usize) -> Option<usize> {
        let parent = self.skeleton.parent(tip)?;
        let is_as_low = self.heights.lowest[parent] < self.heights.lowest[tip] + BALL_HEIGHT * self.heights.body;
        (self.skeleton.is_tip(tip) && is_as_low && self.is_fixed_to(tip, parent)).then_some(parent)
    }

    fn is_fixed_to(&self, joint: usize, parent: usize) -> bool {
        let at_start = self.sampled.axes_in(0, joint, parent);
        let mut frames = (0..=self.sampled.steps).step_by(RIGID_FRAMES);
        frames.all(|frame| self.sampled.axes_in(frame, joint, parent).abs_diff_eq(at_start, RIGID_TOLERANCE))
    }
}

/// How high above the floor the limb of `foot` joins the others.
pub fn limb_top(sampled: &SampledClip, skeleton: &Skeleton, foot: Foot, hips: usize) -> f32 {
    let mean = |joint: usize| sampled.path(joint).map(|place| place.y).sum::<f32>() / (sampled.steps + 1) as f32;
    let limb = skeleton.chain_to_root(foot.joint).take_while(|&above| above != hips);
    limb.map(mean).fold(foot.lowest, f32::max) - foot.lowest
}
