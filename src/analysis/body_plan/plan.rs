//! Tells legs from arms and left from right, in poses that have Y up.

use super::{
    hand,
    hints::{Part, Side},
    limb::{self, Limb},
    tree::{Matrices, Tree, Twins},
    trunk::{Limbs, Trunk},
};
use glam::{Vec3, Vec3Swizzles};

// These are shares of a limb's length.

/// A leg's end is this far below its top, on the whole. An IK helper that lies on the floor is no leg.
const LEAST_HANG: f32 = 0.3;
/// Every leg ends this near to the height at which the lowest does,
const NEAR_THE_FLOOR: f32 = 0.2;
/// and this far from where that one stands, which a coat's tail does not.
const LEAST_STANCE: f32 = 0.3;
/// Shoulders are at least this far above the hips.
const ABOVE_THE_HIPS: f32 = 0.05;
/// Twins in a body pose are this near to each other's mirror image.
const MIRRORED_WITHIN: f32 = 0.08;
/// With no mesh to show that a pose is meant as the rest, its legs must be this straight.
const STRAIGHT: f32 = 0.93;

/// The cosine of the furthest that such a biped's trunk leans.
const UPRIGHT: f32 = 0.95;
/// Twins that are named as arms count this many times as much.
const NAMED_ARMS: f32 = 4.0;
/// Twins that no clip moves count this many times as much.
const STIFF_ARMS: f32 = 0.1;

/// A body's parts. Each pair of limbs is the left and then the right.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyPlan {
    pub trunk: Trunk,
    /// From the hindmost. There is at least one pair.
    pub legs: Vec<[Limb; 2]>,
    pub arms: Option<[Limb; 2]>,
}

impl BodyPlan {
    pub fn is_biped(&self) -> bool {
        self.legs.len() == 1
    }

    /// The legs, and then the arms.
    pub fn pairs(&self) -> impl Iterator<Item = &[Limb; 2]> {
        self.legs.iter().chain(&self.arms)
    }

    /// Whether both stand on the same limbs.
    pub(super) fn stands_as(&self, other: &Self) -> bool {
        let is_own = |joint: usize| self.legs.iter().flatten().any(|leg| leg.joints().any(|own| own == joint));
        self.legs.len() == other.legs.len() && is_own(other.legs[0][0].middle)
    }

    /// Midway between the hip joints.
    pub fn centre(&self, place: &dyn Fn(usize) -> Vec3) -> Vec3 {
        place(self.legs[0][0].upper).midpoint(place(self.legs[0][1].upper))
    }

    /// The way that the hips face, over the ground.
    pub fn forward(&self, place: &dyn Fn(usize) -> Vec3) -> Vec3 {
        let left: Vec3 = self.legs.iter().map(|[left, right]| place(left.upper) - place(right.upper)).sum();
        left.cross(Vec3::Y).normalize_or(Vec3::Z)
    }

    pub(super) fn of(tree: &Tree<'_>) -> Option<Self> {
        let mut others = tree.twins();
        let leg_twins = take_legs(tree, &mut others)?;
        let leg_length = tree.reach(leg_twins[0].paths[0][0]);
        let (mut legs, mut arms) = (Vec::new(), None);
        if let [only] = &leg_twins[..] {
            legs.push(limb::fit(tree, only, &limb::LEG).limbs);
            arms = likeliest_arms(tree, &others, &legs[0]);
        } else {
            for (index, twins) in leg_twins.iter().enumerate() {
                legs.push(limb::fit(tree, twins, if index == 0 { &limb::HIND_LEG } else { &limb::FORELEG }).limbs);
            }
        }
        if forward_evidence(tree, &legs) < 0.0 {
            legs[0].swap(0, 1);
        }
        let [left, right] = legs[0].each_ref().map(|leg| leg.upper);
        for pair in legs.iter_mut().skip(1).chain(&mut arms) {
            if tree.mean(|place| (place(pair[0].upper) - place(pair[1].upper)).dot(place(left) - place(right))) < 0.0 {
                pair.swap(0, 1);
            }
        }
        for arm in arms.iter_mut().flatten() {
            arm.toe = None;
            arm.fingers = arm.end.map(|wrist| hand::fingers(tree, wrist)).unwrap_or_default();
        }
        let front = arms.as_ref().or(legs[1..].last());
        let all = legs.iter().chain(&arms).flatten().collect();
        let trunk = Trunk::of(tree, &Limbs { legs: &legs[0], front, all, leg_length, is_biped: legs.len() == 1 })?;
        Some(Self { trunk, legs, arms })
    }

