//! The surfer example, its template, and posing.

use crate::support::*;
use animtune::{
    assets::{Asset, ModelRef, RUNNER, read_model},
    glam::{Quat, Vec3},
    preset::{Blendspace, Preset},
    runtime::{
        BlendspaceController, BlendspaceInput, BlendspaceOutput, BlendspaceRig, Controller,
        pose::{Joint, Pose, Skeleton},
    },
    sections::blendspace::edits,
};

fn example() -> Blendspace {
    Preset::from_json(include_str!("../../presets/blendspace.json")).unwrap().blendspace.unwrap()
}

/// Poses a space anywhere, by making every axis an unsmoothed input.
struct Probe<'a> {
    character: &'a Asset,
    controller: BlendspaceController,
    rig: BlendspaceRig,
}

impl<'a> Probe<'a> {
    fn new(character: &'a Asset, section: &Blendspace) -> Self {
        let (mut section, model) = (section.clone(), &character.model);
        section.pin_feet = false;
        let rig = BlendspaceRig::new(&section, &model.skeleton, &model.clips).unwrap();
        section.boost.axis.clear();
        section.axes.iter_mut().for_each(|axis| (axis.half_life, axis.rate_of) = (0.0, String::new()));
        Self { character, controller: BlendspaceController::new(&section).unwrap(), rig }
    }

    fn pose(&mut self, at: [f32; 4]) -> Pose {
        self.rig.apply(self.controller.step(&BlendspaceInput::new(&at), 0.0)).clone()
    }

    fn place(&mut self, at: [f32; 4], joint: &str) -> Vec3 {
        let skeleton = &self.character.model.skeleton;
        self.pose(at).model_matrix(skeleton, skeleton.find(joint).unwrap()).translation.into()
    }

    /// The furthest that any of these joints gets from its place, on a lattice of nine steps to an axis.
    fn drift(&mut self, joints: &[&str]) -> f32 {
        let places =
            (0..9_u16.pow(4)).map(|index| [1, 9, 81, 729].map(|stride| f32::from(index / stride % 9) / 4.0 - 1.0));
        let mut drift = |[lean, slope, delta, speed]: [f32; 4], joint| {
            self.place([lean, slope, delta, 8.0 + 4.0 * speed], joint).distance(self.place([0.0; 4], joint))
        };
        places
            .flat_map(|at| joints.iter().map(move |joint| (at, *joint)))
            .map(|(at, joint)| drift(at, joint))
            .fold(0.0, f32::max)
    }
}

/// Goes from one lean to the other in half a second, and gives the output at each frame for a second and a half.
fn carve(from: f32) -> Vec<BlendspaceOutput> {
    let mut controller = BlendspaceController::new(&example()).unwrap();
    let lean = |frame: u16| from * (1.0 - 2.0 * (f32::from(frame) / 120.0).min(1.0));
    (0..=360)
        .map(|frame| controller.step(&BlendspaceInput::new(&[lean(frame), 0.0, 4.0]), 1.0 / 240.0).clone())
        .collect()
}

#[test]
fn the_example_has_the_articles_layout() {
    let section = example();
    assert_eq!((section.poses.len(), section.poses.iter().filter(|pose| pose.at[2] != 0.0).count()), (30, 12));
    assert_eq!(BlendspaceController::new(&section).unwrap().poses().len(), 54);
    assert!(section.fidgets.list.iter().filter(|fidget| !fidget.boost).count() >= 4);
}

#[test]
fn crossing_the_middle_looks_different_in_each_direction() {
    let model = read_model(RUNNER).unwrap();
    let mut rig = BlendspaceRig::new(&example(), &model.skeleton, &model.clips).unwrap();
    let [rightward, leftward] = [-1.0, 1.0].map(|from| {
        let middle = carve(from).into_iter().min_by(|a, b| a.axes[0].abs().total_cmp(&b.axes[0].abs())).unwrap();
        assert!(middle.axes[0].abs() < 0.01 && middle.axes[2] * from < -0.9);
        let pose = rig.apply(&middle);
        ["head", "hand.L", "shin.L", "hips"]
            .map(|joint| pose.model_matrix(&model.skeleton, model.skeleton.find(joint).unwrap()).translation)
    });
    let gaps = [0, 1, 2, 3].map(|joint| 100.0 * rightward[joint].distance(leftward[joint]));
    println!("the two crossings differ by {gaps:.0?} cm at the head, a hand, a knee and the hips");
    assert!(gaps.iter().all(|&gap| gap > 3.0));
}

