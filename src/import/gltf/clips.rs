//! glTF's animations as clips whose time starts at their first key.

use super::{
    container::Container,
    error::{GltfError, Place},
};
use crate::{
    import::{
        model::{Model, MorphTrack, unique_names},
        stem,
    },
    runtime::pose::{Clip, Interpolation, Track, clip::Property},
};
use glam::Vec4;
use gltf::json::{Animation, animation as spec, validation::Checked::Valid};
use std::path::Path;

/// The names that Mixamo, Maya and 3ds Max, and Unreal give every clip. Converters add to them, as in
/// `Armature|mixamo.com|Layer0`.
const STOCK_NAMES: [&str; 3] = ["mixamo.com", "take 001", "unreal take"];

pub(super) fn read(file: &Container) -> Result<(Vec<Clip>, Vec<MorphTrack>), GltfError> {
    let names = unique_names(file.root.animations.iter().map(|animation| animation.name.as_deref()), "clip");
    let (mut clips, mut morphs) = (Vec::new(), Vec::new());
    for (name, animation) in names.iter().zip(&file.root.animations) {
        clips.push(clip(file, name, animation, &mut morphs).map_err(|cause| cause.within(Place::Clip(name.clone())))?);
    }
    Ok((clips, morphs))
}

/// Names a file's one clip after the file, where its own name says nothing. Still clips beside it do not count, since
/// exporters add them.
pub(super) fn name_after_file(model: &mut Model, path: &Path) {
    let counts = |&index: &usize| model.clips.len() == 1 || model.clips[index].moves();
    let [index] = (0..model.clips.len()).filter(counts).collect::<Vec<_>>()[..] else { return };
    let (own, name) = (model.clips[index].name().to_owned(), stem(path));
    let is_stock = own.to_lowercase().split('|').any(|part| STOCK_NAMES.contains(&part.trim()));
    if is_stock && !name.trim().is_empty() && model.clip_index(&name).is_none() {
        model.clips[index] = model.clips[index].named(&name);
        model.former_names.insert(index, own);
    }
}

fn clip(file: &Container, name: &str, animation: &Animation, morphs: &mut Vec<MorphTrack>) -> Result<Clip, GltfError> {
    let earlier_morphs = morphs.len();
    let mut tracks = Vec::new();
    let (mut first, mut last) = (f32::INFINITY, f32::NEG_INFINITY);
    for (index, channel) in animation.channels.iter().enumerate() {
        let sampler = animation.samplers.get(channel.sampler.value()).ok_or(GltfError::NoSampler { channel: index })?;
        let times: Vec<f32> = file.numbers(sampler.input, &[1])?.elements(0.0).map(|[time]| time).collect();
        // A channel that moves no joint, such as a morph's, still counts toward the clip's length.
        (first, last) = times.iter().fold((first, last), |(first, last), &time| (first.min(time), last.max(time)));
        let interpolation = match sampler.interpolation {
            Valid(spec::Interpolation::Step) => Interpolation::Step,
            Valid(spec::Interpolation::CubicSpline) => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let joint = channel.target.node.value();
        let (property, width) = match channel.target.path {
            Valid(spec::Property::Translation) => (Property::Translation, 3),
            Valid(spec::Property::Rotation) => (Property::Rotation, 4),
            Valid(spec::Property::Scale) => (Property::Scale, 3),
            Valid(spec::Property::MorphTargetWeights) if joint < file.root.nodes.len() && !times.is_empty() => {
                if let Ok(weights) = file.numbers(sampler.output, &[1]) {
                    let weights = weights.elements(0.0).map(|[weight]| weight).collect();
                    morphs.push(MorphTrack { clip: name.to_owned(), node: joint, interpolation, times, weights });
                }
                continue;
            }
            _ => continue,
        };
        if joint >= file.root.nodes.len() {
            return Err(GltfError::NoSuchTarget { channel: index, node: joint });
        }
        let values = file.numbers(sampler.output, &[width])?.elements(0.0).map(Vec4::from).collect();
        tracks.push(
            Track::new(joint, property, interpolation, times, values)
                .map_err(|error| GltfError::Pose(error).within(Place::Channel(index)))?,
        );
    }
    tracks.iter_mut().flat_map(|track| &mut track.times).for_each(|time| *time -= first);
    morphs[earlier_morphs..].iter_mut().flat_map(|track| &mut track.times).for_each(|time| *time -= first);
    Clip::new(name, (last - first).max(0.0), tracks).map_err(GltfError::Pose)
}
