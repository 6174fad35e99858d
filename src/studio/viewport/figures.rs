//! Models on the GPU. Skinning is done on the CPU, so a vertex may have any number of weights. A rigid mesh is sent
//! once, and drawn as instances.

use super::{edges, scene::Figure};
use crate::{
    assets::Asset,
    import::{
        model::{Material, Mesh, Model, Part},
        texture::Texture,
    },
};
use eframe::egui::{Color32, Rgba};
use glam::{Mat4, Vec3, Vec4};
use gltf::json::texture::WrappingMode;
use std::{collections::HashMap, sync::Arc};
use three_d::{
    Context, CpuTexture, ElementBuffer, InstanceBuffer, Interpolation, Mipmap, Program, RenderStates, Texture2D,
    TextureData, VertexBuffer, Viewport, Wrapping,
};

/// One figure's buffers, kept for as long as it shows the same model.
pub(super) struct GpuFigure {
    pub asset: Arc<Asset>,
    pub batches: Vec<Batch>,
}

/// What one call draws: a skinned part, or all the copies of a rigid mesh.
pub(super) struct Batch {
    /// Indices into the model's parts. There is at least one.
    parts: Vec<usize>,
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    uvs: VertexBuffer<[f32; 2]>,
    /// The vertex's colour times the material's.
    colours: VertexBuffer<[f32; 4]>,
    indices: ElementBuffer<u32>,
    texture: Option<Arc<Texture2D>>,
    alpha_cutoff: f32,
    /// For each copy that is shown: the rows of its matrix, and its colour.
    rows: [InstanceBuffer<[f32; 4]>; 3],
    tints: InstanceBuffer<[f32; 4]>,
    shown_copies: u32,
    /// Whether it is in a figure's joint colours.
    is_painted: bool,
    /// Made once a figure asks for them.
    edges: Option<Ribbons>,
}

/// Two triangles for each edge, which `edge.vert` widens.
struct Ribbons {
    positions: VertexBuffer<[f32; 3]>,
    other_ends: VertexBuffer<[f32; 3]>,
    sides: VertexBuffer<f32>,
}

impl Ribbons {
    fn new(context: &Context, mesh: &Mesh) -> Self {
        let (mut positions, mut other_ends, mut sides) = (Vec::new(), Vec::new(), Vec::new());
        for ends in edges::of(mesh) {
            for (end, side) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, 1.0), (1, -1.0), (0, 1.0)] {
                positions.push(ends[end].to_array());
                other_ends.push(ends[1 - end].to_array());
                sides.push(side);
            }
        }
        Self {
            positions: VertexBuffer::new_with_data(context, &positions),
            other_ends: VertexBuffer::new_with_data(context, &other_ends),
            sides: VertexBuffer::new_with_data(context, &sides),
        }
    }
}

/// The model's parts, by what can be drawn together.
fn batched_parts(model: &Model) -> Vec<Vec<usize>> {
    let mut batches: Vec<Vec<usize>> = Vec::new();
    let mut batch_of_mesh = HashMap::new();
    for (index, part) in model.parts.iter().enumerate() {
        let batch = match part.skin {
            Some(_) => batches.len(),
            None => *batch_of_mesh.entry(Arc::as_ptr(&part.mesh)).or_insert(batches.len()),
        };
        if batch == batches.len() {
            batches.push(Vec::new());
        }
        batches[batch].push(index);
    }
    batches
}

impl GpuFigure {
    pub fn new(context: &Context, asset: &Arc<Asset>) -> Self {
        let (model, plain) = (&asset.model, Material::default());
        let mut textures = HashMap::new();
        let vectors = |values: &[Vec3]| {
            VertexBuffer::new_with_data(context, &values.iter().map(Vec3::to_array).collect::<Vec<_>>())
        };
        let mut batches = Vec::new();
        for parts in batched_parts(model) {
            let mesh = &model.parts[parts[0]].mesh;
            let material = mesh.material.map_or(&plain, |index| &model.materials[index]);
            let uv = |vertex: usize| mesh.uvs.get(vertex).copied().unwrap_or_default();
            let texture = material.texture.as_ref().filter(|_| !mesh.uvs.is_empty());
            batches.push(Batch {
                parts,
                positions: vectors(&mesh.positions),
                normals: vectors(&mesh.normals),
                uvs: VertexBuffer::new_with_data(context, &(0..mesh.positions.len()).map(uv).collect::<Vec<_>>()),
                colours: VertexBuffer::new_with_data(context, &own_colours(model, mesh)),
                indices: ElementBuffer::new_with_data(context, &mesh.indices),
                texture: texture
                    .and_then(|own| textures.entry(mesh.material).or_insert_with(|| upload(context, own)).clone()),
                alpha_cutoff: material.alpha_cutoff,
                rows: std::array::from_fn(|_| InstanceBuffer::new(context)),
                tints: InstanceBuffer::new(context),
                shown_copies: 0,
                is_painted: false,
                edges: None,
            });
        }
        Self { asset: asset.clone(), batches }
    }

    pub fn pose(&mut self, context: &Context, figure: &Figure) {
        for batch in &mut self.batches {
            let part = &figure.asset.model.parts[batch.parts[0]];
            let has_edges = figure.has_edges && part.skin.is_none();
            batch.edges = has_edges.then(|| batch.edges.take().unwrap_or_else(|| Ribbons::new(context, &part.mesh)));
            batch.paint(figure);
            batch.place_copies(figure);
            batch.skin(figure);
        }
    }
}

impl Batch {
    fn paint(&mut self, figure: &Figure) {
        let model = &figure.asset.model;
        let part = &model.parts[self.parts[0]];
        match &figure.joint_colours {
            Some(colours) => self.colours.fill(&painted(model, part, colours)),
            None if self.is_painted => self.colours.fill(&own_colours(model, &part.mesh)),
            None => {}
        }
        self.is_painted = figure.joint_colours.is_some();
    }

