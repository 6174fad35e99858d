use super::{
    axes::AxisValues,
    emit_soon,
    gait::{Frame, Gait},
    node_link::NodeLink,
    tick_after_the_game,
};
use crate::{
    bones::mask::{self, BoneMask},
    playing::{Playing, is_editor},
    space::{affine, vec3, vector3},
};
use animtune::runtime::{
    Animator,
    scene::{FollowerInput, MotionTracker},
};
use godot::{
    classes::{Engine, ISkeletonModifier3D, ProjectSettings, SkeletonModifier3D, notify::Node3DNotification},
    prelude::*,
    register::info::PropertyInfo,
};

const THREADED_PHYSICS: &str = "physics/3d/run_on_separate_thread";

/// Walks, runs, leans, jumps, aims and acts, and holds the character's feet on the ground.
///
/// Make it a child of the model's Skeleton3D, and move the model with any node above it. It reads that motion by itself, and
/// finds the ground by ray casts. It never moves the character. Lower `influence` to let your own AnimationTree show
/// through, as for a climb.
#[derive(GodotClass)]
#[class(tool, init, base = SkeletonModifier3D)]
pub struct AnimtuneCharacter {
    base: Base<SkeletonModifier3D>,
    /// The .json that animtune exported, with its .body beside it. A relative path starts from this node's scene.
    #[export(file = "*.json")]
    preset: GString,
    /// Keeps the pose of your own animation, and only pins its feet and stands them on the ground.
    #[export]
    feet_only: bool,
    /// How much of each bone is taken over, from 0 to 1, by the bone's name. A weight also holds for the bones below it, and
    /// is 1 where none is given. `{"Spine": 0}` leaves the upper body to your own animation.
    #[export]
    mask: BoneMask,
    /// Turns the body the way that it goes, for a game that does not turn it.
    #[export]
    turns_toward_velocity: bool,
    /// Fades the feet stage.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    feet_weight: f32,
    /// The physics layers that the feet stand on.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    ground_layers: u32,
    /// Whether `velocity` is read from how the skeleton moves. Turn it off to set `velocity` yourself.
    #[export]
    #[init(val = true)]
    reads_motion: bool,
    /// In the world, in metres a second. If you set it, leave a moving platform's own velocity out.
    #[var]
    velocity: Vector3,
    /// Has it be in the air, whatever is under it. Jumps and falls are noticed without it.
    #[export]
    airborne: bool,
    /// The name of the preset's other set of gaits that it moves by, such as `crouch`. Empty is the usual one.
    #[export]
    #[var(set)]
    gait_set: GString,
    /// The same, for comparing in each frame.
    set_name: String,
    /// Whether it aims at its target; or with no weapon, looks.
    #[export]
    aiming: bool,
    /// What to aim at.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    target_link: NodeLink,
    /// What to aim at where there is no `target`, in the world.
    #[export]
    target_position: Vector3,
    /// In the editor it walks on the spot at this velocity, in metres a second. Z is its forward, and X its left.
    #[export]
    preview_velocity: Vector3,
    axis_values: AxisValues,
    playing: Playing<Gait>,
    tracker: MotionTracker,
    is_physics_threaded: bool,
}

#[godot_api]
impl AnimtuneCharacter {
    /// A foot has landed. `foot` is its bone's name, and `position` is on the ground under its toe, in the world.
    #[signal]
    fn footfall(foot: StringName, position: Vector3, normal: Vector3);

    /// An action has passed one of its events.
    #[signal]
    fn action_event(action: StringName, event: StringName);

    /// It has come down on the ground, at this many metres a second.
    #[signal]
    fn landed(speed: f32);

    #[func]
    fn set_gait_set(&mut self, name: GString) {
        self.set_name = name.to_string();
        self.gait_set = name;
        self.check_gait_set();
    }

    /// Starts one of the preset's actions. One that plays once interrupts the others of that kind.
    #[func]
    fn play_action(&mut self, action: String) {
        if let Some((animator, action)) = self.find_action(&action) {
            animator.play(action);
        }
    }

    /// Fades an action out.
    #[func]
    fn stop_action(&mut self, action: String) {
        if let Some((animator, action)) = self.find_action(&action) {
            animator.stop(action);
        }
    }

    /// Whether an action has been started, and has neither ended nor been stopped.
    #[func]
    fn is_action_playing(&mut self, action: String) -> bool {
        self.find_action(&action).is_some_and(|(animator, action)| animator.is_playing(action))
    }

