//! Makes actions of a character's clips.

use super::{moments, named};
use crate::{
    assets::Asset,
    math::rounding::to_places,
    preset::{Action, ActionEvent, JointWeight, LayerMode},
    sections::aim::edits::{feather, mask_of},
};
use glam::Vec3A;

/// A kind of action that games have, and what its clips are called.
struct Usual {
    name: &'static str,
    words: &'static [&'static str],
    mode: LayerMode,
    holds: bool,
    /// It comes when a hand is fastest.
    event: Option<&'static str>,
}

const ONCE: Usual = Usual { name: "", words: &[], mode: LayerMode::Override, holds: false, event: None };

const USUAL: [Usual; 7] = [
    Usual { name: "attack", words: &["attack", "slash", "punch", "strike"], event: Some("hit"), ..ONCE },
    Usual {
        name: "shoot",
        words: &["shoot", "fire", "recoil"],
        mode: LayerMode::Additive,
        event: Some("fire"),
        ..ONCE
    },
    Usual { name: "reload", words: &["reload"], ..ONCE },
    Usual { name: "throw", words: &["throw"], event: Some("release"), ..ONCE },
    Usual { name: "block", words: &["blocking", "block_idle", "block idle", "guard"], holds: true, ..ONCE },
    Usual { name: "hurt", words: &["hit", "hurt"], mode: LayerMode::Additive, ..ONCE },
    Usual { name: "wave", words: &["wave", "waving"], ..ONCE },
];

/// A clip with one of these in its name needs the legs, or is a part of another move.
const NOT_OVER_A_GAIT: [&str; 11] =
    ["spin", "kick", "jump", "_rm", "block_attack", "block_hit", "enter", "exit", "shooting", "walk", "run"];

/// In seconds: a kick that is added shows at once.
const ADDITIVE_FADE_IN: f64 = 0.03;

/// One of each usual kind that the model has a clip for. Where it has several, one that is named as `aim_clip` is goes first.
pub fn likely(asset: &Asset, aim_clip: &str) -> Vec<Action> {
    let name = |clip: usize| asset.model.clips[clip].name();
    let shared_letters = |clip: usize| name(clip).chars().zip(aim_clip.chars()).take_while(|(a, b)| a == b).count();
    let mut actions = Vec::new();
    for usual in USUAL {
        let mut clips: Vec<usize> =
            usual.words.iter().flat_map(|word| named(asset, &[word], &NOT_OVER_A_GAIT)).collect();
        clips.retain(|&clip| asset.model.clips[clip].duration() > 0.0);
        if ["shoot", "reload"].contains(&usual.name) {
            clips.sort_by_key(|&clip| std::cmp::Reverse(shared_letters(clip)));
        }
        let Some(&clip) = clips.first() else { continue };
        let mut action = Action { mode: usual.mode, holds: usual.holds, ..of_clip(asset, usual.name, name(clip)) };
        if usual.mode == LayerMode::Additive {
            action.fade_in = ADDITIVE_FADE_IN;
            action.model_space = false;
        }
        let event = |name: &str| ActionEvent {
            name: name.to_owned(),
            time: fastest_moment(asset, clip),
            ..ActionEvent::default()
        };
        action.events.extend(usual.event.map(event));
        actions.push(action);
    }
    actions
}

/// An action that plays a clip once, from the waist up.
pub fn of_clip(asset: &Asset, name: &str, clip: &str) -> Action {
    Action {
        name: name.to_owned(),
        clip: clip.to_owned(),
        model_space: true,
        mask: upper_body(asset),
        ..Action::default()
    }
}

/// A biped from its waist up, or an animal's neck and head. It is empty, which is the whole body, where there is neither.
pub fn upper_body(asset: &Asset) -> Vec<JointWeight> {
    let Some(plan) = &asset.rig().plan else { return Vec::new() };
    let trunk = &plan.trunk;
    let chain = if plan.is_biped() && !trunk.spine.is_empty() { &trunk.spine } else { &trunk.neck };
    let mut mask = chain.first().map(|&lowest| from_joint(asset, lowest)).unwrap_or_default();
    if !mask.is_empty() {
        feather(&mut mask, chain, chain.len() - 1);
    }
    if mask.is_empty() { Vec::new() } else { mask_of(&mask, &asset.model.skeleton) }
}

/// Weight 1 for a joint and all that it carries.
pub fn from_joint(asset: &Asset, top: usize) -> Vec<f64> {
    let skeleton = &asset.model.skeleton;
    (0..skeleton.joints().len()).map(|joint| f64::from(skeleton.carries(top, joint))).collect()
}

/// When a hand, or with no arms the head, goes fastest against the hips.
fn fastest_moment(asset: &Asset, clip: usize) -> f64 {
    let Some(plan) = &asset.rig().plan else { return 0.0 };
    let mut tips: Vec<usize> = plan.arms.iter().flatten().map(|arm| arm.last()).collect();
    tips.extend(plan.trunk.head.filter(|_| tips.is_empty()));
    let (mut fastest, mut when) = (0.0, 0.0);
    let mut before: Vec<Vec3A> = Vec::new();
    for (time, pose) in moments(asset, clip) {
        let places: Vec<Vec3A> =
            tips.iter().map(|&tip| pose[tip].translation - pose[plan.trunk.hips].translation).collect();
        let moved = places.iter().zip(&before).map(|(now, before)| now.distance(*before)).fold(0.0, f32::max);
        if moved > fastest {
            fastest = moved;
            when = time;
        }
        before = places;
    }
    to_places(when, 2)
}
