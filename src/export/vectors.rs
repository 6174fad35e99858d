//! Test vectors: every step of a take, with what a bare controller answers.

use crate::{
    assets::Asset,
    playback::{Performer, player::Player, script::Step},
    preset::{Preset, PresetError, Section, Staging},
    runtime::{
        AimController, AirController, BlendspaceController, Controller, EasingController, Ground, HierarchyController,
        LocomotionController, pose::Pose,
    },
    sections::stage::{self, ModelCache, Staged, Visitor},
};
use glam::Vec3;
use std::sync::{Arc, Mutex, PoisonError};

const FRAMES_PER_SECOND: f64 = 60.0;

/// Of a longer take, only this much is written.
const LONGEST_SECONDS: f64 = 600.0;

/// A section with no take plays its default input for this long.
const SHORTEST_SECONDS: f64 = 1.0;

/// A performer that notes its steps, with the cells that it fills in.
#[derive(Clone)]
struct Noted<P> {
    performer: P,
    steps: Vec<Step>,
}

impl<P: Performer> Performer for Noted<P> {
    type Controller = P::Controller;
    type Setup = P::Setup;

    fn new(setup: &P::Setup) -> Result<Self, PresetError> {
        P::new(setup).map(|performer| Self { performer, steps: Vec::new() })
    }

    fn retune(&mut self, setup: &P::Setup) -> Result<(), PresetError> {
        self.performer.retune(setup)
    }

    fn controller(&self) -> &P::Controller {
        self.performer.controller()
    }

    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        self.performer.advance(cells, dt);
        match self.performer.pieces() {
            [] => self.steps.push((dt, cells.to_vec())),
            pieces => self.steps.extend_from_slice(pieces),
        }
    }

    fn pose(&self, character: &Asset) -> Pose {
        self.performer.pose(character)
    }
}

struct Steps;

impl Visitor for Steps {
    type Outcome = Vec<Step>;

    fn visit<P: Performer>(self, staged: Staged<'_, P>) -> Vec<Step> {
        let mut player = Player::new(Noted { performer: staged.performer, steps: Vec::new() }, staged.take);
        let frames = (player.duration().clamp(SHORTEST_SECONDS, LONGEST_SECONDS) * FRAMES_PER_SECOND).ceil() as u32;
        (1..=frames).for_each(|frame| player.advance_to(f64::from(frame) / FRAMES_PER_SECOND));
        player.performer.steps
    }
}

/// The steps in which the preview plays a section's take at 60 frames a second.
pub fn steps(preset: &Preset, section: Section, cache: &ModelCache) -> Result<Vec<Step>, PresetError> {
    stage::visit(preset, section, cache, Steps)
}

/// A level that notes its answers, so that a port can be checked without it.
#[derive(Debug)]
struct NotedGround {
    level: Arc<dyn Ground>,
    answers: Mutex<Vec<Option<f32>>>,
}

impl Ground for NotedGround {
    fn height_below(&self, point: Vec3) -> Option<f32> {
        let height = self.level.height_below(point);
        self.answers.lock().unwrap_or_else(PoisonError::into_inner).push(height);
        height
    }
}

impl NotedGround {
    fn take_answers(&self) -> String {
        let answers = std::mem::take(&mut *self.answers.lock().unwrap_or_else(PoisonError::into_inner));
        let word = |height: Option<f32>| height.map_or_else(|| "none".to_owned(), |height| height.to_string());
        answers.into_iter().map(word).collect::<Vec<_>>().join(" ")
    }
}

/// A section's vectors as CSV.
pub fn csv(preset: &Preset, section: Section, cache: &ModelCache) -> Result<Vec<u8>, PresetError> {
    let steps = &steps(preset, section, cache)?;
    Ok(match section {
        Section::Locomotion => replay(LocomotionController::from_preset(preset)?, steps, None),
        Section::Aim => replay(AimController::from_preset(preset)?, steps, None),
        Section::Blendspace => replay(BlendspaceController::from_preset(preset)?, steps, None),
        Section::Hierarchy => replay(HierarchyController::from_preset(preset)?, steps, None),
        Section::Easing => replay(EasingController::from_preset(preset)?, steps, None),
        Section::Air => {
            let mut controller = AirController::from_preset(preset)?;
            let level = preset.air.as_ref().and_then(|air| cache.staged(&air.authoring.model, &Staging::default()));
            let ground = level
                .map(|level| Arc::new(NotedGround { level: level.asset.level().clone(), answers: Mutex::default() }));
            controller.set_ground(ground.clone().map(|ground| ground as Arc<dyn Ground>));
            replay(controller, steps, ground.as_deref())
        }
    })
}

/// Each number has the fewest digits that read back as the same `f32`. The columns' prefixes keep names from being formulas.
fn replay<C: Controller>(mut controller: C, steps: &[Step], ground: Option<&NotedGround>) -> Vec<u8> {
    let inputs = controller.input_channels().into_iter().map(|channel| format!("in.{}", channel.name));
    let outputs = controller.output_channels().into_iter().map(|name| format!("out.{name}"));
    let header = ["dt".to_owned()].into_iter().chain(inputs).chain(ground.map(|_| "ground".to_owned())).chain(outputs);
    let rows = steps.iter().map(|(dt, cells)| {
        let mut values = Vec::new();
        controller.step(&controller.input_from(cells), *dt);
        controller.write_output(&mut values);
        let inputs = cells.iter().map(|cell| cell.map_or_else(String::new, |value| value.to_string()));
        let given = [dt.to_string()].into_iter().chain(inputs).chain(ground.map(NotedGround::take_answers));
        given.chain(values.iter().map(|value| format!("{:?}", value + 0.0))).collect()
    });
    super::rows::table(std::iter::once(header.collect()).chain(rows))
}
