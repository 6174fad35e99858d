//! A game that knows animtune only as a dependency. It moves a character as a take says, and prints its joints.
//!
//! Its argument is a folder with an export of `hero.json`, and with `take.csv`: a velocity and a yaw for each frame.

use animtune::{
    glam::{DVec3, Vec3},
    preset::Preset,
    runtime::{Animator, AnimatorInput, Body},
};

const DT: f32 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    std::env::set_current_dir(std::env::args().nth(1).ok_or("name a folder")?)?;
    let preset = Preset::from_json(&std::fs::read_to_string("hero.json")?)?;
    let body = Body::from_bytes(&std::fs::read("hero.body")?)?;
    let mut animator = Animator::new(&preset, &body)?;

    let mut position = DVec3::ZERO;
    let mut last_velocity: Option<Vec3> = None;
    for row in std::fs::read_to_string("take.csv")?.lines().skip(1) {
        let cells: Vec<f32> = row.split(',').map(str::parse).collect::<Result<_, _>>()?;
        let velocity = Vec3::new(cells[1], 0.0, cells[2]);
        let dt = if last_velocity.is_some() { DT } else { 0.0 };
        position += last_velocity.unwrap_or(velocity).midpoint(velocity).as_dvec3() * f64::from(dt);
        last_velocity = Some(velocity);

        let input = AnimatorInput::new(position.as_vec3(), cells[3], velocity);
        let allocations = allocation_counter::measure(|| _ = animator.step(&input, dt));
        assert_eq!(allocations.count_total, 0);
        let numbers = animator.matrices().iter().flat_map(|matrix| matrix.translation.to_array());
        println!("{}", numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "));
    }
    Ok(())
}
