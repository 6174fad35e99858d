//! The surfer: leans, slopes, delta leans, two speeds, a boost and fidgets, posed on any biped.
//!
//! The board runs along +Z. The rider stands left foot forward and faces −X, so a right turn is on its toes.

use super::preview::Surfer;
use crate::{
    analysis::anatomy::Anatomy,
    assets::{Asset, BOARD},
    clips::poser::{Poser, offsets},
    math::rounding::to_places,
    playback::{Performer, Tunable},
    preset::{Axis, BlendPose, Blendspace, Fidget, FidgetKey, Leg, Staging, Take},
    runtime::pose::{Pose, TwoBoneChain},
};
use glam::{EulerRot, Mat3A, Quat, Vec3};

const SLOW: f64 = 4.0;
const FAST: f64 = 12.0;

/// A whole-body pose in a few numbers. Lengths are in leg lengths. A turn is in degrees: about Y to the left, then
/// tipping toward the board's nose, then toward the rider's toes.
#[derive(Clone, Copy)]
struct Stance {
    hips_shift: Vec3,
    hips: Vec3,
    chest: Vec3,
    head: Vec3,
    /// How far the knees are turned to the left, in degrees.
    knees: f32,
    /// From each shoulder to its hand, in arm lengths: the front arm, then the back.
    hands: [Vec3; 2],
}

fn turn(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::ZXY, degrees.z.to_radians(), degrees.y.to_radians(), degrees.x.to_radians())
}

impl Stance {
    /// `lean`, `slope` and `delta` are from −1 to 1, and `fast` from 0 to 1.
    ///
    /// As the lean changes, the head and the knees lead into the turn, while the hips, the chest and the arms are left
    /// behind. On a slope the body tips against the ground, to stay upright.
    fn surfing(lean: f32, slope: f32, delta: f32, fast: f32) -> Self {
        let swing = turn(Vec3::new(-16.0 * lean + 34.0 * delta, 14.0 * slope, 12.0 * lean - 16.0 * delta));
        let lift = 0.2 * lean.abs() + 0.2 * delta.abs() + 0.16 * fast;
        Self {
            hips_shift: Vec3::new(
                0.085 + 0.045 * fast - 0.095 * lean + 0.05 * delta,
                -0.135 - 0.1 * fast - 0.03 * lean.abs(),
                0.06 * slope,
            ),
            hips: Vec3::new(-64.0 - 4.0 * lean - 3.0 * delta, 3.0 * slope, 9.0 + 9.0 * fast),
            chest: Vec3::new(
                -42.0 - 12.0 * lean + 17.0 * delta,
                5.0 + 9.0 * fast + 23.0 * slope,
                14.0 + 17.0 * fast + 13.0 * lean - 15.0 * delta,
            ),
            head: Vec3::new(-6.0 - 18.0 * lean - 22.0 * delta, 3.0 + 21.0 * slope, 3.0 - 4.0 * lean - 4.0 * delta),
            knees: -5.0 * lean - 13.0 * delta,
            hands: [
                swing * Vec3::new(0.05, lift - 0.6, 0.62 + 0.3 * lift),
                swing * Vec3::new(-0.5, lift - 0.62, -0.4 - 0.4 * lift),
            ],
        }
    }

    /// Tucked, facing ahead, with the arms flung behind.
    const BOOST: Self = Self {
        hips_shift: Vec3::new(0.04, -0.25, -0.07),
        hips: Vec3::new(-34.0, 26.0, 6.0),
        chest: Vec3::new(-8.0, 70.0, 2.0),
        head: Vec3::new(0.0, 12.0, 0.0),
        knees: 14.0,
        hands: [Vec3::new(0.3, 0.06, -0.92), Vec3::new(-0.3, 0.1, -0.92)],
    };
}

struct Biped<'a> {
    character: &'a Asset,
    staging: &'a Staging,
    anatomy: Anatomy,
    hips: usize,
    arms: [TwoBoneChain; 2],
    legs: [TwoBoneChain; 2],
}

impl<'a> Biped<'a> {
    fn of(character: &'a Asset, staging: &'a Staging) -> Option<Self> {
        let anatomy = character.anatomy(staging);
        let ([Some(left_arm), Some(right_arm)], [Some(left_leg), Some(right_leg)]) = (anatomy.arms, anatomy.legs)
        else {
            return None;
        };
        // A creature on all fours has the same limbs, but its shoulders are not above its hips.
        let rest = character.poser(staging, None);
        let trunk = rest.position(left_arm.upper) - rest.position(left_leg.upper);
        let hips = anatomy.hips(&character.model.skeleton).filter(|_| trunk.y > trunk.z.abs())?;
        Some(Self { character, staging, anatomy, hips, arms: [left_arm, right_arm], legs: [left_leg, right_leg] })
    }

