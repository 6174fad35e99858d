//! The clip's timeline: its source with the trim handles, its own ruler, and a lane of contacts for each foot.

use super::{
    Workshop,
    bench::{Bench, Picked},
    playhead::Playhead,
};
use crate::{
    analysis::gait::Gait,
    export::{equation::figure, plot::round_step},
    math::rounding::to_places,
    preset::{ClipRecipe, FootContact},
    runtime::pose::Clip,
    studio::{editors::Shell, theme::Palette, widgets},
};
use eframe::egui::{self, Align2, CursorIcon, FontId, Rect, Response, Sense, Ui, accesskit::Role, pos2, vec2};

const LABEL_WIDTH: f32 = 96.0;
const RULER_HEIGHT: f32 = 34.0;
const LANE_HEIGHT: f32 = 20.0;
const HANDLE_WIDTH: f32 = 10.0;
/// A ruler's marks are about this many points apart.
const MARKS_APART: f32 = 60.0;
/// A new contact lasts this share of the clip's cycle.
const NEW_CONTACT_SHARE: f32 = 0.3;

/// What is being dragged. It goes into the preset when it is let go.
pub enum Drag {
    /// The recipe with a trim handle moved, and that handle's time.
    Trim(ClipRecipe, f32),
    /// Every contact, in the clip's own time.
    Contacts(Vec<FootContact>),
}

/// A band across the panel that stands for so many seconds.
#[derive(Clone, Copy)]
struct Strip {
    rect: Rect,
    seconds: f32,
}

impl Strip {
    fn new(ui: &mut Ui, label: &str, name: &str, height: f32, seconds: f32) -> (Self, Response) {
        let line = ui.horizontal(|ui| {
            ui.add_sized([LABEL_WIDTH, height], egui::Label::new(egui::RichText::new(label).size(12.0)).truncate());
            ui.allocate_exact_size(vec2(ui.available_width() - HANDLE_WIDTH, height), Sense::click_and_drag())
        });
        let (rect, response) = line.inner;
        response.widget_info(|| egui::WidgetInfo::labeled(Role::Slider, true, name));
        ui.painter().rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
        (Self { rect, seconds: seconds.max(1e-6) }, response)
    }

    fn x(self, seconds: f32) -> f32 {
        self.rect.left() + self.rect.width() * (seconds / self.seconds).clamp(0.0, 1.0)
    }

    fn time_at(self, x: f32) -> f32 {
        ((x - self.rect.left()) / self.rect.width()).clamp(0.0, 1.0) * self.seconds
    }

    fn between(self, from: f32, to: f32) -> Rect {
        Rect::from_x_y_ranges(self.x(from)..=self.x(to), self.rect.y_range())
    }

    fn pointed_at(self, response: &Response) -> Option<f32> {
        response.interact_pointer_pos().map(|pointer| self.time_at(pointer.x))
    }

    fn rule(self, ui: &Ui, playhead: &Playhead) {
        let (weak, painter, (a_second, _)) =
            (ui.visuals().weak_text_color(), ui.painter_at(self.rect), playhead.unit());
        let whole = f64::from(self.seconds) * a_second;
        let step = round_step(whole * f64::from(MARKS_APART / self.rect.width().max(MARKS_APART)));
        let step = if playhead.shows_frames { step.ceil() } else { step };
        for mark in (0..=(whole / step) as u32).map(|mark| f64::from(mark) * step) {
            let foot = pos2(self.x((mark / a_second) as f32), self.rect.bottom());
            painter.vline(foot.x, foot.y - 6.0..=foot.y, (1.0, weak));
            painter.text(
                foot + vec2(3.0, -1.0),
                Align2::LEFT_BOTTOM,
                figure(mark, 6),
                FontId::proportional(10.0),
                weak,
            );
        }
    }

    fn mark(self, ui: &Ui, seconds: f32) {
        ui.painter().vline(self.x(seconds), self.rect.y_range().expand(2.0), (2.0, Palette::of(ui).ink));
    }
}

fn grip(ui: &Ui, rect: Rect, name: &str, cursor: CursorIcon) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(Role::Slider, true, name));
    response.on_hover_cursor(cursor)
}

impl Workshop {
    pub(super) fn show_strips(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, bench: &Bench, picked: &Picked<'_>) {
        self.source_strip(ui, shell, picked);
        self.ruler(ui, shell, picked.clip);
        match self.gait_of(bench, picked) {
            Some(gait) if !gait.legs.is_empty() => {
                egui::ScrollArea::vertical().show(ui, |ui| self.contact_lanes(ui, bench, picked, &gait));
            }
            Some(_) => widgets::note(ui, None, "No foot steps in this clip, so it has no contacts."),
            None => widgets::note(ui, None, "Finding the contacts…"),
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.end_drag(shell, bench, picked);
        }
    }

