//! What is wrong with a blendspace on its model.

use super::preview::rig;
use crate::{
    assets::Asset,
    preset::{BlendPose, Blendspace, Problem},
    runtime::{BlendspaceRig, pose::Pose},
};

pub(super) fn check(section: &Blendspace, character: &Asset, problems: &mut Vec<Problem>) {
    // A joint that the model lacks is in every pose, and once is enough to say so.
    let mut told = std::collections::HashSet::new();
    let (rig, unbound) = rig(section, character);
    problems.extend(unbound.into_iter().filter(|problem| told.insert(problem.message.clone())));
    if let Some(rig) = rig {
        check_feet(section, character, rig, problems);
    }
    for (index, pose) in section.authored() {
        let seconds =
            character.model.clip_index(&pose.clip).map(|clip| f64::from(character.model.clips[clip].duration()));
        if let Some(seconds) = seconds.filter(|seconds| (seconds - pose.clip_seconds).abs() > 1e-4) {
            let message = format!(
                "clip {:?} lasts {seconds:.4} s, and {:.4} s here; update its length",
                pose.clip, pose.clip_seconds
            );
            problems.push(Problem::warning(format!("blendspace.poses[{index}].clip_seconds"), message));
        }
    }
}

/// Warns of a leg that is no chain, and of the pose whose foot is furthest from its place, if that is far.
fn check_feet(section: &Blendspace, character: &Asset, mut rig: BlendspaceRig, problems: &mut Vec<Problem>) {
    const FAR_IN_LEGS: f32 = 0.25;
    let (skeleton, mut leg_length) = (&character.model.skeleton, 0.0_f32);
    let rest = Pose::rest(skeleton);
    for (index, leg) in section.legs.iter().enumerate() {
        let [Some(hip), Some(knee), Some(ankle)] = [&leg.hip, &leg.knee, &leg.ankle].map(|name| skeleton.find(name))
        else {
            continue;
        };
        if hip == knee || knee == ankle || !(skeleton.carries(hip, knee) && skeleton.carries(knee, ankle)) {
            let message = "the ankle must be below the knee, and the knee below the hip; choose them again";
            return problems.push(Problem::warning(format!("blendspace.legs[{index}]"), message));
        }
        let [hip, knee, ankle] = [hip, knee, ankle].map(|joint| rest.model_matrix(skeleton, joint).translation);
        leg_length = leg_length.max(hip.distance(knee) + knee.distance(ankle));
    }
    if !section.pin_feet || leg_length == 0.0 {
        return;
    }
    let cells = section.cells();
    let mut weights = vec![0.0; cells.len()];
    let drift = |(index, pose): (usize, &BlendPose)| {
        let cell = cells.iter().position(|cell| cell.name == pose.name)?;
        weights.fill(0.0);
        weights[cell] = 1.0;
        rig.blend(&weights, 0.0);
        Some((index, rig.foot_drift() / leg_length))
    };
    let worst = section.authored().filter_map(drift).max_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((index, legs)) = worst.filter(|worst| worst.1 > FAR_IN_LEGS) {
        let message =
            format!("a foot is {:.0}% of a leg from where it is pinned; move it back, or unpin the feet", 100.0 * legs);
        problems.push(Problem::warning(format!("blendspace.poses[{index}]"), message));
    }
}
