//! The stages between the gait and the feet, in their order.

use super::{
    actions::Actions,
    aiming::{self, Aiming},
    jumping::{self, Jumping},
    leaning::Leaning,
};
use crate::{
    preset::{Character, LayerMode, Preset, PresetError, SectionSettings},
    runtime::{
        Body, Controller,
        binding::Binder,
        pose::{Pose, Workspace},
    },
};

#[derive(Clone, Debug)]
pub(super) struct Stages {
    pub jumping: Jumping,
    pub actions: Actions,
    pub leaning: Option<Leaning>,
    pub aiming: Option<Aiming>,
    pub room: Workspace,
    /// What a stage that is fading would make of the pose in full.
    in_full: Pose,
}

/// What the stages name, as it was found in a model or a body.
struct Bound {
    jump_clips: jumping::Clips,
    actions: Actions,
    leaning: Option<Leaning>,
    aim: Option<aiming::Bound>,
}

impl Bound {
    fn new(preset: &Preset, binder: &mut Binder<'_>) -> Result<Self, PresetError> {
        let settings = Character::of(preset)?;
        Ok(Self {
            jump_clips: jumping::Clips::bind(&settings.jump, binder),
            actions: Actions::bind(settings, binder),
            leaning: preset.played_blendspace().map(|space| Leaning::bind(space, settings, binder)).transpose()?,
            aim: settings.plays_aim.then(|| aiming::Bound::new(settings, preset.played_aim(), binder)).transpose()?,
        })
    }
}

/// Has `binder` look for every clip and joint that a character's stages name. A section with an error of its own names none.
#[cfg(feature = "tools")]
pub(crate) fn bind_all(preset: &Preset, binder: &mut Binder<'_>) {
    if let Some(settings) = &preset.character {
        crate::runtime::gait::bind_sets(settings, binder);
    }
    Bound::new(preset, binder).ok();
}

impl Stages {
    /// `standing` is the idle's first pose.
    pub fn new(preset: &Preset, body: &Body, standing: &Pose) -> Result<Self, PresetError> {
        let (settings, mut binder) = (Character::of(preset)?, Binder::of_body(body, "the body"));
        let Bound { jump_clips, actions, leaning, aim } = Bound::new(preset, &mut binder)?;
        binder.finish()?;
        Ok(Self {
            jumping: Jumping::new(settings, jump_clips, body, standing),
            actions,
            leaning,
            aiming: aim.map(|bound| Aiming::new(settings, bound, body, standing)),
            room: Workspace::new(body.skeleton()),
            in_full: standing.clone(),
        })
    }

    /// Goes on from where earlier stages were.
    pub fn resume(&mut self, old: &Self, preset: &Preset) -> Result<(), PresetError> {
        self.jumping.state = old.jumping.state;
        self.actions.resume(&old.actions);
        if let (Some(leaning), Some(old), Some(space)) = (&mut self.leaning, &old.leaning, preset.played_blendspace()) {
            leaning.controller.clone_from(&old.controller);
            leaning.controller.retune(space)?;
        }
        if let Some((aiming, old)) = self.aiming.as_mut().zip(old.aiming.as_ref()) {
            aiming.resume(old);
        }
        Ok(())
    }

    /// Additive actions come after the aim, so that a recoil kicks the barrel. The feet stage will raise the body by `raised`.
    pub fn apply(&mut self, raised: f32, pose: &mut Pose) {
        let Self { room, in_full, .. } = self;
        self.jumping.apply(room, pose);
        self.actions.apply(LayerMode::Override, room, in_full, pose);
        if let Some(leaning) = &mut self.leaning {
            leaning.apply(pose);
        }
        if let Some(aiming) = &mut self.aiming {
            let free_share = aiming.weapon_joint().map_or(1.0, |joint| self.actions.free_share(joint));
            aiming.apply(free_share, raised, room, in_full, pose);
        }
        self.actions.apply(LayerMode::Additive, room, in_full, pose);
    }
}
