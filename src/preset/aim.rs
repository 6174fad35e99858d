//! The `aim` section: a sweep that is scrubbed by the angle to a target.

use super::{
    ClipPose, Layer, Problem, Shared, Staging, Take, UpAxis, Vector, Workshop, limits,
    record::{choice, is_default, record},
};
use glam::Vec3;

const MOST_FRAMES: f64 = 1e6;

choice! {
    /// What a sweep is made of.
    pub enum SweepKind {
        /// One clip that goes through the whole arc.
        Clip = "clip",
        /// Three or more single poses, spread evenly over frames 0 to 360.
        Poses = "poses",
    }
}

choice! {
    /// How an angle becomes a frame.
    pub enum AimMapping {
        /// Evenly from the first frame to the last, which is right only if the sweep turns at a constant rate.
        Linear = "linear",
        /// Through the table that was measured from the barrel.
        Calibrated = "calibrated",
    }
}

record! {
    /// A row of the table from angle to frame.
    pub struct AimPoint {
        /// The barrel's angle from straight up.
        degrees: f64 = 0.0 => DEGREES("Angle", Degrees, -3600.0, 3600.0),
        /// The frame of the sweep that has this angle.
        frame: f64 = 0.0 => FRAME("Frame", Frames, 0.0, MOST_FRAMES),
    }
}

record! {
    /// Where the barrel ends, and which way it points.
    #[serde(default)]
    pub struct Muzzle {
        /// The joint that carries the gun.
        joint: String = String::new(),
        /// The barrel's end, in the joint's own space and units.
        offset: Vector = Vector::default(),
        /// The way that the barrel points, in the joint's own space.
        direction: Vector = Vec3::Z.into(),
    }
}

record! {
    /// What only the aim editor needs.
    #[serde(default)]
    pub struct AimAuthoring {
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
        /// Recorded input.
        take: Shared<Take> = Shared::default(),
    }
}

record! {
    /// Aims a character's upper body by scrubbing a sweep, and fires exactly at the target.
    #[serde(default)]
    pub struct Aim {
        /// What the sweep is made of.
        kind: SweepKind = SweepKind::Clip,
        /// The sweep, where it is a clip.
        clip: String = String::new(),
        /// The frame rate that the sweep clip's frames are counted at.
        clip_fps: f64 = 30.0 => CLIP_FPS("Clip frame rate", FramesPerSecond, 1.0, 1000.0),
        /// The sweep, where it is made of poses.
        poses: Vec<ClipPose> = Vec::new(),
        /// The first frame of the sweep that is used.
        first_frame: f64 = 0.0 => FIRST_FRAME("First frame", Frames, 0.0, MOST_FRAMES),
        /// The last frame of the sweep that is used.
        last_frame: f64 = 360.0 => LAST_FRAME("Last frame", Frames, 0.0, MOST_FRAMES),
        /// The top of the arc, from straight up. The character aims no higher.
        arc_from: f64 = 0.0 => ARC_FROM("Arc from", Degrees, 0.0, 180.0),
        /// The bottom of the arc, from straight up. The character aims no lower.
        arc_to: f64 = 180.0 => ARC_TO("Arc to", Degrees, 0.0, 180.0),
        /// Whether the sweep runs from down to up.
        reversed: bool = false,
        /// How an angle becomes a frame.
        mapping: AimMapping = AimMapping::Linear,
        /// The barrel's measured angles, in rising order. Two rows with one angle skip frames that turn back.
        table: Vec<AimPoint> = Vec::new(),
        /// Where the barrel ends, and which way it points.
        muzzle: Muzzle = Muzzle::default(),
        /// The joint that aim is taken from.
        head_joint: String = String::new(),
        /// How far from the head a shot starts.
        gun_length: f64 = 0.7 => GUN_LENGTH("Gun length", Metres, 0.0, 100.0),
        /// The play plane's distance from the origin. Unturned, the plane is x = this.
        plane_offset: f64 = 0.0 => PLANE_OFFSET("Plane offset", Metres, -10_000.0, 10_000.0),
        /// The play plane's turn about the up axis. At 0 the character faces along Z, and at 90 along X.
        plane_yaw: f64 = 0.0 => PLANE_YAW("Plane turn", Degrees, -180.0, 180.0),
        /// How far behind the target must pass before the character turns, so that it does not flicker overhead.
        flip_margin: f64 = 4.0 => FLIP_MARGIN("Flip margin", Degrees, 0.0, 45.0),
        /// What is left of a turn halves in this time. Zero snaps round.
        turn_half_life: f64 = 0.025 => TURN_HALF_LIFE("Turn half-life", Seconds, 0.0, 2.0),
        /// A stick that is pushed less than this keeps the last aim.
        dead_zone: f64 = 0.25 => DEAD_ZONE("Dead zone", Plain, 0.0, 0.95),
        /// The base clip while standing.
        idle_clip: String = String::new(),
        /// The base clip while moving. It plays backward when the character backs away.
        move_clip: String = String::new(),
        /// How far one cycle of the moving clip carries the character.
        stride: f64 = 2.0 => STRIDE("Stride", Metres, 0.001, 1000.0),
        /// The base clip in the air, which is stretched over the jump.
        jump_clip: String = String::new(),
        /// How high a jump goes.
        jump_height: f64 = 0.7 => JUMP_HEIGHT("Jump height", Metres, 0.0, 100.0),
        /// How long a jump lasts.
        jump_seconds: f64 = 0.7 => JUMP_SECONDS("Jump time", Seconds, 0.05, 10.0),
        /// When the base clip changes, the old one's weight halves in this time. Zero cuts.
        fade_half_life: f64 = 0.05 => FADE_HALF_LIFE("Fade half-life", Seconds, 0.0, 2.0),
        /// What is laid over the base clips, from the bottom up.
        layers: Vec<Layer> = Vec::new(),
        /// What only the editor needs. Exports leave it out.
        #[serde(skip_serializing_if = "is_default")]
        authoring: AimAuthoring = AimAuthoring::default(),
    }
}

