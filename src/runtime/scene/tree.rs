//! A skeleton at rest, from either side, in the one form that matching needs.

use crate::runtime::pose::{Pose, Skeleton};
use glam::{Affine3A, Vec3};

pub(super) struct RestTree {
    /// See [`name_key`].
    pub keys: Vec<String>,
    pub parents: Vec<Option<usize>>,
    /// To the model's space, or to skeleton space.
    pub matrices: Vec<Affine3A>,
}

/// A name's letters and digits in lower case, since importers change the rest.
pub fn name_key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl RestTree {
    pub fn of(skeleton: &Skeleton) -> Self {
        let mut matrices = Vec::new();
        Pose::rest(skeleton).model_matrices(skeleton, &mut matrices);
        Self {
            keys: skeleton.joints().iter().map(|joint| name_key(&joint.name)).collect(),
            parents: skeleton.joints().iter().map(|joint| joint.parent).collect(),
            matrices,
        }
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.keys.len()
    }

    pub fn place(&self, index: usize) -> Vec3 {
        self.matrices[index].translation.into()
    }

    /// To its parent's space.
    pub fn local(&self, index: usize) -> Affine3A {
        self.parents[index].map_or(Affine3A::IDENTITY, |parent| self.matrices[parent].inverse()) * self.matrices[index]
    }

    /// Itself, its parent, and so on up.
    pub fn chain(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&own| self.parents[own])
    }

    /// How many it carries, itself included.
    pub fn carried(&self, index: usize) -> usize {
        self.all().filter(|&other| self.chain(other).any(|own| own == index)).count()
    }

    /// The length of the longest line of its descendants that are all at its own place.
    pub fn stacked(&self, index: usize) -> usize {
        let is_stacked = |&child: &usize| self.parents[child] == Some(index) && self.place(child) == self.place(index);
        self.all().filter(is_stacked).map(|child| 1 + self.stacked(child)).max().unwrap_or(0)
    }

    pub fn parents_first(&self) -> Vec<usize> {
        let mut order: Vec<usize> = self.all().collect();
        order.sort_by_cached_key(|&index| self.chain(index).count());
        order
    }

    /// The only one that has this key.
    pub fn find(&self, key: &str) -> Option<usize> {
        let mut found = self.all().filter(|&index| self.keys[index] == key);
        found.next().filter(|_| found.next().is_none())
    }
}
