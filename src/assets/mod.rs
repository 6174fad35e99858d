//! A model made ready for a preview: clips in place, facing +Z, in metres, on the ground.

use crate::{
    analysis::{
        anatomy::Anatomy,
        extent::{Extent, body_joints},
        gait::{Gait, Subject, sampled::SampledClip},
        level::Level,
        posed,
    },
    clips::{attach::attach, lock::lock, poser::Poser, root_motion},
    import::{
        self, FileError,
        model::{FileUnit, Model},
    },
    preset::{Correction, Facing, Staging},
    runtime::pose::{Clip, Joint, Pose, Transform},
};
use glam::{Affine3A, Vec3};
use std::{
    f32::consts::{FRAC_PI_2, FRAC_PI_4, PI},
    path::Path,
    sync::{Arc, OnceLock},
};

pub const BUILTIN_PREFIX: &str = "builtin:";
pub const RUNNER: &str = "builtin:runner";
pub const BOARD: &str = "builtin:board";

const BUILTINS: [(&str, &[u8]); 3] = [
    (RUNNER, include_bytes!("../../assets/runner.glb")),
    (BOARD, include_bytes!("../../assets/board.glb")),
    ("builtin:pendulum", include_bytes!("../../assets/pendulum.glb")),
];

/// Whether a path is a URL, or a Windows share as a preset spells it. A share that the user picks has backslashes.
pub fn is_remote(file: &str) -> bool {
    let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.chars().all(char::is_alphanumeric);
    file.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) || (cfg!(windows) && file.starts_with("//"))
}

/// Reads the model that a preset names: a path, or `builtin:NAME`.
pub fn read_model(reference: &str) -> Result<Model, FileError> {
    if is_remote(reference) {
        return Err(FileError::new(
            reference,
            "this is a network address, which is never followed; choose the file itself",
        ));
    } else if !reference.starts_with(BUILTIN_PREFIX) {
        return import::read_model(Path::new(reference));
    }
    let names = || BUILTINS.map(|builtin| builtin.0).join(", ");
    let builtin = BUILTINS.iter().find(|builtin| builtin.0 == reference);
    let (_, bytes) = builtin
        .ok_or_else(|| FileError::new(reference, format!("there is no such built-in model; use {}", names())))?;
    import::model_from_bytes(bytes, Path::new(reference))
}

/// In a reference, this comes before each file whose clips are attached.
pub const ATTACHED: &str = " | ";

/// The model's own file, and then those whose clips are attached to it.
pub fn files_of(reference: &str) -> Vec<&str> {
    reference.split(ATTACHED).collect()
}

/// A model's file name, for messages.
pub fn short_name(reference: &str) -> String {
    let reference = files_of(reference)[0];
    Path::new(reference).file_name().map_or_else(|| reference.to_owned(), |name| name.to_string_lossy().into_owned())
}

#[derive(Debug)]
pub struct Asset {
    pub model: Model,
    /// In model space, standing.
    pub extent: Extent,
    pub body: Vec<usize>,
    motions: Vec<OnceLock<Motion>>,
    level: OnceLock<Arc<Level>>,
    rest_extent: OnceLock<Extent>,
}

/// What a preview needs of one clip.
#[derive(Debug)]
pub struct Motion {
    /// With its root motion taken out.
    pub clip: Clip,
    /// How far its feet carry it in the whole clip, in model units.
    pub stride: Option<Vec3>,
    /// The way that it travels, as an angle about Y from +Z, or none where it stays put.
    pub heading: Option<f32>,
    /// The velocity of its root motion, in model units a second.
    pub root_velocity: Vec3,
}

