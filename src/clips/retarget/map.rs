//! Which joint of a source drives each joint of a character.

use super::rig::Rig;
use crate::{
    analysis::body_plan::{BodyPlan, Limb},
    clips::attach,
    import::model::Model,
    preset::{Attachment, RestTurn, problem::closest_hint},
    runtime::pose::Skeleton,
};
use glam::{EulerRot, Quat};

/// Bodies of different shapes are paired by name if this share of the joints that the clips move have a namesake.
const LEAST_NAMED_SHARE: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct JointMap {
    /// For each of the character's joints, the source's.
    pub sources: Vec<Option<usize>>,
    /// For each of the character's joints, the user's turn of it in the T-pose, with those of the joints above it.
    pub turns: Vec<Quat>,
    /// Why the joints could not be paired by the bodies' shapes, if they could not.
    pub unlike: Option<Unlike>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unlike {
    #[error("no pair of legs was found in its skeleton")]
    SourceHasNoLegs,
    #[error("no pair of legs was found in the character's skeleton")]
    CharacterHasNoLegs,
    #[error("it stands on {own} legs, and the character on {character}")]
    OtherLegs { own: usize, character: usize },
}

/// A model with its rig.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub model: &'a Model,
    pub rig: &'a Rig,
}

impl JointMap {
    pub fn new(source: Side<'_>, target: Side<'_>, corrections: &Attachment) -> Self {
        let count = target.rig.skeleton.joints().len();
        let mut map =
            Self { sources: vec![None; count], turns: vec![Quat::IDENTITY; count], unlike: None, warnings: Vec::new() };
        match alike_plans(source.rig, target.rig) {
            Ok([from, to]) => map.pair_plans([source.rig, target.rig], from, to),
            Err(unlike) => {
                map.unlike = Some(unlike);
                map.pair_names(source.model, target.model);
            }
        }
        map.correct(&source.rig.skeleton, target.rig, corrections);
        map
    }

    pub fn is_empty(&self) -> bool {
        self.sources.iter().all(Option::is_none)
    }

