//! Turns a spine, a neck and two arms until a barrel points at a target, or a head looks at it.
//!
//! It works from where the pose has the barrel, so whatever the gait, a lean or the aim's own poses have done is made up for.

use super::joints::{Joints, arc};
use crate::{
    math::plan::{about, sin_cos, wrapped},
    preset::CharacterAim,
    runtime::pose::{Pose, TwoBoneChain, unit_rotation},
};
use glam::{Affine3A, Quat, Vec3};

/// With no weapon, the spine takes this share of a look, and the neck the rest.
const LOOKING_SPINE_SHARE: f32 = 0.35;
/// As a share of its distance from the shoulder: a target must be at least this far off for the barrel to be put on it.
const BEYOND_THE_MUZZLE: f32 = 1.1;

/// A place and a direction in a joint's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pointer {
    pub joint: usize,
    pub offset: Vec3,
    pub direction: Vec3,
}

/// The joints that an aim works with.
#[derive(Clone, Debug, Default)]
pub(super) struct AimJoints {
    pub spine: Vec<usize>,
    pub neck: Vec<usize>,
    pub weapon_arm: Option<TwoBoneChain>,
    pub second_arm: Option<TwoBoneChain>,
    pub muzzle: Option<Pointer>,
}

#[derive(Clone, Debug)]
pub(super) struct Solver {
    pub parts: AimJoints,
    joints: Joints,
    /// Straight ahead, in the head's space.
    gaze: Option<Pointer>,
    /// The second hand, in the space of the muzzle's joint.
    grip: Affine3A,
    /// In radians.
    most_twist: f32,
    most_bend: f32,
    most_neck_turn: f32,
}

/// A direction as its yaw to the left and its pitch upward, in radians.
#[derive(Clone, Copy, Default)]
pub(super) struct Angles {
    pub yaw: f32,
    pub pitch: f32,
}

impl Angles {
    fn of(direction: Vec3) -> Self {
        Self { yaw: direction.x.atan2(direction.z), pitch: direction.y.atan2(direction.with_y(0.0).length()) }
    }

    /// A barrel that points straight up has no yaw to speak of, so that is taken from the body more as it rises.
    fn of_barrel(direction: Vec3) -> Self {
        Self { yaw: direction.x.atan2(direction.z + direction.y.powi(8)), pitch: direction.y.clamp(-1.0, 1.0).asin() }
    }

    /// The turn that takes this direction round by `yaw` and up by `pitch`, with no roll.
    fn turned_by(self, yaw: f32, pitch: f32) -> Quat {
        about(Vec3::Y, yaw) * about(self.right(), pitch)
    }

    fn right(self) -> Vec3 {
        let (sin, cos) = sin_cos(self.yaw);
        Vec3::new(-cos, 0.0, sin)
    }

    pub fn direction(self) -> Vec3 {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (sin_cos(self.yaw), sin_cos(self.pitch));
        Vec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch)
    }
}

impl Pointer {
    /// Its place and its unit direction, given its joint's matrix.
    pub fn under(&self, matrix: Affine3A) -> (Vec3, Vec3) {
        (matrix.transform_point3(self.offset), matrix.transform_vector3(self.direction).normalize_or(Vec3::Z))
    }
}

impl Solver {
    /// `standing` shows where the head looks, and `holding` how the hands hold the weapon.
    pub fn new(parts: AimJoints, mut joints: Joints, limits: &CharacterAim, standing: &Pose, holding: &Pose) -> Self {
        joints.forget();
        let ahead_of = |&joint: &usize| Pointer {
            joint,
            offset: Vec3::ZERO,
            direction: joints.read(joint, standing).inverse().transform_vector3(Vec3::Z),
        };
        let gaze = parts.neck.last().map(ahead_of);
        joints.forget();
        let grip = parts
            .muzzle
            .zip(parts.second_arm)
            .map(|(muzzle, arm)| joints.read(muzzle.joint, holding).inverse() * joints.read(arm.end, holding));
        Self {
            parts,
            joints,
            gaze,
            grip: grip.unwrap_or_default(),
            most_twist: limits.most_twist.to_radians() as f32,
            most_bend: limits.most_bend.to_radians() as f32,
            most_neck_turn: limits.most_neck_turn.to_radians() as f32,
        }
    }

    /// Turns the trunk by `yaw` and `pitch` from `from`, within its limits. Gives the turn that is left.
    fn turn_spine(&mut self, from: Angles, yaw: f32, pitch: f32, pose: &mut Pose) -> Quat {
        if self.parts.spine.is_empty() {
            return from.turned_by(yaw, pitch);
        }
        let twist = yaw.clamp(-self.most_twist, self.most_twist);
        let bend = pitch.clamp(-self.most_bend, self.most_bend);
        self.joints.share_angles(&self.parts.spine, twist, bend, from.right(), pose);
        if twist == yaw && bend == pitch {
            return Quat::IDENTITY;
        }
        from.turned_by(yaw, pitch) * from.turned_by(twist, bend).inverse()
    }

    fn turn_neck(&mut self, turn: Quat, share: f32, pose: &mut Pose) {
        if turn != Quat::IDENTITY {
            self.joints.share(&self.parts.neck, limited(turn, self.most_neck_turn) * share, pose);
        }
    }

