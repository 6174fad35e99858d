//! The layers over the base clips: their list, their settings and their masks.

use super::{AimEditor, Tool};
use crate::{
    assets::StagedModel,
    export::equation::figure,
    import::model::Model,
    preset::{Aim, JointWeight, Layer, LayerMode, record::Setting},
    sections::aim::edits,
    studio::{
        editors::{
            Shell,
            clip_picker::{ClipList, clip_row},
            model_panel::{self, pose_rows},
        },
        widgets,
    },
};
use eframe::egui::{self, Ui};

impl AimEditor {
    pub(super) fn show_outline(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        let Some(section) = &mut shell.preset.aim else { return };
        let reference = section.model();
        let authoring = &mut section.authoring;
        model_panel::show(ui, shell.models, shell.actions, &reference, &mut authoring.staging);
        widgets::group(ui, "Layers", true, false, |ui| self.layer_list(ui, &mut section.layers));
        let Some(staged) = self.staged.clone() else { return };
        let skeleton = &staged.asset.model.skeleton;
        let weights = edits::weights_of(section.layers.get(self.layer).map_or(&[], |layer| &layer.mask), skeleton);
        let detail = |joint: usize| if weights[joint] > 0.0 { figure(weights[joint], 2) } else { String::new() };
        if self.tree.show(ui, skeleton, detail) && self.tool == Tool::Shoot {
            self.choose_tool(Tool::Mask);
        }
    }

    fn layer_list(&mut self, ui: &mut Ui, layers: &mut Vec<Layer>) {
        egui::ScrollArea::vertical().id_salt("layers").max_height(110.0).show(ui, |ui| {
            for (index, layer) in layers.iter().enumerate() {
                let name = format!("{}. {}", index + 1, if layer.clip.is_empty() { "the sweep" } else { &layer.clip });
                if widgets::list_item(
                    ui,
                    index == self.layer,
                    &name,
                    &format!("{}, {} joints", layer.mode, layer.mask.len()),
                )
                .clicked()
                {
                    self.layer = index;
                    self.choose_tool(Tool::Mask);
                }
            }
        });
        ui.horizontal(|ui| {
            if widgets::button(ui, "Add", "Lay another clip over these") {
                // A copy of the last mask is the likeliest start, and the sweep is not wanted twice.
                let clip = self
                    .staged
                    .as_ref()
                    .and_then(|staged| staged.asset.model.clips.first())
                    .filter(|_| !layers.is_empty());
                let (clip, mask) = (
                    clip.map_or("", |clip| clip.name()).to_owned(),
                    layers.last().map(|layer| layer.mask.clone()).unwrap_or_default(),
                );
                let reference = crate::preset::ClipPose { clip: clip.clone(), ..Default::default() };
                layers.push(Layer {
                    mode: if layers.is_empty() { LayerMode::Override } else { LayerMode::Additive },
                    clip,
                    mask,
                    reference,
                    ..Layer::default()
                });
                self.layer = layers.len() - 1;
                self.choose_tool(Tool::Mask);
            }
            if widgets::button_if(
                ui,
                (1..layers.len()).contains(&self.layer),
                "Earlier",
                "Apply this layer before the one above it",
            ) {
                layers.swap(self.layer, self.layer - 1);
                self.layer -= 1;
            }
            if widgets::button_if(ui, self.layer < layers.len(), "Remove", "Remove this layer") {
                layers.remove(self.layer);
            }
        });
    }

    pub(super) fn mask_inspector(&mut self, ui: &mut Ui, section: &mut Aim) {
        let staged = self.staged.clone();
        let model = staged.as_ref().map(|staged| ClipList::of(&staged.asset, &staged.staging));
        let clips = [&section.move_clip, &section.clip].map(String::clone);
        let sweep_clips: Vec<String> = if section.kind == crate::preset::SweepKind::Clip {
            vec![clips[1].clone()]
        } else {
            section.poses.iter().map(|pose| pose.clip.clone()).collect()
        };
        let Some(layer) = section.layers.get_mut(self.layer) else {
            return widgets::note(ui, None, "There is no layer. Add one on the left.");
        };
        widgets::group(ui, "Layer", true, false, |ui| {
            clip_row(ui, "Plays", "The sweep, or a clip that loops.", &mut layer.clip, "the sweep", model);
            widgets::choice(ui, "Mode", "Whether the layer replaces what is under it, or adds to it.", &mut layer.mode);
            if layer.mode == LayerMode::Additive {
                pose_rows(
                    ui,
                    "Reference",
                    "The pose that the layer's motion is measured against.",
                    &mut layer.reference,
                    model,
                );
            }
            widgets::setting(ui, &Layer::WEIGHT, &mut layer.weight);
            widgets::switch(
                ui,
                "Blend in model space",
                "Keeps the hips' sway from swinging the masked joints",
                &mut layer.model_space,
            );
        });
        let Some(staged) = &staged else {
            return widgets::note(ui, None, "The mask can be edited once the model is found.");
        };
        widgets::group(ui, "Mask", true, false, |ui| self.mask(ui, layer, staged));
        let own = if layer.clip.is_empty() { sweep_clips } else { vec![layer.clip.clone()] };
        shared_tracks(ui, &staged.asset.model, layer, &own, &clips[0]);
    }

