//! `PRESET.tscn`: a node for each section, with the models and the bodies that they play.

use super::text::{float, quoted, valid_name};
use crate::{
    assets::{ModelCache, StagedModel},
    export::{figure, glb, names::Unique, target::OutFile},
    import::model::{Model, Skin},
    preset::{Easing, Hierarchy, Preset, Section, Staging},
    runtime::Body,
    sections::{
        blendspace::board,
        character::{body, preview::with_root},
        easing::props,
        editing::unused_name,
        hierarchy,
    },
};
use glam::Affine3A;
use std::{path::Path, sync::Arc};

/// The addon's turret looks for a part's shapes under the part's name and this.
const SHAPES: &str = " shapes";

struct Scene<'a> {
    preset: &'a Preset,
    /// The preset's own file's name, and a safe form of its stem.
    file_name: &'a Path,
    stem: &'a str,
    cache: &'a ModelCache,
    warnings: &'a mut Vec<String>,
    files: Vec<OutFile>,
    /// The `[ext_resource]` and the `[node]` entries.
    models: Vec<String>,
    nodes: Vec<String>,
    node_names: Vec<String>,
    model_names: Unique,
    figures: Vec<Figure>,
}

/// A model with a skeleton, which several sections may share.
struct Figure {
    staged: StagedModel,
    node: String,
}

pub fn files(
    preset: &Preset,
    file_name: &Path,
    stem: &str,
    cache: &ModelCache,
    warnings: &mut Vec<String>,
) -> Vec<OutFile> {
    let mut scene = Scene {
        preset,
        file_name,
        stem,
        cache,
        warnings,
        files: Vec::new(),
        models: Vec::new(),
        nodes: Vec::new(),
        node_names: Vec::new(),
        model_names: Unique::default(),
        figures: Vec::new(),
    };
    scene.add_character();
    scene.add_blendspace();
    scene.add_aim();
    if preset.air.is_some() {
        scene.add_node("AirRider", "AnimtuneAirRider", ".", "");
    }
    if let Some(section) = &preset.hierarchy {
        scene.add_turret(section);
    }
    if let Some(section) = &preset.easing {
        scene.add_motions(section);
    }
    scene.finish()
}

/// A skin that lists every node makes each one a bone of one Skeleton3D, right under the model's root. Otherwise the
/// importer decides which are bones, and where that node goes.
fn with_every_node_a_bone(mut model: Model) -> Model {
    let all = 0..model.skeleton.joints().len();
    let joints: Vec<usize> = all.filter(|&node| !model.only_holds_a_skin(node)).collect();
    model.skins.push(Skin { joint_from_mesh: vec![Affine3A::IDENTITY; joints.len()], joints });
    model
}

/// Godot drops "_Loop" from a clip's name, and fails if another clip has the name that is left. That one is renamed.
fn with_distinct_clips(mut model: Model) -> Model {
    let names: Vec<String> = (0..model.clips.len()).map(|clip| model.former_name(clip).to_owned()).collect();
    for (index, name) in names.iter().enumerate() {
        let is_its_loop = |other: &String| {
            let ending = other.strip_prefix(name.as_str()).map(str::to_lowercase).unwrap_or_default();
            ["_loop", "-loop", "_cycle", "-cycle", "_loop_mode", "-loop_mode"].contains(&ending.as_str())
        };
        if names.iter().any(is_its_loop) {
            model.former_names.insert(index, unused_name(&format!("{name}_once"), names.iter().map(String::as_str)));
        }
    }
    model
}

