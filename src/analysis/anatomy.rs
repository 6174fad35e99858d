//! A biped's head, spine and limbs, found from its skeleton's shape and never from names.
//!
//! The spine is the way down from the highest joint in the middle. The first two limbs that leave it are the arms, and
//! the next two the legs.

use super::{
    extent::{is_skinned, skinned_joints},
    posed,
};
use crate::{
    import::model::Model,
    runtime::pose::{Skeleton, TwoBoneChain},
};
use glam::{Affine3A, Vec3};

/// As shares of the skeleton's height: how long a limb is at least, and how far off the middle it ends.
const LIMB_LENGTH: f32 = 0.15;
const OFF_CENTRE: f32 = 0.02;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Anatomy {
    pub head: Option<usize>,
    /// From just above where the legs leave, up to where the arms do.
    pub spine: Vec<usize>,
    /// The left, then the right.
    pub arms: [Option<TwoBoneChain>; 2],
    pub legs: [Option<TwoBoneChain>; 2],
}

impl Anatomy {
    /// The lowest joint that carries both the spine and the legs.
    pub fn hips(&self, skeleton: &Skeleton) -> Option<usize> {
        let carries_legs = |joint: &usize| self.legs.iter().flatten().all(|leg| skeleton.carries(*joint, leg.upper));
        skeleton.chain_to_root(*self.spine.first()?).skip(1).find(carries_legs)
    }

    /// The chains of two or more joints that hang from the hands. A prop, which is one joint, is no finger.
    pub fn fingers(&self, skeleton: &Skeleton) -> Vec<usize> {
        let is_on_a_hand =
            |joint: &usize| self.arms.iter().flatten().any(|arm| skeleton.parent(*joint) == Some(arm.end));
        let knuckles = (0..skeleton.joints().len()).filter(is_on_a_hand).filter(|&joint| !skeleton.is_tip(joint));
        knuckles.flat_map(|knuckle| skeleton.subtree(knuckle)).collect()
    }

    /// `body` lists the joints that carry something, and `stage_from_model` stands the model facing +Z.
    pub fn of(model: &Model, body: &[usize], stage_from_model: Affine3A) -> Self {
        let skeleton = &model.skeleton;
        let places: Vec<Vec3> =
            posed(skeleton, None, 0.0).iter().map(|joint| (stage_from_model * *joint).translation.into()).collect();
        // The joints that a skin follows, where there are enough to be a body; props and tips are not among them.
        let skinned = skinned_joints(model);
        let mut bones: Vec<usize> = body.iter().copied().filter(|&joint| skinned[joint]).collect();
        if 3 * bones.len() < body.len() || !is_skinned(model) {
            let is_mesh = |joint: usize| model.parts.iter().any(|part| part.node == joint) && skeleton.is_tip(joint);
            bones = body
                .iter()
                .filter_map(|&joint| if is_mesh(joint) { skeleton.parent(joint) } else { Some(joint) })
                .collect();
        }
        let (low, high) = bones.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), &joint| {
            (low.min(places[joint]), high.max(places[joint]))
        });
        let (height, middle) = (high.y - low.y, low.x.midpoint(high.x));
        let central =
            bones.iter().copied().filter(|&joint| (places[joint].x - middle).abs() < 4.0 * OFF_CENTRE * height);
        let Some(head) = central.max_by(|&a, &b| places[a].y.total_cmp(&places[b].y)) else { return Self::default() };

        let trunk: Vec<usize> = skeleton.chain_to_root(head).collect();
        let bone = |joint: usize| skeleton.parent(joint).map_or(0.0, |parent| places[joint].distance(places[parent]));
        // Each limb as its place on the trunk and the way from there to its furthest joint.
        let mut limbs: Vec<(usize, Vec<usize>, f32)> = Vec::new();
        for &tip in body.iter().chain(&bones) {
            let mut path: Vec<usize> = skeleton.chain_to_root(tip).take_while(|joint| !trunk.contains(joint)).collect();
            path.reverse();
            let Some(level) =
                path.first().and_then(|&first| trunk.iter().position(|&joint| Some(joint) == skeleton.parent(first)))
            else {
                continue;
            };
            let length: f32 = path[1..].iter().map(|&joint| bone(joint)).sum();
            if level > 0
                && path.len() >= 2
                && length > LIMB_LENGTH * height
                && (places[tip].x - middle).abs() > OFF_CENTRE * height
            {
                limbs.push((level, path, length));
            }
        }
        limbs.sort_by(|a, b| (a.0, a.1[0]).cmp(&(b.0, b.1[0])).then(b.2.total_cmp(&a.2)));
        limbs.dedup_by_key(|limb| limb.1[0]);

        // A limb's two longest bones in a row are its upper and its lower.
        let chain = |path: &[usize]| {
            let best =
                path.windows(3).max_by(|a, b| (bone(a[1]) * bone(a[2])).total_cmp(&(bone(b[1]) * bone(b[2]))))?;
            Some(TwoBoneChain { upper: best[0], middle: best[1], end: best[2] })
        };
        let pair = |first: usize| {
            let on_side = |left: bool| {
                limbs.iter().skip(first).take(2).find(|limb| (places[limb.1[limb.1.len() - 1]].x > middle) == left)
            };
            [true, false].map(|left| chain(&on_side(left)?.1))
        };
        let chest = limbs.get(1).map_or(1, |arm| arm.0);
        let pelvis =
            limbs.iter().map(|limb| limb.0).find(|&level| level > chest).unwrap_or(trunk.len().saturating_sub(1));
        let spine = trunk.get(chest..pelvis).unwrap_or_default().iter().rev().copied().collect();
        Self { head: Some(head), spine, arms: pair(0), legs: pair(2) }
    }
}
