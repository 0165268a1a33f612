//! Finds the names that Lua writes out in strings. It goes by tokens, which is quick enough for all of a game's
//! missions.

use std::{borrow::Cow, ops::Range};

use quick_xml::escape::unescape;

use super::{
    Demand::{self, Asked, Needed, Wanted},
    FileNames, Mention, Quoting, Thing,
    mention::Within,
};
use crate::{
    base::lua::tokens::{Token, TokenKind, nesting, tokens},
    data::{
        naev::{Eras, Referent::*},
        prelude::*,
    },
};

/// Some calls that take the same kind of name in the same place.
struct Taking {
    /// The module that they belong to, or `:` for methods of any object.
    module: &'static str,
    calls: &'static [&'static str],
    /// Which argument it is, counted from 0 and without the object of a method.
    argument: usize,
    kind: Referent,
    demand: Demand,
    eras: Eras,
}

const fn first(module: &'static str, calls: &'static [&'static str], kind: Referent, demand: Demand) -> Taking {
    Taking { module, calls, argument: 0, kind, demand, eras: Eras::ALL }
}

#[rustfmt::skip]
const TAKING: &[Taking] = &[
    first("ship", &["get"], Ship, Needed),
    first("ship", &["exists"], Ship, Asked),
    // In 0.8 it takes the name of a fleet.
    Taking { eras: Eras::since(Era::Naikari), ..first("pilot", &["add"], Ship, Needed) },
    first("pilot", &["addRaw"], Ship, Needed),
    Taking { argument: 1, ..first("fleet", &["add"], Ship, Needed) },
    first("player", &["addShip", "shipAdd"], Ship, Needed),
    first("outfit", &["get"], Outfit, Needed),
    first("outfit", &["exists"], Outfit, Asked),
    first("player", &["addOutfit", "rmOutfit", "numOutfit", "outfitAdd", "outfitRm", "outfitNum"], Outfit, Needed),
    first(":", &[
        "addOutfit", "rmOutfit", "outfitAdd", "outfitRm", "outfitAddSlot", "outfitAddIntrinsic", "outfitRmIntrinsic",
        "outfitHasIntrinsic",
    ], Outfit, Needed),
    Taking { argument: 1, ..first(":", &["munition"], Outfit, Needed) },
    first(":", &["effectAdd", "effectRm"], Effect, Wanted),
    first(":", &["effectHas"], Effect, Asked),
    Taking { argument: 3, ..first(":", &["damage"], DamageType, Asked) },
    first("diff", &["apply"], Unidiff, Wanted),
    first("diff", &["isApplied", "remove"], Unidiff, Asked),
    // Scripts make factions and commodities of their own.
    first("faction", &["get", "exists", "playerStanding", "reputationGlobal"], Faction, Asked),
    Taking { argument: 1, eras: Eras::since(Era::Naikari), ..first("pilot", &["add"], Faction, Asked) },
    first("commodity", &["get", "exists"], Commodity, Asked),
    first("system", &["get", "exists"], System, Asked),
    first("spob", &["get", "getS", "exists"], Spob, Asked),
    first("planet", &["get", "getS"], Spob, Asked),
];

/// The words that `outfitRm` takes in place of an outfit.
const MANY_OUTFITS: [&str; 5] = ["all", "cores", "clean", "purge", "intrinsic"];
/// The calls whose first argument names a module, a mission, an event or a variable.
const TAKE_OTHER_NAMES: [&str; 10] =
    ["require", "evtActive", "evtDone", "eventStart", "misnActive", "misnDone", "missionStart", "peek", "pop", "push"];
/// The modules whose other calls take names of their own, such as those of functions, labels and variables.
const TAKE_OWN_NAMES: [&str; 10] = ["audio", "evt", "faction", "hook", "misn", "naev", "tex", "tk", "var", "vn"];
/// How far back a string's call is looked for, in tokens.
const REACH: usize = 100;
const LONGEST_NAME: usize = 200;

/// A string in Lua, without its quotes.
pub(super) struct Literal {
    pub span: Range<usize>,
    pub quoting: Quoting,
    /// Whether it could be the name of a ship or the like. A piece of a longer string cannot, and nor can a hook's
    /// name.
    pub may_be_name: bool,
}

impl Literal {
    fn of(token: &Token, text: &str, within: Within) -> Option<Self> {
        let (quote, marks) = match token.text.chars().next()? {
            '[' => (']', token.text[1..].find('[')? + 2),
            quote => (quote, 1),
        };
        let span = token.start + marks..token.end().checked_sub(marks)?;
        let before = &text[..token.start];
        let is_cdata = within == Within::Element && before.rfind("<![CDATA[") > before.rfind("]]>");
        let quoting = Quoting::Lua { quote, within: if is_cdata { Within::Cdata } else { within } };
        let is_readable = !token.is_open && (1..=LONGEST_NAME).contains(&span.len());
        let mut escapes = token.text.split("\\\\").flat_map(|piece| piece.split('\\').skip(1));
        let has_rare_escape = quote != ']' && escapes.any(|rest| !rest.starts_with(['\'', '"', '&']));
        (is_readable && !has_rare_escape).then_some(Self { span, quoting, may_be_name: true })
    }

    /// The string that Lua sees. Only the escapes that a name would have are resolved.
    pub fn value<'a>(&self, source: &'a Source) -> Cow<'a, str> {
        let written = &source.text[self.span.clone()];
        let Quoting::Lua { quote, within } = self.quoting else { return written.into() };
        let is_escaped = matches!(within, Within::Element | Within::Attribute);
        let code = if is_escaped { unescape(written).unwrap_or(written.into()) } else { written.into() };
        if quote == ']' || !code.contains('\\') {
            return code;
        }
        let pieces = code.split("\\\\").map(|piece| piece.replace("\\'", "'").replace("\\\"", "\""));
        Vec::from_iter(pieces).join("\\").into()
    }

    pub fn placed(&self, source: &Arc<Source>) -> At<String> {
        At { value: self.value(source).into_owned(), at: source.at(self.span.clone()) }
    }
}

