//! A fidget's poses.

use super::BlendspaceOutput;
use crate::{
    math::smoothstep,
    preset::Fidget,
    runtime::{
        binding::Binder,
        pose::{Mixer, PackedClip, Pose},
    },
};

#[derive(Debug)]
pub(super) struct BoundFidget {
    motion: Motion,
    seconds: f64,
    constant: bool,
}

#[derive(Debug)]
enum Motion {
    Clip {
        clip: PackedClip,
        reference: Pose,
    },
    /// The rest pose, the keys over it, and the rest pose again.
    Keys(Vec<Pose>),
}

impl BoundFidget {
    pub fn bind(index: usize, fidget: &Fidget, binder: &mut Binder<'_>) -> Self {
        let path = format!("blendspace.fidgets.list[{index}]");
        let mut keys = vec![Pose::rest(binder.skeleton); fidget.keys.len() + 2];
        for (key, pose) in fidget.keys.iter().zip(&mut keys[1..]) {
            binder.offsets(&path, &key.joints).add_to(pose);
        }
        let motion = match binder.clip(&path, &fidget.clip) {
            Some(clip) => {
                Motion::Clip { clip, reference: binder.pose(&format!("{path}.reference"), &fidget.reference) }
            }
            None => Motion::Keys(keys),
        };
        Self { motion, seconds: fidget.seconds, constant: fidget.constant }
    }

    /// Its poses, from the one that it is measured against. None for a clip.
    pub fn keys(&self) -> Option<&[Pose]> {
        if let Motion::Keys(keys) = &self.motion { Some(keys) } else { None }
    }

    /// How far through its length it is.
    pub fn share_at(&self, output: &BlendspaceOutput) -> f32 {
        let seconds = if self.constant { output.seconds.rem_euclid(self.seconds) } else { output.fidget_time.into() };
        (seconds / self.seconds) as f32
    }

    /// Writes the fidget at `share` of its length into `pose`, and gives what that is to be measured against.
    pub fn sample(&self, share: f32, mixer: &mut Mixer, pose: &mut Pose) -> &Pose {
        match &self.motion {
            Motion::Clip { clip, reference } => {
                mixer.sample(clip, share * clip.duration(), pose);
                reference
            }
            Motion::Keys(keys) => {
                let place = share.clamp(0.0, 1.0) * (keys.len() - 1) as f32;
                let before = (place as usize).min(keys.len() - 2);
                pose.copy_from(&keys[before]);
                pose.blend(&keys[before + 1], smoothstep(place - before as f32));
                &keys[0]
            }
        }
    }
}
