//! Reads the velocity and the animation speed from a row's cells.

use super::{
    columns::{Columns, Place},
    error::{CellError, LogTable, RowError},
    units::{self, VelocityUnit},
};
use crate::{
    import::{
        Decimal,
        number::{self, NumberError},
        table::Row,
        vector::{self, Style, Vector},
    },
    preset::{RateUnit, record::HUGE},
};
use std::fmt::Display;

pub(super) enum Velocity {
    Signed(f64),
    Vector(Vector),
}

/// What a row says, in the log's units.
pub(super) struct RowValues {
    pub velocity: Velocity,
    pub rate: f64,
    pub has_percent_sign: bool,
}

/// A column's unit: its header's, or else the first that its cells state.
pub(super) struct ColumnUnit<U> {
    pub unit: Option<U>,
    unit_of: fn(&str) -> Option<U>,
    /// The last text after a number that was found to be that unit.
    spelling: String,
}

impl<U: Copy + PartialEq + Display> ColumnUnit<U> {
    fn new(name: Option<&String>, unit_of: fn(&str) -> Option<U>) -> Self {
        Self { unit: name.and_then(|name| unit_of(name)), unit_of, spelling: String::new() }
    }

    /// Refuses a `suffix` of `cell` that is not the column's unit.
    fn check(&mut self, suffix: &str, cell: &str) -> Result<(), CellError> {
        // A float literal's `f` is no unit.
        if suffix.is_empty() || suffix == "f" || suffix == self.spelling {
            return Ok(());
        }
        let unit = (self.unit_of)(suffix.trim_end_matches('.'));
        let unit = unit.ok_or_else(|| CellError::UnknownUnit { cell: cell.to_owned() })?;
        let expected = *self.unit.get_or_insert(unit);
        if unit != expected {
            return Err(CellError::OtherUnit { cell: cell.to_owned(), expected: expected.to_string() });
        }
        suffix.clone_into(&mut self.spelling);
        Ok(())
    }

    fn read(&mut self, cell: &str, decimal: Decimal) -> Result<f64, CellError> {
        let (value, suffix) = number::read(cell, decimal)?;
        self.check(suffix, cell)?;
        Ok(value)
    }
}

pub(super) struct CellReader {
    velocity: Place,
    rate: usize,
    decimal: Decimal,
    pub velocity_unit: ColumnUnit<VelocityUnit>,
    pub rate_unit: ColumnUnit<RateUnit>,
    /// Whether the last velocity was a vector, as the next then likely is.
    expects_vector: bool,
}

impl CellReader {
    pub fn new(table: &LogTable<'_>, columns: &Columns, decimal: Decimal) -> Self {
        let velocity_name = columns.velocity.columns().next().and_then(|column| table.header.get(column));
        Self {
            velocity: columns.velocity,
            rate: columns.rate,
            decimal,
            velocity_unit: ColumnUnit::new(velocity_name, units::velocity_unit),
            rate_unit: ColumnUnit::new(table.header.get(columns.rate), units::rate_unit),
            expects_vector: false,
        }
    }

    pub fn read(&mut self, row: &Row) -> Result<RowValues, RowError> {
        // Both cells are read before either is refused, since a row that is left out may still state a unit.
        let velocity = match self.velocity {
            Place::Column(column) => self.velocity_in(row.cell(column)),
            Place::Axes(columns) => self.velocity_from_axes(row, columns),
        };
        let rate_cell = row.cell(self.rate);
        let rate = self.rate_unit.read(rate_cell, self.decimal);
        Ok(RowValues {
            velocity: velocity.map_err(RowError::Velocity)?,
            rate: rate.map_err(RowError::Rate)?,
            has_percent_sign: rate_cell.ends_with('%'),
        })
    }

    fn velocity_in(&mut self, cell: &str) -> Result<Velocity, CellError> {
        if self.expects_vector
            && let Some(vector) = self.vector_in(cell)
        {
            return vector;
        }
        let number = self.velocity_unit.read(cell, self.decimal).map(Velocity::Signed);
        let vector = if number.is_err() { self.vector_in(cell) } else { None };
        self.expects_vector = vector.is_some();
        vector.unwrap_or(number)
    }

    fn vector_in(&mut self, cell: &str) -> Option<Result<Velocity, CellError>> {
        let (vector, suffix) = vector::read(cell)?;
        if vector.parts.iter().map(|part| part * part).sum::<f64>() > HUGE * HUGE {
            return Some(Err(NumberError::OutOfRange { cell: cell.to_owned() }.into()));
        }
        Some(self.velocity_unit.check(suffix.trim_start(), cell).map(|()| Velocity::Vector(vector)))
    }

    fn velocity_from_axes(&mut self, row: &Row, columns: [Option<usize>; 3]) -> Result<Velocity, CellError> {
        let mut parts = [0.0; 3];
        for (part, column) in parts.iter_mut().zip(columns) {
            if let Some(column) = column {
                *part = self.velocity_unit.read(row.cell(column), self.decimal)?;
            }
        }
        Ok(Velocity::Vector(Vector { parts, style: if columns[2].is_some() { Style::Other } else { Style::Flat } }))
    }
}
