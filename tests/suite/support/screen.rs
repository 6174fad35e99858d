//! The real window on a display of its own, driven with xdotool and read through its list of widgets.

use super::Folder;
use serde::Deserialize;
use std::{
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

/// A process that ends with the test.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Display {
    pub name: String,
    _server: Owned,
}

impl Display {
    pub fn start() -> Self {
        let args = ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Command::new("Xvfb")
            .args(args)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Owned)
            .expect("Xvfb");
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { name: format!(":{}", number.trim()), _server: server }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct Widget {
    pub label: String,
    pub value: Option<String>,
    pub on: bool,
    pub rect: [f32; 4],
}

pub struct Screen<'a> {
    app: Owned,
    display: &'a Display,
    widgets: PathBuf,
}

impl<'a> Screen<'a> {
    pub fn open(display: &'a Display, folder: &Folder, args: &[&str]) -> Self {
        let widgets = folder.path("widgets.json");
        std::fs::remove_file(&widgets).ok();
        let mut command = folder.command();
        command
            .args(args)
            .env("DISPLAY", &display.name)
            .env("ANIMTUNE_WIDGETS", &widgets)
            .env("XDG_DATA_HOME", folder.path("data"));
        // With no bus and no zenity there is no system dialog, so the path field is used.
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("PATH", "");
        let screen = Self { app: Owned(command.spawn().unwrap()), display, widgets };
        screen.find("File");
        screen.xdotool(&["search", "--sync", "--onlyvisible", "--name", "animtune", "windowfocus", "--sync"]);
        screen
    }

    /// Runs xdotool, and lets the window draw a few frames.
    pub fn xdotool(&self, args: &[&str]) {
        assert!(Command::new("xdotool").args(args).env("DISPLAY", &self.display.name).status().unwrap().success());
        let stamp = || self.widgets.metadata().and_then(|file| file.modified()).ok();
        for _ in 0..3 {
            let (before, start) = (stamp(), Instant::now());
            while stamp() == before && start.elapsed() < Duration::from_millis(300) {
                std::thread::sleep(Duration::from_millis(5));
            }
        }
    }

    pub fn widgets(&self) -> Vec<Widget> {
        std::fs::read(&self.widgets).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    #[track_caller]
    pub fn wait_for<T>(&self, what: &str, mut look: impl FnMut(Vec<Widget>) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = look(self.widgets()) {
                return found;
            }
            let labels = || self.widgets().into_iter().map(|widget| widget.label).collect::<Vec<_>>();
            assert!(start.elapsed() < Duration::from_secs(40), "gave up waiting for {what:?} among {:#?}", labels());
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The widest widget with this label.
    #[track_caller]
    pub fn find(&self, label: &str) -> Widget {
        let width = |widget: &Widget| (widget.rect[2] - widget.rect[0]) as i32;
        self.wait_for(label, |widgets| widgets.into_iter().filter(|widget| widget.label == label).max_by_key(width))
    }

    /// The text that contains `part`.
    #[track_caller]
    pub fn text(&self, part: &str) -> String {
        self.wait_for(part, |widgets| widgets.into_iter().map(|widget| widget.label).find(|label| label.contains(part)))
    }

    /// Moves the pointer to a share of the way across and down a widget.
    #[track_caller]
    pub fn point(&self, label: &str, [across, down]: [f32; 2]) {
        let [left, top, right, bottom] = self.find(label).rect;
        let [x, y] =
            [left + across * (right - left), top + down * (bottom - top)].map(|pixel| pixel.round().to_string());
        self.xdotool(&["mousemove", &x, &y]);
    }

    #[track_caller]
    pub fn click(&self, label: &str) {
        self.point(label, [0.5; 2]);
        self.xdotool(&["click", "1"]);
    }

    pub fn keys(&self, keys: &str) {
        keys.split(' ').for_each(|key| self.xdotool(&["key", key]));
    }

    /// Drags from where the pointer is, by so many pixels.
    pub fn drag_by(&self, x: i32, y: i32) {
        self.xdotool(&["mousedown", "1"]);
        (0..2).for_each(|_| self.xdotool(&["mousemove_relative", "--", &(x / 2).to_string(), &(y / 2).to_string()]));
        self.xdotool(&["mouseup", "1"]);
    }

    /// Answers the path dialog.
    pub fn choose(&self, path: &std::path::Path) {
        self.find("Path");
        self.xdotool(&["sleep", "0.1"]);
        self.keys("ctrl+a");
        self.xdotool(&["type", path.to_str().unwrap()]);
        self.keys("Return");
    }

    pub fn wait_for_exit(&mut self) -> bool {
        let start = Instant::now();
        while self.app.0.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < Duration::from_secs(40), "the window did not close");
            std::thread::sleep(Duration::from_millis(20));
        }
        self.app.0.wait().unwrap().success()
    }
}
