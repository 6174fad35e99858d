//! A skeleton as a tree of bones with lengths, and the branches of it that are twins.

use super::hints::Hints;
use crate::{import::model::Model, runtime::pose::Skeleton};
use glam::{Affine3A, Vec3};

/// As a share of the tree's longest branch: a shorter one is an ear or a finger, and no limb.
const SHORTEST_LIMB: f32 = 0.08;
/// Twins' bones differ by less than this share of their length in all. A captured person's differ by about 5%.
const MOST_MISMATCH: f32 = 0.15;
/// Twins are compared over this many bones. Beyond, one of them may hold a prop.
const COMPARED_BONES: usize = 4;
/// Two bones are each other's twin while they differ by less than this share of the longer, or of a tenth of the limb.
const MOST_BONE_MISMATCH: f32 = 0.3;
/// The limbs of a fan each have at least this share of the longest one's length.
const FAN_SHARE: f32 = 0.6;
/// As a share of a limb's length: one whose tip moves no further than this in the clips is stiff.
const STIFF_WITHIN: f32 = 0.002;
/// A joint with more long branches than this holds a crowd, or a head of hair.
const MOST_BRANCHES: usize = 64;

/// Each joint's matrix, in a space that has Y up.
pub type Matrices = Vec<Affine3A>;

/// What is known of a model before any pose is looked at.
pub(super) struct Clues<'a> {
    pub model: &'a Model,
    pub hints: Hints,
    /// For each joint, the vertices that follow it, in its own space.
    pub vertices: Vec<Vec<Vec3>>,
    /// The joints that carry something visible, and their tips.
    pub body: &'a [usize],
    /// Poses from its walk and its idle, if it has any clips.
    pub motion: &'a [Matrices],
}

pub(super) struct Tree<'a> {
    pub clues: &'a Clues<'a>,
    pub skeleton: &'a Skeleton,
    /// Never empty.
    pub poses: &'a [Matrices],
    /// Without props, meshes and helpers.
    pub children: Vec<Vec<usize>>,
    /// The length of the longest way from each joint to a tip.
    reaches: Vec<f32>,
}

/// Two branches of one joint that are alike, each from its first joint for as far as they stay alike.
pub(super) struct Twins {
    pub paths: [Vec<usize>; 2],
    pub fork: usize,
    /// Whether they are one pair of several that fan out from a joint on each side, as a spider's legs may.
    pub is_in_a_fan: bool,
}

impl<'a> Tree<'a> {
    pub fn new(clues: &'a Clues<'a>, skeleton: &'a Skeleton, poses: &'a [Matrices]) -> Self {
        let count = skeleton.joints().len();
        let mut is_bone = vec![false; count];
        for &joint in clues.body {
            for above in skeleton.chain_to_root(joint).skip(usize::from(is_prop(clues.model, joint))) {
                is_bone[above] = true;
            }
        }
        let mut tree = Self { clues, skeleton, poses, children: vec![Vec::new(); count], reaches: vec![0.0; count] };
        for &joint in skeleton.parents_first().iter().rev().filter(|&&joint| is_bone[joint]) {
            if let Some(parent) = skeleton.parent(joint) {
                tree.children[parent].insert(0, joint);
                tree.reaches[parent] = tree.reaches[parent].max(tree.length(joint) + tree.reaches[joint]);
            }
        }
        tree
    }

    /// In the first pose.
    pub fn place(&self, joint: usize) -> Vec3 {
        self.poses[0][joint].translation.into()
    }

    /// From a joint to its parent.
    pub fn length(&self, joint: usize) -> f32 {
        self.skeleton.parent(joint).map_or(0.0, |parent| self.place(joint).distance(self.place(parent)))
    }

    pub fn reach(&self, joint: usize) -> f32 {
        self.reaches[joint]
    }

    /// The mean over the poses of something that is read from the joints' places.
    pub fn mean(&self, read: impl Fn(&dyn Fn(usize) -> Vec3) -> f32) -> f32 {
        let each = self.poses.iter().map(|pose| read(&|joint| pose[joint].translation.into()));
        each.sum::<f32>() / self.poses.len() as f32
    }

    pub fn height(&self, joint: usize) -> f32 {
        self.mean(|place| place(joint).y)
    }

    /// `joint`, and the way from there to its furthest tip.
    pub fn longest_path(&self, joint: usize) -> Vec<usize> {
        let reach_through = |child: usize| self.length(child) + self.reaches[child];
        let next = |&above: &usize| {
            self.children[above].iter().copied().max_by(|&a, &b| reach_through(a).total_cmp(&reach_through(b)))
        };
        std::iter::successors(Some(joint), next).collect()
    }

    /// The joints below `top` on the way to `bottom`, with `bottom`.
    pub fn path_between(&self, top: usize, bottom: usize) -> Vec<usize> {
        let mut path: Vec<usize> = self.skeleton.chain_to_root(bottom).take_while(|&joint| joint != top).collect();
        path.reverse();
        path
    }

