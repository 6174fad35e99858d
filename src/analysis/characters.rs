//! Tells apart the characters of a file that holds several.

use crate::import::model::Model;

/// A tree with fewer joints that carry something is a prop, or one limb.
const FEWEST_JOINTS: usize = 8;

/// The joints of `body` that each character has, or nothing where the file holds only one.
///
/// Characters are large trees that share no skin, and hang from nothing that a clip moves or a skin follows.
pub fn separate(model: &Model, body: &[usize]) -> Vec<Vec<usize>> {
    let skeleton = &model.skeleton;
    let mut sizes = vec![0; skeleton.joints().len()];
    for &joint in body {
        for above in skeleton.chain_to_root(joint) {
            sizes[above] += 1;
        }
    }
    let mut scene = None;
    loop {
        let is_large_child = |&joint: &usize| skeleton.parent(joint) == scene && sizes[joint] >= FEWEST_JOINTS;
        let tops: Vec<usize> = (0..sizes.len()).filter(is_large_child).collect();
        match tops[..] {
            [only] if !is_part_of_a_rig(model, only) => scene = Some(only),
            [_, _, ..] if !share_a_skin(model, &tops) => {
                let below = |&top: &usize| body.iter().copied().filter(|&joint| skeleton.carries(top, joint)).collect();
                return tops.iter().map(below).collect();
            }
            _ => return Vec::new(),
        }
    }
}

fn is_part_of_a_rig(model: &Model, joint: usize) -> bool {
    model.skins.iter().any(|skin| skin.joints.contains(&joint)) || model.is_animated(joint)
}

fn share_a_skin(model: &Model, tops: &[usize]) -> bool {
    model.skins.iter().any(|skin| {
        let holds = |&&top: &&usize| skin.joints.iter().any(|&joint| model.skeleton.carries(top, joint));
        tops.iter().filter(holds).count() > 1
    })
}
