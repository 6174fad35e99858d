//! Whether a clip keeps one pace from step to step, or holds several gaits.

use glam::Vec2;

/// Two steps whose velocities differ by more than this share of the faster are of different gaits.
const OTHER_PACE: f32 = 0.3;
/// A leg changes its pace if more than this share of its steps differ from its usual one. Fewer are stumbles and noise.
const FEWEST_OTHERS: f32 = 0.1;

/// One stay of a foot on the ground, and the velocity that holds it still.
#[derive(Clone, Copy)]
pub struct Footstep {
    /// In seconds.
    pub from: f32,
    pub velocity: Vec2,
}

/// A stretch of a clip at one speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    /// In seconds.
    pub from: f32,
    /// In metres a second.
    pub speed: f32,
}

/// The clip's stretches, where every leg shows that it has several. Legs are not compared with each other, since a
/// keyframed animal's often disagree.
pub fn changes(legs: &[Vec<Footstep>]) -> Option<Vec<Pace>> {
    if legs.is_empty() || !legs.iter().all(|steps| changes_pace(steps)) {
        return None;
    }
    let mut steps = legs.concat();
    steps.sort_by(|a, b| a.from.total_cmp(&b.from));
    let stretches = steps.chunk_by(|a, b| !differ(a.velocity, b.velocity));
    Some(stretches.filter_map(|steps| Some(Pace { from: steps[0].from, speed: median(steps)?.length() })).collect())
}

fn changes_pace(steps: &[Footstep]) -> bool {
    let Some(usual) = median(steps) else { return false };
    steps.iter().filter(|step| differ(step.velocity, usual)).count() as f32 > FEWEST_OTHERS * steps.len() as f32
}

fn differ(a: Vec2, b: Vec2) -> bool {
    a.distance(b) > OTHER_PACE * a.length().max(b.length())
}

/// The velocity of the step whose speed is in the middle.
fn median(steps: &[Footstep]) -> Option<Vec2> {
    let mut velocities: Vec<Vec2> = steps.iter().map(|step| step.velocity).collect();
    velocities.sort_by(|a, b| a.length().total_cmp(&b.length()));
    velocities.get(velocities.len() / 2).copied()
}
