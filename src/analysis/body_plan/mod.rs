//! A skeleton's legs, arms, fingers and trunk, from its shape. Names and VRM's humanoid table are hints.
//!
//! Limbs are branches that have a twin with the same bone lengths, which holds in any pose and for any joint axes. Poses
//! then tell which of them stand on the ground, and which way is ahead.

mod hand;
mod hints;
mod limb;
mod loose;
mod plan;
mod tree;
mod trunk;

pub use limb::Limb;
pub use plan::BodyPlan;
pub use tree::Matrices;

use super::{
    gait::{links::linked, mesh_ends::vertices_by_bone},
    posed,
};
use crate::{import::model::Model, runtime::body::Link};
use glam::{Affine3A, Vec3};
use hints::Hints;
use std::f32::consts::FRAC_PI_2;
use tree::{Clues, Tree};

/// A model's clips are looked at in this many poses.
const MOTION_POSES: u16 = 240;

/// A body's parts, and what they were read from.
#[derive(Debug)]
pub struct Reading {
    pub plan: BodyPlan,
    /// The joints that follow a bone which is not their parent. The plan is of the skeleton with these links made.
    pub(crate) links: Vec<Link>,
    /// The pose that the body was built in, stood upright. A BVH's zero pose and a clip's first frame may be none.
    pub rest: Option<Matrices>,
    /// Poses from all over `clips`.
    pub motion: Vec<Matrices>,
    /// For each joint, the vertices that follow it, in its own space.
    pub vertices: Vec<Vec<Vec3>>,
}

impl Reading {
    /// None for a model that stands on no pair of legs. `body` has the joints that carry something visible, `known` the
    /// links that its walk shows, and `clips` those of its clips that best show how it stands.
    pub(crate) fn of(model: &Model, body: &[usize], known: &[Link], clips: &[usize]) -> Option<Self> {
        let motion = motion_poses(model, clips);
        let clues = Clues { model, hints: Hints::of(model), vertices: vertices_by_bone(model), body, motion: &motion };
        let rest = posed(&model.skeleton, None, 0.0);
        let lying = rest.iter().map(|&joint| Affine3A::from_rotation_x(-FRAC_PI_2) * joint).collect();
        let rests: Vec<Matrices> = [Some(rest.clone()), bind_pose(model), Some(lying)].into_iter().flatten().collect();
        let any_poses = if motion.is_empty() { std::slice::from_ref(&rest) } else { &motion };

        let mut found = None;
        for links in [known.to_vec(), loose::by_names(&clues, &rest)] {
            let moving = read(&clues, &links, any_poses, false);
            // A pose that had to be stood up is believed only if it stands on the legs that the clips do.
            let is_believed = |index: usize, at_rest: &Self| {
                let moving = moving.as_ref().filter(|_| index > 0 && !motion.is_empty());
                moving.is_none_or(|moving| moving.plan.stands_as(&at_rest.plan))
            };
            let at_rest = rests.iter().enumerate().find_map(|(index, rest)| {
                read(&clues, &links, std::slice::from_ref(rest), true).filter(|at_rest| is_believed(index, at_rest))
            });
            let read = at_rest.or(moving);
            let has_more = |new: &Self| {
                found.as_ref().is_none_or(|old: &Self| new.plan.pairs().count() > old.plan.pairs().count())
            };
            found = read.filter(has_more).or(found);
        }
        let vertices = clues.vertices;
        found.map(|found| Self { motion, vertices, ..found })
    }
}

/// The plan as `poses` show it. One that is to be the rest must look like it.
fn read(clues: &Clues<'_>, links: &[Link], poses: &[Matrices], is_rest: bool) -> Option<Reading> {
    let mut links = links.to_vec();
    let skeleton = linked(&clues.model.skeleton, &links);
    let tree = Tree::new(clues, &skeleton, poses);
    let plan = BodyPlan::of(&tree).filter(|plan| !is_rest || plan.stands_at_rest(&tree))?;
    links.extend(loose::by_nearness(&tree, &plan));
    // A foot that was loose is now part of its leg.
    let plan = BodyPlan::of(&Tree::new(clues, &linked(&clues.model.skeleton, &links), poses)).unwrap_or(plan);
    Some(Reading { plan, links, rest: is_rest.then(|| poses[0].clone()), motion: Vec::new(), vertices: Vec::new() })
}

fn motion_poses(model: &Model, clips: &[usize]) -> Vec<Matrices> {
    const GOLDEN_RATIO: f32 = 0.618_034;
    let pose = |(step, &clip): (u16, &usize)| {
        let clip = &model.clips[clip];
        posed(&model.skeleton, Some(clip), clip.duration() * (f32::from(step) * GOLDEN_RATIO).fract())
    };
    let poses = (0..MOTION_POSES).zip(clips.iter().cycle()).map(pose);
    poses.filter(|pose| pose.iter().all(|joint| joint.is_finite())).collect()
}

/// The pose that the first skin was bound in. The joints that it does not use are as they rest on their parents.
fn bind_pose(model: &Model) -> Option<Matrices> {
    let (skeleton, skin) = (&model.skeleton, model.skins.first()?);
    let mut pose = vec![Affine3A::IDENTITY; skeleton.joints().len()];
    for &joint in skeleton.parents_first() {
        let parent = skeleton.parent(joint).map_or(Affine3A::IDENTITY, |parent| pose[parent]);
        let bound = skin.joints.iter().position(|&own| own == joint).map(|slot| skin.joint_from_mesh[slot].inverse());
        pose[joint] = bound.unwrap_or(parent * skeleton.joints()[joint].rest.matrix());
    }
    pose.iter().all(|joint| joint.is_finite()).then_some(pose)
}
