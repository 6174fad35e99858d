//! The `locomotion` section: the line from velocity to animation speed.

use super::{
    FootContact, GaitClip, GaitRow, Problem, Shared, Staging, Take, UpAxis, Workshop, limits,
    record::{HUGE, choice, is_default, record},
};

choice! {
    /// How a locomotion section turns a speed into an animation.
    pub enum LocomotionKind {
        /// One or more straight segments from velocity to animation speed.
        Line = "line",
        /// Clips that are blended by speed on one phase, through a measured table.
        Gaits = "gaits",
    }
}

choice! {
    /// What velocities are measured in.
    pub enum SpeedUnit {
        /// Metres a second, as in Unity and Godot.
        MetresPerSecond = "m/s",
        /// Centimetres a second, as in Unreal.
        CentimetresPerSecond = "cm/s",
        /// The game's own units a second.
        GameUnitsPerSecond = "units/s",
    }
}

choice! {
    /// What animation speeds are measured in.
    pub enum RateUnit {
        /// 1 is the speed that the clip was made at.
        Multiplier = "multiplier",
        /// 100 is the speed that the clip was made at.
        Percent = "percent",
        /// Frames of the clip played a second.
        FramesPerSecond = "fps",
    }
}

choice! {
    /// What happens at velocities that no sample covers.
    pub enum Outside {
        /// The nearest segment goes on, but never below a rate of zero.
        Extend = "extend",
        /// The rate stays at that of the nearest end.
        Clamp = "clamp",
    }
}

choice! {
    /// The shape that is fitted to the samples.
    pub enum FitModel {
        /// One line where it fits well, and otherwise two or three segments.
        Auto = "auto",
        /// One line with an intercept.
        Linear = "linear",
        /// One line through the origin.
        Proportional = "proportional",
        /// Two or three segments, joined, or separate where the samples jump.
        Piecewise = "piecewise",
    }
}

record! {
    /// A stretch of the line: animation speed = slope · velocity + intercept.
    pub struct Segment {
        /// The lowest velocity of this segment.
        from: f64 = 0.0 => FROM("From", Speed, 0.0, HUGE),
        /// The highest velocity of this segment.
        to: f64 = 1.0 => TO("To", Speed, 0.0, HUGE),
        /// How much the animation speed grows for each unit of velocity.
        slope: f64 = 1.0 => SLOPE("Slope", Slope, -HUGE, HUGE),
        /// The animation speed where this segment's line meets zero velocity.
        intercept: f64 = 0.0 => INTERCEPT("Intercept", Rate, -HUGE, HUGE),
        /// The clip that plays here. Empty means the section's `clip`.
        #[serde(default)]
        clip: String = String::new(),
    }
}

impl Segment {
    /// The segment's own line at `velocity`, with no clamping.
    pub fn at(&self, velocity: f64) -> f64 {
        self.slope * velocity + self.intercept
    }
}

record! {
    /// A clip's length, copied from the model so that the phase can be counted without it.
    pub struct ClipLength {
        /// The clip's name.
        name: String = String::new(),
        /// One cycle of the clip at its own speed.
        duration: f64 = 1.0 => DURATION("Duration", Seconds, 0.0, HUGE),
    }
}

record! {
    /// An animation speed that looked right at a velocity.
    pub struct Sample {
        /// How fast the character moved.
        velocity: f64 = 0.0 => VELOCITY("Velocity", Speed, -HUGE, HUGE),
        /// The animation speed that looked right.
        anim_speed: f64 = 0.0 => ANIM_SPEED("Animation speed", Rate, -HUGE, HUGE),
        /// The clip that was playing. Empty means the section's `clip`.
        #[serde(default, skip_serializing_if = "is_default")]
        clip: String = String::new(),
        /// Whether the fit leaves this sample out.
        #[serde(default, skip_serializing_if = "is_default")]
        off: bool = false,
    }
}

