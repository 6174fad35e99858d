//! Aims a moving character at any point in the world, or with no weapon, has it look.
//!
//! The aim section's sweep, or a grid of poses, gives the pose. The solver makes up what is left.

mod grid;
mod joints;
mod sight;
mod solver;

use crate::{
    preset::{Aim, Character, Muzzle, PresetError, Problem},
    runtime::{
        AimController, AimOutput, AimStage, Body, Controller,
        binding::Binder,
        pose::{Fade, Pose, TwoBoneChain, Workspace, span_of},
    },
};
use glam::{Affine3A, Quat, Vec3};
use grid::Grid;
use joints::Joints;
use sight::Sight;
use solver::{AimJoints, Angles, Pointer, Solver};
use std::ops::Range;

/// With no joint to aim from, it is taken from this many leg lengths above the character's place.
const USUAL_HEIGHT: f32 = 1.7;
/// In those heights: a nearer target is aimed at as if it were this far off.
const NEAREST_TARGET: f32 = 0.8;

/// A shot that cannot miss, however far the pose has still to turn. Space is the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The muzzle; or with no weapon, or a target that is nearer than the muzzle, the middle of the body.
    pub origin: Vec3,
    /// The unit direction from there through the target.
    pub direction: Vec3,
}

/// What the preset names for the aim, as it was found.
pub(super) struct Bound {
    parts: AimJoints,
    layers: Option<(AimController, AimStage)>,
    grid: Option<Grid>,
}

#[derive(Clone, Debug)]
pub(super) struct Aiming {
    sight: Sight,
    solver: Solver,
    /// The aim section's, where it has any that show.
    layers: Option<(AimController, AimStage)>,
    grid: Option<Grid>,
    /// Of the point that directions are taken from, above the character's place.
    height: f32,
    weight: f32,
    standing: Pose,
    /// All the joints that aiming changes are among these.
    changed: Range<usize>,
    fade: Fade,
}

impl Bound {
    /// Leaves out whatever the binder cannot find.
    pub fn new(settings: &Character, section: Option<&Aim>, binder: &mut Binder<'_>) -> Result<Self, PresetError> {
        let own = &settings.aim;
        let layers = section
            .map(|section| AimController::new(section).map(|controller| (controller, AimStage::bind(section, binder))));
        let mut chain = |field: &str, names: &[String]| {
            let path = format!("character.aim.{field}");
            let joints: Vec<usize> = names.iter().filter_map(|name| binder.joint(&path, name)).collect();
            if !joints
                .windows(2)
                .all(|pair| binder.skeleton.chain_to_root(pair[1]).skip(1).any(|above| above == pair[0]))
            {
                binder.problems.push(Problem::error(path, "each of these joints must hang below the one before it"));
            }
            joints
        };
        let arm = |joints: Vec<usize>| match joints[..] {
            [upper, middle, end] => Some(TwoBoneChain { upper, middle, end }),
            _ => None,
        };
        let mut parts = AimJoints {
            spine: chain("spine", &own.spine),
            neck: chain("neck", &own.neck),
            weapon_arm: arm(chain("weapon_arm", &own.weapon_arm)),
            second_arm: arm(chain("second_arm", &own.second_arm)),
            muzzle: None,
        };
        let Muzzle { joint, offset, direction, .. } =
            section.map(|section| &section.muzzle).filter(|muzzle| !muzzle.joint.is_empty()).unwrap_or(&own.muzzle);
        let joint = if section.is_some_and(|section| section.muzzle.joint == *joint) {
            binder.skeleton.find(joint)
        } else {
            binder.joint("character.aim.muzzle.joint", joint)
        };
        parts.muzzle = joint.map(|joint| Pointer { joint, offset: offset.to_vec3(), direction: direction.to_vec3() });
        if let Some((arm, muzzle)) = parts.weapon_arm.zip(joint)
            && binder.skeleton.chain_to_root(muzzle).all(|above| above != arm.end)
        {
            let message = "the muzzle's joint does not hang from this arm's wrist; name the arm that holds it";
            binder.problems.push(Problem::error("character.aim.weapon_arm", message));
        }
        let layers = layers.transpose()?.filter(|(_, stage)| !stage.parts.layers.is_empty());
        Ok(Self { parts, layers, grid: Grid::bind(&own.grid, binder) })
    }
}

impl Aiming {
    pub fn new(settings: &Character, Bound { parts, layers, mut grid }: Bound, body: &Body, standing: &Pose) -> Self {
        let mut holding = standing.clone();
        lay_over(
            layers.as_ref(),
            &mut grid,
            Angles::default(),
            0.0,
            &mut Workspace::new(body.skeleton()),
            &mut holding,
        );
        let arms = parts.weapon_arm.into_iter().chain(parts.second_arm).map(|arm| arm.end);
        let ends =
            parts.spine.iter().chain(&parts.neck).copied().chain(arms).chain(parts.muzzle.map(|muzzle| muzzle.joint));
        let layered = layers.iter().flat_map(|(_, stage)| &stage.parts.layers).flat_map(|own| own.layer.joints.clone());
        let shoulders = parts.weapon_arm.into_iter().chain(parts.second_arm).flat_map(|arm| [arm.upper, arm.middle]);
        let changed = span_of(ends.clone().chain(shoulders).chain(layered));
        let mut joints = Joints::new(body.skeleton(), body.character_from_model(), ends);
        let origin = parts.weapon_arm.map(|arm| arm.upper).or(parts.neck.last().copied());
        let height = origin.map_or(USUAL_HEIGHT * body.longest_leg(), |joint| joints.place(joint, &holding).y);
        Self {
            sight: Sight::new(settings, (NEAREST_TARGET * height).max(f32::EPSILON)),
            solver: Solver::new(parts, joints, &settings.aim, standing, &holding),
            layers,
            grid,
            height,
            weight: settings.aim_weight as f32,
            standing: standing.clone(),
            changed,
            fade: Fade::new(body.skeleton().joints().len()),
        }
    }

