//! The runner's idle, walk, jog and run, its backward walk and jog, and its crouched walk, in place.
//!
//! A planted foot rolls over its heel and then its ball, and whichever is down moves back at exactly the gait's speed.
//! A swinging leg follows hip and knee angles like a person's, which leave and meet the planted motion at its own
//! velocity. The left heel strikes at phase 0, and the right at 0.5.

use crate::{
    rig::{self, ANKLE_HEIGHT, LEG_BONE, Posing, Side, TO_BALL, TO_HEEL, TOE_LENGTH, turn},
    spline::{self, ramp},
};
use animtune::{
    glam::{Vec2, Vec3},
    runtime::pose::{Clip, Pose, PoseError, Skeleton},
};
use std::f32::consts::TAU;

pub const KEYS_PER_SECOND: f32 = 120.0;

/// Lengths are in metres, angles in degrees, and moments in shares of the cycle unless they say otherwise.
pub struct Gait {
    name: &'static str,
    metres_per_second: f32,
    seconds: f32,
    /// How long a foot is down.
    stance: f32,
    /// How far ahead of the hips the heel strikes.
    reach: f32,
    /// How far each foot is from the middle.
    track: f32,
    /// The foot's pitch at the strike and at toe-off. Heel up is positive.
    pitch: [f32; 2],
    /// The shares of the stance at which the sole is flat, and at which the heel starts to rise.
    flat: [f32; 2],
    /// The knee's least bend while planted, which sets the hips' height.
    least_knee: f32,
    /// Half the hips' rise and fall, and when they are lowest.
    bob: [f32; 2],
    /// Shares of the swing, with the thigh's angle ahead of vertical, the knee's bend, and the ankle's pointing.
    swing: &'static [[f32; 4]],
    lean: f32,
    /// The hips' twist and their drop toward the swinging leg, and the shoulders' twist against them.
    twist: [f32; 3],
    /// The upper arm's angle ahead of vertical at the back and the front of its swing; likewise the elbow's bend.
    arm: [f32; 2],
    elbow: [f32; 2],
    /// When the left arm is furthest back.
    arm_back: f32,
}

pub const GAITS: [Gait; 3] = [
    Gait {
        name: "walk",
        metres_per_second: 1.4,
        seconds: 1.05,
        stance: 0.6,
        reach: 0.28,
        track: 0.07,
        pitch: [-20.0, 64.0],
        flat: [0.2, 0.45],
        least_knee: 7.0,
        bob: [0.017, 0.005],
        swing: &[[0.3, 14.0, 65.0, 5.0], [0.58, 28.0, 53.0, -6.0], [0.85, 26.5, 13.0, -3.0]],
        lean: 3.0,
        twist: [5.0, 3.0, 4.0],
        arm: [-25.0, 13.0],
        elbow: [13.0, 36.0],
        arm_back: 0.01,
    },
    Gait {
        name: "jog",
        metres_per_second: 3.0,
        seconds: 0.75,
        stance: 0.35,
        reach: 0.215,
        track: 0.055,
        pitch: [-10.0, 54.0],
        flat: [0.17, 0.42],
        least_knee: 12.0,
        bob: [0.03, 0.15],
        swing: &[[0.22, -11.0, 58.0, 20.0], [0.47, 15.0, 90.0, 8.0], [0.72, 37.0, 62.0, 0.0], [0.91, 29.0, 19.0, -1.0]],
        lean: 8.0,
        twist: [5.0, 4.0, 10.0],
        arm: [-42.0, 12.0],
        elbow: [78.0, 102.0],
        arm_back: -0.08,
    },
    Gait {
        name: "run",
        metres_per_second: 5.0,
        seconds: 0.65,
        stance: 0.26,
        reach: 0.2,
        track: 0.045,
        pitch: [-4.0, 60.0],
        flat: [0.12, 0.36],
        least_knee: 14.0,
        bob: [0.028, 0.11],
        swing: &[[0.2, -17.0, 64.0, 26.0], [0.44, 17.0, 116.0, 12.0], [0.69, 52.0, 86.0, 0.0], [0.9, 37.0, 24.0, 2.0]],
        lean: 13.0,
        twist: [6.0, 4.0, 13.0],
        arm: [-58.0, 30.0],
        elbow: [68.0, 104.0],
        arm_back: -0.15,
    },
];

