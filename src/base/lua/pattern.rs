//! Lua's string patterns, with each step charged to the script. Lua's own matcher can run for ever in a single call.
//!
//! The syntax is that of section 5.4.1 of the Lua 5.1 manual, with the frontier `%f`.

use mlua::{Error, IntoLua, Lua, LuaString, MultiValue, Result};

use super::spend;

const MOST_CAPTURES: usize = 32;
/// Quantifiers and captures that are being tried within one another.
const DEEPEST: usize = 200;
const STEPS_PER_CHARGE: u32 = 256;

/// Looks for `pattern` in `text` from the byte `from`, counting from 1. It gives the first and last bytes of the match
/// and then its captures, or nothing. A `plain` pattern is only text.
pub(super) fn search(
    lua: &Lua,
    (text, pattern, from, plain): (LuaString, LuaString, usize, bool),
) -> Result<MultiValue> {
    let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
    let is_anchored = !plain && pattern.starts_with(b"^");
    let pattern = &pattern[usize::from(is_anchored)..];
    let mut matcher = Matcher { lua, text: &text, pattern, captures: Vec::new(), steps: 0 };
    for start in (from.saturating_sub(1)..=text.len()).take(if is_anchored { 1 } else { usize::MAX }) {
        let end = if plain { matcher.literal(start, pattern)? } else { matcher.rest(start, 0, 0)? };
        let Some(end) = end else { continue };
        let captures = matcher.captures.iter().map(|capture| match *capture {
            Capture::Open(_) => Err(Error::runtime("unfinished capture")),
            Capture::Position(at) => (at + 1).into_lua(lua),
            Capture::Text(from, to) => lua.create_string(&text[from..to])?.into_lua(lua),
        });
        return [(start + 1).into_lua(lua), end.into_lua(lua)].into_iter().chain(captures).collect();
    }
    Ok(MultiValue::new())
}

#[derive(Clone, Copy)]
enum Capture {
    Open(usize),
    Position(usize),
    Text(usize, usize),
}

/// A backtracking matcher. In its methods, `at` is an offset in the text and `item` is an offset in the pattern.
struct Matcher<'a> {
    lua: &'a Lua,
    text: &'a [u8],
    pattern: &'a [u8],
    captures: Vec<Capture>,
    steps: u32,
}

