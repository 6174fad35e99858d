//! Names that users typed, made safe for files and for the rows of tables.

use std::collections::HashSet;

const MOST_BYTES: usize = 80;

/// Letters, digits, `-` and `_`, starting with neither of those two. It is never empty, and never a name that Windows
/// keeps for a device or that Unreal keeps for no name.
pub fn safe(name: &str, fallback: &str) -> String {
    let plain: String = name.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    let plain = plain.trim_matches(['_', '-']);
    let plain = if plain.is_empty() { fallback } else { &plain[..plain.floor_char_boundary(MOST_BYTES)] };
    let lower = plain.to_lowercase();
    let is_port = lower.chars().count() == 4
        && (lower.starts_with("com") || lower.starts_with("lpt"))
        && lower.ends_with(char::is_numeric);
    if is_port || ["con", "prn", "aux", "nul", "none"].contains(&lower.as_str()) {
        format!("{plain}_")
    } else {
        plain.to_owned()
    }
}

/// Safe names that differ from each other even where case does not count.
#[derive(Default)]
pub struct Unique(HashSet<String>);

impl Unique {
    pub fn take(&mut self, name: &str, fallback: &str) -> String {
        let wanted = safe(name, fallback);
        let mut names = std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}_{number}")));
        names.find(|name| self.0.insert(name.to_lowercase())).unwrap_or_default()
    }
}
