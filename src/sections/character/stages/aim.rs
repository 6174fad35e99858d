//! Finds the joints that a character aims with, and makes an aim section of the clips that hold a weapon up.

use super::named;
use crate::{
    analysis::body_plan::{BodyPlan, Limb},
    assets::{Asset, GAIT_WORDS},
    clips::poser::Poser,
    import::model::Part,
    math::rounding::to_places,
    preset::{Aim, AimMapping, CharacterAim, ClipPose, GridPose, Muzzle, Preset, Section, Staging, SweepKind},
    runtime::pose::{Pose, Skeleton},
    sections::aim::edits,
};
use glam::{Vec2, Vec3};

/// In degrees: a clip whose barrel turns through less than this raises a weapon, and is no sweep.
const LEAST_SWEEP: f64 = 100.0;
/// Such a clip holds its weapon up by this share of its length.
const HELD_SHARE: f32 = 0.9;
/// As a share of an arm's length: hands that are nearer than this hold one weapon.
const BOTH_HANDS: f32 = 0.75;
/// As shares of an arm's length: a hand that holds a weapon is no further below its shoulder, and no nearer ahead of it.
const LOWEST_HOLD: f32 = 0.6;
const NEAREST_HOLD: f32 = 0.3;
/// In degrees: two poses that aim nearer to each other than this are one place of a grid.
const SAME_DIRECTION: f32 = 5.0;
/// As a share of an arm's length: where no clip shows the weapon, its muzzle is this far beyond the wrist.
const USUAL_BARREL: f32 = 0.5;

/// As a share of its length: a prop that is no wider than this points somewhere, as a sword does and a shield does not.
const WIDEST_PROP: f32 = 0.4;
/// In degrees: a pose that holds the prop further than this from ahead was made for another weapon.
const PROP_OFF_AIM: f32 = 45.0;

const WEAPON_WORDS: [&str; 5] = ["muzzle", "gun", "weapon", "rifle", "pistol"];

/// The clips of the aim that the character plays.
pub fn clips(preset: &Preset) -> Vec<String> {
    let mut clips = Vec::new();
    if let Some(aim) = preset.played_aim() {
        match aim.kind {
            SweepKind::Clip => clips.push(aim.clip.clone()),
            SweepKind::Poses => clips.extend(aim.poses.iter().map(|pose| pose.clip.clone())),
        }
    }
    clips.extend(preset.character.iter().flat_map(|character| &character.aim.grid).map(|own| own.pose.clip.clone()));
    clips
}

/// Leaves alone an aim section that is there, and any joints that have been named.
pub(super) fn fill_in(preset: &mut Preset, asset: &Asset) {
    let (reference, Some(plan)) = (preset.model(Section::Character), &asset.rig().plan) else { return };
    let Some(character) = &mut preset.character else { return };
    let staging = &character.authoring.staging;
    let is_new = preset.aim.is_none() && character.aim.muzzle.joint.is_empty() && plan.arms.is_some();
    if is_new {
        let mut section = edits::for_model(&reference, asset);
        section.authoring.staging = staging.clone();
        preset.aim = with_held_weapon(section, asset, plan);
        character.aim.grid = preset.aim.as_ref().map(|section| grid(section, asset)).unwrap_or_default();
        let is_armed = weapon_joint(&asset.model.skeleton, plan).is_some() || held_prop(asset, staging).is_some();
        if preset.aim.is_none() && is_armed {
            character.aim.muzzle = pointed_muzzle(asset, staging).unwrap_or_default();
        }
    }
    if is_new || (character.aim.neck.is_empty() && character.aim.spine.is_empty()) {
        let section = preset.aim.as_ref().filter(|section| section.model().file == reference.file);
        find_joints(&mut character.aim, section, asset);
    }
}