impl Matcher<'_> {
    fn step(&mut self, count: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(count.try_into().unwrap_or(u32::MAX));
        if self.steps >= STEPS_PER_CHARGE { spend(self.lua, std::mem::take(&mut self.steps)) } else { Ok(()) }
    }

    fn literal(&mut self, at: usize, wanted: &[u8]) -> Result<Option<usize>> {
        self.step(1 + wanted.len() / 64)?;
        Ok(self.text[at..].starts_with(wanted).then_some(at + wanted.len()))
    }

    /// Matches the pattern from `item` on, and returns where the match ends. A mismatch leaves the captures unchanged.
    fn rest(&mut self, mut at: usize, mut item: usize, depth: usize) -> Result<Option<usize>> {
        if depth > DEEPEST {
            return Err(Error::runtime("pattern too complex"));
        }
        loop {
            self.step(1)?;
            let advance = match self.pattern[item..] {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'(', b')', ..] => return self.open(Capture::Position(at), at, item + 2, depth),
                [b'(', ..] => return self.open(Capture::Open(at), at, item + 1, depth),
                [b')', ..] => return self.close(at, item + 1, depth),
                [b'%', b'b', open, close, ..] => self.balanced(at, open, close)?.map(|end| (end, item + 4)),
                [b'%', b'b', ..] => return Err(Error::runtime("unbalanced pattern")),
                [b'%', b'f', b'[', ..] => {
                    let (set, end) = (item + 2, self.class_end(item + 2)?);
                    let before = at.checked_sub(1).map_or(0, |before| self.text[before]);
                    let here = self.text.get(at).copied().unwrap_or(0);
                    (!self.holds(set, end, before) && self.holds(set, end, here)).then_some((at, end))
                }
                [b'%', b'f', ..] => return Err(Error::runtime("missing '[' after '%f' in pattern")),
                [b'%', digit @ b'0'..=b'9', ..] => match self.captures.get(usize::from(digit).wrapping_sub(49)) {
                    Some(&Capture::Text(from, to)) => {
                        self.literal(at, &self.text[from..to])?.map(|end| (end, item + 2))
                    }
                    Some(Capture::Position(_)) => None,
                    _ => return Err(Error::runtime("invalid capture index")),
                },
                _ => {
                    let end = self.class_end(item)?;
                    match self.pattern.get(end) {
                        Some(&quantifier @ (b'*' | b'+' | b'-' | b'?')) => {
                            return self.repeat(at, item, end, quantifier, depth);
                        }
                        _ => self.accepts(at, item, end)?.then_some((at + 1, end)),
                    }
                }
            };
            let Some(next) = advance else { return Ok(None) };
            (at, item) = next;
        }
    }

    fn repeat(&mut self, at: usize, item: usize, end: usize, quantifier: u8, depth: usize) -> Result<Option<usize>> {
        let most = if quantifier == b'?' { 1 } else { usize::MAX };
        let mut count = 0;
        loop {
            if quantifier == b'-'
                && let Some(found) = self.rest(at + count, end + 1, depth + 1)?
            {
                return Ok(Some(found));
            }
            if count == most || !self.accepts(at + count, item, end)? {
                break;
            }
            count += 1;
        }
        for count in (usize::from(quantifier == b'+')..=count).rev().take_while(|_| quantifier != b'-') {
            if let Some(found) = self.rest(at + count, end + 1, depth + 1)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn open(&mut self, capture: Capture, at: usize, item: usize, depth: usize) -> Result<Option<usize>> {
        if self.captures.len() == MOST_CAPTURES {
            return Err(Error::runtime("too many captures"));
        }
        self.captures.push(capture);
        let found = self.rest(at, item, depth + 1)?;
        if found.is_none() {
            self.captures.pop();
        }
        Ok(found)
    }

    fn close(&mut self, at: usize, item: usize, depth: usize) -> Result<Option<usize>> {
        let open = self.captures.iter().enumerate().rev().find_map(|(index, capture)| match capture {
            Capture::Open(from) => Some((index, *from)),
            _ => None,
        });
        let (index, from) = open.ok_or_else(|| Error::runtime("invalid pattern capture"))?;
        self.captures[index] = Capture::Text(from, at);
        let found = self.rest(at, item, depth + 1)?;
        if found.is_none() {
            self.captures[index] = Capture::Open(from);
        }
        Ok(found)
    }

    /// Matches `%bxy`: text from `open` to the `close` that balances it.
    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Result<Option<usize>> {
        if self.text.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut level = 1;
        let length = self.text[at + 1..].iter().position(|&byte| {
            level += if byte == close { -1 } else { i64::from(byte == open) };
            level == 0
        });
        self.step(length.unwrap_or(self.text.len() - at))?;
        Ok(length.map(|length| at + length + 2))
    }

    /// Where the single character, class or set that starts at `item` ends.
    fn class_end(&mut self, item: usize) -> Result<usize> {
        match self.pattern[item..] {
            [b'%'] => Err(Error::runtime("malformed pattern (ends with '%')")),
            [b'%', ..] => Ok(item + 2),
            [b'[', ..] => {
                let first = item + 1 + usize::from(self.pattern.get(item + 1) == Some(&b'^'));
                let mut end = first;
                loop {
                    match self.pattern.get(end) {
                        None => return Err(Error::runtime("malformed pattern (missing ']')")),
                        Some(b']') if end > first => return self.step(end - item).map(|()| end + 1),
                        Some(byte) => end += 1 + usize::from(*byte == b'%'),
                    }
                }
            }
            _ => Ok(item + 1),
        }
    }

    fn accepts(&mut self, at: usize, item: usize, end: usize) -> Result<bool> {
        self.step(1 + (end - item) / 16)?;
        Ok(self.text.get(at).is_some_and(|byte| self.holds(item, end, *byte)))
    }

    /// Whether `byte` belongs to the character, class or set that is written at `item..end`.
    fn holds(&self, item: usize, end: usize, byte: u8) -> bool {
        match self.pattern[item..end] {
            [b'.'] => true,
            [b'%', class] => is_of_class(class, byte),
            [b'[', b'^', ref set @ .., b']'] => !is_in_set(set, byte),
            [b'[', ref set @ .., b']'] => is_in_set(set, byte),
            ref single => single == [byte],
        }
    }
}

fn is_in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let (is_member, length) = match *set {
            [] => return false,
            [b'%', class, ..] => (is_of_class(class, byte), 2),
            [first, b'-', last, ..] => ((first..=last).contains(&byte), 3),
            [single, ..] => (single == byte, 1),
        };
        if is_member {
            return true;
        }
        set = &set[length..];
    }
}

fn is_of_class(class: u8, byte: u8) -> bool {
    let is_member = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == b'\x0b',
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return class == byte,
    };
    is_member != class.is_ascii_uppercase()
}
