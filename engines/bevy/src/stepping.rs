//! Steps every character from where the game has put it.

use crate::{
    character::{Character, Request},
    ground::Ground,
    playing::Playing,
    space::{self, from_bevy, to_bevy},
};
use animtune::{
    glam,
    runtime::{
        AnimatorInput, Surface, Terrain,
        scene::{FollowerInput, MotionTracker},
    },
};
use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};

/// A `GlobalTransform` is still the last frame's here.
fn world_from_character(transforms: &TransformHelper, entity: Entity, playing: &Playing) -> Option<glam::Affine3A> {
    Some(space::from_global(transforms.compute_global_transform(entity).ok()?) * playing.map.skeleton_from_character())
}

/// Those that may be moved in fixed ticks, and drawn there.
#[derive(SystemParam)]
pub(crate) struct Ticked<'w, 's> {
    characters: Query<'w, 's, (Entity, &'static Character, &'static mut Playing)>,
    transforms: TransformHelper<'w, 's>,
}

impl Ticked<'_, '_> {
    fn each(&mut self, note: impl Fn(&mut MotionTracker, glam::Affine3A)) {
        for (entity, _, mut playing) in self.characters.iter_mut().filter(|(_, own, _)| !own.is_interpolated) {
            if let Some(place) = world_from_character(&self.transforms, entity, &playing) {
                note(&mut playing.tracker, place);
            }
        }
    }
}

pub(crate) fn before_tick(mut ticked: Ticked) {
    ticked.each(MotionTracker::before_tick);
}

pub(crate) fn after_tick(mut ticked: Ticked, time: Res<Time>) {
    ticked.each(|tracker, place| tracker.after_tick(place, time.delta_secs()));
}

pub(crate) fn step<G: Ground>(
    mut characters: Query<(Entity, &mut Character, &mut Playing)>,
    transforms: TransformHelper,
    ground: StaticSystemParam<G>,
    time: Res<Time>,
) where
    for<'w, 's> SystemParamItem<'w, 's, G>: Sync,
{
    let ground = &*ground;
    characters.par_iter_mut().for_each(|(entity, mut character, mut playing)| {
        playing.has_stepped = false;
        let Some(place) = world_from_character(&transforms, entity, &playing) else { return };
        let terrain = |from: glam::Vec3, depth: f32| {
            let hit = G::cast_down(ground, entity, to_bevy(from), depth)?;
            Some(Surface::new(from_bevy(hit.point), from_bevy(hit.normal)).moving(from_bevy(hit.velocity)))
        };
        for request in character.bypass_change_detection().requests.drain(..) {
            playing.carry_out(&request);
        }
        playing.step(&character, place, &terrain, time.delta_secs());
    });
}

impl Playing {
    fn carry_out(&mut self, request: &Request) {
        let (Request::Play(name) | Request::Stop(name)) = request else { return self.tracker.teleport() };
        match (self.animator().find_action(name), request) {
            (Some(action), Request::Play(_)) => self.follower.animator_mut().play(action),
            (Some(action), _) => self.follower.animator_mut().stop(action),
            (None, _) => {
                let actions = self.compiled.preset.character.iter().flat_map(|own| &own.actions);
                let names: Vec<&String> = actions.map(|action| &action.name).collect();
                error!("{} has no action {name:?}; it has {names:?}", self.compiled.name);
            }
        }
    }

    fn step(&mut self, character: &Character, world_from_character: glam::Affine3A, terrain: &dyn Terrain, dt: f32) {
        self.tracker.pass_frame(dt);
        let movement = self.tracker.read(world_from_character, character.is_interpolated);
        let mut input = FollowerInput::default();
        input.world_from_character = world_from_character;
        input.measured_velocity = movement.velocity;
        input.velocity = character.velocity.map(from_bevy);
        input.is_on_floor = character.is_on_floor;
        input.turns_toward_velocity = character.turns_toward_velocity;
        input.animator.teleported = movement.has_teleported;
        input.animator.target = character.target.map(from_bevy);
        input.animator.is_in_air = character.is_in_air;
        input.animator.feet_weight = character.feet_weight;
        let mut mistake = self.look_up_names(character, &mut input.animator).err();

        self.has_stepped = self.follower.step(&input, terrain, movement.seconds);
        // One that grows from nothing has no pose at first, and that is no mistake.
        if !self.has_stepped && world_from_character.matrix3.determinant() != 0.0 {
            mistake = Some("is not posed, since its place or a number of its Character is NaN or too large".to_owned());
        }
        if let Some(new) = mistake.as_ref().filter(|_| mistake != self.mistake) {
            error!("{} {new}", self.compiled.name);
        }
        self.mistake = mistake;

        self.weight = character.weight;
        for (bone, local) in self.map.bones(self.follower.pose(), self.follower.placing()) {
            self.locals[bone] = Some(space::to_transform(local));
        }
    }

    /// Sets the input's set of gaits and its axes. A name that the preset lacks is passed over, and is the error.
    fn look_up_names(&self, character: &Character, input: &mut AnimatorInput) -> Result<(), String> {
        let preset = &self.compiled.preset;
        let sets = || preset.character.iter().flat_map(|own| &own.sets).map(|set| &set.name);
        let axes = || preset.character_axes().map(|axis| &axis.name);
        input.gait_set = sets().position(|name| Some(name) == character.gait_set.as_ref());
        for (value, name) in input.axes.values.iter_mut().zip(axes()) {
            *value = character.axes.get(name).copied().unwrap_or_default();
        }
        if let Some(name) = character.gait_set.as_ref().filter(|_| input.gait_set.is_none()) {
            return Err(format!("has no set of gaits {name:?}; it has {:?}", sets().collect::<Vec<_>>()));
        }
        match character.axes.keys().find(|&name| axes().all(|own| own != name)) {
            Some(name) => {
                Err(format!("has no axis {name:?} for a game to set; it has {:?}", axes().collect::<Vec<_>>()))
            }
            None => Ok(()),
        }
    }
}
