//! The character on flat ground, with the trail that its footprints and its plots are read from.

use super::body;
use crate::{
    analysis::slide::{ToeAt, Touch, touches},
    assets::{Asset, StagedModel},
    import::model::Model,
    playback::{Performer, Tunable, script::Cells},
    preset::{Preset, PresetError, Section},
    runtime::{
        Animator, AnyController, Body, BodyLeg, CharacterController,
        pose::{Joint, Pose, Transform},
    },
};
use glam::{Affine3A, Vec3};
use std::{collections::VecDeque, ops::Range};

/// How long the trail is, and how far apart its moments are.
pub const TRAIL_SECONDS: f64 = 6.0;
const TRAIL_STEP_SECONDS: f32 = 1.0 / 60.0;

/// The node that a baked take hangs the model from.
const ROOT: &str = "character";

/// Where the controller's input channels are.
pub const VELOCITY_X: usize = CharacterController::VELOCITY_X;
pub const VELOCITY_Z: usize = CharacterController::VELOCITY_Z;
pub const TARGET: Range<usize> = CharacterController::TARGET..CharacterController::AIMING;
pub const AIMING: usize = CharacterController::AIMING;
pub const AXES: usize = CharacterController::AXES;
const PLACE: Range<usize> = CharacterController::PLACE..AXES;

/// Where a baked pose has the character.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placing {
    /// In place, in the model's own space, as its other clips are.
    AsTheModel,
    /// These two are for the model of [`with_root`].
    AtTheOrigin,
    InTheWorld,
}

/// What the preview is built from.
#[derive(Clone, PartialEq)]
pub struct Setup {
    preset: Preset,
    pub staged: StagedModel,
}

impl Setup {
    /// It leaves out the takes and the samples, so that changing those does not rebuild the character.
    pub fn new(preset: &Preset, staged: StagedModel) -> Self {
        let mut preset = preset.only(&[Section::Character]);
        for section in Section::all() {
            if let Some(take) = preset.take_mut(section) {
                *take = Default::default();
            }
        }
        if let Some(locomotion) = &mut preset.locomotion {
            locomotion.authoring.samples = Default::default();
        }
        Self { preset, staged }
    }
}

/// One moment of the trail.
#[derive(Clone)]
pub struct Moment {
    pub seconds: f64,
    /// One for each of the animator's clips.
    pub weights: Vec<f32>,
    /// In the world, one for each of the body's feet.
    toes: Vec<Vec3>,
}

#[derive(Clone)]
pub struct Traveller {
    controller: CharacterController,
    placing: Placing,
    /// The last input.
    cells: Cells,
    pub seconds: f64,
    /// The last few seconds, oldest first.
    pub trail: VecDeque<Moment>,
}

fn transform_of(matrix: Affine3A) -> Transform {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    Transform { translation, rotation, scale }
}

/// The model under one more node, which stands it at the origin, in metres, facing +Z.
pub(super) fn with_root(model: &Model, body: &Body) -> Option<Model> {
    let count = model.skeleton.joints().len();
    let root = Joint::new(ROOT, None, transform_of(body.character_from_model()));
    model.with_nodes(vec![root])?.with_roots_under(count, count)
}

impl Traveller {
    pub fn of_body(preset: &Preset, body: &Body, placing: Placing) -> Result<Self, PresetError> {
        Ok(Self {
            controller: CharacterController::new(preset, body)?,
            placing,
            cells: Vec::new(),
            seconds: 0.0,
            trail: VecDeque::new(),
        })
    }

    pub fn controller(&self) -> &CharacterController {
        &self.controller
    }

    pub fn animator(&self) -> &Animator {
        self.controller.animator()
    }

    fn cell(&self, index: usize) -> f32 {
        self.cells.get(index).copied().flatten().unwrap_or(0.0)
    }

    /// The last input's, in metres a second.
    pub fn velocity(&self) -> Vec3 {
        Vec3::new(self.cell(VELOCITY_X), 0.0, self.cell(VELOCITY_Z))
    }

    /// Each foot's steps along the trail.
    pub fn touches(&self) -> Vec<Vec<Touch>> {
        let of_foot = |foot: usize| {
            let toe = |moment: &Moment| ToeAt { seconds: moment.seconds, place: moment.toes[foot] };
            touches(&self.trail.iter().map(toe).collect::<Vec<_>>())
        };
        (0..self.animator().feet().len()).map(of_foot).collect()
    }

    fn remember(&mut self) {
        // In slow motion there are many short frames to a moment.
        if self.trail.back().is_some_and(|last| self.seconds - last.seconds < 0.4 * f64::from(TRAIL_STEP_SECONDS)) {
            return;
        }
        let animator = self.controller.animator();
        let toe = |leg: &BodyLeg| {
            animator.matrices()[leg.foot].transform_point3(leg.sole) - Vec3::Y * self.controller.position().y
        };
        self.trail.push_back(Moment {
            seconds: self.seconds,
            weights: animator.locomotion().weights.clone(),
            toes: animator.body().legs().iter().map(toe).collect(),
        });
        while self.trail.front().is_some_and(|moment| self.seconds - moment.seconds > TRAIL_SECONDS) {
            self.trail.pop_front();
        }
    }

    /// The input `share` of the way from the last to `cells`. A switch is as it is at the end, and events wait for that.
    fn on_the_way(&self, cells: &[Option<f32>], share: f32) -> Cells {
        let cell = |(index, end): (usize, &Option<f32>)| match (self.cells.get(index).copied().flatten(), *end) {
            _ if PLACE.contains(&index) => None,
            (Some(start), Some(end)) if index != AIMING => Some(start + (end - start) * share),
            (_, end) => end,
        };
        cells.iter().enumerate().map(cell).collect()
    }
}

impl Tunable for Traveller {
    type Setup = Setup;

    fn new(Setup { preset, staged }: &Setup) -> Result<Self, PresetError> {
        Self::of_body(preset, &body::of_preset(preset, staged), Placing::AsTheModel)
    }

    fn retune(&mut self, Setup { preset, staged }: &Setup) -> Result<(), PresetError> {
        let outputs = self.controller.outputs();
        self.controller.retune(preset, &body::of_preset(preset, staged))?;
        if outputs != self.controller.outputs() {
            self.trail.clear();
        }
        Ok(())
    }
}

impl Performer for Traveller {
    fn any_controller(&self) -> &dyn AnyController {
        &self.controller
    }

    /// A long frame is cut up, so that the footprints do not depend on the frame rate. An empty yaw is filled in.
    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        let pieces = (dt / TRAIL_STEP_SECONDS - 1e-3).ceil().max(1.0);
        for piece in 1..=pieces as usize {
            let is_last = piece == pieces as usize;
            let input = if is_last { cells.to_vec() } else { self.on_the_way(cells, piece as f32 / pieces) };
            if input[PLACE].iter().any(Option::is_some) {
                self.trail.clear();
            }
            self.controller.step_cells(&input, dt / pieces);
            self.seconds += f64::from(dt / pieces);
            self.remember();
        }
        self.cells = cells.to_vec();
        cells[CharacterController::YAW] = Some(self.controller.yaw());
    }

    fn pose(&self, asset: &Asset) -> Pose {
        let animator = self.animator();
        let mut pose = Pose::rest(&asset.model.skeleton);
        pose.copy_from(animator.pose());
        if self.placing == Placing::InTheWorld {
            let root = animator.body().skeleton().joints().len();
            pose.set_local(
                root,
                Transform { scale: pose.local(root).scale, ..transform_of(animator.world_from_model()) },
            );
        }
        pose
    }
}
