//! What each controller's `step` costs through its example's take, at 60 frames a second.
//!
//!     cargo bench --bench step

use animtune::{
    assets::ModelCache,
    export::vectors,
    playback::script::Step,
    preset::Preset,
    runtime::{
        AimController, AirController, BlendspaceController, Controller, EasingController, HierarchyController,
        LocomotionController,
    },
};
use std::{error::Error, hint::black_box, time::Instant};

fn report<C: Controller>(name: &str, json: &str) -> Result<(), Box<dyn Error>> {
    let preset = Preset::from_json(json)?;
    let (fresh, steps) =
        (C::from_preset(&preset)?, vectors::steps(&preset, preset.present_sections()[0], &ModelCache::default())?);
    let inputs: Vec<_> = steps.iter().map(|Step { dt, cells }| (fresh.input_from(cells), *dt)).collect();
    let (frames, mut best, mut allocations) =
        (60.0 * inputs.iter().map(|step| f64::from(step.1)).sum::<f64>(), f64::INFINITY, 0);
    for _ in 0..30 {
        let (mut controller, clock) = (fresh.clone(), Instant::now());
        let play = || inputs.iter().for_each(|(input, dt)| _ = black_box(controller.step(input, *dt)));
        allocations += allocation_counter::measure(play).count_total;
        best = best.min(clock.elapsed().as_nanos() as f64 / frames);
    }
    println!("{name}: {best:.0} ns a frame, {allocations} allocations");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    report::<LocomotionController>("locomotion, a line", include_str!("../../presets/locomotion.json"))?;
    report::<LocomotionController>("locomotion, a gait set", include_str!("../released/v1/gaits.json"))?;
    report::<AimController>("aim", include_str!("../../presets/aim.json"))?;
    report::<BlendspaceController>("blendspace", include_str!("../../presets/blendspace.json"))?;
    report::<AirController>("air", include_str!("../../presets/air.json"))?;
    report::<HierarchyController>("hierarchy, a turret", include_str!("../../presets/hierarchy.json"))?;
    report::<HierarchyController>("hierarchy, an arm", include_str!("../../presets/robot_arm.json"))?;
    report::<EasingController>("easing", include_str!("../../presets/easing.json"))
}
