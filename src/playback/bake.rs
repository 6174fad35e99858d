//! A take as a clip.

use super::{Performer, player::Player};
use crate::{
    assets::Asset,
    clips::sequence::{BakeError, PoseSequence, check_length},
    import::model::Model,
    runtime::pose::{Clip, Pose, Transform},
};
use glam::{Affine3A, Quat};

/// The take's poses as a clip named `take`, with a key at each frame.
pub fn bake(player: Player<impl Performer>, asset: &Asset, fps: f64) -> Result<Clip, BakeError> {
    let skeleton = &asset.model.skeleton;
    check_length("the take", player.duration() * fps, skeleton)?;
    let mut sequence = PoseSequence::default();
    let Ok(()) = player.run::<std::convert::Infallible>(fps, |time, player| {
        sequence.push(time, player.performer.pose(asset));
        Ok(())
    });
    sequence.lean_clip("take", skeleton)
}

/// Moves the whole of a posed model by a rigid motion in its own space.
pub(crate) fn move_roots(pose: &mut Pose, model: &Model, motion: Affine3A) {
    let skeleton = &model.skeleton;
    // A skinned mesh follows its joints, and its own node must not be animated.
    let is_only_skin =
        |node: usize| model.parts.iter().any(|part| part.node == node && part.skin.is_some()) && skeleton.is_tip(node);
    for root in (0..skeleton.joints().len()).filter(|&node| skeleton.parent(node).is_none() && !is_only_skin(node)) {
        let local = pose.local(root);
        let rotation = (Quat::from_mat3a(&motion.matrix3) * local.rotation).normalize();
        pose.set_local(root, Transform { translation: motion.transform_point3(local.translation), rotation, ..local });
    }
}