/// These are played from their ends, so that the toe lands first. Their steps are short, and the trunk stays over the feet.
pub const BACKWARD: [Gait; 2] = [
    Gait {
        name: "walk_back",
        metres_per_second: 1.05,
        seconds: 1.0,
        reach: 0.17,
        track: 0.085,
        pitch: [-10.0, 44.0],
        least_knee: 12.0,
        bob: [0.012, 0.005],
        swing: &[[0.3, 10.0, 56.0, 2.0], [0.58, 23.0, 48.0, -6.0], [0.85, 22.0, 21.0, -4.0]],
        lean: 5.0,
        twist: [3.0, 2.0, 3.0],
        arm: [-14.0, 8.0],
        elbow: [20.0, 34.0],
        ..GAITS[0]
    },
    Gait {
        name: "jog_back",
        metres_per_second: 2.3,
        seconds: 0.65,
        stance: 0.38,
        reach: 0.11,
        track: 0.075,
        pitch: [-2.0, 44.0],
        least_knee: 16.0,
        bob: [0.022, 0.17],
        swing: &[[0.22, -5.0, 50.0, 14.0], [0.47, 12.0, 68.0, 8.0], [0.72, 26.0, 54.0, 2.0], [0.91, 21.0, 26.0, 0.0]],
        lean: 6.0,
        twist: [3.0, 3.0, 6.0],
        arm: [-28.0, 6.0],
        ..GAITS[1]
    },
];

/// The knees never straighten, and the trunk is bent over them.
pub const CROUCHED: Gait = Gait {
    name: "crouch_walk",
    metres_per_second: 1.0,
    seconds: 1.05,
    stance: 0.62,
    reach: 0.27,
    track: 0.1,
    pitch: [-10.0, 48.0],
    least_knee: 62.0,
    bob: [0.008, 0.005],
    swing: &[[0.3, 36.0, 102.0, -24.0], [0.58, 56.0, 97.0, -22.0], [0.85, 57.0, 72.0, -16.0]],
    lean: 28.0,
    twist: [4.0, 2.0, 4.0],
    arm: [-14.0, 10.0],
    elbow: [52.0, 66.0],
    ..GAITS[0]
};

/// A cosine that peaks at `peak`.
pub fn wave(phase: f32, peak: f32) -> f32 {
    (TAU * (phase - peak)).cos()
}

/// From `low` where the wave is −1 to `high` where it is 1.
fn between([low, high]: [f32; 2], wave: f32) -> f32 {
    low.midpoint(high) + (high - low) / 2.0 * wave
}

/// The left leg's phase, or the right's.
fn own_phase(side: Side, phase: f32) -> f32 {
    (phase + if side == Side::Left { 0.0 } else { 0.5 }).fract()
}

impl Gait {
    pub fn clip(&self, skeleton: &Skeleton) -> Result<Clip, PoseError> {
        self.bake(skeleton, |share| share)
    }

    pub fn reversed_clip(&self, skeleton: &Skeleton) -> Result<Clip, PoseError> {
        self.bake(skeleton, |share| 1.0 - share)
    }

    fn bake(&self, skeleton: &Skeleton, phase_at: fn(f32) -> f32) -> Result<Clip, PoseError> {
        let height = self.hips_height(skeleton);
        let steps = (self.seconds * KEYS_PER_SECOND).round() as usize;
        rig::bake(skeleton, self.name, self.seconds, steps, |share| {
            self.pose(skeleton, height, phase_at(share).fract())
        })
    }

    /// The highest that the hips can ride without a planted knee straightening past `least_knee`.
    fn hips_height(&self, skeleton: &Skeleton) -> f32 {
        let length = 2.0 * LEG_BONE * (self.least_knee.to_radians() / 2.0).cos();
        let room = |step: u8| {
            let phase = self.stance * f32::from(step) / 100.0;
            let gap = self.planted(phase).0 - self.hips(skeleton, 0.0, phase).position("thigh.L");
            gap.y + (length * length - gap.x * gap.x - gap.z * gap.z).sqrt()
        };
        (0..=100).map(room).fold(f32::INFINITY, f32::min)
    }

