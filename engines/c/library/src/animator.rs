//! One character: making it, stepping it, and playing its actions.

use crate::{
    bones::Bones,
    files::{AnimtuneBody, AnimtunePreset},
    ground::{AnimtuneGround, Callback},
    names::{ANIMTUNE_ACTIONS, ANIMTUNE_AXES, ANIMTUNE_EVENTS, ANIMTUNE_FEET, ANIMTUNE_GAIT_SETS, Names},
    pointers::{answer, check_numbers, check_seconds, given, hand_over, text},
    status::{AnimtuneStatus, Outcome, guard},
    values::AnimtuneVec3,
};
use rust::{
    glam::Vec3,
    preset::Preset,
    runtime::{AnimatorInput, BlendspaceInput, Body, scene::Follower},
};
use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
};

/// One character's state. The game moves the character, and this poses it.
#[derive(Clone)]
pub struct AnimtuneAnimator {
    pub(crate) follower: Follower,
    pub(crate) names: Names,
    /// For each action, the place of its first event among all of them.
    pub(crate) first_events: Vec<usize>,
    pub(crate) bones: Option<Bones>,
}

/// What a character is doing, wherever it is. With every field zero it does not aim, and its feet hold the ground.
#[repr(C)]
pub struct AnimtuneControls {
    /// The point in the world to aim at, while `aiming`. With no weapon, it looks there.
    pub target: AnimtuneVec3,
    /// The values of ANIMTUNE_AXES, in their order.
    pub axes: [f32; 6],
    /// From 0 to 1: how far the feet are left as the clips have them.
    pub feet_fade: f32,
    /// 0 is the usual set of gaits, and 1 is the first of ANIMTUNE_GAIT_SETS.
    pub gait_set: u32,
    pub aiming: bool,
    /// Whether the game knows it to be off the ground. With a ground callback, jumps and falls are noticed without it.
    pub in_air: bool,
    /// Whether it has just been put where it is, so that its feet should not walk there.
    pub teleported: bool,
}

/// Where a character is at the end of a step.
#[repr(C)]
pub struct AnimtuneInput {
    /// The point on the ground that it stands over, in the world.
    pub position: AnimtuneVec3,
    /// Where its body faces, whichever way the model's file does.
    pub yaw: f32,
    /// Over the ground, in the world, in metres a second. Leave a moving platform's own velocity out.
    pub velocity: AnimtuneVec3,
    pub controls: AnimtuneControls,
}

impl AnimtuneAnimator {
    fn learn_names(&mut self, preset: &Preset, body: &Body) {
        let actions = || preset.character.iter().flat_map(|own| &own.actions);
        let sets = preset.character.iter().flat_map(|own| &own.sets);
        let feet = body.legs().iter().map(|leg| &body.skeleton().joints()[leg.foot].name);
        self.names = Names::default();
        self.names.add(ANIMTUNE_ACTIONS, "action", actions().map(|action| &action.name));
        self.names.add(ANIMTUNE_EVENTS, "event", actions().flat_map(|action| &action.events).map(|event| &event.name));
        self.names.add(ANIMTUNE_GAIT_SETS, "set of gaits", sets.map(|set| &set.name));
        self.names.add(ANIMTUNE_AXES, "axis", preset.character_axes().map(|axis| &axis.name));
        self.names.add(ANIMTUNE_FEET, "foot", feet);
        self.first_events.clear();
        let mut events = 0;
        for action in actions() {
            self.first_events.push(events);
            events += action.events.len();
        }
    }

    /// An input at the origin.
    pub(crate) fn controlled(&self, controls: &AnimtuneControls) -> Outcome<AnimatorInput> {
        let mut input = AnimatorInput::default();
        input.target = controls.aiming.then(|| controls.target.into());
        check_numbers(input.target.unwrap_or_default().to_array(), "target")?;
        check_numbers(controls.axes, "axes")?;
        check_numbers([controls.feet_fade], "feet_fade")?;
        input.gait_set = (controls.gait_set as usize).checked_sub(1);
        if let Some(set) = input.gait_set {
            self.names.list(ANIMTUNE_GAIT_SETS)?.name(set)?;
        }
        input.axes = BlendspaceInput::new(&controls.axes);
        input.feet_weight = 1.0 - controls.feet_fade;
        input.is_in_air = controls.in_air;
        input.teleported = controls.teleported;
        Ok(input)
    }

    fn placed(&self, given: &AnimtuneInput, dt: f32) -> Outcome<AnimatorInput> {
        check_seconds(dt)?;
        check_numbers(Vec3::from(given.position).to_array(), "position")?;
        check_numbers([given.yaw], "yaw")?;
        check_numbers(Vec3::from(given.velocity).to_array(), "velocity")?;
        let mut input = self.controlled(&given.controls)?;
        input.position = given.position.into();
        input.yaw = given.yaw;
        input.velocity = given.velocity.into();
        Ok(input)
    }
}

