//! From the values of a machine's axes to where its parts are. Everything here is in base space.

use crate::preset::{
    Hierarchy, PartKind, RigidPart,
    hierarchy::{turned_by, upward},
};
use glam::{Affine3A, DQuat, DVec3};

/// A part turns about its Y, then about the X that this leaves, then about Z.
const TURN_ORDER: [usize; 3] = [1, 0, 2];

/// Where a part's pivot is, and how the part has turned from rest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement {
    pub pivot: DVec3,
    pub turn: DQuat,
}

/// One axis's share in a part's turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    part: usize,
    pub axis: usize,
    /// The rotation vector for one degree of the axis.
    per_degree: DVec3,
}

impl Turn {
    pub fn at(&self, values: &[DVec3]) -> DQuat {
        DQuat::from_scaled_axis(self.per_degree * values[self.part][self.axis])
    }
}

#[derive(Debug)]
pub(crate) struct Link {
    pub name: String,
    pub slides: bool,
    pub pivot: DVec3,
    pub frame: DQuat,
    pub min: DVec3,
    pub max: DVec3,
    pub top_speed: f64,
    pub half_life: f32,
    /// Its axes that are not locked.
    pub moving: Vec<usize>,
    parent: Option<usize>,
    pub own_turns: Vec<Turn>,
    /// What is left of the turns above it, where it does not inherit them whole. Filtering each axis's own turn, and not
    /// the Euler angles of their product, has no flip at 90°.
    filtered_turns: Option<Vec<Turn>>,
    translation_mask: DVec3,
}

impl Link {
    fn masked(&self, vector: DVec3, mask: DVec3) -> DVec3 {
        if mask == DVec3::ONE { vector } else { self.frame * (self.frame.inverse() * vector * mask) }
    }

    /// Whether an axis turns without end, so that values a whole turn apart are the same.
    pub fn wraps(&self, axis: usize) -> bool {
        !self.slides && self.min[axis].is_infinite()
    }

    /// The move that takes the part from rest to `placement`.
    pub fn motion(&self, placement: Placement) -> Affine3A {
        let translation = placement.pivot - placement.turn * self.pivot;
        Affine3A::from_rotation_translation(placement.turn.as_quat(), translation.as_vec3())
    }
}

#[derive(Debug)]
pub(crate) struct Linkage {
    pub links: Vec<Link>,
    pub parents_first: Vec<usize>,
}

impl Linkage {
    /// `settings` must have no errors.
    pub fn new(settings: &Hierarchy) -> Self {
        let parents = settings.parents();
        let mut parents_first: Vec<usize> = (0..parents.len()).collect();
        parents_first.sort_by_cached_key(|&part| upward(&parents, Some(part)).count());
        let link = |(index, part): (usize, &RigidPart)| {
            let (frame, moving) = (turned_by(&part.frame), part.moving_axes().collect::<Vec<_>>());
            let slides = part.kind == PartKind::Translation;
            let turn =
                |axis: usize| Turn { part: index, axis, per_degree: frame * DVec3::AXES[axis] * 1_f64.to_radians() };
            let [min, max] = [0, 1].map(|end| part.axes().map(|axis| axis.range()[end]).into());
            Link {
                name: part.name.clone(),
                slides,
                pivot: part.pivot.to_dvec3(),
                frame,
                min,
                max,
                top_speed: part.top_speed,
                half_life: part.half_life as f32,
                parent: parents[index],
                own_turns: TURN_ORDER.into_iter().filter(|axis| !slides && moving.contains(axis)).map(turn).collect(),
                moving,
                filtered_turns: None,
                translation_mask: part.inherit_translation.mask(),
            }
        };
        let mut links: Vec<Link> = settings.parts.iter().enumerate().map(link).collect();
        let mut all_turns: Vec<Vec<Turn>> = vec![Vec::new(); links.len()];
        for &part in &parents_first {
            let (link, mask) = (&mut links[part], settings.parts[part].inherit_rotation.mask());
            let above = link.parent.iter().flat_map(|&parent| &all_turns[parent]);
            let filtered = above.map(|turn| Turn { per_degree: link.masked(turn.per_degree, mask), ..*turn });
            let inherited: Vec<Turn> = filtered.filter(|turn| turn.per_degree.length() > 1e-12).collect();
            all_turns[part] = [&inherited[..], &link.own_turns].concat();
            link.filtered_turns = (mask != DVec3::ONE).then_some(inherited);
        }
        Self { links, parents_first }
    }

    /// Places `parts`, each of which must come after its parent.
    pub fn place(&self, parts: &[usize], values: &[DVec3], placements: &mut [Placement]) {
        for &part in parts {
            let (link, mut placement) = (&self.links[part], self.carried(part, values, placements));
            if link.slides {
                placement.pivot += placement.turn * (link.frame * values[part]);
            }
            placement.turn = link.own_turns.iter().fold(placement.turn, |outer, turn| outer * turn.at(values));
            placements[part] = placement;
        }
    }

    /// Where a part is by its link alone.
    pub fn carried(&self, part: usize, values: &[DVec3], placements: &[Placement]) -> Placement {
        let link = &self.links[part];
        let Some(parent) = link.parent else { return Placement { pivot: link.pivot, turn: DQuat::IDENTITY } };
        let above = placements[parent];
        let swung = above.pivot + above.turn * (link.pivot - self.links[parent].pivot);
        let filtered = |turns: &Vec<Turn>| turns.iter().map(|turn| turn.at(values)).product();
        Placement {
            pivot: link.pivot + link.masked(swung - link.pivot, link.translation_mask),
            turn: link.filtered_turns.as_ref().map_or(above.turn, filtered),
        }
    }
}
