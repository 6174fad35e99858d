//! Finds the hip, the knee and the ankle above a foot, from the way that they move.

use crate::{
    analysis::gait::{Gait, mesh_ends::MeshEnds, sampled::SampledClip},
    runtime::pose::{Skeleton, TwoBoneChain},
};

/// As a share of the whole limb: a foot's joint that is nearer than this to its parent is a toe, and the parent the ankle.
const LONGEST_FOOT: f32 = 0.4;
/// The same for two joints: they are a hoof and its pastern, and the joint above them is the ankle.
const LONGEST_HOOF: f32 = 0.25;
/// Two joints have one bone between them if their least distance is above this share of their greatest.
const RIGID_SHARE: f32 = 0.97;
/// A joint turns if an element of its matrix changes by more than this, which is about half a degree.
const LEAST_TURN: f32 = 1e-2;

/// For each of the gait's legs, its chain in `linked`, which has the gait's links and the meshes' ends. A leg with no
/// knee has none.
pub fn of_legs(sampled: &SampledClip, ends: &MeshEnds, linked: &Skeleton, gait: &Gait) -> Vec<Option<TwoBoneChain>> {
    let toes: Vec<usize> = gait.legs.iter().map(|leg| ends.end_of(leg.foot)).collect();
    let chain_above = |&toe: &usize| {
        let is_own = |&joint: &usize| toes.iter().all(|&other| other == toe || !linked.carries(joint, other));
        let limb: Vec<usize> = linked.chain_to_root(toe).take_while(is_own).collect();
        find(sampled, linked, &limb)
    };
    toes.iter().map(chain_above).collect()
}

/// Of the joints of a limb, from its foot up, the three that make the largest triangle. Those with bones of fixed length
/// between them come first.
fn find(sampled: &SampledClip, skeleton: &Skeleton, limb: &[usize]) -> Option<TwoBoneChain> {
    let mut from_ankle = if is_within(sampled, limb, 1, LONGEST_FOOT) { &limb[1..] } else { limb };
    if is_within(sampled, limb, 2, LONGEST_HOOF) {
        from_ankle = &limb[2..];
    }
    let (&ankle, above) = from_ankle.split_first()?;
    let mut chains = Vec::new();
    for (index, &middle) in above.iter().enumerate() {
        for &upper in &above[index + 1..] {
            chains.push(TwoBoneChain { upper, middle, end: ankle });
        }
    }
    let rigid = chains
        .iter()
        .filter(|chain| is_bone(sampled, chain.upper, chain.middle) && is_bone(sampled, chain.middle, chain.end));
    let chain = largest(sampled, rigid).or_else(|| largest(sampled, chains.iter()))?;
    Some(TwoBoneChain { upper: turning_hip(sampled, skeleton, chain), ..chain })
}

/// Whether a joint of `limb`, which runs up from its foot, is within a share of the limb from there, with two joints above it.
fn is_within(sampled: &SampledClip, limb: &[usize], index: usize, share: f32) -> bool {
    let Some(&[joint, _, .., top]) = limb.get(index..) else { return false };
    sampled.gap(limb[0], joint).most < share * sampled.gap(limb[0], top).most
}

fn is_bone(sampled: &SampledClip, a: usize, b: usize) -> bool {
    let gap = sampled.gap(a, b);
    gap.least > RIGID_SHARE * gap.most
}

fn largest<'a>(sampled: &SampledClip, chains: impl Iterator<Item = &'a TwoBoneChain>) -> Option<TwoBoneChain> {
    chains.max_by(|a, b| area(sampled, a).total_cmp(&area(sampled, b))).copied()
}

/// In proportion to the mean area of the chain's triangle.
fn area(sampled: &SampledClip, chain: &TwoBoneChain) -> f32 {
    let mut sum = 0.0;
    for frame in sampled.scattered() {
        let knee = sampled.place(frame, chain.middle);
        let thigh = sampled.place(frame, chain.upper) - knee;
        let shin = sampled.place(frame, chain.end) - knee;
        sum += thigh.cross(shin).length();
    }
    sum
}

/// A pelvic bone that never turns makes a larger triangle than the thigh alone, and is no part of the leg. The hip is then
/// the highest joint below it that does turn.
fn turning_hip(sampled: &SampledClip, skeleton: &Skeleton, chain: TwoBoneChain) -> usize {
    if turns(sampled, skeleton, chain.upper) {
        return chain.upper;
    }
    let between = skeleton.chain_to_root(chain.middle).skip(1).take_while(|&joint| joint != chain.upper);
    between.filter(|&joint| turns(sampled, skeleton, joint)).last().unwrap_or(chain.upper)
}

/// Whether a joint ever turns against its parent.
fn turns(sampled: &SampledClip, skeleton: &Skeleton, joint: usize) -> bool {
    let Some(parent) = skeleton.parent(joint) else { return false };
    let at_start = sampled.axes_in(0, joint, parent);
    sampled.scattered().any(|frame| !sampled.axes_in(frame, joint, parent).abs_diff_eq(at_start, LEAST_TURN))
}
