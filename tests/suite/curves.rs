//! Easing curves, and their CSS.

use crate::support::*;
use animtune::{
    export,
    import::css,
    preset::{Curve, CurveKind},
    runtime::Ease,
    sections::easing::curve as edits,
};
use proptest::prelude::*;
use serde_json::{Value, json};

const TIMES: [f64; 5] = [0.07, 0.21, 0.44, 0.63, 0.95];

/// Robert Penner's eases at `TIMES`, worked out from his equations in Python.
#[expect(clippy::approx_constant)]
const PENNER: [(&str, [f64; 5]); 30] = [
    ("in_sine", [0.006039, 0.053915, 0.229487, 0.450977, 0.921541]),
    ("out_sine", [0.109734, 0.323917, 0.637424, 0.835807, 0.996917]),
    ("in_out_sine", [0.012042, 0.104922, 0.406309, 0.698574, 0.993844]),
    ("in_quad", [0.004900, 0.044100, 0.193600, 0.396900, 0.902500]),
    ("out_quad", [0.135100, 0.375900, 0.686400, 0.863100, 0.997500]),
    ("in_out_quad", [0.009800, 0.088200, 0.387200, 0.726200, 0.995000]),
    ("in_cubic", [0.000343, 0.009261, 0.085184, 0.250047, 0.857375]),
    ("out_cubic", [0.195643, 0.506961, 0.824384, 0.949347, 0.999875]),
    ("in_out_cubic", [0.001372, 0.037044, 0.340736, 0.797388, 0.999500]),
    ("in_quart", [0.000024, 0.001945, 0.037481, 0.157530, 0.814506]),
    ("out_quart", [0.251948, 0.610499, 0.901655, 0.981258, 0.999994]),
    ("in_out_quart", [0.000192, 0.015558, 0.299848, 0.850067, 0.999950]),
    ("in_quint", [0.000002, 0.000408, 0.016492, 0.099244, 0.773781]),
    ("out_quint", [0.304312, 0.692294, 0.944927, 0.993066, 1.000000]),
    ("in_out_quint", [0.000027, 0.006535, 0.263866, 0.889050, 0.999995]),
    ("in_expo", [0.001586, 0.004187, 0.020617, 0.076947, 0.707107]),
    ("out_expo", [0.384428, 0.766742, 0.952634, 0.987309, 0.998619]),
    ("in_out_expo", [0.001289, 0.008974, 0.217638, 0.917531, 0.999023]),
    ("in_circ", [0.002453, 0.022299, 0.102002, 0.223405, 0.687750]),
    ("out_circ", [0.367560, 0.613107, 0.828493, 0.929032, 0.998749]),
    ("in_out_circ", [0.004924, 0.046238, 0.262513, 0.836303, 0.997494]),
    ("in_back", [-0.007411, -0.050020, -0.099294, 0.000165, 0.780591]),
    ("out_back", [0.298662, 0.729972, 1.059175, 1.096103, 1.003916]),
    ("in_out_back", [-0.020498, -0.095701, 0.220166, 0.982114, 1.011177]),
    ("in_elastic", [0.001283, -0.002801, 0.013796, 0.008043, 0.353553]),
    ("out_elastic", [0.935655, 1.072081, 1.046331, 0.989732, 0.999309]),
    ("in_out_elastic", [0.001093, -0.002171, -0.022749, 1.072816, 0.999023]),
    ("in_bounce", [0.011069, 0.056494, 0.248400, 0.017194, 0.981094]),
    ("out_bounce", [0.037056, 0.333506, 0.834100, 0.804056, 0.984531]),
    ("in_out_bounce", [0.024638, 0.120487, 0.445550, 0.755613, 0.994062]),
];

fn curve(json: Value) -> Curve {
    serde_json::from_value(json).unwrap()
}

fn ease(json: Value) -> Ease {
    Ease::new(&curve(json)).unwrap()
}

fn from_css(text: &str) -> Ease {
    Ease::new(&css::parse(text).unwrap()).unwrap()
}

fn corrected_kinds() -> Vec<&'static str> {
    PENNER.iter().map(|entry| entry.0).chain(["linear", "cubic_bezier", "spring", "classic_hop"]).collect()
}

#[test]
fn the_thirty_eases_are_penners_but_for_the_gap_that_his_leave_at_an_end() {
    for (kind, values) in PENNER {
        let gap = if kind.ends_with("expo") || kind.ends_with("elastic") { 2_f64.powi(-10) } else { 1e-6 };
        TIMES.into_iter().zip(values).for_each(|(t, value)| near(ease(json!({ "kind": kind })).at(t), value, gap));
    }
    // (1 − 1/16) / (1 − 1/256).
    near(ease(json!({ "kind": "out_expo", "exponent": 8 })).at(0.5), 16.0 / 17.0, 1e-12);
}

