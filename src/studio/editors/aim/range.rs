//! The shooting range: targets in the play plane, and the shots in flight.

use crate::{
    sections::aim::preview::{Aimer, Shot},
    studio::{
        theme::Palette,
        viewport::{Dot, Line, Scene},
    },
};
use glam::Vec3;

/// All lengths here are in the character's heights. The targets are along the plane and up.
const TARGETS: [[f32; 2]; 5] = [[1.55, 0.85], [1.15, 1.4], [1.25, 0.16], [-1.5, 1.15], [-1.2, 0.35]];
const TARGET_RADIUS: f32 = 0.055;
const SHOT_SPEED: f32 = 4.5;
const SHOT_RANGE: f32 = 5.0;
const TRACER: f32 = 0.22;
const FLASH_SECONDS: f32 = 0.5;

struct Flight {
    shot: Shot,
    /// In metres.
    flown: f32,
}

#[derive(Default)]
pub(super) struct Range {
    trigger: bool,
    flights: Vec<Flight>,
    /// Each target's place, and how much longer it shows that it was hit.
    targets: [(Vec3, f32); TARGETS.len()],
    height: f32,
    pub fired: usize,
    pub hits: usize,
    /// How far the last shot passed from the cursor, and how much of that was out of the plane, in metres.
    pub last_miss: Option<[f32; 2]>,
}

impl Range {
    /// Fires at the next frame, once the aim has followed the input.
    pub fn pull_trigger(&mut self) {
        self.trigger = true;
    }

    pub fn advance(&mut self, aimer: &Aimer, from_muzzle: bool, height: f32, seconds: f32) {
        let controller = aimer.controller();
        self.height = height;
        for ((place, flash), [along, up]) in self.targets.iter_mut().zip(TARGETS) {
            (*place, *flash) = (
                controller.onto_plane((controller.forward * along + Vec3::Y * up) * height),
                (*flash - seconds).max(0.0),
            );
        }
        self.flights.retain_mut(|flight| {
            let span = flight.flown..=flight.flown + SHOT_SPEED * height * seconds;
            flight.flown = *span.end();
            let is_struck = |place: Vec3| {
                span.contains(&flight.shot.nearest(place)) && flight.shot.miss(place).length() <= TARGET_RADIUS * height
            };
            let struck =
                self.targets.iter_mut().find(|target| is_struck(target.0)).map(|target| target.1 = FLASH_SECONDS);
            self.hits += usize::from(struck.is_some());
            struck.is_none() && flight.flown < SHOT_RANGE * height && flight.shot.at(flight.flown).y > -0.1 * height
        });
        if std::mem::take(&mut self.trigger) {
            let shot = aimer.muzzle_shot().filter(|_| from_muzzle).unwrap_or_else(|| aimer.shot());
            let miss = shot.miss(self.cursor(aimer));
            self.last_miss = Some([miss.length(), miss.dot(Vec3::Y.cross(controller.forward)).abs()]);
            self.flights.push(Flight { shot, flown: 0.0 });
            self.fired += 1;
        }
    }

    /// The virtual cursor: the target, or for a far one, a point on the way to it that is in view.
    pub fn cursor(&self, aimer: &Aimer) -> Vec3 {
        let [head, target] =
            [aimer.input().head, aimer.input().target].map(|point| aimer.controller().onto_plane(point));
        if head.distance(target) > SHOT_RANGE * self.height {
            head.move_towards(target, 0.75 * self.height)
        } else {
            target
        }
    }

    pub fn describe(&self, scene: &mut Scene, palette: &Palette) {
        for &(centre, flash) in &self.targets {
            let (radius, colour) =
                (TARGET_RADIUS * self.height, if flash > 0.0 { palette.zone } else { palette.error });
            scene.dots.push(Dot {
                centre,
                radius: radius * if flash > 0.0 { 2.0 - flash / FLASH_SECONDS } else { 1.0 },
                colour,
                filled: false,
            });
            scene.dots.push(Dot { centre, radius: radius * if flash > 0.0 { 0.9 } else { 0.4 }, colour, filled: true });
        }
        for Flight { shot, flown } in &self.flights {
            let ends = [flown - TRACER * self.height, *flown].map(|metres| shot.at(metres.max(0.0)));
            scene.lines.push(Line::solid(ends.to_vec(), 3.0, palette.warning));
            scene.dots.push(Dot {
                centre: ends[1],
                radius: 0.012 * self.height,
                colour: palette.warning,
                filled: true,
            });
        }
    }
}
