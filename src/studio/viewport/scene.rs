//! What an editor asks the viewport to draw. Lengths are in metres.

use crate::play::character::Character;
use eframe::egui::Color32;
use glam::{Affine3A, Vec3};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Scene {
    pub figures: Vec<Figure>,
    pub marks: Vec<Mark>,
    /// How far along Z the scene's origin has travelled over the ground.
    pub travelled: f64,
    pub focus: Focus,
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
