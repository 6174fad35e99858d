//! Hangs the joints that a rig leaves loose, such as IK feet, from the bones that they belong to.

use super::{
    hints::{Part, Side},
    plan::BodyPlan,
    tree::{Clues, Matrices, Tree},
};
use crate::{math::closest::on_segment, runtime::body::Link};

/// The links that make a body of joints that are named as one, and do not hang together.
pub(super) fn by_names(clues: &Clues<'_>, rest: &Matrices) -> Vec<Link> {
    let hints = &clues.hints;
    let named = |part: Part, side: Option<Side>| {
        let mut joints: Vec<usize> = hints.all(part, side).filter(|joint| clues.body.contains(joint)).collect();
        joints.sort_by(|&a, &b| rest[a].translation.y.total_cmp(&rest[b].translation.y));
        joints
    };
    let Some(&hips) = named(Part::Hips, None).first() else { return Vec::new() };
    let spine = [vec![hips], named(Part::Spine, None)].concat();
    let chest = spine[spine.len() - 1];
    let mut chains = vec![[spine, named(Part::Neck, None), named(Part::Head, None)].concat()];
    for side in [Side::Left, Side::Right] {
        let limb = |top: usize, parts: [Part; 4]| {
            let joints = parts.into_iter().filter_map(|part| named(part, Some(side)).last().copied());
            [top].into_iter().chain(joints).collect()
        };
        chains.push(limb(hips, [Part::Thigh, Part::Shin, Part::Foot, Part::Toe]));
        chains.push(limb(chest, [Part::Collar, Part::UpperArm, Part::Forearm, Part::Hand]));
    }
    let skeleton = &clues.model.skeleton;
    let is_loose =
        |link: &Link| !skeleton.carries(link.leader, link.joint) && !skeleton.carries(link.joint, link.leader);
    let links = chains.iter().flat_map(|chain| chain.windows(2)).map(|pair| Link { joint: pair[1], leader: pair[0] });
    links.filter(is_loose).collect()
}

/// Links each piece of the mesh that the hips do not carry to the nearest bone, so that it is not left behind.
pub(super) fn by_nearness(tree: &Tree<'_>, plan: &BodyPlan) -> Vec<Link> {
    let (skeleton, trunk) = (tree.skeleton, &plan.trunk);
    let is_apart = |joint: usize| !skeleton.carries(trunk.hips, joint) && !skeleton.carries(joint, trunk.hips);
    let is_loose = |joint: usize| !tree.clues.vertices[joint].is_empty() && is_apart(joint);
    let mut bones: Vec<usize> = plan.pairs().flatten().flat_map(|limb| limb.joints()).collect();
    bones.retain(|&bone| !tree.clues.vertices[bone].is_empty() || !tree.children[bone].is_empty());
    bones.extend([trunk.hips].iter().chain(&trunk.spine).chain(&trunk.neck).chain(&trunk.head));
    let reach = tree.reach(plan.legs[0][0].upper);
    let mut links = Vec::new();
    for joint in (0..skeleton.joints().len()).filter(|&joint| is_loose(joint)) {
        let distance = |bone: usize| {
            let far = tree.longest_path(bone).get(1).copied().unwrap_or(bone);
            let (ends, place) = ([tree.place(bone), tree.place(far)], tree.place(joint));
            ends[0].lerp(ends[1], on_segment(ends, place)).distance(place)
        };
        let nearest = bones.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        // What is further than a leg's length from every bone is scenery, or another character.
        if let Some(leader) = nearest.filter(|&bone| distance(bone) < reach)
            && !skeleton.chain_to_root(joint).skip(1).any(is_loose)
        {
            links.push(Link { joint, leader });
        }
    }
    links
}
