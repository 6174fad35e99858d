//! BVH: a skeleton and one clip of motion capture. It states no unit.

use super::{
    AtLine, limits,
    model::{FileUnit, Model, unique_names},
    text,
};
use crate::{
    preset::limits::LimitError,
    runtime::pose::{Clip, Interpolation, Joint, PoseError, Skeleton, Track, Transform},
};
use glam::{Quat, Vec3};
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub(super) enum BvhError {
    #[error("this is a binary file, not BVH")]
    Binary,
    #[error(transparent)]
    Line(#[from] AtLine<LineError>),
    #[error("joint {name:?} is never closed; the file may be cut short")]
    UnclosedJoint { name: String },
    #[error("there is no ROOT joint")]
    NoRoot,
    #[error("the frame time must be above zero")]
    FrameTime,
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Pose(#[from] PoseError),
}

/// What is wrong with one line.
#[derive(Debug, thiserror::Error)]
pub(super) enum LineError {
    #[error("{word:?} is not a number")]
    NotANumber { word: String },
    #[error("{word:?} is not a channel, such as Xposition or Zrotation")]
    NotAChannel { word: String },
    #[error("{word:?} is not a word of BVH")]
    UnknownWord { word: String },
    #[error("{word} stands outside any joint")]
    OutsideJoint { word: String },
    #[error("this }} closes nothing")]
    ClosesNothing,
    #[error("OFFSET needs three numbers")]
    ShortOffset,
    #[error("CHANNELS needs a count")]
    NoChannelCount,
    #[error("CHANNELS lists fewer than {count}")]
    TooFewChannels { count: usize },
    #[error("\"{name}:\" should be here")]
    MissingField { name: &'static str },
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// What one number of a frame drives.
#[derive(Clone, Copy)]
enum Channel {
    Position(usize),
    Rotation(usize),
    /// Rare, and left out.
    Scale,
}

struct Bone {
    name: String,
    parent: Option<usize>,
    offset: Vec3,
    channels: Vec<Channel>,
}

fn number(word: &str) -> Result<f32, LineError> {
    let value = word.parse().or_else(|_| word.replace(',', ".").parse()).ok().filter(|value: &f32| value.is_finite());
    value.ok_or_else(|| LineError::NotANumber { word: word.to_owned() })
}

fn channel(word: &str) -> Result<Channel, LineError> {
    let lower = word.to_lowercase();
    let axis = ['x', 'y', 'z'].iter().position(|&letter| lower.starts_with(letter));
    match (axis, lower.get(1..)) {
        (Some(axis), Some("position")) => Ok(Channel::Position(axis)),
        (Some(axis), Some("rotation")) => Ok(Channel::Rotation(axis)),
        (Some(_), Some("scale")) => Ok(Channel::Scale),
        _ => Err(LineError::NotAChannel { word: word.to_owned() }),
    }
}

/// The bones so far, and those whose braces are open.
#[derive(Default)]
struct Tree {
    bones: Vec<Bone>,
    open: Vec<usize>,
}

impl Tree {
    fn take(&mut self, line: &str) -> Result<(), LineError> {
        let spaced = line.replace('{', " { ").replace('}', " } ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let mut rest = &words[..];
        while let [word, after @ ..] = rest {
            let (keyword, parent) = (word.to_uppercase(), self.open.last().copied());
            let outside = || LineError::OutsideJoint { word: (*word).to_owned() };
            let used = match keyword.as_str() {
                "HIERARCHY" | "{" => 0,
                "}" => self.open.pop().map(|_| 0).ok_or(LineError::ClosesNothing)?,
                "ROOT" | "JOINT" | "END" => {
                    // A name may hold spaces.
                    let length = after.iter().take_while(|word| **word != "{").count();
                    let name = match parent.filter(|_| keyword == "END") {
                        Some(parent) => format!("{}_end", self.bones[parent].name),
                        None => after[..length].join(" "),
                    };
                    limits::NODES.check(self.bones.len() + 1).and(limits::DEPTH.check(self.open.len() + 1))?;
                    self.open.push(self.bones.len());
                    self.bones.push(Bone { name, parent, offset: Vec3::ZERO, channels: Vec::new() });
                    length
                }
                "OFFSET" => {
                    let [x, y, z] = after.first_chunk().ok_or(LineError::ShortOffset)?.map(number);
                    self.bones[parent.ok_or_else(outside)?].offset = Vec3::new(x?, y?, z?);
                    3
                }
                "CHANNELS" => {
                    let count: usize =
                        after.first().and_then(|count| count.parse().ok()).ok_or(LineError::NoChannelCount)?;
                    let names = after[1..].get(..count).ok_or(LineError::TooFewChannels { count })?;
                    self.bones[parent.ok_or_else(outside)?].channels =
                        names.iter().map(|name| channel(name)).collect::<Result<_, _>>()?;
                    count + 1
                }
                _ => return Err(LineError::UnknownWord { word: (*word).to_owned() }),
            };
            rest = &after[used..];
        }
        Ok(())
    }
}

/// The number in a line such as `Frames: 120`.
fn field_value(line: &str, name: &'static str) -> Result<f32, LineError> {
    match line.split_once(':') {
        Some((key, value)) if key.trim().eq_ignore_ascii_case(name) => number(value.trim()),
        _ => Err(LineError::MissingField { name }),
    }
}

/// Adds the numbers of one line of the motion.
fn add_values(line: &str, values: &mut Vec<f32>) -> Result<(), LineError> {
    for word in line.split_whitespace() {
        limits::KEYS.check(values.len() / 3)?;
        values.push(number(word)?);
    }
    Ok(())
}

pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Model, BvhError> {
    let text = text::decode(bytes).ok_or(BvhError::Binary)?;
    let mut lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let mut tree = Tree::default();
    for (line, words) in lines.by_ref().take_while(|(_, line)| !line.eq_ignore_ascii_case("MOTION")) {
        tree.take(words).map_err(|cause| AtLine { line, cause })?;
    }
    let Tree { bones, open } = tree;
    if let Some(&unclosed) = open.last() {
        return Err(BvhError::UnclosedJoint { name: bones[unclosed].name.clone() });
    } else if bones.is_empty() {
        return Err(BvhError::NoRoot);
    }
    let mut field = |name: &'static str| match lines.next() {
        Some((line, words)) => field_value(words, name).map_err(|cause| AtLine { line, cause }),
        None => Ok(0.0),
    };
    let claimed = field("Frames")?;
    let frame_seconds = field("Frame Time")?;
    let (width, mut values) = (bones.iter().map(|bone| bone.channels.len()).sum::<usize>(), Vec::new());
    for (line, words) in lines {
        add_values(words, &mut values).map_err(|cause| AtLine { line, cause })?;
    }
    let frames = values.len().checked_div(width).unwrap_or(0);
    limits::KEYS.check(frames * bones.iter().filter(|bone| !bone.channels.is_empty()).count())?;
    if frames > 1 && frame_seconds <= 0.0 {
        return Err(BvhError::FrameTime);
    }
    let mut model = Model { unit: FileUnit::Unstated, ..Model::empty() };
    if frames as f32 != claimed || values.len() != frames * width {
        model
            .warnings
            .push(format!("it should have {claimed} frames, and has {frames} whole ones; it may be cut short"));
    }
    let names = unique_names(bones.iter().map(|bone| Some(bone.name.as_str())), "node");
    let joints = names
        .into_iter()
        .zip(&bones)
        .map(|(name, bone)| Joint::new(name, bone.parent, Transform::from_translation(bone.offset)));
    model.skeleton = Skeleton::new(joints.collect())?;
    if frames > 0 {
        let times: Vec<f32> = (0..frames).map(|frame| frame as f32 * frame_seconds).collect();
        model.clips.push(clip(&bones, &values, &times, &super::stem(path))?);
    }
    Ok(model)
}

/// A position channel takes the place of the offset, and rotations apply in the order that they are listed.
fn clip(bones: &[Bone], values: &[f32], times: &[f32], name: &str) -> Result<Clip, PoseError> {
    let (width, mut first, mut tracks) = (bones.iter().map(|bone| bone.channels.len()).sum(), 0, Vec::new());
    for (joint, bone) in bones.iter().enumerate().filter(|(_, bone)| !bone.channels.is_empty()) {
        let key = |frame: &[f32]| {
            bone.channels.iter().zip(&frame[first..]).fold(
                (bone.offset, Quat::IDENTITY),
                |(mut place, mut turn), (channel, &value)| {
                    match *channel {
                        Channel::Position(axis) => place[axis] = value,
                        Channel::Rotation(axis) => turn *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
                        Channel::Scale => {}
                    }
                    (place, turn)
                },
            )
        };
        let (places, turns): (Vec<Vec3>, Vec<Quat>) = values.chunks_exact(width).map(key).unzip();
        if bone.channels.iter().any(|channel| matches!(channel, Channel::Position(_))) {
            tracks.push(Track::translation(joint, Interpolation::Linear, times, &places)?);
        }
        tracks.push(Track::rotation(joint, Interpolation::Linear, times, &turns)?);
        first += bone.channels.len();
    }
    Clip::new(name, times[times.len() - 1], tracks)
}
