//! The figures of a 0.13 core, which are rows of literals inside its inline Lua.

use std::sync::LazyLock;

use regex::Regex;

use super::{Outfit, Stat, stat::StatTerm};
use crate::base::{
    diagnostic::{At, Code, Diagnostic, did_you_mean},
    xml::Node,
};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)--\[\[.*?\]\]|--[^\n]*"));
/// `{'stat', primary, secondary}`, where the last is optional.
static ROW: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"([-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?|true|false)";
    pattern(&format!(r#"\{{\s*['"](\w+)['"]\s*,\s*{number}\s*(?:,\s*{number}\s*)?,?\s*\}}"#))
});
/// All that a plain core has around its rows.
static SCAFFOLD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"require|outfits\.lib\.(multicore|multiengines|alone)|\.init"));

/// Adds the rows of `lua_inline` to `outfit`, and marks it as scripted if anything else is there.
pub(super) fn read(lua_inline: Node, outfit: &mut Outfit) {
    let At { value: lua, at } = lua_inline.text();
    let lua = COMMENT.replace_all(&lua, "");
    if !lua.contains("outfits.lib.multicore") {
        outfit.script = Some(at);
        return;
    }
    outfit.alone = lua.contains("outfits.lib.alone");
    let mut cursor = at.span.start;
    for row in ROW.captures_iter(&lua) {
        let name = &row[1];
        let found = at.source.text[cursor..at.span.end]
            .find(&row[0])
            .map(|offset| cursor + offset..cursor + offset + row[0].len());
        cursor = found.as_ref().map_or(cursor, |span| span.end);
        let at = found.map_or(at.clone(), |span| lua_inline.place(span));
        let number = |text: &str| match text {
            "true" => 1.0,
            "false" => 0.0,
            digits => lua_inline.to_number(At { value: digits.to_owned(), at: at.clone() }, false).value,
        };
        let primary = number(&row[2]);
        match StatTerm::named(name, primary, row.get(3).map_or(primary, |second| number(second.as_str())), at.clone()) {
            Some(term) => outfit.stats.push(term),
            None => {
                let advice = did_you_mean(name, Stat::spellings().iter().map(|spelling| spelling.name));
                lua_inline
                    .report(Diagnostic::new(Code::UnknownStat, &at, format!("`{name}` is not a stat")).help(advice));
            }
        }
    }
    if SCAFFOLD.replace_all(&ROW.replace_all(&lua, ""), "").contains(char::is_alphanumeric) {
        outfit.script = Some(at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{
        diagnostic::Origin,
        xml::{Document, Reader},
    };

    fn core(rows: &str) -> Outfit {
        let xml = format!("<lua_inline>require('outfits.lib.multicore').init({{\n{rows}}})</lua_inline>");
        let document = Document::from_bytes(Origin::default(), xml.as_bytes()).unwrap();
        let reader = Reader::new(&document);
        let mut outfit = Outfit::blank(reader.root().text());
        read(reader.root(), &mut outfit);
        outfit
    }

    #[test]
    fn rows_give_both_values_and_their_own_line() {
        let outfit = core("{'mass', 6, 14},\n-- {'speed', 1},\n{ \"fuel\", -2.5, },\n");
        let rows: Vec<_> =
            outfit.stats.iter().map(|term| (term.spelling.name, term.value, term.secondary, term.at.line())).collect();
        assert_eq!(rows, [("mass", 6.0, 14.0, 2), ("fuel", -2.5, -2.5, 4)]);
        assert!(outfit.script.is_none());
    }

    #[test]
    fn a_computed_row_is_left_out_and_marked_as_a_script() {
        let outfit = core("{'mass', 2*3},");
        assert!(outfit.stats.is_empty() && outfit.script.is_some());
    }
}
