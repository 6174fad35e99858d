//! The easing example: four moves on the board, and a door, a pickup and a menu.

use crate::examples::{preset, take};
use animtune::{
    preset::{Easing, Preset, PropKind},
    sections::easing::edits::add_motion,
};

const COLUMNS: [&str; 11] = [
    "time",
    "cursor_target_x",
    "cursor_target_z",
    "highlighted",
    "move_x",
    "move_z",
    "select_x",
    "select_z",
    "play.door",
    "play.pickup",
    "play.menu",
];

/// What the hand does, on the tile that it is over.
#[derive(Clone, Copy)]
enum Step {
    /// It goes to a tile, which may be highlighted.
    Hover([f64; 2], bool),
    Select,
    Move,
    /// It plays the three named motions, forward or back.
    Play(f64),
}

/// A diagonal hop, a straight one in reply, one that is sent elsewhere in the air, and a last that brings the camera home.
pub fn easing() -> Preset {
    use Step::*;
    let steps = [
        (0.3, Hover([-1.0, 1.0], false)),
        (0.4, Play(1.0)),
        (0.6, Hover([-1.0, 2.0], true)),
        (1.2, Select),
        (1.6, Hover([0.0, 1.0], true)),
        (1.9, Hover([1.0, 0.0], true)),
        (2.4, Move),
        (2.6, Play(-1.0)),
        (4.7, Hover([-2.0, -2.0], true)),
        (5.1, Select),
        (5.2, Play(1.0)),
        (5.6, Hover([-2.0, 0.0], true)),
        (5.7, Play(-1.0)),
        (6.1, Move),
        (8.4, Hover([2.0, 2.0], true)),
        (8.8, Select),
        (9.2, Hover([0.0, 1.0], true)),
        (9.6, Move),
        (9.75, Hover([0.0, -1.0], false)),
        (9.9, Move),
        (11.9, Hover([1.0, -2.0], true)),
        (12.3, Select),
        (12.7, Hover([2.0, -1.0], true)),
        (13.1, Move),
        (15.4, Hover([0.0, 0.0], false)),
    ];
    let (mut tile, mut is_lit, mut rows) = ([0.0; 2], false, Vec::new());
    let mut row = |time: f64, tile: [f64; 2], is_lit: bool, events: (usize, &[f64])| {
        let mut cells = vec![Some(time), Some(tile[0]), Some(tile[1]), Some(is_lit.into())];
        cells.resize(COLUMNS.len(), None);
        cells[events.0..].iter_mut().zip(events.1).for_each(|(cell, &value)| *cell = Some(value));
        rows.push(cells);
    };
    row(0.0, tile, is_lit, (0, &[]));
    for (time, step) in steps {
        match step {
            Hover(next, is_next_lit) => {
                row(time, tile, is_lit, (0, &[]));
                (tile, is_lit) = (next, is_next_lit);
                row(time, tile, is_lit, (0, &[]));
            }
            Select | Move => {
                is_lit = false;
                row(time, tile, is_lit, (if matches!(step, Move) { 4 } else { 6 }, &tile));
            }
            Play(way) => row(time, tile, is_lit, (8, &[way; 3])),
        }
    }
    row(16.0, tile, is_lit, (0, &[]));
    let mut section = Easing::default();
    for prop in [PropKind::Door, PropKind::Gem, PropKind::Panel] {
        add_motion(&mut section, prop);
    }
    section.authoring.take = take(&COLUMNS, rows).into();
    let mut preset = preset("Board game");
    preset.easing = Some(section);
    preset
}
