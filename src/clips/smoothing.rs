//! Filters over a value that is given at every frame of a clip.

use std::{iter::Sum, ops::Div};

/// The frame of a clip that stands for one before its start or after its end: a loop wraps, and any other clip holds.
pub fn frame_within(frame: isize, steps: isize, loops: bool) -> usize {
    // A loop's last frame is its own, since it may not quite be its first again.
    let within = if loops && frame != steps { frame.rem_euclid(steps) } else { frame.clamp(0, steps) };
    within as usize
}

/// The frames about each frame.
#[derive(Clone, Copy)]
pub struct Window {
    /// In frames, either way.
    pub radius: usize,
    pub loops: bool,
}

impl Window {
    /// A moving mean taken twice, which leaves no corners.
    pub fn smooth<T: Copy + Sum + Div<f32, Output = T>>(self, values: &[T]) -> Vec<T> {
        self.means(&self.means(values))
    }

    /// A smooth curve that is nowhere below `values`, or below zero. Peaks are first widened by as much as smoothing reaches.
    pub fn smooth_above(self, values: &[f32]) -> Vec<f32> {
        let wide = Self { radius: 2 * self.radius, ..self };
        let peaks: Vec<f32> = (0..values.len()).map(|frame| wide.around(values, frame).fold(0.0, f32::max)).collect();
        self.smooth(&peaks)
    }

    fn means<T: Copy + Sum + Div<f32, Output = T>>(self, values: &[T]) -> Vec<T> {
        let width = (2 * self.radius + 1) as f32;
        (0..values.len()).map(|frame| self.around(values, frame).sum::<T>() / width).collect()
    }

    fn around<T: Copy>(self, values: &[T], frame: usize) -> impl Iterator<Item = T> {
        let steps = values.len() as isize - 1;
        let frames = frame as isize - self.radius as isize..=frame as isize + self.radius as isize;
        frames.map(move |near| values[frame_within(near, steps, self.loops)])
    }
}
