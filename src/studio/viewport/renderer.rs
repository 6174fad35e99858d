//! Draws a scene: a shadow map, then the ground, the figures and the marks into a multisampled target, then a copy of
//! that into the window.

use super::{
    camera::View,
    figures::{Batch, GpuFigure},
    scene::{Mark, Scene},
    terrain::{self, TerrainMesh},
};
use crate::studio::theme::Palette;
use eframe::{
    egui::{Color32, PaintCallbackInfo},
    glow::{self, HasContext},
};
use glam::{
    Mat4, Quat, Vec3,
    camera::rh::{proj::opengl::orthographic, view::look_at_mat4},
};
use std::{convert::Infallible, f32::consts::PI, sync::Arc};
use three_d::{
    Blend, ClearState, Context, CpuTexture, DepthTest, DepthTexture2D, ElementBuffer, Interpolation, Program,
    RenderStates, RenderTarget, RenderTargetMultisample, ScissorBox, Texture2D, TextureData, VertexBuffer, Viewport,
    Wrapping, WriteMask,
};

const SHADOW_SIDE: u32 = 1024;
const TO_SUN: Vec3 = Vec3::new(-0.42, 0.80, 0.43);

pub(super) struct Renderer {
    context: Context,
    backdrop: Program,
    figure: Program,
    shadow: Program,
    edge: Program,
    terrain: Program,
    flat: Program,
    copy: Program,
    corners: VertexBuffer<[f32; 2]>,
    white: Texture2D,
    shadow_map: DepthTexture2D,
    target: Option<(RenderTargetMultisample<[u8; 4], f32>, Texture2D)>,
    figures: Vec<GpuFigure>,
}

fn matrix(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
}

