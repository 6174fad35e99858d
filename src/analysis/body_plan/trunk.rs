//! The hips, the spine, the neck, the head and the tail, once the limbs are known.

use super::{hints::Part, limb::Limb, tree::Tree};
use glam::Vec3;

// These are shares of a leg's length.

/// A joint this near to the middle of the hip joints may be the pelvis,
const NEAR_THE_HIPS: f32 = 0.3;
/// and two that are this near to each other are at one place.
const SAME_PLACE: f32 = 0.02;
/// A tail is at least this long.
const SHORTEST_TAIL: f32 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Trunk {
    /// It carries all the rest.
    pub hips: usize,
    /// From above the legs up to the chest.
    pub spine: Vec<usize>,
    pub neck: Vec<usize>,
    pub head: Option<usize>,
    pub tail: Vec<usize>,
}

/// The limbs of a body, as the search for its trunk needs them.
pub(super) struct Limbs<'a> {
    /// A biped's only ones, or an animal's hindmost.
    pub legs: &'a [Limb; 2],
    /// The arms, or the foremost legs.
    pub front: Option<&'a [Limb; 2]>,
    pub all: Vec<&'a Limb>,
    pub leg_length: f32,
    pub is_biped: bool,
}

impl Trunk {
    /// None where no joint carries all the limbs.
    pub(super) fn of(tree: &Tree<'_>, limbs: &Limbs<'_>) -> Option<Self> {
        let skeleton = tree.skeleton;
        let carrier_of = |joints: &[usize]| {
            skeleton.chain_to_root(joints[0]).find(|&above| joints.iter().all(|&joint| skeleton.carries(above, joint)))
        };
        let uppers: Vec<usize> = limbs.all.iter().map(|limb| limb.upper).collect();
        let lowest_carrier = carrier_of(&uppers)?;
        let chest = limbs.front.and_then(|front| carrier_of(&[front[0].upper, front[1].upper]));
        let head = head(tree, limbs, chest.unwrap_or(lowest_carrier));
        let lowest_carrier = carrier_of(&[lowest_carrier, head.unwrap_or(lowest_carrier)])?;
        let hips = hips(tree, limbs, lowest_carrier);

        let mut upward = head.or(chest).map(|top| tree.path_between(hips, top)).unwrap_or_default();
        // 3ds Max's Biped hangs the thighs from the spine's first joint, which so cannot bend without moving them.
        upward.retain(|&joint| !skeleton.carries(joint, limbs.legs[0].upper) && Some(joint) != head);
        let in_spine =
            chest.map_or(upward.len(), |chest| upward.partition_point(|&joint| skeleton.carries(joint, chest)));
        let neck = upward.split_off(in_spine);
        let mut spine = upward;
        if spine.len() > 1
            && limbs.is_biped
            && limbs.front.zip(chest).is_some_and(|(front, chest)| is_a_neck(tree, limbs, front, chest))
        {
            spine.pop();
        }
        let tail = tail(tree, limbs, lowest_carrier, head);
        Some(Self { hips, spine, neck, head, tail })
    }
}

fn centre_of(tree: &Tree<'_>, pair: &[Limb; 2]) -> Vec3 {
    tree.place(pair[0].upper).midpoint(tree.place(pair[1].upper))
}

/// Of `lowest` and the joints above it, the nearest to the hip joints; or one above that, if a skin follows it.
fn hips(tree: &Tree<'_>, limbs: &Limbs<'_>, lowest: usize) -> usize {
    let centre = centre_of(tree, limbs.legs);
    let distance = |joint: usize| tree.place(joint).distance(centre) / limbs.leg_length;
    let mut hips = lowest;
    for above in tree.skeleton.chain_to_root(lowest).skip(1).take_while(|&above| distance(above) < NEAR_THE_HIPS) {
        if distance(above) < distance(hips) - SAME_PLACE || !tree.clues.vertices[above].is_empty() {
            hips = above;
        }
    }
    hips
}

/// Biped hangs the collar bones from the neck, which is above them.
fn is_a_neck(tree: &Tree<'_>, limbs: &Limbs<'_>, arms: &[Limb; 2], fork: usize) -> bool {
    let (shoulders, hips) = (centre_of(tree, arms), centre_of(tree, limbs.legs));
    let collar = tree.place(arms[0].collar.unwrap_or(arms[0].upper));
    (tree.place(fork) - collar).dot((shoulders - hips).normalize_or_zero()) > SAME_PLACE * limbs.leg_length
}

