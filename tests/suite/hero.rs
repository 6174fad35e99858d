//! A character with every stage: aiming, leaning, jumping, acting and changing its set, measured from its joints.

use crate::{
    character::{baked, hero},
    feet::{exported, from_corpus, read_export},
    measure::corpus,
    support::{courses::*, *},
};
use allocation_counter::measure;
use animtune::{
    analysis::posed,
    assets::RUNNER,
    glam::{Affine3A, Quat, Vec3},
    preset::{ClipPose, GridPose, Preset},
    runtime::{Animator, AnimatorInput},
};
use serde_json::json;

const DT: f32 = 1.0 / 60.0;

fn toward(yaw: f32, pitch: f32) -> Vec3 {
    Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()) * Vec3::Z
}

fn place(joints: &[Affine3A], joint: usize) -> Vec3 {
    joints[joint].translation.into()
}

fn joint(hero: &Hero, name: &str) -> usize {
    hero.body.skeleton().find(name).unwrap()
}

/// The worst miss in degrees a second after each change of target, and the furthest that the second hand is from its grip,
/// in centimetres, from a bake.
fn aims(folder: &Folder) -> (f32, f32) {
    let preset = Preset::from_json(&folder.read("hero.json")).unwrap();
    let (character, gaits) = (preset.character.unwrap(), preset.locomotion.unwrap().gaits);
    let muzzle = preset.aim.map_or(character.aim.muzzle.clone(), |aim| aim.muzzle);
    let (mut miss, mut slip) = (0.0_f32, 0.0_f32);
    let (walk, run) = (gaits[0].speed as f32, gaits[gaits.len() - 1].speed as f32);
    let bearings = [(0.0, 0.0), (70.0, 50.0), (-70.0, -40.0), (70.0, -40.0), (-70.0, 50.0), (25.0, 10.0)];
    for (way, speed, distance) in [
        (0.0, 0.0, 4.0),
        (0.0, run, 30.0),
        (90.0, walk, 5.0),
        (-70.0, run, 8.0),
        (180.0, 2.0 * walk, 12.0),
        (135.0, run, 20.0),
    ] {
        let velocity = toward(way, 0.0) * speed;
        let target_at = |frame: usize| {
            let (yaw, pitch) = bearings[(frame / 90).min(bearings.len() - 1)];
            velocity * frame as f32 * DT + Vec3::Y * 1.4 + toward(yaw, pitch) * distance
        };
        let mut take = "time,velocity_x,velocity_z,yaw,aiming,target_x,target_y,target_z\n".to_owned();
        for frame in 0..90 * bearings.len() {
            let Vec3 { x, y, z } = target_at(frame);
            take += &format!("{},{},{},0,1,{x},{y},{z}\n", frame as f64 / 60.0, velocity.x, velocity.z);
        }
        folder.write("take.csv", take);
        let bake = baked(folder, &["--input", "take.csv", "--travel"]);
        let find = |name: &str| bake.skeleton.find(name).unwrap();
        let mut grip = None;
        for frame in 0..90 * bearings.len() {
            let joints = posed(&bake.skeleton, bake.clips.last(), frame as f32 * DT);
            let gun = joints[find(&muzzle.joint)];
            if frame % 90 >= 60 {
                let to_target = target_at(frame) - gun.transform_point3(muzzle.offset.to_vec3());
                miss =
                    miss.max(gun.transform_vector3(muzzle.direction.to_vec3()).angle_between(to_target).to_degrees());
            }
            if let Some(wrist) = character.aim.second_arm.last() {
                let hand = place(&joints, find(wrist));
                let grip = *grip.get_or_insert(gun.inverse().transform_point3(hand));
                slip = slip.max(100.0 * gun.transform_point3(grip).distance(hand));
            }
        }
    }
    (miss, slip)
}

fn aims_with_both_hands(name: &str, folder: &Folder) {
    assert_eq!(folder.json("hero.json")["character"]["aim"]["second_arm"].as_array().unwrap().len(), 3);
    let (miss, slip) = aims(folder);
    println!("figure: {name}'s barrel is within {miss:.3}°, and its second hand within {slip:.3} cm");
    assert!(miss <= 0.5 && slip <= 1.0);
}

