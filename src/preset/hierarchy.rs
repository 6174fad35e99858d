//! The `hierarchy` section: a machine of rigid parts that turn and slide on each other.
//!
//! "Base space" is the model's own space in metres. Pivots and axes are given in it, with the machine at rest, so a part
//! stays where it is whatever it is linked to.

use super::{
    Problem, Shape, Shared, Take, UpAxis, Vector, Workshop, limits,
    problem::closest_hint,
    record::{choice, is_default, record},
};
use glam::{DQuat, DVec3, EulerRot, Vec3};
use std::collections::HashMap;

/// The most axes that aiming can move at once.
pub(crate) const MOST_AIMED_AXES: usize = 32;

pub(crate) const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

choice! {
    /// How a part moves.
    pub enum PartKind {
        /// It turns about its pivot. Its axes are in degrees.
        Rotation = "rotation",
        /// It slides. Its axes are in metres.
        Translation = "translation",
    }
}

choice! {
    /// How far a part may move on one axis.
    pub enum Freedom {
        /// Not at all.
        Locked = "locked",
        /// Without end.
        Free = "free",
        /// From its minimum to its maximum.
        Limited = "limited",
    }
}

choice! {
    /// What a machine does about its target.
    pub enum Aiming {
        /// It points its muzzle at the target.
        Turret = "turret",
        /// It brings its tip to the target.
        Arm = "arm",
    }
}

record! {
    /// One axis of a part, in degrees or in metres from rest.
    #[serde(default)]
    pub struct PartAxis {
        /// How far the part may move on it.
        kind: Freedom = Freedom::Locked,
        /// The least value, where it is limited.
        min: f64 = 0.0 => MIN("Minimum", Plain, -1e5, 1e5),
        /// The greatest value, where it is limited.
        max: f64 = 0.0 => MAX("Maximum", Plain, -1e5, 1e5),
    }
}

record! {
    /// A switch for each axis of a part's rest frame.
    #[serde(default)]
    pub struct Inherited {
        /// On its X axis.
        x: bool = true,
        /// On its Y axis.
        y: bool = true,
        /// On its Z axis.
        z: bool = true,
    }
}

record! {
    /// A rigid piece of a machine.
    #[serde(default)]
    pub struct RigidPart {
        /// What links and output columns call it.
        name: String = String::new(),
        /// The model's node that it moves, if any.
        node: String = String::new(),
        /// The part that it is linked to. With none, it rides on the base.
        parent: String = String::new(),
        /// Whether it turns or slides.
        kind: PartKind = PartKind::Rotation,
        /// What it turns about: a point of the model at rest, in metres.
        pivot: Vector = Vector::default(),
        /// How its axes lie in the model at rest: turned by so many degrees about Y, then X, then Z.
        frame: Vector = Vector::default(),
        /// Its X axis.
        x: PartAxis = PartAxis::default(),
        /// Its Y axis.
        y: PartAxis = PartAxis::default(),
        /// Its Z axis.
        z: PartAxis = PartAxis::default(),
        /// The fastest that it moves on all its axes together, in degrees or metres a second.
        top_speed: f64 = 180.0 => TOP_SPEED("Top speed", Plain, 0.001, 1e5),
        /// The gap to its goal halves in this time. Zero leaves only the top speed.
        half_life: f64 = 0.05 => HALF_LIFE("Smoothing", Seconds, 0.0, 60.0),
        /// Whether aiming may move it.
        aimed: bool = true,
        /// The axes about which it turns with its parent.
        inherit_rotation: Inherited = Inherited::default(),
        /// The axes along which its pivot is carried by its parent.
        inherit_translation: Inherited = Inherited::default(),
    }
}

record! {
    /// A turret's muzzle, or an arm's tip.
    #[serde(default)]
    pub struct Tip {
        /// The part that carries it. With none, the machine does not aim.
        part: String = String::new(),
        /// From the part's pivot, in metres along the part's axes.
        offset: Vector = Vector::default(),
        /// The way that a turret shoots, along the part's axes.
        direction: Vector = Vec3::Z.into(),
    }
}

record! {
    /// A comment from a rig's XML, which an export writes back.
    #[serde(default)]
    pub struct Remark {
        /// The part that it stands before. With none, it heads the file.
        part: String = String::new(),
        /// Its words.
        text: String = String::new(),
    }
}

