//! Whether a file's clips play rightly on a character when their keys are copied by joint name.

use super::{axes, mapping::JointMapping};
use crate::{
    analysis::{body_plan::BodyPlan, posed},
    import::model::Model,
    runtime::pose::Skeleton,
};
use glam::Vec3;

/// In degrees. A limb's bone that lies further than this from its namesake, in its own joint, would point another way.
const MOST_BONE_DEGREES: f32 = 10.0;
/// A bone whose length is keyed would give the character the source's. They may differ by this share.
const MOST_KEYED_LENGTH: f32 = 0.05;
/// Of the joints that the clips move. With fewer namesakes, such as the root alone, nothing of a clip would be left.
const LEAST_NAMED_SHARE: f32 = 0.1;

/// `plans` are the source's and the character's, where both have one. `scale` is a unit of `source` in units of `target`.
pub fn fits_by_name(source: &Model, target: &Model, plans: Option<[&BodyPlan; 2]>, scale: f32) -> bool {
    let mapping = JointMapping::new(source, target, scale);
    if mapping.matches().next().is_none() || !axes::joints_with_other_axes(&mapping).is_empty() {
        return false;
    }
    match plans {
        Some([from, to]) => hangs_alike(&mapping, from, to) && has_the_same_bones(&mapping, from, scale),
        None => super::namesakes(source, target).1 >= LEAST_NAMED_SHARE,
    }
}

/// Whether the same joints lead from the hips to each limb's end, and to the head.
fn hangs_alike(mapping: &JointMapping<'_>, from: &BodyPlan, to: &BodyPlan) -> bool {
    let (source, target) = (&mapping.source.skeleton, &mapping.target.skeleton);
    let below_hips = |skeleton: &Skeleton, plan: &BodyPlan, joint: usize| -> Vec<usize> {
        skeleton.chain_to_root(joint).take_while(|&above| !skeleton.carries(above, plan.trunk.hips)).collect()
    };
    let is_alike = |(source_limb, limb): (usize, usize)| {
        let Some(namesake) = mapping.target_of(source_limb) else { return false };
        let source_chain = below_hips(source, from, source_limb);
        let chain = source_chain.iter().map(|&joint| mapping.target_of(joint));
        let is_the_same_limb = target.carries(limb, namesake) || target.carries(namesake, limb);
        is_the_same_limb && chain.eq(target.chain_to_root(namesake).take(source_chain.len()).map(Some))
    };
    let limbs = from.pairs().flatten().zip(to.pairs().flatten()).map(|(source, own)| (source.middle, own.middle));
    from.legs.len() == to.legs.len() && mapping.target_of(from.trunk.hips).is_some() && limbs.into_iter().all(is_alike)
}

/// Whether each limb's bones point as their namesakes do, and keep the character's lengths.
fn has_the_same_bones(mapping: &JointMapping<'_>, from: &BodyPlan, scale: f32) -> bool {
    let (source, target) = (&mapping.source.skeleton, &mapping.target.skeleton);
    let (source_rest, rest) = (posed(source, None, 0.0), posed(target, None, 0.0));
    let sliding = mapping.sliding_joints();
    let is_the_same = |child: usize| {
        let Some(namesake) = mapping.target_of(child) else { return true };
        let (Some(source_parent), Some(parent)) = (source.parent(child), target.parent(namesake)) else { return true };
        let [source_bone, bone] =
            [(source, child), (target, namesake)].map(|(own, joint)| own.joints()[joint].rest.translation);
        let source_length = source_rest[source_parent].transform_vector3(source_bone).length() * scale;
        let length_share = rest[parent].transform_vector3(bone).length() / source_length;
        // A foot that hangs from the root has no bone to compare.
        let is_a_bone =
            !source.carries(source_parent, from.trunk.hips) && source_bone != Vec3::ZERO && bone != Vec3::ZERO;
        !is_a_bone
            || (bone.angle_between(source_bone).to_degrees() < MOST_BONE_DEGREES
                && !(sliding.contains(&child) && (length_share - 1.0).abs() > MOST_KEYED_LENGTH))
    };
    from.pairs().flatten().flat_map(|limb| limb.joints().skip(1)).all(is_the_same)
}
