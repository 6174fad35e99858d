//! A machine of rigid parts that aims at a target.

pub(crate) mod linkage;
mod rig;
pub(crate) mod solver;

pub use rig::HierarchyRig;

use super::{
    Channel, ChannelKind, Controller, axis_names, is_usable,
    ticker::{TICKS_PER_SECOND, Ticker},
    vector_from,
};
use crate::{
    math::{remaining, short_way},
    preset::{Aiming, Hierarchy, Preset, PresetError, SectionSettings, hierarchy::AXIS_NAMES, record::HUGE},
};
use glam::{Affine3A, DAffine3, DQuat, DVec3, EulerRot, Quat, Vec3};
use linkage::Linkage;
use solver::{Solver, Trial};
use std::sync::Arc;

const USUAL_TARGET: Vec3 = Vec3::new(0.0, 1.0, 10.0);

/// A search starts once the goal's errors, in tolerances, have added up to this over the ticks that it has been stuck. So
/// a wide miss is mended at once, and a target that trembles about an axis is not chased round it.
const PATIENCE: f64 = 200.0;

/// An error does not count while the target goes that far in this many ticks, up to this many tolerances.
const RESTLESS_TICKS: f64 = 480.0;
const MOST_UNREST: f64 = 30.0;

const TICKS_BETWEEN_SEARCHES: u32 = 24;

/// After this many searches, a target that has not moved is taken to be out of reach.
const MOST_SEARCHES: u32 = 8;

/// What the game tells a [`HierarchyController`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HierarchyInput {
    /// In the world.
    pub target: Vec3,
    /// Where the model's origin is in the world.
    pub base_position: Vec3,
    /// The model's turn about Y, in degrees.
    pub base_yaw: f32,
    /// Then about its own X, which lowers its nose.
    pub base_pitch: f32,
    /// Then about its own Z.
    pub base_roll: f32,
}

impl Default for HierarchyInput {
    fn default() -> Self {
        Self::new(USUAL_TARGET)
    }
}

impl HierarchyInput {
    /// For a machine that stands at the origin.
    pub fn new(target: Vec3) -> Self {
        Self { target, base_position: Vec3::ZERO, base_yaw: 0.0, base_pitch: 0.0, base_roll: 0.0 }
    }

    /// The same target, for a machine that stands here.
    #[must_use]
    pub fn with_base(self, position: Vec3, rotation: Quat) -> Self {
        let (yaw, pitch, roll) = rotation.as_dquat().normalize().to_euler(EulerRot::YXZ);
        let [base_yaw, base_pitch, base_roll] = [yaw, pitch, roll].map(|angle| angle.to_degrees() as f32);
        Self { base_position: position, base_yaw, base_pitch, base_roll, ..self }
    }

    fn base_turn(&self) -> DQuat {
        let [yaw, pitch, roll] =
            [self.base_yaw, self.base_pitch, self.base_roll].map(|degrees| f64::from(degrees).to_radians());
        DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
    }

    /// The target in base space, `share` of the way to `next`. The base turns the short way.
    fn target_toward(&self, next: &Self, share: f64) -> DVec3 {
        let between = |from: Vec3, to: Vec3| from.as_dvec3() + (to.as_dvec3() - from.as_dvec3()) * share;
        let angle = |from: f32, to: f32| (f64::from(from) + short_way(from.into(), to.into()) * share).to_radians();
        let turn = DQuat::from_euler(
            EulerRot::YXZ,
            angle(self.base_yaw, next.base_yaw),
            angle(self.base_pitch, next.base_pitch),
            angle(self.base_roll, next.base_roll),
        );
        turn.inverse() * (between(self.target, next.target) - between(self.base_position, next.base_position))
    }
}

/// Where one part of a machine is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PartState {
    /// Its axes, in degrees or metres. An axis that turns freely counts on past 360.
    pub values: Vec3,
    /// Takes a point of the part, given in the model at rest in metres, to where it now is in the model.
    pub motion: Affine3A,
}

