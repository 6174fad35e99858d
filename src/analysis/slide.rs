//! How far a toe slides in each step, read from its path in the world alone.

use glam::{Vec3, Vec3Swizzles};

/// A toe's planted height is the one that it is below for this share of the time.
const PLANTED_SHARE: f32 = 0.1;

/// It touches while it is within this many metres of that height.
const TOUCH_METRES: f32 = 0.015;

/// A shorter touch does not count.
const SHORTEST_TOUCH_SECONDS: f64 = 0.05;

/// Where a toe is at one moment, over flat ground.
#[derive(Clone, Copy, Debug)]
pub struct ToeAt {
    pub seconds: f64,
    pub place: Vec3,
}

/// A toe's stay on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub from_seconds: f64,
    pub to_seconds: f64,
    /// The two of its places that are furthest apart over the ground.
    pub ends: [Vec3; 2],
}

impl Touch {
    fn of(run: &[ToeAt]) -> Self {
        let mut touch =
            Self { from_seconds: run[0].seconds, to_seconds: run[run.len() - 1].seconds, ends: [run[0].place; 2] };
        let mut widest = 0.0;
        for (index, first) in run.iter().enumerate() {
            for second in &run[index + 1..] {
                let apart = first.place.xz().distance_squared(second.place.xz());
                if apart > widest {
                    widest = apart;
                    touch.ends = [first.place, second.place];
                }
            }
        }
        touch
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

/// A toe's touches, in order. `path` is in order of time, at even steps.
pub fn touches(path: &[ToeAt]) -> Vec<Touch> {
    let mut heights: Vec<f32> = path.iter().map(|toe| toe.place.y).collect();
    heights.sort_by(f32::total_cmp);
    let Some(planted) = heights.get((PLANTED_SHARE * heights.len() as f32) as usize) else { return Vec::new() };
    path.split(|toe| (toe.place.y - planted).abs() > TOUCH_METRES)
        .filter(|run| !run.is_empty())
        .map(Touch::of)
        .collect()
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
            .map(|(place, frame)| ToeAt { seconds: 0.01 * f64::from(frame), place })
            .collect();
        let slides: Vec<f32> = touches(&path).iter().filter(|touch| touch.is_step()).map(Touch::slide_cm).collect();
        assert_eq!(slides.len(), 1);
        assert!((slides[0] - 3.0).abs() < 1e-4);
    }
}
