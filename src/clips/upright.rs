//! Stands up a skeleton whose file has Z for up, and does not say so. Blender writes BVH that way.

use crate::{
    analysis::{extent::body_joints, posed},
    import::model::Model,
    runtime::pose::{Skeleton, clip::Property},
};
use glam::{Affine3A, Quat, Vec3, Vec4};
use std::{f32::consts::FRAC_PI_2, sync::Arc};

/// The clip is looked at in this many poses.
const POSES: u8 = 25;

// These are shares of the body's longest side.

/// A body stands on the plane at zero if its lowest joint is this near to it,
const ON_THE_FLOOR: f32 = 0.06;
/// and the middle of its joints is this far above. One that only lies against that plane has them lower.
const LOWEST_MIDDLE: f32 = 0.2;
/// A limb reaches an end of the body if its tip is this near to that end.
const AT_THE_END: f32 = 0.2;

/// An upright biped is this many times as tall as it is deep.
const SLENDER: f32 = 1.3;

/// How a body lies along each axis in one pose.
struct Span {
    least: Vec3,
    size: Vec3,
    middle: Vec3,
    /// How many limbs end at the low end of Z.
    tips_at_low_z: usize,
}

impl Span {
    fn of(skeleton: &Skeleton, body: &[usize], model_from_joint: &[Affine3A]) -> Self {
        let place = |joint: usize| Vec3::from(model_from_joint[joint].translation);
        let places = body.iter().map(|&joint| place(joint));
        let least = places.clone().fold(Vec3::INFINITY, Vec3::min);
        let size = places.clone().fold(Vec3::NEG_INFINITY, Vec3::max) - least;
        let is_low_tip =
            |&&joint: &&usize| place(joint).z < least.z + AT_THE_END * size.max_element() && skeleton.is_tip(joint);
        let middle = places.sum::<Vec3>() / body.len() as f32;
        Self { least, size, middle, tips_at_low_z: body.iter().filter(is_low_tip).count() }
    }

    fn rests_on_y(&self) -> bool {
        self.least.y.abs() < ON_THE_FLOOR * self.size.max_element()
    }

    fn stands_on_z(&self) -> bool {
        let longest = self.size.max_element();
        self.least.z.abs() < ON_THE_FLOOR * longest && self.middle.z > LOWEST_MIDDLE * longest
    }

    fn is_slender_along_z(&self) -> bool {
        self.size.z > SLENDER * self.size.y && self.tips_at_low_z >= 2
    }
}

/// Whether Z is up, by the plane that the body stands on; or, where that does not tell, by a biped's shape.
pub fn has_z_up(model: &Model) -> bool {
    let (skeleton, body) = (&model.skeleton, body_joints(model));
    let clip = model.clips.first();
    let seconds = clip.map_or(0.0, |clip| clip.duration());
    let span_at = |step: u8| {
        Span::of(skeleton, &body, &posed(skeleton, clip, seconds * (f32::from(step) + 0.5) / f32::from(POSES)))
    };
    let spans: Vec<Span> = (0..POSES).map(span_at).collect();
    let mostly = |holds: fn(&Span) -> bool| 2 * spans.iter().filter(|span| holds(span)).count() > spans.len();
    match (mostly(Span::rests_on_y), mostly(Span::stands_on_z)) {
        (false, true) => true,
        (true, false) => false,
        // A swimmer lies along Z, and stands along Y at rest.
        _ => {
            mostly(Span::is_slender_along_z)
                && Span::of(skeleton, &body, &posed(skeleton, None, 0.0)).is_slender_along_z()
        }
    }
}

/// Turns every joint's place and axes, so that what was along Z is along Y. The model must have no mesh.
pub fn turn_z_up_to_y(model: &mut Model) {
    let y_from_z = Quat::from_rotation_x(-FRAC_PI_2);
    let turned = |rotation: Quat| y_from_z * rotation * y_from_z.inverse();
    let mut joints = model.skeleton.joints().to_vec();
    for joint in &mut joints {
        joint.rest.translation = y_from_z * joint.rest.translation;
        joint.rest.rotation = turned(joint.rest.rotation);
    }
    let Ok(skeleton) = Skeleton::new(joints) else { return };
    model.skeleton = skeleton;
    for track in model.clips.iter_mut().flat_map(|clip| Arc::make_mut(&mut clip.tracks)) {
        for value in &mut track.values {
            *value = match track.property {
                Property::Translation => (y_from_z * value.truncate()).extend(0.0),
                Property::Rotation => Vec4::from(turned(Quat::from_vec4(*value))),
                Property::Scale => Vec4::new(value.x, value.z, value.y, 0.0),
            };
        }
    }
}