/// What a [`HierarchyController`] answers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HierarchyOutput {
    /// In the order of the preset's parts.
    pub parts: Vec<PartState>,
    /// From the model, in metres, to the world.
    pub world_from_base: Affine3A,
    /// The muzzle or the tip, in the world.
    pub muzzle: Vec3,
    /// The way that the muzzle points, in the world.
    pub direction: Vec3,
    /// For a turret, between the barrel and the line from the muzzle to the target. For an arm, between the tip and the
    /// target as its first pivot sees them.
    pub error_degrees: f32,
    /// By how far a turret's shot, or an arm's tip, misses the target.
    pub error_metres: f32,
    /// Whether a pose that meets the target has been found. The parts may still be on their way to it.
    pub reachable: bool,
}

/// What the controller remembers of its search for a pose.
#[derive(Clone, Copy, Debug, Default)]
struct Quest {
    /// In base space.
    target: Option<DVec3>,
    /// Whether the goal cannot be improved step by step.
    is_still: bool,
    /// Whether the game has sent a part elsewhere, which may carry the muzzle along.
    was_driven: bool,
    error: f64,
    /// Counts up to [`PATIENCE`].
    stuck: f64,
    ticks_to_wait: u32,
    searches: u32,
    searches_since_it_moved: u32,
}

/// Plays a preset's `hierarchy` section. A [`HierarchyRig`] turns its output into the transforms of a model's nodes.
///
/// ```
/// use animtune::{glam::Vec3, preset::Preset, runtime::{Controller, HierarchyController, HierarchyInput}};
///
/// let preset = Preset::from_json(
///     r#"{ "format": "animtune", "version": 1, "hierarchy": {
///         "parts": [{ "name": "dish", "y": { "kind": "free" } }], "muzzle": { "part": "dish" } } }"#,
/// )?;
/// let mut radar = HierarchyController::from_preset(&preset)?;
/// let output = radar.step(&HierarchyInput::new(Vec3::X * 20.0), 2.0);
/// assert!((output.parts[0].values.y - 90.0).abs() < 0.01);
/// # Ok::<(), animtune::preset::PresetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct HierarchyController {
    pub(crate) linkage: Arc<Linkage>,
    solver: Option<Arc<Solver>>,
    ticker: Ticker,
    input: Option<HierarchyInput>,
    /// Each part's axes at the last tick but one, and at the last.
    values: Vec<[DVec3; 2]>,
    goal: Trial,
    quest: Quest,
    pub(crate) shown: Trial,
    output: HierarchyOutput,
}

impl HierarchyController {
    /// The index of a part, for [`HierarchyOutput::parts`].
    pub fn part(&self, name: &str) -> Option<usize> {
        self.linkage.links.iter().position(|link| link.name == name)
    }

    /// Whether aiming moves a part.
    pub fn aims_with(&self, part: usize) -> bool {
        self.solver.as_ref().is_some_and(|solver| solver.moves(part))
    }

    /// Sends a part that aiming does not move, such as a hatch, toward `values`, within its limits and its top speed.
    pub fn drive(&mut self, part: usize, values: Vec3) {
        if let Some(values) = self.allowed(part, values.as_dvec3()).filter(|_| !self.aims_with(part)) {
            self.quest.was_driven |= std::mem::replace(&mut self.goal.values[part], values) != values;
        }
    }

    /// Puts parts at these values at once, within their limits, as when a game is loaded.
    pub fn place(&mut self, parts: impl IntoIterator<Item = (usize, Vec3)>) {
        parts.into_iter().for_each(|(part, values)| self.set(part, [values.as_dvec3(); 3]));
        self.quest = Quest::default();
        self.refresh_output();
    }

    /// Sets a part's axes at the last two ticks, and their goal.
    fn set(&mut self, part: usize, values: [DVec3; 3]) {
        if let [Some(before), Some(last), Some(goal)] = values.map(|values| self.allowed(part, values)) {
            (self.values[part], self.goal.values[part]) = ([before, last], goal);
        }
    }

    fn allowed(&self, part: usize, values: DVec3) -> Option<DVec3> {
        let link = self.linkage.links.get(part).filter(|_| values.is_finite())?;
        Some(values.clamp(link.min, link.max).clamp(DVec3::splat(-HUGE), DVec3::splat(HUGE)))
    }

