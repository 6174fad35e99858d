//! How far a toe slides in each step, read from its path in the world alone.

use super::walkable::Carrier;
use glam::{Vec3, Vec3Swizzles};

/// A toe's planted height is the one that it is below for this share of the time.
const PLANTED_SHARE: f32 = 0.1;

/// It touches while it is within this many metres of that height.
const TOUCH_METRES: f32 = 0.015;

/// A shorter touch does not count.
const SHORTEST_TOUCH_SECONDS: f64 = 0.05;

/// In metres. A toe that stands for long has many places, of which only those this far apart are compared.
const LEAST_MOVE: f32 = 5e-5;

/// Where a toe is at one moment.
#[derive(Clone, Copy, Debug)]
pub struct ToeAt {
    pub seconds: f64,
    /// Above the ground under it.
    pub height: f32,
    /// The place on that ground. On a platform it is where that place is when the platform is at rest.
    pub place: Vec3,
    pub normal: Vec3,
    pub carrier: Carrier,
}

impl ToeAt {
    /// Over level ground at a height of zero.
    pub fn on_the_flat(seconds: f64, toe: Vec3) -> Self {
        Self { seconds, height: toe.y, place: toe.with_y(0.0), normal: Vec3::Y, carrier: None }
    }
}

/// A toe's stay on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub from_seconds: f64,
    pub to_seconds: f64,
    /// The two of its places that are furthest apart over the ground.
    pub ends: [Vec3; 2],
    pub normal: Vec3,
    pub carrier: Carrier,
}

impl Touch {
    fn of(run: &[ToeAt]) -> Self {
        let ToeAt { seconds, place, normal, carrier, .. } = run[0];
        let mut places: Vec<Vec3> = run.iter().map(|toe| toe.place).collect();
        places.dedup_by(|next, kept| next.distance(*kept) < LEAST_MOVE);
        let mut ends = [place; 2];
        let mut widest = 0.0;
        for (index, first) in places.iter().enumerate() {
            for second in &places[index + 1..] {
                let apart = first.xz().distance_squared(second.xz());
                if apart > widest {
                    widest = apart;
                    ends = [*first, *second];
                }
            }
        }
        Self { from_seconds: seconds, to_seconds: run[run.len() - 1].seconds, ends, normal, carrier }
    }

    /// Whether it lasts long enough to count.
    pub fn is_step(&self) -> bool {
        // Times are sums of frames, which may fall a hair short.
        self.to_seconds - self.from_seconds > SHORTEST_TOUCH_SECONDS - 1e-6
    }

    pub fn slide_cm(&self) -> f32 {
        100.0 * self.ends[0].xz().distance(self.ends[1].xz())
    }
}

/// How high a toe is when it is planted. `path` is at even steps of time.
pub fn planted_height(path: &[ToeAt]) -> Option<f32> {
    planted_among(path.iter().map(|toe| toe.height).collect())
}

/// The height up to which a toe touches, given its heights at even steps of time.
pub fn highest_touch(heights: Vec<f32>) -> f32 {
    planted_among(heights).unwrap_or(0.0) + TOUCH_METRES
}

fn planted_among(mut heights: Vec<f32>) -> Option<f32> {
    heights.sort_by(f32::total_cmp);
    heights.get((PLANTED_SHARE * heights.len() as f32) as usize).copied()
}

/// A toe's touches, in order. `path` is in order of time, at even steps.
pub fn touches(path: &[ToeAt]) -> Vec<Touch> {
    let Some(planted) = planted_height(path) else { return Vec::new() };
    let runs = path.split(|toe| (toe.height - planted).abs() > TOUCH_METRES);
    runs.flat_map(|run| run.chunk_by(|a, b| a.carrier == b.carrier)).map(Touch::of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steps_slide_is_its_widest_span_and_a_graze_is_no_step() {
        // Down for 0.2 s, going 3 cm out and 1 cm back; up; down for two frames; up.
        let along = [0.0, 0.01, 0.03, 0.02, 0.02];
        let mut places: Vec<Vec3> = (0..20).map(|frame| Vec3::new(along[frame / 4], 0.02, 0.0)).collect();
        places.extend([Vec3::Y * 0.2; 10].into_iter().chain([Vec3::new(1.0, 0.02, 0.0); 2]).chain([Vec3::Y * 0.2; 10]));
        let path: Vec<ToeAt> = places
            .into_iter()
            .zip(0..)
            .map(|(place, frame)| ToeAt::on_the_flat(0.01 * f64::from(frame), place))
            .collect();
        let slides: Vec<f32> = touches(&path).iter().filter(|touch| touch.is_step()).map(Touch::slide_cm).collect();
        assert_eq!(slides.len(), 1);
        assert!((slides[0] - 3.0).abs() < 1e-4);
    }
}
