//! Keyframed motion, sampled as glTF 2.0 specifies.

use super::{Pose, PoseError, unit_rotation};
use crate::math::hermite_weights;
use glam::{Quat, Vec3, Vec4};
use std::sync::Arc;

/// How a track gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Each value holds until the next key.
    Step,
    /// In a straight line; rotations turn the short way at an even speed.
    Linear,
    /// A Hermite spline with three values to a key: in-tangent, value, out-tangent. Tangents are per second.
    Cubic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[cfg(feature = "tools")]
impl Property {
    pub const ALL: [Self; 3] = [Self::Translation, Self::Rotation, Self::Scale];

    /// As glTF calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Translation => "translation",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
        }
    }
}

/// The keys of one property of one joint. Times are in seconds from the clip's start.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub(crate) joint: usize,
    pub(crate) property: Property,
    pub(crate) interpolation: Interpolation,
    /// Never empty.
    pub(crate) times: Vec<f32>,
    /// A vector leaves `w` at zero.
    pub(crate) values: Vec<Vec4>,
}

impl Track {
    /// Keys for a joint's translation.
    pub fn translation(joint: usize, how: Interpolation, times: &[f32], values: &[Vec3]) -> Result<Self, PoseError> {
        Self::new(joint, Property::Translation, how, times.to_vec(), values.iter().map(|v| v.extend(0.0)).collect())
    }

    /// Keys for a joint's rotation.
    pub fn rotation(joint: usize, how: Interpolation, times: &[f32], values: &[Quat]) -> Result<Self, PoseError> {
        Self::new(joint, Property::Rotation, how, times.to_vec(), values.iter().map(|&q| q.into()).collect())
    }

    /// Keys for a joint's scale.
    pub fn scale(joint: usize, how: Interpolation, times: &[f32], values: &[Vec3]) -> Result<Self, PoseError> {
        Self::new(joint, Property::Scale, how, times.to_vec(), values.iter().map(|v| v.extend(0.0)).collect())
    }

    pub(crate) fn new(
        joint: usize,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        mut values: Vec<Vec4>,
    ) -> Result<Self, PoseError> {
        let cubic = interpolation == Interpolation::Cubic;
        if times.is_empty() || values.len() != times.len() * if cubic { 3 } else { 1 } {
            return Err(PoseError::KeyCount { times: times.len(), values: values.len() });
        }
        if !times.iter().all(|time| time.is_finite()) || !values.iter().all(|value| value.is_finite()) {
            return Err(PoseError::NotFinite);
        }
        if !times.is_sorted() {
            return Err(PoseError::TimesOutOfOrder);
        }
        if property == Property::Rotation && !cubic {
            values.iter_mut().for_each(|value| *value = unit_rotation(Quat::from_vec4(*value)).into());
        }
        Ok(Self { joint, property, interpolation, times, values })
    }

    fn key(&self, index: usize) -> Vec4 {
        self.values[if self.interpolation == Interpolation::Cubic { 3 * index + 1 } else { index }]
    }

    pub(crate) fn sample(&self, time: f32) -> Vec4 {
        self.on_the_way_to(self.times.partition_point(|&key| key <= time), time)
    }

    /// The value as it nears `time`, before any step that is there.
    fn sample_before(&self, time: f32) -> Vec4 {
        self.on_the_way_to(self.times.partition_point(|&key| key < time), time)
    }

    /// The value at `time`, which is between the key `next` and the one before it.
    fn on_the_way_to(&self, next: usize, time: f32) -> Vec4 {
        if next == 0 || next == self.times.len() {
            return self.key(next.saturating_sub(1));
        }
        let (from, to) = (self.key(next - 1), self.key(next));
        let span = self.times[next] - self.times[next - 1];
        let u = (time - self.times[next - 1]) / span;
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => from,
            (Interpolation::Linear, Property::Rotation) => Quat::from_vec4(from).slerp(Quat::from_vec4(to), u).into(),
            (Interpolation::Linear, _) => from.lerp(to, u),
            (Interpolation::Cubic, _) => {
                let [a, b, c, d] = hermite_weights(u);
                a * from + b * span * self.values[3 * next - 1] + c * to + d * span * self.values[3 * next]
            }
        }
    }
}

/// A named motion of a skeleton's joints.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    name: String,
    duration: f32,
    /// Shared, so that a clone is cheap.
    pub(crate) tracks: Arc<Vec<Track>>,
}

impl Clip {
    /// A clip that runs from 0 to `duration` seconds. A loop's last key, which repeats its first, is at `duration`.
    pub fn new(name: impl Into<String>, duration: f32, tracks: Vec<Track>) -> Result<Self, PoseError> {
        if !duration.is_finite() {
            return Err(PoseError::NotFinite);
        }
        Ok(Self { name: name.into(), duration: duration.max(0.0), tracks: Arc::new(tracks) })
    }

    pub(super) fn empty() -> Self {
        Self { name: String::new(), duration: 0.0, tracks: Arc::default() }
    }

    /// What presets call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its length in seconds, which is zero for a single pose.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// As [`Self::sample`], for a clip that repeats without end.
    pub fn sample_looped(&self, seconds: f64, pose: &mut Pose) {
        self.sample(seconds.rem_euclid(self.duration.into()) as f32, pose);
    }

    /// Writes what the clip drives at `time` seconds, clamped to its length, into `pose`. The rest of `pose` stays.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        let time = time.max(0.0).min(self.duration);
        self.write(pose, |track| track.sample(time));
    }

    /// As [`Self::sample`], before any step that is at `time`.
    pub(super) fn sample_before(&self, time: f32, pose: &mut Pose) {
        self.write(pose, |track| track.sample_before(time));
    }

    fn write(&self, pose: &mut Pose, value_of: impl Fn(&Track) -> Vec4) {
        for track in self.tracks.iter() {
            let Some(local) = pose.locals.get_mut(track.joint) else { continue };
            let value = value_of(track);
            match track.property {
                Property::Translation => local.translation = value.truncate(),
                Property::Rotation => local.rotation = unit_rotation(Quat::from_vec4(value)),
                Property::Scale => local.scale = value.truncate(),
            }
        }
    }
}

#[cfg(feature = "tools")]
impl Track {
    /// Whether its value ever changes.
    pub(crate) fn moves(&self) -> bool {
        let (first, turns) = (self.key(0), self.property == Property::Rotation);
        let is_same = |key: Vec4| {
            key.abs_diff_eq(first, 1e-5 * (1.0 + first.length())) || (turns && key.abs_diff_eq(-first, 2e-5))
        };
        !(1..self.times.len()).map(|index| self.key(index)).all(is_same)
    }
}

#[cfg(feature = "tools")]
impl Clip {
    pub(crate) fn moves(&self) -> bool {
        self.tracks.iter().any(Track::moves)
    }

    pub(crate) fn named(&self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self.clone() }
    }

    /// The same motion with no key outside its length, and no two at one time, as glTF wants. Its tracks must be linear.
    pub(crate) fn trimmed(&self) -> Self {
        let trim = |track: &Track| {
            let moves = track.moves();
            let inner = track.times.iter().copied().filter(|&time| moves && time > 0.0 && time < self.duration);
            let mut times: Vec<f32> = std::iter::once(0.0).chain(inner).chain([self.duration]).collect();
            times.dedup();
            Track { values: times.iter().map(|&time| track.sample(time)).collect(), times, ..*track }
        };
        Self { tracks: Arc::new(self.tracks.iter().map(trim).collect()), ..self.clone() }
    }
}