record! {
    /// What only the hierarchy editor needs.
    #[serde(default)]
    pub struct HierarchyAuthoring {
        /// The model: a path relative to the preset. It keeps its own coordinates.
        model: String = String::new(),
        /// Files whose clips are attached to the model.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        clip_files: Vec<String> = Vec::new(),
        /// The axis that points up in those of these files that are BVH.
        #[serde(skip_serializing_if = "is_default")]
        up_axis: UpAxis = UpAxis::Auto,
        /// How the attached clips are fitted to the model, and the clips that are made from others.
        #[serde(skip_serializing_if = "is_default")]
        workshop: Workshop = Workshop::default(),
        /// Boxes, cylinders and spheres that stand in for a model.
        shapes: Vec<Shape> = Vec::new(),
        /// The comments of the XML that it was read from.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        remarks: Vec<Remark> = Vec::new(),
        /// Recorded input.
        take: Shared<Take> = Shared::default(),
    }
}

record! {
    /// A machine of rigid parts, and how it aims.
    #[serde(default)]
    pub struct Hierarchy {
        /// What it does about its target.
        kind: Aiming = Aiming::Turret,
        /// The length of one unit of the model's file.
        metres_per_unit: f64 = 1.0 => METRES_PER_UNIT("Model unit", Metres, 1e-5, 1000.0),
        /// Its parts, in any order.
        parts: Vec<RigidPart> = Vec::new(),
        /// A turret's muzzle, or an arm's tip.
        muzzle: Tip = Tip::default(),
        /// What only the editor needs. Exports leave it out.
        #[serde(skip_serializing_if = "is_default")]
        authoring: HierarchyAuthoring = HierarchyAuthoring::default(),
    }
}

