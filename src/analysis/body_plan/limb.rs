//! Which joints of a limb are its shoulder or hip, its elbow or knee, and its wrist or ankle.
//!
//! Each choice of three has a cost, for how far it is from a limb's usual build. The cheapest wins.

use super::{
    hints::Part,
    tree::{Tree, Twins},
};

/// The upper bone is usually this many times as long as the lower.
const USUAL_RATIO: f32 = 1.1;
/// A length that is off by this natural logarithm costs 1.
const RATIO_SPREAD: f32 = 0.28;
/// As a share of the two bones: a limb starts at least this far from the middle of the body.
const LEAST_BEFORE: f32 = 0.07;
/// What a joint within a bone costs, such as a twist joint,
const INNER_JOINT_COST: f32 = 0.5;
/// and the bend there, in radians, that costs 1 more.
const INNER_BEND: f32 = 0.3;
/// What it costs that a limb has no joint at its end.
const NO_END_COST: f32 = 4.5;
/// What each joint's name takes off, where it agrees. VRM's table settles the matter.
const NAME_BONUS: f32 = 0.7;
const STATED_BONUS: f32 = 100.0;
/// A longer path is looked at for only this many joints.
const MOST_JOINTS: usize = 14;

#[derive(Clone, Debug, PartialEq)]
pub struct Limb {
    /// The joint before `upper`, where the limb has one: a collar bone.
    pub collar: Option<usize>,
    pub upper: usize,
    pub middle: usize,
    pub end: Option<usize>,
    /// The joint after a leg's end.
    pub toe: Option<usize>,
    /// An arm's thumb and then its fingers from there, or none. Each runs from its knuckle outward.
    pub fingers: Vec<Vec<usize>>,
}

impl Limb {
    /// The upper, the middle, and the end if there is one.
    pub fn joints(&self) -> impl Iterator<Item = usize> + use<> {
        [self.upper, self.middle].into_iter().chain(self.end)
    }

    /// Its lowest joint, fingers aside.
    pub fn last(&self) -> usize {
        self.toe.or(self.end).unwrap_or(self.middle)
    }
}

/// What a kind of limb is like. Lengths are shares of its two bones together.
pub(super) struct Build {
    parts: [Part; 3],
    /// From the middle of the body to the first bone.
    most_before: f32,
    /// From the second bone to the limb's tip.
    most_after: f32,
}

pub(super) const ARM: Build =
    Build { parts: [Part::UpperArm, Part::Forearm, Part::Hand], most_before: 0.55, most_after: 0.5 };
pub(super) const LEG: Build = Build { parts: [Part::Thigh, Part::Shin, Part::Foot], most_before: 0.5, most_after: 0.5 };
/// An animal's shoulder blade and pelvis are long, and so is its hind foot.
pub(super) const FORELEG: Build = Build { most_before: 0.9, most_after: 0.35, ..ARM };
pub(super) const HIND_LEG: Build = Build { most_before: 0.9, most_after: 0.6, ..LEG };

/// Places in a limb's path.
#[derive(Clone, Copy)]
struct Choice {
    upper: usize,
    middle: usize,
    end: Option<usize>,
}

/// The limbs that twins are, and how unlike that kind of limb they are.
pub(super) struct Fit {
    pub limbs: [Limb; 2],
    pub cost: f32,
}