    fn choose_goal(&mut self, target: DVec3) {
        let (Some(solver), quest) = (&self.solver, &mut self.quest) else { return };
        let travelled = quest.target.replace(target).map_or(f64::INFINITY, |last| last.distance(target));
        let has_changed = travelled > 0.0 || std::mem::take(&mut quest.was_driven);
        let mut is_slow = true;
        if has_changed || !quest.is_still {
            let outcome = solver.follow(&self.linkage, target, travelled, &mut self.goal);
            (quest.error, quest.is_still, is_slow) = (outcome.error, outcome.is_still, outcome.is_slow);
        }
        if has_changed {
            quest.searches_since_it_moved = 0;
        }
        quest.ticks_to_wait = quest.ticks_to_wait.saturating_sub(1);
        if quest.error <= solver.tolerance {
            (quest.stuck, quest.searches) = (0.0, 0);
        } else if is_slow {
            let unrest =
                (RESTLESS_TICKS * travelled / solver.range(&self.linkage, target) / solver.tolerance).min(MOST_UNREST);
            quest.stuck = (quest.stuck + quest.error / solver.tolerance - unrest).clamp(0.0, PATIENCE);
        }
        if quest.stuck == PATIENCE && quest.ticks_to_wait == 0 && quest.searches_since_it_moved < MOST_SEARCHES {
            quest.error = solver.search(&self.linkage, target, quest.searches, &mut self.goal);
            (quest.is_still, quest.ticks_to_wait) = (false, TICKS_BETWEEN_SEARCHES);
            quest.searches = (quest.searches + 1) % MOST_SEARCHES;
            quest.searches_since_it_moved += 1;
        }
    }

    fn tick(&mut self, target: DVec3) {
        self.choose_goal(target);
        for (part, link) in self.linkage.links.iter().enumerate() {
            let (last, is_aimed, goal) = (self.values[part][1], self.aims_with(part), &mut self.goal.values[part]);
            // An axis with no limits is aimed the short way, however far the goal has run ahead.
            for &axis in link.moving.iter().filter(|&&axis| is_aimed && link.wraps(axis)) {
                goal[axis] -= ((goal[axis] - last[axis]) / 360.0).round() * 360.0;
            }
            let share = 1.0 - f64::from(remaining(link.half_life, 1.0 / TICKS_PER_SECOND as f32));
            let step = ((*goal - last) * share).clamp_length_max(link.top_speed / TICKS_PER_SECOND);
            self.values[part] = [last, (last + step).clamp(link.min, link.max)];
        }
    }

    fn refresh_output(&mut self) {
        let (Trial { values, placements }, output) = (&mut self.shown, &mut self.output);
        for (shown, [before, last]) in values.iter_mut().zip(&self.values) {
            *shown = before + (last - before) * f64::from(self.ticker.share());
        }
        self.linkage.place(&self.linkage.parents_first, values, placements);
        for (index, (part, link)) in output.parts.iter_mut().zip(&self.linkage.links).enumerate() {
            *part = PartState { values: values[index].as_vec3(), motion: link.motion(placements[index]) };
        }
        let input = self.input.unwrap_or_default();
        let world_from_base = DAffine3::from_rotation_translation(input.base_turn(), input.base_position.as_dvec3());
        output.world_from_base = Affine3A::from_rotation_translation(input.base_turn().as_quat(), input.base_position);
        let Some(solver) = &self.solver else { return };
        let (target, (muzzle, direction)) = (input.target_toward(&input, 0.0), solver.muzzle(placements));
        let between = |a: DVec3, b: DVec3| a.cross(b).length().atan2(a.dot(b)).to_degrees();
        let (gap, root) = (target - muzzle, placements[solver.root].pivot);
        let (degrees, metres) = match solver.kind {
            Aiming::Turret => (between(direction, gap), gap.distance(direction * gap.dot(direction).max(0.0))),
            Aiming::Arm => (between(muzzle - root, target - root), gap.length()),
        };
        (output.error_degrees, output.error_metres) = (degrees as f32, metres as f32);
        output.muzzle = world_from_base.transform_point3(muzzle).as_vec3();
        output.direction = world_from_base.transform_vector3(direction).as_vec3();
        output.reachable =
            self.quest.target.is_some() && self.quest.stuck < PATIENCE && !solver.is_too_near(target, placements);
    }
}

