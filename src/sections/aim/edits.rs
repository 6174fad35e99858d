//! Changes to an aim section: starting one from a model, calibrating it, and editing its masks.

use super::preview::barrel;
use crate::{
    analysis::{anatomy::Anatomy, calibration::Calibration},
    assets::{Asset, ModelRef},
    import::model::Model,
    math::rounding::{rounded, to_places},
    preset::{Aim, AimMapping, ClipPose, JointWeight, Layer, SweepKind, Take},
    runtime::pose::{Skeleton, clip::Property},
};
use glam::Vec3;
use std::collections::HashSet;

/// A section for a model, with its clips, joints, mask and muzzle guessed, and its sweep calibrated.
pub fn for_model(reference: &ModelRef, character: &Asset) -> Aim {
    let mut section = Aim::default();
    section.set_model(reference);
    let (model, staging) = (&character.model, section.authoring.staging.clone());
    let (anatomy, height) = (character.anatomy(&staging), character.size_in_metres(&staging).y);
    let clip_name = |index: Option<usize>| index.map_or("", |index| model.clips[index].name()).to_owned();
    let joint_name =
        |joint: Option<usize>| joint.map_or_else(String::new, |joint| model.skeleton.joints()[joint].name.clone());
    section.idle_clip = clip_name(character.likely_idle_clip());
    section.move_clip = clip_name(
        ["jog", "run"].iter().find_map(|word| character.plainest_clip(word)).or(character.likely_moving_clip()),
    );
    section.jump_clip = clip_name(character.plainest_clip("jump"));
    section.jump_height = rounded((0.4 * height).min(100.0).into(), 2);
    guess_stride(&mut section, character);
    section.head_joint = joint_name(anatomy.head);
    let is_weapon = |joint: &usize| {
        ["muzzle", "gun", "weapon"].iter().any(|word| joint_name(Some(*joint)).to_lowercase().contains(word))
    };
    let hand = anatomy.arms[1].or(anatomy.arms[0]).map(|arm| arm.end);
    section.muzzle.joint =
        joint_name(hand.and_then(|hand| model.skeleton.subtree(hand).filter(is_weapon).last()).or(hand));

    let mut weights = upper_body(&model.skeleton, &anatomy);
    feather(&mut weights, &anatomy.spine, anatomy.spine.len().saturating_sub(1));
    section.layers = vec![Layer { model_space: true, mask: mask_of(&weights, &model.skeleton), ..Layer::default() }];
    guess_sweep(&mut section, model);
    level_muzzle(&mut section, character);
    calibrate(&mut section, character);
    section.authoring.take = circling_take(&section, character, height).into();
    section
}

fn guess_sweep(section: &mut Aim, model: &Model) {
    let named = |words: &[&str]| {
        let fits = |name: &str| name.contains("aim") && words.iter().any(|word| name.contains(word));
        model.clips.iter().find(|clip| fits(&clip.name().to_lowercase())).map(|clip| clip.name().to_owned())
    };
    let poses =
        [&["up", "high"][..], &["neutral", "mid", "cent", "level", "forward", "fwd"], &["down", "low"]].map(named);
    if let Some(names) = poses.into_iter().collect::<Option<Vec<String>>>() {
        section.kind = SweepKind::Poses;
        section.poses = names.into_iter().map(|clip| ClipPose { clip, ..ClipPose::default() }).collect();
    } else {
        section.clip = named(&["sweep"]).or_else(|| named(&[""])).unwrap_or_default();
        use_whole_sweep(section, model);
    }
}

/// Sets the frame range to all of the sweep.
pub fn use_whole_sweep(section: &mut Aim, model: &Model) {
    let seconds = model
        .clip_index(&section.clip)
        .filter(|_| section.kind == SweepKind::Clip)
        .map(|clip| model.clips[clip].duration());
    section.first_frame = 0.0;
    section.last_frame =
        seconds.map_or(Aim::POSE_FRAMES.into(), |seconds| to_places(f64::from(seconds) * section.clip_fps, 2).max(1.0));
}

/// Takes the stride from the moving clip's root motion, or else from its feet.
pub fn guess_stride(section: &mut Aim, character: &Asset) {
    let Some(motion) = character.motion_named(&section.move_clip) else { return };
    let by_root = Some(motion.root_velocity * motion.clip.duration()).filter(|travel| *travel != Vec3::ZERO);
    if let Some(stride) = by_root.or(motion.stride) {
        section.stride = rounded((stride.length() * character.unit(&section.authoring.staging)).into(), 3)
            .clamp(Aim::STRIDE.min, Aim::STRIDE.max);
    }
}

