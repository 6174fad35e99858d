//! From local transforms to matrices, four joints at a time.

use super::{
    Pose, Skeleton, Transform,
    packed::{Lanes, dot},
};
use glam::{Affine3A, Mat3A, Mat4, Vec3A, Vec4};

/// The last stage of a frame: it turns a pose into a matrix for each joint, without allocating.
#[derive(Clone, Debug)]
pub struct MatrixStage {
    /// Each group's local matrices, column by column.
    locals: Vec<[[f32; 4]; 12]>,
    roots: Vec<usize>,
    /// In order of depth, so that one joint's matrix need not wait for the last.
    links: Vec<Link>,
}

/// A joint that is no root.
#[derive(Clone, Copy, Debug)]
struct Link {
    joint: u32,
    parent: u32,
}

/// Four vectors as one for each axis, or the other way.
#[inline(always)]
pub(super) fn transposed([a, b, c, d]: [Vec4; 4]) -> [Vec4; 4] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

impl MatrixStage {
    /// A stage for poses of this skeleton.
    pub fn new(skeleton: &Skeleton) -> Self {
        let count = skeleton.joints().len();
        let mut depths = vec![0; count];
        let mut roots = Vec::new();
        let mut links = Vec::new();
        for &joint in skeleton.parents_first() {
            match skeleton.parent(joint) {
                None => roots.push(joint),
                Some(parent) => {
                    depths[joint] = depths[parent] + 1;
                    links.push(Link { joint: joint as u32, parent: parent as u32 });
                }
            }
        }
        links.sort_by_key(|link| depths[link.joint as usize]);
        Self { locals: vec![[[0.0; 4]; 12]; count.div_ceil(4)], roots, links }
    }

    pub(super) fn joint_count(&self) -> usize {
        self.roots.len() + self.links.len()
    }

    /// Fills `world_from_joint`, in the order of the skeleton's joints. It allocates only to grow the vector.
    pub fn apply(&mut self, pose: &Pose, world_from_model: Affine3A, world_from_joint: &mut Vec<Affine3A>) {
        let (whole_groups, _) = pose.locals.as_chunks::<4>();
        for (group, local) in self.locals.iter_mut().enumerate() {
            *local = match whole_groups.get(group) {
                Some(joints) => columns_of(joints),
                None => columns_of(&std::array::from_fn(|lane| pose.local(4 * group + lane))),
            };
        }
        self.link(world_from_model, world_from_joint);
    }

    /// As [`Self::apply`] into model space, for joints that are in groups already.
    pub(super) fn apply_to_groups(
        &mut self,
        places: &[Lanes<3>],
        turns: &[Lanes<4>],
        scales: &[Lanes<3>],
        model_from_joint: &mut Vec<Affine3A>,
    ) {
        for (((local, place), turn), scale) in self.locals.iter_mut().zip(places).zip(turns).zip(scales) {
            *local = columns(place, turn, scale);
        }
        self.link(Affine3A::IDENTITY, model_from_joint);
    }

    /// Multiplies each local matrix onto its parent's.
    fn link(&self, above_roots: Affine3A, matrices: &mut Vec<Affine3A>) {
        matrices.resize(self.joint_count(), Affine3A::IDENTITY);
        let matrices = matrices.as_mut_slice();
        for &root in &self.roots {
            matrices[root] = self.under(&above_roots, root);
        }
        for link in &self.links {
            matrices[link.joint as usize] = self.under(&matrices[link.parent as usize], link.joint as usize);
        }
    }

    #[inline(always)]
    fn under(&self, parent: &Affine3A, joint: usize) -> Affine3A {
        let local = &self.locals[joint / 4];
        let lane = joint % 4;
        let Mat3A { x_axis, y_axis, z_axis } = parent.matrix3;
        let column = |first: usize| -> Vec3A {
            x_axis * local[first][lane] + y_axis * local[first + 1][lane] + z_axis * local[first + 2][lane]
        };
        Affine3A::from_cols(column(0), column(3), column(6), column(9) + parent.translation)
    }
}

#[inline(always)]
fn columns_of([a, b, c, d]: &[Transform; 4]) -> [[f32; 4]; 12] {
    let lanes = |of: fn(&Transform) -> Vec4| transposed([of(a), of(b), of(c), of(d)]);
    let [x, y, z, _] = lanes(|own| own.translation.extend(0.0));
    let [scale_x, scale_y, scale_z, _] = lanes(|own| own.scale.extend(0.0));
    columns(&[x, y, z], &lanes(|own| own.rotation.into()), &[scale_x, scale_y, scale_z])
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
