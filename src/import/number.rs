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
}

/// What the cells of a column show about their decimal mark.
#[derive(Default)]
pub(super) struct Marks {
    points: usize,
    commas: usize,
    /// Marks that could also group thousands.
    open_points: usize,
    open_commas: usize,
}

impl Marks {
    pub fn add(&mut self, cell: &str) {
        let digits = split_unit(cell).0;
        let Some(last) = digits.rfind(['.', ',']) else { return };
        let mark = if digits[last..].starts_with('.') { Decimal::Point } else { Decimal::Comma };
        match (mark, groups_thousands(digits, mark.mark())) {
            (Decimal::Comma, true) => self.open_commas += 1,
            (Decimal::Point, true) => self.open_points += 1,
            (Decimal::Comma, false) => self.commas += 1,
            (Decimal::Point, false) => self.points += 1,
        }
    }

    /// How many cells had a mark.
    pub fn count(&self) -> usize {
        self.points + self.commas + self.open_points + self.open_commas
    }

    /// None where every mark is a comma that can be read both ways.
    pub fn decimal(&self) -> Option<Decimal> {
        if self.commas > self.points {
            Some(Decimal::Comma)
        } else {
            (self.open_commas == 0 || self.points + self.open_points > 0).then_some(Decimal::Point)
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
    let end = cell.trim_end_matches(|c: char| !narrow(c).is_ascii_digit()).len();
    (&cell[..end], cell[end..].trim_start_matches(['.', ',']).trim_start())
}

/// An East Asian keyboard's full-width digits and signs as plain ones.
fn narrow(c: char) -> char {
    match c {
        '＋'..='９' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '−' | '–' => '-',
        _ => c,
    }
}

/// Whether `cell` is a number under either decimal mark, with at most a short unit after it.
pub(super) fn is_number(cell: &str) -> bool {
    let (digits, unit) = split_unit(cell);
    let is_short = unit.len() <= 7 || unit.ends_with("/sec");
    is_short
        && !digits.is_empty()
        && [Decimal::Point, Decimal::Comma].iter().any(|&decimal| parse(digits, decimal).is_some())
}

fn parse(digits: &str, decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Point
        && let Ok(value) = digits.parse()
    {
        return Some(value);
    }
    let digits: String = digits.chars().map(narrow).collect();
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
#[inline]
pub(super) fn read(cell: &str, decimal: Decimal) -> Result<(f64, &str), NumberError> {
    // Nearly every cell of a long log is this plain.
    if decimal == Decimal::Point
        && let Ok(value) = cell.parse::<f64>()
        && value.abs() <= HUGE
    {
        return Ok((value, ""));
    }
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
        for (other, expected) in [("0,5", Some(Decimal::Comma)), ("0.5", Some(Decimal::Point)), ("3", None)] {
            let mut marks = Marks::default();
            marks.add("1,250");
            marks.add(other);
            assert_eq!(marks.decimal(), expected, "{other}");
        }
    }
}