    /// Whether the tree's first pose is a rest that a body could stand in: upright, and the same on both sides.
    pub(super) fn stands_at_rest(&self, tree: &Tree<'_>) -> bool {
        let place = &|joint| tree.place(joint);
        let (centre, leg) = (self.centre(place), &self.legs[0][0]);
        let across = Vec3::Y.cross(self.forward(place));
        let mirrored = |point: Vec3| point - 2.0 * (point - centre).dot(across) * across;
        let is_mirrored =
            |(a, b): (usize, usize)| mirrored(place(a)).distance(place(b)) < MIRRORED_WITHIN * tree.reach(leg.upper);
        if !self.pairs().all(|[left, right]| left.joints().zip(right.joints()).all(is_mirrored)) {
            return false;
        }
        let top = self.trunk.head.or(self.trunk.spine.last().copied());
        let rise = top.map_or(1.0, |top| (place(top) - centre).normalize_or_zero().y);
        if !self.is_biped() || !tree.clues.model.parts.is_empty() {
            return rise > -0.5;
        }
        let [hip, knee, ankle] = [leg.upper, leg.middle, leg.end.unwrap_or(leg.middle)].map(place);
        rise > UPRIGHT && hip.distance(ankle) > STRAIGHT * (hip.distance(knee) + knee.distance(ankle))
    }
}

fn lowest(tree: &Tree<'_>, twins: &Twins) -> f32 {
    let of_path = |path: &Vec<usize>| path.iter().map(|&joint| tree.height(joint)).fold(f32::INFINITY, f32::min);
    of_path(&twins.paths[0]).midpoint(of_path(&twins.paths[1]))
}

/// Takes out the pairs that the body stands on, and gives them from the hindmost.
fn take_legs(tree: &Tree<'_>, twins: &mut Vec<Twins>) -> Option<Vec<Twins>> {
    let reach = |twins: &Twins| tree.reach(twins.paths[0][0]);
    let highest = |twins: &Twins| twins.paths[0].iter().map(|&joint| tree.height(joint)).fold(f32::MIN, f32::max);
    let hangs = |twins: &Twins| twins.is_in_a_fan || highest(twins) - lowest(tree, twins) > LEAST_HANG * reach(twins);
    twins.sort_by(|a, b| lowest(tree, a).total_cmp(&lowest(tree, b)));
    let first = twins.remove(twins.iter().position(hangs)?);
    let between = |a: &Twins, b: &Twins, index: fn(&[usize]) -> usize, part: fn(Vec3) -> f32| {
        tree.mean(|place| {
            let centre = |twins: &Twins| place(index(&twins.paths[0])).midpoint(place(index(&twins.paths[1])));
            part(centre(a) - centre(b))
        })
    };
    let is_leg = |other: &mut Twins| {
        let level = |apart: Vec3| apart.xz().length();
        // An ape's hands reach the floor too, from shoulders that are above its hips.
        let is_beside = between(other, &first, |path| path[0], |apart| apart.xz().length() - apart.y.abs()) > 0.0;
        let is_apart = between(other, &first, |path| path[path.len() - 1], level) > LEAST_STANCE * reach(&first);
        hangs(other)
            && lowest(tree, other) - lowest(tree, &first) < NEAR_THE_FLOOR * reach(&first)
            && (other.is_in_a_fan || (is_beside && is_apart))
    };
    let mut legs: Vec<Twins> = twins.extract_if(.., is_leg).collect();
    // Four legs have a trunk between them.
    if let [other] = &legs[..]
        && between(other, &first, |path| path[1], Vec3::length) < LEAST_STANCE * reach(&first)
    {
        legs.clear();
    }
    legs.push(first);
    sort_from_behind(tree, &mut legs);
    Some(legs)
}

