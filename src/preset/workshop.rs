//! How a model's attached clips are fitted to it, and the clips that are made from others. The user's files never change.

use super::{
    FootContact,
    record::{HUGE, choice, is_default, record},
};

choice! {
    /// When a file's clips are retargeted.
    pub enum Retargeting {
        /// Where they would not play rightly by joint name.
        Auto = "auto",
        /// Even where the rigs seem to be the same.
        Always = "always",
        /// Copy the keys by joint name, whatever comes of it.
        Never = "never",
    }
}

choice! {
    /// What becomes of a clip's travel.
    pub enum RootMotion {
        /// It stays as the source has it.
        Keep = "keep",
        /// The travel and the turning are taken out, and the sway stays.
        InPlace = "in_place",
        /// A clip that is in place is given travel, at the speed that its feet show.
        Travel = "travel",
    }
}

record! {
    /// A correction to the joints that were paired.
    #[serde(default)]
    pub struct JointPair {
        /// The character's joint.
        joint: String = String::new(),
        /// The joint of the attached file that drives it, or empty for none.
        source: String = String::new(),
    }
}

record! {
    /// A turn of one of the character's joints, with all below it, in the T-pose that both rigs are compared in.
    #[serde(default)]
    pub struct RestTurn {
        /// The character's joint.
        joint: String = String::new(),
        /// About the body's left. It tips the head down, and swings a leg back.
        x: f64 = 0.0 => X("About X, left", Degrees, -180.0, 180.0),
        /// About the vertical. It turns the head to the left.
        y: f64 = 0.0 => Y("About Y, up", Degrees, -180.0, 180.0),
        /// About the way that the body faces. It raises the left arm, and lowers the right.
        z: f64 = 0.0 => Z("About Z, ahead", Degrees, -180.0, 180.0),
    }
}

record! {
    /// Corrections to how one file's clips are put on the character.
    #[serde(default)]
    pub struct Attachment {
        /// One of `clip_files`.
        file: String = String::new(),
        /// When its clips are retargeted. Pairs or turns have them retargeted, unless this is never.
        #[serde(skip_serializing_if = "is_default")]
        retarget: Retargeting = Retargeting::Auto,
        /// The length of one unit of the file, for clips that attach by name. Zero guesses it.
        #[serde(skip_serializing_if = "is_default")]
        unit_scale: f64 = 0.0 => UNIT_SCALE("File's unit", Metres, 0.0, 1000.0),
        /// These replace the pairs that were found.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pairs: Vec<JointPair> = Vec::new(),
        /// Adjustments to the character's rest pose.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        rest: Vec<RestTurn> = Vec::new(),
    }
}

record! {
    /// A clip that is made from another. The steps go in the order of these fields.
    #[serde(default)]
    pub struct ClipRecipe {
        /// The new clip's name. Where that is the name of one of the model's clips, it takes that one's place.
        name: String = String::new(),
        /// The clip that it is made from, as the model's files have it.
        source: String = String::new(),
        /// Where in the source it starts.
        #[serde(skip_serializing_if = "is_default")]
        from: f64 = 0.0 => FROM("From", Seconds, 0.0, HUGE),
        /// Where in the source it ends. Zero is the source's end.
        #[serde(skip_serializing_if = "is_default")]
        to: f64 = 0.0 => TO("To", Seconds, 0.0, HUGE),
        /// Whether it is cut down to its best cycle, with the seam closed.
        #[serde(skip_serializing_if = "is_default")]
        loops: bool = false,
        /// Whether left and right change places.
        #[serde(skip_serializing_if = "is_default")]
        mirror: bool = false,
        /// What becomes of its travel.
        #[serde(skip_serializing_if = "is_default")]
        root_motion: RootMotion = RootMotion::Keep,
        /// When its feet are down, in the source's time. With none, they are found.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        contacts: Vec<FootContact> = Vec::new(),
        /// Whether each planted foot is held to the ground.
        #[serde(skip_serializing_if = "is_default")]
        lock: bool = false,
    }
}

record! {
    /// What is done to a model's clips as it is read.
    #[serde(default)]
    pub struct Workshop {
        /// A file that has none is attached as is guessed.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        attachments: Vec<Attachment> = Vec::new(),
        /// The clips that are made from others.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        clips: Vec<ClipRecipe> = Vec::new(),
    }
}

#[cfg(feature = "tools")]
impl Workshop {
    /// The corrections for `file`, which may be none.
    pub(crate) fn attachment(&self, file: &str) -> Attachment {
        let own = self.attachments.iter().find(|attachment| attachment.file == file);
        own.cloned().unwrap_or_else(|| Attachment { file: file.to_owned(), ..Attachment::default() })
    }

    /// Replaces a file's corrections. None are kept for a file that needs none.
    pub(crate) fn set_attachment(&mut self, attachment: Attachment) {
        self.attachments.retain(|own| own.file != attachment.file);
        if attachment != (Attachment { file: attachment.file.clone(), ..Attachment::default() }) {
            self.attachments.push(attachment);
            self.attachments.sort_by(|a, b| a.file.cmp(&b.file));
        }
    }
}
