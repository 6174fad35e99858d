//! The joints of a body's legs, and how to move them in a pose however they hang together.

use crate::runtime::{
    Body, BodyLeg,
    pose::{Mixer, Pose, TwoBoneChain},
};
use glam::{Affine3A, Quat, Vec3, Vec3A};

/// A knee's hinge is looked for at this many moments of each clip.
const HINGE_MOMENTS: u8 = 12;

/// The rigid pieces of a leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Thigh,
    Shin,
    Foot,
    Toe,
}

/// A rigid motion that takes `from` to `to`, and turns about it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Move {
    pub turn: Quat,
    pub from: Vec3A,
    pub to: Vec3A,
}

impl Move {
    fn of(&self, place: Vec3A) -> Vec3A {
        self.to + self.turn * (place - self.from)
    }

    fn undone(&self, place: Vec3A) -> Vec3A {
        self.from + self.turn.inverse() * (place - self.to)
    }
}

/// A move for each [`Piece`].
pub(super) type LegMoves = [Move; 4];

/// A leg as a pose has it, in the character's space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PosedLeg {
    pub hip: Vec3A,
    pub knee: Vec3A,
    pub ankle: Vec3A,
    pub toe: Vec3A,
    /// About the way that the knee points when it bends.
    pub knee_way: Vec3A,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Bone {
    leg: usize,
    piece: Piece,
}

#[derive(Debug)]
struct RigJoint {
    joint: usize,
    /// Among the rig's joints.
    parent: Option<usize>,
    /// What it moves with.
    bone: Option<Bone>,
    is_linked: bool,
}

/// A leg that bends. Its joints are places among the rig's.
#[derive(Debug)]
struct RigLeg {
    bones: TwoBoneChain,
    foot: usize,
    sole: Vec3A,
    /// In the thigh's space.
    knee_way: Vec3A,
}

#[derive(Debug)]
pub(super) struct LegRig {
    character_from_model: Affine3A,
    /// The legs' joints and all above them, parents first.
    joints: Vec<RigJoint>,
    /// One for each of the body's legs.
    legs: Vec<Option<RigLeg>>,
}

/// The piece that starts at a joint, if one does.
fn piece_at(leg: &BodyLeg, joint: usize) -> Option<Piece> {
    let bones = leg.bones?;
    let pieces =
        [(bones.upper, Piece::Thigh), (bones.middle, Piece::Shin), (bones.end, Piece::Foot), (leg.foot, Piece::Toe)];
    pieces.into_iter().find(|&(own, _)| own == joint).map(|(_, piece)| piece)
}

/// The piece that a joint is, or hangs from by its leaders and its parents.
fn bone_of(body: &Body, joint: usize) -> Option<Bone> {
    let above = |&below: &usize| body.leader(below).or(body.skeleton().parent(below));
    let own_bone = |joint: usize| {
        body.legs().iter().enumerate().find_map(|(leg, own)| Some(Bone { leg, piece: piece_at(own, joint)? }))
    };
    // A damaged body's links may lead in a circle.
    std::iter::successors(Some(joint), above).take(body.skeleton().joints().len()).find_map(own_bone)
}

impl LegRig {
    pub fn new(body: &Body) -> Self {
        let skeleton = body.skeleton();
        let mut is_needed = vec![false; skeleton.joints().len()];
        let of_legs =
            body.legs().iter().flat_map(|leg| leg.bones.map(|own| [own.upper, own.middle, own.end, leg.foot]));
        let linked = body.parts.links.iter().map(|link| link.joint).filter(|&joint| bone_of(body, joint).is_some());
        for joint in of_legs.flatten().chain(linked) {
            for above in skeleton.chain_to_root(joint) {
                is_needed[above] = true;
            }
        }
        let mut places = vec![0; is_needed.len()];
        let mut joints = Vec::new();
        for &joint in skeleton.parents_first().iter().filter(|&&joint| is_needed[joint]) {
            places[joint] = joints.len();
            let parent = skeleton.parent(joint).map(|parent| places[parent]);
            joints.push(RigJoint {
                joint,
                parent,
                bone: bone_of(body, joint),
                is_linked: body.leader(joint).is_some(),
            });
        }
        let rig_leg = |leg: &BodyLeg| {
            let TwoBoneChain { upper, middle, end } = leg.bones?;
            let bones = TwoBoneChain { upper: places[upper], middle: places[middle], end: places[end] };
            Some(RigLeg { bones, foot: places[leg.foot], sole: leg.sole.into(), knee_way: Vec3A::ZERO })
        };
        let legs = body.legs().iter().map(rig_leg).collect();
        let mut rig = Self { character_from_model: body.character_from_model(), joints, legs };
        rig.find_knees(body);
        rig
    }

