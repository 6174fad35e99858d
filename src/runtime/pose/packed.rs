//! A clip laid out for speed: four joints to a vector, one timeline for all tracks, and no keys for what holds still.

use super::{Clip, Pose, Skeleton, Transform};
use glam::Vec4;
use std::sync::{Arc, OnceLock};

/// A span is cut in two where a straight line misses the source by more than this: in a quaternion's parts, in a scale, or
/// as a share of the longest translation of its joint.
const TOLERANCE: f32 = 4e-5;

/// No span is cut shorter, in seconds.
const SHORTEST_SPAN: f32 = 1e-3;

/// A span is looked up in a table, which has this many slots for each.
const SLOTS_PER_SPAN: usize = 2;

/// Spans times joints. Packing more would take seconds and hundreds of megabytes, so such a clip is sampled as it is.
const MOST_PACKED: usize = 1_000_000;

/// One vector for each of x, y, z and perhaps w, with a lane for each of four joints.
pub(super) type Lanes<const N: usize> = [Vec4; N];

/// One property of all joints, in groups of four.
#[derive(Debug)]
pub(super) struct Channel<const N: usize> {
    /// The groups that hold still, with their values.
    pub held: Vec<(usize, Lanes<N>)>,
    /// The groups that move.
    pub moving: Vec<usize>,
    /// Span by span, for each moving group: its value at the start, and its change by the end.
    keys: Vec<[Lanes<N>; 2]>,
}

impl<const N: usize> Channel<N> {
    /// `ends` has each span's groups at its start and its end.
    fn new(ends: &[[Vec<Lanes<N>>; 2]], slack: impl Fn(usize) -> Vec4) -> Self {
        let first = &ends[0][0];
        let holds = |&group: &usize| {
            let is_near = |lanes: &Lanes<N>| {
                (0..N).all(|axis| (lanes[axis] - first[group][axis]).abs().cmple(slack(group)).all())
            };
            ends.as_flattened().iter().all(|groups| is_near(&groups[group]))
        };
        let (held, moving): (Vec<usize>, Vec<usize>) = (0..first.len()).partition(holds);
        let key = |[from, to]: &[Vec<Lanes<N>>; 2], group: usize| {
            [from[group], std::array::from_fn(|axis| to[group][axis] - from[group][axis])]
        };
        let keys = ends.iter().flat_map(|span| moving.iter().map(move |&group| key(span, group))).collect();
        Self { held: held.into_iter().map(|group| (group, first[group])).collect(), moving, keys }
    }

    pub fn group_count(&self) -> usize {
        self.held.len() + self.moving.len()
    }

    /// Each moving group, with its value at `share` of a span.
    #[inline(always)]
    pub fn at(&self, span: usize, share: Vec4) -> impl Iterator<Item = (usize, Lanes<N>)> {
        let keys = &self.keys[span * self.moving.len()..][..self.moving.len()];
        let value = move |[from, change]: &[Lanes<N>; 2]| std::array::from_fn(|axis| from[axis] + change[axis] * share);
        self.moving.iter().copied().zip(keys.iter().map(value))
    }
}

#[derive(Debug)]
pub(super) struct Packed {
    /// When each span starts, and one over its length. The last has none, and holds the clip's end.
    spans: Vec<(f32, f32)>,
    /// The clip's time is cut into even slots, and this has the span that each starts in.
    first_spans: Vec<usize>,
    slots_per_second: f32,
    pub rotations: Channel<4>,
    /// These two are differences from rest, and a group that has none is left out.
    pub translations: Channel<3>,
    pub scales: Channel<3>,
}

impl Packed {
    /// The span that a time is in, and how far through it. The time is clamped to the clip.
    pub fn locate(&self, time: f32) -> (usize, Vec4) {
        let slot = ((time * self.slots_per_second) as u32 as usize).min(self.first_spans.len() - 1);
        let first = self.first_spans[slot];
        // Unless keys are crowded there, a slot reaches into two spans at most.
        let span = match &self.spans[first..] {
            [own, next, after, ..] if own.0 <= time && time < after.0 => first + usize::from(time >= next.0),
            _ => self.spans.partition_point(|span| span.0 <= time).saturating_sub(1),
        };
        let (start, per_second) = self.spans[span];
        let share = (time - start) * per_second;
        (span, Vec4::splat(if share > 0.0 { share } else { 0.0 }))
    }
}

/// A [`Clip`] prepared for a [`Mixer`](super::Mixer). A clone shares the keys.
///
/// It keeps the clip's steps, and follows its curves to about 0.005° a joint. A joint that the clip does not drive is at rest.
#[derive(Clone, Debug)]
pub struct PackedClip {
    pub(super) keys: Arc<Keys>,
}

#[derive(Debug)]
pub(super) enum Keys {
    Packed(Box<Packed>),
    /// A clip that is past [`MOST_PACKED`].
    Source(Clip),
}

