//! Where a machine's axes are, for drawing their limits.

use crate::runtime::{Controller, HierarchyController, hierarchy::linkage::Placement};
use glam::{Affine3A, DVec3};

/// The frame in the world that an axis is measured from, with its origin at the pivot.
pub fn world_from_axis(controller: &HierarchyController, part: usize, axis: usize) -> Option<Affine3A> {
    let frame = controller.linkage.links.get(part)?.frame;
    let Placement { pivot, turn } = before_axis(controller, part, axis);
    let base_from_axis = Affine3A::from_rotation_translation((turn * frame).as_quat(), pivot.as_vec3());
    Some(controller.output().world_from_base * base_from_axis)
}

/// Where a part would be with one axis, and those that turn inside it, at zero.
fn before_axis(controller: &HierarchyController, part: usize, axis: usize) -> Placement {
    let link = &controller.linkage.links[part];
    let values = &controller.shown.values;
    let placed = controller.shown.placements[part];
    if link.slides {
        let slid = placed.turn * (link.frame * DVec3::AXES[axis]) * values[part][axis];
        return Placement { pivot: placed.pivot - slid, ..placed };
    }
    let mut turn = controller.linkage.carried(part, values, &controller.shown.placements).turn;
    for outer in link.own_turns.iter().take_while(|own| own.axis != axis) {
        turn *= outer.at(values);
    }
    Placement { turn, ..placed }
}
