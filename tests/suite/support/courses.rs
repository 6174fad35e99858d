//! Seeded random courses, played through an `Animator` as a game would, and measured from the joints alone.

use animtune::{
    glam::{Affine3A, Quat, Vec3, Vec3Swizzles},
    preset::Preset,
    runtime::{Animator, AnimatorInput, Body, Surface},
};

/// A start or a stop takes this long.
const RAMP_SECONDS: f32 = 0.3;
const MOST_TURN_RATE: f32 = 130.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Any speed up to the fastest gait's, with starts, stops and turns.
    Free,
    /// The same, up to the slowest gait's speed.
    Walking,
    /// Walking and jogging, sideways and backward.
    Sideways,
    /// Walking and jogging every way over a slope of 25°.
    Ramp,
    /// Walking up and down stairs of 19 cm, with stops and turns.
    Stairs,
}

impl Kind {
    pub fn ground(self, place: Vec3) -> Surface {
        let slope = 25.0_f32.to_radians().tan();
        match self {
            Self::Ramp => Surface::new(place.with_y(slope * place.z), Vec3::new(0.0, 1.0, -slope).normalize()),
            Self::Stairs => Surface::new(place.with_y(0.19 * (place.z / 0.3 + 0.5).floor()), Vec3::Y),
            _ => Surface::new(place.with_y(0.0), Vec3::Y),
        }
    }
}

/// From `seconds` on, until the next key, each of these changes evenly. Angles are in degrees.
#[derive(Clone, Copy, Debug, Default)]
pub struct Key {
    pub seconds: f32,
    pub speed: f32,
    pub yaw: f32,
    /// From the way that it faces.
    pub direction: f32,
}

pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.between(0.0, 1.0) < share
    }
}

pub struct Hero {
    pub preset: Preset,
    pub body: Body,
}

impl Hero {
    /// The slowest gait's and the fastest's.
    pub fn speeds(&self) -> [f32; 2] {
        let gaits = &self.preset.locomotion.as_ref().unwrap().gaits;
        [gaits[0].speed as f32, gaits[gaits.len() - 1].speed as f32]
    }

    pub fn animator(&self) -> Animator {
        Animator::new(&self.preset, &self.body).unwrap()
    }

    pub fn course(&self, kind: Kind, seed: u64, seconds: f32) -> Vec<Key> {
        let [walk, fastest] = self.speeds();
        let top = match kind {
            Kind::Free => fastest,
            Kind::Walking | Kind::Stairs => walk,
            Kind::Sideways | Kind::Ramp => fastest.min(2.0 * walk),
        };
        let mut random = Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut key = Key::default();
        let mut keys = vec![key];
        let mut go = |key: &mut Key, seconds: f32, speed: f32, turn: f32| {
            *key = Key { seconds: key.seconds + seconds, speed, yaw: key.yaw + turn, ..*key };
            keys.push(*key);
        };
        while key.seconds < seconds {
            if kind == Kind::Sideways {
                key.direction = random.between(45.0, 315.0);
                go(&mut key, 0.1, 0.0, 0.0);
            }
            go(&mut key, RAMP_SECONDS, random.between(0.2 * walk, top), 0.0);
            for _ in 0..random.between(1.0, 3.5) as u8 {
                let (lasts, speed) = (random.between(0.8, 2.5), key.speed);
                let turns = kind != Kind::Stairs && random.chance(0.6);
                let rate = if turns { random.between(-MOST_TURN_RATE, MOST_TURN_RATE) } else { 0.0 };
                go(&mut key, lasts, speed, rate * lasts);
                if random.chance(0.5) {
                    go(&mut key, random.between(RAMP_SECONDS, 1.0), random.between(0.2 * walk, top), 0.0);
                }
            }
            go(&mut key, RAMP_SECONDS, 0.0, 0.0);
            go(&mut key, random.between(0.2, 1.5), 0.0, 0.0);
            if random.chance(0.5) {
                let turn = if kind == Kind::Stairs { 180.0 } else { random.between(40.0, 220.0) };
                let side = if random.chance(0.5) { 1.0 } else { -1.0 };
                go(&mut key, turn / random.between(50.0, MOST_TURN_RATE), 0.0, side * turn);
                go(&mut key, random.between(0.1, 1.0), 0.0, 0.0);
            }
        }
        keys
    }