    /// The clip that the playhead is in. It scrubs.
    pub(super) fn ruler(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, clip: &Clip) {
        let (ruler, response) = Strip::new(ui, clip.name(), "Clip timeline", RULER_HEIGHT, clip.duration());
        ruler.rule(ui, &self.playhead);
        if let Some(seconds) = ruler.pointed_at(&response) {
            self.playhead.seconds = self.playhead.snapped(seconds).min(clip.duration());
            shell.transport.playing = false;
            self.source_seconds = None;
        }
        ruler.mark(ui, self.playhead.seconds);
    }

    /// The whole source. It scrubs, and its handles trim.
    fn source_strip(&mut self, ui: &mut Ui, shell: &mut Shell<'_>, picked: &Picked<'_>) {
        let (palette, seconds) = (Palette::of(ui), picked.source.duration());
        let (strip, response) = Strip::new(ui, "Source", "Source timeline", RULER_HEIGHT, seconds);
        let [mut from, mut to] = picked.trim();
        if let Some(Drag::Trim(recipe, _)) = &self.drag {
            (from, to) = (recipe.from as f32, if recipe.to > 0.0 { recipe.to as f32 } else { seconds });
        }
        let (painter, start) = (ui.painter().clone(), picked.start_seconds());
        painter.rect_filled(strip.between(from, to), 0.0, palette.accent.gamma_multiply(0.2));
        let label = |from: f32, to: f32, words: &str| {
            let rect = strip.between(from, to).with_max_y(strip.rect.top() + 15.0).shrink(1.0);
            painter.rect_filled(rect, 2.0, palette.accent.gamma_multiply(0.45));
            painter.with_clip_rect(rect).text(
                rect.center(),
                Align2::CENTER_CENTER,
                words,
                FontId::proportional(11.0),
                palette.ink,
            );
        };
        for piece in &self.pieces {
            label(piece.from as f32, piece.to as f32, &piece.name);
        }
        if picked.recipe.loops && self.pieces.is_empty() {
            label(start, start + picked.clip.duration(), "loop");
        }
        strip.rule(ui, &self.playhead);
        if let Some(time) = strip.pointed_at(&response) {
            self.source_seconds = Some(self.playhead.snapped(time));
            shell.transport.playing = false;
        }
        strip.mark(ui, self.source_seconds.unwrap_or(start + self.playhead.seconds));

        let frame = 1.0 / self.playhead.frames_a_second;
        for (name, time, outward) in [("Trim start", from, -1.0), ("Trim end", to, 1.0)] {
            let centre = pos2(strip.x(time) + outward * HANDLE_WIDTH / 2.0, strip.rect.center().y);
            let rect = Rect::from_center_size(centre, vec2(HANDLE_WIDTH, RULER_HEIGHT));
            let handle = grip(ui, rect, name, CursorIcon::ResizeHorizontal).on_hover_text(format!("{name}: drag it"));
            painter.rect_filled(rect, 3.0, if handle.hovered() { palette.ink } else { palette.accent });
            let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged() && seconds > frame) else {
                continue;
            };
            let wanted = self.playhead.snapped(strip.time_at(pointer.x - outward * HANDLE_WIDTH / 2.0));
            let mut recipe = picked.recipe.clone();
            let time = if outward < 0.0 { wanted.min(to - frame).max(0.0) } else { wanted.max(from + frame) };
            if outward < 0.0 {
                recipe.from = to_places(time, 4);
            } else {
                recipe.to = if time > seconds - frame / 2.0 { 0.0 } else { to_places(time, 4) };
            }
            self.drag = Some(Drag::Trim(recipe, time));
        }
    }

    fn contact_lanes(&mut self, ui: &mut Ui, bench: &Bench, picked: &Picked<'_>, gait: &Gait) {
        let feet = bench.asset().feet_of(gait);
        let mut contacts = match &self.drag {
            Some(Drag::Contacts(dragged)) => dragged.clone(),
            _ => contacts_of(gait, &feet),
        };
        let (before, seconds) = (contacts.clone(), picked.clip.duration());
        for foot in &feet {
            let (strip, response) = Strip::new(ui, foot, &format!("Contacts of {foot}"), LANE_HEIGHT, seconds);
            if let Some(time) = strip.pointed_at(&response).filter(|_| response.double_clicked()) {
                let length = NEW_CONTACT_SHARE * gait.cycle_seconds.unwrap_or(1.0);
                contacts.push(FootContact {
                    foot: foot.clone(),
                    from: time.into(),
                    to: (time + length).into(),
                    ..FootContact::default()
                });
            }
            response.on_hover_text(
                "Drag a contact, or either of its ends. Double-click to add one, and right-click to remove it.",
            );
            let (count, mut number) = (contacts.iter().filter(|contact| contact.foot == *foot).count(), 0);
            contacts.retain_mut(|contact| {
                number += usize::from(contact.foot == *foot);
                let name = format!("contact {number} of {foot}");
                // A foot with no contacts would have its own found again.
                contact.foot != *foot || contact_bar(ui, strip, contact, &name, gait.loops) || count == 1
            });
            strip.mark(ui, self.playhead.seconds);
        }
        if contacts != before {
            self.drag = Some(Drag::Contacts(contacts));
        }
    }

    fn end_drag(&mut self, shell: &mut Shell<'_>, bench: &Bench, picked: &Picked<'_>) {
        let recipe = match self.drag.take() {
            None => return,
            Some(Drag::Trim(recipe, _)) => recipe,
            Some(Drag::Contacts(mut contacts)) => {
                for contact in &mut contacts {
                    contact.from = to_places(contact.from as f32 + picked.start_seconds(), 4);
                    contact.to = to_places(contact.to as f32 + picked.start_seconds(), 4);
                }
                // The lab's own corrections of this clip would hide these.
                if let Some(locomotion) = &mut shell.preset.locomotion {
                    locomotion.authoring.corrections.retain(|correction| correction.clip != self.clip);
                }
                ClipRecipe { contacts, ..picked.recipe.clone() }
            }
        };
        self.source_seconds = None;
        bench.set_recipe(shell, &self.clip, recipe);
    }
}

