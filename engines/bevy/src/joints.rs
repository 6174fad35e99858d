//! Puts the poses on the joints' entities.

use crate::{playing::Playing, space};
use bevy::prelude::*;

#[derive(Component)]
pub(crate) struct PosedJoint {
    character: Entity,
    bone: usize,
    /// One that the game has taken off this, as it would a dropped gun, is left alone.
    parent: Entity,
    /// The game's own pose of it, and what was last put over that.
    own: Transform,
    written: Option<Transform>,
}

impl PosedJoint {
    pub fn new(character: Entity, bone: usize, parent: Entity) -> Self {
        Self { character, bone, parent, own: Transform::IDENTITY, written: None }
    }

    /// A part that is as it was last written has not been set by the game since, so the game's last value of it stands.
    fn read_own(&mut self, now: &Transform) {
        if self.written.is_none_or(|written| written.translation != now.translation) {
            self.own.translation = now.translation;
        }
        if self.written.is_none_or(|written| written.rotation != now.rotation) {
            self.own.rotation = now.rotation;
        }
        if self.written.is_none_or(|written| written.scale != now.scale) {
            self.own.scale = now.scale;
        }
    }
}

pub(crate) fn pose(mut joints: Query<(&mut PosedJoint, &ChildOf, &mut Transform)>, characters: Query<&Playing>) {
    joints.par_iter_mut().for_each(|(mut joint, parent, mut transform)| {
        let Ok(playing) = characters.get(joint.character) else { return };
        let Some(&Some(mut local)) = playing.locals.get(joint.bone).filter(|_| parent.parent() == joint.parent) else {
            return;
        };
        joint.read_own(&transform);
        if playing.weight < 1.0 {
            local = space::to_transform(
                space::from_transform(&joint.own).mix(&space::from_transform(&local), playing.weight),
            );
        }
        joint.written = Some(local);
        transform.set_if_neq(local);
    });
}