    pub fn play(&self, keys: &[Key], kind: Kind, fps: f32, feet_weight: f32) -> Vec<Frame> {
        self.direct(keys, kind, fps, |_, _, _, input| input.feet_weight = feet_weight)
    }

    /// `director` is given each frame's number and the frame rate, and may change the input or start actions.
    pub fn direct(
        &self,
        keys: &[Key],
        kind: Kind,
        fps: f32,
        director: impl Fn(u32, f32, &mut Animator, &mut AnimatorInput),
    ) -> Vec<Frame> {
        let mut animator = self.animator();
        let terrain = |from: Vec3, depth: f32| {
            Some(kind.ground(from)).filter(|own| (0.0..=depth).contains(&(from.y - own.point.y)))
        };
        let mut frames: Vec<Frame> = Vec::new();
        for frame in 0..=(keys[keys.len() - 1].seconds * fps) as u32 {
            let key = key_at(keys, frame as f32 / fps);
            let velocity = Quat::from_rotation_y((key.yaw + key.direction).to_radians()) * Vec3::Z * key.speed;
            let moved = |last: &Frame| last.input.position + last.input.velocity.midpoint(velocity) / fps;
            let position = kind.ground(frames.last().map_or(Vec3::ZERO, moved)).point;
            let mut input = AnimatorInput::new(position, key.yaw, velocity);
            director(frame, fps, &mut animator, &mut input);
            let joints = animator.step_over(&input, &terrain, 1.0 / fps).to_vec();
            frames.push(Frame { input, joints, planted: animator.feet().iter().map(|foot| foot.planted).collect() });
        }
        frames
    }

    /// The slowest gait's clip as it was made.
    pub fn source_walk(&self, fps: f32) -> Vec<Frame> {
        let key = |seconds: f32| Key { seconds, speed: self.speeds()[0], ..Key::default() };
        self.play(&[key(0.0), key(6.0)], Kind::Free, fps, 0.0)
    }

    pub fn toe(&self, frame: &Frame, leg: usize) -> Vec3 {
        let leg = &self.body.legs()[leg];
        frame.joints[leg.foot].transform_point3(leg.sole)
    }

    /// The hip, the knee and the ankle.
    pub fn bones(&self, frame: &Frame, leg: usize) -> [Vec3; 3] {
        let bones = self.body.legs()[leg].bones.unwrap();
        [bones.upper, bones.middle, bones.end].map(|joint| frame.joints[joint].translation.into())
    }

    fn legs(&self) -> std::ops::Range<usize> {
        0..self.body.legs().len()
    }

    /// The widest span of a stay of 50 ms or more within 1.5 cm of the planted height.
    pub fn slides(&self, frames: &[Frame], kind: Kind, fps: f32) -> Slides {
        let mut slides = Slides::default();
        let mut is_down = vec![false; frames.len()];
        for leg in self.legs() {
            let toes: Vec<Vec3> = frames.iter().map(|frame| self.toe(frame, leg)).collect();
            let heights: Vec<f32> = toes.iter().map(|toe| toe.y - kind.ground(*toe).point.y).collect();
            let mut sorted = heights.clone();
            sorted.sort_by(f32::total_cmp);
            let planted = sorted[sorted.len() / 10];
            slides.deepest_cm = slides.deepest_cm.max(100.0 * (planted - sorted[0]));
            let numbers: Vec<usize> = (0..frames.len()).collect();
            for stay in numbers.split(|&frame| (heights[frame] - planted).abs() > 0.015) {
                for &frame in stay {
                    is_down[frame] = true;
                }
                if stay.len() as f32 / fps >= 0.05 {
                    let spans = stay.iter().flat_map(|&a| stay.iter().map(move |&b| (a, b)));
                    let cm = 100.0 * spans.map(|(a, b)| toes[a].xz().distance(toes[b].xz())).fold(0.0, f32::max);
                    slides.steps.push(Slide { cm, leg, frames: [stay[0], stay[stay.len() - 1]] });
                }
            }
        }
        let moving = || frames.iter().zip(&is_down).filter(|(frame, _)| frame.input.velocity != Vec3::ZERO);
        slides.down_share = moving().filter(|(_, is_down)| **is_down).count() as f32 / moving().count() as f32;
        slides
    }

