//! Clips laid over one another through masks.

use super::record::{HUGE, choice, record};

choice! {
    /// How a layer combines with what is under it.
    pub enum LayerMode {
        /// The layer's pose takes the place of what is under it.
        Override = "override",
        /// The layer's difference from a reference pose is added to what is under it.
        Additive = "additive",
    }
}

record! {
    /// One moment of a clip.
    #[serde(default)]
    pub struct ClipPose {
        /// The clip. Empty means the rest pose.
        clip: String = String::new(),
        /// The moment, from the clip's first key.
        time: f64 = 0.0 => TIME("Time", Seconds, 0.0, HUGE),
    }
}

record! {
    /// A joint's share in a mask.
    pub struct JointWeight {
        /// The joint's name.
        joint: String = String::new(),
        /// How much of the layer this joint takes: 0 is none, and 1 is all.
        weight: f64 = 1.0 => WEIGHT("Joint weight", Plain, 0.0, 1.0),
    }
}

record! {
    /// A pose laid over some of a character's joints.
    #[serde(default)]
    pub struct Layer {
        /// A clip that loops on this layer. Empty means the aim sweep.
        clip: String = String::new(),
        /// Whether the layer replaces what is under it, or adds to it.
        mode: LayerMode = LayerMode::Override,
        /// What an additive layer is measured against.
        reference: ClipPose = ClipPose::default(),
        /// Whether rotations are blended in model space, so that the hips' sway does not swing the masked joints.
        model_space: bool = false,
        /// How much of the whole layer shows.
        weight: f64 = 1.0 => WEIGHT("Layer weight", Plain, 0.0, 1.0),
        /// The joints that the layer acts on. A joint that is not listed has weight 0.
        mask: Vec<JointWeight> = Vec::new(),
    }
}
