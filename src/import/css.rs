//! A curve from a CSS easing function, alone or within a declaration.

use crate::{
    preset::{Bezier, Curve, CurveKey, CurveKind, PresetError, curve::MOST_KEYS, record::Choice},
    runtime::Ease,
};

/// The keywords that stand for a `cubic-bezier`.
const KEYWORDS: [(&str, [f64; 4]); 4] = [
    ("ease", [0.25, 0.1, 0.25, 1.0]),
    ("ease-in", [0.42, 0.0, 1.0, 1.0]),
    ("ease-out", [0.0, 0.0, 0.58, 1.0]),
    ("ease-in-out", [0.42, 0.0, 0.58, 1.0]),
];

/// Each step takes two keys, and the curve's ends take two more.
const MOST_STEPS: usize = MOST_KEYS / 2 - 1;

/// Why a text gives no curve.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CssError {
    #[error(
        "this is not a CSS easing, such as ease-out, cubic-bezier(0.3, 0, 0.2, 1), linear(0, 0.8 30%, 1) or steps(4)"
    )]
    NoEasing,
    #[error("{function}( is never closed")]
    Unclosed { function: String },
    #[error("{text:?} is not a number")]
    NotANumber { text: String },
    #[error("cubic-bezier's first and third numbers must be from 0 to 1")]
    BezierTimeOutOfRange,
    #[error("cubic-bezier takes four numbers between commas, and this has {count}")]
    BezierArguments { count: usize },
    #[error("{text:?} is not a stop of linear(), which is a number and up to two percentages")]
    NotAStop { text: String },
    #[error("linear() needs at least two stops")]
    TooFewStops,
    #[error("linear()'s percentages must be from 0% to 100%")]
    StopOutOfRange,
    #[error("{word:?} is not one of jump-start, jump-end, jump-both and jump-none")]
    UnknownJump { word: String },
    #[error("steps() needs a whole number of steps, with at least one jump and at most {MOST_STEPS}")]
    StepCount,
    #[error(transparent)]
    Unplayable(#[from] PresetError),
}

fn number(text: &str) -> Result<f64, CssError> {
    super::number::plain(text).ok_or_else(|| CssError::NotANumber { text: text.trim().to_owned() })
}

fn bezier([x1, y1, x2, y2]: [f64; 4]) -> Curve {
    Curve { bezier: Bezier { x1, y1, x2, y2, ..Bezier::default() }, ..CurveKind::CubicBezier.into() }
}

fn cubic_bezier(arguments: &[&str]) -> Result<Curve, CssError> {
    let numbers: Vec<f64> = arguments.iter().map(|text| number(text)).collect::<Result<_, _>>()?;
    match numbers[..] {
        [x1, y1, x2, y2] if [x1, x2].iter().all(|x| (0.0..=1.0).contains(x)) => Ok(bezier([x1, y1, x2, y2])),
        [_, _, _, _] => Err(CssError::BezierTimeOutOfRange),
        _ => Err(CssError::BezierArguments { count: numbers.len() }),
    }
}

/// Keys with straight lines between them. A curve starts at 0 and ends at 1, so it jumps where the points do not.
fn straight(mut points: Vec<[f64; 2]>) -> Curve {
    points.insert(0, [0.0; 2]);
    points.push([1.0; 2]);
    points.dedup();
    let slope = |from: usize| match points.get(from..from + 2) {
        Some(&[a, b]) if b[0] - a[0] > 1e-6 => crate::math::rounding::rounded((b[1] - a[1]) / (b[0] - a[0]), 8),
        _ => 0.0,
    };
    let key = |(index, &[t, value]): (usize, &[f64; 2])| CurveKey {
        t,
        value,
        in_slope: index.checked_sub(1).map_or(0.0, slope),
        out_slope: slope(index),
        ..CurveKey::default()
    };
    Curve { keys: points.iter().enumerate().map(key).collect(), ..CurveKind::Keys.into() }
}

