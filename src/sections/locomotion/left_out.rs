//! Says why each clip that a gait set might be expected to play is not in it.

use super::{edits::measure, gaits::named_as_gaits};
use crate::{analysis::gait::NoSpeed, assets::Asset, preset::Locomotion};

/// A message names no more clips than this.
const MOST_LISTED: usize = 8;

#[derive(Clone, Debug, thiserror::Error)]
pub enum LeftOut {
    #[error("clip {clip:?} is left out, since it has no speed on this character: {cause}")]
    NoSpeed { clip: String, cause: NoSpeed },
    #[error("clip {0:?} is left out, since its feet do not carry it through a whole cycle; export a longer part of it")]
    NoCycle(String),
    #[error(
        "clip {0:?} is left out, since it goes at the speed of one of the others, faces another way, or stands on other feet"
    )]
    Unlike(String),
    #[error("other clips have a speed too, and can be added to the gait set: {}", listed(.0))]
    NotChosen(Vec<String>),
}

impl LeftOut {
    /// Whether no set could take the clip.
    pub fn is_the_clips_fault(&self) -> bool {
        matches!(self, Self::NoSpeed { .. } | Self::NoCycle(_))
    }
}

/// Takes out what is said of `played`, which the character plays in some other way.
pub fn except(left_out: &mut Vec<LeftOut>, played: &[String]) {
    left_out.retain_mut(|own| match own {
        LeftOut::NoSpeed { clip, .. } | LeftOut::NoCycle(clip) | LeftOut::Unlike(clip) => !played.contains(clip),
        LeftOut::NotChosen(clips) => {
            clips.retain(|clip| !played.contains(clip));
            !clips.is_empty()
        }
    });
}

fn listed(names: &[String]) -> String {
    match names.split_at_checked(MOST_LISTED) {
        Some((first, more)) if !more.is_empty() => format!("{} and {} more", first.join(", "), more.len()),
        _ => names.join(", "),
    }
}

/// Of the clips that were `asked` for, those that the section does not play.
pub fn of_asked(section: &Locomotion, asset: &Asset, asked: &[String]) -> Vec<LeftOut> {
    asked.iter().filter(|name| !plays(section, name)).filter_map(|name| cause(section, asset, name)).collect()
}

/// Where none were asked for: each clip that is attached or is named as a gait, and then all others that have a speed.
pub fn of_all(section: &Locomotion, asset: &Asset) -> Vec<LeftOut> {
    let named = named_as_gaits(asset);
    let mut left_out = Vec::new();
    let mut not_chosen = Vec::new();
    for (index, clip) in asset.model.clips.iter().enumerate().filter(|(_, clip)| !plays(section, clip.name())) {
        let is_expected = index >= asset.own_clips || named.contains(&index);
        match cause(section, asset, clip.name()) {
            Some(cause) if is_expected => left_out.push(cause),
            Some(LeftOut::Unlike(name) | LeftOut::NoCycle(name)) => not_chosen.push(name),
            _ => {}
        }
    }
    if !not_chosen.is_empty() {
        left_out.push(LeftOut::NotChosen(not_chosen));
    }
    left_out
}

fn plays(section: &Locomotion, name: &str) -> bool {
    section.idle_clip == name
        || section.moving_clips().contains(&name)
        || section.other_ways.iter().any(|gait| gait.clip == name)
}

fn cause(section: &Locomotion, asset: &Asset, name: &str) -> Option<LeftOut> {
    let gait = measure(section, asset, name)?;
    let clip = name.to_owned();
    Some(match gait.no_speed.clone() {
        Some(cause) => LeftOut::NoSpeed { clip, cause },
        None if gait.cycle_seconds.is_none() || gait.feet_velocity.is_none() => LeftOut::NoCycle(clip),
        None => LeftOut::Unlike(clip),
    })
}