#[test]
fn a_held_lean_lets_the_delta_poses_go_within_a_second() {
    let names = BlendspaceController::new(&example()).unwrap().poses().to_vec();
    let share = |output: &BlendspaceOutput| {
        names.iter().zip(&output.weights).filter(|(name, _)| name.contains("delta")).map(|pair| pair.1).sum::<f32>()
    };
    let outputs = carve(-1.0);
    println!("the delta poses have {:.2}% a second after the lean is held", 100.0 * share(&outputs[360]));
    assert!(share(&outputs[100]) > 0.9 && share(&outputs[360]) < 0.01);
}

#[test]
fn at_full_slope_and_full_delta_nine_tenths_of_each_shows() {
    let runner = Asset::load(&ModelRef::new(RUNNER)).unwrap();
    let (mut probe, mut least) = (Probe::new(&runner, &example()), f32::INFINITY);
    for index in 0..24_u8 {
        let (lean, [slope, delta], speed) = (
            f32::from(index % 3) - 1.0,
            [3, 6].map(|bit| f32::from(index / bit % 2) * 2.0 - 1.0),
            4.0 + 8.0 * f32::from(index / 12),
        );
        // Every joint's turn from the flat pose, as one long vector.
        let flat = probe.pose([lean, 0.0, 0.0, speed]);
        let [both, sloped, changing] =
            [[slope, delta], [slope, 0.0], [0.0, delta]].map(|[slope, delta]| probe.pose([lean, slope, delta, speed]));
        let turns = |to: &Pose, from: &Pose| -> Vec<Vec3> {
            let turn = |joint: usize| from.local(joint).rotation.inverse() * to.local(joint).rotation;
            (0..runner.model.skeleton.joints().len())
                .map(|joint| (turn(joint) * turn(joint).w.signum()).to_scaled_axis())
                .collect()
        };
        let dot = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f32>();
        for (own, other) in [(&sloped, &changing), (&changing, &sloped)] {
            let alone = turns(own, &flat);
            least = least.min(dot(&turns(&both, other), &alone) / dot(&alone, &alone));
        }
    }
    println!("the least that shows of a full slope or a full delta is {:.1}%", 100.0 * least);
    assert!(least >= 0.9);
}

#[test]
fn the_feet_stay_within_two_centimetres_everywhere_even_unpinned() {
    let runner = Asset::load(&ModelRef::new(RUNNER)).unwrap();
    let mut probe = Probe::new(&runner, &example());
    let drift = probe.drift(&["foot.L", "foot.R", "toe.L", "toe.R"]);
    println!("the surfer's ankles and toes drift {:.2} cm at most, unpinned", 100.0 * drift);
    assert!(drift < 0.02);
    assert!(probe.place([0.0, 0.0, 0.0, 4.0], "head").y - probe.place([0.0, 0.0, 0.0, 12.0], "head").y > 0.12);
    // Uphill the root tips back by 25°, and the trunk tips forward against it.
    let mut trunk =
        |slope: f32| probe.place([0.0, slope, 0.0, 4.0], "head") - probe.place([0.0, slope, 0.0, 4.0], "hips");
    assert!((Quat::from_rotation_x(-25_f32.to_radians()) * trunk(1.0)).angle_between(trunk(0.0)).to_degrees() < 10.0);
}

#[test]
fn pinned_feet_hold_through_the_whole_baked_take_with_its_boost_and_fidgets() {
    let folder = Folder::new();
    folder
        .run(&["simulate", in_repository("presets/blendspace.json").to_str().unwrap(), "--fps", "30", "-o", "take.glb"])
        .ok();
    let model = animtune::import::read_model(&folder.path("take.glb")).unwrap();
    let at = |frame: u16| animtune::analysis::posed(&model.skeleton, model.clips.first(), f32::from(frame) / 30.0);
    for toe in ["toe.L", "toe.R"].map(|name| model.skeleton.find(name).unwrap()) {
        assert!((0..750).all(|frame| at(frame)[toe].translation.distance(at(0)[toe].translation) < 1e-3));
    }
}