    /// Each of the character's joints that is driven, with the source's.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sources.iter().enumerate().filter_map(|(joint, source)| Some((joint, (*source)?)))
    }

    fn pair(&mut self, source: Option<usize>, joint: Option<usize>) {
        if let Some(joint) = joint {
            self.sources[joint] = source;
        }
    }

    fn pair_plans(&mut self, rigs: [&Rig; 2], from: &BodyPlan, to: &BodyPlan) {
        self.sources[to.trunk.hips] = Some(from.trunk.hips);
        self.pair_chains(rigs, &from.trunk.spine, &to.trunk.spine);
        self.pair(from.trunk.spine.last().copied(), to.trunk.spine.last().copied());
        self.pair_chains(rigs, &from.trunk.neck, &to.trunk.neck);
        self.pair(from.trunk.head, to.trunk.head);
        self.pair_chains(rigs, &from.trunk.tail, &to.trunk.tail);
        for (source, limb) in from.pairs().flatten().zip(to.pairs().flatten()) {
            self.pair_limbs(source, limb);
        }
        if from.arms.is_some() != to.arms.is_some() {
            let whose = if to.arms.is_some() { "its" } else { "the character's" };
            self.warnings
                .push(format!("no arms were found in {whose} skeleton, so none move; pair them in the Workshop tab"));
        }
    }

    /// Pairs joints that are about as far along their chains. Where the character has more, some are left between.
    fn pair_chains(&mut self, [source_rig, rig]: [&Rig; 2], source: &[usize], own: &[usize]) {
        if source.len() == own.len() {
            for (&source, &joint) in source.iter().zip(own) {
                self.sources[joint] = Some(source);
            }
            return;
        }
        let (source_shares, shares) = (shares_along(source_rig, source), shares_along(rig, own));
        let nearest = |shares: &[f32], wanted: f32| {
            (0..shares.len()).min_by(|&a, &b| (shares[a] - wanted).abs().total_cmp(&(shares[b] - wanted).abs()))
        };
        if source.len() > own.len() {
            for (&joint, &share) in own.iter().zip(&shares) {
                self.sources[joint] = nearest(&source_shares, share).map(|index| source[index]);
            }
        } else {
            for (&source, &share) in source.iter().zip(&source_shares) {
                self.pair(Some(source), nearest(&shares, share).map(|index| own[index]));
            }
        }
    }

    fn pair_limbs(&mut self, source: &Limb, limb: &Limb) {
        self.pair(source.collar, limb.collar);
        self.sources[limb.upper] = Some(source.upper);
        self.sources[limb.middle] = Some(source.middle);
        self.pair(source.end, limb.end);
        self.pair(source.toe, limb.toe);
        for (index, finger) in limb.fingers.iter().enumerate() {
            // A mitten's one finger drives them all.
            let Some(source) = source.fingers.get(index).or(source.fingers.last()) else { break };
            for (&source, &joint) in source.iter().zip(finger) {
                self.sources[joint] = Some(source);
            }
        }
    }

    fn pair_names(&mut self, source: &Model, target: &Model) {
        let (pairs, moved_share) = attach::namesakes(source, target);
        if moved_share >= LEAST_NAMED_SHARE {
            for (source, joint) in pairs {
                self.sources[joint] = Some(source);
            }
        }
    }

    fn correct(&mut self, source: &Skeleton, rig: &Rig, corrections: &Attachment) {
        for pair in &corrections.pairs {
            let joint = self.find(&rig.skeleton, &pair.joint, "the character");
            if pair.source.is_empty() {
                self.pair(None, joint);
            } else if let Some(source) = self.find(source, &pair.source, "the file") {
                self.pair(Some(source), joint);
            }
        }
        for RestTurn { joint, x, y, z, .. } in &corrections.rest {
            if let Some(joint) = self.find(&rig.skeleton, joint, "the character") {
                let [x, y, z] = [x, y, z].map(|degrees| (degrees % 360.0).to_radians() as f32);
                self.turns[joint] = Quat::from_euler(EulerRot::YXZ, y, x, z);
            }
        }
        let linked = rig.linked();
        for &joint in linked.parents_first() {
            if let Some(parent) = linked.parent(joint) {
                self.turns[joint] = self.turns[parent] * self.turns[joint];
            }
        }
    }

    fn find(&mut self, skeleton: &Skeleton, name: &str, whose: &str) -> Option<usize> {
        let found = skeleton.find(name);
        if found.is_none() {
            let hint = closest_hint(name, skeleton.joints().iter().map(|joint| joint.name.as_str()));
            self.warnings.push(format!("a correction is ignored, since {whose} has no joint {name:?}{hint}"));
        }
        found
    }
}

pub(super) fn alike_plans<'a>(source: &'a Rig, target: &'a Rig) -> Result<[&'a BodyPlan; 2], Unlike> {
    let from = source.plan.as_ref().ok_or(Unlike::SourceHasNoLegs)?;
    let to = target.plan.as_ref().ok_or(Unlike::CharacterHasNoLegs)?;
    if from.legs.len() == to.legs.len() {
        Ok([from, to])
    } else {
        Err(Unlike::OtherLegs { own: 2 * from.legs.len(), character: 2 * to.legs.len() })
    }
}

/// How far along a chain the middle of each joint's bone is. The last bone is taken to be of the mean length.
fn shares_along(rig: &Rig, chain: &[usize]) -> Vec<f32> {
    let mut lengths: Vec<f32> = chain.windows(2).map(|bone| rig.place(bone[0]).distance(rig.place(bone[1]))).collect();
    let mean = lengths.iter().sum::<f32>() / lengths.len() as f32;
    lengths.push(if mean.is_normal() { mean } else { 1.0 });
    let whole: f32 = lengths.iter().sum();
    (0..chain.len()).map(|index| (lengths[..index].iter().sum::<f32>() + lengths[index] / 2.0) / whole).collect()
}
