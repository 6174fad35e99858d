//! glTF's materials, as a base colour and its texture.

use super::{container::Container, error::GltfError};
use crate::import::{
    model::{BLENDED_CUTOFF, MASKED_CUTOFF, Material},
    texture::{Maps, Picture, Texture, TextureImage},
};
use glam::{Affine2, Vec2};
use gltf::json::{
    self,
    material::AlphaMode,
    texture::{Info, MagFilter, WrappingMode},
    validation::Checked::{self, Valid},
};
use std::{collections::HashMap, sync::Arc};

fn base_colour(material: &json::Material) -> ([f32; 4], Option<&Info>) {
    match material.extensions.as_ref().and_then(|extensions| extensions.pbr_specular_glossiness.as_ref()) {
        Some(old) => (old.diffuse_factor.0, old.diffuse_texture.as_ref()),
        None => {
            let pbr = &material.pbr_metallic_roughness;
            (pbr.base_color_factor.0, pbr.base_color_texture.as_ref())
        }
    }
}

/// The set of texture coordinates that the base colour uses, and the transform on them.
pub(super) fn uv_mapping(material: &json::Material) -> (u32, Affine2) {
    let Some(info) = base_colour(material).1 else { return (0, Affine2::IDENTITY) };
    match info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) {
        None => (info.tex_coord, Affine2::IDENTITY),
        Some(change) => (
            change.tex_coord.unwrap_or(info.tex_coord),
            Affine2::from_scale_angle_translation(
                Vec2::from(change.scale.0),
                -change.rotation.0,
                Vec2::from(change.offset.0),
            ),
        ),
    }
}

/// A texture that cannot be read is a warning: the material keeps its plain colour.
pub(super) fn read(file: &mut Container, warnings: &mut Vec<String>) -> Vec<Material> {
    let mut images: HashMap<usize, Option<Arc<TextureImage>>> = HashMap::new();
    let sources = file.root.materials.clone();
    let material = |source: &json::Material| {
        let (colour, info) = base_colour(source);
        let texture = info.and_then(|info| file.root.textures.get(info.index.value())).cloned().and_then(|texture| {
            let index = texture.source.value();
            let image = images.entry(index).or_insert_with(|| {
                image(file, index).map_err(|cause| warnings.push(format!("a texture is not shown: {cause}"))).ok()
            });
            let sampler = texture
                .sampler
                .and_then(|sampler| file.root.samplers.get(sampler.value()))
                .cloned()
                .unwrap_or_default();
            let wrap = |mode: Checked<WrappingMode>| if let Valid(mode) = mode { mode } else { WrappingMode::Repeat };
            Some(Texture {
                image: image.clone()?,
                wrap: [wrap(sampler.wrap_s), wrap(sampler.wrap_t)],
                smooth: sampler.mag_filter != Some(Valid(MagFilter::Nearest)),
            })
        });
        let alpha_cutoff = match source.alpha_mode {
            Valid(AlphaMode::Mask) => source.alpha_cutoff.map_or(MASKED_CUTOFF, |cutoff| cutoff.0),
            Valid(AlphaMode::Blend) => BLENDED_CUTOFF,
            _ => 0.0,
        };
        Material { name: source.name.clone().unwrap_or_default(), colour, texture, alpha_cutoff }
    };
    sources.iter().map(material).collect()
}

fn image(file: &mut Container, index: usize) -> Result<Arc<TextureImage>, GltfError> {
    let source = file.root.images.get(index).ok_or(GltfError::NoImage)?.clone();
    let bytes = match (source.buffer_view, &source.uri) {
        (Some(view), _) => file.view(view.value())?.0.to_vec(),
        (None, Some(uri)) => file.fetch(uri)?,
        (None, None) => return Err(GltfError::EmptyImage { image: index }),
    };
    let picture = Picture::new(&format!("images[{index}]"), bytes)?;
    Ok(TextureImage::new(Maps::Colour(Arc::new(picture))))
}
