//! Stands a model on the ground: in metres, at the origin, facing +Z.

use super::{Asset, snapped};
use crate::{
    analysis::posed,
    import::model::{FileUnit, Model},
    math::plan::{at_height, bearing, toward, wrapped},
    preset::{Facing, Staging},
    runtime::{
        body::Standing,
        pose::{Joint, Transform},
    },
};
use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::{FRAC_PI_2, PI};

/// What a file that states no unit is taken to hold: a person of about this height.
const PERSON_METRES: f32 = 1.6;

/// Feet within this share of the model's height of its origin were made to stand there.
const NEAR_FLOOR: f32 = 0.06;

/// Clips whose directions are further apart than this go different ways.
pub const SAME_WAY_RADIANS: f32 = 0.5;

/// A clip's gaze is the mean over this many moments.
const GAZE_MOMENTS: u8 = 7;

impl Asset {
    /// A guess at the length of a model unit in metres, from its size. A file that states none is taken to hold a person.
    pub fn likely_unit(&self) -> f32 {
        // Metres, centimetres, millimetres, decimetres, inches, feet, and the unit of CMU's motion capture.
        const USUAL: [f32; 7] = [1.0, 0.01, 0.001, 0.1, 0.0254, 0.3048, 0.056444];
        let oddness = |unit: f32| (unit * self.extent.size().y / PERSON_METRES).ln().abs();
        match self.model.unit {
            FileUnit::Unstated => USUAL.into_iter().min_by(|a, b| oddness(*a).total_cmp(&oddness(*b))).unwrap_or(1.0),
            _ => self.extent.likely_unit(),
        }
    }

    /// How many of the model's units one of its file's has become.
    fn conversion(&self) -> f32 {
        if let FileUnit::Converted(factor) = self.model.unit { factor } else { 1.0 }
    }

    /// The length of a model unit in metres.
    pub fn unit(&self, staging: &Staging) -> f32 {
        if staging.unit_scale > 0.0 { staging.unit_scale as f32 / self.conversion() } else { self.likely_unit() }
    }

    /// The length of a unit of the model's file in metres, for people to read.
    pub fn file_unit(&self, staging: &Staging) -> f64 {
        crate::math::rounding::rounded((self.unit(staging) * self.conversion()).into(), 6)
    }

    /// The way that the model faces in its file, as an angle about Y from +Z.
    pub fn facing(&self, staging: &Staging) -> f32 {
        match staging.facing {
            Facing::Auto => {
                let heading = self.likely_moving_clip().and_then(|clip| self.motion(clip).heading);
                heading.map_or(0.0, |heading| snapped(heading, FRAC_PI_2))
            }
            Facing::PlusZ => 0.0,
            Facing::MinusZ => PI,
            Facing::PlusX => FRAC_PI_2,
            Facing::MinusX => -FRAC_PI_2,
        }
    }

    /// The way that a clip with this velocity goes, as an angle about Y from the way that the model faces. It is zero for a
    /// clip that looks where it is going, whichever way that is in its file.
    pub fn direction_of(&self, clip: usize, velocity: Vec2, staging: &Staging) -> f32 {
        let facing = self.facing(staging);
        let gaze = self.gaze(clip, staging).unwrap_or(facing);
        let is_ahead = |way: f32| wrapped(bearing(velocity) - way).abs() < SAME_WAY_RADIANS;
        if is_ahead(facing) || is_ahead(gaze) { 0.0 } else { wrapped(bearing(velocity) - facing) }
    }

    /// The way that the head looks in a clip, on the whole. In the model's walk it looks the way that the model faces.
    fn gaze(&self, clip: usize, staging: &Staging) -> Option<f32> {
        let head = self.anatomy(staging).head?;
        let mean_turn = |clip: usize| {
            let clip = &self.model.clips[clip];
            let turn_at = |moment: u8| {
                let time = clip.duration() * f32::from(moment) / f32::from(GAZE_MOMENTS);
                posed(&self.model.skeleton, Some(clip), time)[head].matrix3
            };
            (0..GAZE_MOMENTS).map(turn_at).sum::<Mat3A>()
        };
        let ahead = at_height(toward(self.facing(staging)), 0.0);
        let nose = mean_turn(self.likely_moving_clip()?).transpose() * ahead;
        Some(bearing((mean_turn(clip) * nose).xz()))
    }

    /// The model with `heading` in its file taken as its facing.
    pub(super) fn standing_toward(&self, staging: &Staging, heading: f32) -> Standing {
        let (size, centre) = (self.extent.size(), self.extent.centre());
        // A model that was made to stand at its origin is left there.
        let floor = if self.extent.min.y.abs() < NEAR_FLOOR * size.y { 0.0 } else { self.extent.min.y };
        let is_centred = centre.with_y(0.0).length() < 0.5 * self.extent.longest_side();
        let origin = if is_centred { Vec3::ZERO } else { centre }.with_y(floor);
        Standing { metres_per_unit: self.unit(staging), facing: heading, origin }
    }

    /// The matrix that stands the model at the origin, in metres, with `heading` in its file turned to +Z.
    pub fn stage_from_model(&self, staging: &Staging, heading: f32) -> Affine3A {
        self.standing_toward(staging, heading).character_from_model()
    }

    /// As [`Self::stage_from_model`], with the model's own facing turned to +Z.
    pub fn standing(&self, staging: &Staging) -> Affine3A {
        self.stage_from_model(staging, self.facing(staging))
    }

    /// The standing model's size in metres: across, up and along its facing.
    pub fn size_in_metres(&self, staging: &Staging) -> Vec3 {
        self.standing(staging).transform_vector3(self.extent.size()).abs()
    }

    /// The model as a GLB must have it. One whose file states no unit, or a wrong one, gets a root that brings it to metres.
    pub fn for_writing(&self, staging: &Staging) -> Model {
        let unit = self.unit(staging);
        let root = Joint::new("metres", None, Transform { scale: Vec3::splat(unit), ..Transform::IDENTITY });
        let scaled = || self.model.with_root(root);
        (self.model.unit != FileUnit::Metres && unit != 1.0)
            .then(scaled)
            .flatten()
            .unwrap_or_else(|| self.model.clone())
    }
}
