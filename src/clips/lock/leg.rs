//! How a leg reaches a toe that has been moved. Lengths are in metres.

use crate::clips::smoothing::Window;
use crate::{
    analysis::gait::sampled::SampledClip,
    runtime::pose::{Pose, Skeleton, TwoBoneChain},
};
use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3Swizzles};

/// A leg is straightened no further than this share of its length, or than its source has it. Nearer to straight, a small
/// change of reach snaps the knee.
const STRAIGHTEST: f32 = 0.985;

/// The hips go down at most this share of a leg's length, since a crouch looks worse than some slide.
const DEEPEST_DROP: f32 = 0.025;

/// A heel rises at most this many radians more than it did, so that the foot does not stand on end.
const HIGHEST_HEEL: f32 = 0.6;

/// As a share of the foot's squared length: damps the heel's rise where the foot points along the leg, and turning it
/// gains little.
const HEEL_DAMPING: f32 = 0.1;
/// In square metres: keeps a foot of no length from dividing by zero.
const LEAST_LEVERAGE: f32 = 1e-12;
/// Each rise is a damped, linear estimate, so it is corrected this many times.
const HEEL_PASSES: usize = 3;
/// A bone that is scaled unevenly changes its length as it turns, so the leg reaches for its goal this many times.
const REACH_PASSES: usize = 2;

/// In radians: a knee that is within this of straight does not show which way it bends, and takes the way that it mostly does.
const NEARLY_STRAIGHT: f32 = 0.1;

/// One leg's part in a lock.
pub struct LockedLeg<'a> {
    sampled: &'a SampledClip,
    pub foot: usize,
    pub chain: TwoBoneChain,
    /// At each frame, how far the toe is moved.
    toe_shifts: Vec<Vec3>,
    /// At each frame, the foot's further turn about its toe, as a rotation vector.
    heel_rises: Vec<Vec3>,
    /// The axis that the knee mostly bends about, in the thigh's space.
    hinge: Vec3,
}

impl<'a> LockedLeg<'a> {
    pub fn new(
        sampled: &'a SampledClip,
        foot: usize,
        chain: TwoBoneChain,
        toe_shifts: &[Vec2],
        window: Window,
    ) -> Self {
        let mut leg = Self {
            sampled,
            foot,
            chain,
            toe_shifts: toe_shifts.iter().map(|shift| Vec3::new(shift.x, 0.0, shift.y)).collect(),
            heel_rises: vec![Vec3::ZERO; sampled.steps + 1],
            hinge: Vec3::ZERO,
        };
        leg.hinge = sampled.scattered().map(|frame| leg.thigh_turn(frame).inverse() * leg.bend(frame)).sum();
        leg.raise_heel(window);
        leg
    }

    /// Where holding the toe would stretch the leg, the heel rises. Then it takes up whatever is sudden in the stretch that
    /// is left, so that the knee bends as smoothly as it did.
    fn raise_heel(&mut self, window: Window) {
        let frames = 0..=self.sampled.steps;
        let wanted: Vec<Vec3> =
            frames.clone().map(|frame| self.rise_for(frame, self.stretch(frame).max(0.0))).collect();
        self.heel_rises = window.smooth(&wanted);

        let stretches: Vec<f32> = frames.map(|frame| self.stretch(frame)).collect();
        for (frame, smooth_stretch) in window.smooth(&stretches).into_iter().enumerate() {
            for _ in 0..HEEL_PASSES {
                let more = self.rise_for(frame, self.stretch(frame) - smooth_stretch);
                self.heel_rises[frame] = (self.heel_rises[frame] + more).clamp_length_max(HIGHEST_HEEL);
            }
        }
    }

