//! The things that easing is shown on: a board, its pieces and markers, and props for named motions.

use super::preview::tiles;
use crate::{
    assets::Asset,
    import::{
        model::{Material, Mesh, Model, Part},
        solids,
    },
    preset::{Easing, EasingAuthoring, PropKind, Shape, ShapeKind, Staging, easing::BOARD_MOTIONS},
    runtime::pose::{Joint, Transform},
};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

/// The board's top is at y = 0, and it is this thick.
pub const BOARD_DEPTH: f32 = 0.25;

/// The two sides' wood, in sRGB.
pub const SIDE_COLOURS: [[u8; 3]; 2] = [[0xf0, 0xd6, 0xa4], [0x9a, 0x45, 0x30]];

/// Meshes that move as one, each with its colour.
pub struct Thing(Vec<(Mesh, [u8; 3])>);

fn solid(kind: ShapeKind, centre: [f32; 3], size: [f32; 3]) -> Mesh {
    solids::mesh(
        &Shape { kind, centre: Vec3::from(centre).into(), size: Vec3::from(size).into(), ..Shape::default() },
        Vec3::ZERO,
    )
}

impl Thing {
    pub fn board(width: u8) -> Self {
        let (outer, half) = (f32::from(width) + 0.4, BOARD_DEPTH / 2.0);
        let frame =
            (solid(ShapeKind::Box, [0.0, -half - 0.01, 0.0], [outer, BOARD_DEPTH - 0.02, outer]), [0x4a, 0x36, 0x28]);
        let squares = [[0xb9, 0xb2, 0xa0], [0x6c, 0x74, 0x78]].into_iter().zip([0.0, 1.0]).map(|(colour, parity)| {
            let own = tiles(width).filter(|tile| (tile.x - tile.y).rem_euclid(2.0) == parity);
            (solids::joined(own.map(|tile| solid(ShapeKind::Box, [tile.x, -0.02, tile.y], [0.98, 0.04, 0.98]))), colour)
        });
        Self(squares.chain([frame]).collect())
    }

    /// A turned wooden bird, whose beak shows that it faces +Z.
    pub fn piece(side: u8) -> Self {
        let outline = [
            [0.0, 0.0],
            [0.31, 0.0],
            [0.32, 0.06],
            [0.29, 0.11],
            [0.22, 0.15],
            [0.17, 0.26],
            [0.125, 0.42],
            [0.105, 0.55],
            [0.18, 0.58],
            [0.18, 0.62],
            [0.0, 0.65],
        ];
        let wood = [solids::turned(&outline, 28), solid(ShapeKind::Sphere, [0.0, 0.77, 0.0], [0.35; 3])];
        let eyes = [-0.095, 0.095].map(|x| solid(ShapeKind::Sphere, [x, 0.83, 0.125], [0.055; 3]));
        Self(vec![
            (solids::joined(wood), SIDE_COLOURS[usize::from(side)]),
            (solid(ShapeKind::Sphere, [0.0, 0.755, 0.19], [0.11, 0.085, 0.3]), [0xf2, 0x9b, 0x2e]),
            (solids::joined(eyes), [0x18, 0x18, 0x1c]),
        ])
    }

    pub fn cursor() -> Self {
        let bars =
            [-0.47, 0.47].map(|at| [([at, 0.025, 0.0], [0.07, 0.05, 1.01]), ([0.0, 0.025, at], [1.01, 0.05, 0.07])]);
        Self(vec![(
            solids::joined(bars.into_iter().flatten().map(|(centre, size)| solid(ShapeKind::Box, centre, size))),
            [0xff, 0xd8, 0x3d],
        )])
    }

    pub fn highlight() -> Self {
        Self(vec![(solid(ShapeKind::Cylinder, [0.0, 0.008, 0.0], [0.84, 0.016, 0.84]), [0x3f, 0xc9, 0x86])])
    }

