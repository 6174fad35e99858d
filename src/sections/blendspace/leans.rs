//! Leans for any biped: into a turn, into a start or a stop, leading and trailing as a turn changes, and fidgets while idling.
//!
//! A character adds them over its gait. The body faces +Z, so its right is −X.

use crate::{
    analysis::body_plan::BodyPlan,
    assets::{Asset, ModelRef},
    clips::poser::{Poser, offsets},
    preset::{Axis, BlendPose, Blendspace, Fidget, FidgetKey, Leans, Staging, Take},
    runtime::pose::Pose,
};
use glam::{EulerRot, Quat, Vec3};

const TURN: &str = "lean";
const SURGE: &str = "surge";
const SPEED: &str = "speed";

/// In metres a second: a character that is slower than this is idling.
const IDLING: f64 = 0.05;
/// In seconds: the shortest and the longest calm between fidgets.
const FIDGET_WAITS: [f64; 2] = [4.0, 9.0];

/// A pose in a few numbers. A turn is in degrees: to the left, forward, and toward the right shoulder.
#[derive(Clone, Copy, Default)]
struct Lean {
    /// Of the whole body, about the ground between its feet.
    body: Vec3,
    /// These two are against the body.
    chest: Vec3,
    head: Vec3,
    /// How far both arms swing to the left, in degrees.
    arms: f32,
}

fn turn(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.x.to_radians(), degrees.y.to_radians(), degrees.z.to_radians())
}

impl Lean {
    /// Each is from −1 to 1. As a turn changes, the head leads into it, and the chest and the arms are left behind.
    fn moving(turn: f32, delta: f32, surge: f32) -> Self {
        Self {
            body: Vec3::new(0.0, 5.0 * surge, 9.0 * turn),
            chest: Vec3::new(-6.0 * turn + 7.0 * delta, 7.0 * surge, 5.0 * turn - 6.0 * delta),
            head: Vec3::new(-14.0 * turn - 14.0 * delta, -3.0 * surge, -4.0 * turn + 3.0 * delta),
            arms: 6.0 * turn + 10.0 * delta,
        }
    }
}

struct Biped<'a> {
    asset: &'a Asset,
    staging: &'a Staging,
    plan: &'a BodyPlan,
    /// The rest pose, with the trunk and the arms as the idle has them.
    standing: Pose,
}

impl<'a> Biped<'a> {
    fn of(asset: &'a Asset, staging: &'a Staging) -> Option<Self> {
        let plan = asset.rig().plan.as_ref().filter(|plan| plan.is_biped())?;
        let skeleton = &asset.model.skeleton;
        let (mut standing, mut idle) = (Pose::rest(skeleton), Pose::rest(skeleton));
        if let Some(clip) = asset.likely_idle_clip().or(asset.likely_moving_clip()) {
            asset.model.clips[clip].sample(0.0, &mut idle);
        }
        for arm in plan.arms.iter().flatten() {
            for joint in arm.collar.into_iter().chain([arm.upper, arm.middle]) {
                standing.set_local(joint, idle.local(joint));
            }
        }
        Some(Self { asset, staging, plan, standing })
    }