/// Names the spine, the neck and the arms from the skeleton's shape, and from how `section` holds its weapon.
pub fn find_joints(aim: &mut CharacterAim, section: Option<&Aim>, asset: &Asset) {
    let (skeleton, Some(plan)) = (&asset.model.skeleton, &asset.rig().plan) else { return };
    let names = |joints: &[usize]| -> Vec<String> {
        // A rig's loose joints do not turn with one another.
        let is_a_chain = joints.windows(2).all(|pair| skeleton.carries(pair[0], pair[1]));
        joints.iter().filter(|_| is_a_chain).map(|&joint| skeleton.joints()[joint].name.clone()).collect()
    };
    let trunk = &plan.trunk;
    aim.spine = if plan.is_biped() { names(&trunk.spine) } else { Vec::new() };
    aim.neck = names(&[&trunk.neck, trunk.head.as_slice()].concat());
    aim.weapon_arm.clear();
    aim.second_arm.clear();
    let muzzle =
        section.map(|section| &section.muzzle).filter(|muzzle| !muzzle.joint.is_empty()).unwrap_or(&aim.muzzle);
    let Some((muzzle, [left, right])) = skeleton.find(&muzzle.joint).zip(plan.arms.as_ref()) else { return };
    let holds = |arm: &Limb| arm.end.is_some_and(|wrist| skeleton.carries(wrist, muzzle));
    let Some([own, other]) = [[right, left], [left, right]].into_iter().find(|[own, _]| holds(own)) else { return };
    aim.weapon_arm = names(&own.joints().collect::<Vec<_>>());
    if section.is_some_and(|section| holds_with_both_hands(&level_pose(section, asset), plan, other)) {
        aim.second_arm = names(&other.joints().collect::<Vec<_>>());
    }
}

/// The barrel of a character with no clip that aims: what it holds, or else its arm.
pub fn pointed_muzzle(asset: &Asset, staging: &Staging) -> Option<Muzzle> {
    held_prop(asset, staging).or_else(|| muzzle_along_the_arm(asset))
}

/// The tip of the first long, rigid mesh that a hand carries. The right hand comes first.
fn held_prop(asset: &Asset, staging: &Staging) -> Option<Muzzle> {
    let (model, rig) = (&asset.model, asset.rig());
    let name = |joint: usize| &model.skeleton.joints()[joint].name;
    for arm in rig.plan.as_ref()?.arms.as_ref()?.iter().rev() {
        let Some(wrist) = arm.end else { continue };
        let arm_length = rig.t_pose[wrist].translation.distance(rig.t_pose[arm.upper].translation);
        let is_held =
            |part: &&Part| model.skeleton.carries(wrist, part.node) && !staging.hidden_parts.contains(name(part.node));
        for part in model.parts.iter().filter(is_held) {
            let Some(model_from_mesh) = part.rigid_matrix(&rig.t_pose) else { continue };
            let points: Vec<Vec3> =
                part.mesh.positions.iter().map(|&point| model_from_mesh.transform_point3(point)).collect();
            let Some([butt, tip]) = long_axis(&points, rig.t_pose[wrist].translation.into()) else { continue };
            if butt.distance(tip) > arm_length {
                // A clip may turn the joints between the wrist and the prop.
                let parent = model.skeleton.joints()[part.node].parent.filter(|_| part.node != wrist);
                let holder = parent.unwrap_or(wrist);
                let holder_from_model = rig.t_pose[holder].inverse();
                return Some(Muzzle {
                    joint: name(holder).clone(),
                    offset: holder_from_model.transform_point3(tip).into(),
                    direction: holder_from_model.transform_vector3(tip - butt).try_normalize()?.into(),
                    ..Muzzle::default()
                });
            }
        }
    }
    None
}

/// The two ends of a long, thin shape. The one that is further from `hand` is the second.
fn long_axis(points: &[Vec3], hand: Vec3) -> Option<[Vec3; 2]> {
    let furthest_from =
        |from: Vec3| points.iter().copied().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
    let tip = furthest_from(hand)?;
    let butt = furthest_from(tip)?;
    let along = (tip - butt).try_normalize()?;
    let half_width =
        points.iter().map(|&point| (point - butt).reject_from_normalized(along).length()).fold(0.0, f32::max);
    (2.0 * half_width <= WIDEST_PROP * butt.distance(tip)).then_some([butt, tip])
}

/// A barrel that goes on from the right forearm.
fn muzzle_along_the_arm(asset: &Asset) -> Option<Muzzle> {
    let (skeleton, rig) = (&asset.model.skeleton, asset.rig());
    let plan = rig.plan.as_ref()?;
    let arms = plan.arms.as_ref()?;
    let weapon = weapon_joint(skeleton, plan);
    let arm =
        arms.iter().find(|arm| weapon.is_some_and(|weapon| skeleton.carries(arm.upper, weapon))).unwrap_or(&arms[1]);
    let wrist = arm.end?;
    let reach = rig.t_pose[wrist].translation - rig.t_pose[arm.upper].translation;
    let along = rig.t_pose[wrist].inverse().transform_vector3(reach.into());
    Some(Muzzle {
        joint: skeleton.joints()[wrist].name.clone(),
        offset: (USUAL_BARREL * along).into(),
        direction: along.try_normalize()?.into(),
        ..Muzzle::default()
    })
}

