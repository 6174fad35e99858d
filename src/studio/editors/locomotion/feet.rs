//! What the lab reads from the feet: the measured line, the contacts and their corrections, and the foot lock.

use super::Lab;
use crate::{
    analysis::gait::Gait,
    assets::{Asset, StagedModel},
    export::{self, equation::figure},
    import::FileError,
    math::rounding::to_places,
    preset::{Correction, FootContact, Locomotion, LocomotionKind, record::Setting},
    runtime::Controller,
    sections::locomotion::edits,
    studio::{
        actions::{Action, Purpose},
        editors::model_panel,
        notices::Notices,
        theme::Palette,
        widgets,
    },
};
use eframe::egui::{self, Rect, Sense, Ui, vec2};
use std::{collections::HashMap, path::Path, sync::Arc};

/// The measurements of one model's clips, each made when it is first asked for.
#[derive(Default)]
pub(super) struct Feet {
    of: Option<(StagedModel, Vec<Correction>)>,
    gaits: HashMap<String, Option<Arc<Gait>>>,
    /// A clip, and the model with that clip locked, while the two are compared.
    pub locked: Option<(String, Arc<Asset>)>,
    /// What is left of that clip's slide.
    locked_slide_cm: f32,
}

impl Feet {
    pub fn follow(&mut self, section: &Locomotion, character: Option<Arc<Asset>>, shown: &str) {
        let of = character.map(|character| {
            (
                StagedModel { asset: character, staging: section.authoring.staging.clone() },
                section.authoring.corrections.clone(),
            )
        });
        if self.of != of {
            *self = Self { of, ..Self::default() };
        }
        self.locked.take_if(|locked| locked.0 != shown);
        let Some((staged, _)) = &self.of else { return };
        for name in edits::named_clips(section).map(String::as_str).chain([shown]) {
            if !self.gaits.contains_key(name) {
                self.gaits.insert(name.to_owned(), edits::measure(section, &staged.asset, name));
            }
        }
    }

    pub fn of(&self, clip: &str) -> Option<&Arc<Gait>> {
        self.gaits.get(clip)?.as_ref()
    }

    /// How far a clip's feet slide in a step at its own speed, as it is shown.
    pub fn slide_cm(&self, clip: &str) -> f32 {
        match &self.locked {
            Some((locked, _)) if locked == clip => self.locked_slide_cm,
            _ => self.of(clip).map_or(0.0, |gait| gait.slide_cm()),
        }
    }

    /// The animation speed at which a clip's feet hold a velocity, both in the section's units.
    pub fn rate(&self, section: &Locomotion, clip: &str, speed: f64) -> Option<f64> {
        Some(speed * section.metres_per_second() / f64::from(self.of(clip)?.speed()?) * section.normal_rate())
    }
}

impl Lab {
    /// Writes the model with the locked clip, while that is shown.
    pub(super) fn save_locked(&self, section: &Locomotion, path: &Path, may_replace: bool, notices: &mut Notices) {
        let Some((_, locked)) = &self.feet.locked else { return };
        if path.exists() && !may_replace {
            return notices.error(FileError::new(path, "this exists already; choose another name"));
        }
        match export::model_copy(&locked.for_writing(&section.authoring.staging), &section.model(), path) {
            Ok(()) => notices.inform(format!("Saved {}", path.display())),
            Err(error) => notices.error(error),
        }
    }