    /// The further turn of the foot about its toe, as a rotation vector, that takes up a stretch as far as a turn can.
    fn rise_for(&self, frame: usize, stretch: f32) -> Vec3 {
        let ankle = self.ankle(frame);
        let toe_to_ankle = ankle - self.sampled.place(frame, self.foot) - self.toe_shifts[frame];
        // The shortening for each radian, along the axis of the turn.
        let leverage = toe_to_ankle.cross((self.hip(frame) - ankle).normalize_or_zero());
        let damped = leverage.length_squared() + HEEL_DAMPING * toe_to_ankle.length_squared();
        (leverage * stretch / damped.max(LEAST_LEVERAGE)).clamp_length_max(HIGHEST_HEEL)
    }

    fn hip(&self, frame: usize) -> Vec3 {
        self.sampled.place(frame, self.chain.upper)
    }

    fn thigh_turn(&self, frame: usize) -> Quat {
        self.sampled.matrix(frame, self.chain.upper).to_scale_rotation_translation().1
    }

    /// The axis that the clip has the knee bent about, as long as the sine of that bend.
    fn bend(&self, frame: usize) -> Vec3 {
        let knee = self.sampled.place(frame, self.chain.middle);
        let (thigh, shin) = (knee - self.hip(frame), self.sampled.place(frame, self.chain.end) - knee);
        thigh.normalize_or_zero().cross(shin.normalize_or_zero())
    }

    fn heel_rise(&self, frame: usize) -> Quat {
        Quat::from_scaled_axis(self.heel_rises[frame])
    }

    /// Where the ankle goes, with the toe moved and the heel raised.
    fn ankle(&self, frame: usize) -> Vec3 {
        let toe = self.sampled.place(frame, self.foot);
        let toe_to_ankle = self.sampled.place(frame, self.chain.end) - toe;
        toe + self.toe_shifts[frame] + self.heel_rise(frame) * toe_to_ankle
    }

    /// From the hip to the ankle, as the clip has them.
    fn source_reach(&self, frame: usize) -> f32 {
        self.hip(frame).distance(self.sampled.place(frame, self.chain.end))
    }

    /// How much further the ankle is from the hip than it was.
    fn stretch(&self, frame: usize) -> f32 {
        self.hip(frame).distance(self.ankle(frame)) - self.source_reach(frame)
    }

    /// The thigh and the shin together, which may stretch.
    fn length(&self, frame: usize) -> f32 {
        let knee = self.sampled.place(frame, self.chain.middle);
        knee.distance(self.hip(frame)) + knee.distance(self.sampled.place(frame, self.chain.end))
    }

    /// How far the hip must come down for the ankle to be within reach.
    pub fn hip_drop(&self, frame: usize) -> f32 {
        let reach = self.source_reach(frame).max(STRAIGHTEST * self.length(frame));
        let ankle_to_hip = self.hip(frame) - self.ankle(frame);
        let highest_hip = (reach.powi(2) - ankle_to_hip.xz().length_squared()).max(0.0).sqrt();
        (ankle_to_hip.y - highest_hip).max(0.0).min(DEEPEST_DROP * self.length(frame))
    }

    /// Bends the leg of `pose` to its ankle's goal. The toe stays turned as the clip has it.
    pub fn plant(&self, frame: usize, unit: f32, skeleton: &Skeleton, pose: &mut Pose) {
        let axes = |joint: usize| self.sampled.matrix(frame, joint).matrix3 / unit;
        let goal = Affine3A {
            matrix3: Mat3A::from_quat(self.heel_rise(frame)) * axes(self.chain.end),
            translation: (self.ankle(frame) / unit).into(),
        };
        let bend = self.bend(frame);
        if bend.length() < NEARLY_STRAIGHT && self.source_reach(frame) > 0.5 * self.length(frame) {
            let usual = (self.thigh_turn(frame) * self.hinge).normalize_or_zero() * NEARLY_STRAIGHT;
            let turn = Mat3A::from_quat(Quat::from_scaled_axis(usual - bend));
            pose.orient(skeleton, self.chain.middle, turn * axes(self.chain.middle));
        }
        for _ in 0..REACH_PASSES {
            self.chain.plant(skeleton, pose, goal);
        }
        pose.orient(skeleton, self.foot, axes(self.foot));
    }
}
