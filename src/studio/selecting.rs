//! Selecting several things, by Shift or by a box.

use super::theme::Palette;
use eframe::egui::{PointerButton, Rect, Response, StrokeKind, Ui};

/// What is selected, in the order that it was picked. The last is the active one, which the inspector shows.
pub struct Selected<T>(Vec<T>);

impl<T> Default for Selected<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + PartialEq> Selected<T> {
    pub fn all(&self) -> &[T] {
        &self.0
    }

    pub fn active(&self) -> Option<T> {
        self.0.last().copied()
    }

    pub fn contains(&self, item: T) -> bool {
        self.0.contains(&item)
    }

    pub fn set(&mut self, items: impl IntoIterator<Item = T>) {
        self.0 = items.into_iter().collect();
    }

    pub fn retain(&mut self, is_kept: impl Fn(T) -> bool) {
        self.0.retain(|&item| is_kept(item));
    }

    /// A click on an item, or on nothing. With Shift it adds the item, or takes it out.
    pub fn click(&mut self, ui: &Ui, item: Option<T>) {
        match (ui.input(|input| input.modifiers.shift), item) {
            (false, _) => self.set(item),
            (true, Some(item)) if self.contains(item) => self.retain(|own| own != item),
            (true, _) => self.0.extend(item),
        }
    }

    /// The items in a box. With Shift they are added.
    pub fn enclose(&mut self, ui: &Ui, items: impl Iterator<Item = T>) {
        if !ui.input(|input| input.modifiers.shift) {
            self.0.clear();
        }
        for item in items {
            if !self.contains(item) {
                self.0.push(item);
            }
        }
    }
}

/// Draws the box that a plain drag on `response` spans, and gives it as the drag ends.
pub fn dragged_box(ui: &Ui, response: &Response) -> Option<Rect> {
    let id = response.id.with("box");
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.alt) {
        let rect =
            Rect::from_two_pos(ui.input(|input| input.pointer.press_origin())?, response.interact_pointer_pos()?);
        let accent = Palette::of(ui).accent;
        ui.painter_at(response.rect).rect(rect, 0.0, accent.gamma_multiply(0.15), (1.0, accent), StrokeKind::Inside);
        ui.data_mut(|data| data.insert_temp(id, Some(rect)));
        return None;
    }
    ui.data_mut(|data| data.remove_temp::<Option<Rect>>(id)).flatten()
}
