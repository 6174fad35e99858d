//! Clips that the game plays over the gait, once or held.
//!
//! Each playing of an action is a voice, which fades in and out by itself. So nothing that interrupts it can make it jump.

use crate::{
    math::smoothstep,
    preset::{Action, ActionEvent, Character, LayerMode},
    runtime::{
        binding::Binder,
        pose::{Fade, Layer, Mask, PackedClip, Pose, Skeleton, Space, Workspace},
    },
};
use std::sync::Arc;

/// No more actions show at once. One more waits until one of these has faded.
const VOICES: usize = 8;
/// No more events than this are told in one step.
const MOST_FIRED: usize = 64;

/// An action's event that the last step passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FiredEvent {
    /// The action's place in the preset.
    pub action: usize,
    /// The event's place in the action.
    pub event: usize,
}

#[derive(Debug)]
pub(super) struct BoundAction {
    /// Without its mask.
    pub settings: Action,
    clip: Option<PackedClip>,
    layer: Layer,
}

#[derive(Clone, Debug)]
struct Voice {
    /// None while it is free.
    action: Option<usize>,
    /// In the clip. A held action's runs on past its length.
    seconds: f64,
    /// From 0 to 1, at an even rate.
    faded_in: f32,
    is_stopped: bool,
    is_new: bool,
    fade: Fade,
}

#[derive(Clone, Debug)]
pub(super) struct Actions {
    pub list: Arc<Vec<BoundAction>>,
    skeleton: Arc<Skeleton>,
    weight: f32,
    /// The oldest is first, and lowest.
    voices: Vec<Voice>,
    waiting: Option<usize>,
    fired: [FiredEvent; MOST_FIRED],
    fired_count: usize,
}

impl BoundAction {
    fn bind(index: usize, action: &Action, binder: &mut Binder<'_>) -> Self {
        let path = format!("character.actions[{index}]");
        let mut reference = action.reference.clone();
        if reference.clip.is_empty() {
            reference.clip.clone_from(&action.clip);
        }
        let clip = binder.clip(&format!("{path}.clip"), &action.clip);
        let is_additive = action.mode == LayerMode::Additive && clip.is_some();
        let mask = match action.mask[..] {
            [] => Mask::new(binder.skeleton.joints().iter().map(|_| 1.0)),
            _ => binder.mask(&format!("{path}.mask"), &action.mask, 1.0),
        };
        let reference = is_additive.then(|| binder.pose(&format!("{path}.reference"), &reference));
        let space = if action.model_space { Space::Model } else { Space::Local };
        Self {
            settings: Action { mask: Vec::new(), ..action.clone() },
            clip,
            layer: Layer::new(mask, space, reference, binder.skeleton),
        }
    }

    fn seconds(&self) -> f64 {
        self.clip.as_ref().map_or(0.0, |clip| clip.duration().into())
    }

    /// How many times an event comes after `from` and no later than `to`. One that is past the clip's end comes at that end.
    fn times_passed(&self, event: &ActionEvent, from: f64, to: f64) -> usize {
        let (length, time) = (self.seconds(), event.time.min(self.seconds()));
        if !self.settings.holds || length == 0.0 {
            return usize::from(from < time && time <= to);
        }
        let laps_by = |seconds: f64| ((seconds - time) / length).floor().max(-1.0);
        (laps_by(to) - laps_by(from)) as usize
    }
}

impl Voice {
    fn weight(&self, action: &BoundAction) -> f32 {
        smoothstep(self.faded_in) * action.settings.weight as f32
    }

    fn advance(&mut self, action: &BoundAction, seconds: f32) {
        let Action { holds, rate, fade_in, fade_out, .. } = action.settings;
        let share_of = |seconds: f64, whole: f64| if whole > 0.0 { (seconds / whole) as f32 } else { 1.0 };
        // A one-shot has faded out by its end, but not before it has come in: a single pose is shown too.
        let lasts = (action.seconds() / rate).max(fade_in + fade_out);
        let until_fading = if holds { f64::INFINITY } else { lasts - fade_out - self.seconds / rate };
        let rising = if self.is_stopped { 0.0 } else { until_fading.clamp(0.0, seconds.into()) };
        if !self.is_stopped && until_fading >= 0.0 {
            self.faded_in = (self.faded_in + share_of(rising, fade_in)).min(1.0);
        }
        if rising < seconds.into() {
            self.faded_in -= share_of(f64::from(seconds) - rising, fade_out);
        }
        self.seconds += f64::from(seconds) * rate;
        self.is_new = false;
    }
}

impl Actions {
    /// Leaves out whatever the binder cannot find.
    pub fn bind(settings: &Character, binder: &mut Binder<'_>) -> Self {
        let skeleton = binder.skeleton;
        let list = settings.actions.iter().enumerate().map(|(index, action)| BoundAction::bind(index, action, binder));
        let fade = Fade::new(skeleton.joints().len());
        let free = Voice { action: None, seconds: 0.0, faded_in: 0.0, is_stopped: false, is_new: true, fade };
        Self {
            list: Arc::new(list.collect()),
            skeleton: Arc::new(skeleton.clone()),
            weight: Character::weight_if(settings.plays_actions, settings.actions_weight),
            voices: vec![free; if settings.actions.is_empty() { 0 } else { VOICES }],
            waiting: None,
            fired: [FiredEvent { action: 0, event: 0 }; MOST_FIRED],
            fired_count: 0,
        }
    }

