//! The runner's skeleton: 1.80 m tall, facing +Z, with its left toward +X. Only the gun is turned at rest.

use animtune::{
    analysis::posed,
    glam::{EulerRot, Quat, Vec3},
    import::model::Skin,
    runtime::pose::{Clip, Interpolation, Joint, Pose, PoseError, Skeleton, Track, Transform, TwoBoneChain},
};

/// The thigh's length, and the shin's.
pub const LEG_BONE: f32 = 0.43;
pub const ANKLE_HEIGHT: f32 = 0.085;

/// From the ankle: the joint at the ball of the foot, and the point of the heel that strikes the ground.
pub const TO_BALL: Vec3 = Vec3::new(0.0, -0.063, 0.135);
pub const TO_HEEL: Vec3 = Vec3::new(0.0, -ANKLE_HEIGHT, -0.045);
pub const TOE_LENGTH: f32 = 0.08;

/// From the wrist.
pub const TO_PALM: Vec3 = Vec3::new(0.0, -0.075, 0.0);

/// The node that holds the skinned mesh.
pub const MESH_NODE: &str = "runner";

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of X on this side.
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    pub fn name(self, joint: &str) -> String {
        format!("{joint}.{}", if self == Self::Left { 'L' } else { 'R' })
    }
}

pub fn skeleton() -> Result<Skeleton, PoseError> {
    let mut joints: Vec<Joint> = Vec::new();
    let mut add_chain = |parent: Option<&str>, links: &[(String, Vec3)]| {
        let mut parent = joints.iter().position(|joint| Some(joint.name.as_str()) == parent);
        for (name, offset) in links {
            joints.push(Joint::new(name, parent, Transform::from_translation(*offset)));
            parent = Some(joints.len() - 1);
        }
    };
    let spine = [
        ("root", 0.0, 0.0),
        ("hips", 0.98, 0.0),
        ("spine", 0.10, -0.005),
        ("chest", 0.13, -0.005),
        ("upper_chest", 0.14, 0.0),
        ("neck", 0.16, -0.005),
        ("head", 0.10, 0.015),
    ];
    add_chain(None, &spine.map(|(name, y, z)| (name.to_owned(), Vec3::new(0.0, y, z))));
    for side in Side::BOTH {
        let link = |(name, offset): (&str, Vec3)| (side.name(name), offset * Vec3::new(side.sign(), 1.0, 1.0));
        let arm = [
            ("shoulder", Vec3::new(0.03, 0.10, 0.0)),
            ("upper_arm", Vec3::new(0.165, -0.01, -0.005)),
            ("forearm", Vec3::NEG_Y * 0.29),
            ("hand", Vec3::NEG_Y * 0.255),
        ];
        add_chain(Some("upper_chest"), &arm.map(link));
        let hip = Vec3::new(0.088, ANKLE_HEIGHT + 2.0 * LEG_BONE - 0.98, 0.0);
        let leg =
            [("thigh", hip), ("shin", Vec3::NEG_Y * LEG_BONE), ("foot", Vec3::NEG_Y * LEG_BONE), ("toe", TO_BALL)];
        add_chain(Some("hips"), &leg.map(link));
    }
    add_chain(None, &[(MESH_NODE.to_owned(), Vec3::ZERO)]);
    // The gun's own Z runs along the barrel, which lies along the fingers.
    let grip = Transform { rotation: turn(0.0, 90.0, 0.0), ..Transform::from_translation(TO_PALM) };
    joints.push(Joint::new("gun", joints.iter().position(|joint| joint.name == "hand.R"), grip));
    Skeleton::new(joints)
}

pub fn index(skeleton: &Skeleton, name: &str) -> usize {
    skeleton.find(name).unwrap_or_else(|| panic!("the rig has no joint {name}"))
}

/// Every joint before the mesh's node, so a joint's slot is its index.
pub fn skin(skeleton: &Skeleton) -> Skin {
    let count = index(skeleton, MESH_NODE);
    Skin {
        joints: (0..count).collect(),
        joint_from_mesh: posed(skeleton, None, 0.0)[..count].iter().map(|rest| rest.inverse()).collect(),
    }
}

/// Degrees about Y (to the left), then X (nodding forward), then Z (the left side up).
pub fn turn(yaw: f32, pitch: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), roll.to_radians())
}

/// A pose being made, by joint names.
pub struct Posing<'a> {
    skeleton: &'a Skeleton,
    pub pose: Pose,
}

impl<'a> Posing<'a> {
    pub fn new(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, pose: Pose::rest(skeleton) }
    }

    pub fn place_hips(&mut self, translation: Vec3, rotation: Quat) {
        self.pose.set_local(index(self.skeleton, "hips"), Transform { translation, rotation, scale: Vec3::ONE });
    }

    pub fn rotate(&mut self, name: &str, rotation: Quat) {
        let joint = index(self.skeleton, name);
        self.pose.set_local(joint, Transform { rotation, ..self.pose.local(joint) });
    }

    /// Sets a joint's rotation in model space.
    pub fn orient(&mut self, name: &str, rotation: Quat) {
        self.rotate(name, Quat::IDENTITY);
        self.rotate(name, self.orientation(name).inverse() * rotation);
    }

    pub fn orientation(&self, name: &str) -> Quat {
        Quat::from_mat3a(&self.pose.model_matrix(self.skeleton, index(self.skeleton, name)).matrix3).normalize()
    }

    pub fn position(&self, name: &str) -> Vec3 {
        self.pose.model_matrix(self.skeleton, index(self.skeleton, name)).translation.into()
    }

    /// Reaches for `target` with the chain of these three joints on one side.
    pub fn reach(&mut self, side: Side, chain: [&str; 3], target: Vec3, bend: Vec3) {
        let [upper, middle, end] = chain.map(|name| index(self.skeleton, &side.name(name)));
        // A little bend about X first, so that the joint is a hinge about X.
        self.rotate(&side.name(chain[1]), turn(0.0, if chain[1] == "shin" { 10.0 } else { -10.0 }, 0.0));
        TwoBoneChain { upper, middle, end }.reach(self.skeleton, &mut self.pose, target, bend);
    }
}

/// A clip with `steps + 1` even keys of `pose_at`, which takes the share of the clip that has passed. Joints that stay
/// at rest get no track.
pub fn bake(
    skeleton: &Skeleton,
    name: &str,
    seconds: f32,
    steps: usize,
    pose_at: impl Fn(f32) -> Pose,
) -> Result<Clip, PoseError> {
    let shares = (0..=steps).map(|step| step as f32 / steps as f32);
    let (times, poses): (Vec<f32>, Vec<Pose>) = shares.map(|share| (share * seconds, pose_at(share))).unzip();
    let mut tracks = Vec::new();
    for (joint, Joint { rest, .. }) in skeleton.joints().iter().enumerate() {
        let (translations, rotations): (Vec<Vec3>, Vec<Quat>) =
            poses.iter().map(|pose| (pose.local(joint).translation, pose.local(joint).rotation)).unzip();
        if translations.iter().any(|&translation| translation != rest.translation) {
            tracks.push(Track::translation(joint, Interpolation::Linear, &times, &translations)?);
        }
        if rotations.iter().any(|&rotation| rotation != rest.rotation) {
            tracks.push(Track::rotation(joint, Interpolation::Linear, &times, &rotations)?);
        }
    }
    Clip::new(name, seconds, tracks)
}
