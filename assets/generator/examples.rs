//! The example presets that are worked out, and not typed.

use crate::props::PENDULUM_LINKS;
use animtune::{
    assets::{Asset, ModelRef, RUNNER},
    glam::{Quat, Vec3},
    math::rounding::to_places,
    preset::{Air, Axis, BlendPose, Blendspace, CurrentShape, JointOffset, Preset, Take},
    sections::{
        self,
        character::{setup, stages},
        sharing,
    },
};

pub fn preset(name: &str) -> Preset {
    let mut preset = Preset::default();
    (preset.schema, preset.name) = ("schema.json".to_owned(), name.to_owned());
    preset
}

pub fn take(columns: &[&str], rows: Vec<Vec<Option<f64>>>) -> Take {
    let mut take = Take::default();
    (take.columns, take.rows) = (columns.iter().map(|&name| name.to_owned()).collect(), rows);
    take
}

pub fn aim(runner: &Asset) -> Preset {
    let mut section = sections::aim::edits::for_model(&ModelRef::new(RUNNER), runner);
    (section.muzzle.offset, section.muzzle.direction) = (Vec3::new(0.0, 0.085, 0.52).into(), Vec3::Z.into());
    (section.gun_length, section.stride) = (0.75, 2.25);
    sections::aim::edits::calibrate(&mut section, runner);
    // Seconds, the target's angle from straight up (negative is behind), the speed, and whether a jump starts.
    let moments = [
        (0.0, 80.0, 3.0, false),
        (1.0, 55.0, 3.0, false),
        (1.5, 45.0, 3.0, true),
        (2.5, 80.0, 3.0, false),
        (3.0, 105.0, 3.0, true),
        (4.0, 125.0, 3.0, false),
        (4.5, 145.0, 0.0, false),
        (5.0, 165.0, 0.0, false),
        (5.75, 130.0, 0.0, false),
        (6.5, 90.0, 0.0, false),
        (7.25, 50.0, 0.0, false),
        (8.0, 12.0, 0.0, false),
        (8.75, -25.0, 0.0, false),
        (9.5, -60.0, -3.0, false),
        (10.5, -90.0, -3.0, true),
        (11.5, -75.0, -3.0, false),
        (12.0, -65.0, 2.0, false),
        (13.5, -35.0, 2.0, false),
        (14.25, 0.0, 2.0, false),
        (15.0, 40.0, 3.0, false),
        (16.0, 80.0, 3.0, false),
    ];
    let row = |(time, degrees, speed, jump): (f64, f64, f64, bool)| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let target = [0.0, 1.6 + 1.4 * cos, 2.4 * sin].map(|metres| Some(to_places(metres, 2)));
        [&[Some(time)][..], &target, &[Some(speed), jump.then_some(1.0)]].concat()
    };
    section.authoring.take =
        take(&["time", "target_x", "target_y", "target_z", "speed", "jump"], moments.map(row).to_vec()).into();
    let mut preset = preset("Gunner");
    preset.aim = Some(section);
    preset
}

pub fn surfer(runner: &Asset) -> Preset {
    let mut preset = preset("Surfer");
    preset.blendspace = Some(sections::blendspace::edits::for_model(&ModelRef::new(RUNNER), runner));
    preset
}

/// The top link leads the swing, and each link below trails the one above.
pub fn pendulum() -> Preset {
    let mut section = Blendspace::default();
    section.authoring.model = "builtin:pendulum".to_owned();
    sections::blendspace::edits::clear(&mut section);
    let mut rate = Axis::default();
    (rate.name, rate.rate_of, rate.gain) = ("delta_lean".to_owned(), "lean".to_owned(), 0.3);
    section.axes.push(rate);
    section.poses.clear();
    for (suffix, delta) in [("", 0.0), ("_delta_left", -1.0), ("_delta_right", 1.0)] {
        for (name, lean) in [("left", -1.0), ("centre", 0.0), ("right", 1.0)] {
            let offset = |(link, (swing, trail)): (&str, (f64, f64))| {
                let mut offset = JointOffset::default();
                (offset.joint, offset.rotation) = (
                    link.to_owned(),
                    Quat::from_rotation_z(-(swing * lean + trail * delta).to_radians() as f32).into(),
                );
                offset
            };
            let mut pose = BlendPose::default();
            (pose.name, pose.at) = (format!("{name}{suffix}"), vec![lean, delta]);
            pose.joints = PENDULUM_LINKS
                .into_iter()
                .zip([(24.0, 15.0), (3.0, -14.0), (3.0, -17.0), (3.0, -19.0)])
                .map(offset)
                .collect::<Vec<_>>()
                .into();
            section.poses.push(pose);
        }
    }
    let swing = |step: u8| {
        [f64::from(step) / 8.0, -(std::f64::consts::TAU * f64::from(step) / 16.0).cos()]
            .map(|value| Some(to_places(value, 3)))
            .to_vec()
    };
    section.authoring.take = take(&["time", "lean"], (0..=64).map(swing).collect()).into();
    let mut preset = preset("Pendulum");
    preset.blendspace = Some(section);
    preset
}