    fn length(poser: &Poser<'_>, limb: TwoBoneChain) -> f32 {
        poser.position(limb.middle).distance(poser.position(limb.upper))
            + poser.position(limb.middle).distance(poser.position(limb.end))
    }

    /// In a rig made for IK, the foot may be no child of its leg, and only stand where that ends.
    fn loose_foot(rest: &Poser<'_>, leg: TwoBoneChain) -> Option<usize> {
        let (skeleton, joints) = (rest.skeleton, rest.skeleton.joints());
        let gap = |joint: usize| rest.position(joint).distance(rest.position(leg.end));
        let has_toes = !skeleton.is_tip(leg.end);
        let is_loose = |&joint: &usize| {
            !has_toes
                && !skeleton.carries(leg.upper, joint)
                && !skeleton.carries(joint, leg.upper)
                && gap(joint) < 0.15 * Self::length(rest, leg)
        };
        let nearest = (0..joints.len()).filter(is_loose).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))?;
        skeleton.chain_to_root(nearest).take_while(|&joint| !skeleton.carries(joint, leg.upper)).last()
    }

    fn pose(&self, stance: Stance) -> Pose {
        let (rest, mut poser) = (self.character.poser(self.staging, None), self.character.poser(self.staging, None));
        let orient = |poser: &mut Poser<'_>, joint: usize, turn: Quat| {
            poser.orient(joint, Mat3A::from_quat(turn) * rest.matrix(joint).matrix3)
        };
        let leg_length = Self::length(&rest, self.legs[0]);
        // A little bend first, so that knees and elbows hinge the right way on a rig whose limbs are dead straight.
        for (limbs, bend) in [(self.legs, Vec3::Z), (self.arms, Vec3::NEG_Z)] {
            limbs.into_iter().for_each(|limb| {
                poser.reach(limb, rest.position(limb.upper).lerp(rest.position(limb.end), 0.95), bend)
            });
        }
        let [hips, chest, head] = [stance.hips, stance.chest, stance.head].map(turn);
        orient(&mut poser, self.hips, hips);
        let between_legs =
            |poser: &Poser<'_>| poser.position(self.legs[0].upper).midpoint(poser.position(self.legs[1].upper));
        let standing = Vec3::Y * (rest.position(self.legs[0].end).y + leg_length);
        poser.shift(self.hips, standing + stance.hips_shift * leg_length - between_legs(&poser));
        let spine = &self.anatomy.spine;
        for (index, &joint) in spine.iter().enumerate() {
            orient(&mut poser, joint, hips.slerp(chest, (index + 1) as f32 / spine.len() as f32));
        }
        let mut neck: Vec<usize> = self
            .anatomy
            .head
            .into_iter()
            .flat_map(|head| rest.skeleton.chain_to_root(head))
            .take_while(|joint| !spine.contains(joint))
            .collect();
        neck.reverse();
        for (index, &joint) in neck.iter().enumerate() {
            orient(&mut poser, joint, chest.slerp(head, (index + 1) as f32 / neck.len() as f32));
        }
        for (leg, (along, yaw)) in self.legs.into_iter().zip([(0.28, -48.0), (-0.3, -88.0)]) {
            let ankle = Vec3::new(0.065 * leg_length, rest.position(leg.end).y, along * leg_length);
            poser.reach(leg, ankle, turn(Vec3::X * (yaw + 6.0 + stance.knees)) * Vec3::Z);
            orient(&mut poser, leg.end, turn(Vec3::X * yaw));
            if let Some(foot) = Self::loose_foot(&rest, leg) {
                let place =
                    poser.position(leg.end) + turn(Vec3::X * yaw) * (rest.position(foot) - rest.position(leg.end));
                poser.shift(foot, place - poser.position(foot));
                orient(&mut poser, foot, turn(Vec3::X * yaw));
            }
        }
        for (arm, hand) in self.arms.into_iter().zip(stance.hands) {
            poser.reach(
                arm,
                poser.position(arm.upper) + hand * Self::length(&rest, arm),
                chest * Vec3::new(0.0, -0.35, -1.0),
            );
        }
        poser.pose
    }

    fn poses(&self) -> Vec<BlendPose> {
        let skeleton = &self.character.model.skeleton;
        let mut poses = Vec::new();
        for (speed_name, speed) in [("slow", SLOW), ("fast", FAST)] {
            for (suffix, slope, delta) in
                [("", 0, 0), ("_up", 1, 0), ("_down", -1, 0), ("_delta_left", 0, -1), ("_delta_right", 0, 1)]
            {
                for (lean_name, lean) in [("left", -1_i8), ("centre", 0), ("right", 1)] {
                    let [lean, slope, delta] = [lean, slope, delta].map(f32::from);
                    let pose = self.pose(Stance::surfing(lean, slope, delta, f32::from(speed == FAST)));
                    poses.push(BlendPose {
                        name: format!("{speed_name}_{lean_name}{suffix}"),
                        at: vec![lean.into(), slope.into(), delta.into(), speed],
                        joints: offsets(skeleton, &pose, &Pose::rest(skeleton)).into(),
                        ..BlendPose::default()
                    });
                }
            }
        }
        poses
    }

    fn fidgets(&self) -> Vec<Fidget> {
        type Change = fn(&mut Stance, f32);
        let list: [(&str, bool, f64, &[f32], Change); 7] = [
            ("weight_shift", false, 1.8, &[1.0, -0.7], |stance, by| {
                (stance.hips_shift.z, stance.chest.y) = (0.07 * by, stance.chest.y - 4.0 * by)
            }),
            ("arm_swing", false, 1.6, &[1.0, -0.8, 0.35], |stance, by| {
                stance.hands = stance.hands.map(|hand| turn(Vec3::new(24.0, 9.0, 0.0) * by) * hand);
                stance.chest.x += 8.0 * by;
            }),
            ("bump", false, 0.8, &[1.0, -0.35, 0.3], |stance, by| {
                (stance.hips_shift.y, stance.chest.z) = (stance.hips_shift.y - 0.06 * by, stance.chest.z + 6.0 * by);
                stance.hands = stance.hands.map(|hand| hand + Vec3::Y * 0.16 * by);
            }),
            ("look_around", false, 2.2, &[1.0, 0.9, -0.4], |stance, by| {
                (stance.head.x, stance.chest.x) = (stance.head.x - 55.0 * by, stance.chest.x - 9.0 * by)
            }),
            ("tuck", true, 1.2, &[1.0, 0.8], |stance, by| {
                (stance.hips_shift.y, stance.chest.y) = (stance.hips_shift.y - 0.05 * by, stance.chest.y + 8.0 * by)
            }),
            ("glance", true, 1.1, &[1.0, 0.9], |stance, by| stance.head.x -= 40.0 * by),
            ("shake", true, 0.36, &[1.0, -0.8, 0.5, -1.0, 0.7], |stance, by| {
                (stance.hips_shift.y, stance.chest.z) = (stance.hips_shift.y + 0.006 * by, stance.chest.z + 1.2 * by);
                stance.hands = [stance.hands[0] + Vec3::Y * 0.04 * by, stance.hands[1] - Vec3::Y * 0.04 * by];
            }),
        ];
        let fidget = |(name, boost, seconds, amounts, change): (&str, bool, f64, &[f32], Change)| {
            let base = if boost { Stance::BOOST } else { Stance::surfing(0.0, 0.0, 0.0, 0.5) };
            let key = |&amount: &f32| {
                let mut stance = base;
                change(&mut stance, amount);
                FidgetKey {
                    joints: offsets(&self.character.model.skeleton, &self.pose(stance), &self.pose(base)),
                    ..FidgetKey::default()
                }
            };
            Fidget {
                name: name.to_owned(),
                keys: amounts.iter().map(key).collect::<Vec<_>>().into(),
                seconds,
                boost,
                constant: name == "shake",
                ..Fidget::default()
            }
        };
        list.map(fidget).to_vec()
    }
}

