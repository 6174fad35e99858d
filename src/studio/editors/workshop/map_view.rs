//! The joint map in the viewport: both skeletons side by side, and a click to pair their joints.

use super::{Workshop, bench::Bench, stage::followed};
use crate::{
    analysis::{body_plan::Matrices, posed},
    assets::{Asset, AttachedFile},
    clips::retarget::{self, JointMap},
    math::plan::bearing,
    sections::workshop,
    studio::{
        editors::{Shell, corner},
        theme::Palette,
        viewport::{Figure, Focus, Scene, View},
    },
};
use eframe::egui::{self, Align2, FontId, Pos2, Response, RichText, Ui, accesskit::Role, vec2};
use glam::{Affine3A, Vec3, Vec3Swizzles};
use std::sync::Arc;

/// In points: a click this near to a joint is on it.
const PICKING_RADIUS: f32 = 9.0;
/// As a share of the character's height: how far each figure stands from the middle.
const APART: f32 = 0.58;

/// One attached file, on the character.
pub struct Mapped<'a> {
    pub file: &'a AttachedFile,
    pub map: &'a JointMap,
    pub source: &'a Arc<Asset>,
    /// With no clips of other files.
    pub character: &'a Arc<Asset>,
}

impl<'a> Mapped<'a> {
    /// None for a file that is not attached, or could not be read.
    pub fn of(bench: &'a Bench, path: &str) -> Option<Self> {
        let (asset, files) = (bench.asset(), bench.asset().files.as_ref()?);
        let index = asset.attached.iter().position(|file| file.corrections.file == path)?;
        let (file, source) = (&asset.attached[index], files.sources[index].as_ref().ok()?);
        Some(Self { file, map: file.map.as_ref()?, source: &source.asset, character: &files.own })
    }
}

/// The middle of a pose's hips, and the way that they face.
fn hips_of(asset: &Asset, pose: &Matrices) -> Option<(Vec3, f32)> {
    let (plan, place) = (asset.rig().plan.as_ref()?, &|joint: usize| pose[joint].translation.into());
    Some((plan.centre(place), bearing(plan.forward(place).xz())))
}

impl Workshop {
    /// The source is shown at the character's size, hips level with hips, facing the same way.
    pub(super) fn map_scene(&mut self, ui: &Ui, bench: &Bench, mapped: &Mapped<'_>) -> Scene {
        let (asset, staging, source) = (bench.asset().unedited(), &bench.staged.staging, mapped.source);
        let gave_all = mapped.file.clips.len() == source.model.clips.len();
        let clip =
            bench.pick(&self.clip).map(|picked| picked.source_index).filter(|clip| mapped.file.clips.contains(clip));
        let poses_at = |seconds: f32| match clip.filter(|_| gave_all && !self.shows_t_pose) {
            Some(clip) => [(source, clip - mapped.file.clips.start), (asset, clip)]
                .map(|(own, clip)| posed(&own.model.skeleton, Some(&own.model.clips[clip]), seconds)),
            None => [source.rig().t_pose.clone(), retarget::adjusted_t_pose(mapped.character.rig(), mapped.map)],
        };
        let [source_pose, mut pose] = poses_at(self.playhead.seconds);
        pose.resize(asset.model.skeleton.joints().len(), Affine3A::IDENTITY);
        let [source_start, start] = poses_at(0.0);

        let height = asset.size_in_metres(staging).y;
        let (mut world_from_model, _) = followed(asset, asset.standing(staging), &pose, height);
        let world_from_source = match (hips_of(source, &source_pose), hips_of(asset, &pose), mapped.map.unlike) {
            (Some((source_hips, _)), Some((hips, _)), None) => {
                let turn = hips_of(asset, &start)
                    .zip(hips_of(source, &source_start))
                    .map_or(0.0, |(own, other)| own.1 - other.1);
                let scale = retarget::scale(source.rig(), mapped.character.rig(), mapped.map);
                if self.shows_t_pose || clip.is_none() {
                    let lowest = asset
                        .body_joints
                        .iter()
                        .map(|&joint| (world_from_model * pose[joint]).translation.y)
                        .fold(0.0, f32::min);
                    world_from_model.translation.y -= lowest;
                }
                world_from_model
                    * Affine3A::from_scale_rotation_translation(
                        Vec3::splat(scale),
                        glam::Quat::from_rotation_y(turn),
                        hips,
                    )
                    * Affine3A::from_translation(-source_hips)
            }
            _ => {
                let unstaged = Default::default();
                Affine3A::from_scale(Vec3::splat(height / source.size_in_metres(&unstaged).y))
                    * source.standing(&unstaged)
            }
        };
        let figure = |asset: &Arc<Asset>, pose: &Matrices, world_from_own: Affine3A, side: f32| {
            let placed = Affine3A::from_translation(Vec3::X * side * APART * height) * world_from_own;
            let world_from_joint = pose.iter().map(|&joint| placed * joint).collect();
            Figure {
                asset: asset.clone(),
                world_from_joint,
                hidden: Vec::new(),
                has_edges: false,
                ghost: None,
                joint_colours: None,
            }
        };
        let mut figures =
            [figure(source, &source_pose, world_from_source, -1.0), figure(asset, &pose, world_from_model, 1.0)];
        figures[0].ghost = Some(Palette::of(ui).ghost);
        figures[1].hidden = staging.hidden_parts.iter().filter_map(|name| asset.model.skeleton.find(name)).collect();
        self.shown_joints = figures
            .each_ref()
            .map(|figure| figure.world_from_joint.iter().map(|joint| joint.translation.into()).collect());
        let focus = Focus {
            centre: Vec3::Y * 0.5 * height,
            half_size: [2.0 * APART * height, 0.62 * height],
            reach: 2.0 * height,
        };
        Scene { figures: figures.into(), focus, roams: true, ..Scene::default() }
    }

