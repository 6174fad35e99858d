//! The poses of a jump, a fall and a landing, from how the game moves the character up and down.

use crate::{
    math::{smoothstep, spring::Spring},
    preset::{Character, Jump},
    runtime::{
        Body,
        binding::Binder,
        feet::RideState,
        pose::{Fade, PackedClip, Pose, Workspace},
    },
};
use glam::{Quat, Vec3};
use std::f32::consts::E;

/// The clip that a body has for the air where the preset names none. The brackets keep it apart from a model's own.
pub(crate) const AIR_POSE: &str = "(air)";

/// In metres a second, for a leg of a metre: a jump is taken to start at least this fast, and a landing to be hardest at it.
const USUAL_SPEED: f32 = 4.0;
/// In seconds: how fast the way through the flight follows the vertical speed, which a second jump makes jump.
const FLIGHT_HALF_LIFE: f32 = 0.05;
/// The fall clip takes over between these shares of the flight, of which the top is the middle.
const FALLING: [f32; 2] = [0.3, 0.6];
/// In seconds: the landing's clip comes and goes at this pace, and the hips come back up from their dip.
const LANDING_HALF_LIFE: f32 = 0.05;
const DIP_HALF_LIFE: f32 = 0.13;
/// The landing's clip is let go this many seconds before its end.
const LANDING_FADE_SECONDS: f32 = 0.25;

#[derive(Clone, Debug)]
pub(super) struct Clips {
    jump: Option<PackedClip>,
    fall: Option<PackedClip>,
    land: Option<PackedClip>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct JumpState {
    /// The share of the pose that is the air's.
    air: f32,
    /// From 0 at take-off, through a half at the top, to 1.
    flight: Spring<f32>,
    fastest_rise: f32,
    air_seconds: f64,
    landing: Spring<f32>,
    /// How much of the landing's clip is wanted, and the time in it.
    hardness: f32,
    land_seconds: f32,
    /// In metres, downward.
    dip: Spring<f32>,
}

#[derive(Clone, Debug)]
pub(super) struct Jumping {
    body: Body,
    clips: Clips,
    settings: Jump,
    weight: f32,
    usual_speed: f32,
    deepest_dip: f32,
    /// A joint that goes up and down with the hips, and its height in the model when standing.
    hip: Option<(usize, f32)>,
    pub state: JumpState,
    fades: [Fade; 2],
}

impl Clips {
    /// Leaves out whatever the binder cannot find.
    pub fn bind(settings: &Jump, binder: &mut Binder<'_>) -> Self {
        Self {
            jump: binder.clip("character.jump.clip", &settings.clip),
            fall: binder.clip("character.jump.fall_clip", &settings.fall_clip),
            land: binder.clip("character.jump.land_clip", &settings.land_clip),
        }
    }
}

impl Jumping {
    pub fn new(settings: &Character, mut clips: Clips, body: &Body, standing: &Pose) -> Self {
        let (skeleton, leg_length) = (body.skeleton(), body.longest_leg());
        if clips.jump.is_none() && clips.fall.is_none() {
            clips.fall = body.find_clip(AIR_POSE).map(|clip| body.packed(clip));
        }
        let hip = body.legs().iter().find_map(|leg| leg.bones).map(|bones| bones.upper);
        Self {
            body: body.clone(),
            clips,
            settings: settings.jump.clone(),
            weight: Character::weight_if(settings.plays_jump, settings.jump_weight),
            usual_speed: USUAL_SPEED * leg_length.sqrt(),
            deepest_dip: settings.jump.dip as f32 / 100.0 * leg_length,
            hip: hip.map(|hip| (hip, standing.model_matrix(skeleton, hip).translation.y)),
            state: JumpState::default(),
            fades: std::array::from_fn(|_| Fade::new(skeleton.joints().len())),
        }
    }

