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
    /// The idle, each moving clip once, and then those of the other sets.
    pub clips: Vec<String>,
    /// The locomotion's own, and then each of the others.
    pub sets: Vec<Set>,
    pub standing_pose: Pose,
    /// Of all the sets. The first is the locomotion's slowest that goes forward.
    pub cycles: Vec<Cycle>,
    /// Where the section is a line.
    pub line: Option<Line>,
    /// In metres.
    pub clearance: f32,
}

/// How the character stands in one set of gaits.
#[derive(Clone, Debug)]
pub(super) struct Set {
    pub idle: PackedClip,
    /// The idle's place among the clips.
    pub idle_slot: usize,
    /// Where each toe is in the idle, in the character's space, at its planted height.
    pub homes: Vec<Vec3>,
    /// Whether it moves by the locomotion's own cycles.
    pub borrows_gaits: bool,
}

/// Gathers the clips and the cycles of one set after another.
struct Gathered<'a> {
    body: &'a Body,
    locomotion: &'a Locomotion,
    settings: &'a Character,
    clearance: f32,
    clips: Vec<String>,
    cycles: Vec<Cycle>,
}

impl Library {
    /// With the ways of each set.
    pub fn new(locomotion: &Locomotion, settings: &Character, body: &Body) -> Result<(Self, Vec<Ways>), PresetError> {
        let controller = LocomotionController::new(locomotion)?;
        let mut binder = Binder::of_body(body, "the body");
        for field in locomotion.clip_fields() {
            binder.source_clip(&field.path, field.clip);
        }
        bind_sets(settings, &mut binder);
        binder.finish()?;

        let clearance = (settings.clearance as f32).min(MOST_CLEARANCE * body.longest_leg());
        let mut all =
            Gathered { body, locomotion, settings, clearance, clips: controller.clips().to_vec(), cycles: Vec::new() };
        let mut ways = vec![match locomotion.kind {
            LocomotionKind::Line => all.add_line(),
            LocomotionKind::Gaits => all.add_gaits(&locomotion.gaits, &locomotion.other_ways),
        }];
        let idle = body.find_clip(&locomotion.idle_clip).or(body.parts.stance);
        let idle = idle.map_or_else(|| PackedClip::rest(body.skeleton()), |index| body.packed(index));
        let mut sets = vec![Set { homes: homes(body, &idle, &all.cycles[0]), idle, idle_slot: 0, borrows_gaits: true }];
        for own in &settings.sets {
            let mut set = Set { borrows_gaits: own.gaits.is_empty(), ..sets[0].clone() };
            if let Some(idle) = body.find_clip(&own.idle_clip) {
                set.idle = body.packed(idle);
                set.idle_slot = all.slot_of(&own.idle_clip);
                set.homes = homes(body, &set.idle, &all.cycles[0]);
            }
            ways.push(if set.borrows_gaits { ways[0].clone() } else { all.add_gaits(&own.gaits, &own.other_ways) });
            sets.push(set);
        }
        let Gathered { clips, mut cycles, .. } = all;
        if let Some((first, others)) = cycles.split_first_mut() {
            for other in others {
                other.align_with(first);
            }
        }
        let line = if let Mode::Line(line) = controller.mode { Some(line) } else { None };
        let mut standing_pose = Pose::rest(body.skeleton());
        Mixer::new(body.skeleton()).sample(&sets[0].idle, 0.0, &mut standing_pose);
        Ok((Self { clips, sets, standing_pose, cycles, line, clearance }, ways))
    }
}

/// Finds the clips of the character's other sets.
pub(crate) fn bind_sets(settings: &Character, binder: &mut Binder<'_>) {
    for (index, set) in settings.sets.iter().enumerate() {
        binder.source_clip(&format!("character.sets[{index}].idle_clip"), &set.idle_clip);
        for gait in set.gaits.iter().chain(&set.other_ways) {
            binder.source_clip(&format!("character.sets[{index}].gaits"), &gait.clip);
        }
    }
}

impl Gathered<'_> {
    /// A clip's place among the clips. One that is new goes last.
    fn slot_of(&mut self, clip: &str) -> usize {
        self.clips.iter().rposition(|own| own == clip).unwrap_or_else(|| {
            self.clips.push(clip.to_owned());
            self.clips.len() - 1
        })
    }

    fn add_cycle(&mut self, source: &Source, is_reversed: bool) {
        self.cycles.push(Cycle::new(source, is_reversed, self.body, self.clearance));
    }

    fn add_gaits(&mut self, forward: &[GaitClip], other_ways: &[GaitClip]) -> Ways {
        let (first, in_metres) = (self.cycles.len(), self.locomotion.metres_per_second());
        let mut sources = Vec::new();
        for (index, gait) in forward.iter().chain(other_ways).enumerate() {
            let goes_ahead = index < forward.len();
            let direction = if goes_ahead { 0.0 } else { gait.direction };
            let gait = GaitClip {
                speed: gait.speed * in_metres,
                threshold: gait.threshold * in_metres,
                direction,
                ..gait.clone()
            };
            sources.push(Source { slot: self.slot_of(&gait.clip), gait, goes_ahead });
        }
        for source in &sources {
            self.add_cycle(source, false);
        }
        let plays_backward = self.settings.plays_backward;
        let backward: Vec<f32> =
            self.cycles[first..].iter().filter(|own| is_same_way(own.direction, PI)).map(Cycle::speed).collect();
        for source in sources.iter().filter(|source| source.goes_ahead && plays_backward) {
            let speed = source.gait.speed as f32;
            if !backward.iter().any(|own| (own / COVERED_BY..=own * COVERED_BY).contains(&speed)) {
                self.add_cycle(source, true);
            }
        }
        Ways::of_set(&self.cycles, first)
    }

    fn add_line(&mut self) -> Ways {
        let mut sources: Vec<Source> = Vec::new();
        let mut forward = Vec::new();
        for name in self.locomotion.moving_clips() {
            let known = sources.iter().position(|source| source.gait.clip == name);
            forward.push(known.unwrap_or(sources.len()));
            if known.is_none() {
                let slot = self.clips.iter().position(|clip| clip == name).unwrap_or(self.clips.len() - 1);
                sources.push(Source { slot, gait: whole_clip(name, self.body), goes_ahead: true });
            }
        }
        for source in &sources {
            self.add_cycle(source, false);
        }
        let mut backward = Vec::new();
        if self.settings.plays_backward {
            for source in &sources {
                self.add_cycle(source, true);
            }
            backward.extend(forward.iter().map(|index| index + sources.len()));
        }
        Ways::of_line(forward, backward)
    }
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
