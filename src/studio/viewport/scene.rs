//! What an editor asks the viewport to draw. Lengths are in metres.

use crate::assets::Asset;
use eframe::egui::Color32;
use glam::{Affine2, Affine3A, Quat, Vec2, Vec3};
use std::{f32::consts::TAU, sync::Arc};

#[derive(Clone, Default)]
pub struct Scene {
    pub figures: Vec<Figure>,
    pub marks: Vec<Mark>,
    pub lines: Vec<Line>,
    pub dots: Vec<Dot>,
    /// How far the scene's origin has travelled over the ground, along X and Z.
    pub travelled: [f64; 2],
    /// Whether the character goes any way, so that the ground has no ruled track along Z.
    pub roams: bool,
    /// The flat ground's height.
    pub floor: f32,
    /// Takes the place of the flat ground.
    pub terrain: Option<Terrain>,
    pub focus: Focus,
    /// How far the scene itself has taken the camera round the focus, in radians.
    pub swing: f32,
    /// Whether a plain drag is the editor's, to select with. The camera is then left to the other buttons, and to Alt.
    pub takes_drags: bool,
}

/// Rolling ground that moves and turns under the scene.
#[derive(Clone)]
pub struct Terrain {
    /// From X and Z in the scene to a place on the ground's own grid.
    pub ground_from_scene: Affine2,
    /// The ground's height at an X and a Z of the scene.
    pub height: Arc<dyn Fn(Vec2) -> f32 + Send + Sync>,
}

/// A posed model.
#[derive(Clone)]
pub struct Figure {
    pub asset: Arc<Asset>,
    pub world_from_joint: Vec<Affine3A>,
    /// Nodes whose meshes are not drawn.
    pub hidden: Vec<usize>,
    /// Draws it see-through, in this one colour.
    pub ghost: Option<Color32>,
    /// A colour for each joint, to paint the model with in place of its own.
    pub joint_colours: Option<Vec<Color32>>,
    /// Whether its creases are drawn, as a level's are.
    pub has_edges: bool,
}

/// A line that is drawn over everything.
#[derive(Clone)]
pub struct Line {
    pub points: Vec<Vec3>,
    /// In points.
    pub width: f32,
    pub colour: Color32,
    pub dashed: bool,
}

impl Line {
    pub fn solid(points: Vec<Vec3>, width: f32, colour: Color32) -> Self {
        Self { points, width, colour, dashed: false }
    }

    pub fn dashed(points: Vec<Vec3>, width: f32, colour: Color32) -> Self {
        Self { points, width, colour, dashed: true }
    }

    /// A circle that faces along a unit direction.
    pub fn circle(centre: Vec3, direction: Vec3, radius: f32, colour: Color32) -> Self {
        let spoke = direction.any_orthonormal_vector() * radius;
        let point = |step: u8| centre + Quat::from_axis_angle(direction, TAU * f32::from(step) / 20.0) * spoke;
        Self::solid((0..=20).map(point).collect(), 1.3, colour)
    }
}

/// A disc or a ring that faces the camera, drawn over everything.
#[derive(Clone, Copy)]
pub struct Dot {
    pub centre: Vec3,
    pub radius: f32,
    pub colour: Color32,
    pub filled: bool,
}

/// A stroke with round ends, painted on the ground.
#[derive(Clone, Copy)]
pub struct Mark {
    pub ends: [Vec3; 2],
    /// The ground's.
    pub normal: Vec3,
    pub radius: f32,
    pub colour: Color32,
}

/// What the camera frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    pub centre: Vec3,
    /// Half the width and half the height that must be in view.
    pub half_size: [f32; 2],
    /// The size of the whole subject, which shadows must cover.
    pub reach: f32,
}

impl Focus {
    /// Some places as seen from a little above, in a box of at least `least` metres a side.
    pub fn around(places: impl IntoIterator<Item = Vec3>, least: f32) -> Self {
        let corners = places.into_iter().map(|place| [place; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [min, max] = corners.unwrap_or_default();
        let (centre, size) = (min.midpoint(max), (max - min).max(Vec3::splat(least)));
        let across = size.with_y(0.0).length();
        Self {
            centre,
            half_size: [0.5 * across, 0.6 * size.y + 0.14 * across],
            reach: centre.length() + 0.8 * size.length(),
        }
    }
}

impl Default for Focus {
    fn default() -> Self {
        Self { centre: Vec3::Y * 0.9, half_size: [1.2; 2], reach: 2.0 }
    }
}