impl Aim {
    /// The frame of the last pose, in a sweep of poses.
    pub(crate) const POSE_FRAMES: f32 = 360.0;

    #[cfg(feature = "tools")]
    pub(crate) fn has_sweep(&self) -> bool {
        self.layers.iter().any(|layer| layer.clip.is_empty())
            && if self.kind == SweepKind::Clip { !self.clip.is_empty() } else { self.poses.len() >= 3 }
    }

    /// The rules that span fields.
    pub(super) fn check_rules(&self, problems: &mut Vec<Problem>) {
        limits::LAYERS.is_passed(self.layers.len() + self.poses.len(), "aim", problems);
        let mut error = |path: &str, message: &str| problems.push(Problem::error(format!("aim.{path}"), message));
        if self.first_frame >= self.last_frame {
            error("last_frame", "it must come after first_frame; for a sweep from down to up, set reversed");
        }
        if self.arc_from >= self.arc_to {
            error("arc_to", "it must be greater than arc_from; for a sweep from down to up, set reversed");
        }
        if let Some(index) = self.table.windows(2).position(|pair| pair[1].degrees < pair[0].degrees) {
            error(&format!("table[{}]", index + 1), "its angle is below the one before it; calibrate again");
        }
        if self.muzzle.direction.to_vec3().try_normalize().is_none() {
            error("muzzle.direction", "it has no length; point it along the barrel");
        }
        let mut warn = |path: &str, message: &str| problems.push(Problem::warning(format!("aim.{path}"), message));
        match self.kind {
            SweepKind::Clip if self.clip.is_empty() => {
                warn("clip", "there is no sweep; choose the clip that aims from up to down")
            }
            SweepKind::Poses if self.poses.len() < 3 => {
                warn("poses", "a sweep needs three poses or more: up, level and down")
            }
            _ => {}
        }
        if self.mapping == AimMapping::Calibrated && self.table.is_empty() {
            warn("table", "there is no table yet, so the linear mapping is used; calibrate");
        }
        if self.mapping == AimMapping::Calibrated
            && self.table.iter().any(|row| !(self.first_frame - 0.01..=self.last_frame + 0.01).contains(&row.frame))
        {
            warn("table", "the table has frames outside the range, which are clamped; calibrate again");
        }
        for (index, layer) in self.layers.iter().enumerate() {
            let mut joints = std::collections::HashSet::new();
            if let Some(repeat) = layer.mask.iter().position(|entry| !joints.insert(&entry.joint)) {
                warn(
                    &format!("layers[{index}].mask[{repeat}]"),
                    "this joint is listed twice, and the last weight counts",
                );
            }
        }
        if !self.layers.iter().any(|layer| {
            layer.clip.is_empty() && layer.weight > 0.0 && layer.mask.iter().any(|joint| joint.weight > 0.0)
        }) {
            warn("layers", "no layer shows the sweep; give one the upper body as its mask");
        }
    }
}
