//! The settings of a character's stages: its jump, its actions, its leans and its aim.

use super::{
    Blendspace, ClipPose, JointWeight, LayerMode, Muzzle, Problem, limits,
    problem::closest_hint,
    record::{HUGE, is_default, record},
};

record! {
    /// How a character looks in the air and as it lands. The game makes it jump.
    #[serde(default)]
    pub struct Jump {
        /// The clip of the way up; or with no fall clip, of the whole flight. Empty holds a pose that is made from the gaits.
        #[serde(skip_serializing_if = "String::is_empty")]
        clip: String = String::new(),
        /// Where in that clip the feet leave the ground.
        take_off: f64 = 0.0 => TAKE_OFF("Takes off at", Seconds, 0.0, HUGE),
        /// Where in that clip its flight ends. Zero is its end.
        flight_end: f64 = 0.0 => FLIGHT_END("Flight ends at", Seconds, 0.0, HUGE),
        /// A clip that loops on the way down.
        #[serde(skip_serializing_if = "String::is_empty")]
        fall_clip: String = String::new(),
        /// A clip that plays as it lands, as far as it is standing still.
        #[serde(skip_serializing_if = "String::is_empty")]
        land_clip: String = String::new(),
        /// Where in that clip the feet touch the ground.
        touch_down: f64 = 0.0 => TOUCH_DOWN("Lands at", Seconds, 0.0, HUGE),
        /// How far the hips give way on the hardest landing, as a share of a leg's length.
        dip: f64 = 12.0 => DIP("Landing dip", Percent, 0.0, 40.0),
        /// How high the `jump` of a take goes. A game's jumps are its own.
        height: f64 = 0.7 => HEIGHT("Preview height", Metres, 0.0, 100.0),
    }
}

record! {
    /// A moment of an action that the game is told of.
    #[serde(default)]
    pub struct ActionEvent {
        /// What the game knows it by. One name may come at several times.
        name: String = String::new(),
        /// From the clip's start.
        time: f64 = 0.0 => TIME("Time", Seconds, 0.0, HUGE),
    }
}

record! {
    /// A clip that the game plays over the gait.
    #[serde(default)]
    pub struct Action {
        /// Its channel is named after it.
        name: String = String::new(),
        /// The clip.
        clip: String = String::new(),
        /// Whether it loops until it is stopped. Otherwise it plays once.
        holds: bool = false,
        /// Whether it replaces what is under it, or adds to it.
        mode: LayerMode = LayerMode::Override,
        /// What an additive action is measured against. With no clip, that is its own first pose.
        #[serde(skip_serializing_if = "is_default")]
        reference: ClipPose = ClipPose::default(),
        /// Whether rotations are blended in model space, so that the hips' sway does not swing the masked joints.
        model_space: bool = false,
        /// How much of it shows.
        weight: f64 = 1.0 => WEIGHT("Weight", Plain, 0.0, 1.0),
        /// How fast it plays, as a multiplier.
        rate: f64 = 1.0 => RATE("Rate", Plain, 0.01, 100.0),
        /// How long it takes to come in.
        fade_in: f64 = 0.15 => FADE_IN("Fade in", Seconds, 0.0, 10.0),
        /// How long it takes to go, at its end or when it is stopped.
        fade_out: f64 = 0.25 => FADE_OUT("Fade out", Seconds, 0.0, 10.0),
        /// What the game is told of, as the clip passes it.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        events: Vec<ActionEvent> = Vec::new(),
        /// The joints that it acts on. With none, it is the whole body.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        mask: Vec<JointWeight> = Vec::new(),
    }
}

impl Action {
    pub(super) fn check_rules(&self, path: &str, problems: &mut Vec<Problem>) {
        if self.clip.is_empty() {
            problems.push(Problem::warning(format!("{path}.clip"), "it has no clip, so it shows nothing; choose one"));
        }
        if let Some(index) = self.events.iter().position(|event| event.name.is_empty()) {
            problems.push(Problem::error(format!("{path}.events[{index}]"), "it has no name; give it one"));
        }
    }
}

