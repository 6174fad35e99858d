//! Each pair of a preset and a body, compiled once for all that play it, and again when either changes.

use crate::{
    assets::{BodyAsset, PresetAsset},
    character::Character,
};
use animtune::{
    preset::Preset,
    runtime::{
        pose::Skeleton,
        scene::{BoneMap, BoneMapError, Follower},
    },
};
use bevy::{platform::collections::HashMap, prelude::*};
use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

/// An export's two files change one after the other, so they are compiled once both have held still for this long.
const SETTLES_IN: Duration = Duration::from_millis(200);

type Files = (AssetId<PresetAsset>, AssetId<BodyAsset>);

/// One version of an export.
pub(crate) struct Compiled {
    /// What messages call it.
    pub name: String,
    pub preset: Preset,
    /// A crowd's are clones of this.
    pub follower: Follower,
    maps: Mutex<Vec<(Skeleton, BoneMap)>>,
}

#[derive(Resource, Default)]
pub(crate) struct Exports(HashMap<Files, Export>);

#[derive(Default)]
struct Export {
    /// The last version that compiled.
    newest: Option<Arc<Compiled>>,
    /// When to compile it next, in real time.
    due: Option<Duration>,
}

impl Compiled {
    /// Matching takes a millisecond or so, and a crowd has few kinds of skeleton.
    pub fn map_for(&self, skeleton: &Skeleton) -> Result<BoneMap, BoneMapError> {
        let mut maps = self.maps.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, map)) = maps.iter().find(|(known, _)| known == skeleton) {
            return Ok(map.clone());
        }
        let map = BoneMap::new(self.follower.animator().body(), skeleton)?;
        maps.push((skeleton.clone(), map.clone()));
        Ok(map)
    }
}

impl Exports {
    pub fn newest(&self, character: &Character) -> Option<&Arc<Compiled>> {
        self.0.get(&(character.preset.id(), character.body.id()))?.newest.as_ref()
    }
}

pub(crate) fn follow_assets(
    mut exports: ResMut<Exports>,
    characters: Query<&Character, Changed<Character>>,
    (presets, bodies): (Res<Assets<PresetAsset>>, Res<Assets<BodyAsset>>),
    mut preset_events: MessageReader<AssetEvent<PresetAsset>>,
    mut body_events: MessageReader<AssetEvent<BodyAsset>>,
    server: Res<AssetServer>,
    time: Res<Time<Real>>,
) {
    let (preset_events, body_events): (Vec<_>, Vec<_>) = (preset_events.read().collect(), body_events.read().collect());
    exports.0.retain(|&(preset, body), _| {
        !preset_events.iter().any(|event| event.is_unused(preset))
            && !body_events.iter().any(|event| event.is_unused(body))
    });
    for character in &characters {
        let at_once = || Export { newest: None, due: Some(Duration::ZERO) };
        exports.0.entry((character.preset.id(), character.body.id())).or_insert_with(at_once);
    }
    for (&(preset_id, body_id), export) in &mut exports.0 {
        let has_changed = preset_events.iter().any(|event| event.is_modified(preset_id))
            || body_events.iter().any(|event| event.is_modified(body_id));
        if has_changed {
            export.due = Some(time.elapsed() + SETTLES_IN);
        }
        let (Some(preset), Some(body)) = (presets.get(preset_id), bodies.get(body_id)) else { continue };
        if export.due.take_if(|due| *due <= time.elapsed()).is_none() {
            continue;
        }
        let name = server.get_path(preset_id).map_or_else(|| preset.name.clone(), |path| path.to_string());
        match Follower::new(preset, body) {
            Ok(follower) => {
                export.newest = Some(Arc::new(Compiled { name, preset: preset.0.clone(), follower, maps: default() }));
            }
            Err(cause) => error!("{name}: {cause}"),
        }
    }
}
