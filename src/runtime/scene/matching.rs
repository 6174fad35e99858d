//! Finds which of a body's joints each bone of an engine's skeleton is.
//!
//! An import may rename the bones, scale and turn the skeleton, and give each bone other axes. The shape at rest survives
//! all that, so the two shapes are laid over each other. Names settle the bones that share a place, and are all that there
//! is to go by where the import has another rest pose.

use super::{scale_of, tree::RestTree};
use glam::{Affine3A, Mat3, Vec3};

/// A bone is at a joint's place when it is within this share of the skeleton's size.
const SAME_PLACE: f32 = 1e-3;
/// A bone goes the way that its joint does when the cosine between them is at least this.
const SAME_WAY: f32 = 0.999;
/// The share of the bones or of the joints that must be paired, and of their directions that must agree. A game adds its own.
const MOST: f32 = 0.75;
/// A landmark may be something that the game has added, such as a camera, so this many sets of them are tried.
const TRIES: usize = 8;

/// Why an engine's skeleton cannot show a body's poses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoneMapError {
    /// Too few of its bones are the body's joints.
    #[error(
        "the skeleton is not the preset's model, by its bones' names or by its shape; use the model that was tuned"
    )]
    OtherSkeleton,
    /// Its bones have the joints' names, but nothing shows how their axes differ.
    #[error(
        "the skeleton has another rest pose and other axes than the preset's model; import it with its own rest pose"
    )]
    OtherRestPose,
}

pub(super) struct Matching {
    /// For each bone.
    pub joints: Vec<Option<usize>>,
    pub joint_from_bone: Vec<Affine3A>,
    pub skeleton_from_model: Affine3A,
}

/// A bone and its joint.
#[derive(Clone, Copy)]
struct Pair {
    bone: usize,
    joint: usize,
}

struct Matcher<'a> {
    bones: &'a RestTree,
    joints: &'a RestTree,
    /// For each bone, the joint of its name.
    named: Vec<Option<usize>>,
    /// In the skeleton's units.
    tolerance: f32,
}

pub(super) fn find(bones: &RestTree, joints: &RestTree) -> Result<Matching, BoneMapError> {
    let named_joint = |bone: usize| bones.find(&bones.keys[bone]).and(joints.find(&bones.keys[bone]));
    let size = bones.all().map(|bone| bones.place(bone).distance(bones.place(0))).fold(0.0, f32::max);
    let matcher =
        Matcher { bones, joints, named: bones.all().map(named_joint).collect(), tolerance: SAME_PLACE * size };
    let mut tried = Vec::new();
    for _ in 0..TRIES {
        let Some(landmarks) = matcher.landmarks(&tried) else { break };
        if let Some(matching) = matcher.by_shape(landmarks) {
            return Ok(matching);
        }
        tried.extend(landmarks);
    }
    matcher.by_names()
}

/// Takes the unit axes to a triangle: its first side is X, and its plane is XY. None if it has no area.
fn triangle_frame([a, b, c]: [Vec3; 3]) -> Option<Affine3A> {
    let x = (b - a).try_normalize()?;
    let z = x.cross(c - a).try_normalize()?;
    Some(Affine3A::from_mat3_translation(Mat3::from_cols(x, z.cross(x), z) * a.distance(b), a))
}

