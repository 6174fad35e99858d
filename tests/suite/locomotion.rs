use crate::support::*;
use animtune::{
    export::equation::{Language, code},
    runtime::{Controller, LocomotionController, LocomotionInput, LocomotionOutput},
};
use proptest::prelude::*;
use serde_json::{Value, json};

fn controller(body: Value) -> LocomotionController {
    LocomotionController::from_preset(&preset_with("locomotion", body)).unwrap()
}

fn step(controller: &mut LocomotionController, speed: f32, dt: f32) -> LocomotionOutput {
    controller.step(&LocomotionInput::new(speed), dt).clone()
}

/// A walk up to 2 m/s, and a run above.
fn two_gaits() -> Value {
    json!({
        "hysteresis": 0.4, "stop_speed": 0.2, "fade_half_life": 0.1, "idle_clip": "stand",
        "clips": [{ "name": "walk", "duration": 1.25 }, { "name": "run", "duration": 0.5 }],
        "segments": [
            { "from": 0.5, "to": 2, "slope": 0.8, "intercept": 0, "clip": "walk" },
            { "from": 2, "to": 6, "slope": 0.25, "intercept": 0, "clip": "run" },
        ],
    })
}

#[test]
fn outside_its_range_the_line_extends_or_clamps_and_is_never_negative() {
    let segments = json!([{ "from": 2, "to": 4, "slope": 2, "intercept": -3 }]);
    let extended = controller(json!({ "segments": segments }));
    assert_eq!([1.0, 1.75, 3.0, -3.0, 10.0].map(|speed| extended.rate_at(speed)), [0.0, 0.5, 3.0, 3.0, 17.0]);
    let clamped = controller(json!({ "segments": segments, "outside": "clamp" }));
    assert_eq!([1.0, 3.0, 10.0].map(|speed| clamped.rate_at(speed)), [1.0, 3.0, 5.0]);
}

#[test]
fn a_jump_is_crossed_only_past_the_hysteresis() {
    let mut gaits = controller(two_gaits());
    let segments = [1.0, 2.1, 2.25, 1.9, 1.75].map(|speed| step(&mut gaits, speed, 0.1).segment.unwrap());
    assert_eq!(segments, [0, 0, 1, 1, 0]);
    near(step(&mut gaits, 2.1, 0.1).anim_speed, 1.68, 1e-6);
}

#[test]
fn segments_that_meet_have_no_hysteresis() {
    let segments =
        json!([{ "from": 0, "to": 2, "slope": 1, "intercept": 0 }, { "from": 2, "to": 6, "slope": 0, "intercept": 2 }]);
    let mut knee = controller(json!({ "segments": segments, "hysteresis": 1 }));
    assert_eq!([1.0, 2.25, 1.75].map(|speed| step(&mut knee, speed, 0.1).anim_speed), [1.0, 2.0, 1.75]);
}

#[test]
fn below_the_stop_speed_it_fades_to_idle_by_the_half_life() {
    let mut gaits = controller(two_gaits());
    assert_eq!(gaits.clips(), ["stand", "walk", "run"]);
    assert_eq!(step(&mut gaits, 1.0, 0.1).weights, [0.0, 1.0, 0.0]);
    let stopped = step(&mut gaits, 0.1, 0.0);
    assert_eq!((stopped.anim_speed, stopped.segment), (0.0, None));
    let later = step(&mut gaits, 0.1, 0.2);
    near(later.weights[0], 0.75, 1e-5);
    assert_eq!(later.phase, stopped.phase);
    near(step(&mut gaits, 0.2, 0.0).anim_speed, 0.16, 1e-6);
}

#[test]
fn the_phase_is_the_integral_of_the_rate_over_the_clips_length() {
    // From 1 to 2 m/s in half a second at 0.8 per m/s plays 0.6 s of a 1.25 s clip.
    let mut gaits = controller(two_gaits());
    step(&mut gaits, 1.0, 0.0);
    near(step(&mut gaits, 2.0, 0.5).phase, 0.48, 1e-6);
}