impl Sample {
    /// A sample that is switched on and names no clip.
    pub fn new(velocity: f64, anim_speed: f64) -> Self {
        Self { velocity, anim_speed, ..Self::default() }
    }
}

record! {
    /// What the user has set by hand for measuring one clip.
    #[serde(default)]
    pub struct Correction {
        /// The clip's name.
        clip: String = String::new(),
        /// One joint for each leg. With none, they are found.
        feet: Vec<String> = Vec::new(),
        /// When the feet are down. A foot with none has its own found.
        contacts: Vec<FootContact> = Vec::new(),
    }
}

record! {
    /// What only the lab needs.
    #[serde(default)]
    pub struct LocomotionAuthoring {
        /// The character: a path relative to the preset, or "builtin:runner".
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
        /// The shape that is fitted to the samples.
        fit: FitModel = FitModel::Auto,
        /// How far the animation speed may be from the line and still count as in the zone.
        zone_percent: f64 = 5.0 => ZONE_PERCENT("Zone width", Percent, 0.1, 50.0),
        /// What the line is fitted to.
        samples: Shared<Vec<Sample>> = Shared::default(),
        /// Feet and contacts that were set by hand.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        corrections: Vec<Correction> = Vec::new(),
        /// Recorded input.
        take: Shared<Take> = Shared::default(),
    }
}

record! {
    /// Keeps a character's animation speed in step with its velocity.
    #[serde(default)]
    pub struct Locomotion {
        /// How a speed becomes an animation.
        kind: LocomotionKind = LocomotionKind::Line,
        /// What every velocity in this section is measured in.
        speed_unit: SpeedUnit = SpeedUnit::MetresPerSecond,
        /// The length of one game unit, where velocities are in units/s.
        metres_per_unit: f64 = 1.0 => METRES_PER_UNIT("Game unit", Metres, 0.0001, 10_000.0),
        /// What every animation speed in this section is measured in.
        rate_unit: RateUnit = RateUnit::Multiplier,
        /// The frame rate that the clips were made at, where animation speeds are in fps.
        clip_fps: f64 = 30.0 => CLIP_FPS("Clip frame rate", FramesPerSecond, 1.0, 1000.0),
        /// The line, in order of velocity.
        segments: Vec<Segment> = Vec::new(),
        /// What happens below the first segment and above the last.
        outside: Outside = Outside::Extend,
        /// The width of the band around a jump in which the present segment is kept, so that it does not flicker.
        hysteresis: f64 = 0.1 => HYSTERESIS("Hysteresis", Speed, 0.0, HUGE),
        /// Below this velocity the character idles.
        stop_speed: f64 = 0.05 => STOP_SPEED("Stop speed", Speed, 0.0, HUGE),
        /// When the clip changes, the old one's weight halves in this time. Zero cuts.
        fade_half_life: f64 = 0.06 => FADE_HALF_LIFE("Fade half-life", Seconds, 0.0, 2.0),
        /// The clip for segments and samples that name none.
        clip: String = String::new(),
        /// The clip that plays below the stop speed.
        idle_clip: String = String::new(),
        /// The lengths of the clips named above. A clip that is not listed counts as one second long.
        clips: Vec<ClipLength> = Vec::new(),
        /// A gait set's moving clips, slowest first.
        gaits: Vec<GaitClip> = Vec::new(),
        /// A gait set's clips that go backward or sideways. Only a character plays them.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        other_ways: Vec<GaitClip> = Vec::new(),
        /// In an export: the way that the model faces in its file, about Y from +Z.
        #[serde(skip_serializing_if = "is_default")]
        model_facing: f64 = 0.0 => MODEL_FACING("Model's facing", Degrees, -180.0, 180.0),
        /// The joints whose footfalls a gait set reports.
        feet: Vec<String> = Vec::new(),
        /// How a gait set plays at each speed, slowest first.
        table: Vec<GaitRow> = Vec::new(),
        /// A gait set plays no slower than this. Below that it blends toward its idle clip.
        min_playback_rate: f64 = 0.6 => MIN_PLAYBACK_RATE("Slowest rate", Plain, 0.05, 1.0),
        /// A gait set plays no faster than this. Above that its feet slide.
        max_playback_rate: f64 = 1.4 => MAX_PLAYBACK_RATE("Fastest rate", Plain, 1.0, 10.0),
        /// What only the lab needs. Exports leave it out.
        #[serde(skip_serializing_if = "is_default")]
        authoring: LocomotionAuthoring = LocomotionAuthoring::default(),
    }
}

