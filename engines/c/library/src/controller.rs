//! Any section of a preset, as numbers by named channels.

use crate::{
    files::{AnimtuneBody, AnimtunePreset},
    ground::{AnimtuneGround, Callback},
    names::{ANIMTUNE_INPUTS, ANIMTUNE_OUTPUTS, Names},
    pointers::{answer, check_length, check_numbers, check_seconds, fill, given, hand_over, items, text},
    status::{AnimtuneStatus, Failure, Outcome, guard},
};
use rust::{
    preset::{Preset, PresetError, SectionSettings},
    runtime::{
        AimController, AirController, AnyController, BlendspaceController, CharacterController, Controller,
        EasingController, HierarchyController, LocomotionController,
    },
};
use std::{
    any::Any,
    ffi::{c_char, c_void},
    mem::MaybeUninit,
    sync::Arc,
};

/// One section of a preset, which turns input channels into output channels. They are the columns that `animtune simulate` prints.
pub struct AnimtuneController {
    playing: Playing,
    names: Names,
    cells: Vec<Option<f32>>,
    values: Vec<f32>,
}

enum Playing {
    Section(Box<dyn Section>),
    Character(Box<CharacterController>),
}

/// The controller of a section that needs no body.
trait Section: AnyController + Any {
    fn take(&mut self, preset: &Preset) -> Result<(), PresetError>;
}

impl<C: Controller<Settings: SectionSettings> + 'static> Section for C {
    fn take(&mut self, preset: &Preset) -> Result<(), PresetError> {
        self.retune(C::Settings::of(preset)?)
    }
}

impl Playing {
    fn controller(&mut self) -> &mut dyn AnyController {
        match self {
            Self::Section(controller) => controller.as_mut(),
            Self::Character(controller) => controller.as_mut(),
        }
    }
}

impl AnimtuneController {
    fn new(playing: Playing) -> Self {
        let mut controller = Self { playing, names: Names::default(), cells: Vec::new(), values: Vec::new() };
        controller.learn_channels();
        controller
    }

    fn learn_channels(&mut self) {
        let controller = self.playing.controller();
        let inputs = controller.inputs();
        self.names = Names::default();
        self.names.add(ANIMTUNE_INPUTS, "input", inputs.iter().map(|channel| &channel.name));
        self.names.add(ANIMTUNE_OUTPUTS, "output", controller.outputs());
        self.cells = vec![None; inputs.len()];
        self.values.clear();
        controller.append_values(&mut self.values);
    }
}

fn compile(preset: &Preset, section: &str) -> Outcome<Box<dyn Section>> {
    Ok(match section {
        "locomotion" => Box::new(LocomotionController::from_preset(preset)?),
        "aim" => Box::new(AimController::from_preset(preset)?),
        "blendspace" => Box::new(BlendspaceController::from_preset(preset)?),
        "air" => Box::new(AirController::from_preset(preset)?),
        "hierarchy" => Box::new(HierarchyController::from_preset(preset)?),
        "easing" => Box::new(EasingController::from_preset(preset)?),
        "character" => return Err(other_kind("a character needs its body; use animtune_controller_new_character")),
        _ => return Err(Failure::new(AnimtuneStatus::NotFound, format!("{section:?} is not a section's name"))),
    })
}

fn other_kind(message: &str) -> Failure {
    Failure::new(AnimtuneStatus::BadPreset, message)
}

/// Compiles a section: "locomotion", "aim", "blendspace", "air", "hierarchy" or "easing".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_controller_new(
    preset: Option<&AnimtunePreset>,
    section: *const c_char,
    out: Option<&mut MaybeUninit<*mut AnimtuneController>>,
) -> AnimtuneStatus {
    guard(|| {
        hand_over(out, || {
            let section = compile(&given(preset, "preset")?.preset, &unsafe { text(section, "section") }?)?;
            Ok(AnimtuneController::new(Playing::Section(section)))
        })
    })
}

/// Compiles the "character" section, which goes where its velocity leads, as in a take. A game that moves its own character
/// needs only an animator.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_controller_new_character(
    preset: Option<&AnimtunePreset>,
    body: Option<&AnimtuneBody>,
    out: Option<&mut MaybeUninit<*mut AnimtuneController>>,
) -> AnimtuneStatus {
    guard(|| {
        hand_over(out, || {
            let controller = CharacterController::new(&given(preset, "preset")?.preset, &given(body, "body")?.body)?;
            Ok(AnimtuneController::new(Playing::Character(Box::new(controller))))
        })
    })
}

