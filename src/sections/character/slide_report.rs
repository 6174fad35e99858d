//! How far a character's toes slide through a take, and at each steady speed and direction.

use super::preview::{self, Setup, Traveller};
use crate::{
    analysis::slide::{ToeAt, Touch, planted_height, touches},
    math::plan::toward,
    playback::{Performer, Tunable, player::Player},
};
use std::{convert::Infallible, f32::consts::TAU};

/// The map has this many directions, from straight ahead round to the left, and this many speeds.
pub const MAP_DIRECTIONS: usize = 12;
pub const MAP_SPEEDS: usize = 5;
/// Each of its cells is played for this many frames, at this rate.
const MAP_FRAMES: usize = 180;
const MAP_FPS: f32 = 60.0;

/// One touch that lasts long enough to count.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Among the body's legs.
    pub leg: usize,
    pub touch: Touch,
}

#[derive(Clone, Debug, Default)]
pub struct SlideReport {
    /// In order of time.
    pub steps: Vec<Step>,
    /// How far any toe goes below the height that it is planted at.
    pub deepest_cm: f32,
}

impl SlideReport {
    /// Plays the whole take.
    pub fn of_take(player: Player<Traveller>, fps: f64) -> Self {
        let mut frames = Vec::new();
        let Ok(()) = player.run::<Infallible>(fps, |_, player| {
            frames.push(player.performer.toes());
            Ok(())
        });
        Self::of_frames(&frames)
    }

    /// Each frame has a place for each toe.
    fn of_frames(frames: &[Vec<ToeAt>]) -> Self {
        let mut report = Self::default();
        for leg in 0..frames.first().map_or(0, Vec::len) {
            let path: Vec<ToeAt> = frames.iter().map(|toes| toes[leg]).collect();
            let planted = planted_height(&path).unwrap_or(0.0);
            let depths = path.iter().map(|toe| 100.0 * (planted - toe.height));
            report.deepest_cm = depths.fold(report.deepest_cm, f32::max);
            report.steps.extend(touches(&path).into_iter().filter(Touch::is_step).map(|touch| Step { leg, touch }));
        }
        report.steps.sort_by(|a, b| a.touch.from_seconds.total_cmp(&b.touch.from_seconds));
        report
    }

    /// None where there is no step.
    pub fn mean_cm(&self) -> Option<f32> {
        let total: f32 = self.steps.iter().map(|step| step.touch.slide_cm()).sum();
        (!self.steps.is_empty()).then(|| total / self.steps.len() as f32)
    }

    pub fn worst(&self) -> Option<&Step> {
        self.steps.iter().max_by(|a, b| a.touch.slide_cm().total_cmp(&b.touch.slide_cm()))
    }
}

/// The mean slide on level ground at steady velocities, with the body facing +Z.
#[derive(Clone, Debug, Default)]
pub struct SlideMap {
    /// In metres a second. The rings are at even speeds up to this.
    pub fastest: f32,
    /// In centimetres, by direction and then by speed. None where no toe touches for long enough.
    pub cells: [[Option<f32>; MAP_SPEEDS]; MAP_DIRECTIONS],
}

impl SlideMap {
    /// In radians from straight ahead.
    pub fn direction(index: usize) -> f32 {
        TAU * index as f32 / MAP_DIRECTIONS as f32
    }

    pub fn speed(&self, ring: usize) -> f32 {
        self.fastest * (ring + 1) as f32 / MAP_SPEEDS as f32
    }

    /// None for a setup that does not play.
    pub fn of(setup: &Setup) -> Option<Self> {
        let mut standing = Traveller::new(setup).ok()?;
        standing.walk_on(None);
        let mut map = Self { fastest: setup.paces()?.fastest as f32, ..Self::default() };
        for direction in 0..MAP_DIRECTIONS {
            for ring in 0..MAP_SPEEDS {
                let velocity = toward(Self::direction(direction)) * map.speed(ring);
                let mut cells = vec![None; standing.any_controller().inputs().len()];
                cells[preview::VELOCITY_X] = Some(velocity.x);
                cells[preview::VELOCITY_Z] = Some(velocity.y);
                cells[preview::YAW] = Some(0.0);
                let mut traveller = standing.clone();
                let mut frames = Vec::new();
                for _ in 0..MAP_FRAMES {
                    traveller.advance(&mut cells, MAP_FPS.recip());
                    frames.push(traveller.toes());
                }
                map.cells[direction][ring] = SlideReport::of_frames(&frames).mean_cm();
            }
        }
        Some(map)
    }
}
