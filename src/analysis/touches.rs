//! Which joints touch the ground in an in-place clip, when, and which way the ground passes under them.

use super::{extent::Extent, posed};
use crate::runtime::pose::{Clip, Skeleton};
use glam::Vec3;

const STEPS: usize = 240;

/// As shares of the model's height: how near the floor a joint must come to be a foot, and how near its own lowest
/// it must be to touch.
const FOOT_HEIGHT: f32 = 0.12;
const TOUCH_HEIGHT: f32 = 0.006;

#[derive(Clone, Debug, Default)]
pub struct Touches {
    feet: Vec<Foot>,
    /// How far the character would travel in a cycle to keep its feet still, in model units, or none where it stays
    /// put. It is a rough figure, good for a direction.
    pub stride: Option<Vec3>,
}

#[derive(Clone, Debug)]
struct Foot {
    /// In model space, at even steps from the clip's start to its end.
    path: Vec<Vec3>,
    touches_below: f32,
    /// Whether it bears weight from each step to the next.
    is_down: Vec<bool>,
}

impl Foot {
    fn find_touches(&mut self, stride: Option<Vec3>) {
        // A foot that skims the ground on its way forward bears no weight.
        let swings = |step: usize| {
            let pushed = (self.path[step % STEPS] - self.path[step % STEPS + 1]) * STEPS as f32;
            stride.is_some_and(|stride| pushed.dot(stride) < 0.3 * stride.length_squared())
        };
        let is_low = |step: usize| self.path[step % STEPS].y <= self.touches_below;
        let touches = |step: usize| is_low(step) && !swings(step);
        // A keyframed foot wobbles, so a short lift between two touches is one touch.
        let is_bridged = |step: usize| {
            let to_touch = |steps: &mut dyn Iterator<Item = usize>| {
                steps.take(STEPS / 5).take_while(|&near| !swings(near)).any(touches)
            };
            to_touch(&mut (step..)) && to_touch(&mut (0..=step + STEPS).rev())
        };
        self.is_down = (0..STEPS).map(is_bridged).collect();
    }
}

impl Touches {
    /// `extent` is the model's, in a pose that stands on the ground.
    pub fn measure(skeleton: &Skeleton, body: &[usize], clip: &Clip, extent: Extent) -> Self {
        let poses: Vec<_> =
            (0..=STEPS).map(|step| posed(skeleton, Some(clip), clip.duration() * step as f32 / STEPS as f32)).collect();
        let mut lowest = vec![f32::INFINITY; skeleton.joints().len()];
        for &joint in body {
            lowest[joint] = poses.iter().map(|pose| pose[joint].translation.y).fold(f32::INFINITY, f32::min);
        }
        let height = extent.size().y;
        // Of an ankle and its toe, only the lower leaves marks.
        let mut is_foot: Vec<bool> = lowest.iter().map(|&y| y < extent.min.y + FOOT_HEIGHT * height).collect();
        for joint in (0..lowest.len()).filter(|&joint| lowest[joint].is_finite()) {
            for above in skeleton.chain_to_root(joint).skip(1) {
                is_foot[above] &= lowest[above] < lowest[joint] + TOUCH_HEIGHT * height;
            }
        }
        let foot = |joint: usize| Foot {
            path: poses.iter().map(|pose| pose[joint].translation.into()).collect(),
            touches_below: lowest[joint] + TOUCH_HEIGHT * height,
            is_down: Vec::new(),
        };
        let mut touches =
            Self { feet: (0..lowest.len()).filter(|&joint| is_foot[joint]).take(64).map(foot).collect(), stride: None };
        touches.stride = Some(touches.rough_stride()).filter(|stride| stride.length() > 0.25 * extent.longest_side());
        touches.feet.iter_mut().for_each(|foot| foot.find_touches(touches.stride));
        touches
    }

    pub fn feet(&self) -> usize {
        self.feet.len()
    }

    /// Where a foot is in model space at `phase` of the clip, if it touches the ground then.
    pub fn at(&self, foot: usize, phase: f32) -> Option<Vec3> {
        let foot = self.feet.get(foot)?;
        let place = phase.clamp(0.0, 1.0) * STEPS as f32;
        let step = (place as usize).min(STEPS - 1);
        foot.is_down[step].then(|| foot.path[step].lerp(foot.path[step + 1], place - step as f32))
    }

    fn rough_stride(&self) -> Vec3 {
        // The lower part of each foot's path is used, since a keyframed foot seldom lies flat.
        let low_steps = self.feet.iter().flat_map(|foot| {
            let highest = foot.path.iter().map(|point| point.y).fold(f32::NEG_INFINITY, f32::max);
            let limit = foot.touches_below + 0.15 * (highest - foot.touches_below).max(0.0);
            foot.path.windows(2).filter(move |pair| pair[0].y.max(pair[1].y) <= limit).map(|pair| pair[0] - pair[1])
        });
        let (sum, count) = low_steps.fold((Vec3::ZERO, 0.0_f32), |(sum, count), step| (sum + step, count + 1.0));
        sum.with_y(0.0) * STEPS as f32 / count.max(1.0)
    }
}
