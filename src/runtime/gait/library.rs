//! What a character moves by: its idle and its cycles, found in its body. It is fixed, and shared by a crowd.

use super::{
    cycle::{Cycle, Source},
    ways::{Ways, is_same_way},
};
use crate::{
    preset::{Character, GaitClip, Locomotion, LocomotionKind, PresetError},
    runtime::{
        Body, Controller, LocomotionController,
        binding::Binder,
        locomotion::{Mode, line::Line},
        pose::{Mixer, PackedClip, Pose},
    },
};
use glam::Vec3;
use std::f32::consts::PI;

/// A forward cycle is played backward unless a clip goes that way within this many times its speed.
const COVERED_BY: f32 = 1.8;
/// A toe's place in the idle is its mean over this many moments.
const IDLE_SAMPLES: u8 = 8;
/// As a share of a leg's length: an idle whose toe is further than this from the height that it walks at holds it up.
const LIFTED_IN_IDLE: f32 = 0.06;
/// As a share of a leg's length: a small character's toes clear the ground by no more than this.
const MOST_CLEARANCE: f32 = 0.12;
/// In seconds. A line's clip that is shorter counts as this long.
const LEAST_SECONDS: f32 = 1e-3;

#[derive(Debug)]
pub(super) struct Library {
    /// The idle, and then each moving clip once.
    pub clips: Vec<String>,
    pub idle: PackedClip,
    pub standing_pose: Pose,
    /// The first is the slowest that goes forward.
    pub cycles: Vec<Cycle>,
    /// Where the section is a line.
    pub line: Option<Line>,
    /// Where each toe is in the idle, in the character's space, at its planted height.
    pub homes: Vec<Vec3>,
    /// In metres.
    pub clearance: f32,
}

impl Library {
    pub fn new(locomotion: &Locomotion, settings: &Character, body: &Body) -> Result<(Self, Ways), PresetError> {
        let controller = LocomotionController::new(locomotion)?;
        let mut binder = Binder::of_body(body, "the body");
        for field in locomotion.clip_fields() {
            binder.source_clip(&field.path, field.clip);
        }
        binder.finish()?;

        let mut clips = controller.clips().to_vec();
        let clearance = (settings.clearance as f32).min(MOST_CLEARANCE * body.longest_leg());
        let cycle = |source: &Source, is_reversed: bool| Cycle::new(source, is_reversed, body, clearance);
        let (mut cycles, ways) = match locomotion.kind {
            LocomotionKind::Line => line_cycles(locomotion, settings, &clips, body, cycle),
            LocomotionKind::Gaits => set_cycles(locomotion, settings, &mut clips, cycle),
        };
        if let Some((first, others)) = cycles.split_first_mut() {
            for other in others {
                other.align_with(first);
            }
        }
        let idle = body.find_clip(&locomotion.idle_clip).or(body.parts.stance);
        let idle = idle.map_or_else(|| PackedClip::rest(body.skeleton()), |index| body.packed(index));
        let homes = homes(body, &idle, &cycles[0]);
        let line = if let Mode::Line(line) = controller.mode { Some(line) } else { None };
        let mut standing_pose = Pose::rest(body.skeleton());
        Mixer::new(body.skeleton()).sample(&idle, 0.0, &mut standing_pose);
        Ok((Self { clips, idle, standing_pose, cycles, line, homes, clearance }, ways))
    }
}

fn set_cycles(
    locomotion: &Locomotion,
    settings: &Character,
    clips: &mut Vec<String>,
    cycle: impl Fn(&Source, bool) -> Cycle,
) -> (Vec<Cycle>, Ways) {
    clips.extend(locomotion.other_ways.iter().map(|gait| gait.clip.clone()));
    let mut sources = Vec::new();
    for (index, gait) in locomotion.gaits.iter().chain(&locomotion.other_ways).enumerate() {
        let goes_ahead = index < locomotion.gaits.len();
        let direction = if goes_ahead { 0.0 } else { gait.direction };
        let gait = GaitClip { speed: gait.speed * locomotion.metres_per_second(), direction, ..gait.clone() };
        sources.push(Source { slot: index + 1, gait, goes_ahead });
    }
    let mut cycles: Vec<Cycle> = sources.iter().map(|source| cycle(source, false)).collect();
    let backward: Vec<f32> = cycles.iter().filter(|own| is_same_way(own.direction, PI)).map(Cycle::speed).collect();
    for source in sources.iter().filter(|source| source.goes_ahead && settings.plays_backward) {
        let speed = source.gait.speed as f32;
        if !backward.iter().any(|own| (own / COVERED_BY..=own * COVERED_BY).contains(&speed)) {
            cycles.push(cycle(source, true));
        }
    }
    let ways = Ways::of_set(&cycles);
    (cycles, ways)
}

fn line_cycles(
    locomotion: &Locomotion,
    settings: &Character,
    clips: &[String],
    body: &Body,
    cycle: impl Fn(&Source, bool) -> Cycle,
) -> (Vec<Cycle>, Ways) {
    let mut sources: Vec<Source> = Vec::new();
    let mut forward = Vec::new();
    for name in locomotion.moving_clips() {
        let known = sources.iter().position(|source| source.gait.clip == name);
        forward.push(known.unwrap_or(sources.len()));
        if known.is_none() {
            let slot = clips.iter().position(|clip| clip == name).unwrap_or(clips.len() - 1);
            sources.push(Source { slot, gait: whole_clip(name, body), goes_ahead: true });
        }
    }
    let mut cycles: Vec<Cycle> = sources.iter().map(|source| cycle(source, false)).collect();
    let mut backward = Vec::new();
    if settings.plays_backward {
        cycles.extend(sources.iter().map(|source| cycle(source, true)));
        backward.extend(forward.iter().map(|index| index + sources.len()));
    }
    (cycles, Ways::of_line(forward, backward))
}

/// A line's clip as a gait. It has a cycle for each of its first foot's contacts.
fn whole_clip(name: &str, body: &Body) -> GaitClip {
    let mut gait = GaitClip { clip: name.to_owned(), ..GaitClip::default() };
    if let Some(clip) = body.find_clip(name).map(|index| &body.parts.clips[index]) {
        let cycles = clip.contacts.iter().filter(|contact| contact.foot == 0).count().max(1);
        gait.speed = clip.speed.into();
        gait.loop_seconds = clip.clip.source.duration().max(LEAST_SECONDS).into();
        gait.cycle_seconds = gait.loop_seconds / cycles as f64;
    }
    gait
}

fn homes(body: &Body, idle: &PackedClip, walk: &Cycle) -> Vec<Vec3> {
    let mut mixer = Mixer::new(body.skeleton());
    let mut pose = Pose::rest(body.skeleton());
    let mut homes = vec![Vec3::ZERO; body.legs().len()];
    for moment in 0..IDLE_SAMPLES {
        mixer.sample(idle, idle.duration() * f32::from(moment) / f32::from(IDLE_SAMPLES), &mut pose);
        for (leg, home) in homes.iter_mut().enumerate() {
            *home += body.toe(leg, &pose) / f32::from(IDLE_SAMPLES);
        }
    }
    for (leg, (home, step)) in homes.iter_mut().zip(&walk.steps).enumerate() {
        if (home.y - step.centre.y).abs() > LIFTED_IN_IDLE * body.leg_length(leg) {
            home.y = step.centre.y;
        }
    }
    homes
}
