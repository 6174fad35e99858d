//! A foot's sole, and how high it is above the ground in any pose.

use crate::{
    analysis::{
        body_plan::{Limb, Matrices, Reading},
        posed,
    },
    import::model::Model,
    runtime::pose::Skeleton,
};
use glam::{Quat, Vec3};
use std::f32::consts::TAU;

/// A foot is flat in this share of a clip's poses at least: those in which its ankle is lowest.
const FLAT_SHARE: f32 = 0.15;
/// The sine of the furthest that a bare skeleton's leg is spread at rest. Beyond, its foot is rolled with it.
const WIDEST_STANCE: f32 = 0.17;
/// As a share of a leg's length: a rest pose whose foot is this near to zero stands on the ground.
const ON_THE_GROUND: f32 = 0.15;
/// A sole's outline is found in this many directions around it, at each of these slopes below the level, in radians.
const SPOKES: u8 = 12;
const SLOPES: [f32; 5] = [-0.4, 0.3, 0.9, 1.3, 1.5];

/// A place that follows some joints: for each, the joint, the place in its space, and its weight.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Point(Vec<(usize, Vec3, f32)>);

impl Point {
    fn on(joint: usize, offset: Vec3) -> Self {
        Self(vec![(joint, offset, 1.0)])
    }

    pub fn at(&self, pose: &Matrices) -> Vec3 {
        self.0.iter().map(|&(joint, offset, weight)| pose[joint].transform_point3(offset) * weight).sum()
    }

    fn main_joint(&self) -> Option<usize> {
        self.0.iter().max_by(|a, b| a.2.total_cmp(&b.2)).map(|&(joint, ..)| joint)
    }
}

/// A point of a foot, and the height that it has when it is on the ground.
#[derive(Debug)]
pub(super) struct Support {
    pub point: Point,
    pub lowest: f32,
}

#[derive(Debug)]
pub(super) struct Foot {
    pub leg: Limb,
    /// The thigh and the shin together.
    pub leg_length: f32,
    /// The end of the shin.
    pub ankle: Support,
    /// What it pushes off from.
    pub ball: Point,
    /// From the heel to the ball.
    sole: Vec<Support>,
    pub toes: Vec<Support>,
}

impl Foot {
    pub fn of(model: &Model, reading: &Reading, linked: &Skeleton, leg: &Limb) -> Self {
        let built = [reading.rest.clone().unwrap_or_else(|| posed(&model.skeleton, None, 0.0))];
        let place = |joint: usize| Vec3::from(built[0][joint].translation);
        let ankle = leg.end.map_or_else(|| shin_end(reading, leg, &built[0]), |end| Point::on(end, Vec3::ZERO));
        let ball = leg.toe.map_or(ankle.clone(), |toe| Point::on(toe, Vec3::ZERO));
        let leg_length = place(leg.upper).distance(place(leg.middle)) + place(leg.middle).distance(ankle.at(&built[0]));
        let outline = outline(model, linked, leg, &built[0]);

        // A rest pose may float, or have its hips at the origin. The clips then show where the ground is.
        let lowest_in =
            |pose: &Matrices| outline.iter().chain([&ball]).map(|point| point.at(pose).y).fold(f32::INFINITY, f32::min);
        let rests_on_the_ground = reading.rest.is_some() && lowest_in(&built[0]).abs() < ON_THE_GROUND * leg_length;
        let mut standing = lowest_poses(reading, leg);
        if rests_on_the_ground || standing.is_empty() {
            standing = built.iter().collect();
        }
        let mean = |height: &dyn Fn(&Matrices) -> f32| {
            standing.iter().map(|pose| height(pose)).sum::<f32>() / standing.len() as f32
        };
        let ground = mean(&lowest_in);
        let joint = |point: &Point| Support { lowest: mean(&|pose| point.at(pose).y), point: point.clone() };
        let (mut sole, mut toes) = (vec![joint(&ankle), joint(&ball)], Vec::new());
        for point in &outline {
            let is_toe = leg.toe.zip(point.main_joint()).is_some_and(|(toe, own)| linked.carries(toe, own));
            let supports = if is_toe { &mut toes } else { &mut sole };
            supports.push(Support { point: point.clone(), lowest: ground });
        }
        let below_toe = leg.toe.into_iter().flat_map(|toe| linked.subtree(toe).skip(1));
        toes.extend(below_toe.map(|tip| joint(&Point::on(tip, Vec3::ZERO))));
        Self { leg: leg.clone(), leg_length, ankle: joint(&ankle), ball, sole, toes }
    }

