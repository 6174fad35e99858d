//! Compares the legs of two rigs. A clip's hips must stand and travel in proportion to the legs that play it.

use super::mapping::JointMapping;
use crate::{analysis::posed, runtime::pose::Skeleton};
use glam::{Affine3A, Vec3};

/// Legs that differ by less than this share are the same legs, rounded.
const SAME_LENGTH: f32 = 0.01;
/// As a share of the rig's height: a shorter chain is a foot or a helper, and no leg.
const SHORTEST_LEG: f32 = 0.2;

/// The length of the character's legs over that of the source's, if they differ. `scale` is a unit of the source in units
/// of the character.
pub(super) fn leg_ratio(mapping: &JointMapping<'_>, scale: f32) -> Option<f32> {
    let (source, target) = (&mapping.source.skeleton, &mapping.target.skeleton);
    let standing = posed(source, mapping.source.clips.first(), 0.0);
    let height_of = |joint: usize| standing[joint].translation.y;
    let mut from_the_ground: Vec<usize> = mapping.matches().map(|(joint, _)| joint).collect();
    from_the_ground.sort_by(|&a, &b| height_of(a).total_cmp(&height_of(b)));
    let height = height_of(*from_the_ground.last()?) - height_of(*from_the_ground.first()?);

    let sliding = mapping.sliding_joints();
    let (source_rest, target_rest) = (posed(source, None, 0.0), posed(target, None, 0.0));
    for foot in from_the_ground {
        let (mut source_length, mut target_length, mut top) = (0.0, 0.0, foot);
        for joint in source.chain_to_root(foot).take_while(|joint| !sliding.contains(joint)) {
            let (Some(parent), Some(own)) = (source.parent(joint), mapping.target_of(joint)) else { break };
            if mapping.target_of(parent).is_none() || mapping.target_of(parent) != target.parent(own) {
                break;
            }
            source_length += bone_length(source, &source_rest, joint);
            target_length += bone_length(target, &target_rest, own);
            top = parent;
        }
        if height_of(top) - height_of(foot) > SHORTEST_LEG * height {
            let ratio = target_length / (source_length * scale);
            return (ratio.is_normal() && (ratio - 1.0).abs() > SAME_LENGTH).then_some(ratio);
        }
    }
    None
}

fn bone_length(skeleton: &Skeleton, rest: &[Affine3A], joint: usize) -> f32 {
    let place = |joint: usize| Vec3::from(rest[joint].translation);
    skeleton.parent(joint).map_or(0.0, |parent| place(joint).distance(place(parent)))
}
