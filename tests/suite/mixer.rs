//! The mixer against the plain sampler, which the reference poses vouch for.

use crate::support::{near, seeded, shared};
use animtune::{
    assets::{Asset, ModelRef},
    glam::{Affine3A, Quat, Vec3},
    runtime::pose::{Clip, Interpolation, Joint, Mixer, PackedClip, Pose, Skeleton, Track, Transform},
};
use proptest::prelude::*;

/// How far the furthest joint is from the plain sampler's, over some phases and weights.
fn gap(skeleton: &Skeleton, clips: &[&Clip], weights: &[f32], phases: impl Iterator<Item = f32>) -> f32 {
    let packed: Vec<_> = clips.iter().map(|clip| PackedClip::new(skeleton, clip)).collect();
    let (mut mixer, mut matrices, mut worst) = (Mixer::new(skeleton), [Vec::new(), Vec::new(), Vec::new()], 0.0_f32);
    for phase in phases {
        let (mut pose, mut total) = (Pose::rest(skeleton), 0.0);
        for (clip, weight) in clips.iter().zip(weights) {
            let mut layer = Pose::rest(skeleton);
            clip.sample(phase * clip.duration(), &mut layer);
            total += weight;
            pose.blend(&layer, weight / total);
        }
        pose.model_matrices(skeleton, &mut matrices[0]);
        mixer.mix(packed.iter().zip(weights).map(|(clip, &weight)| (clip, phase * clip.duration(), weight)));
        mixer.model_matrices(&mut matrices[1]);
        mixer.write_pose(&mut pose);
        pose.model_matrices(skeleton, &mut matrices[2]);
        for (plain, mixed) in matrices[1..].iter().flat_map(|mixed| matrices[0].iter().zip(mixed)) {
            assert!(mixed.is_finite());
            worst = worst.max(plain.translation.distance(mixed.translation));
        }
    }
    worst
}

fn phases() -> impl Iterator<Item = f32> {
    (-2..=103_i8).map(|step| f32::from(step) / 101.0)
}