    pub(super) fn map_overlay(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        bench: &Bench,
        mapped: &Mapped<'_>,
        view: &View,
        response: &Response,
    ) {
        let (palette, painter) = (Palette::of(ui), ui.painter_at(view.rect));
        let sides = [mapped.source, mapped.character];
        let on_screen = |side: usize, joint: usize| view.project(*self.shown_joints[side].get(joint)?);
        let is_paired =
            |side: usize, joint: usize| mapped.map.pairs().any(|(own, source)| [source, own][side] == joint);
        let mut dots: Vec<(usize, usize, Pos2)> = Vec::new();
        for (side, asset) in sides.into_iter().enumerate() {
            let skeleton = &asset.model.skeleton;
            let is_shown = |joint: usize| is_paired(side, joint) || asset.body_joints.binary_search(&joint).is_ok();
            let is_mesh =
                |joint: usize| !is_paired(side, joint) && asset.model.parts.iter().any(|part| part.node == joint);
            for joint in (0..skeleton.joints().len()).filter(|&joint| is_shown(joint) && !is_mesh(joint)) {
                let Some(at) = on_screen(side, joint) else { continue };
                if let Some(parent) =
                    skeleton.parent(joint).filter(|&parent| is_shown(parent)).and_then(|parent| on_screen(side, parent))
                {
                    painter.line_segment([parent, at], (1.5, palette.accent));
                }
                dots.push((side, joint, at));
            }
        }
        let name = |side: usize, joint: usize| &sides[side].model.skeleton.joints()[joint].name;
        for &(side, joint, at) in &dots {
            let (fill, edge) =
                if is_paired(side, joint) { (palette.zone, palette.sky) } else { (palette.sky, palette.warning) };
            painter.circle(at, 3.5, fill, (1.2, edge));
            let dot = ui.interact(
                egui::Rect::from_center_size(at, vec2(1.0, 1.0)),
                ui.scope_id().with((side, joint)),
                egui::Sense::hover(),
            );
            let whose = ["Source's", "Character's"][side];
            dot.widget_info(|| egui::WidgetInfo::labeled(Role::Canvas, true, format!("{whose} {}", name(side, joint))));
        }
        let selected = mapped.character.model.skeleton.find(&self.joint);
        if let Some(at) = selected.and_then(|joint| on_screen(1, joint)) {
            let driver = selected.and_then(|joint| on_screen(0, mapped.map.sources[joint]?));
            for end in [at].into_iter().chain(driver) {
                painter.circle_stroke(end, 7.0, (2.0, palette.ink));
                painter.line_segment([at, end], (1.0, palette.ink));
            }
        }

        let distance =
            |dot: &&(usize, usize, Pos2)| response.hover_pos().map_or(f32::INFINITY, |pointer| pointer.distance(dot.2));
        let nearest =
            dots.iter().filter(|dot| distance(dot) < PICKING_RADIUS).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(&(side, joint, at)) = nearest {
            painter.circle_stroke(at, 6.0, (1.5, palette.ink));
            let words = painter.layout_no_wrap(name(side, joint).clone(), FontId::proportional(12.0), palette.ink);
            let label = egui::Rect::from_min_size(at + vec2(10.0, -20.0), words.size());
            painter.rect_filled(label.expand(2.0), 3.0, ui.visuals().panel_fill);
            painter.galley(label.min, words, palette.ink);
        }
        match nearest.filter(|_| response.clicked()) {
            Some(&(1, joint, _)) => self.joint.clone_from(name(1, joint)),
            Some(&(_, source, _)) if selected.is_some() => {
                let mut edited = bench.reference.workshop.clone();
                let mut attachment = edited.attachment(&mapped.file.corrections.file);
                workshop::set_pair(&mut attachment, &self.joint, Some(name(0, source)));
                edited.set_attachment(attachment);
                workshop::set(shell.preset, bench.section, &edited);
            }
            _ if response.clicked() => self.joint.clear(),
            _ => {}
        }
        corner(ui, view, Align2::LEFT_TOP, |ui| {
            let step = match selected {
                Some(_) => format!("Click the source's joint that is to drive {}", self.joint),
                None => "Click one of the character's joints".to_owned(),
            };
            ui.label(step);
            ui.label(
                RichText::new("The source is the ghost. A filled dot is paired, and a ring is not.").small().weak(),
            );
        });
        corner(ui, view, Align2::RIGHT_TOP, |ui| {
            ui.toggle_value(&mut self.shows_t_pose, "T-pose")
                .on_hover_text("Show the rest poses that the two are compared in (T)");
        });
    }
}
