//! Each section's model as a GLB, with what was authored as named clips.

use super::{
    glb::{self, Line},
    godot::import_settings,
    target::OutFile,
};
use crate::{
    assets::{Asset, ModelCache, StagedModel},
    import::model::Model,
    playback::{Performer, bake::bake, player::Player},
    preset::{Air, Preset, PresetError, Section, air::Node},
    runtime::pose::{Clip, Joint, Transform},
    sections::{
        authored::{FRAMES_PER_SECOND, LeftOut, Made},
        blendspace::board,
        editing::unused_name,
        kind_of,
    },
};
use serde_json::json;
use std::{cell::LazyCell, sync::Arc};

/// One GLB. Sections that pose the same character share it.
struct ModelFile {
    staged: StagedModel,
    sections: Vec<Section>,
    clips: Vec<Clip>,
    /// Those that every one of its sections hides.
    hidden_parts: Vec<String>,
}

impl ModelFile {
    fn holds(&self, StagedModel { asset, staging }: &StagedModel) -> bool {
        Arc::ptr_eq(&self.staged.asset, asset) && asset.unit(&self.staged.staging) == asset.unit(staging)
    }

    fn add_clip(&mut self, clip: &Clip) {
        let name = unused_name(clip.name(), self.clips.iter().map(Clip::name));
        self.clips.push(clip.named(&name));
    }

    /// The clips that were made to be played round and round.
    fn looping_clips(&self) -> Vec<&str> {
        self.clips
            .iter()
            .map(Clip::name)
            .filter(|name| name.ends_with(".stride") || name.ends_with(".locked"))
            .collect()
    }

    fn bytes(&self, preset: &Preset, cache: &ModelCache) -> Vec<u8> {
        let mut model = self.staged.asset.for_writing(&self.staged.staging).without_meshes_named(&self.hidden_parts);
        if let (Some(section), [Section::Blendspace]) = (&preset.blendspace, self.sections.as_slice()) {
            model = board::added_to(&model, section, &self.staged, cache);
        }
        let air = preset.air.as_ref().filter(|_| self.sections.contains(&Section::Air));
        let lines = air.map(|air| add_paths(air, &mut model)).unwrap_or_default();
        glb::write_with_lines(&model, &self.clips, &lines)
    }
}

/// The model's clips. One that the preset knows by its former name has that, since the game looks for it.
fn own_clips(model: &Model, preset: &Preset) -> Vec<Clip> {
    let mut clips = model.clips.clone();
    let exported = LazyCell::new(|| preset.exported().to_json());
    for (&index, former) in &model.former_names {
        if exported.contains(&json!(former).to_string()) {
            clips[index] = clips[index].named(former);
        }
    }
    clips
}

/// The section's take as a clip, if it has one.
fn baked_take(preset: &Preset, section: Section, performer: Box<dyn Performer>, asset: &Asset) -> Option<Made> {
    let player = Player::new(performer, preset.take(section)?);
    if player.duration() == 0.0 {
        return None;
    }
    Some(
        bake(player, asset, FRAMES_PER_SECOND)
            .map(|clip| clip.named(&format!("take.{section}")))
            .map_err(LeftOut::Take),
    )
}

/// The first is named for the preset, and each other for its first section too.
pub(super) fn files(
    preset: &Preset,
    stem: &str,
    cache: &ModelCache,
    warnings: &mut Vec<String>,
) -> Result<Vec<OutFile>, PresetError> {
    let mut files: Vec<ModelFile> = Vec::new();
    for section in preset.present_sections() {
        let kind = kind_of(section);
        let preview = kind.preview(preset, cache)?;
        let Some(staged) = (preview.posed_model)() else {
            warnings.push(format!("{section} is left out, since it has no model that opens; set its authoring.model"));
            continue;
        };
        let mut made = kind.authored_clips(preset, &staged.asset);
        made.extend(baked_take(preset, section, preview.performer, &staged.asset));
        let index = files.iter().position(|file| file.holds(&staged)).unwrap_or(files.len());
        if index == files.len() {
            warnings.extend(glb::lost_textures(&staged.asset.model));
            files.push(ModelFile {
                clips: own_clips(&staged.asset.model, preset),
                hidden_parts: staged.staging.hidden_parts.clone(),
                staged: staged.clone(),
                sections: Vec::new(),
            });
        }
        files[index].hidden_parts.retain(|part| staged.staging.hidden_parts.contains(part));
        files[index].sections.push(section);
        for clip in made {
            match clip {
                Ok(clip) => files[index].add_clip(&clip),
                Err(cause) => warnings.push(format!("{section}: {cause}")),
            }
        }
    }
    let mut out_files = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let name = if index == 0 { format!("{stem}.glb") } else { format!("{stem}_{}.glb", file.sections[0]) };
        out_files.push(OutFile::new(&name, file.bytes(preset, cache)));
        out_files.extend(import_settings::for_model(&name, &file.looping_clips()));
    }
    Ok(out_files)
}

/// Gives the model a node for each current, and gives the lines that go on them.
fn add_paths(air: &Air, model: &mut Model) -> Vec<Line> {
    let (mut nodes, mut lines) = (Vec::new(), Vec::new());
    for current in &air.currents {
        let path = current.path(air.tolerance);
        if path.len() > 1 {
            let each = |value: fn(&Node) -> f32| {
                path.iter().map(|node| crate::math::rounding::rounded(value(node).into(), 6)).collect::<Vec<_>>()
            };
            lines.push(Line {
                node: model.skeleton.joints().len() + nodes.len(),
                points: path.iter().map(|node| node.position).collect(),
                extras: json!({ "radii": each(|node| node.radius), "speeds": each(|node| node.speed), "closed": current.closed }),
            });
            nodes.push(Joint::new(format!("current.{}", current.name), None, Transform::IDENTITY));
        }
    }
    model.with_nodes(nodes).map(|whole| *model = whole).map_or_else(Vec::new, |()| lines)
}