#[test]
fn the_runners_clips_mix_within_a_millimetre_of_the_plain_sampler() {
    let model = Asset::load(&ModelRef::new("builtin:runner")).unwrap().model;
    let clips: Vec<&Clip> = model.clips.iter().collect();
    for three in clips.windows(3) {
        assert!(gap(&model.skeleton, three, &[0.2, 1.0, 0.5], phases()) < 1e-3);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_clips_mix_within_a_millimetre_on_a_persons_height() {
    let mut worst = 0.0_f32;
    for file in [
        "gltf/mannequin.glb",
        "gltf/knight.glb",
        "gltf/fox.glb",
        "gltf/interpolation_test.gltf",
        "fbx/pab_locomotions.fbx",
        "bvh/cmu_16_35.bvh",
    ] {
        let character = Asset::load(&ModelRef::new(shared(&format!("corpus/{file}")).to_str().unwrap())).unwrap();
        let clips: Vec<&Clip> = character.model.clips.iter().take(12).collect();
        for some in clips.chunks(3) {
            let gap = gap(&character.model.skeleton, some, &[1.0, 0.7, 0.4], phases()) * 1.8
                / character.extent.longest_side();
            assert!(gap < 1e-3, "{file}, {}: {gap}", some[0].name());
            worst = worst.max(gap);
        }
    }
    println!("figure: the mixer is within {:.3} mm", 1e3 * worst);
}

#[test]
fn a_step_stays_sharp_and_odd_weights_and_times_give_a_pose() {
    let skeleton = Skeleton::new(vec![Joint::new("a", None, Transform::from_translation(Vec3::Z))]).unwrap();
    let steps =
        Track::translation(0, Interpolation::Step, &[0.0, 0.3, 1.0], &[Vec3::X, Vec3::X * 2.0, Vec3::X * 3.0]).unwrap();
    let lost = Track::scale(9, Interpolation::Linear, &[0.0], &[Vec3::ONE]).unwrap();
    let clip = PackedClip::new(&skeleton, &Clip::new("steps", 1.0, vec![steps, lost]).unwrap());
    let (mut mixer, mut matrices) = (Mixer::new(&skeleton), vec![Affine3A::ZERO; 5]);
    let cases = [
        (0.2999, 1.0, 1.0),
        (0.3, 9.0, 2.0),
        (0.9999, 1.0, 2.0),
        (f32::INFINITY, 1.0, 3.0),
        (f32::NAN, 1.0, 1.0),
        (-1.0, 1.0, 1.0),
    ];
    for (time, weight, x) in cases.into_iter().chain([0.0, -1.0, f32::NAN].map(|weight| (0.5, weight, 0.0))) {
        mixer.mix([(&clip, time, weight)]).model_matrices(&mut matrices);
        near(matrices[0].translation.x, x, 1e-6);
    }
    assert_eq!(matrices, [Affine3A::from_translation(Vec3::Z)]);
    let big = Asset::load(&ModelRef::new("builtin:runner")).unwrap().model;
    mixer.mix([(&PackedClip::new(&big.skeleton, &big.clips[0]), 0.1, 1.0)]).model_matrices(&mut matrices);
    assert_eq!(matrices.len(), 1);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sparse_keys_of_any_kind_and_wide_turns_mix_within_a_millimetre(
        turns in prop::collection::vec(prop::array::uniform3(-1.5_f32..1.5), 54),
        weights in prop::array::uniform3(0.05_f32..1.0),
    ) {
        // A parent may come after its child.
        let joint = |index: usize| Joint::new("", (index < 5).then_some(index + 1), Transform::from_translation(Vec3::Y * 0.25));
        let skeleton = Skeleton::new((0..6).map(joint).collect()).unwrap();
        let clip = |(turns, how): (&[[f32; 3]], Interpolation)| {
            let track = |(joint, turns): (usize, &[[f32; 3]])| {
                let keys = turns.iter().map(|&turn| Quat::from_scaled_axis(Vec3::from(turn) * 0.55) * turn[0].signum());
                let keys: Vec<Quat> = match how {
                    Interpolation::Cubic => keys.flat_map(|key| [Quat::from_xyzw(0.3, 0.0, 0.0, 0.0), key * key.w.signum(), Quat::IDENTITY * 0.0]).collect(),
                    _ => keys.collect(),
                };
                Track::rotation(joint, how, &[0.1, 0.3 + 0.07 * joint as f32, 0.9], &keys).unwrap()
            };
            let grows = Track::scale(4, Interpolation::Linear, &[0.0, 1.0], &[Vec3::ONE, Vec3::new(1.2, 0.8, 1.0)]).unwrap();
            Clip::new("", 1.0, turns.chunks(3).enumerate().map(track).chain([grows]).collect()).unwrap()
        };
        let clips: Vec<Clip> = turns.chunks(18).zip([Interpolation::Linear, Interpolation::Cubic, Interpolation::Step]).map(clip).collect();
        prop_assert!(gap(&skeleton, &clips.iter().collect::<Vec<_>>(), &weights, phases()) < 1e-3);
    }
}

#[test]
fn a_clip_that_is_too_large_to_pack_mixes_as_a_small_one_does() {
    let joint = |index: usize| {
        Joint::new("", index.checked_sub(1).map(|parent| parent / 2), Transform::from_translation(Vec3::Y * 0.1))
    };
    let skeleton = Skeleton::new((0..101).map(joint).collect()).unwrap();
    let clip = |keys: u16| {
        let times: Vec<f32> = (0..=keys).map(|key| f32::from(key) / f32::from(keys)).collect();
        let turns: Vec<Quat> = times.iter().map(|time| Quat::from_rotation_x((7.0 * time).sin())).collect();
        let places: Vec<Vec3> = times.iter().map(|time| Vec3::X * (5.0 * time).cos()).collect();
        let tracks = [
            Track::rotation(1, Interpolation::Linear, &times, &turns),
            Track::translation(2, Interpolation::Linear, &times, &places),
            Track::scale(3, Interpolation::Step, &[0.0], &[Vec3::splat(2.0)]),
        ];
        Clip::new("", 1.0, tracks.map(Result::unwrap).to_vec()).unwrap()
    };
    let (large, small) = (clip(12_000), clip(3));
    for clips in [[&large, &small], [&small, &large]] {
        assert!(gap(&skeleton, &clips, &[0.7, 0.3], phases()) < 1e-4);
    }
}
