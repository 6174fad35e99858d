//! All the poses of a blendspace: those that were authored, then one derived for each empty cell of its grid.

use super::{BlendPose, Blendspace, LayoutKind, offset};
use crate::math::weights::{MOST_AXES, Place, Weigher, grid_lines};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub name: String,
    pub at: Place,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// An index into the section's poses.
    Authored(usize),
    /// The earlier cells `[base, pose, reference]` of base + (pose − reference).
    Derived([usize; 3]),
}

/// A cell of the grid, as the index of its value on each axis.
type Node = [usize; MOST_AXES];

impl Blendspace {
    /// The section must have no errors.
    pub(crate) fn cells(&self) -> Vec<Cell> {
        let authored = self.authored().map(|(index, pose)| Cell {
            name: pose.name.clone(),
            at: pose.place(),
            source: Source::Authored(index),
        });
        let mut cells: Vec<Cell> = authored.collect();
        if self.kind == LayoutKind::Grid {
            self.fill_grid(&mut cells);
        }
        cells
    }

    pub(crate) fn weigher(&self, cells: &[Cell]) -> Weigher {
        let places = cells.iter().map(|cell| cell.at).collect();
        match self.kind {
            LayoutKind::Grid => Weigher::grid(places),
            LayoutKind::Scattered => Weigher::scattered(places, self.axes.iter().map(|axis| axis.max - axis.min)),
        }
    }

    /// The distance between two places, with each axis measured in its own range.
    pub(crate) fn distance(&self, a: &Place, b: &Place) -> f32 {
        self.axes
            .iter()
            .zip(a.iter().zip(b))
            .map(|(axis, (a, b))| ((a - b) / (axis.max - axis.min) as f32).powi(2))
            .sum::<f32>()
            .sqrt()
    }

    /// The first of the cells that are nearest to a place.
    pub(crate) fn nearest(&self, cells: &[Cell], to: &Place) -> usize {
        (0..cells.len())
            .min_by(|&a, &b| self.distance(&cells[a].at, to).total_cmp(&self.distance(&cells[b].at, to)))
            .unwrap_or(0)
    }

    /// An empty cell completes a rectangle whose other three corners are known, the one toward zero for choice. A cell
    /// that is in no such rectangle repeats the nearest authored pose.
    fn fill_grid(&self, cells: &mut Vec<Cell>) {
        let (lines, authored) = (grid_lines(&cells.iter().map(|cell| cell.at).collect::<Vec<_>>()), cells.len());
        let node_of =
            |at: &Place| -> Node { std::array::from_fn(|axis| lines[axis].partition_point(|&value| value < at[axis])) };
        let place_of = |node: &Node| -> Place { std::array::from_fn(|axis| lines[axis][node[axis]]) };
        let mut known: HashMap<Node, usize> =
            cells.iter().enumerate().rev().map(|(index, cell)| (node_of(&cell.at), index)).collect();
        let mut names: HashSet<String> = cells.iter().map(|cell| cell.name.clone()).collect();
        let mut empty = vec![[0; MOST_AXES]];
        for (axis, values) in lines.iter().enumerate() {
            empty =
                empty.iter().flat_map(|node| (0..values.len()).map(move |value| with(*node, axis, value))).collect();
        }
        empty.retain(|node| !known.contains_key(node));

        let nearest_zero = |values: &Vec<f32>| {
            (0..values.len()).min_by(|&a, &b| values[a].abs().total_cmp(&values[b].abs())).unwrap_or(0)
        };
        let home: Node = lines.each_ref().map(nearest_zero);
        // A rate axis comes last, so that its pose is what gets added.
        let mut order: Vec<usize> = (0..self.axes.len()).collect();
        order.sort_by_key(|&axis| !self.axes[axis].is_input());
        let pairs: Vec<_> = order
            .iter()
            .enumerate()
            .flat_map(|(index, &first)| order[index + 1..].iter().map(move |&second| (first, second)))
            .collect();
        while !empty.is_empty() {
            let rectangle = |node: &Node| {
                let other = |axis: usize, choice: usize| {
                    Some([home[axis], node[axis].wrapping_sub(1), node[axis] + 1][choice])
                        .filter(|&value| value != node[axis])
                };
                let choices = [(0, 0), (0, 1), (0, 2), (1, 0), (2, 0), (1, 1), (1, 2), (2, 1), (2, 2)];
                choices.iter().flat_map(|choice| pairs.iter().map(move |pair| (choice, pair))).find_map(
                    |(&(a, b), &(first, second))| {
                        let (base, pose) =
                            (with(*node, second, other(second, b)?), with(*node, first, other(first, a)?));
                        Some([*known.get(&base)?, *known.get(&pose)?, *known.get(&with(base, first, pose[first]))?])
                    },
                )
            };
            let mut found: Vec<(Node, [usize; 3])> =
                empty.iter().filter_map(|node| Some((*node, rectangle(node)?))).collect();
            if found.is_empty() {
                found =
                    empty.iter().map(|node| (*node, [self.nearest(&cells[..authored], &place_of(node)); 3])).collect();
            }
            for (node, sources) in found {
                let (at, source) = (place_of(&node), Source::Derived(sources));
                let mut name = self.name_for(&at);
                while !names.insert(name.clone()) {
                    name.push('\'');
                }
                known.insert(node, cells.len());
                cells.push(Cell { name, at, source });
            }
            empty.retain(|node| !known.contains_key(node));
        }
    }

    /// A name that spells a place out: `lean:-1 slope:1`.
    pub(crate) fn name_for(&self, at: &Place) -> String {
        self.axes.iter().zip(at).map(|(axis, value)| format!("{}:{value}", axis.name)).collect::<Vec<_>>().join(" ")
    }

    /// Every cell as a pose of its own. A derived pose loops its base's clip, if that has one.
    pub(crate) fn cell_poses(&self, cells: &[Cell]) -> Vec<BlendPose> {
        let mut poses: Vec<BlendPose> = Vec::new();
        for Cell { name, at, source } in cells {
            poses.push(match *source {
                Source::Authored(index) => self.poses[index].clone(),
                Source::Derived(sources) => BlendPose {
                    name: name.clone(),
                    at: self.coordinates(at),
                    derived: true,
                    joints: offset::sum(sources.map(|cell| poses[cell].joints.as_slice())).into(),
                    ..poses[sources[0]].clone()
                },
            });
        }
        poses
    }

    /// A place as a pose's `at`, with the shortest digits that give it.
    pub(crate) fn coordinates(&self, at: &Place) -> Vec<f64> {
        self.axes
            .iter()
            .zip(at)
            .map(|(axis, value)| value.to_string().parse().unwrap_or(0.0_f64).max(axis.min).min(axis.max))
            .collect()
    }

    /// The section as a game loads it, with its derived poses written out.
    pub(super) fn exported(&self) -> Self {
        let plays = !self.playing_problems().iter().any(|problem| problem.is_error());
        Self {
            poses: if plays { self.cell_poses(&self.cells()) } else { self.poses.clone() },
            ..self.without_authoring()
        }
    }
}

fn with(mut node: Node, axis: usize, value: usize) -> Node {
    node[axis] = value;
    node
}
