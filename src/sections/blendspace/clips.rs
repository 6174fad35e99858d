//! A blendspace as clips that any engine can play.

use super::preview::rig;
use crate::{
    assets::Asset,
    clips::sequence::PoseSequence,
    preset::Blendspace,
    runtime::{BlendspaceController, BlendspaceOutput, Controller},
    sections::authored::{Made, lean_clip, named, spans_in},
};

/// A still pose lasts one frame at 30 a second, since some importers drop a clip of no length.
const POSE_SECONDS: f64 = 1.0 / 30.0;

/// Each pose and the boost, which all key the same tracks so that they blend, and each fidget over the rest pose.
pub(super) fn all(section: &Blendspace, character: &Asset) -> Vec<Made> {
    let section = &Blendspace { pin_feet: false, ..section.clone() };
    let (Ok(controller), Some(mut rig)) = (BlendspaceController::new(section), rig(section, character).0) else {
        return Vec::new();
    };
    let skeleton = &character.model.skeleton;
    let still = BlendspaceOutput { weights: vec![0.0; controller.poses().len()], ..BlendspaceOutput::default() };
    let mut sample = |seconds: f64, change: &dyn Fn(&mut BlendspaceOutput, f64)| {
        PoseSequence::sample(skeleton, seconds.max(POSE_SECONDS), spans_in(seconds), |share| {
            let mut output = still.clone();
            change(&mut output, share);
            rig.apply(&output).clone()
        })
    };
    let mut sequences = Vec::new();
    for (index, (name, &seconds)) in controller.poses().iter().zip(&controller.space.clip_seconds).enumerate() {
        let sequence =
            sample(seconds.into(), &|output, share| (output.weights[index], output.phase) = (1.0, share as f32));
        sequences.push((format!("pose.{name}"), sequence));
    }
    if !section.boost.axis.is_empty() {
        let seconds = character.motion_named(&section.boost.clip).map_or(0.0, |motion| motion.clip.duration().into());
        sequences.push((
            "boost".to_owned(),
            sample(seconds, &|output, share| (output.boost, output.seconds) = (1.0, share * seconds)),
        ));
    }
    let keyed = PoseSequence::moved(
        &sequences.iter().filter_map(|(_, sequence)| sequence.as_ref().ok()).collect::<Vec<_>>(),
        skeleton,
    );
    let poses = sequences
        .into_iter()
        .map(|(name, sequence)| named(&name, sequence.and_then(|sequence| sequence.clip(&name, &keyed))));
    let fidgets = section.fidgets.list.iter().enumerate().map(|(index, fidget)| {
        let sequence = PoseSequence::sample(skeleton, fidget.seconds, spans_in(fidget.seconds), |share| {
            rig.fidget_over_rest(skeleton, index, share as f32, fidget.strength as f32).clone()
        });
        let name = format!("fidget.{}", fidget.name);
        lean_clip(&name, sequence, skeleton)
    });
    poses.chain(fidgets).collect()
}
