//! Samples three clips, blends them and computes model-space matrices for one character, on one thread.
//!
//!     cargo bench --bench pose
//!
//! With the test corpus in `ANIMTUNE_CORPUS` it uses a real walk, jog and run. `ANIMTUNE_BASELINE` may name another program
//! that prints `ns_per_character N` last, which is then run between the rounds and compared.

use animtune::{
    assets::{Asset, ModelRef},
    glam::{Affine3A, Quat, Vec3},
    runtime::pose::{Clip, Interpolation, Joint, Mixer, PackedClip, Pose, Skeleton, Track, Transform},
};
use std::{env, error::Error, f32::consts::TAU, hint::black_box, path::Path, process::Command, time::Instant};

type Fallible<T> = Result<T, Box<dyn Error>>;

const JOINTS: usize = 67;
const UPDATES: u32 = 20_000;
const ROUNDS: usize = 5;

fn from_corpus(corpus: &Path) -> Fallible<(Skeleton, Vec<Clip>)> {
    let names = ["pab_walk", "pab_jog", "pab_run"];
    let files = names.map(|name| corpus.join(format!("fbx/{name}.fbx")).display().to_string());
    let model = Asset::load(&ModelRef::from_files(files))?.model;
    let clip = |name: &&str| model.clip_index(name).map(|index| model.clips[index].clone()).ok_or("a clip is missing");
    let clips = names.iter().map(clip).collect::<Result<_, _>>()?;
    Ok((model.skeleton, clips))
}

/// Every joint moves, turns and scales in every clip, which is more than a real one does.
fn generated() -> Fallible<(Skeleton, Vec<Clip>)> {
    let joint = |index: usize| {
        Joint::new(index.to_string(), (index > 0).then_some(index / 2), Transform::from_translation(Vec3::Y * 0.2))
    };
    let clip = |keys: u8| -> Fallible<Clip> {
        let times: Vec<f32> = (0..keys).map(|key| f32::from(key) / f32::from(keys - 1)).collect();
        let mut tracks = Vec::new();
        for joint in 0..JOINTS {
            let wave = |time: &f32| {
                Vec3::new(0.0, 1.0, 2.0).map(|axis| (TAU * time + axis + joint as f32 + f32::from(keys)).sin())
            };
            let [places, scales] = [Vec3::Y * 0.2, Vec3::ONE]
                .map(|rest| times.iter().map(|time| rest + 0.02 * wave(time)).collect::<Vec<_>>());
            let turns: Vec<Quat> = times.iter().map(|time| Quat::from_scaled_axis(0.5 * wave(time))).collect();
            tracks.push(Track::translation(joint, Interpolation::Linear, &times, &places)?);
            tracks.push(Track::rotation(joint, Interpolation::Linear, &times, &turns)?);
            tracks.push(Track::scale(joint, Interpolation::Linear, &times, &scales)?);
        }
        Ok(Clip::new("generated", 1.0, tracks)?)
    };
    Ok((Skeleton::new((0..JOINTS).map(joint).collect())?, [41, 25, 21].into_iter().map(clip).collect::<Fallible<_>>()?))
}

fn phase_of(update: u32) -> f32 {
    (update % 60) as f32 / 60.0
}

fn nanoseconds(updates: u32, mut update: impl FnMut(f32, &mut Vec<Affine3A>)) -> f64 {
    let (clock, mut matrices) = (Instant::now(), Vec::new());
    for index in 0..updates {
        update(black_box(phase_of(index)), &mut matrices);
        black_box(&matrices);
    }
    clock.elapsed().as_nanos() as f64 / f64::from(updates)
}

fn baseline(program: &str) -> Fallible<f64> {
    let printed = String::from_utf8(Command::new(program).output()?.stdout)?;
    Ok(printed.split_whitespace().last().unwrap_or_default().parse()?)
}

fn main() -> Fallible<()> {
    let (skeleton, clips) =
        env::var_os("ANIMTUNE_CORPUS").map_or_else(generated, |corpus| from_corpus(corpus.as_ref()))?;
    let (mut pose, mut layer) = (Pose::rest(&skeleton), Pose::rest(&skeleton));
    let mut plain = |phase: f32, matrices: &mut Vec<Affine3A>| {
        for (clip, share) in clips.iter().zip([1.0, 0.5, 1.0 / 3.0]) {
            layer.reset(&skeleton);
            clip.sample(phase * clip.duration(), &mut layer);
            pose.blend(&layer, share);
        }
        pose.model_matrices(&skeleton, matrices);
    };
    let (packed, mut mixer): (Vec<_>, _) =
        (clips.iter().map(|clip| PackedClip::new(&skeleton, clip)).collect(), Mixer::new(&skeleton));
    let mut mixed = |phase: f32, matrices: &mut Vec<Affine3A>| {
        mixer.mix(black_box(&packed).iter().map(|clip| (clip, phase * clip.duration(), 1.0))).model_matrices(matrices);
    };

    let (mut wanted, mut given, mut worst) = (Vec::new(), Vec::new(), 0.0_f32);
    for phase in (0..=997_u16).map(|step| f32::from(step) / 997.0) {
        plain(phase, &mut wanted);
        mixed(phase, &mut given);
        worst = wanted.iter().zip(&given).map(|(a, b)| a.translation.distance(b.translation)).fold(worst, f32::max);
    }
    println!("{} joints, within {:.3} mm of the plain sampler's", skeleton.joints().len(), 1e3 * worst);
    assert!(worst <= 1e-3);

    let [mut fast, mut slow, mut other] = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        slow = slow.min(nanoseconds(UPDATES / 4, &mut plain));
        fast = (0..5).fold(fast, |best, _| best.min(nanoseconds(UPDATES, &mut mixed)));
        other = env::var("ANIMTUNE_BASELINE").map_or(Ok(other), |program| baseline(&program))?.min(other);
    }
    println!("the plain sampler: {slow:.0} ns, {:.1} times as long", slow / fast);
    if other.is_finite() {
        println!("the baseline: {other:.0} ns, {:.1} times as long", other / fast);
    }
    println!("ns_per_character {fast:.0}");
    Ok(())
}
