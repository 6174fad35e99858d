//! A tree of boxes, which finds the few items near a place among very many without allocating.

use glam::{Vec3, Vec3A};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    /// The box around some points, grown by `margin` on every side.
    pub fn around(points: &[Vec3], margin: f32) -> Self {
        let (min, max) = points
            .iter()
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), &point| (min.min(point), max.max(point)));
        Self { min: (min - margin).into(), max: (max + margin).into() }
    }

    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

/// Its nodes are in depth-first order, so a search is one pass that jumps over what it misses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// The first node that is not below this one.
    after: usize,
    /// Only a leaf has one.
    item: Option<usize>,
}

impl Tree {
    pub fn new(items: impl Iterator<Item = Bounds>) -> Self {
        let mut tree = Self::default();
        tree.grow(&mut items.enumerate().collect::<Vec<_>>());
        tree
    }

    fn grow(&mut self, items: &mut [(usize, Bounds)]) {
        let Some(bounds) =
            items.iter().map(|item| item.1).reduce(|a, b| Bounds { min: a.min.min(b.min), max: a.max.max(b.max) })
        else {
            return;
        };
        let own = self.nodes.len();
        self.nodes.push(Node { bounds, after: 0, item: (items.len() == 1).then_some(items[0].0) });
        if items.len() > 1 {
            let (axis, half) = ((bounds.max - bounds.min).max_position(), items.len() / 2);
            items.select_nth_unstable_by(half, |a, b| (a.1.min + a.1.max)[axis].total_cmp(&(b.1.min + b.1.max)[axis]));
            let (low, high) = items.split_at_mut(half);
            [low, high].into_iter().for_each(|half| self.grow(half));
        }
        self.nodes[own].after = self.nodes.len();
    }

    /// The box around all its items, if it has any.
    #[cfg(feature = "tools")]
    pub fn bounds(&self) -> Option<Bounds> {
        self.nodes.first().map(|root| root.bounds)
    }

    /// The items whose boxes pass `test`, which must also pass every box around one that it does.
    pub fn find(&self, test: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = usize> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                let passes = test(&node.bounds);
                next = if passes { next + 1 } else { node.after };
                if passes && node.item.is_some() {
                    return node.item;
                }
            }
        })
    }
}
