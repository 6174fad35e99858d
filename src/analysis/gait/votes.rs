//! The mean and the mode of weighted velocities.

use glam::Vec2;

/// About this many votes are tried as the start of a search, which bounds its cost on a long clip.
const SEEDS: usize = 48;
/// As a share of the median speed. Every seed is judged through this one window, or the fastest would win for having the
/// widest.
const SEED_WINDOW: f32 = 0.3;

/// As shares of the speed: the window starts wide and narrows each round, so that the answer does not hang on the seed.
const FIRST_WINDOW: f32 = 0.5;
const NARROWING: f32 = 0.02;
/// Enough to narrow the window and then to settle.
const ROUNDS: u8 = 40;

/// What one step of the sampling says that the ground's velocity is.
#[derive(Clone, Copy)]
pub struct Vote {
    pub velocity: Vec2,
    pub weight: f32,
}

/// The sums that make a weighted mean.
#[derive(Default)]
struct Tally {
    sum: Vec2,
    weight: f32,
}

impl Tally {
    fn of(votes: impl IntoIterator<Item = Vote>) -> Self {
        let mut tally = Self::default();
        for vote in votes {
            tally.sum += vote.velocity * vote.weight;
            tally.weight += vote.weight;
        }
        tally
    }

    /// Of the votes within `width` of `centre`, with the nearer counting for more.
    fn near(votes: &[Vote], centre: Vec2, width: f32) -> Self {
        Self::of(votes.iter().map(|vote| {
            let nearness = (1.0 - vote.velocity.distance_squared(centre) / (width * width)).max(0.0);
            Vote { weight: vote.weight * nearness.powi(2), ..*vote }
        }))
    }

    fn mean(&self) -> Option<Vec2> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

/// None where the votes have no weight.
pub fn mean(votes: impl IntoIterator<Item = Vote>) -> Option<Vec2> {
    Tally::of(votes).mean()
}

/// The most common velocity, by mean shift. `window` is a share of the speed, and `narrowest` is in metres a second.
pub fn mode(votes: &[Vote], window: f32, narrowest: f32) -> Option<Vec2> {
    let mut centre = best_seed(votes, narrowest)?;
    for round in 0..ROUNDS {
        let share = window.max(FIRST_WINDOW - NARROWING * f32::from(round));
        let width = (share * centre.length()).max(narrowest);
        centre = Tally::near(votes, centre, width).mean().unwrap_or(centre);
    }
    Some(centre)
}

/// The velocity of the vote that has the most weight near it.
fn best_seed(votes: &[Vote], narrowest: f32) -> Option<Vec2> {
    let mut speeds: Vec<f32> = votes.iter().map(|vote| vote.velocity.length()).collect();
    speeds.sort_by(f32::total_cmp);
    let width = (SEED_WINDOW * speeds.get(speeds.len() / 2)?).max(narrowest);
    let seeds = votes.iter().step_by(votes.len() / SEEDS + 1);
    let supported = seeds.map(|seed| Vote { weight: Tally::near(votes, seed.velocity, width).weight, ..*seed });
    supported.max_by(|a, b| a.weight.total_cmp(&b.weight)).map(|seed| seed.velocity)
}

/// The distance from `centre` that the share `quantile` of the votes are within. There must be a vote.
pub fn spread(votes: &[Vote], centre: Vec2, quantile: f32) -> f32 {
    let mut distances: Vec<f32> = votes.iter().map(|vote| vote.velocity.distance(centre)).collect();
    distances.sort_by(f32::total_cmp);
    distances[(quantile * distances.len() as f32) as usize]
}
