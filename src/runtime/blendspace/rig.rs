//! From a blendspace controller's numbers to a pose.

use super::BlendspaceOutput;
use crate::{
    math::smoothstep,
    preset::{Blendspace, Fidget, Leg, PresetError, cells::Source},
    runtime::{
        binding::{Binder, Offsets},
        pose::{Clip, Mask, Pose, Skeleton, Space, TwoBoneChain},
    },
};
use glam::Affine3A;
use std::sync::Arc;

/// A transition clip fades in over this share of its start, and into the boost pose over this share of its end.
const TRANSITION_FADE: f32 = 0.25;

/// A preset's `blendspace` section bound to a skeleton and its clips.
#[derive(Clone, Debug)]
pub struct BlendspaceRig {
    parts: Arc<Parts>,
    /// The poses of the cells that move with a clip.
    moving: Vec<Pose>,
    pose: Pose,
    scratch: Pose,
}

#[derive(Debug)]
struct Parts {
    skeleton: Skeleton,
    cells: Vec<Cell>,
    /// The pose nearest to zero on every axis.
    home: Pose,
    boost: (Option<Clip>, Offsets),
    transition: Option<Clip>,
    fidgets: Vec<BoundFidget>,
    everything: Mask,
    board: Option<usize>,
    /// Each leg, with its foot's place on the board.
    legs: Vec<(TwoBoneChain, Affine3A)>,
    pin_feet: bool,
}

/// A cell that moves has a slot in `moving`.
#[derive(Debug)]
enum Cell {
    Still(Pose),
    Looping { slot: usize, clip: Clip, offsets: Offsets },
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

#[derive(Debug)]
struct BoundFidget {
    clip: Option<(Clip, Pose)>,
    /// The rest pose, the keys over it, and the rest pose again.
    keys: Vec<Pose>,
    seconds: f64,
    constant: bool,
}

impl BlendspaceRig {
    /// Finds the joints and the clips that `settings` names. The clips should have no root motion.
    pub fn new(settings: &Blendspace, skeleton: &Skeleton, clips: &[Clip]) -> Result<Self, PresetError> {
        let as_it_is = |index: usize| clips[index].clone();
        let mut binder = Binder::new(skeleton, clips, &as_it_is, "the model");
        let rig = Self::bind(settings, &mut binder)?;
        PresetError::refuse_errors(binder.problems).map(|()| rig)
    }

    /// Leaves out whatever the binder cannot find.
    pub(crate) fn bind(settings: &Blendspace, binder: &mut Binder<'_>) -> Result<Self, PresetError> {
        PresetError::refuse_errors(settings.playing_problems())?;
        let (skeleton, layout) = (binder.skeleton, settings.cells());
        let (mut cells, mut moving) = (Vec::<Cell>::new(), Vec::new());
        for cell in &layout {
            let (mut pose, slot) = (Pose::rest(skeleton), moving.len());
            let motion = match cell.source {
                Source::Authored(index) => {
                    let (path, source) = (format!("blendspace.poses[{index}]"), &settings.poses[index]);
                    let (clip, offsets) = (binder.clip(&path, &source.clip), binder.offsets(&path, &source.joints));
                    offsets.over(clip.as_ref(), 0.0, skeleton, &mut pose);
                    clip.map(|clip| Cell::Looping { slot, clip, offsets })
                }
                Source::Derived(sources) => {
                    pose.set_sum(sources.map(|source| cells[source].pose(&moving)));
                    sources
                        .iter()
                        .any(|&source| !matches!(cells[source], Cell::Still(_)))
                        .then_some(Cell::Derived { slot, sources })
                }
            };
            moving.extend(motion.as_ref().map(|_| pose.clone()));
            cells.push(motion.unwrap_or(Cell::Still(pose)));
        }
        let home = cells[settings.nearest(&layout, &settings.home())].pose(&moving).clone();
        let board = binder.joint("blendspace.board_joint", &settings.board_joint);
        let leg = |(index, Leg { hip, knee, ankle, .. }): (usize, &Leg)| {
            let [upper, middle, end] =
                [hip, knee, ankle].map(|name| binder.joint(&format!("blendspace.legs[{index}]"), name));
            let chain = TwoBoneChain { upper: upper?, middle: middle?, end: end? };
            Some((chain, board_matrix(&home, skeleton, board).inverse() * home.model_matrix(skeleton, chain.end)))
        };
        let legs = settings.legs.iter().enumerate().filter_map(leg).collect();
        let boost = &settings.boost;
        let parts = Parts {
            boost: (
                binder.clip("blendspace.boost.clip", &boost.clip),
                binder.offsets("blendspace.boost", &boost.joints),
            ),
            transition: binder.clip("blendspace.boost.transition_clip", &boost.transition_clip),
            fidgets: settings
                .fidgets
                .list
                .iter()
                .enumerate()
                .map(|(index, fidget)| BoundFidget::bind(index, fidget, binder))
                .collect(),
            everything: Mask::new(skeleton.joints().iter().map(|_| 1.0)),
            skeleton: skeleton.clone(),
            pin_feet: settings.pin_feet,
            cells,
            home,
            board,
            legs,
        };
        Ok(Self { parts: Arc::new(parts), moving, pose: Pose::rest(skeleton), scratch: Pose::rest(skeleton) })
    }

