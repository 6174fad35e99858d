//! Test vectors: every step of a take, with what a bare controller answers.

use crate::{
    assets::{Asset, ModelCache},
    playback::{Performer, player::Player, script::Step},
    preset::{Preset, PresetError, Section},
    runtime::{AnyController, Ground, pose::Pose},
    sections::kind_of,
};
use glam::Vec3;
use std::sync::{Arc, Mutex, PoisonError};

const FRAMES_PER_SECOND: f64 = 60.0;

/// Of a longer take, only this much is written.
const LONGEST_SECONDS: f64 = 600.0;

/// A section with no take plays its default input for this long.
const SHORTEST_SECONDS: f64 = 1.0;

/// A performer that notes its steps, with the cells that it fills in.
struct Noted {
    performer: Box<dyn Performer>,
    steps: Vec<Step>,
}

impl Performer for Noted {
    fn any_controller(&self) -> &dyn AnyController {
        self.performer.any_controller()
    }

    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        self.performer.advance(cells, dt);
        match self.performer.pieces() {
            [] => self.steps.push(Step { dt, cells: cells.to_vec() }),
            pieces => self.steps.extend_from_slice(pieces),
        }
    }

    fn pose(&self, asset: &Asset) -> Pose {
        self.performer.pose(asset)
    }
}

/// The steps in which the preview plays a section's take at 60 frames a second.
pub fn steps(preset: &Preset, section: Section, cache: &ModelCache) -> Result<Vec<Step>, PresetError> {
    let noted = Noted { performer: kind_of(section).preview(preset, cache)?.performer, steps: Vec::new() };
    let mut player = Player::new(noted, preset.take(section).ok_or(PresetError::NoSection(section))?);
    let frames = (player.duration().clamp(SHORTEST_SECONDS, LONGEST_SECONDS) * FRAMES_PER_SECOND).ceil() as u32;
    for frame in 1..=frames {
        player.advance_to(f64::from(frame) / FRAMES_PER_SECOND);
    }
    Ok(player.performer.steps)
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
    let kind = kind_of(section);
    let ground = kind.ground(preset, cache).map(|level| Arc::new(NotedGround { level, answers: Mutex::default() }));
    let controller = kind.controller(preset, cache, ground.clone().map(|ground| ground as Arc<dyn Ground>))?;
    Ok(replay(controller, &steps(preset, section, cache)?, ground.as_deref()))
}

/// Each number has the fewest digits that read back as the same `f32`. The columns' prefixes keep names from being formulas.
fn replay(mut controller: Box<dyn AnyController>, steps: &[Step], ground: Option<&NotedGround>) -> Vec<u8> {
    let inputs = controller.inputs().into_iter().map(|channel| format!("in.{}", channel.name));
    let outputs = controller.outputs().into_iter().map(|name| format!("out.{name}"));
    let header = ["dt".to_owned()].into_iter().chain(inputs).chain(ground.map(|_| "ground".to_owned())).chain(outputs);
    let rows = steps.iter().map(|Step { dt, cells }| {
        let mut values = Vec::new();
        controller.step_cells(cells, *dt);
        controller.append_values(&mut values);
        let inputs = cells.iter().map(|cell| cell.map_or_else(String::new, |value| value.to_string()));
        let given = [dt.to_string()].into_iter().chain(inputs).chain(ground.map(NotedGround::take_answers));
        given.chain(values.iter().map(|value| format!("{:?}", value + 0.0))).collect()
    });
    super::rows::table(std::iter::once(header.collect()).chain(rows))
}