#[test]
fn the_take_gives_the_same_weights_and_fidgets_at_30_60_and_144_frames_a_second() {
    let path = in_repository("presets/blendspace.json");
    let gaps = ["weight.", "fidget.", "boost"].map(|prefix| frame_rate_gap(&path, |name| name.starts_with(prefix)));
    println!(
        "the surfer's weights, fidgets and boost differ by {:?} between frame rates",
        gaps.map(|gap| format!("{gap:.1e}"))
    );
    assert!(
        gaps.iter().all(|&gap| gap < 0.02) && frame_rate_gap(&in_repository("presets/pendulum.json"), |_| true) < 0.02
    );
    let rows = Folder::new().run(&["simulate", path.to_str().unwrap()]).ok().rows();
    let played = rows[0].keys().filter(|name| name.starts_with("fidget.") && rows.iter().any(|row| row[*name] > 0.9));
    assert!(played.count() >= 4 && rows.iter().any(|row| row["boost"] == 1.0));
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn the_template_stands_other_peoples_bipeds_on_the_board_and_leaves_a_fox_alone() {
    for file in ["mannequin", "knight", "cesium_man"] {
        let character = crate::corpus::load(&shared(&format!("corpus/gltf/{file}.glb")));
        let section = edits::for_model(&ModelRef::new(file), &character);
        let drift = Probe::new(&character, &section).drift(&[&section.legs[0].ankle, &section.legs[1].ankle]);
        assert!(section.poses.len() == 30 && drift < 0.02, "{file}: {drift}");
    }
    // The robot's shoes are not children of its legs.
    let robot =
        edits::for_model(&ModelRef::new("robot"), &crate::corpus::load(&shared("corpus/gltf/robot_expressive.glb")));
    assert!(
        robot
            .poses
            .iter()
            .all(|pose| ["Foot.L", "Foot.R"].iter().all(|foot| pose.joints.iter().any(|offset| offset.joint == *foot)))
    );
    assert_eq!(
        edits::for_model(&ModelRef::new("fox"), &crate::corpus::load(&shared("corpus/gltf/fox.glb"))).poses.len(),
        1
    );
}

#[test]
fn mirroring_a_walk_gives_its_other_step_whatever_the_names_and_the_armature() {
    let mut model = read_model(RUNNER).unwrap();
    let mut joints: Vec<Joint> =
        model.skeleton.joints().iter().map(|joint| Joint::new("", joint.parent, joint.rest)).collect();
    (joints[0].rest.rotation, joints[0].rest.scale) =
        (Quat::from_rotation_y(90_f32.to_radians()), Vec3::new(-100.0, 100.0, 100.0));
    model.skeleton = Skeleton::new(joints).unwrap();
    let runner = Asset::new(model);
    let [mut first, second] = [0.1, 0.625].map(|time| {
        let mut poser = runner.poser(&Default::default(), None);
        runner.motion_named("walk").unwrap().clip.sample(time, &mut poser.pose);
        poser
    });
    assert!(runner.body_joints.iter().any(|&joint| first.position(joint).distance(second.position(joint)) > 0.3));
    first.mirror();
    assert!(runner.body_joints.iter().all(|&joint| first.position(joint).distance(second.position(joint)) < 1e-3));
}

#[test]
fn removing_an_axis_keeps_the_poses_nearest_to_zero_and_drops_what_named_it() {
    let mut section = example();
    edits::remove_axis(&mut section, 3);
    assert!(section.poses.len() == 15 && section.poses.iter().all(|pose| pose.name.starts_with("slow")));
    assert_eq!((section.boost.axis.as_str(), section.authoring.take.rows[0].len()), ("", 3));
    edits::rename_axis(&mut section, 0, "turn");
    assert_eq!([&section.axes[2].rate_of, &section.fidgets.turn_axis, &section.authoring.take.columns[1]], ["turn"; 3]);
}
