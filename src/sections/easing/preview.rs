//! A game on the easing editor's board. Its rules are only enough to show every motion: a side picks one of its pieces,
//! and moves it to a free tile nearby.

use crate::{
    assets::Asset,
    playback::{Performer, Tunable, script::Script},
    preset::{Easing, PresetError},
    runtime::{
        AnyController, Controller, EasingController, Highlight, MotionState,
        easing::{board::Cursor, cell},
        pose::Pose,
    },
};
use glam::{Vec2, Vec3};

/// The frame rates at which the cursor is compared.
pub const RIVAL_RATES: [f64; 2] = [30.0, 144.0];

/// How many tiles a piece may go, along either axis.
const STRIDE: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub side: u8,
    pub tile: Vec2,
    yaw: f32,
}

/// The cursor, as a game at another frame rate would play it.
#[derive(Clone, Copy, Default)]
struct Rival {
    cursor: Cursor,
    /// The time since its last frame.
    seconds_owed: f64,
}

#[derive(Clone)]
pub struct BoardGame {
    controller: EasingController,
    /// How many tiles wide it is.
    pub width: u8,
    pub pieces: Vec<Piece>,
    /// The piece that the controller's hop stands for.
    pub hopping: Option<usize>,
    /// Whether that piece is picked, and has yet to move.
    is_held: bool,
    /// One for each of [`Self::tiles`].
    pub highlights: Vec<Highlight>,
    /// One for each of [`RIVAL_RATES`].
    rivals: [Rival; 2],
    pub cursor_target: Vec2,
    pub seconds_on_tile: f64,
}

pub fn width_of(section: &Easing) -> u8 {
    use crate::preset::EasingAuthoring;
    section.authoring.tiles.clamp(EasingAuthoring::TILES.min, EasingAuthoring::TILES.max).round() as u8
}

/// Every tile of a board, row by row.
pub fn tiles(width: u8) -> impl Iterator<Item = Vec2> + Clone {
    let line = move || (0..width).map(move |index| f32::from(index) - f32::from(width - 1) / 2.0);
    line().flat_map(move |z| line().map(move |x| Vec2::new(x, z)))
}

/// Whether the first piece that the take picks is one that this board starts with.
pub fn take_fits(section: &Easing) -> bool {
    let Ok(table) = BoardGame::new(&(section.without_authoring(), width_of(section))) else { return true };
    let script = Script::bind(&section.authoring.take, &table.controller.input_channels());
    let first = script.rows.iter().find_map(|row| table.controller.input_from(&row.cells).select);
    first.is_none_or(|tile| table.piece_on(tile).is_some())
}

impl BoardGame {
    pub fn controller(&self) -> &EasingController {
        &self.controller
    }

    pub fn tiles(&self) -> impl Iterator<Item = Vec2> + Clone + use<> {
        tiles(self.width)
    }

    fn piece_on(&self, tile: Vec2) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.tile.distance(tile) < 0.25)
    }

    /// The piece that is picked, and has yet to move.
    pub fn held(&self) -> Option<Piece> {
        self.hopping.filter(|_| self.is_held).map(|piece| self.pieces[piece])
    }

    pub fn can_select(&self, tile: Vec2) -> bool {
        let is_own = |piece: usize| self.pieces[piece].side == self.controller.output().side;
        self.piece_on(tile).is_some_and(is_own) && !self.controller.hop().is_in_the_air()
    }

    /// A piece in the air can be sent on to any free tile.
    pub fn can_move_to(&self, tile: Vec2) -> bool {
        let is_near = self.held().is_some_and(|piece| (piece.tile - tile).abs().max_element() <= STRIDE);
        self.piece_on(tile).is_none() && (is_near || self.controller.hop().is_in_the_air())
    }

    pub fn is_highlighted(&self, tile: Vec2) -> bool {
        if self.is_held { self.can_move_to(tile) } else { self.can_select(tile) }
    }

    pub fn state_of(&self, piece: usize) -> MotionState {
        let Piece { tile, yaw, .. } = self.pieces[piece];
        match self.hopping == Some(piece) {
            true => self.controller.output().hop,
            false => MotionState {
                position: Vec3::new(tile.x, 0.0, tile.y),
                degrees: Vec3::Y * yaw,
                ..MotionState::default()
            },
        }
    }

    /// The cursor as a game at each of [`RIVAL_RATES`] would show it.
    pub fn rivals(&self) -> [MotionState; 2] {
        self.rivals.map(|rival| rival.cursor.state())
    }
}

