//! Reads a clip's ground speed from its feet, with no set-up.
//!
//! `measure` has the steps in order. Lengths are in metres, and most thresholds are shares of the body's height, so that
//! they hold for a character of any size.

mod doubts;
mod feet;
mod heights;
mod legs;
pub(crate) mod links;
mod measure;
pub mod mesh_ends;
mod no_speed;
mod pace;
mod root;
pub mod sampled;
mod sole;
pub mod stepped;
mod trunk;
mod votes;

pub use no_speed::NoSpeed;

use crate::runtime::body::Link;
use glam::{Vec2, Vec3};
use mesh_ends::MeshEnds;

/// What the clip's body is, and what the user has corrected.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub ends: &'a MeshEnds,
    /// The joints that carry something visible.
    pub body: &'a [usize],
    /// Those of each character, where the file holds several.
    pub characters: &'a [Vec<usize>],
    pub has_mesh: bool,
    /// The height of the ground that the character stands on, in metres.
    pub ground: f32,
    /// Empty to find them.
    pub feet: &'a [usize],
    /// Those that the model's walk shows.
    pub(crate) usual_links: &'a [Link],
    /// Contacts are found for each foot that has none here.
    pub contacts: &'a [GivenContact],
}

/// The seconds from and to which the user says that a foot is down.
#[derive(Clone, Copy)]
pub struct GivenContact {
    pub foot: usize,
    pub from: f32,
    pub to: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    /// In seconds. In a loop, `to` may be past the clip's end.
    pub from: f32,
    pub to: f32,
    /// The part of that in which the foot's joint is at its lowest, and should not move.
    pub planted: [f32; 2],
    /// How far that joint then goes over the ground at the clip's speed, in metres.
    pub slide: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    /// The joint that it stands on.
    pub foot: usize,
    /// The point that it stands on, in that joint's space. It is the joint itself, unless the leg ends at the shin.
    pub sole: Vec3,
    /// By this leg alone, in metres a second.
    pub speed: f32,
    pub contacts: Vec<Contact>,
    /// That point at even steps through the clip, in metres.
    pub path: Vec<Vec3>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gait {
    /// Along X and Z, in metres a second: the root's where it travels, and otherwise the feet's. None where the clip has
    /// no one speed.
    pub velocity: Option<Vec2>,
    /// Why it has none.
    pub no_speed: Option<NoSpeed>,
    /// The root's own, where it travels.
    pub root_velocity: Option<Vec2>,
    /// The velocity that would best hold the feet still.
    pub feet_velocity: Option<Vec2>,
    pub legs: Vec<Leg>,
    /// The joints of its legs that follow a bone that is not their parent.
    pub(crate) links: Vec<Link>,
    pub seconds: f32,
    /// Whether it ends in the pose that it starts in.
    pub loops: bool,
    /// From one footfall to that foot's next.
    pub cycle_seconds: Option<f32>,
    pub warnings: Vec<String>,
}

impl Gait {
    /// The times at which a leg lands. A contact that a clip starts in is no landing, unless the clip loops.
    pub fn footfalls<'a>(&self, leg: &'a Leg) -> impl Iterator<Item = f32> + use<'a> {
        let loops = self.loops;
        leg.contacts.iter().map(|contact| contact.from).filter(move |&from| loops || from > 0.0)
    }

    /// The median over the legs of the seconds from one footfall to the next.
    fn median_cycle(&self) -> Option<f32> {
        let mut cycles: Vec<f32> = self.legs.iter().filter_map(|leg| self.cycle_of(leg)).collect();
        cycles.sort_by(f32::total_cmp);
        cycles.get(cycles.len() / 2).copied()
    }

    fn cycle_of(&self, leg: &Leg) -> Option<f32> {
        let footfalls: Vec<f32> = self.footfalls(leg).collect();
        match footfalls[..] {
            [_, ..] if self.loops => Some(self.seconds / footfalls.len() as f32),
            [first, .., last] => Some((last - first) / (footfalls.len() - 1) as f32),
            _ => None,
        }
    }

    /// In metres a second.
    pub fn speed(&self) -> Option<f32> {
        self.velocity.map(Vec2::length)
    }

    /// How far it goes in a cycle, in metres.
    pub fn stride(&self) -> Option<f32> {
        Some(self.speed()? * self.cycle_seconds?)
    }

    /// The mean over its steps, in centimetres.
    pub fn slide_cm(&self) -> f32 {
        let slides = self.legs.iter().flat_map(|leg| &leg.contacts).map(|contact| contact.slide);
        100.0 * slides.clone().sum::<f32>() / slides.count().max(1) as f32
    }

    /// The legs that are planted at a time of the clip.
    pub fn planted_at(&self, seconds: f32) -> impl Iterator<Item = &Leg> {
        let is_within = move |contact: &Contact| {
            [seconds, seconds + self.seconds]
                .iter()
                .any(|time| (contact.planted[0]..=contact.planted[1]).contains(time))
        };
        self.legs.iter().filter(move |leg| leg.contacts.iter().any(is_within))
    }
}
