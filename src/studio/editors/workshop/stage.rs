//! The picked clip in the viewport, on ground that goes by at its speed.

use super::{
    Workshop,
    bench::{Bench, Picked},
    strips::Drag,
};
use crate::{
    analysis::{body_plan::Matrices, matrices},
    assets::Asset,
    runtime::pose::Pose,
    studio::{
        editors::model_panel,
        theme::Palette,
        viewport::{Focus, Mark, Scene},
    },
};
use eframe::egui::Ui;
use glam::{Affine3A, Vec3};

/// As a share of its height: a body is followed once it is this far from the middle.
const ROOM_TO_SWAY: f32 = 0.1;

/// `standing`, moved so that a pose stays in view, and how far that pose has gone over the ground.
pub fn followed(asset: &Asset, standing: Affine3A, pose: &Matrices, height: f32) -> (Affine3A, Vec3) {
    let top = asset.rig().plan.as_ref().map(|plan| plan.trunk.hips).or(asset.body_joints.first().copied());
    let place = top.map_or(Vec3::ZERO, |top| (standing * pose[top]).translation.into()).with_y(0.0);
    let room = ROOM_TO_SWAY * height + asset.rig().home().length() * standing.matrix3.y_axis.length();
    let travelled = place - place.clamp_length_max(room);
    (Affine3A::from_translation(-travelled) * standing, travelled)
}

impl Workshop {
    /// While the source is scrubbed or trimmed, it is the source that is shown.
    pub(super) fn scrubbed_source(&self) -> Option<f32> {
        if let Some(Drag::Trim(_, seconds)) = self.drag { Some(seconds) } else { self.source_seconds }
    }

    pub(super) fn clip_scene(&self, ui: &Ui, bench: &Bench, picked: Option<&Picked<'_>>) -> Scene {
        let (asset, staging) = (bench.asset(), &bench.staged.staging);
        let mut pose = Pose::rest(&asset.model.skeleton);
        match (picked, self.scrubbed_source()) {
            (Some(picked), Some(seconds)) => picked.source.sample(seconds, &mut pose),
            (Some(picked), None) => picked.clip.sample(self.playhead.seconds, &mut pose),
            (None, _) => {}
        }
        let (size, standing) = (asset.size_in_metres(staging), asset.standing(staging));
        let (world_from_model, mut travelled) =
            followed(asset, standing, &matrices(&asset.model.skeleton, &pose), size.y);
        let figure = model_panel::figure_of(asset, staging, &pose, world_from_model, None);

        let mut marks = Vec::new();
        if let Some(gait) =
            picked.and_then(|picked| self.gait_of(bench, picked)).filter(|_| self.scrubbed_source().is_none())
        {
            if let (Some(velocity), None) = (gait.velocity, gait.root_velocity) {
                let velocity = standing.transform_vector3(Vec3::new(velocity.x, 0.0, velocity.y)) / asset.unit(staging);
                travelled += velocity * self.played_seconds;
            }
            for leg in gait.planted_at(self.playhead.seconds) {
                let place = figure.world_from_joint[leg.foot].transform_point3(leg.sole).with_y(0.0);
                marks.push(Mark {
                    ends: [place; 2],
                    normal: Vec3::Y,
                    radius: 0.035 * size.y,
                    colour: Palette::of(ui).zone,
                });
            }
        }
        let half_size = [0.8 * size.z.max(0.6 * size.y), 0.66 * size.y];
        Scene {
            figures: vec![figure],
            marks,
            travelled: [travelled.x.into(), travelled.z.into()],
            roams: true,
            focus: Focus { centre: Vec3::Y * 0.48 * size.y, half_size, reach: size.max_element() },
            ..Scene::default()
        }
    }
}
