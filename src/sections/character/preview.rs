//! The character on its ground, with the trail that its footprints and its plots are read from.

use super::{body, course::Paces};
use crate::{
    analysis::{
        slide::{ToeAt, Touch, touches},
        walkable::Walkable,
    },
    assets::{Asset, StagedModel},
    import::model::Model,
    playback::{Performer, Tunable, script::Cells},
    preset::{Character, Preset, PresetError, Section},
    runtime::{
        Animator, AnyController, Body, BodyLeg, ChannelKind, CharacterController,
        pose::{Joint, Pose, Transform},
        terrain::Scenery,
    },
};
use glam::{Affine3A, Vec3};
use std::{collections::VecDeque, ops::Range, sync::Arc};

/// How long the trail is, and how far apart its moments are.
pub const TRAIL_SECONDS: f64 = 6.0;
const TRAIL_STEP_SECONDS: f32 = 1.0 / 60.0;

/// A frame that is longer than this is cut up, in seconds.
const LONGEST_FRAME: f32 = 1.0 / 30.0;

/// In metres: the ground under a toe is looked for this far down.
const DEEPEST_GROUND: f32 = 1000.0;

/// The node that a baked take hangs the model from.
const ROOT: &str = "character";

/// Where the controller's input channels are.
pub const VELOCITY_X: usize = CharacterController::VELOCITY_X;
pub const VELOCITY_Z: usize = CharacterController::VELOCITY_Z;
pub const YAW: usize = CharacterController::YAW;
pub const TARGET: Range<usize> = CharacterController::TARGET..CharacterController::AIMING;
pub const AIMING: usize = CharacterController::AIMING;
pub const JUMP: usize = CharacterController::JUMP;
const PLACE: Range<usize> = CharacterController::PLACE..JUMP;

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
    /// What it walks on, where that is not level ground.
    pub level: Option<StagedModel>,
}

impl Setup {
    /// It leaves out the takes and the samples, so that changing those does not rebuild the character.
    pub fn new(preset: &Preset, staged: StagedModel, level: Option<StagedModel>) -> Self {
        let mut preset = preset.only(&[Section::Character]);
        for section in Section::all() {
            if let Some(take) = preset.take_mut(section) {
                *take = Default::default();
            }
        }
        if let Some(locomotion) = &mut preset.locomotion {
            locomotion.authoring.samples = Default::default();
        }
        Self { preset, staged, level }
    }

    /// The same character as an engine's blend space would play it: its clips are blended, and that is all.
    pub fn plain_blend(&self) -> Self {
        let mut plain = self.clone();
        if let Some(character) = &mut plain.preset.character {
            character.feet_weight = 0.0;
            character.plays_blendspace &= character.leans == Default::default();
            character.most_leg_turn = 0.0;
            character.plays_backward = false;
        }
        plain
    }

    pub fn character(&self) -> Option<&Character> {
        self.preset.character.as_ref()
    }

    pub fn paces(&self) -> Option<Paces> {
        Paces::of(self.preset.locomotion.as_ref()?)
    }
}

/// One moment of the trail.
#[derive(Clone)]
pub struct Moment {
    pub seconds: f64,
    /// One for each of the animator's clips.
    pub weights: Vec<f32>,
    /// One for each of the body's feet.
    toes: Vec<ToeAt>,
}

#[derive(Clone)]
pub struct Traveller {
    controller: CharacterController,
    placing: Placing,
    level: Option<Arc<Walkable>>,
    /// The last input.
    cells: Cells,
    pub seconds: f64,
    /// The last few seconds, oldest first.
    pub trail: VecDeque<Moment>,
}

/// The model under one more node, which stands it at the origin, in metres, facing +Z.
pub fn with_root(model: &Model, body: &Body) -> Option<Model> {
    model.with_root(Joint::new(ROOT, None, Transform::of_matrix(body.character_from_model())))
}

impl Traveller {
    pub fn of_body(preset: &Preset, body: &Body, placing: Placing) -> Result<Self, PresetError> {
        Ok(Self {
            controller: CharacterController::new(preset, body)?,
            placing,
            level: None,
            cells: Vec::new(),
            seconds: 0.0,
            trail: VecDeque::new(),
        })
    }