    fn mask(&mut self, ui: &mut Ui, layer: &mut Layer, staged: &StagedModel) {
        let (skeleton, anatomy) = (&staged.asset.model.skeleton, staged.asset.anatomy(&staged.staging));
        let before = edits::weights_of(&layer.mask, skeleton);
        let mut weights = before.clone();
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.add_enabled_ui(!anatomy.spine.is_empty(), |ui| {
                if widgets::button(
                    ui,
                    "Upper body",
                    "The spine and all that it carries, found from the skeleton's shape",
                ) {
                    weights = edits::upper_body(skeleton, &anatomy);
                }
                if widgets::button(ui, "Lower body", "All but the upper body") {
                    weights = edits::upper_body(skeleton, &anatomy).iter().map(|weight| 1.0 - weight).collect();
                }
            });
            for (text, weight) in [("All", 1.0), ("None", 0.0)] {
                if widgets::button(ui, text, "Give every joint the same weight") {
                    weights.fill(weight);
                }
            }
        });
        if anatomy.spine.len() > 1 {
            let mut joints = anatomy.spine.iter().filter(|&&joint| weights[joint].fract() > 0.0).count() as f64;
            let tooltip = "How many joints of the spine the mask fades over.";
            let feather = Setting {
                label: "Feather",
                tooltip,
                max: (anatomy.spine.len() - 1) as f64,
                default: 0.0,
                ..JointWeight::WEIGHT
            };
            if widgets::count(ui, &feather, &format!("of {} joints", feather.max), &mut joints) {
                edits::feather(&mut weights, &anatomy.spine, joints as usize);
            }
        }
        match self.tree.selected(skeleton) {
            None => widgets::note(
                ui,
                None,
                "Pick a joint in the tree or in the viewport. Amber takes the layer, and slate keeps the base clip.",
            ),
            Some(joint) => {
                ui.strong(&skeleton.joints()[joint].name);
                widgets::setting(ui, &JointWeight::WEIGHT, &mut weights[joint]);
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    ui.label("This and all below:");
                    let own = weights[joint];
                    for (text, tooltip, weight) in
                        [("Take", "Weight 1", 1.0), ("Drop", "Weight 0", 0.0), ("Match", "This joint's weight", own)]
                    {
                        if widgets::button(ui, text, &format!("{tooltip} for this joint and all below it")) {
                            skeleton.subtree(joint).for_each(|below| weights[below] = weight);
                        }
                    }
                });
            }
        }
        let missing = layer.mask.iter().filter(|entry| skeleton.find(&entry.joint).is_none()).count();
        if weights != before {
            // Joints that this model lacks are kept until the user drops them.
            layer.mask.retain(|entry| skeleton.find(&entry.joint).is_none());
            layer.mask.splice(..0, edits::mask_of(&weights, skeleton));
        } else if missing > 0
            && widgets::button(
                ui,
                &format!("Drop {missing} missing joints"),
                "Remove the joints that this model does not have",
            )
        {
            layer.mask.retain(|entry| skeleton.find(&entry.joint).is_some());
        }
    }
}

/// Lists the tracks that both the layer's clips and the base clip drive, which the mask settles in place of deleting them.
fn shared_tracks(ui: &mut Ui, model: &Model, layer: &Layer, own_clips: &[String], base_clip: &str) {
    let shared = edits::shared_tracks(model, own_clips, base_clip);
    let weights = edits::weights_of(&layer.mask, &model.skeleton);
    widgets::group(ui, "Tracks that both drive", true, false, |ui| {
        widgets::note(ui, None, format!("{} joints have tracks in both this layer and {base_clip:?}.", shared.len()));
        egui::ScrollArea::vertical().id_salt("shared").max_height(160.0).auto_shrink([false, true]).show_rows(
            ui,
            14.0,
            shared.len(),
            |ui, rows| {
                for (joint, properties) in &shared[rows] {
                    let winner = match weights[*joint] * layer.weight {
                        0.0 => "base".to_owned(),
                        share if layer.mode == LayerMode::Additive => format!("base + {:.0}% layer", 100.0 * share),
                        share => format!("{:.0}% layer", 100.0 * share),
                    };
                    let text =
                        format!("{}: {winner} ({})", model.skeleton.joints()[*joint].name, properties.join(", "));
                    ui.add(egui::Label::new(egui::RichText::new(text).size(12.0)).truncate());
                }
            },
        );
    });
}
