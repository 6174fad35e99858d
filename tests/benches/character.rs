//! Steps an `Animator` between two gaits, from its input to its matrices, for one character on one thread.
//!
//!     cargo bench --bench character
//!
//! It sets the character up and exports it as a user would, and plays the exported files. With the test corpus in
//! `ANIMTUNE_CORPUS`, or in `../shared/corpus`, that is a captured walk, jog and run; otherwise it is the built-in runner.
//! That row has the gait and the feet. Another has every stage on: the same body also leans, aims with both hands and acts.
//! `ANIMTUNE_BASELINE` may name another program that prints `ns_per_character N` last, which is then run between the rounds
//! and compared.

use animtune::{
    assets::{Asset, ModelRef},
    glam::{Quat, Vec3},
    preset::{Action, Preset},
    runtime::{Animator, AnimatorInput, Body},
    sections::{aim, character::stages},
};
use std::{
    env, error::Error, f32::consts::TAU, ffi::OsString, hint::black_box, path::PathBuf, process::Command, time::Instant,
};

type Fallible<T> = Result<T, Box<dyn Error>>;

const DT: f32 = 1.0 / 60.0;
const FRAMES: u16 = 600;
const LAPS: u32 = 30;
const ROUNDS: usize = 5;

fn model_files() -> Vec<OsString> {
    let corpus = env::var_os("ANIMTUNE_CORPUS").map_or_else(|| PathBuf::from("../shared/corpus"), PathBuf::from);
    let files = ["arnaud", "walk", "jog", "run"].map(|name| corpus.join(format!("fbx/pab_{name}.fbx")));
    if files.iter().all(|file| file.is_file()) {
        files.map(OsString::from).to_vec()
    } else {
        vec!["builtin:runner".into()]
    }
}

fn run(command: &mut Command) -> Fallible<String> {
    let output = command.output()?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(String::from_utf8(output.stderr)?.into())
    }
}

/// The captured set has no clips but its gaits, so it aims by one pose of its run, and acts by its jog.
fn arm(preset: &mut Preset) -> Fallible<()> {
    let files: Vec<String> = model_files().iter().map(|file| file.to_string_lossy().into_owned()).collect();
    let mut reference = ModelRef::new(&files[0]);
    reference.clip_files = files[1..].to_vec();
    let asset = Asset::load(&reference)?;
    let gaits = &preset.locomotion.as_ref().ok_or("there is no locomotion")?.gaits;
    let character = preset.character.as_mut().ok_or("there is no character")?;
    let mut action: Action = stages::actions::of_clip(&asset, "held", &gaits[1].clip);
    action.holds = true;
    action.weight = 0.5;
    character.actions = vec![action];
    if preset.aim.is_none() {
        let mut aim = aim::edits::for_model(&reference, &asset);
        aim.clip.clone_from(&gaits[0].clip);
        aim::edits::use_whole_sweep(&mut aim, &asset.model);
        stages::aim::find_joints(&mut character.aim, Some(&aim), &asset);
        let [left, _] = asset.rig().plan.as_ref().and_then(|plan| plan.arms.as_ref()).ok_or("there are no arms")?;
        character.aim.second_arm =
            left.joints().map(|joint| asset.model.skeleton.joints()[joint].name.clone()).collect();
        // It takes the character's model.
        aim.authoring = Default::default();
        preset.aim = Some(aim);
    }
    Ok(())
}

fn exported() -> Fallible<(Preset, Body)> {
    let folder = tempfile::tempdir()?;
    let (preset, game) = (folder.path().join("hero.json"), folder.path().join("game"));
    let animtune = || Command::new(env!("CARGO_BIN_EXE_animtune"));
    print!("{}", run(animtune().arg("character").args(model_files()).arg("-o").arg(&preset))?);
    let mut written = Preset::from_json(&std::fs::read_to_string(&preset)?)?;
    arm(&mut written)?;
    std::fs::write(&preset, written.to_json())?;
    run(animtune().arg("export").arg(&preset).args(["--to", "json", "-o"]).arg(&game))?;
    let preset = Preset::from_json(&std::fs::read_to_string(game.join("hero.json"))?)?;
    Ok((preset, Body::from_bytes(&std::fs::read(game.join("hero.body"))?)?))
}

/// A lap of a curve, at a speed that never holds still and stays between the two slowest gaits'.
fn lap(preset: &Preset) -> Fallible<Vec<AnimatorInput>> {
    let gaits = &preset.locomotion.as_ref().ok_or("there is no locomotion")?.gaits;
    let [slow, fast, ..] = gaits.as_slice() else { return Err("there are not two gaits".into()) };
    let mut position = Vec3::ZERO;
    let mut inputs = Vec::new();
    for frame in 0..FRAMES {
        let angle = TAU * f32::from(frame) / f32::from(FRAMES);
        let share = 0.5 + 0.3 * (3.0 * angle).sin();
        let velocity =
            Quat::from_rotation_y(angle) * Vec3::Z * (slow.speed as f32 + share * (fast.speed - slow.speed) as f32);
        position += velocity * DT;
        inputs.push(AnimatorInput::new(position, angle.to_degrees(), velocity));
    }
    Ok(inputs)
}

fn nanoseconds(animator: &mut Animator, inputs: &[AnimatorInput]) -> f64 {
    let clock = Instant::now();
    for _ in 0..LAPS {
        for input in inputs {
            black_box(animator.step(black_box(input), DT));
        }
    }
    clock.elapsed().as_nanos() as f64 / f64::from(LAPS * u32::from(FRAMES))
}

fn main() -> Fallible<()> {
    let (mut preset, body) = exported()?;
    let inputs = lap(&preset)?;
    let mut busy = Animator::new(&preset, &body)?;
    busy.play(0);
    let mut aiming = inputs.clone();
    for input in &mut aiming {
        input.target =
            Some(input.position + Quat::from_rotation_y((input.yaw + 25.0).to_radians()) * Vec3::new(0.0, 4.0, 10.0));
    }
    if let Some(character) = &mut preset.character {
        character.plays_blendspace = false;
    }
    let mut animator = Animator::new(&preset, &body)?;
    for input in &inputs {
        animator.step(input, DT);
        assert_eq!(animator.locomotion().weights.iter().filter(|&&weight| weight > 0.0).count(), 2);
    }
    println!("{} joints", body.skeleton().joints().len());

    let mut ours = f64::INFINITY;
    let mut with_every_stage = f64::INFINITY;
    let mut baseline = f64::INFINITY;
    for _ in 0..ROUNDS {
        for _ in 0..5 {
            ours = ours.min(nanoseconds(&mut animator, &inputs));
            with_every_stage = with_every_stage.min(nanoseconds(&mut busy, &aiming));
        }
        if let Some(program) = env::var_os("ANIMTUNE_BASELINE") {
            let printed = run(&mut Command::new(program))?;
            baseline = baseline.min(printed.split_whitespace().last().unwrap_or_default().parse()?);
        }
    }
    assert!(busy.aim_weight() > 0.99 && busy.is_playing(0));
    println!("with every stage on: {with_every_stage:.0} ns");
    if baseline.is_finite() {
        let [plain, busy] = [ours, with_every_stage].map(|own| baseline / own);
        println!(
            "the baseline: {baseline:.0} ns, {plain:.1} times as long, and {busy:.1} times as long as with every stage on"
        );
    }
    println!("ns_per_character {ours:.0}");
    Ok(())
}
