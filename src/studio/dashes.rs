//! Dashed and dotted lines, cut to what can be seen. egui makes a shape for every dash, so a line that runs far off the
//! screen would fill the memory.

use eframe::egui::{Color32, Pos2, Rect, Shape, Stroke, Ui};
use egui_plot::{Line, LineStyle, PlotBounds, PlotGeometry, PlotItem, PlotItemBase, PlotTransform};
use glam::DVec2;
use std::ops::RangeInclusive;

/// The part of a segment that is inside `area`, by Liang and Barsky.
fn inside(ends: [Pos2; 2], area: Rect) -> Option<[Pos2; 2]> {
    let [from, to, min, max] = [ends[0], ends[1], area.min, area.max].map(|at| DVec2::new(at.x.into(), at.y.into()));
    let [a, b] = [min, max].map(|edge| (edge - from) / (to - from));
    let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
    let at = |share: f64| area.clamp(from.lerp(to, share).as_vec2().to_array().into());
    (enters <= leaves && from.is_finite() && to.is_finite()).then(|| [at(enters), at(leaves)])
}

pub fn shapes(points: &[Pos2], area: Rect, stroke: Stroke, style: LineStyle) -> Vec<Shape> {
    let mut runs: Vec<Vec<Pos2>> = Vec::new();
    for [from, to] in points.array_windows().filter_map(|&ends| inside(ends, area.expand(8.0))) {
        match runs.last_mut().filter(|run| run.last() == Some(&from)) {
            Some(run) => run.push(to),
            None => runs.push(vec![from, to]),
        }
    }
    let draw = |run: Vec<Pos2>| match style {
        LineStyle::Solid => vec![Shape::line(run, stroke)],
        LineStyle::Dotted { spacing } => Shape::dotted_line(&run, stroke.color, spacing, stroke.width),
        LineStyle::Dashed { length } => Shape::dashed_line(&run, stroke, length, 0.7 * length),
    };
    runs.into_iter().flat_map(draw).collect()
}

/// A plot's line in a style. Use this in place of `Line::style`.
pub struct Styled<'a>(pub Line<'a>, pub LineStyle);

impl PlotItem for Styled<'_> {
    fn shapes(&self, ui: &Ui, transform: &PlotTransform, out: &mut Vec<Shape>) {
        let mut solid = Vec::new();
        self.0.shapes(ui, transform, &mut solid);
        for shape in solid {
            if let Shape::Path(path) = shape {
                out.extend(shapes(
                    &path.points,
                    *transform.frame(),
                    Stroke::new(path.stroke.width, self.color()),
                    self.1,
                ));
            }
        }
    }

    fn initialize(&mut self, x_range: RangeInclusive<f64>) {
        self.0.initialize(x_range);
    }

    fn color(&self) -> Color32 {
        PlotItem::color(&self.0)
    }

    fn geometry(&self) -> PlotGeometry<'_> {
        self.0.geometry()
    }

    fn bounds(&self) -> PlotBounds {
        self.0.bounds()
    }

    fn base(&self) -> &PlotItemBase {
        self.0.base()
    }

    fn base_mut(&mut self) -> &mut PlotItemBase {
        self.0.base_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::pos2;

    #[test]
    fn only_what_is_in_view_is_dashed() {
        let area = Rect::from_min_max(Pos2::ZERO, pos2(100.0, 100.0));
        assert_eq!(inside([pos2(-100.0, 50.0), pos2(300.0, 50.0)], area), Some([pos2(0.0, 50.0), pos2(100.0, 50.0)]));
        assert_eq!(inside([pos2(-9.0, -50.0), pos2(-9.0, 500.0)], area), None);
        let far = [pos2(50.0, 50.0), pos2(1e12, 60.0), pos2(f32::NAN, 0.0), pos2(0.0, f32::INFINITY)];
        assert_eq!(shapes(&far, area, Stroke::new(1.0, Color32::RED), LineStyle::Dashed { length: 10.0 }).len(), 4);
    }
}
