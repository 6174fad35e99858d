//! CurveTable and DataTable CSVs for Unreal, in centimetres with Z up.

use super::{
    curves::{self, Joining, Table},
    names::Unique,
    rows,
    target::OutFile,
};
use crate::preset::{Current, Preset, PresetError, air::Node};
use glam::Vec3;

const CENTIMETRES_PER_METRE: f32 = 100.0;

pub(super) fn files(preset: &Preset, stem: &str) -> Result<Vec<OutFile>, PresetError> {
    let tables = curves::tables(preset, CENTIMETRES_PER_METRE.into())?;
    let curves = tables.iter().map(|table| OutFile::new(format!("CT_{stem}_{}.csv", table.name), curve_table(table)));
    let mut names = Unique::default();
    let currents = preset.air.iter().flat_map(|air| &air.currents).map(|current| {
        OutFile::new(format!("DT_{stem}_{}.csv", names.take(&current.name, "current")), data_table(current))
    });
    Ok(curves.chain(currents).collect())
}

fn number(value: f64) -> String {
    (value as f32 + 0.0).to_string()
}

/// The header holds the X values. There are no tangents, so the points are dense enough for straight lines.
fn curve_table(table: &Table) -> Vec<u8> {
    let (knots, mut names) = (table.knots(&table.graphs, Joining::Straight), Unique::default());
    let row = |name: String, at: &dyn Fn(f64) -> f64| {
        [name].into_iter().chain(knots.iter().map(|&x| number(at(x)))).collect()
    };
    let graphs = table.graphs.iter().map(|graph| row(names.take(&graph.name, "curve"), &graph.at));
    rows::table([row("Name".to_owned(), &|x| x * table.x_scale)].into_iter().chain(graphs))
}

/// The drawn points, with the tangents that a spline component takes. A loop ends with its first point again.
fn data_table(current: &Current) -> Vec<u8> {
    let length =
        |metres: f32| number(crate::math::rounding::to_places(f64::from(metres) * f64::from(CENTIMETRES_PER_METRE), 4));
    let vector = |Vec3 { x, y, z }| format!("(X={},Y={},Z={})", length(x), length(z), length(y));
    let row = |(index, (Node { position, radius, speed, .. }, [arriving, leaving])): (usize, (Node, [Vec3; 2]))| {
        vec![
            format!("Point_{index}"),
            vector(position),
            vector(arriving),
            vector(leaving),
            length(radius),
            length(speed),
        ]
    };
    let header = ["Name", "Position", "ArriveTangent", "LeaveTangent", "Radius", "Speed"].map(String::from).to_vec();
    rows::table([header].into_iter().chain(current.knots().into_iter().enumerate().map(row)))
}
