//! One foot's step in one clip: when its toe is down, where it stands, and the path that it swings along.
//!
//! The path is the clip's own, made clean: the toe does not travel until it is clear of the ground.

use crate::math::{plan::toward, smoothstep};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use std::f32::consts::PI;

/// A cycle is read at this many moments.
pub(super) const SAMPLES: usize = 96;
/// A swing has this many spans between its keys.
const SPANS: usize = 32;

/// A toe that goes forward slower than this share of the clip's speed only slips.
const SLIP_SHARE: f32 = 0.3;
/// As a share of the leg's length: a toe within this of its lowest is down.
const DOWN_HEIGHT: f32 = 0.012;
/// A toe takes this long to rise by the clearance, and to come down from it.
const RISE_SECONDS: f32 = 0.088;
/// It starts to rise this long before it travels, which takes no more than this share of its stance.
const LEAD_SECONDS: f32 = 0.03;
const MOST_LEAD_SHARE: f32 = 0.2;
/// Those times are a walk's. Above this many leg lengths a second they shorten with the speed, down to this share.
const BRISK_SPEED: f32 = 2.5;
const LEAST_TIME_SHARE: f32 = 0.45;
/// A toe that its clip has in the air at an end of its swing is brought down over this many times its rise.
const SETTLING_RISES: f32 = 3.0;
/// It then takes this many times as long to gather its clip's pace.
const GATHERING_LEADS: f32 = 2.0;
/// As shares of the cycle: the shortest and the longest stance.
const STANCE_RANGE: [f32; 2] = [0.04, 0.8];
/// A gait is a walk while its speed squared is less than this share of gravity times its leg's length. Animals break into a
/// run at about 0.5.
const WALKING_FROUDE: f32 = 0.35;
/// As a share of the cycle: a walk's toe is down for at least this long, so that the body is never in the air.
const WALKING_STANCE: f32 = 0.49;
/// A stance is lengthened at the end where the toe is lower. Going at the clip's speed counts as this share of a leg's length.
const PACE_AS_HEIGHT: f32 = 0.03;
/// A toe strays from its line only past this share of the way, and is back on it as far from the end.
const STRAY_MARGIN: f32 = 0.2;

/// A step on the spot rises to this many times the clearance, and travels in this middle part of its time.
const SPOT_LIFT: f32 = 1.5;
const SPOT_TRAVEL: [f32; 2] = [0.16, 0.84];
/// It is up after this share of its time.
const SPOT_RISE: f32 = 0.3;

/// A moment of a swing. Moments are blended as vectors.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SwingPoint(pub Vec4);

impl SwingPoint {
    fn new(progress: f32, lift: f32, stray: Vec2) -> Self {
        Self(Vec4::new(progress, lift, stray.x, stray.y))
    }

    /// A step that no clip shows, `share` of the way through its time.
    pub fn on_the_spot(share: f32, clearance: f32) -> Self {
        let [from, to] = SPOT_TRAVEL;
        let arch = smoothstep(share.min(1.0 - share) / SPOT_RISE);
        Self::new(smoothstep((share - from) / (to - from)), SPOT_LIFT * clearance * arch, Vec2::ZERO)
    }

    /// How much of the way it has gone, from 0 to 1.
    pub fn progress(self) -> f32 {
        self.0.x
    }

    /// Above its planted height, in metres.
    pub fn lift(self) -> f32 {
        self.0.y
    }

    /// From the straight line, in the character's space.
    pub fn stray(self) -> Vec2 {
        self.0.zw()
    }
}

/// A toe through one cycle of a clip that is in place.
pub(super) struct ToePath {
    /// In the character's space.
    pub places: [Vec3; SAMPLES],
    /// Whether each moment is in one of the foot's contacts.
    pub in_contact: [bool; SAMPLES],
    /// The way that the clip goes, and how far in a cycle.
    pub direction: f32,
    pub stride: f32,
    pub seconds: f32,
    pub leg_length: f32,
}

#[derive(Clone, Debug)]
pub(super) struct StepShape {
    /// The phase in the middle of the stance, and half of the stance as a share of the cycle.
    pub middle: f32,
    pub half_stance: f32,
    /// Where the toe is then, in the character's space.
    pub centre: Vec3,
    keys: [SwingPoint; SPANS + 1],
}

/// Moments of a cycle. They count on past its end.
#[derive(Clone, Copy)]
struct Run {
    first: usize,
    last: usize,
}

