//! An orbiting camera, and the maths between the screen and the world.

use super::scene::{Focus, Terrain};
use eframe::egui::{Pos2, Rect, Vec2, pos2};
use glam::{
    Mat4, Quat, Vec3, Vec3Swizzles,
    camera::rh::proj::opengl::{orthographic, perspective},
};
use std::f32::consts::{FRAC_PI_2, PI};

/// A long lens keeps a side view flat, so that slides can be judged.
const LONG_LENS: f32 = 0.42;

/// A point of view relative to a scene's focus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// About Y: at 0 the camera is at +Z, in front of a character.
    yaw: f32,
    pitch: f32,
    /// The field of view from top to bottom, in radians.
    lens: f32,
    zoom: f32,
    pan: Vec3,
    projection: Projection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Projection {
    Perspective,
    Orthographic,
    /// Orthographic until it is orbited.
    AlongAxis(AxisView),
}

/// A look along an axis, at a character that faces +Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisView {
    Front,
    Back,
    Right,
    Left,
    Top,
    Bottom,
}

impl AxisView {
    pub const ALL: [Self; 6] = [Self::Front, Self::Back, Self::Right, Self::Left, Self::Top, Self::Bottom];

    pub fn name(self) -> &'static str {
        ["Front", "Back", "Right", "Left", "Top", "Bottom"][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn toward_eye(self) -> Vec3 {
        [Vec3::Z, Vec3::NEG_Z, Vec3::NEG_X, Vec3::X, Vec3::Y, Vec3::NEG_Y][self as usize]
    }
}

impl Camera {
    /// From the character's right, so that +Z runs to the right of the screen.
    pub const SIDE: Self = Self {
        yaw: -FRAC_PI_2,
        pitch: 0.2,
        lens: LONG_LENS,
        zoom: 1.0,
        pan: Vec3::ZERO,
        projection: Projection::Perspective,
    };
    pub const THREE_QUARTERS: Self = Self { yaw: -0.8, pitch: 0.25, ..Self::SIDE };
    pub const FRONT: Self = Self { yaw: 0.0, ..Self::SIDE };

    /// Over a rider's right shoulder.
    pub const CHASE: Self = Self { yaw: -2.45, pitch: 0.2, ..Self::SIDE };
    pub const OVERVIEW: Self = Self { yaw: 0.3, pitch: 0.45, ..Self::SIDE };
    /// Above and behind, through a wider lens.
    pub const THIRD_PERSON: Self = Self { yaw: -2.75, pitch: 0.5, lens: 0.7, ..Self::SIDE };
    pub const BEHIND: Self = Self { yaw: -PI, pitch: 0.1, ..Self::SIDE };

    /// From +Z, looking down by `pitch` through a game's own lens. Both are in radians.
    pub fn of_game(pitch: f32, lens: f32) -> Self {
        Self { pitch: pitch.min(1.56), lens, ..Self::FRONT }
    }

    /// This camera, taken round the focus by so many radians.
    pub fn swung(&self, yaw: f32) -> Self {
        if self.axis_view().is_some() { *self } else { Self { yaw: self.yaw + yaw, ..*self } }
    }

    /// This camera, raised as far as it must be to see the focus over the ground.
    pub fn clear_of(&self, terrain: &Terrain, focus: &Focus, rect: Rect) -> Self {
        if self.is_orthographic() {
            return *self;
        }
        let (target, distance) = (focus.centre + self.pan, self.view(focus, rect).distance);
        let pitch_over = |share: f32| {
            let away = glam::Vec2::new(self.yaw.sin(), self.yaw.cos()) * distance * share;
            ((terrain.height)(target.xz() + away) - (terrain.height)(target.xz())).atan2(away.length())
        };
        Self { pitch: (self.pitch + [0.3, 0.6, 1.0].map(pitch_over).into_iter().fold(0.0, f32::max)).min(1.5), ..*self }
    }

    /// Looks straight along an axis, with no perspective.
    pub fn look_along(&mut self, side: AxisView) {
        let toward_eye = side.toward_eye();
        self.yaw = toward_eye.x.atan2(toward_eye.z);
        self.pitch = toward_eye.y * FRAC_PI_2;
        self.projection = Projection::AlongAxis(side);
    }

    pub fn axis_view(&self) -> Option<AxisView> {
        if let Projection::AlongAxis(side) = self.projection { Some(side) } else { None }
    }

    pub fn is_orthographic(&self) -> bool {
        self.projection != Projection::Perspective
    }

    pub fn set_orthographic(&mut self, is_orthographic: bool) {
        self.projection = if is_orthographic { Projection::Orthographic } else { Projection::Perspective };
    }

    pub fn orbit(&mut self, drag: Vec2) {
        if self.axis_view().is_some() {
            self.projection = Projection::Perspective;
        }
        self.yaw -= 0.008 * drag.x;
        self.pitch = (self.pitch + 0.008 * drag.y).clamp(-0.05, 1.5);
    }

    /// Moves so that what is at the focus's depth follows the pointer.
    pub fn pan(&mut self, drag: Vec2, view: &View) {
        self.pan -= view.slide(view.target, drag);
    }

    pub fn zoom_in(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(0.03, 30.0);
    }

    /// Goes back to the focus, and keeps the angle.
    pub fn frame(&mut self) {
        (self.zoom, self.pan) = (1.0, Vec3::ZERO);
    }

