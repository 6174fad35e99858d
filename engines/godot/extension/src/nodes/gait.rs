//! The character node's work in a frame: from where its skeleton is to a pose on it.

use crate::{
    bones::{BoundSkeleton, mask::BoneMask},
    export_files::Export,
    ground::{Ground, Whereabouts},
    problem::Problem,
};
use animtune::{
    glam::{Vec3, Vec3A},
    preset::{Axis, Character},
    runtime::{
        Animator, Surface, Terrain,
        scene::{Follower, FollowerInput, scale_of},
    },
};
use godot::{classes::Skeleton3D, prelude::*};

pub struct Gait {
    pub follower: Follower,
    pub axes: Vec<Axis>,
    pub bound: BoundSkeleton,
    ground: Option<Ground>,
    /// The preset's, for its names.
    pub settings: Character,
    /// In the editor: how far it has walked on the spot.
    preview_travel: Vec3,
}

/// What the node gives for one frame.
pub struct Frame<'a> {
    /// With nothing of the ground.
    pub input: FollowerInput,
    /// Whether the node stays where it is, and the legs go at the input's velocity.
    pub is_on_the_spot: bool,
    pub seconds: f32,
    /// None where no rays can be cast.
    pub ground_layers: Option<u32>,
    pub mask: &'a BoneMask,
}

impl Gait {
    pub fn new(export: &Export, skeleton: Option<Gd<Skeleton3D>>, so_far: Option<&Self>) -> Result<Self, Problem> {
        let mut follower = export.follower()?;
        let body = follower.animator().body().clone();
        if let Some(so_far) = so_far {
            follower = so_far.follower.clone();
            follower.retune(&export.preset, &body)?;
        }
        let bound = BoundSkeleton::new(skeleton, &body)?;
        Ok(Self {
            follower,
            axes: export.preset.character_axes().cloned().collect(),
            ground: Ground::new(&bound.skeleton.clone().upcast()),
            bound,
            settings: export.preset.character.clone().unwrap_or_default(),
            preview_travel: so_far.map_or(Vec3::ZERO, |so_far| so_far.preview_travel),
        })
    }

    pub fn animator(&self) -> &Animator {
        self.follower.animator()
    }

    /// Gives whether the frame's numbers could be played.
    pub fn play(&mut self, frame: Frame<'_>) -> bool {
        let Frame { mut input, seconds, .. } = frame;
        let scale = scale_of(input.world_from_character);
        let velocity = input.velocity.unwrap_or(input.measured_velocity);
        if !(scale.is_normal() && input.world_from_character.is_finite() && velocity.is_finite()) {
            return false;
        }
        if frame.is_on_the_spot {
            self.preview_travel += velocity * seconds;
            input.world_from_character.translation += Vec3A::from(self.preview_travel);
            input.animator.target = input.animator.target.map(|target| target + self.preview_travel);
        }
        let mut terrain: &dyn Terrain = &|_: Vec3, _: f32| None::<Surface>;
        if let (Some(ground), Some(layers)) = (&mut self.ground, frame.ground_layers) {
            let place = input.world_from_character.translation.into();
            input.ground = ground.follow(Whereabouts { place, velocity, scale, layers, seconds });
            input.is_on_floor = ground.is_on_floor();
            terrain = ground;
        }
        if input.feet_only {
            self.bound.read(self.follower.own_pose());
        }
        let has_played = self.follower.step(&input, terrain, seconds);
        if has_played {
            self.bound.write(self.follower.pose(), self.follower.placing(), frame.mask);
        }
        has_played
    }
}
