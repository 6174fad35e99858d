//! A critically damped spring in closed form, so that cutting the time up differently gives the same result.

use std::ops::{Add, Mul, Sub};

/// From rest, the gap halves when the frequency times the time is this.
const HALVING: f32 = 1.678_347;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spring<T> {
    pub value: T,
    pub velocity: T,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Spring<T> {
    /// In radians a second.
    pub fn frequency(half_life: f32) -> f32 {
        HALVING / half_life
    }

    pub fn at(value: T) -> Self {
        Self { value, velocity: T::default() }
    }

    /// Moves toward a goal that holds still. A half-life of zero snaps.
    pub fn follow(&mut self, goal: T, half_life: f32, dt: f32) {
        self.follow_moving(goal, T::default(), half_life, dt);
    }

    /// Moves toward a goal that goes at `goal_velocity`, and is at `goal` when `dt` has passed.
    pub fn follow_moving(&mut self, goal: T, goal_velocity: T, half_life: f32, dt: f32) {
        let frequency = Self::frequency(half_life);
        if !(frequency * frequency).is_finite() {
            *self = Self { value: goal, velocity: goal_velocity };
            return;
        }
        let gap = self.value - (goal - goal_velocity * dt);
        let closing = self.velocity - goal_velocity;
        let growth = (closing + gap * frequency) * dt;
        let left = (-frequency * dt).exp();
        self.value = goal + (gap + growth) * left;
        self.velocity = goal_velocity + (closing - growth * frequency) * left;
    }
}

impl Spring<f32> {
    /// As [`Self::follow`], and comes to rest on the goal, so that what has faded out costs nothing and shows nothing.
    pub fn settle_on(&mut self, goal: f32, half_life: f32, dt: f32) {
        const SETTLED: f32 = 1e-4;
        if self.value != goal || self.velocity != 0.0 {
            self.follow(goal, half_life, dt);
        }
        if (self.value - goal).abs().max(self.velocity.abs() * half_life) < SETTLED {
            *self = Self::at(goal);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_halves_in_a_half_life_however_the_time_is_cut_and_a_steady_goal_is_caught() {
        let mut spring = Spring::at(8.0_f32);
        for _ in 0..7 {
            spring.follow(0.0, 0.35, 0.05);
        }
        assert!((spring.value - 4.0).abs() < 1e-4);
        for step in 1..=200_u8 {
            spring.follow_moving(0.15 * f32::from(step), 3.0, 0.35, 0.05);
        }
        assert!((spring.value - 30.0).abs() < 1e-3);
    }
}
