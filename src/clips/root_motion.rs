//! Takes a clip's travel out, wherever in the skeleton it sits, and keeps the sway.

use crate::{
    analysis::posed,
    runtime::pose::{Clip, Interpolation, Pose, Skeleton, clip::Property},
};
use glam::{Affine3A, Vec3};

/// Less travel than this share of the model's size is a loop that does not quite close.
const LEAST_TRAVEL: f32 = 0.05;

/// A joint that ends within this share of the travel from where the body does goes along with the body.
const TRAVEL_TOLERANCE: f32 = 0.5;

/// A clip that stays where it starts, and the ground velocity that was taken out of it, in model units a second.
///
/// The travel is how far the body's median joint gets over the ground from the first key to the last. It is taken out
/// at an even rate, so that what surges and sways about it stays.
pub fn in_place(skeleton: &Skeleton, body: &[usize], clip: &Clip, model_size: f32) -> (Clip, Vec3) {
    let (start, end) = (posed(skeleton, Some(clip), 0.0), posed(skeleton, Some(clip), clip.duration()));
    let moved = |joint: usize| level(&start, &end, joint);
    let travel = median(body.iter().map(|&joint| moved(joint)));
    if travel.length() < LEAST_TRAVEL * model_size || !(travel / clip.duration()).is_finite() {
        return (clip.clone(), Vec3::ZERO);
    }
    let velocity = travel / clip.duration();
    let mut has_keys = vec![false; start.len()];
    for track in clip.tracks.iter().filter(|track| track.property == Property::Translation) {
        has_keys[track.joint] = true;
    }
    let travels = |joint: usize| has_keys[joint] && moved(joint).distance(travel) < TRAVEL_TOLERANCE * travel.length();
    let carries = |joint: usize| travels(joint) && !skeleton.chain_to_root(joint).skip(1).any(travels);

    let mut result = clip.clone();
    let mut pose = Pose::rest(skeleton);
    let mut removed = Vec3::ZERO;
    for track in std::sync::Arc::make_mut(&mut result.tracks)
        .iter_mut()
        .filter(|track| track.property == Property::Translation && carries(track.joint))
    {
        removed = velocity;
        for (key, &time) in track.times.iter().enumerate() {
            clip.sample(time, &mut pose);
            let drift = pose.parent_matrix(skeleton, track.joint).inverse().transform_vector3(velocity).extend(0.0);
            match track.interpolation {
                _ if !drift.is_finite() => {}
                Interpolation::Cubic => {
                    let changes = [drift, drift * time, drift];
                    for (value, change) in track.values[3 * key..].iter_mut().zip(changes) {
                        *value -= change;
                    }
                }
                _ => track.values[key] -= drift * time,
            }
        }
    }
    (result, removed)
}

fn level(start: &[Affine3A], end: &[Affine3A], joint: usize) -> Vec3 {
    Vec3::from(end[joint].translation - start[joint].translation).with_y(0.0)
}

/// The median along each axis.
fn median(vectors: impl Iterator<Item = Vec3>) -> Vec3 {
    let mut vectors: Vec<Vec3> = vectors.collect();
    Vec3::from_array([0, 1, 2].map(|axis| {
        vectors.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        vectors.get(vectors.len() / 2).map_or(0.0, |middle| middle[axis])
    }))
}