/// The call that a string is an argument of, by itself or in the list of ships that `fleet.add` takes.
struct Call<'a> {
    module: &'a str,
    name: &'a str,
    argument: usize,
}

impl<'a> Call<'a> {
    /// The call of the string that comes between `before` and `next`.
    fn around(before: &[Token<'a>], next: Option<&str>) -> Option<Self> {
        let (callee, argument) = match before.last()? {
            // Lua lets a lone string go without brackets.
            last if last.kind == TokenKind::Word => (before, 0),
            last if matches!(last.text, "(" | "{" | ",") && matches!(next?, ")" | "}" | ",") => {
                let (mut depth, mut commas) = (0, 0);
                let open = before.iter().rev().take(REACH).position(|token| {
                    depth += nesting(token);
                    commas += usize::from(depth == 0 && token.text == ",");
                    depth > 0
                })?;
                let (bracket, callee) = before[..before.len() - open].split_last()?;
                match bracket.text {
                    "(" => (callee, commas),
                    "{" => return Self::around(callee, Some(",")).filter(|call| call.module == "fleet"),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let (module, name) = match callee {
            [.., sign, name] if sign.text == ":" => (":", name.text),
            [.., module, sign, name] if sign.text == "." => (module.text, name.text),
            _ => ("", callee.last()?.text),
        };
        Some(Self { module, name, argument })
    }

    fn taking(&self) -> Option<(&'static Taking, &'static str)> {
        let mut rows = TAKING.iter().filter(|row| row.module == self.module && row.argument == self.argument);
        rows.find_map(|row| Some((row, *row.calls.iter().find(|call| **call == self.name)?)))
    }
}

impl FileNames {
    /// Adds the strings in the Lua at `span` in `source`.
    pub(super) fn add_lua(
        &mut self,
        source: &Arc<Source>,
        span: &Range<usize>,
        within: Within,
        owner: Option<&Arc<Thing>>,
    ) {
        let mut tokens = tokens(&source.text, span);
        tokens.retain(|token| token.kind != TokenKind::Comment);
        // For each round bracket that is open, whether it lies in a `pcall`.
        let mut brackets = vec![false];
        for (index, token) in tokens.iter().enumerate() {
            let (before, next) = (&tokens[..index], tokens.get(index + 1).map(|next| next.text));
            let (last, is_protected) = (before.last().map_or("", |last| last.text), brackets.last() == Some(&true));
            match token.text {
                "(" => brackets.push(is_protected || last.ends_with("pcall")),
                ")" => _ = brackets.pop(),
                _ => {}
            }
            let literal = (token.kind == TokenKind::Text).then(|| Literal::of(token, &source.text, within));
            let Some(literal) = literal.flatten() else { continue };
            let call = Call::around(before, next);
            match call.as_ref().and_then(Call::taking) {
                Some(_) if MANY_OUTFITS.contains(&&*literal.value(source)) => {}
                Some((row, role)) => {
                    self.mentions.push(Mention {
                        // A script that wraps the call in `pcall` is ready for it to fail.
                        demand: if is_protected { Asked } else { row.demand },
                        eras: row.eras,
                        owner: owner.cloned(),
                        ..Mention::new(row.kind, literal.placed(source), literal.quoting, role)
                    });
                }
                None if call
                    .as_ref()
                    .is_some_and(|call| call.argument == 0 && TAKE_OTHER_NAMES.contains(&call.name)) => {}
                None => {
                    let is_piece = last == ".." || next == Some("..");
                    let is_own_name = call.is_some_and(|call| TAKE_OWN_NAMES.contains(&call.module));
                    self.literals.push(Literal { may_be_name: !is_piece && !is_own_name, ..literal });
                }
            }
        }
    }
}
