//! The runner's side step, in place. The leading foot reaches out and the other closes, so the legs never cross.

use crate::{
    gait::{KEYS_PER_SECOND, arm, leg, wave},
    rig::{self, ANKLE_HEIGHT, Posing, Side, TO_BALL, turn},
    spline::{self, ramp},
};
use animtune::{
    glam::Vec3,
    runtime::pose::{Clip, PoseError, Skeleton},
};

const METRES_PER_SECOND: f32 = 0.8;
const SECONDS: f32 = 0.7;
/// The share of the cycle for which a foot is down.
const STANCE: f32 = 0.58;
/// In metres: how far the middle of each foot's stance is from the body's, and how high the foot is lifted.
const TRACK: f32 = 0.205;
const LIFT: f32 = 0.055;
/// In degrees: how far the heel is raised through the swing.
const PITCH: f32 = 16.0;

/// How far the ball of a foot is ahead of the middle of its stance, and how high; and the foot's pitch.
fn foot(phase: f32) -> (f32, f32, f32) {
    let stride = METRES_PER_SECOND * SECONDS;
    let reach = stride * STANCE / 2.0;
    // The foot lands on its ball, and leaves from it.
    let pitch = PITCH * (1.0 - ramp(0.0, 0.16, phase) + ramp(STANCE - 0.22, STANCE + 0.05, phase));
    if phase <= STANCE {
        return (reach - stride * phase, 0.0, pitch);
    }
    let share = (phase - STANCE) / (1.0 - STANCE);
    let ahead = spline::through(&[(0.0, -reach), (1.0, reach)], [-stride * (1.0 - STANCE); 2], share);
    (ahead, LIFT * (1.0 - wave(share, 0.0)) / 2.0, pitch)
}

/// The left foot lands at phase 0.
pub fn clip(skeleton: &Skeleton, name: &str, toward: Side) -> Result<Clip, PoseError> {
    let way = toward.sign();
    rig::bake(skeleton, name, SECONDS, (SECONDS * KEYS_PER_SECOND).round() as usize, |phase| {
        let over_left = wave(phase, STANCE / 2.0);
        // The feet are widest as the leading one lands.
        let spread = way * wave(phase, 0.04);
        let mut posing = Posing::new(skeleton);
        let place = Vec3::new(0.018 * over_left, 0.942 - 0.016 * spread, 0.0);
        posing.place_hips(place, turn(4.0 * way, 3.0, 2.5 * over_left));
        posing.orient("spine", turn(3.0 * way, 4.0, 1.0 * over_left - 1.0 * way));
        posing.orient("chest", turn(2.0 * way, 4.0, -1.5 * way));
        posing.orient("upper_chest", turn(1.0 * way, 4.0, -0.8 * over_left - 1.5 * way));
        posing.orient("neck", turn(0.0, 6.0, -0.5 * way));
        posing.orient("head", turn(0.0, 1.0, 0.0));
        for side in Side::BOTH {
            let (ahead, lift, pitch) = foot((phase + if side == Side::Left { 0.0 } else { 0.5 }).fract());
            let flat_ankle = Vec3::new(TRACK * side.sign() + way * ahead, ANKLE_HEIGHT + lift, -0.03);
            leg(&mut posing, side, flat_ankle + TO_BALL - turn(0.0, pitch, 0.0) * TO_BALL, pitch, 0.0);
            arm(&mut posing, side, 2.0 - 4.0 * side.sign() * over_left, 30.0 + 5.0 * spread, 3.0);
        }
        posing.pose
    })
}
