use super::{
    axes::{AxisValues, input_axes},
    emit_soon,
};
use crate::{
    bones::{
        BoundSkeleton,
        mask::{self, BoneMask},
    },
    export_files::Export,
    playing::{Playing, retuned},
    problem::Problem,
};
use animtune::{
    glam::Affine3A,
    preset::{Axis, Blendspace, Section, SectionSettings},
    runtime::{BlendspaceController, BlendspaceRig, BlendspaceStage, Controller, pose::Pose},
};
use godot::{
    classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D},
    prelude::*,
    register::info::PropertyInfo,
};

/// Poses a skeleton by a preset's blendspace, with its leans, its boost and its fidgets.
///
/// Make it a child of the model's Skeleton3D. Each of the space's inputs is a property, so a script sets one with
/// `set("axes/lean", 0.5)`.
#[derive(GodotClass)]
#[class(tool, init, base = SkeletonModifier3D)]
pub struct AnimtuneBlendspace {
    base: Base<SkeletonModifier3D>,
    /// The .json that animtune exported, with its .blendspace.body beside it. A relative path starts from this node's scene.
    #[export(file = "*.json")]
    preset: GString,
    /// Keeps the pose of your own animation, and adds how far the blend is from the space's home pose.
    #[export]
    over_own_pose: bool,
    /// How much of each bone is taken over, from 0 to 1, by the bone's name. A weight also holds for the bones below it.
    #[export]
    mask: BoneMask,
    axis_values: AxisValues,
    playing: Playing<Blender>,
    is_boosting: bool,
}

struct Blender {
    controller: BlendspaceController,
    axes: Vec<Axis>,
    rig: BlendspaceRig,
    stage: BlendspaceStage,
    bound: BoundSkeleton,
    own_pose: Pose,
}

impl Blender {
    fn new(export: &Export, skeleton: Option<Gd<Skeleton3D>>, so_far: Option<&Self>) -> Result<Self, Problem> {
        let settings = Blendspace::of(&export.preset)?;
        let body = export.body(Section::Blendspace)?;
        Ok(Self {
            controller: retuned(so_far.map(|own| &own.controller), settings)?,
            axes: input_axes(settings),
            rig: BlendspaceRig::of_body(settings, &body)?,
            stage: BlendspaceStage::new(settings, &body)?,
            bound: BoundSkeleton::new(skeleton, &body)?,
            own_pose: Pose::rest(body.skeleton()),
        })
    }
}

#[godot_api]
impl AnimtuneBlendspace {
    /// The boost pose has taken over more than half, or has given way again.
    #[signal]
    fn boost_changed(is_boosting: bool);

    /// A pose's share of the blend, from 0 to 1.
    #[func]
    fn get_pose_weight(&self, pose: String) -> f32 {
        let Some(Blender { controller, .. }) = &self.playing.player else { return 0.0 };
        controller.poses().iter().position(|own| *own == pose).map_or(0.0, |slot| controller.output().weights[slot])
    }
}

impl AnimtuneBlendspace {
    fn follow_preset(&mut self) {
        let node = self.base().clone();
        let is_new = self.playing.follow(&self.preset, &node.clone().upcast(), |export, so_far| {
            Blender::new(export, node.get_skeleton(), so_far)
        });
        if is_new {
            self.base_mut().call_deferred("notify_property_list_changed", &[]);
        }
    }
}

#[godot_api]
impl ISkeletonModifier3D for AnimtuneBlendspace {
    fn exit_tree(&mut self) {
        self.playing.start_again();
    }

    fn ready(&mut self) {
        if !self.preset.is_empty() {
            self.follow_preset();
        }
    }

    fn process(&mut self, delta: f32) {
        self.follow_preset();
        let Some(blender) = &mut self.playing.player else { return };
        let is_boosting = blender.controller.step(&self.axis_values.input(&blender.axes), delta).boost > 0.5;
        if std::mem::replace(&mut self.is_boosting, is_boosting) != is_boosting {
            emit_soon(&mut self.base_mut(), "boost_changed", &[is_boosting.to_variant()]);
        }
    }

    fn process_modification(&mut self) {
        let Some(Blender { controller, rig, stage, bound, own_pose, .. }) = &mut self.playing.player else { return };
        let pose = if self.over_own_pose {
            bound.read(own_pose);
            stage.apply(controller.output(), 1.0, own_pose);
            own_pose
        } else {
            rig.apply(controller.output())
        };
        bound.write(pose, Affine3A::IDENTITY, &self.mask);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = self.playing.warnings();
        warnings.extend(mask::warnings(&self.mask, &self.base()));
        warnings
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        self.playing.player.as_ref().map(|blender| AxisValues::properties(&blender.axes)).unwrap_or_default()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.axis_values.get(&property)
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let mut node = self.base().clone();
        mask::set(&mut self.mask, &property, &value, &mut node) || self.axis_values.set(&property, &value)
    }
}
