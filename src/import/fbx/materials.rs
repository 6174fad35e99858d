//! An FBX scene's materials, as a base colour, an opacity and their textures.

use super::error::TextureError;
use crate::import::{
    model::{BLENDED_CUTOFF, MASKED_CUTOFF, Material, Model},
    read_bytes,
    texture::{Maps, Picture, Texture, TextureImage},
};
use gltf::json::texture::WrappingMode;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Adds the materials of the scene at `path`. A texture that cannot be read is a warning, and its material keeps its plain
/// colour.
pub(super) fn add(model: &mut Model, scene: &ufbx::Scene, path: &Path) {
    let mut reader = Reader { path, model, pictures: HashMap::new(), images: HashMap::new() };
    let materials = scene.materials.iter().map(|source| reader.material(source)).collect();
    model.materials = materials;
}

/// Reads each picture once, however many materials use it.
struct Reader<'a> {
    path: &'a Path,
    model: &'a mut Model,
    /// By the path that the FBX gives.
    pictures: HashMap<String, Option<Arc<Picture>>>,
    /// By the colour's picture and the opacity's.
    images: HashMap<[Option<*const Picture>; 2], Arc<TextureImage>>,
}

impl Reader<'_> {
    fn material(&mut self, source: &ufbx::Material) -> Material {
        let base = &source.pbr.base_color;
        let colour_map = base.texture.as_ref().and_then(|texture| self.picture(texture));
        let mut opacity_map = opacity_texture(source).and_then(|texture| self.picture(texture));
        // Exporters say that the colour's own alpha cuts by naming its file again. Stingray's material has a switch.
        let is_same = |opacity: &mut Arc<Picture>| colour_map.as_ref().is_some_and(|own| own.bytes == opacity.bytes);
        let names_colour_again = opacity_map.take_if(is_same).is_some();
        let is_switched_on = source.pbr.opacity.texture_enabled && source.pbr.opacity.texture.is_none();
        let cuts_by_colour =
            (names_colour_again || is_switched_on) && colour_map.as_ref().is_some_and(|own| own.has_alpha);

        let mut material = Material { name: source.element.name.to_string(), ..Material::default() };
        let own = [base.value_vec4.x, base.value_vec4.y, base.value_vec4.z, 1.0].map(|value| value as f32);
        if colour_map.is_some() {
            material.colour = [1.0; 4];
        } else if base.has_value && own.iter().all(|value| value.is_finite()) {
            material.colour = own.map(|value| value.clamp(0.0, 1.0));
        }
        if cuts_by_colour || opacity_map.is_some() {
            material.alpha_cutoff = MASKED_CUTOFF;
        } else if let Some(opacity) = even_opacity(source) {
            material.colour[3] = opacity;
            material.alpha_cutoff = BLENDED_CUTOFF;
        }
        let image = self.image(colour_map, opacity_map);
        material.texture = image.map(|image| Texture { image, wrap: [WrappingMode::Repeat; 2], smooth: true });
        material
    }

    fn image(&mut self, colour: Option<Arc<Picture>>, opacity: Option<Arc<Picture>>) -> Option<Arc<TextureImage>> {
        let key = [&colour, &opacity].map(|picture| picture.as_ref().map(Arc::as_ptr));
        let maps = match (colour, opacity) {
            (Some(colour), Some(opacity)) => Maps::Both { colour, opacity },
            (Some(colour), None) => Maps::Colour(colour),
            (None, Some(opacity)) => Maps::Opacity(opacity),
            (None, None) => return None,
        };
        Some(self.images.entry(key).or_insert_with(|| TextureImage::new(maps)).clone())
    }

    fn picture(&mut self, texture: &ufbx::Texture) -> Option<Arc<Picture>> {
        let texture = texture.file_textures.first().map_or(texture, AsRef::as_ref);
        let given = if texture.relative_filename.is_empty() { &texture.filename } else { &texture.relative_filename };
        let given = given.replace('\\', "/");
        if let Some(known) = self.pictures.get(&given) {
            let embedded = &texture.content[..];
            // Two embedded pictures may have one name.
            if embedded.is_empty() || known.as_ref().is_some_and(|known| known.bytes == embedded) {
                return known.clone();
            }
        }
        let picture = match self.read(texture, &given) {
            Ok(picture) => Some(Arc::new(picture)),
            Err(cause) => {
                self.model.warnings.push(format!("a texture is not shown: {cause}"));
                None
            }
        };
        self.pictures.entry(given).or_insert_with(|| picture.clone());
        picture
    }

    /// A texture's file: within the FBX, or beside it.
    fn read(&mut self, texture: &ufbx::Texture, given: &str) -> Result<Picture, TextureError> {
        let name = given.rsplit('/').next().unwrap_or_default();
        if !texture.content.is_empty() {
            return Ok(Picture::new(name, texture.content.to_vec())?);
        }
        let path = self.find(given, name).ok_or_else(|| TextureError::Missing { name: name.to_owned() })?;
        self.model.side_files.push(path.clone());
        Ok(Picture::new(name, read_bytes(&path)?)?)
    }

    /// The artist's own absolute path is not tried.
    fn find(&self, given: &str, name: &str) -> Option<PathBuf> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let is_relative = !given.starts_with('/') && !given.contains(':');
        let usual = [folder.join(name), folder.join("textures").join(name), self.path.with_extension("fbm").join(name)];
        is_relative.then(|| folder.join(given)).into_iter().chain(usual).find(|path| path.is_file())
    }
}

/// Each tool connects its map of opacity to another property.
fn opacity_texture(source: &ufbx::Material) -> Option<&ufbx::Texture> {
    let maps = [&source.pbr.opacity, &source.fbx.transparency_color, &source.fbx.transparency_factor];
    maps.into_iter().filter(|map| map.texture_enabled).find_map(|map| map.texture.as_deref())
}

/// The opacity of a material that is see-through all over. Tools disagree on what `TransparencyFactor` means, and agree
/// on `Opacity`. Some write 0 there for a solid material.
fn even_opacity(source: &ufbx::Material) -> Option<f32> {
    let opacity = source.element.props.find_prop("Opacity")?.value_vec4.x as f32;
    (opacity > 0.0 && opacity < 1.0).then_some(opacity)
}
