//! A character that rides over dunes, steered by its blendspace's axes.

use crate::{
    assets::{Asset, StagedModel},
    math::weights::Place,
    playback::{Performer, Tunable},
    preset::{Blendspace, PresetError, Problem},
    runtime::{
        AnyController, BlendspaceController, BlendspaceOutput, BlendspaceRig, Controller,
        pose::{Pose, Skeleton},
    },
};
use glam::{Affine3A, DVec2, Quat, Vec2, Vec3};
use std::collections::VecDeque;

/// The ground's tilt at a slope of 1, the turn a second at a lean of 1, and the board's bank then.
pub const FULL_SLOPE_DEGREES: f32 = 25.0;
const FULL_TURN_DEGREES: f32 = 50.0;
const FULL_BANK_DEGREES: f32 = 13.0;

/// In metres a second, for a space with no speed axis.
const USUAL_SPEED: f32 = 7.0;

pub const HISTORY_SECONDS: f64 = 5.0;
const HISTORY_STEP_SECONDS: f32 = 1.0 / 60.0;

/// The section bound to a character's in-place clips, with whatever could not be bound.
pub fn rig(section: &Blendspace, character: &Asset) -> (Option<BlendspaceRig>, Vec<Problem>) {
    let mut binder = character.binder(&section.model().short_name());
    (BlendspaceRig::bind(section, &mut binder).ok(), binder.problems)
}

/// The dunes' height at a place on the ground, in metres. Their steepest face is about a full slope.
pub fn dune_height(at: DVec2) -> f32 {
    (2.3 * (at.y / 6.5 + 0.9 * (at.x / 17.0).sin()).sin() + 0.8 * (at.x / 9.0 + at.y / 13.0).sin()) as f32
}

/// An axis that steers the ride by its name.
#[derive(Clone, Copy)]
struct SteeringAxis {
    index: usize,
    /// The size of its range from zero.
    reach: f32,
}

impl SteeringAxis {
    fn named(section: &Blendspace, name: &str) -> Option<Self> {
        let index = section.axis(name)?;
        let axis = &section.axes[index];
        Some(Self { index, reach: axis.max.max(-axis.min) as f32 })
    }
}

#[derive(Clone)]
pub struct Surfer {
    controller: BlendspaceController,
    pub rig: Option<BlendspaceRig>,
    lean: Option<SteeringAxis>,
    slope: Option<SteeringAxis>,
    speed: Option<SteeringAxis>,
    cells: Vec<Option<f32>>,
    /// On the ground, as X and Z.
    pub place: DVec2,
    /// About Y from +Z, in radians.
    pub heading: f64,
    /// The axes over the last few seconds, oldest first.
    pub history: VecDeque<(f64, Place)>,
}

impl Tunable for Surfer {
    type Setup = (Blendspace, Option<StagedModel>);

    fn new(setup: &Self::Setup) -> Result<Self, PresetError> {
        let controller = BlendspaceController::new(&setup.0)?;
        let mut surfer = Self {
            controller,
            rig: None,
            lean: None,
            slope: None,
            speed: None,
            cells: Vec::new(),
            place: DVec2::ZERO,
            heading: 0.0,
            history: VecDeque::new(),
        };
        surfer.bind(setup);
        Ok(surfer)
    }

    fn retune(&mut self, setup: &Self::Setup) -> Result<(), PresetError> {
        self.controller.retune(&setup.0).map(|()| self.bind(setup))
    }
}

impl Performer for Surfer {
    fn any_controller(&self) -> &dyn AnyController {
        &self.controller
    }

    /// A long frame is cut up, so that the path and the history do not depend on the frame rate.
    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        let start = std::mem::replace(&mut self.cells, cells.to_vec());
        let pieces = (dt / HISTORY_STEP_SECONDS - 1e-3).ceil().max(1.0);
        for piece in 1..=pieces as usize {
            let share = piece as f32 / pieces;
            let on_the_way = |(slot, end): (usize, &Option<f32>)| {
                end.map(|end| start.get(slot).copied().flatten().unwrap_or(end) * (1.0 - share) + end * share)
            };
            let (before, input) = (
                self.motion(),
                self.controller.input_from(&cells.iter().enumerate().map(on_the_way).collect::<Vec<_>>()),
            );
            self.controller.step(&input, dt / pieces);
            let [turn, travel] = (before.midpoint(self.motion()) * dt / pieces).as_dvec2().to_array();
            let (sin, cos) = (self.heading + turn / 2.0).sin_cos();
            self.place += DVec2::new(sin, cos) * travel;
            self.heading += turn;
            self.remember();
        }
    }

    fn pose(&self, character: &Asset) -> Pose {
        self.rig.clone().map_or_else(
            || Pose::rest(&character.model.skeleton),
            |mut rig| rig.apply(self.controller.output()).clone(),
        )
    }
}