/// A clip that is packed when it is first played. Its clones share that.
#[derive(Clone, Debug)]
pub(crate) struct LazyClip {
    pub source: Clip,
    packed: Arc<OnceLock<PackedClip>>,
}

impl LazyClip {
    pub fn new(source: Clip) -> Self {
        Self { source, packed: Arc::default() }
    }

    #[cfg(feature = "tools")]
    pub fn named(&self, name: &str) -> Self {
        Self { source: self.source.named(name), packed: self.packed.clone() }
    }

    /// `skeleton` is the one that the clip is for.
    pub fn packed(&self, skeleton: &Skeleton) -> PackedClip {
        self.packed.get_or_init(|| PackedClip::new(skeleton, &self.source)).clone()
    }
}

/// One of each joint's vectors, in groups. The last group is filled up with `spare`.
pub(super) fn grouped<const N: usize>(
    joints: &[Transform],
    spare: Vec4,
    value: impl Fn(usize, &Transform) -> Vec4,
) -> Vec<Lanes<N>> {
    let group = |first: usize| {
        let values: [Vec4; 4] =
            std::array::from_fn(|lane| joints.get(first + lane).map_or(spare, |own| value(first + lane, own)));
        std::array::from_fn(|axis| Vec4::from(values.map(|value| value[axis])))
    };
    (0..joints.len()).step_by(4).map(group).collect()
}

struct Packer<'a> {
    skeleton: &'a Skeleton,
    clip: &'a Clip,
    /// How far each joint's translation may be off.
    slack: Vec<f32>,
}

impl Packer<'_> {
    fn locals(&self, time: f32) -> Vec<Transform> {
        let mut pose = Pose::rest(self.skeleton);
        self.clip.sample(time, &mut pose);
        pose.locals
    }

    /// The pose at a span's start, and as it nears its end. A step at the end belongs to the next span.
    fn ends(&self, [from, to]: [f32; 2]) -> [Vec<Transform>; 2] {
        let start = self.locals(from);
        let mut pose = Pose { locals: start.clone() };
        if to > from {
            self.clip.sample_before(to, &mut pose);
        }
        let mut end = pose.locals;
        for (end, start) in end.iter_mut().zip(&start) {
            end.rotation *= 1_f32.copysign(start.rotation.dot(end.rotation));
        }
        [start, end]
    }

    /// By how many tolerances a straight line between `ends` misses the clip, at `share` of the way and at `time`.
    fn miss(&self, [start, end]: &[Vec<Transform>; 2], share: f32, time: f32) -> f32 {
        let miss = |(joint, wanted): (usize, Transform)| {
            let (start, end) = (start[joint], end[joint]);
            let turn = Vec4::from(start.rotation).lerp(end.rotation.into(), share);
            let side = Vec4::from(wanted.rotation) * 1_f32.copysign(turn.dot(wanted.rotation.into()));
            let turned = newton_unit([turn.x, turn.y, turn.z, turn.w].map(Vec4::splat)).map(|lanes| lanes.x);
            let turned = side.distance(turned.into()).max(start.scale.lerp(end.scale, share).distance(wanted.scale));
            (turned / TOLERANCE)
                .max(start.translation.lerp(end.translation, share).distance(wanted.translation) / self.slack[joint])
        };
        self.locals(time).into_iter().enumerate().map(miss).fold(0.0, f32::max)
    }

    /// Where to cut a span that strays: at the worst of the `keys` in it, or else in the middle.
    fn cut(&self, span @ [from, to]: [f32; 2], keys: &[f32]) -> Option<f32> {
        let (ends, keys) =
            (self.ends(span), &keys[keys.partition_point(|&key| key <= from)..keys.partition_point(|&key| key < to)]);
        let miss = |time: f32| self.miss(&ends, (time - from) / (to - from), time);
        let worst =
            keys.iter().map(|&key| (miss(key).max(miss(key.next_down())), key)).max_by(|a, b| a.0.total_cmp(&b.0));
        let strays = || [0.21, 0.5, 0.79].iter().any(|share| miss(from + share * (to - from)) > 1.0);
        let middle =
            Some(from.midpoint(to)).filter(|&middle| to - from > 2.0 * SHORTEST_SPAN && from < middle && middle < to);
        worst.filter(|worst| worst.0 > 1.0).map(|worst| worst.1).or_else(|| middle.filter(|_| strays()))
    }

    /// The densest track's times, and as many more as the others need; or none, where those are too many.
    fn times(&self) -> Option<Vec<f32>> {
        let most = MOST_PACKED / self.skeleton.joints().len().max(1);
        let is_inside = |time: &f32| *time > 0.0 && *time < self.clip.duration();
        let mut keys: Vec<f32> =
            self.clip.tracks.iter().flat_map(|track| track.times.iter().copied()).filter(is_inside).collect();
        keys.sort_by(f32::total_cmp);
        keys.dedup();
        if keys.len() > most {
            return None;
        }
        let densest = self.clip.tracks.iter().map(|track| &track.times).max_by_key(|times| times.len());
        let mut ahead: Vec<f32> =
            densest.into_iter().flatten().copied().filter(is_inside).chain([self.clip.duration()]).rev().collect();
        let (mut times, mut from) = (vec![0.0], 0.0);
        while let Some(&to) = ahead.last() {
            if times.len() > most {
                return None;
            }
            match (to > from).then(|| self.cut([from, to], &keys)).flatten() {
                Some(cut) => ahead.push(cut),
                None => {
                    times.extend(ahead.pop().filter(|_| to > from));
                    from = to;
                }
            }
        }
        Some(times)
    }
}

