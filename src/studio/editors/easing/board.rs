//! What the pointer does in the easing editor's viewport: it plays the board, or drags a motion's ends.

use super::{EasingEditor, item::Item};
use crate::{
    math::closest,
    playback::deck::Deck,
    preset::{Easing, Property},
    runtime::Controller,
    sections::{
        easing::preview::{BoardGame, RIVAL_RATES},
        editing::tidy,
    },
    studio::{
        editors::corner,
        theme::Palette,
        timeline::Transport,
        viewport::{Ray, View, gizmo},
    },
};
use eframe::egui::{Align2, Pos2, Response, RichText, Ui};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

/// The tile of a piece that can be picked and stands under the pointer; or else the tile that lies there.
fn tile_under(table: &BoardGame, view: &View, at: Pos2) -> Option<Vec2> {
    let Ray { origin, direction } = view.ray(at);
    let sight = [origin, origin + direction * 4.0 * origin.distance(view.target)];
    let is_hit = |tile: &Vec2| {
        let is_near = |place: Vec3| sight[0].lerp(sight[1], closest::on_segment(sight, place)).distance(place) < 0.2;
        [0.25, 0.5, 0.78].into_iter().any(|height| is_near(Vec3::new(tile.x, height, tile.y)))
    };
    let pieces = table.tiles().filter(|&tile| table.can_select(tile)).filter(is_hit);
    let ground = (origin - direction * origin.y / direction.y).xz();
    let lying = || table.tiles().find(|tile| direction.y < 0.0 && (*tile - ground).abs().max_element() <= 0.5);
    pieces.min_by(|a, b| a.distance(origin.xz()).total_cmp(&b.distance(origin.xz()))).or_else(lying)
}

impl EasingEditor {
    pub(super) fn restart_game(&mut self) {
        if self.deck.as_ref().is_none_or(|deck| !deck.is_recording()) {
            self.deck.iter_mut().for_each(Deck::start_over);
            self.take_over();
        }
    }

    /// The take waits while the pointer is over the board, and gives way for good to a click.
    pub(super) fn play_board(&mut self, ui: &mut Ui, view: &View, response: &Response, transport: &mut Transport) {
        self.label_rivals(ui, view);
        self.show_read_out(ui, view);
        let Some(deck) = &mut self.deck else { return };
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let tile = pointer.and_then(|at| tile_under(deck.performer(), view, at));
        let has_moved = ui.input(|input| input.pointer.delta() != Default::default());
        if tile.is_some() && has_moved && transport.playing && !deck.is_live() {
            deck.go_live();
            self.is_visiting = true;
        } else if !response.contains_pointer() && std::mem::take(&mut self.is_visiting) {
            deck.scrub(deck.time());
        }
        self.hovered = tile.or(self.hovered).filter(|_| deck.is_live() || response.clicked());
        let Some(tile) = tile.filter(|_| response.clicked()) else { return };
        let table = deck.performer();
        match table.held() {
            _ if table.can_move_to(tile) => self.asked.move_to = Some(tile),
            // Picking a place with no piece puts the held one down.
            Some(held) if held.tile == tile => self.asked.select = Some(Vec2::splat(f32::from(table.width))),
            _ if table.can_select(tile) => self.asked.select = Some(tile),
            _ => {}
        }
        transport.playing = true;
        self.take_over();
    }

    fn show_read_out(&self, ui: &mut Ui, view: &View) {
        let Some(table) = self.table() else { return };
        let side = ["Light", "Dark"][usize::from(table.controller().output().side)];
        let hint = match table.held() {
            _ if table.controller().hop().is_in_the_air() => "a click sends it elsewhere",
            Some(_) => "click a green tile",
            None => "click a piece",
        };
        corner(ui, view, Align2::LEFT_TOP, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.set_min_width(130.0);
            ui.label(RichText::new(format!("{side} to move")).size(16.0).color(Palette::of(ui).ink));
            ui.label(RichText::new(hint).small());
        });
    }

    fn label_rivals(&self, ui: &Ui, view: &View) {
        let Some(table) = self.rivals() else { return };
        let aligns = [Align2::CENTER_BOTTOM, Align2::CENTER_TOP];
        for ((state, rate), align) in table.rivals().into_iter().zip(RIVAL_RATES).zip(aligns) {
            if let Some(at) = view.project(state.position) {
                gizmo::label(ui, view, at, align, format!("{rate} fps"));
            }
        }
    }

    /// The game whose cursor is shown at two frame rates: the pinned one, or this one.
    pub(super) fn rivals(&self) -> Option<&BoardGame> {
        let deck = self.deck.as_ref().filter(|_| self.item == Item::Cursor)?;
        Some(deck.pinned().map_or(deck.performer(), |pinned| pinned.1))
    }

    /// The ends of a position channel can be dragged.
    pub(super) fn end_handles(&mut self, ui: &Ui, view: &View, section: &mut Easing) {
        let Item::Channel(motion, index) = self.item else { return };
        let channels = &mut section.motions[motion].channels;
        let others = || {
            channels.iter().enumerate().filter(|(other, channel)| *other != index && channel.kind == Property::Position)
        };
        let [before, after]: [Vec3; 2] =
            [others().map(|other| other.1.from.to_vec3()).sum(), others().map(|other| other.1.to.to_vec3()).sum()];
        let Some(channel) = channels.get_mut(index).filter(|channel| channel.kind == Property::Position) else {
            return;
        };
        let [from, to] = [&channel.from, &channel.to].map(|end| end.to_vec3());
        gizmo::handle(ui, view, "Start", before + from, Palette::of(ui).ice)
            .inspect(|&by| channel.from = tidy(from + by));
        gizmo::translate(ui, view, "End", after + to, Quat::IDENTITY).inspect(|&by| channel.to = tidy(to + by));
    }
}
