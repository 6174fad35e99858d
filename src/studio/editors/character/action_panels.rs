//! The Character tab's panels for the jump and for actions.

use super::CharacterEditor;
use crate::{
    assets::{Asset, StagedModel},
    preset::{Action, ActionEvent, Character, Jump, LayerMode},
    sections::{
        aim::edits::mask_of,
        character::stages::{actions, jump},
        editing::unused_name,
    },
    studio::{
        editors::{
            clip_picker::{ClipList, clip_row},
            model_panel,
        },
        widgets,
    },
};
use eframe::egui::{self, Ui};

impl CharacterEditor {
    pub(super) fn jump_panel(&mut self, ui: &mut Ui, own: &mut Jump) {
        if widgets::button(ui, "Jump (J)", "Jump now. In a game, the game's own motion does") {
            self.driver.fire("jump", 1.0);
        }
        let list = self.staged.as_ref().map(|staged| ClipList::of(&staged.asset, &staged.staging));
        let mut changed = clip_row(ui, "Jump clip", "The way up, or the whole flight.", &mut own.clip, "none", list);
        changed |= clip_row(ui, "Fall clip", "It loops on the way down.", &mut own.fall_clip, "none", list);
        changed |=
            clip_row(ui, "Landing clip", "It plays as the character lands standing.", &mut own.land_clip, "none", list);
        if let Some(staged) = self.staged.as_ref().filter(|_| changed) {
            jump::measure(own, &staged.asset);
        }
        if !own.clip.is_empty() {
            widgets::settings(ui, [(Jump::TAKE_OFF, &mut own.take_off), (Jump::FLIGHT_END, &mut own.flight_end)]);
        } else if own.fall_clip.is_empty() {
            widgets::note(ui, None, "With no clip, it holds a pose from its fastest gait.");
        }
        if !own.land_clip.is_empty() {
            widgets::setting(ui, &Jump::TOUCH_DOWN, &mut own.touch_down);
        }
        widgets::settings(ui, [(Jump::DIP, &mut own.dip), (Jump::HEIGHT, &mut own.height)]);
    }

    pub(super) fn actions_panel(&mut self, ui: &mut Ui, section: &mut Character) {
        let Some(staged) = self.staged.clone() else { return };
        for (index, action) in section.actions.iter().enumerate() {
            ui.horizontal(|ui| {
                let stops = action.holds && self.is_playing(index);
                let (icon, verb) = if stops { ("⏹", "Stop") } else { ("▶", "Play") };
                if widgets::icon_button(ui, icon, &format!("{verb} {}", action.name)).clicked() {
                    self.play(index, action);
                }
                if widgets::list_item(ui, self.action == index, &action.name, &action.clip).clicked() {
                    self.action = index;
                }
            });
        }
        ui.horizontal(|ui| {
            if widgets::button(ui, "Add an action", "Any clip, from the waist up") {
                let name = unused_name("action", section.actions.iter().map(|action| action.name.as_str()));
                self.action = section.actions.len();
                section.actions.push(actions::of_clip(&staged.asset, &name, ""));
            }
            if widgets::button_if(ui, self.action < section.actions.len(), "Remove it", "Remove the chosen action") {
                section.actions.remove(self.action);
                self.action = self.action.saturating_sub(1);
            }
        });
        if let Some(action) = section.actions.get_mut(self.action) {
            widgets::note(ui, None, "R plays the chosen action.");
            action_settings(ui, action, &staged);
            event_rows(ui, action);
        }
    }

    fn is_playing(&self, action: usize) -> bool {
        self.traveller().is_some_and(|traveller| traveller.animator().is_playing(action))
    }

    /// Starts an action, or stops a held one that is playing.
    pub(super) fn play(&mut self, index: usize, action: &Action) {
        let stops = action.holds && self.is_playing(index);
        self.driver.fire(&format!("action.{}", action.name), f32::from(!stops));
    }
}

fn action_settings(ui: &mut Ui, action: &mut Action, StagedModel { asset, staging }: &StagedModel) {
    let list = Some(ClipList::of(asset, staging));
    if let Some(name) = widgets::text(ui, "Name", "What the game plays it by.", &action.name) {
        action.name = name;
    }
    clip_row(ui, "Clip", "What it plays.", &mut action.clip, "none", list);
    widgets::choice(ui, "Mode", "Whether it replaces what is under it, or adds to it.", &mut action.mode);
    if action.mode == LayerMode::Additive {
        model_panel::pose_rows(
            ui,
            "Against",
            "What is added is the difference from this. With no clip, that is its own first pose.",
            &mut action.reference,
            list,
        );
    }
    mask_rows(ui, action, asset);
    widgets::switch(ui, "Hold it", "Loop until it is stopped, in place of playing once", &mut action.holds);
    widgets::switch(ui, "In model space", "Keep the hips' sway from swinging it", &mut action.model_space);
    widgets::settings(
        ui,
        [
            (Action::WEIGHT, &mut action.weight),
            (Action::RATE, &mut action.rate),
            (Action::FADE_IN, &mut action.fade_in),
            (Action::FADE_OUT, &mut action.fade_out),
        ],
    );
}

/// A mask is the whole body, the upper body, or all that hangs from one joint.
fn mask_rows(ui: &mut Ui, action: &mut Action, asset: &Asset) {
    let (skeleton, upper_body) = (&asset.model.skeleton, actions::upper_body(asset));
    widgets::row(ui, "Mask", "The joints that it acts on. With the legs among them, the feet let go.", |ui| {
        if ui.selectable_label(action.mask.is_empty(), "All").on_hover_text("The whole body").clicked() {
            action.mask.clear();
        }
        let is_upper = !upper_body.is_empty() && action.mask == upper_body;
        if ui
            .selectable_label(is_upper, "Upper body")
            .on_hover_text("From the waist up, fading in along the spine")
            .clicked()
        {
            action.mask = upper_body;
        }
    });
    let mut top = action.mask.first().map(|first| first.joint.clone()).unwrap_or_default();
    if model_panel::joint_row(
        ui,
        "From joint",
        "Have it act on this joint, and all below it.",
        &mut top,
        Some(&asset.model),
    ) {
        action.mask =
            skeleton.find(&top).map(|top| mask_of(&actions::from_joint(asset, top), skeleton)).unwrap_or_default();
    }
}

fn event_rows(ui: &mut Ui, action: &mut Action) {
    let mut removed = None;
    for (index, event) in action.events.iter_mut().enumerate() {
        ui.push_id(("event", index), |ui| {
            if let Some(name) =
                widgets::text(ui, "Event", "What the game is told, as the clip passes its time.", &event.name)
            {
                event.name = name;
            }
            widgets::setting(ui, &ActionEvent::TIME, &mut event.time);
            if ui.add(egui::Button::new("Remove the event").small()).clicked() {
                removed = Some(index);
            }
        });
    }
    if let Some(index) = removed {
        action.events.remove(index);
    }
    if widgets::button(ui, "Add an event", "A moment that the game is told of, such as a hit") {
        action.events.push(ActionEvent { name: "event".to_owned(), ..ActionEvent::default() });
    }
}
