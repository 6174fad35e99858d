//! Clips as their joints' places, and rigs with their names and axes taken away.

use animtune::{
    analysis::posed,
    assets::{Asset, ModelRef},
    export::glb,
    glam::{Affine3A, Quat, Vec3, Vec3Swizzles},
    import::model::{FileUnit, Model},
    preset::Staging,
    runtime::pose::{Clip, Interpolation, Joint, Pose, Skeleton, Track},
};
use std::path::Path;

pub fn load<P: AsRef<Path>>(files: &[P]) -> Asset {
    Asset::load(&ModelRef::from_files(files.iter().map(|file| file.as_ref().to_str().unwrap().to_owned()))).unwrap()
}

/// A clip at even steps, in metres.
pub struct Played<'a> {
    pub model: &'a Model,
    pub frames: Vec<Vec<Affine3A>>,
    pub seconds: f32,
}

impl<'a> Played<'a> {
    pub fn of(asset: &'a Asset, clip: &str, spans: usize) -> Self {
        let model = &asset.model;
        let clip = &model.clips[model.find_clip(clip).unwrap()];
        let metres = Affine3A::from_scale(Vec3::splat(asset.unit(&Staging::default())));
        let frame = |frame: usize| {
            let pose = posed(&model.skeleton, Some(clip), clip.duration() * frame as f32 / spans as f32);
            pose.into_iter().map(|joint| metres * joint).collect()
        };
        Self { model, frames: (0..=spans).map(frame).collect(), seconds: clip.duration() }
    }

    pub fn path(&self, joint: usize) -> Vec<Vec3> {
        self.frames.iter().map(|frame| frame[joint].translation.into()).collect()
    }

    #[track_caller]
    pub fn path_of(&self, name: &str) -> Vec<Vec3> {
        self.path(self.model.skeleton.find(name).unwrap_or_else(|| panic!("no joint {name}")))
    }

    /// The height of the lowest skinned vertex in any frame.
    pub fn lowest_vertex(&self) -> f32 {
        self.frames.iter().map(|frame| lowest_vertex(self.model, frame)).fold(f32::INFINITY, f32::min)
    }

    /// Each step's slide in centimetres, by the toes' paths alone, for a loop that is played three times at `velocity`.
    pub fn loop_slides_cm(&self, toes: &[&str], velocity: Vec3) -> Vec<f32> {
        let spans = self.frames.len() - 1;
        let step_seconds = self.seconds / spans as f32;
        let mut slides = Vec::new();
        for toe in toes {
            let own = self.path_of(toe);
            let path: Vec<Vec3> =
                (0..3 * spans).map(|frame| own[frame % spans] + velocity * frame as f32 * step_seconds).collect();
            let mut heights: Vec<f32> = path.iter().map(|place| place.y).collect();
            heights.sort_by(f32::total_cmp);
            let planted = heights[heights.len() / 10];
            for touch in path.split(|place| (place.y - planted).abs() > 0.015) {
                if touch.len() as f32 * step_seconds >= 0.05 {
                    let gaps = touch.iter().flat_map(|a| touch.iter().map(|b| a.xz().distance(b.xz())));
                    slides.push(100.0 * gaps.fold(0.0, f32::max));
                }
            }
        }
        slides
    }
}

pub fn lowest_vertex(model: &Model, pose: &[Affine3A]) -> f32 {
    let mut lowest = f32::INFINITY;
    for part in model.parts.iter().filter(|part| part.skin.is_some()) {
        model.deform(part, pose, |place, _| lowest = lowest.min(place.y));
    }
    lowest
}

/// A GLB of the same model and `clips`, in which joint N is called `PREFIX`N and has its axes turned at random.
pub fn scrambled(asset: &Asset, clips: &[&str], prefix: &str, seed: u32) -> Vec<u8> {
    let model = asset.for_writing(&Staging::default());
    let joints = model.skeleton.joints();
    let mut state = seed.wrapping_mul(2_654_435_761).wrapping_add(1);
    let mut random = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 23) as f32 - 1.0
    };
    let has_mesh = |joint: usize| model.parts.iter().any(|part| part.node == joint);
    let mut turn = |joint| {
        if has_mesh(joint) {
            Quat::IDENTITY
        } else {
            Quat::from_xyzw(random(), random(), random(), random()).normalize()
        }
    };
    let turns: Vec<Quat> = (0..joints.len()).map(&mut turn).collect();
    let turned = |joint: usize, pose: &Pose| {
        let above = joints[joint].parent.map_or(Quat::IDENTITY, |parent| turns[parent]).inverse();
        let mut local = pose.local(joint);
        local.translation = above * local.translation;
        local.rotation = above * local.rotation * turns[joint];
        local
    };

    let rest = Pose::rest(&model.skeleton);
    let renamed = (0..joints.len())
        .map(|joint| Joint::new(format!("{prefix}{joint}"), joints[joint].parent, turned(joint, &rest)));
    let skeleton = Skeleton::new(renamed.collect()).unwrap();
    let mut copy = Model { skeleton, clips: Vec::new(), source: None, unit: FileUnit::Metres, ..model.clone() };
    for skin in &mut copy.skins {
        for (&joint, bind) in skin.joints.iter().zip(&mut skin.joint_from_mesh) {
            *bind = Affine3A::from_quat(turns[joint].inverse()) * *bind;
        }
    }
    for name in clips {
        let clip = &model.clips[model.find_clip(name).unwrap()];
        let spans = (clip.duration() * 120.0).round() as usize;
        let times: Vec<f32> = (0..=spans).map(|frame| clip.duration() * frame as f32 / spans as f32).collect();
        let pose_at = |&time: &f32| {
            let mut pose = rest.clone();
            clip.sample(time, &mut pose);
            pose
        };
        let poses: Vec<Pose> = times.iter().map(pose_at).collect();
        let mut tracks = Vec::new();
        for joint in 0..joints.len() {
            let locals = poses.iter().map(|pose| turned(joint, pose));
            let (places, turns): (Vec<_>, Vec<_>) = locals.map(|local| (local.translation, local.rotation)).unzip();
            tracks.push(Track::translation(joint, Interpolation::Linear, &times, &places).unwrap());
            tracks.push(Track::rotation(joint, Interpolation::Linear, &times, &turns).unwrap());
        }
        copy.clips.push(Clip::new(clip.name(), clip.duration(), tracks).unwrap());
    }
    glb::write(&copy)
}