    pub(super) fn feet_panel(
        &mut self,
        ui: &mut Ui,
        section: &mut Locomotion,
        character: &Asset,
        actions: &mut Vec<Action>,
        notices: &mut Notices,
    ) {
        let (clip, palette) = (self.shown_clip(section), Palette::of(ui));
        let Some(gait) = self.feet.of(&clip).cloned() else {
            return widgets::note(ui, None, "Pick a clip to measure.");
        };
        let name = |foot: usize| character.model.skeleton.joints()[foot].name.as_str();
        let in_unit = |speed: f32| figure(f64::from(speed) / section.metres_per_second(), 4);
        match gait.speed() {
            None => {
                // A cause that is a warning is given below.
                let cause = gait.no_speed.as_ref().filter(|cause| !cause.is_surprising());
                let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
                widgets::note(ui, None, format!("{clip} has no speed{cause}."));
            }
            Some(speed) => {
                ui.label(format!(
                    "{clip}: {} {}, slide {:.1} cm a step",
                    in_unit(speed),
                    section.speed_unit,
                    gait.slide_cm()
                ));
                let cycle = gait
                    .cycle_seconds
                    .zip(gait.stride())
                    .map(|(seconds, stride)| format!("Cycle {seconds:.2} s, stride {stride:.2} m. "));
                let legs: Vec<String> =
                    gait.legs.iter().map(|leg| format!("{} {}", name(leg.foot), in_unit(leg.speed))).collect();
                widgets::note(ui, None, format!("{}By leg: {}", cycle.unwrap_or_default(), legs.join(", ")));
            }
        }
        gait.warnings
            .iter()
            .for_each(|warning| widgets::note(ui, Some(palette.warning), format!("⚠ {}", widgets::sentence(warning))));
        ui.horizontal_wrapped(|ui| {
            let (has_speed, tooltip) =
                (gait.speed().is_some(), "Make the measured line this section's. Your samples stay.");
            if section.kind == LocomotionKind::Line && widgets::button_if(ui, has_speed, "Use this line", tooltip) {
                edits::adopt_measured(section, character, &clip);
                (self.controls.auto, self.controls.clip, self.selection) = (true, None, None);
            }
            let lock = egui::Button::selectable(self.feet.locked.is_some(), "Lock the feet").frame_when_inactive(true);
            if ui
                .add_enabled(has_speed, lock)
                .on_hover_text("Pin each contact, and compare that with the source")
                .clicked()
                && self.feet.locked.take().is_none()
            {
                let locked = character
                    .model
                    .clip_index(&clip)
                    .map(|index| character.locked(index, &section.authoring.staging, section.correction(&clip)));
                self.feet.locked = locked
                    .and_then(|locked| locked.map_err(|cause| notices.error(cause)).ok())
                    .inspect(|locked| self.feet.locked_slide_cm = locked.gait.slide_cm())
                    .map(|locked| (clip.clone(), Arc::new(locked.asset)));
                // Only at the clip's own speed is the slide that is left all the clip's.
                self.set_speed(section, f64::from(gait.speed().unwrap_or(0.0)) / section.metres_per_second());
                if section.kind == LocomotionKind::Line {
                    self.set_rate(section, section.normal_rate());
                    self.controls.clip = Some(clip.clone());
                }
            }
            if self.feet.locked.is_some()
                && widgets::button(ui, "Save as GLB…", "Write a copy of the model with the locked clip")
            {
                actions.push(Action::Pick(Purpose::Lock));
            }
        });
        if self.feet.locked.is_some() {
            let (before, after) = (gait.slide_cm(), self.feet.locked_slide_cm);
            widgets::note(
                ui,
                None,
                format!("Locked, it slides {after:.1} cm a step, from {before:.1}. It plays at its own speed."),
            );
        }
        egui::CollapsingHeader::new("Correct the feet and contacts")
            .show_unindented(ui, |ui| correct(ui, section, character, &clip, &gait));
    }

