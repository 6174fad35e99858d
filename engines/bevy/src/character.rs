//! What the game says of a character.

use crate::assets::{BodyAsset, PresetAsset};
use bevy::{platform::collections::HashMap, prelude::*};

/// Walks, runs, leans, jumps, aims and acts, and holds its feet on the ground.
///
/// Put it on the entity that holds the model's scene, and move that entity or one above it. The scene may be the export's
/// `.bevy.glb`, which faces +Z, or the glTF that was tuned. The entity gets [`Playing`](crate::Playing) once all has loaded.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Character {
    /// Its preset.
    pub preset: Handle<PresetAsset>,
    /// The body of the same export.
    pub body: Handle<BodyAsset>,
    /// The point in the world that it aims at; or with no weapon, looks at.
    pub target: Option<Vec3>,
    /// The name of the preset's other set of gaits that it moves by, such as `crouch`.
    pub gait_set: Option<String>,
    /// The blendspace's axes that the game sets, by name.
    pub axes: HashMap<String, f32>,
    /// Its velocity over the ground, in the world. With none, that is read from how it moves.
    pub velocity: Option<Vec3>,
    /// Set it if the game eases its `Transform` between fixed ticks. Its motion is then read from the frames alone.
    pub is_interpolated: bool,
    /// Whether the game's capsule stands. Its lowest point hovers over a slope or a stair, so the body is then put on the ground.
    pub is_on_floor: bool,
    /// Has it be in the air, whatever is under it. With a [`Ground`](crate::Ground), jumps and falls are noticed without it.
    pub is_in_air: bool,
    /// Turns the body the way that it goes, for a game that does not turn it.
    pub turns_toward_velocity: bool,
    /// From 0 to 1. It fades the feet stage.
    pub feet_weight: f32,
    /// From 0 to 1. Lower it to let your own `AnimationPlayer` show through, as for a climb.
    pub weight: f32,
    pub(crate) requests: Vec<Request>,
}

/// What waits for the next step.
#[derive(Clone, Debug)]
pub(crate) enum Request {
    Play(String),
    Stop(String),
    Teleport,
}

impl Character {
    /// One that plays an export's two files.
    pub fn new(preset: Handle<PresetAsset>, body: Handle<BodyAsset>) -> Self {
        Self {
            preset,
            body,
            target: None,
            gait_set: None,
            axes: HashMap::new(),
            velocity: None,
            is_interpolated: false,
            is_on_floor: false,
            is_in_air: false,
            turns_toward_velocity: false,
            feet_weight: 1.0,
            weight: 1.0,
            requests: Vec::new(),
        }
    }

    /// Starts one of the preset's actions. One that plays once interrupts the others of that kind.
    pub fn play(&mut self, action: impl Into<String>) {
        self.requests.push(Request::Play(action.into()));
    }

    /// Fades an action out.
    pub fn stop(&mut self, action: impl Into<String>) {
        self.requests.push(Request::Stop(action.into()));
    }

    /// Call it when you put the character somewhere else. A jump of over a metre is noticed without it.
    pub fn teleport(&mut self) {
        self.requests.push(Request::Teleport);
    }
}
