//! A character that runs on the spot, jumps and aims, and the shots that it fires.

use crate::{
    analysis::calibration::Barrel,
    assets::{Asset, StagedModel},
    playback::{Performer, Tunable, script::Step},
    preset::{Aim, PresetError, Problem, Staging},
    runtime::{AimController, AimInput, AimOutput, AimRig, AnyController, Controller, pose::Pose},
};
use glam::{Affine3A, Quat, Vec3};
use std::ops::Range;

/// Where the controller's input channels are.
pub const TARGET: Range<usize> = 0..3;
const HEAD: Range<usize> = 3..6;
pub const SPEED: usize = 6;
pub const JUMP: usize = 7;
const BODY: Range<usize> = 8..11;
pub const CHANNELS: usize = 11;

/// A step in which the character turns is cut this fine, since the head is not linear across a frame.
const FINE_STEP_SECONDS: f32 = 1.0 / 480.0;

/// The section bound to a character's in-place clips, with whatever could not be bound.
pub fn barrel(section: &Aim, character: &Asset, staging: &Staging) -> (Barrel, Vec<Problem>) {
    let mut binder = character.binder(&section.model().short_name());
    (Barrel { rig: AimRig::bind(section, &mut binder), stage_from_model: character.standing(staging) }, binder.problems)
}

#[derive(Clone)]
pub struct Aimer {
    controller: AimController,
    barrel: Option<Barrel>,
    /// The last input, with the head that was used.
    input: Option<AimInput>,
    /// Along the plane, in metres. The character stays at the origin, and the ground passes under it.
    pub distance: f64,
    pieces: Vec<Step>,
}

impl Tunable for Aimer {
    type Setup = (Aim, Option<StagedModel>);

    fn new(setup: &Self::Setup) -> Result<Self, PresetError> {
        let mut aimer = Self {
            controller: AimController::new(&setup.0)?,
            barrel: None,
            input: None,
            distance: 0.0,
            pieces: Vec::new(),
        };
        aimer.retune(setup).map(|()| aimer)
    }

    fn retune(&mut self, (section, staged): &Self::Setup) -> Result<(), PresetError> {
        self.controller.retune(section)?;
        self.barrel = staged.as_ref().map(|staged| barrel(section, &staged.asset, &staged.staging).0);
        self.pose_rig();
        Ok(())
    }
}

impl Performer for Aimer {
    fn any_controller(&self) -> &dyn AnyController {
        &self.controller
    }

    /// Where the cells have no head, it is taken from the posed model, and the body is where the model stands.
    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        let mut input = self.controller.input_from(cells);
        let start = self.input.unwrap_or(input);
        self.pieces.clear();
        let has_head = self.barrel.as_ref().is_some_and(|barrel| barrel.rig.head().is_some());
        if has_head && cells[HEAD].iter().all(Option::is_none) {
            if cells[BODY].iter().all(Option::is_none) {
                input.body = self.controller.onto_plane(Vec3::ZERO);
            }
            let before = self.controller.clone();
            input.head = self.step_with_own_head(AimInput { head: start.head, ..input }, dt);
            if dt > FINE_STEP_SECONDS && self.controller.output().facing != before.output().facing {
                self.controller = before;
                input.head = self.step_finely(&start, &AimInput { head: start.head, ..input }, dt);
            }
        } else {
            self.controller.step(&input, dt);
            self.pose_rig();
        }
        cells[HEAD].copy_from_slice(&input.head.to_array().map(Some));
        cells[BODY].copy_from_slice(&input.body.to_array().map(Some));
        self.distance += f64::from(start.speed.midpoint(input.speed) * dt);
        self.input = Some(input);
    }

    fn pieces(&self) -> &[Step] {
        &self.pieces
    }

    /// With the turn and the jump folded into the skeleton's roots.
    fn pose(&self, character: &Asset) -> Pose {
        let Some(Barrel { rig, stage_from_model }) = &self.barrel else { return Pose::rest(&character.model.skeleton) };
        let (mut pose, placed) = (rig.pose().clone(), self.world_from_stage(self.controller.output()));
        if placed != Affine3A::IDENTITY {
            let motion = stage_from_model.inverse() * placed * *stage_from_model;
            pose.move_roots(&character.roots(), Quat::from_mat3a(&motion.matrix3), motion.translation.into());
        }
        pose
    }
}

