//! Rounding, for numbers that people will read in a file.

/// `value` to `digits` significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// `value` to `places` decimal places.
pub fn to_places(value: impl Into<f64>, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    // Adding zero turns −0 into 0.
    (value.into() * scale).round() / scale + 0.0
}