/// Whether the template can pose this model.
pub fn fits(character: &Asset, staging: &Staging) -> bool {
    Biped::of(character, staging).is_some()
}

/// Replaces the section's axes, poses, boost, fidgets and board with the surfer's. It does nothing for a model that is
/// not a biped.
pub fn apply(section: &mut Blendspace, character: &Asset) {
    let (skeleton, staging) = (&character.model.skeleton, section.authoring.staging.clone());
    let Some(biped) = Biped::of(character, &staging) else { return };
    let axis = |name: &str| Axis { name: name.to_owned(), ..Axis::default() };
    let name = |joint: usize| skeleton.joints()[joint].name.clone();
    *section = Blendspace {
        axes: vec![
            axis("lean"),
            Axis { half_life: 0.05, ..axis("slope") },
            Axis { rate_of: "lean".to_owned(), ..axis("delta_lean") },
            Axis { min: 0.0, max: 18.0, half_life: 0.15, ..axis("speed") },
        ],
        poses: biped.poses(),
        board_joint: skeleton.parent(biped.hips).map_or_else(String::new, name),
        legs: legs(character, &staging),
        pin_feet: true,
        authoring: section.authoring.clone(),
        ..Blendspace::default()
    };
    section.boost.axis = "speed".to_owned();
    section.boost.joints = offsets(skeleton, &biped.pose(Stance::BOOST), &Pose::rest(skeleton)).into();
    (section.fidgets.turn_axis, section.fidgets.list) = ("lean".to_owned(), biped.fidgets());
    let board = &mut section.authoring.board;
    board.model = BOARD.to_owned();
    board.scale = to_places((character.size_in_metres(&staging).y / 1.8).clamp(0.01, 1000.0), 2);
    section.authoring.dunes = true;
    section.authoring.take = ride(section).into();
}

