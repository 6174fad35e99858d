//! The feet in real play: random courses, ground that is not flat, and input that is not kind.

use crate::{
    character::hero,
    measure::corpus,
    support::{courses::*, *},
};
use allocation_counter::measure;
use animtune::{
    assets::RUNNER,
    glam::{Affine3A, Vec3, Vec3Swizzles},
    preset::Preset,
    runtime::{pose::Pose, *},
};
use serde_json::Value;

/// Sets a character up and exports it, and reads that as a game does.
pub fn exported(args: &[&str]) -> Hero {
    read_export(&hero(args))
}

pub fn read_export(folder: &Folder) -> Hero {
    folder.run(&["export", "hero.json", "--section", "character", "--to", "json", "-o", "out"]).ok();
    let body = Body::from_bytes(&std::fs::read(folder.path("out/hero.body")).unwrap()).unwrap();
    Hero { preset: Preset::from_json(&folder.read("out/hero.json")).unwrap(), body }
}

pub fn from_corpus(files: &[&str]) -> Hero {
    let files: Vec<String> = files.iter().map(|file| corpus(file)).collect();
    exported(&files.iter().map(String::as_str).collect::<Vec<_>>())
}

const KINDS: [Kind; 5] = [Kind::Free, Kind::Walking, Kind::Sideways, Kind::Ramp, Kind::Stairs];

/// The worst of each figure, over some seeds and three frame rates.
#[derive(Debug, Default)]
struct Figures {
    mean_cm: f32,
    worst_cm: f32,
    deepest_cm: f32,
    airborne_share: f32,
    hips_drop_cm: f32,
    stretch_mm: f32,
    backward_knee_degrees: f32,
    /// As multiples of the source walk's.
    knee_acceleration: f32,
    toe_acceleration: f32,
}

fn figures(hero: &Hero, kind: Kind, seeds: u64) -> Figures {
    let mut worst = Figures::default();
    let raise = |figure: &mut f32, value: f32| *figure = figure.max(value);
    for fps in [30.0, 60.0, 144.0] {
        let source = hero.source_walk(fps);
        let [source_knee, source_toe] = hero.hardest(&source, fps);
        for seed in 1..=seeds {
            let course = hero.course(kind, seed, 40.0);
            let [frames, plain] = [1.0, 0.0].map(|weight| hero.play(&course, kind, fps, weight));
            let slides = hero.slides(&frames, kind, fps);
            assert!(slides.steps.len() > 20);
            let Slide { cm, leg, frames: [from, to] } = slides.worst();
            if cm > 4.0 {
                println!("{kind:?} {seed} at {fps} fps: leg {leg} slides {cm} cm in frames {from} to {to}");
            }
            raise(&mut worst.mean_cm, slides.mean_cm());
            raise(&mut worst.worst_cm, slides.worst().cm);
            raise(&mut worst.deepest_cm, slides.deepest_cm);
            raise(&mut worst.airborne_share, 1.0 - slides.down_share);
            raise(&mut worst.hips_drop_cm, 100.0 * (hero.lowest_hips(&plain) - hero.lowest_hips(&frames)));
            for (own, clips) in hero.bone_lengths(&frames).iter().zip(hero.bone_lengths(&plain)) {
                raise(&mut worst.stretch_mm, 1000.0 * (clips[0] - own[0]).max(own[1] - clips[1]));
            }
            raise(&mut worst.backward_knee_degrees, -hero.least_knee_bend(&frames, &source));
            let [knee, toe] = hero.hardest(&frames, fps);
            raise(&mut worst.knee_acceleration, knee.0 / source_knee.0);
            raise(&mut worst.toe_acceleration, toe.0 / source_toe.0);
        }
    }
    worst
}

