//! A slice of the space along two axes: its poses, the cursor, and a map of some quantity over it.

use super::Layout;
use crate::{math::weights::Place, preset::cells::Source, studio::theme::Palette};
use eframe::egui::{self, Color32, Pos2, Rect, Stroke, Ui, pos2};

/// In points: the room that an axis's label takes.
pub(super) const LABEL_HEIGHT: f32 = 13.0;

/// A quantity from 0 to 1 on a square grid over a slice, row by row from the top.
#[derive(Clone, Default)]
pub(super) struct Heat(Vec<f32>);

impl Heat {
    pub fn of(slice: &Slice<'_>, side: usize, mut quantity: impl FnMut(&Place) -> f32) -> Self {
        let share = |index: usize| index as f32 / (side - 1) as f32;
        Self(
            (0..side * side)
                .map(|index| quantity(&slice.place(share(index % side), 1.0 - share(index / side))))
                .collect(),
        )
    }
}

/// The places that differ from `through` only along two axes. In a space of one axis, both are that one.
#[derive(Clone, Copy)]
pub(super) struct Slice<'a> {
    pub section: &'a crate::preset::Blendspace,
    pub axes: [usize; 2],
    pub through: Place,
}

impl Slice<'_> {
    /// The place at shares of the way across and up.
    fn place(&self, across: f32, up: f32) -> Place {
        let mut place = self.through;
        for (index, share) in [(self.axes[1], up), (self.axes[0], across)] {
            let axis = &self.section.axes[index];
            place[index] = axis.clamp((axis.min + (axis.max - axis.min) * f64::from(share)) as f32);
        }
        place
    }

    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.section.axes.len()).filter(|axis| !self.axes.contains(axis))
    }
}

/// The values at which the space is cut along an axis: its poses' own, or three where they have many.
fn cuts(layout: &Layout, axis: usize) -> Vec<f32> {
    match layout.lines[axis].as_slice() {
        many @ [first, .., last] if many.len() > 4 => vec![*first, first.midpoint(*last), *last],
        few => few.to_vec(),
    }
}

fn nearest_cut(layout: &Layout, axis: usize, value: f32) -> f32 {
    cuts(layout, axis).into_iter().min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs())).unwrap_or(value)
}

/// A place in each slice along `axes`.
pub(super) fn every_slice(layout: &Layout, axes: [usize; 2]) -> Vec<Place> {
    let others = (0..layout.section.axes.len()).filter(|axis| !axes.contains(axis)).rev();
    others.fold(vec![Place::default()], |places, axis| {
        let at =
            |place: &Place, value: f32| std::array::from_fn(|index| if index == axis { value } else { place[index] });
        places.iter().flat_map(|place| cuts(layout, axis).into_iter().map(|value| at(place, value))).collect()
    })
}

/// A slice on the screen.
pub(super) struct Pad<'a> {
    pub layout: &'a Layout,
    pub slice: Slice<'a>,
    pub rect: Rect,
}

