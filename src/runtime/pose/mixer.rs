//! Samples and blends packed clips, four joints at a time.

use super::{
    Clip, PackedClip, Pose, Skeleton, Transform,
    clip::Property,
    matrices::{MatrixStage, transposed},
    packed::{Channel, Keys, Lanes, Packed, dot, grouped, newton_unit},
    unit_rotation,
};
use glam::{Affine3A, Quat, Vec4};

/// The fast way from clips to matrices. It gives what [`Clip::sample`](super::Clip::sample) and [`Pose::blend`] do, to
/// within a millimetre on a person. It holds no state between calls, so one serves every character of a skeleton on a thread.
///
/// ```
/// use animtune::{glam::Vec3, runtime::pose::*};
///
/// let skeleton = Skeleton::new(vec![Joint::new("hips", None, Transform::IDENTITY)])?;
/// let rise = Track::translation(0, Interpolation::Linear, &[0.0, 1.0], &[Vec3::ZERO, Vec3::Y * 8.0])?;
/// let jump = PackedClip::new(&skeleton, &Clip::new("jump", 1.0, vec![rise])?);
/// let stand = PackedClip::new(&skeleton, &Clip::new("stand", 1.0, Vec::new())?);
///
/// let (mut mixer, mut matrices) = (Mixer::new(&skeleton), Vec::new());
/// mixer.mix([(&jump, 0.5, 0.25), (&stand, 0.0, 0.75)]).model_matrices(&mut matrices);
/// assert!((matrices[0].translation.y - 1.0).abs() < 1e-5);
/// # Ok::<(), PoseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mixer {
    rest: Groups,
    mixed: Groups,
    /// A clip that is too large to pack is sampled into this.
    sampled: Groups,
    matrices: MatrixStage,
}

#[derive(Clone, Debug)]
struct Groups {
    translations: Vec<Lanes<3>>,
    rotations: Vec<Lanes<4>>,
    scales: Vec<Lanes<3>>,
}

const TERMS: usize = 6;

/// Spherical interpolation with no trigonometry, after David Eberly: sin tθ / sin θ as a series in cos θ − 1.
struct Slerp([[Vec4; TERMS + 1]; 2]);

impl Slerp {
    #[inline]
    fn new(share: f32) -> Self {
        let mut both = [[Vec4::splat(1.0 - share); TERMS + 1], [Vec4::splat(share); TERMS + 1]];
        for series in &mut both {
            let t = series[0];
            for term in 1..=TERMS {
                let i = term as f32;
                series[term] = series[term - 1] * ((t * t - i * i) * (1.0 / (i * (2.0 * i + 1.0))));
            }
            // The last term stands in for all those after it too.
            series[TERMS] *= 1.8;
        }
        Self(both)
    }

    #[inline(always)]
    fn apply(&self, from: &mut Lanes<4>, to: Lanes<4>) {
        let cos = dot(from, &to);
        let gap = cos.abs() - Vec4::ONE;
        // In pairs, so that the terms need not wait for each other.
        let squared = gap * gap;
        let sum = |series: &[Vec4; TERMS + 1]| {
            let pair = |term: usize| series[term] + series[term + 1] * gap;
            (pair(0) + pair(2) * squared) + (pair(4) + series[6] * squared) * (squared * squared)
        };
        let (kept, taken) = (sum(&self.0[0]), sum(&self.0[1]).copysign(cos));
        *from = std::array::from_fn(|axis| from[axis] * kept + to[axis] * taken);
    }
}

/// Calls `put` with each group of `mixed` that a channel has a value for. A clip of a larger skeleton has more.
#[inline(always)]
fn each<const N: usize>(
    mixed: &mut [Lanes<N>],
    values: impl Iterator<Item = (usize, Lanes<N>)>,
    put: impl Fn(&mut Lanes<N>, Lanes<N>),
) {
    for (group, value) in values {
        if let Some(own) = mixed.get_mut(group) {
            put(own, value);
        }
    }
}

#[inline(always)]
fn add(mixed: &mut [Lanes<3>], channel: &Channel<3>, (span, share): (usize, Vec4), weight: f32) {
    let put = |own: &mut Lanes<3>, value: Lanes<3>| (0..3).for_each(|axis| own[axis] += value[axis] * weight);
    each(mixed, channel.held.iter().copied(), put);
    each(mixed, channel.at(span, share), put);
}

impl Groups {
    fn copy_from(&mut self, other: &Self) {
        self.translations.copy_from_slice(&other.translations);
        self.rotations.copy_from_slice(&other.rotations);
        self.scales.copy_from_slice(&other.scales);
    }

    /// Adds `share` of a clip's translations and scales. Its rotations come in by `slerp`, or whole for the first clip.
    #[inline(always)]
    fn add_packed(&mut self, packed: &Packed, time: f32, share: f32, slerp: Option<&Slerp>) {
        let (span, through) = packed.locate(time);
        add(&mut self.translations, &packed.translations, (span, through), share);
        add(&mut self.scales, &packed.scales, (span, through), share);
        let held = packed.rotations.held.iter().copied();
        let moving = packed.rotations.at(span, through).map(|(group, turn)| (group, newton_unit(turn)));
        match slerp {
            None => {
                each(&mut self.rotations, held, |own, turn| *own = turn);
                each(&mut self.rotations, moving, |own, turn| *own = turn);
            }
            Some(slerp) => {
                each(&mut self.rotations, held, |own, turn| slerp.apply(own, turn));
                each(&mut self.rotations, moving, |own, turn| slerp.apply(own, turn));
            }
        }
    }

