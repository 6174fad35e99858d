//! `Curve` and `Curve3D` resources for Godot 4.

use super::text::{float, quoted};
use crate::export::{
    curves::{self, Graph, Joining, Table},
    names::Unique,
    target::OutFile,
};
use crate::preset::{Current, Preset, PresetError};

pub(super) fn files(preset: &Preset, stem: &str) -> Result<Vec<OutFile>, PresetError> {
    let (mut files, mut names) = (Vec::new(), Unique::default());
    let mut add = |name: String, text: String| {
        files.push(OutFile::new(format!("curves/{stem}_{}.tres", names.take(&name, "curve")), text));
    };
    for table in curves::tables(preset, 1.0)? {
        table.graphs.iter().for_each(|graph| add(format!("{}_{}", table.name, graph.name), curve(&table, graph)));
    }
    for current in preset.air.iter().flat_map(|air| &air.currents) {
        add(format!("current_{}", current.name), curve_3d(current));
    }
    Ok(files)
}

fn floats(values: impl Iterator<Item = f32>) -> String {
    values.map(|value| float(value.into())).collect::<Vec<_>>().join(", ")
}

fn resource(kind: &str, name: &str, properties: &[(&str, String)]) -> String {
    let lines: String = properties.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    format!("[gd_resource type=\"{kind}\" format=3]\n\n[resource]\nresource_name = {}\n{lines}", quoted(name))
}

/// Its x is from 0 to 1, which is all that Godot has before 4.4. `x_max` says what 1 stands for.
fn curve(table: &Table, graph: &Graph) -> String {
    let knots = table.knots(std::slice::from_ref(graph), Joining::Cubic);
    let slopes: Vec<[f64; 2]> = knots.array_windows().map(|&span| table.slopes(graph, span)).collect();
    let slope = |span: usize, end: usize| float(slopes.get(span).map_or(0.0, |slopes| slopes[end] * table.end));
    let point = |(index, &x): (usize, &f64)| {
        let (arriving, leaving) = (slope(index.wrapping_sub(1), 1), slope(index, 0));
        format!("Vector2({}, {}), {arriving}, {leaving}, 0, 0", float(x / table.end), float((graph.at)(x)))
    };
    let values = || knots.iter().map(|&x| (graph.at)(x));
    let properties = [
        ("min_value", float(values().fold(0.0, f64::min))),
        ("max_value", float(values().fold(1.0, f64::max))),
        ("_data", format!("[{}]", knots.iter().enumerate().map(point).collect::<Vec<_>>().join(", "))),
        ("point_count", knots.len().to_string()),
        ("metadata/x_max", float(table.end * table.x_scale)),
    ];
    resource("Curve", &graph.name, &properties)
}

/// The drawn points, with the Bézier handles that give the same spline. A loop ends with its first point again.
fn curve_3d(current: &Current) -> String {
    let knots = current.knots();
    let points = knots.iter().flat_map(|(node, [arriving, leaving])| [-arriving / 3.0, leaving / 3.0, node.position]);
    let data = format!(
        "{{\n\"points\": PackedVector3Array({}),\n\"tilts\": PackedFloat32Array({})\n}}",
        floats(points.flat_map(|point| point.to_array())),
        floats(knots.iter().map(|_| 0.0))
    );
    let properties = [
        ("_data", data),
        ("point_count", knots.len().to_string()),
        ("metadata/radii", format!("PackedFloat32Array({})", floats(knots.iter().map(|knot| knot.0.radius)))),
        ("metadata/speeds", format!("PackedFloat32Array({})", floats(knots.iter().map(|knot| knot.0.speed)))),
    ];
    resource("Curve3D", &current.name, &properties)
}
