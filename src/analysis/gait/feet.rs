//! Finds the feet from how the joints hang together and move. Names play no part.

use super::{heights::Heights, links, mesh_ends::MeshEnds, sampled::SampledClip};
use crate::runtime::{body::Link, pose::Skeleton};
use glam::Vec3;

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
/// The sole is this far below a foot's own joint at its lowest: 2 cm on a person.
const SOLE_DEPTH: f32 = 0.013;
/// A bone of a leg is at least this long, and one of a toe is not.
const LONG_BONE: f32 = 0.06;
/// Two joints nearer than this are one place, with no bone between them.
const SHORTEST_BONE: f32 = 0.02;
/// A leg rises at least this far.
const SHORTEST_LEG: f32 = 0.1;
/// A bone's length may vary by this much more than `MOST_STRETCH` allows, so that noise does not stretch one of no length.
const LENGTH_NOISE: f32 = 1e-3;
/// A foot that gets no further than this from where it starts stands still, and one that gets ten times as far does not.
const STILL: f32 = 0.005;

/// As a share of its length: a bone may stretch this much in any direction.
const MOST_STRETCH: f32 = 0.3;
/// One that stretches more must keep pointing along its parent, within the angle of this cosine.
const STRAIGHT_STRETCH: f32 = 0.95;

/// One leg, by the joint that it stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Foot {
    /// Of the skeleton that has the meshes' ends.
    pub joint: usize,
    /// The joint above that, where it is still part of the foot; or else the same.
    pub ankle: usize,
    /// How far the sole is below the joint at its lowest, in metres.
    pub depth: f32,
}

/// What a foot must hang from. Each is tried where the one before finds fewer than two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LegKind {
    /// A thigh and a shin.
    Jointed,
    OnePiece,
    /// Nothing: the foot floats, as some cartoons' do.
    Absent,
}

/// The body in which feet are looked for.
pub struct Search<'a> {
    pub sampled: &'a SampledClip,
    pub ends: &'a MeshEnds,
    /// With `links` made.
    pub skeleton: &'a Skeleton,
    pub links: &'a [Link],
    pub heights: &'a Heights,
}

