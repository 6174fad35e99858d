//! The Extras tool's panel: boost, fidgets and the board.

use super::{BlendspaceEditor, Selection, Tool};
use crate::{
    assets::{BOARD, short_name},
    preset::{Blendspace, Board, Boost, Fidget, Fidgets, record::Setting},
    sections::blendspace::{edits, template},
    studio::{
        actions::{Action, Purpose},
        editors::{
            clip_picker::{ClipList, clip_row},
            model_panel::joint_row,
        },
        widgets,
    },
};
use eframe::egui::Ui;

impl BlendspaceEditor {
    pub(super) fn extras_inspector(&mut self, ui: &mut Ui, section: &mut Blendspace, actions: &mut Vec<Action>) {
        let staged = self.staged.clone();
        let model = staged.as_ref().map(|staged| ClipList::of(&staged.asset, &staged.staging));
        let axes: Vec<String> = section.axes.iter().map(|axis| axis.name.clone()).collect();
        let axis_row = |ui: &mut Ui, label: &str, tooltip: &str, name: &mut String| {
            widgets::name(ui, label, tooltip, name, "none", axes.iter().map(String::as_str))
        };
        widgets::group(ui, "Boost", true, false, |ui| {
            if axis_row(ui, "Watches", "The axis that starts the boost.", &mut section.boost.axis) {
                edits::suit_boost(section);
            }
            let boost = &mut section.boost;
            if !boost.axis.is_empty() {
                widgets::number(ui, &Boost::THRESHOLD, &boost.axis.clone(), &mut boost.threshold);
                widgets::number(ui, &Boost::HYSTERESIS, &boost.axis.clone(), &mut boost.hysteresis);
                widgets::setting(ui, &Boost::SECONDS, &mut boost.seconds);
                clip_row(
                    ui,
                    "Transition clip",
                    "It leads into boost, and backward out of it.",
                    &mut boost.transition_clip,
                    "none: cross-fade",
                    model,
                );
                if widgets::button(ui, "Edit the boost pose", "Pose it as any other") {
                    (self.selection, self.tool) = (Some(Selection::Boost), Tool::Pose);
                }
            }
        });
        widgets::group(ui, "Fidgets", true, false, |ui| {
            let fidgets = &mut section.fidgets;
            axis_row(ui, "Turning axis", "The axis that says how hard the character turns.", &mut fidgets.turn_axis);
            widgets::number(ui, &Fidgets::TURN_LIMIT, &fidgets.turn_axis.clone(), &mut fidgets.turn_limit);
            widgets::setting(ui, &Fidgets::MIN_INTERVAL, &mut fidgets.min_interval)
                .then(|| fidgets.max_interval = fidgets.max_interval.max(fidgets.min_interval));
            widgets::setting(ui, &Fidgets::MAX_INTERVAL, &mut fidgets.max_interval)
                .then(|| fidgets.min_interval = fidgets.min_interval.min(fidgets.max_interval));
            widgets::setting(ui, &Fidgets::FADE_SECONDS, &mut fidgets.fade_seconds);
            let mut seed = f64::from(fidgets.seed);
            let setting = Setting {
                label: "Seed",
                tooltip: "The same seed gives the same fidgets.",
                max: u32::MAX.into(),
                default: 1.0,
                ..Fidget::CHANCE
            };
            widgets::count(ui, &setting, "", &mut seed).then(|| fidgets.seed = seed as u32);
            self.fidget_list(ui, &mut fidgets.list, model);
        });
        widgets::group(ui, "Board and feet", true, false, |ui| self.board(ui, section, model, actions));
    }

    fn board(&mut self, ui: &mut Ui, section: &mut Blendspace, model: Option<ClipList<'_>>, actions: &mut Vec<Action>) {
        let board = &mut section.authoring.board;
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut board.model, String::new(), "No board");
            ui.selectable_value(&mut board.model, BOARD.to_owned(), "Built in");
            let is_own = !board.model.is_empty() && board.model != BOARD;
            if ui
                .selectable_label(is_own, if is_own { short_name(&board.model) } else { "From a file…".to_owned() })
                .clicked()
            {
                actions.push(Action::Pick(Purpose::Board));
            }
        });
        if !board.model.is_empty() {
            widgets::vector(
                ui,
                "Board offset (m)",
                "From where the character stands at rest.",
                &mut board.offset,
                glam::Vec3::ZERO,
            );
            widgets::number(ui, &Board::SCALE, "×", &mut board.scale);
            widgets::setting(ui, &Board::YAW, &mut board.yaw);
        }
        joint_row(ui, "Board joint", "The joint that carries the board.", &mut section.board_joint, model.as_deref());
        ui.horizontal(|ui| {
            if widgets::button_if(ui, model.is_some(), "Find the legs", "From the skeleton's shape") {
                section.legs = self
                    .staged
                    .as_ref()
                    .map(|staged| template::legs(&staged.asset, &staged.staging))
                    .unwrap_or_default();
            }
            let tooltip = "Bend the legs after blending, to put the feet back in their places";
            ui.add_enabled_ui(!section.legs.is_empty(), |ui| {
                widgets::switch(ui, "Pin the feet", tooltip, &mut section.pin_feet)
            });
        });
        let feet: Vec<&str> = section.legs.iter().map(|leg| leg.ankle.as_str()).collect();
        if let Some(worst) = self.drift.answer.worst {
            widgets::note(ui, None, format!("Unpinned, {} drift at most {worst:.2} cm.", feet.join(" and ")));
        }
    }
}
