//! The runner's mesh: a jointed mannequin. Its left hand and foot are orange, so that the eye can follow one side.

use crate::{
    loft::{Loft, Section},
    props::rigid_mesh,
    rig::{self, MESH_NODE, Side},
    spline::ramp,
};
use animtune::{
    analysis::posed,
    glam::Vec3,
    import::model::{Influence, Material, Mesh, Part},
    runtime::pose::Skeleton,
};
use std::sync::Arc;

#[derive(Clone, Copy)]
enum Paint {
    Shell,
    Joint,
    Left,
    Right,
    Gun,
}

/// In the order of [`Paint`].
pub fn materials() -> Vec<Material> {
    let paints = [
        ("shell", [0.74, 0.72, 0.68]),
        ("joint", [0.045, 0.055, 0.075]),
        ("left", [0.90, 0.26, 0.04]),
        ("right", [0.05, 0.30, 0.62]),
        ("gun", [0.42, 0.36, 0.2]),
    ];
    paints
        .map(|(name, [r, g, b])| Material { name: name.to_owned(), colour: [r, g, b, 1.0], ..Material::default() })
        .to_vec()
}

const PELVIS: [Section; 4] = [
    [0.925, 0.120, -0.095, 0.070],
    [0.97, 0.150, -0.116, 0.090],
    [1.02, 0.146, -0.104, 0.092],
    [1.055, 0.134, -0.088, 0.088],
];
const WAIST: [Section; 3] = [[1.03, 0.125, -0.082, 0.080], [1.10, 0.118, -0.076, 0.080], [1.19, 0.122, -0.082, 0.082]];
const CHEST: [Section; 6] = [
    [1.135, 0.128, -0.084, 0.090],
    [1.20, 0.138, -0.094, 0.100],
    [1.29, 0.158, -0.112, 0.118],
    [1.37, 0.172, -0.118, 0.116],
    [1.43, 0.172, -0.108, 0.088],
    [1.465, 0.150, -0.092, 0.058],
];
const NECK: [Section; 2] = [[1.48, 0.054, -0.074, 0.036], [1.62, 0.046, -0.054, 0.046]];
const HEAD: [Section; 4] = [
    [1.595, 0.046, -0.005, 0.092],
    [1.635, 0.066, -0.058, 0.101],
    [1.68, 0.076, -0.090, 0.104],
    [1.725, 0.079, -0.098, 0.101],
];
const VISOR: [Section; 2] = [[1.685, 0.071, -0.005, 0.112], [1.712, 0.072, -0.005, 0.111]];

// From here on, sections are measured from the joint that carries them.
const UPPER_ARM: [Section; 4] = [
    [-0.255, 0.034, -0.036, 0.036],
    [-0.16, 0.042, -0.048, 0.048],
    [-0.07, 0.048, -0.052, 0.050],
    [-0.01, 0.054, -0.056, 0.056],
];
const FOREARM: [Section; 4] = [
    [-0.232, 0.021, -0.026, 0.026],
    [-0.16, 0.029, -0.032, 0.032],
    [-0.08, 0.039, -0.041, 0.041],
    [-0.04, 0.037, -0.038, 0.038],
];
const HAND: [Section; 3] =
    [[-0.105, 0.027, -0.042, 0.042], [-0.07, 0.025, -0.042, 0.044], [-0.03, 0.019, -0.029, 0.031]];
const THUMB: [Section; 2] = [[-0.085, 0.012, 0.034, 0.058], [-0.045, 0.015, 0.018, 0.048]];
const THIGH: [Section; 4] = [
    [-0.385, 0.050, -0.050, 0.054],
    [-0.28, 0.063, -0.064, 0.072],
    [-0.15, 0.077, -0.080, 0.087],
    [-0.05, 0.078, -0.084, 0.084],
];
const SHIN: [Section; 5] = [
    [-0.40, 0.028, -0.031, 0.031],
    [-0.32, 0.033, -0.039, 0.033],
    [-0.21, 0.047, -0.064, 0.040],
    [-0.125, 0.054, -0.074, 0.046],
    [-0.05, 0.047, -0.052, 0.046],
];
const FOOT: [Section; 4] = [
    [-0.035, 0.034, -0.085, -0.012],
    [0.02, 0.038, -0.085, -0.006],
    [0.075, 0.043, -0.085, -0.024],
    [0.13, 0.047, -0.085, -0.040],
];
const TOE: [Section; 2] = [[0.0, 0.047, -0.022, 0.022], [0.04, 0.044, -0.022, 0.014]];

struct Builder<'a> {
    skeleton: &'a Skeleton,
    meshes: [Mesh; 4],
}

