//! A tree of named joints.

use super::{PoseError, Transform, unit_rotation};

/// One node of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// What presets call it.
    pub name: String,
    /// Its parent's index. A parent may come later in the list than its child.
    pub parent: Option<usize>,
    /// Its transform where no clip drives it.
    pub rest: Transform,
}

impl Joint {
    /// A joint for [`Skeleton::new`].
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest }
    }
}

/// Joints with their parents and rest transforms.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    joints: Vec<Joint>,
    /// The joints' own again, close together for walking up.
    parents: Vec<Option<usize>>,
    parents_first: Vec<usize>,
}

impl Skeleton {
    /// Checks that the joints form trees. They keep their order.
    pub fn new(mut joints: Vec<Joint>) -> Result<Self, PoseError> {
        let mut children = vec![Vec::new(); joints.len()];
        let mut pending = Vec::new();
        for (index, joint) in joints.iter_mut().enumerate().rev() {
            let rest = &mut joint.rest;
            if !rest.is_finite() {
                return Err(PoseError::NotFinite);
            }
            rest.rotation = unit_rotation(rest.rotation);
            match joint.parent {
                None => pending.push(index),
                Some(parent) => {
                    children.get_mut(parent).ok_or_else(|| PoseError::BadParent(joint.name.clone()))?.push(index);
                }
            }
        }
        let mut parents_first = Vec::with_capacity(joints.len());
        while let Some(index) = pending.pop() {
            parents_first.push(index);
            pending.append(&mut children[index]);
        }
        // Children that no root has reached hang from a cycle.
        match children.iter().flatten().next() {
            Some(&stranded) => Err(PoseError::BadParent(joints[stranded].name.clone())),
            None => Ok(Self { parents: joints.iter().map(|joint| joint.parent).collect(), joints, parents_first }),
        }
    }

    #[cfg(feature = "tools")]
    pub(crate) fn empty() -> Self {
        Self { joints: Vec::new(), parents: Vec::new(), parents_first: Vec::new() }
    }

    /// The joints, in the order that they were given.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The index of the first joint with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name)
    }

    #[inline]
    pub(crate) fn parent(&self, joint: usize) -> Option<usize> {
        *self.parents.get(joint)?
    }

    /// Every joint, depth first, each after its parent.
    pub(crate) fn parents_first(&self) -> &[usize] {
        &self.parents_first
    }

    /// `joint` and every joint below it.
    #[cfg(feature = "tools")]
    pub(crate) fn subtree(&self, joint: usize) -> impl Iterator<Item = usize> {
        let from_joint = self.parents_first.iter().copied().skip_while(move |&other| other != joint);
        from_joint.take_while(move |&other| self.carries(joint, other))
    }

    /// Whether `other` is `joint`, or below it.
    #[cfg(feature = "tools")]
    pub(crate) fn carries(&self, joint: usize, other: usize) -> bool {
        self.chain_to_root(other).any(|above| above == joint)
    }

    /// Whether no joint hangs from `joint`.
    #[cfg(feature = "tools")]
    pub(crate) fn is_tip(&self, joint: usize) -> bool {
        self.joints().iter().all(|other| other.parent != Some(joint))
    }

    /// `joint`, its parent, and so on up.
    pub(crate) fn chain_to_root(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&below| self.parent(below))
    }
}
