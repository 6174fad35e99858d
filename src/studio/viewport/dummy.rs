//! A body for a figure that has no mesh, as a BVH has none.

use crate::{
    assets::Asset,
    import::{
        model::{Material, Mesh, Model, Part},
        solids,
    },
    preset::Staging,
    runtime::{pose::Pose, scene::scale_of},
};
use glam::{Affine3A, Quat, Vec3};
use std::{f32::consts::FRAC_PI_2, sync::Arc};

/// Radii, as shares of the figure's size.
const HEAD: f32 = 0.058;
const TRUNK: f32 = 0.062;
const THIGH: f32 = 0.04;
const SHIN: f32 = 0.029;
const ARM: f32 = 0.023;
const OTHER: f32 = 0.021;

const SIDES: u8 = 14;
const GREY: [u8; 3] = [0xd5, 0xd9, 0xe0];

/// The dummies of the figures that are shown, each made once.
#[derive(Default)]
pub(super) struct Dummies(Vec<[Arc<Asset>; 2]>);

impl Dummies {
    /// The same joints, with a capsule on each bone.
    pub fn of(&mut self, bare: &Arc<Asset>) -> Arc<Asset> {
        self.0.retain(|[known, _]| Arc::strong_count(known) > 1);
        if let Some([_, dummy]) = self.0.iter().find(|[known, _]| Arc::ptr_eq(known, bare)) {
            return dummy.clone();
        }
        let dummy = Arc::new(Asset::new(dressed(bare)));
        self.0.push([bare.clone(), dummy.clone()]);
        dummy
    }
}

fn dressed(bare: &Asset) -> Model {
    let (skeleton, anatomy) = (&bare.model.skeleton, bare.anatomy(&Staging::default()));
    let mut rest = Vec::new();
    Pose::rest(skeleton).model_matrices(skeleton, &mut rest);
    let mut model = Model { skeleton: skeleton.clone(), materials: vec![Material::of_srgb(GREY)], ..Model::empty() };
    for &child in &bare.body_joints {
        let Some(joint) = skeleton.parent(child).filter(|parent| bare.body_joints.contains(parent)) else { continue };
        let bone = skeleton.joints()[child].rest.translation;
        let size = bare.extent.longest_side() / scale_of(rest[joint]);
        let (legs, arms) = (|| anatomy.legs.iter().flatten(), || anatomy.arms.iter().flatten());
        let is_head = anatomy.head.is_some_and(|top| top == child && skeleton.is_tip(top));
        let radius = match () {
            () if is_head => HEAD * size,
            () if anatomy.spine.contains(&child) => TRUNK * size,
            () if legs().any(|leg| leg.upper == joint) => THIGH * size,
            () if legs().any(|leg| leg.middle == joint || leg.upper == child) => SHIN * size,
            () if arms().any(|arm| arm.upper == joint || arm.middle == joint) => ARM * size,
            () => (OTHER * size).min(0.45 * bone.length()),
        };
        let Some(way) = bone.try_normalize().filter(|_| radius.is_normal()) else { continue };
        // A head ends at its bone's tip, and a limb rounds past its joints.
        let length = if is_head { (bone.length() - radius).max(0.0) } else { bone.length() };
        let start = if is_head { (length - 0.5 * radius).max(0.0) } else { 0.0 };
        let mesh = Arc::new(Mesh { material: Some(0), ..capsule(start, length, radius) });
        let node_from_mesh = Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Y, way));
        model.parts.push(Part { node_from_mesh, ..Part::new(joint, None, mesh) });
    }
    model
}

/// Along Y, with its two centres at these heights.
fn capsule(bottom: f32, top: f32, radius: f32) -> Mesh {
    let mut outline = Vec::new();
    for (centre, quarters) in [(bottom, -4..=0_i8), (top.max(bottom + 1e-3 * radius), 0..=4)] {
        for quarter in quarters {
            let (rise, out) = (FRAC_PI_2 * f32::from(quarter) / 4.0).sin_cos();
            outline.push([radius * out.max(0.0), centre + radius * rise]);
        }
    }
    solids::turned(&outline, SIDES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::{ModelRef, RUNNER};

    #[test]
    fn a_bare_skeleton_gets_a_body_of_its_own_height() {
        let runner = Asset::load(&ModelRef::new(RUNNER)).unwrap();
        let bare = Arc::new(Asset::new(Model { parts: Vec::new(), ..runner.model }));
        let mut dummies = Dummies::default();
        let dummy = dummies.of(&bare);
        assert!(dummy.model.parts.len() > 15 && Arc::ptr_eq(&dummy, &dummies.of(&bare)));
        assert!((dummy.extent.size().y / runner.extent.size().y - 1.0).abs() < 0.15);
    }
}