/// Each stop is a value with up to two times. Those with none are spread evenly between their neighbours.
fn linear(stops: &[&str]) -> Result<Curve, CssError> {
    let mut points: Vec<(Option<f64>, f64)> = Vec::new();
    for stop in stops {
        let (times, values): (Vec<&str>, Vec<&str>) = stop.split_whitespace().partition(|word| word.ends_with('%'));
        let (&[value], 0..=2) = (&values[..], times.len()) else {
            return Err(CssError::NotAStop { text: stop.trim().to_owned() });
        };
        points.extend(times.is_empty().then_some((None, number(value)?)));
        for time in times {
            points.push((Some(number(time.trim_end_matches('%'))? / 100.0), number(value)?));
        }
    }
    let [first, .., last] = &mut points[..] else { return Err(CssError::TooFewStops) };
    (first.0, last.0) = (first.0.or(Some(0.0)), last.0.or(Some(1.0)));
    let timed: Vec<usize> = (0..points.len()).filter(|&index| points[index].0.is_some()).collect();
    if points.iter().flat_map(|point| point.0).any(|time| !(0.0..=1.0).contains(&time)) {
        return Err(CssError::StopOutOfRange);
    }
    let mut placed = vec![[points[0].0.unwrap_or(0.0), points[0].1]];
    for pair in timed.windows(2) {
        let from = placed[pair[0]][0];
        let span = (points[pair[1]].0.unwrap_or(1.0) - from).max(0.0) / (pair[1] - pair[0]) as f64;
        let point = |index: usize| {
            [crate::math::rounding::to_places(from + span * (index - pair[0]) as f64, 9), points[index].1]
        };
        placed.extend((pair[0] + 1..=pair[1]).map(point));
    }
    // Before the first stop and after the last, CSS goes on along the nearest line.
    let onward = |near: [f64; 2], far: [f64; 2], t: f64| {
        [t, near[1] + if near[0] == far[0] { 0.0 } else { (far[1] - near[1]) * (t - near[0]) / (far[0] - near[0]) }]
    };
    let [start, end] =
        [onward(placed[0], placed[1], 0.0), onward(placed[placed.len() - 1], placed[placed.len() - 2], 1.0)];
    Ok(straight([&[start], &placed[..], &[end]].concat()))
}

fn steps(arguments: &[&str]) -> Result<Curve, CssError> {
    let (count, position) = (number(arguments[0])?, arguments.get(1).map_or("end", |word| word.trim()));
    let [at_start, at_end] = match position.trim_start_matches("jump-") {
        "start" => [1.0, 0.0],
        "end" => [0.0, 1.0],
        "both" => [1.0, 1.0],
        "none" => [0.0, 0.0],
        _ => return Err(CssError::UnknownJump { word: position.to_owned() }),
    };
    let jumps = count - 1.0 + at_start + at_end;
    if count.fract() != 0.0 || count < 1.0 || jumps < 1.0 || count > MOST_STEPS as f64 {
        return Err(CssError::StepCount);
    }
    let tread =
        |step: u32| [0.0, 1.0].map(|end| [(f64::from(step) + end) / count, (f64::from(step) + at_start) / jumps]);
    Ok(straight((0..count as u32).flat_map(tread).collect()))
}

fn keyword(word: &str) -> Option<Result<Curve, CssError>> {
    // Such names as easeOutBack are not CSS, but are found wherever it is.
    let bare = |name: &str| name.trim_start_matches("ease").replace(['-', '_'], "");
    let named =
        || CurveKind::ALL.iter().find(|entry| bare(entry.1) == bare(word) && Curve::from(entry.0).standard().is_some());
    match word {
        "linear" => Some(Ok(Curve::default())),
        "step-start" | "step-end" => Some(steps(&["1", &word["step-".len()..]])),
        _ => KEYWORDS
            .iter()
            .find(|entry| entry.0 == word)
            .map(|entry| bezier(entry.1))
            .or_else(|| Some(named()?.0.into()))
            .map(Ok),
    }
}

/// The first easing in `text`.
pub fn parse(text: &str) -> Result<Curve, CssError> {
    let text = text.to_lowercase();
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    let found = text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()).find_map(|word| {
        let after = text[word.as_ptr().addr() - text.as_ptr().addr() + word.len()..].trim_start();
        let read: fn(&[&str]) -> Result<Curve, CssError> = match (word, after.starts_with('(')) {
            ("cubic-bezier", true) => cubic_bezier,
            ("linear", true) => linear,
            ("steps", true) => steps,
            // A custom property may be named like a keyword.
            _ => return keyword(word).filter(|_| !after.starts_with(':')),
        };
        let inside = after[1..].split_once(')').ok_or_else(|| CssError::Unclosed { function: word.to_owned() });
        Some(inside.and_then(|(inside, _)| read(&inside.split(',').collect::<Vec<_>>())))
    });
    let curve = found.ok_or(CssError::NoEasing)??;
    Ease::new(&curve)?;
    Ok(curve)
}
