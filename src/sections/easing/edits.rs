//! Changes to an easing section: its classic forms, and its named motions.

use super::preview::width_of;
use crate::{
    math::rounding::to_places,
    preset::{Curve, CurveKind, Easing, Motion, MotionChannel, Prop, PropKind, Property, easing::BOARD_MOTIONS},
    sections::editing::unused_name,
};
use glam::Vec3;

/// The section with the printed ease, follow, hop and rock.
pub fn classic(section: &Easing) -> Easing {
    let mut section = section.clone();
    (section.cursor.classic, section.hop.classic_rock) = (true, true);
    (section.highlight.pop.kind, section.hop.turn.kind) = (CurveKind::ClassicExpo, CurveKind::ClassicExpo);
    (section.hop.lift.kind, section.hop.rock.kind) = (CurveKind::ClassicHop, CurveKind::OutSine);
    section
}

/// Changes the board's width, and moves the camera so that it sees as much of it as before.
pub fn set_tiles(section: &mut Easing, tiles: f64) {
    let factor = tiles / f64::from(width_of(section));
    for length in [&mut section.camera.distance, &mut section.camera.height] {
        *length = to_places(*length * factor, 3);
    }
    section.authoring.tiles = tiles;
}

fn channel(kind: Property, [from, to]: [[f32; 3]; 2], [delay, seconds]: [f64; 2], curve: CurveKind) -> MotionChannel {
    let [from, to] = [from, to].map(|end| Vec3::from(end).into());
    MotionChannel { kind, from, to, delay, seconds, curve: Curve::from(curve), ..MotionChannel::default() }
}

/// A channel that visibly does something.
pub fn usual_channel(kind: Property) -> MotionChannel {
    let ends = match kind {
        Property::Position => [[0.0; 3], [1.0, 0.0, 0.0]],
        Property::Rotation => [[0.0; 3], [0.0, 90.0, 0.0]],
        Property::Scale => [[1.0; 3], [1.5; 3]],
    };
    let usual = MotionChannel::default();
    channel(kind, ends, [usual.delay, usual.seconds], usual.curve.kind)
}

fn free_name(section: &Easing, wanted: &str) -> String {
    unused_name(wanted, section.motions.iter().map(|motion| motion.name.as_str()).chain(BOARD_MOTIONS))
}

/// Adds a motion that suits a prop, and gives its index.
pub fn add_motion(section: &mut Easing, prop: PropKind) -> usize {
    use {CurveKind::*, Property::*};
    let (name, channels) = match prop {
        PropKind::Piece => ("motion", vec![usual_channel(Position)]),
        PropKind::Door => ("door", vec![channel(Rotation, [[0.0; 3], [0.0, 100.0, 0.0]], [0.0, 1.1], CubicBezier)]),
        PropKind::Gem => (
            "pickup",
            vec![
                channel(Position, [[0.0, 0.4, 0.0], [0.0, 1.8, 0.0]], [0.0, 0.7], OutCubic),
                channel(Rotation, [[0.0; 3], [0.0, 540.0, 0.0]], [0.0, 0.95], OutQuad),
                channel(Scale, [[1.0; 3], [0.0; 3]], [0.55, 0.4], InBack),
            ],
        ),
        PropKind::Panel => (
            "menu",
            vec![
                channel(Position, [[-2.0, 1.1, 0.0], [0.0, 1.1, 0.0]], [0.0, 0.9], Spring),
                channel(Scale, [[0.3; 3], [1.0; 3]], [0.05, 0.4], OutBack),
            ],
        ),
    };
    let name = free_name(section, name);
    set_prop(section, &name, prop);
    section.motions.push(Motion { name, channels, ..Motion::default() });
    section.motions.len() - 1
}

/// A section with one motion, and no board.
pub fn of_one_motion(prop: PropKind) -> Easing {
    let mut section = Easing::default();
    section.authoring.hides_board = true;
    add_motion(&mut section, prop);
    section
}

pub fn set_prop(section: &mut Easing, motion: &str, kind: PropKind) {
    section.authoring.props.retain(|prop| prop.motion != motion);
    let prop = Prop { motion: motion.to_owned(), kind, ..Prop::default() };
    section.authoring.props.extend((kind != PropKind::default()).then_some(prop));
}

/// The take's column that plays a motion.
pub fn column_of(section: &Easing, motion: &str) -> Option<usize> {
    section.authoring.take.columns.iter().position(|column| column.strip_prefix("play.") == Some(motion))
}

/// Renames a motion, in the take too. A name that is taken gets a number.
pub fn rename(section: &mut Easing, motion: usize, wanted: &str) {
    let old = std::mem::take(&mut section.motions[motion].name);
    let new = free_name(section, wanted);
    for prop in section.authoring.props.iter_mut().filter(|prop| prop.motion == old) {
        prop.motion.clone_from(&new);
    }
    if let Some(column) = column_of(section, &old) {
        section.authoring.take.edit().columns[column] = format!("play.{new}");
    }
    section.motions[motion].name = new;
}

/// Removes a motion, and its cues in the take.
pub fn remove(section: &mut Easing, motion: usize) {
    let name = section.motions.remove(motion).name;
    set_prop(section, &name, PropKind::default());
    if let Some(column) = column_of(section, &name) {
        crate::sections::editing::remove_column(section.authoring.take.edit(), column);
    }
}
