//! The window without a display: every panel, and no 3D.

use super::Folder;
use animtune::studio::{App, Startup};
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub struct Ui(pub Harness<'static, App>);

impl Ui {
    pub fn start(folder: &Folder, files: &[&Path]) -> Self {
        let files = files.iter().map(PathBuf::from).collect();
        let startup = Startup { files, state_folder: Some(folder.path("state")), ..Startup::default() };
        let builder = Harness::builder().with_size([1280.0, 1100.0]).with_step_dt(1.0 / 60.0);
        let mut ui = Self(builder.build_eframe(|creation| App::new(creation, startup)));
        ui.settle();
        ui
    }

    pub fn settle(&mut self) {
        self.0.run_steps(2);
        self.wait_until("the work has ended", |ui| !ui.0.state_mut().is_working());
        self.0.run_steps(7);
    }

    pub fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < Duration::from_secs(30), "gave up waiting until {what}: {:#?}", self.texts());
            std::thread::sleep(Duration::from_millis(3));
            self.0.step();
        }
    }

    pub fn preset(&self) -> animtune::preset::Preset {
        self.0.state().preset().clone()
    }

    pub fn texts(&self) -> Vec<String> {
        let nodes = self.0.root().children_recursive().collect::<Vec<_>>();
        nodes.iter().flat_map(|node| [node.accesskit_node().label(), node.accesskit_node().value()]).flatten().collect()
    }

    pub fn has(&self, part: &str) -> bool {
        self.texts().iter().any(|text| text.contains(part))
    }

    #[track_caller]
    pub fn shows(&self, part: &str) {
        assert!(self.has(part), "{part:?} is not among {:#?}", self.texts());
    }

    #[track_caller]
    pub fn rect(&self, label: &str) -> egui::Rect {
        let is_control = |node: &egui_kittest::Node| node.accesskit_node().role() != Role::Label;
        let node = self.0.query_all_by_label(label).rfind(is_control);
        node.unwrap_or_else(|| panic!("{label:?} is not among {:#?}", self.texts())).rect()
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE });
        self.0.step();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.run_steps(2);
        self.button(from, true);
        for step in (1..=4).filter(|_| from != to) {
            self.0.hover_at(from.lerp(to, step as f32 / 4.0));
            self.0.step();
        }
        self.button(to, false);
        self.settle();
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let at = self.rect(label).center();
        self.drag(at, at);
    }

    #[track_caller]
    pub fn right_click(&mut self, label: &str) {
        let pos = self.rect(label).center();
        self.0.hover_at(pos);
        for pressed in [true, false] {
            self.0.step();
            self.0.event(Event::PointerButton {
                pos,
                button: PointerButton::Secondary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }

    /// Clicks the control whose label contains `part`.
    #[track_caller]
    pub fn click_part(&mut self, part: &str) {
        let label = self.texts().into_iter().find(|text| text.contains(part));
        self.click(&label.unwrap_or_else(|| part.to_owned()));
    }

    pub fn press(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.0.key_press(key));
        self.settle();
    }

    pub fn command(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    /// Replaces the text of the field that has the focus, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.to_owned()));
        self.press(&[Key::Enter]);
    }

    #[track_caller]
    pub fn set(&mut self, label: &str, text: &str) {
        self.click(label);
        self.enter(text);
    }

    pub fn drop_file(&mut self, path: &Path) {
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.settle();
    }
}
