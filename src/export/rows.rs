//! A take's inputs and outputs as CSV.

use crate::{
    playback::{Performer, player::Player},
    runtime::ChannelKind,
};
use std::io::{self, Write};

/// Writes row `k` at time `k / fps`: the time, the inputs, then the outputs.
pub fn write(player: Player<impl Performer>, fps: f64, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let controller = player.performer.any_controller();
    let inputs = controller.inputs();
    let names = inputs.iter().map(|channel| channel.name.clone()).chain(controller.outputs());
    csv.write_record(std::iter::once("time".to_owned()).chain(names.map(as_text))).map_err(plain)?;
    let mut outputs = Vec::new();
    player.run(fps, |time, player| {
        outputs.clear();
        player.performer.any_controller().append_values(&mut outputs);
        let cells = player.cells().iter().zip(&inputs);
        let cells =
            cells.map(|(cell, channel)| cell.or((channel.kind != ChannelKind::Event).then_some(channel.default)));
        // Adding zero turns −0 into 0.
        let texts = cells
            .chain(outputs.iter().copied().map(Some))
            .map(|cell| cell.map_or_else(String::new, |value| (value + 0.0).to_string()));
        csv.write_record(std::iter::once(time.to_string()).chain(texts)).map_err(plain)
    })?;
    csv.flush()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(name: String) -> String {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name }
}

/// Keeps the kind of an I/O error, so that a closed pipe can be told from a full disk.
fn plain(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Rows of cells as CSV.
pub(super) fn table(rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    // Writing to memory cannot fail.
    rows.for_each(|row| drop(csv.write_record(row)));
    csv.into_inner().unwrap_or_default()
}
