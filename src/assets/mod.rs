//! A loaded model, with its clips in place and what is guessed about it.

mod attaching;
mod body;
mod cache;
mod guesses;
mod half_cycles;
mod loading;
mod measuring;
mod memo;
mod placement;
mod recipes;

pub use crate::preset::model_ref::{BUILTIN_PREFIX, ModelRef, is_remote, short_name};
pub use attaching::{AttachedFile, ClipSource, Files};
pub use cache::ModelCache;
pub use guesses::GAIT_WORDS;
pub use loading::{BOARD, COURSE, RUNNER, parse_reference, read_model, stand_upright};
pub use measuring::{LockRefused, Locked};
pub use placement::SAME_WAY_RADIANS;
pub use recipes::{MadeClip, RecipeError};

use crate::{
    analysis::{
        anatomy::Anatomy,
        body_plan::BodyPlan,
        characters,
        extent::{Extent, body_joints},
        gait::{Gait, mesh_ends::MeshEnds},
        level::Level,
        posed,
        walkable::Walkable,
    },
    clips::{poser::Poser, retarget::Rig, root_motion},
    import::model::{FileUnit, Model},
    preset::Staging,
    runtime::{
        BodyLeg,
        pose::{Clip, Joint, LazyClip, Pose, Transform},
    },
};
use glam::{Affine3A, Vec3};
use measuring::Question;
use memo::Memo;
use std::{
    f32::consts::FRAC_PI_4,
    sync::{Arc, OnceLock},
};

#[derive(Debug)]
pub struct Asset {
    pub model: Model,
    /// In model space, standing.
    pub extent: Extent,
    /// The joints that carry something visible.
    pub body_joints: Vec<usize>,
    /// Those of each character, where the file holds several.
    characters: Vec<Vec<usize>>,
    /// How many of the clips are from the model's own file. The attached ones come after them.
    pub own_clips: usize,
    /// One for each attached file.
    pub attached: Vec<AttachedFile>,
    /// What was read, where any file is attached.
    pub files: Option<Arc<Files>>,
    /// What came of each recipe.
    pub made: Vec<Result<MadeClip, RecipeError>>,
    /// The model before its recipes, where it has any.
    unedited: Option<Arc<Asset>>,
    rig: OnceLock<Rig>,
    plan_at_rest: OnceLock<Option<BodyPlan>>,
    motions: Vec<OnceLock<Motion>>,
    measurements: Memo<Question, Arc<Gait>>,
    legs: Memo<Question, Vec<BodyLeg>>,
    mesh_ends: OnceLock<MeshEnds>,
    walk: OnceLock<Option<Gait>>,
    level: OnceLock<Arc<Level>>,
    /// By their scales.
    scaled: Memo<f32, Option<Arc<Asset>>>,
    walkable: OnceLock<Arc<Walkable>>,
    rest_extent: OnceLock<Extent>,
}

/// What a preview needs of one clip.
#[derive(Debug)]
pub struct Motion {
    /// With its root motion taken out.
    pub clip: Clip,
    /// The same clip, for the stages.
    lazy: LazyClip,
    /// How far its feet carry it in the whole clip, in model units.
    pub stride: Option<Vec3>,
    /// The way that it travels, as an angle about Y from +Z, or none where it stays put.
    pub heading: Option<f32>,
    /// The velocity of its root motion, in model units a second.
    pub root_velocity: Vec3,
    /// Whether that is a speed that it keeps to on its feet, which a turn's or a fall's is not.
    pub travels_steadily: bool,
}

impl Asset {
    pub fn new(model: Model) -> Self {
        let extent = Extent::of(&model, [posed(&model.skeleton, None, 0.0)]);
        let motions = model.clips.iter().map(|_| OnceLock::new()).collect();
        let body_joints = body_joints(&model);
        let mut asset = Self {
            extent,
            characters: characters::separate(&model, &body_joints),
            body_joints,
            own_clips: model.clips.len(),
            attached: Vec::new(),
            files: None,
            made: Vec::new(),
            unedited: None,
            rig: OnceLock::new(),
            plan_at_rest: OnceLock::new(),
            motions,
            measurements: Memo::new(),
            legs: Memo::new(),
            mesh_ends: OnceLock::new(),
            walk: OnceLock::new(),
            level: OnceLock::new(),
            scaled: Memo::new(),
            walkable: OnceLock::new(),
            rest_extent: OnceLock::new(),
            model,
        };
        if asset.likely_moving_clip().is_some() {
            asset.extent = Extent::of(&asset.model, asset.standing_poses());
        }
        asset
    }

    /// A rest pose may be a T-pose, or float, or lie down; a walk shows how the character really stands.
    fn standing_poses(&self) -> Vec<Vec<Affine3A>> {
        let skeleton = &self.model.skeleton;
        let Some(index) = self.likely_moving_clip() else { return vec![posed(skeleton, None, 0.0)] };
        let (clip, _) = self.in_place(index);
        // Even steps could all fall in the air, where a clip has several cycles.
        let time = |step: u8| clip.duration() * (f32::from(step) * 0.618_034).fract();
        (0..16).map(|step| posed(skeleton, Some(&clip), time(step))).collect()
    }