    fn place_copies(&mut self, figure: &Figure) {
        let parts = self.parts.iter().map(|&part| &figure.asset.model.parts[part]);
        let mut rows: [Vec<[f32; 4]>; 3] = Default::default();
        let mut tints = Vec::new();
        for part in parts.filter(|part| !figure.hidden.contains(&part.node)) {
            let world_from_mesh = Mat4::from(part.rigid_matrix(&figure.world_from_joint).unwrap_or_default());
            for (index, row) in rows.iter_mut().enumerate() {
                row.push(world_from_mesh.row(index).to_array());
            }
            let joint_colours = figure.joint_colours.as_ref().filter(|_| part.skin.is_none());
            tints.push(joint_colours.map_or(Rgba::WHITE, |colours| colours[part.node].into()).to_array());
        }
        for (buffer, row) in self.rows.iter_mut().zip(&rows) {
            buffer.fill(row);
        }
        self.tints.fill(&tints);
        self.shown_copies = tints.len() as u32;
    }

    fn skin(&mut self, figure: &Figure) {
        let model = &figure.asset.model;
        let part = &model.parts[self.parts[0]];
        if part.skin.is_none() || !self.is_shown() {
            return;
        }
        let (mut positions, mut normals) = (Vec::new(), Vec::new());
        model.deform(part, &figure.world_from_joint, |position, normal| {
            positions.push(position.to_array());
            normals.push(normal.normalize_or_zero().to_array());
        });
        self.positions.fill(&positions);
        self.normals.fill(&normals);
    }

    pub fn is_shown(&self) -> bool {
        self.shown_copies > 0
    }

    /// With a program that starts with `figure.vert`. `white` stands in for a missing texture.
    pub fn draw(&self, program: &Program, white: &Texture2D, states: RenderStates, area: Viewport) {
        program.use_uniform("alpha_cutoff", self.alpha_cutoff);
        program.use_texture("base_texture", self.texture.as_deref().filter(|_| !self.is_painted).unwrap_or(white));
        program.use_vertex_attribute("position", &self.positions);
        // The compiler may drop it from the shadows' program.
        if program.requires_attribute("normal") {
            program.use_vertex_attribute("normal", &self.normals);
        }
        program.use_vertex_attribute("uv", &self.uvs);
        program.use_vertex_attribute("colour", &self.colours);
        self.use_rows(program);
        program.use_instance_attribute("tint", &self.tints);
        program.draw_elements_instanced(states, area, &self.indices, self.shown_copies);
    }

    /// With a program that starts with `edge.vert`.
    pub fn draw_edges(&self, program: &Program, states: RenderStates, area: Viewport) {
        let Some(ribbons) = self.edges.as_ref().filter(|ribbons| ribbons.sides.vertex_count() > 0) else { return };
        program.use_vertex_attribute("position", &ribbons.positions);
        program.use_vertex_attribute("other_end", &ribbons.other_ends);
        program.use_vertex_attribute("side", &ribbons.sides);
        self.use_rows(program);
        program.draw_arrays_instanced(states, area, ribbons.sides.vertex_count(), self.shown_copies);
    }

    fn use_rows(&self, program: &Program) {
        for (name, row) in ["row_x", "row_y", "row_z"].into_iter().zip(&self.rows) {
            program.use_instance_attribute(name, row);
        }
    }
}

fn own_colours(model: &Model, mesh: &Mesh) -> Vec<[f32; 4]> {
    let base = Vec4::from(mesh.material.map_or(Material::default().colour, |index| model.materials[index].colour));
    (0..mesh.positions.len())
        .map(|vertex| (base * mesh.colours.get(vertex).map_or(Vec4::ONE, |&own| own.into())).into())
        .collect()
}

/// Each vertex in the colours of the joints that move it. A rigid mesh is white, and each copy has its own tint.
fn painted(model: &Model, part: &Part, joint_colours: &[Color32]) -> Vec<[f32; 4]> {
    let of = |joint: usize| Vec4::from(Rgba::from(joint_colours[joint]).to_array());
    let colour = |vertex: usize| match part.skin {
        None => Vec4::ONE,
        Some(skin) => {
            let held = part.mesh.influences_of(vertex).iter().filter(|influence| influence.weight > 0.0);
            held.map(|influence| of(model.skins[skin].joints[usize::from(influence.slot)]) * influence.weight).sum()
        }
    };
    (0..part.mesh.positions.len()).map(|vertex| colour(vertex).into()).collect()
}

/// None for a damaged picture, which the model's warnings name.
fn upload(context: &Context, texture: &Texture) -> Option<Arc<Texture2D>> {
    let image = texture.image.preview().ok()?;
    let [wrap_s, wrap_t] = texture.wrap.map(|mode| match mode {
        WrappingMode::ClampToEdge => Wrapping::ClampToEdge,
        WrappingMode::MirroredRepeat => Wrapping::MirroredRepeat,
        WrappingMode::Repeat => Wrapping::Repeat,
    });
    // three-d turns images upside down as it uploads them, and the shader allows for that.
    let source = CpuTexture {
        data: TextureData::RgbaU8(image.pixels().map(|pixel| pixel.0).collect()),
        width: image.width(),
        height: image.height(),
        mag_filter: if texture.smooth { Interpolation::Linear } else { Interpolation::Nearest },
        // Deeper levels would bleed the colours of a palette texture into each other.
        mipmap: Some(Mipmap { max_levels: 4, ..Mipmap::default() }),
        wrap_s,
        wrap_t,
        ..CpuTexture::default()
    };
    Some(Arc::new(Texture2D::new(context, &source)))
}
