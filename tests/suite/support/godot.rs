//! A Godot project in a folder, and the real engine, which `GODOT` names.

use super::{Folder, in_repository};
use serde_json::Value;
use std::process::Command;

const PROJECT: &str = "config_version=5\n\n[application]\n\nconfig/name=\"trial\"\n";

/// Far more than any trial takes. A script that fails would otherwise never end.
const MOST_FRAMES: &str = "100000";

/// What a trial wrote, and the errors and warnings that Godot printed.
pub struct Trial {
    pub seen: Value,
    pub complaints: Vec<String>,
}

impl Trial {
    #[track_caller]
    pub fn clean(self) -> Value {
        assert_eq!(self.complaints, [""; 0]);
        self.seen
    }
}

impl Folder {
    /// Runs Godot with no display, and gives its errors and warnings, each with the line that says where it is from.
    pub fn godot(&self, args: &[&str]) -> Vec<String> {
        let program = std::env::var("GODOT").expect("set GODOT to Godot 4.4 or later; .ci/install-godot prints one");
        let mut command = Command::new(program);
        for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, self.path(".home"));
        }
        let output = command.arg("--headless").args(args).current_dir(self.path("")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<&str> = said.lines().chain([""]).collect();
        let is_complaint = |line: &str| line.contains("ERROR") || line.contains("WARNING");
        let mut complaints: Vec<String> =
            lines.windows(2).filter(|pair| is_complaint(pair[0])).map(|pair| pair.join("\n")).collect();
        if !output.status.success() {
            complaints.push(format!("{}: {said}", output.status));
        }
        complaints
    }

    /// Makes the folder a project, with the trials' scripts, and imports it.
    #[track_caller]
    pub fn import_into_godot(&self) {
        if !self.path("project.godot").exists() {
            self.write("project.godot", PROJECT);
        }
        let trials = std::fs::read_dir(in_repository("tests/engines/godot")).unwrap().map(|own| own.unwrap().path());
        let borrowed = ["engines/godot/demo/course.gd", "engines/godot/demo/stair_body.gd", "assets/course.glb"];
        for file in trials.chain(borrowed.map(in_repository)) {
            std::fs::copy(&file, self.path("").join(file.file_name().unwrap())).unwrap();
        }
        // With no delay, Godot crashes as it quits after meeting any extension for the first time.
        assert_eq!(self.godot(&["--import", "--frame-delay", "1000"]), [""; 0]);
    }

    /// Runs one of the scripts in `tests/engines/godot`, at `fps` frames a second.
    pub fn trial(&self, script: &str, fps: u32, given: &Value) -> Trial {
        self.write("given.json", given.to_string());
        self.write("seen.json", "null");
        let complaints = self.godot(&["--fixed-fps", &fps.to_string(), "--quit-after", MOST_FRAMES, "-s", script]);
        Trial { seen: self.json("seen.json"), complaints }
    }
}