/// A place in the section that names a clip.
pub(crate) struct ClipField<'a> {
    pub path: String,
    pub clip: &'a str,
}

impl<'a> ClipField<'a> {
    fn new(field: &str, clip: &'a str) -> Self {
        Self { path: format!("locomotion.{field}"), clip }
    }
}

impl Locomotion {
    /// One `speed_unit`, in metres a second.
    pub fn metres_per_second(&self) -> f64 {
        match self.speed_unit {
            SpeedUnit::MetresPerSecond => 1.0,
            SpeedUnit::CentimetresPerSecond => 0.01,
            SpeedUnit::GameUnitsPerSecond => self.metres_per_unit,
        }
    }

    /// The animation speed, in `rate_unit`, that plays a clip as it was made.
    pub fn normal_rate(&self) -> f64 {
        match self.rate_unit {
            RateUnit::Multiplier => 1.0,
            RateUnit::Percent => 100.0,
            RateUnit::FramesPerSecond => self.clip_fps,
        }
    }

    /// What has been set by hand for measuring a clip.
    #[cfg(feature = "tools")]
    pub(crate) fn correction(&self, clip: &str) -> Option<&Correction> {
        self.authoring.corrections.iter().find(|correction| correction.clip == clip)
    }

    /// Each field that names a clip for this kind of section.
    pub(crate) fn clip_fields(&self) -> Vec<ClipField<'_>> {
        let mut fields = vec![ClipField::new("idle_clip", &self.idle_clip)];
        match self.kind {
            LocomotionKind::Line => {
                fields.insert(0, ClipField::new("clip", &self.clip));
                for (index, segment) in self.segments.iter().enumerate() {
                    fields.push(ClipField::new(&format!("segments[{index}].clip"), &segment.clip));
                }
            }
            LocomotionKind::Gaits => {
                for (index, gait) in self.gaits.iter().enumerate() {
                    fields.push(ClipField::new(&format!("gaits[{index}].clip"), &gait.clip));
                }
                for (index, gait) in self.other_ways.iter().enumerate() {
                    fields.push(ClipField::new(&format!("other_ways[{index}].clip"), &gait.clip));
                }
            }
        }
        fields.retain(|field| !field.clip.is_empty());
        fields
    }

    /// The clip of each segment of a line, or of each gait of a set.
    pub(crate) fn moving_clips(&self) -> Vec<&str> {
        match self.kind {
            LocomotionKind::Line => self.segments.iter().map(|segment| self.clip_or_default(&segment.clip)).collect(),
            LocomotionKind::Gaits => self.gaits.iter().map(|gait| gait.clip.as_str()).collect(),
        }
    }

    /// The clip that a segment's or a sample's `clip` stands for.
    pub(crate) fn clip_or_default<'a>(&'a self, clip: &'a str) -> &'a str {
        if clip.is_empty() { &self.clip } else { clip }
    }

    /// The rules that span fields.
    pub(super) fn check_rules(&self, problems: &mut Vec<Problem>) {
        if limits::SEGMENTS.is_passed(
            self.segments.len() + self.gaits.len() + self.other_ways.len(),
            "locomotion",
            problems,
        ) {
            return;
        }
        match self.kind {
            LocomotionKind::Line => self.check_line(problems),
            LocomotionKind::Gaits => self.check_gaits(problems),
        }
    }

    fn check_line(&self, problems: &mut Vec<Problem>) {
        let Some(last) = self.segments.last() else {
            let message = "there is no line yet; measure a clip and use its line, or record or load samples at two or more velocities";
            return problems.push(Problem::error("locomotion.segments", message));
        };
        for (index, segment) in self.segments.iter().enumerate() {
            let path = format!("locomotion.segments[{index}]");
            let Segment { from, to, .. } = *segment;
            if from > to {
                problems.push(Problem::error(path, format!("it runs backward, from {from} to {to}; swap the two")));
            } else if let Some(before) = self.segments[..index].last().filter(|before| before.to > from) {
                let message = format!(
                    "it starts at {from}, before the segment above it ends at {}; put segments in order, without overlap",
                    before.to
                );
                problems.push(Problem::error(path, message));
            } else if segment.at(from).max(segment.at(to)) <= 0.0 {
                problems.push(Problem::warning(path, "its rate is never above zero, so the clip stands still"));
            } else if (1..self.segments.len() - 1).contains(&index) && self.hysteresis > 2.0 * (to - from) {
                let message = "the hysteresis is so wide that this segment is skipped; narrow the hysteresis";
                problems.push(Problem::warning(path, message));
            }
        }
        if self.stop_speed > last.to {
            let message = format!("it is above the line's end at {}, so the character idles all along it", last.to);
            problems.push(Problem::warning("locomotion.stop_speed", message));
        }
    }
}

