//! The `blendspace` section: poses at points of a space with up to six axes.

use super::{
    Boost, Fidgets, JointOffset, Problem, Rotation, Shared, Staging, Take, UpAxis, Vector, Workshop, limits,
    record::{HUGE, choice, is_default, record},
};
use crate::math::weights::{self, MOST_AXES, grid_lines};

/// No space has more poses, derived ones included.
const MOST_POSES: usize = 2048;

choice! {
    /// How a blendspace's poses are laid out and weighed.
    pub enum LayoutKind {
        /// On a grid, weighed multilinearly. Each empty cell gets a derived pose.
        Grid = "grid",
        /// Anywhere, weighed by gradient bands.
        Scattered = "scattered",
    }
}

record! {
    /// One direction of a blendspace.
    #[serde(default)]
    pub struct Axis {
        /// Its channel's name: a letter, then letters, digits and underscores.
        name: String = String::new(),
        /// The lowest value. Input is clamped to the range.
        min: f64 = -1.0 => MIN("Lowest", Plain, -HUGE, HUGE),
        /// The highest value. Input is clamped to the range.
        max: f64 = 1.0 => MAX("Highest", Plain, -HUGE, HUGE),
        /// The gap to the input halves in this time. Zero follows it at once.
        half_life: f64 = 0.08 => HALF_LIFE("Half-life", Seconds, 0.0, 10.0),
        /// The axis whose signed rate of change drives this one. Empty means that an input does.
        rate_of: String = String::new(),
        /// The value that this axis heads for when the other changes by one a second.
        gain: f64 = 0.4 => GAIN("Gain", Seconds, -1000.0, 1000.0),
        /// The half-life with which a rate axis grows.
        rise_half_life: f64 = 0.035 => RISE_HALF_LIFE("Rise half-life", Seconds, 0.0, 10.0),
        /// The half-life with which a rate axis returns to zero.
        fall_half_life: f64 = 0.09 => FALL_HALF_LIFE("Fall half-life", Seconds, 0.0, 10.0),
    }
}

impl Axis {
    pub(crate) fn is_input(&self) -> bool {
        self.rate_of.is_empty()
    }

    pub(crate) fn clamp(&self, value: f32) -> f32 {
        value.max(self.min as f32).min(self.max as f32)
    }

    /// Where it stands with no input: the value nearest to zero.
    pub(crate) fn home(&self) -> f32 {
        self.clamp(0.0)
    }
}

record! {
    /// A pose at a point of a blendspace.
    #[serde(default)]
    pub struct BlendPose {
        /// Its weight's channel is named after it.
        name: String = String::new(),
        /// Its value on each axis.
        at: Vec<f64> = Vec::new(),
        /// Whether an export made it for an empty cell. Such a pose is made anew when the preset is read.
        derived: bool = false,
        /// A clip that loops here. Empty means the rest pose.
        clip: String = String::new(),
        /// The clip's length, copied from the model so that clips can be kept in step without it.
        clip_seconds: f64 = 0.0 => CLIP_SECONDS("Clip length", Seconds, 0.0, HUGE),
        /// How the joints differ from the clip or the rest pose.
        joints: Shared<Vec<JointOffset>> = Shared::default(),
    }
}

impl BlendPose {
    pub(crate) fn place(&self) -> weights::Place {
        // Adding zero turns −0 into 0.
        std::array::from_fn(|axis| self.at.get(axis).map_or(0.0, |&value| value as f32 + 0.0))
    }
}

record! {
    /// A leg whose foot belongs on the board.
    #[serde(default)]
    pub struct Leg {
        /// The joint at the top of the thigh.
        hip: String = String::new(),
        /// The joint at the top of the shin.
        knee: String = String::new(),
        /// The foot's joint.
        ankle: String = String::new(),
    }
}

record! {
    /// The board that the editor shows under the feet.
    #[serde(default)]
    pub struct Board {
        /// A path relative to the preset, or "builtin:board". Empty shows none.
        model: String = String::new(),
        /// From where the character stands at rest, in metres.
        offset: Vector = Vector::default(),
        /// The board's turn about the up axis.
        yaw: f64 = 0.0 => YAW("Board turn", Degrees, -180.0, 180.0),
        /// The board's size, as a multiple of its file's.
        scale: f64 = 1.0 => SCALE("Board scale", Plain, 0.001, 1000.0),
    }
}

