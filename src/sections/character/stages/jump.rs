//! Finds a character's clips for the air, and where its feet leave the ground and land in them.

use super::{moments, named};
use crate::{
    assets::Asset,
    math::rounding::{rounded, to_places},
    preset::{Jump, Staging},
};

/// As a share of a leg's length: a body whose feet are all higher than this is in the air.
const OFF_THE_GROUND: f32 = 0.03;
/// As a share of the body's height.
const USUAL_HEIGHT: f32 = 0.4;

const FALL_WORDS: [&str; 4] = ["fall", "loop", "idle", "air"];
/// A jump that has one of these in its name is some other move.
const OTHER_MOVES: [&str; 7] = ["attack", "flip", "roll", "death", "dead", "back", "down"];

pub fn likely(asset: &Asset, staging: &Staging) -> Jump {
    let name = |clip: usize| asset.model.clips[clip].name();
    let has_any = |clip: usize, words: &[&str]| words.iter().any(|word| name(clip).to_lowercase().contains(word));
    let all = named(asset, &["jump", "fall", "land"], &OTHER_MOVES);
    let first = |fits: &dyn Fn(usize) -> bool| all.iter().copied().find(|&clip| fits(clip));
    let land = first(&|clip| has_any(clip, &["land"]));
    let fall = first(&|clip| has_any(clip, &FALL_WORDS) && !has_any(clip, &["land"]));
    let is_a_jump = |clip: usize| has_any(clip, &["jump"]) && !has_any(clip, &FALL_WORDS) && !has_any(clip, &["land"]);
    let start = first(&|clip| is_a_jump(clip) && has_any(clip, &["start", "up", "begin", "takeoff"]));
    let [clip, fall_clip, land_clip] =
        [start.or(first(&is_a_jump)), fall, land].map(|clip| clip.map_or("", name).to_owned());
    let height = (USUAL_HEIGHT * asset.size_in_metres(staging).y).min(Jump::HEIGHT.max as f32);
    let mut jump = Jump { clip, fall_clip, land_clip, height: rounded(height.into(), 2), ..Jump::default() };
    measure(&mut jump, asset);
    jump
}

/// Sets the take-off, the flight's end and the touch-down from the clips' feet.
pub fn measure(jump: &mut Jump, asset: &Asset) {
    let [from, to] = flight(asset, &jump.clip).unwrap_or_default();
    jump.take_off = to_places(from, 3);
    jump.flight_end = to_places(to, 3);
    // A landing that starts on the ground has no flight to skip.
    let falling = flight(asset, &jump.land_clip).filter(|[from, _]| *from == 0.0);
    jump.touch_down = to_places(falling.map_or(0.0, |[_, to]| to), 3);
}

/// The span about a clip's highest moment in which no foot is on the ground.
fn flight(asset: &Asset, clip: &str) -> Option<[f32; 2]> {
    let rig = asset.rig();
    let mut times = Vec::new();
    let mut heights = Vec::new();
    for (time, pose) in moments(asset, asset.model.clip_index(clip)?) {
        times.push(time);
        heights.push(rig.foot_heights(&pose).reduce(f32::min)?);
    }
    let is_down = |moment: &usize| heights[*moment] < OFF_THE_GROUND * rig.leg_length();
    let top = (0..heights.len()).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).filter(|top| !is_down(top))?;
    let from = (0..top).rfind(is_down).unwrap_or(0);
    let to = (top..heights.len()).find(is_down).unwrap_or(heights.len() - 1);
    Some([times[from], times[to]])
}