fn pairs_of(joints: &[Option<usize>]) -> impl Iterator<Item = Pair> {
    joints.iter().enumerate().filter_map(|(bone, joint)| Some(Pair { bone, joint: (*joint)? }))
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

impl Matcher<'_> {
    fn is_most(&self, joints: &[Option<usize>]) -> bool {
        pairs_of(joints).count() as f32 >= MOST * self.bones.keys.len().min(self.joints.keys.len()) as f32
    }

    /// Three bones that are far apart. The import may have added bones of its own, at the top, so those are passed over.
    fn landmarks(&self, tried: &[usize]) -> Option<[usize; 3]> {
        let bones = self.bones;
        let has_names = self.is_most(&self.named);
        let is_in_a_limb = |bone: usize| bones.carried(bone) * 2 < bones.keys.len();
        let is_candidate = |&bone: &usize| if has_names { self.named[bone].is_some() } else { is_in_a_limb(bone) };
        let candidates: Vec<usize> = bones.all().filter(|bone| !tried.contains(bone)).filter(is_candidate).collect();
        let furthest = |distance: &dyn Fn(Vec3) -> f32| {
            candidates.iter().copied().max_by(|&a, &b| distance(bones.place(a)).total_cmp(&distance(bones.place(b))))
        };
        let first = furthest(&|place| place.distance(bones.place(0)))?;
        let second = furthest(&|place| place.distance(bones.place(first)))?;
        let side = bones.place(second) - bones.place(first);
        Some([first, second, furthest(&|place| side.cross(place - bones.place(first)).length())?])
    }

    /// Each way to lay the model over the skeleton that puts three joints on the landmarks.
    fn overlays(&self, landmarks: [usize; 3]) -> Vec<Affine3A> {
        let corners = landmarks.map(|bone| self.bones.place(bone));
        let Some(skeleton_from_triangle) = triangle_frame(corners) else { return Vec::new() };
        let [firsts, seconds, thirds] =
            landmarks.map(|bone| self.named[bone].map_or(self.joints.all(), |joint| joint..joint + 1));
        let mut overlays = Vec::new();
        for (a, b) in firsts.flat_map(|a| seconds.clone().map(move |b| (self.joints.place(a), self.joints.place(b)))) {
            let scale = corners[0].distance(corners[1]) / a.distance(b);
            let is_as_far = |from: Vec3, corner: Vec3, c: Vec3| {
                (scale * from.distance(c) - corner.distance(corners[2])).abs() < self.tolerance
            };
            for c in thirds.clone().map(|c| self.joints.place(c)) {
                if is_as_far(a, corners[0], c) && is_as_far(b, corners[1], c) {
                    overlays.extend(triangle_frame([a, b, c]).map(|own| skeleton_from_triangle * own.inverse()));
                }
            }
        }
        overlays
    }

    /// Gives each bone a joint at its place: the one of its name, or else the nearest below its parent's.
    fn joints_under(&self, skeleton_from_model: Affine3A) -> Vec<Option<usize>> {
        let is_at = |bone: usize, joint: usize| {
            skeleton_from_model.transform_point3(self.joints.place(joint)).distance(self.bones.place(bone))
                < self.tolerance
        };
        let mut found: Vec<Option<usize>> =
            self.bones.all().map(|bone| self.named[bone].filter(|&joint| is_at(bone, joint))).collect();
        for bone in self.bones.parents_first() {
            if found[bone].is_some() {
                continue;
            }
            let above = self.bones.chain(bone).find_map(|own| found[own]);
            let free = self.joints.all().filter(|&joint| is_at(bone, joint) && !found.contains(&Some(joint)));
            found[bone] = self.likeliest(bone, above, free);
        }
        found
    }

    /// Of the joints at a bone's place, the one that is most like it. `above` is the joint of the nearest bone above.
    fn likeliest(&self, bone: usize, above: Option<usize>, at_its_place: impl Iterator<Item = usize>) -> Option<usize> {
        let (bones, joints) = (self.bones, self.joints);
        let steps_up = |joint: usize| joints.chain(joint).position(|own| Some(own) == above);
        // A root that the import has added carries the whole skeleton, and has more of it at its own place than any joint.
        let could_be_a_root = |joint: usize| {
            2 * joints.carried(joint) >= bones.carried(bone) && joints.stacked(joint) >= bones.stacked(bone)
        };
        at_its_place
            .filter(|&joint| if above.is_some() { steps_up(joint).is_some() } else { could_be_a_root(joint) })
            .min_by_key(|&joint| (steps_up(joint), joints.carried(joint).abs_diff(bones.carried(bone))))
    }

    /// None where the two do not rest in one shape.
    fn by_shape(&self, landmarks: [usize; 3]) -> Option<Matching> {
        let overlays = self.overlays(landmarks).into_iter();
        let tries = overlays.map(|overlay| (overlay, self.joints_under(overlay)));
        let (skeleton_from_model, joints) = tries.max_by_key(|(_, joints)| pairs_of(joints).count())?;
        if !self.is_most(&joints) || pairs_of(&self.named).any(|pair| joints[pair.bone].is_none()) {
            return None;
        }
        let mut joint_from_bone = vec![Affine3A::IDENTITY; joints.len()];
        for Pair { bone, joint } in pairs_of(&joints) {
            let axes = (skeleton_from_model * self.joints.matrices[joint]).matrix3.inverse()
                * self.bones.matrices[bone].matrix3;
            if axes.is_finite() {
                joint_from_bone[bone].matrix3 = axes;
            }
        }
        Some(Matching { joints, joint_from_bone, skeleton_from_model })
    }

    /// For an import that rests in another pose, as an FBX does in its bind pose. Its bones must have kept their axes.
    fn by_names(&self) -> Result<Matching, BoneMapError> {
        let (bones, joints) = (self.bones, self.joints);
        let is_on_its_parent = |pair: &Pair| {
            let parent = bones.parents[pair.bone].and_then(|parent| self.named[parent]);
            parent.is_some() && parent == joints.parents[pair.joint]
        };
        let top = bones.parents_first().into_iter().find_map(|bone| Some(Pair { bone, joint: self.named[bone]? }));
        let Some(top) = top.filter(|_| self.is_most(&self.named)) else { return Err(BoneMapError::OtherSkeleton) };
        let mut ratios = Vec::new();
        let mut agreeing = 0_usize;
        for Pair { bone, joint } in pairs_of(&self.named).filter(is_on_its_parent) {
            let [own, wanted] = [bones.local(bone), joints.local(joint)].map(|local| local.translation);
            if let (Some(own_way), Some(wanted_way)) = (own.try_normalize(), wanted.try_normalize()) {
                ratios.push(own.length() / wanted.length());
                agreeing += usize::from(own_way.dot(wanted_way) >= SAME_WAY);
            }
        }
        if (agreeing as f32) < MOST * ratios.len() as f32 {
            return Err(BoneMapError::OtherRestPose);
        }
        // The first bone's parent has the axes of its joint's parent, and its lengths are in proportion.
        let bone_units_per_joint_unit = median(ratios).unwrap_or(1.0);
        let parent_scale =
            bone_units_per_joint_unit * scale_of(bones.local(top.bone)) / scale_of(joints.local(top.joint));
        let skeleton_from_parent = bones.matrices[top.bone] * bones.local(top.bone).inverse();
        let parent_from_model = joints.local(top.joint) * joints.matrices[top.joint].inverse();
        Ok(Matching {
            joints: self.named.clone(),
            joint_from_bone: vec![
                Affine3A::from_scale(Vec3::splat(bone_units_per_joint_unit.recip()));
                bones.keys.len()
            ],
            skeleton_from_model: skeleton_from_parent
                * Affine3A::from_scale(Vec3::splat(parent_scale))
                * parent_from_model,
        })
    }
}
