//! The `character` section: one character that plays the preset's locomotion, blendspace and aim together.

use super::{
    Problem, Shared, Staging, Take, UpAxis, Workshop,
    record::{is_default, record},
};

record! {
    /// What only the editor needs.
    #[serde(default)]
    pub struct CharacterAuthoring {
        /// The character: a path relative to the preset, or "builtin:runner". A section that it plays need not name it.
        model: String = String::new(),
        /// Files whose clips are attached to the model.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        clip_files: Vec<String> = Vec::new(),
        /// The axis that points up in those of these files that are BVH.
        #[serde(skip_serializing_if = "is_default")]
        up_axis: UpAxis = UpAxis::Auto,
        /// How the attached clips are fitted to the model, and the clips that are made from others.
        #[serde(skip_serializing_if = "is_default")]
        workshop: Workshop = Workshop::default(),
        /// Corrections to what was guessed about the model.
        #[serde(skip_serializing_if = "is_default")]
        staging: Staging = Staging::default(),
        /// The ground that the take is played on: a model's path, "builtin:course", or empty for level ground.
        #[serde(skip_serializing_if = "String::is_empty")]
        level: String = String::new(),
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
        /// The share of a difference in speed that goes to the playback rate. The length of the stride takes the rest.
        rate_share: f64 = 0.5 => RATE_SHARE("Rate's share", Plain, 0.0, 1.0),
        /// A stride is stretched to no more than this many times the clips' own, while the rate can still rise.
        longest_stride: f64 = 1.25 => LONGEST_STRIDE("Longest stride", Plain, 1.0, 2.0),
        /// Where no clip goes the way that the character does, the legs are turned toward it by up to this.
        most_leg_turn: f64 = 70.0 => MOST_LEG_TURN("Most leg turn", Degrees, 0.0, 90.0),
        /// Whether a forward clip is played backward where no clip goes that way.
        plays_backward: bool = true,
        /// How far the feet stage is on. At 0 the clips' feet are shown as they are.
        feet_weight: f64 = 1.0 => FEET_WEIGHT("Feet weight", Plain, 0.0, 1.0),
        /// A swinging toe stays at least this far above the ground.
        clearance: f64 = 0.025 => CLEARANCE("Clearance", Metres, 0.0, 1.0),
        /// On level ground the hips come down by no more than this share of a leg's length, for the legs to reach.
        deepest_drop: f64 = 4.5 => DEEPEST_DROP("Deepest drop", Percent, 0.0, 30.0),
        /// A standing foot takes a step once it is this share of a leg's length from its place.
        step_threshold: f64 = 5.0 => STEP_THRESHOLD("Step threshold", Percent, 1.0, 30.0),
        /// A sole follows a slope of up to this.
        most_tilt: f64 = 35.0 => MOST_TILT("Most tilt", Degrees, 0.0, 60.0),
        /// When the character's height jumps, as on stairs, the hips go half of the way in this time.
        ride_half_life: f64 = 0.14 => RIDE_HALF_LIFE("Ride half-life", Seconds, 0.0, 1.0),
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
