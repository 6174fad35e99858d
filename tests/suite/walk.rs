//! A seeded random walk through each editor's controls, keys and viewport.

use crate::support::{Folder, cases, ui::Ui};
use eframe::egui::{Event, Key, Modifiers, Pos2, Rect, accesskit::Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use proptest::{prelude::*, strategy::ValueTree, test_runner::TestRunner};

const TYPED: [&str; 10] = ["0", "-1", "1e9", "0.0001", "NaN", "", "7", "lean", "=a\"/é", "-1e30"];

/// These leave the document, or change how the window is laid out.
const AVOIDED: [&str; 4] = ["File", "View", "Export…", "Export XML…"];

fn controls(ui: &Ui) -> Vec<(Role, Rect)> {
    let screen = ui.0.ctx.content_rect();
    let is_control =
        |role| ![Role::Label, Role::TextRun, Role::GenericContainer, Role::Window, Role::Unknown].contains(&role);
    let control = |node: egui_kittest::Node| {
        let own = node.accesskit_node();
        let is_avoided = own.label().is_some_and(|label| AVOIDED.contains(&label.as_str()));
        (is_control(own.role()) && !is_avoided && !own.is_disabled() && own.bounding_box().is_some())
            .then(|| (own.role(), node.rect()))
    };
    ui.0.root()
        .children_recursive()
        .filter_map(control)
        .filter(|(_, rect)| screen.contains(rect.center()) && rect.top() > 30.0)
        .collect()
}

fn drag(ui: &mut Ui, from: Pos2, to: Pos2) {
    ui.0.hover_at(from);
    ui.0.step();
    ui.button(from, true);
    for place in [from.lerp(to, 0.5), to].into_iter().filter(|_| from != to) {
        ui.0.hover_at(place);
        ui.0.step();
    }
    ui.button(to, false);
}

fn act(ui: &mut Ui, [kind, which, x, y]: [u16; 4]) {
    let (all, which) = (controls(ui), usize::from(which));
    // A kind of control first, or the rows of a long list would take all the turns.
    let mut roles: Vec<Role> = all.iter().map(|control| control.0).collect();
    roles.sort_by_key(|&role| role as u8);
    roles.dedup();
    roles.extend([Role::Button; 4]);
    let alike: Vec<_> = all.iter().filter(|control| control.0 == roles[usize::from(x) % roles.len()]).collect();
    let (role, rect) = *alike[which % alike.len()];
    let share = vec2(x.into(), y.into()) / 65_536.0;
    let anywhere = Rect::from_min_max([280.0, 40.0].into(), [960.0, 1050.0].into()).lerp_inside(share);
    let offset = (vec2(f32::from(x % 256), f32::from(y % 256)) - vec2(128.0, 128.0)) * 1.5;
    let keys: Vec<Key> = Key::ALL
        .iter()
        .copied()
        .filter(|key| key.name().len() == 1)
        .chain([Key::Delete, Key::Enter, Key::Escape, Key::Space, Key::ArrowLeft])
        .collect();
    match kind % 16 {
        0..=8 => {
            drag(ui, rect.center(), rect.center());
            if [Role::SpinButton, Role::TextInput].contains(&role) {
                ui.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
                ui.0.event(Event::Text(TYPED[usize::from(y) % TYPED.len()].to_owned()));
                ui.0.key_press(Key::Enter);
            }
        }
        9 => drag(ui, rect.center(), rect.center() + offset),
        10 | 11 => drag(ui, anywhere, anywhere),
        12 => drag(ui, anywhere, anywhere + offset),
        13 | 14 => ui.0.key_press(keys[which % keys.len()]),
        _ => ui.0.key_press_modifiers(Modifiers::COMMAND, [Key::Z, Key::Y][which % 2]),
    }
    ui.0.run_steps(2);
    if ui.0.query_all_by_label("Path").next().is_some() {
        ui.press(&[Key::Escape, Key::Escape]);
    }
}

fn walk(tab: &str) {
    let mut runner = TestRunner::new(crate::support::seeded(1));
    for round in 0..cases(1) {
        let folder = Folder::new();
        let mut ui = Ui::start(&folder, &[]);
        ui.click(tab);
        let (first, mut changes) = (ui.preset(), 0);
        for action in prop::collection::vec(any::<[u16; 4]>(), 150).new_tree(&mut runner).unwrap().current() {
            let before = ui.preset();
            act(&mut ui, action);
            changes += usize::from(ui.preset() != before);
        }
        ui.press(&[Key::Escape, Key::Escape]);
        if ui.has("Stop recording") {
            ui.click("Stop recording");
        }
        for _ in 0..changes + 20 {
            ui.0.key_press_modifiers(Modifiers::COMMAND, Key::Z);
            ui.0.step();
        }
        ui.settle();
        assert!(ui.preset() == first, "round {round} of {tab} is not undone");
        assert!(changes >= 3 || round > 0, "{tab}: {changes}");
    }
}

macro_rules! walks {
    ($($name:ident: $tab:literal),*) => {$(
        #[test]
        fn $name() {
            walk($tab);
        }
    )*};
}

walks!(
    a_walk_through_the_lab_is_undone: "Locomotion",
    a_walk_through_aim_is_undone: "Aim",
    a_walk_through_the_blendspace_is_undone: "Blendspace",
    a_walk_through_air_is_undone: "Air",
    a_walk_through_the_hierarchy_is_undone: "Hierarchy",
    a_walk_through_easing_is_undone: "Easing",
    a_walk_through_character_is_undone: "Character"
);