    /// Puts it on a level, or on level ground, unless it is there.
    pub fn walk_on(&mut self, level: Option<&Asset>) {
        let level = level.map(Asset::walkable);
        if level.map(Arc::as_ptr) != self.level.as_ref().map(Arc::as_ptr) {
            self.level = level.cloned();
            self.controller.set_scenery(level.map(|level| level.clone() as Arc<dyn Scenery>));
            self.trail.clear();
        }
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

    /// What the last input aimed at.
    pub fn target(&self) -> Option<Vec3> {
        let is_given = self.cells.get(TARGET).is_some_and(|cells| cells.iter().any(Option::is_some));
        (is_given && self.cell(AIMING) != 0.0)
            .then(|| Vec3::from_array([0, 1, 2].map(|axis| self.cell(TARGET.start + axis))))
    }

    /// Each foot's steps along the trail.
    pub fn touches(&self) -> Vec<Vec<Touch>> {
        let of_foot = |foot: usize| touches(&self.trail.iter().map(|moment| moment.toes[foot]).collect::<Vec<_>>());
        (0..self.animator().feet().len()).map(of_foot).collect()
    }

    /// Where each of the body's toes now is, read from its joints.
    pub fn toes(&self) -> Vec<ToeAt> {
        let animator = self.animator();
        let toe = |leg: &BodyLeg| self.over_ground(animator.matrices()[leg.foot].transform_point3(leg.sole));
        animator.body().legs().iter().map(toe).collect()
    }

    fn over_ground(&self, toe: Vec3) -> ToeAt {
        // It looks from above the toe, so that a toe inside a step is below its ground.
        let from = toe + Vec3::Y * self.animator().highest_step();
        let ground = self.level.as_ref().and_then(|level| level.underfoot(self.seconds, from, DEEPEST_GROUND));
        let Some((level, ground)) = self.level.as_ref().zip(ground) else {
            let height = self.controller.position().y;
            return ToeAt {
                height: toe.y - height,
                place: toe.with_y(height),
                ..ToeAt::on_the_flat(self.seconds, toe)
            };
        };
        let rest_from_world = level.world_from_rest(ground.carrier, self.seconds).inverse();
        ToeAt {
            seconds: self.seconds,
            height: toe.y - ground.surface.point.y,
            place: rest_from_world.transform_point3(ground.surface.point),
            normal: rest_from_world.transform_vector3(ground.surface.normal),
            carrier: ground.carrier,
        }
    }

    /// Takes a touch's places to where its ground now is.
    pub fn world_from_touch(&self, touch: &Touch) -> Affine3A {
        self.level.as_ref().map_or(Affine3A::IDENTITY, |level| level.world_from_rest(touch.carrier, self.seconds))
    }

    fn remember(&mut self) {
        // In slow motion there are many short frames to a moment.
        if self.trail.back().is_some_and(|last| self.seconds - last.seconds < 0.4 * f64::from(TRAIL_STEP_SECONDS)) {
            return;
        }
        let weights = self.animator().locomotion().weights.clone();
        self.trail.push_back(Moment { seconds: self.seconds, weights, toes: self.toes() });
        while self.trail.front().is_some_and(|moment| self.seconds - moment.seconds > TRAIL_SECONDS) {
            self.trail.pop_front();
        }
    }

    /// The input `share` of the way from the last to `cells`. A switch is as it is at the end, and events wait for that.
    fn on_the_way(&self, cells: &[Option<f32>], share: f32) -> Cells {
        let mut on_the_way = cells.to_vec();
        for ((cell, start), channel) in on_the_way.iter_mut().zip(&self.cells).zip(self.controller.inputs()) {
            if let (ChannelKind::Number, Some(start), Some(end)) = (channel.kind, start, *cell) {
                *cell = Some(start + (end - start) * share);
            }
        }
        for (cell, channel) in on_the_way.iter_mut().zip(self.controller.inputs()) {
            cell.take_if(|_| channel.kind == ChannelKind::Event);
        }
        on_the_way
    }
}

impl Tunable for Traveller {
    type Setup = Setup;

    fn new(Setup { preset, staged, level }: &Setup) -> Result<Self, PresetError> {
        let mut traveller = Self::of_body(preset, &body::of_preset(preset, staged), Placing::AsTheModel)?;
        traveller.walk_on(level.as_ref().map(|level| &*level.asset));
        Ok(traveller)
    }

    fn retune(&mut self, Setup { preset, staged, level }: &Setup) -> Result<(), PresetError> {
        let outputs = self.controller.outputs();
        self.controller.retune(preset, &body::of_preset(preset, staged))?;
        self.walk_on(level.as_ref().map(|level| &*level.asset));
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

    /// A long frame is cut up, so that no step is missing from the footprints. An empty yaw is filled in.
    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        let pieces = (dt / LONGEST_FRAME - 1e-3).ceil().max(1.0);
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
        cells[YAW] = Some(self.controller.yaw());
    }

    fn pose(&self, asset: &Asset) -> Pose {
        let animator = self.animator();
        let mut pose = Pose::rest(&asset.model.skeleton);
        pose.copy_from(animator.pose());
        if self.placing == Placing::InTheWorld {
            let root = animator.body().skeleton().joints().len();
            pose.set_local(
                root,
                Transform { scale: pose.local(root).scale, ..Transform::of_matrix(animator.world_from_model()) },
            );
        }
        pose
    }
}