pub(super) fn fit(tree: &Tree<'_>, twins: &Twins, build: &Build) -> Fit {
    let path = &twins.paths[0];
    let count = path.len().min(MOST_JOINTS);
    let mut choices = vec![Choice { upper: path.len() - 2, middle: path.len() - 1, end: None }];
    for upper in 0..count {
        for middle in upper + 1..count {
            choices.extend((middle + 1..count).map(|end| Choice { upper, middle, end: Some(end) }));
        }
    }
    let half_width = tree.place(path[0]).distance(tree.place(twins.paths[1][0])) / 2.0;
    let (mut best, mut least) = (choices[0], f32::INFINITY);
    for choice in choices {
        let cost = shape_cost(tree, path, half_width, choice, build) - name_bonus(tree, path, choice, build);
        if cost < least {
            (best, least) = (choice, cost);
        }
    }
    let limb = |path: &Vec<usize>| Limb {
        collar: best.upper.checked_sub(1).map(|before| path[before]),
        upper: path[best.upper],
        middle: path[best.middle],
        end: best.end.map(|end| path[end]),
        toe: best.end.and_then(|end| toe_in(tree, &path[end..])),
        fingers: Vec::new(),
    };
    Fit { limbs: twins.paths.each_ref().map(limb), cost: least.max(0.0) }
}

/// The first joint after the ankle that is not at the ankle itself.
fn toe_in(tree: &Tree<'_>, foot: &[usize]) -> Option<usize> {
    foot[1..].iter().copied().find(|&joint| tree.length(joint) > 0.1 * tree.reach(foot[0]))
}

fn shape_cost(tree: &Tree<'_>, path: &[usize], half_width: f32, choice: Choice, build: &Build) -> f32 {
    let length = |from: usize, to: usize| path[from + 1..=to].iter().map(|&joint| tree.length(joint)).sum::<f32>();
    let upper = length(choice.upper, choice.middle);
    let lower = choice.end.map(|end| length(choice.middle, end)).or_else(|| mesh_length(tree, path[choice.middle]));
    let lower = lower.unwrap_or(upper / USUAL_RATIO);
    let before = (half_width + length(0, choice.upper)) / (upper + lower);
    let mut cost = off_by(upper / lower / USUAL_RATIO);
    cost += off_by((before / build.most_before).max(1.0)) + off_by((before / LEAST_BEFORE).clamp(0.5, 1.0));
    let Some(end) = choice.end else { return cost + NO_END_COST };
    cost += off_by((length(end, path.len() - 1) / (upper + lower) / build.most_after).max(1.0));
    for inner in (choice.upper + 1..end).filter(|&inner| inner != choice.middle) {
        cost += INNER_JOINT_COST + (bend_at(tree, &path[inner - 1..=inner + 1]) / INNER_BEND).powi(2);
    }
    cost
}

/// The cost of a length that is this many times what it should be. It grows slowly far out, for cartoons' sake.
fn off_by(ratio: f32) -> f32 {
    let spreads = (ratio.ln() / RATIO_SPREAD).abs();
    if spreads < 1.0 { spreads * spreads } else { 2.0 * spreads - 1.0 }
}

/// How far a joint's mesh reaches from it, if it has one.
fn mesh_length(tree: &Tree<'_>, joint: usize) -> Option<f32> {
    let lengths =
        tree.clues.vertices[joint].iter().map(|&vertex| tree.poses[0][joint].transform_vector3(vertex).length());
    lengths.reduce(f32::max)
}

/// The mean angle at the middle one of three joints, in radians.
fn bend_at(tree: &Tree<'_>, joints: &[usize]) -> f32 {
    tree.mean(|place| {
        let into = (place(joints[1]) - place(joints[0])).try_normalize();
        let onward = (place(joints[2]) - place(joints[1])).try_normalize();
        into.zip(onward).map_or(0.0, |(into, onward)| into.angle_between(onward))
    })
}

fn name_bonus(tree: &Tree<'_>, path: &[usize], choice: Choice, build: &Build) -> f32 {
    let hints = &tree.clues.hints;
    let places = [choice.upper, choice.middle].into_iter().chain(choice.end);
    // Where a bone is split in two, both halves have its name, and it starts at the first.
    let starts = |&(place, part): &(usize, Part)| {
        hints.is(path[place], part) && !path[..place].last().is_some_and(|&before| hints.is(before, part))
    };
    places.zip(build.parts).filter(starts).count() as f32 * if hints.are_stated { STATED_BONUS } else { NAME_BONUS }
}
