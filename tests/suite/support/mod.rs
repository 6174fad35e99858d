pub mod courses;
pub mod fbx;
pub mod gltf;
pub mod godot;
pub mod motion;
pub mod presets;
pub mod screen;
pub mod ui;

use animtune::preset::Preset;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    process::Command,
};

pub const CLEAN: &str = "velocity,anim_speed\n0.5,2.1\n1,3.4\n1.5,4.8\n2.25,7.2\n3,9.2\n4,12.3\n5,14.9\n6.5,19.45\n";

#[track_caller]
pub fn near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{text:?} does not mention {part:?}");
    }
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A number of random cases. `ANIMTUNE_EFFORT` multiplies it, for a longer search.
pub fn cases(usual: u32) -> u32 {
    usual * std::env::var("ANIMTUNE_EFFORT").map_or(1, |times| times.parse().unwrap())
}

pub fn preset_with(section: &str, body: Value) -> Preset {
    Preset::from_json(&json!({ "format": "animtune", "version": 1, section: body }).to_string()).unwrap()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn shared(path: &str) -> PathBuf {
    let folder = std::env::var("ANIMTUNE_SHARED").expect("set ANIMTUNE_SHARED to the folder with corpus/ and samples/");
    std::path::absolute(Path::new(&folder).join(path)).unwrap()
}

/// An empty folder to run the program in.
pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The program, with no display.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_animtune"));
        command
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET");
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        let output = self.command().args(args).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Ran { status: output.status.code().unwrap(), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.err);
        self
    }

    #[track_caller]
    pub fn fails(&self, status: i32, parts: &[&str]) {
        assert_eq!(self.status, status, "{}", self.err);
        mentions(&self.err, parts);
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// Each CSV row by column name. An empty cell is NaN.
    pub fn rows(&self) -> Vec<HashMap<String, f64>> {
        let mut lines = self.out.lines();
        let names: Vec<_> = lines.next().unwrap().split(',').map(String::from).collect();
        lines
            .map(|line| {
                names.iter().cloned().zip(line.split(',').map(|cell| cell.parse().unwrap_or(f64::NAN))).collect()
            })
            .collect()
    }
}

/// The largest difference in the chosen columns between 60 frames a second and 30 or 144, at every sixth of a second.
pub fn frame_rate_gap(preset: &Path, chosen: impl Fn(&str) -> bool) -> f64 {
    let [slow, usual, fast] = [30, 60, 144].map(|fps| {
        let rows = Folder::new().run(&["simulate", preset.to_str().unwrap(), "--fps", &fps.to_string()]).ok().rows();
        rows.into_iter().step_by(fps / 6).collect::<Vec<_>>()
    });
    assert!(slow.len() > 30 && slow.len() == fast.len());
    let mut worst = 0.0_f64;
    for (row, other) in usual.iter().zip(&slow).chain(usual.iter().zip(&fast)) {
        for (name, value) in row.iter().filter(|(name, _)| chosen(name)) {
            let gap = (value - other[name]).abs();
            worst = worst.max(if name.ends_with("phase") { gap.min(1.0 - gap) } else { gap });
        }
    }
    worst
}