impl Locomotion {
    fn check_gaits(&self, problems: &mut Vec<Problem>) {
        if self.gaits.is_empty() || self.table.is_empty() {
            return problems
                .push(Problem::error("locomotion.gaits", "the set has no gaits, or no table; add a walk or a run"));
        }
        for (index, gait) in self.gaits.iter().enumerate() {
            let path = format!("locomotion.gaits[{index}]");
            if gait.clip.is_empty()
                || gait.clip == self.idle_clip
                || self.gaits[..index].iter().any(|other| other.clip == gait.clip)
            {
                problems.push(Problem::error(path, "each gait needs a clip of its own"));
            } else if gait.footfalls.len() != self.feet.len()
                || gait.footfalls.iter().any(|phase| !(0.0..=1.0).contains(phase))
            {
                problems.push(Problem::error(
                    path,
                    "it needs one footfall from 0 to 1 for each foot; measure the set again",
                ));
            }
        }
        for (index, gait) in self.other_ways.iter().enumerate() {
            let mut earlier = self.gaits.iter().chain(&self.other_ways[..index]);
            if gait.clip.is_empty() || gait.clip == self.idle_clip || earlier.any(|other| other.clip == gait.clip) {
                problems.push(Problem::error(
                    format!("locomotion.other_ways[{index}]"),
                    "each gait needs a clip of its own",
                ));
            }
        }
        let is_sound = |row: &GaitRow| {
            let is_share = |weight: &f64| (0.0..=1.0).contains(weight);
            row.weights.len() == self.gaits.len() + 1
                && row.weights.iter().all(is_share)
                && (row.weights.iter().sum::<f64>() - 1.0).abs() < 1e-3
        };
        if let Some(index) = self.table.iter().position(|row| !is_sound(row)) {
            let message =
                "it needs a weight for the idle clip and one for each gait, which sum to 1; measure the set again";
            problems.push(Problem::error(format!("locomotion.table[{index}]"), message));
        } else if let Some(index) = self.table.windows(2).position(|pair| pair[0].speed >= pair[1].speed) {
            problems.push(Problem::error(
                format!("locomotion.table[{}]", index + 1),
                "its speed is not above the last row's; sort the rows",
            ));
        }
        let ends = [&self.table[0], &self.table[self.table.len() - 1]].map(|row| row.playback_rate);
        if ends != [self.min_playback_rate, self.max_playback_rate] {
            problems.push(Problem::warning(
                "locomotion.table",
                "the table was made for other playback limits; measure the set again",
            ));
        }
    }
}
