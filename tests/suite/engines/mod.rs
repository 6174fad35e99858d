//! Exports in other people's programs. Godot has [its own module](crate::godot).

mod c;
mod game_crate;
mod glb;
mod ports;
mod unity;
mod unity_character;

use crate::support::{
    Folder, Ran,
    presets::{self, EXAMPLES, example},
};
use serde_json::Value;
use std::process::Command;

const STRICT: [&str; 4] = ["-langversion:6", "-warn:4", "-warnaserror", "-recurse:out/Animtune/*.cs"];

fn run(folder: &Folder, program: &str, args: &[&str]) -> Ran {
    let output = Command::new(program).args(args).current_dir(folder.path("")).output().expect(program);
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ran { status: output.status.code().unwrap(), err: if output.status.success() { err } else { err + &out }, out }
}

fn everything() -> Vec<(&'static str, Value)> {
    EXAMPLES.map(|name| (name, example(name))).into_iter().chain(presets::variety()).collect()
}

fn numbers(text: &str) -> Vec<Vec<f32>> {
    text.lines().map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect()).collect()
}
