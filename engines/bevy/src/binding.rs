//! Gives each character its joints once its scene is there, and each new version of its export.

use crate::{
    character::Character,
    compiled::{Compiled, Exports},
    joints::PosedJoint,
    playing::{Playing, Rig},
    space,
};
use animtune::runtime::pose::{Joint, Skeleton};
use bevy::{ecs::system::SystemParam, prelude::*, world_serialization::WorldInstance};
use std::sync::Arc;

/// What could not be bound. It is tried again only when one of these changes.
#[derive(Component)]
pub(crate) struct Refused {
    compiled: Arc<Compiled>,
    descendants: usize,
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    nodes: Query<'w, 's, (Option<&'static Name>, &'static Transform)>,
    scenes: Query<'w, 's, Option<&'static WorldInstance>, With<WorldAssetRoot>>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
}

impl Hierarchy<'_, '_> {
    /// All that has a `Transform` below `root`, as it now stands.
    fn rig_below(&self, root: Entity) -> Result<Rig> {
        let (mut joints, mut entities, mut parents) = (Vec::new(), Vec::new(), Vec::new());
        let mut waiting = vec![(root, None)];
        while let Some((parent, parent_index)) = waiting.pop() {
            for &child in self.children.get(parent).into_iter().flatten() {
                let Ok((name, transform)) = self.nodes.get(child) else { continue };
                waiting.push((child, Some(joints.len())));
                joints.push(Joint::new(name.map_or("", Name::as_str), parent_index, space::from_transform(transform)));
                entities.push(child);
                parents.push(parent);
            }
        }
        Ok(Rig { skeleton: Arc::new(Skeleton::new(joints)?), entities, parents })
    }

    fn is_loading(&self, root: Entity) -> bool {
        let is_ready =
            |instance: &WorldInstance| self.spawner.as_ref().is_some_and(|own| own.instance_is_ready(**instance));
        let all = std::iter::once(root).chain(self.children.iter_descendants(root));
        self.scenes.iter_many(all).any(|instance| !instance.is_some_and(is_ready))
    }
}

pub(crate) fn bind(
    mut commands: Commands,
    characters: Query<(Entity, &Character, Option<&Playing>, Option<&Refused>)>,
    exports: Res<Exports>,
    hierarchy: Hierarchy,
) {
    for (entity, character, so_far, refused) in &characters {
        let Some(compiled) = exports.newest(character) else { continue };
        // A scene that is loaded again is spawned anew.
        let rig_so_far = so_far.filter(|own| own.joints().take(1).any(|joint| hierarchy.nodes.contains(joint)));
        if rig_so_far.is_some_and(|own| Arc::ptr_eq(&own.compiled, compiled)) {
            continue;
        }
        let descendants = hierarchy.children.iter_descendants(entity).count();
        if refused.is_some_and(|own| Arc::ptr_eq(&own.compiled, compiled) && own.descendants == descendants) {
            continue;
        }
        let rig = rig_so_far.map_or_else(|| hierarchy.rig_below(entity), |own| Ok(own.rig.clone()));
        match rig.and_then(|rig| Playing::new(compiled, rig, so_far)) {
            Ok(playing) => {
                mark_joints(&mut commands, entity, &playing);
                commands.entity(entity).try_remove::<Refused>().try_insert(playing);
            }
            Err(cause) => {
                if !hierarchy.is_loading(entity) {
                    error!("{}, on {entity}: {}", compiled.name, cause.to_string().trim_end());
                }
                commands.entity(entity).try_insert(Refused { compiled: compiled.clone(), descendants });
            }
        }
    }
}

fn mark_joints(commands: &mut Commands, character: Entity, playing: &Playing) {
    for (bone, &entity) in playing.rig.entities.iter().enumerate() {
        let Ok(mut entity) = commands.get_entity(entity) else { continue };
        if playing.map.has_joint(bone) {
            entity.try_insert_if_new(PosedJoint::new(character, bone, playing.rig.parents[bone]));
        }
    }
}

pub(crate) fn unbind(removed: On<Remove, Character>, mut commands: Commands, characters: Query<&Playing>) {
    for joint in characters.get(removed.entity).into_iter().flat_map(Playing::joints) {
        if let Ok(mut joint) = commands.get_entity(joint) {
            joint.try_remove::<PosedJoint>();
        }
    }
    commands.entity(removed.entity).try_remove::<(Playing, Refused)>();
}