    /// A share of a look at `target`, which is `aim` from the body's facing. An armed trunk turns all the way, so that a blow
    /// goes toward it.
    pub fn look(&mut self, aim: Angles, target: Vec3, share: f32, pose: &mut Pose) {
        self.joints.forget();
        let spine_share = if self.parts.muzzle.is_some() { 1.0 } else { LOOKING_SPINE_SHARE };
        let [yaw, pitch] =
            [aim.yaw.clamp(-self.most_twist, self.most_twist), aim.pitch.clamp(-self.most_bend, self.most_bend)];
        self.turn_spine(Angles::default(), share * spine_share * yaw, share * spine_share * pitch, pose);
        // A blow turns the head its own way.
        let Some(gaze) = self.gaze.filter(|_| self.parts.muzzle.is_none()) else { return };
        let (eye, direction) = gaze.under(self.joints.read(gaze.joint, pose));
        let (from, to) = (Angles::of(direction), Angles::of(target - eye));
        let yaw = aim.yaw + wrapped(to.yaw - aim.yaw) - from.yaw;
        self.turn_neck(
            from.turned_by(yaw.clamp(-self.most_neck_turn, self.most_neck_turn), to.pitch - from.pitch),
            share,
            pose,
        );
    }

    /// Puts the barrel on `target`, which is `aim` from the body's facing. If `pose` does not hold the weapon up, the
    /// trunk turns and the arm is raised.
    pub fn point(&mut self, aim: Angles, is_held_up: bool, target: Vec3, pose: &mut Pose) {
        let Some(muzzle) = self.parts.muzzle else { return };
        self.joints.forget();
        let barrel = muzzle.under(self.joints.read(muzzle.joint, pose)).1;
        let from = if is_held_up { Angles::of_barrel(barrel) } else { Angles::default() };
        let left = self.turn_spine(from, aim.yaw - from.yaw, aim.pitch - from.pitch, pose);
        self.turn_neck(left, 1.0, pose);
        if let Some(&chest) = self.parts.spine.last().filter(|_| is_held_up) {
            self.steady_chest(chest, muzzle, left, target, pose);
        }
        let pivot = self.parts.weapon_arm.map_or(muzzle.joint, |arm| arm.upper);
        self.swing(pivot, muzzle, target, pose);
        let Some(second_arm) = self.parts.second_arm else { return };
        if let Some(weapon_arm) = self.parts.weapon_arm {
            // A weapon that the second hand cannot reach is drawn in, and then pointed again by the wrist.
            let grip = self.grip_matrix(muzzle, pose).translation.into();
            let shortfall = self.joints.shortfall(second_arm, grip, pose);
            if shortfall != Vec3::ZERO {
                let wrist = self.joints.place(weapon_arm.end, pose);
                self.joints.reach(weapon_arm, wrist + shortfall, Quat::IDENTITY, pose);
                self.swing(weapon_arm.end, muzzle, target, pose);
            }
        }
        let (grip, hand) = (self.grip_matrix(muzzle, pose), self.joints.read(second_arm.end, pose));
        let hand_turn = unit_rotation(Quat::from_mat3a(&(grip.matrix3 * hand.matrix3.inverse())));
        self.joints.reach(second_arm, grip.translation.into(), hand_turn, pose);
    }

    /// The chest makes up for the gait's sway and for a near target, so that the arms keep their hold. It leaves them `left`.
    fn steady_chest(&mut self, chest: usize, muzzle: Pointer, left: Quat, target: Vec3, pose: &mut Pose) {
        const MOST_RADIANS: f32 = 0.3;
        let mut turn = left.inverse() * self.turn_onto(chest, muzzle, target, pose);
        if turn.w.abs() < (MOST_RADIANS / 2.0).cos() {
            turn = Quat::from_scaled_axis(limited(turn, MOST_RADIANS));
        }
        self.joints.turn(chest, turn, pose);
    }

    fn grip_matrix(&mut self, muzzle: Pointer, pose: &Pose) -> Affine3A {
        self.joints.read(muzzle.joint, pose) * self.grip
    }

    fn swing(&mut self, joint: usize, muzzle: Pointer, target: Vec3, pose: &mut Pose) {
        let turn = self.turn_onto(joint, muzzle, target, pose);
        self.joints.turn(joint, turn, pose);
    }

    /// The turn of a joint that has the barrel's line pass through `target`. The point of that line which is as far from
    /// the joint as the target is goes onto the target.
    fn turn_onto(&mut self, joint: usize, muzzle: Pointer, target: Vec3, pose: &Pose) -> Quat {
        let (place, direction) = muzzle.under(self.joints.read(muzzle.joint, pose));
        let pivot = self.joints.place(joint, pose);
        let squared = pivot.distance_squared(target).max(BEYOND_THE_MUZZLE.powi(2) * pivot.distance_squared(place));
        let beside = (place - pivot).reject_from_normalized(direction);
        arc(beside + direction * (squared - beside.length_squared()).max(0.0).sqrt(), target - pivot)
    }
}

/// A turn the short way, as its axis times its angle, which is no more than `most_radians`.
fn limited(turn: Quat, most_radians: f32) -> Vec3 {
    (turn * turn.w.signum()).to_scaled_axis().clamp_length_max(most_radians)
}