    /// A clip without its root motion, and that motion's velocity. Of several characters, it is the first that travels.
    fn in_place(&self, clip: usize) -> (Clip, Vec3) {
        let of_body = |body: &Vec<usize>| {
            root_motion::in_place(&self.model.skeleton, body, &self.model.clips[clip], self.extent.longest_side())
        };
        let travelling = self.characters.iter().map(of_body).find(|(_, velocity)| *velocity != Vec3::ZERO);
        travelling.unwrap_or_else(|| of_body(&self.body_joints))
    }

    /// The skeleton with a joint at the end of each leg that has none there, made on first use.
    pub fn mesh_ends(&self) -> &MeshEnds {
        self.mesh_ends.get_or_init(|| MeshEnds::of(&self.model, &self.standing_poses(), self.extent))
    }

    /// Measured on first use.
    pub fn motion(&self, clip: usize) -> &Motion {
        self.motions[clip].get_or_init(|| {
            let (source, (clip, root_velocity)) = (clip, self.in_place(clip));
            let travels_steadily =
                root_velocity != Vec3::ZERO && self.measured(source, &Staging::default(), None).no_speed.is_none();
            let feet = self.measure(&clip, &Staging::default(), None).velocity;
            let stride = feet.map(|feet| Vec3::new(feet.x, 0.0, feet.y) * clip.duration() / self.likely_unit());
            // Clips are made along an axis or a diagonal, whatever their feet stray by.
            let by_feet = stride.map(|stride| snapped(stride.x.atan2(stride.z), FRAC_PI_4));
            let heading = (root_velocity != Vec3::ZERO).then(|| root_velocity.x.atan2(root_velocity.z)).or(by_feet);
            Motion { lazy: LazyClip::new(clip.clone()), clip, stride, heading, root_velocity, travels_steadily }
        })
    }

    /// The model's surfaces as a level, made on first use.
    pub fn level(&self) -> &Arc<Level> {
        self.level.get_or_init(|| Arc::new(Level::of(&self.model)))
    }

    /// The model at another size, about its origin. None at its own.
    pub fn scaled(&self, scale: f32) -> Option<Arc<Self>> {
        let root = Joint::new("metres", None, Transform { scale: Vec3::splat(scale), ..Transform::IDENTITY });
        let make = || Some(Arc::new(Self::new(Model { unit: FileUnit::Metres, ..self.model.with_root(root)? })));
        (scale != 1.0 && scale > 0.0).then(|| self.scaled.answer(scale, make))?
    }

    /// The model as ground to walk on, made on first use.
    pub fn walkable(&self) -> &Arc<Walkable> {
        self.walkable.get_or_init(|| Arc::new(Walkable::of(&self.model)))
    }

    /// The box around it at rest, with its props. [`Self::extent`] is the body's, as it moves.
    pub(crate) fn rest_extent(&self) -> Extent {
        *self.rest_extent.get_or_init(|| Extent::at_rest(&self.model).unwrap_or(self.extent))
    }

    /// A clip's motion, if it has been measured already.
    pub fn known_motion(&self, clip: usize) -> Option<&Motion> {
        self.motions.get(clip)?.get()
    }

    pub fn motion_named(&self, name: &str) -> Option<&Motion> {
        self.model.clip_index(name).map(|clip| self.motion(clip))
    }

    /// For changing a pose, or the rest pose, as it stands.
    pub fn poser(&self, staging: &Staging, pose: Option<Pose>) -> Poser<'_> {
        let skeleton = &self.model.skeleton;
        Poser { skeleton, stage_from_model: self.standing(staging), pose: pose.unwrap_or_else(|| Pose::rest(skeleton)) }
    }

    /// The biped's parts, as far as its skeleton's shape shows them.
    pub fn anatomy(&self, staging: &Staging) -> Anatomy {
        Anatomy::of(&self.model, &self.body_joints, self.standing(staging))
    }
}

/// A section's model with its staging. Two are equal when they hold the same read of a model.
#[derive(Clone, Debug)]
pub struct StagedModel {
    pub asset: Arc<Asset>,
    pub staging: Staging,
}

impl PartialEq for StagedModel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.asset, &other.asset) && self.staging == other.staging
    }
}

/// The multiple of `step` that is nearest to `angle`.
fn snapped(angle: f32, step: f32) -> f32 {
    (angle / step).round() * step
}

impl StagedModel {
    /// A model that is in metres, and in its place.
    pub fn as_it_is(model: Model) -> Self {
        Self { asset: Arc::new(Asset::new(Model { unit: FileUnit::Metres, ..model })), staging: Staging::default() }
    }
}
