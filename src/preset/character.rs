//! The `character` section: one character that plays the preset's locomotion, blendspace and aim together.

use super::{
    Action, CharacterAim, GaitSet, Jump, Leans, Problem, Shared, Staging, Take, UpAxis, Workshop, limits,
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
        /// Whether the gaits are shown. Without them the character keeps its idle pose as it moves.
        plays_gaits: bool = true,
        /// How much of the gaits is shown, against the idle.
        gaits_weight: f64 = 1.0 => GAITS_WEIGHT("Weight", Plain, 0.0, 1.0),
        /// Other sets of gaits that the game can change to.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        sets: Vec<GaitSet> = Vec::new(),
        /// Whether it has its own poses in the air and as it lands.
        plays_jump: bool = true,
        /// How much of those poses is shown.
        jump_weight: f64 = 1.0 => JUMP_WEIGHT("Weight", Plain, 0.0, 1.0),
        /// The clips of a jump, a fall and a landing.
        jump: Jump = Jump::default(),
        /// Whether its actions are shown.
        plays_actions: bool = true,
        /// How much of each action is shown.
        actions_weight: f64 = 1.0 => ACTIONS_WEIGHT("Weight", Plain, 0.0, 1.0),
        /// The clips that the game can play over the gait.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        actions: Vec<Action> = Vec::new(),
        /// Whether the feet are held to the ground.
        plays_feet: bool = true,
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
        /// The axes of that blendspace that the character's own motion drives.
        #[serde(skip_serializing_if = "is_default")]
        leans: Leans = Leans::default(),
        /// Whether it aims, with the preset's aim section if there is one; or with no weapon, looks.
        plays_aim: bool = true,
        /// How much of the aim is shown.
        aim_weight: f64 = 1.0 => AIM_WEIGHT("Weight", Plain, 0.0, 1.0),
        /// The joints that turn toward a target, and their limits.
        aim: CharacterAim = CharacterAim::default(),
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
        let events: usize = self.actions.iter().map(|action| action.events.len()).sum();
        if limits::ACTIONS.is_passed(self.actions.len() + events + self.sets.len(), "character", problems) {
            return;
        }
        check_names("character.actions", self.actions.iter().map(|action| &action.name), problems);
        check_names("character.sets", self.sets.iter().map(|set| &set.name), problems);
        for (index, action) in self.actions.iter().enumerate() {
            action.check_rules(&format!("character.actions[{index}]"), problems);
        }
        for (index, set) in self.sets.iter().enumerate() {
            let path = format!("character.sets[{index}]");
            limits::SEGMENTS.is_passed(set.gaits.len() + set.other_ways.len(), &path, problems);
            if set.gaits.is_empty() && !set.other_ways.is_empty() {
                problems.push(Problem::error(path, "it has no gait that goes forward; add one"));
            }
        }
        self.aim.check_rules(problems);
    }

    /// A stage's weight, which is zero while it is switched off.
    pub(crate) fn weight_if(plays: bool, weight: f64) -> f32 {
        if plays { weight as f32 } else { 0.0 }
    }
}

/// Channels are named after these, so each must be there, and be its own.
fn check_names<'a>(path: &str, names: impl Iterator<Item = &'a String>, problems: &mut Vec<Problem>) {
    let mut seen = std::collections::HashSet::new();
    for (index, name) in names.enumerate() {
        if name.is_empty() || !seen.insert(name) {
            let message = format!("the name {name:?} is empty or taken; give each its own");
            problems.push(Problem::error(format!("{path}[{index}].name"), message));
        }
    }
}
