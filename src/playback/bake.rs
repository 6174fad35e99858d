//! A take as a clip.

use super::{Performer, player::Player};
use crate::{
    assets::Asset,
    clips::sequence::{BakeError, PoseSequence, check_length},
    runtime::pose::Clip,
};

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
