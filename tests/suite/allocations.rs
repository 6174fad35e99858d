//! What runs every frame allocates nothing, as a counting allocator sees it.

use crate::support::presets::{self, EXAMPLES, example};
use allocation_counter::measure;
use animtune::{
    assets::{Asset, ModelCache, ModelRef},
    export::vectors::steps,
    glam::{Vec2, Vec3},
    import::model::Model,
    playback::script::Step,
    preset::Preset,
    runtime::{
        pose::{Mixer, PackedClip, Pose},
        *,
    },
    sections::hierarchy::model::assemble,
};
use std::hint::black_box;

/// Plays a preset's take, and hands each output to `then`.
fn count<C: Controller>(preset: &Preset, mut then: impl FnMut(&C::Output, f32)) -> u64 {
    let mut controller = C::from_preset(preset).unwrap();
    let steps = steps(preset, preset.present_sections()[0], &ModelCache::default()).unwrap();
    let inputs: Vec<_> = steps.iter().map(|Step { dt, cells }| (controller.input_from(cells), *dt)).collect();
    measure(|| inputs.iter().for_each(|(input, dt)| then(black_box(controller.step(input, *dt)), *dt))).count_total
}

#[test]
fn no_step_and_no_rig_allocates() {
    assert_eq!(measure(|| drop(black_box(Box::new(1)))).count_total, 1);
    for (name, json) in EXAMPLES.map(|name| (name, example(name))).into_iter().chain(presets::variety()) {
        let preset = Preset::from_json(&json.to_string()).unwrap();
        let reference = preset.blendspace.as_ref().map_or("builtin:runner", |section| &section.authoring.model);
        let Model { skeleton, clips, .. } = Asset::load(&ModelRef::new(reference)).unwrap().model;
        let allocations = if let Some(section) = &preset.aim {
            let mut rig = AimRig::new(section, &skeleton, &clips).unwrap();
            count::<AimController>(&preset, |output, _| _ = black_box(rig.apply(output)))
        } else if let Some(section) = &preset.blendspace {
            let mut rig = BlendspaceRig::new(section, &skeleton, &clips).unwrap();
            count::<BlendspaceController>(&preset, |output, _| _ = black_box(rig.apply(output)))
        } else if let Some(section) = &preset.hierarchy {
            let (model, rig) = assemble(section, &Model::empty());
            let mut pose = Pose::rest(&model.skeleton);
            count::<HierarchyController>(&preset, |output, _| rig.apply(output, &mut pose))
        } else if let Some(section) = &preset.air {
            let mut rider = AirRider::new(section).unwrap();
            count::<AirController>(&preset, |output, dt| {
                _ = black_box(rider.step(output.position, Vec2::ZERO, Vec3::ZERO, dt))
            })
        } else if preset.easing.is_some() {
            count::<EasingController>(&preset, |_, _| {})
        } else {
            count::<LocomotionController>(&preset, |_, _| {})
        };
        assert_eq!(allocations, 0, "{name}");
    }
}

#[test]
fn neither_way_from_clips_to_matrices_allocates() {
    let Model { skeleton, clips, .. } = Asset::load(&ModelRef::new("builtin:runner")).unwrap().model;
    let packed: Vec<_> = clips.iter().map(|clip| PackedClip::new(&skeleton, clip)).collect();
    let (mut mixer, mut pose, mut layer) = (Mixer::new(&skeleton), Pose::rest(&skeleton), Pose::rest(&skeleton));
    let mut matrices = Vec::with_capacity(skeleton.joints().len());
    let counted = measure(|| {
        mixer.mix(packed.iter().map(|clip| (clip, 0.3, 1.0))).model_matrices(&mut matrices);
        mixer.write_pose(&mut pose);
        layer.reset(&skeleton);
        clips[0].sample(0.3, &mut layer);
        pose.blend(&layer, 0.5);
        pose.model_matrices(&skeleton, &mut matrices);
    });
    assert_eq!((counted.count_total, matrices.len()), (0, skeleton.joints().len()));
}