fn weapon_joint(skeleton: &Skeleton, plan: &BodyPlan) -> Option<usize> {
    let is_a_weapon =
        |joint: &usize| WEAPON_WORDS.iter().any(|word| skeleton.joints()[*joint].name.to_lowercase().contains(word));
    plan.arms
        .iter()
        .flatten()
        .rev()
        .filter_map(|arm| arm.end)
        .flat_map(|wrist| skeleton.subtree(wrist))
        .find(is_a_weapon)
}

/// The section, if it has a sweep; or else with the one pose of a clip that holds a weapon up, by both hands if any does.
fn with_held_weapon(mut section: Aim, asset: &Asset, plan: &BodyPlan) -> Option<Aim> {
    let swept =
        section.table.first().zip(section.table.last()).map_or(0.0, |(first, last)| last.degrees - first.degrees);
    if section.has_sweep() && (section.kind == SweepKind::Poses || swept >= LEAST_SWEEP) {
        if let [first, .., last] = &section.table[..] {
            section.arc_from = first.degrees.ceil().clamp(0.0, 90.0);
            section.arc_to = last.degrees.floor().clamp(90.0, 180.0);
        }
        return Some(section);
    }
    let mut clips = named(asset, &["aim"], &[&GAIT_WORDS[..], &["straf", "crouch", "left", "right"]].concat());
    if clips.is_empty() {
        let is_an_idle = |clip: &usize| asset.model.clips[*clip].name().to_lowercase().contains("idle");
        clips = named(asset, &WEAPON_WORDS, &["crouch"]).into_iter().filter(is_an_idle).collect();
    }
    let apart = |pose: &ClipPose| hands_apart(&poser_at(asset, &section.authoring.staging, pose), plan);
    let suits_the_prop = |pose: &ClipPose| {
        let Some(prop) = held_prop(asset, &section.authoring.staging) else { return true };
        let poser = poser_at(asset, &section.authoring.staging, pose);
        let Some(holder) = poser.skeleton.find(&prop.joint) else { return true };
        let along = poser.matrix(holder).transform_vector3(prop.direction.to_vec3());
        along.angle_between(Vec3::Z).to_degrees() < PROP_OFF_AIM
    };
    let poses = clips.into_iter().map(|clip| held_pose(asset, clip)).filter(suits_the_prop);
    let pose = poses.min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
    hold(&mut section, asset, pose);
    Some(section)
}

/// Has the character hold its weapon as a clip does. With no clip, it points what it holds.
pub fn set_weapon_pose(preset: &mut Preset, asset: &Asset, clip: &str) {
    let reference = preset.model(Section::Character);
    let Some(character) = &mut preset.character else { return };
    let staging = &character.authoring.staging;
    preset.aim = asset.model.clip_index(clip).map(|clip| {
        let mut section = preset.aim.take().unwrap_or_else(|| edits::for_model(&reference, asset));
        section.authoring.staging = staging.clone();
        hold(&mut section, asset, held_pose(asset, clip));
        section
    });
    character.aim.grid.clear();
    character.aim.muzzle = pointed_muzzle(asset, staging).filter(|_| preset.aim.is_none()).unwrap_or_default();
    find_joints(&mut character.aim, preset.aim.as_ref(), asset);
}

/// Makes the section's sweep one pose.
fn hold(section: &mut Aim, asset: &Asset, pose: ClipPose) {
    section.kind = SweepKind::Poses;
    section.poses = vec![pose; 3];
    section.clip.clear();
    section.table.clear();
    section.mapping = AimMapping::Linear;
    section.reversed = false;
    edits::use_whole_sweep(section, &asset.model);
    edits::level_muzzle(section, asset);
}

fn held_pose(asset: &Asset, clip: usize) -> ClipPose {
    let clip = &asset.model.clips[clip];
    ClipPose { clip: clip.name().to_owned(), time: to_places(HELD_SHARE * clip.duration(), 3), ..ClipPose::default() }
}