    fn orientation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    pub fn view(&self, focus: &Focus, rect: Rect) -> View {
        let aspect = rect.width().max(1.0) / rect.height().max(1.0);
        let half_height = focus.half_size[1].max(focus.half_size[0] / aspect).max(1e-4);
        let distance = half_height / (self.lens / 2.0).tan() / self.zoom;
        let target = focus.centre + self.pan;
        // Zooming must not take an orthographic camera in among what it shows.
        let back = if self.is_orthographic() { 2.0 * (distance + focus.reach + self.pan.length()) } else { distance };
        let eye = target + self.orientation() * Vec3::Z * back;
        let (up, across) = (half_height / self.zoom, aspect * half_height / self.zoom);
        let projection = if self.is_orthographic() {
            orthographic(-across, across, -up, up, 0.0, 10.0 * back)
        } else {
            perspective(self.lens, aspect, 0.02 * distance, 60.0 * distance.max(focus.reach))
        };
        View {
            clip_from_world: projection * Mat4::from_rotation_translation(self.orientation(), eye).inverse(),
            is_orthographic: self.is_orthographic(),
            target,
            eye,
            orientation: self.orientation(),
            lens: self.lens,
            distance,
            rect,
        }
    }
}

/// A camera placed in a scene and on the screen.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub clip_from_world: Mat4,
    pub eye: Vec3,
    /// The camera looks along its own −Z.
    orientation: Quat,
    lens: f32,
    pub is_orthographic: bool,
    /// What it looks at.
    pub target: Vec3,
    /// From the eye to that, or what it would be with perspective.
    pub distance: f32,
    pub rect: Rect,
}

/// The line of sight through a place on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

impl View {
    pub fn ray(&self, at: Pos2) -> Ray {
        let across = self.slide(self.target, at - self.rect.center());
        let origin = if self.is_orthographic { self.eye + across } else { self.eye };
        Ray { origin, direction: (self.target + across - origin).normalize() }
    }

    /// A direction as it is seen: X is to the right of the screen, Y up it, and Z toward the eye.
    pub fn seen(&self, direction: Vec3) -> Vec3 {
        self.orientation.inverse() * direction
    }

    /// The screen's right, in the world.
    pub fn right(&self) -> Vec3 {
        self.orientation * Vec3::X
    }

    /// How much of the world one point of the screen covers, at the depth of `point`.
    pub fn metres_per_point(&self, point: Vec3) -> f32 {
        let depth = if self.is_orthographic { self.distance } else { self.seen(self.eye - point).z.max(1e-6) };
        2.0 * depth * (self.lens / 2.0).tan() / self.rect.height().max(1.0)
    }

    /// The move across the view that takes `point` along with a drag on the screen.
    pub fn slide(&self, point: Vec3, drag: Vec2) -> Vec3 {
        self.orientation * Vec3::new(drag.x, -drag.y, 0.0) * self.metres_per_point(point)
    }

    /// Where a point is on the screen, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * point.extend(1.0);
        let (centre, half) = (self.rect.center(), self.rect.size() / 2.0);
        (clip.w > 0.0)
            .then(|| pos2(centre.x + half.x * clip.x / clip.w, centre.y - half.y * clip.y / clip.w))
            .filter(|at| at.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::vec2;

    const RECT: Rect = Rect::from_min_max(pos2(100.0, 50.0), pos2(900.0, 450.0));

    #[test]
    fn the_side_view_centres_the_focus_and_has_forward_to_the_right() {
        let focus = Focus::default();
        let view = Camera::SIDE.view(&focus, RECT);
        assert!(view.project(focus.centre).unwrap().distance(pos2(500.0, 250.0)) < 0.01);
        // Half the height is 1.2 m and 200 points.
        assert!(view.project(focus.centre + Vec3::Z * 1.2).unwrap().distance(pos2(700.0, 250.0)) < 0.01);
        assert_eq!(view.project(view.eye * 2.0), None);
    }

    #[test]
    fn the_ray_through_a_points_place_passes_through_the_point() {
        let (mut camera, point) = (Camera::THREE_QUARTERS, Vec3::new(0.3, 1.7, -1.1));
        for is_orthographic in [false, true] {
            camera.set_orthographic(is_orthographic);
            let view = camera.view(&Focus::default(), RECT);
            let Ray { origin, direction } = view.ray(view.project(point).unwrap());
            assert!(direction.distance((point - origin).normalize()) < 1e-5);
        }
    }

    #[test]
    fn along_an_axis_depth_moves_nothing_until_it_is_orbited() {
        for side in AxisView::ALL {
            let (mut camera, point) = (Camera::THREE_QUARTERS, Vec3::new(0.3, 1.7, -1.1));
            camera.look_along(side);
            let view = camera.view(&Focus::default(), RECT);
            assert!(view.seen(side.toward_eye()).z > 0.9999);
            assert!(view.project(point).unwrap().distance(view.project(point + side.toward_eye()).unwrap()) < 0.01);
            camera.orbit(vec2(5.0, 0.0));
            assert!(!camera.is_orthographic());
        }
    }

    #[test]
    fn panning_keeps_the_focus_under_the_pointer() {
        let (focus, mut camera) = (Focus::default(), Camera::THREE_QUARTERS);
        camera.pan(vec2(30.0, -20.0), &camera.view(&focus, RECT));
        assert!(camera.view(&focus, RECT).project(focus.centre).unwrap().distance(pos2(530.0, 230.0)) < 0.01);
    }
}
