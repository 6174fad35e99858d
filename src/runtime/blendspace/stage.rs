//! From a blendspace controller's numbers to a pose, or to a change of another pose.

use super::{BlendspaceOutput, bound_fidget::BoundFidget};
use crate::{
    math::smoothstep,
    preset::{
        Blendspace, Leg, PresetError,
        cells::{self, Source},
    },
    runtime::{
        Body,
        binding::{Binder, Offsets},
        pose::{Mean, Mixer, PackedClip, PackedPose, Pose, Skeleton, TwoBoneChain},
    },
};
use glam::Affine3A;
use std::{collections::BTreeSet, sync::Arc};

/// A transition clip fades in over this share of its start, and into the boost pose over this share of its end.
const TRANSITION_FADE: f32 = 0.25;

/// A preset's `blendspace` section as a stage: it adds to any pose of a [`Body`] how far the blend is from the space's
/// home pose, which is the one nearest to zero on every axis.
#[derive(Clone, Debug)]
pub struct BlendspaceStage {
    parts: Arc<Parts>,
    mixer: Mixer,
    /// The poses of the cells that move with a clip.
    moving: Vec<Pose>,
    /// The space's own pose.
    pub(super) pose: Pose,
    scratch: Pose,
    mean: Mean,
    /// A moving cell is packed into this.
    packed: PackedPose,
}

#[derive(Debug)]
struct Parts {
    skeleton: Skeleton,
    cells: Vec<Cell>,
    /// The live joints of each cell, at the start of its clip.
    packed_cells: Vec<PackedPose>,
    home_cell: usize,
    /// That cell at the start of its clip.
    home: Pose,
    boost: ClipWithOffsets,
    transition: Option<PackedClip>,
    fidgets: Vec<BoundFidget>,
    /// The joints that ever leave the home pose. A lean has few.
    live: Vec<usize>,
    board: Option<usize>,
    legs: Vec<PinnedLeg>,
    pin_feet: bool,
}

#[derive(Debug)]
struct PinnedLeg {
    chain: TwoBoneChain,
    board_from_foot: Affine3A,
}

/// Offsets over a clip, or over the rest pose.
#[derive(Debug)]
struct ClipWithOffsets {
    clip: Option<PackedClip>,
    offsets: Offsets,
}

impl ClipWithOffsets {
    /// `time_in` gives the time to show of the clip.
    fn sample(&self, time_in: impl Fn(&PackedClip) -> f32, skeleton: &Skeleton, mixer: &mut Mixer, pose: &mut Pose) {
        match &self.clip {
            Some(clip) => mixer.sample(clip, time_in(clip), pose),
            None => pose.reset(skeleton),
        }
        self.offsets.add_to(pose);
    }
}

/// A cell that moves has a slot in `moving`.
#[derive(Debug)]
enum Cell {
    Still(Pose),
    Looping { slot: usize, source: ClipWithOffsets },
    Derived { slot: usize, sources: [usize; 3] },
}

impl Cell {
    fn pose<'a>(&'a self, moving: &'a [Pose]) -> &'a Pose {
        match self {
            Self::Still(pose) => pose,
            Self::Looping { slot, .. } | Self::Derived { slot, .. } => &moving[*slot],
        }
    }
}

/// Gives the cells, and the first pose of each that moves.
fn bind_cells(
    settings: &Blendspace,
    layout: &[cells::Cell],
    binder: &mut Binder<'_>,
    mixer: &mut Mixer,
) -> (Vec<Cell>, Vec<Pose>) {
    let mut cells: Vec<Cell> = Vec::new();
    let mut moving = Vec::new();
    for cell in layout {
        let mut pose = Pose::rest(binder.skeleton);
        let slot = moving.len();
        let motion = match cell.source {
            Source::Authored(index) => {
                let path = format!("blendspace.poses[{index}]");
                let authored = &settings.poses[index];
                let source = ClipWithOffsets {
                    clip: binder.clip(&path, &authored.clip),
                    offsets: binder.offsets(&path, &authored.joints),
                };
                source.sample(|_| 0.0, binder.skeleton, mixer, &mut pose);
                source.clip.is_some().then_some(Cell::Looping { slot, source })
            }
            Source::Derived(sources) => {
                pose.set_sum(sources.map(|source| cells[source].pose(&moving)));
                let moves = sources.iter().any(|&source| !matches!(cells[source], Cell::Still(_)));
                moves.then_some(Cell::Derived { slot, sources })
            }
        };
        match motion {
            Some(cell) => {
                cells.push(cell);
                moving.push(pose);
            }
            None => cells.push(Cell::Still(pose)),
        }
    }
    (cells, moving)
}

