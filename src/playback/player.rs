//! Steps a performer through a take.

use super::{
    Performer,
    script::{Cells, Row, Script},
};
use crate::{preset::Take, runtime::ChannelKind};
use std::sync::Arc;

/// Times this close are the same instant.
const INSTANT: f64 = 1e-9;

/// A performer at a moment of a take. A clone is a checkpoint.
#[derive(Clone)]
pub struct Player<P> {
    pub performer: P,
    script: Arc<Script>,
    time: f64,
    next_row: usize,
    cells: Cells,
}

impl<P: Performer> Player<P> {
    /// A player at time 0, with the take's first input applied.
    pub fn new(performer: P, take: &Take) -> Self {
        let script = Arc::new(Script::bind(take, &performer.any_controller().inputs()));
        let mut player = Self { cells: vec![None; script.kinds.len()], performer, script, time: 0.0, next_row: 0 };
        player.step(player.script.approaching(0, 0.0), 0.0);
        player.advance_to(0.0);
        player
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn duration(&self) -> f64 {
        self.script.duration()
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The present input, with the events of the last frame.
    pub fn cells(&self) -> &[Option<f32>] {
        &self.cells
    }

    /// Plays one frame, up to `time`. The frame is split at the take's rows, and a jump or an event is a step of no
    /// length.
    pub fn advance_to(&mut self, time: f64) {
        self.clear_events();
        let script = self.script.clone();
        while let Some(Row { time: row_time, cells }) =
            script.rows.get(self.next_row).filter(|row| row.time <= time + INSTANT)
        {
            let arriving = script.approaching(self.next_row, *row_time);
            let jumps = arriving != *cells;
            self.glide(arriving, *row_time);
            if jumps {
                self.step(cells.clone(), 0.0);
            }
            self.next_row += 1;
        }
        self.glide(script.approaching(self.next_row, time), time);
    }

    /// Plays one frame of live input, and leaves the take's clock alone.
    pub fn advance_live(&mut self, cells: &[Option<f32>], dt: f32) {
        self.clear_events();
        // Events fire at the frame's end, as they will when a recording of this is replayed.
        let steady = |(cell, kind): (&Option<f32>, &ChannelKind)| cell.filter(|_| *kind != ChannelKind::Event);
        let arriving: Cells = cells.iter().zip(&self.script.kinds).map(steady).collect();
        let has_events = arriving != cells;
        self.step(arriving, dt);
        if has_events {
            self.step(cells.to_vec(), 0.0);
        }
    }

    fn clear_events(&mut self) {
        for (cell, kind) in self.cells.iter_mut().zip(&self.script.kinds) {
            if *kind == ChannelKind::Event {
                *cell = None;
            }
        }
    }

    fn glide(&mut self, cells: Cells, to: f64) {
        if to > self.time + INSTANT {
            self.step(cells, (to - self.time) as f32);
            self.time = to;
        }
    }

    fn step(&mut self, mut cells: Cells, dt: f32) {
        self.performer.advance(&mut cells, dt);
        for ((shown, cell), kind) in self.cells.iter_mut().zip(cells).zip(&self.script.kinds) {
            *shown = if *kind == ChannelKind::Event { cell.or(*shown) } else { cell };
        }
    }

    /// Plays the whole take at `fps` frames a second, and calls `each` at every frame from time 0.
    pub fn run<E>(mut self, fps: f64, mut each: impl FnMut(f64, &Self) -> Result<(), E>) -> Result<(), E> {
        each(0.0, &self)?;
        for frame in 1..=((self.duration() + 1e-6) * fps) as u64 {
            let time = frame as f64 / fps;
            self.advance_to(time);
            each(time, &self)?;
        }
        Ok(())
    }
}