impl Asset {
    /// Reads a model, with the clips of the files that are attached to it. One of those that cannot be read is a warning.
    pub fn load(reference: &str) -> Result<Self, FileError> {
        let files = files_of(reference);
        // A preset must not make us wait on a pipe or a device.
        let is_special = |file: &&&str| {
            !is_remote(file) && Path::new(file).metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
        };
        if let Some(special) = files.iter().find(is_special) {
            return Err(FileError::new(special, "this is a device or a pipe; choose a file"));
        }
        let mut character = Self::new(read_model(files[0])?);
        let unit = character.likely_unit();
        for file in &files[1..] {
            character.model.side_files.extend((!is_remote(file)).then(|| file.into()));
            match read_model(file).map(Self::new) {
                Ok(source) => {
                    attach(&mut character.model, &source.model, &short_name(file), source.likely_unit() / unit)
                }
                Err(error) => character.model.warnings.push(format!("a file of clips is not attached: {error}")),
            }
        }
        Ok(if files.len() > 1 { Self::new(character.model) } else { character })
    }

    /// Measures a clip of this character's, in metres.
    pub fn measure(&self, clip: &Clip, staging: &Staging, correction: Option<&Correction>) -> Gait {
        self.measure_sampled(&SampledClip::of_clip(&self.model.skeleton, clip, self.unit(staging)), staging, correction)
    }

    /// This character with one clip's feet locked, and that clip's measurement.
    pub fn locked(
        &self,
        clip: usize,
        staging: &Staging,
        correction: Option<&Correction>,
    ) -> Result<(Self, Gait), String> {
        let (mut model, source) = (self.model.clone(), &self.model.clips[clip]);
        let refuse = |cause: &str| format!("clip {:?} cannot be locked: {cause}", source.name());
        let before = self.measure(source, staging, correction);
        model.clips[clip] =
            lock(&model.skeleton, source, &before, self.unit(staging)).map_err(|cause| refuse(&cause.to_string()))?;
        let feet = before.legs.iter().map(|leg| model.skeleton.joints()[leg.foot].name.clone()).collect();
        let mut after = self.measure(&model.clips[clip], staging, Some(&Correction { feet, ..Correction::default() }));
        if after.velocity.is_none() || after.slide_cm() > 1.1 * before.slide_cm() + 0.5 {
            return Err(refuse(
                "its legs cannot reach far enough to hold their feet; correct its feet and contacts in the lab",
            ));
        }
        // The velocity that the feet were pinned at is known, and need not be read back.
        after.velocity = before.velocity;
        after.warnings.iter_mut().for_each(|warning| {
            *warning = warning.replace("lock them", "their legs cannot reach far enough to hold them")
        });
        Ok((Self::new(model), after))
    }

    /// The model as a GLB must have it. One whose file states no unit, or a wrong one, gets a root that brings it to metres.
    pub fn for_writing(&self, staging: &Staging) -> Model {
        let (unit, count) = (self.unit(staging), self.model.skeleton.joints().len());
        let root = Joint::new("metres", None, Transform { scale: Vec3::splat(unit), ..Transform::IDENTITY });
        let scaled = || self.model.with_nodes(vec![root])?.with_roots_under(count, count);
        (self.model.unit != FileUnit::Metres && unit != 1.0)
            .then(scaled)
            .flatten()
            .unwrap_or_else(|| self.model.clone())
    }

    pub fn measure_sampled(&self, sampled: &SampledClip, staging: &Staging, correction: Option<&Correction>) -> Gait {
        let skeleton = &self.model.skeleton;
        let feet: Vec<usize> =
            correction.iter().flat_map(|own| &own.feet).filter_map(|name| skeleton.find(name)).collect();
        let contacts = correction.iter().flat_map(|own| &own.contacts);
        let contacts: Vec<_> = contacts
            .filter_map(|own| {
                Some(crate::analysis::gait::GivenContact {
                    foot: skeleton.find(&own.foot)?,
                    from: own.from as f32,
                    to: own.to as f32,
                })
            })
            .collect();
        Gait::measure(
            sampled,
            Subject {
                skeleton,
                body: &self.body,
                ground: self.extent.min.y * self.unit(staging),
                feet: &feet,
                contacts: &contacts,
            },
        )
    }