/// The joints that any of some still cells or keyed fidgets moves. None where a fidget is a clip.
fn live_joints(cells: &[Cell], home: &Pose, fidgets: &[BoundFidget]) -> Option<Vec<usize>> {
    let mut joints: BTreeSet<usize> = cells.iter().flat_map(|cell| cell.pose(&[]).differences(home)).collect();
    for fidget in fidgets {
        let keys = fidget.keys()?;
        joints.extend(keys.iter().flat_map(|key| key.differences(&keys[0])));
    }
    Some(joints.into_iter().collect())
}

fn bind_leg(index: usize, leg: &Leg, binder: &mut Binder<'_>) -> Option<TwoBoneChain> {
    let path = format!("blendspace.legs[{index}]");
    let [upper, middle, end] = [&leg.hip, &leg.knee, &leg.ankle].map(|name| binder.joint(&path, name));
    Some(TwoBoneChain { upper: upper?, middle: middle?, end: end? })
}

fn board_matrix(pose: &Pose, skeleton: &Skeleton, board: Option<usize>) -> Affine3A {
    board.map_or(Affine3A::IDENTITY, |joint| pose.model_matrix(skeleton, joint))
}

impl BlendspaceStage {
    /// Finds the joints and the clips that `settings` names.
    pub fn new(settings: &Blendspace, body: &Body) -> Result<Self, PresetError> {
        let mut binder = Binder::of_body(body, "the body");
        let stage = Self::bind(settings, &mut binder)?;
        binder.finish().map(|()| stage)
    }

    /// Leaves out whatever the binder cannot find.
    pub(crate) fn bind(settings: &Blendspace, binder: &mut Binder<'_>) -> Result<Self, PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        let skeleton = binder.skeleton;
        let layout = settings.cells();
        let mut mixer = Mixer::new(skeleton);
        let (cells, moving) = bind_cells(settings, &layout, binder, &mut mixer);
        let home_cell = settings.nearest(&layout, &settings.home());
        let home = cells[home_cell].pose(&moving).clone();
        let board = binder.joint("blendspace.board_joint", &settings.board_joint);
        let board_from_model = board_matrix(&home, skeleton, board).inverse();
        let mut legs = Vec::new();
        for (index, leg) in settings.legs.iter().enumerate() {
            if let Some(chain) = bind_leg(index, leg, binder) {
                legs.push(PinnedLeg {
                    chain,
                    board_from_foot: board_from_model * home.model_matrix(skeleton, chain.end),
                });
            }
        }
        let boost = &settings.boost;
        let fidgets = settings.fidgets.list.iter().enumerate();
        let fidgets: Vec<BoundFidget> =
            fidgets.map(|(index, fidget)| BoundFidget::bind(index, fidget, binder)).collect();
        let is_still = moving.is_empty() && boost.axis.is_empty() && !settings.pin_feet;
        let live = is_still.then(|| live_joints(&cells, &home, &fidgets)).flatten();
        let live = live.unwrap_or_else(|| (0..skeleton.joints().len()).collect());
        let (pose, mean, packed) = (home.clone(), Mean::new(live.len()), PackedPose::zero(live.len()));
        let parts = Parts {
            boost: ClipWithOffsets {
                clip: binder.clip("blendspace.boost.clip", &boost.clip),
                offsets: binder.offsets("blendspace.boost", &boost.joints),
            },
            transition: binder.clip("blendspace.boost.transition_clip", &boost.transition_clip),
            fidgets,
            packed_cells: cells.iter().map(|cell| PackedPose::still(&live, cell.pose(&moving), &home)).collect(),
            live,
            skeleton: skeleton.clone(),
            pin_feet: settings.pin_feet,
            cells,
            home_cell,
            home,
            board,
            legs,
        };
        Ok(Self { parts: Arc::new(parts), mixer, moving, pose, scratch: Pose::rest(skeleton), mean, packed })
    }

    /// Adds the blend, the boost and the fidgets to `pose`, without allocating. `weight` is from 0, which changes
    /// nothing, to 1. Where the section pins the feet, they stay where `pose` has them.
    pub fn apply(&mut self, output: &BlendspaceOutput, weight: f32, pose: &mut Pose) {
        if weight.is_nan() || weight <= 0.0 {
            return;
        }
        let is_only_a_blend = output.boost_progress == 0.0 && output.fidgets.iter().all(|&fidget| fidget == 0.0);
        if weight >= 1.0 && is_only_a_blend && self.moving.is_empty() && !self.parts.pin_feet {
            self.sum_cells(&output.weights);
            let Parts { packed_cells, home_cell, home, live, .. } = &*self.parts;
            return self.mean.finish_onto(live, home, &packed_cells[*home_cell], pose);
        }
        self.pose_space(output);
        let Parts { skeleton, cells, home_cell, live, legs, pin_feet, .. } = &*self.parts;
        let given = &mut self.scratch;
        if *pin_feet {
            given.copy_from(pose);
        }
        pose.add_share(live, &self.pose, cells[*home_cell].pose(&self.moving), weight);
        if *pin_feet {
            for PinnedLeg { chain, .. } in legs {
                chain.plant(skeleton, pose, given.model_matrix(skeleton, chain.end));
            }
        }
    }