impl Tunable for BoardGame {
    /// The section without its authoring, and the board's width.
    type Setup = (Easing, u8);

    fn new(&(ref section, width): &Self::Setup) -> Result<Self, PresetError> {
        let (controller, edge) = (EasingController::new(section)?, f32::from(width - 1) / 2.0);
        // The first side starts nearest to the camera, and each faces the other.
        let piece =
            |tile: Vec2| Piece { side: u8::from(tile.y < 0.0), tile, yaw: if tile.y < 0.0 { 0.0 } else { 180.0 } };
        Ok(Self {
            width,
            pieces: tiles(width).filter(|tile| tile.y.abs() == edge).map(piece).collect(),
            hopping: None,
            is_held: false,
            highlights: tiles(width).map(|_| controller.highlight()).collect(),
            rivals: Default::default(),
            cursor_target: Vec2::ZERO,
            seconds_on_tile: 0.0,
            controller,
        })
    }

    fn retune(&mut self, setup: &Self::Setup) -> Result<(), PresetError> {
        if setup.1 != self.width {
            return Self::new(setup).map(|table| *self = table);
        }
        self.controller.retune(&setup.0)?;
        let fresh = self.controller.highlight();
        for highlight in &mut self.highlights {
            *highlight = fresh.resumed(Some(highlight));
        }
        Ok(())
    }
}

impl Performer for BoardGame {
    fn any_controller(&self) -> &dyn AnyController {
        &self.controller
    }

    fn advance(&mut self, cells: &mut [Option<f32>], dt: f32) {
        if let Some(tile) = self.controller.input_from(cells).select {
            self.hopping = self.piece_on(tile);
            self.is_held = self.hopping.is_some();
            cells[cell::SELECT_YAW] = cells[cell::SELECT_YAW].or(self.held().map(|piece| piece.yaw));
        }
        let (input, side) = (self.controller.input_from(cells), self.controller.output().side);
        self.controller.step(&input, dt);
        let (tile, yaw) = super::inspect::hop_goal(self.controller.hop());
        if input.move_to.is_some() {
            // A take may move a piece that it never picked from the board.
            if self.hopping.is_none() {
                self.hopping = Some(self.pieces.len());
                self.pieces.push(Piece { side, tile, yaw });
            }
            self.is_held = false;
        }
        if let Some(piece) = self.hopping {
            self.pieces[piece].tile = tile;
            self.pieces[piece].yaw = yaw;
        }
        for (index, tile) in self.tiles().enumerate() {
            let is_shown = self.is_highlighted(tile);
            self.highlights[index].step(is_shown, dt);
        }
        for (Rival { cursor, seconds_owed }, rate) in self.rivals.iter_mut().zip(RIVAL_RATES) {
            cursor.step(&self.controller.follow, input.cursor_target, input.highlighted, 0.0);
            let frames = (*seconds_owed + f64::from(dt.min(1.0))) * rate;
            for _ in 0..frames as u32 {
                cursor.step(&self.controller.follow, input.cursor_target, input.highlighted, rate.recip() as f32);
            }
            *seconds_owed = frames.fract() / rate;
        }
        self.seconds_on_tile =
            if input.cursor_target == self.cursor_target { self.seconds_on_tile + f64::from(dt) } else { 0.0 };
        self.cursor_target = input.cursor_target;
    }

    /// For a model from [`super::props::assemble`], whose last nodes are the motions'.
    fn pose(&self, character: &Asset) -> Pose {
        let (output, skeleton) = (self.controller.output(), &character.model.skeleton);
        let states: Vec<_> = [&output.cursor, &output.highlight, &output.hop, &output.camera]
            .into_iter()
            .chain(&output.motions)
            .collect();
        let mut pose = Pose::rest(skeleton);
        for (node, state) in (0..skeleton.joints().len()).rev().zip(states.into_iter().rev()) {
            pose.set_local(node, state.transform());
        }
        pose
    }
}