fn vector(vector: Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

fn rgba(colour: Color32) -> [f32; 4] {
    colour.to_srgba_unmultiplied().map(|channel| f32::from(channel) / 255.0)
}

/// What three-d's `write` wants of drawing that cannot fail.
fn infallible(draw: impl FnOnce()) -> impl FnOnce() -> Result<(), Infallible> {
    || {
        draw();
        Ok(())
    }
}

/// Why models cannot be drawn.
#[derive(Debug, thiserror::Error)]
pub enum NoRenderer {
    #[error("there is no OpenGL")]
    NoOpenGl,
    #[error("OpenGL 3.3 is needed")]
    TooOld,
    #[error(transparent)]
    Refused(#[from] three_d::CoreError),
    #[error("the window is closing")]
    Closing,
}

impl Renderer {
    pub fn new(gl: Arc<glow::Context>) -> Result<Self, NoRenderer> {
        if gl.version().major < 3 {
            return Err(NoRenderer::TooOld);
        }
        let context = Context::from_gl_context(gl)?;
        let program = |vertex: &str, fragment: &str| {
            let fragment = [include_str!("shaders/common.glsl"), fragment].concat();
            Program::from_source(&context, vertex, &fragment)
        };
        let screen = include_str!("shaders/screen.vert");
        let white = CpuTexture { data: TextureData::RgbaU8(vec![[255; 4]]), mipmap: None, ..CpuTexture::default() };
        Ok(Self {
            backdrop: program(screen, include_str!("shaders/backdrop.frag"))?,
            figure: program(include_str!("shaders/figure.vert"), include_str!("shaders/figure.frag"))?,
            shadow: program(include_str!("shaders/figure.vert"), include_str!("shaders/shadow.frag"))?,
            edge: program(include_str!("shaders/edge.vert"), include_str!("shaders/edge.frag"))?,
            terrain: program(include_str!("shaders/terrain.vert"), include_str!("shaders/terrain.frag"))?,
            flat: program(include_str!("shaders/flat.vert"), include_str!("shaders/flat.frag"))?,
            copy: program(screen, include_str!("shaders/copy.frag"))?,
            corners: VertexBuffer::new_with_data(&context, &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]),
            white: Texture2D::new(&context, &white),
            shadow_map: DepthTexture2D::new::<f32>(
                &context,
                SHADOW_SIDE,
                SHADOW_SIDE,
                Wrapping::ClampToEdge,
                Wrapping::ClampToEdge,
            ),
            target: None,
            figures: Vec::new(),
            context,
        })
    }

    pub fn draw(&mut self, info: &PaintCallbackInfo, scene: &Scene, view: &View, palette: &Palette) {
        let (place, clip) = (info.viewport_in_pixels(), info.clip_rect_in_pixels());
        let (Ok(width @ 1..), Ok(height @ 1..)) = (u32::try_from(place.width_px), u32::try_from(place.height_px))
        else {
            return;
        };
        self.prepare(scene, width, height);
        let Some((samples, picture)) = &self.target else { return };

        let reach = 1.3 * scene.focus.reach;
        let middle = Vec3::Y * 0.3 * reach;
        let from_sun = look_at_mat4(middle + TO_SUN * 3.0 * reach, middle, Vec3::Y);
        let shadow_from_world = orthographic(-reach, reach, -reach, reach, 0.0, 6.0 * reach) * from_sun;
        let pass = Pass { renderer: self, scene, view, area: Viewport::new_at_origo(width, height), shadow_from_world };
        let Ok(_) =
            self.shadow_map.as_depth_target().clear(ClearState::depth(1.0)).write(infallible(|| pass.shadows()));
        let Ok(_) = samples.clear(ClearState::depth(1.0)).write(infallible(|| {
            pass.backdrop(palette);
            pass.terrain(palette);
            let shadow_texel = 2.0 * reach / SHADOW_SIDE as f32;
            pass.figures(false, RenderStates::default(), shadow_texel);
            pass.edges(info.pixels_per_point);
            pass.marks();
            pass.ghosts(shadow_texel);
        }));
        samples.resolve_color_to(&picture.as_color_target(None));

        let screen = RenderTarget::screen(&self.context, info.screen_size_px[0], info.screen_size_px[1]);
        let scissor = ScissorBox {
            x: clip.left_px,
            y: clip.from_bottom_px,
            width: clip.width_px.max(1) as u32,
            height: clip.height_px.max(1) as u32,
        };
        let copy = infallible(|| {
            self.copy.use_texture("picture", picture);
            self.fill(&self.copy, Viewport { x: place.left_px, y: place.from_bottom_px, width, height });
        });
        let Ok(_) = screen.write_partially(scissor, copy);
    }

    fn prepare(&mut self, scene: &Scene, width: u32, height: u32) {
        let context = &self.context;
        if self.target.as_ref().is_none_or(|(_, picture)| (picture.width(), picture.height()) != (width, height)) {
            let (nearest, clamp) = (Interpolation::Nearest, Wrapping::ClampToEdge);
            let picture = Texture2D::new_empty::<[u8; 4]>(context, width, height, nearest, nearest, None, clamp, clamp);
            self.target = Some((RenderTargetMultisample::new(context, width, height, 4), picture));
        }
        let mut old = std::mem::take(&mut self.figures);
        for figure in &scene.figures {
            let kept = old.iter().position(|gpu| Arc::ptr_eq(&gpu.asset, &figure.asset));
            let mut gpu = kept.map_or_else(|| GpuFigure::new(context, &figure.asset), |index| old.remove(index));
            gpu.pose(context, figure);
            self.figures.push(gpu);
        }
    }

    fn fill(&self, program: &Program, area: Viewport) {
        program.use_vertex_attribute("corner", &self.corners);
        program.draw_arrays(
            RenderStates { depth_test: DepthTest::Always, write_mask: WriteMask::COLOR, ..RenderStates::default() },
            area,
            3,
        );
    }
}

/// One frame's drawing.
struct Pass<'a> {
    renderer: &'a Renderer,
    scene: &'a Scene,
    view: &'a View,
    area: Viewport,
    shadow_from_world: Mat4,
}

