//! What a measurement warns of.

use super::{Gait, Leg};
use crate::runtime::pose::Skeleton;
use glam::Vec2;

/// Two speeds that differ by more than this share make the feet slide enough to warn of.
const DISAGREEMENT: f32 = 0.22;

pub const SHORT_LOOP: &str =
    "it ends a few keys before the pose that it starts in, so it jumps as it loops; export it with its last keys";

pub fn several_walk(count: usize) -> String {
    format!(
        "{count} characters walk in it, and the first is measured; for another, name its feet in the Locomotion tab"
    )
}

/// Why a clip that walks has no speed.
pub fn surprise(gait: &Gait) -> Option<String> {
    gait.no_speed.as_ref().filter(|cause| cause.is_surprising()).map(ToString::to_string)
}

pub fn all(gait: &Gait, skeleton: &Skeleton) -> Vec<String> {
    let mut warnings = Vec::from_iter(surprise(gait));
    if let Some(fit) = gait.velocity.and(gait.feet_velocity) {
        warnings.extend(feet_disagree(&gait.legs, fit, skeleton));
        warnings.extend(gait.root_velocity.and_then(|root| root_disagrees(root, fit)));
    }
    warnings
}

fn feet_disagree(legs: &[Leg], fit: Vec2, skeleton: &Skeleton) -> Option<String> {
    let slowest = legs.iter().map(|leg| leg.speed).fold(f32::INFINITY, f32::min);
    let fastest = legs.iter().map(|leg| leg.speed).fold(0.0, f32::max);
    (fastest - slowest > DISAGREEMENT * fit.length()).then(|| {
        let speeds: Vec<String> =
            legs.iter().map(|leg| format!("{} {:.3}", skeleton.joints()[leg.foot].name, leg.speed)).collect();
        format!("its feet disagree ({} m/s), so some will slide at any speed; lock them", speeds.join(", "))
    })
}

fn root_disagrees(root: Vec2, fit: Vec2) -> Option<String> {
    (root.distance(fit) > DISAGREEMENT * root.length()).then(|| {
        format!(
            "its root goes at {:.3} m/s and its feet at {:.3}, so they slide; lock them",
            root.length(),
            fit.length()
        )
    })
}