    /// A bar for each contact of the clip that plays, with its playhead.
    pub(super) fn contact_bars(&self, ui: &mut Ui, section: &Locomotion) {
        let clip = self.shown_clip(section);
        let Some((gait, deck)) =
            self.feet.of(&clip).filter(|gait| gait.speed().is_some() && !gait.legs.is_empty()).zip(self.deck.as_ref())
        else {
            return;
        };
        let (rect, response) = ui.allocate_exact_size(vec2(110.0, 26.0), Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Contacts"));
        response
            .on_hover_text(format!("When each foot of {clip} is down. The bright part is where it should be still."));
        let (painter, palette, lane) =
            (ui.painter_at(rect), Palette::of(ui), (rect.height() - 4.0) / gait.legs.len() as f32);
        painter.rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
        let x = |seconds: f32| rect.left() + rect.width() * seconds / gait.seconds;
        for (index, leg) in gait.legs.iter().enumerate() {
            let top = rect.top() + 2.0 + lane * index as f32;
            let spans =
                leg.contacts.iter().flat_map(|contact| [([contact.from, contact.to], 0.4), (contact.planted, 1.0)]);
            for (([from, to], strength), lap) in spans.flat_map(|span| [(span, 0.0), (span, gait.seconds)]) {
                let bar = Rect::from_x_y_ranges(x(from - lap)..=x(to - lap), top + 0.1 * lane..=top + 0.9 * lane);
                painter.rect_filled(bar, 1.0, palette.zone.gamma_multiply(strength));
            }
        }
        let controller = deck.performer().controller();
        let own = controller
            .clips()
            .iter()
            .position(|name| *name == clip)
            .and_then(|slot| controller.output().times.get(slot));
        painter.vline(
            x(own.copied().unwrap_or(controller.output().phase * gait.seconds)),
            rect.y_range(),
            (1.5, palette.ink),
        );
    }
}

/// The first change writes down what was found, and from then on that is what is measured.
fn correct(ui: &mut Ui, section: &mut Locomotion, character: &Asset, clip: &str, gait: &Gait) {
    let name = |foot: usize| character.model.skeleton.joints()[foot].name.clone();
    let contacts = gait.legs.iter().flat_map(|leg| leg.contacts.iter().map(move |contact| (leg.foot, contact)));
    let found = Correction {
        clip: clip.to_owned(),
        feet: gait.legs.iter().map(|leg| name(leg.foot)).collect(),
        contacts: contacts
            .map(|(foot, own)| FootContact {
                foot: name(foot),
                from: to_places(own.from, 3),
                to: to_places(own.to, 3),
                ..Default::default()
            })
            .collect(),
        ..Correction::default()
    };
    let mut edited = found.clone();
    for index in 0..found.feet.len() {
        let (foot, number) = (found.feet[index].clone(), index + 1);
        model_panel::joint_row(
            ui,
            &format!("Foot {number}"),
            "The joint that this leg stands on. None removes it.",
            &mut edited.feet[index],
            Some(&character.model),
        );
        let mut count = 0;
        edited.contacts.retain_mut(|contact| {
            count += usize::from(contact.foot == foot);
            contact.foot != foot
                || ui
                    .push_id((index, count), |ui| {
                        contact_row(ui, contact, &format!("contact {count} of foot {number}"), gait.seconds)
                    })
                    .inner
        });
        if widgets::row(ui, "", "", |ui| {
            ui.push_id(index, |ui| widgets::button(ui, "Add a contact", "Then set its times")).inner
        }) {
            edited.contacts.push(FootContact { foot, to: to_places(0.2 * gait.seconds, 3), ..Default::default() });
        }
    }
    edited.feet.push(String::new());
    model_panel::joint_row(
        ui,
        "Add a foot",
        "A joint that a leg stands on.",
        &mut edited.feet[found.feet.len()],
        Some(&character.model),
    );
    let mut seen = std::collections::HashSet::new();
    edited.feet.retain(|foot| !foot.is_empty() && seen.insert(foot.clone()));
    edited.contacts.retain(|contact| edited.feet.contains(&contact.foot));
    let is_reset =
        widgets::button_if(ui, section.correction(clip).is_some(), "Find them again", "Forget this clip's corrections");
    if is_reset || edited != found {
        section.authoring.corrections.retain(|correction| correction.clip != clip);
        section.authoring.corrections.extend((!is_reset).then_some(edited));
    }
}

/// Returns whether the contact stays.
fn contact_row(ui: &mut Ui, contact: &mut FootContact, name: &str, seconds: f32) -> bool {
    widgets::row(ui, "   down from, to", "When it lands and lifts, in the clip's time.", |ui| {
        let (width, seconds) = ((ui.available_width() - 32.0) / 2.0, f64::from(seconds));
        widgets::drag(
            ui,
            &Setting { max: contact.to.min(seconds), ..FootContact::FROM },
            "s",
            &mut contact.from,
            width,
        )
        .accessible_name(format!("Start of {name}"));
        widgets::drag(
            ui,
            &Setting { min: contact.from, max: contact.from + seconds, ..FootContact::TO },
            "s",
            &mut contact.to,
            width,
        )
        .accessible_name(format!("End of {name}"));
        !widgets::icon_button(ui, "✖", &format!("Remove {name}")).clicked()
    })
}
