//! Changes a pose in stage space, where any character stands in metres and faces +Z, whatever its joints' own axes.

use crate::{
    analysis::posed,
    preset::JointOffset,
    runtime::pose::{Pose, Skeleton, Transform, TwoBoneChain},
};
use glam::{Affine3A, Mat3A, Quat, Vec3};

pub struct Poser<'a> {
    pub skeleton: &'a Skeleton,
    pub stage_from_model: Affine3A,
    pub pose: Pose,
}

impl Poser<'_> {
    pub fn matrix(&self, joint: usize) -> Affine3A {
        self.stage_from_model * self.pose.model_matrix(self.skeleton, joint)
    }

    pub fn position(&self, joint: usize) -> Vec3 {
        self.matrix(joint).translation.into()
    }

    /// Turns a joint about its own place.
    pub fn turn(&mut self, joint: usize, turn: Quat) {
        self.orient(joint, Mat3A::from_quat(turn) * self.matrix(joint).matrix3);
    }

    /// Turns a joint so that its axes are `axes`.
    pub fn orient(&mut self, joint: usize, axes: Mat3A) {
        self.pose.orient(self.skeleton, joint, self.stage_from_model.matrix3.inverse() * axes);
    }

    pub fn shift(&mut self, joint: usize, by: Vec3) {
        self.pose.shift(self.skeleton, joint, self.stage_from_model.inverse().transform_vector3(by));
    }

    /// As [`TwoBoneChain::reach`].
    pub fn reach(&mut self, limb: TwoBoneChain, target: Vec3, bend: Vec3) {
        let model_from_stage = self.stage_from_model.inverse();
        limb.reach(
            self.skeleton,
            &mut self.pose,
            model_from_stage.transform_point3(target),
            model_from_stage.transform_vector3(bend),
        );
    }

    /// Moves a hand or a foot with its limb, which goes on bending the way that it does. The end does not turn.
    pub fn pull(&mut self, limb: TwoBoneChain, by: Vec3) {
        let goal = self.stage_from_model.inverse() * Affine3A::from_translation(by) * self.matrix(limb.end);
        limb.plant(self.skeleton, &mut self.pose, goal);
    }

    /// The way that a limb's middle joint sticks out, unless the limb is straight.
    pub fn bend_of(&self, limb: TwoBoneChain) -> Option<Vec3> {
        let [root, middle, end] = [limb.upper, limb.middle, limb.end].map(|joint| self.position(joint));
        let bend = (middle - root).reject_from(end - root);
        (bend.length() > 1e-3 * root.distance(middle)).then(|| bend.normalize())
    }

    /// Points an elbow or a knee toward a place. The hand or the foot stays as it is.
    pub fn swivel(&mut self, limb: TwoBoneChain, toward: Vec3) {
        let end = self.matrix(limb.end);
        self.reach(limb, end.translation.into(), toward - self.position(limb.upper));
        self.orient(limb.end, end.matrix3);
    }

    /// Whether the hips face more than 30° away from ahead, as a surfer's do.
    pub fn stands_sideways(&self, legs: &[TwoBoneChain]) -> bool {
        let [left, right] = legs else { return false };
        let across = self.position(left.upper) - self.position(right.upper);
        across.z.abs() > 0.5 * across.with_y(0.0).length()
    }

    /// Mirrors how it differs from `stance`, and swaps no limbs, so the same foot still leads.
    pub fn mirror_about(&mut self, stance: &Poser<'_>, legs: &[TwoBoneChain]) {
        let flip = Mat3A::from_diagonal(Vec3::new(-1.0, 1.0, 1.0));
        let mirrored = |joint: usize| {
            let (own, base) = (self.matrix(joint), stance.matrix(joint));
            let matrix3 = flip * own.matrix3 * base.matrix3.inverse() * flip * base.matrix3;
            Affine3A { matrix3, translation: base.translation + flip * (own.translation - base.translation) }
        };
        let goals: Vec<Affine3A> = (0..self.skeleton.joints().len()).map(mirrored).collect();
        for &joint in self.skeleton.parents_first().iter().filter(|&&joint| goals[joint].is_finite()) {
            // Only a joint that has been moved, as the hips are, is moved back. The others keep their bones' lengths.
            let [own, base] = [&self.pose, &stance.pose].map(|pose| pose.local(joint).translation);
            if own.distance(base) > 1e-4 * base.length() {
                self.shift(joint, Vec3::from(goals[joint].translation) - self.position(joint));
            }
            self.orient(joint, goals[joint].matrix3);
        }
        for leg in legs {
            self.reach(*leg, goals[leg.end].translation.into(), stance.bend_of(*leg).unwrap_or(Vec3::Z));
            self.orient(leg.end, goals[leg.end].matrix3);
        }
    }

    /// Makes a change, then puts back the feet of `legs`.
    pub fn with_feet_pinned(&mut self, legs: &[TwoBoneChain], change: impl FnOnce(&mut Self)) {
        let places: Vec<Affine3A> = legs.iter().map(|leg| self.pose.model_matrix(self.skeleton, leg.end)).collect();
        change(self);
        for (leg, place) in legs.iter().zip(places) {
            if !self.pose.model_matrix(self.skeleton, leg.end).abs_diff_eq(place, 1e-6) {
                leg.plant(self.skeleton, &mut self.pose, place);
            }
        }
    }

    /// Swaps left and right. A joint with no twin, such as a prop in one hand, keeps its own transform.
    pub fn mirror(&mut self) {
        let rest: Vec<Affine3A> =
            posed(self.skeleton, None, 0.0).into_iter().map(|joint| self.stage_from_model * joint).collect();
        let (joints, flip) = (self.skeleton.joints(), Mat3A::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)));
        let parent_axes =
            |joint: usize| joints[joint].parent.map_or(self.stage_from_model, |parent| rest[parent]).matrix3;
        let goal = |joint: usize, twin: usize| {
            let turned = self.matrix(twin).matrix3 * rest[twin].matrix3.inverse();
            let moved = parent_axes(twin) * (self.pose.local(twin).translation - joints[twin].rest.translation);
            (
                joint,
                flip * turned * flip * rest[joint].matrix3,
                joints[joint].rest.translation + parent_axes(joint).inverse() * (flip * moved),
            )
        };
        let twins = twins(self.skeleton, &rest);
        let goals: Vec<_> =
            self.skeleton.parents_first().iter().filter_map(|&joint| Some(goal(joint, twins[joint]?))).collect();
        for (joint, axes, translation) in goals.into_iter().filter(|goal| goal.2.is_finite()) {
            self.pose.set_local(joint, Transform { translation, ..self.pose.local(joint) });
            self.orient(joint, axes);
        }
    }
}

