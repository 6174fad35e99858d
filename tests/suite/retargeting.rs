//! Clips on bodies that they were not made for.

use crate::support::{
    Folder,
    gltf::Gltf,
    mentions,
    motion::{Played, load, lowest_vertex, scrambled},
    near, shared,
};
use animtune::{
    analysis::posed,
    assets::{Asset, ModelRef, RUNNER},
    export::glb,
    glam::{Affine3A, Quat, Vec3, Vec3Swizzles},
    import::model::Model,
    preset::{Attachment, JointPair, RestTurn, Retargeting, Staging},
    runtime::pose::{Clip, Interpolation, Joint, Pose, Skeleton, Track, Transform},
};
use serde_json::json;
use std::path::PathBuf;

const SPANS: usize = 97;

/// A file, and its left hip, knee, ankle, shoulder, elbow and wrist. `*` stands for what says left or right.
#[derive(Clone, Copy)]
struct Known(&'static str, [&'static str; 6], [&'static str; 2]);

const DOT_L: [&str; 2] = ["L", "R"];
const WORDS: [&str; 2] = ["Left", "Right"];
const LETTER: [&str; 2] = ["l", "r"];
const CMU: [&str; 6] = ["*femur", "*tibia", "*foot", "*humerus", "*radius", "*wrist"];
const RIGIFY: [&str; 6] = ["thigh.*", "shin.*", "foot.*", "upper_arm.*", "forearm.*", "hand.*"];
const OWN: Known = Known(RUNNER, RIGIFY, DOT_L);
const MANNEQUIN: Known = Known(
    "gltf/mannequin.glb",
    ["DEF-thigh.*", "DEF-shin.*", "DEF-foot.*", "DEF-upper_arm.*", "DEF-forearm.*", "DEF-hand.*"],
    DOT_L,
);
const SOURCES: [(Known, &str); 4] = [
    (Known("bvh/cmu_02_01.bvh", CMU, LETTER), "cmu_02_01"),
    (Known("bvh/cmu_16_35.bvh", CMU, LETTER), "cmu_16_35"),
    (MANNEQUIN, "Walk_Loop"),
    (MANNEQUIN, "Jog_Fwd_Loop"),
];
const BODIES: [Known; 7] = [
    Known("rigs/kenney.glb", ["*UpLeg", "*Leg", "*Foot", "*Arm", "*ForeArm", "*Hand"], WORDS),
    Known("rigs/rigify_metarig.glb", RIGIFY, DOT_L),
    Known(
        "rigs/rocketbox_male_apose.fbx",
        ["Bip01 * Thigh", "Bip01 * Calf", "Bip01 * Foot", "Bip01 * UpperArm", "Bip01 * Forearm", "Bip01 * Hand"],
        DOT_L,
    ),
    Known("rigs/ue_names_male.glb", ["thigh_*", "calf_*", "foot_*", "upperarm_*", "lowerarm_*", "hand_*"], LETTER),
    Known(
        "rigs/vrm_names/mannequin.glb",
        ["*UpperLeg", "*LowerLeg", "*Foot", "*UpperArm", "*LowerArm", "*Hand"],
        ["left", "right"],
    ),
    Known("gltf/knight.glb", ["upperleg.*", "lowerleg.*", "foot.*", "upperarm.*", "lowerarm.*", "wrist.*"], LETTER),
    Known("fbx/pab_arnaud.fbx", ["*UpLeg", "*Leg", "*Foot", "*Arm", "*ForeArm", "*hand"], WORDS),
];

impl Known {
    fn path(self) -> PathBuf {
        if self.0 == RUNNER { RUNNER.into() } else { shared(&format!("corpus/{}", self.0)) }
    }

    /// The six joints of the left, and then of the right.
    fn joints(self, model: &Model) -> Vec<usize> {
        let names = self.2.into_iter().flat_map(|side| self.1.map(|name| name.replace('*', side)));
        let find =
            |name: String| model.skeleton.joints().iter().position(|joint| joint.name.eq_ignore_ascii_case(&name));
        names.map(|name| find(name).unwrap()).collect()
    }
}

#[derive(Debug, Default)]
struct Likeness {
    /// The worst of the eight bones' means.
    degrees: f32,
    sunk_cm: f32,
    /// Against the source's speed times the legs' ratio.
    speed_error: f32,
}

/// Each limb's bones at each frame, turned so that the hips face +Z on the whole; and the leg's length.
fn bones(played: &Played, joints: &[usize]) -> (Vec<Vec<Vec3>>, f32) {
    let paths: Vec<Vec<Vec3>> = joints.iter().map(|&joint| played.path(joint)).collect();
    let left: Vec3 = paths[0].iter().zip(&paths[6]).map(|(left, right)| left - right).sum();
    let turn = Quat::from_rotation_y(left.z.atan2(left.x));
    let bone = |from: usize| paths[from].iter().zip(&paths[from + 1]).map(|(a, b)| turn * (b - a)).collect();
    let bones: Vec<Vec<Vec3>> = [0, 1, 3, 4, 6, 7, 9, 10].map(bone).to_vec();
    let leg = [0, 1, 4, 5].map(|bone| bones[bone][0].length()).iter().sum::<f32>() / 2.0;
    (bones, leg)
}

fn likeness(source: (&Asset, &str, &[usize]), body: (&Asset, &str, &[usize])) -> Likeness {
    let [played_source, played] = [source, body].map(|(asset, clip, _)| Played::of(asset, clip, SPANS));
    let ((wanted, source_leg), (own, leg)) = (bones(&played_source, source.2), bones(&played, body.2));
    let mean_angle = |(wanted, own): (&Vec<Vec3>, &Vec<Vec3>)| {
        wanted.iter().zip(own).map(|(a, b)| a.angle_between(*b).to_degrees()).sum::<f32>() / own.len() as f32
    };
    let speed = |(asset, clip, _): (&Asset, &str, &[usize])| {
        asset.measured(asset.model.find_clip(clip).unwrap(), &Staging::default(), None).speed().unwrap()
    };
    let model = &body.0.model;
    let standing = lowest_vertex(model, &posed(&model.skeleton, None, 0.0));
    Likeness {
        degrees: wanted.iter().zip(&own).map(mean_angle).fold(0.0, f32::max),
        sunk_cm: 100.0 * (standing - played.lowest_vertex()),
        speed_error: (speed(body) / (speed(source) * leg / source_leg) - 1.0).abs(),
    }
}

impl Likeness {
    fn holds(&self) -> bool {
        self.degrees < 10.0 && self.sunk_cm < 1.0 && self.speed_error < 0.05
    }
}

/// The name that a source's clip has on the character.
fn attached_name(dressed: &Asset, source: &Asset, clip: &str) -> String {
    dressed.model.clips[dressed.own_clips + source.model.find_clip(clip).unwrap()].name().to_owned()
}

fn check_every_pair(scrambles: bool) {
    let folder = Folder::new();
    let (mut worst, mut failures) = (Likeness::default(), Vec::new());
    for (seed, (source, clip)) in (0..).zip(SOURCES) {
        let mut original = load(&[source.path()]);
        let source_joints = source.joints(&original.model);
        let mut source_path = source.path();
        if scrambles {
            source_path = folder.write("source.glb", scrambled(&original, &[clip], "s", seed));
            original = load(&[&source_path]);
        }
        for (number, body) in (1..).zip(BODIES) {
            let bare = load(&[body.path()]);
            let path = if scrambles {
                folder.write("body.glb", scrambled(&bare, &[], "b", 10 * number + seed))
            } else {
                body.path()
            };
            let dressed = load(&[&path, &source_path]);
            let name = attached_name(&dressed, &original, clip);
            let found = likeness((&original, clip, &source_joints), (&dressed, &name, &body.joints(&bare.model)));
            if !found.holds() {
                failures.push(format!("{clip} on {}: {found:?}", body.0));
            }
            worst.degrees = worst.degrees.max(found.degrees);
            worst.sunk_cm = worst.sunk_cm.max(found.sunk_cm);
            worst.speed_error = worst.speed_error.max(found.speed_error);
        }
    }
    println!("retargeting, at worst: {worst:?}");
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn walks_and_runs_go_onto_every_body() {
    check_every_pair(false);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn they_still_do_with_every_joint_renamed_and_turned() {
    check_every_pair(true);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn clips_of_the_characters_own_rig_are_copied_as_they_are() {
    for pair in [
        ["corpus/fbx/pab_arnaud.fbx", "corpus/fbx/pab_run.fbx"],
        ["corpus/fbx/pab_arnaud.fbx", "corpus/fbx/pab_locomotions.fbx"],
        ["corpus/rigs/vrm_names/mannequin.glb", "corpus/rigs/vrm_names/walk.glb"],
        ["corpus/rigs/vrm_names/mannequin.glb", "corpus/rigs/vrm_names/idle.glb"],
        ["faults/models/small_hero.glb", "faults/models/walk_root_motion.glb"],
        ["faults/models/hero.glb", "faults/models/clip_only_walk.fbx"],
        ["corpus/bvh/cmu_02_01.bvh", "corpus/bvh/cmu_02_03.bvh"],
        ["corpus/gltf/knight.glb", "corpus/gltf/knight.glb"],
    ] {
        assert!(!load(&pair.map(shared)).attached[0].is_retargeted, "{pair:?}");
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn other_axes_and_a_vrm_animation_give_an_upright_walk() {
    let figure = |file: &str| shared(&format!("faults/models/{file}"));
    for (body, clips, head) in [("hero.glb", "walk_other_axes.glb", "Head"), ("avatar.vrm", "walk.vrma", "J_Bip_daeh")]
    {
        let dressed = load(&[figure(body), figure(clips)]);
        assert_eq!(dressed.model.warnings, [""; 0]);
        near(dressed.measured(0, &Staging::default(), None).speed().unwrap(), 1.2, 0.03 * 1.2);
        assert!(Played::of(&dressed, "0", 20).path_of(head).iter().all(|head| head.y > 1.3));
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn an_animals_walk_goes_onto_another_and_not_onto_a_biped() {
    let [fox, wolf, man] =
        ["gltf/fox.glb", "gltf/quadruped.glb", "rigs/kenney.glb"].map(|file| shared(&format!("corpus/{file}")));
    for (body, source) in [(&fox, &wolf), (&wolf, &fox)] {
        let (dressed, original) = (load(&[body, source]), load(&[source]));
        let walk = original.model.clips[original.likely_moving_clip().unwrap()].name();
        let name = attached_name(&dressed, &original, walk);
        let gait = dressed.measured(dressed.model.find_clip(&name).unwrap(), &Staging::default(), None);
        assert!(gait.legs.len() == 4 && gait.velocity.unwrap().y > 0.2, "{gait:?}");
        let floor = lowest_vertex(&dressed.model, &posed(&dressed.model.skeleton, None, 0.0)) * dressed.likely_unit();
        near(Played::of(&dressed, &name, SPANS).lowest_vertex(), floor.into(), 0.01);
    }
    let refused = load(&[&man, &fox]).model;
    assert!(refused.clips.is_empty());
    mentions(refused.warnings.concat(), &["fox.glb is not attached", "stands on 4 legs, and the character on 2"]);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn fingers_curl_as_the_sources_do() {
    let (source, dressed) = (load(&[MANNEQUIN.path()]), load(&[BODIES[3].path(), MANNEQUIN.path()]));
    let direction = |asset: &Asset, from: &str, to: &str| {
        let played = Played::of(asset, "Pistol_Aim_Neutral", 1);
        played.path_of(to)[0] - played.path_of(from)[0]
    };
    for finger in ["index", "middle", "pinky"] {
        let wanted = direction(&source, &format!("DEF-f_{finger}.02.R"), &format!("DEF-f_{finger}.03.R"));
        let own = direction(&dressed, &format!("{finger}_02_r"), &format!("{finger}_03_r"));
        near(own.angle_between(wanted).to_degrees(), 0.0, 1.0);
    }
}

fn runner_joints() -> Vec<usize> {
    OWN.joints(&load(&[RUNNER]).model)
}

/// How the runner's jog plays on a copy of the runner, from a file that `change` has made of it.
fn jog_from(change: impl Fn(&Asset) -> Vec<u8>) -> (Asset, Likeness) {
    let (folder, runner) = (Folder::new(), load(&[RUNNER]));
    let dressed = load(&[RUNNER.into(), folder.write("other.glb", change(&runner))]);
    assert!(dressed.attached[0].is_retargeted);
    let found = likeness((&runner, "jog", &runner_joints()), (&dressed, "other", &runner_joints()));
    (dressed, found)
}

#[test]
fn other_names_and_axes_change_nothing() {
    let (dressed, found) = jog_from(|runner| scrambled(runner, &["jog"], "bone", 3));
    assert!(found.degrees < 1.0 && found.sunk_cm < 0.5 && found.speed_error < 0.01, "{found:?}");
    assert_eq!(dressed.model.warnings, [""; 0]);
}

/// The runner's jog with no mesh, on a skeleton whose every bone lies along X at rest.
fn with_no_body_pose(runner: &Asset) -> Vec<u8> {
    let (skeleton, played) = (&runner.model.skeleton, Played::of(runner, "jog", 60));
    let body: Vec<usize> = (0..skeleton.joints().len())
        .filter(|&joint| runner.model.parts.iter().all(|part| part.node != joint))
        .collect();
    let first_child = |joint: usize| body.iter().find(|&&child| skeleton.joints()[child].parent == Some(joint));
    let axes = |joint: usize| {
        let bone = first_child(joint).map_or(Vec3::X, |&child| skeleton.joints()[child].rest.translation);
        Affine3A::from_quat(Quat::from_rotation_arc(Vec3::X, bone.normalize()))
    };
    let local = |frame: &[Affine3A], joint: usize| {
        let parent = skeleton.joints()[joint].parent.map_or(Affine3A::IDENTITY, |parent| frame[parent] * axes(parent));
        (parent.inverse() * frame[joint] * axes(joint)).to_scale_rotation_translation()
    };
    let times: Vec<f32> = (0..=60).map(|frame| played.seconds * frame as f32 / 60.0).collect();
    let (mut joints, mut tracks) = (Vec::new(), Vec::new());
    for (index, &joint) in body.iter().enumerate() {
        let (turns, places): (Vec<_>, Vec<_>) =
            played.frames.iter().map(|frame| local(frame, joint)).map(|own| (own.1, own.2)).unzip();
        let parent = body.iter().position(|&above| Some(above) == skeleton.joints()[joint].parent);
        joints.push(Joint::new(format!("j{index}"), parent, Transform::from_translation(places[0])));
        tracks.push(Track::rotation(index, Interpolation::Linear, &times, &turns).unwrap());
        tracks.push(Track::translation(index, Interpolation::Linear, &times, &places).unwrap());
    }
    let clips = vec![Clip::new("jog", played.seconds, tracks).unwrap()];
    glb::write(&Model { skeleton: Skeleton::new(joints).unwrap(), clips, ..Model::empty() })
}

#[test]
fn a_zero_pose_that_is_no_body_pose_is_not_trusted() {
    let (dressed, found) = jog_from(with_no_body_pose);
    assert!(found.holds(), "{found:?}");
    let heads = ["jog", "other"].map(|clip| Played::of(&dressed, clip, 20).path_of("head"));
    assert!(
        heads[0]
            .iter()
            .zip(&heads[1])
            .all(|(own, copied)| (own.y - copied.y).abs() < 0.03 && own.xz().distance(copied.xz()) < 0.1)
    );
}

/// The runner with a joint halfway along each of these joints' bones.
fn with_halfway_joints(children: &[&str]) -> Model {
    let mut model = Model { source: None, clips: Vec::new(), ..load(&[RUNNER]).model };
    let mut joints = model.skeleton.joints().to_vec();
    for name in children {
        let child = model.skeleton.find(name).unwrap();
        joints[child].rest.translation /= 2.0;
        joints.push(Joint::new(
            format!("extra{child}"),
            joints[child].parent,
            Transform::from_translation(joints[child].rest.translation),
        ));
        joints[child].parent = Some(joints.len() - 1);
    }
    model.skeleton = Skeleton::new(joints).unwrap();
    model
}

#[test]
fn twist_joints_and_a_longer_spine_are_allowed_for() {
    let folder = Folder::new();
    let split = ["forearm.L", "forearm.R", "hand.L", "hand.R", "shin.L", "shin.R", "foot.L", "foot.R", "chest", "head"];
    let body = scrambled(&Asset::new(with_halfway_joints(&split)), &[], "b", 5);
    let (runner, dressed) = (load(&[RUNNER]), load(&[folder.write("body.glb", body), RUNNER.into()]));
    let found = likeness((&runner, "run", &runner_joints()), (&dressed, "run", &runner_joints()));
    assert!(found.degrees < 1.0 && found.holds(), "{found:?}");
    let head = runner.model.skeleton.find("head").unwrap();
    let heads = [&runner, &dressed].map(|asset| Played::of(asset, "run", 20).path(head));
    assert!(heads[0].iter().zip(&heads[1]).all(|(own, copied)| own.distance(*copied) < 0.02));
}

#[test]
fn pairs_and_the_rest_pose_can_be_corrected() {
    let (folder, runner) = (Folder::new(), load(&[RUNNER]));
    let file = folder.write("other.glb", scrambled(&runner, &["idle"], "bone", 1)).to_str().unwrap().to_owned();
    let corrected = |correct: &dyn Fn(&mut Attachment)| {
        let mut reference = ModelRef::from_files([RUNNER.to_owned(), file.clone()]);
        let mut attachment = Attachment::default();
        attachment.file = file.clone();
        correct(&mut attachment);
        reference.workshop.attachments.push(attachment);
        Asset::load(&reference).unwrap()
    };
    let upper_arm = |asset: &Asset, clip: &str| {
        let played = Played::of(asset, clip, 1);
        played.path_of("forearm.L")[0] - played.path_of("upper_arm.L")[0]
    };

    let mut turn = RestTurn::default();
    (turn.joint, turn.z) = ("upper_arm.L".to_owned(), 20.0);
    let raised = corrected(&|attachment| attachment.rest.push(turn.clone()));
    near(upper_arm(&raised, "other").angle_between(upper_arm(&runner, "idle")).to_degrees(), 20.0, 0.5);
    assert!(upper_arm(&raised, "other").x > upper_arm(&runner, "idle").x);

    let mut pair = JointPair::default();
    pair.joint = "forearm.L".to_owned();
    let unpaired = corrected(&|attachment| attachment.pairs.push(pair.clone())).model;
    let mut pose = Pose::rest(&unpaired.skeleton);
    unpaired.clips.last().unwrap().sample(0.3, &mut pose);
    let elbow = unpaired.skeleton.find("forearm.L").unwrap();
    assert_eq!(pose.local(elbow), unpaired.skeleton.joints()[elbow].rest);

    pair.source = "bone_12x".to_owned();
    mentions(
        corrected(&|attachment| attachment.pairs.push(pair.clone())).model.warnings.concat(),
        &["no joint \"bone_12x\""],
    );
    let by_name = corrected(&|attachment| attachment.retarget = Retargeting::Never).model;
    mentions(by_name.warnings.concat(), &["none of its joints"]);
}

#[test]
fn what_cannot_be_mapped_is_refused_with_the_cause() {
    let swing = [(1, "rotation", "LINEAR", &[0.0, 1.0][..], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0][..])];
    let crane = Gltf::new(json!([{ "name": "mast", "children": [1] }, { "name": "jib" }])).clip("swing", &swing);
    let folder = Folder::new();
    let model = load(&[RUNNER.into(), folder.write("crane.gltf", crane.text())]).model;
    assert_eq!(model.clips.len(), load(&[RUNNER]).model.clips.len());
    mentions(model.warnings.concat(), &["is not attached", "no pair of legs was found in its skeleton"]);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn legs_are_told_from_arms_and_counted_on_unusual_bodies() {
    let knees = |file: &str| {
        let asset = Asset::load(&ModelRef::new(shared(&format!("corpus/{file}")).to_str().unwrap())).unwrap();
        let legs = &asset.rig().plan.as_ref().unwrap().legs;
        legs.iter().map(|[left, _]| asset.model.skeleton.joints()[left.middle].name.clone()).collect::<Vec<_>>()
    };
    assert_eq!(knees("gltf/robot_expressive.glb"), ["LowerLeg.L"]);
    assert_eq!(knees("gltf/quadruped.glb"), ["Back_Leg_Lower_L", "Front_Leg_Lower_L"]);
    let legs: Vec<String> = knees("gltf/spider.glb").iter().map(|knee| knee.replace(char::is_numeric, "")).collect();
    assert_eq!(legs, ["leg_d__l", "leg_c__l", "leg_b__l", "leg_a__l"]);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn what_cannot_be_mapped_is_refused_and_a_swim_has_no_speed_by_its_hands() {
    let folder = Folder::new();
    let onto = |clip: &str, model: &str| {
        let [source, model] = ["corpus/gltf/mannequin.glb", model].map(|file| shared(file).display().to_string());
        folder.run(&["clip", &source, "--clip", clip, "--onto", &model, "-o", "made.glb"])
    };
    onto("Walk_Loop", "corpus/gltf/spider.glb").fails(1, &["on 2 legs", "on 8"]);
    onto("Walk_Loop", "faults/models/peg_legs.glb").fails(1, &["not attached"]);
    mentions(onto("Swim_Fwd_Loop", "corpus/rigs/ue_names_male.glb").ok().out, &["no speed"]);
}
