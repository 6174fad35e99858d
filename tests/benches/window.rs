//! The window's own work in a frame at 1280×720: the editors, the runtime, tessellation and skinning, but no GL. It includes
//! the tree for screen readers, which the real window makes only when one asks.
//!
//!     cargo bench --bench window
//!
//! With the test corpus in `ANIMTUNE_CORPUS` it plays mannequin.glb, and otherwise the built-in runner.

use animtune::{
    analysis::posed,
    assets::{Asset, ModelRef},
    preset::Preset,
    studio::{App, Startup},
};
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use std::{
    error::Error,
    hint::black_box,
    path::{Path, PathBuf},
    time::Instant,
};

type Window = Harness<'static, App>;

fn open(file: &Path) -> Window {
    let startup = Startup { files: vec![file.to_owned()], ..Startup::default() };
    let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0);
    let mut window = builder.build_eframe(|creation| App::new(creation, startup));
    settle(&mut window);
    window
}

fn settle(window: &mut Window) {
    window.run_steps(3);
    while window.state_mut().is_working() {
        window.step();
    }
    window.run_steps(30);
}

fn rect(window: &Window, label: &str) -> Rect {
    window.query_all_by_label(label).last().map_or(Rect::ZERO, |node| node.rect())
}

fn press(window: &mut Window, pos: Pos2, pressed: bool) {
    window.hover_at(pos);
    window.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE });
    window.step();
}

/// `before` is called at the start of each frame, with its number.
fn report(name: &str, window: &mut Window, mut before: impl FnMut(&mut Window, u16)) {
    let frame = |index: u16| {
        let clock = Instant::now();
        before(window, index);
        window.step();
        black_box(window.ctx.tessellate(window.output().shapes.clone(), 1.0));
        1e3 * clock.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..300).map(frame).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "{name}: median {:.2} ms, {:.0}% of a 60 Hz frame; longest {:.1} ms",
        times[150],
        times[150] * 6.0,
        times[299]
    );
}

fn play(model: &Path) -> Result<(), Box<dyn Error>> {
    let character = Asset::load(&ModelRef::new(model.to_string_lossy()))?;
    let (matrices, mut vertices) = (posed(&character.model.skeleton, character.model.clips.first(), 0.1), Vec::new());
    report(&format!("playing {}", model.file_name().unwrap_or_default().display()), &mut open(model), |_, _| {
        vertices.clear();
        for part in &character.model.parts {
            character
                .model
                .deform(part, &matrices, |position, normal| vertices.push([position, normal.normalize_or_zero()]));
        }
        black_box(&vertices);
    });
    Ok(())
}

fn long_log(folder: &Path) -> Result<(), Box<dyn Error>> {
    let row =
        |row: u32| format!("{:.4},{:.4}\n", f64::from(row) * 6e-6, f64::from(row) * 2e-6 + 0.1 * f64::from(row).sin());
    std::fs::write(folder.join("log.csv"), (0..1_000_000).map(row).collect::<String>())?;
    let mut window = open(&folder.join("log.csv"));
    assert_eq!(
        window.state().preset().locomotion.as_ref().map(|section| section.authoring.samples.len()),
        Some(1_000_000)
    );
    report("a million samples, playing", &mut window, |_, _| {});
    for group in ["Try a speed", "Measured from the feet", "Line", "In the game"] {
        let header = rect(&window, group).center();
        [true, false].into_iter().for_each(|pressed| press(&mut window, header, pressed));
        settle(&mut window);
    }
    let (start, before) = (rect(&window, "Stop speed").center(), window.state().preset().clone());
    press(&mut window, start, true);
    report("a million samples, dragging a setting", &mut window, |window, frame| {
        window.hover_at(start + vec2(f32::from(frame % 90), 0.0))
    });
    assert!(*window.state().preset() != before);
    Ok(())
}

/// An example with its take repeated for five minutes, scrubbed first to its end and then all over.
fn long_take(folder: &Path, section: &str) -> Result<(), Box<dyn Error>> {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("presets/{section}.json"));
    let mut json = serde_json::to_value(Preset::from_json(&std::fs::read_to_string(example)?)?)?;
    let rows = &mut json[section]["authoring"]["take"]["rows"];
    let (once, mut all) = (serde_json::from_value::<Vec<Vec<Option<f64>>>>(rows.take())?, Vec::new());
    let mut start = 0.0;
    while start < 300.0 {
        all.extend(once.iter().map(|row| [&[row[0].map(|time| start + time)], &row[1..]].concat()));
        start = all[all.len() - 1][0].unwrap_or(f64::INFINITY);
    }
    *rows = serde_json::to_value(all)?;
    std::fs::write(folder.join("long.json"), json.to_string())?;
    let mut window = open(&folder.join("long.json"));
    window.key_press(Key::Space);
    let ruler = rect(&window, "Timeline").shrink(6.0);
    press(&mut window, ruler.left_center(), true);
    report(&format!("scrubbing five minutes of {section}"), &mut window, |window, frame| {
        window.hover_at(ruler.lerp_inside([if frame < 200 { 1.0 } else { (f32::from(frame) * 0.618).fract() }, 0.5]));
    });
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, runner) = (tempfile::tempdir()?, Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/runner.glb"));
    play(
        &std::env::var_os("ANIMTUNE_CORPUS").map_or(runner, |corpus| PathBuf::from(corpus).join("gltf/mannequin.glb")),
    )?;
    long_log(folder.path())?;
    ["locomotion", "aim", "blendspace", "air", "hierarchy", "easing", "character"]
        .iter()
        .try_for_each(|section| long_take(folder.path(), section))
}