/// Each joint's opposite number, by its place at rest: itself in the middle, and none where nothing mirrors it.
pub(super) fn twins(skeleton: &Skeleton, rest: &[Affine3A]) -> Vec<Option<usize>> {
    // A joint is known by the middle of all that hangs from it, since two collar bones may start at one point.
    let mut sums: Vec<glam::Vec4> = rest.iter().map(|joint| Vec3::from(joint.translation).extend(1.0)).collect();
    for &joint in skeleton.parents_first().iter().rev() {
        let sum = sums[joint];
        if let Some(parent) = skeleton.parent(joint) {
            sums[parent] += sum;
        }
    }
    let (centre, height) = (
        |joint: usize| sums[joint].truncate() / sums[joint].w,
        rest.iter().map(|joint| joint.translation.y).fold(0.0, f32::max),
    );
    let flipped = |point: Vec3| point * Vec3::new(-1.0, 1.0, 1.0);
    let place_gap = |a: usize, b: usize| flipped(rest[a].translation.into()).distance(rest[b].translation.into());
    let gap = |a: usize, b: usize| place_gap(a, b) + flipped(centre(a)).distance(centre(b));
    let mut twins: Vec<Option<usize>> = vec![None; rest.len()];
    for &joint in skeleton.parents_first() {
        let wanted_parent = skeleton.parent(joint).map(|parent| twins[parent]);
        let candidates = (0..rest.len()).filter(|&other| skeleton.parent(other).map(Some) == wanted_parent);
        let nearest =
            candidates.min_by(|&a, &b| gap(joint, a).total_cmp(&gap(joint, b)).then((a != joint).cmp(&(b != joint))));
        twins[joint] = nearest.filter(|&twin| place_gap(joint, twin) < 0.08 * height);
    }
    twins
}

/// How `pose` differs from `base`, joint by joint. Scale is not kept.
pub fn offsets(skeleton: &Skeleton, pose: &Pose, base: &Pose) -> Vec<JointOffset> {
    let offset = |&joint: &usize| {
        let (own, base) = (pose.local(joint), base.local(joint));
        JointOffset::of(
            &skeleton.joints()[joint].name,
            own.translation - base.translation,
            base.rotation.inverse() * own.rotation,
        )
    };
    skeleton.parents_first().iter().filter_map(offset).collect()
}