impl ToePath {
    /// `moment` may be between two samples, and past the cycle's end.
    fn place(&self, moment: f32) -> Vec3 {
        let before = moment as usize;
        self.places[before % SAMPLES].lerp(self.places[(before + 1) % SAMPLES], moment.fract())
    }

    /// How fast the toe goes forward over the ground, as a multiple of the clip's speed.
    fn pace(&self, moment: f32) -> f32 {
        let moved = self.place(moment + SAMPLES as f32 + 1.0) - self.place(moment + SAMPLES as f32 - 1.0);
        1.0 + moved.xz().dot(toward(self.direction)) * SAMPLES as f32 / (2.0 * self.stride)
    }

    /// The moments about `seed` for which `holds`.
    fn run_about(seed: usize, holds: impl Fn(usize) -> bool) -> Run {
        let mut run = Run { first: seed + SAMPLES, last: seed + SAMPLES };
        while run.last - run.first < SAMPLES - 2 && holds((run.first - 1) % SAMPLES) {
            run.first -= 1;
        }
        while run.last - run.first < SAMPLES - 2 && holds((run.last + 1) % SAMPLES) {
            run.last += 1;
        }
        run
    }

    fn longest_run(holds: impl Fn(usize) -> bool + Copy) -> Option<Run> {
        let runs = (0..SAMPLES).filter(|&moment| holds(moment)).map(|moment| Self::run_about(moment, holds));
        runs.max_by_key(|run| run.last - run.first)
    }

    fn is_a_walk(&self) -> bool {
        (self.stride / self.seconds).powi(2) < WALKING_FROUDE * 9.81 * self.leg_length
    }

    /// The first and the last moment of a stance, made as long as a walk's.
    fn lengthened(&self, [mut lands, mut lifts]: [f32; 2]) -> [f32; 2] {
        let cost = |moment: f32| self.place(moment).y + PACE_AS_HEIGHT * self.leg_length * self.pace(moment).max(0.0);
        while lifts - lands < WALKING_STANCE * SAMPLES as f32 {
            if cost(lands + SAMPLES as f32 - 1.0) < cost(lifts + 1.0) {
                lands -= 1.0;
            } else {
                lifts += 1.0;
            }
        }
        [lands + SAMPLES as f32, lifts + SAMPLES as f32]
    }

    /// The moments in which the toe stays over one place, more or less.
    fn still_run(&self) -> Run {
        let has_contacts = self.in_contact.contains(&true);
        let goes_back = |moment: usize| self.pace(moment as f32) < 1.0;
        let in_contact = Self::longest_run(|moment| goes_back(moment) && (self.in_contact[moment] || !has_contacts));
        let Run { first, last } = in_contact.unwrap_or(Run { first: SAMPLES, last: SAMPLES + SAMPLES / 2 });
        // A keyframed toe wobbles in its contact. Only the ends that are already under way are cut off.
        let slips = |moment: &usize| self.pace(*moment as f32) < SLIP_SHARE;
        let middle = first.midpoint(last);
        Run { first: (first..=last).find(slips).unwrap_or(middle), last: (first..=last).rfind(slips).unwrap_or(middle) }
    }
}

impl StepShape {
    /// `clearance` is the least lift of a travelling toe, in metres.
    pub fn of(path: &ToePath, clearance: f32) -> Self {
        let still = path.still_run();
        let height = |moment: usize| path.places[moment % SAMPLES].y;
        let mut heights: Vec<f32> = (still.first..=still.last).map(height).collect();
        heights.sort_by(f32::total_cmp);
        let planted = heights[heights.len() / 3];
        let is_down = |moment: &usize| height(*moment) < planted + DOWN_HEIGHT * path.leg_length;
        let first_down = (still.first..=still.last).find(is_down).unwrap_or(still.first) as f32;
        let last_down = (still.first..=still.last).rfind(is_down).unwrap_or(still.last) as f32;

        let briskness = (BRISK_SPEED * path.leg_length * path.seconds / path.stride).clamp(LEAST_TIME_SHARE, 1.0);
        let per_second = briskness * SAMPLES as f32 / path.seconds;
        let lead = (LEAD_SECONDS * per_second).min(MOST_LEAD_SHARE * (still.last - still.first) as f32);
        let own = [first_down.max(still.first as f32 + lead), last_down.min(still.last as f32 - lead)];
        let [lands, lifts] = if path.is_a_walk() { path.lengthened(own) } else { own };
        let middle = lands.midpoint(lifts);
        let [shortest, longest] = STANCE_RANGE.map(|share| share * SAMPLES as f32);
        let half_stance = (lifts - lands).clamp(shortest, longest) / 2.0;

        let across_stance = [-0.75, -0.25, 0.25, 0.75].map(|share| path.place(middle + share * half_stance));
        let swing = Swing {
            path,
            from: middle + half_stance,
            length: SAMPLES as f32 - 2.0 * half_stance,
            lead: LEAD_SECONDS * per_second,
            centre: (across_stance.iter().sum::<Vec3>() / 4.0).with_y(planted),
        };
        Self {
            middle: (middle / SAMPLES as f32).fract(),
            half_stance: half_stance / SAMPLES as f32,
            centre: swing.centre,
            keys: swing.keys(clearance, RISE_SECONDS * per_second),
        }
    }

