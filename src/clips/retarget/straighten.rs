//! Puts a body in a T-pose, whatever its rest pose and its joints' axes are.
//!
//! Two directions are found in each joint's own space, such as along a thigh and through its knee's hinge. The joint is then
//! turned until they lie as a T-pose has them. They come from the rest pose, or where that is no body pose, from the clips.

use super::foot::flat_poses;
use crate::{
    analysis::{
        body_plan::{Limb, Matrices, Reading},
        matrices,
    },
    clips::linkage::Linkage,
    import::model::Model,
    runtime::pose::{Pose, Skeleton},
};
use glam::{Mat3A, Quat, Vec3};

/// An elbow that is bent by more than this sine at rest shows its hinge. A straighter one is taken to bend forward.
const BENT_ELBOW: f32 = 0.26;
/// In clips, a hinge is mostly where the limb bends. The usual one counts as a bend of this sine.
const USUAL_HINGE: f32 = 0.05;

/// The cosine of the furthest that an upright body leans as it runs.
const MOST_LEAN: f32 = 0.7;

/// How far ahead of straight down an animal's upper and lower bones point, in radians: in its hind legs, and in its others.
const HIND_LEG: [f32; 2] = [0.4, -0.6];
const FORELEG: [f32; 2] = [-0.25, 0.1];

/// The main direction of a joint, and one across it.
type Directions = [Vec3; 2];

/// One pose, as directions in it.
#[derive(Clone, Copy)]
struct Seen<'a> {
    reading: &'a Reading,
    pose: &'a Matrices,
}

impl Seen<'_> {
    fn place(self, joint: usize) -> Vec3 {
        self.pose[joint].translation.into()
    }

    fn toward(self, from: usize, to: usize) -> Vec3 {
        (self.place(to) - self.place(from)).normalize_or_zero()
    }

    fn forward(self) -> Vec3 {
        self.reading.plan.forward(&|joint| self.place(joint))
    }

    fn hips_left(self) -> Vec3 {
        let [left, right] = &self.reading.plan.legs[0];
        self.toward(right.upper, left.upper)
    }

    fn shoulders_left(self) -> Vec3 {
        self.reading.plan.arms.as_ref().map_or(self.hips_left(), |[left, right]| self.toward(right.upper, left.upper))
    }

    /// A run leans, so in clips the trunk's own line stands for up; but not a bird's or a dinosaur's, which lies level.
    fn trunk_up(self) -> Vec3 {
        let plan = &self.reading.plan;
        match plan.trunk.neck.first().copied().or(plan.trunk.head) {
            Some(top) if plan.is_biped() && self.reading.rest.is_none() => {
                let line = (self.place(top) - plan.centre(&|joint| self.place(joint))).normalize_or(Vec3::Y);
                if line.y > MOST_LEAN { line } else { Vec3::Y }
            }
            _ => Vec3::Y,
        }
    }

    /// Along the lower bone. With no joint at its end, it is taken to go on from the upper.
    fn lower_bone(self, limb: &Limb) -> Vec3 {
        limb.end.map_or(self.toward(limb.upper, limb.middle), |end| self.toward(limb.middle, end))
    }

    fn knee_hinge(self, leg: &Limb) -> Vec3 {
        match self.reading.rest {
            Some(_) => self.hips_left(),
            None => self.toward(leg.upper, leg.middle).cross(self.lower_bone(leg)) + USUAL_HINGE * self.hips_left(),
        }
    }

    fn elbow_hinge(self, arm: &Limb) -> Vec3 {
        let upper = self.toward(arm.upper, arm.middle);
        let (bend, usual) = (upper.cross(self.lower_bone(arm)), upper.cross(self.forward()));
        match self.reading.rest {
            Some(_) if bend.length() > BENT_ELBOW && bend.dot(usual) > 0.0 => bend,
            Some(_) => usual,
            None => bend + USUAL_HINGE * usual,
        }
    }

    /// Toward the knuckles, and toward the thumb's side. With too few fingers to show those, they are the forearm's.
    fn hand(self, arm: &Limb, wrist: usize) -> Directions {
        let forearm = self.lower_bone(arm);
        match &arm.fingers[..] {
            [_, index, .., little] => {
                let knuckles: Vec3 =
                    arm.fingers[1..].iter().map(|finger| self.place(finger[0]) - self.place(wrist)).sum();
                [knuckles.normalize_or(forearm), self.toward(little[0], index[0])]
            }
            _ => [forearm, self.elbow_hinge(arm).cross(forearm)],
        }
    }
}

struct Straightener<'a> {
    reading: &'a Reading,
    skeleton: &'a Skeleton,
    poses: &'a [Matrices],
    /// For each joint, the axes that it is to have, facing +Z.
    goals: Vec<Option<Mat3A>>,
}

/// The T-pose, facing +Z turned by `turn`.
pub(super) fn t_pose(model: &Model, reading: &Reading, linkage: &Linkage<'_>, turn: Quat) -> Matrices {
    let skeleton = &linkage.linked;
    let mut pose = linkage.linked_pose(&Pose::rest(&model.skeleton));
    let only_pose = [matrices(skeleton, &pose)];
    let poses = match &reading.rest {
        Some(rest) => std::slice::from_ref(rest),
        None if reading.motion.is_empty() => &only_pose,
        None => &reading.motion[..],
    };
    let mut straightener = Straightener { reading, skeleton, poses, goals: vec![None; skeleton.joints().len()] };
    straightener.trunk();
    for (index, leg) in reading.plan.legs.iter().flatten().enumerate() {
        match reading.plan.legs.len() {
            1 => straightener.leg(model, leg),
            2 => straightener.animal_leg(leg, if index < 2 { HIND_LEG } else { FORELEG }),
            // An insect's legs fan out, each its own way.
            _ => leg.collar.into_iter().chain(leg.joints()).chain(leg.toe).for_each(|joint| straightener.keep(joint)),
        }
    }
    for (arm, outward) in reading.plan.arms.iter().flatten().zip([Vec3::X, Vec3::NEG_X]) {
        straightener.arm(arm, outward);
    }
    for &joint in skeleton.parents_first() {
        if let Some(goal) = straightener.goals[joint] {
            pose.orient(skeleton, joint, Mat3A::from_quat(turn) * goal);
        }
    }
    matrices(skeleton, &pose)
}