impl Scene<'_> {
    fn unused_node_name(&mut self, wanted: &str) -> String {
        let name = unused_name(&valid_name(wanted), self.node_names.iter().map(String::as_str));
        self.node_names.push(name.clone());
        name
    }

    /// Adds one of the addon's nodes, which a script finds as `%NAME`, and gives its name.
    fn add_node(&mut self, name: &str, class: &str, parent: &str, properties: &str) -> String {
        let name = self.unused_node_name(name);
        let preset = quoted(&self.file_name.with_extension("json").to_string_lossy());
        self.nodes.push(format!(
            "[node name={} type=\"{class}\" parent={}]\nunique_name_in_owner = true\npreset = {preset}\n{properties}",
            quoted(&name),
            quoted(parent)
        ));
        name
    }

    /// Writes a model as `STEM.PURPOSE.glb`, and adds an instance of it.
    fn add_model(&mut self, model: &Model, purpose: &str, name: &str, parent: &str, properties: &str) {
        let file = format!("{}.{}.glb", self.stem, self.model_names.take(purpose, "model"));
        let id = self.models.len() + 1;
        self.models.push(format!("[ext_resource type=\"PackedScene\" path={} id=\"{id}\"]\n", quoted(&file)));
        let (name, parent) = (quoted(name), quoted(parent));
        self.nodes.push(format!("[node name={name} parent={parent} instance=ExtResource(\"{id}\")]\n{properties}"));
        self.warnings.extend(glb::lost_textures(model));
        self.files.push(OutFile::new(file, glb::write(model)));
    }

    /// Adds a section's modifier to the figure of its model. A figure that has one already gets this one switched off.
    fn add_modifier(&mut self, section: Section, name: &str, staged: StagedModel, model: Model, body: &Body) {
        let class = format!("Animtune{name}");
        if let Some(figure) = self.figures.iter().find(|figure| Arc::ptr_eq(&figure.staged.asset, &staged.asset)) {
            let parent = format!("{}/Skeleton3D", figure.node);
            self.add_node(name, &class, &parent, "active = false\nover_own_pose = true\n");
            return;
        }
        let Some(model) = with_root(&model.without_meshes_named(&staged.staging.hidden_parts), body) else { return };
        let node =
            self.unused_node_name(&if self.figures.is_empty() { "Model".to_owned() } else { format!("{name}Model") });
        self.add_model(&with_distinct_clips(with_every_node_a_bone(model)), &section.to_string(), &node, ".", "");
        self.add_node(name, &class, &format!("{node}/Skeleton3D"), "");
        self.figures.push(Figure { staged, node });
    }

    fn add_body(&mut self, extension: &str, body: &Body) {
        self.files.push(OutFile::new(self.file_name.with_extension(extension), body.to_bytes()));
    }

    fn staged(&mut self, section: Section, staging: &Staging) -> Option<StagedModel> {
        figure::staged(self.preset, section, staging, self.cache, self.warnings)
    }

    fn add_character(&mut self) {
        let played = figure::character(self.preset, self.file_name, self.cache, &mut self.files, self.warnings);
        let Some((staged, body)) = played else { return };
        let model = staged.asset.model.clone();
        self.add_modifier(Section::Character, "Character", staged, model, &body);
    }

    fn add_blendspace(&mut self) {
        let Some(section) = &self.preset.blendspace else { return };
        let Some(staged) = self.staged(Section::Blendspace, &section.authoring.staging) else { return };
        let body = body::of_blendspace(section, &staged);
        self.add_body("blendspace.body", &body);
        if self.preset.played_blendspace().is_none() {
            let model = board::added_to(&staged.asset.model, section, &staged, self.cache);
            self.add_modifier(Section::Blendspace, "Blendspace", staged, model, &body);
        }
    }

    fn add_aim(&mut self) {
        let Some(section) = &self.preset.aim else { return };
        let Some(staged) = self.staged(Section::Aim, &section.authoring.staging) else { return };
        let body = body::of_aim(section, &staged);
        self.add_body("aim.body", &body);
        if self.preset.played_aim().is_none() {
            let model = staged.asset.model.clone();
            self.add_modifier(Section::Aim, "Aim", staged, model, &body);
        }
    }

    fn add_turret(&mut self, section: &Hierarchy) {
        let Some(own) = self.cache.scenery(&section.model()) else {
            return self.warnings.push("hierarchy is left out of the scene, since its model does not open".to_owned());
        };
        let mut renamed = section.clone();
        for (index, part) in section.parts.iter().enumerate() {
            hierarchy::edits::rename(&mut renamed, index, &format!("{}{SHAPES}", part.name));
        }
        let (mut model, _) = hierarchy::model::assemble(&renamed, &own.asset.model);
        model.clips.clear();
        let node = self.add_node("Turret", "AnimtuneTurret", ".", "");
        let scale = float(section.metres_per_unit);
        let in_metres = format!("transform = Transform3D({scale}, 0, 0, 0, {scale}, 0, 0, 0, {scale}, 0, 0, 0)\n");
        self.add_model(&model, "hierarchy", "Model", &node, &in_metres);
    }

    /// Each motion gets what the editor shows it on, for the game to replace.
    fn add_motions(&mut self, section: &Easing) {
        let piece = self.cache.find(&section.model()).ok();
        for motion in
            section.shown_board_motions().iter().copied().chain(section.motions.iter().map(|own| own.name.as_str()))
        {
            let node = self.add_node(motion, "AnimtuneMotion", ".", &format!("motion = {}\n", quoted(motion)));
            if let Some(model) = props::of_motion(section, motion, piece.as_deref()) {
                self.add_model(&model, motion, "Model", &node, "");
            }
        }
    }

    fn finish(mut self) -> Vec<OutFile> {
        let root = format!("[node name={} type=\"Node3D\"]\n", quoted(self.stem));
        let editable = self.figures.iter().map(|figure| format!("[editable path={}]\n", quoted(&figure.node)));
        let mut entries = vec!["[gd_scene format=3]\n".to_owned()];
        entries.extend(self.models.into_iter().chain([root]).chain(self.nodes).chain(editable));
        self.files.push(OutFile::to_start_from(self.file_name.with_extension("tscn"), entries.join("\n")));
        self.files
    }
}
