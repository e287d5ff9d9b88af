//! An OBJ file as statements made of words.

/// A cursor in the text. A statement ends with its line, unless a backslash continues it.
pub(crate) struct Words<'a> {
    text: &'a str,
    at: usize,
    line: u32,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, line: 1 }
    }

    /// The line that the cursor is on, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The cursor's place in the text.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// The next word of this statement.
    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        let start = self.at;
        let bytes = self.text.as_bytes();
        while bytes.get(self.at).is_some_and(|&byte| match byte {
            // Old C libraries print infinity as `1.#INF`, which holds no comment.
            b'#' => self.at > start && bytes[self.at - 1] == b'.' && self.next_is_capital(),
            b'\\' => !self.is_continuation(),
            _ => byte > b' ',
        }) {
            self.at += 1;
        }
        (self.at > start).then(|| &self.text[start..self.at])
    }

    /// The rest of this statement. It may hold `#`, as in "Material #25".
    pub fn name(&mut self) -> String {
        let mut lines = Vec::new();
        while self.rest_of_line(|line| lines.push(line.trim())) {}
        lines.join(" ").trim().to_owned()
    }

    /// Moves past this statement. False at the end of the text.
    pub fn next_statement(&mut self) -> bool {
        if self.peek() != Some(b'\n') {
            while self.rest_of_line(|_| ()) {}
        }
        self.pass_line_end();
        self.at < self.text.len()
    }

    /// Hands over the rest of the line, and moves to the next if the statement goes on there.
    fn rest_of_line(&mut self, take: impl FnOnce(&'a str)) -> bool {
        let rest = &self.text[self.at..];
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())];
        self.at += line.len();
        // A comment that ends in a Windows folder does not swallow the next line.
        let continued = line.trim_ascii_end().strip_suffix('\\').filter(|line| !line.contains('#'));
        take(continued.unwrap_or(line));
        if continued.is_some() {
            self.pass_line_end();
        }
        continued.is_some()
    }

    #[inline]
    fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b'\n' | b'\r') => return,
                Some(..=b' ') => self.at += 1,
                Some(b'\\') if self.is_continuation() => _ = self.rest_of_line(|_| ()),
                _ => return,
            }
        }
    }

    #[cold]
    fn is_continuation(&self) -> bool {
        let after = self.text[self.at + 1..].trim_start_matches([' ', '\t']);
        after.is_empty() || after.starts_with(['\n', '\r'])
    }

    fn next_is_capital(&self) -> bool {
        self.text.as_bytes().get(self.at + 1).is_some_and(u8::is_ascii_uppercase)
    }

    fn pass_line_end(&mut self) {
        for end in [b'\r', b'\n'] {
            self.at += usize::from(self.peek() == Some(end));
        }
        self.line = self.line.saturating_add(1);
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }
}