    pub fn prop(kind: PropKind) -> Self {
        Self(match kind {
            PropKind::Piece => return Self::piece(0),
            PropKind::Door => vec![
                (solid(ShapeKind::Box, [0.5, 1.0, 0.0], [1.0, 2.0, 0.06]), [0xb0, 0x74, 0x44]),
                (solid(ShapeKind::Sphere, [0.88, 0.98, 0.0], [0.09, 0.09, 0.22]), [0xe8, 0xc8, 0x60]),
            ],
            PropKind::Gem => {
                vec![(solids::turned(&[[0.0, -0.3], [0.3, 0.08], [0.17, 0.24], [0.0, 0.24]], 6), [0x38, 0xc8, 0xe0])]
            }
            PropKind::Panel => vec![
                (solid(ShapeKind::Box, [0.0; 3], [1.1, 1.3, 0.04]), [0x2c, 0x4a, 0x78]),
                (
                    solids::joined(
                        [0.36, 0.0, -0.36].map(|y| solid(ShapeKind::Box, [0.0, y, 0.0], [0.84, 0.22, 0.08])),
                    ),
                    [0xdc, 0xe6, 0xf4],
                ),
            ],
        })
    }

    fn add_to(self, model: &mut Model, node: usize) {
        for (mesh, colour) in self.0 {
            model.parts.push(Part::new(node, None, Arc::new(Mesh { material: Some(model.materials.len()), ..mesh })));
            model.materials.push(Material::of_srgb(colour));
        }
    }

    /// A model of one node.
    pub fn character(self) -> Arc<Asset> {
        let mut model =
            Model::empty().with_nodes(vec![Joint::new("", None, Transform::IDENTITY)]).unwrap_or_else(Model::empty);
        self.add_to(&mut model, 0);
        Arc::new(Asset::new(model))
    }
}

/// The matrix that stands the user's model on a tile, facing +Z, and no wider than the tile.
pub fn piece_from_model(character: &Asset, authoring: &EasingAuthoring) -> Affine3A {
    let extent = character.rest_extent();
    let (size, centre) = (extent.size(), extent.centre());
    let facing = character.facing(&Staging { facing: authoring.facing, ..Staging::default() });
    let fit = (0.85 / size.x.max(size.z)).min(1.3 / size.y) * authoring.piece_scale as f32;
    Affine3A::from_scale(Vec3::splat(fit))
        * Affine3A::from_rotation_y(-facing)
        * Affine3A::from_translation(-centre.with_y(extent.min.y))
}

/// The board, with a node for each motion that carries its thing. Those come last, in the order of the output.
pub fn assemble(section: &Easing, piece: Option<&Asset>) -> Option<Model> {
    let own = piece.map_or_else(Model::empty, |piece| piece.model.clone());
    let (first, root) = (own.skeleton.joints().len(), |name: &str| Joint::new(name, None, Transform::IDENTITY));
    let (fitted, board, [cursor, highlight, hop, camera]) = (first, first + 1, [2, 3, 4, 5].map(|index| first + index));
    let fit = piece.map(|piece| piece_from_model(piece, &section.authoring)).unwrap_or_default();
    let motions = BOARD_MOTIONS.into_iter().chain(section.motions.iter().map(|motion| motion.name.as_str()));
    let fixed = [Joint::new("piece", Some(hop), Transform::of_matrix(fit)), root("board")];
    let mut model =
        own.with_nodes(fixed.into_iter().chain(motions.map(root)).collect())?.with_roots_under(first, fitted)?;
    let has_board = !section.authoring.hides_board;
    if piece.is_none() && has_board {
        Thing::piece(0).add_to(&mut model, fitted);
    }
    let things = [
        (Thing::board(super::preview::width_of(section)), board),
        (Thing::cursor(), cursor),
        (Thing::highlight(), highlight),
    ];
    let props = section.motions.iter().map(|motion| Thing::prop(section.prop_of(&motion.name))).zip(camera + 1..);
    for (thing, node) in things.into_iter().filter(|_| has_board).chain(props) {
        thing.add_to(&mut model, node);
    }
    Some(model)
}

/// What one motion is shown on, about its own origin. The camera has nothing.
pub fn of_motion(section: &Easing, motion: &str, piece: Option<&Asset>) -> Option<Model> {
    let thing = match (motion, piece) {
        ("camera", _) => return None,
        ("hop", Some(piece)) => {
            let fitted = Transform::of_matrix(piece_from_model(piece, &section.authoring));
            return piece.model.with_root(Joint::new("piece", None, fitted));
        }
        ("hop", None) => Thing::piece(0),
        ("cursor", _) => Thing::cursor(),
        ("highlight", _) => Thing::highlight(),
        _ => Thing::prop(section.prop_of(motion)),
    };
    let mut model = Model::empty().with_nodes(vec![Joint::new("prop", None, Transform::IDENTITY)])?;
    thing.add_to(&mut model, 0);
    Some(model)
}