/// Frees a controller.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_controller_free(controller: Option<Box<AnimtuneController>>) {
    drop(controller);
}

/// Takes a new export and keeps the state, so that nothing pops. Look its channels up again afterward.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_controller_retune(
    controller: Option<&mut AnimtuneController>,
    preset: Option<&AnimtunePreset>,
) -> AnimtuneStatus {
    guard(|| {
        let (controller, preset) = (given(controller, "controller")?, &given(preset, "preset")?.preset);
        let Playing::Section(section) = &mut controller.playing else {
            return Err(other_kind("a character needs its body; use animtune_controller_retune_character"));
        };
        section.take(preset)?;
        controller.learn_channels();
        Ok(())
    })
}

/// As animtune_controller_retune, for the "character" section.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_controller_retune_character(
    controller: Option<&mut AnimtuneController>,
    preset: Option<&AnimtunePreset>,
    body: Option<&AnimtuneBody>,
) -> AnimtuneStatus {
    guard(|| {
        let controller = given(controller, "controller")?;
        let Playing::Character(character) = &mut controller.playing else {
            return Err(other_kind("this controller is no character; use animtune_controller_retune"));
        };
        character.retune(&given(preset, "preset")?.preset, &given(body, "body")?.body)?;
        controller.learn_channels();
        Ok(())
    })
}

/// For "air": what its simple character stands on, in place of the plane y = 0. `ground` is asked with a depth of INFINITY
/// in each later step, so `user` must last as long as the controller.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_controller_set_ground(
    controller: Option<&mut AnimtuneController>,
    ground: AnimtuneGround,
    user: *mut c_void,
) -> AnimtuneStatus {
    guard(|| {
        let air = match &mut given(controller, "controller")?.playing {
            Playing::Section(section) => (section.as_mut() as &mut dyn Any).downcast_mut::<AirController>(),
            Playing::Character(_) => None,
        };
        let ground = Arc::new(Callback::new(ground, user)?);
        air.ok_or_else(|| other_kind("only the air section's controller takes a ground"))?.set_ground(Some(ground));
        Ok(())
    })
}

/// Advances by `dt` seconds, with a number for each of ANIMTUNE_INPUTS. NAN is the input's default, or an event that does
/// not fire. A `dt` of 0 is a jump in the input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_controller_step(
    controller: Option<&mut AnimtuneController>,
    inputs: *const f32,
    count: usize,
    dt: f32,
) -> AnimtuneStatus {
    guard(|| {
        let AnimtuneController { playing, cells, values, .. } = given(controller, "controller")?;
        check_length(count, cells.len(), "inputs")?;
        let inputs = unsafe { items(inputs, cells.len(), "inputs") }?;
        check_numbers(inputs.iter().copied().filter(|input| !input.is_nan()), "inputs")?;
        check_seconds(dt)?;
        for (cell, &input) in cells.iter_mut().zip(inputs) {
            *cell = (!input.is_nan()).then_some(input);
        }
        playing.controller().step_cells(cells, dt);
        values.clear();
        playing.controller().append_values(values);
        Ok(())
    })
}

/// A number for each of ANIMTUNE_OUTPUTS, as the last step has left them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_controller_outputs(
    controller: Option<&AnimtuneController>,
    out: *mut f32,
    capacity: usize,
) -> AnimtuneStatus {
    guard(|| unsafe { fill(out, capacity, given(controller, "controller")?.values.iter().copied()) })
}

/// How many channels a list has. `list` is ANIMTUNE_INPUTS or ANIMTUNE_OUTPUTS.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_controller_count(
    controller: Option<&AnimtuneController>,
    list: u32,
    out: Option<&mut MaybeUninit<usize>>,
) -> AnimtuneStatus {
    guard(|| answer(out, given(controller, "controller")?.names.list(list)?.count()))
}

/// One channel's name. It holds until the controller is retuned or freed.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_controller_name(
    controller: Option<&AnimtuneController>,
    list: u32,
    index: usize,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> AnimtuneStatus {
    guard(|| answer(out, given(controller, "controller")?.names.list(list)?.name(index)?))
}

/// The index of the channel that has a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_controller_find(
    controller: Option<&AnimtuneController>,
    list: u32,
    name: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> AnimtuneStatus {
    guard(|| answer(out, given(controller, "controller")?.names.list(list)?.find(&unsafe { text(name, "name") }?)?))
}