impl Pass<'_> {
    /// What shows of the ghosts, or of the solid figures, each with its ghost colour.
    fn batches(&self, ghosts: bool) -> impl Iterator<Item = (&Batch, Option<Color32>)> {
        let figures = self
            .renderer
            .figures
            .iter()
            .zip(&self.scene.figures)
            .filter(move |(_, figure)| figure.ghost.is_some() == ghosts);
        figures.flat_map(|(gpu, figure)| {
            gpu.batches.iter().filter(|batch| batch.is_shown()).map(|batch| (batch, figure.ghost))
        })
    }

    fn shadows(&self) {
        let program = &self.renderer.shadow;
        let states = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        for (batch, _) in self.batches(false) {
            program.use_uniform("clip_from_world", matrix(self.shadow_from_world));
            batch.draw(program, &self.renderer.white, states, Viewport::new_at_origo(SHADOW_SIDE, SHADOW_SIDE));
        }
    }

    fn light(&self, program: &Program) {
        program.use_depth_texture("shadow_map", &self.renderer.shadow_map);
        program.use_uniform("shadow_from_world", matrix(self.shadow_from_world));
        program.use_uniform_if_required("eye", vector(self.view.eye));
    }

    fn backdrop(&self, palette: &Palette) {
        let program = &self.renderer.backdrop;
        self.light(program);
        // The shader's ground is at y = 0, so its world is moved to the floor.
        let lift = Vec3::Y * self.scene.floor;
        program.use_uniform("shadow_from_world", matrix(self.shadow_from_world * Mat4::from_translation(lift)));
        program.use_uniform("orthographic", f32::from(self.view.is_orthographic));
        program.use_uniform(
            "world_from_clip",
            matrix((self.view.clip_from_world * Mat4::from_translation(lift)).inverse()),
        );
        for (name, colour) in
            [("sky", palette.sky), ("horizon", palette.horizon), ("ground", palette.ground), ("grid", palette.grid)]
        {
            program.use_uniform(name, three_d::Vec4::from(rgba(colour)).truncate());
        }
        // The ground repeats each metre, and an f32 would lose the centimetres of a long run.
        program.use_uniform(
            "travelled",
            three_d::Vec2::from(self.scene.travelled.map(|metres| metres.rem_euclid(1.0) as f32)),
        );
        program.use_uniform("track", f32::from(!self.scene.roams));
        // Under terrain, the flat ground is all haze.
        let haze_distance =
            if self.scene.terrain.is_some() { 1e-3 } else { 1.5 * self.view.distance + 2.0 * self.scene.focus.reach };
        program.use_uniform("haze_distance", haze_distance);
        self.renderer.fill(program, self.area);
    }

    fn terrain(&self, palette: &Palette) {
        let Some(terrain) = &self.scene.terrain else { return };
        let (Renderer { context, terrain: program, .. }, mesh) = (self.renderer, TerrainMesh::of(terrain));
        let [positions, normals] =
            [&mesh.positions, &mesh.normals].map(|values| VertexBuffer::new_with_data(context, values));
        let (uvs, colours) = (
            VertexBuffer::new_with_data(context, &mesh.places),
            VertexBuffer::new_with_data(context, &vec![[1.0_f32; 4]; mesh.places.len()]),
        );
        self.light(program);
        program.use_uniform("clip_from_world", matrix(self.view.clip_from_world));
        program.use_uniform("to_sun", vector(TO_SUN.normalize()));
        program.use_uniform("haze_distance", terrain::REACH);
        for (name, colour) in [("horizon", palette.horizon), ("sand", palette.sand)] {
            program.use_uniform(name, three_d::Vec4::from(rgba(colour)).truncate());
        }
        program.use_vertex_attribute("position", &positions);
        program.use_vertex_attribute("normal", &normals);
        program.use_vertex_attribute("uv", &uvs);
        program.use_vertex_attribute("colour", &colours);
        program.draw_elements(
            RenderStates::default(),
            self.area,
            &ElementBuffer::new_with_data(context, &mesh.indices),
        );
    }

    fn edges(&self, pixels_per_point: f32) {
        const WIDTH_IN_POINTS: f32 = 1.3;
        let program = &self.renderer.edge;
        let half_width =
            [self.area.width, self.area.height].map(|pixels| WIDTH_IN_POINTS * pixels_per_point / pixels as f32);
        let states =
            RenderStates { write_mask: WriteMask::COLOR, blend: Blend::TRANSPARENCY, ..RenderStates::default() };
        for (batch, _) in self.batches(false) {
            program.use_uniform("clip_from_world", matrix(self.view.clip_from_world));
            program.use_uniform("eye", vector(self.view.eye));
            program.use_uniform("half_width", three_d::Vec2::from(half_width));
            batch.draw_edges(program, states, self.area);
        }
    }

    fn marks(&self) {
        let coloured = |mark: &Mark| {
            let colour = rgba(mark.colour);
            capsule(mark).into_iter().map(move |corner| (corner.to_array(), colour))
        };
        let (positions, colours): (Vec<_>, Vec<_>) = self.scene.marks.iter().flat_map(coloured).unzip();
        if positions.is_empty() {
            return;
        }
        let Renderer { context, flat, .. } = self.renderer;
        let buffers =
            (VertexBuffer::new_with_data(context, &positions), VertexBuffer::new_with_data(context, &colours));
        flat.use_uniform("clip_from_world", matrix(self.view.clip_from_world));
        flat.use_vertex_attribute("position", &buffers.0);
        flat.use_vertex_attribute("colour", &buffers.1);
        let states =
            RenderStates { write_mask: WriteMask::COLOR, blend: Blend::TRANSPARENCY, ..RenderStates::default() };
        flat.draw_arrays(states, self.area, positions.len() as u32);
    }

    /// A ghost's depth goes first, so that only its nearest surface is blended.
    fn ghosts(&self, shadow_texel: f32) {
        let solid = RenderStates::default();
        self.figures(true, RenderStates { write_mask: WriteMask::DEPTH, ..solid }, shadow_texel);
        let blended = RenderStates { depth_test: DepthTest::LessOrEqual, blend: Blend::TRANSPARENCY, ..solid };
        self.figures(true, blended, shadow_texel);
    }

    fn figures(&self, ghosts: bool, states: RenderStates, shadow_texel: f32) {
        let program = &self.renderer.figure;
        for (batch, ghost) in self.batches(ghosts) {
            self.light(program);
            program.use_uniform("clip_from_world", matrix(self.view.clip_from_world));
            program.use_uniform("to_sun", vector(TO_SUN.normalize()));
            program.use_uniform("shadow_texel", shadow_texel);
            program.use_uniform(
                "ghost",
                three_d::Vec4::from(ghost.map_or([0.0; 4], |colour| rgba(colour.gamma_multiply(0.6)))),
            );
            batch.draw(program, &self.renderer.white, states, self.area);
        }
    }
}

/// A mark's triangles. It is widened across the track, since the ground is seen at a slant.
fn capsule(&Mark { ends, normal, radius, .. }: &Mark) -> Vec<Vec3> {
    const STEPS: u8 = 6;
    /// As a share of its radius: it lies this far off the ground, to be in front of it.
    const LIFT: f32 = 0.08;
    let side = (ends[1] - ends[0]).with_y(0.0).normalize_or(Vec3::Z).cross(Vec3::Y) * radius;
    let tilt = Quat::from_rotation_arc(Vec3::Y, normal.normalize_or(Vec3::Y));
    let rim = |end: u8, step: u8| {
        let angle = PI * (f32::from(end) + f32::from(step) / f32::from(STEPS));
        let spoke = Quat::from_rotation_y(-angle) * side * Vec3::new(2.2, 1.0, 1.0);
        ends[usize::from(end)] + tilt * spoke.with_y(LIFT * radius)
    };
    let outline: Vec<Vec3> = (0..2).flat_map(|end| (0..=STEPS).map(move |step| rim(end, step))).collect();
    outline.windows(2).skip(1).flat_map(|edge| [outline[0], edge[0], edge[1]]).collect()
}
