//! A character's state.

use crate::{compiled::Compiled, space};
use animtune::runtime::{
    Animator,
    pose::Skeleton,
    scene::{BoneMap, Follower, MotionTracker},
};
use bevy::prelude::*;
use std::sync::Arc;

/// What a [`Character`](crate::Character) is doing. The plugin adds it once the files and the scene have loaded.
#[derive(Component)]
pub struct Playing {
    pub(crate) compiled: Arc<Compiled>,
    pub(crate) follower: Follower,
    pub(crate) tracker: MotionTracker,
    pub(crate) rig: Rig,
    pub(crate) map: BoneMap,
    /// For each of the rig's entities, once it has been posed.
    pub(crate) locals: Vec<Option<Transform>>,
    pub(crate) weight: f32,
    /// Whether this frame's numbers could be played.
    pub(crate) has_stepped: bool,
    /// What is wrong with the character's fields, so that it is logged once.
    pub(crate) mistake: Option<String>,
}

/// The entities below a character, as they were when it was bound.
#[derive(Clone)]
pub(crate) struct Rig {
    pub skeleton: Arc<Skeleton>,
    pub entities: Vec<Entity>,
    pub parents: Vec<Entity>,
}

impl Playing {
    /// It keeps the state of the one so far, so that nothing pops.
    pub(crate) fn new(compiled: &Arc<Compiled>, rig: Rig, so_far: Option<&Self>) -> Result<Self> {
        let map = compiled.map_for(&rig.skeleton)?;
        let mut follower = so_far.map_or(&compiled.follower, |own| &own.follower).clone();
        if so_far.is_some() {
            follower.retune(&compiled.preset, compiled.follower.animator().body())?;
        }
        Ok(Self {
            compiled: compiled.clone(),
            follower,
            tracker: so_far.map(|own| own.tracker).unwrap_or_default(),
            locals: vec![None; rig.entities.len()],
            rig,
            map,
            weight: 1.0,
            has_stepped: false,
            mistake: None,
        })
    }

    /// The entities that it poses, each after its parent.
    pub(crate) fn joints(&self) -> impl Iterator<Item = Entity> {
        self.rig.entities.iter().enumerate().filter(|&(bone, _)| self.map.has_joint(bone)).map(|(_, &entity)| entity)
    }

    pub(crate) fn entity_of(&self, joint: usize) -> Option<Entity> {
        Some(self.rig.entities[self.map.bone_of(joint)?])
    }

    /// The entity of the joint that has this name in animtune, to hang a weapon from.
    pub fn joint(&self, name: &str) -> Option<Entity> {
        self.entity_of(self.animator().body().skeleton().find(name)?)
    }

    /// Whether an action has been started, and has neither ended nor been stopped.
    pub fn is_playing(&self, action: &str) -> bool {
        self.animator().find_action(action).is_some_and(|action| self.animator().is_playing(action))
    }

    /// While it aims: from where a shot starts, through the target, however far the pose has still to turn.
    pub fn shot(&self) -> Option<Ray3d> {
        let shot = self.follower.shot()?;
        Some(Ray3d::new(space::to_bevy(shot.origin), Dir3::new(space::to_bevy(shot.direction)).ok()?))
    }

    /// The height of the smooth line that the hips ride over, for a camera to follow on stairs.
    pub fn ride_height(&self) -> f32 {
        self.animator().ride_height() * self.follower.scale()
    }

    /// The runtime's own animator, for its weights and its feet. Its lengths are the world's divided by the character's scale.
    pub fn animator(&self) -> &Animator {
        self.follower.animator()
    }
}
