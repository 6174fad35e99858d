//! The board that a blendspace's character stands on.

use crate::{
    assets::{Asset, ModelCache, ModelRef, StagedModel},
    import::model::{Mesh, Model, Part},
    preset::{Blendspace, Board},
    runtime::pose::{Joint, Pose, Transform},
};
use glam::{Affine3A, Quat, Vec3};
use std::sync::Arc;

/// Where the board is while the character is at rest.
pub fn stage_from_board(settings: &Board, board: &Asset) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(settings.scale as f32 * board.extent.likely_unit()),
        Quat::from_rotation_y(settings.yaw.to_radians() as f32),
        settings.offset.to_vec3(),
    )
}

/// `model`, which has the nodes of `staged`, with the section's board as one more node, if it has a board that opens.
pub fn added_to(model: &Model, section: &Blendspace, staged: &StagedModel, cache: &ModelCache) -> Model {
    let settings = &section.authoring.board;
    let board = (!settings.model.is_empty()).then(|| cache.find(&ModelRef::new(&settings.model)).ok()).flatten();
    let Some(board) = board else { return model.clone() };
    let skeleton = &staged.asset.model.skeleton;
    let carrier = skeleton.find(&section.board_joint).filter(|_| !section.board_joint.is_empty());
    let model_from_carrier =
        carrier.map_or(Affine3A::IDENTITY, |joint| Pose::rest(skeleton).model_matrix(skeleton, joint));
    let stage_from_carrier = staged.asset.standing(&staged.staging) * model_from_carrier;
    let carrier_from_board = stage_from_carrier.inverse() * stage_from_board(settings, &board);
    // With no carrier it stands beside the model's roots.
    let parent = carrier.or_else(|| staged.asset.roots().first().and_then(|&root| model.skeleton.parent(root)));
    let node = Joint::new("board", parent, Transform::of_matrix(carrier_from_board));
    let Some(mut whole) = model.with_nodes(vec![node]) else { return model.clone() };

    let mut at_rest = Vec::new();
    Pose::rest(&board.model.skeleton).model_matrices(&board.model.skeleton, &mut at_rest);
    for part in &board.model.parts {
        let (mut positions, mut normals) = (Vec::new(), Vec::new());
        board.model.deform(part, &at_rest, |position, normal| {
            positions.push(position);
            normals.push(normal.normalize_or(Vec3::Y));
        });
        let material = part.mesh.material.map(|own| model.materials.len() + own);
        let mesh = Mesh { positions, normals, influences: Vec::new(), material, ..Mesh::clone(&part.mesh) };
        whole.parts.push(Part::new(model.skeleton.joints().len(), None, Arc::new(mesh)));
    }
    whole.materials.extend(board.model.materials.iter().cloned());
    whole
}