    /// Sets the space's own pose: the blend, the boost and the fidgets.
    pub(super) fn pose_space(&mut self, output: &BlendspaceOutput) {
        self.blend(&output.weights, output.phase);
        self.go_into_boost(output);
        for (index, &weight) in output.fidgets.iter().enumerate().take(self.parts.fidgets.len()) {
            if weight > 0.0 {
                self.add_fidget(index, self.parts.fidgets[index].share_at(output), weight);
            }
        }
    }

    /// Sets the space's own pose to the weighted poses alone, with their clips at `phase`.
    pub(super) fn blend(&mut self, weights: &[f32], phase: f32) {
        let Parts { skeleton, cells, .. } = &*self.parts;
        for cell in cells {
            match cell {
                Cell::Still(_) => {}
                Cell::Looping { slot, source } => {
                    source.sample(|clip| phase * clip.duration(), skeleton, &mut self.mixer, &mut self.moving[*slot]);
                }
                Cell::Derived { slot, sources } => {
                    let (earlier, own) = self.moving.split_at_mut(*slot);
                    own[0].set_sum(sources.map(|source| cells[source].pose(earlier)));
                }
            }
        }
        self.sum_cells(weights);
        self.mean.finish(&self.parts.live, &self.parts.home, &mut self.pose);
    }

    fn sum_cells(&mut self, weights: &[f32]) {
        let Parts { cells, packed_cells, home, live, .. } = &*self.parts;
        for (index, &weight) in weights.iter().enumerate().take(cells.len()).filter(|(_, weight)| **weight > 0.0) {
            if let Cell::Still(_) = cells[index] {
                self.mean.add(&packed_cells[index], weight);
            } else {
                self.packed.set(live, cells[index].pose(&self.moving), home);
                self.mean.add(&self.packed, weight);
            }
        }
    }

    fn go_into_boost(&mut self, output: &BlendspaceOutput) {
        let Parts { skeleton, boost, transition, .. } = &*self.parts;
        let mut weight = output.boost;
        if let Some(clip) = transition.as_ref().filter(|_| output.boost_progress > 0.0) {
            self.mixer.sample(clip, output.boost_progress * clip.duration(), &mut self.scratch);
            self.pose.blend(&self.scratch, smoothstep(output.boost_progress / TRANSITION_FADE));
            weight = 1.0 - smoothstep((1.0 - output.boost_progress) / TRANSITION_FADE);
        }
        if weight > 0.0 {
            boost.sample(|clip| clip.looped(output.seconds), skeleton, &mut self.mixer, &mut self.scratch);
            self.pose.blend(&self.scratch, weight);
        }
    }

    /// Adds `weight` of a fidget, at `share` of its length, to the space's own pose.
    pub(super) fn add_fidget(&mut self, fidget: usize, share: f32, weight: f32) {
        let Parts { fidgets, live, .. } = &*self.parts;
        let reference = fidgets[fidget].sample(share, &mut self.mixer, &mut self.scratch);
        self.pose.add_share(live, &self.scratch, reference, weight);
    }

    /// Puts the feet of the space's own pose back in their places on the board, if the section pins them.
    pub(super) fn pin_feet_to_board(&mut self) {
        let Parts { skeleton, board, legs, pin_feet, .. } = &*self.parts;
        if *pin_feet {
            let model_from_board = board_matrix(&self.pose, skeleton, *board);
            for leg in legs {
                leg.chain.plant(skeleton, &mut self.pose, model_from_board * leg.board_from_foot);
            }
        }
    }

    /// How far the furthest foot of the space's own pose is from its place on the board, in the model's units.
    pub(super) fn foot_drift(&self) -> f32 {
        let Parts { skeleton, board, legs, .. } = &*self.parts;
        let model_from_board = board_matrix(&self.pose, skeleton, *board);
        let drift = |leg: &PinnedLeg| {
            let wanted = (model_from_board * leg.board_from_foot).translation;
            self.pose.model_matrix(skeleton, leg.chain.end).translation.distance(wanted)
        };
        legs.iter().map(drift).fold(0.0, f32::max)
    }
}
