//! A take bound to a controller's input channels, and live input recorded into one.

use crate::{
    math::rounding::to_places,
    preset::Take,
    runtime::{Channel, ChannelKind},
};

/// A recording keeps this many decimals.
const RECORDED_PLACES: i32 = 4;

/// One value per input channel. An empty cell is the default, or an event that does not fire.
pub type Cells = Vec<Option<f32>>;

/// One step of a controller.
#[derive(Clone, Debug)]
pub struct Step {
    pub dt: f32,
    pub cells: Cells,
}

/// The input at one moment.
#[derive(Clone, Debug)]
pub struct Row {
    pub time: f64,
    pub cells: Cells,
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub kinds: Vec<ChannelKind>,
    pub rows: Vec<Row>,
}

/// A cell that a take gives.
#[derive(Clone, Copy)]
struct Given {
    row: usize,
    time: f64,
    value: f32,
}

/// What an empty cell at `time` holds, between the given cells about it.
fn value_in_gap(before: Option<&Given>, after: Option<&Given>, time: f64, kind: ChannelKind) -> Option<f32> {
    match (before, after, kind) {
        (Some(before), Some(after), ChannelKind::Number) if after.time > before.time => {
            let share = (time - before.time) / (after.time - before.time);
            Some(before.value + (after.value - before.value) * share as f32)
        }
        (Some(held), ..) | (None, Some(held), ChannelKind::Number) => Some(held.value),
        _ => None,
    }
}

fn fill_gaps(rows: &mut [Row], column: usize, kind: ChannelKind) {
    let mut given = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        if let Some(value) = row.cells[column] {
            given.push(Given { row: index, time: row.time, value });
        }
    }
    for (index, row) in rows.iter_mut().enumerate() {
        if row.cells[column].is_none() {
            let (before, after) = given.split_at(given.partition_point(|cell| cell.row < index));
            row.cells[column] = value_in_gap(before.last(), after.first(), row.time, kind);
        }
    }
}

impl Script {
    /// Gaps in a column are filled: a number runs straight across them, and a switch holds. A take with a bad row
    /// plays up to it.
    pub fn bind(take: &Take, channels: &[Channel]) -> Self {
        let good_rows = take.first_bad_row().map_or(take.rows.len(), |(index, _)| index);
        let columns: Vec<Option<usize>> =
            channels.iter().map(|channel| take.columns.iter().position(|name| *name == channel.name)).collect();
        let mut rows = Vec::with_capacity(good_rows);
        for row in &take.rows[..good_rows] {
            let cells = columns.iter().map(|&column| row[column?].map(|value| value as f32)).collect();
            rows.push(Row { time: row[0].unwrap_or(0.0), cells });
        }
        if rows.is_empty() {
            rows.push(Row { time: 0.0, cells: vec![None; channels.len()] });
        }
        for (column, channel) in channels.iter().enumerate() {
            if channel.kind != ChannelKind::Event {
                fill_gaps(&mut rows, column, channel.kind);
            }
        }
        Self { kinds: channels.iter().map(|channel| channel.kind).collect(), rows }
    }

    pub fn duration(&self) -> f64 {
        self.rows.last().map_or(0.0, |row| row.time)
    }

    /// The input at `time`, which lies on the way to row `next`: numbers between the two rows, switches as they were,
    /// and no events.
    pub fn approaching(&self, next: usize, time: f64) -> Cells {
        let before = &self.rows[next.saturating_sub(1)];
        let after = &self.rows[next.min(self.rows.len() - 1)];
        let span = after.time - before.time;
        let share = if span > 0.0 { ((time - before.time) / span).clamp(0.0, 1.0) } else { 0.0 };
        let cell = |(index, kind): (usize, &ChannelKind)| match (kind, before.cells[index], after.cells[index]) {
            (ChannelKind::Event, ..) => None,
            (ChannelKind::Number, Some(from), Some(to)) => {
                Some((f64::from(from) + (f64::from(to) - f64::from(from)) * share) as f32)
            }
            (_, held, _) => held,
        };
        self.kinds.iter().enumerate().map(cell).collect()
    }
}

/// Live input on its way to becoming a take.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    rows: Vec<Row>,
}

impl Recording {
    /// Adds the input as it stands `dt` seconds after the last.
    pub fn push(&mut self, cells: &[Option<f32>], dt: f64, channels: &[Channel]) {
        let time = if self.rows.is_empty() { 0.0 } else { self.duration() + dt };
        let has_event =
            channels.iter().zip(cells).any(|(channel, cell)| channel.kind == ChannelKind::Event && cell.is_some());
        match self.rows.as_mut_slice() {
            // Input that stands still needs only its first row and its last.
            [.., before, last] if before.cells == cells && last.cells == cells && !has_event => last.time = time,
            _ => self.rows.push(Row { time, cells: cells.to_vec() }),
        }
    }

    pub fn duration(&self) -> f64 {
        self.rows.last().map_or(0.0, |row| row.time)
    }

    /// The take, with a column for each channel that was ever given.
    pub fn finish(&self, channels: &[Channel]) -> Take {
        let given: Vec<usize> =
            (0..channels.len()).filter(|&index| self.rows.iter().any(|row| row.cells[index].is_some())).collect();
        let mut take = Take { columns: vec!["time".to_owned()], ..Take::default() };
        take.columns.extend(given.iter().map(|&index| channels[index].name.clone()));
        for row in &self.rows {
            let mut cells = vec![Some(to_places(row.time, RECORDED_PLACES))];
            cells.extend(given.iter().map(|&index| row.cells[index].map(|value| to_places(value, RECORDED_PLACES))));
            take.rows.push(cells);
        }
        take
    }
}
