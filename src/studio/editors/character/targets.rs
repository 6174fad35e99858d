//! Targets to aim and shoot at. They stand in the world, and are put up again about a character that has left them behind.

use crate::{
    runtime::{Animator, Shot},
    studio::{
        theme::Palette,
        viewport::{Dot, Line, Scene, View},
    },
};
use eframe::egui::Pos2;
use glam::{Quat, Vec3};

// Lengths are in the character's heights.

/// From where it stood, and the way that it faced: to its left, up, and ahead.
const PLACES: [Vec3; 4] =
    [Vec3::new(-0.5, 0.85, 2.6), Vec3::new(1.3, 1.35, 1.8), Vec3::new(-1.4, 0.2, 1.1), Vec3::new(1.3, 0.6, -1.0)];
const RADIUS: f32 = 0.09;
const LEFT_BEHIND: f32 = 3.5;

/// A shot is shown for this many seconds.
const SHOT_SECONDS: f64 = 0.35;
/// A click within this many points of a target picks it.
const PICK_POINTS: f32 = 28.0;

#[derive(Default)]
pub struct Targets {
    /// In the world. It is empty until the character first aims.
    places: Vec<Vec3>,
    chosen: usize,
    /// In metres.
    height: f32,
    /// The last shot, where it ended, and when it was fired.
    shot: Option<(Shot, Vec3, f64)>,
}

impl Targets {
    /// `yaw` is in degrees.
    pub fn keep_about(&mut self, position: Vec3, yaw: f32, height: f32) {
        self.height = height;
        if self.places.iter().all(|place| place.distance(position) > LEFT_BEHIND * height) {
            self.places = PLACES
                .iter()
                .map(|&place| position + Quat::from_rotation_y(yaw.to_radians()) * place * height)
                .collect();
        }
    }

    pub fn chosen(&self) -> Option<Vec3> {
        self.places.get(self.chosen).copied()
    }

    pub fn choose_next(&mut self) {
        self.chosen = (self.chosen + 1) % PLACES.len();
    }

    /// Returns whether a target is under the pointer. The scene's origin is at `origin` in the world.
    pub fn pick(&mut self, pointer: Pos2, view: &View, origin: Vec3) -> bool {
        let is_under =
            |place: &Vec3| view.project(*place - origin).is_some_and(|at| at.distance(pointer) < PICK_POINTS);
        let picked = self.places.iter().position(is_under);
        self.chosen = picked.unwrap_or(self.chosen);
        picked.is_some()
    }

    pub fn shoot(&mut self, animator: &Animator, seconds: f64) {
        self.shot = animator.shot().zip(self.chosen()).map(|(shot, target)| (shot, target, seconds));
    }

    /// `aimed_at` is the input's target, which a take may put anywhere.
    pub fn describe(
        &self,
        scene: &mut Scene,
        animator: &Animator,
        aimed_at: Option<Vec3>,
        origin: Vec3,
        seconds: f64,
        palette: &Palette,
    ) {
        let radius = RADIUS * self.height;
        for &place in self.places.iter().chain(&aimed_at) {
            let is_aimed_at = aimed_at == Some(place);
            let (centre, colour) = (place - origin, if is_aimed_at { palette.accent } else { palette.ink });
            scene.dots.push(Dot { centre, radius, colour, filled: false });
            scene.dots.push(Dot { centre, radius: 0.4 * radius, colour, filled: is_aimed_at });
            scene.lines.push(Line::solid(
                vec![centre - Vec3::Y * radius, centre.with_y(scene.floor.min(centre.y))],
                1.0,
                palette.grid,
            ));
        }
        if let Some(((muzzle, barrel), target)) = animator.barrel().zip(aimed_at) {
            let ends = [muzzle, muzzle + barrel * muzzle.distance(target)];
            scene.lines.push(Line::dashed(ends.map(|end| end - origin).to_vec(), 1.0, palette.accent));
        }
        if let Some((shot, target, _)) =
            self.shot.filter(|(.., fired)| (0.0..SHOT_SECONDS).contains(&(seconds - fired)))
        {
            let end = shot.origin + shot.direction * shot.origin.distance(target);
            scene.lines.push(Line::solid(vec![shot.origin - origin, end - origin], 3.0, palette.warning));
            scene.dots.push(Dot { centre: end - origin, radius, colour: palette.warning, filled: true });
        }
    }
}