impl Aimer {
    pub fn controller(&self) -> &AimController {
        &self.controller
    }

    fn pose_rig(&mut self) {
        if let Some(barrel) = &mut self.barrel {
            barrel.rig.apply(self.controller.output());
        }
    }

    /// Steps from `start` to `end` in small pieces, which it notes, and gives the head at the end.
    fn step_finely(&mut self, start: &AimInput, end: &AimInput, dt: f32) -> Vec3 {
        let pieces = (dt / FINE_STEP_SECONDS).ceil();
        let mut head = start.head;
        for piece in 1..=pieces as usize {
            let on_the_way = start.toward(end, piece as f32 / pieces);
            head = self.step_with_own_head(AimInput { head, ..on_the_way }, dt / pieces);
            let mut cells = vec![None; CHANNELS];
            cells[TARGET].copy_from_slice(&on_the_way.target.to_array().map(Some));
            cells[HEAD].copy_from_slice(&head.to_array().map(Some));
            cells[SPEED] = Some(on_the_way.speed);
            cells[BODY].copy_from_slice(&on_the_way.body.to_array().map(Some));
            self.pieces.push(Step { dt: dt / pieces, cells });
        }
        head
    }

    /// The head sets the aim, and the aim moves the head. This repeats the step until the two agree, and gives the head.
    fn step_with_own_head(&mut self, mut input: AimInput, dt: f32) -> Vec3 {
        const MOST_TRIES: usize = 12;
        let before = self.controller.clone();
        for attempt in 1..=MOST_TRIES {
            self.controller.clone_from(&before);
            self.controller.step(&input, dt);
            self.pose_rig();
            let head = self.head_of_model().filter(|head| head.is_finite()).unwrap_or(input.head);
            if head.distance(input.head) < 1e-5 || attempt == MOST_TRIES {
                break;
            }
            // For a target beside the head, full steps would overshoot for ever.
            input.head = input.head.lerp(head, if attempt < 5 { 1.0 } else { 0.3 });
        }
        input.head
    }

    fn world_from_stage(&self, output: &AimOutput) -> Affine3A {
        Affine3A::from_translation(self.controller.onto_plane(Vec3::Y * output.height))
            * Affine3A::from_rotation_y(output.yaw.to_radians())
    }

    /// The rig's pose, and the matrix that places it in the world.
    pub fn posed(&self) -> Option<(&AimRig, Affine3A)> {
        self.barrel
            .as_ref()
            .map(|barrel| (&barrel.rig, self.world_from_stage(self.controller.output()) * barrel.stage_from_model))
    }

    fn head_of_model(&self) -> Option<Vec3> {
        self.posed().and_then(|(rig, world_from_model)| Some(world_from_model.transform_point3(rig.head()?)))
    }

    pub fn input(&self) -> AimInput {
        self.input.unwrap_or_else(|| self.controller.input_from(&[]))
    }

    /// A shot through the virtual cursor.
    pub fn shot(&self) -> Shot {
        let output = self.controller.output();
        Shot { from: output.spawn, direction: output.direction }
    }

    /// A shot from the real muzzle, along the real barrel.
    pub fn muzzle_shot(&self) -> Option<Shot> {
        let (rig, world_from_model) = self.posed()?;
        let (place, direction) = rig.muzzle()?;
        Some(Shot {
            from: world_from_model.transform_point3(place),
            direction: world_from_model.transform_vector3(direction).try_normalize()?,
        })
    }
}

/// A straight flight, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub from: Vec3,
    pub direction: Vec3,
}

impl Shot {
    pub fn at(&self, metres: f32) -> Vec3 {
        self.from + self.direction * metres
    }

    /// How far it has flown when it is nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> f32 {
        (point - self.from).dot(self.direction).max(0.0)
    }

    /// From `point` to the nearest place on the flight.
    pub fn miss(&self, point: Vec3) -> Vec3 {
        self.at(self.nearest(point)) - point
    }
}