fn contacts_of(gait: &Gait, feet: &[String]) -> Vec<FootContact> {
    let mut contacts = Vec::new();
    for (leg, foot) in gait.legs.iter().zip(feet) {
        for contact in &leg.contacts {
            contacts.push(FootContact {
                foot: foot.clone(),
                from: contact.from.into(),
                to: contact.to.into(),
                ..FootContact::default()
            });
        }
    }
    contacts
}

/// A bar that moves, with ends that move. In a loop it may run over the seam. Returns whether it stays.
fn contact_bar(ui: &Ui, strip: Strip, contact: &mut FootContact, name: &str, loops: bool) -> bool {
    let (palette, seconds) = (Palette::of(ui), strip.seconds);
    let (mut from, mut to) = (contact.from as f32, contact.to as f32);
    let wraps = loops && to > seconds;
    let first = strip.between(from, to).shrink2(vec2(0.0, 2.0));
    let second = strip.between(0.0, to - seconds).shrink2(vec2(0.0, 2.0));
    let mut bar = grip(ui, first, &widgets::capitalised(name), CursorIcon::Grab);
    if wraps {
        bar |= grip(ui, second, &format!("Rest of {name}"), CursorIcon::Grab);
    }
    let edge = |x: f32| Rect::from_x_y_ranges(x - 3.0..=x + 3.0, first.y_range());
    let edges = [edge(first.left()), edge(if wraps { second.right() } else { first.right() })];
    let start = grip(ui, edges[0], &format!("Start of {name}"), CursorIcon::ResizeHorizontal);
    let end = grip(ui, edges[1], &format!("End of {name}"), CursorIcon::ResizeHorizontal);
    for rect in [first].into_iter().chain(wraps.then_some(second)) {
        ui.painter().rect_filled(rect, 3.0, palette.zone.gamma_multiply(if bar.hovered() { 0.8 } else { 0.55 }));
    }
    for rect in edges {
        ui.painter().rect_filled(rect.shrink2(vec2(1.5, 0.0)), 1.0, palette.zone);
    }

    let moved = |response: &Response| response.drag_delta().x / strip.rect.width() * seconds;
    if [&bar, &start, &end].into_iter().any(|response| moved(response) != 0.0) {
        let shortest = HANDLE_WIDTH / 2.0 / strip.rect.width() * seconds;
        from = (from + moved(&bar) + moved(&start)).min(to + moved(&bar) - shortest);
        to = (to + moved(&bar) + moved(&end)).max(from + shortest).min(from + seconds);
        let laps = if loops { (from / seconds).floor() * seconds } else { 0.0 };
        contact.from = f64::from((from - laps).max(0.0));
        contact.to = f64::from((to - laps).max(shortest));
    }
    !bar.secondary_clicked()
}
