//! The ground under the character as a whole: whether there is any, how it slopes and moves, and the smooth line that
//! the hips ride along while the game's capsule jumps from step to step.

use crate::{
    math::{plan::at_height, remaining, smoothstep, spring::Spring},
    runtime::terrain::{Probe, Terrain},
};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// In metres, and as a share of a leg's length: the highest step is the greater of these.
const HIGHEST_STEP: f32 = 0.35;
const HIGHEST_STEP_SHARE: f32 = 0.45;
/// As a share of a leg's length: the slope is read this far ahead and behind.
const SLOPE_SPAN: f32 = 0.45;
/// Where that ground is further than this from one line, as stairs are, it is read at these shares of that span too.
const EVEN_WITHIN: f32 = 0.01;
const CLOSER_LOOKS: [f32; 6] = [-0.75, -0.5, -0.25, 0.25, 0.5, 0.75];
/// In leg lengths a second: slower than this, the hips ride over the character's own place more than over that ground.
const RIDING_SPEED: f32 = 0.3;
/// As a share of the highest step: a character that has stopped falling this near to the ground is on it, as a capsule hovers.
const LANDS_WITHIN: f32 = 0.3;
/// In metres, and in metres a second: this far above its ground and rising from it this fast, it has jumped.
const JUMP_GAP: f32 = 0.005;
const JUMP_SPEED: f32 = 1.0;
/// A falling character reaches for the ground from the first of these many seconds before it, and has hold by the second.
const REACHING_SECONDS: [f32; 2] = [0.22, 0.08];
/// In seconds: the slope that steps are planned for, and the feet letting go in the air and taking hold again.
const SLOPE_HALF_LIFE: f32 = 0.12;
const GRIP_HALF_LIFE: f32 = 0.045;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ride {
    leg_length: f32,
    half_life: f32,
    pub highest_step: f32,
    pub state: RideState,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RideState {
    pub is_airborne: bool,
    /// From 0 in the air to 1 on the ground, or just before it.
    grip: Spring<f32>,
    /// How fast it goes up against its ground, in metres a second.
    pub rise_speed: f32,
    /// How fast it was falling, in the step in which it landed.
    pub impact: Option<f32>,
    /// How much the ground rises for each metre along X and Z, as far as the way that it goes shows.
    pub slope: Vec2,
    /// How far it was above its ground, when it last stood.
    gap: f32,
    ground_velocity: Vec3,
    position: Vec3,
    /// The height that the hips ride over.
    height: Spring<f32>,
}

impl RideState {
    pub fn grip(&self) -> f32 {
        self.grip.value.clamp(0.0, 1.0)
    }
}

impl Ride {
    pub fn new(leg_length: f32, half_life: f32) -> Self {
        let highest_step = HIGHEST_STEP.max(HIGHEST_STEP_SHARE * leg_length);
        Self { leg_length, half_life, highest_step, state: RideState::default() }
    }

    pub fn probe<'a>(&self, terrain: &'a dyn Terrain) -> Probe<'a> {
        Probe { terrain, highest_step: self.highest_step }
    }

    /// How far the hips' line is above the character's place.
    pub fn offset(&self) -> f32 {
        self.state.height.value - self.state.position.y
    }

    /// Whether the character cannot have gone to `position` by moving as it says.
    pub fn is_teleport(&self, position: Vec3, mean_velocity: Vec2, seconds: f32) -> bool {
        let moved = position - self.state.position - self.state.ground_velocity * seconds;
        let travel = mean_velocity * seconds;
        // A wall may stop it, so it may have gone anywhere within its travel. It may also be falling.
        let slack = self.leg_length.max(self.highest_step) + travel.length();
        (moved.xz() - travel).length() > slack || moved.y.abs() > 2.0 * slack + 60.0 * seconds
    }

    /// Starts anew at a place.
    pub fn place(&mut self, position: Vec3, velocity: Vec2, is_in_air: bool, terrain: &dyn Terrain) {
        let ground = self.probe(terrain).near(position).filter(|_| !is_in_air);
        let Lie { slope, rise } = ground.map_or(Lie::default(), |_| self.lie_along(position, velocity, terrain));
        self.state = RideState {
            is_airborne: ground.is_none(),
            grip: Spring::at(f32::from(ground.is_some())),
            rise_speed: 0.0,
            impact: None,
            gap: ground.map_or(0.0, |ground| position.y - ground.point.y),
            slope,
            ground_velocity: ground.map_or(Vec3::ZERO, |ground| ground.velocity),
            position,
            height: Spring { value: position.y + rise, velocity: slope.dot(velocity) },
        };
    }

    /// Follows the character for a step, and gives how far the ground under it has moved. In the air that is the
    /// character's own rise. `is_in_air` is the game's word, where it gives one.
    pub fn follow(
        &mut self,
        position: Vec3,
        velocity: Vec2,
        is_in_air: bool,
        terrain: &dyn Terrain,
        seconds: f32,
    ) -> Vec3 {
        let was = self.state;
        let rise_speed = if seconds > 0.0 {
            (position.y - was.position.y) / seconds - was.ground_velocity.y
        } else {
            was.rise_speed
        };
        let ground = self
            .probe(terrain)
            .near(position)
            .filter(|ground| !is_in_air && self.stands(position.y - ground.point.y, rise_speed));
        let goal = if ground.is_some() { 1.0 } else { self.reaching(position, -rise_speed, terrain) };
        let Lie { slope, rise } = ground.map_or(Lie::default(), |_| self.lie_along(position, velocity, terrain));
        let state = &mut self.state;
        state.position = position;
        state.is_airborne = ground.is_none();
        state.ground_velocity = ground.map_or(Vec3::ZERO, |ground| ground.velocity);
        state.slope = slope.lerp(was.slope, remaining(SLOPE_HALF_LIFE, seconds));
        state.rise_speed = rise_speed;
        state.gap = ground.map_or(was.gap, |ground| position.y - ground.point.y);
        state.impact = (was.is_airborne && ground.is_some()).then(|| -was.rise_speed.min(rise_speed).min(0.0));
        state.grip.settle_on(goal, GRIP_HALF_LIFE, seconds);
        let carried = match ground {
            Some(_) if !was.is_airborne => was.ground_velocity.midpoint(state.ground_velocity) * seconds,
            _ => Vec3::Y * (position.y - was.position.y),
        };
        state.height.value += carried.y;
        state.height.follow_moving(position.y + rise, slope.dot(velocity), self.half_life, seconds);
        state.height.value = state.height.value.clamp(position.y - self.highest_step, position.y + self.highest_step);
        carried
    }

    /// Whether a character that is `gap` above the ground is on it.
    fn stands(&self, gap: f32, rise_speed: f32) -> bool {
        let was_airborne = self.state.is_airborne;
        // A capsule that climbs a step or a slope rises as fast, and stays as near to it.
        let is_leaving = rise_speed > JUMP_SPEED && gap > self.state.gap + JUMP_GAP;
        let is_settling = rise_speed.abs() < JUMP_SPEED / 4.0 && gap <= LANDS_WITHIN * self.highest_step;
        if was_airborne { gap <= JUMP_GAP || is_settling } else { !(is_leaving && gap > JUMP_GAP) }
    }

    /// From 0 to 1: how far a falling character has reached for the ground below it.
    fn reaching(&self, position: Vec3, fall_speed: f32, terrain: &dyn Terrain) -> f32 {
        let [begins, holds] = REACHING_SECONDS;
        if fall_speed <= 0.0 {
            return 0.0;
        }
        // A game that gives no terrain has one at the character's own height, which it never comes down to.
        let gap = terrain.surface(position, fall_speed * begins).map(|ground| position.y - ground.point.y);
        gap.filter(|&gap| gap > 0.0).map_or(0.0, |gap| smoothstep((begins - gap / fall_speed) / (begins - holds)))
    }

    fn lie_along(&self, position: Vec3, velocity: Vec2, terrain: &dyn Terrain) -> Lie {
        let Some(way) = velocity.try_normalize() else { return Lie::default() };
        let span = SLOPE_SPAN * self.leg_length;
        // A wall or a drop is no slope.
        let rise_at = |share: f32| {
            let place = at_height(position.xz() + way * span * share, position.y);
            self.probe(terrain).within(place, span.max(self.highest_step)).map_or(0.0, |own| own.point.y - position.y)
        };
        let (ahead, behind) = (rise_at(1.0), rise_at(-1.0));
        let steepness = |rise: f32| (rise / span).clamp(-1.0, 1.0);
        let is_flat = ahead.abs().max(behind.abs()) < EVEN_WITHIN * self.leg_length;
        if is_flat || (ahead + behind).abs().max((rise_at(0.3) - 0.3 * ahead).abs()) < EVEN_WITHIN * self.leg_length {
            return Lie { slope: way * steepness((ahead - behind) / 2.0), rise: 0.0 };
        }
        // The line of least squares.
        let mut total = ahead + behind;
        let mut moment = ahead - behind;
        let mut spread = 2.0;
        for share in CLOSER_LOOKS {
            let rise = rise_at(share);
            total += rise;
            moment += share * rise;
            spread += share * share;
        }
        let riding = (velocity.length() / (RIDING_SPEED * self.leg_length)).min(1.0);
        Lie { slope: way * steepness(moment / spread), rise: riding * total / (CLOSER_LOOKS.len() + 3) as f32 }
    }
}

/// The line that the ground follows along the character's way.
#[derive(Clone, Copy, Default)]
struct Lie {
    slope: Vec2,
    /// How far that line is above the character's place.
    rise: f32,
}
