//! Each section's model as a GLB, with what was authored as named clips.

use super::{
    glb::{self, Line},
    plan::OutFile,
};
use crate::{
    assets::{Asset, StagedModel},
    import::model::Model,
    playback::{Performer, bake::bake, player::Player},
    preset::{Air, Preset, PresetError, Section, air::Node},
    runtime::pose::{Clip, Joint, Transform},
    sections::{
        authored::{self, FRAMES_PER_SECOND, Made},
        editing::unused_name,
        stage::{self, ModelCache, Staged, Visitor},
    },
};
use serde_json::json;
use std::sync::Arc;

/// One GLB. Sections that pose the same character share it.
struct Sheet {
    staged: StagedModel,
    sections: Vec<Section>,
    clips: Vec<Clip>,
}

struct BakedTake;

impl Visitor for BakedTake {
    type Outcome = Option<(StagedModel, Option<Made>)>;

    fn visit<P: Performer>(self, staged: Staged<'_, P>) -> Self::Outcome {
        let (staged, player) = ((staged.staged)()?, Player::new(staged.performer, staged.take));
        let take = (player.duration() > 0.0).then(|| bake(player, &staged.asset, FRAMES_PER_SECOND));
        Some((staged, take))
    }
}

fn authored(preset: &Preset, section: Section, character: &Asset) -> Vec<Made> {
    let made = match section {
        Section::Locomotion => preset.locomotion.as_ref().map(|section| authored::locomotion(section, character)),
        Section::Aim => preset.aim.as_ref().map(|section| authored::aim(section, character)),
        Section::Blendspace => preset.blendspace.as_ref().map(|section| authored::blendspace(section, character)),
        _ => None,
    };
    made.unwrap_or_default()
}

/// The first is named for the preset, and each other for its first section too.
pub(super) fn files(
    preset: &Preset,
    stem: &str,
    cache: &ModelCache,
    warnings: &mut Vec<String>,
) -> Result<Vec<OutFile>, PresetError> {
    let mut sheets: Vec<Sheet> = Vec::new();
    for section in preset.present_sections() {
        let Some((staged, take)) = stage::visit(preset, section, cache, BakedTake)? else {
            warnings.push(format!("{section} is left out, since it has no model that opens; set its authoring.model"));
            continue;
        };
        let StagedModel { asset: character, staging } = &staged;
        let is_same = |other: &StagedModel| {
            Arc::ptr_eq(&other.asset, character) && character.unit(&other.staging) == character.unit(staging)
        };
        let index = sheets.iter().position(|sheet| is_same(&sheet.staged)).unwrap_or_else(|| {
            sheets.push(Sheet { staged: staged.clone(), sections: Vec::new(), clips: character.model.clips.clone() });
            sheets.len() - 1
        });
        let Sheet { sections, clips, .. } = &mut sheets[index];
        sections.push(section);
        let take = take.map(|take| take.map(|clip| clip.named(&format!("take.{section}"))));
        for made in authored(preset, section, character).into_iter().chain(take) {
            match made {
                Ok(clip) => clips.push(clip.named(&unused_name(clip.name(), clips.iter().map(Clip::name)))),
                Err(cause) => warnings.push(format!("{section}: {cause}")),
            }
        }
    }
    let file = |(index, Sheet { staged, sections, clips }): (usize, Sheet)| {
        let mut model = staged.asset.for_writing(&staged.staging);
        let air = preset.air.as_ref().filter(|_| sections.contains(&Section::Air));
        let lines = air.map(|air| add_paths(air, &mut model)).unwrap_or_default();
        let name = if index == 0 { format!("{stem}.glb") } else { format!("{stem}_{}.glb", sections[0]) };
        OutFile::new(name, glb::write_with_lines(&model, &clips, &lines))
    };
    Ok(sheets.into_iter().enumerate().map(file).collect())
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