    /// The names of the preset's actions.
    #[func]
    fn get_actions(&self) -> PackedStringArray {
        let actions = self.playing.player.iter().flat_map(|gait| &gait.settings.actions);
        actions.map(|action| GString::from(&action.name)).collect()
    }

    /// Whether its feet have let go of the ground.
    #[func]
    fn is_in_air(&self) -> bool {
        self.playing.player.as_ref().is_some_and(|gait| gait.animator().is_in_air())
    }

    /// While it aims: where a shot starts, in the world. That is the muzzle, unless the target is nearer.
    #[func]
    fn get_shot_origin(&self) -> Vector3 {
        let origin = |gait: &Gait| Some(vector3(gait.follower.shot()?.origin));
        self.playing.player.as_ref().and_then(origin).unwrap_or_default()
    }

    /// While it aims: the direction from there through the target, however far the pose has still to turn. Otherwise it is zero.
    #[func]
    fn get_shot_direction(&self) -> Vector3 {
        let shot = self.playing.player.as_ref().and_then(|gait| gait.animator().shot());
        shot.map(|shot| vector3(shot.direction)).unwrap_or_default()
    }

    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.target_link.node()
    }

    #[func]
    fn set_target(&mut self, node: Option<Gd<Node3D>>) {
        self.target_link = NodeLink::to(node);
    }

    /// Call it when you put the character somewhere else, so that its feet do not walk there. A jump of over a metre is
    /// noticed without it.
    #[func]
    fn teleport(&mut self) {
        self.tracker.teleport();
    }

    /// The names of the bones that it stands on.
    #[func]
    fn get_feet(&self) -> Array<StringName> {
        let Some(gait) = &self.playing.player else { return Array::new() };
        gait.animator().body().legs().iter().map(|leg| gait.bound.name_of(leg.foot)).collect()
    }

    /// Whether a foot stands on the ground.
    #[func]
    fn is_planted(&self, foot: StringName) -> bool {
        let state = self.get_feet().find(&foot, None).zip(self.playing.player.as_ref());
        state.is_some_and(|(leg, gait)| gait.follower.feet()[leg].planted)
    }

    /// A clip's share of the pose, from 0 to 1. `clip` is its name in animtune.
    #[func]
    fn get_clip_weight(&self, clip: String) -> f32 {
        let Some(animator) = self.playing.player.as_ref().map(Gait::animator) else { return 0.0 };
        animator.clips().iter().position(|own| *own == clip).map_or(0.0, |slot| animator.locomotion().weights[slot])
    }

    /// The height of the smooth line that the hips ride over, for a camera to follow on stairs.
    #[func]
    fn get_ride_height(&self) -> f32 {
        self.playing.player.as_ref().map_or(0.0, |gait| gait.animator().ride_height() * gait.follower.scale())
    }
}

impl AnimtuneCharacter {
    fn follow_preset(&mut self) {
        if self.playing.is_current(&self.preset) {
            return;
        }
        let node = self.base().clone();
        let is_new = self.playing.follow(&self.preset, &node.clone().upcast(), |export, so_far| {
            Gait::new(export, node.get_skeleton(), so_far)
        });
        if is_new {
            self.base_mut().call_deferred("notify_property_list_changed", &[]);
            self.check_gait_set();
        }
    }

    fn check_gait_set(&self) {
        let Some(gait) = self.playing.player.as_ref().filter(|_| !self.set_name.is_empty() && !is_editor()) else {
            return;
        };
        let names: Vec<&String> = gait.settings.sets.iter().map(|set| &set.name).collect();
        if !names.contains(&&self.set_name) {
            godot_error!("animtune: {} has no set of gaits {:?}; it has {names:?}", self.preset, self.set_name);
        }
    }

    /// An action that the preset lacks is an error.
    fn find_action(&mut self, name: &str) -> Option<(&mut Animator, usize)> {
        let gait = self.playing.player.as_mut()?;
        let Some(action) = gait.animator().find_action(name) else {
            let names: Vec<&String> = gait.settings.actions.iter().map(|action| &action.name).collect();
            godot_error!("animtune: {} has no action {name:?}; it has {names:?}", self.preset);
            return None;
        };
        Some((gait.follower.animator_mut(), action))
    }