    fn hips<'a>(&self, skeleton: &'a Skeleton, height: f32, phase: f32) -> Posing<'a> {
        let mut posing = Posing::new(skeleton);
        let over_left = wave(phase, self.stance / 2.0);
        let place =
            Vec3::new(0.25 * self.track * over_left, height - self.bob[0] * wave(2.0 * phase, 2.0 * self.bob[1]), 0.0);
        let (yaw, roll) = (-self.twist[0] * wave(phase, self.arm_back), self.twist[1] * wave(phase, 0.14));
        posing.place_hips(place, turn(yaw, 0.6 * self.lean, roll));
        posing
    }

    /// The left ankle's place and the foot's pitch, while it is down.
    fn planted(&self, phase: f32) -> (Vec3, f32) {
        let share = phase / self.stance;
        let heel = Vec3::new(self.track, 0.0, self.reach - self.metres_per_second * self.seconds * phase);
        let rise = ((share - self.flat[1]) / (1.0 - self.flat[1])).max(0.0);
        let pitch = self.pitch[0] * (1.0 - share / self.flat[0]).max(0.0).powi(2) + self.pitch[1] * rise.powf(2.3);
        let pivot = if pitch < 0.0 { TO_HEEL } else { TO_BALL };
        (heel - TO_HEEL + pivot - turn(0.0, pitch, 0.0) * pivot, pitch)
    }

    /// The planted left leg as the thigh's angle, the knee's bend and the ankle's pointing, seen from the side.
    fn planted_angles(&self, skeleton: &Skeleton, height: f32, phase: f32) -> Vec3 {
        let (ankle, pitch) = self.planted(phase);
        let gap = ankle - self.hips(skeleton, height, phase).position("thigh.L");
        let knee = 2.0 * (gap.y.hypot(gap.z) / (2.0 * LEG_BONE)).min(1.0).acos().to_degrees();
        let thigh = gap.z.atan2(-gap.y).to_degrees() + knee / 2.0;
        Vec3::new(thigh, knee, pitch - (knee - thigh))
    }

    /// The left ankle's place and the foot's pitch, at any phase.
    fn foot(&self, skeleton: &Skeleton, height: f32, phase: f32) -> (Vec3, f32) {
        if phase <= self.stance {
            return self.planted(phase);
        }
        const NUDGE: f32 = 0.004;
        let angles = |phase: f32| self.planted_angles(skeleton, height, phase);
        let (leaving, landing) = (angles(self.stance), angles(0.0));
        let per_swing = (1.0 - self.stance) / NUDGE;
        let slopes = [(leaving - angles(self.stance - NUDGE)) * per_swing, (angles(NUDGE) - landing) * per_swing];
        let share = (phase - self.stance) / (1.0 - self.stance);
        let [thigh, knee, pointing] = [0, 1, 2].map(|angle| {
            let on_the_way = self.swing.iter().map(|key| (key[0], key[angle + 1]));
            let keys: Vec<_> =
                [(0.0, leaving[angle])].into_iter().chain(on_the_way).chain([(1.0, landing[angle])]).collect();
            spline::through(&keys, slopes.map(|slope| slope[angle]), share)
        });
        let down = |degrees: f32| LEG_BONE * Vec2::from_angle(degrees.to_radians());
        let (leg, hip) = (down(thigh) + down(thigh - knee), self.hips(skeleton, height, phase).position("thigh.L"));
        // The foot swings a little wide, to clear the other.
        let x = self.track + 0.03 * (1.0 - wave(share, 0.0)) / 2.0;
        (Vec3::new(x, hip.y - leg.x, hip.z + leg.y), knee - thigh + pointing)
    }

    fn pose(&self, skeleton: &Skeleton, height: f32, phase: f32) -> Pose {
        let mut posing = self.hips(skeleton, height, phase);
        // The trunk unwinds the hips' twist and drop, and gives a little at each footfall.
        let (swing, jolt) = (wave(phase, self.arm_back), wave(2.0 * phase, 2.0 * self.bob[1] + 0.12));
        let hips = posing.orientation("hips");
        let chest =
            turn(self.twist[2] * swing, self.lean * (1.0 + 0.14 * jolt), -0.3 * self.twist[1] * wave(phase, 0.2));
        for (joint, share) in [("spine", 0.35), ("chest", 0.7), ("upper_chest", 1.0)] {
            posing.orient(joint, hips.slerp(chest, share));
        }
        let head = turn(
            0.15 * self.twist[2] * swing,
            0.25 * self.lean + 0.8 * wave(2.0 * phase, 2.0 * self.bob[1] + 0.3),
            0.0,
        );
        posing.orient("neck", chest.slerp(head, 0.4) * turn(0.0, 4.0, 0.0));
        posing.orient("head", head);
        for side in Side::BOTH {
            let phase = own_phase(side, phase);
            let (ankle, pitch) = self.foot(skeleton, height, phase);
            leg(&mut posing, side, ankle * Vec3::new(side.sign(), 1.0, 1.0), pitch, 0.0);
            // The forearm trails the upper arm, and the hand the forearm.
            let forward = |lag: f32| -wave(phase, self.arm_back + lag);
            let (swing, bend) = (between(self.arm, forward(0.0)), between(self.elbow, forward(0.05)));
            arm(&mut posing, side, swing + self.lean, bend, 6.0 * forward(0.14));
        }
        posing.pose
    }
}

