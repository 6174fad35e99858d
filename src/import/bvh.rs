//! BVH: a skeleton and one clip of motion capture. It states no unit.

use super::{
    limits,
    model::{FileUnit, Model, unique_names},
};
use crate::runtime::pose::{Clip, Interpolation, Joint, Skeleton, Track, Transform};
use glam::{Quat, Vec3};
use std::path::Path;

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

fn number(word: &str) -> Result<f32, String> {
    let value = word.parse().or_else(|_| word.replace(',', ".").parse()).ok().filter(|value: &f32| value.is_finite());
    value.ok_or_else(|| format!("{word:?} is not a number"))
}

fn channel(word: &str) -> Result<Channel, String> {
    let lower = word.to_lowercase();
    let axis = ['x', 'y', 'z'].iter().position(|&letter| lower.starts_with(letter));
    match (axis, lower.get(1..)) {
        (Some(axis), Some("position")) => Ok(Channel::Position(axis)),
        (Some(axis), Some("rotation")) => Ok(Channel::Rotation(axis)),
        (Some(_), Some("scale")) => Ok(Channel::Scale),
        _ => Err(format!("{word:?} is not a channel, such as Xposition or Zrotation")),
    }
}

/// The bones so far, and those whose braces are open.
#[derive(Default)]
struct Tree {
    bones: Vec<Bone>,
    open: Vec<usize>,
}

impl Tree {
    fn take(&mut self, line: &str) -> Result<(), String> {
        let spaced = line.replace('{', " { ").replace('}', " } ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let mut rest = &words[..];
        while let [word, after @ ..] = rest {
            let (keyword, parent) = (word.to_uppercase(), self.open.last().copied());
            let outside = || format!("{word} stands outside any joint");
            let used = match keyword.as_str() {
                "HIERARCHY" | "{" => 0,
                "}" => self.open.pop().map(|_| 0).ok_or("this } closes nothing")?,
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
                    let [x, y, z] = after.first_chunk().ok_or("OFFSET needs three numbers")?.map(number);
                    self.bones[parent.ok_or_else(outside)?].offset = Vec3::new(x?, y?, z?);
                    3
                }
                "CHANNELS" => {
                    let count: usize =
                        after.first().and_then(|count| count.parse().ok()).ok_or("CHANNELS needs a count")?;
                    let names = after[1..].get(..count).ok_or_else(|| format!("CHANNELS lists fewer than {count}"))?;
                    self.bones[parent.ok_or_else(outside)?].channels =
                        names.iter().map(|name| channel(name)).collect::<Result<_, _>>()?;
                    count + 1
                }
                _ => return Err(format!("{word:?} is not a word of BVH")),
            };
            rest = &after[used..];
        }
        Ok(())
    }
}

pub(super) fn read(text: &str, path: &Path) -> Result<Model, String> {
    let mut lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let at = |line: usize| move |cause: String| format!("line {line}: {cause}");
    let mut tree = Tree::default();
    for (line, words) in lines.by_ref().take_while(|(_, line)| !line.eq_ignore_ascii_case("MOTION")) {
        tree.take(words).map_err(at(line))?;
    }
    let Tree { bones, open } = tree;
    if let Some(&unclosed) = open.last() {
        return Err(format!("joint {:?} is never closed; the file may be cut short", bones[unclosed].name));
    } else if bones.is_empty() {
        return Err("there is no ROOT joint".to_owned());
    }
    let mut field = |name: &str| -> Result<Option<f32>, String> {
        let Some((line, words)) = lines.next() else { return Ok(None) };
        let value = words
            .split_once(':')
            .filter(|(key, _)| key.trim().eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("\"{name}:\" should be here"));
        value.and_then(|(_, value)| number(value.trim())).map(Some).map_err(at(line))
    };
    let (claimed, frame_seconds) = (field("Frames")?.unwrap_or(0.0), field("Frame Time")?.unwrap_or(0.0));
    let (width, mut values) = (bones.iter().map(|bone| bone.channels.len()).sum::<usize>(), Vec::new());
    for (line, words) in lines {
        let mut take =
            |word| limits::KEYS.check(values.len() / 3).and_then(|()| number(word)).map(|value| values.push(value));
        words.split_whitespace().try_for_each(&mut take).map_err(at(line))?;
    }
    let frames = values.len().checked_div(width).unwrap_or(0);
    limits::KEYS.check(frames * bones.iter().filter(|bone| !bone.channels.is_empty()).count())?;
    if frames > 1 && frame_seconds <= 0.0 {
        return Err("the frame time must be above zero".to_owned());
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
    model.skeleton = Skeleton::new(joints.collect()).map_err(|error| error.to_string())?;
    if frames > 0 {
        let times: Vec<f32> = (0..frames).map(|frame| frame as f32 * frame_seconds).collect();
        model.clips.push(clip(&bones, &values, &times, &super::stem(path)).map_err(|error| error.to_string())?);
    }
    Ok(model)
}

/// A position channel takes the place of the offset, and rotations apply in the order that they are listed.
fn clip(bones: &[Bone], values: &[f32], times: &[f32], name: &str) -> Result<Clip, crate::runtime::pose::PoseError> {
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
