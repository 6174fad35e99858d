//! The `easing` section: the motions of a board game, and named motions of the user's own.
//!
//! A tile is one metre wide, and the board's centre is the origin.

use super::{
    Curve, CurveKind, Facing, Problem, Shared, Take, UpAxis, Vector, Workshop, limits,
    record::{choice, is_default, record},
};

/// The motions that every section has, as output columns call them.
pub(crate) const BOARD_MOTIONS: [&str; 4] = ["cursor", "highlight", "hop", "camera"];

/// 1 − 2^(−8t), stretched to end at 1.
fn usual_expo() -> Curve {
    Curve { exponent: 8.0, ..CurveKind::OutExpo.into() }
}

record! {
    /// The marker that follows the pointer's tile.
    #[serde(default)]
    pub struct CursorMotion {
        /// How fast it closes on the pointer's tile: the gap falls to 37% in one over this.
        follow_speed: f64 = 14.0 => FOLLOW_SPEED("Follow speed", PerSecond, 0.01, 1000.0),
        /// Likewise for its size.
        scale_speed: f64 = 10.0 => SCALE_SPEED("Scale speed", PerSecond, 0.01, 1000.0),
        /// Its size over a highlight.
        highlighted_scale: f64 = 0.75 => HIGHLIGHTED_SCALE("Over a highlight", Plain, 0.0, 10.0),
        /// Whether it blends by dt × speed, which depends on the frame rate.
        classic: bool = false,
    }
}

record! {
    /// The discs that show what can be played.
    #[serde(default)]
    pub struct HighlightMotion {
        /// How long one takes to pop from nothing to its full size.
        pop_seconds: f64 = 0.5 => POP_SECONDS("Pop time", Seconds, 0.0, 3600.0),
        /// How it pops.
        pop: Curve = usual_expo(),
        /// How long one takes to shrink away.
        shrink_seconds: f64 = 0.3 => SHRINK_SECONDS("Shrink time", Seconds, 0.0, 3600.0),
        /// How it shrinks.
        shrink: Curve = usual_expo(),
    }
}

record! {
    /// A piece's move from tile to tile.
    #[serde(default)]
    pub struct HopMotion {
        /// How long it is in the air.
        seconds: f64 = 0.7 => SECONDS("Duration", Seconds, 0.0, 3600.0),
        /// How high it goes.
        height: f64 = 1.0 => HEIGHT("Height", Metres, 0.0, 1000.0),
        /// How far it leans forward, and then back.
        rock_degrees: f64 = 14.0 => ROCK_DEGREES("Rock", Degrees, -80.0, 80.0),
        /// Whether it rocks about (−z, 0, −x) of its way, which is not square to a diagonal.
        classic_rock: bool = false,
        /// How much it stretches in the air and squashes on landing, at the same volume. Zero is off.
        squash: f64 = 0.0 => SQUASH("Squash", Plain, 0.0, 2.0),
        /// How it goes across the board.
        travel: Curve = Curve::default(),
        /// How it rises. It comes down the same way, so out_quad gives 4t(1 − t).
        lift: Curve = CurveKind::OutQuad.into(),
        /// The first quarter of its rock, which the others mirror, so out_sine gives sin 2πt.
        rock: Curve = CurveKind::OutSine.into(),
        /// How it turns toward its goal.
        turn: Curve = usual_expo(),
    }
}

record! {
    /// The camera's swing to the other side, after a move.
    #[serde(default)]
    pub struct CameraMotion {
        /// Whether it swings.
        swings: bool = true,
        /// How long it waits after the piece has landed.
        delay: f64 = 0.15 => DELAY("Delay", Seconds, 0.0, 3600.0),
        /// How long the swing takes.
        seconds: f64 = 1.4 => SECONDS("Duration", Seconds, 0.0, 3600.0),
        /// The radius of its circle about the board's centre.
        distance: f64 = 6.5 => DISTANCE("Distance", Metres, 0.01, 1000.0),
        /// How far above the board it is.
        height: f64 = 5.5 => HEIGHT("Height", Metres, 0.0, 1000.0),
        /// How it swings.
        swing: Curve = CurveKind::InOutCubic.into(),
    }
}

choice! {
    /// What a channel of a motion changes.
    pub enum Property {
        /// In metres. Several channels add up.
        Position = "position",
        /// In degrees about Y, then X, then Z. Several channels add up.
        Rotation = "rotation",
        /// Along each axis. Several channels multiply.
        Scale = "scale",
    }
}

record! {
    /// One change within a motion.
    #[serde(default)]
    pub struct MotionChannel {
        /// What it changes.
        kind: Property = Property::Position,
        /// Its value at the start.
        from: Vector = Vector::default(),
        /// Its value at the end.
        to: Vector = Vector::default(),
        /// How long after the motion's start it begins.
        delay: f64 = 0.0 => DELAY("Delay", Seconds, 0.0, 3600.0),
        /// How long it takes.
        seconds: f64 = 0.6 => SECONDS("Duration", Seconds, 0.0, 3600.0),
        /// How it gets there.
        curve: Curve = CurveKind::InOutCubic.into(),
    }
}

