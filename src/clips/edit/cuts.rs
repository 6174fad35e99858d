//! Proposes where one long take is to be cut, and what each piece is.

use super::{frames::Frames, travel};
use crate::analysis::body_plan::Matrices;
use glam::Vec3Swizzles;

// Speeds are in roots of gravity times a leg's length, in which animals of all sizes change their gaits alike.

const GRAVITY: f32 = 9.81;
const SLOWEST_WALK: f32 = 0.1;
const SLOWEST_RUN: f32 = 0.72;
/// A standing body whose limbs go faster than this, in the mean, is doing something.
const SLOWEST_ACTION: f32 = 0.15;

/// In radians a second.
const SLOWEST_TURN: f32 = 0.7;
/// What a body does is the median over this many seconds to each side.
const MEDIAN_SECONDS: f32 = 0.35;
/// A shorter piece is only the way from one motion to the next.
const SHORTEST_PIECE_SECONDS: f32 = 0.6;
/// Joints that go this many times as far in one frame as is usual about it have jumped, as where clips were laid end to end.
const JUMP: f32 = 4.0;
/// As a share of the body's height: they must go this far too.
const LEAST_JUMP: f32 = 0.02;
/// As a share of the body's height: a foot that is lower than this shows the ground's speed.
const ON_THE_GROUND: f32 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doing {
    Idle,
    Action,
    Walk,
    Run,
    TurnLeft,
    TurnRight,
}

impl Doing {
    /// What a clip of it is called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Action => "action",
            Self::Walk => "walk",
            Self::Run => "run",
            Self::TurnLeft => "turn_left",
            Self::TurnRight => "turn_right",
        }
    }
}

/// A stretch of a take, in its seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub from: f32,
    pub to: f32,
    pub doing: Doing,
}

/// What happens from one frame to the next. Lengths are in the model's units.
struct Movement {
    /// Of the hips over the ground: by their own travel, or else against the lowest foot.
    travel: f32,
    /// Of the joints against the hips, in the mean.
    stir: f32,
}

/// The take's pieces, in order. `unit` is in metres.
pub fn propose(frames: &Frames<'_>, unit: f32) -> Vec<Piece> {
    let movements = movements(frames);
    let radius = frames.in_seconds(MEDIAN_SECONDS);
    let stirs: Vec<f32> = movements.iter().map(|movement| movement.stir).collect();
    let is_jump = |&span: &usize| {
        stirs[span] > (JUMP * median_about(&stirs, span, radius)).max(LEAST_JUMP * frames.subject.height)
    };
    let jumps: Vec<usize> = (0..stirs.len()).filter(is_jump).collect();
    let doings = doings(frames, &movements, unit);

    let mut pieces: Vec<Piece> = Vec::new();
    let mut start = 0;
    for end in jumps.into_iter().chain([movements.len()]) {
        let mut first = start;
        for (count, doing) in stretches(&doings[start.min(end)..end], frames.in_seconds(SHORTEST_PIECE_SECONDS)) {
            let [from, to] =
                [first, first + count].map(|frame| frames.start_seconds + frame as f32 * frames.step_seconds);
            match pieces.last_mut() {
                // A marker that a capture lost for a frame looks like a jump too.
                Some(last) if last.doing == doing && to - from < SHORTEST_PIECE_SECONDS => last.to = to,
                _ => pieces.extend((count > radius / 2).then_some(Piece { from, to, doing })),
            }
            first += count;
        }
        start = end + 1;
    }
    pieces
}

fn movements(frames: &Frames<'_>) -> Vec<Movement> {
    let (stations, subject) = (frames.stations(), frames.subject);
    let feet: Vec<usize> =
        subject.rig.plan.iter().flat_map(|plan| plan.legs.iter().flatten()).map(|leg| leg.last()).collect();
    let travels = stations.iter().any(|station| station.place.distance(stations[0].place) > 0.5 * subject.height);
    let (mut movements, mut by_foot) = (Vec::new(), 0.0);
    let mut before: Matrices = frames.matrices(0);
    for frame in 1..frames.poses.len() {
        let pose = frames.matrices(frame);
        let hips = stations[frame].place - stations[frame - 1].place;
        let against_hips = |joint: usize| {
            let moved = pose[joint].translation - before[joint].translation;
            (moved.xz() - hips).extend(moved.y)
        };
        let lowest = feet.iter().zip(subject.rig.foot_heights(&pose)).min_by(|a, b| a.1.total_cmp(&b.1));
        // In the air, it goes on as it last did.
        if let Some((&foot, _)) = lowest.filter(|&(_, height)| height < ON_THE_GROUND * subject.height) {
            by_foot = against_hips(foot).truncate().length();
        }
        let stir = subject.body.iter().map(|&joint| against_hips(joint).length()).sum::<f32>()
            / subject.body.len().max(1) as f32;
        movements.push(Movement { travel: if travels { hips.length() } else { by_foot }, stir });
        before = pose;
    }
    movements
}

fn doings(frames: &Frames<'_>, movements: &[Movement], unit: f32) -> Vec<Doing> {
    let leg_length =
        Some(frames.subject.rig.leg_length()).filter(|length| *length > 0.0).unwrap_or(frames.subject.height / 2.0);
    let per_frame = (GRAVITY * leg_length * unit).sqrt() / unit * frames.step_seconds;
    let travels: Vec<f32> = movements.iter().map(|movement| movement.travel / per_frame).collect();
    let stirs: Vec<f32> = movements.iter().map(|movement| movement.stir / per_frame).collect();
    let (path, radius) = (travel::path(frames, false), frames.in_seconds(MEDIAN_SECONDS));
    let doing = |span: usize| {
        let turn = (path[span + 1].heading - path[span].heading) / frames.step_seconds;
        match median_about(&travels, span, radius) {
            _ if turn > SLOWEST_TURN => Doing::TurnLeft,
            _ if turn < -SLOWEST_TURN => Doing::TurnRight,
            SLOWEST_RUN.. => Doing::Run,
            SLOWEST_WALK.. => Doing::Walk,
            _ if median_about(&stirs, span, radius) > SLOWEST_ACTION => Doing::Action,
            _ => Doing::Idle,
        }
    };
    (0..movements.len()).map(doing).collect()
}

fn median_about(values: &[f32], index: usize, radius: usize) -> f32 {
    let mut near = values[index.saturating_sub(radius)..(index + radius + 1).min(values.len())].to_vec();
    let middle = near.len() / 2;
    *near.select_nth_unstable_by(middle, f32::total_cmp).1
}

/// Each run of one doing, with its length. The shortest are given to their neighbours until none is under `least`.
fn stretches(doings: &[Doing], least: usize) -> Vec<(usize, Doing)> {
    let mut runs: Vec<(usize, Doing)> = doings.chunk_by(PartialEq::eq).map(|run| (run.len(), run[0])).collect();
    while let Some(short) =
        (0..runs.len()).filter(|&run| runs.len() > 1 && runs[run].0 < least).min_by_key(|&run| runs[run].0)
    {
        let (count, _) = runs.remove(short);
        let (before, after) = (short.saturating_sub(1), short.min(runs.len() - 1));
        runs[before].0 += count / 2;
        runs[after].0 += count - count / 2;
        if before != after && runs[before].1 == runs[after].1 {
            runs[before].0 += runs.remove(after).0;
        }
    }
    runs
}
