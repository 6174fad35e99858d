//! The character's stages as a stack, in the order that they run. Each can be switched off, weighted and opened.

use super::CharacterEditor;
use crate::{preset::Character, studio::widgets};
use eframe::egui::{self, Ui};

const WEIGHT_WIDTH: f32 = 46.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Gaits,
    Jump,
    Actions,
    Leans,
    Aim,
    Feet,
}

impl Stage {
    const ALL: [Self; 6] = [Self::Gaits, Self::Jump, Self::Actions, Self::Leans, Self::Aim, Self::Feet];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gaits => "Gaits",
            Self::Jump => "Jump",
            Self::Actions => "Actions",
            Self::Leans => "Leans",
            Self::Aim => "Aiming",
            Self::Feet => "Footing",
        }
    }

    /// Its switch and its weight.
    fn controls(self, section: &mut Character) -> (&mut bool, &mut f64) {
        match self {
            Self::Gaits => (&mut section.plays_gaits, &mut section.gaits_weight),
            Self::Jump => (&mut section.plays_jump, &mut section.jump_weight),
            Self::Actions => (&mut section.plays_actions, &mut section.actions_weight),
            Self::Leans => (&mut section.plays_blendspace, &mut section.blendspace_weight),
            Self::Aim => (&mut section.plays_aim, &mut section.aim_weight),
            Self::Feet => (&mut section.plays_feet, &mut section.feet_weight),
        }
    }
}

impl CharacterEditor {
    pub(super) fn stack(&mut self, ui: &mut Ui, section: &mut Character) {
        for stage in Stage::ALL {
            let name = format!("{} stage", stage.name());
            let (plays, weight) = stage.controls(section);
            ui.horizontal(|ui| {
                ui.checkbox(plays, "").accessible_name(format!("Play the {name}")).on_hover_text("Switch it on or off");
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    ui.add_enabled_ui(*plays, |ui| {
                        let field = widgets::drag(ui, &Character::GAITS_WEIGHT, "", weight, WEIGHT_WIDTH);
                        field
                            .accessible_name(format!("{name}'s weight"))
                            .on_hover_text("How much of it shows, from 0 to 1");
                    });
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        let item = widgets::list_item(ui, self.stage == stage, stage.name(), &self.doing(stage));
                        if item.accessible_name(name.as_str()).on_hover_text("Show its settings").clicked() {
                            self.stage = stage;
                        }
                    });
                });
            });
        }
    }

    /// What a stage is doing now, in a word.
    fn doing(&self, stage: Stage) -> String {
        let Some((deck, animator)) = self.deck.as_ref().map(|deck| (deck, deck.performer().animator())) else {
            return String::new();
        };
        let Some(section) = deck.setup().character() else { return String::new() };
        let word = match stage {
            Stage::Gaits => animator.gait_set().and_then(|set| section.sets.get(set)).map(|set| set.name.as_str()),
            Stage::Jump => animator.is_in_air().then_some("in the air"),
            Stage::Actions => (0..section.actions.len())
                .rfind(|&action| animator.is_playing(action))
                .map(|action| section.actions[action].name.as_str()),
            Stage::Aim => (animator.aim_weight() > 0.5).then_some("on"),
            Stage::Leans | Stage::Feet => None,
        };
        word.unwrap_or_default().to_owned()
    }
}