#[test]
fn the_runners_barrel_settles_on_any_target_whichever_way_it_runs() {
    aims_with_both_hands("the runner", &hero(&[RUNNER]));
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn the_corpus_characters_barrels_settle_too() {
    aims_with_both_hands("the mannequin", &hero(&[&corpus("gltf/mannequin.glb")]));

    // The knight's clips that aim are for a crossbow, and it holds a sword, so it points that.
    let folder = hero(&[&corpus("gltf/knight.glb")]);
    let preset = folder.json("hero.json");
    assert!(
        preset["aim"].is_null() && preset["character"]["aim"]["muzzle"]["joint"] == "handslot.r",
        "{}",
        preset["character"]["aim"]
    );
    let miss = aims(&folder).0;
    println!("figure: the knight's sword is within {miss:.3}°");
    assert!(miss <= 0.5);

    let mut ui = crate::support::ui::Ui::start(&folder, &[&folder.path("hero.json")]);
    ["Character", "Aiming stage", "Weapon pose"].into_iter().for_each(|label| ui.click(label));
    ui.enter("2H_Ranged_Aiming");
    ui.command(eframe::egui::Key::S);
    aims_with_both_hands("the knight", &folder);
}

#[test]
fn a_rig_with_no_aim_clips_raises_its_arm_and_one_with_no_weapon_looks() {
    let folder = hero(&[RUNNER]);
    let mut preset = folder.json("hero.json");
    preset.as_object_mut().unwrap().remove("aim");
    preset["character"]["aim"]["second_arm"] = json!([]);
    folder.write("hero.json", preset.to_string());
    let looker = read_export(&folder);
    let mut input = AnimatorInput::default();
    input.target = Some(Vec3::Y * 1.6 + toward(55.0, 25.0) * 20.0);
    let head = joint(&looker, "head");
    let mut animator = looker.animator();
    let ahead = animator.matrices()[head].inverse().transform_vector3(Vec3::Z);
    let gaze = animator.step(&input, DT)[head].transform_vector3(ahead);
    assert!(gaze.angle_between(toward(55.0, 25.0)).to_degrees() < 1.0, "{gaze}");

    preset["character"]["aim"]["muzzle"] = json!({ "joint": "gun", "offset": { "x": 0, "y": 0.085, "z": 0.52 } });
    folder.write("hero.json", preset.to_string());
    assert!(aims(&folder).0 <= 0.5);
}

#[test]
fn a_grid_of_poses_takes_the_sweeps_place() {
    let mut hero = exported(&[RUNNER]);
    let mut input = AnimatorInput::default();
    input.target = Some(Vec3::Y * 1.4 + toward(0.0, 30.0) * 50.0);
    let chest = joint(&hero, "upper_chest");
    let by_sweep = hero.animator().step(&input, DT)[chest];
    // The sweep's frame 180 is level, and it turns half a degree a frame.
    for (yaw, pitch, time) in [(-90.0, 0.0, 6.0), (90.0, 0.0, 6.0), (-90.0, 60.0, 2.0), (90.0, 60.0, 2.0)] {
        let (mut own, mut pose) = (GridPose::default(), ClipPose::default());
        (pose.clip, pose.time) = ("aim".to_owned(), time);
        (own.pose, own.yaw, own.pitch) = (pose, yaw, pitch);
        hero.preset.character.as_mut().unwrap().aim.grid.push(own);
    }
    hero.preset.aim.as_mut().unwrap().reversed ^= true;
    assert!(hero.animator().step(&input, DT)[chest].abs_diff_eq(by_sweep, 0.03));
}

#[test]
fn past_its_limit_the_body_steps_round_and_a_shot_is_on_its_target_at_once() {
    let hero = exported(&[RUNNER]);
    let (mut animator, mut input) = (hero.animator(), AnimatorInput::default());
    animator.step(&input, DT);
    let target = Vec3::Y * 1.5 + toward(150.0, 0.0) * 9.0;
    input.target = Some(target);
    for _ in 0..120 {
        animator.step(&input, DT);
        let shot = animator.shot().unwrap();
        assert!((shot.origin + shot.direction * shot.origin.distance(target)).distance(target) < 1e-3);
    }
    let (muzzle, barrel) = animator.barrel().unwrap();
    assert!(animator.yaw() > 75.0 && barrel.angle_between(target - muzzle).to_degrees() < 0.5);
    assert!(animator.feet().iter().all(|foot| foot.footfalls > 0 && foot.planted));
}

/// Aims about, and attacks and shoots by turns.
fn busy(frame: u32, fps: f32, animator: &mut Animator, input: &mut AnimatorInput) {
    let seconds = frame as f32 / fps;
    let bearing = toward(input.yaw + 65.0 * (0.5 * seconds).sin(), 40.0 * (0.8 * seconds).sin());
    input.target = (seconds % 9.0 < 7.0).then_some(input.position + Vec3::Y * 1.4 + bearing * 10.0);
    for (action, every) in [("attack", 3.7), ("shoot", 1.3)] {
        if frame.is_multiple_of((every * fps) as u32) {
            animator.play(animator.find_action(action).unwrap());
        }
    }
}

fn holds_its_feet_when_busy(name: &str, hero: &Hero, seeds: u64) {
    for kind in [Kind::Free, Kind::Walking, Kind::Sideways, Kind::Ramp, Kind::Stairs] {
        let (mut mean, mut worst) = (0.0_f32, 0.0_f32);
        for fps in [30.0, 60.0, 144.0] {
            for seed in 1..=seeds {
                let frames = hero.direct(&hero.course(kind, seed, 40.0), kind, fps, busy);
                let slides = hero.slides(&frames, kind, fps);
                mean = mean.max(slides.mean_cm());
                worst = worst.max(slides.worst().cm);
            }
        }
        println!("figure: {name} with every stage, {kind:?}: {mean:.2} cm in the mean, {worst:.1} at worst");
        let is_forward_on_the_flat = matches!(kind, Kind::Free | Kind::Walking);
        assert!(if is_forward_on_the_flat { mean <= 1.0 && worst <= 4.0 } else { mean <= 1.5 });
    }
}

#[test]
fn the_runner_holds_its_feet_with_every_stage_on() {
    holds_its_feet_when_busy("the runner", &exported(&[RUNNER]), 1);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn the_corpus_characters_hold_their_feet_with_every_stage_on() {
    for file in ["gltf/mannequin.glb", "gltf/knight.glb"] {
        holds_its_feet_when_busy(file, &from_corpus(&[file]), 3);
    }
}

/// A game that changes its mind about everything, a few times a second.
struct Fickle {
    random: Random,
    input: AnimatorInput,
    wanted: Vec3,
}

impl Fickle {
    fn new(seed: u64) -> Self {
        Self { random: Random(seed), input: AnimatorInput::default(), wanted: Vec3::ZERO }
    }

    fn step(&mut self, hero: &Hero, animator: &mut Animator, dt: f32) {
        let (random, input, settings) = (&mut self.random, &mut self.input, hero.preset.character.as_ref().unwrap());
        let action = random.between(0.0, settings.actions.len() as f32) as usize;
        match random.chance(7.0 * dt).then(|| random.between(0.0, 7.0) as u8) {
            Some(0) => {
                input.target = Some(
                    input.position
                        + Vec3::Y
                        + toward(random.between(-180.0, 180.0), random.between(-40.0, 50.0)) * 15.0,
                )
            }
            Some(1) => input.target = None,
            Some(2) => animator.play(action),
            Some(3) => animator.stop(action),
            Some(4) => input.gait_set = random.chance(0.5).then(|| action % settings.sets.len()),
            Some(5) if input.position.y == 0.0 => input.velocity.y = random.between(2.0, 5.0),
            Some(6) => {
                self.wanted =
                    toward(random.between(0.0, 360.0), 0.0) * random.between(-1.0, 3.0).max(0.0) * hero.speeds()[0]
            }
            _ => {}
        }
        input.velocity = input.velocity.with_y(0.0).move_towards(self.wanted, 10.0 * dt).with_y(input.velocity.y);
        input.position = (input.position + input.velocity * dt).max(Vec3::new(f32::MIN, 0.0, f32::MIN));
        input.is_in_air = input.position.y > 0.0;
        input.velocity.y = if input.is_in_air { input.velocity.y - 9.81 * dt } else { 0.0 };
        animator.step(input, dt);
    }
}

/// In centimetres: the furthest that a joint's move in a millisecond is from anything between its moves before and after. A
/// jump shows in full, and a corner at a clip's key does not.
fn largest_jump_cm(hero: &Hero, seed: u64) -> f32 {
    let (mut game, mut animator) = (Fickle::new(seed), hero.animator());
    let hips = hero.body.skeleton().joints()[hero.body.legs()[0].bones.unwrap().upper].parent.unwrap();
    let joints: Vec<usize> = (0..animator.matrices().len())
        .filter(|&own| {
            std::iter::successors(Some(own), |&below| hero.body.skeleton().joints()[below].parent)
                .any(|above| above == hips)
        })
        .collect();
    let mut last: Vec<Vec<Vec3>> = Vec::new();
    let mut worst = (0.0, 0, 0);
    for step in 0..20_000 {
        game.step(hero, &mut animator, 0.001);
        last.push(joints.iter().map(|&own| place(animator.matrices(), own)).collect());
        if let [a, b, c, d] = &last[..] {
            for (index, &own) in joints.iter().enumerate() {
                let [before, now, after] = [b[index] - a[index], c[index] - b[index], d[index] - c[index]];
                let share = (now - before).dot(after - before) / before.distance_squared(after).max(1e-12);
                let cm = 100.0 * now.distance(before.lerp(after, share.clamp(0.0, 1.0)));
                if cm > worst.0 {
                    worst = (cm, step, own);
                }
            }
            last.remove(0);
        }
    }
    println!("seed {seed}: {:.2} cm at step {}, in {}", worst.0, worst.1, hero.body.skeleton().joints()[worst.2].name);
    worst.0
}

fn never_jumps(name: &str, hero: &Hero, seeds: u64) {
    let worst = (1..=seeds).map(|seed| largest_jump_cm(hero, seed)).fold(0.0, f32::max);
    println!("figure: interrupted at random, no joint of {name} jumps by more than {worst:.2} cm");
    assert!(worst < 1.0);
}

#[test]
fn interrupting_anything_at_any_moment_makes_no_joint_jump() {
    never_jumps("the runner", &exported(&[RUNNER]), 4);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn nor_does_any_of_the_corpus_characters_joints() {
    never_jumps("the knight", &from_corpus(&["gltf/knight.glb"]), 4);
    // The mannequin's jog ends with its hips 2.3 cm above where they start, so its seam is closed first.
    let model = corpus("gltf/mannequin.glb");
    let folder = hero(&[&model]);
    let mut preset = folder.json("hero.json");
    let recipe = |clip: &str| json!({ "name": clip, "source": clip, "loops": true });
    preset["character"]["authoring"]["workshop"] = json!({ "clips": [recipe("Jog_Fwd_Loop")] });
    folder.write("hero.json", preset.to_string());
    folder.run(&["character", &model, "-o", "hero.json"]).ok();
    never_jumps("the mannequin", &read_export(&folder), 4);
}

#[test]
fn no_stage_allocates() {
    let hero = exported(&[RUNNER]);
    let (mut game, mut animator) = (Fickle::new(9), hero.animator());
    assert_eq!(measure(|| (0..3000).for_each(|_| game.step(&hero, &mut animator, DT))).count_total, 0);
}

/// In the body's space: the head's place and the way that it looks, at each frame of a turn that reverses after two seconds.
fn reversal(hero: &Hero, first_rate: f32) -> Vec<(Vec3, Vec3)> {
    let (mut animator, mut input, head) = (hero.animator(), AnimatorInput::default(), joint(hero, "head"));
    let mut seen = Vec::new();
    for frame in 0..240_u8 {
        input.yaw += first_rate * ((120.0 - f32::from(frame)) / 12.0).clamp(-1.0, 1.0) * DT;
        input.velocity = toward(input.yaw, 0.0) * 4.0;
        input.position += input.velocity * DT;
        let own = Affine3A::from_rotation_translation(Quat::from_rotation_y(input.yaw.to_radians()), input.position)
            .inverse()
            * animator.step(&input, DT)[head];
        seen.push((own.translation.into(), own.transform_vector3(Vec3::Z)));
    }
    seen
}

#[test]
fn it_leans_into_a_turn_and_its_head_leads_as_the_turn_reverses() {
    let hero = exported(&[RUNNER]);
    let [to_the_right, to_the_left] = [100.0, -100.0].map(|rate| reversal(&hero, rate));
    assert!(to_the_right[100].0.x > 0.15 && to_the_right[230].0.x < -0.15, "{:?}", to_the_right[100]);
    let upright =
        |seen: &[(Vec3, Vec3)]| seen[110..170].iter().min_by(|a, b| a.0.x.abs().total_cmp(&b.0.x.abs())).unwrap().1;
    let [right, left] = [upright(&to_the_right), upright(&to_the_left)];
    println!(
        "figure: upright in a reversal, the head's two ways differ by {:.0}°",
        right.angle_between(left).to_degrees()
    );
    assert!(right.x < -0.1 && left.x > 0.1, "{right} {left}");
}

#[test]
fn it_fidgets_while_it_idles_and_not_while_it_walks() {
    let mut hero = exported(&[RUNNER]);
    let mut heads = Vec::new();
    for has_fidgets in [true, false] {
        hero.preset.blendspace.as_mut().unwrap().fidgets.list.retain(|_| has_fidgets);
        for speed in [0.0, 1.4] {
            let frames =
                hero.play(&[0.0, 20.0].map(|seconds| Key { seconds, speed, ..Key::default() }), Kind::Free, 30.0, 1.0);
            heads.push(
                frames
                    .iter()
                    .map(|frame| frame.joints[joint(&hero, "head")].transform_vector3(Vec3::Z))
                    .collect::<Vec<_>>(),
            );
        }
    }
    let gap = |a: usize, b: usize| heads[a].iter().zip(&heads[b]).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
    assert!(gap(0, 2) > 0.1 && gap(1, 3) < 1e-4, "{} {}", gap(0, 2), gap(1, 3));
}

#[test]
fn a_take_jumps_acts_and_crouches_by_its_channels() {
    let folder = hero(&[RUNNER]);
    let take = "time,velocity_z,jump,action.attack,set.crouch\n0,1,,,0\n1,1,1,,0\n3,1,,1,0\n3.1,1,,1,0\n5,1,,1,0\n5.1,1,,0,1\n7,1,,,1\n";
    folder.write("take.csv", take);
    let rows = folder.run(&["simulate", "hero.json", "--input", "take.csv"]).ok().rows();
    let at = |seconds: f64, column: &str| rows[(seconds * 60.0).round() as usize][column];
    let height = folder.json("hero.json")["character"]["jump"]["height"].as_f64().unwrap();
    near(rows.iter().map(|row| row["position_y"]).fold(0.0, f64::max), height, 0.01);
    assert_eq!([0.9, 1.4, 2.2].map(|seconds| at(seconds, "in_air")), [0.0, 1.0, 0.0]);
    assert_eq!(at(1.4, "planted.toe.L") + at(1.4, "planted.toe.R"), 0.0);
    // The punch lands after 0.28 s. The first is interrupted before that, and the third is stopped.
    assert_eq!([3.35, 3.45, 7.0].map(|seconds| at(seconds, "events.attack.hit")), [0.0, 1.0, 1.0]);
    assert!(at(3.4, "action_weight.attack") > 0.99 && at(4.0, "action_weight.attack") == 0.0);
    assert!(at(5.0, "weight.crouch_walk") == 0.0 && at(6.5, "weight.crouch_walk") > 0.99);
    for pair in rows.windows(2) {
        assert!((pair[1]["phase"] - pair[0]["phase"]).rem_euclid(1.0) < 0.05);
    }
}

#[test]
fn a_gait_with_a_threshold_takes_over_there_and_is_not_blended() {
    let mut hero = exported(&[RUNNER]);
    hero.preset.locomotion.as_mut().unwrap().gaits[2].threshold = 4.0;
    for (speed, clip) in [(3.7, "jog"), (4.3, "run")] {
        let (mut animator, mut input) = (hero.animator(), AnimatorInput::default());
        for frame in 0..180_u8 {
            input.velocity = Vec3::Z * speed * (f32::from(frame) / 30.0).min(1.0);
            input.position += input.velocity * DT;
            animator.step(&input, DT);
        }
        let slot = animator.clips().iter().position(|own| own == clip).unwrap();
        near(animator.locomotion().weights[slot], 1.0, 1e-3);
    }
}

#[test]
fn a_stage_that_names_what_the_model_lacks_is_refused_with_the_name() {
    let folder = hero(&[RUNNER]);
    for (pointer, path) in [
        ("/jump/clip", "jump.clip"),
        ("/actions/0/clip", "actions[0].clip"),
        ("/aim/neck/0", "aim.neck"),
        ("/sets/0/idle_clip", "sets[0]"),
    ] {
        let mut preset = folder.json("hero.json");
        *preset["character"].pointer_mut(pointer).unwrap() = json!("missing");
        folder.write("broken.json", preset.to_string());
        folder.run(&["simulate", "broken.json", "--section", "character"]).fails(1, &[path, "missing"]);
    }
}
