//! Where a foot belongs, and where a swing should land it.

use super::{LEAST_REACH, OVERREACH, Planner, Scene};
use crate::{
    math::{
        plan::{toward, turned},
        smoothstep,
    },
    runtime::{
        feet::swing::{Landing, Swing},
        gait::GaitPlayer,
    },
};
use glam::{FloatExt, Vec2, Vec3Swizzles};

// These are shares of the leg's length.

/// Two feet that are nearer than this along the way that the legs face are kept apart across it.
const SIDE_BY_SIDE: f32 = 0.4;
/// On a slope of one, the stance is moved this far uphill, where the legs reach both of its ends.
const UPHILL_SHIFT: f32 = 0.3;

/// Two feet are kept this share as far apart as they are in the narrower of the idle and the gait.
const LEAST_WIDTH: f32 = 0.8;
/// As multiples of the time that the clips give a swing: the shortest and the longest.
const SWING_RANGE: [f32; 2] = [0.82, 1.2];
/// In metres a second squared: a person seldom changes velocity faster than this, but a game often does.
const SUDDEN: f32 = 8.0;

/// A place and a yaw for a foot.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub place: Vec2,
    pub yaw: f32,
}

impl Planner {
    /// The middle of a foot's stance, for the character as it is expected to be in `seconds`.
    #[inline]
    pub(super) fn spot(&self, leg: usize, seconds: f32, gait: &GaitPlayer, scene: Scene<'_>) -> Spot {
        let foot = &self.feet[leg];
        let (place, yaw, speed) = if seconds > 0.0 {
            let then = scene.motion.ahead(seconds);
            (then.place, then.yaw, then.speed)
        } else {
            (scene.motion.now.place, scene.motion.now.yaw, scene.motion.speed())
        };
        let walking = gait.walking_share(speed);
        let yaw = yaw + gait.full_leg_turn() * walking;
        let centre = gait.homes()[leg].xz().lerp(foot.cue.centre, walking);
        let uphill = scene.slope * (UPHILL_SHIFT * foot.leg_length * walking);
        Spot { place: place + turned(centre, yaw) + uphill, yaw }
    }

    pub(super) fn landing(
        &self,
        leg: usize,
        share: f32,
        seconds_left: Option<f32>,
        gait: &GaitPlayer,
        scene: Scene<'_>,
    ) -> Landing {
        let foot = &self.feet[leg];
        let cycles_per_second = gait.stepping_cycles_per_second();
        let on_cue = (-foot.cue.half_stance - foot.past_middle(gait)) / cycles_per_second;
        let own_seconds = foot.swing_cycles() * gait.cycle_seconds();
        let shortest = (SWING_RANGE[0] * own_seconds).min(foot.swing_cycles() / cycles_per_second);
        let pace = (on_cue / (1.0 - share)).min(SWING_RANGE[1] * own_seconds).max(shortest).recip();

        let lands_in = seconds_left.unwrap_or((1.0 - share) / pace);
        let lifts_in = (foot.cue.half_stance - foot.past_middle(gait)) / cycles_per_second;
        let mut spot = self.spot(leg, lands_in.midpoint(lifts_in.max(lands_in)), gait, scene);
        let as_it_lands = self.spot(leg, lands_in, gait, scene);
        spot.place = as_it_lands.place + (spot.place - as_it_lands.place).clamp_length_max(foot.reach(gait));
        Landing { place: self.beside_partner(leg, spot, gait), yaw: spot.yaw, pace }
    }

    /// The spot, moved outward where it would be on or across the foot's partner.
    fn beside_partner(&self, leg: usize, spot: Spot, gait: &GaitPlayer) -> Vec2 {
        let foot = &self.feet[leg];
        let Some(partner) = foot.partner else { return spot.place };
        let other = &self.feet[partner];
        let homes = gait.homes();
        let width = (homes[leg].x - homes[partner].x).abs().min((foot.cue.centre.x - other.cue.centre.x).abs());
        let forward = toward(spot.yaw);
        let outward = -forward.perp() * homes[leg].x.signum();
        let apart = spot.place - other.place();
        let nearness = smoothstep(2.0 - 2.0 * apart.dot(forward).abs() / (SIDE_BY_SIDE * foot.leg_length));
        let shortfall = (LEAST_WIDTH * width - apart.dot(outward)).clamp(0.0, LEAST_REACH * foot.leg_length);
        spot.place + outward * shortfall * nearness
    }

    /// Whether a sudden change of velocity has a swing heading for a place that its leg will not reach.
    pub(super) fn is_stranded(&self, leg: usize, swing: &Swing, gait: &GaitPlayer, scene: Scene<'_>) -> bool {
        if scene.motion.acceleration.length() < SUDDEN {
            return false;
        }
        let (foot, lands_in) = (&self.feet[leg], swing.seconds_left());
        // A body that has stopped stands tall, so its legs reach less far.
        let walking = gait.walking_share(scene.motion.ahead(lands_in).speed);
        let reach = (LEAST_REACH * foot.leg_length).lerp(OVERREACH * foot.reach(gait), walking);
        let end = swing.end();
        end.ground.point.xz().distance(self.spot(leg, lands_in, gait, scene).place) > reach + end.leeway
    }
}
