use crate::{export_files::Export, problem::Problem};
use animtune::{
    glam::Vec3,
    preset::Section,
    runtime::{
        AimController, AirController, AnyController, BlendspaceController, CharacterController, Controller,
        EasingController, Ground, HierarchyController, LocomotionController,
    },
};
use godot::prelude::*;
use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError},
};

/// Plays one section of a preset as plain numbers, by the channels' names that `animtune simulate` prints.
///
/// It poses nothing. Use it to drive your own nodes, or to replay an export's test vectors.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct AnimtuneController {
    controller: Box<dyn AnyController>,
    ground: Arc<GivenGround>,
}

/// The heights that a script has given for the next step. After them the floor is at y = 0.
#[derive(Debug, Default)]
struct GivenGround(Mutex<VecDeque<Option<f32>>>);

impl Ground for GivenGround {
    fn height_below(&self, _: Vec3) -> Option<f32> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop_front().unwrap_or(Some(0.0))
    }
}

fn compile(path: &str, name: &str, ground: Option<Arc<dyn Ground>>) -> Result<Box<dyn AnyController>, Problem> {
    let export = Export::read(path)?;
    let preset = &export.preset;
    Ok(match name {
        "locomotion" => Box::new(LocomotionController::from_preset(preset)?),
        "aim" => Box::new(AimController::from_preset(preset)?),
        "blendspace" => Box::new(BlendspaceController::from_preset(preset)?),
        "hierarchy" => Box::new(HierarchyController::from_preset(preset)?),
        "easing" => Box::new(EasingController::from_preset(preset)?),
        "character" => Box::new(CharacterController::new(preset, &export.body(Section::Character)?)?),
        "air" => {
            let mut controller = AirController::from_preset(preset)?;
            controller.set_ground(ground);
            Box::new(controller)
        }
        _ => return Err(Problem::NoSuchSection(name.to_owned())),
    })
}

#[godot_api]
impl AnimtuneController {
    /// Compiles a section, such as `"locomotion"`, of the .json at a `res://` path. If it cannot, it prints why and gives null.
    #[func]
    fn open(preset: String, section: String) -> Option<Gd<Self>> {
        let ground = Arc::new(GivenGround::default());
        match compile(&preset, &section, Some(ground.clone())) {
            Ok(controller) => Some(Gd::from_object(Self { controller, ground })),
            Err(problem) => {
                godot_error!("animtune: {preset}: {problem}");
                None
            }
        }
    }

    /// The names of its inputs.
    #[func]
    fn get_inputs(&self) -> PackedStringArray {
        self.controller.inputs().iter().map(|channel| GString::from(&channel.name)).collect()
    }

    /// Advances by `delta` seconds, and gives each output by its name. An input that is left out has its default, and an
    /// event fires only if it is given.
    #[func]
    fn step(&mut self, inputs: VarDictionary, delta: f32) -> Dictionary<GString, f32> {
        let cell = |name: &str| inputs.get(name)?.try_to_relaxed().ok();
        let cells: Vec<Option<f32>> = self.controller.inputs().iter().map(|channel| cell(&channel.name)).collect();
        self.controller.step_cells(&cells, delta);
        let mut values = Vec::new();
        self.controller.append_values(&mut values);
        let mut outputs = Dictionary::new();
        for (name, value) in self.controller.outputs().iter().zip(values) {
            outputs.set(&GString::from(name), value);
        }
        outputs
    }

    /// For `air`: the heights of the floor that the next step is told, in order, as the vectors' `ground` column has them.
    /// NAN is no floor. Without them the floor is at y = 0.
    #[func]
    fn give_ground(&mut self, heights: PackedFloat32Array) {
        let heights = heights.as_slice().iter().map(|&height| Some(height).filter(|own| !own.is_nan()));
        *self.ground.0.lock().unwrap_or_else(PoisonError::into_inner) = heights.collect();
    }
}