/// The branches of `joint` that lead to no limb.
fn free_branches(tree: &Tree<'_>, limbs: &Limbs<'_>, joint: usize) -> Vec<usize> {
    let is_free = |child: &usize| limbs.all.iter().all(|limb| !tree.skeleton.carries(*child, limb.upper));
    tree.children[joint].iter().copied().filter(is_free).collect()
}

/// The head is on the branch of the chest that gets furthest from the hips. A pair of wings or breasts is no such branch.
fn head(tree: &Tree<'_>, limbs: &Limbs<'_>, chest: usize) -> Option<usize> {
    let [left, right] = limbs.legs.each_ref().map(|leg| leg.upper);
    let outward = |joint: usize| {
        tree.mean(|place| {
            let hips = place(left).midpoint(place(right));
            let along =
                limbs.front.map_or(Vec3::Y, |front| place(front[0].upper).midpoint(place(front[1].upper)) - hips);
            let aside = (place(joint) - hips).dot((place(left) - place(right)).normalize_or_zero());
            (place(joint) - hips).dot(along.normalize_or_zero()) - aside.abs()
        })
    };
    let mut branches = free_branches(tree, limbs, chest);
    if let Some(parent) = tree.skeleton.parent(chest).filter(|_| branches.is_empty()) {
        branches = free_branches(tree, limbs, parent);
    }
    let joints = || branches.iter().flat_map(|&branch| tree.skeleton.subtree(branch));
    if let Some(named) = joints().find(|&joint| tree.clues.hints.is(joint, Part::Head)) {
        return Some(named);
    }
    let is_bone =
        |joint: &usize| tree.skeleton.parent(*joint).is_some_and(|parent| tree.children[parent].contains(joint));
    let furthest = joints().filter(is_bone).max_by(|&a, &b| outward(a).total_cmp(&outward(b)))?;
    let branch = *branches.iter().find(|&&branch| tree.skeleton.carries(branch, furthest))?;
    let path = [vec![branch], tree.path_between(branch, furthest)].concat();
    (outward(furthest) > outward(chest)).then(|| head_on(tree, &path))
}

/// The skull is where the face's joints leave; or else the joint with the most mesh, or the last that is no mere tip.
fn head_on(tree: &Tree<'_>, path: &[usize]) -> usize {
    if let Some(&fork) = path.iter().find(|&&joint| tree.children[joint].len() > 2) {
        return fork;
    }
    let vertices = &tree.clues.vertices;
    if let Some(&largest) =
        path.iter().filter(|&&joint| !vertices[joint].is_empty()).max_by_key(|&&joint| vertices[joint].len())
    {
        return largest;
    }
    match *path {
        [.., _, before, last] if !tree.clues.model.is_animated(last) => before,
        _ => path[path.len() - 1],
    }
}

/// The longest branch by the hips that is no limb, and keeps to the middle.
fn tail(tree: &Tree<'_>, limbs: &Limbs<'_>, lowest_carrier: usize, head: Option<usize>) -> Vec<usize> {
    let [left, right] = limbs.legs.each_ref().map(|leg| leg.upper);
    let above_legs =
        tree.path_between(lowest_carrier, left).into_iter().filter(|&joint| tree.skeleton.carries(joint, right));
    let branches = above_legs.chain([lowest_carrier]).flat_map(|joint| free_branches(tree, limbs, joint));
    let is_tail = |&branch: &usize| {
        let off_middle =
            (tree.place(branch).distance(tree.place(left)) - tree.place(branch).distance(tree.place(right))).abs();
        tree.reach(branch) > SHORTEST_TAIL * limbs.leg_length
            && off_middle < 2.0 * SAME_PLACE * limbs.leg_length
            && head.is_none_or(|head| !tree.skeleton.carries(branch, head))
    };
    let longest = branches.filter(is_tail).max_by(|&a, &b| tree.reach(a).total_cmp(&tree.reach(b)));
    longest.map(|branch| tree.longest_path(branch)).unwrap_or_default()
}
