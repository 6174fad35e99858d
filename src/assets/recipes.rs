//! Makes the clips that a preset's recipes ask for.

use super::{Asset, LockRefused};
use crate::{
    analysis::gait::NoSpeed,
    clips::{
        edit::{Frames, Subject, cuts, cycle, mirror::mirror, travel},
        sequence::BakeError,
    },
    import::model::{Model, MorphTrack, NoSuchClip},
    math::rounding::to_places,
    preset::{ClipRecipe, Correction, FootContact, RootMotion, Staging},
    runtime::pose::Clip,
};
use std::sync::Arc;

/// As a share of the body's height: a seam that was wider than this is plain to see, however it is blended.
const WIDEST_SEAM: f32 = 0.08;
/// A time that is no more than this many seconds past a clip's end is that end, rounded.
const END_ROUNDING: f64 = 1e-3;

#[derive(Clone, Debug, thiserror::Error)]
pub enum RecipeError {
    #[error(transparent)]
    NoSource(#[from] NoSuchClip),
    #[error("it has no name")]
    NoName,
    #[error("an earlier recipe has its name")]
    NameTaken,
    #[error("there is nothing from {from} s to {to} s in {clip:?}, which lasts {seconds:.3} s")]
    NothingBetween { clip: String, from: f64, to: f64, seconds: f32 },
    #[error("it has no speed to travel at, since {0}")]
    NoSpeed(NoSpeed),
    #[error(transparent)]
    Lock(#[from] LockRefused),
    #[error(transparent)]
    Bake(#[from] BakeError),
}

/// What a recipe has made.
#[derive(Clone, Debug)]
pub struct MadeClip {
    /// Among the model's clips.
    pub clip: usize,
    /// The source's time at its start.
    pub start_seconds: f32,
    /// How far apart a loop's ends were before its seam was closed, in the model's units.
    pub seam: Option<f32>,
    /// The recipe's contacts, in the clip's own time.
    pub correction: Option<Correction>,
    /// The steps that could not be taken. The clip is made without them.
    pub skipped: Vec<RecipeError>,
    pub warnings: Vec<String>,
}

impl Asset {
    /// The model as its files have it, attached clips too.
    pub fn unedited(self: &Arc<Self>) -> &Arc<Self> {
        self.unedited.as_ref().unwrap_or(self)
    }

    fn subject(&self) -> Subject<'_> {
        Subject { rig: self.rig(), body: &self.body_joints, height: self.extent.size().y }
    }

    /// Where one of its clips could be cut into several.
    pub fn proposed_cuts(&self, clip: usize, staging: &Staging) -> Result<Vec<cuts::Piece>, BakeError> {
        let clip = &self.model.clips[clip];
        if clip.duration() == 0.0 {
            return Ok(Vec::new());
        }
        Ok(cuts::propose(&Frames::of(self.subject(), clip, [0.0, clip.duration()])?, self.unit(staging)))
    }

    /// A recipe that cannot be followed is a warning.
    pub(super) fn with_recipes(unedited: Arc<Self>, recipes: &[ClipRecipe]) -> Self {
        let mut model = unedited.model.clone();
        let mut made = Vec::new();
        for (index, recipe) in recipes.iter().enumerate() {
            let is_taken = recipes[..index].iter().any(|earlier| earlier.name == recipe.name);
            let own = if is_taken {
                Err(RecipeError::NameTaken)
            } else {
                unedited.add_made(&mut model, recipe, &Staging::default())
            };
            let name = &recipe.name;
            match &own {
                Err(cause) => model.warnings.push(format!("clip {name:?} is not made: {cause}")),
                Ok(own) => {
                    let said = own.skipped.iter().map(ToString::to_string).chain(own.warnings.iter().cloned());
                    model.warnings.extend(said.map(|said| format!("clip {name:?}: {said}")));
                }
            }
            made.push(own);
        }
        Self {
            own_clips: unedited.own_clips,
            attached: unedited.attached.clone(),
            files: unedited.files.clone(),
            made,
            unedited: Some(unedited),
            ..Self::new(model)
        }
    }

    /// Makes a recipe's clip from one of this model's, and puts it in `model`, which has the same skeleton.
    pub fn add_made(&self, model: &mut Model, recipe: &ClipRecipe, staging: &Staging) -> Result<MadeClip, RecipeError> {
        if recipe.name.trim().is_empty() {
            return Err(RecipeError::NoName);
        }
        let source = &self.model.clips[self.model.find_clip(&recipe.source)?];
        let place = model.clips.iter().position(|clip| clip.name() == recipe.name).unwrap_or(model.clips.len());
        let mut made = MadeClip {
            clip: place,
            start_seconds: 0.0,
            seam: None,
            correction: None,
            skipped: Vec::new(),
            warnings: Vec::new(),
        };
        let mut clip = self.reshaped(source, recipe, staging, &mut made)?;
        if recipe.lock {
            match self.lock(&clip, staging, made.correction.as_ref()) {
                Ok((locked, _)) => clip = locked,
                Err(cause) => made.skipped.push(cause.into()),
            }
        }
        carry_morphs(&self.model, model, source.name(), &clip, made.start_seconds);
        model.clips.splice(place..(place + 1).min(model.clips.len()), [clip]);
        Ok(made)
    }

    /// Every step but the lock.
    fn reshaped(
        &self,
        source: &Clip,
        recipe: &ClipRecipe,
        staging: &Staging,
        made: &mut MadeClip,
    ) -> Result<Clip, RecipeError> {
        let seconds = source.duration();
        let is_trimmed = recipe.from > 0.0 || (recipe.to > 0.0 && recipe.to < f64::from(seconds) - END_ROUNDING);
        let to = if recipe.to > 0.0 { recipe.to.min(seconds.into()) } else { seconds.into() };
        if is_trimmed && to - recipe.from < END_ROUNDING {
            let to = if recipe.to > 0.0 { recipe.to } else { to_places(to, 3) };
            return Err(RecipeError::NothingBetween { clip: source.name().to_owned(), from: recipe.from, to, seconds });
        }
        if recipe.to > f64::from(seconds) + END_ROUNDING {
            made.warnings.push(format!("it is to end at {} s, and its source lasts only {seconds:.3} s", recipe.to));
        }
        if !(is_trimmed || recipe.loops || recipe.mirror || recipe.root_motion != RootMotion::Keep) {
            made.correction = correction(recipe, 0.0, seconds);
            return Ok(source.named(&recipe.name));
        }

        let mut frames = Frames::of(self.subject(), source, [recipe.from as f32, to as f32])?;
        if recipe.loops && seconds > 0.0 {
            let seam = cycle::make_loop(&mut frames);
            if seam > WIDEST_SEAM * frames.subject.height {
                let centimetres = 100.0 * seam * self.unit(staging);
                made.warnings.push(format!(
                    "it does not repeat: its nearest two poses are {centimetres:.0} cm apart, and are blended; trim it to a steady part"
                ));
            }
            made.seam = Some(seam);
        }
        if recipe.mirror {
            mirror(&mut frames);
        }
        made.start_seconds = frames.start_seconds;
        made.correction = correction(recipe, frames.start_seconds, frames.last() as f32 * frames.step_seconds);
        if seconds > 0.0 {
            self.change_travel(&mut frames, recipe, is_trimmed, staging, made)?;
        } else if recipe.root_motion == RootMotion::Travel {
            made.skipped.push(RecipeError::NoSpeed(NoSpeed::NoSteps));
        }
        Ok(frames.clip(&recipe.name)?)
    }

    fn change_travel(
        &self,
        frames: &mut Frames<'_>,
        recipe: &ClipRecipe,
        is_trimmed: bool,
        staging: &Staging,
        made: &mut MadeClip,
    ) -> Result<(), BakeError> {
        let facing = if self.rig().plan.is_some() { self.rig().facing } else { self.facing(staging) };
        let gait = self.measure(&frames.clip("")?, staging, made.correction.as_ref());
        let loops = recipe.loops || gait.loops;
        match (recipe.root_motion, gait.root_velocity, gait.velocity) {
            (RootMotion::InPlace, ..) => travel::take_out(frames, loops, facing),
            (RootMotion::Travel, None, Some(velocity)) => travel::add(frames, velocity / self.unit(staging)),
            (RootMotion::Travel, None, None) => {
                made.skipped.push(RecipeError::NoSpeed(gait.no_speed.unwrap_or(NoSpeed::NoSteps)))
            }
            _ if is_trimmed || frames.start_seconds > 0.0 => travel::bring_home(frames, loops, facing),
            _ => {}
        }
        Ok(())
    }
}

/// The recipe's contacts that start within a clip, in that clip's time.
fn correction(recipe: &ClipRecipe, start_seconds: f32, seconds: f32) -> Option<Correction> {
    let mut correction = Correction { clip: recipe.name.clone(), ..Correction::default() };
    for contact in &recipe.contacts {
        let [from, to] = [contact.from, contact.to].map(|time| time - f64::from(start_seconds));
        if to > 0.0 && from < seconds.into() {
            correction.contacts.push(FootContact { from: from.max(0.0), to, ..contact.clone() });
        }
    }
    (!correction.contacts.is_empty()).then_some(correction)
}

/// Gives a made clip the morph keys that its source has in that time. They are not mirrored, and their seam is not closed.
fn carry_morphs(unedited: &Model, model: &mut Model, source: &str, clip: &Clip, start_seconds: f32) {
    let (Some(from), Some(to)) = (&unedited.source, &mut model.source) else { return };
    if from.morphs.is_empty() {
        return;
    }
    let morphs = &mut Arc::make_mut(to).morphs;
    morphs.retain(|morph| morph.clip != clip.name());
    for morph in from.morphs.iter().filter(|morph| morph.clip == source) {
        let mut own = MorphTrack { clip: clip.name().to_owned(), ..morph.clone() };
        own.trim(start_seconds, start_seconds + clip.duration());
        morphs.push(own);
    }
}