/// The rider's inputs at one moment of the ride.
#[derive(Clone, Copy)]
struct RideKey {
    /// In eighths of a second.
    step: u16,
    lean: f32,
    speed: f32,
}

/// A take for the surfer that carves both ways, cruises and boosts, with the slope of the dunes that it rides over.
fn ride(section: &Blendspace) -> Take {
    // Eighths of a second, the lean and the speed.
    const PLAN: [RideKey; 21] = [
        RideKey { step: 0, lean: 0.0, speed: 7.0 },
        RideKey { step: 4, lean: 0.0, speed: 7.0 },
        RideKey { step: 7, lean: -1.0, speed: 7.0 },
        RideKey { step: 14, lean: -1.0, speed: 7.0 },
        RideKey { step: 18, lean: 1.0, speed: 7.0 },
        RideKey { step: 30, lean: 1.0, speed: 7.0 },
        RideKey { step: 34, lean: -1.0, speed: 7.0 },
        RideKey { step: 42, lean: -1.0, speed: 7.0 },
        RideKey { step: 45, lean: 0.0, speed: 5.0 },
        RideKey { step: 100, lean: 0.0, speed: 5.0 },
        RideKey { step: 108, lean: 0.0, speed: 12.0 },
        RideKey { step: 111, lean: 1.0, speed: 12.0 },
        RideKey { step: 116, lean: 1.0, speed: 12.0 },
        RideKey { step: 120, lean: -1.0, speed: 12.0 },
        RideKey { step: 126, lean: -1.0, speed: 12.0 },
        RideKey { step: 129, lean: 0.0, speed: 12.0 },
        RideKey { step: 136, lean: 0.0, speed: 17.0 },
        RideKey { step: 176, lean: 0.0, speed: 17.0 },
        RideKey { step: 184, lean: 0.0, speed: 9.0 },
        RideKey { step: 196, lean: 0.0, speed: 7.0 },
        RideKey { step: 200, lean: 0.0, speed: 7.0 },
    ];
    let Ok(mut surfer) = Surfer::new(&(section.without_authoring(), None)) else { return Take::default() };
    let row = |step: u16| {
        let next = PLAN.partition_point(|key| key.step <= step).min(PLAN.len() - 1);
        let (from, to) = (PLAN[next - 1], PLAN[next]);
        let share = f32::from(step - from.step) / f32::from(to.step - from.step);
        let lean = from.lean + (to.lean - from.lean) * share;
        let speed = from.speed + (to.speed - from.speed) * share;
        surfer.advance(&mut [Some(lean), Some(0.0), Some(speed)], if step == 0 { 0.0 } else { 0.125 });
        [f32::from(step) / 8.0, lean, surfer.ground_slope().clamp(-1.0, 1.0), speed]
            .map(|value| Some(to_places(value, 3)))
            .to_vec()
    };
    Take {
        columns: ["time", "lean", "slope", "speed"].map(String::from).to_vec(),
        rows: (0..=200).map(row).collect(),
        ..Take::default()
    }
}

/// The character's legs, found from its skeleton's shape.
pub fn legs(character: &Asset, staging: &Staging) -> Vec<Leg> {
    let name = |joint: usize| character.model.skeleton.joints()[joint].name.clone();
    let leg = |leg: TwoBoneChain| Leg {
        hip: name(leg.upper),
        knee: name(leg.middle),
        ankle: name(leg.end),
        ..Leg::default()
    };
    character.anatomy(staging).legs.into_iter().flatten().map(leg).collect()
}
