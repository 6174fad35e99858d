//! Models on the GPU. Skinning is done on the CPU, so a vertex may have any number of weights.

use super::scene::Figure;
use crate::{
    assets::Asset,
    import::model::{Material, Mesh, Model, Part, Texture},
};
use eframe::egui::{Color32, Rgba};
use glam::Vec4;
use gltf::json::texture::WrappingMode;
use std::{collections::HashMap, sync::Arc};
use three_d::{
    Context, CpuTexture, ElementBuffer, Interpolation, Mipmap, Texture2D, TextureData, VertexBuffer, Wrapping,
};

/// One figure's buffers, kept for as long as it shows the same model.
pub(super) struct GpuFigure {
    pub asset: Arc<Asset>,
    pub parts: Vec<GpuPart>,
}

pub(super) struct GpuPart {
    pub positions: VertexBuffer<[f32; 3]>,
    pub normals: VertexBuffer<[f32; 3]>,
    pub uvs: VertexBuffer<[f32; 2]>,
    /// The vertex's colour times the material's.
    pub colours: VertexBuffer<[f32; 4]>,
    pub indices: ElementBuffer<u32>,
    pub texture: Option<Arc<Texture2D>>,
    pub alpha_cutoff: f32,
    pub shown: bool,
    /// Whether `colours` holds a figure's joint colours.
    pub is_painted: bool,
}

impl GpuFigure {
    pub fn new(context: &Context, asset: &Arc<Asset>) -> Self {
        let (model, plain) = (&asset.model, Material::default());
        let mut textures = HashMap::new();
        let part = |Part { mesh, .. }: &Part| {
            let material = mesh.material.map_or(&plain, |index| &model.materials[index]);
            let vertices = 0..mesh.positions.len();

            let uv = |vertex: usize| mesh.uvs.get(vertex).copied().unwrap_or_default();
            let texture = material.texture.as_ref().filter(|_| !mesh.uvs.is_empty());
            GpuPart {
                positions: VertexBuffer::new(context),
                normals: VertexBuffer::new(context),
                uvs: VertexBuffer::new_with_data(context, &vertices.map(uv).collect::<Vec<_>>()),
                colours: VertexBuffer::new_with_data(context, &own_colours(model, mesh)),
                indices: ElementBuffer::new_with_data(context, &mesh.indices),
                texture: texture
                    .map(|texture| textures.entry(mesh.material).or_insert_with(|| upload(context, texture)).clone()),
                alpha_cutoff: material.alpha_cutoff,
                shown: true,
                is_painted: false,
            }
        };
        Self { asset: asset.clone(), parts: model.parts.iter().map(part).collect() }
    }

    pub fn pose(&mut self, figure: &Figure) {
        let model = &self.asset.model;
        let (mut positions, mut normals) = (Vec::new(), Vec::new());
        for (part, gpu) in model.parts.iter().zip(&mut self.parts) {
            gpu.shown = !figure.hidden.contains(&part.node);
            match &figure.joint_colours {
                Some(colours) => gpu.colours.fill(&painted(model, part, colours)),
                None if gpu.is_painted => gpu.colours.fill(&own_colours(model, &part.mesh)),
                None => {}
            }
            gpu.is_painted = figure.joint_colours.is_some();
            if gpu.shown {
                positions.clear();
                normals.clear();
                model.deform(part, &figure.world_from_joint, |position, normal| {
                    positions.push(position.to_array());
                    normals.push(normal.normalize_or_zero().to_array());
                });
                gpu.positions.fill(&positions);
                gpu.normals.fill(&normals);
            }
        }
    }
}

fn own_colours(model: &Model, mesh: &Mesh) -> Vec<[f32; 4]> {
    let base = Vec4::from(mesh.material.map_or(Material::default().colour, |index| model.materials[index].colour));
    (0..mesh.positions.len())
        .map(|vertex| (base * mesh.colours.get(vertex).map_or(Vec4::ONE, |&own| own.into())).into())
        .collect()
}

/// Each vertex in the colours of the joints that move it.
fn painted(model: &Model, part: &Part, joint_colours: &[Color32]) -> Vec<[f32; 4]> {
    let of = |joint: usize| Vec4::from(Rgba::from(joint_colours[joint]).to_array());
    let colour = |vertex: usize| match part.skin {
        None => of(part.node),
        Some(skin) => {
            let held = part.mesh.influences_of(vertex).iter().filter(|influence| influence.weight > 0.0);
            held.map(|influence| of(model.skins[skin].joints[usize::from(influence.slot)]) * influence.weight).sum()
        }
    };
    (0..part.mesh.positions.len()).map(|vertex| colour(vertex).into()).collect()
}

fn upload(context: &Context, texture: &Texture) -> Arc<Texture2D> {
    let [wrap_s, wrap_t] = texture.wrap.map(|mode| match mode {
        WrappingMode::ClampToEdge => Wrapping::ClampToEdge,
        WrappingMode::MirroredRepeat => Wrapping::MirroredRepeat,
        WrappingMode::Repeat => Wrapping::Repeat,
    });
    // three-d turns images upside down as it uploads them, and the shader allows for that.
    let source = CpuTexture {
        data: TextureData::RgbaU8(texture.image.pixels().map(|pixel| pixel.0).collect()),
        width: texture.image.width(),
        height: texture.image.height(),
        mag_filter: if texture.smooth { Interpolation::Linear } else { Interpolation::Nearest },
        // Deeper levels would bleed the colours of a palette texture into each other.
        mipmap: Some(Mipmap { max_levels: 4, ..Mipmap::default() }),
        wrap_s,
        wrap_t,
        ..CpuTexture::default()
    };
    Arc::new(Texture2D::new(context, &source))
}