    pub fn new(model: Model) -> Self {
        let extent = Extent::of(&model, [posed(&model.skeleton, None, 0.0)]);
        let motions = model.clips.iter().map(|_| OnceLock::new()).collect();
        let mut character = Self {
            extent,
            body: body_joints(&model),
            motions,
            level: OnceLock::new(),
            rest_extent: OnceLock::new(),
            model,
        };
        // A rest pose may be a T-pose, or float, or lie down; a walk shows how the character really stands.
        if let Some(index) = character.likely_moving_clip() {
            let skeleton = &character.model.skeleton;
            let (clip, _) =
                root_motion::in_place(skeleton, &character.body, &character.model.clips[index], extent.longest_side());
            // Even steps could all fall in the air, where a clip has several cycles.
            let poses = (0..16_u8)
                .map(|step| posed(skeleton, Some(&clip), clip.duration() * (f32::from(step) * 0.618_034).fract()));
            character.extent = Extent::of(&character.model, poses);
        }
        character
    }

    /// Measured on first use.
    pub fn motion(&self, clip: usize) -> &Motion {
        self.motions[clip].get_or_init(|| {
            let (skeleton, size) = (&self.model.skeleton, self.extent.longest_side());
            let (clip, root_velocity) = root_motion::in_place(skeleton, &self.body, &self.model.clips[clip], size);
            let feet = self.measure(&clip, &Staging::default(), None).velocity;
            let stride = feet.map(|feet| Vec3::new(feet.x, 0.0, feet.y) * clip.duration() / self.likely_unit());
            // Clips are made along an axis or a diagonal, whatever their feet stray by.
            let by_feet = stride.map(|stride| snapped(stride.x.atan2(stride.z), FRAC_PI_4));
            let heading = (root_velocity != Vec3::ZERO).then(|| root_velocity.x.atan2(root_velocity.z)).or(by_feet);
            Motion { clip, stride, heading, root_velocity }
        })
    }

    /// The model's surfaces as a level, made on first use.
    pub fn level(&self) -> &Arc<Level> {
        self.level.get_or_init(|| Arc::new(Level::of(&self.model)))
    }

    /// The box around it at rest, with its props. [`Self::extent`] is the body's, as it moves.
    pub(crate) fn rest_extent(&self) -> Extent {
        *self.rest_extent.get_or_init(|| Extent::at_rest(&self.model).unwrap_or(self.extent))
    }

    pub fn motion_named(&self, name: &str) -> Option<&Motion> {
        self.model.clip_index(name).map(|clip| self.motion(clip))
    }

    /// The clip that is most likely a plain forward walk or run, by its name; or else the first that has a length.
    pub fn likely_moving_clip(&self) -> Option<usize> {
        let plays = || self.model.clips.iter().position(|clip| clip.duration() > 0.0);
        ["walk", "jog", "run", "sprint", "move"].iter().find_map(|word| self.plainest_clip(word)).or_else(plays)
    }

    pub fn likely_idle_clip(&self) -> Option<usize> {
        ["idle", "stand", "survey"].iter().find_map(|word| self.plainest_clip(word))
    }

    /// Of the clips with `word` in their names, the one with the least else. "Loop" and "forward" count for nothing.
    pub fn plainest_clip(&self, word: &str) -> Option<usize> {
        let clutter = |(index, clip): (usize, &Clip)| {
            let name = clip.name().to_lowercase();
            let rest = ["loop", "forward", "fwd", "ing"].iter().fold(name.clone(), |rest, word| rest.replace(word, ""));
            let letters = rest.chars().filter(|c| c.is_alphanumeric()).count();
            (name.contains(word) && clip.duration() > 0.2).then_some((letters, !name.contains("loop"), index))
        };
        self.model.clips.iter().enumerate().filter_map(clutter).min().map(|(.., index)| index)
    }

