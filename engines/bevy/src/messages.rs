//! What a step has passed, for sounds and effects.

use crate::{playing::Playing, space::to_bevy};
use bevy::prelude::*;

/// A foot has landed.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Footfall {
    /// The entity that has the [`Character`](crate::Character).
    pub character: Entity,
    /// The foot's joint.
    pub foot: Entity,
    /// On the ground under its toe, in the world.
    pub position: Vec3,
    /// The ground's normal there.
    pub normal: Vec3,
}

/// An action has passed one of its events.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ActionEvent {
    /// The entity that has the [`Character`](crate::Character).
    pub character: Entity,
    /// The action's name.
    pub action: String,
    /// The event's name.
    pub event: String,
}

/// A character has come down on the ground.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Landed {
    /// The entity that has the [`Character`](crate::Character).
    pub character: Entity,
    /// How fast it was falling, in metres a second.
    pub speed: f32,
}

pub(crate) fn write(
    characters: Query<(Entity, &Playing)>,
    mut footfalls: MessageWriter<Footfall>,
    mut action_events: MessageWriter<ActionEvent>,
    mut landings: MessageWriter<Landed>,
) {
    for (character, playing) in characters.iter().filter(|(_, playing)| playing.has_stepped) {
        for footfall in playing.follower.footfalls() {
            let foot = playing.entity_of(playing.animator().body().legs()[footfall.leg].foot).unwrap_or(character);
            footfalls.write(Footfall {
                character,
                foot,
                position: to_bevy(footfall.place),
                normal: to_bevy(footfall.normal),
            });
        }
        for fired in playing.follower.events() {
            let Some(settings) = &playing.compiled.preset.character else { break };
            let action = &settings.actions[fired.action];
            let event = action.events[fired.event].name.clone();
            action_events.write(ActionEvent { character, action: action.name.clone(), event });
        }
        if let Some(speed) = playing.follower.landing_speed() {
            landings.write(Landed { character, speed });
        }
    }
}