impl Pad<'_> {
    fn inner(&self) -> Rect {
        self.rect.shrink((0.06 * self.rect.width()).min(12.0) + 3.0)
    }

    pub fn position(&self, place: &Place) -> Pos2 {
        let [across, up] = self.slice.axes.map(|index| {
            let axis = &self.slice.section.axes[index];
            ((f64::from(place[index]) - axis.min) / (axis.max - axis.min)) as f32
        });
        self.inner().lerp_inside([across, if self.slice.axes[0] == self.slice.axes[1] { 0.5 } else { 1.0 - up }])
    }

    pub fn place(&self, at: Pos2) -> Place {
        let share = (at - self.inner().min) / self.inner().size();
        self.slice.place(share.x, 1.0 - share.y)
    }

    /// Whether a place is nearer to this slice than to any other.
    pub fn holds(&self, place: &Place) -> bool {
        self.slice.others().all(|axis| {
            nearest_cut(self.layout, axis, place[axis]) == nearest_cut(self.layout, axis, self.slice.through[axis])
        })
    }

    /// The values of the other axes: `slope 1, speed 4`.
    pub fn title(&self) -> String {
        let value = |axis: usize| {
            format!(
                "{} {}",
                self.slice.section.axes[axis].name,
                crate::export::equation::figure(self.slice.through[axis].into(), 3)
            )
        };
        let values: Vec<String> = self.slice.others().map(value).collect();
        if values.is_empty() { "the whole space".to_owned() } else { values.join(", ") }
    }

    fn cells(&self) -> impl Iterator<Item = (usize, Pos2)> {
        self.layout
            .cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| self.holds(&cell.at))
            .map(|(index, cell)| (index, self.position(&cell.at)))
    }

    pub fn cell_at(&self, pointer: Pos2) -> Option<usize> {
        self.cells()
            .map(|(cell, at)| (at.distance(pointer), cell))
            .filter(|near| near.0 < 10.0)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|near| near.1)
    }

    /// An authored pose is a disc and a derived one a hollow square. Each has a halo as large as its weight.
    pub fn draw(&self, ui: &Ui, weights: &[f32], selected: Option<usize>, heat: Option<(&Heat, Color32)>) {
        let (palette, painter, inner) = (Palette::of(ui), ui.painter_at(self.rect), self.inner());
        painter.rect_filled(self.rect, 4.0, ui.visuals().extreme_bg_color);
        if let Some((Heat(values), colour)) = heat.filter(|(heat, _)| heat.0.len() >= 4) {
            let (side, mut mesh) = (values.len().isqrt() as u32, egui::Mesh::default());
            for (index, value) in (0..).zip(values) {
                let shares = [index % side, index / side].map(|step| step as f32 / (side - 1) as f32);
                mesh.colored_vertex(inner.lerp_inside(shares), colour.gamma_multiply(0.75 * value.clamp(0.0, 1.0)));
                if index % side > 0 && index >= side {
                    mesh.add_triangle(index, index - 1, index - side);
                    mesh.add_triangle(index - 1, index - side, index - side - 1);
                }
            }
            painter.add(mesh);
        }
        let (rule, size) = (ui.visuals().widgets.noninteractive.bg_stroke, (0.03 * self.rect.width()).clamp(2.0, 4.5));
        for (_, at) in self.cells().filter(|_| self.slice.section.kind == crate::preset::LayoutKind::Grid) {
            painter.line_segment([pos2(at.x, inner.top()), pos2(at.x, inner.bottom())], rule);
            painter.line_segment([pos2(inner.left(), at.y), pos2(inner.right(), at.y)], rule);
        }
        for (cell, at) in self.cells() {
            painter.circle_filled(at, 3.4 * size * weights[cell].sqrt(), palette.accent.gamma_multiply(0.55));
            match self.layout.cells[cell].source {
                Source::Authored(_) => painter.circle_filled(at, size, palette.ink),
                Source::Derived(_) => painter.rect_stroke(
                    Rect::from_center_size(at, egui::Vec2::splat(2.0 * size)),
                    0.0,
                    (1.2, palette.ghost),
                    egui::StrokeKind::Middle,
                ),
            };
            if selected == Some(cell) {
                painter.circle_stroke(at, size + 4.0, Stroke::new(1.5, palette.warning));
            }
        }
    }

    /// Names each axis with its range, above and below the pad.
    pub fn draw_ranges(&self, ui: &Ui) {
        let [across, up] = self.slice.axes;
        let (below, above) = (self.rect.center_bottom(), self.rect.center_top());
        let labels = [(across, "↔", below, egui::Align2::CENTER_TOP), (up, "↕", above, egui::Align2::CENTER_BOTTOM)];
        for (index, arrow, at, align) in labels.into_iter().take(if across == up { 1 } else { 2 }) {
            let axis = &self.slice.section.axes[index];
            let (words, font) =
                (format!("{arrow} {}: {} to {}", axis.name, axis.min, axis.max), egui::FontId::proportional(10.5));
            let margins = self.rect.expand2(egui::vec2(0.0, LABEL_HEIGHT));
            ui.painter_at(margins).text(at, align, words, font, ui.visuals().weak_text_color());
        }
    }

    pub fn draw_cursor(&self, ui: &Ui, place: &Place) {
        let (at, stroke) = (self.position(place), Stroke::new(2.0, Palette::of(ui).slide));
        for arm in [egui::vec2(6.0, 0.0), egui::vec2(0.0, 6.0)] {
            ui.painter_at(self.rect).line_segment([at - arm, at + arm], stroke);
        }
    }
}
