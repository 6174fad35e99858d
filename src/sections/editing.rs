//! Small steps that the edits of several sections share.

use crate::{
    assets::{ModelRef, RUNNER},
    math::rounding::to_places,
    preset::{Staging, Take, Vector},
};
use glam::Vec3;

/// Hides the built-in runner's gun, for a section that does not aim.
pub(super) fn holster(staging: &mut Staging, model: &ModelRef) {
    if model.file == RUNNER {
        staging.hidden_parts = vec!["gun".to_owned()];
    }
}

/// Rounds to a millimetre, so that a drag does not fill the file with digits.
pub fn tidy(place: Vec3) -> Vector {
    let [x, y, z] = place.to_array().map(|metres| to_places(metres, 3));
    Vector { x, y, z, ..Vector::default() }
}

/// `wanted`, or that with the first number after it that makes it unlike all of `taken`.
pub fn unused_name<'a>(wanted: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}_{number}")));
    names.find(|name| taken.clone().all(|other| other != name)).unwrap_or_default()
}

pub(super) fn remove_column(take: &mut Take, column: usize) {
    take.columns.remove(column);
    for row in take.rows.iter_mut().filter(|row| column < row.len()) {
        row.remove(column);
    }
}