    /// `share` of the way through the swing's time. The keys are a quadratic B-spline's, so the velocity never jumps.
    pub fn swing_at(&self, share: f32) -> SwingPoint {
        let along = share.clamp(0.0, 1.0) * (SPANS - 1) as f32;
        let span = (along as usize).min(SPANS - 2);
        let [a, b, c] = [0, 1, 2].map(|offset| self.keys[span + offset].0);
        let through = along - span as f32;
        SwingPoint(a.midpoint(b).lerp(b, through).lerp(b.lerp(b.midpoint(c), through), through))
    }
}

/// The part of a toe's path that is off the ground. Times are in moments.
struct Swing<'a> {
    path: &'a ToePath,
    from: f32,
    length: f32,
    /// The toe only rises for this long at the start, and only sinks for as long at the end.
    lead: f32,
    centre: Vec3,
}

impl Swing<'_> {
    /// The moment that a key shapes the curve at. The first two and the last two lie about the ends.
    fn moment_of(&self, key: f32) -> f32 {
        self.from + self.length * (key - 0.5) / (SPANS - 1) as f32
    }

    fn progress(&self) -> [f32; SPANS + 1] {
        let mut paces = [0.0; SPANS + 1];
        for (key, pace) in paces.iter_mut().enumerate().take(SPANS).skip(2) {
            let moment = self.moment_of(key as f32 - 0.5);
            let from_an_end = (moment - self.from).min(self.from + self.length - moment);
            let own = self.path.pace(moment);
            let gathered = smoothstep((from_an_end / self.lead - 1.0) / GATHERING_LEADS);
            *pace = own * smoothstep(own / (2.0 * SLIP_SHARE)) * gathered;
        }
        smooth(&mut paces[1..]);
        let total: f32 = paces.iter().sum();
        let mut so_far = 0.0;
        std::array::from_fn(|key| {
            so_far += paces[key];
            if total.is_normal() { so_far / total } else { smoothstep((key as f32 - 1.0) / (SPANS - 2) as f32) }
        })
    }

    fn lifts(&self, clearance: f32, rise: f32) -> [f32; SPANS + 1] {
        let lift_at = |moment: f32| self.path.place(moment).y - self.centre.y;
        let ends = [self.from, self.from + self.length];
        let mut lifts: [f32; SPANS + 1] = std::array::from_fn(|key| {
            let moment = self.moment_of(key as f32);
            let left_over =
                |end: f32| lift_at(end) * (1.0 - smoothstep((moment - end).abs() / (SETTLING_RISES * rise)));
            (lift_at(moment) - ends.map(left_over).iter().sum::<f32>()).max(clearance)
        });
        smooth(&mut lifts);
        for (key, lift) in lifts.iter_mut().enumerate() {
            let from_an_end = key.min(SPANS - key).saturating_sub(1) as f32 * self.length / (SPANS - 1) as f32;
            *lift *= 0.5 - 0.5 * (PI * (from_an_end / rise).min(1.0)).cos();
        }
        lifts
    }

    fn keys(&self, clearance: f32, rise: f32) -> [SwingPoint; SPANS + 1] {
        let (progress, lifts) = (self.progress(), self.lifts(clearance, rise));
        let along = toward(self.path.direction);
        std::array::from_fn(|key| {
            let stray = (self.path.place(self.moment_of(key as f32)) - self.centre).xz().reject_from_normalized(along);
            let margin = smoothstep(progress[key].min(1.0 - progress[key]) / STRAY_MARGIN);
            SwingPoint::new(progress[key], lifts[key], stray * margin)
        })
    }
}

/// Takes the corners of a clip's keys off some values. The first and the last stay.
fn smooth(values: &mut [f32]) {
    let mut before = values[0];
    for index in 1..values.len() - 1 {
        let own = values[index];
        values[index] = 0.25 * (before + values[index + 1]) + 0.5 * own;
        before = own;
    }
}
