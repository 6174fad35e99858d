//! Poses, and a take, as clips.

use super::{Performer, player::Player};
use crate::{
    assets::Asset,
    import::model::Model,
    runtime::pose::{Clip, Interpolation, Pose, Skeleton, Track, Transform, clip::Property},
};
use glam::{Affine3A, Quat, Vec4};

/// Frames times joints. A bake of more would not fit in memory.
const MOST_KEYS: f64 = 1.5e7;

/// Poses at rising times from 0, on their way to becoming a clip.
pub struct PoseSequence {
    times: Vec<f32>,
    poses: Vec<Pose>,
}

/// A joint's translation, rotation or scale.
type Keyed = (usize, Property);

fn value_of(transform: Transform, property: Property) -> Vec4 {
    match property {
        Property::Translation => transform.translation.extend(0.0),
        Property::Rotation => Vec4::from(transform.rotation),
        Property::Scale => transform.scale.extend(0.0),
    }
}

fn check_length(what: &str, frames: f64, skeleton: &Skeleton) -> Result<(), String> {
    let joints = skeleton.joints().len();
    let fits = frames * joints as f64 <= MOST_KEYS;
    fits.then_some(())
        .ok_or_else(|| format!("{what} is too long to bake for {joints} joints; shorten it, or lower --fps"))
}

impl PoseSequence {
    /// Asks `pose_at` for `spans` + 1 even shares of `seconds`, from 0 to 1.
    pub fn sample(
        skeleton: &Skeleton,
        seconds: f64,
        spans: usize,
        pose_at: impl FnMut(f64) -> Pose,
    ) -> Result<Self, String> {
        check_length("it", spans as f64, skeleton)?;
        let shares = (0..=spans).map(|frame| frame as f64 / spans.max(1) as f64);
        Ok(Self {
            times: shares.clone().map(|share| (share * seconds) as f32).collect(),
            poses: shares.map(pose_at).collect(),
        })
    }

    fn values(&self, (joint, property): Keyed) -> impl Iterator<Item = Vec4> {
        self.poses.iter().map(move |pose| value_of(pose.local(joint), property))
    }

    /// What ever leaves its rest in any of `sequences`. It is never empty, so that even a clip that stands still has its length.
    pub(crate) fn moved(sequences: &[&Self], skeleton: &Skeleton) -> Vec<Keyed> {
        let moves = |&(joint, property): &Keyed| {
            let rest = value_of(skeleton.joints()[joint].rest, property);
            sequences
                .iter()
                .flat_map(|sequence| sequence.values((joint, property)))
                .any(|value| !value.abs_diff_eq(rest, 1e-7))
        };
        let all = (0..skeleton.joints().len()).flat_map(|joint| Property::ALL.map(|property| (joint, property)));
        let moved: Vec<Keyed> = all.filter(moves).collect();
        if moved.is_empty() { vec![(skeleton.joints().len() - 1, Property::Translation)] } else { moved }
    }

    /// A clip with a track for each of `keyed`.
    pub(crate) fn clip(&self, name: &str, keyed: &[Keyed]) -> Result<Clip, String> {
        let duration = self.times[self.times.len() - 1];
        let track = |&(joint, property): &Keyed| {
            let mut values: Vec<Vec4> = self.values((joint, property)).collect();
            // Some engines do not take the short way between q and −q.
            for key in (1..values.len()).filter(|_| property == Property::Rotation) {
                values[key] = values[key] * values[key].dot(values[key - 1]).signum();
            }
            let is_constant = values.iter().all(|other| other.abs_diff_eq(values[0], 1e-7));
            let mut times = if is_constant { vec![0.0, duration] } else { self.times.clone() };
            times.dedup();
            values.truncate(times.len());
            Track::new(joint, property, Interpolation::Linear, times, values)
        };
        let clip =
            keyed.iter().map(track).collect::<Result<_, _>>().and_then(|tracks| Clip::new(name, duration, tracks));
        clip.map_err(|error| format!("the pose overflows: {error}"))
    }

    /// A clip in which what stays at rest has no track.
    pub fn lean_clip(&self, name: &str, skeleton: &Skeleton) -> Result<Clip, String> {
        self.clip(name, &Self::moved(&[self], skeleton))
    }
}

/// The take's poses as a clip named `take`, with a key at each frame.
pub fn bake<P: Performer>(player: Player<P>, character: &Asset, fps: f64) -> Result<Clip, String> {
    let skeleton = &character.model.skeleton;
    check_length("the take", player.duration() * fps, skeleton)?;
    let mut sequence = PoseSequence { times: Vec::new(), poses: Vec::new() };
    let Ok(()) = player.run::<std::convert::Infallible>(fps, |time, player| {
        sequence.times.push(time as f32);
        sequence.poses.push(player.performer.pose(character));
        Ok(())
    });
    sequence.lean_clip("take", skeleton)
}

/// Moves the whole of a posed model by a rigid motion in its own space.
pub(crate) fn move_roots(pose: &mut Pose, model: &Model, motion: Affine3A) {
    let skeleton = &model.skeleton;
    // A skinned mesh follows its joints, and its own node must not be animated.
    let is_only_skin =
        |node: usize| model.parts.iter().any(|part| part.node == node && part.skin.is_some()) && skeleton.is_tip(node);
    for root in (0..skeleton.joints().len()).filter(|&node| skeleton.parent(node).is_none() && !is_only_skin(node)) {
        let local = pose.local(root);
        let rotation = (Quat::from_mat3a(&motion.matrix3) * local.rotation).normalize();
        pose.set_local(root, Transform { translation: motion.transform_point3(local.translation), rotation, ..local });
    }
}
