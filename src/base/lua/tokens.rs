//! Splits Lua into words, strings and signs. It accepts any text, since a script being typed seldom parses.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    Text,
    Comment,
    Sign,
}

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    /// The token as it is written, with any quotes.
    pub text: &'a str,
    pub start: usize,
    /// Whether what is typed straight after the token would be part of it, as in a string that is not closed yet.
    pub is_open: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub(crate) fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The tokens of the Lua at `span` in `text`.
pub(crate) fn tokens<'a>(text: &'a str, span: &Range<usize>) -> Vec<Token<'a>> {
    let mut all = Vec::new();
    let mut rest = text[span.clone()].trim_start();
    while let Some(first) = rest.chars().next() {
        let until = |stops: fn(char) -> bool| rest.find(stops).unwrap_or(rest.len());
        let (kind, (length, is_open)) = if let Some(comment) = rest.strip_prefix("--") {
            let long = long_bracket(comment).map(|(length, is_open)| (length + 2, is_open));
            (TokenKind::Comment, long.unwrap_or_else(|| (until(|letter| matches!(letter, '\r' | '\n')), true)))
        } else if let Some(long) = long_bracket(rest) {
            (TokenKind::Text, long)
        } else if matches!(first, '"' | '\'') {
            (TokenKind::Text, quoted(rest, first))
        } else if first.is_ascii_digit() {
            (TokenKind::Number, (until(|letter| !is_in_word(letter) && letter != '.'), true))
        } else if is_in_word(first) {
            (TokenKind::Word, (until(|letter| !is_in_word(letter)), true))
        } else {
            let is_pair = ["..", "::", "==", "~=", "<=", ">="].iter().any(|pair| rest.starts_with(pair));
            (TokenKind::Sign, (if is_pair { 2 } else { first.len_utf8() }, false))
        };
        all.push(Token { kind, text: &rest[..length], start: span.end - rest.len(), is_open });
        rest = rest[length..].trim_start();
    }
    all
}

/// The length of the `[==[ … ]==]` that `text` starts with, and whether it is never closed.
fn long_bracket(text: &str) -> Option<(usize, bool)> {
    let level = text.strip_prefix('[')?.find(|letter| letter != '=')?;
    let inside = text[level + 1..].strip_prefix('[')?;
    let closing = format!("]{}]", "=".repeat(level));
    Some(inside.find(&closing).map_or((text.len(), true), |length| (length + 2 * closing.len(), false)))
}

/// The length of the string that `text` starts with, and whether its line ends before it is closed.
fn quoted(text: &str, quote: char) -> (usize, bool) {
    let mut letters = text.char_indices().skip(1);
    while let Some((index, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '\r' | '\n' => return (index, true),
            _ if letter == quote => return (index + 1, false),
            _ => {}
        }
    }
    (text.len(), true)
}

/// The index of the bracket that is still open after the last of `tokens`.
pub(crate) fn open_bracket(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().rposition(|token| {
        depth += nesting(token);
        depth > 0
    })
}

/// 1 for a bracket that opens, and −1 for one that closes.
pub(crate) fn nesting(token: &Token) -> isize {
    match token.text {
        "(" | "{" | "[" => 1,
        ")" | "}" | "]" => -1,
        _ => 0,
    }
}

/// Whether the last of `tokens` are written as `words`.
pub(crate) fn ends_with(tokens: &[Token], words: &[&str]) -> bool {
    tokens.len() >= words.len() && tokens.iter().rev().zip(words.iter().rev()).all(|(token, word)| token.text == *word)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn strings_and_comments_hide_what_is_in_them() {
        let text = "a..b --[=[ ]] ]=] 'it\\'s' 1.5 [[--]] \"open\n-- p:\np:";
        let written: Vec<&str> = tokens(text, &(0..text.len())).iter().map(|token| token.text).collect();
        assert_eq!(written, ["a", "..", "b", "--[=[ ]] ]=]", "'it\\'s'", "1.5", "[[--]]", "\"open", "-- p:", "p", ":"]);
    }

    proptest! {
        #![proptest_config(seeded(500))]
        #[test]
        fn any_text_is_covered_by_its_tokens(text in r#"[-\[\]="'\\a1.:é \n]{0,24}"#) {
            let all = tokens(&text, &(0..text.len()));
            prop_assert!(all.iter().all(|token| &text[token.start..token.end()] == token.text));
            let joined: String = all.iter().map(|token| token.text).collect();
            prop_assert_eq!(joined.replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
        }
    }
}
