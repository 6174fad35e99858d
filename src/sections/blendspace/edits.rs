//! Changes to a blendspace section.

use super::template;
use crate::{
    assets::{Asset, ModelRef},
    math::weights::{MOST_AXES, Place},
    preset::{Axis, BlendPose, Blendspace, JointOffset, Take},
    sections::editing::unused_name,
};

/// A section for a model: the surfer if it is a biped, and otherwise one axis with one pose.
pub fn for_model(reference: &ModelRef, character: &Asset) -> Blendspace {
    let mut section = Blendspace::default();
    section.set_model(reference);
    crate::sections::editing::holster(&mut section.authoring.staging, reference);
    clear(&mut section);
    template::apply(&mut section, character);
    section
}

/// Leaves one axis, with the rest pose in its middle, and a take that swings along it.
pub fn clear(section: &mut Blendspace) {
    let old = std::mem::take(section).authoring;
    section.authoring.model = old.model;
    section.authoring.clip_files = old.clip_files;
    section.authoring.up_axis = old.up_axis;
    section.authoring.workshop = old.workshop;
    section.authoring.staging = old.staging;
    section.axes = vec![Axis { name: "lean".to_owned(), ..Axis::default() }];
    section.poses = vec![BlendPose { name: "centre".to_owned(), at: vec![0.0], ..BlendPose::default() }];
    let rows = [(0.0, -1.0), (0.8, -1.0), (1.3, 1.0), (2.6, 1.0), (3.1, -1.0), (3.6, -1.0)];
    let rows = rows.map(|(time, lean)| vec![Some(time), Some(lean)]).to_vec();
    section.authoring.take =
        Take { columns: vec!["time".to_owned(), "lean".to_owned()], rows, ..Take::default() }.into();
}

/// Adds `pose` under a name of its own, in place of any that stands where it does. Gives its index.
pub fn put_pose(section: &mut Blendspace, mut pose: BlendPose) -> usize {
    section.poses.retain(|other| !other.derived && other.place() != pose.place());
    pose.name = unused_name(&pose.name, section.poses.iter().map(|other| other.name.as_str()));
    section.poses.push(BlendPose { derived: false, ..pose });
    section.poses.len() - 1
}

/// Adds a pose at a place, and gives its index.
pub fn add_pose(section: &mut Blendspace, at: &Place, joints: Vec<JointOffset>) -> usize {
    put_pose(
        section,
        BlendPose {
            name: "pose".to_owned(),
            at: section.coordinates(at),
            joints: joints.into(),
            ..BlendPose::default()
        },
    )
}

/// Names a pose after the clip that it has been given, unless the user has named it. `former` is the clip that it had.
pub fn name_after_clip(section: &mut Blendspace, pose: usize, former: &str) {
    let BlendPose { name, clip, .. } = &section.poses[pose];
    let is_from = |stem: &&str| {
        let ending = name.strip_prefix(stem).filter(|_| !stem.is_empty());
        ending.is_some_and(|ending| ending.chars().all(|letter| letter == '_' || letter.is_ascii_digit()))
    };
    if !clip.is_empty() && ["pose", "centre", former].iter().any(is_from) {
        let others = section.poses.iter().enumerate().filter(|&(other, _)| other != pose);
        section.poses[pose].name = unused_name(clip, others.map(|(_, other)| other.name.as_str()));
    }
}

/// Copies each authored pose that has `from` on an axis to the same place with `to`.
pub fn copy_slice(section: &mut Blendspace, axis: usize, from: f32, to: f64) {
    let slice: Vec<BlendPose> = section
        .authored()
        .map(|(_, pose)| pose.clone())
        .filter(|pose| pose.place()[axis] == from && from != to as f32)
        .collect();
    for mut pose in slice {
        if let Some(value) = pose.at.get_mut(axis) {
            *value = to;
        }
        let replaced = section.poses.iter().find(|other| other.place() == pose.place()).map(|other| other.name.clone());
        pose.name = replaced.unwrap_or_else(|| format!("{}_copy", pose.name));
        put_pose(section, pose);
    }
}

/// How many authored poses [`copy_slice`] would replace.
pub fn replaced_by_slice(section: &Blendspace, axis: usize, from: f32, to: f64) -> usize {
    let places: Vec<Place> = section.authored().map(|(_, pose)| pose.place()).collect();
    let lands_on_a_pose = |mut place: Place| {
        place[axis] = to as f32;
        places.contains(&place)
    };
    places.iter().filter(|place| place[axis] == from && from != to as f32 && lands_on_a_pose(**place)).count()
}