    /// `moving` is the share of the gait that is not the idle.
    pub fn advance(&mut self, ride: &RideState, moving: f32, seconds: f32) {
        let state = &mut self.state;
        let was_unseen = state.air == 0.0;
        state.air = 1.0 - ride.grip();
        if ride.is_airborne {
            state.fastest_rise =
                ride.rise_speed.max(if was_unseen { self.usual_speed / 2.0 } else { state.fastest_rise });
            let flight = (0.5 - 0.5 * ride.rise_speed / state.fastest_rise).clamp(0.0, 1.0);
            state.flight.follow(flight, if was_unseen { 0.0 } else { FLIGHT_HALF_LIFE }, seconds);
        }
        state.air_seconds = if was_unseen { 0.0 } else { state.air_seconds + f64::from(seconds) };
        state.land_seconds += seconds;
        if let Some(impact) = ride.impact {
            self.land((impact / self.usual_speed).min(1.0), moving);
        }

        let state = &mut self.state;
        let lasts = self.clips.land.as_ref().map_or(0.0, PackedClip::duration) - LANDING_FADE_SECONDS;
        if ride.is_airborne || state.land_seconds > lasts {
            state.hardness = 0.0;
        }
        state.landing.settle_on(state.hardness * (1.0 - moving), LANDING_HALF_LIFE, seconds);
        state.dip.settle_on(0.0, DIP_HALF_LIFE, seconds);
    }

    /// The hips go on down for a moment. A landing's clip that is still showing is not started again.
    fn land(&mut self, hardness: f32, moving: f32) {
        let state = &mut self.state;
        let mut by_clip = 0.0;
        if self.clips.land.is_some() && state.landing.value == 0.0 {
            state.hardness = hardness;
            state.land_seconds = self.settings.touch_down as f32;
            by_clip = 1.0 - moving;
        }
        // A spring that starts at a velocity peaks at that over its frequency times e.
        let depth = self.deepest_dip * hardness * (1.0 - by_clip);
        state.dip.velocity = state.dip.velocity.max(depth * E * Spring::<f32>::frequency(DIP_HALF_LIFE));
    }

    /// From 0 to 1: how much of the pose is the air's.
    pub fn air_weight(&self) -> f32 {
        self.weight * self.state.air
    }

    pub fn apply(&mut self, room: &mut Workspace, pose: &mut Pose) {
        let JumpState { landing, land_seconds, dip, .. } = self.state;
        match self.clips.land.as_ref().filter(|_| self.weight * landing.value > 0.0) {
            Some(clip) => {
                room.mixer.sample(clip, land_seconds, &mut room.sampled);
                self.keep_hips_down(&mut room.sampled);
                self.fades[0].blend(pose, &room.sampled, self.weight * landing.value);
            }
            None => self.fades[0].rest(),
        }
        let air_weight = self.air_weight();
        if air_weight > 0.0 && self.pose_flight(room) {
            self.keep_hips_down(&mut room.sampled);
            self.fades[1].blend(pose, &room.sampled, air_weight);
        } else {
            self.fades[1].rest();
        }
        if dip.value != 0.0 {
            let parts = &self.body.parts;
            pose.move_roots(
                &parts.roots,
                Quat::IDENTITY,
                Vec3::NEG_Y * self.weight * dip.value / parts.standing.metres_per_unit,
            );
        }
    }

    /// Returns whether there is any clip for the air.
    fn pose_flight(&self, room: &mut Workspace) -> bool {
        let Clips { jump, fall, .. } = &self.clips;
        let flight = self.state.flight.value.clamp(0.0, 1.0);
        let falling = smoothstep((flight - FALLING[0]) / (FALLING[1] - FALLING[0]));
        let rising = jump.as_ref().map(|clip| {
            let Jump { take_off, flight_end, .. } = self.settings;
            let end = if flight_end > 0.0 { flight_end as f32 } else { clip.duration() };
            let share = if fall.is_some() { (flight / FALLING[1]).min(1.0) } else { flight };
            (clip, take_off as f32 + (end - take_off as f32) * share, if fall.is_some() { 1.0 - falling } else { 1.0 })
        });
        let looping = fall
            .as_ref()
            .map(|clip| (clip, clip.looped(self.state.air_seconds), if jump.is_some() { falling } else { 1.0 }));
        room.mixer.mix(rising.into_iter().chain(looping)).write_pose(&mut room.sampled);
        jump.is_some() || fall.is_some()
    }

    /// The game lifts the character, so a rise that the clip has of its own is taken out.
    fn keep_hips_down(&self, pose: &mut Pose) {
        if let Some((hip, standing)) = self.hip {
            let rise = pose.model_matrix(self.body.skeleton(), hip).translation.y - standing;
            pose.move_roots(&self.body.parts.roots, Quat::IDENTITY, Vec3::NEG_Y * rise.max(0.0));
        }
    }
}
