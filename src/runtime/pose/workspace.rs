//! Room to sample and layer poses in.

use super::{Mixer, Pose, Skeleton};

/// It holds nothing from one stage to the next, so a character's stages share one, and it stays in the processor's cache.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    pub mixer: Mixer,
    /// A clip is sampled into this.
    pub sampled: Pose,
}

impl Workspace {
    pub fn new(skeleton: &Skeleton) -> Self {
        Self { mixer: Mixer::new(skeleton), sampled: Pose::rest(skeleton) }
    }
}
