//! A machine in a preview: its controller, what its plots show, and the model that its shapes make.

use crate::{
    assets::Asset,
    import::{
        model::{Material, Mesh, Model, Part},
        solids,
    },
    playback::Performer,
    preset::{Hierarchy, PartKind, Preset, PresetError, hierarchy::upward},
    runtime::{
        Controller, HierarchyController, HierarchyInput, HierarchyRig,
        pose::{Joint, Pose, Transform},
    },
};
use glam::Vec3;
use std::{collections::VecDeque, sync::Arc};

/// How far back the plots go.
pub const HISTORY_SECONDS: f64 = 8.0;
const READING_SECONDS: f64 = 1.0 / 70.0;

#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    pub section: Hierarchy,
    /// For each part that aiming does not move, where it is sent.
    pub goals: Vec<Vec3>,
    /// For a baked take.
    pub rig: Option<HierarchyRig>,
}

#[derive(Clone)]
pub struct Reading {
    pub seconds: f64,
    /// Each part's axes.
    pub values: Arc<[Vec3]>,
    pub error_degrees: f32,
    pub error_metres: f32,
    pub is_out_of_reach: bool,
}

#[derive(Clone)]
pub struct Machine {
    controller: HierarchyController,
    rig: Option<HierarchyRig>,
    /// Each part's, which the readings are in the units of.
    kinds: Vec<PartKind>,
    pub input: HierarchyInput,
    pub seconds: f64,
    pub readings: VecDeque<Reading>,
}

impl Machine {
    fn take_up(&mut self, setup: &Setup) {
        setup.goals.iter().enumerate().for_each(|(part, &goal)| self.controller.drive(part, goal));
        self.rig = setup.rig.clone();
        let kinds: Vec<PartKind> = setup.section.parts.iter().map(|part| part.kind).collect();
        if std::mem::replace(&mut self.kinds, kinds) != self.kinds {
            self.readings.clear();
        }
    }
}

impl Performer for Machine {
    type Controller = HierarchyController;
    type Setup = Setup;

    fn new(setup: &Setup) -> Result<Self, PresetError> {
        let controller = HierarchyController::new(&setup.section)?;
        let mut machine = Self {
            controller,
            rig: None,
            kinds: Vec::new(),
            input: HierarchyInput::default(),
            seconds: 0.0,
            readings: VecDeque::new(),
        };
        machine.take_up(setup);
        Ok(machine)
    }

    fn retune(&mut self, setup: &Setup) -> Result<(), PresetError> {
        self.controller.retune(&setup.section).map(|()| self.take_up(setup))
    }

    fn controller(&self) -> &HierarchyController {
        &self.controller
    }

    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        self.input = self.controller.input_from(cells);
        let (output, seconds) = (self.controller.step(&self.input, dt), self.seconds + f64::from(dt));
        self.seconds = seconds;
        if dt > 0.0 && self.readings.back().is_none_or(|last| seconds - last.seconds >= READING_SECONDS) {
            self.readings.push_back(Reading {
                seconds,
                values: output.parts.iter().map(|part| part.values).collect(),
                error_degrees: output.error_degrees,
                error_metres: output.error_metres,
                is_out_of_reach: !output.reachable && output.error_metres > 0.0,
            });
            self.readings.drain(..self.readings.partition_point(|old| old.seconds < seconds - HISTORY_SECONDS));
        }
    }

    fn pose(&self, character: &Asset) -> Pose {
        let mut pose = Pose::rest(&character.model.skeleton);
        self.rig.iter().for_each(|rig| rig.apply(self.controller.output(), &mut pose));
        pose
    }
}

fn example(text: &str) -> Hierarchy {
    // A test reads every example.
    Preset::from_json(text).ok().and_then(|preset| preset.hierarchy).unwrap_or_default()
}

pub fn chin_gun() -> Hierarchy {
    example(include_str!("../../../presets/hierarchy.json"))
}

pub fn robot_arm() -> Hierarchy {
    example(include_str!("../../../presets/robot_arm.json"))
}

/// `model` with the section's shapes added, and the rig that moves all of it.
///
/// Each part that has shapes or no node gets a node at its pivot. Each shape gets one below that, in the section's order,
/// and these are the model's last nodes.
pub fn assemble(section: &Hierarchy, model: &Model) -> (Model, HierarchyRig) {
    let (shapes, first, scale) =
        (&section.authoring.shapes, model.skeleton.joints().len(), section.metres_per_unit as f32);
    let own_node = |part: usize| model.skeleton.find(&section.parts[part].node);
    let needs_node =
        |&part: &usize| own_node(part).is_none() || shapes.iter().any(|shape| shape.part == section.parts[part].name);
    let made: Vec<usize> = (0..section.parts.len()).filter(needs_node).collect();
    let node_of = |part: usize| made.binary_search(&part).ok().map(|index| first + 1 + index);
    let pivot = |part: Option<usize>| part.map_or(Vec3::ZERO, |part| section.parts[part].pivot.to_vec3());
    let below = |name: &str, holder: Option<usize>, place: Vec3| {
        Joint::new(name, holder.and_then(node_of).or(Some(first)), Transform::from_translation(place - pivot(holder)))
    };

    let mut joints =
        vec![Joint::new("machine", None, Transform { scale: Vec3::splat(scale.recip()), ..Transform::IDENTITY })];
    let parents = section.parents();
    for &part in &made {
        let holder = upward(&parents, parents[part]).find(|&other| node_of(other).is_some());
        joints.push(below(&section.parts[part].name, holder, pivot(Some(part))));
    }
    let mut parts = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        let (centre, material) = (shape.centre.to_vec3(), Some(model.materials.len() + index));
        let mesh = Arc::new(Mesh { material, ..solids::mesh(shape, centre) });
        parts.push(Part { node: first + joints.len(), skin: None, mesh });
        joints.push(below(&format!("{}_{}", shape.kind, index + 1), section.find(&shape.part), centre));
    }
    let Some(mut whole) = model.with_nodes(joints) else {
        return (model.clone(), HierarchyRig::of_nodes(&[], &model.skeleton, scale));
    };
    whole.parts.append(&mut parts);
    whole.materials.extend(shapes.iter().map(|shape| shape.rgb().map(Material::of_srgb).unwrap_or_default()));
    let nodes = |part: usize| [own_node(part), node_of(part)].into_iter().flatten().map(move |node| (node, part));
    let rig =
        HierarchyRig::of_nodes(&(0..section.parts.len()).flat_map(nodes).collect::<Vec<_>>(), &whole.skeleton, scale);
    (whole, rig)
}
