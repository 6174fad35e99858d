//! How an editor stands a model on the ground.

use super::record::{choice, record};

choice! {
    /// The axis that a model faces in its own file.
    pub enum Facing {
        /// Read it from how the clips move.
        Auto = "auto",
        /// Along +Z, as glTF asks.
        PlusZ = "+z",
        /// Along −Z.
        MinusZ = "-z",
        /// Along +X.
        PlusX = "+x",
        /// Along −X.
        MinusX = "-x",
    }
}

choice! {
    /// The axis that points up in a BVH file, which does not say.
    #[derive(PartialOrd, Ord)]
    pub enum UpAxis {
        /// Read it from how the body stands.
        Auto = "auto",
        /// Y, as most motion capture has it.
        Y = "y",
        /// Z, as Blender writes it.
        Z = "z",
    }
}

record! {
    /// Corrections to what was guessed about a model.
    #[serde(default)]
    pub struct Staging {
        /// The length of one unit of the model's file. Zero guesses it from the model's size.
        unit_scale: f64 = 0.0 => UNIT_SCALE("Model unit", Metres, 0.0, 1000.0),
        /// The axis that the model faces in its file.
        facing: Facing = Facing::Auto,
        /// Nodes whose meshes are not drawn, such as spare props.
        hidden_parts: Vec<String> = Vec::new(),
    }
}