    /// Becomes a moment of a clip, track by track.
    #[cold]
    fn sample(&mut self, clip: &Clip, time: f32, rest: &Self) {
        self.copy_from(rest);
        let time = time.max(0.0).min(clip.duration());
        for track in clip.tracks.iter().filter(|track| track.joint / 4 < rest.rotations.len()) {
            let group = track.joint / 4;
            let value = track.sample(time);
            let (lanes, value): (&mut [Vec4], Vec4) = match track.property {
                Property::Translation => (&mut self.translations[group], value),
                Property::Rotation => (&mut self.rotations[group], unit_rotation(Quat::from_vec4(value)).into()),
                Property::Scale => (&mut self.scales[group], value),
            };
            for (axis, lanes) in lanes.iter_mut().enumerate() {
                lanes[track.joint % 4] = value[axis];
            }
        }
    }

    /// As [`Self::add_packed`], for a clip that has been sampled.
    #[cold]
    fn add_sampled(&mut self, sampled: &Self, rest: &Self, share: f32, slerp: Option<&Slerp>) {
        for group in 0..self.rotations.len() {
            for axis in 0..3 {
                self.translations[group][axis] +=
                    (sampled.translations[group][axis] - rest.translations[group][axis]) * share;
                self.scales[group][axis] += (sampled.scales[group][axis] - rest.scales[group][axis]) * share;
            }
            match slerp {
                None => self.rotations[group] = sampled.rotations[group],
                Some(slerp) => slerp.apply(&mut self.rotations[group], sampled.rotations[group]),
            }
        }
    }

    /// The four joints of a group.
    #[inline(always)]
    fn transforms(&self, group: usize) -> [Transform; 4] {
        let vectors = |[x, y, z]: Lanes<3>| transposed([x, y, z, Vec4::ZERO]);
        let translations = vectors(self.translations[group]);
        let scales = vectors(self.scales[group]);
        // A blend of unit rotations is within a hair of unit length.
        let rotations = transposed(newton_unit(self.rotations[group]));
        std::array::from_fn(|lane| Transform {
            translation: translations[lane].truncate(),
            rotation: Quat::from_vec4(rotations[lane]),
            scale: scales[lane].truncate(),
        })
    }
}

impl Mixer {
    /// A mixer at the skeleton's rest pose.
    pub fn new(skeleton: &Skeleton) -> Self {
        let joints = Pose::rest(skeleton).locals;
        let rest = Groups {
            translations: grouped(&joints, Vec4::ZERO, |_, own| own.translation.extend(0.0)),
            rotations: grouped(&joints, Vec4::W, |_, own| own.rotation.into()),
            scales: grouped(&joints, Vec4::ONE, |_, own| own.scale.extend(0.0)),
        };
        Self { mixed: rest.clone(), sampled: rest.clone(), rest, matrices: MatrixStage::new(skeleton) }
    }

    /// Blends clips, each with its time in seconds and its weight, without allocating. Weights count in proportion to each
    /// other, and with none above zero the pose is at rest. Times are clamped to their clips.
    pub fn mix<'a>(
        &mut self,
        layers: impl IntoIterator<Item = (&'a PackedClip, f32, f32), IntoIter: Clone>,
    ) -> &mut Self {
        let layers = layers.into_iter().filter(|&(_, _, weight)| weight > 0.0 && weight.is_finite());
        let whole: f32 = layers.clone().map(|(_, _, weight)| weight).sum();
        let mut so_far = 0.0;
        self.mixed.copy_from(&self.rest);
        for (clip, time, weight) in layers {
            let is_first = so_far == 0.0;
            so_far += weight;
            let slerp = (!is_first).then(|| Slerp::new(weight / so_far));
            match &*clip.keys {
                Keys::Packed(packed) => self.mixed.add_packed(packed, time, weight / whole, slerp.as_ref()),
                Keys::Source(source) => {
                    self.sampled.sample(source, time, &self.rest);
                    self.mixed.add_sampled(&self.sampled, &self.rest, weight / whole, slerp.as_ref());
                }
            }
        }
        self
    }

    /// Sets `pose` to a moment of one clip.
    pub(crate) fn sample(&mut self, clip: &PackedClip, time: f32, pose: &mut Pose) {
        match &*clip.keys {
            // It has every rotation, so those need not be put to rest first.
            Keys::Packed(packed) if packed.rotations.group_count() >= self.rest.rotations.len() => {
                self.mixed.translations.copy_from_slice(&self.rest.translations);
                self.mixed.scales.copy_from_slice(&self.rest.scales);
                self.mixed.add_packed(packed, time, 1.0, None);
            }
            _ => {
                self.mix([(clip, time, 1.0)]);
            }
        }
        self.write_pose(pose);
    }

    /// As [`Pose::model_matrices`], for the last mix.
    pub fn model_matrices(&mut self, model_from_joint: &mut Vec<Affine3A>) {
        let Groups { translations, rotations, scales } = &self.mixed;
        self.matrices.apply_to_groups(translations, rotations, scales, model_from_joint);
    }

    /// Copies the last mix into `pose`, for layers or inverse kinematics on top.
    pub fn write_pose(&self, pose: &mut Pose) {
        let count = pose.locals.len().min(self.matrices.joint_count());
        let (whole_groups, last_few) = pose.locals[..count].as_chunks_mut::<4>();
        for (group, locals) in whole_groups.iter_mut().enumerate() {
            *locals = self.mixed.transforms(group);
        }
        if !last_few.is_empty() {
            last_few.copy_from_slice(&self.mixed.transforms(count / 4)[..count % 4]);
        }
    }
}
