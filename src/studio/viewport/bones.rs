//! A skeleton drawn over a figure. A bone is widest near the joint that turns it, and points at that joint's child.

use super::View;
use crate::runtime::pose::Skeleton;
use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke};
use glam::Affine3A;

/// In points: how near a click must be.
const JOINT_GRIP: f32 = 6.0;
const BONE_GRIP: f32 = 32.0;

/// Some of a skeleton's joints, on the screen.
pub struct Bones {
    joints: Vec<(usize, Pos2)>,
    bones: Vec<Bone>,
}

struct Bone {
    joint: usize,
    head: Pos2,
    tail: Pos2,
}

impl Bone {
    fn distance_to(&self, at: Pos2) -> f32 {
        let along = self.tail - self.head;
        let share = ((at - self.head).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        self.head.lerp(self.tail, share).distance(at)
    }
}

impl Bones {
    /// `shown` is in ascending order.
    pub fn of(view: &View, skeleton: &Skeleton, world_from_joint: &[Affine3A], shown: &[usize]) -> Self {
        let place = |joint: usize| view.project(world_from_joint[joint].translation.into());
        let joints: Vec<(usize, Pos2)> = shown.iter().filter_map(|&joint| Some((joint, place(joint)?))).collect();
        let bone_to = |&(child, tail): &(usize, Pos2)| {
            let joint = skeleton.parent(child).filter(|parent| shown.binary_search(parent).is_ok())?;
            Some(Bone { joint, head: place(joint)?, tail })
        };
        Self { bones: joints.iter().filter_map(bone_to).collect(), joints }
    }

    pub fn draw(&self, painter: &Painter, colour_of: impl Fn(usize) -> Color32) {
        for &Bone { joint, head, tail } in self.bones.iter().filter(|bone| bone.head.distance(bone.tail) > 2.0) {
            let (colour, waist) = (colour_of(joint), head.lerp(tail, 0.2));
            let across = (tail - head).normalized().rot90() * (0.09 * head.distance(tail)).clamp(1.5, 6.0);
            let corners = vec![head, waist + across, tail, waist - across];
            painter.add(Shape::convex_polygon(corners, colour.gamma_multiply(0.4), Stroke::new(1.0, colour)));
        }
        for &(joint, at) in &self.joints {
            painter.circle(at, 2.5, colour_of(joint), Stroke::new(0.8, Color32::from_black_alpha(170)));
        }
    }

    /// The joint that is under a place on the screen, or else the one that turns the nearest bone.
    pub fn pick(&self, at: Pos2) -> Option<usize> {
        let nearest = |gaps: Vec<(usize, f32)>, grip: f32| {
            gaps.into_iter().filter(|&(_, gap)| gap < grip).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(joint, _)| joint)
        };
        let to_joints = || self.joints.iter().map(|&(joint, place)| (joint, place.distance(at)));
        let to_bones = self.bones.iter().map(|bone| (bone.joint, bone.distance_to(at)));
        nearest(to_joints().collect(), JOINT_GRIP).or_else(|| nearest(to_joints().chain(to_bones).collect(), BONE_GRIP))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::pos2;

    #[test]
    fn a_click_on_a_bone_picks_the_joint_that_turns_it() {
        let [hip, knee, ankle] = [0.0, 100.0, 200.0].map(|y| pos2(0.0, y));
        let bones = Bones {
            joints: vec![(0, hip), (1, knee), (2, ankle)],
            bones: vec![Bone { joint: 0, head: hip, tail: knee }, Bone { joint: 1, head: knee, tail: ankle }],
        };
        let picks = [pos2(3.0, 85.0), pos2(3.0, 97.0), pos2(0.0, 215.0), pos2(60.0, 50.0)].map(|at| bones.pick(at));
        assert_eq!(picks, [Some(0), Some(1), Some(2), None]);
    }
}
