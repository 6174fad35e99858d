//! Samples and blends packed clips, four joints at a time.

use super::{
    PackedClip, Pose, Skeleton, Transform,
    packed::{Channel, Lanes, dot, grouped, newton_unit},
    unit_rotation,
};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4};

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
    /// Each group's local matrices, column by column.
    locals: Vec<[[f32; 4]; 12]>,
    roots: Vec<usize>,
    /// Each other joint with its parent. They are in order of depth, so that one's matrix need not wait for the last.
    links: Vec<[u32; 2]>,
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
    fn new(share: f32) -> Self {
        Self([1.0 - share, share].map(|t| {
            let mut series = [t; TERMS + 1];
            for term in 1..=TERMS {
                let i = term as f32;
                series[term] = series[term - 1] * ((t * t - i * i) * (1.0 / (i * (2.0 * i + 1.0))));
            }
            // The last term stands in for all those after it too.
            series[TERMS] *= 1.8;
            series.map(Vec4::splat)
        }))
    }

    #[inline(always)]
    fn apply(&self, from: &mut Lanes<4>, to: Lanes<4>) {
        let cos = dot(from, &to);
        let gap = cos.abs() - Vec4::ONE;
        let sum =
            |series: &[Vec4; TERMS + 1]| series[..TERMS].iter().rfold(series[TERMS], |sum, &term| sum * gap + term);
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

impl Mixer {
    /// A mixer at the skeleton's rest pose.
    pub fn new(skeleton: &Skeleton) -> Self {
        let (joints, mut depths) = (Pose::rest(skeleton).locals, vec![0; skeleton.joints().len()]);
        let rest = Groups {
            translations: grouped(&joints, Vec4::ZERO, |_, own| own.translation.extend(0.0)),
            rotations: grouped(&joints, Vec4::W, |_, own| own.rotation.into()),
            scales: grouped(&joints, Vec4::ONE, |_, own| own.scale.extend(0.0)),
        };
        let (mut roots, mut links) = (Vec::new(), Vec::new());
        for &joint in skeleton.parents_first() {
            match skeleton.parent(joint) {
                None => roots.push(joint),
                Some(parent) => {
                    depths[joint] = depths[parent] + 1;
                    links.push([joint as u32, parent as u32]);
                }
            }
        }
        links.sort_by_key(|link| depths[link[0] as usize]);
        Self { locals: vec![[[0.0; 4]; 12]; rest.rotations.len()], mixed: rest.clone(), rest, roots, links }
    }

    /// Blends clips, each with its time in seconds and its weight, without allocating. Weights count in proportion to each
    /// other, and with none above zero the pose is at rest. Times are clamped to their clips.
    pub fn mix<'a>(
        &mut self,
        layers: impl IntoIterator<Item = (&'a PackedClip, f32, f32), IntoIter: Clone>,
    ) -> &mut Self {
        let layers = layers.into_iter().filter(|layer| layer.2 > 0.0 && layer.2.is_finite());
        let (whole, mut so_far): (f32, f32) = (layers.clone().map(|layer| layer.2).sum(), 0.0);
        let Groups { translations, rotations, scales } = &mut self.mixed;
        translations.copy_from_slice(&self.rest.translations);
        scales.copy_from_slice(&self.rest.scales);
        rotations.copy_from_slice(&self.rest.rotations);
        for (clip, time, weight) in layers {
            let (packed, is_first) = (&*clip.packed, so_far == 0.0);
            let (span, share) = packed.locate(time);
            so_far += weight;
            add(translations, &packed.translations, (span, share), weight / whole);
            add(scales, &packed.scales, (span, share), weight / whole);
            let held = packed.rotations.held.iter().copied();
            let moving = packed.rotations.at(span, share).map(|(group, turn)| (group, newton_unit(turn)));
            if is_first {
                each(rotations, held, |own, turn| *own = turn);
                each(rotations, moving, |own, turn| *own = turn);
            } else {
                let slerp = Slerp::new(weight / so_far);
                each(rotations, held, |own, turn| slerp.apply(own, turn));
                each(rotations, moving, |own, turn| slerp.apply(own, turn));
            }
        }
        self
    }

    /// As [`Pose::model_matrices`], for the last mix.
    pub fn model_matrices(&mut self, model_from_joint: &mut Vec<Affine3A>) {
        let Groups { translations, rotations, scales } = &self.mixed;
        for (((local, place), turn), scale) in self.locals.iter_mut().zip(translations).zip(rotations).zip(scales) {
            *local = columns(place, turn, scale);
        }
        model_from_joint.resize(self.roots.len() + self.links.len(), Affine3A::IDENTITY);
        let (matrices, locals) = (model_from_joint.as_mut_slice(), self.locals.as_slice());
        for &root in &self.roots {
            matrices[root] = Affine3A::from_cols_array(&locals[root / 4].map(|lanes| lanes[root % 4]));
        }
        for link in &self.links {
            let [joint, parent] = link.map(|index| index as usize);
            let (local, lane) = (&locals[joint / 4], joint % 4);
            let Affine3A { matrix3: Mat3A { x_axis, y_axis, z_axis }, translation } = matrices[parent];
            let column = |first: usize| -> Vec3A {
                x_axis * local[first][lane] + y_axis * local[first + 1][lane] + z_axis * local[first + 2][lane]
            };
            matrices[joint] = Affine3A::from_cols(column(0), column(3), column(6), column(9) + translation);
        }
    }

    /// Copies the last mix into `pose`, for layers or inverse kinematics on top.
    pub fn write_pose(&self, pose: &mut Pose) {
        let Groups { translations, rotations, scales } = &self.mixed;
        for (joint, local) in pose.locals.iter_mut().enumerate().take(self.roots.len() + self.links.len()) {
            let (group, lane) = (joint / 4, |lanes: Vec4| lanes[joint % 4]);
            *local = Transform {
                translation: Vec3::from(translations[group].map(lane)),
                rotation: unit_rotation(Quat::from_array(rotations[group].map(lane))),
                scale: Vec3::from(scales[group].map(lane)),
            };
        }
    }
}

/// Four joints' local matrices. Dividing by the quaternions' squared lengths spares normalising them.
#[inline(always)]
fn columns(place: &Lanes<3>, turn: &Lanes<4>, scale: &Lanes<3>) -> [[f32; 4]; 12] {
    let (twice, &[x, y, z, w]) = (Vec4::splat(2.0) / dot(turn, turn), turn);
    let (x2, y2, z2) = (x * twice, y * twice, z * twice);
    let (xx, yy, zz, xy, xz, yz, wx, wy, wz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2, w * x2, w * y2, w * z2);
    let one = Vec4::ONE;
    let turned =
        [one - (yy + zz), xy + wz, xz - wy, xy - wz, one - (xx + zz), yz + wx, xz + wy, yz - wx, one - (xx + yy)];
    std::array::from_fn(|index| if index < 9 { turned[index] * scale[index / 3] } else { place[index - 9] }.to_array())
}
