//! A take bound to a controller's input channels, and live input recorded into one.

use crate::{
    math::rounding::to_places,
    preset::Take,
    runtime::{Channel, ChannelKind},
};

/// One value per input channel. An empty cell is the default, or an event that does not fire.
pub type Cells = Vec<Option<f32>>;

/// A step's `dt`, and its input.
pub type Step = (f32, Cells);

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub kinds: Vec<ChannelKind>,
    pub rows: Vec<(f64, Cells)>,
}

impl Script {
    /// Gaps in a column are filled: a number runs straight across them, and a switch holds. A take with a bad row
    /// plays up to it.
    pub fn bind(take: &Take, channels: &[Channel]) -> Self {
        let good = &take.rows[..take.first_bad_row().map_or(take.rows.len(), |(index, _)| index)];
        let columns: Vec<_> =
            channels.iter().map(|channel| take.columns.iter().position(|name| *name == channel.name)).collect();
        let cells =
            |row: &[Option<f64>]| columns.iter().map(|&column| row[column?].map(|value| value as f32)).collect();
        let mut rows: Vec<(f64, Cells)> = good.iter().map(|row| (row[0].unwrap_or(0.0), cells(row))).collect();
        if rows.is_empty() {
            rows.push((0.0, vec![None; channels.len()]));
        }
        for (column, channel) in channels.iter().enumerate().filter(|(_, channel)| channel.kind != ChannelKind::Event) {
            let known: Vec<(usize, f64, f32)> = rows
                .iter()
                .enumerate()
                .filter_map(|(index, (time, cells))| Some((index, *time, cells[column]?)))
                .collect();
            for (index, (time, cells)) in rows.iter_mut().enumerate().filter(|(_, row)| row.1[column].is_none()) {
                let (before, after) = known.split_at(known.partition_point(|cell| cell.0 < index));
                cells[column] = match (before.last(), after.first(), channel.kind) {
                    (Some(&(_, from, a)), Some(&(_, to, b)), ChannelKind::Number) if to > from => {
                        Some(a + (b - a) * ((*time - from) / (to - from)) as f32)
                    }
                    (Some(&(.., held)), ..) | (None, Some(&(.., held)), ChannelKind::Number) => Some(held),
                    _ => None,
                };
            }
        }
        Self { kinds: channels.iter().map(|channel| channel.kind).collect(), rows }
    }

    pub fn duration(&self) -> f64 {
        self.rows.last().map_or(0.0, |row| row.0)
    }

    /// The input at `time`, which lies on the way to row `next`: numbers between the two rows, switches as they were,
    /// and no events.
    pub fn approaching(&self, next: usize, time: f64) -> Cells {
        let (from, before) = &self.rows[next.saturating_sub(1)];
        let (to, after) = &self.rows[next.min(self.rows.len() - 1)];
        let share = if to > from { ((time - from) / (to - from)).clamp(0.0, 1.0) } else { 0.0 };
        let cell = |(index, kind): (usize, &ChannelKind)| match (kind, before[index], after[index]) {
            (ChannelKind::Event, ..) => None,
            (ChannelKind::Number, Some(a), Some(b)) => {
                Some((f64::from(a) + (f64::from(b) - f64::from(a)) * share) as f32)
            }
            (_, held, _) => held,
        };
        self.kinds.iter().enumerate().map(cell).collect()
    }
}

/// Live input on its way to becoming a take.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    rows: Vec<(f64, Cells)>,
}

impl Recording {
    /// Adds the input as it stands `dt` seconds after the last.
    pub fn push(&mut self, cells: &[Option<f32>], dt: f64, channels: &[Channel]) {
        let time = if self.rows.is_empty() { 0.0 } else { self.duration() + dt };
        let has_event =
            channels.iter().zip(cells).any(|(channel, cell)| channel.kind == ChannelKind::Event && cell.is_some());
        match self.rows.as_mut_slice() {
            // Input that stands still needs only its first row and its last.
            [.., (_, before), (last_time, last)] if before == cells && last == cells && !has_event => *last_time = time,
            _ => self.rows.push((time, cells.to_vec())),
        }
    }

    pub fn duration(&self) -> f64 {
        self.rows.last().map_or(0.0, |row| row.0)
    }

    /// The take, with a column for each channel that was ever given, to four decimals.
    pub fn finish(&self, channels: &[Channel]) -> Take {
        let given: Vec<usize> =
            (0..channels.len()).filter(|&index| self.rows.iter().any(|row| row.1[index].is_some())).collect();
        let row = |(time, cells): &(f64, Cells)| {
            let values = given.iter().map(|&index| cells[index].map(|value| to_places(value, 4)));
            std::iter::once(Some(to_places(*time, 4))).chain(values).collect()
        };
        Take {
            columns: std::iter::once("time")
                .chain(given.iter().map(|&index| channels[index].name.as_str()))
                .map(String::from)
                .collect(),
            rows: self.rows.iter().map(row).collect(),
            ..Take::default()
        }
    }
}