fn holds_its_feet(name: &str, hero: &Hero, seeds: u64) {
    for kind in KINDS {
        let own = figures(hero, kind, seeds);
        println!("figure: {name}, {kind:?}: {own:.2?}");
        let is_forward_on_the_flat = matches!(kind, Kind::Free | Kind::Walking);
        assert!(own.mean_cm <= if is_forward_on_the_flat { 1.0 } else { 1.5 });
        assert!(own.deepest_cm < 2.0 && own.stretch_mm < 1.0 && own.backward_knee_degrees <= 0.0);
        if is_forward_on_the_flat {
            assert!(own.worst_cm <= 4.0 && own.hips_drop_cm < 5.0);
        }
        if kind == Kind::Walking {
            assert!(own.airborne_share <= 0.1 && own.knee_acceleration <= 2.0 && own.toe_acceleration <= 2.0);
        }
    }
}

#[test]
fn the_runner_holds_its_feet_on_random_courses() {
    holds_its_feet("the runner", &exported(&[RUNNER]), 1);
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn the_corpus_characters_hold_their_feet_on_random_courses() {
    for files in [
        &["gltf/mannequin.glb"][..],
        &["gltf/knight.glb"],
        &["fbx/pab_arnaud.fbx", "fbx/pab_walk.fbx", "fbx/pab_jog.fbx", "fbx/pab_run.fbx"],
        &["rigs/rigify_metarig.glb"],
    ] {
        holds_its_feet(files[0], &from_corpus(files), 3);
    }
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn four_legs_and_feet_that_hang_from_the_root_are_pinned_too() {
    for file in ["gltf/fox.glb", "stylised/ik_horse.glb"] {
        let hero = from_corpus(&[file]);
        assert_eq!(hero.body.legs().len(), 4);
        for kind in KINDS {
            let own = figures(&hero, kind, 2);
            println!("figure: {file}, {kind:?}: {own:.2?}");
            assert!(kind != Kind::Walking || own.mean_cm < 1.5);
        }
        // Standing on the slope of 25°, its back is as much steeper than on the level.
        let [level, sloped] = [Kind::Free, Kind::Ramp].map(|kind| {
            let frames = hero.play(&steady(0.0, 0.0), kind, 10.0, 1.0);
            let mut hips: Vec<Vec3> = (0..4).map(|leg| hero.bones(&frames[30], leg)[0]).collect();
            hips.sort_by(|a, b| a.z.total_cmp(&b.z));
            let back = hips[2] + hips[3] - hips[0] - hips[1];
            back.y.atan2(back.z).to_degrees()
        });
        near(sloped - level, 25.0, 3.0);
    }
}

fn steady(speed: f32, direction: f32) -> [Key; 2] {
    [0.0, 6.0].map(|seconds| Key { seconds, speed, yaw: 0.0, direction })
}

/// In seconds: the longest time for which no toe is near the ground.
fn longest_flight(hero: &Hero, frames: &[Frame], fps: f32) -> f32 {
    let standing = &hero.play(&steady(0.0, 0.0), Kind::Free, 1.0, 1.0)[0];
    let is_up = |frame: &Frame| (0..2).all(|leg| hero.toe(frame, leg).y > hero.toe(standing, leg).y + 0.015);
    frames.split(|frame| !is_up(frame)).map(<[Frame]>::len).max().unwrap() as f32 / fps
}

/// A player's keys reverse a character, and then stop it, at 20 m/s².
fn finds_its_feet_after_sudden_changes(name: &str, hero: &Hero) {
    const QUICK_STEP_SECONDS: f32 = 0.25;
    for (speed, direction) in [(0.7, 0.0), (1.4, 0.0), (2.5, 45.0), (4.5, -90.0)] {
        let usual = longest_flight(hero, &hero.play(&steady(speed, direction), Kind::Free, 60.0, 1.0), 60.0);
        let mut flights = Vec::new();
        let mut mean_cm = 0.0;
        for moment in 0..8_u8 {
            let turns = 1.5 + 0.13 * f32::from(moment);
            let (stops, braking) = (turns + 2.0, speed / 20.0);
            let speeds = [speed, speed, -speed, -speed, 0.0, 0.0];
            let times = [0.0, turns, turns + 2.0 * braking, stops, stops + braking, stops + 1.5];
            let keys = std::array::from_fn::<_, 6, _>(|key| Key {
                seconds: times[key],
                speed: speeds[key],
                yaw: 0.0,
                direction,
            });
            let frames = hero.play(&keys, Kind::Free, 60.0, 1.0);
            flights.push(longest_flight(hero, &frames, 60.0));
            mean_cm += hero.slides(&frames, Kind::Free, 60.0).mean_cm() / 8.0;
        }
        let mean = flights.iter().sum::<f32>() / 8.0;
        println!(
            "figure: {name} at {speed} m/s: flights of {flights:.2?} s, {mean:.2} in the mean and {usual:.2} usually"
        );
        assert!(mean <= usual + QUICK_STEP_SECONDS && mean_cm <= 1.0, "{speed}: {mean_cm} cm");
    }
}

#[test]
fn a_sudden_reversal_or_stop_does_not_leave_the_runner_hanging_in_the_air() {
    finds_its_feet_after_sudden_changes("the runner", &exported(&[RUNNER]));
}

#[test]
#[ignore = "needs ANIMTUNE_SHARED"]
fn a_sudden_reversal_or_stop_does_not_leave_a_corpus_character_hanging_in_the_air() {
    for file in ["gltf/mannequin.glb", "gltf/knight.glb"] {
        finds_its_feet_after_sudden_changes(file, &from_corpus(&[file]));
    }
}

fn weight_of(animator: &Animator, clip: &str) -> f32 {
    animator.locomotion().weights[animator.clips().iter().position(|name| name == clip).unwrap()]
}

#[test]
fn each_way_plays_its_own_clip_and_the_legs_never_cross() {
    let hero = exported(&[RUNNER]);
    for (velocity, clip) in
        [(Vec3::X * 0.8, "walk_left"), (Vec3::X * -0.8, "walk_right"), (Vec3::Z * -1.05, "walk_back")]
    {
        let mut animator = hero.animator();
        animator.step(&AnimatorInput::new(Vec3::ZERO, 0.0, velocity), 0.0);
        assert!(weight_of(&animator, clip) > 0.95, "{clip}");
    }
    for step in 0..24_u8 {
        for frame in hero.play(&steady(0.9, 15.0 * f32::from(step)), Kind::Free, 30.0, 1.0) {
            let [left, right] = [0, 1].map(|leg| hero.bones(&frame, leg));
            assert!(left[1].distance(right[1]) > 0.08 && left[2].distance(right[2]) > 0.08, "{step}");
        }
    }
}

#[test]
fn a_forward_walk_alone_strafes_and_backs_up_with_its_chest_ahead() {
    let hero = exported(&[RUNNER, "--clip", "walk", "--clip", "idle"]);
    let chest = hero.body.skeleton().find("upper_chest").unwrap();
    for direction in [60.0, -90.0, 130.0, 180.0] {
        let frames = hero.play(&steady(1.2, direction), Kind::Free, 60.0, 1.0);
        assert!(hero.slides(&frames, Kind::Free, 60.0).worst().cm < 2.0, "{direction}");
        let off_ahead =
            |frame: &Frame| frame.joints[chest].transform_vector3(Vec3::Z).with_y(0.0).angle_between(Vec3::Z);
        assert!(frames.iter().all(|frame| off_ahead(frame) < 10.0_f32.to_radians()), "{direction}");
    }
}

#[test]
fn rate_and_stride_share_a_speed_within_the_limits() {
    let mut hero = exported(&[RUNNER, "--clip", "walk", "--clip", "idle"]);
    // The walk goes at 1.4 m/s, so this is 1.21 times its speed.
    let input = AnimatorInput::new(Vec3::ZERO, 0.0, Vec3::Z * 1.694);
    for (share, longest, rate, stride) in [(0.5, 1.25, 1.1, 1.1), (1.0, 1.25, 1.21, 1.0), (0.0, 1.05, 1.152, 1.05)] {
        let settings = hero.preset.character.as_mut().unwrap();
        settings.rate_share = share;
        settings.longest_stride = longest;
        let mut animator = hero.animator();
        animator.step(&input, 0.0);
        near(animator.locomotion().playback_rate, rate, 0.02);
        near(animator.locomotion().stride_scale, stride, 0.02);
    }
    let creep = hero.play(&steady(0.12, 0.0), Kind::Free, 60.0, 1.0);
    let slides = hero.slides(&creep, Kind::Free, 60.0);
    assert!(slides.steps.len() > 3 && slides.worst().cm < 1.0);
}

#[test]
fn a_stop_and_a_turn_on_the_spot_end_in_the_idles_stance_or_in_one_made_from_the_walk() {
    let key = |seconds, speed, yaw| Key { seconds, speed, yaw, direction: 0.0 };
    let course = [
        key(0.0, 1.4, 0.0),
        key(1.3, 1.4, 0.0),
        key(1.6, 0.0, 0.0),
        key(3.0, 0.0, 0.0),
        key(4.5, 0.0, 180.0),
        key(7.0, 0.0, 180.0),
    ];
    for has_idle in [true, false] {
        let folder = hero(&[RUNNER]);
        let mut preset = folder.json("hero.json");
        if !has_idle {
            preset["locomotion"]["idle_clip"] = "".into();
        }
        folder.write("hero.json", preset.to_string());
        let hero = read_export(&folder);
        let frames = hero.play(&course, Kind::Free, 60.0, 1.0);
        let worst = hero.slides(&frames, Kind::Free, 60.0).worst();
        assert!(worst.cm < 1.0, "{has_idle}: {worst:?}");
        let standing = hero.play(&steady(0.0, 0.0), Kind::Free, 1.0, 0.0);
        let last = &frames[frames.len() - 1];
        for leg in 0..2 {
            let [wanted, own] = [hero.toe(&standing[0], leg), hero.toe(last, leg) - last.input.position];
            assert!((own.xz() + wanted.xz()).length() < 0.06 && last.planted[leg], "{own} {wanted}");
            // Side by side, and flat on the ground, where the ball of the foot is 2.2 cm up.
            assert!((wanted.z - 0.13).abs() < 0.08 && (own.y - 0.022).abs() < 0.01, "{own} {wanted}");
        }
    }
}

fn is_sane(hero: &Hero, animator: &Animator, position: Vec3) -> bool {
    let is_near = |matrix: &Affine3A| matrix.is_finite() && Vec3::from(matrix.translation).distance(position) < 2.2;
    let height = |name: &str| animator.matrices()[hero.body.skeleton().find(name).unwrap()].translation.y - position.y;
    animator.matrices().iter().all(is_near) && height("hips") > 0.55 && height("foot.L") < height("hips")
}

#[test]
fn a_teleport_a_ledge_no_ground_a_pause_and_a_long_frame_give_a_sane_pose_and_allocate_nothing() {
    let hero = exported(&[RUNNER]);
    let ledge = |from: Vec3, _: f32| (from.z < 2.0).then(|| Surface::new(from.with_y(0.0), Vec3::Y));
    let nothing = |_: Vec3, _: f32| None;
    let nonsense = |from: Vec3, _: f32| Some(Surface::new(from.with_y(f32::NAN), Vec3::ZERO).moving(Vec3::INFINITY));
    let stairs = |from: Vec3, _: f32| Some(Kind::Stairs.ground(from));
    let terrains: [&dyn Terrain; 4] = [&ledge, &nothing, &nonsense, &stairs];
    for (index, terrain) in terrains.into_iter().enumerate() {
        let mut animator = hero.animator();
        let mut input = AnimatorInput::new(Vec3::ZERO, 0.0, Vec3::Z * 1.4);
        for frame in 0..400 {
            let dt = match frame {
                40..50 => 0.0,
                200 | 201 => 1.0,
                _ => 1.0 / 60.0,
            };
            input.position += input.velocity * dt + if frame == 300 { Vec3::X * 500.0 } else { Vec3::ZERO };
            if index == 3 {
                input.position = Kind::Stairs.ground(input.position).point;
            }
            assert_eq!(measure(|| _ = animator.step_over(&input, terrain, dt)).count_total, 0);
            assert!(is_sane(&hero, &animator, input.position), "terrain {index}, frame {frame}");
        }
    }
}

#[test]
fn a_body_that_snaps_round_in_a_frame_takes_its_legs_along() {
    let hero = exported(&[RUNNER]);
    let (mut animator, mut position) = (hero.animator(), Vec3::ZERO);
    for frame in 0..120 {
        let (yaw, way) = if frame < 60 { (0.0, 1.0) } else { (180.0, -1.0) };
        position.z += way * 5.0 / 60.0;
        let joints = animator.step(&AnimatorInput::new(position, yaw, Vec3::Z * way * 5.0), 1.0 / 60.0);
        let [left, right] = ["toe.L", "toe.R"].map(|toe| joints[hero.body.skeleton().find(toe).unwrap()].translation.x);
        assert!(way * (left - right) > 0.0, "frame {frame}");
    }
}

#[test]
fn the_hips_ride_smoothly_up_stairs_and_a_sole_lies_along_a_slope() {
    let hero = exported(&[RUNNER]);
    let frames = hero.play(&steady(1.0, 0.0), Kind::Stairs, 60.0, 1.0);
    let hips: Vec<f32> = frames.iter().map(|frame| hero.bones(frame, 0)[0].y).collect();
    // The capsule jumps 19 cm in a frame, and the stairs rise 1.06 cm a frame in the mean.
    assert!(hips.windows(2).all(|pair| (-0.005..0.025).contains(&(pair[1] - pair[0]))));

    let foot = hero.body.skeleton().find("foot.L").unwrap();
    let standing = hero.play(&steady(0.0, 0.0), Kind::Ramp, 30.0, 1.0);
    let up = standing[90].joints[foot].transform_vector3(Vec3::Y);
    assert!(up.angle_between(Kind::Ramp.ground(Vec3::ZERO).normal) < 3.0_f32.to_radians(), "{up}");
}

#[test]
fn a_footfall_names_its_foot_and_the_place_under_its_toe() {
    let hero = exported(&[RUNNER]);
    let mut animator = hero.animator();
    let terrain = |from: Vec3, _: f32| Some(Kind::Ramp.ground(from));
    let mut legs = Vec::new();
    for frame in 0..300_u16 {
        let position = Kind::Ramp.ground(Vec3::Z * f32::from(frame) / 60.0).point;
        animator.step_over(&AnimatorInput::new(position, 0.0, Vec3::Z), &terrain, 1.0 / 60.0);
        for footfall in animator.footfalls() {
            let toe = Vec3::from(animator.matrices()[hero.body.legs()[footfall.leg].foot].translation);
            assert!(footfall.place.distance(Kind::Ramp.ground(toe).point) < 0.005);
            legs.push(footfall.leg);
        }
    }
    assert!(legs.len() >= 8 && legs.windows(2).all(|pair| pair[0] != pair[1]), "{legs:?}");
}

/// The game plays the runner's 1.4 m/s walk by itself, and moves it at 1.15 m/s up a slope.
#[test]
fn the_stage_pins_a_pose_of_the_games_own_and_a_weight_of_zero_leaves_it() {
    let hero = exported(&[RUNNER]);
    let model = animtune::assets::read_model(RUNNER).unwrap();
    let walk = &model.clips[model.clip_index("walk").unwrap()];
    let terrain = |from: Vec3, _: f32| Some(Kind::Ramp.ground(from));
    let mut stage = FeetStage::new(&hero.preset, &hero.body).unwrap();
    let mut frames = Vec::new();
    for frame in 0..=480_u16 {
        let seconds = f32::from(frame) / 60.0;
        let mut input = AnimatorInput::new(Kind::Ramp.ground(Vec3::Z * 1.15 * seconds).point, 0.0, Vec3::Z * 1.15);
        input.feet_weight = f32::from(frame < 480);
        let mut pose = Pose::rest(&model.skeleton);
        walk.sample_looped(seconds.into(), &mut pose);
        let before = pose.clone();
        assert_eq!(measure(|| stage.apply(&input, &terrain, 1.0 / 60.0, &mut pose)).count_total, 0);
        assert_eq!(pose == before, frame == 480);
        let mut joints = Vec::new();
        pose.model_matrices(&model.skeleton, &mut joints);
        let joints = joints.iter().map(|joint| Affine3A::from_translation(input.position) * *joint).collect();
        frames.push(Frame { input, joints, planted: Vec::new() });
    }
    let slides = hero.slides(&frames[..480], Kind::Ramp, 60.0);
    println!("figure: over the game's own pose a step slides {:.2} cm in the mean", slides.mean_cm());
    assert!(slides.steps.len() >= 14 && slides.mean_cm() < 2.5 && slides.deepest_cm < 2.0, "{slides:?}");
}

fn slide(folder: &Folder, more: &[&str]) -> Value {
    folder.run(&[&["slide", "hero.json", "--json"], more].concat()).ok().json()
}

#[test]
fn the_slide_command_measures_a_take_and_fails_past_its_limit() {
    let folder = hero(&[RUNNER]);
    let held = slide(&folder, &["--max-cm", "4"]);
    assert!(held["mean_cm"].as_f64().unwrap() < 1.0 && held["steps"].as_array().unwrap().len() > 40);
    assert!(held["steps"][0]["foot"].as_str().unwrap().starts_with("toe."));

    // With the feet off, an idle that is turned half round drags each toe across its circle.
    let mut preset = folder.json("hero.json");
    preset["character"]["feet_weight"] = 0.into();
    folder.write("hero.json", preset.to_string());
    folder.write("turn.csv", "time,yaw\n0,0\n2,180\n");
    let turned = slide(&folder, &["--input", "turn.csv"]);
    assert_eq!(turned["steps"].as_array().unwrap().len(), 2);
    near(turned["worst_cm"].as_f64().unwrap(), 200.0 * 0.136_f64.hypot(0.178), 0.5);
    folder.run(&["slide", "hero.json", "--input", "turn.csv", "--max-cm", "4"]).fails(1, &["more than 4 cm"]);
    folder.run(&["slide", "hero.json", "--level", "lost.glb"]).fails(1, &["lost.glb"]);
    folder.write("hero.json", presets::example("air").to_string());
    folder.run(&["slide", "hero.json"]).fails(1, &["no character section"]);
}

#[test]
fn the_built_in_course_is_climbed_and_its_platform_carries_the_character_without_slide() {
    let folder = hero(&[RUNNER]);
    let rows = folder.run(&["simulate", "hero.json", "--level", "builtin:course"]).ok().rows();
    let height_at = |z: f64| rows.iter().find(|row| row["position_z"] >= z).unwrap()["position_y"];
    for (z, height) in [(1.0, 0.0), (4.0, 0.95 - 25.0_f64.to_radians().tan()), (6.0, 0.95), (7.45, 0.57), (19.0, 0.12)]
    {
        near(height_at(z), height, 0.015);
    }
    // It stands for the last six seconds, which is one whole sway of a metre each way.
    let standing = rows[rows.len() - 360..].iter().map(|row| row["position_x"]);
    near(standing.clone().fold(f64::MIN, f64::max) - standing.fold(f64::MAX, f64::min), 2.0, 0.01);
    let report = slide(&folder, &["--level", "builtin:course", "--fps", "30"]);
    assert!(report["worst_cm"].as_f64().unwrap() < 4.0 && report["deepest_cm"].as_f64().unwrap() < 2.0, "{report}");
    folder
        .run(&["simulate", "hero.json", "--section", "locomotion", "--level", "builtin:course"])
        .fails(2, &["--level is for"]);
}

#[test]
fn a_character_falls_off_a_ledge_and_lands() {
    let folder = hero(&[RUNNER]);
    folder.write("take.csv", "time,velocity_x,place_y,place_z\n0,1,1,6\n4,1,,\n");
    let rows = folder.run(&["simulate", "hero.json", "--input", "take.csv", "--level", "builtin:course"]).ok().rows();
    // The landing is 0.95 m up, and ends 1.5 m along.
    for (seconds, height) in [(1.0, 0.95), (1.8, 0.95 - 0.5 * 9.81 * 0.09), (3.0, 0.0)] {
        near(rows[(seconds * 60.0_f64).round() as usize]["position_y"], height, 0.06);
    }
}