/// Points the muzzle straight ahead as the middle of the sweep has it, a little beyond its joint, and sets the gun's
/// length to match.
pub fn level_muzzle(section: &mut Aim, character: &Asset) {
    let (skeleton, staging) = (&character.model.skeleton, &section.authoring.staging);
    let Some(joint) = skeleton.find(&section.muzzle.joint) else { return };
    let mut barrel = barrel(section, character, staging).0;
    barrel.pitch(section.first_frame.midpoint(section.last_frame) as f32, None);
    let stage_from_joint = barrel.stage_from_model * barrel.rig.pose().model_matrix(skeleton, joint);
    let (ahead, length) =
        (stage_from_joint.inverse().transform_vector3(Vec3::Z), 0.15 * character.size_in_metres(staging).y);
    if let Some(direction) = ahead.try_normalize() {
        (section.muzzle.direction, section.muzzle.offset) = (direction.into(), (ahead * length).into());
        let head = barrel.rig.head().map_or(0.0, |head| barrel.stage_from_model.transform_point3(head).z);
        section.gun_length = to_places((stage_from_joint.translation.z + length - head).clamp(0.0, 100.0), 2);
    }
}

/// Measures the sweep, and makes the result the section's table and mapping.
pub fn calibrate(section: &mut Aim, character: &Asset) {
    let calibration = Calibration::measure(&mut barrel(section, character, &section.authoring.staging).0, section);
    if section.has_sweep() && !calibration.measured.is_empty() {
        (section.table, section.reversed, section.mapping) =
            (calibration.table(), calibration.is_reversed(), AimMapping::Calibrated);
    }
}

/// A target that goes down the arc while standing, and up it while moving, with a jump.
fn circling_take(section: &Aim, character: &Asset, height: f32) -> Take {
    let cycle = character.motion_named(&section.move_clip).map_or(1.0, |motion| motion.clip.duration().max(0.1));
    let row = |step: u8| {
        let (sin, cos) = (15.0 + 150.0 * (1.0 - (f32::from(step) / 8.0 - 1.0).abs())).to_radians().sin_cos();
        let speed = if (9..16).contains(&step) { section.stride / f64::from(cycle) } else { 0.0 };
        let numbers = [0.5 * f64::from(step), (height * (0.9 + 0.9 * cos)).into(), (height * 1.3 * sin).into(), speed];
        numbers.map(|number| Some(to_places(number, 2))).into_iter().chain([(step == 12).then_some(1.0)]).collect()
    };
    Take {
        columns: ["time", "target_y", "target_z", "speed", "jump"].map(String::from).to_vec(),
        rows: (0..=16).map(row).collect(),
        ..Take::default()
    }
}

/// A mask as one weight for each joint. Names that the skeleton lacks are passed over.
pub fn weights_of(mask: &[JointWeight], skeleton: &Skeleton) -> Vec<f64> {
    let weight = |name: &str| mask.iter().rfind(|entry| entry.joint == name).map_or(0.0, |entry| entry.weight);
    skeleton.joints().iter().map(|joint| weight(&joint.name)).collect()
}

/// The mask with these weights, from the root down.
pub fn mask_of(weights: &[f64], skeleton: &Skeleton) -> Vec<JointWeight> {
    let entry = |&joint: &usize| JointWeight {
        joint: skeleton.joints()[joint].name.clone(),
        weight: weights[joint],
        ..JointWeight::default()
    };
    skeleton.parents_first().iter().map(entry).filter(|entry| entry.weight > 0.0).collect()
}

/// Weight 1 for the spine and all that it carries.
pub fn upper_body(skeleton: &Skeleton, anatomy: &Anatomy) -> Vec<f64> {
    let mut weights = vec![0.0; skeleton.joints().len()];
    for joint in anatomy.spine.first().into_iter().flat_map(|&waist| skeleton.subtree(waist)) {
        weights[joint] = 1.0;
    }
    weights
}

/// Ramps the spine's lowest `joints` joints evenly toward the weight at its top: up from 0, or down from 1.
pub fn feather(weights: &mut [f64], spine: &[usize], joints: usize) {
    let Some(&top) = spine.last() else { return };
    let above = weights[top].round();
    for (index, &joint) in spine[..spine.len() - 1].iter().enumerate() {
        let share = ((index + 1) as f64 / (joints + 1) as f64).min(1.0);
        weights[joint] = to_places(if above > 0.0 { share } else { 1.0 - share }, 3);
    }
}

/// The joints that have a track both in one of `clips` and in `base_clip`, with the properties that both drive.
pub fn shared_tracks(model: &Model, clips: &[String], base_clip: &str) -> Vec<(usize, Vec<&'static str>)> {
    let driven = |name: &str| {
        model
            .clip_index(name)
            .into_iter()
            .flat_map(|clip| model.clips[clip].tracks.iter())
            .map(|track| (track.joint, track.property.name()))
    };
    let (own, base): (HashSet<_>, HashSet<_>) =
        (clips.iter().flat_map(|name| driven(name)).collect(), driven(base_clip).collect());
    let both = |joint: usize| {
        Property::ALL
            .map(Property::name)
            .into_iter()
            .filter(|&name| own.contains(&(joint, name)) && base.contains(&(joint, name)))
            .collect::<Vec<_>>()
    };
    model
        .skeleton
        .parents_first()
        .iter()
        .map(|&joint| (joint, both(joint)))
        .filter(|(_, properties)| !properties.is_empty())
        .collect()
}