impl Builder<'_> {
    fn at(&self, joint: &str) -> Vec3 {
        posed(self.skeleton, None, 0.0)[rig::index(self.skeleton, joint)].translation.into()
    }

    fn rigid(&mut self, paint: Paint, joint: &str, loft: Loft<'_>) {
        let slot = rig::index(self.skeleton, joint) as u16;
        loft.add_to(&mut self.meshes[paint as usize], |_| [Influence { slot, weight: 1.0 }, Influence::default()]);
    }

    fn limb(&mut self, paint: Paint, joint: &str, sections: &[Section], caps: [f32; 2]) {
        self.rigid(paint, joint, Loft::upright(self.at(joint), sections, caps));
    }

    fn ball(&mut self, joint: &str, radius: f32) {
        self.limb(Paint::Joint, joint, &[[0.0, radius, -radius, radius]], [radius; 2]);
    }

    /// A shape that bends with the spine: each vertex is shared by the two joints nearest in height.
    fn along_spine(&mut self, paint: Paint, loft: Loft<'_>) {
        let stops = [
            ("hips", 1.03),
            ("spine", 1.14),
            ("chest", 1.27),
            ("upper_chest", 1.40),
            ("upper_chest", 1.51),
            ("neck", 1.56),
            ("head", 1.63),
        ];
        let stops = stops.map(|(joint, height)| (rig::index(self.skeleton, joint) as u16, height));
        loft.add_to(&mut self.meshes[paint as usize], |position| {
            let above = stops.partition_point(|stop| stop.1 <= position.y).clamp(1, stops.len() - 1);
            let ((lower, from), (upper, to)) = (stops[above - 1], stops[above]);
            let share = if lower == upper { 0.0 } else { ramp(from, to, position.y) };
            [Influence { slot: lower, weight: 1.0 - share }, Influence { slot: upper, weight: share }]
        });
    }

    fn side(&mut self, side: Side) {
        let accent = if side == Side::Left { Paint::Left } else { Paint::Right };
        let [upper_arm, forearm, hand, thigh, shin, foot, toe] =
            ["upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe"].map(|joint| side.name(joint));
        self.limb(Paint::Shell, &upper_arm, &UPPER_ARM, [0.015, 0.058]);
        self.limb(Paint::Shell, &forearm, &FOREARM, [0.008, 0.02]);
        self.rigid(accent, &hand, Loft { squareness: 2.6, ..Loft::upright(self.at(&hand), &HAND, [0.024, 0.016]) });
        self.rigid(accent, &hand, Loft::upright(self.at(&hand) - Vec3::X * 0.012 * side.sign(), &THUMB, [0.014; 2]));
        self.limb(Paint::Shell, &thigh, &THIGH, [0.02, 0.11]);
        self.limb(Paint::Shell, &shin, &SHIN, [0.01, 0.022]);
        self.rigid(accent, &foot, Loft::forward(self.at(&foot), &FOOT, [0.032, 0.018], 3.0));
        self.rigid(accent, &toe, Loft::forward(self.at(&toe), &TOE, [0.018, 0.04], 3.0));
        for (joint, radius) in [(forearm, 0.035), (hand, 0.023), (shin, 0.049), (foot, 0.032)] {
            self.ball(&joint, radius);
        }
    }
}

pub fn parts(skeleton: &Skeleton) -> Vec<Part> {
    let mut body = Builder { skeleton, meshes: Default::default() };
    let trunk = |sections, caps| Loft { squareness: 2.3, ..Loft::upright(Vec3::ZERO, sections, caps) };
    body.rigid(Paint::Shell, "hips", trunk(&PELVIS, [0.065, 0.02]));
    body.along_spine(Paint::Joint, trunk(&WAIST, [0.02; 2]));
    body.along_spine(Paint::Shell, trunk(&CHEST, [0.02, 0.062]));
    body.along_spine(Paint::Joint, Loft::upright(Vec3::ZERO, &NECK, [0.01; 2]));
    body.rigid(Paint::Shell, "head", Loft::upright(Vec3::ZERO, &HEAD, [0.025, 0.075]));
    body.rigid(Paint::Joint, "head", Loft::upright(Vec3::ZERO, &VISOR, [0.012; 2]));
    Side::BOTH.into_iter().for_each(|side| body.side(side));
    let part = |(material, mesh): (usize, Mesh)| {
        let mesh = Mesh { normals: mesh.smooth_normals(), material: Some(material), ..mesh };
        Part::new(rig::index(skeleton, MESH_NODE), Some(0), Arc::new(mesh))
    };
    body.meshes.into_iter().enumerate().map(part).chain(gun(skeleton)).collect()
}

/// A carbine, as rigid parts of the gun's node. Its muzzle is at (0, 0.085, 0.52).
fn gun(skeleton: &Skeleton) -> [Part; 2] {
    let receiver = [
        [-0.07, 0.02, 0.045, 0.115],
        [0.08, 0.023, 0.04, 0.12],
        [0.17, 0.023, 0.052, 0.116],
        [0.33, 0.02, 0.058, 0.11],
    ];
    let stock = [[-0.25, 0.016, 0.0, 0.11], [-0.19, 0.016, 0.035, 0.108], [-0.07, 0.016, 0.065, 0.105]];
    let body = [
        Loft::forward(Vec3::ZERO, &receiver, [0.01; 2], 5.0),
        Loft::forward(Vec3::ZERO, &stock, [0.01; 2], 5.0),
        Loft::forward(Vec3::ZERO, &[[0.3, 0.011, 0.074, 0.096], [0.5, 0.011, 0.074, 0.096]], [0.002; 2], 2.0),
        Loft::forward(Vec3::ZERO, &[[0.02, 0.014, 0.122, 0.152], [0.13, 0.016, 0.12, 0.154]], [0.004; 2], 2.0),
        Loft {
            squareness: 4.0,
            ..Loft::upright(Vec3::ZERO, &[[-0.055, 0.015, -0.04, 0.0], [0.05, 0.015, -0.018, 0.022]], [0.006; 2])
        },
        Loft {
            squareness: 5.0,
            ..Loft::upright(Vec3::ZERO, &[[-0.06, 0.013, 0.1, 0.15], [0.05, 0.013, 0.08, 0.132]], [0.004; 2])
        },
    ];
    let bright =
        [Loft::forward(Vec3::ZERO, &[[0.47, 0.017, 0.068, 0.102], [0.517, 0.017, 0.068, 0.102]], [0.003; 2], 2.0)];
    [(Paint::Gun, &body[..]), (Paint::Left, &bright[..])]
        .map(|(paint, lofts)| Part::new(rig::index(skeleton, "gun"), None, Arc::new(rigid_mesh(lofts, paint as usize))))
}