    /// A guess at the length of a model unit in metres, from its size. A file that states none is taken to hold a person.
    pub fn likely_unit(&self) -> f32 {
        // Metres, centimetres, millimetres, decimetres, inches, feet, and the unit of CMU's motion capture.
        const USUAL: [f32; 7] = [1.0, 0.01, 0.001, 0.1, 0.0254, 0.3048, 0.056444];
        let oddness = |unit: f32| (unit * self.extent.size().y / 1.6).ln().abs();
        match self.model.unit {
            FileUnit::Unstated => USUAL.into_iter().min_by(|a, b| oddness(*a).total_cmp(&oddness(*b))).unwrap_or(1.0),
            _ => self.extent.likely_unit(),
        }
    }

    /// How many of the model's units one of its file's has become.
    fn conversion(&self) -> f32 {
        if let FileUnit::Converted(factor) = self.model.unit { factor } else { 1.0 }
    }

    /// The length of a model unit in metres.
    pub fn unit(&self, staging: &Staging) -> f32 {
        if staging.unit_scale > 0.0 { staging.unit_scale as f32 / self.conversion() } else { self.likely_unit() }
    }

    /// The length of a unit of the model's file in metres, for people to read.
    pub fn file_unit(&self, staging: &Staging) -> f64 {
        crate::math::rounding::rounded((self.unit(staging) * self.conversion()).into(), 6)
    }

    /// The way that the model faces in its file, as an angle about Y from +Z.
    pub fn facing(&self, staging: &Staging) -> f32 {
        match staging.facing {
            Facing::Auto => {
                let heading = self.likely_moving_clip().and_then(|clip| self.motion(clip).heading);
                heading.map_or(0.0, |heading| snapped(heading, FRAC_PI_2))
            }
            Facing::PlusZ => 0.0,
            Facing::MinusZ => PI,
            Facing::PlusX => FRAC_PI_2,
            Facing::MinusX => -FRAC_PI_2,
        }
    }

    /// The matrix that stands the model at the origin, in metres, with `heading` in its file turned to +Z.
    pub fn stage_from_model(&self, staging: &Staging, heading: f32) -> Affine3A {
        let (size, centre) = (self.extent.size(), self.extent.centre());
        // A model that was made to stand at its origin is left there.
        let floor = if self.extent.min.y.abs() < 0.06 * size.y { 0.0 } else { self.extent.min.y };
        let is_centred = centre.with_y(0.0).length() < 0.5 * self.extent.longest_side();
        let origin = if is_centred { Vec3::ZERO } else { centre }.with_y(floor);
        Affine3A::from_scale(Vec3::splat(self.unit(staging)))
            * Affine3A::from_rotation_y(-heading)
            * Affine3A::from_translation(-origin)
    }

    /// As [`Self::stage_from_model`], with the model's own facing turned to +Z.
    pub fn standing(&self, staging: &Staging) -> Affine3A {
        self.stage_from_model(staging, self.facing(staging))
    }

    /// For changing a pose, or the rest pose, as it stands.
    pub fn poser(&self, staging: &Staging, pose: Option<Pose>) -> Poser<'_> {
        let skeleton = &self.model.skeleton;
        Poser { skeleton, stage_from_model: self.standing(staging), pose: pose.unwrap_or_else(|| Pose::rest(skeleton)) }
    }

    /// The biped's parts, as far as its skeleton's shape shows them.
    pub fn anatomy(&self, staging: &Staging) -> Anatomy {
        Anatomy::of(&self.model, &self.body, self.standing(staging))
    }

    /// The standing model's size in metres: across, up and along its facing.
    pub fn size_in_metres(&self, staging: &Staging) -> Vec3 {
        self.standing(staging).transform_vector3(self.extent.size()).abs()
    }
}

fn snapped(angle: f32, step: f32) -> f32 {
    (angle / step).round() * step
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
