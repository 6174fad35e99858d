//! The 3D view. Editors describe a [`Scene`]; this draws it, and moves the camera.

mod axes;
pub mod bones;
mod camera;
mod dummy;
mod edges;
mod figures;
pub mod gizmo;
pub mod limits;
mod renderer;
mod scene;
mod terrain;

pub use camera::{AxisView, Camera, Ray, View};
pub use scene::{Dot, Figure, Focus, Line, Mark, Scene, Terrain};

use super::{dashes, theme::Palette};
use crate::preset::Section;
use bones::Bones;
use dummy::Dummies;
use eframe::{
    egui::{self, Align2, PointerButton, Response, Sense, Stroke, Ui},
    egui_glow, glow,
};
use egui_plot::LineStyle;
use renderer::{NoRenderer, Renderer};
use std::sync::{Arc, Mutex, PoisonError};

pub struct Viewport {
    /// Or why there is none.
    renderer: Result<Arc<Mutex<Renderer>>, NoRenderer>,
    pub camera: Camera,
    home: Camera,
    /// Whose camera that is. The Workshop tab has no section.
    section: Option<Section>,
    /// The other editors' cameras, each with its home.
    parked: Vec<(Option<Section>, [Camera; 2])>,
    pub show_bones: bool,
    dummies: Dummies,
}

impl Viewport {
    /// Without OpenGL, the viewport shows only bones.
    pub fn new(gl: Option<Arc<glow::Context>>) -> Self {
        let renderer = gl.ok_or(NoRenderer::NoOpenGl).and_then(Renderer::new);
        Self {
            renderer: renderer.map(|renderer| Arc::new(Mutex::new(renderer))),
            camera: Camera::SIDE,
            home: Camera::SIDE,
            section: Some(Section::Locomotion),
            parked: Vec::new(),
            show_bones: false,
            dummies: Dummies::default(),
        }
    }

    /// Has every editor's camera go back to its focus.
    pub fn frame_all(&mut self) {
        self.camera.frame();
        self.parked.iter_mut().for_each(|(_, [camera, _])| camera.frame());
    }

    /// Takes up an editor's camera, and moves it to `home` if that is not where it was last sent.
    pub fn set_home(&mut self, section: Option<Section>, home: Camera) {
        if section != self.section {
            self.parked.push((std::mem::replace(&mut self.section, section), [self.camera, self.home]));
            let own = self.parked.iter().position(|parked| parked.0 == section);
            [self.camera, self.home] = own.map_or([home; 2], |index| self.parked.swap_remove(index).1);
        }
        if home != self.home {
            (self.camera, self.home) = (home, home);
        }
    }

    /// Goes back to the editor's own point of view.
    pub fn go_home(&mut self) {
        self.camera = self.home;
    }

    /// Frees what is on the GPU, which must happen while the context still lives.
    pub fn shut_down(&mut self) {
        self.renderer = Err(NoRenderer::Closing);
    }

    /// Fills what is left of `ui`.
    pub fn show(&mut self, ui: &mut Ui, mut scene: Scene) -> (View, Response) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Viewport"));
        self.steer(ui, &response, &self.camera.swung(scene.swing).view(&scene.focus, rect), scene.takes_drags);
        let camera =
            scene.terrain.as_ref().map_or(self.camera, |terrain| self.camera.clear_of(terrain, &scene.focus, rect));
        let (view, palette, painter) =
            (camera.swung(scene.swing).view(&scene.focus, rect), Palette::of(ui), ui.painter_at(rect));
        for figure in &mut scene.figures {
            if figure.asset.model.parts.is_empty() && self.renderer.is_ok() {
                figure.asset = self.dummies.of(&figure.asset);
            }
        }
        let scene = Arc::new(scene);
        painter.rect_filled(rect, 0.0, palette.horizon);
        match &self.renderer {
            Ok(renderer) => {
                let (renderer, scene) = (Arc::downgrade(renderer), scene.clone());
                let draw = egui_glow::CallbackFn::new(move |info, _| {
                    if let Some(renderer) = renderer.upgrade() {
                        renderer.lock().unwrap_or_else(PoisonError::into_inner).draw(&info, &scene, &view, &palette);
                    }
                });
                painter.add(egui::PaintCallback { rect, callback: Arc::new(draw) });
            }
            Err(cause) => {
                let (place, font) = (rect.left_center() + egui::vec2(10.0, 0.0), egui::FontId::proportional(12.0));
                painter.text(place, Align2::LEFT_CENTER, format!("Only joints are shown: {cause}"), font, palette.ink);
            }
        }
        for figure in
            scene.figures.iter().filter(|figure| !figure.has_edges && (self.show_bones || self.renderer.is_err()))
        {
            let bones =
                Bones::of(&view, &figure.asset.model.skeleton, &figure.world_from_joint, &figure.asset.body_joints);
            bones.draw(&painter, |_| figure.ghost.unwrap_or(palette.accent));
        }
        draw_annotations(&painter, &scene, &view);
        (view, response)
    }

    /// Call it after the editor's overlay, so that the widget is on top.
    pub fn show_axes(&mut self, ui: &Ui, view: &View) {
        if let Some(side) = axes::show(ui, view) {
            self.camera.look_along(side);
        }
    }

    fn steer(&mut self, ui: &Ui, response: &Response, view: &View, is_drag_taken: bool) {
        let modifiers = ui.input(|input| input.modifiers);
        let is_steered =
            response.dragged() && !(is_drag_taken && response.dragged_by(PointerButton::Primary) && !modifiers.alt);
        if response.dragged_by(PointerButton::Middle) || (is_steered && modifiers.shift) {
            self.camera.pan(response.drag_delta(), view);
        } else if is_steered {
            self.camera.orbit(response.drag_delta());
        }
        if response.contains_pointer() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            self.camera.zoom_in(pinch * (0.003 * scroll.y).exp());
            self.camera.pan(egui::vec2(scroll.x, 0.0), view);
        }
    }
}

fn draw_annotations(painter: &egui::Painter, scene: &Scene, view: &View) {
    for line in &scene.lines {
        let stroke = Stroke::new(line.width, line.colour);
        let points: Vec<_> = line.points.iter().filter_map(|&point| view.project(point)).collect();
        let style = if line.dashed { LineStyle::dashed_dense() } else { LineStyle::Solid };
        painter.extend(dashes::shapes(&points, view.rect, stroke, style));
    }
    for &Dot { centre, radius, colour, filled } in &scene.dots {
        if let Some(at) = view.project(centre) {
            let fill = if filled { colour } else { egui::Color32::TRANSPARENT };
            painter.circle(at, (radius / view.metres_per_point(centre)).min(2000.0), fill, Stroke::new(1.5, colour));
        }
    }
}