#[test]
fn the_parameters_do_what_they_say() {
    let peak = |json: Value| (0..=2000).map(|step| ease(json.clone()).at(f64::from(step) / 2000.0)).fold(0.0, f64::max);
    // The overshoot of a back ease is 4s³ / 27(s + 1)².
    near(peak(json!({ "kind": "out_back", "overshoot": 3 })), 1.25, 1e-6);
    // One period on, an elastic ease is 2^(−10 × 0.4) short; a quarter on, it is over by √(a² − 1) × 2^−1.
    let elastic = ease(json!({ "kind": "out_elastic", "amplitude": 2, "period": 0.4 }));
    near(elastic.at(0.4), 1.0 - 0.0625, 1e-3);
    near(elastic.at(0.1), 1.0 - 3_f64.sqrt() / 2.0, 1e-3);
}

#[test]
fn a_spring_is_a_mass_on_a_spring_at_any_damping() {
    for damping in [0.5, 1.0, 1.00001, 1.6] {
        let (spring, rate) =
            (ease(json!({ "kind": "spring", "damping": damping, "cycles": 6 })), 6.0 * std::f64::consts::TAU);
        let (mut place, mut speed) = (0.0, 0.0);
        for step in 1..=300_000 {
            speed += (rate * rate * (1.0 - place) - 2.0 * damping * rate * speed) * 1e-6;
            place += speed * 1e-6;
            if step % 20_000 == 0 {
                near(spring.at(f64::from(step) * 1e-6), place, 1e-4);
            }
        }
    }
}

#[test]
fn cubic_beziers_match_roots_found_by_newtons_method() {
    for (text, values) in [
        ("cubic-bezier(0.25, 0.1, 0.25, 1)", [0.054049, 0.318105, 0.735705, 0.904403, 0.998625]),
        ("cubic-bezier(0.42, 0, 0.58, 1)", [0.009547, 0.090279, 0.397494, 0.714841, 0.995170]),
        ("cubic-bezier(0.68, -0.6, 0.32, 1.6)", [-0.054512, -0.104696, 0.226221, 0.972888, 1.040512]),
        ("cubic-bezier(1, 0, 0, 1)", [0.001774, 0.019534, 0.160068, 0.913688, 0.999117]),
        ("cubic-bezier(0, 1, 1, 0)", [0.345156, 0.465648, 0.499742, 0.502685, 0.693949]),
    ] {
        TIMES.into_iter().zip(values).for_each(|(t, value)| near(from_css(text).at(t), value, 1e-6));
    }
}

#[test]
fn the_classic_ease_is_as_printed_and_ends_short() {
    let classic = ease(json!({ "kind": "classic_expo" }));
    assert_eq!([0.0, 0.125, 0.5, 1.0, 2.0].map(|t| classic.at(t)), [0.0, 0.5, 0.9375, 0.99609375, 0.99609375]);
}

#[test]
fn css_is_read_alone_or_within_a_declaration() {
    for (text, t, value) in [
        ("EASE-IN-OUT", 0.5, 0.5),
        ("transition: transform .3s ease, opacity 1s linear;", 0.5, 0.802403),
        ("--ease-out: cubic-bezier( .25 , .1 , .25 , 1 );", 0.5, 0.802403),
        ("easeOutQuad", 0.5, 0.75),
        ("linear", 0.3, 0.3),
        ("linear(0, 0.25, 1)", 0.75, 0.625),
        ("linear(0, 0.25 75%, 1)", 0.375, 0.125),
        ("linear(0, 0.5 25% 75%, 1)", 0.6, 0.5),
        ("linear(0, 0.1, 0.9 60%, 0.2 40%, 1)", 0.8, 0.6),
        ("linear(0.2, 0.6)", 0.5, 0.4),
        ("steps(4)", 0.49, 0.25),
        ("steps(4, jump-start)", 0.49, 0.5),
        ("steps(3, jump-none)", 0.5, 0.5),
        ("steps(3, jump-both)", 0.1, 0.25),
        ("step-end", 0.99, 0.0),
    ] {
        near(from_css(text).at(t), value, 1e-6);
    }
    for (text, words) in [
        ("wobbly", "not a CSS easing"),
        ("cubic-bezier(1.2, 0, 0, 1)", "from 0 to 1"),
        ("cubic-bezier(0,2, 0, 0,5, 1)", "has 6"),
        ("cubic-bezier(0, nan, 0, 1)", "not a number"),
        ("cubic-bezier(0, 500, 0, 1)", "out of range"),
        ("cubic-bezier(0, 0, 1", "never closed"),
        ("linear(1)", "two stops"),
        ("steps(1, jump-none)", "at least one jump"),
        ("steps(1e9)", "at most"),
    ] {
        mentions(css::parse(text).unwrap_err(), &[words]);
    }
}