record! {
    /// What only the blendspace editor needs.
    #[serde(default)]
    pub struct BlendspaceAuthoring {
        /// The character: a path relative to the preset, or a built-in model.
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
        /// What is shown under the feet.
        board: Board = Board::default(),
        /// Whether the preview rides over dunes, steered by the axes named lean, slope and speed.
        dunes: bool = false,
        /// Recorded input.
        take: Shared<Take> = Shared::default(),
    }
}

record! {
    /// Blends poses by where some smoothed inputs, and their rates of change, stand among them.
    #[serde(default)]
    pub struct Blendspace {
        /// How the poses are laid out and weighed.
        kind: LayoutKind = LayoutKind::Grid,
        /// One to six axes.
        axes: Vec<Axis> = Vec::new(),
        /// One pose or more.
        poses: Vec<BlendPose> = Vec::new(),
        /// A pose that takes over past a threshold.
        boost: Boost = Boost::default(),
        /// Additive one-shots.
        fidgets: Fidgets = Fidgets::default(),
        /// The joint that carries the board. Empty means the model itself.
        board_joint: String = String::new(),
        /// The legs that stand on the board. Their places are those of the pose nearest to zero on every axis.
        legs: Vec<Leg> = Vec::new(),
        /// Whether the legs are bent after blending, to put the feet back in their places.
        pin_feet: bool = false,
        /// What only the editor needs. Exports leave it out.
        #[serde(skip_serializing_if = "is_default")]
        authoring: BlendspaceAuthoring = BlendspaceAuthoring::default(),
    }
}

impl Blendspace {
    pub(crate) fn axis(&self, name: &str) -> Option<usize> {
        self.axes.iter().position(|axis| axis.name == name)
    }

    pub(crate) fn home(&self) -> weights::Place {
        std::array::from_fn(|axis| self.axes.get(axis).map_or(0.0, Axis::home))
    }

    /// The poses that were not derived, with their places in `poses`.
    pub(crate) fn authored(&self) -> impl Iterator<Item = (usize, &BlendPose)> {
        self.poses.iter().enumerate().filter(|(_, pose)| !pose.derived)
    }

