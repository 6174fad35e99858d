//! Tells a rig that has the character's joint names and other joint axes. Its rotations mean something else there.

use super::mapping::JointMapping;
use crate::runtime::pose::Skeleton;
use std::collections::BTreeSet;

/// In degrees. A limb's bone lies the same way in its joint whatever the proportions, and an A-pose is 45° from a T-pose.
const MOST_LIMB_DEGREES: f32 = 25.0;
/// In degrees. Where a rig branches, proportions alone turn a bone far. Conventions for axes are 90° apart, or more.
const MOST_OTHER_DEGREES: f32 = 60.0;
/// In degrees. A joint whose bone is turned by less than this between two rest poses is only rolled about it.
const MOST_SWING_DEGREES: f32 = 15.0;
/// A left and a right joint may differ by their build, or by a pose in the clip's file. Other axes show in more.
const FEWEST_JOINTS: usize = 3;
/// A bone shorter than this share of the rig's longest has no direction to speak of.
const LEAST_LENGTH_SHARE: f32 = 0.01;

/// The names of the character's joints whose axes differ in the source, if enough do.
pub(super) fn joints_with_other_axes<'a>(mapping: &JointMapping<'a>) -> Vec<&'a str> {
    let (source, target) = (&mapping.source.skeleton, &mapping.target.skeleton);
    let sliding = mapping.sliding_joints();
    let (source_least, target_least) = (least_length(source), least_length(target));
    let mut children = vec![0; target.joints().len()];
    for parent in target.joints().iter().filter_map(|joint| joint.parent) {
        children[parent] += 1;
    }

    // A bone leads from a joint to a child, and shows how that joint's axes lie.
    let (mut compared, mut differing) = (BTreeSet::new(), BTreeSet::new());
    for (source_child, target_child) in mapping.matches() {
        let (Some(source_joint), Some(joint)) = (source.parent(source_child), target.parent(target_child)) else {
            continue;
        };
        let source_bone = source.joints()[source_child].rest.translation;
        let bone = target.joints()[target_child].rest.translation;
        let has_direction = source_bone.length() > source_least && bone.length() > target_least;
        if mapping.target_of(source_joint) != Some(joint) || sliding.contains(&source_child) || !has_direction {
            continue;
        }
        let most_degrees = if children[joint] == 1 { MOST_LIMB_DEGREES } else { MOST_OTHER_DEGREES };
        let lies_otherwise = bone.angle_between(source_bone).to_degrees() > most_degrees;
        let (rest, source_rest) = (target.joints()[joint].rest.rotation, source.joints()[source_joint].rest.rotation);
        let is_rolled = rest.angle_between(source_rest).to_degrees() > MOST_OTHER_DEGREES
            && (rest * bone).angle_between(source_rest * bone).to_degrees() < MOST_SWING_DEGREES;
        compared.insert(joint);
        if lies_otherwise || is_rolled {
            differing.insert(joint);
        }
    }
    if differing.len() < FEWEST_JOINTS.min(compared.len()) {
        return Vec::new();
    }
    differing.into_iter().map(|joint| target.joints()[joint].name.as_str()).collect()
}

fn least_length(skeleton: &Skeleton) -> f32 {
    let bones = skeleton.joints().iter().filter(|joint| joint.parent.is_some());
    LEAST_LENGTH_SHARE * bones.map(|joint| joint.rest.translation.length()).fold(0.0, f32::max)
}
