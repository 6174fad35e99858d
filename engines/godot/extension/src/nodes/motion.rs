use super::emit_soon;
use crate::{
    export_files::Export,
    playing::{Playing, is_editor, retuned},
    problem::Problem,
    space::{affine, transform3d, vec2},
};
use animtune::{
    glam::Affine3A,
    preset::{Easing, SectionSettings},
    runtime::{Controller, EasingController, EasingInput, EasingOutput, MotionState},
};
use godot::{classes::notify::Node3DNotification, prelude::*};

const BOARD_MOTIONS: [&str; 4] = ["cursor", "highlight", "hop", "camera"];
/// A motion that scales its object to nothing leaves it this large, since Godot cannot invert a transform of no size.
const LEAST_SCALE: f32 = 1e-4;
/// The metadata that holds the motion's part of the node's transform, so that a duplicate can take it out.
const OFFSET: &str = "_animtune_offset";

/// Moves itself, and so its children, by one of a preset's eased motions.
///
/// The motion starts from where you have put the node. A tile is X and Z from there.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AnimtuneMotion {
    base: Base<Node3D>,
    /// The .json that animtune exported. A relative path starts from this node's scene.
    #[export(file = "*.json")]
    preset: GString,
    /// The name of one of the preset's own motions, or of the board's: `cursor`, `highlight`, `hop` or `camera`.
    #[export]
    motion: GString,
    /// For `cursor`: the tile that it follows.
    #[export]
    cursor_tile: Vector2,
    /// For `cursor` and `highlight`: whether the tile is highlighted.
    #[export]
    highlighted: bool,
    /// Plays it over and over in the editor.
    #[export]
    previews: bool,
    playing: Playing<Mover>,
    /// The `motion` that is playing.
    chosen: GString,
    shown: Option<Shown>,
    is_moving: bool,
}

/// The node's transform as it was last set, and that without the motion.
#[derive(Clone, Copy)]
struct Shown {
    transform: Transform3D,
    rest: Affine3A,
}

struct Mover {
    controller: EasingController,
    /// Its place among the board's motions, and then the named ones.
    slot: usize,
}

impl Mover {
    fn new(export: &Export, name: &str, so_far: Option<&Self>) -> Result<Self, Problem> {
        let settings = Easing::of(&export.preset)?;
        let names: Vec<&str> =
            BOARD_MOTIONS.into_iter().chain(settings.motions.iter().map(|own| own.name.as_str())).collect();
        let unknown = || Problem::NoMotion { name: name.to_owned(), known: names.join(", ") };
        let slot = names.iter().position(|own| *own == name).ok_or_else(unknown)?;
        Ok(Self { controller: retuned(so_far.map(|own| &own.controller), settings)?, slot })
    }

    fn state(&self) -> MotionState {
        let EasingOutput { cursor, highlight, hop, camera, motions, .. } = self.controller.output();
        [cursor, highlight, hop, camera].into_iter().chain(motions).nth(self.slot).copied().unwrap_or_default()
    }
}

#[godot_api]
impl AnimtuneMotion {
    /// The motion has come to rest.
    #[signal]
    fn finished();

    /// Plays a named motion to its end: from its start if it is at rest, and otherwise from where it is.
    #[func]
    fn play(&mut self) {
        self.cue(|controller, name| controller.play(name));
    }

    /// Plays a named motion back to its start, from where it is.
    #[func]
    fn reverse(&mut self) {
        self.cue(|controller, name| controller.motion_mut(name).map(|tween| tween.reverse()).is_some());
    }

    /// For `hop`: hops to a tile. For `camera`: swings to the other side once such a hop would have landed.
    #[func]
    fn move_to(&mut self, tile: Vector2) {
        let mut input = self.steady_input();
        input.move_to = Some(vec2(tile));
        self.cue(|controller, _| controller.step(&input, 0.0).hop.progress < 1.0);
    }

    /// Whether the motion is under way.
    #[func]
    fn is_playing(&self) -> bool {
        self.is_moving
    }
}

impl AnimtuneMotion {
    fn follow_preset(&mut self) {
        if self.chosen != self.motion {
            self.chosen = self.motion.clone();
            self.playing.start_again();
        }
        let node = self.base().clone();
        let compile = |export: &Export, so_far: Option<&Mover>| Mover::new(export, &self.motion.to_string(), so_far);
        self.playing.follow(&self.preset, &node.upcast(), compile);
    }

    fn steady_input(&self) -> EasingInput {
        EasingInput::new(vec2(self.cursor_tile), self.highlighted)
    }

    /// `start` gives whether it started anything.
    fn cue(&mut self, start: impl FnOnce(&mut EasingController, &str) -> bool) {
        self.follow_preset();
        if let Some(mover) = &mut self.playing.player {
            self.is_moving |= start(&mut mover.controller, &self.motion.to_string());
        }
    }

    /// Starts the motion anew, whichever kind it is.
    fn preview_again(&mut self) {
        let Some(mover) = &self.playing.player else { return };
        let is_home = mover.controller.output().hop.position.z < 0.5;
        self.play();
        self.move_to(Vector2::new(0.0, f32::from(is_home)));
    }

    /// The node's transform without the motion. The game may have moved the node since the last frame.
    fn rest(&self) -> Affine3A {
        let node = self.base();
        let transform = node.get_transform();
        if let Some(shown) = self.shown.filter(|shown| shown.transform == transform) {
            return shown.rest;
        }
        let offset = if node.has_meta(OFFSET) { node.get_meta(OFFSET).try_to().ok() } else { None };
        affine(transform) * offset.map_or(Affine3A::IDENTITY, affine).inverse()
    }

    fn show_offset(&mut self, offset: Affine3A) {
        let rest = self.rest();
        let transform = transform3d(rest * offset);
        if self.shown.replace(Shown { transform, rest }).is_none_or(|before| before.transform != transform) {
            self.base_mut().set_transform(transform);
            self.base_mut().set_meta(OFFSET, &transform3d(offset).to_variant());
        }
    }

    fn put_at_rest(&mut self) {
        if self.shown.is_some() {
            self.show_offset(Affine3A::IDENTITY);
            self.base_mut().remove_meta(OFFSET);
            self.shown = None;
        }
    }
}

#[godot_api]
impl INode3D for AnimtuneMotion {
    fn process(&mut self, delta: f32) {
        self.follow_preset();
        if is_editor() && !self.previews {
            return self.put_at_rest();
        } else if is_editor() && !self.is_moving {
            self.preview_again();
        }
        let input = self.steady_input();
        let Some(mover) = &mut self.playing.player else { return };
        let is_hopping = mover.controller.step(&input, delta).hop.progress < 1.0;
        let mut state = mover.state();
        // The camera waits for the piece, and a named motion may wait for its delay.
        let is_waiting =
            mover.controller.motion(&self.motion.to_string()).map_or(is_hopping, |tween| tween.is_playing());
        state.scale = state.scale.map(|own| if own.abs() < LEAST_SCALE { LEAST_SCALE } else { own });
        self.show_offset(state.transform().matrix());
        let is_moving = is_waiting || state.progress < 1.0;
        if std::mem::replace(&mut self.is_moving, is_moving) && !is_moving {
            emit_soon(&mut self.base_mut(), "finished", &[]);
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::EDITOR_PRE_SAVE {
            self.put_at_rest();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.playing.warnings()
    }
}
