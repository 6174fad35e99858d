//! The different texts in a column, numbered. Letter case does not make them different.

use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Labels {
    /// Each as it was first spelt.
    pub names: Vec<String>,
    /// The number of each spelling, and of its lower case.
    numbers: HashMap<String, usize>,
    last: usize,
}

impl Labels {
    pub fn number(&mut self, text: &str) -> usize {
        if self.names.get(self.last).is_none_or(|name| name != text) {
            self.last = self.numbers.get(text).copied().unwrap_or_else(|| self.add(text));
        }
        self.last
    }

    fn add(&mut self, text: &str) -> usize {
        let number = *self.numbers.entry(text.to_lowercase()).or_insert(self.names.len());
        if number == self.names.len() {
            self.names.push(text.to_owned());
        }
        self.numbers.insert(text.to_owned(), number);
        number
    }
}

/// Whether two names differ at most in letter case.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}