fn poser_at<'a>(asset: &'a Asset, staging: &Staging, moment: &ClipPose) -> Poser<'a> {
    let mut pose = Pose::rest(&asset.model.skeleton);
    if let Some(clip) = asset.model.clip_index(&moment.clip) {
        asset.model.clips[clip].sample(moment.time as f32, &mut pose);
    }
    asset.poser(staging, Some(pose))
}

/// The middle of a section's sweep.
fn level_pose<'a>(section: &Aim, asset: &'a Asset) -> Poser<'a> {
    let time = section.first_frame.midpoint(section.last_frame) / section.clip_fps;
    let of_the_clip = ClipPose { clip: section.clip.clone(), time, ..ClipPose::default() };
    let of_the_poses = section.poses.get(section.poses.len() / 2).filter(|_| section.kind == SweepKind::Poses);
    poser_at(asset, &section.authoring.staging, of_the_poses.unwrap_or(&of_the_clip))
}

/// A wide weapon has the hands far apart, but the `second` is held up, ahead of its shoulder.
fn holds_with_both_hands(poser: &Poser<'_>, plan: &BodyPlan, second: &Limb) -> bool {
    let [shoulder, elbow, wrist] = [second.upper, second.middle, second.last()].map(|joint| poser.position(joint));
    let reach = (wrist - shoulder) / (shoulder.distance(elbow) + elbow.distance(wrist));
    hands_apart(poser, plan) < BOTH_HANDS || (reach.y > -LOWEST_HOLD && reach.z > NEAREST_HOLD)
}

/// Between their nearest joints, as a share of an arm's length.
fn hands_apart(poser: &Poser<'_>, plan: &BodyPlan) -> f32 {
    let Some([left, right]) = &plan.arms else { return f32::INFINITY };
    let Some((left_wrist, right_wrist)) = left.end.zip(right.end) else { return f32::INFINITY };
    let [shoulder, elbow, wrist] = [left.upper, left.middle, left_wrist].map(|joint| poser.position(joint));
    let hand = |wrist: usize| poser.skeleton.subtree(wrist).map(|joint| poser.position(joint)).collect::<Vec<_>>();
    let (left_hand, right_hand) = (hand(left_wrist), hand(right_wrist));
    let gaps = left_hand.iter().flat_map(|left| right_hand.iter().map(|right| left.distance(*right)));
    gaps.fold(f32::INFINITY, f32::min) / (shoulder.distance(elbow) + elbow.distance(wrist))
}

/// A pose at the direction that its barrel points in.
pub fn grid_pose(section: &Aim, asset: &Asset, pose: ClipPose) -> GridPose {
    let poser = poser_at(asset, &section.authoring.staging, &pose);
    let barrel_of = |joint: usize| poser.matrix(joint).transform_vector3(section.muzzle.direction.to_vec3());
    let barrel = asset
        .model
        .skeleton
        .find(&section.muzzle.joint)
        .and_then(|joint| barrel_of(joint).try_normalize())
        .unwrap_or(Vec3::Z);
    let [yaw, pitch] =
        [barrel.x.atan2(barrel.z), barrel.y.clamp(-1.0, 1.0).asin()].map(|radians| to_places(radians.to_degrees(), 1));
    GridPose { pose, yaw, pitch, ..GridPose::default() }
}

/// Where some clips aim to the left and to the right, a grid of all that aim.
fn grid(section: &Aim, asset: &Asset) -> Vec<GridPose> {
    let clips = named(asset, &["aim"], &[&GAIT_WORDS[..], &["straf", "crouch", "turn", "sweep"]].concat());
    let goes_to = |side: &str| clips.iter().any(|&clip| asset.model.clips[clip].name().to_lowercase().contains(side));
    let mut grid: Vec<GridPose> = Vec::new();
    for &clip in clips.iter().filter(|_| goes_to("left") && goes_to("right")) {
        let pose = grid_pose(section, asset, held_pose(asset, clip));
        let place = |pose: &GridPose| Vec2::new(pose.yaw as f32, pose.pitch as f32);
        if grid.iter().all(|other| place(other).distance(place(&pose)) > SAME_DIRECTION) {
            grid.push(pose);
        }
    }
    grid
}