    /// Every pair that could be limbs. None lies within another.
    pub fn twins(&self) -> Vec<Twins> {
        let forks = || self.skeleton.parents_first().iter().copied().filter(|&joint| self.children[joint].len() > 1);
        let branches = forks().flat_map(|fork| &self.children[fork]).filter(|&&child| !self.children[child].is_empty());
        let shortest = SHORTEST_LIMB * branches.map(|&child| self.size_of(child)).fold(0.0, f32::max);
        let mut found: Vec<Twins> = Vec::new();
        for fork in forks() {
            if !found.iter().flat_map(|twins| &twins.paths).any(|path| self.skeleton.carries(path[0], fork)) {
                found.extend(self.twins_on(fork, shortest));
            }
        }
        found
    }

    /// A branch's reach without its first bone, which may lead from a root that is far from the body.
    fn size_of(&self, joint: usize) -> f32 {
        let beyond = self.children[joint].iter().map(|&child| self.reaches[child]).fold(0.0, f32::max);
        self.reaches[joint].min(2.0 * beyond)
    }

    fn twins_on(&self, fork: usize, shortest: f32) -> Vec<Twins> {
        let long = self.children[fork].iter().filter(|&&child| self.reaches[child] > shortest);
        let paths: Vec<Vec<usize>> = long.take(MOST_BRANCHES).map(|&child| self.longest_path(child)).collect();
        let mut candidates = Vec::new();
        for (index, first) in paths.iter().enumerate() {
            for second in &paths[index + 1..] {
                candidates.push((self.mismatch(first, second), first, second));
            }
        }
        candidates.retain(|&(mismatch, ..)| mismatch < MOST_MISMATCH);
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut found: Vec<Twins> = Vec::new();
        for (_, first, second) in candidates {
            let is_taken =
                found.iter().flat_map(|twins| &twins.paths).any(|path| [first[0], second[0]].contains(&path[0]));
            if is_taken {
                continue;
            }
            match self.fan(first[0]).zip(self.fan(second[0])) {
                Some((left, right)) if left.len() == right.len() => found.extend(self.fan_twins(&left, right, fork)),
                _ => found.extend(self.pair(first, second, fork)),
            }
        }
        found
    }

    fn pair(&self, first: &[usize], second: &[usize], fork: usize) -> Option<Twins> {
        let alike = self.joints_alike(first, second);
        (alike >= 2).then(|| Twins {
            paths: [first[..alike].to_vec(), second[..alike].to_vec()],
            fork,
            is_in_a_fan: false,
        })
    }

    /// The paths of the limbs that leave a joint, where there are three or more of about one length.
    fn fan(&self, joint: usize) -> Option<Vec<Vec<usize>>> {
        let is_long = |child: &&usize| self.reaches[**child] > FAN_SHARE * self.reaches[joint];
        let paths: Vec<Vec<usize>> =
            self.children[joint].iter().filter(is_long).map(|&child| self.longest_path(child)).collect();
        (3..=MOST_BRANCHES).contains(&paths.len()).then_some(paths)
    }

    fn fan_twins(&self, one_side: &[Vec<usize>], mut other_side: Vec<Vec<usize>>, fork: usize) -> Vec<Twins> {
        let mut found = Vec::new();
        for path in one_side {
            other_side.sort_by(|a, b| self.mismatch(path, b).total_cmp(&self.mismatch(path, a)));
            let twins = other_side.pop().and_then(|other| self.pair(path, &other, fork));
            found.extend(twins.map(|twins| Twins { is_in_a_fan: true, ..twins }));
        }
        found
    }

    /// Whether the clips never move a pair against the joint that it hangs from, as they may not a coat or wings.
    pub fn is_stiff(&self, twins: &Twins) -> bool {
        let path = &twins.paths[0];
        let tip_in = |pose: &Matrices| pose[twins.fork].inverse() * pose[path[path.len() - 1]];
        let Some(first) = self.clues.motion.first() else { return false };
        let moved = |pose: &Matrices| pose[twins.fork].matrix3 * (tip_in(pose).translation - tip_in(first).translation);
        self.clues.motion.iter().all(|pose| moved(pose).length() < STIFF_WITHIN * self.reaches[path[0]])
    }

    fn mismatch(&self, first: &[usize], second: &[usize]) -> f32 {
        let length_at = |path: &[usize], index: usize| path.get(index).map_or(0.0, |&joint| self.length(joint));
        let (mut difference, mut whole) = (0.0, 0.0);
        for index in 0..COMPARED_BONES {
            difference += (length_at(first, index) - length_at(second, index)).abs();
            whole += length_at(first, index).max(length_at(second, index));
        }
        difference / whole
    }

    fn joints_alike(&self, first: &[usize], second: &[usize]) -> usize {
        let least = 0.1 * self.reaches[first[0]];
        let are_alike = |&(&a, &b): &(&usize, &usize)| {
            (self.length(a) - self.length(b)).abs() < MOST_BONE_MISMATCH * self.length(a).max(self.length(b)).max(least)
        };
        1 + first.iter().zip(second).skip(1).take_while(are_alike).count()
    }
}

/// Whether a node only holds a rigid mesh for its parent, or a scale.
fn is_prop(model: &Model, node: usize) -> bool {
    let has_mesh = |node: usize| model.parts.iter().any(|part| part.node == node);
    let is_held = has_mesh(node) && !model.skeleton.parent(node).is_some_and(has_mesh) && !model.is_animated(node);
    model.skeleton.is_tip(node) && (is_held || model.scale_holders.values().any(|&holder| holder == node))
}
