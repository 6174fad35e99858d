//! What the legs hang from.

use super::{feet::Foot, heights::Heights, links, sampled::SampledClip};
use crate::runtime::pose::Skeleton;
use glam::Vec3;

/// Hips that tip further than this from how they start roll or fall.
const GREATEST_TILT_DEGREES: f32 = 70.0;
/// So does a body whose highest joint comes down to this share of the height that it starts at.
const LOWEST_HEAD: f32 = 0.35;
/// That joint may be a tail that swings, so all the rest must come down to this share too.
const LOWEST_TOP: f32 = 0.7;

pub struct Trunk {
    /// The lowest joint that carries every foot.
    hips: Option<usize>,
    /// The joints that go along with the body: the hips, or each leg's top where the hips do not hold the legs.
    pub joints: Vec<usize>,
}

/// The lowest joint that all the feet hang from.
fn hips(skeleton: &Skeleton, feet: &[Foot]) -> Option<usize> {
    let carries_all =
        |&joint: &usize| feet.iter().all(|foot| foot.joint != joint && skeleton.carries(joint, foot.joint));
    skeleton.chain_to_root(feet.first()?.joint).find(carries_all)
}

impl Trunk {
    pub fn of(sampled: &SampledClip, skeleton: &Skeleton, body: &[usize], feet: &[Foot], height: f32) -> Self {
        if let [] | [_] = feet {
            // With no fork of legs to go by, it is the topmost joint of the body.
            let start = feet.first().map(|foot| foot.joint).or(body.first().copied()).unwrap_or(0);
            let top = skeleton.chain_to_root(start).filter(|joint| body.contains(joint)).last().unwrap_or(start);
            return Self { hips: Some(top), joints: vec![top] };
        }
        let hips = hips(skeleton, feet);
        let top_of = |foot: &Foot| skeleton.chain_to_root(foot.joint).take_while(|&above| Some(above) != hips).last();
        let tops: Vec<usize> = feet.iter().filter_map(top_of).collect();
        let holds_a_leg = tops.iter().any(|&top| !links::is_loose(sampled, skeleton, top, height));
        Self { hips, joints: hips.filter(|_| holds_a_leg).map_or(tops, |hips| vec![hips]) }
    }

    pub fn place(&self, sampled: &SampledClip, frame: usize) -> Vec3 {
        self.joints.iter().map(|&joint| sampled.place(frame, joint)).sum::<Vec3>() / self.joints.len() as f32
    }

    /// How high above the floor the limb of `foot` joins the others.
    pub fn limb_top(&self, sampled: &SampledClip, skeleton: &Skeleton, foot: Foot) -> f32 {
        let lowest = sampled.lowest(foot.joint);
        let limb = skeleton.chain_to_root(foot.joint).take_while(|&above| Some(above) != self.hips);
        limb.map(|joint| sampled.mean_height(joint)).fold(lowest, f32::max) - lowest
    }

    /// Whether the body rolls over or falls down. Its feet may sweep the ground meanwhile, as a walk's do.
    pub fn tumbles(&self, sampled: &SampledClip, body: &[usize], heights: &Heights) -> bool {
        self.hips.is_some_and(|hips| tips_over(sampled, hips)) || head_comes_down(sampled, body, heights.floor)
    }
}

fn tips_over(sampled: &SampledClip, hips: usize) -> bool {
    let own_up = sampled.matrix(0, hips).inverse().transform_vector3(Vec3::Y);
    let tilt = |frame: usize| sampled.matrix(frame, hips).transform_vector3(own_up).angle_between(Vec3::Y);
    (0..=sampled.steps).any(|frame| tilt(frame) > GREATEST_TILT_DEGREES.to_radians())
}

fn head_comes_down(sampled: &SampledClip, body: &[usize], floor: f32) -> bool {
    let at_start = |joint: usize| sampled.place(0, joint).y;
    let head = body.iter().copied().max_by(|&a, &b| at_start(a).total_cmp(&at_start(b)));
    let Some(head) = head else { return false };
    let share = |frame: usize, joint: usize| (sampled.place(frame, joint).y - floor) / (at_start(head) - floor);
    (0..=sampled.steps)
        .any(|frame| share(frame, head) < LOWEST_HEAD && body.iter().all(|&joint| share(frame, joint) < LOWEST_TOP))
}