    fn pose(&self, lean: Lean) -> Pose {
        let (mut poser, trunk) = (self.asset.poser(self.staging, Some(self.standing.clone())), &self.plan.trunk);
        let share = |poser: &mut Poser<'_>, joints: &[usize], whole: Quat| {
            for &joint in joints {
                poser.turn(joint, Quat::IDENTITY.slerp(whole, 1.0 / joints.len() as f32));
            }
        };
        share(&mut poser, &trunk.spine, turn(lean.chest));
        let chest = if trunk.spine.is_empty() { Quat::IDENTITY } else { turn(lean.chest) };
        share(&mut poser, &[&trunk.neck, trunk.head.as_slice()].concat(), turn(lean.head) * chest.inverse());
        for arm in self.plan.arms.iter().flatten() {
            poser.turn(arm.upper, turn(Vec3::Z * lean.arms));
        }
        let above_ground = Vec3::Y * poser.position(trunk.hips).y;
        poser.shift(trunk.hips, turn(lean.body) * above_ground - above_ground);
        poser.turn(trunk.hips, turn(lean.body));
        poser.pose
    }

    /// The grid's other cells are derived from these.
    fn poses(&self) -> Vec<BlendPose> {
        let skeleton = &self.asset.model.skeleton;
        let pose = |name: String, [turn, delta, surge]: [f32; 3]| BlendPose {
            name,
            at: vec![turn.into(), surge.into(), delta.into(), 0.0],
            joints: offsets(skeleton, &self.pose(Lean::moving(turn, delta, surge)), &Pose::rest(skeleton)).into(),
            ..BlendPose::default()
        };
        let mut poses = Vec::new();
        for (suffix, delta) in [("", 0.0), ("_delta_left", -1.0), ("_delta_right", 1.0)] {
            for (name, turn) in [("left", -1.0), ("centre", 0.0), ("right", 1.0)] {
                poses.push(pose(format!("{name}{suffix}"), [turn, delta, 0.0]));
            }
        }
        poses.push(pose("slowing".to_owned(), [0.0, 0.0, -1.0]));
        poses.push(pose("speeding".to_owned(), [0.0, 0.0, 1.0]));
        poses
    }

    /// Its keys go through these multiples of `lean`.
    fn fidget(&self, name: &str, seconds: f64, lean: Lean, amounts: &[f32]) -> Fidget {
        let key = |&by: &f32| {
            let own = Lean { body: lean.body * by, chest: lean.chest * by, head: lean.head * by, arms: lean.arms * by };
            FidgetKey {
                joints: offsets(&self.asset.model.skeleton, &self.pose(own), &self.standing),
                ..FidgetKey::default()
            }
        };
        Fidget {
            name: name.to_owned(),
            keys: amounts.iter().map(key).collect::<Vec<_>>().into(),
            seconds,
            ..Fidget::default()
        }
    }

    fn fidgets(&self) -> Vec<Fidget> {
        let still = Lean::default();
        let looking = Lean { chest: Vec3::X * 8.0, head: Vec3::X * 42.0, ..still };
        let shifting = Lean { body: Vec3::Z * 1.6, chest: Vec3::Z * -4.0, head: Vec3::Z * -1.6, ..still };
        let stretching = Lean { chest: Vec3::Y * -7.0, head: Vec3::new(0.0, -14.0, 9.0), ..still };
        vec![
            self.fidget("look_around", 3.6, looking, &[1.0, 0.95, -0.7, -0.75]),
            self.fidget("weight_shift", 3.0, shifting, &[1.0, 1.0, -0.5]),
            self.fidget("stretch", 2.2, stretching, &[1.0, 0.85]),
        ]
    }
}

/// The axes of the template that a character's own motion drives.
pub fn driven_axes() -> Leans {
    Leans { turn_axis: TURN.to_owned(), surge_axis: SURGE.to_owned(), speed_axis: SPEED.to_owned(), ..Leans::default() }
}

/// Whether the template can pose this model.
pub fn fits(asset: &Asset) -> bool {
    asset.rig().plan.as_ref().is_some_and(BodyPlan::is_biped)
}

/// A section of leans, for a biped.
pub fn for_model(reference: &ModelRef, asset: &Asset, staging: &Staging) -> Option<Blendspace> {
    let mut section = Blendspace::default();
    section.set_model(reference);
    section.authoring.staging = staging.clone();
    apply(&mut section, asset);
    fits(asset).then_some(section)
}

/// Replaces all of the section but its model. It does nothing for a model that is not a biped.
pub fn apply(section: &mut Blendspace, asset: &Asset) {
    let staging = section.authoring.staging.clone();
    let Some(biped) = Biped::of(asset, &staging) else { return };
    super::edits::clear(section);
    let axis = |name: &str| Axis { name: name.to_owned(), half_life: 0.12, ..Axis::default() };
    section.axes = vec![
        axis(TURN),
        axis(SURGE),
        Axis { rate_of: TURN.to_owned(), gain: 0.3, rise_half_life: 0.06, ..axis("delta_lean") },
        Axis { min: 0.0, max: 100.0, half_life: 0.03, ..axis(SPEED) },
    ];
    section.poses = biped.poses();
    let fidgets = &mut section.fidgets;
    fidgets.list = biped.fidgets();
    fidgets.turn_axis = SPEED.to_owned();
    fidgets.turn_limit = IDLING;
    [fidgets.min_interval, fidgets.max_interval] = FIDGET_WAITS;
    fidgets.fade_seconds = 0.3;
    section.authoring.take = slalom().into();
}

/// A start, a turn each way, a stop, and a wait for a fidget.
fn slalom() -> Take {
    let rows = [
        [0.0, 0.0, 0.0, 0.0],
        [0.3, 0.0, 1.0, 2.0],
        [0.9, 0.0, 0.0, 4.0],
        [1.3, -1.0, 0.0, 4.0],
        [2.3, -1.0, 0.0, 4.0],
        [2.8, 1.0, 0.0, 4.0],
        [3.8, 1.0, 0.0, 4.0],
        [4.3, 0.0, 0.0, 4.0],
        [4.7, 0.0, -1.0, 2.0],
        [5.2, 0.0, 0.0, 0.0],
        [16.0, 0.0, 0.0, 0.0],
    ];
    Take {
        columns: ["time", TURN, SURGE, SPEED].map(String::from).to_vec(),
        rows: rows.map(|row| row.map(Some).to_vec()).to_vec(),
        ..Take::default()
    }
}
