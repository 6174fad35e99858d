//! What an editor asks the viewport to draw. Lengths are in metres.

use crate::play::character::Character;
use eframe::egui::Color32;
use glam::{Affine2, Affine3A, Vec2, Vec3};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Scene {
    pub figures: Vec<Figure>,
    pub marks: Vec<Mark>,
    pub lines: Vec<Line>,
    pub dots: Vec<Dot>,
    /// How far the scene's origin has travelled over the ground, along X and Z.
    pub travelled: [f64; 2],
    /// Takes the place of the flat ground.
    pub terrain: Option<Terrain>,
    pub focus: Focus,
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
    pub character: Arc<Character>,
    pub world_from_joint: Vec<Affine3A>,
    /// Nodes whose meshes are not drawn.
    pub hidden: Vec<usize>,
    /// Draws it see-through, in this one colour.
    pub ghost: Option<Color32>,
    /// A colour for each joint, to paint the model with in place of its own.
    pub joint_colours: Option<Vec<Color32>>,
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

impl Default for Focus {
    fn default() -> Self {
        Self { centre: Vec3::Y * 0.9, half_size: [1.2; 2], reach: 2.0 }
    }
}
