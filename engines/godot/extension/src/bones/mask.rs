//! The `mask` property of the nodes that pose a skeleton.

use godot::{classes::SkeletonModifier3D, prelude::*};

/// From a bone's name to a weight, which also holds for the bones below it.
pub type BoneMask = Dictionary<StringName, f32>;

/// Takes any dictionary for the property, since a script's is seldom typed. Gives whether `property` was the mask.
pub fn set(mask: &mut BoneMask, property: &StringName, value: &Variant, node: &mut Gd<SkeletonModifier3D>) -> bool {
    let Some(given) = value.try_to::<AnyDictionary>().ok().filter(|_| *property == "mask") else { return false };
    *mask = BoneMask::new();
    for (name, weight) in given.iter_shared() {
        match weight.try_to_relaxed::<f32>() {
            Ok(weight) => mask.set(&StringName::from(&name.stringify()), weight),
            Err(_) => godot_error!("animtune: the Mask's weight for \"{name}\" must be a number from 0 to 1"),
        }
    }
    node.call_deferred("update_configuration_warnings", &[]);
    true
}

/// One for each name that the node's skeleton lacks.
pub fn warnings(mask: &BoneMask, node: &Gd<SkeletonModifier3D>) -> Vec<GString> {
    let Some(skeleton) = node.get_skeleton() else { return Vec::new() };
    let unknown = mask.iter_shared().map(|(name, _)| GString::from(&name)).filter(|name| skeleton.find_bone(name) < 0);
    unknown
        .map(|name| GString::from(&format!("the Mask names \"{name}\", and the skeleton has no such bone")))
        .collect()
}