/// How many authored poses [`remove_axis`] would drop.
pub fn lost_with_axis(section: &Blendspace, axis: usize) -> usize {
    let others = |pose: &BlendPose| -> Vec<u64> {
        // Adding zero makes the two zeros one.
        pose.at
            .iter()
            .enumerate()
            .filter(|(index, _)| *index != axis)
            .map(|(_, value)| (value + 0.0).to_bits())
            .collect()
    };
    let kept: std::collections::HashSet<_> = section.authored().map(|(_, pose)| others(pose)).collect();
    section.authored().count() - kept.len()
}

/// Moves a pose along an axis. On a grid, every pose of its line goes with it, so that the grid stays one.
pub fn move_pose(section: &mut Blendspace, pose: usize, axis: usize, to: f64) {
    let (from, is_grid) = (section.poses[pose].place()[axis], section.kind == crate::preset::LayoutKind::Grid);
    // A line that landed on another could not be pulled off it again.
    if is_grid && section.authored().any(|(_, other)| other.place()[axis] == to as f32) {
        return;
    }
    for (index, other) in section.poses.iter_mut().enumerate() {
        let moves = index == pose || (is_grid && other.place()[axis] == from);
        if moves && let Some(value) = other.at.get_mut(axis) {
            *value = to;
        }
    }
}

/// Adds an axis, on which every pose stands at zero.
pub fn add_axis(section: &mut Blendspace) {
    if section.axes.len() < MOST_AXES {
        let name = unused_name("axis", section.axes.iter().map(|axis| axis.name.as_str()));
        section.axes.push(Axis { name, ..Axis::default() });
        for pose in &mut section.poses {
            pose.at.push(0.0);
        }
    }
}

/// Removes an axis. Of the poses that then share a place, the one that was nearest to zero on it stays.
pub fn remove_axis(section: &mut Blendspace, axis: usize) {
    rename_axis(section, axis, "");
    section.axes.remove(axis);
    let mut poses: Vec<(f64, BlendPose)> = section
        .poses
        .drain(..)
        .map(|mut pose| (if axis < pose.at.len() { pose.at.remove(axis).abs() } else { 0.0 }, pose))
        .collect();
    let all = poses.clone();
    let is_beaten = |index: usize| {
        all.iter()
            .enumerate()
            .any(|(rival, (gap, pose))| pose.at == all[index].1.at && (*gap, rival) < (all[index].0, index))
    };
    section.poses =
        poses.drain(..).enumerate().filter(|(index, _)| !is_beaten(*index)).map(|(_, (_, pose))| pose).collect();
}

/// Renames an axis, and all that names it. An empty name drops it from those.
pub fn rename_axis(section: &mut Blendspace, axis: usize, name: &str) {
    let old = std::mem::replace(&mut section.axes[axis].name, name.to_owned());
    let named = section
        .axes
        .iter_mut()
        .map(|axis| &mut axis.rate_of)
        .chain([&mut section.boost.axis, &mut section.fidgets.turn_axis]);
    for other in named.filter(|other| !old.is_empty() && **other == old) {
        *other = name.to_owned();
    }
    if let Some(column) =
        section.authoring.take.columns.iter().position(|column| *column == old).filter(|&column| column > 0)
    {
        let take = section.authoring.take.edit();
        take.columns[column] = name.to_owned();
        if name.is_empty() {
            crate::sections::editing::remove_column(take, column);
        }
    }
}

/// Brings the boost's threshold into the range of the axis that it watches, and starts an unposed boost from the pose
/// that is nearest to the middle.
pub fn suit_boost(section: &mut Blendspace) {
    let Blendspace { axes, poses, boost, .. } = section;
    let Some(axis) = axes.iter().find(|axis| axis.name == boost.axis) else { return };
    if boost.threshold > axis.max || boost.threshold - boost.hysteresis <= axis.min {
        let range = axis.max - axis.min;
        [boost.threshold, boost.hysteresis] =
            [axis.min + 0.75 * range, 0.075 * range].map(|value| crate::math::rounding::rounded(value, 6));
    }
    let away = |pose: &&BlendPose| pose.at.iter().map(|value| value * value).sum::<f64>();
    let middle = poses.iter().min_by(|a, b| away(a).total_cmp(&away(b)));
    if let Some(middle) = middle.filter(|_| boost.clip.is_empty() && boost.joints.is_empty()) {
        (boost.clip, boost.joints) = (middle.clip.clone(), middle.joints.clone());
    }
}
