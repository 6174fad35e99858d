//! Gives a character the clips of other files: by joint name where that plays them rightly, and else retargeted.

use super::{Asset, ModelRef, is_remote, short_name};
use crate::{
    analysis::body_plan::Reading,
    clips::{
        attach::{add_clips, attach, fits_by_name},
        retarget::{JointMap, Rig, Side, retarget},
    },
    import::{FileError, model::Model},
    preset::{Attachment, Retargeting, Staging},
    runtime::body::Link,
};
use std::{ops::Range, sync::Arc};

/// A model's files, each as it was read.
#[derive(Debug)]
pub struct Files {
    pub own: Arc<Asset>,
    pub sources: Vec<Result<ClipSource, FileError>>,
}

#[derive(Debug)]
pub struct ClipSource {
    pub asset: Arc<Asset>,
    /// What was changed to play it.
    pub notes: Vec<String>,
}

/// How one file was attached.
#[derive(Clone, Debug)]
pub struct AttachedFile {
    /// The clips that it gave.
    pub clips: Range<usize>,
    pub corrections: Attachment,
    /// None for a file that could not be read.
    pub map: Option<JointMap>,
    pub is_retargeted: bool,
}

impl Asset {
    /// Its parts and its T-pose, found on first use.
    pub fn rig(&self) -> &Rig {
        if let Some(own) =
            self.files.as_ref().map(|files| &files.own).filter(|own| own.model.skeleton == self.model.skeleton)
        {
            return own.rig();
        }
        self.rig.get_or_init(|| {
            let clips: Vec<usize> = self.likely_moving_clip().into_iter().chain(self.likely_idle_clip()).collect();
            let body = self.characters.first().unwrap_or(&self.body_joints);
            Rig::new(&self.model, Reading::of(&self.model, body, &self.leg_links(), &clips))
        })
    }

    /// The links that its walk shows, by which its feet hang from its legs.
    fn leg_links(&self) -> Vec<Link> {
        let Some(clip) = self.likely_moving_clip() else { return Vec::new() };
        let gait = self.measured(clip, &Staging::default(), None);
        let linked = crate::analysis::gait::links::linked(&self.model.skeleton, &gait.links);
        gait.links
            .iter()
            .copied()
            .filter(|link| gait.legs.iter().any(|leg| linked.carries(link.joint, leg.foot)))
            .collect()
    }

    fn side(&self) -> Side<'_> {
        Side { model: &self.model, rig: self.rig() }
    }

    /// Whether its files were attached with the corrections that `reference` has.
    pub(super) fn is_attached_as(&self, reference: &ModelRef) -> bool {
        self.attached.iter().all(|file| file.corrections == reference.workshop.attachment(&file.corrections.file))
    }

    pub(super) fn with_attached(files: Arc<Files>, reference: &ModelRef) -> Self {
        let mut model = files.own.model.clone();
        let mut attached = Vec::new();
        for (file, source) in reference.clip_files.iter().zip(&files.sources) {
            let first = model.clips.len();
            let mut own = AttachedFile {
                clips: 0..0,
                corrections: reference.workshop.attachment(file),
                map: None,
                is_retargeted: false,
            };
            if !is_remote(file) {
                model.side_files.push(file.into());
            }
            match source {
                Ok(source) => own.attach(&mut model, &files.own, source),
                Err(error) => model.warnings.push(format!("a file of clips is not attached: {error}")),
            }
            attached.push(AttachedFile { clips: first..model.clips.len(), ..own });
        }
        Self { own_clips: files.own.own_clips, attached, files: Some(files), ..Self::new(model) }
    }
}

impl AttachedFile {
    /// `model` is the character's, with the clips of the files before this one.
    fn attach(&mut self, model: &mut Model, character: &Asset, ClipSource { asset: source, notes }: &ClipSource) {
        let corrections = &self.corrections;
        let name = short_name(&corrections.file);
        model.warnings.extend(notes.iter().map(|note| format!("{name}: {note}")));
        let scale = source.unit(&Staging { unit_scale: corrections.unit_scale, ..Staging::default() })
            / character.likely_unit();
        let plans = source.rig().plan.as_ref().zip(character.rig().plan.as_ref()).map(<[_; 2]>::from);
        let is_corrected = !corrections.pairs.is_empty() || !corrections.rest.is_empty();
        self.is_retargeted = match corrections.retarget {
            _ if source.model.clips.is_empty() => false,
            Retargeting::Auto => is_corrected || !fits_by_name(&source.model, &character.model, plans, scale),
            chosen => chosen == Retargeting::Always,
        };
        let map = self.map.insert(JointMap::new(source.side(), character.side(), corrections));
        if !self.is_retargeted {
            return attach(model, &source.model, &name, scale);
        }
        model.warnings.extend(map.warnings.iter().map(|warning| format!("{name}: {warning}")));
        if let Some(unlike) = map.unlike.filter(|_| map.is_empty()) {
            let mend = "and its joints have other names; pair them in the Workshop tab";
            return model.warnings.push(format!("{name} is not attached, since {unlike}, {mend}"));
        }
        let mut clips = Vec::new();
        for clip in &source.model.clips {
            let made = retarget(source.rig(), character.rig(), map, clip);
            if let Err(cause) = &made {
                model.warnings.push(format!("{name}: clip {:?} is not attached: {cause}", clip.name()));
            }
            clips.push(made.ok());
        }
        add_clips(model, &source.model, &name, clips);
    }
}
