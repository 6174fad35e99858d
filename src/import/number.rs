//! Numbers as people type them: with either decimal mark, with thousands grouped, with a unit after them.

use crate::preset::record::HUGE;

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl Decimal {
    fn mark(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    /// The mark that `cells` show they use, with `likely` deciding between marks that could all group thousands.
    /// Where nothing decides, the error is the index of a cell that can be read both ways.
    pub(super) fn detect<'a>(cells: impl Iterator<Item = &'a str>, likely: Option<Self>) -> Result<Self, usize> {
        let (mut points, mut commas, mut open_comma, mut open_point) = (0_usize, 0_usize, None, false);
        for (index, cell) in cells.enumerate() {
            let digits = split_unit(cell).0;
            let Some(last) = digits.rfind(['.', ',']) else { continue };
            let mark = if digits[last..].starts_with('.') { Self::Point } else { Self::Comma };
            let groups = groups_thousands(digits, mark.mark());
            match mark {
                Self::Comma if groups => open_comma = open_comma.or(Some(index)),
                Self::Point if groups => open_point = true,
                Self::Comma => commas += 1,
                Self::Point => points += 1,
            }
        }
        match open_comma {
            _ if commas > points => Ok(Self::Comma),
            Some(index) if points == 0 && !open_point => likely.ok_or(index),
            _ => Ok(Self::Point),
        }
    }
}

/// Whether `digits` could be a whole number with `mark` between its thousands.
fn groups_thousands(digits: &str, mark: char) -> bool {
    let mut groups = digits.trim_start_matches(['+', '-', '−']).split(mark);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0') && is_digits(first))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// A cell's number, and the unit or other text after it.
pub(super) fn split_unit(cell: &str) -> (&str, &str) {
    // Spreadsheets guard a number as `'2.5` or `="2.5"`.
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || "'\"=\u{200b}\u{feff}".contains(c));
    let end = cell.rfind(|c: char| c.is_ascii_digit()).map_or(0, |last| last + 1);
    (&cell[..end], cell[end..].trim_start_matches('.').trim_start())
}

/// Whether `cell` is a number under either decimal mark, with at most a short unit after it.
pub(super) fn is_number(cell: &str) -> bool {
    let (digits, unit) = split_unit(cell);
    unit.len() <= 7 && [Decimal::Point, Decimal::Comma].iter().any(|&decimal| parse(digits, decimal).is_some())
}

fn parse(digits: &str, decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Point
        && let Ok(value) = digits.parse()
    {
        return Some(value);
    }
    let digits = digits.replace(['−', '–'], "-");
    let (whole, fraction) = digits.split_once(decimal.mark()).unwrap_or((&digits, "0"));
    let group_mark =
        [decimal.other().mark(), ' ', '\u{a0}', '\u{202f}', '\'', '’'].into_iter().find(|&c| whole.contains(c));
    match group_mark {
        None => digits.replace(',', ".").parse().ok(),
        Some(mark) if groups_thousands(whole, mark) => format!("{}.{fraction}", whole.replace(mark, "")).parse().ok(),
        // A lone mark that cannot group thousands can only be a decimal mark.
        Some(_) => digits.replace(',', ".").parse().ok(),
    }
}

/// What is wrong with a cell. The message follows the name of what the cell holds, as in "the velocity is missing".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum NumberError {
    #[error("{cell:?} is not within ±{HUGE:e}")]
    OutOfRange { cell: String },
    #[error("is missing")]
    Missing,
    #[error("{excerpt:?} is not a number")]
    NotANumber { excerpt: String },
}

/// A message quotes no more of a cell than this many characters.
const LONGEST_EXCERPT: usize = 40;

/// A cell's value and its unit.
pub(super) fn read(cell: &str, decimal: Decimal) -> Result<(f64, &str), NumberError> {
    let (digits, unit) = split_unit(cell);
    match parse(digits, decimal) {
        Some(value) if value.abs() <= HUGE => Ok((value, unit)),
        Some(_) => Err(NumberError::OutOfRange { cell: cell.to_owned() }),
        None if cell.trim().is_empty() => Err(NumberError::Missing),
        None => Err(NumberError::NotANumber { excerpt: cell.chars().take(LONGEST_EXCERPT).collect() }),
    }
}

/// A finite number with a decimal point and no unit.
pub(super) fn plain(text: &str) -> Option<f64> {
    text.trim().replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        for (cell, decimal, expected) in [
            ("1,234.5", Decimal::Point, (1234.5, "")),
            ("1.234,5", Decimal::Comma, (1234.5, "")),
            ("1 234,5 cm/s", Decimal::Comma, (1234.5, "cm/s")),
            ("−2,5", Decimal::Comma, (-2.5, "")),
            ("2,5E-1", Decimal::Comma, (0.25, "")),
            ("2.25", Decimal::Comma, (2.25, "")),
            (" 290% ", Decimal::Point, (290.0, "%")),
            ("=\".5\"", Decimal::Point, (0.5, "")),
        ] {
            assert_eq!(read(cell, decimal), Ok(expected), "{cell}");
        }
    }

    #[test]
    fn what_is_not_a_finite_number_is_refused() {
        for cell in ["NaN", "inf", "1e999", "", "12:30", "2024-01-02", "1.2.3", "9.2?3", "x1"] {
            assert!(read(cell, Decimal::Point).is_err(), "{cell}");
        }
    }

    #[test]
    fn a_comma_before_three_digits_is_settled_by_other_cells_or_not_at_all() {
        assert_eq!(Decimal::detect(["1,250", "0,5"].into_iter(), None), Ok(Decimal::Comma));
        assert_eq!(Decimal::detect(["1,250", "0.5"].into_iter(), None), Ok(Decimal::Point));
        assert_eq!(Decimal::detect(["3", "1,250"].into_iter(), None), Err(1));
    }
}
