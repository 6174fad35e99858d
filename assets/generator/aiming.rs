//! The runner's aim sweep and its jump.

use crate::{
    gait::{arm, leg},
    rig::{self, ANKLE_HEIGHT, Posing, Side, TO_PALM, turn},
    spline,
};
use animtune::{
    glam::Vec3,
    runtime::pose::{Clip, PoseError, Skeleton},
};

/// From straight up at frame 0 to straight down at frame 360, at 30 frames a second, with the barrel turning at exactly
/// half a degree a frame. It drives nothing below the waist.
pub fn sweep(skeleton: &Skeleton) -> Result<Clip, PoseError> {
    rig::bake(skeleton, "aim", 12.0, 360, |share| {
        let below_level = 180.0 * share - 90.0;
        let mut posing = Posing::new(skeleton);
        // The trunk takes a part of the turn, and is bladed so that the left hand reaches the barrel.
        let bend = 5.0 + 0.36 * below_level + 0.0007 * below_level * below_level;
        for (joint, part) in [("spine", 0.3), ("chest", 0.65), ("upper_chest", 1.0)] {
            posing.orient(joint, turn(0.0, bend * part, 0.0) * turn(-28.0 * part, 0.0, 0.0));
        }
        let gaze = 4.0 + 0.8 * below_level;
        posing.orient("neck", turn(0.0, bend.midpoint(gaze) + 9.0, 0.0) * turn(-14.0, 0.0, 5.0));
        posing.orient("head", turn(0.0, gaze, 0.0) * turn(-2.0, 0.0, 7.0));
        posing.rotate("shoulder.L", turn(-14.0, 0.0, -0.06 * below_level));
        posing.rotate("shoulder.R", turn(10.0, 0.0, -4.0 + 0.06 * below_level));

        let gun = turn(0.0, below_level, 0.0);
        let butt = posing.position("upper_arm.R") + posing.orientation("upper_chest") * Vec3::new(0.07, 0.0, 0.065);
        let grip = butt + gun * Vec3::new(0.0, -0.055, 0.245);
        let hands = [
            (Side::Right, grip, turn(0.0, -90.0, 0.0), Vec3::new(-0.7, -1.0, -0.3)),
            (
                Side::Left,
                grip + gun * Vec3::new(0.012, 0.03, 0.19),
                turn(-32.0, -112.0, 0.0) * turn(50.0, 0.0, 0.0),
                Vec3::new(0.35, -1.0, 0.0),
            ),
        ];
        for (side, palm, hold, elbow) in hands {
            posing.reach(side, ["upper_arm", "forearm", "hand"], palm - gun * hold * TO_PALM, gun * elbow);
            posing.orient(&side.name("hand"), gun * hold);
        }
        posing.pose
    })
}

/// From take-off to landing, without the rise itself: the left knee leads, both tuck, and both reach for the ground.
pub fn jump(skeleton: &Skeleton) -> Result<Clip, PoseError> {
    rig::bake(skeleton, "jump", 0.7, 42, |share| {
        let through = |values: [f32; 4]| {
            let keys = [0.0, 0.3, 0.62, 1.0].into_iter().zip(values).collect::<Vec<_>>();
            spline::through(&keys, [0.0; 2], share)
        };
        let mut posing = Posing::new(skeleton);
        posing.place_hips(Vec3::Y * through([0.96, 0.97, 0.96, 0.91]), turn(0.0, through([6.0, 2.0, 4.0, 10.0]), 0.0));
        posing.orient("chest", turn(0.0, through([6.0, 6.0, 12.0, 14.0]), 0.0));
        posing.orient("head", turn(0.0, through([-4.0, 0.0, 6.0, 6.0]), 0.0));
        for (side, lift, ahead, pitch, swing) in [
            (
                Side::Left,
                [0.14, 0.40, 0.33, 0.0],
                [0.10, 0.17, 0.22, 0.14],
                [25.0, 25.0, 15.0, 0.0],
                [-30.0, -25.0, 5.0, 20.0],
            ),
            (
                Side::Right,
                [0.09, 0.27, 0.36, 0.04],
                [-0.22, -0.36, -0.17, -0.10],
                [55.0, 85.0, 60.0, 18.0],
                [35.0, 50.0, 35.0, 20.0],
            ),
        ] {
            leg(
                &mut posing,
                side,
                Vec3::new(0.095 * side.sign(), ANKLE_HEIGHT + through(lift), through(ahead)),
                through(pitch),
                4.0,
            );
            arm(&mut posing, side, through(swing), 70.0, 0.0);
        }
        posing.pose
    })
}