impl Surfer {
    pub fn controller(&self) -> &BlendspaceController {
        &self.controller
    }

    fn bind(&mut self, (section, staged): &(Blendspace, Option<StagedModel>)) {
        self.rig = staged.as_ref().and_then(|staged| rig(section, &staged.asset).0);
        self.lean = SteeringAxis::named(section, "lean");
        self.slope = SteeringAxis::named(section, "slope");
        self.speed = SteeringAxis::named(section, "speed");
    }

    /// The last output as it would be with every rate axis at rest: the plain blendspace, without delta leans.
    pub fn without_rates(&self) -> BlendspaceOutput {
        let space = &self.controller.space;
        let mut output = self.controller.output().clone();
        for (value, axis) in output.axes.iter_mut().zip(&space.settings.axes) {
            if !axis.is_input() {
                *value = axis.home();
            }
        }
        space.weigher.weigh(&output.axes, &mut output.weights);
        output
    }

    /// How `pose` moves the board from where it is at rest, in model space.
    pub fn board_motion(&self, skeleton: &Skeleton, pose: &Pose) -> Affine3A {
        let name = &self.controller.space.settings.board_joint;
        let Some(joint) = skeleton.find(name).filter(|_| !name.is_empty()) else { return Affine3A::IDENTITY };
        pose.model_matrix(skeleton, joint) * Pose::rest(skeleton).model_matrix(skeleton, joint).inverse()
    }

    fn remember(&mut self) {
        let output = self.controller.output();
        // In slow motion there are many short frames to an entry.
        if self.history.len() > 1
            && output.seconds - self.history[self.history.len() - 2].0 < f64::from(HISTORY_STEP_SECONDS)
        {
            self.history.pop_back();
        }
        self.history.push_back((output.seconds, output.axes));
        while self.history.front().is_some_and(|entry| output.seconds - entry.0 > HISTORY_SECONDS) {
            self.history.pop_front();
        }
    }

    /// From −1 to 1.
    fn lean_share(&self) -> f32 {
        self.lean.map_or(0.0, |axis| self.controller.output().axes[axis.index] / axis.reach)
    }

    /// The turn in radians a second, and the speed. A positive lean turns right.
    fn motion(&self) -> Vec2 {
        let speed = self.speed.map_or(USUAL_SPEED, |axis| self.controller.output().axes[axis.index]);
        Vec2::new(-FULL_TURN_DEGREES.to_radians() * self.lean_share(), speed)
    }

    /// The dunes' rise per metre to the rider's left and ahead of it.
    pub fn gradient(&self) -> Vec2 {
        let (sin, cos) = self.heading.sin_cos();
        let rise =
            |direction: DVec2| dune_height(self.place + direction * 0.5) - dune_height(self.place - direction * 0.5);
        Vec2::new(rise(DVec2::new(cos, -sin)), rise(DVec2::new(sin, cos)))
    }

    /// The slope input that the dunes give here: positive uphill.
    pub fn ground_slope(&self) -> f32 {
        self.gradient().y.atan().to_degrees() / FULL_SLOPE_DEGREES * self.slope.map_or(1.0, |axis| axis.reach)
    }

    /// The ground's rise per metre under the rider. Ahead, it is what the slope input says where there is one: a take
    /// or a slider may give a slope that the dunes do not have.
    pub fn ridden_gradient(&self, slope_input: Option<f32>) -> Vec2 {
        let by_input = slope_input
            .zip(self.slope)
            .map(|(slope, axis)| (FULL_SLOPE_DEGREES * (slope / axis.reach).clamp(-2.0, 2.0)).to_radians().tan());
        self.gradient().with_y(by_input.unwrap_or(self.gradient().y))
    }

    /// The root's turn in the rider's own frame: perpendicular to ground of this gradient, and banked into the turn.
    pub fn root_rotation(&self, gradient: Vec2) -> Quat {
        let normal = Vec3::new(-gradient.x, 1.0, -gradient.y).normalize();
        Quat::from_rotation_arc(Vec3::Y, normal)
            * Quat::from_rotation_z((FULL_BANK_DEGREES * self.lean_share()).to_radians())
    }
}