/// Puts an ankle at `ankle`, with the foot at `pitch` and turned `splay` outward. The toe bends to stay above the ground.
pub fn leg(posing: &mut Posing<'_>, side: Side, ankle: Vec3, pitch: f32, splay: f32) {
    let yaw = splay * side.sign();
    posing.reach(side, ["thigh", "shin", "foot"], ankle, turn(yaw, 0.0, 0.0) * Vec3::new(0.04 * side.sign(), 0.0, 1.0));
    posing.orient(&side.name("foot"), turn(yaw, pitch, 0.0));
    let clearance = (posing.position(&side.name("toe")).y - (ANKLE_HEIGHT + TO_BALL.y)).max(0.0);
    let droop = pitch.max(0.0) * ramp(0.0, 1.6 * TOE_LENGTH * pitch.clamp(1.0, 90.0).to_radians().sin(), clearance);
    posing.orient(&side.name("toe"), turn(yaw, droop + pitch.min(0.0), 0.0));
}

/// Hangs an arm `swing` ahead of the trunk, with the elbow at `bend` and the wrist at `flick`.
pub fn arm(posing: &mut Posing<'_>, side: Side, swing: f32, bend: f32, flick: f32) {
    let sign = side.sign();
    // A bent arm is carried wider, with the hand toward the middle.
    let carried = ramp(30.0, 90.0, bend);
    posing.rotate(&side.name("shoulder"), turn(-0.12 * swing * sign, 0.0, 0.0));
    let upper = turn(0.0, -swing, sign * (5.0 + 6.0 * carried)) * turn(-sign * (8.0 + 12.0 * carried), 0.0, 0.0);
    posing.rotate(&side.name("upper_arm"), upper);
    posing.rotate(&side.name("forearm"), turn(0.0, -bend, 0.0));
    posing.rotate(&side.name("hand"), turn(0.0, -flick, -6.0 * sign));
}

/// Standing: two breaths, and one slow shift of weight.
pub fn idle(skeleton: &Skeleton) -> Result<Clip, PoseError> {
    rig::bake(skeleton, "idle", 6.0, 90, |phase| {
        let phase = phase.fract();
        let (shift, breath) = (wave(phase, 0.25), wave(2.0 * phase, 0.4));
        let mut posing = Posing::new(skeleton);
        posing
            .place_hips(Vec3::new(0.018 * shift, 0.966 + 0.001 * breath, 0.012), turn(-3.0 + shift, 1.5, 1.6 * shift));
        posing.orient("spine", turn(-2.0, 1.0, 0.3 * shift));
        posing.orient("chest", turn(-1.0, -0.6 * breath, -0.8 * shift));
        posing.orient("upper_chest", turn(0.0, 1.0 - 1.3 * breath, -1.2 * shift));
        posing.orient("neck", turn(2.0 * wave(phase, 0.6), 6.0, -0.4 * shift));
        posing.orient("head", turn(5.0 * wave(phase, 0.62), 1.0 + 0.6 * breath, 0.0));
        for side in Side::BOTH {
            leg(&mut posing, side, Vec3::new(0.115 * side.sign(), ANKLE_HEIGHT, -0.015 + 0.06 * side.sign()), 0.0, 9.0);
            arm(&mut posing, side, -2.0 + 0.8 * wave(2.0 * phase, 0.55), 16.0 + 1.5 * breath, 2.0);
        }
        posing.pose
    })
}
