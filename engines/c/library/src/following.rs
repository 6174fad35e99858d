//! For an engine that holds the character's bones and its place: posing those bones where they stand.

use crate::{
    animator::{AnimtuneAnimator, AnimtuneControls},
    bones::{Bones, bound},
    files::AnimtuneJoint,
    ground::{AnimtuneGround, Callback},
    pointers::{answer, check_length, check_numbers, check_seconds, given, item_at, items, text},
    status::{AnimtuneStatus, Failure, Outcome, guard},
    values::{AnimtuneMatrix, AnimtuneTransform, AnimtuneVec3},
};
use rust::{
    glam::Vec3,
    runtime::{
        pose::{Joint, Skeleton},
        scene::{FollowerInput, scale_of},
    },
};
use std::{ffi::c_void, mem::MaybeUninit};

/// Where an engine has put a skeleton in this frame. Lengths are the world's, whatever the character's scale.
#[repr(C)]
pub struct AnimtuneFrame {
    /// The matrix of the space above the root bones. It gives the character's place, facing and size.
    pub world_from_skeleton: AnimtuneMatrix,
    /// If `has_velocity`: the velocity over the ground. Otherwise that is read from how the skeleton moves.
    pub velocity: AnimtuneVec3,
    pub controls: AnimtuneControls,
    pub has_velocity: bool,
    /// Whether the game's capsule stands. Its lowest point hovers over a slope or a stair, so the body is then put on the ground.
    pub on_floor: bool,
    /// Turns the body the way that it goes, for a game that does not turn it.
    pub turns_toward_velocity: bool,
    /// Keeps the pose that the bones come with, and only pins its feet and stands them on the ground.
    pub feet_only: bool,
}

fn check_matrix(matrix: AnimtuneMatrix) -> Outcome {
    check_numbers(matrix.m, "world_from_skeleton")?;
    if scale_of(matrix.into()).is_normal() {
        return Ok(());
    }
    Err(Failure::new(AnimtuneStatus::BadNumber, "`world_from_skeleton` has a scale of zero"))
}

/// Finds the body's joints among your own `count` bones, at rest, for animtune_animator_follow. They may have other names,
/// units and axes, as an engine's import gives them, but their space must be right-handed. They are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_animator_bind(
    animator: Option<&mut AnimtuneAnimator>,
    bones: *const AnimtuneJoint,
    count: usize,
) -> AnimtuneStatus {
    guard(|| {
        let animator = given(animator, "animator")?;
        let mut joints = Vec::new();
        for bone in unsafe { items(bones, count, "bones") }? {
            let name = unsafe { text(bone.name, "name") }?;
            joints.push(Joint::new(name, bone.parent.try_into().ok(), bone.rest.into()));
        }
        animator.bones = Some(Bones::new(animator.follower.animator().body(), Skeleton::new(joints)?)?);
        Ok(())
    })
}

/// Whether one of the bound bones is a joint of the body. The others are left alone.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_poses_bone(
    animator: Option<&AnimtuneAnimator>,
    bone: usize,
    out: Option<&mut MaybeUninit<bool>>,
) -> AnimtuneStatus {
    guard(|| {
        let bones = bound(given(animator, "animator")?.bones.as_ref())?;
        item_at(bones.skeleton.joints(), bone, "bone")?;
        answer(out, bones.map.has_joint(bone))
    })
}

/// For a game that moves the skeleton in physics ticks, and draws it there with no interpolation: call it after each tick,
/// which lasts `dt` seconds. The speed is then right at any frame rate.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_tick(
    animator: Option<&mut AnimtuneAnimator>,
    world_from_skeleton: Option<&AnimtuneMatrix>,
    dt: f32,
) -> AnimtuneStatus {
    guard(|| {
        let bones = bound(given(animator, "animator")?.bones.as_mut())?;
        let matrix = *given(world_from_skeleton, "world_from_skeleton")?;
        check_matrix(matrix)?;
        check_seconds(dt)?;
        bones.tracker.after_tick(bones.world_from_character(matrix), dt);
        Ok(())
    })
}

/// Advances by a frame of `dt` seconds, in place of animtune_animator_step_over, and sets each of the bound bones that is a
/// joint, in its parent's space. Until `ground` has hit something, the ground is taken to be level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_animator_follow(
    animator: Option<&mut AnimtuneAnimator>,
    frame: Option<&AnimtuneFrame>,
    ground: AnimtuneGround,
    user: *mut c_void,
    dt: f32,
    bones: *mut AnimtuneTransform,
    capacity: usize,
) -> AnimtuneStatus {
    guard(|| {
        let (animator, frame) = (given(animator, "animator")?, given(frame, "frame")?);
        let terrain = Callback::new(ground, user)?;
        check_seconds(dt)?;
        let mut input = follower_input(animator, frame)?;
        let own = bound(animator.bones.as_mut())?;
        let count = own.skeleton.joints().len();
        given((!bones.is_null()).then_some(()), "bones")?;
        check_length(capacity, count, "bones")?;
        if frame.feet_only {
            for (bone, &local) in unsafe { items(bones, count, "bones") }?.iter().enumerate() {
                own.own_pose.set_local(bone, local.into());
            }
            own.own_pose.model_matrices(&own.skeleton, &mut own.skeleton_from_bone);
            own.map.read(|bone| own.skeleton_from_bone[bone], animator.follower.own_pose());
        }

        input.world_from_character = own.world_from_character(frame.world_from_skeleton);
        own.tracker.pass_frame(dt);
        if input.animator.teleported {
            own.tracker.teleport();
        }
        let movement = own.tracker.read(input.world_from_character, false);
        input.measured_velocity = movement.velocity;
        input.animator.teleported = movement.has_teleported;
        if !animator.follower.step(&input, &terrain, movement.seconds) {
            return Err(Failure::new(
                AnimtuneStatus::BadNumber,
                "the character is too far off, or too fast, for its size",
            ));
        }
        for (bone, local) in own.map.bones(animator.follower.pose(), animator.follower.placing()) {
            // SAFETY: there is room for every bone, as was checked above.
            unsafe { bones.add(bone).write(local.into()) };
        }
        Ok(())
    })
}

/// All but the character's place and its measured motion.
fn follower_input(animator: &AnimtuneAnimator, frame: &AnimtuneFrame) -> Outcome<FollowerInput> {
    check_matrix(frame.world_from_skeleton)?;
    let mut input = FollowerInput::default();
    input.animator = animator.controlled(&frame.controls)?;
    input.velocity = frame.has_velocity.then(|| Vec3::from(frame.velocity));
    check_numbers(input.velocity.unwrap_or_default().to_array(), "velocity")?;
    input.is_on_floor = frame.on_floor;
    input.turns_toward_velocity = frame.turns_toward_velocity;
    input.feet_only = frame.feet_only;
    Ok(input)
}
