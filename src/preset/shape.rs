//! A simple solid that stands in for a model.

use super::{
    Problem, Vector,
    record::{choice, record},
};
use glam::Vec3;

choice! {
    /// A solid that fills its size.
    pub enum ShapeKind {
        /// A box.
        Box = "box",
        /// A cylinder along its own Y.
        Cylinder = "cylinder",
        /// A sphere, stretched to its size.
        Sphere = "sphere",
    }
}

record! {
    /// A solid that moves with a part.
    #[serde(default)]
    pub struct Shape {
        /// The part that it moves with. With none, it rides on the base.
        part: String = String::new(),
        /// Which solid it is.
        kind: ShapeKind = ShapeKind::Box,
        /// Its middle with the machine at rest, in metres.
        centre: Vector = Vector::default(),
        /// Its whole length along each of its own axes, in metres.
        size: Vector = Vec3::splat(0.5).into(),
        /// How it lies: turned by so many degrees about Y, then X, then Z.
        turn: Vector = Vector::default(),
        /// Its colour, as #rrggbb.
        colour: String = "#8f9aa8".to_owned(),
    }
}

impl Shape {
    /// Its colour in sRGB, if that is well formed.
    pub(crate) fn rgb(&self) -> Option<[u8; 3]> {
        let digits = self.colour.strip_prefix('#')?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        (digits.len() == 6).then_some([red, green, blue])
    }

    pub(super) fn check_rules(&self, path: &str, problems: &mut Vec<Problem>) {
        if self.rgb().is_none() {
            let message = format!("{:?} is not a colour; write it as #rrggbb", self.colour);
            problems.push(Problem::warning(format!("{path}.colour"), message));
        }
        if self.size.to_dvec3().min_element() <= 0.0 {
            problems.push(Problem::warning(format!("{path}.size"), "the shape is flat; make each size above 0"));
        }
    }
}