    /// The hardest that any knee and any toe accelerates, in metres a second squared, each with its frame.
    pub fn hardest(&self, frames: &[Frame], fps: f32) -> [(f32, usize); 2] {
        let knee = |frame: &Frame, leg: usize| self.bones(frame, leg)[1];
        let toe = |frame: &Frame, leg: usize| self.toe(frame, leg);
        [&knee as &dyn Fn(&Frame, usize) -> Vec3, &toe].map(|place| {
            let mut hardest = (0.0, 0);
            for (index, three) in frames.windows(3).enumerate() {
                for leg in self.legs() {
                    let [a, b, c] = [0, 1, 2].map(|frame| place(&three[frame], leg));
                    let own = ((c - b) - (b - a)).length() * fps * fps;
                    if own > hardest.0 {
                        hardest = (own, index + 1);
                    }
                }
            }
            hardest
        })
    }

    /// The lowest that the hips are above the character's place, in metres.
    pub fn lowest_hips(&self, frames: &[Frame]) -> f32 {
        let height = |frame: &Frame| {
            self.legs().map(|leg| self.bones(frame, leg)[0].y).sum::<f32>() / self.legs().len() as f32
                - frame.input.position.y
        };
        frames.iter().map(height).fold(f32::INFINITY, f32::min)
    }

    /// The shortest and the longest that each thigh and shin is.
    pub fn bone_lengths(&self, frames: &[Frame]) -> Vec<[f32; 2]> {
        let range = |leg: usize, bone: usize| {
            let lengths =
                frames.iter().map(|frame| self.bones(frame, leg)).map(|own| own[bone].distance(own[bone + 1]));
            lengths.fold([f32::INFINITY, 0.0], |[low, high], length| [low.min(length), high.max(length)])
        };
        self.legs().flat_map(|leg| [range(leg, 0), range(leg, 1)]).collect()
    }

    /// The least that any knee is bent the way that it bends in `source`, in degrees. It is negative where one bends backward.
    pub fn least_knee_bend(&self, frames: &[Frame], source: &[Frame]) -> f32 {
        let hinge = |frame: &Frame, leg: usize| {
            let [hip, knee, ankle] = self.bones(frame, leg);
            let thigh = frame.joints[self.body.legs()[leg].bones.unwrap().upper];
            thigh.to_scale_rotation_translation().1.inverse()
                * (knee - hip).normalize().cross((ankle - knee).normalize())
        };
        let least = |leg: usize| {
            let axis = source.iter().map(|frame| hinge(frame, leg)).sum::<Vec3>().normalize();
            frames.iter().map(|frame| hinge(frame, leg).dot(axis).clamp(-1.0, 1.0).asin()).fold(f32::INFINITY, f32::min)
        };
        self.legs().map(least).fold(f32::INFINITY, f32::min).to_degrees()
    }
}

fn key_at(keys: &[Key], seconds: f32) -> Key {
    let next = keys.partition_point(|key| key.seconds <= seconds).clamp(1, keys.len() - 1);
    let (a, b) = (keys[next - 1], keys[next]);
    let share = ((seconds - a.seconds) / (b.seconds - a.seconds)).min(1.0);
    let mix = |a: f32, b: f32| a + (b - a) * share;
    Key { seconds, speed: mix(a.speed, b.speed), yaw: mix(a.yaw, b.yaw), direction: mix(a.direction, b.direction) }
}

pub struct Frame {
    pub input: AnimatorInput,
    pub joints: Vec<Affine3A>,
    /// Which feet the animator says are planted.
    pub planted: Vec<bool>,
}

#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub cm: f32,
    pub leg: usize,
    /// The first and the last.
    pub frames: [usize; 2],
}

#[derive(Debug, Default)]
pub struct Slides {
    pub steps: Vec<Slide>,
    /// How far any toe goes below its planted height.
    pub deepest_cm: f32,
    /// Of the frames in which the character moves, the share in which a toe touches.
    pub down_share: f32,
}

impl Slides {
    pub fn mean_cm(&self) -> f32 {
        self.steps.iter().map(|step| step.cm).sum::<f32>() / self.steps.len() as f32
    }

    pub fn worst(&self) -> Slide {
        *self.steps.iter().max_by(|a, b| a.cm.total_cmp(&b.cm)).unwrap()
    }
}
