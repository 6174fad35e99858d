//! How the cost of a step grows with the number of segments.
//!
//!     cargo bench --bench air

use animtune::{
    glam::{Vec2, Vec3},
    preset::{Air, Current, CurrentPoint},
    runtime::{AirController, AirInput, Controller},
};
use std::{hint::black_box, time::Instant};

/// Zigzags of ten segments each, on a square of ground that grows with their number.
fn field(segments: u16) -> (Air, Vec<Vec3>) {
    let (mut air, mut starts, side) = (Air::default(), Vec::new(), (segments / 10).isqrt());
    for index in 0..segments / 10 {
        let corner = Vec3::new(8.0 * f32::from(index % side), 3.0, 24.0 * f32::from(index / side));
        let point = |step: u8| {
            let mut point = CurrentPoint::default();
            point.position = (corner + Vec3::new(2.0 * f32::from(step % 2), 0.0, 2.0 * f32::from(step))).into();
            point
        };
        let mut current = Current::default();
        current.points = (0..=10).map(point).collect::<Vec<_>>().into();
        air.currents.push(current);
        starts.push(corner);
    }
    (air, starts)
}

/// Nanoseconds for a step at 60 frames a second, for riders placed at `offset` from a thousand currents' starts.
fn step_cost(segments: u16, offset: Vec3, stick: Vec2) -> f64 {
    const RIDERS: usize = 1000;
    const FRAMES: usize = 60;
    let (air, starts) = field(segments);
    let Ok(mut controller) = AirController::new(&air) else { return f64::NAN };
    let round = |_| {
        let clock = Instant::now();
        for (start, frame) in
            starts.iter().cycle().take(RIDERS).flat_map(|start| (0..FRAMES).map(move |frame| (start, frame)))
        {
            let mut input = AirInput::default();
            (input.stick, input.place) = (stick, (frame == 0).then_some(*start + offset));
            black_box(controller.step(&input, 1.0 / 60.0));
        }
        clock.elapsed().as_nanos() as f64 / (RIDERS * FRAMES) as f64
    };
    (0..7).map(round).fold(f64::INFINITY, f64::min)
}

fn main() {
    for (name, offset, stick) in [
        ("riding", Vec3::ZERO, Vec2::ZERO),
        ("falling in", Vec3::new(1.0, 3.0, 9.0), Vec2::ZERO),
        ("falling between currents", Vec3::new(5.0, 1.1, 9.0), Vec2::Y),
    ] {
        let [few, many] = [100, 10_000].map(|segments| step_cost(segments, offset, stick));
        println!("{name}: {few:.0} ns among 100 segments, {many:.0} ns among 10,000, ratio {:.2}", many / few);
    }
}