impl Controller for HierarchyController {
    type Settings = Hierarchy;
    type Input = HierarchyInput;
    type Output = HierarchyOutput;

    fn new(settings: &Hierarchy) -> Result<Self, PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        let linkage = Linkage::new(settings);
        let rest = Trial::at_rest(&linkage);
        let mut controller = Self {
            solver: Solver::new(settings, &linkage).map(Arc::new),
            linkage: Arc::new(linkage),
            ticker: Ticker::new(),
            input: None,
            values: rest.values.iter().map(|&values| [values; 2]).collect(),
            goal: rest.clone(),
            quest: Quest::default(),
            shown: rest,
            output: HierarchyOutput {
                parts: vec![PartState::default(); settings.parts.len()],
                direction: Vec3::Z,
                ..HierarchyOutput::default()
            },
        };
        controller.refresh_output();
        Ok(controller)
    }

    fn from_preset(preset: &Preset) -> Result<Self, PresetError> {
        Self::new(Hierarchy::of(preset)?)
    }

    /// A part keeps its place by its name.
    fn retune(&mut self, settings: &Hierarchy) -> Result<(), PresetError> {
        let mut next = Self { ticker: self.ticker.clone(), input: self.input, ..Self::new(settings)? };
        for (old, link) in self.linkage.links.iter().enumerate() {
            if let Some(part) = next.part(&link.name).filter(|&part| next.linkage.links[part].slides == link.slides) {
                next.set(part, [self.values[old][0], self.values[old][1], self.goal.values[old]]);
            }
        }
        next.quest = Quest { is_still: false, searches_since_it_moved: 0, ..self.quest };
        next.refresh_output();
        *self = next;
        Ok(())
    }

    fn step(&mut self, input: &HierarchyInput, dt: f32) -> &HierarchyOutput {
        let angles = Vec3::new(input.base_yaw, input.base_pitch, input.base_roll);
        if [input.target, input.base_position, angles].into_iter().all(is_usable) && Ticker::accepts(dt) {
            let start = self.input.replace(*input).unwrap_or(*input);
            for slice in self.ticker.advance(dt).filter(|slice| slice.ends_on_tick) {
                self.tick(start.target_toward(input, slice.end.into()));
            }
            self.refresh_output();
        }
        &self.output
    }

    fn output(&self) -> &HierarchyOutput {
        &self.output
    }

    fn input_channels(&self) -> Vec<Channel> {
        let angles = ["base_yaw", "base_pitch", "base_roll"].map(|name| Channel::new(name, ChannelKind::Number, 0.0));
        [Channel::vector("target", USUAL_TARGET), Channel::vector("base_position", Vec3::ZERO), angles].concat()
    }

    fn input_from(&self, cells: &[Option<f32>]) -> HierarchyInput {
        let [base_yaw, base_pitch, base_roll] = vector_from(cells, 6, Vec3::ZERO).to_array();
        let (target, base_position) = (vector_from(cells, 0, USUAL_TARGET), vector_from(cells, 3, Vec3::ZERO));
        HierarchyInput { target, base_position, base_yaw, base_pitch, base_roll }
    }

    fn output_channels(&self) -> Vec<String> {
        let links = self.linkage.links.iter();
        let axes = links.flat_map(|link| link.moving.iter().map(|&axis| format!("{}.{}", link.name, AXIS_NAMES[axis])));
        let errors = ["error_degrees", "error_metres", "reachable"].map(String::from);
        axes.chain(errors).chain(axis_names("muzzle")).chain(axis_names("direction")).collect()
    }

    fn write_output(&self, values: &mut Vec<f32>) {
        let HierarchyOutput { ref parts, error_degrees, error_metres, reachable, muzzle, direction, .. } = self.output;
        for (link, part) in self.linkage.links.iter().zip(parts) {
            values.extend(link.moving.iter().map(|&axis| part.values[axis]));
        }
        values.extend([error_degrees, error_metres, f32::from(reachable)]);
        values.extend([muzzle, direction].iter().flat_map(Vec3::to_array));
    }
}
