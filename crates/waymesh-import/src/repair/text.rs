//! Changing parts of a text file, and no other byte.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A file's text, in a form that turns back into the same bytes.
pub(super) struct Text {
    pub text: String,
    mark: Vec<u8>,
    encoding: &'static Encoding,
}

impl Text {
    pub fn decode(bytes: &[u8]) -> Self {
        let (announced, length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (mark, body) = bytes.split_at(length);
        // Quake's own letters are not UTF-8. In Windows-1252 every byte is some letter.
        let encoding =
            if announced == UTF_8 && str::from_utf8(body).is_err() { WINDOWS_1252 } else { announced };
        Self { text: encoding.decode_without_bom_handling(body).0.into_owned(), mark: mark.into(), encoding }
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.mark.clone();
        match self.encoding {
            wide if wide == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            wide if wide == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            narrow => bytes.extend(narrow.encode(text).0.iter()),
        }
        bytes
    }
}

/// Replacements within a text. They must not overlap.
#[derive(Default)]
pub(crate) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, span: Range<usize>, with: String) {
        self.0.push((span, with));
    }

    pub fn insert(&mut self, at: usize, text: String) {
        self.replace(at..at, text);
    }

    /// Removes a span, with the blanks and the line break before it.
    pub fn remove(&mut self, text: &str, span: Range<usize>) {
        let before = text[..span.start].trim_end_matches([' ', '\t']);
        // A comment on the line before must not swallow what follows on this one.
        let ends_line = text[span.end..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
        let without_break = ["\r\n", "\n", "\r"].iter().find_map(|end| before.strip_suffix(end));
        let start = without_break.filter(|_| ends_line).map_or(span.start, str::len);
        self.replace(start..span.end, String::new());
    }

    /// The part of `text` within `span`, edited.
    pub fn apply(mut self, text: &str, span: Range<usize>) -> String {
        self.0.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut edited, mut done) = (String::with_capacity(span.len()), span.start);
        for (span, with) in &self.0 {
            edited.extend([&text[done..span.start.max(done)], with]);
            done = span.end.max(done);
        }
        edited + &text[done..span.end]
    }
}

/// The file's own line break.
pub(crate) fn line_break(text: &str) -> &'static str {
    let first = &text[text.find(['\r', '\n']).unwrap_or(0)..];
    ["\r\n", "\r"].into_iter().find(|end| first.starts_with(end)).unwrap_or("\n")
}

/// The blanks just before `at`.
pub(crate) fn indent(text: &str, at: usize) -> &str {
    &text[text[..at].trim_end_matches([' ', '\t']).len()..at]
}