impl Straightener<'_> {
    /// Has the directions that `read` finds in `poses` lie along `wanted`.
    fn align_in(
        &mut self,
        poses: &[&Matrices],
        joint: usize,
        wanted: Directions,
        read: impl Fn(Seen<'_>) -> Directions,
    ) {
        let first = poses[0][joint].matrix3;
        let mut sums = [Vec3::ZERO; 2];
        for &pose in poses {
            let first_from_own = first * pose[joint].matrix3.inverse();
            for (sum, direction) in sums.iter_mut().zip(read(Seen { reading: self.reading, pose })) {
                *sum += first_from_own * direction;
            }
        }
        self.goals[joint] = frame(wanted).zip(frame(sums)).map(|(wanted, found)| wanted * found.transpose() * first);
    }

    fn align(&mut self, joint: usize, wanted: Directions, read: impl Fn(Seen<'_>) -> Directions) {
        self.align_in(&self.poses.iter().collect::<Vec<_>>(), joint, wanted, read);
    }

    /// The joint stays as it is against the body.
    fn keep(&mut self, joint: usize) {
        self.align(joint, [Vec3::Y, Vec3::X], |seen| [seen.trunk_up(), seen.hips_left() + seen.shoulders_left()]);
    }

    fn trunk(&mut self) {
        let trunk = &self.reading.plan.trunk;
        self.align(trunk.hips, [Vec3::Y, Vec3::X], |seen| [seen.trunk_up(), seen.hips_left()]);
        for &joint in trunk.spine.iter().chain(&trunk.neck) {
            self.keep(joint);
        }
        for bone in trunk.tail.windows(2) {
            self.align(bone[0], [Vec3::NEG_Z, Vec3::X], |seen| [seen.toward(bone[0], bone[1]), seen.hips_left()]);
        }
        if let Some(head) = trunk.head {
            self.align(head, [Vec3::Y, Vec3::X], |seen| [Vec3::Y, seen.hips_left() + seen.shoulders_left()]);
        }
    }

    /// No rig has an animal's legs straight, so they are given one usual stance.
    fn animal_leg(&mut self, leg: &Limb, stance: [f32; 2]) {
        for joint in leg.collar.into_iter().chain(leg.end).chain(leg.toe) {
            self.keep(joint);
        }
        let [upper, lower] = stance.map(|ahead| Vec3::new(0.0, -ahead.cos(), ahead.sin()));
        self.align(leg.upper, [upper, Vec3::X], |seen| [seen.toward(leg.upper, leg.middle), seen.hips_left()]);
        self.align(leg.middle, [lower, Vec3::X], |seen| [seen.lower_bone(leg), seen.hips_left()]);
    }

    fn leg(&mut self, model: &Model, leg: &Limb) {
        self.align(leg.upper, [Vec3::NEG_Y, Vec3::X], |seen| {
            [seen.toward(leg.upper, leg.middle), seen.knee_hinge(leg)]
        });
        self.align(leg.middle, [Vec3::NEG_Y, Vec3::X], |seen| [seen.lower_bone(leg), seen.knee_hinge(leg)]);
        let Some(ankle) = leg.end else { return };
        let mut flat = flat_poses(model, self.reading, leg);
        if flat.is_empty() {
            flat.extend(self.poses);
        }
        for joint in [ankle].into_iter().chain(leg.toe) {
            let ahead = |seen: Seen<'_>| {
                leg.toe.map_or(seen.forward(), |toe| seen.toward(ankle, toe) + USUAL_HINGE * seen.forward())
            };
            self.align_in(&flat, joint, [Vec3::Y, Vec3::Z], |seen| [Vec3::Y, ahead(seen)]);
        }
    }

    fn arm(&mut self, arm: &Limb, outward: Vec3) {
        if let Some(collar) = arm.collar {
            self.keep(collar);
        }
        let wanted = [outward, outward.cross(Vec3::Z)];
        self.align(arm.upper, wanted, |seen| [seen.toward(arm.upper, arm.middle), seen.elbow_hinge(arm)]);
        self.align(arm.middle, wanted, |seen| [seen.lower_bone(arm), seen.elbow_hinge(arm)]);
        let Some(wrist) = arm.end else { return };
        self.align(wrist, [outward, Vec3::Z], |seen| seen.hand(arm, wrist));
        // A thumb's rest differs too much from rig to rig to be straightened well, and goes with its hand.
        for finger in arm.fingers.iter().skip(1) {
            for (index, &joint) in finger.iter().enumerate() {
                let child = (0..self.goals.len()).find(|&child| self.skeleton.parent(child) == Some(joint));
                if let Some(next) = finger.get(index + 1).copied().or(child) {
                    self.align(joint, [outward, Vec3::Z], |seen| [seen.toward(joint, next), seen.hand(arm, wrist)[1]]);
                }
            }
        }
    }
}

/// Axes of which the first is along the main direction, and the second as near as may be to the other.
fn frame([main, across]: Directions) -> Option<Mat3A> {
    let main = main.try_normalize()?;
    let across = across.reject_from_normalized(main).try_normalize()?;
    Some(Mat3A::from_cols(main.into(), across.into(), main.cross(across).into()))
}
