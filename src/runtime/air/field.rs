//! A preset's currents as segments that can be searched.

use crate::{
    math::{
        closest,
        tree::{Bounds, Tree},
    },
    preset::{Air, PresetError, air::Node},
};
use glam::Vec3;

#[derive(Debug)]
pub(super) struct Field {
    pub settings: Air,
    /// Each current's segments stand together, in order.
    pub segments: Vec<Segment>,
    tree: Tree,
    /// For each current: its last segment, unless it is a loop or has none.
    spouts: Vec<Option<usize>>,
}

#[derive(Debug)]
pub(super) struct Segment {
    pub current: usize,
    pub ends: [Node; 2],
    pub direction: Vec3,
    pub length: f32,
    pub next: Option<usize>,
    /// From its start to the spout, which for a loop is infinitely far.
    pub to_spout: f32,
    /// The largest radius of its current.
    pub widest: f32,
}

/// Where a moving rider comes within reach of a segment.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub segment: usize,
    /// The rider's place when it is nearest, and its distance then.
    pub position: Vec3,
    pub distance: f32,
}

impl Segment {
    /// How far along the segment's line `point` is, and what leads from there to it.
    pub fn locate(&self, point: Vec3) -> (f32, Vec3) {
        let from_start = point - self.ends[0].position;
        let along = from_start.dot(self.direction);
        (along, from_start - self.direction * along)
    }

    pub fn speed(&self, along: f32) -> f32 {
        self.ends[0].speed + (self.ends[1].speed - self.ends[0].speed) * (along / self.length).clamp(0.0, 1.0)
    }

    fn radius(&self, share: f32) -> f32 {
        self.ends[0].radius + (self.ends[1].radius - self.ends[0].radius) * share
    }

    fn line(&self) -> [Vec3; 2] {
        self.ends.map(|node| node.position)
    }
}

impl Field {
    pub fn new(settings: &Air) -> Result<Self, PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        let (mut segments, mut spouts) = (Vec::new(), Vec::new());
        for (current, drawn) in settings.currents.iter().enumerate() {
            let (path, first) = (drawn.path(settings.tolerance), segments.len());
            let widest = path.iter().map(|node| node.radius).fold(0.0, f32::max);
            for pair in path.windows(2) {
                let (direction, length) = (pair[1].position - pair[0].position).normalize_and_length();
                segments.push(Segment {
                    current,
                    ends: [pair[0], pair[1]],
                    direction,
                    length,
                    next: Some(segments.len() + 1),
                    to_spout: 0.0,
                    widest,
                });
            }
            let mut to_spout = if drawn.closed { f32::INFINITY } else { 0.0 };
            for segment in segments[first..].iter_mut().rev() {
                to_spout += segment.length;
                segment.to_spout = to_spout;
            }
            segments[first..].last_mut().into_iter().for_each(|last| last.next = drawn.closed.then_some(first));
            spouts.push((segments.len() > first && !drawn.closed).then(|| segments.len() - 1));
        }
        let reach = |segment: &Segment| segment.radius(0.0).max(segment.radius(1.0)) + settings.rider_radius as f32;
        let tree = Tree::new(segments.iter().map(|segment| Bounds::around(&segment.line(), reach(segment))));
        Ok(Self { settings: settings.without_authoring(), segments, tree, spouts })
    }

    /// Each segment that a rider comes within reach of on its way along `sweep`. There is no air beyond a spout.
    pub fn touches(&self, sweep: [Vec3; 2]) -> impl Iterator<Item = Touch> {
        let swept = Bounds::around(&sweep, 0.0);
        self.tree.find(move |bounds| bounds.meets(&swept)).filter_map(move |index| {
            let segment = &self.segments[index];
            let [on_sweep, share] = closest::between_segments(sweep, segment.line());
            let position = sweep[0].lerp(sweep[1], on_sweep);
            let distance = position.distance(segment.line()[0].lerp(segment.line()[1], share));
            let is_past_spout =
                segment.next.is_none() && sweep.iter().all(|&point| segment.locate(point).0 > segment.length);
            (distance <= segment.radius(share) + self.settings.rider_radius as f32 && !is_past_spout).then_some(Touch {
                segment: index,
                position,
                distance,
            })
        })
    }

    /// Whether `point` is in line with a current's spout, from where a rider would fall back into it.
    pub fn is_over_spout(&self, current: usize, point: Vec3) -> bool {
        self.spouts[current].map(|last| &self.segments[last]).is_some_and(|last| {
            let (along, across) = last.locate(point);
            along >= last.length && across.length() <= last.widest + self.settings.rider_radius as f32
        })
    }
}
