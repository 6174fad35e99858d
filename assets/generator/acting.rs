//! The runner's crouched idle, its recoil and its punch.

use crate::{
    gait::{arm, leg, wave},
    rig::{self, ANKLE_HEIGHT, Posing, Side, turn},
    spline,
};
use animtune::{
    glam::Vec3,
    runtime::pose::{Clip, PoseError, Skeleton},
};

/// Low on bent knees, with the left foot ahead, breathing.
pub fn crouch_idle(skeleton: &Skeleton) -> Result<Clip, PoseError> {
    rig::bake(skeleton, "crouch_idle", 3.0, 45, |phase| {
        let breath = wave(phase.fract(), 0.4);
        let mut posing = Posing::new(skeleton);
        posing.place_hips(Vec3::new(0.0, 0.7 + 0.003 * breath, -0.07), turn(-5.0, 20.0, 0.0));
        for (joint, bend) in [("spine", 24.0), ("chest", 28.0), ("upper_chest", 30.0), ("neck", 22.0), ("head", 6.0)] {
            posing.orient(joint, turn(0.0, bend - breath, 0.0));
        }
        for side in Side::BOTH {
            leg(&mut posing, side, Vec3::new(0.13 * side.sign(), ANKLE_HEIGHT, -0.03 + 0.09 * side.sign()), 0.0, 12.0);
            arm(&mut posing, side, 28.0 + breath, 58.0, 2.0);
        }
        posing.pose
    })
}

/// A kick that is added over the aim: the shoulders go back, and the barrel up.
pub fn shoot(skeleton: &Skeleton) -> Result<Clip, PoseError> {
    rig::bake(skeleton, "shoot", 0.4, 24, |share| {
        let kick = spline::through(&[(0.0, 0.0), (0.15, 1.0), (0.6, 0.15), (1.0, 0.0)], [0.0; 2], share);
        let mut posing = Posing::new(skeleton);
        posing.rotate("chest", turn(0.0, -2.5 * kick, 0.0));
        posing.rotate("upper_chest", turn(-2.0 * kick, -3.5 * kick, 0.0));
        posing.rotate("neck", turn(0.0, 4.0 * kick, 0.0));
        posing.pose
    })
}

/// The left arm draws back, and is thrown ahead with the shoulders behind it.
pub fn punch(skeleton: &Skeleton) -> Result<Clip, PoseError> {
    rig::bake(skeleton, "punch", 0.8, 48, |share| {
        let through = |values: [f32; 5]| {
            let keys = [0.0, 0.25, 0.42, 0.58, 1.0].into_iter().zip(values).collect::<Vec<_>>();
            spline::through(&keys, [0.0; 2], share)
        };
        let mut posing = Posing::new(skeleton);
        let (twist, bend) = (through([0.0, 24.0, -34.0, -36.0, 0.0]), through([3.0, 0.0, 12.0, 13.0, 3.0]));
        for (joint, part) in [("spine", 0.35), ("chest", 0.7), ("upper_chest", 1.0), ("neck", 0.5), ("head", 0.1)] {
            posing.orient(joint, turn(twist * part, bend * part, 0.0));
        }
        let fist = Vec3::new(
            through([-0.03, 0.03, -0.06, -0.07, -0.03]),
            through([-0.25, -0.12, -0.03, -0.04, -0.25]),
            through([0.24, 0.12, 0.51, 0.5, 0.24]),
        );
        let shoulder = posing.position("upper_arm.L");
        posing.reach(Side::Left, ["upper_arm", "forearm", "hand"], shoulder + fist, Vec3::new(0.5, -1.0, -0.4));
        arm(&mut posing, Side::Right, through([5.0, 15.0, -22.0, -24.0, 5.0]), 85.0, 0.0);
        posing.pose
    })
}
