//! Finds which of a log's keys belong to its samples. A log holds other things too.

use super::{
    LogOptions,
    names::{self, Role, header_score},
    record::{MOST_KEYS, Record},
};
use crate::import::table::{HEAD_ROWS, go_on_if, is_value};
use std::{collections::HashMap, ops::ControlFlow};

/// Past this many, a shape is kept only if it names one of a sample's values.
const MOST_SHAPES: usize = 2000;

/// The first so many records of a shape show which of its keys hold numbers.
const RECORDS_CHECKED: usize = 50;

/// Which of a sample's two values a key names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Velocity,
    Rate,
}

struct Key {
    name: String,
    side: Option<Side>,
    has_numbers: bool,
}

impl Key {
    fn value_side(&self) -> Option<Side> {
        self.side.filter(|_| self.has_numbers)
    }
}

/// The records that have the same keys in the same order.
struct Shape {
    keys: Vec<Key>,
    count: usize,
}

impl Shape {
    fn has(&self, side: Side) -> bool {
        self.keys.iter().any(|key| key.value_side() == Some(side))
    }

    fn has_both(&self) -> bool {
        self.has(Side::Velocity) && self.has(Side::Rate)
    }

    fn names(&self) -> Vec<&str> {
        self.keys.iter().map(|key| key.name.as_str()).collect()
    }
}

/// A column of the table that records are laid out in.
#[derive(Clone)]
pub(super) struct KeyColumn {
    pub name: String,
    pub side: Option<Side>,
    /// Whether a record that has it is part of a sample.
    pub marks_sample: bool,
}

pub(super) struct SampleKeys {
    /// In the order in which the log first has them.
    pub columns: Vec<KeyColumn>,
    /// Whether a sample's values are in separate records.
    pub is_split: bool,
}

pub(super) struct Shapes<'a> {
    options: &'a LogOptions,
    /// In the order in which they first appear.
    shapes: Vec<Shape>,
    indices: HashMap<String, usize>,
    joined_keys: String,
    /// How many records had both values, only a velocity, and only a rate.
    whole: usize,
    velocities: usize,
    rates: usize,
}

impl<'a> Shapes<'a> {
    pub fn new(options: &'a LogOptions) -> Self {
        let (shapes, indices, joined_keys) = Default::default();
        Self { options, shapes, indices, joined_keys, whole: 0, velocities: 0, rates: 0 }
    }

    /// Says to stop once enough samples have been seen.
    pub fn add(&mut self, record: &Record) -> ControlFlow<()> {
        let Some(index) = self.shape_of(record) else { return ControlFlow::Continue(()) };
        let shape = &mut self.shapes[index];
        shape.count += 1;
        if shape.count <= RECORDS_CHECKED {
            for (key, value) in shape.keys.iter_mut().zip(&record.values) {
                key.has_numbers = key.has_numbers || is_value(value);
            }
        }
        match (shape.has(Side::Velocity), shape.has(Side::Rate)) {
            (true, true) => self.whole += 1,
            (true, false) => self.velocities += 1,
            (false, true) => self.rates += 1,
            (false, false) => {}
        }
        go_on_if(self.whole.max(self.split_samples()) < HEAD_ROWS)
    }

    fn split_samples(&self) -> usize {
        self.velocities.min(self.rates)
    }

    fn shape_of(&mut self, record: &Record) -> Option<usize> {
        self.joined_keys.clear();
        self.joined_keys.extend(record.keys.iter().flat_map(|key| [key, "\n"]));
        if let Some(&index) = self.indices.get(&self.joined_keys) {
            return Some(index);
        }
        let key = |name: &str| Key { name: name.to_owned(), side: self.side_of(name), has_numbers: false };
        let keys: Vec<Key> = record.keys.iter().map(key).collect();
        let room = if keys.iter().any(|key| key.side.is_some()) { 2 * MOST_SHAPES } else { MOST_SHAPES };
        if self.shapes.len() >= room {
            return None;
        }
        self.indices.insert(self.joined_keys.clone(), self.shapes.len());
        self.shapes.push(Shape { keys, count: 0 });
        Some(self.shapes.len() - 1)
    }

    fn side_of(&self, name: &str) -> Option<Side> {
        let is_asked = |asked: &Option<String>| asked.as_ref().is_some_and(|asked| asked.eq_ignore_ascii_case(name));
        match names::role(name) {
            _ if is_asked(&self.options.velocity_column) => Some(Side::Velocity),
            _ if is_asked(&self.options.rate_column) => Some(Side::Rate),
            // `x` and `y` are more often a position.
            _ if name.eq_ignore_ascii_case("x") || name.eq_ignore_ascii_case("y") => None,
            Role::Velocity | Role::Speed => Some(Side::Velocity),
            Role::Rate | Role::Clip => Some(Side::Rate),
            Role::Clock | Role::Unknown => None,
        }
    }

    pub fn sample_keys(&self) -> SampleKeys {
        if self.split_samples() > self.whole.max(1) {
            return SampleKeys { columns: self.split_columns(), is_split: true };
        }
        let chosen = self.whole_shapes();
        let has_names = chosen.iter().any(|shape| shape.has_both() || header_score(&shape.names()) >= 2);
        let marks_sample = |key: &Key| match names::role(&key.name) {
            _ if key.value_side().is_some() => true,
            Role::Clock | Role::Clip => false,
            Role::Unknown => !has_names,
            Role::Velocity | Role::Speed | Role::Rate => self.whole == 0,
        };
        SampleKeys { columns: columns_of(chosen, marks_sample), is_split: false }
    }

    /// The shapes that have both of a sample's values, or that name them, or else the commonest with two numbers.
    fn whole_shapes(&self) -> Vec<&Shape> {
        let mut chosen: Vec<&Shape> = self.shapes.iter().filter(|shape| shape.has_both()).collect();
        if chosen.is_empty() {
            chosen.extend(self.shapes.iter().filter(|shape| header_score(&shape.names()) >= 2));
        }
        if chosen.is_empty() {
            let has_two_numbers = |shape: &&Shape| shape.keys.iter().filter(|key| key.has_numbers).count() >= 2;
            chosen.extend(self.shapes.iter().filter(has_two_numbers).max_by_key(|shape| shape.count));
        }
        chosen
    }

    /// The keys of the shapes that have a value, a clip or a character's name for many of the samples.
    fn split_columns(&self) -> Vec<KeyColumn> {
        let is_part = |key: &Key| {
            key.value_side().is_some() || names::role(&key.name) == Role::Clip || names::is_identity(&key.name)
        };
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for shape in &self.shapes {
            for key in &shape.keys {
                *counts.entry(&key.name).or_default() += shape.count;
            }
        }
        let marks_sample = |key: &Key| 2 * counts[key.name.as_str()] > self.split_samples() && is_part(key);
        columns_of(self.shapes.iter().filter(|shape| shape.keys.iter().any(marks_sample)).collect(), marks_sample)
    }
}

fn columns_of(shapes: Vec<&Shape>, marks_sample: impl Fn(&Key) -> bool) -> Vec<KeyColumn> {
    let mut columns: Vec<KeyColumn> = Vec::new();
    for key in shapes.iter().flat_map(|shape| &shape.keys) {
        if columns.len() < MOST_KEYS && !columns.iter().any(|known| known.name.eq_ignore_ascii_case(&key.name)) {
            columns.push(KeyColumn { name: key.name.clone(), side: key.value_side(), marks_sample: marks_sample(key) });
        }
    }
    columns
}