    /// How far it is above the ground, toes aside.
    pub fn height(&self, pose: &Matrices) -> f32 {
        self.sole.iter().map(|support| support.height(pose)).fold(f32::INFINITY, f32::min)
    }
}

impl Support {
    pub fn height(&self, pose: &Matrices) -> f32 {
        self.point.at(pose).y - self.lowest
    }
}

/// The poses in which a foot is flat on the ground: the rest, or else some of the clips'.
pub(super) fn flat_poses<'a>(model: &Model, reading: &'a Reading, leg: &Limb) -> Vec<&'a Matrices> {
    let is_flat = |rest: &&Matrices| {
        let place = &|joint: usize| Vec3::from(rest[joint].translation);
        let across = Vec3::Y.cross(reading.plan.forward(place));
        let spread = (place(leg.middle) - place(leg.upper)).normalize_or_zero().dot(across).abs();
        !model.parts.is_empty() || reading.motion.is_empty() || spread < WIDEST_STANCE
    };
    reading.rest.as_ref().filter(is_flat).map_or_else(|| lowest_poses(reading, leg), |rest| vec![rest])
}

/// Of the clips' poses in which the ankle is lowest, the half in which the toe is.
fn lowest_poses<'a>(reading: &'a Reading, leg: &Limb) -> Vec<&'a Matrices> {
    let mut poses: Vec<&Matrices> = reading.motion.iter().collect();
    for (joint, share) in [(leg.end.unwrap_or(leg.middle), FLAT_SHARE), (leg.last(), 0.5)] {
        poses.sort_by(|a, b| a[joint].translation.y.total_cmp(&b[joint].translation.y));
        poses.truncate((poses.len() as f32 * share).ceil() as usize);
    }
    poses
}

/// Where a shin that has no ankle ends: as far down as its mesh goes, or as the thigh is long.
fn shin_end(reading: &Reading, leg: &Limb, built: &Matrices) -> Point {
    let thigh = built[leg.middle]
        .inverse()
        .transform_vector3((built[leg.middle].translation - built[leg.upper].translation).into());
    let along = thigh.normalize_or_zero();
    let by_mesh = reading.vertices[leg.middle].iter().map(|vertex| vertex.dot(along)).reduce(f32::max);
    Point::on(leg.middle, by_mesh.map_or(thigh, |length| along * length))
}

/// The vertices of a foot that can be its lowest, for each of its joints.
fn outline(model: &Model, linked: &Skeleton, leg: &Limb, built: &Matrices) -> Vec<Point> {
    let joints: Vec<usize> = linked.subtree(leg.end.unwrap_or(leg.middle)).collect();
    let mut by_joint: Vec<Vec<(Vec3, Point)>> = vec![Vec::new(); joints.len()];
    for part in model.parts.iter().filter(|part| part.skin.is_some() || joints.contains(&part.node)) {
        for (vertex, &position) in part.mesh.positions.iter().enumerate() {
            let point = match part.skin.map(|skin| &model.skins[skin]) {
                None => Point::on(part.node, part.node_from_mesh.transform_point3(position)),
                Some(skin) => {
                    let influences = part.mesh.influences_of(vertex).iter().filter(|influence| influence.weight > 0.0);
                    let on_slot = |slot: usize, weight| {
                        (skin.joints[slot], skin.joint_from_mesh[slot].transform_point3(position), weight)
                    };
                    Point(influences.map(|influence| on_slot(influence.slot.into(), influence.weight)).collect())
                }
            };
            if let Some(index) = joints.iter().position(|&joint| Some(joint) == point.main_joint()) {
                by_joint[index].push((point.at(built), point));
            }
        }
    }
    let mut outline: Vec<Point> = Vec::new();
    for direction in outward_and_down() {
        for points in &by_joint {
            let furthest = points.iter().max_by(|a, b| a.0.dot(direction).total_cmp(&b.0.dot(direction)));
            outline.extend(furthest.map(|(_, point)| point).filter(|point| !outline.contains(point)).cloned());
        }
    }
    outline
}

fn outward_and_down() -> impl Iterator<Item = Vec3> {
    let spoke = |index: u8| Quat::from_rotation_y(TAU * f32::from(index) / f32::from(SPOKES));
    (0..SPOKES).flat_map(move |index| SLOPES.map(|slope| spoke(index) * Quat::from_rotation_x(slope) * Vec3::Z))
}
