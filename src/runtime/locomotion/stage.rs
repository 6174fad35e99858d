//! From a locomotion controller's numbers to a pose.

use super::{LocomotionController, LocomotionOutput, Mode};
use crate::{
    preset::{Locomotion, PresetError},
    runtime::{
        Body, Controller,
        binding::Binder,
        pose::{Mixer, PackedClip, Pose},
    },
};
use glam::{Quat, Vec3};

/// A preset's `locomotion` section as a stage: it sets a pose to the mix of a line's or a gait set's clips.
#[derive(Clone, Debug)]
pub struct LocomotionStage {
    body: Body,
    /// One for each of the controller's clips.
    slots: Vec<Slot>,
    /// The segments that name the idle clip, which then follows the moving phase.
    idle_segments: Vec<usize>,
    mixer: Mixer,
}

#[derive(Clone, Debug)]
struct Slot {
    /// Its place among the body's clips. One that the body lacks is the rest pose.
    index: Option<usize>,
    packed: PackedClip,
    /// The way that it travels, as a unit vector with the model's facing along its first axis.
    #[cfg(feature = "tools")]
    heading: glam::Vec2,
}

/// What one of the controller's clips shows.
#[derive(Clone, Copy)]
pub(crate) struct Shown {
    /// The clip, among the controller's.
    pub slot: usize,
    pub time: f32,
}

impl LocomotionStage {
    /// Finds the clips that `settings` names.
    pub fn new(settings: &Locomotion, body: &Body) -> Result<Self, PresetError> {
        let controller = LocomotionController::new(settings)?;
        let mut binder = Binder::of_body(body, "the body");
        for field in settings.clip_fields() {
            binder.source_clip(&field.path, field.clip);
        }
        binder.finish().map(|()| Self::bind(&controller, body))
    }

    /// As [`Self::new`], with the rest pose for a clip that the body lacks.
    pub(crate) fn bind(controller: &LocomotionController, body: &Body) -> Self {
        let slot = |name: &String| {
            let index = body.find_clip(name);
            Slot {
                index,
                packed: index.map_or_else(|| PackedClip::rest(body.skeleton()), |index| body.packed(index)),
                #[cfg(feature = "tools")]
                heading: glam::Vec2::from_angle(index.map_or(0.0, |index| body.parts.clips[index].heading)),
            }
        };
        Self {
            body: body.clone(),
            slots: controller.clips().iter().map(slot).collect(),
            idle_segments: match &controller.mode {
                Mode::Line(line) => line.idle_segments(),
                Mode::Gaits(_) => Vec::new(),
            },
            mixer: Mixer::new(body.skeleton()),
        }
    }

    /// Sets every joint of `pose`, without allocating. The character stays in place, and faces as its clips do.
    pub fn apply(&mut self, output: &LocomotionOutput, pose: &mut Pose) {
        let Self { slots, idle_segments, mixer, .. } = self;
        let weighted = output.weights.iter().enumerate().take(slots.len()).filter(|(_, weight)| **weight > 0.0);
        let layers = weighted.map(|(slot, &weight)| {
            let Shown { slot, time } = shown(slots, idle_segments, output, slot);
            (&slots[slot].packed, time, weight)
        });
        mixer.mix(layers).write_pose(pose);
        if output.lift > 0.0 {
            let parts = &self.body.parts;
            pose.move_roots(&parts.roots, Quat::IDENTITY, Vec3::Y * output.lift / parts.standing.metres_per_unit);
        }
    }

    /// The way that the mix travels, in radians about Y from the way that the model faces.
    #[cfg(feature = "tools")]
    pub(crate) fn heading(&self, output: &LocomotionOutput) -> f32 {
        let mut sum = glam::Vec2::ZERO;
        for (slot, &weight) in output.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            sum += self.slots[self.shown(output, slot).slot].heading * weight;
        }
        if sum.y == 0.0 && sum.x >= 0.0 { 0.0 } else { sum.to_angle() }
    }

    #[cfg(feature = "tools")]
    pub(crate) fn shown(&self, output: &LocomotionOutput, slot: usize) -> Shown {
        shown(&self.slots, &self.idle_segments, output, slot)
    }
}

fn shown(slots: &[Slot], idle_segments: &[usize], output: &LocomotionOutput, slot: usize) -> Shown {
    // With no idle clip, the moving clip stands still.
    let slot = if slot == 0 && slots[0].index.is_none() { 1.min(slots.len() - 1) } else { slot };
    if let Some(&time) = output.times.get(slot) {
        return Shown { slot, time };
    }
    let idles = slot == 0 && !output.segment.is_some_and(|segment| idle_segments.contains(&segment));
    let phase = if idles { output.idle_phase } else { output.phase };
    Shown { slot, time: phase * slots[slot].packed.duration() }
}