record! {
    /// A tween that a game plays by its name.
    #[serde(default)]
    pub struct Motion {
        /// What the game and output columns call it.
        name: String = String::new(),
        /// What it changes.
        channels: Vec<MotionChannel> = Vec::new(),
    }
}

choice! {
    /// What the editor shows a motion on.
    pub enum PropKind {
        /// The board's piece, or your own model.
        Piece = "piece",
        /// A door, hinged at its origin.
        Door = "door",
        /// A gem, about its origin.
        Gem = "gem",
        /// A menu's panel, about its origin.
        Panel = "panel",
    }
}

record! {
    /// What the editor shows one motion on.
    #[serde(default)]
    pub struct Prop {
        /// The motion's name.
        motion: String = String::new(),
        /// What it is shown on.
        kind: PropKind = PropKind::Piece,
    }
}

record! {
    /// What only the easing editor needs.
    #[serde(default)]
    pub struct EasingAuthoring {
        /// The piece: a path relative to the preset. With none, a built-in one is shown.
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
        /// The axis that the model faces in its file.
        facing: Facing = Facing::Auto,
        /// The piece's size, where 1 fits a tile.
        piece_scale: f64 = 1.0 => PIECE_SCALE("Piece size", Plain, 0.01, 100.0),
        /// Whether only the named motions are shown, and exported with models and curves.
        #[serde(skip_serializing_if = "is_default")]
        hides_board: bool = false,
        /// How many tiles wide the board is.
        tiles: f64 = 5.0 => TILES("Board", Plain, 3.0, 12.0),
        /// What each motion is shown on.
        props: Vec<Prop> = Vec::new(),
        /// Recorded input.
        take: Shared<Take> = Shared::default(),
    }
}

record! {
    /// The motions of a board game, and any others.
    #[serde(default)]
    pub struct Easing {
        /// The marker that follows the pointer's tile.
        cursor: CursorMotion = CursorMotion::default(),
        /// The discs that show what can be played.
        highlight: HighlightMotion = HighlightMotion::default(),
        /// A piece's move from tile to tile.
        hop: HopMotion = HopMotion::default(),
        /// The camera's swing to the other side.
        camera: CameraMotion = CameraMotion::default(),
        /// Tweens of your own.
        motions: Vec<Motion> = Vec::new(),
        /// What only the editor needs. Exports leave it out.
        #[serde(skip_serializing_if = "is_default")]
        authoring: EasingAuthoring = EasingAuthoring::default(),
    }
}

impl Motion {
    /// When its last channel ends.
    pub fn seconds(&self) -> f64 {
        self.channels.iter().map(|channel| channel.delay + channel.seconds).fold(0.0, f64::max)
    }
}

impl Easing {
    /// What the editor shows a motion on.
    #[cfg(feature = "tools")]
    pub(crate) fn prop_of(&self, motion: &str) -> PropKind {
        self.authoring.props.iter().find(|prop| prop.motion == motion).map(|prop| prop.kind).unwrap_or_default()
    }

    /// The board's motions, unless the board is hidden.
    #[cfg(feature = "tools")]
    pub(crate) fn shown_board_motions(&self) -> &'static [&'static str] {
        if self.authoring.hides_board { &[] } else { &BOARD_MOTIONS }
    }

    /// The curves of the board's motions, each with its path in the section.
    pub(crate) fn board_curves(&self) -> [(&'static str, &Curve); 7] {
        let Self { highlight, hop, camera, .. } = self;
        [
            ("highlight.pop", &highlight.pop),
            ("highlight.shrink", &highlight.shrink),
            ("hop.travel", &hop.travel),
            ("hop.lift", &hop.lift),
            ("hop.rock", &hop.rock),
            ("hop.turn", &hop.turn),
            ("camera.swing", &camera.swing),
        ]
    }

    /// The rules that span fields.
    pub(super) fn check_rules(&self, problems: &mut Vec<Problem>) {
        let motions = &self.motions;
        for (path, curve) in self.board_curves() {
            curve.check_rules(&format!("easing.{path}"), problems);
        }
        if limits::MOTIONS.is_passed(motions.len(), "easing.motions", problems) {
            return;
        }
        for (index, Motion { name, channels, .. }) in motions.iter().enumerate() {
            let path = format!("easing.motions[{index}]");
            if name.is_empty() {
                problems.push(Problem::error(format!("{path}.name"), "the motion has no name; give it one"));
            } else if BOARD_MOTIONS.contains(&name.as_str()) || motions[..index].iter().any(|other| other.name == *name)
            {
                problems.push(Problem::error(
                    format!("{path}.name"),
                    format!("the name {name:?} is taken; choose another"),
                ));
            }
            for (index, channel) in channels.iter().enumerate() {
                channel.curve.check_rules(&format!("{path}.channels[{index}].curve"), problems);
            }
        }
    }
}