/// A lift, a spiral, a hairpin and a crossing. The rider falls into the hairpin, is knocked up out of it, falls in
/// again, and leaves by the spout.
pub fn air() -> Preset {
    let turn = |step: u8| {
        Vec3::new(-5.0, 1.5 + 0.36 * f32::from(step), 0.0)
            + Quat::from_rotation_y(f32::from(step) * std::f32::consts::FRAC_PI_4) * Vec3::X * 2.6
    };
    let onward = |metres: f32| turn(16) + Vec3::new(0.0, 0.17, -1.0) * metres;
    let flat =
        |height: f32, places: &[[f32; 2]]| places.iter().map(|&[x, z]| Vec3::new(x, height, z)).collect::<Vec<_>>();
    let hairpin = [
        [0.5, -6.0],
        [0.5, -2.5],
        [0.5, 1.0],
        [0.5, 3.5],
        [1.09, 4.91],
        [2.5, 5.5],
        [3.91, 4.91],
        [4.5, 3.5],
        [4.5, 1.0],
        [4.5, -1.5],
        [4.5, -4.0],
    ];
    let mut section = Air::default();
    for (name, shape, places) in [
        ("lift", CurrentShape::Straight, vec![Vec3::new(-11.5, 0.5, 1.0), Vec3::new(-11.5, 7.5, 1.0)]),
        ("spiral", CurrentShape::Smooth, (0..=16).map(turn).chain([2.0, 4.0].map(onward)).collect()),
        ("hairpin", CurrentShape::Smooth, flat(2.5, &hairpin)),
        ("crossing", CurrentShape::Straight, flat(2.5, &[[7.5, -5.0], [14.0, 4.0], [7.5, 4.0], [14.0, -5.0]])),
    ] {
        let index = sections::air::edits::add_current(&mut section, shape, &places);
        section.currents[index].name = name.to_owned();
    }
    for (index, point) in section.currents[1].points.edit().iter_mut().enumerate() {
        (point.radius, point.speed) = (to_places(0.8 - 0.0125 * index as f64, 3), 8.0 + 0.125 * index as f64);
    }
    section.start = Vec3::new(0.9, 6.0, -5.5).into();
    let knock = vec![Some(1.1), Some(0.0), Some(6.5), Some(-5.5)];
    let rows = vec![vec![Some(0.0), None, None, None], knock, vec![Some(6.5), None, None, None]];
    section.authoring.take = take(&["time", "impulse_x", "impulse_y", "impulse_z"], rows).into();
    let mut preset = preset("Currents");
    preset.air = Some(section);
    preset
}

/// The runner with every stage, on the usual course.
pub fn character(runner: &Asset) -> Result<Preset, Box<dyn std::error::Error>> {
    let mut preset = preset("Hero");
    preset.aim = aim(runner).aim;
    setup::start(&mut preset, &ModelRef::new(RUNNER), runner);
    let mut locomotion = preset.locomotion.clone().unwrap_or_default();
    locomotion.authoring.staging.hidden_parts.clear();
    setup::measure_likely(&mut locomotion, runner, Vec::new())?;
    setup::adopt_locomotion(&mut preset, locomotion);
    if let Some(character) = &mut preset.character {
        character.authoring.staging.hidden_parts.clear();
        act_along(character.authoring.take.edit());
    }
    stages::fill_in(&mut preset, runner);
    sharing::state_once(&mut preset);
    Ok(preset)
}

/// Has the course aim at a point and shoot as it turns, jump at a run, crouch as it slows, and punch as it turns on the spot.
fn act_along(take: &mut Take) {
    const TARGET: [f64; 3] = [9.0, 2.2, 11.0];
    let columns = ["aiming", "target_x", "target_y", "target_z", "jump", "action.shoot", "action.attack", "set.crouch"];
    take.columns.extend(columns.map(String::from));
    let mut before = 0.0;
    for row in &mut take.rows {
        let seconds = row[0].unwrap_or_default();
        let at_any =
            |moments: &[f64]| moments.iter().any(|&moment| before < moment && moment <= seconds).then_some(1.0);
        row.push(Some((0.2..4.9).contains(&seconds).into()));
        row.extend(TARGET.map(Some));
        row.extend([at_any(&[7.9]), at_any(&[2.9, 3.6, 4.3]), at_any(&[14.6])]);
        row.push(Some((12.9..14.0).contains(&seconds).into()));
        before = seconds;
    }
}
