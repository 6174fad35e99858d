//! The polar map of slide against speed and direction, with a dot for each clip. Forward is up.

use super::HOLDING_CM;
use crate::{
    export::equation::figure,
    math::plan::{toward, turned},
    preset::Locomotion,
    sections::{
        character::{
            preview::{Setup, Traveller},
            slide_report::{MAP_DIRECTIONS, MAP_SPEEDS, SlideMap},
        },
        locomotion::gaits::way_in_words,
    },
    studio::{job::Latest, theme::Palette},
};
use eframe::egui::{
    self, Align2, Color32, FontId, Painter, Pos2, Sense, Shape, Stroke, Ui, WidgetInfo, accesskit::Role, vec2,
};
use glam::{Vec2, Vec3Swizzles};
use std::f32::consts::TAU;

/// A cell is in its strongest colour from this slide up, in centimetres.
const WORST_CM: f32 = 40.0;
/// In points: the column of words beside the map.
const WORDS_WIDTH: f32 = 104.0;

#[derive(Default)]
pub struct MapPlot {
    /// Whether it shows the character with its feet stage. Otherwise it shows what that stage has to make up for.
    shows_played: bool,
    map: Latest<Setup, Option<SlideMap>>,
}

/// From a velocity in the character's space to a place on the screen.
#[derive(Clone, Copy)]
struct Dial {
    centre: Pos2,
    points_per_speed: f32,
}

impl Dial {
    fn at(self, velocity: Vec2) -> Pos2 {
        self.centre - vec2(velocity.x, velocity.y) * self.points_per_speed
    }

    fn cell(self, map: &SlideMap, direction: usize, ring: usize) -> Vec<Pos2> {
        let (half_angle, half_ring) = (0.5 * TAU / MAP_DIRECTIONS as f32, 0.5 * map.speed(0));
        let corner = |(out, round): (f32, f32)| {
            self.at(toward(SlideMap::direction(direction) + round * half_angle) * (map.speed(ring) + out * half_ring))
        };
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 0.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).to_vec()
    }
}

fn colour(slide_cm: Option<f32>, palette: &Palette) -> Color32 {
    match slide_cm {
        None => palette.grid.gamma_multiply(0.15),
        Some(..=HOLDING_CM) => palette.zone.gamma_multiply(0.55),
        Some(slide) => palette.slide.gamma_multiply(0.25 + 0.75 * (slide / WORST_CM).min(1.0)),
    }
}

fn in_words(map: &SlideMap, direction: usize, ring: usize) -> String {
    let degrees = f64::from(SlideMap::direction(direction).to_degrees());
    let way = if direction == 0 { "forward".to_owned() } else { way_in_words((degrees + 180.0) % 360.0 - 180.0) };
    let slide = map.cells[direction][ring].map_or("too brief to measure".to_owned(), |cm| format!("{cm:.1} cm a step"));
    format!("{} m/s, {way}: {slide}", figure(map.speed(ring).into(), 2))
}

impl MapPlot {
    pub fn is_busy(&self) -> bool {
        self.map.is_running()
    }

    pub fn show(&mut self, ui: &mut Ui, setup: &Setup, locomotion: &Locomotion, traveller: &Traveller) {
        let question = if self.shows_played { setup.clone() } else { setup.plain_blend() };
        self.map.follow(ui.ctx(), question, |setup| Some(SlideMap::of(setup)));
        ui.horizontal_top(|ui| {
            ui.allocate_ui(vec2(WORDS_WIDTH, ui.available_height()), |ui| ui.vertical(|ui| self.words(ui)));
            let (response, painter) = ui.allocate_painter(ui.available_size().max(egui::Vec2::ONE), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Slide by speed and direction"));
            let Some(map) = &self.map.answer else { return };
            let rim = map.fastest + 0.5 * map.speed(0);
            let dial =
                Dial { centre: response.rect.center(), points_per_speed: 0.5 * response.rect.size().min_elem() / rim };
            let palette = Palette::of(ui);
            paint_cells(&painter, dial, map, &palette, ui.visuals().panel_fill);
            paint_clips(&painter, dial, locomotion, &palette);
            let own = turned(traveller.velocity().xz(), -traveller.controller().yaw().to_radians());
            painter.circle_stroke(dial.at(own.clamp_length_max(rim)), 5.0, Stroke::new(2.0, palette.accent));
            let rim_words = format!("rim {} m/s", figure(map.fastest.into(), 2));
            let font = FontId::proportional(10.0);
            painter.text(
                response.rect.right_bottom(),
                Align2::RIGHT_BOTTOM,
                rim_words,
                font,
                ui.visuals().text_color(),
            );
            if let Some(pointer) = response.hover_pos() {
                let cells =
                    (0..MAP_DIRECTIONS).flat_map(|direction| (0..MAP_SPEEDS).map(move |ring| (direction, ring)));
                let distance = |&(direction, ring): &(usize, usize)| {
                    dial.at(toward(SlideMap::direction(direction)) * map.speed(ring)).distance(pointer)
                };
                if let Some((direction, ring)) = cells.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                    response.on_hover_text_at_pointer(in_words(map, direction, ring));
                }
            }
        });
    }

    fn words(&mut self, ui: &mut Ui) {
        ui.set_width(WORDS_WIDTH);
        ui.label("Slide map");
        let tooltip =
            "The slide of the plain blend. The feet stage works hardest where it is orange, so a clip there helps most";
        ui.radio_value(&mut self.shows_played, false, "Clips alone").on_hover_text(tooltip);
        ui.radio_value(&mut self.shows_played, true, "As played").on_hover_text("The slide with the feet stage on");
        ui.label(egui::RichText::new("Forward is up. A dot is a clip, and the ring is now.").small().weak());
    }
}

fn paint_cells(painter: &Painter, dial: Dial, map: &SlideMap, palette: &Palette, background: Color32) {
    for (direction, rings) in map.cells.iter().enumerate() {
        for (ring, &slide_cm) in rings.iter().enumerate() {
            let corners = dial.cell(map, direction, ring);
            painter.add(Shape::convex_polygon(corners, colour(slide_cm, palette), Stroke::new(0.5, background)));
        }
    }
}

fn paint_clips(painter: &Painter, dial: Dial, locomotion: &Locomotion, palette: &Palette) {
    for gait in locomotion.gaits.iter().chain(&locomotion.other_ways) {
        let speed = (gait.speed * locomotion.metres_per_second()) as f32;
        painter.circle_filled(dial.at(toward(gait.direction.to_radians() as f32) * speed), 2.5, palette.ink);
    }
}
