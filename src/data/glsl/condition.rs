//! Works out the condition of an `#if`.

use super::tokens::Token;
use crate::base::limits;

/// The binary operators, with those that bind most loosely first.
#[rustfmt::skip]
const LEVELS: [&[&str]; 10] = [
    &["||"], &["&&"], &["|"], &["^"], &["&"], &["==", "!="], &["<", ">", "<=", ">="], &["<<", ">>"], &["+", "-"],
    &["*", "/", "%"],
];

/// The value of `tokens`, if they are a whole sum. A name that no macro has replaced counts as 0.
pub(super) fn value(mut tokens: &[Token]) -> Option<i64> {
    sum(&mut tokens, 0, 0).filter(|_| tokens.is_empty())
}

fn sum(tokens: &mut &[Token], level: usize, depth: usize) -> Option<i64> {
    let Some(operators) = LEVELS.get(level) else { return term(tokens, depth) };
    let mut left = sum(tokens, level + 1, depth)?;
    while tokens.first().is_some_and(|token| operators.contains(&&*token.text)) {
        let (operator, right) = (tokens.split_off_first()?, sum(tokens, level + 1, depth)?);
        left = match &*operator.text {
            "||" => (left != 0 || right != 0).into(),
            "&&" => (left != 0 && right != 0).into(),
            "|" => left | right,
            "^" => left ^ right,
            "&" => left & right,
            "==" => (left == right).into(),
            "!=" => (left != right).into(),
            "<" => (left < right).into(),
            ">" => (left > right).into(),
            "<=" => (left <= right).into(),
            ">=" => (left >= right).into(),
            "<<" => left.wrapping_shl(right as u32),
            ">>" => left.wrapping_shr(right as u32),
            "+" => left.wrapping_add(right),
            "-" => left.wrapping_sub(right),
            "*" => left.wrapping_mul(right),
            "/" => left.checked_div(right)?,
            _ => left.checked_rem(right)?,
        };
    }
    Some(left)
}

fn term(tokens: &mut &[Token], depth: usize) -> Option<i64> {
    let token = tokens.split_off_first().filter(|_| depth <= limits::NESTING)?;
    match &*token.text {
        "(" => sum(tokens, 0, depth + 1).filter(|_| tokens.split_off_first().is_some_and(|close| close.is(")"))),
        "!" => Some((term(tokens, depth + 1)? == 0).into()),
        "~" => Some(!term(tokens, depth + 1)?),
        "-" => Some(term(tokens, depth + 1)?.wrapping_neg()),
        "+" => term(tokens, depth + 1),
        _ if token.is_name() => Some(0),
        number => {
            let digits = number.trim_end_matches(['u', 'U']);
            digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| i64::from_str_radix(hex, 16)).ok()
        }
    }
}
