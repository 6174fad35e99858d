//! How much a JSON text holds, found without building it, so that a huge one is refused before it fills the memory.

/// The values in a text, by where they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tally<const N: usize> {
    /// The items of the lists under the keys that were asked about. What is within those items is not counted.
    pub listed: [usize; N],
    pub others: usize,
}

/// Counts by commas and brackets, which is near enough for valid JSON, and harmless for any other text.
pub(crate) fn tally<const N: usize>(text: &str, keys: [&str; N]) -> Tally<N> {
    let (mut tally, mut bytes, mut depth) = (Tally { listed: [0; N], others: 0 }, text.bytes().enumerate(), 0_usize);
    // The last string, and the list that is open, with its depth.
    let (mut last, mut open) = ("", None::<(usize, usize)>);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => {
                let mut is_escaped = false;
                let mut ends = |byte: u8| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = byte == b'\\';
                        byte == b'"'
                    }
                };
                last = bytes.find(|&(_, byte)| ends(byte)).map_or("", |(end, _)| &text[at + 1..end]);
                continue;
            }
            b'[' | b'{' => {
                depth += 1;
                open = open.or_else(|| Some((keys.iter().position(|key| *key == last && byte == b'[')?, depth)));
            }
            b']' | b'}' => {
                open.take_if(|open| open.1 == depth);
                (depth, last) = (depth.saturating_sub(1), "");
                continue;
            }
            b',' => last = "",
            _ => continue,
        }
        match open {
            Some((list, own)) => tally.listed[list] += usize::from(own == depth),
            None => tally.others += 1,
        }
    }
    tally
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_counted_by_where_they_stand_and_not_within_strings() {
        let text = r#"{ "name": "a,\"[,\\", "rows": [[1, 2], [3, 4], [5, 6]], "tags": ["rows", [7, 8]] }"#;
        assert_eq!(tally(text, ["samples", "rows"]), Tally { listed: [0, 3], others: 7 });
    }
}
