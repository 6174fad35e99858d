//! The `character` section: one character that plays the preset's locomotion, blendspace and aim together.

use super::{
    Problem, Shared, Staging, Take, UpAxis,
    record::{is_default, record},
};

record! {
    /// What only the editor needs.
    #[serde(default)]
    pub struct CharacterAuthoring {
        /// The character: a path relative to the preset, or "builtin:runner". A section that it plays need not name it.
        model: String = String::new(),
        /// Files whose clips are attached to the model, by joint name.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        clip_files: Vec<String> = Vec::new(),
        /// The axis that points up in those of these files that are BVH.
        #[serde(skip_serializing_if = "is_default")]
        up_axis: UpAxis = UpAxis::Auto,
        /// Corrections to what was guessed about the model.
        #[serde(skip_serializing_if = "is_default")]
        staging: Staging = Staging::default(),
        /// Recorded input.
        take: Shared<Take> = Shared::default(),
    }
}

record! {
    /// One character that plays the preset's locomotion, blendspace and aim sections together.
    #[serde(default)]
    pub struct Character {
        /// Where a take gives no yaw, the body turns half of the way to its velocity in this time.
        turn_half_life: f64 = 0.06 => TURN_HALF_LIFE("Turn half-life", Seconds, 0.0, 2.0),
        /// Whether each foot is held still through its contacts, in the moving clips that allow it.
        locks_feet: bool = true,
        /// Whether the preset's blendspace is added over the gait.
        plays_blendspace: bool = true,
        /// How much of the blendspace is added.
        blendspace_weight: f64 = 1.0 => BLENDSPACE_WEIGHT("Weight", Plain, 0.0, 1.0),
        /// Whether the preset's aim is laid over the gait while the character aims.
        plays_aim: bool = true,
        /// The aim fades half of the way in or out in this time. Zero cuts.
        aim_half_life: f64 = 0.06 => AIM_HALF_LIFE("Fade half-life", Seconds, 0.0, 2.0),
        /// In an export, which .body goes with it. Empty takes any body that has its clips and joints.
        #[serde(skip_serializing_if = "String::is_empty")]
        body_checksum: String = String::new(),
        /// What only the editor needs. Exports leave it out.
        #[serde(skip_serializing_if = "is_default")]
        authoring: CharacterAuthoring = CharacterAuthoring::default(),
    }
}

impl Character {
    /// The rules that span fields.
    pub(super) fn check_rules(&self, problems: &mut Vec<Problem>) {
        let checksum = &self.body_checksum;
        if !checksum.is_empty() && u32::from_str_radix(checksum, 16).is_err() {
            problems.push(Problem::error("character.body_checksum", "this is no checksum; export again, or remove it"));
        }
    }
}