/// Quaternions that are nearly of unit length, brought nearer by one step of Newton's method.
#[inline(always)]
pub(super) fn newton_unit(turn: Lanes<4>) -> Lanes<4> {
    let scale = Vec4::splat(1.5) - dot(&turn, &turn) * 0.5;
    [turn[0] * scale, turn[1] * scale, turn[2] * scale, turn[3] * scale]
}

#[inline(always)]
pub(super) fn dot(a: &Lanes<4>, b: &Lanes<4>) -> Vec4 {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

impl PackedClip {
    /// Packs a clip of this skeleton's. That takes about as long as sampling it ten times a key, so do it on loading.
    pub fn new(skeleton: &Skeleton, clip: &Clip) -> Self {
        let rest = Pose::rest(skeleton).locals;
        let mut reach: Vec<f32> = rest.iter().map(|local| local.translation.length()).collect();
        for track in clip.tracks.iter().filter(|track| track.property == super::clip::Property::Translation) {
            let longest = track.values.iter().map(|value| value.length()).fold(0.0, f32::max);
            reach.get_mut(track.joint).into_iter().for_each(|reach| *reach = reach.max(longest));
        }
        let packer =
            Packer { skeleton, clip, slack: reach.iter().map(|reach| (0.25 * TOLERANCE * reach).max(1e-9)).collect() };
        let Some(times) = packer.times() else { return Self { keys: Arc::new(Keys::Source(clip.clone())) } };
        let spans: Vec<[f32; 2]> = times.array_windows().copied().chain([[clip.duration(); 2]]).collect();
        let ends: Vec<[Vec<Transform>; 2]> = spans.iter().map(|&span| packer.ends(span)).collect();
        let slack = grouped::<1>(&rest, Vec4::ONE, |joint, _| Vec4::splat(packer.slack[joint]));
        let even = |_| Vec4::splat(0.25 * TOLERANCE);
        let difference = |of: fn(&Transform) -> glam::Vec3, slack: &dyn Fn(usize) -> Vec4| {
            let of = |locals: &Vec<Transform>| {
                grouped(locals, Vec4::ZERO, |joint, own| (of(own) - of(&rest[joint])).extend(0.0))
            };
            let mut channel = Channel::new(&ends.iter().map(|span| span.each_ref().map(of)).collect::<Vec<_>>(), slack);
            channel.held.retain(|(group, lanes)| lanes.iter().any(|lanes| lanes.abs().cmpgt(slack(*group)).any()));
            channel
        };
        let turns = |locals: &Vec<Transform>| grouped(locals, Vec4::W, |_, own| own.rotation.into());
        let slots_per_second = (SLOTS_PER_SPAN * spans.len()) as f32 / clip.duration().max(SHORTEST_SPAN);
        let span_at =
            |slot: usize| spans.partition_point(|span| span[0] <= slot as f32 / slots_per_second).saturating_sub(1);
        let packed = Packed {
            first_spans: (0..SLOTS_PER_SPAN * spans.len()).map(span_at).collect(),
            slots_per_second,
            spans: spans
                .iter()
                .map(|[from, to]| (*from, Some((to - from).recip()).filter(|rate| rate.is_finite()).unwrap_or(0.0)))
                .collect(),
            rotations: Channel::new(&ends.iter().map(|span| span.each_ref().map(turns)).collect::<Vec<_>>(), even),
            translations: difference(|own| own.translation, &|group| slack[group][0]),
            scales: difference(|own| own.scale, &even),
        };
        Self { keys: Arc::new(Keys::Packed(Box::new(packed))) }
    }

    /// Its length in seconds.
    pub fn duration(&self) -> f32 {
        match &*self.keys {
            Keys::Packed(packed) => packed.spans.last().map_or(0.0, |span| span.0),
            Keys::Source(clip) => clip.duration(),
        }
    }

    /// A clip that drives nothing, and so holds the rest pose.
    pub(crate) fn rest(skeleton: &Skeleton) -> Self {
        Self::new(skeleton, &Clip::empty())
    }

    /// The time to show after `seconds` of playing it again and again.
    pub(crate) fn looped(&self, seconds: f64) -> f32 {
        crate::math::within_period(seconds, self.duration().into()) as f32
    }
}