record! {
    /// The axes of a blendspace that a character's own motion drives. An empty name drives none.
    #[serde(default)]
    pub struct Leans {
        /// It is 1 in a full turn to the right, and −1 to the left.
        turn_axis: String = String::new(),
        /// It is 1 when speeding up in full, and −1 when slowing down.
        surge_axis: String = String::new(),
        /// It is the speed, in metres a second.
        speed_axis: String = String::new(),
        /// The acceleration at which a lean is full.
        full_at: f64 = 8.0 => FULL_AT("Full lean at", MetresPerSecondSquared, 0.1, 1000.0),
    }
}

impl Leans {
    /// The turn's, the surge's and the speed's.
    pub(crate) fn axes(&self) -> [&String; 3] {
        [&self.turn_axis, &self.surge_axis, &self.speed_axis]
    }

    /// Whether the character gives an axis of this name its value, so that a game need not.
    pub fn drives(&self, axis: &str) -> bool {
        self.axes().iter().any(|own| *own == axis)
    }

    pub(super) fn check_against(&self, space: &Blendspace, problems: &mut Vec<Problem>) {
        let inputs = || space.axes.iter().filter(|axis| axis.is_input()).map(|axis| axis.name.as_str());
        for name in self.axes().into_iter().filter(|name| !name.is_empty() && inputs().all(|input| input != *name)) {
            let message = format!(
                "the blendspace has no input axis {name:?}, so that is not driven{}",
                closest_hint(name, inputs())
            );
            problems.push(Problem::warning("character.leans", message));
        }
    }
}

record! {
    /// One pose of a grid over the directions to aim in.
    #[serde(default)]
    pub struct GridPose {
        /// The moment of a clip.
        pose: ClipPose = ClipPose::default(),
        /// How far to the left it aims.
        yaw: f64 = 0.0 => YAW("Yaw", Degrees, -180.0, 180.0),
        /// How far up it aims.
        pitch: f64 = 0.0 => PITCH("Pitch", Degrees, -90.0, 90.0),
    }
}

record! {
    /// How a character turns toward any point in the world.
    #[serde(default)]
    pub struct CharacterAim {
        /// The joints that share the trunk's turn, lowest first.
        spine: Vec<String> = Vec::new(),
        /// The joints that share the head's turn, lowest first. The last is the head.
        neck: Vec<String> = Vec::new(),
        /// The shoulder, the elbow and the wrist that hold the weapon, or none.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        weapon_arm: Vec<String> = Vec::new(),
        /// The same of an arm whose hand stays on the weapon, or none.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        second_arm: Vec<String> = Vec::new(),
        /// The barrel, where no aim section names one. With neither, the head looks.
        #[serde(skip_serializing_if = "is_default")]
        muzzle: Muzzle = Muzzle::default(),
        /// Poses over yaw and pitch, which take the place of the aim section's sweep.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        grid: Vec<GridPose> = Vec::new(),
        /// Past this far to the side, a standing body steps round.
        most_yaw: f64 = 75.0 => MOST_YAW("Body turns past", Degrees, 0.0, 180.0),
        /// The same while it moves, when its legs may be turned the other way.
        most_moving_yaw: f64 = 35.0 => MOST_MOVING_YAW("While moving, past", Degrees, 0.0, 180.0),
        /// The furthest that the spine twists. The arms and the neck take what is left.
        most_twist: f64 = 80.0 => MOST_TWIST("Most twist", Degrees, 0.0, 180.0),
        /// The furthest that the spine bends up or down.
        most_bend: f64 = 30.0 => MOST_BEND("Most bend", Degrees, 0.0, 90.0),
        /// The furthest that the head turns on the chest, any way.
        most_neck_turn: f64 = 60.0 => MOST_NECK_TURN("Most neck turn", Degrees, 0.0, 120.0),
        /// When the target jumps, the aim goes half of the way in this time.
        follow_half_life: f64 = 0.08 => FOLLOW_HALF_LIFE("Follow half-life", Seconds, 0.0, 2.0),
    }
}

impl CharacterAim {
    pub(super) fn check_rules(&self, problems: &mut Vec<Problem>) {
        limits::LAYERS.is_passed(self.grid.len(), "character.aim.grid", problems);
        for (field, arm) in [("weapon_arm", &self.weapon_arm), ("second_arm", &self.second_arm)] {
            if !arm.is_empty() && (arm.len() != 3 || arm.iter().any(String::is_empty)) {
                let message = "an arm is three joints: its shoulder, its elbow and its wrist";
                problems.push(Problem::error(format!("character.aim.{field}"), message));
            }
        }
    }
}