    /// The rules that span fields.
    pub(super) fn check_rules(&self, problems: &mut Vec<Problem>) {
        let mut error =
            |path: String, message: String| problems.push(Problem::error(format!("blendspace.{path}"), message));
        if !(1..=MOST_AXES).contains(&self.axes.len()) {
            return error("axes".into(), format!("there are {} axes; use 1 to {MOST_AXES}", self.axes.len()));
        }
        for (index, Axis { name, min, max, rate_of, .. }) in self.axes.iter().enumerate() {
            let is_word =
                name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
            let is_taken =
                ["time", "boost", "phase", "fidget_time"].contains(&name.as_str()) || self.axis(name) != Some(index);
            let cause = match () {
                () if !is_word => {
                    format!("{name:?} is no name for a channel; use a letter, then letters, digits and underscores")
                }
                () if is_taken => format!("the name {name:?} is taken; choose another"),
                () if *max as f32 - *min as f32 <= 1e-6 => format!("its range from {min} to {max} is empty; raise max"),
                () if !rate_of.is_empty() && self.axis(rate_of).is_none_or(|source| source == index) => {
                    format!("{rate_of:?} is not another axis")
                }
                () => continue,
            };
            error(format!("axes[{index}]"), cause);
        }
        let places: Vec<_> = self.authored().map(|(_, pose)| pose.place()).collect();
        let cells = if self.kind == LayoutKind::Grid {
            grid_lines(&places).iter().map(|values| values.len() as f64).product()
        } else {
            0.0
        };
        if places.is_empty() || places.len() > MOST_POSES {
            return error("poses".into(), format!("there are {} poses; use 1 to {MOST_POSES}", places.len()));
        } else if cells > MOST_POSES as f64 {
            error(
                "kind".into(),
                format!(
                    "these poses make a grid of {cells} cells, past the limit of {MOST_POSES}; use the scattered layout"
                ),
            );
        }
        let mut names = std::collections::HashSet::new();
        for (index, BlendPose { name, at, .. }) in self.authored() {
            let outside = at.iter().zip(&self.axes).find(|(value, axis)| !(axis.min..=axis.max).contains(value));
            let cause = match outside {
                _ if name.is_empty() || !names.insert(name) => {
                    format!("the name {name:?} is empty or taken; give each pose its own")
                }
                _ if at.len() != self.axes.len() => format!("it has {} values for {} axes", at.len(), self.axes.len()),
                Some((value, Axis { name, min, max, .. })) => {
                    format!("{value} is outside the range of {name}, {min} to {max}; move it, or widen the range")
                }
                None => continue,
            };
            error(format!("poses[{index}]"), cause);
        }
        for (values, axis) in grid_lines(&places).iter().zip(&self.axes).filter(|_| self.kind == LayoutKind::Grid) {
            if let Some(pair) =
                values.windows(2).find(|pair| f64::from(pair[1] - pair[0]) < 0.005 * (axis.max - axis.min))
            {
                let message = format!(
                    "poses at {} {} and {} make two lines of the grid; give them one value",
                    axis.name, pair[0], pair[1]
                );
                problems.push(Problem::warning("blendspace.poses", message));
            }
        }
        for (index, pose) in self.authored() {
            let is_void = |Rotation { x, y, z, w, .. }: &Rotation| [x, y, z, w] == [&0.0; 4];
            if let Some(offset) = pose.joints.iter().find(|offset| is_void(&offset.rotation)) {
                let message =
                    format!("the rotation of {:?} is all zeros, and is taken as none; set w to 1", offset.joint);
                problems.push(Problem::warning(format!("blendspace.poses[{index}]"), message));
            }
        }
        self.boost.check_rules(self, problems);
        self.fidgets.check_rules(self, problems);
    }
}

fn check_axis(space: &Blendspace, path: &str, name: &str, problems: &mut Vec<Problem>) {
    if !name.is_empty() && space.axis(name).is_none() {
        let hint = super::problem::closest_hint(name, space.axes.iter().map(|axis| axis.name.as_str()));
        problems.push(Problem::error(format!("blendspace.{path}"), format!("there is no axis {name:?}{hint}")));
    }
}

impl Boost {
    fn check_rules(&self, space: &Blendspace, problems: &mut Vec<Problem>) {
        check_axis(space, "boost.axis", &self.axis, problems);
        if let Some(axis) = space.axis(&self.axis).map(|index| &space.axes[index]) {
            let cause = match () {
                () if self.threshold >= axis.max => {
                    format!("{} goes no higher than {}, so boost may never start", axis.name, axis.max)
                }
                () if self.threshold - self.hysteresis <= axis.min => {
                    format!("{} goes no lower than {}, so boost never ends", axis.name, axis.min)
                }
                () => return,
            };
            problems.push(Problem::warning("blendspace.boost.threshold", cause));
        }
    }
}

impl Fidgets {
    fn check_rules(&self, space: &Blendspace, problems: &mut Vec<Problem>) {
        limits::FIDGETS.is_passed(self.list.len(), "blendspace.fidgets.list", problems);
        check_axis(space, "fidgets.turn_axis", &self.turn_axis, problems);
        if self.min_interval > self.max_interval {
            problems.push(Problem::error("blendspace.fidgets.max_interval", "it is below min_interval; swap the two"));
        }
        if !self.list.is_empty() && self.list.iter().all(|fidget| fidget.chance == 0.0 && !fidget.constant) {
            problems
                .push(Problem::warning("blendspace.fidgets.list", "every chance is 0, so no fidget plays; raise one"));
        }
        let mut names = std::collections::HashSet::new();
        for (index, fidget) in
            self.list.iter().enumerate().filter(|(_, fidget)| fidget.name.is_empty() || !names.insert(&fidget.name))
        {
            let message = format!("the name {:?} is empty or taken; give each fidget its own", fidget.name);
            problems.push(Problem::error(format!("blendspace.fidgets.list[{index}]"), message));
        }
    }
}
