//! The code and the guides that go into exports as they are.

use super::target::{OutFile, Target};

/// Each source's path in an export, and its text.
type Sources = &'static [(&'static str, &'static str)];

macro_rules! sources {
    ($folder:literal: $($name:literal),+) => {&[$((
        concat!("Animtune/", $folder, "/", $name, ".cs"),
        include_str!(concat!("../../engines/unity/", $folder, "/", $name, ".cs")),
    )),+]};
}

const RUNTIME: Sources = sources!("Runtime":
    "AimController", "AimRig", "AirController", "AirField", "AirPath", "AirRider", "Binder", "BlendLayout",
    "BlendTreePlan", "BlendspaceController", "BlendspaceRig", "EaseCurve", "EasingController", "FidgetScheduler",
    "Glide", "HierarchyController", "HierarchyRig", "Highlight", "Hop", "JsonValue", "Linkage",
    "LocomotionController", "LocomotionSettings", "Maths", "MotionTween", "PinnedLeg", "Preset", "PresetFile",
    "Quat", "SelfCheck", "Skeleton", "Solver", "Ticker", "Vec3");
const COMPONENTS: Sources = sources!("Unity":
    "AnimtuneAim", "AnimtuneAir", "AnimtuneBehaviour", "AnimtuneBlendspace", "AnimtuneCharacter", "AnimtuneClipBehaviour",
    "AnimtuneEasing", "AnimtuneHierarchy", "AnimtuneLocomotion", "AnimtuneRigBehaviour", "AssemblyInfo", "CharacterBones",
    "CharacterGround", "ClipKeys", "Native", "NativeAnimator", "PhysicsTicks", "SpeedMeter", "UnityAxes");
const MENU: Sources = sources!("Editor": "AnimtuneMenu");

const GODOT: Sources = &[("animtune_locomotion.gd", include_str!("../../engines/godot/animtune_locomotion.gd"))];

const C: Sources = &[
    ("animtune.h", include_str!("../../engines/c/animtune.h")),
    ("example.c", include_str!("../../engines/c/example.c")),
];

/// Godot would import each CSV as a translation, and any target may be exported into its project.
const HIDDEN_VECTORS: Sources = &[("vectors/.gdignore", "\n")];

pub(super) fn code(target: Target) -> impl Iterator<Item = OutFile> {
    let sources: &[Sources] = match target {
        Target::Unity => &[RUNTIME, COMPONENTS, MENU, HIDDEN_VECTORS],
        Target::Godot => &[GODOT, HIDDEN_VECTORS, RUNTIME],
        Target::C => &[C, HIDDEN_VECTORS],
        _ => &[HIDDEN_VECTORS],
    };
    sources.iter().copied().flatten().map(|&(path, text)| OutFile::common(path, text))
}

/// It names no preset, so that any number of them can share a folder.
pub(super) fn guide(target: Target) -> OutFile {
    let text = match target {
        Target::Json => include_str!("../../engines/guides/json.md"),
        Target::Gltf => include_str!("../../engines/guides/gltf.md"),
        Target::Unity => include_str!("../../engines/guides/unity.md"),
        Target::Godot => include_str!("../../engines/guides/godot.md"),
        Target::Unreal => include_str!("../../engines/guides/unreal.md"),
        Target::Xml => include_str!("../../engines/guides/xml.md"),
        Target::C => include_str!("../../engines/guides/c.md"),
        Target::Bevy => include_str!("../../engines/guides/bevy.md"),
    };
    let ending = include_str!("../../engines/guides/every.md");
    OutFile::common(format!("README-animtune-{target}.md"), format!("{text}\n{ending}"))
}
