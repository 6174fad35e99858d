//! An export's two files: the preset, and a character's body.

use crate::{
    pointers::{answer, given, hand_over, item_at, items, text},
    status::{AnimtuneStatus, Failure, c_text, guard},
    values::AnimtuneTransform,
};
use rust::{preset::Preset, runtime::Body};
use std::{
    ffi::{CString, c_char, c_void},
    mem::MaybeUninit,
};

/// The settings that animtune exported.
pub struct AnimtunePreset {
    pub(crate) preset: Preset,
}

/// A character's skeleton and clips, which a crowd shares.
pub struct AnimtuneBody {
    pub(crate) body: Body,
    joint_names: Vec<CString>,
}

/// One joint of a body, or one bone of your own skeleton.
#[repr(C)]
pub struct AnimtuneJoint {
    pub name: *const c_char,
    /// Its parent's index, which may be higher than its own, or -1 for a root.
    pub parent: i32,
    pub rest: AnimtuneTransform,
}

/// Reads the `size` bytes of a PRESET.json, which need not end with a NUL. They are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_preset_new(
    bytes: *const c_void,
    size: usize,
    out: Option<&mut MaybeUninit<*mut AnimtunePreset>>,
) -> AnimtuneStatus {
    guard(|| {
        hand_over(out, || {
            let (json, ..) = encoding_rs::UTF_8.decode(unsafe { items(bytes.cast(), size, "bytes") }?);
            Ok(AnimtunePreset { preset: Preset::from_json(json.trim_end_matches('\0'))? })
        })
    })
}

/// Frees a preset.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_preset_free(preset: Option<Box<AnimtunePreset>>) {
    drop(preset);
}

/// Reads the `size` bytes of a PRESET.body. They are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_body_new(
    bytes: *const c_void,
    size: usize,
    out: Option<&mut MaybeUninit<*mut AnimtuneBody>>,
) -> AnimtuneStatus {
    guard(|| {
        hand_over(out, || {
            let body = Body::from_bytes(unsafe { items(bytes.cast(), size, "bytes") }?)?;
            let joint_names = body.skeleton().joints().iter().map(|joint| c_text(&joint.name)).collect();
            Ok(AnimtuneBody { body, joint_names })
        })
    })
}

/// Frees a body. Its animators keep what they need of it.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_body_free(body: Option<Box<AnimtuneBody>>) {
    drop(body);
}

/// How many joints it has. They are all the nodes of the model, in its file's order.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_body_joint_count(
    body: Option<&AnimtuneBody>,
    out: Option<&mut MaybeUninit<usize>>,
) -> AnimtuneStatus {
    guard(|| answer(out, given(body, "body")?.joint_names.len()))
}

/// One joint, in the model's own units. Its name holds until the body is freed.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_body_joint(
    body: Option<&AnimtuneBody>,
    index: usize,
    out: Option<&mut MaybeUninit<AnimtuneJoint>>,
) -> AnimtuneStatus {
    guard(|| {
        let AnimtuneBody { body, joint_names } = given(body, "body")?;
        let joint = item_at(body.skeleton().joints(), index, "joint")?;
        let parent = joint.parent.map_or(-1, |parent| parent as i32);
        answer(out, AnimtuneJoint { name: joint_names[index].as_ptr(), parent, rest: joint.rest.into() })
    })
}

/// The index of the joint that has a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_body_find_joint(
    body: Option<&AnimtuneBody>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> AnimtuneStatus {
    guard(|| {
        let name = unsafe { text(name, "name") }?;
        let lost = || Failure::new(AnimtuneStatus::NotFound, format!("the body has no joint {name:?}"));
        answer(out, given(body, "body")?.body.skeleton().find(&name).ok_or_else(lost)?)
    })
}
