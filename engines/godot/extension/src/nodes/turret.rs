use super::{emit_soon, machine_parts::MachineParts, node_link::NodeLink};
use crate::{
    export_files::Export,
    playing::{Playing, retuned},
    problem::Problem,
    space::{affine, vec3, vector3},
};
use animtune::{
    preset::{Aiming, Hierarchy, SectionSettings},
    runtime::{Controller, HierarchyController, HierarchyInput, HierarchyRig},
};
use godot::{classes::notify::Node3DNotification, prelude::*};

/// An export hangs a part's shapes from a node that has the part's name and this.
const SHAPES: &str = " shapes";

/// Aims a turret or a robot arm at a target, within its parts' limits and speeds.
///
/// Make the machine's model its child, in metres. It moves the model's nodes or bones by their names.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AnimtuneTurret {
    base: Base<Node3D>,
    /// The .json that animtune exported. A relative path starts from this node's scene.
    #[export(file = "*.json")]
    preset: GString,
    /// What to aim at. Once that has been freed, it holds still and is off target, until you set another.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    target_link: NodeLink,
    /// What to aim at where there is no `target`, in the world.
    #[export]
    #[init(val = Vector3::new(0.0, 1.0, 100.0))]
    target_position: Vector3,
    /// It is on target while it is off by no more than this.
    #[export(range = (0.0, 45.0, degrees))]
    #[init(val = 1.0)]
    tolerance_degrees: f32,
    playing: Playing<Machine>,
    was_on_target: bool,
}

struct Machine {
    controller: HierarchyController,
    /// For the model's own nodes, and for the shapes that were added in animtune.
    rigs: [HierarchyRig; 2],
    parts: MachineParts,
    is_arm: bool,
    /// How many times its own size it is.
    scale: f32,
}

impl Machine {
    fn new(export: &Export, node: &Gd<Node>, so_far: Option<&Self>) -> Result<Self, Problem> {
        let mut settings = Hierarchy::of(&export.preset)?.clone();
        let controller = retuned(so_far.map(|own| &own.controller), &settings)?;
        let parts = so_far.map_or_else(|| MachineParts::below(node), |own| own.parts.clone());
        settings.metres_per_unit = 1.0;
        let own_nodes = HierarchyRig::new(&settings, &parts.skeleton_for(&settings)?)?;
        for part in &mut settings.parts {
            part.node = Some(format!("{}{SHAPES}", part.name)).filter(|name| parts.has(name)).unwrap_or_default();
        }
        let shapes = HierarchyRig::new(&settings, &parts.skeleton_for(&settings)?)?;
        Ok(Self { controller, rigs: [own_nodes, shapes], parts, is_arm: settings.kind == Aiming::Arm, scale: 1.0 })
    }

    fn put_at_rest(&mut self) {
        for (joint, _) in self.rigs.iter().flat_map(|rig| rig.locals(self.controller.output())) {
            self.parts.put_at_rest(joint);
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.put_at_rest();
    }
}

#[godot_api]
impl AnimtuneTurret {
    /// It has come on target.
    #[signal]
    fn on_target();

    /// It is on target no longer.
    #[signal]
    fn off_target();

    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.target_link.node()
    }

    #[func]
    fn set_target(&mut self, node: Option<Gd<Node3D>>) {
        self.target_link = NodeLink::to(node);
    }

    /// Whether it is within `tolerance_degrees` of the target.
    #[func]
    fn is_on_target(&self) -> bool {
        self.was_on_target
    }

    /// The muzzle, or the arm's tip, in the world.
    #[func]
    fn get_muzzle_position(&self) -> Vector3 {
        self.playing.player.as_ref().map_or(Vector3::ZERO, |own| vector3(own.controller.output().muzzle * own.scale))
    }

    /// The way that the muzzle points, in the world.
    #[func]
    fn get_muzzle_direction(&self) -> Vector3 {
        self.playing.player.as_ref().map_or(Vector3::ZERO, |own| vector3(own.controller.output().direction))
    }

    /// Sends a part that aiming does not move, such as a hatch, toward these degrees or metres on its axes. Gives whether
    /// there is such a part.
    #[func]
    fn drive(&mut self, part: String, values: Vector3) -> bool {
        self.follow_preset();
        let Some(Machine { controller, .. }) = &mut self.playing.player else { return false };
        let Some(part) = controller.part(&part).filter(|&part| !controller.aims_with(part)) else { return false };
        controller.drive(part, vec3(values));
        true
    }
}

impl AnimtuneTurret {
    fn follow_preset(&mut self) {
        let node = self.base().clone().upcast();
        self.playing.follow(&self.preset, &node, |export, so_far| Machine::new(export, &node, so_far));
    }
}

#[godot_api]
impl INode3D for AnimtuneTurret {
    fn process(&mut self, delta: f32) {
        self.follow_preset();
        let (scale, turn, place) = affine(self.base().get_global_transform()).to_scale_rotation_translation();
        let Some(machine) = &mut self.playing.player else { return };
        machine.scale = scale.y;
        let target = self.target_link.place_or(self.target_position);
        let input = HierarchyInput::new(target / machine.scale).with_base(place / machine.scale, turn);
        let output = machine.controller.step(&input, delta);
        for (joint, local) in machine.rigs.iter().flat_map(|rig| rig.locals(output)) {
            machine.parts.set_local(joint, local);
        }
        // An arm may point at a target that it cannot reach.
        let is_on_target = (output.reachable || !machine.is_arm) && output.error_degrees <= self.tolerance_degrees;
        let is_on_target = is_on_target && !self.target_link.is_lost();
        match (std::mem::replace(&mut self.was_on_target, is_on_target), is_on_target) {
            (false, true) => emit_soon(&mut self.base_mut(), "on_target", &[]),
            (true, false) => emit_soon(&mut self.base_mut(), "off_target", &[]),
            _ => {}
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            // The preview's pose is not saved with the scene.
            Node3DNotification::EDITOR_PRE_SAVE => self.playing.player.iter_mut().for_each(Machine::put_at_rest),
            Node3DNotification::CHILD_ORDER_CHANGED if self.playing.player.is_none() => self.playing.start_again(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.playing.warnings()
    }
}