    /// Goes on with what `old` was playing, by the actions' names.
    pub fn resume(&mut self, old: &Self) {
        for (voice, old_voice) in self.voices.iter_mut().zip(&old.voices) {
            let action = old_voice.action.and_then(|action| {
                self.list.iter().position(|own| own.settings.name == old.list[action].settings.name)
            });
            *voice = Voice { action, fade: voice.fade.clone(), ..*old_voice };
        }
    }

    /// Starts an action. One that overrides and plays once stops the others of that kind. A held one that plays goes on.
    pub fn play(&mut self, action: usize) {
        let Some(own) = self.list.get(action) else { return };
        let takes_over = |other: &BoundAction| !other.settings.holds && other.layer.reference.is_none();
        if own.settings.holds && self.is_playing(action) {
            return;
        }
        for voice in &mut self.voices {
            voice.is_stopped |=
                voice.action.is_some_and(|other| other == action || (takes_over(own) && takes_over(&self.list[other])));
        }
        self.waiting = Some(action);
        self.start_waiting();
    }

    fn start_waiting(&mut self) {
        let Some(free) = self.voices.iter().position(|voice| voice.action.is_none()) else { return };
        let Some(action) = self.waiting.take() else { return };
        self.voices[free..].rotate_left(1);
        if let Some(voice) = self.voices.last_mut() {
            voice.action = Some(action);
            voice.seconds = 0.0;
            voice.faded_in = 0.0;
            voice.is_stopped = false;
            voice.is_new = true;
            voice.fade.rest();
        }
    }

    pub fn stop(&mut self, action: usize) {
        self.waiting.take_if(|waiting| *waiting == action);
        for voice in self.voices.iter_mut().filter(|voice| voice.action == Some(action)) {
            voice.is_stopped = true;
        }
    }

    pub fn is_playing(&self, action: usize) -> bool {
        self.waiting == Some(action)
            || self.voices.iter().any(|voice| voice.action == Some(action) && !voice.is_stopped)
    }

    pub fn advance(&mut self, seconds: f32) {
        self.fired_count = 0;
        for voice in &mut self.voices {
            let Some(index) = voice.action.filter(|_| seconds > 0.0) else { continue };
            let action = &self.list[index];
            let from = if voice.is_new { -f64::from(f32::EPSILON) } else { voice.seconds };
            voice.advance(action, seconds);
            for (event, own) in action.settings.events.iter().enumerate().filter(|_| !voice.is_stopped) {
                let end =
                    (self.fired_count + action.times_passed(own, from, voice.seconds).min(MOST_FIRED)).min(MOST_FIRED);
                self.fired[self.fired_count..end].fill(FiredEvent { action: index, event });
                self.fired_count = end;
            }
            // One that ends by itself is kept until its last event, which rounding may put a step later.
            if voice.faded_in <= 0.0 && (voice.is_stopped || voice.seconds >= action.seconds()) {
                voice.action = None;
            }
        }
        self.start_waiting();
    }

    pub fn fired(&self) -> &[FiredEvent] {
        &self.fired[..self.fired_count]
    }

    fn shown(&self) -> impl Iterator<Item = (usize, &BoundAction, f32)> {
        self.voices.iter().filter_map(|voice| {
            let action = &self.list[voice.action?];
            Some((voice.action?, action, self.weight * voice.weight(action)))
        })
    }

    /// From 0 to 1: how much of an action shows.
    pub fn weight_of(&self, action: usize) -> f32 {
        1.0 - self.shown().filter(|own| own.0 == action).map(|(.., weight)| 1.0 - weight).product::<f32>()
    }

    /// From 0 to 1: how much of a joint no action has taken over.
    pub fn free_share(&self, joint: usize) -> f32 {
        let mut free = 1.0;
        for voice in &self.voices {
            let Some(action) = voice.action.map(|action| &self.list[action]) else { continue };
            let in_mask = action.layer.mask.weight(joint);
            if in_mask > 0.0 && action.layer.reference.is_none() && action.clip.is_some() {
                free *= 1.0 - self.weight * voice.weight(action) * in_mask;
            }
        }
        free
    }

    /// Lays the actions of one mode over `pose`. `layered` is scratch.
    pub fn apply(&mut self, mode: LayerMode, room: &mut Workspace, layered: &mut Pose, pose: &mut Pose) {
        for voice in &mut self.voices {
            let Some(action) = voice.action.map(|action| &self.list[action]).filter(|own| own.settings.mode == mode)
            else {
                continue;
            };
            let weight = self.weight * voice.weight(action);
            let Some(clip) = action.clip.as_ref().filter(|_| weight > 0.0) else { continue };
            let time = if action.settings.holds { clip.looped(voice.seconds) } else { voice.seconds as f32 };
            room.mixer.sample(clip, time, &mut room.sampled);
            if weight >= 1.0 {
                voice.fade.rest();
                action.layer.apply(&room.sampled, &self.skeleton, pose);
            } else {
                layered.copy_from(pose);
                action.layer.apply(&room.sampled, &self.skeleton, layered);
                voice.fade.blend_joints(action.layer.joints.clone(), pose, layered, weight);
            }
        }
    }
}
