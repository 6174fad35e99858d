//! What an animator's last step has left.

use crate::{
    animator::AnimtuneAnimator,
    pointers::{answer, fill, given, item_at},
    status::{AnimtuneStatus, guard},
    values::{AnimtuneMatrix, AnimtuneTransform, AnimtuneVec3},
};
use rust::glam::{Affine3A, Vec3};
use std::mem::MaybeUninit;

/// A character after a step. Places are in the world.
#[repr(C)]
pub struct AnimtuneState {
    /// Where the node that holds the model goes. Under it, the pose gives the matrices.
    pub world_from_model: AnimtuneMatrix,
    /// While `has_shot`: where a shot starts. That is the muzzle, unless the target is nearer.
    pub shot_origin: AnimtuneVec3,
    /// The unit direction from there through the target, however far the pose has still to turn.
    pub shot_direction: AnimtuneVec3,
    /// Where the body faces. It is the input's yaw, unless the body has stepped round to aim.
    pub yaw: f32,
    /// The height of the smooth line that the hips ride over, for a camera to follow on stairs.
    pub ride_height: f32,
    /// From 0 to 1: how far the aim has faded in.
    pub aim_weight: f32,
    /// From 0 to 1: how far through its stride it is.
    pub phase: f32,
    /// If `has_landed`: how fast it was falling, in metres a second.
    pub landing_speed: f32,
    /// How many events the step passed. Read each with animtune_animator_event.
    pub event_count: u32,
    /// Whether it is aiming.
    pub has_shot: bool,
    /// Whether it came down on the ground in the step.
    pub has_landed: bool,
    pub in_air: bool,
}

/// What one of ANIMTUNE_FEET is doing.
#[repr(C)]
pub struct AnimtuneFoot {
    /// Where it last landed, in the world, and the ground's normal there.
    pub place: AnimtuneVec3,
    pub normal: AnimtuneVec3,
    /// Whether it stands on the ground.
    pub planted: bool,
    /// Whether it landed in the last step.
    pub landed: bool,
}

/// An event that a step has passed, by its indices in ANIMTUNE_ACTIONS and ANIMTUNE_EVENTS.
#[repr(C)]
pub struct AnimtuneEvent {
    pub action: usize,
    pub event: usize,
}

/// Each of the body's joints' matrices to the world, after animtune_animator_step or _step_over. To skin a mesh, multiply
/// each by the joint's inverse bind matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_animator_matrices(
    animator: Option<&AnimtuneAnimator>,
    out: *mut AnimtuneMatrix,
    capacity: usize,
) -> AnimtuneStatus {
    guard(|| {
        let matrices = given(animator, "animator")?.follower.animator().matrices();
        unsafe { fill(out, capacity, matrices.iter().map(|&matrix| matrix.into())) }
    })
}

/// Each of the body's joints in its parent's space, in the model's own units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn animtune_animator_pose(
    animator: Option<&AnimtuneAnimator>,
    out: *mut AnimtuneTransform,
    capacity: usize,
) -> AnimtuneStatus {
    guard(|| {
        let follower = &given(animator, "animator")?.follower;
        let joints = 0..follower.animator().matrices().len();
        unsafe { fill(out, capacity, joints.map(|joint| follower.pose().local(joint).into())) }
    })
}

/// The rest of what the last step has left.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_state(
    animator: Option<&AnimtuneAnimator>,
    out: Option<&mut MaybeUninit<AnimtuneState>>,
) -> AnimtuneStatus {
    guard(|| {
        let follower = &given(animator, "animator")?.follower;
        let (animator, shot) = (follower.animator(), follower.shot());
        let scaled = Affine3A::from_scale(Vec3::splat(follower.scale()));
        let state = AnimtuneState {
            world_from_model: (scaled * animator.world_from_model()).into(),
            shot_origin: shot.map(|shot| shot.origin.into()).unwrap_or_default(),
            shot_direction: shot.map(|shot| shot.direction.into()).unwrap_or_default(),
            yaw: animator.yaw(),
            ride_height: animator.ride_height() * follower.scale(),
            aim_weight: animator.aim_weight(),
            phase: animator.locomotion().phase,
            landing_speed: follower.landing_speed().unwrap_or_default(),
            event_count: follower.events().len() as u32,
            has_shot: shot.is_some(),
            has_landed: follower.landing_speed().is_some(),
            in_air: animator.is_in_air(),
        };
        answer(out, state)
    })
}

/// One foot, by its index in ANIMTUNE_FEET.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_foot(
    animator: Option<&AnimtuneAnimator>,
    index: usize,
    out: Option<&mut MaybeUninit<AnimtuneFoot>>,
) -> AnimtuneStatus {
    guard(|| {
        let follower = &given(animator, "animator")?.follower;
        let foot = item_at(follower.feet(), index, "foot")?;
        let place = (foot.place * follower.scale()).into();
        answer(out, AnimtuneFoot { place, normal: foot.normal.into(), planted: foot.planted, landed: foot.landed })
    })
}

/// One of the events that the last step passed. `index` is below the state's `event_count`.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_animator_event(
    animator: Option<&AnimtuneAnimator>,
    index: usize,
    out: Option<&mut MaybeUninit<AnimtuneEvent>>,
) -> AnimtuneStatus {
    guard(|| {
        let animator = given(animator, "animator")?;
        let fired = item_at(animator.follower.events(), index, "passed event")?;
        answer(out, AnimtuneEvent { action: fired.action, event: animator.first_events[fired.action] + fired.event })
    })
}