#[test]
fn every_curve_copies_out_as_css_that_reads_back_within_a_thousandth() {
    let kinds = corrected_kinds().into_iter().map(|kind| curve(json!({ "kind": kind })));
    for own in kinds.chain([css::parse("steps(5, start)").unwrap()]) {
        let (before, after) = (Ease::new(&own).unwrap(), from_css(&export::css::text(&own).unwrap()));
        (0..500).map(|step| (f64::from(step) + 0.5) / 500.0).for_each(|t| near(after.at(t), before.at(t), 1e-3));
    }
    let copied = |kind: CurveKind| export::css::text(&kind.into()).unwrap();
    assert_eq!(copied(CurveKind::CubicBezier), "cubic-bezier(0.25, 0.1, 0.25, 1)");
    assert_eq!(copied(CurveKind::InCubic), "cubic-bezier(0.33333, 0, 0.66667, 0)");
}

#[test]
fn keys_are_joined_by_their_slopes_and_must_run_from_0_to_1_in_order() {
    let keys = |keys: Value| curve(json!({ "kind": "keys", "keys": keys }));
    // t³ leaves at a slope of 0 and arrives at one of 3.
    near(Ease::new(&keys(json!([{}, { "t": 1, "value": 1, "in_slope": 3 }]))).unwrap().at(0.3), 0.027, 1e-12);
    mentions(Ease::new(&keys(json!([]))).unwrap_err(), &["the first key"]);
    mentions(
        Ease::new(&keys(json!([{}, { "t": 0.6 }, { "t": 0.5 }, { "t": 1, "value": 1 }]))).unwrap_err(),
        &["goes back at key 2"],
    );
}

#[test]
fn keys_start_as_the_curve_was_and_a_stroke_redraws_what_it_covers() {
    let mut own = Curve::from(CurveKind::OutQuad);
    edits::set_kind(&mut own, CurveKind::Keys);
    near(Ease::new(&own).unwrap().at(0.3), 0.51, 2e-3);
    let drawn = |t: f64| 0.6 + 0.5 * (12.0 * t).sin();
    edits::draw(
        &mut own,
        &(30..=80).rev().map(|step| f64::from(step) / 100.0).map(|t| [t, drawn(t)]).collect::<Vec<_>>(),
    );
    [0.35, 0.5, 0.66, 0.75].into_iter().for_each(|t| near(Ease::new(&own).unwrap().at(t), drawn(t), 0.04));
    assert!(own.keys.len() < 16);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_corrected_ease_runs_from_exactly_0_to_exactly_1_without_a_jump(
        exponent in 0.1..60.0, overshoot in 0.0..50.0, amplitude in 1.0..20.0, period in 0.02..4.0,
        damping in 0.0..4.0, cycles in 0.1..50.0, [x1, x2] in [0.0..1.0, 0.0..1.0], [y1, y2] in [-3.0..3.0, -3.0..3.0],
    ) {
        for kind in corrected_kinds() {
            let ease = ease(json!({
                "kind": kind, "exponent": exponent, "overshoot": overshoot, "amplitude": amplitude, "period": period,
                "damping": damping, "cycles": cycles, "bezier": { "x1": x1, "y1": y1, "x2": x2, "y2": y2 },
            }));
            prop_assert_eq!([-1.0, 0.0, 1.0, 2.0, f64::NAN].map(|t| ease.at(t)), [0.0, 0.0, 1.0, 1.0, 0.0]);
            for t in [0.0, 0.5, 1.0] {
                near(ease.at(t - 1e-13), ease.at(t + 1e-13), 1e-5);
            }
        }
    }

    #[test]
    fn any_stroke_and_key_move_leave_a_curve_that_plays(stroke in prop::collection::vec([-0.3..1.3, -200.0..200.0], 0..30), key in 0..9_usize) {
        let mut own = Curve::default();
        edits::set_kind(&mut own, CurveKind::Keys);
        edits::draw(&mut own, &stroke);
        for &point in &stroke {
            edits::add_key(&mut own, point);
            edits::move_key(&mut own, key, point);
        }
        edits::draw(&mut own, &stroke);
        prop_assert!(Ease::new(&own).is_ok(), "{own:?}");
    }

    #[test]
    fn any_text_gives_a_curve_or_a_cause(text in "(linear|steps|cubic-bezier|İ|ease)?\\(?[-0-9.,% a-e]{0,20}\\)?") {
        prop_assert!(css::parse(&text).map_or_else(|cause| !cause.to_string().is_empty(), |curve| Ease::new(&curve).is_ok()));
    }
}