    /// A straight knee does not show which way it bends, so that is read from all the moments in which it is bent.
    fn find_knees(&mut self, body: &Body) {
        let mut mixer = Mixer::new(body.skeleton());
        let mut pose = Pose::rest(body.skeleton());
        let mut matrices = self.matrices();
        let mut ways = vec![Vec3A::ZERO; self.legs.len()];
        for clip in (0..body.parts.clips.len()).filter(|&clip| !body.parts.clips[clip].contacts.is_empty()) {
            let packed = body.packed(clip);
            for moment in 0..HINGE_MOMENTS {
                mixer.sample(&packed, packed.duration() * f32::from(moment) / f32::from(HINGE_MOMENTS), &mut pose);
                self.read(&pose, &mut matrices);
                for (index, way) in ways.iter_mut().enumerate() {
                    let (Some(leg), Some(posed)) = (&self.legs[index], self.leg(index, &matrices)) else { continue };
                    let bend = (posed.knee - posed.ankle).reject_from(posed.knee - posed.hip);
                    *way += matrices[leg.bones.upper].matrix3.inverse() * bend;
                }
            }
        }
        for (leg, way) in self.legs.iter_mut().zip(ways) {
            if let Some(leg) = leg {
                leg.knee_way = way.normalize_or_zero();
            }
        }
    }

    /// Room for [`Self::read`].
    pub fn matrices(&self) -> Vec<Affine3A> {
        vec![Affine3A::IDENTITY; self.joints.len()]
    }

    /// Sets each of the rig's matrices, to the character's space.
    pub fn read(&self, pose: &Pose, matrices: &mut [Affine3A]) {
        for (index, own) in self.joints.iter().enumerate() {
            let above = own.parent.map_or(self.character_from_model, |parent| matrices[parent]);
            matrices[index] = above * pose.local(own.joint).matrix();
        }
    }

    /// None for a leg that does not bend.
    pub fn leg(&self, index: usize, matrices: &[Affine3A]) -> Option<PosedLeg> {
        let RigLeg { bones, foot, sole, knee_way } = self.legs[index].as_ref()?;
        let toe = matrices[*foot].transform_point3a(*sole);
        Some(PosedLeg {
            hip: matrices[bones.upper].translation,
            knee: matrices[bones.middle].translation,
            ankle: if bones.end == bones.middle { toe } else { matrices[bones.end].translation },
            toe,
            knee_way: (matrices[bones.upper].matrix3 * *knee_way).normalize_or_zero(),
        })
    }

    /// Changes the pose that `matrices` were read from, so that each piece of each leg makes its move.
    pub fn write(&self, moves: &[LegMoves], matrices: &[Affine3A], pose: &mut Pose) {
        let still = Move::default();
        let move_of = |bone: Option<Bone>| bone.map_or(&still, |bone| &moves[bone.leg][bone.piece as usize]);
        for (index, own) in self.joints.iter().enumerate() {
            let parents_bone = own.parent.and_then(|parent| self.joints[parent].bone);
            if own.bone == parents_bone {
                continue;
            }
            let (own_move, parents_move) = (move_of(own.bone), move_of(parents_bone));
            let parent = own.parent.map_or(&self.character_from_model, |parent| &matrices[parent]);
            let mut local = pose.local(own.joint);
            local.rotation =
                (in_space_of(parent, parents_move.turn.inverse() * own_move.turn) * local.rotation).normalize();
            if own.is_linked {
                let place = parents_move.undone(own_move.of(matrices[index].translation));
                local.translation = parent.inverse().transform_point3a(place).into();
            }
            if local.rotation.is_finite() && local.translation.is_finite() {
                pose.set_local(own.joint, local);
            }
        }
    }
}

/// A turn as it is seen from a joint's space, which may be scaled or mirrored.
fn in_space_of(joint: &Affine3A, turn: Quat) -> Quat {
    let axes = &joint.matrix3;
    let lengths = Vec3A::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
    let axis = axes.transpose() * Vec3A::from(turn.xyz()) / lengths * axes.determinant().signum();
    Quat::from_vec4(Vec3::from(axis).extend(turn.w))
}
