//! The lab's verdict on what plays. It is green only where the feet are known to hold.

use super::{Reading, rate_symbol};
use crate::{
    analysis::zone::{Verdict, judge},
    export::equation::figure,
    preset::Locomotion,
    runtime::locomotion::table,
    studio::theme::Palette,
};
use eframe::egui::Color32;

/// A step that slides further than this share of the character's height does not hold.
pub(super) const SLIDE: f32 = 0.03;

/// Feet hold at rates within this many per cent of their own, which is as well as a keyframed clip's speed is known.
const HOLDING_PERCENT: f64 = 10.0;

/// What the feet of the clip that plays need.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    /// At the present speed.
    pub rate: f64,
    /// What is left in a step at that rate.
    pub slide_cm: f32,
}

impl Footing {
    pub fn holds_at(self, rate: f64) -> bool {
        judge(rate, self.rate, HOLDING_PERCENT).0 == Verdict::InTheZone
    }
}

/// The words in the viewport's corner.
pub(super) struct ReadOut {
    pub verdict: String,
    pub colour: Color32,
    pub detail: String,
}

/// What is known of the feet where the rate is the wanted one.
enum Grip {
    Holds,
    Unmeasured,
    OtherRate,
    Slides { cm: f32 },
}

impl Grip {
    /// `height` is the character's, in metres.
    fn of_slide(cm: f32, height: Option<f32>) -> Self {
        // With no model to show, it is taken to be a person.
        const PERSON_METRES: f32 = 1.7;
        if cm > 100.0 * SLIDE * height.unwrap_or(PERSON_METRES) { Self::Slides { cm } } else { Self::Holds }
    }
}

impl ReadOut {
    pub fn new(verdict: impl Into<String>, colour: Color32, detail: impl Into<String>) -> Self {
        Self { verdict: verdict.into(), colour, detail: detail.into() }
    }

    /// How `rate` stands against the `wanted` one.
    fn judged(section: &Locomotion, rate: f64, wanted: f64, grip: Grip, detail: String, palette: &Palette) -> Self {
        let (verdict, percent) = judge(rate, wanted, section.authoring.zone_percent);
        let by = percent.map_or_else(String::new, |percent| format!("  {:+.0}%", percent.round() + 0.0));
        let plain = format!("{}{by}", verdict.label());
        match (verdict, grip) {
            (Verdict::OnIce, _) => Self::new(plain, palette.ice, detail),
            (Verdict::Sliding, _) => Self::new(plain, palette.slide, detail),
            (_, Grip::Holds) => Self::new(plain, palette.zone, detail),
            (_, Grip::Unmeasured) => {
                Self::new(format!("on the line{by}"), palette.ink, format!("{detail}; the feet are not measured"))
            }
            (_, Grip::OtherRate) => Self::new(format!("on the line, off the feet{by}"), palette.warning, detail),
            (_, Grip::Slides { cm }) => {
                let verdict = format!("slides {cm:.0} cm a step{by}");
                Self::new(verdict, palette.warning, "no rate holds these feet: lock them")
            }
        }
    }

    pub fn of_line(
        section: &Locomotion,
        reading: &Reading,
        footing: Option<Footing>,
        height: Option<f32>,
        has_line: bool,
        palette: &Palette,
    ) -> Self {
        let grip = match footing {
            None => Grip::Unmeasured,
            Some(footing) if footing.holds_at(reading.rate) => Grip::of_slide(footing.slide_cm, height),
            Some(_) => Grip::OtherRate,
        };
        match (reading.line_rate, footing) {
            (Some(wanted), _) => {
                let detail = format!("the line gives {} {}", figure(wanted, 4), rate_symbol(section.rate_unit));
                Self::judged(section, reading.rate, wanted, grip, detail, palette)
            }
            (None, Some(footing)) => {
                let detail = "no line yet, so this is by the feet".to_owned();
                Self::judged(section, reading.rate, footing.rate, grip, detail, palette)
            }
            (None, None) if has_line => Self::new("no line for this clip", palette.ink, "record samples of it"),
            (None, None) => Self::new("no line yet", palette.ink, "dots are good, streaks are slides"),
        }
    }

    /// The set must have no errors.
    pub fn of_gaits(section: &Locomotion, reading: &Reading, height: Option<f32>, palette: &Palette) -> Self {
        let rows = &section.table;
        // Outside its table, a set's feet hold the speed of the nearest row.
        let held = reading.speed.max(rows[0].speed).min(rows[rows.len() - 1].speed).max(1e-9);
        let slide_cm = table::Between::at(rows, reading.speed).value(|row| row.slide_cm);
        let detail = format!("{slide_cm:.1} cm of slide is in the blend");
        let grip = Grip::of_slide(slide_cm as f32, height);
        Self::judged(section, reading.rate, reading.rate * reading.speed / held, grip, detail, palette)
    }
}