/// The head is at the front. Of the two ends of a body, it is the one whose legs leave further from the skeleton's root;
/// where all leave one joint, the model is taken to face +Z.
fn sort_from_behind(tree: &Tree<'_>, legs: &mut [Twins]) {
    let foot = |twins: &Twins| {
        let [left, right] = twins.paths.each_ref().map(|path| tree.place(path[path.len() - 1]));
        left.midpoint(right)
    };
    let depth = |twins: &Twins| tree.skeleton.chain_to_root(twins.fork).count();
    let hints = &tree.clues.hints;
    let named_head = hints.all(Part::Head, None).next().map(|head| tree.place(head));
    let middle = legs.iter().map(foot).sum::<Vec3>() / legs.len() as f32;
    let trunk = legs.iter().map(|twins| tree.place(twins.paths[0][1])).sum::<Vec3>() / legs.len() as f32;
    let mean_depth = legs.iter().map(depth).sum::<usize>() as f32 / legs.len() as f32;
    let by_depth: Vec3 = legs.iter().map(|twins| (foot(twins) - middle) * (depth(twins) as f32 - mean_depth)).sum();
    let ahead = named_head.map_or(by_depth, |head| head - trunk).with_y(0.0).normalize_or(Vec3::Z);
    legs.sort_by(|a, b| foot(a).dot(ahead).total_cmp(&foot(b).dot(ahead)));
}

/// Of the twins above the hips, the longest and widest apart that are built like arms.
fn likeliest_arms(tree: &Tree<'_>, twins: &[Twins], legs: &[Limb; 2]) -> Option<[Limb; 2]> {
    let mut best: Option<(f32, [Limb; 2])> = None;
    for twins in twins {
        let limb::Fit { limbs, cost } = limb::fit(tree, twins, &limb::ARM);
        let [left, right] = &limbs;
        let is_named = tree.clues.hints.is(left.middle, Part::Forearm);
        let width = tree.place(left.upper).distance(tree.place(right.upper));
        let score = width * tree.reach(left.upper) / (1.0 + cost).sqrt() * if is_named { NAMED_ARMS } else { 1.0 };
        let score = score * if tree.is_stiff(twins) { STIFF_ARMS } else { 1.0 };
        let is_above_hips =
            tree.height(left.upper) > tree.height(legs[0].upper) + ABOVE_THE_HIPS * tree.reach(legs[0].upper);
        if (is_above_hips || is_named) && best.as_ref().is_none_or(|(most, _)| score > *most) {
            best = Some((score, limbs));
        }
    }
    best.map(|(_, limbs)| limbs)
}

/// Above zero if the first of the hindmost legs is the left. Forelegs, toes and knees point ahead; names and glTF's +Z
/// decide where those say nothing.
fn forward_evidence<'a>(tree: &Tree<'a>, legs: &[[Limb; 2]]) -> f32 {
    const KNEE_WEIGHT: f32 = 2.0;
    const NAME_WEIGHT: f32 = 0.1;
    const AXIS_WEIGHT: f32 = 0.15;
    let [first, second] = &legs[0];
    // Straight legs with no toes show nothing at rest, but the clips bend their knees.
    let mut evidence = 0.0;
    let motion = tree.clues.motion;
    let weighted = |poses: &'a [Matrices]| poses.iter().map(|pose| (pose, 1.0 / poses.len() as f32));
    for (pose, weight) in weighted(tree.poses).chain(weighted(motion)) {
        let place = |joint: usize| Vec3::from(pose[joint].translation);
        let forward = (place(first.upper) - place(second.upper)).cross(Vec3::Y).normalize_or_zero();
        if let Some(front) = legs[1..].last() {
            evidence += weight * (place(front[0].last()) - place(first.last())).normalize_or_zero().dot(forward);
            continue;
        }
        for leg in &legs[0] {
            let Some(ankle) = leg.end else { continue };
            let vertices = &tree.clues.vertices[ankle];
            let by_mesh = pose[ankle].transform_vector3(vertices.iter().sum());
            let toe = leg.toe.map_or(by_mesh, |toe| place(toe) - place(ankle));
            let knee = place(leg.middle) - place(leg.upper).midpoint(place(ankle));
            evidence += weight * (toe.normalize_or_zero() + KNEE_WEIGHT * knee / tree.reach(leg.upper)).dot(forward);
        }
    }
    let hints = &tree.clues.hints;
    let by_name = match hints.side(first.upper) {
        Some(Side::Left) => 1.0,
        Some(Side::Right) => -1.0,
        None => 0.0,
    };
    let by_axis = tree.mean(|place| (place(first.upper) - place(second.upper)).cross(Vec3::Y).normalize_or_zero().z);
    evidence + AXIS_WEIGHT * by_axis + by_name * if hints.are_stated { 100.0 } else { NAME_WEIGHT }
}
