//! One side of a retargeting: a skeleton with its parts, its T-pose and its feet.

use super::{foot::Foot, straighten};
use crate::{
    analysis::{
        body_plan::{BodyPlan, Matrices, Reading},
        posed,
    },
    clips::linkage::Linkage,
    import::model::{FileUnit, Model},
    math::plan::bearing,
    runtime::{body::Link, pose::Skeleton},
};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::FRAC_PI_2;

#[derive(Debug)]
pub struct Rig {
    /// The model's own.
    pub skeleton: Skeleton,
    pub(super) links: Vec<Link>,
    /// None for a model that stands on no legs.
    pub plan: Option<BodyPlan>,
    /// A biped stands straight with its arms out. An animal stands square, with its tail out. Two rigs in their T-poses look alike.
    pub t_pose: Matrices,
    /// The way that it faces there, as an angle about Y from +Z.
    pub facing: f32,
    /// One for each of the plan's legs, in their order.
    pub(super) feet: Vec<Foot>,
    /// Where its hips are over the ground at rest. None where its clips start anywhere, and face any way.
    pub(super) home: Option<Vec3>,
    pub(super) is_capture: bool,
    /// For each joint, whether a mesh follows it.
    pub(super) is_skinned: Vec<bool>,
}

impl Rig {
    pub fn new(model: &Model, reading: Option<Reading>) -> Self {
        let skeleton = model.skeleton.clone();
        let mut rig = Self {
            links: Vec::new(),
            plan: None,
            t_pose: posed(&skeleton, None, 0.0),
            facing: 0.0,
            feet: Vec::new(),
            home: None,
            is_capture: model.unit == FileUnit::Unstated,
            is_skinned: vec![false; skeleton.joints().len()],
            skeleton,
        };
        let Some(reading) = reading else { return rig };
        if let Some(rest) = &reading.rest {
            let place = &|joint: usize| rest[joint].translation.into();
            rig.facing = (bearing(reading.plan.forward(place).xz()) / FRAC_PI_2).round() * FRAC_PI_2;
            rig.home = (!rig.is_capture).then(|| reading.plan.centre(place).with_y(0.0));
        }
        let linkage = Linkage::new(&model.skeleton, &reading.links);
        rig.t_pose = straighten::t_pose(model, &reading, &linkage, rig.turn());
        rig.feet =
            reading.plan.legs.iter().flatten().map(|leg| Foot::of(model, &reading, &linkage.linked, leg)).collect();
        rig.is_skinned = reading.vertices.iter().map(|vertices| !vertices.is_empty()).collect();
        Self { links: reading.links, plan: Some(reading.plan), ..rig }
    }

    /// From facing +Z to facing as it does.
    pub fn turn(&self) -> Quat {
        Quat::from_rotation_y(self.facing)
    }

    /// Where its hips are over the ground when it stands in place.
    pub fn home(&self) -> Vec2 {
        self.home.unwrap_or_default().xz()
    }

    pub(super) fn place(&self, joint: usize) -> Vec3 {
        self.t_pose[joint].translation.into()
    }

    /// The mean of its legs' thighs and shins together, in its own units. It is zero with no legs.
    pub fn leg_length(&self) -> f32 {
        self.feet.iter().map(|foot| foot.leg_length).sum::<f32>() / self.feet.len().max(1) as f32
    }

    /// The height of each foot above the ground, in its own units.
    pub fn foot_heights<'a>(&'a self, pose: &'a Matrices) -> impl Iterator<Item = f32> + 'a {
        self.feet.iter().map(|foot| foot.height(pose))
    }

    /// The skeleton in which each loose joint hangs from the bone that it follows.
    pub fn linked(&self) -> Skeleton {
        Linkage::new(&self.skeleton, &self.links).linked
    }
}
