//! A game that knows animtune only as a dependency. It plays an exported preset against its vectors.

use animtune::runtime::{Controller, LocomotionController, LocomotionInput, PresetWatcher};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let watcher = PresetWatcher::open("data/locomotion.json")?;
    let mut controller = LocomotionController::from_preset(watcher.preset())?;
    let vectors = std::fs::read_to_string("data/vectors/locomotion.locomotion.csv")?;
    for row in vectors.lines().skip(1) {
        let cells: Vec<f32> = row.split(',').map(str::parse).collect::<Result<_, _>>()?;
        assert_eq!(controller.step(&LocomotionInput::new(cells[1]), cells[0]).anim_speed, cells[2]);
    }
    println!("played {} steps", vectors.lines().count() - 1);
    Ok(())
}
