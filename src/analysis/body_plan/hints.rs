//! What a joint's name, or VRM's humanoid table, says that it is. Names often mislead, so they only tip the balance.

use crate::import::model::Model;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Hips,
    Spine,
    Neck,
    Head,
    Collar,
    UpperArm,
    Forearm,
    Hand,
    Thumb,
    Finger,
    Thigh,
    Shin,
    Foot,
    Toe,
}

/// The first part that has one of its words in a name is the one. A word after `=` must be the whole name.
const PART_WORDS: [(Part, &[&str]); 14] = [
    (Part::Toe, &["toe", "=ball"]),
    (Part::Foot, &["foot", "ankle"]),
    (Part::Thumb, &["thumb"]),
    (Part::Finger, &["finger", "index", "middle", "ring", "pinky", "little"]),
    (Part::Hand, &["hand", "wrist"]),
    (Part::Forearm, &["forearm", "lowerarm", "armlower", "elbow", "radius"]),
    (Part::UpperArm, &["upperarm", "armupper", "humerus", "=arm"]),
    (Part::Collar, &["clavicle", "collar", "shoulder"]),
    (Part::Thigh, &["thigh", "upleg", "upperleg", "legupper", "femur"]),
    (Part::Shin, &["shin", "calf", "lowerleg", "leglower", "knee", "tibia", "=leg"]),
    (Part::Head, &["=head"]),
    (Part::Neck, &["neck"]),
    (Part::Spine, &["spine", "chest", "abdomen", "torso"]),
    (Part::Hips, &["=hips", "=hip", "=pelvis"]),
];

/// A joint with one of these words is no part of the body's own chain.
const HELPER_WORDS: [&str; 10] = ["twist", "roll", "ik", "pole", "ctrl", "control", "target", "end", "leaf", "nub"];

/// These say which tool made the rig.
const MAKER_WORDS: [&str; 8] = ["mixamorig", "def", "bip", "j", "b", "c", "cc", "base"];

#[derive(Clone, Copy, Debug, Default)]
pub struct Hint {
    pub part: Option<Part>,
    pub side: Option<Side>,
}

pub struct Hints {
    by_joint: Vec<Hint>,
    /// Whether they come from VRM's table, which is a statement and no guess.
    pub are_stated: bool,
}

impl Hints {
    pub fn of(model: &Model) -> Self {
        let joints = model.skeleton.joints();
        let table = model.source.as_ref().map(|source| humanoid_table(&source.json)).unwrap_or_default();
        if table.is_empty() {
            return Self { by_joint: joints.iter().map(|joint| hint_in(&joint.name)).collect(), are_stated: false };
        }
        let mut by_joint = vec![Hint::default(); joints.len()];
        for (bone, node) in table {
            if let Some(hint) = by_joint.get_mut(node) {
                *hint = hint_in(bone);
            }
        }
        Self { by_joint, are_stated: true }
    }

    pub fn is(&self, joint: usize, part: Part) -> bool {
        self.by_joint[joint].part == Some(part)
    }

    pub fn side(&self, joint: usize) -> Option<Side> {
        self.by_joint[joint].side
    }

    /// The joints that are said to be this part, on this side.
    pub fn all(&self, part: Part, side: Option<Side>) -> impl Iterator<Item = usize> {
        (0..self.by_joint.len()).filter(move |&joint| self.is(joint, part) && self.side(joint) == side)
    }
}

/// Each humanoid bone's name with its node, from VRM 1.0, a VRM animation or VRM 0.x.
fn humanoid_table(json: &Value) -> Vec<(&str, usize)> {
    let node_of = |bone: &Value| usize::try_from(bone["node"].as_u64()?).ok();
    let mut table = Vec::new();
    for extension in ["VRMC_vrm", "VRMC_vrm_animation", "VRM"] {
        match &json["extensions"][extension]["humanoid"]["humanBones"] {
            Value::Object(bones) => {
                table.extend(bones.iter().filter_map(|(name, bone)| Some((name.as_str(), node_of(bone)?))));
            }
            Value::Array(bones) => {
                table.extend(bones.iter().filter_map(|bone| bone["bone"].as_str().zip(node_of(bone))))
            }
            _ => {}
        }
    }
    table
}

fn hint_in(name: &str) -> Hint {
    let mut side = None;
    let mut rest = String::new();
    for word in words_of(name) {
        match word.as_str() {
            "l" | "left" => side = Some(Side::Left),
            "r" | "right" => side = Some(Side::Right),
            helper if HELPER_WORDS.contains(&helper) => return Hint::default(),
            maker if MAKER_WORDS.contains(&maker) => {}
            other => rest += other,
        }
    }
    let is_in_name = |word: &&str| word.strip_prefix('=').map_or_else(|| rest.contains(word), |whole| rest == whole);
    let part = PART_WORDS.iter().find(|(_, words)| words.iter().any(is_in_name)).map(|&(part, _)| part);
    Hint { part, side }
}

/// In lower case, without the namespace: `rig:LeftUpLeg_01` gives left, up and leg.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_small_letter = false;
    for letter in name.rsplit([':', '|']).next().unwrap_or(name).chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && after_small_letter) {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.extend(letter.to_lowercase());
        }
        after_small_letter = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
