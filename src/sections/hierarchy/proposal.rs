//! Proposes the axes of a model's parts, so that a machine moves as soon as it is rigged.

use super::edits::{self, usual_limits};
use crate::{
    analysis::{extent::Extent, posed},
    import::model::Model,
    math::rounding::to_places,
    preset::{Freedom, Hierarchy, PartAxis, PartKind, RigidPart},
    runtime::pose::Pose,
};
use glam::Vec3;

/// Each clip is looked at in this many moments.
const MOMENTS: u8 = 48;
/// In degrees, and as a share of the machine's size: less than this is no motion.
const LEAST_TURN: f32 = 2.0;
const LEAST_SLIDE: f32 = 0.01;
/// In degrees: an axis that is seen to turn through more than this is free.
const FREE_PAST: f32 = 300.0;

/// The least and the greatest that a node is seen to turn and to slide, on its own axes at rest.
#[derive(Clone, Copy, Default)]
struct Seen {
    degrees: [Vec3; 2],
    metres: [Vec3; 2],
}

/// Sets the axes of `parts`, which are new. A model with clips moves as they do. In one without, the longest line of parts
/// becomes a turntable and hinges.
pub fn propose(section: &mut Hierarchy, model: &Model, parts: &[usize]) {
    let size = Extent::of(model, [posed(&model.skeleton, None, 0.0)]).longest_side() * section.metres_per_unit as f32;
    let mut has_moved = false;
    for &part in parts {
        let Some(node) = model.skeleton.find(&section.parts[part].node) else { continue };
        let seen = seen_in_clips(model, node, section.metres_per_unit as f32);
        has_moved |= follow(&mut section.parts[part], seen, size);
    }
    let Some(&end) = parts.iter().rev().max_by_key(|&&part| section.chain_to_root(Some(part)).len()) else { return };
    if !has_moved {
        let mut line = section.chain_to_root(Some(end));
        // The root of several parts is their base, and holds still.
        line.truncate((line.len() - 1).max(1));
        line.reverse();
        hinge(section, model, &line, size);
    }
    if section.muzzle.part.is_empty() {
        edits::put_muzzle_on(section, Some(model), end);
    }
}

fn seen_in_clips(model: &Model, node: usize, metres_per_unit: f32) -> Seen {
    let (skeleton, mut seen) = (&model.skeleton, Seen::default());
    let mut pose = Pose::rest(skeleton);
    let rest = pose.local(node);
    let metres_per_step = metres_per_unit * pose.parent_matrix(skeleton, node).transform_vector3(Vec3::X).length();
    let widen = |[least, most]: &mut [Vec3; 2], value: Vec3| {
        *least = least.min(value);
        *most = most.max(value);
    };
    for clip in model.clips.iter().filter(|clip| clip.tracks.iter().any(|track| track.joint == node)) {
        for moment in 0..=MOMENTS {
            pose.reset(skeleton);
            clip.sample(clip.duration() * f32::from(moment) / f32::from(MOMENTS), &mut pose);
            let local = pose.local(node);
            let turn = rest.rotation.inverse() * local.rotation;
            let the_short_way = if turn.w < 0.0 { -turn } else { turn };
            widen(&mut seen.degrees, the_short_way.to_scaled_axis().map(f32::to_degrees));
            widen(&mut seen.metres, rest.rotation.inverse() * (local.translation - rest.translation) * metres_per_step);
        }
    }
    seen
}

/// Gives whether the part moves. It turns or it slides, and a turn comes first.
fn follow(part: &mut RigidPart, seen: Seen, size: f32) -> bool {
    let spans = |[least, most]: [Vec3; 2]| most - least;
    let (kind, [least, most], threshold) = match () {
        () if spans(seen.degrees).max_element() > LEAST_TURN => (PartKind::Rotation, seen.degrees, LEAST_TURN),
        () if spans(seen.metres).max_element() > LEAST_SLIDE * size => {
            (PartKind::Translation, seen.metres, LEAST_SLIDE * size)
        }
        () => return false,
    };
    edits::set_kind(part, kind, size);
    for (index, axis) in part.axes_mut().into_iter().enumerate() {
        let (span, places) = (most[index] - least[index], if kind == PartKind::Rotation { 0 } else { 3 });
        if kind == PartKind::Rotation && span > FREE_PAST {
            axis.kind = Freedom::Free;
        } else if span > threshold {
            let [min, max] = [least[index], most[index]].map(|value| to_places(value, places));
            *axis = PartAxis { kind: Freedom::Limited, min, max, ..PartAxis::default() };
        }
    }
    true
}

/// The first of `line` turns about the vertical, and each other tips the end of the line up and down.
fn hinge(section: &mut Hierarchy, model: &Model, line: &[usize], size: f32) {
    let Some(&end) = line.last() else { return };
    let middle = edits::bounds(section, Some(model), end).map_or(Vec3::ZERO, |[min, max]| min.midpoint(max));
    let tip = edits::base_from_part(&section.parts[end]).transform_point3(middle);
    let across = Vec3::Y.cross(tip - section.parts[line[0]].pivot.to_vec3()).normalize_or(Vec3::X);
    for (place, &part) in line.iter().enumerate() {
        let (wanted, freedom) = if place == 0 { (Vec3::Y, Freedom::Free) } else { (across, Freedom::Limited) };
        let nearest =
            edits::base_from_part(&section.parts[part]).inverse().transform_vector3(wanted).abs().max_position();
        edits::set_freedom(section.parts[part].axes_mut()[nearest], freedom, usual_limits(PartKind::Rotation, size));
    }
}