/// Compiles a preset's character for its body. It stands at the origin until the first step.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_new(
    preset: Option<&AnimtunePreset>,
    body: Option<&AnimtuneBody>,
    out: Option<&mut MaybeUninit<*mut AnimtuneAnimator>>,
) -> AnimtuneStatus {
    guard(|| {
        hand_over(out, || {
            let (preset, body) = (&given(preset, "preset")?.preset, &given(body, "body")?.body);
            let follower = Follower::new(preset, body)?;
            let mut animator =
                AnimtuneAnimator { follower, names: Names::default(), first_events: Vec::new(), bones: None };
            animator.learn_names(preset, body);
            Ok(animator)
        })
    })
}

/// Another character in the same state, with the same bones. For a crowd it is much faster than compiling each.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_clone(
    animator: Option<&AnimtuneAnimator>,
    out: Option<&mut MaybeUninit<*mut AnimtuneAnimator>>,
) -> AnimtuneStatus {
    guard(|| hand_over(out, || Ok(given(animator, "animator")?.clone())))
}

/// Frees an animator.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_free(animator: Option<Box<AnimtuneAnimator>>) {
    drop(animator);
}

/// Takes a new export and keeps the state, so that nothing pops. Look its names and their indices up again afterward.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_retune(
    animator: Option<&mut AnimtuneAnimator>,
    preset: Option<&AnimtunePreset>,
    body: Option<&AnimtuneBody>,
) -> AnimtuneStatus {
    guard(|| {
        let animator = given(animator, "animator")?;
        let (preset, body) = (&given(preset, "preset")?.preset, &given(body, "body")?.body);
        let bones = animator.bones.as_ref().map(|bones| bones.for_body(body)).transpose()?;
        animator.follower.retune(preset, body)?;
        animator.bones = bones;
        animator.learn_names(preset, body);
        Ok(())
    })
}

/// Advances by `dt` seconds, on level ground at the height of the input's position. A `dt` of 0 is a jump in the input.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_step(
    animator: Option<&mut AnimtuneAnimator>,
    input: Option<&AnimtuneInput>,
    dt: f32,
) -> AnimtuneStatus {
    guard(|| {
        let animator = given(animator, "animator")?;
        let input = animator.placed(given(input, "input")?, dt)?;
        animator.follower.animator_mut().step(&input, dt);
        Ok(())
    })
}

/// As animtune_animator_step, with the feet on the game's own ground. `user` is passed to `ground`.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_step_over(
    animator: Option<&mut AnimtuneAnimator>,
    input: Option<&AnimtuneInput>,
    ground: AnimtuneGround,
    user: *mut c_void,
    dt: f32,
) -> AnimtuneStatus {
    guard(|| {
        let animator = given(animator, "animator")?;
        let input = animator.placed(given(input, "input")?, dt)?;
        animator.follower.animator_mut().step_over(&input, &Callback::new(ground, user)?, dt);
        Ok(())
    })
}

/// Starts one of ANIMTUNE_ACTIONS. One that plays once interrupts the others of that kind.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_play(animator: Option<&mut AnimtuneAnimator>, action: usize) -> AnimtuneStatus {
    guard(|| {
        let animator = given(animator, "animator")?;
        animator.names.list(ANIMTUNE_ACTIONS)?.name(action)?;
        animator.follower.animator_mut().play(action);
        Ok(())
    })
}

/// Fades an action out.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_stop(animator: Option<&mut AnimtuneAnimator>, action: usize) -> AnimtuneStatus {
    guard(|| {
        let animator = given(animator, "animator")?;
        animator.names.list(ANIMTUNE_ACTIONS)?.name(action)?;
        animator.follower.animator_mut().stop(action);
        Ok(())
    })
}

/// Whether an action has been started, and has neither ended nor been stopped.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_is_playing(
    animator: Option<&AnimtuneAnimator>,
    action: usize,
    out: Option<&mut MaybeUninit<bool>>,
) -> AnimtuneStatus {
    guard(|| {
        let animator = given(animator, "animator")?;
        animator.names.list(ANIMTUNE_ACTIONS)?.name(action)?;
        answer(out, animator.follower.animator().is_playing(action))
    })
}

/// How many names a list has. `list` is ANIMTUNE_ACTIONS, _EVENTS, _GAIT_SETS, _AXES or _FEET.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_count(
    animator: Option<&AnimtuneAnimator>,
    list: u32,
    out: Option<&mut MaybeUninit<usize>>,
) -> AnimtuneStatus {
    guard(|| answer(out, given(animator, "animator")?.names.list(list)?.count()))
}

/// One name of a list. It holds until the animator is retuned or freed.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_name(
    animator: Option<&AnimtuneAnimator>,
    list: u32,
    index: usize,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> AnimtuneStatus {
    guard(|| answer(out, given(animator, "animator")?.names.list(list)?.name(index)?))
}

/// The index of a name in a list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_animator_find(
    animator: Option<&AnimtuneAnimator>,
    list: u32,
    name: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> AnimtuneStatus {
    guard(|| answer(out, given(animator, "animator")?.names.list(list)?.find(&unsafe { text(name, "name") }?)?))
}