/// The rotation that a frame's degrees stand for.
pub(crate) fn turned_by(degrees: &Vector) -> DQuat {
    DQuat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

/// `from`, its parent, and so on up. It ends even in a cycle.
pub(crate) fn upward(parents: &[Option<usize>], from: Option<usize>) -> impl Iterator<Item = usize> {
    std::iter::successors(from, |&below| parents[below]).take(parents.len())
}

#[cfg(feature = "tools")]
impl PartKind {
    /// The top speed that a new part has, in degrees or metres a second.
    pub(crate) fn usual_speed(self) -> f64 {
        if self == Self::Rotation { RigidPart::TOP_SPEED.default } else { 1.0 }
    }
}

impl PartAxis {
    /// The least and the greatest value that it may have.
    pub fn range(&self) -> [f64; 2] {
        match self.kind {
            Freedom::Locked => [0.0; 2],
            Freedom::Free => [f64::NEG_INFINITY, f64::INFINITY],
            Freedom::Limited => [self.min, self.max],
        }
    }
}

impl Inherited {
    /// 1 on each axis that is inherited, and 0 on the others.
    pub(crate) fn mask(&self) -> DVec3 {
        [self.x, self.y, self.z].map(f64::from).into()
    }
}

impl RigidPart {
    /// Its X, Y and Z.
    pub fn axes(&self) -> [&PartAxis; 3] {
        [&self.x, &self.y, &self.z]
    }

    /// Its X, Y and Z, for changing.
    pub fn axes_mut(&mut self) -> [&mut PartAxis; 3] {
        [&mut self.x, &mut self.y, &mut self.z]
    }

    /// The indices of its axes that are not locked.
    pub(crate) fn moving_axes(&self) -> impl Iterator<Item = usize> {
        (0..3).filter(|&axis| self.axes()[axis].kind != Freedom::Locked)
    }
}

impl Hierarchy {
    /// The index of the part with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.name == name).filter(|_| !name.is_empty())
    }

    /// Each part's parent, where that exists.
    pub(crate) fn parents(&self) -> Vec<Option<usize>> {
        let indices: HashMap<&str, usize> =
            self.parts.iter().enumerate().rev().map(|(index, part)| (part.name.as_str(), index)).collect();
        let parent = |part: &RigidPart| indices.get(part.parent.as_str()).copied().filter(|_| !part.parent.is_empty());
        self.parts.iter().map(parent).collect()
    }

    /// `part`, its parent, and so on up.
    pub(crate) fn chain_to_root(&self, part: Option<usize>) -> Vec<usize> {
        upward(&self.parents(), part).collect()
    }

    /// `part`, and every part that hangs from it.
    #[cfg(feature = "tools")]
    pub(crate) fn subtree(&self, part: usize) -> Vec<usize> {
        let parents = self.parents();
        (0..parents.len()).filter(|&other| upward(&parents, Some(other)).any(|above| above == part)).collect()
    }

    /// The axes that aiming moves, as a part and one of its three, from the root down.
    pub(crate) fn aimed_axes(&self) -> Vec<(usize, usize)> {
        let chain = self.chain_to_root(self.find(&self.muzzle.part)).into_iter().rev();
        let axes = |part: usize| self.parts[part].moving_axes().map(move |axis| (part, axis));
        chain.filter(|&part| self.parts[part].aimed).flat_map(axes).collect()
    }

    /// The rules that span fields.
    pub(super) fn check_rules(&self, problems: &mut Vec<Problem>) {
        if limits::PARTS.is_passed(self.parts.len(), "hierarchy.parts", problems) {
            return;
        }
        let parents = self.parents();
        (0..self.parts.len()).for_each(|index| self.check_part(index, &parents, problems));
        for (index, shape) in self.authoring.shapes.iter().enumerate() {
            let path = format!("hierarchy.authoring.shapes[{index}]");
            problems.extend(self.unknown_part(&shape.part).map(|cause| Problem::error(format!("{path}.part"), cause)));
            shape.check_rules(&path, problems);
        }
        let aimed = self.aimed_axes().len();
        let path = "hierarchy.muzzle.part";
        if let Some(cause) = self.unknown_part(&self.muzzle.part) {
            problems.push(Problem::error(path, cause));
        } else if aimed > MOST_AIMED_AXES && !problems.iter().any(Problem::is_error) {
            let message = format!("aiming would move {aimed} axes, and the limit is {MOST_AIMED_AXES}; lock some");
            problems.push(Problem::error(path, message));
        } else if aimed == 0 && !self.muzzle.part.is_empty() {
            let message =
                format!("aiming cannot move {:?}; unlock an axis of it or of a part above it", self.muzzle.part);
            problems.push(Problem::warning(path, message));
        }
        if self.kind == Aiming::Turret && self.muzzle.direction.to_dvec3().length() < 1e-9 {
            problems.push(Problem::error("hierarchy.muzzle.direction", "it has no length; point it along the barrel"));
        }
    }

    fn unknown_part(&self, name: &str) -> Option<String> {
        let hint = || closest_hint(name, self.parts.iter().map(|part| part.name.as_str()));
        (!name.is_empty() && self.find(name).is_none()).then(|| format!("there is no part {name:?}{}", hint()))
    }

    fn check_part(&self, index: usize, parents: &[Option<usize>], problems: &mut Vec<Problem>) {
        let (part, earlier) = (&self.parts[index], &self.parts[..index]);
        let mut refuse = |field: &str, message: String| {
            problems.push(Problem::error(format!("hierarchy.parts[{index}].{field}"), message));
        };
        if part.name.is_empty() {
            refuse("name", "the part has no name; give it one".to_owned());
        } else if earlier.iter().any(|other| other.name == part.name) {
            refuse("name", format!("the name {:?} is taken; choose another", part.name));
        }
        if let Some(other) = earlier.iter().find(|other| !part.node.is_empty() && other.node == part.node) {
            refuse("node", format!("part {:?} moves node {:?} already; choose another", other.name, part.node));
        }
        if let Some(cause) = self.unknown_part(&part.parent) {
            refuse("parent", format!("{:?} is linked to an unknown parent: {cause}", part.name));
        }
        // A cycle is told once, at its first part.
        let above = || upward(parents, parents[index]);
        if let Some(length) = above().take_while(|&other| other >= index).position(|other| other == index) {
            let names: Vec<&str> = above().take(length + 1).map(|other| self.parts[other].name.as_str()).collect();
            refuse("parent", format!("the links form a cycle, {} → {}; remove one", part.name, names.join(" → ")));
        }
        for (name, axis) in AXIS_NAMES.into_iter().zip(part.axes()) {
            if axis.kind == Freedom::Limited && axis.min > axis.max {
                let PartAxis { min, max, .. } = axis;
                refuse(
                    name,
                    format!("{}.{name} has a minimum of {min}, above its maximum of {max}; swap them", part.name),
                );
            }
        }
    }
}