#[test]
fn the_rate_stays_in_the_users_unit_and_the_phase_does_not_depend_on_it() {
    for (unit, intercept) in [("multiplier", 1.5), ("percent", 150.0), ("fps", 36.0)] {
        let segments = json!([{ "from": 0, "to": 900, "slope": 0, "intercept": intercept }]);
        let mut line =
            controller(json!({ "segments": segments, "speed_unit": "cm/s", "rate_unit": unit, "clip_fps": 24 }));
        let output = step(&mut line, 300.0, 0.5);
        assert_eq!((output.anim_speed, output.playback_rate), (intercept as f32, 1.5));
        near(output.phase, 0.75, 1e-6);
    }
}

#[test]
fn a_step_that_is_not_finite_leaves_the_last_good_state() {
    let mut gaits = controller(two_gaits());
    let good = step(&mut gaits, 3.0, 0.1);
    for (speed, dt) in [(f32::NAN, 0.1), (f32::INFINITY, 0.1), (1.0, f32::NAN), (1.0, f32::INFINITY), (1.0, -0.1)] {
        assert_eq!(step(&mut gaits, speed, dt), good);
    }
}

#[test]
fn retuning_keeps_the_phase_and_a_bad_retune_changes_nothing() {
    let mut gaits = controller(two_gaits());
    let before = step(&mut gaits, 3.0, 0.1);
    let mut settings = preset_with("locomotion", two_gaits()).locomotion.unwrap();
    settings.segments.remove(0);
    settings.segments[0].slope = 0.5;
    gaits.retune(&settings).unwrap();
    assert_eq!(
        (gaits.output().phase, gaits.output().anim_speed, &gaits.output().weights),
        (before.phase, 1.5, &vec![0.0, 1.0])
    );
    settings.stop_speed = f64::NAN;
    mentions(gaits.retune(&settings).unwrap_err(), &["locomotion.stop_speed"]);
    assert_eq!(step(&mut gaits, 4.0, 0.1).anim_speed, 2.0);
}

#[test]
fn the_copied_rust_and_cpp_compile_and_give_the_lines_rates() {
    let mut body = two_gaits();
    (body["outside"], body["segments"][1]["intercept"]) = (json!("clamp"), json!(-0.125));
    body["segments"][0]["clip"] = json!("walk\n}} broken \\");
    let section = preset_with("locomotion", body).locomotion.unwrap();
    let folder = Folder::new();
    let rust = r#"fn main() { for v in [0.1, 0.3, -1.0, 4.0, 9.0] { print!("{:.3} ", anim_speed(v)); } }"#;
    let cpp = "#include <cstdio>\nint main() { float all[] = {.1f, .3f, -1, 4, 9}; for (float v : all) printf(\"%.3f \", AnimSpeed(v)); }";
    for (language, compiler, file, main) in
        [(Language::Rust, "rustc", "a.rs", rust), (Language::Cpp, "c++", "a.cpp", cpp)]
    {
        let (source, program) = (folder.write(file, code(&section, language) + main), folder.path("program"));
        let built = std::process::Command::new(compiler).arg(source).arg("-o").arg(&program).output();
        // A machine that can run this test has rustc, but perhaps no C++ compiler.
        if built.is_ok() || language == Language::Rust {
            assert_eq!(String::from_utf8(built.unwrap().stderr).unwrap(), "");
            assert_eq!(std::process::Command::new(program).output().unwrap().stdout, b"0.000 0.400 0.800 0.875 1.375 ");
        }
    }
    mentions(
        code(&section, Language::CSharp),
        &["return System.Math.Max(0.0f, 0.25f * System.Math.Min(v, 6.0f) - 0.125f);"],
    );
    mentions(code(&section, Language::GdScript), &["\tif v < 2.0:\n\t\treturn maxf(0.0, 0.8 * maxf(v, 0.5) + 0.0)\n"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_input_gives_finite_output_with_weights_that_sum_to_one(steps in prop::collection::vec((any::<f32>(), 0.0_f32..0.3), 1..20)) {
        let mut gaits = controller(two_gaits());
        for (speed, dt) in steps {
            let output = step(&mut gaits, if speed.abs() < 1e-3 { dt * 20.0 } else { speed }, dt);
            prop_assert!(output.anim_speed.is_finite() && output.anim_speed >= 0.0 && (0.0..1.0).contains(&output.phase));
            prop_assert!(output.weights.iter().all(|&weight| weight >= 0.0));
            prop_assert!((output.weights.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }
}
