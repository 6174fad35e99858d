//! An export's two files, as assets.

use animtune::{preset::Preset, runtime::Body};
use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};

/// The `.json` that animtune exported.
#[derive(Asset, TypePath, Deref)]
pub struct PresetAsset(pub Preset);

/// The `.body` that was exported with a character's preset.
#[derive(Asset, TypePath, Deref)]
pub struct BodyAsset(pub Body);

/// It claims no extension, so that a game's other `.json` files keep their own loaders.
#[derive(TypePath)]
pub(crate) struct PresetLoader;

#[derive(TypePath)]
pub(crate) struct BodyLoader;

async fn all_of(reader: &mut dyn Reader) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok(bytes)
}

impl AssetLoader for PresetLoader {
    type Asset = PresetAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<PresetAsset> {
        let bytes = all_of(reader).await?;
        let (json, ..) = encoding_rs::UTF_8.decode(&bytes);
        Ok(PresetAsset(Preset::from_json(&json)?))
    }
}

impl AssetLoader for BodyLoader {
    type Asset = BodyAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<BodyAsset> {
        Ok(BodyAsset(Body::from_bytes(&all_of(reader).await?)?))
    }

    fn extensions(&self) -> &[&str] {
        &["body"]
    }
}
