//! A hand's thumb and fingers.

use super::{hints::Part, tree::Tree};
use glam::Vec3;

/// A finger has this many joints that bend. What follows them is its tip.
const KNUCKLES: usize = 3;
/// A finger's first joint is in the palm if it is nearer to the wrist than this share of its own bone.
const PALM_SHARE: f32 = 0.8;

/// The thumb, and then the fingers from the thumb's side; or none, for a hand that is one piece.
pub(super) fn fingers(tree: &Tree<'_>, wrist: usize) -> Vec<Vec<usize>> {
    let mut digits = Vec::new();
    collect_digits(tree, wrist, &mut digits);
    if digits.is_empty() {
        return Vec::new();
    }
    let thumb = thumb_among(tree, wrist, &digits).map(|index| digits.remove(index)).unwrap_or_default();
    let has_mesh = |finger: &Vec<usize>| !tree.clues.vertices[finger[0]].is_empty();
    // One bare chain beside a thumb is a capture's hand marker, and chains with no thumb hold props.
    if thumb.is_empty() || (digits.len() < 2 && !digits.iter().any(has_mesh)) {
        return Vec::new();
    }
    for finger in &mut digits {
        let is_tip = |joint: &&usize| has_mesh(finger) && tree.clues.vertices[**joint].is_empty();
        if finger.len() - finger.iter().filter(is_tip).count() > KNUCKLES
            && tree.place(finger[0]).distance(tree.place(wrist)) < PALM_SHARE * tree.length(finger[1])
        {
            finger.remove(0);
        }
    }
    if let Some(&base) = thumb.get(1) {
        sort_from(tree, tree.place(base), &mut digits);
    }
    digits.insert(0, thumb);
    for digit in &mut digits {
        digit.truncate(KNUCKLES);
    }
    digits
}

/// Each chain of two or more joints below `joint`. Fingers may share a joint in the palm.
fn collect_digits(tree: &Tree<'_>, joint: usize, digits: &mut Vec<Vec<usize>>) {
    let is_chain = |joint: &&usize| !tree.children[**joint].is_empty();
    for &child in tree.children[joint].iter().filter(is_chain) {
        if tree.children[child].iter().filter(is_chain).count() > 1 {
            collect_digits(tree, child, digits);
        } else {
            digits.push(tree.longest_path(child));
        }
    }
}

/// By its name, or else it is the one whose second joint is nearest to the wrist, among those that lie apart from the rest.
fn thumb_among(tree: &Tree<'_>, wrist: usize, digits: &[Vec<usize>]) -> Option<usize> {
    let hints = &tree.clues.hints;
    let is_named = |digit: &Vec<usize>, part: Part| digit.iter().any(|&joint| hints.is(joint, part));
    if digits.len() == 1 || digits.iter().any(|digit| is_named(digit, Part::Thumb) || is_named(digit, Part::Finger)) {
        let named = digits.iter().position(|digit| is_named(digit, Part::Thumb));
        if named.is_some() || digits.len() < 5 {
            return named;
        }
    }
    let from_wrist = |index: usize| tree.place(digits[index][1]).distance(tree.place(wrist));
    let elbow = tree.skeleton.parent(wrist)?;
    let along = (tree.place(wrist) - tree.place(elbow)).normalize_or_zero();
    let splay = |index: usize| {
        let first_bone = tree.place(digits[index][1]) - tree.place(digits[index][0]);
        1.0 - first_bone.normalize_or_zero().dot(along)
    };
    let likeness = |index: usize| splay(index) - from_wrist(index) / tree.reach(wrist);
    (0..digits.len()).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)))
}

/// Puts fingers in order along the row of their knuckles, from the end that is nearer to `thumb`.
fn sort_from(tree: &Tree<'_>, thumb: Vec3, fingers: &mut [Vec<usize>]) {
    let distance = |finger: &Vec<usize>, from: Vec3| tree.place(finger[0]).distance(from);
    let Some(furthest) = fingers.iter().max_by(|a, b| distance(a, thumb).total_cmp(&distance(b, thumb))) else {
        return;
    };
    let little = tree.place(furthest[0]);
    fingers.sort_by(|a, b| distance(b, little).total_cmp(&distance(a, little)));
}