impl Search<'_> {
    /// Every limb that comes near the floor, in the skeleton's order. A tail or a hand is among them, until its motion or
    /// its place on the body shows that it bears no weight.
    pub fn find(&self, kind: LegKind) -> Vec<Foot> {
        let mut joints: Vec<usize> = self
            .limb_ends(kind)
            .iter()
            .map(|&end| self.toe_beside(end).or(self.ball_above(end)).unwrap_or(end))
            .collect();
        joints.sort_by_key(|&joint| self.ends.own_joint(joint));
        // Where feet move, those that never do are a statue's or a bystander's.
        let range = |joint: usize| self.sampled.range(joint) / self.heights.body;
        if joints.iter().filter(|&&joint| range(joint) > 10.0 * STILL).count() >= 2 {
            joints.retain(|&joint| range(joint) > STILL);
        }
        joints.into_iter().map(|joint| self.foot_at(joint)).collect()
    }

    /// Feet that a user has named.
    pub fn named(&self, joints: &[usize]) -> Vec<Foot> {
        joints.iter().map(|&joint| self.foot_at(self.ends.end_of(joint))).collect()
    }

    fn foot_at(&self, joint: usize) -> Foot {
        let height = self.heights.body;
        let highest_ankle = self.sampled.lowest(joint) + ANKLE_HEIGHT * height;
        let ankle = self.skeleton.parent(joint).filter(|&above| self.sampled.lowest(above) < highest_ankle);
        // A mesh's end is the sole itself.
        let depth = if self.ends.is_added(joint) { 0.0 } else { SOLE_DEPTH * height };
        Foot { joint, ankle: ankle.unwrap_or(joint), depth }
    }

    /// The lowest joint of each limb that comes near the floor.
    fn limb_ends(&self, kind: LegKind) -> Vec<usize> {
        let Heights { lowest, floor, body } = self.heights;
        let mut on_legs: Vec<usize> =
            (0..lowest.len()).filter(|&joint| lowest[joint] < floor + HIGHEST_FOOT * body).collect();
        on_legs.sort_by(|&a, &b| lowest[a].total_cmp(&lowest[b]));
        on_legs.retain(|&joint| self.ends_a_leg(joint, kind) && !self.is_beside_linked_foot(joint));
        let Some(&first) = on_legs.first() else { return Vec::new() };
        let near_floor = lowest[first] + NEAR_THE_FLOOR * body;
        let mut ends: Vec<usize> = Vec::new();
        for joint in on_legs.into_iter().take_while(|&joint| lowest[joint] < near_floor) {
            if !ends.iter().any(|&end| self.share_a_limb(joint, end, kind, near_floor)) {
                ends.push(joint);
            }
        }
        ends
    }

    /// A shin's tip is no foot where a foot that can be seen is linked to that shin.
    fn is_beside_linked_foot(&self, tip: usize) -> bool {
        let lowest = &self.heights.lowest;
        let is_as_low = |joint: usize| lowest[joint] < lowest[tip] + ANKLE_HEIGHT * self.heights.body;
        let is_foot_beside = |link: &Link| {
            link.joint != tip
                && Some(link.leader) == self.skeleton.parent(tip)
                && self.skeleton.subtree(link.joint).any(is_as_low)
        };
        self.links.iter().any(is_foot_beside) && self.skeleton.is_tip(tip)
    }

    fn ends_a_leg(&self, joint: usize, kind: LegKind) -> bool {
        match kind {
            LegKind::Jointed => self.hangs_from_bones(joint, 2),
            LegKind::OnePiece => self.hangs_from_bones(joint, 1),
            LegKind::Absent => self.floating_part(joint).is_some(),
        }
    }

    /// Whether a joint hangs from this many bones that rise from the floor. A root does not, and nor does an IK helper,
    /// which floats on one.
    fn hangs_from_bones(&self, joint: usize, fewest: usize) -> bool {
        let height = self.heights.body;
        let mut bones = 0;
        for (below, above) in self.skeleton.chain_to_root(joint).zip(self.skeleton.chain_to_root(joint).skip(1)) {
            let length = self.sampled.gap(below, above);
            let keeps_length = length.most - length.least <= MOST_STRETCH * length.most + LENGTH_NOISE * height;
            if !(keeps_length || self.stretches_straight(below, above)) {
                return false;
            }
            if length.most > SHORTEST_BONE * height {
                bones += 1;
            }
            if bones >= fewest && self.greatest_rise(joint, above) > SHORTEST_LEG * height {
                return true;
            }
        }
        false
    }

    /// Whether `below` moves only along one line out from `above`, as on a stretchy or an unevenly scaled bone.
    fn stretches_straight(&self, below: usize, above: usize) -> bool {
        let directions = self.sampled.scattered().map(|frame| self.sampled.place_in(frame, below, above).normalize());
        let mean = directions.clone().sum::<Vec3>().normalize();
        directions.into_iter().all(|direction| direction.dot(mean) > STRAIGHT_STRETCH)
    }

    fn greatest_rise(&self, from: usize, to: usize) -> f32 {
        let rise = |frame: usize| self.sampled.place(frame, to).y - self.sampled.place(frame, from).y;
        self.sampled.scattered().map(rise).fold(f32::MIN, f32::max)
    }

    /// The low joint that carries `joint` about on its own, with no bone to hold it.
    fn floating_part(&self, joint: usize) -> Option<usize> {
        let Heights { floor, body, .. } = self.heights;
        let is_loose = |&above: &usize| links::is_loose(self.sampled, self.skeleton, above, *body);
        let part = self.skeleton.chain_to_root(joint).find(is_loose)?;
        (self.sampled.lowest(part) < floor + NEAR_THE_FLOOR * body).then_some(part)
    }

    /// Two joints are of different limbs where each has a leg of its own, and they are not fingers.
    fn share_a_limb(&self, a: usize, b: usize, kind: LegKind, near_floor: f32) -> bool {
        let has_own_leg = |end: usize, other: usize| {
            let mut own = self.skeleton.chain_to_root(end).take_while(|&above| !self.skeleton.carries(above, other));
            match kind {
                LegKind::Jointed => own.filter(|&joint| self.ends_a_long_bone(joint)).count() >= 2,
                LegKind::OnePiece => own.any(|joint| self.is_a_leg_above(joint, end)),
                LegKind::Absent => own.any(|joint| self.floating_part(end) == Some(joint)),
            }
        };
        self.are_fingers(a, b, near_floor) || !(has_own_leg(a, b) && has_own_leg(b, a))
    }

    /// Long fingers and fangs have long bones too, but keep together, and hang from a joint that comes low itself.
    fn are_fingers(&self, a: usize, b: usize, near_floor: f32) -> bool {
        let height = self.heights.body;
        let gap = self.sampled.gap(a, b);
        let keep_together = gap.most < NEAR_THE_FLOOR * height && gap.most - gap.least < LONG_BONE * height;
        let palm = self.skeleton.chain_to_root(a).find(|&above| self.skeleton.carries(above, b));
        keep_together && palm.is_some_and(|palm| self.sampled.lowest(palm) < near_floor)
    }

    fn ends_a_long_bone(&self, joint: usize) -> bool {
        self.skeleton
            .parent(joint)
            .is_some_and(|parent| self.sampled.gap(joint, parent).most > LONG_BONE * self.heights.body)
    }

    fn is_a_leg_above(&self, top: usize, end: usize) -> bool {
        self.sampled.mean_height(top) - self.sampled.mean_height(end) > SHORTEST_LEG * self.heights.body
    }

    /// A heel's own joint may be the lowest, and it is the toe beside it that a foot stands on for longest.
    fn toe_beside(&self, heel: usize) -> Option<usize> {
        let ankle = self.skeleton.parent(heel).filter(|_| self.skeleton.is_tip(heel) && !self.ends.is_added(heel))?;
        let from_ankle = |joint: usize| self.sampled.gap(joint, ankle).most;
        let is_toe = |&other: &usize| {
            self.skeleton.parent(other) == Some(ankle)
                && self.heights.lowest[other] < self.heights.lowest[heel] + BALL_HEIGHT * self.heights.body
                && from_ankle(other) > from_ankle(heel)
                && self.sampled.gap(other, heel).least > from_ankle(heel)
        };
        (0..self.skeleton.joints().len()).find(is_toe).filter(|_| self.sampled.turns_with(heel, ankle))
    }

    /// A toe's tip dips as the foot rolls, so the joint that it is fixed to is a better foot, where that is about as low.
    fn ball_above(&self, tip: usize) -> Option<usize> {
        let parent = self.skeleton.parent(tip).filter(|_| self.skeleton.is_tip(tip) && !self.ends.is_added(tip))?;
        let is_as_low = self.heights.lowest[parent] < self.heights.lowest[tip] + BALL_HEIGHT * self.heights.body;
        (is_as_low && self.sampled.turns_with(tip, parent)).then_some(parent)
    }
}