    /// Blends the poses, goes into boost, adds the fidgets and pins the feet, without allocating.
    pub fn apply(&mut self, output: &BlendspaceOutput) -> &Pose {
        self.blend(&output.weights, output.phase);
        let Parts { skeleton, boost: (boost_clip, boost_offsets), transition, fidgets, .. } = &*self.parts;
        let mut boost = output.boost;
        if let Some(clip) = transition.as_ref().filter(|_| output.boost_progress > 0.0) {
            self.scratch.reset(skeleton);
            clip.sample(output.boost_progress * clip.duration(), &mut self.scratch);
            self.pose.blend(&self.scratch, smoothstep(output.boost_progress / TRANSITION_FADE));
            boost = 1.0 - smoothstep((1.0 - output.boost_progress) / TRANSITION_FADE);
        }
        if boost > 0.0 {
            let time = boost_clip.as_ref().map_or(0.0, |clip| output.seconds.rem_euclid(clip.duration().into()) as f32);
            boost_offsets.over(boost_clip.as_ref(), time, skeleton, &mut self.scratch);
            self.pose.blend(&self.scratch, boost);
        }
        for (fidget, &weight) in fidgets.iter().zip(&output.fidgets).filter(|(_, weight)| **weight > 0.0) {
            let seconds =
                if fidget.constant { output.seconds.rem_euclid(fidget.seconds) } else { output.fidget_time.into() };
            fidget.add((seconds / fidget.seconds) as f32, weight, &self.parts, &mut self.scratch, &mut self.pose);
        }
        if self.parts.pin_feet {
            let model_from_board = board_matrix(&self.pose, skeleton, self.parts.board);
            self.parts
                .legs
                .iter()
                .for_each(|(leg, place)| leg.plant(skeleton, &mut self.pose, model_from_board * *place));
        }
        &self.pose
    }

    /// The weighted poses alone, with their clips at `phase`.
    pub(crate) fn blend(&mut self, weights: &[f32], phase: f32) -> &Pose {
        let Parts { skeleton, cells, home, .. } = &*self.parts;
        for cell in cells {
            match cell {
                Cell::Still(_) => {}
                Cell::Looping { slot, clip, offsets } => {
                    offsets.over(Some(clip), phase * clip.duration(), skeleton, &mut self.moving[*slot])
                }
                Cell::Derived { slot, sources } => {
                    let (earlier, own) = self.moving.split_at_mut(*slot);
                    own[0].set_sum(sources.map(|source| cells[source].pose(earlier)));
                }
            }
        }
        let weighted = cells.iter().zip(weights).filter(|(_, weight)| **weight > 0.0);
        self.pose.set_mean(weighted.map(|(cell, &weight)| (cell.pose(&self.moving), weight)), home);
        &self.pose
    }

    /// The rest pose with one fidget added, at `share` of its length.
    #[cfg(feature = "tools")]
    pub(crate) fn fidget_over_rest(&mut self, fidget: usize, share: f32, weight: f32) -> &Pose {
        self.pose.reset(&self.parts.skeleton);
        self.parts.fidgets[fidget].add(share, weight, &self.parts, &mut self.scratch, &mut self.pose);
        &self.pose
    }

    /// How far the furthest foot of the last pose is from its place on the board, in the model's units.
    pub fn foot_drift(&self) -> f32 {
        let Parts { skeleton, board, legs, .. } = &*self.parts;
        let model_from_board = board_matrix(&self.pose, skeleton, *board);
        let drift = |(leg, place): &(TwoBoneChain, Affine3A)| {
            self.pose.model_matrix(skeleton, leg.end).translation.distance((model_from_board * *place).translation)
        };
        legs.iter().map(drift).fold(0.0, f32::max)
    }
}

fn board_matrix(pose: &Pose, skeleton: &Skeleton, board: Option<usize>) -> Affine3A {
    board.map_or(Affine3A::IDENTITY, |joint| pose.model_matrix(skeleton, joint))
}

impl BoundFidget {
    fn bind(index: usize, fidget: &Fidget, binder: &mut Binder<'_>) -> Self {
        let (path, rest) = (format!("blendspace.fidgets.list[{index}]"), Pose::rest(binder.skeleton));
        let mut keys = vec![rest; fidget.keys.len() + 2];
        for (key, pose) in fidget.keys.iter().zip(&mut keys[1..]) {
            binder.offsets(&path, &key.joints).over(None, 0.0, binder.skeleton, pose);
        }
        let clip = binder
            .clip(&path, &fidget.clip)
            .map(|clip| (clip, binder.pose(&format!("{path}.reference"), &fidget.reference)));
        Self { clip, keys, seconds: fidget.seconds, constant: fidget.constant }
    }

    /// Adds `weight` of the fidget, at `share` of its length, to `pose`.
    fn add(&self, share: f32, weight: f32, parts: &Parts, scratch: &mut Pose, pose: &mut Pose) {
        let reference = self.sample(share, &parts.skeleton, scratch);
        scratch.blend(reference, 1.0 - weight);
        pose.add(scratch, reference, &parts.everything, Space::Local, &parts.skeleton);
    }

    /// Writes the fidget at `share` of its length into `pose`, and gives what that is to be measured against.
    fn sample(&self, share: f32, skeleton: &Skeleton, pose: &mut Pose) -> &Pose {
        if let Some((clip, reference)) = &self.clip {
            pose.reset(skeleton);
            clip.sample(share * clip.duration(), pose);
            return reference;
        }
        let place = share.clamp(0.0, 1.0) * (self.keys.len() - 1) as f32;
        let before = (place as usize).min(self.keys.len() - 2);
        pose.blend(&self.keys[before], 1.0);
        pose.blend(&self.keys[before + 1], smoothstep(place - before as f32));
        &self.keys[0]
    }
}