    fn emit_events(&mut self) {
        let Some(gait) = &self.playing.player else { return };
        let landing = gait.follower.landing_speed();
        let mut events = Vec::new();
        for fired in gait.follower.events() {
            let action = &gait.settings.actions[fired.action];
            events
                .push([&action.name, &action.events[fired.event].name].map(|name| StringName::from(name).to_variant()));
        }
        for names in events {
            emit_soon(&mut self.base_mut(), "action_event", &names);
        }
        if let Some(speed) = landing {
            emit_soon(&mut self.base_mut(), "landed", &[speed.to_variant()]);
        }
    }

    fn can_cast_rays(&self) -> bool {
        !is_editor() && (!self.is_physics_threaded || Engine::singleton().is_in_physics_frame())
    }

    fn emit_footfalls(&mut self) {
        let Some(gait) = &self.playing.player else { return };
        let mut landings = Vec::new();
        for footfall in gait.follower.footfalls() {
            let foot = gait.bound.name_of(gait.animator().body().legs()[footfall.leg].foot);
            landings.push((foot, vector3(footfall.place), vector3(footfall.normal)));
        }
        for (foot, position, normal) in landings {
            emit_soon(
                &mut self.base_mut(),
                "footfall",
                &[foot.to_variant(), position.to_variant(), normal.to_variant()],
            );
        }
    }
}

#[godot_api]
impl ISkeletonModifier3D for AnimtuneCharacter {
    fn enter_tree(&mut self) {
        self.tracker = MotionTracker::default();
        self.is_physics_threaded = ProjectSettings::singleton().get_setting(THREADED_PHYSICS).booleanize();
        tick_after_the_game(&mut self.base_mut());
    }

    fn exit_tree(&mut self) {
        self.playing.start_again();
    }

    fn ready(&mut self) {
        if !self.preset.is_empty() {
            self.follow_preset();
        }
    }

    fn physics_process(&mut self, delta: f32) {
        if let Some(gait) = &self.playing.player {
            self.tracker.after_tick(gait.bound.world_from_character(), delta);
        }
    }

    fn process(&mut self, delta: f32) {
        self.follow_preset();
        self.tracker.pass_frame(delta);
    }

    fn process_modification(&mut self) {
        let ground_layers = self.can_cast_rays().then_some(self.ground_layers);
        let Some(gait) = &mut self.playing.player else { return };
        let mut input = FollowerInput::default();
        input.world_from_character = gait.bound.world_from_character();
        let is_interpolated = gait.bound.skeleton.is_physics_interpolated_and_enabled();
        let movement = self.tracker.read(input.world_from_character, is_interpolated);
        if is_interpolated {
            let drawn = affine(gait.bound.skeleton.get_global_transform_interpolated());
            input.world_from_character = drawn * gait.bound.map.skeleton_from_character();
        }
        input.measured_velocity = movement.velocity;
        if is_editor() {
            input.velocity =
                Some(input.world_from_character.transform_vector3(vec3(self.preview_velocity).with_y(0.0)));
        } else if self.reads_motion {
            self.velocity = vector3(movement.velocity);
        } else {
            input.velocity = Some(vec3(self.velocity));
        }
        input.feet_only = self.feet_only;
        input.turns_toward_velocity = self.turns_toward_velocity;
        input.animator.teleported = movement.has_teleported;
        input.animator.feet_weight = self.feet_weight;
        input.animator.target =
            self.aiming.then(|| self.target_link.place_or(self.target_position)).filter(|own| own.is_finite());
        input.animator.is_in_air = self.airborne;
        input.animator.gait_set = gait.settings.sets.iter().position(|set| set.name == self.set_name);
        input.animator.axes = self.axis_values.input(&gait.axes);
        let has_played = gait.play(Frame {
            input,
            is_on_the_spot: is_editor(),
            seconds: movement.seconds,
            ground_layers,
            mask: &self.mask,
        });
        if has_played && !is_editor() {
            self.emit_footfalls();
            self.emit_events();
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::RESET_PHYSICS_INTERPOLATION {
            self.teleport();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = self.playing.warnings();
        warnings.extend(mask::warnings(&self.mask, &self.base()));
        if self.is_physics_threaded {
            warnings.push("physics runs on its own thread, so the feet find the ground only if the skeleton's Modifier Callback Mode is Physics");
        }
        warnings
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        self.playing.player.as_ref().map(|gait| AxisValues::properties(&gait.axes)).unwrap_or_default()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.axis_values.get(&property)
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let mut node = self.base().clone();
        mask::set(&mut self.mask, &property, &value, &mut node) || self.axis_values.set(&property, &value)
    }
}
