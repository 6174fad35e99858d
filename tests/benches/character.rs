//! Steps an `Animator` between two gaits, from its input to its matrices, for one character on one thread.
//!
//!     cargo bench --bench character
//!
//! It sets the character up and exports it as a user would, and plays the exported files. With the test corpus in
//! `ANIMTUNE_CORPUS`, or in `../shared/corpus`, that is a captured walk, jog and run; otherwise it is the built-in runner.
//! `ANIMTUNE_BASELINE` may name another program that prints `ns_per_character N` last, which is then run between the rounds
//! and compared.

use animtune::{
    glam::{Quat, Vec3},
    preset::Preset,
    runtime::{Animator, AnimatorInput, Body},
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

fn exported() -> Fallible<(Preset, Body)> {
    let folder = tempfile::tempdir()?;
    let (preset, game) = (folder.path().join("hero.json"), folder.path().join("game"));
    let animtune = || Command::new(env!("CARGO_BIN_EXE_animtune"));
    print!("{}", run(animtune().arg("character").args(model_files()).arg("-o").arg(&preset))?);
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
    let (preset, body) = exported()?;
    let inputs = lap(&preset)?;
    let mut animator = Animator::new(&preset, &body)?;
    for input in &inputs {
        animator.step(input, DT);
        assert_eq!(animator.locomotion().weights.iter().filter(|&&weight| weight > 0.0).count(), 2);
    }
    println!("{} joints", body.skeleton().joints().len());

    let mut ours = f64::INFINITY;
    let mut baseline = f64::INFINITY;
    for _ in 0..ROUNDS {
        for _ in 0..5 {
            ours = ours.min(nanoseconds(&mut animator, &inputs));
        }
        if let Some(program) = env::var_os("ANIMTUNE_BASELINE") {
            let printed = run(&mut Command::new(program))?;
            baseline = baseline.min(printed.split_whitespace().last().unwrap_or_default().parse()?);
        }
    }
    if baseline.is_finite() {
        println!("the baseline: {baseline:.0} ns, {:.1} times as long", baseline / ours);
    }
    println!("ns_per_character {ours:.0}");
    Ok(())
}