    pub fn resume(&mut self, old: &Self) {
        self.sight.state = old.sight.state;
    }

    /// `to_target` is from the character's place, in the world's axes, and `yaw` is the way that the game faces it.
    pub fn advance(&mut self, to_target: Option<Vec3>, yaw: f32, moving: f32, snaps: bool, seconds: f32) {
        let in_own_space = |to_target: Vec3| Quat::from_rotation_y(-yaw) * (to_target - Vec3::Y * self.height);
        self.sight.advance(to_target.map(in_own_space), moving, snaps, seconds);
    }

    /// In radians: how far the body has stepped round from the way that the game faces it.
    pub fn body_turn(&self) -> f32 {
        self.weight * self.sight.state.body_turn.value
    }

    pub fn weight(&self) -> f32 {
        self.weight * self.sight.weight()
    }

    /// The joint whose being taken over by an action lowers the weapon.
    pub fn weapon_joint(&self) -> Option<usize> {
        let parts = &self.solver.parts;
        parts.weapon_arm.map(|arm| arm.upper).or(parts.muzzle.map(|muzzle| muzzle.joint))
    }

    /// `free_share` of the weapon's arm is left to it by the actions. The feet stage will raise the body by `raised` metres.
    /// `aimed` is scratch.
    pub fn apply(&mut self, free_share: f32, raised: f32, room: &mut Workspace, aimed: &mut Pose, pose: &mut Pose) {
        let weight = self.weight();
        let is_armed = self.layers.is_some() || self.solver.parts.muzzle.is_some();
        let armed_weight = if is_armed { weight * free_share } else { 0.0 };
        if armed_weight == 0.0 {
            self.fade.rest();
        }
        if weight == 0.0 {
            return;
        }
        let Vec3 { x: yaw, y: pitch, z: distance } = self.sight.aim();
        let aim = Angles { yaw, pitch };
        let target = Vec3::Y * (self.height - raised) + aim.direction() * distance;
        if armed_weight >= 1.0 {
            self.fade.rest();
            return self.pose_weapon(aim, target, room, pose);
        }
        if armed_weight > 0.0 {
            aimed.copy_from(pose);
            self.pose_weapon(aim, target, room, aimed);
        }
        if armed_weight < weight {
            self.solver.look(aim, target, (weight - armed_weight) / (1.0 - armed_weight), pose);
        }
        if armed_weight > 0.0 {
            self.fade.blend_joints(self.changed.clone(), pose, aimed, armed_weight);
        }
    }

    fn pose_weapon(&mut self, aim: Angles, target: Vec3, room: &mut Workspace, pose: &mut Pose) {
        let is_held_up = lay_over(self.layers.as_ref(), &mut self.grid, aim, self.sight.state.seconds, room, pose);
        if let Some(arm) = self.solver.parts.weapon_arm.filter(|_| !is_held_up) {
            // An arm that is raised does not swing with the gait.
            for joint in [arm.upper, arm.middle, arm.end] {
                pose.set_local(joint, self.standing.local(joint));
            }
        }
        self.solver.point(aim, is_held_up, target, pose);
    }

    /// The muzzle's place and its unit direction, given the joints' matrices.
    pub fn barrel(&self, world_from_joint: &[Affine3A]) -> Option<(Vec3, Vec3)> {
        self.solver.parts.muzzle.map(|muzzle| muzzle.under(world_from_joint[muzzle.joint]))
    }

    pub fn shot(&self, position: Vec3, target: Vec3, world_from_joint: &[Affine3A]) -> Shot {
        let middle = position + Vec3::Y * self.height;
        let is_short_of_it = |muzzle: &Vec3| muzzle.distance(middle) < target.distance(middle);
        let origin = self.barrel(world_from_joint).map(|(muzzle, _)| muzzle).filter(is_short_of_it).unwrap_or(middle);
        Shot { origin, direction: (target - origin).normalize_or(Vec3::Z) }
    }
}

/// Lays the aim section's layers over a pose, for a direction. Returns whether there are any.
fn lay_over(
    layers: Option<&(AimController, AimStage)>,
    grid: &mut Option<Grid>,
    aim: Angles,
    seconds: f64,
    room: &mut Workspace,
    pose: &mut Pose,
) -> bool {
    let Some((controller, stage)) = layers else { return false };
    let output =
        AimOutput { frame: controller.frame_at(90.0 - aim.pitch.to_degrees()), seconds, ..AimOutput::default() };
    stage.parts.lay_over(&output, grid.as_mut().map(|grid| grid.pose_at(aim.yaw, aim.pitch)), room, pose);
    true
}
