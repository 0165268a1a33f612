//! Completion, hover and go-to-definition in Lua: hooks, the game's calls and the names of stats.

mod objects;
mod offers;

use std::ops::Range;

use objects::{is_member, module_after};

use crate::{
    base::lua::tokens::{self, Token, TokenKind, ends_with, is_in_word, nesting, open_bracket},
    data::scripts::{Module, ScriptFiles, ScriptKind, TAKE_STATS},
    tools::prelude::*,
};

/// A request for help at one place in some Lua.
pub(crate) struct LuaQuestion<'a> {
    catalogue: &'a Catalogue,
    era: Era,
    /// `None` for Lua that has no hooks of these kinds, such as a condition or a mission.
    kind: Option<ScriptKind>,
    /// The whole file, which may be XML around the Lua.
    text: &'a str,
    /// The tokens, without the comments.
    tokens: Vec<Token<'a>>,
    /// How many of the tokens come before the one that the cursor is in.
    count_before: usize,
    /// The kind of token that the cursor is in, if any.
    within: Option<TokenKind>,
    /// The word at the cursor, which is empty where nothing is typed yet.
    word: Range<usize>,
}

/// What belongs at the cursor.
#[derive(Clone, Copy)]
enum Spot {
    Stat,
    Call(&'static Module),
    /// The name of a global function, after `function`.
    Hook,
    /// The start of a statement that is in no function.
    TopLevel,
    /// Any other name.
    Global,
}

impl<'a> LuaQuestion<'a> {
    /// A question on the Lua file at `origin`. Its kind and era are those of what names it, or else of its folder.
    pub fn in_file(catalogue: &'a Catalogue, origin: &Origin, text: &'a str, offset: usize) -> Self {
        let owner = |definition: &'a Definition| {
            let script = definition.script()?;
            ScriptFiles::search(script)?.find(&catalogue.layers).filter(|path| *path == origin.path)?;
            Some((ScriptKind::of(definition), script.at().origin()))
        };
        let (kind, dated) = catalogue.files().flat_map(|file| &file.definitions).find_map(owner).unzip();
        let era = catalogue.era_of(dated.unwrap_or(origin));
        Self::new(catalogue, era, kind.or(ScriptKind::usually_at(&origin.path)), text, &(0..text.len()), offset)
    }

    /// A question on the Lua at `span` in `text`, which must hold `offset`.
    pub fn new(
        catalogue: &'a Catalogue,
        era: Era,
        kind: Option<ScriptKind>,
        text: &'a str,
        span: &Range<usize>,
        offset: usize,
    ) -> Self {
        let offset = text.floor_char_boundary(offset);
        let start = span.start + text[span.start..offset].trim_end_matches(is_in_word).len();
        let word = start..span.end - text[offset..span.end].trim_start_matches(is_in_word).len();
        let mut tokens = tokens::tokens(text, span);
        let holds = |token: &&Token| match token.kind {
            TokenKind::Word | TokenKind::Number => (token.start..=token.end()).contains(&offset),
            _ => token.start < offset && offset < token.end() + usize::from(token.is_open),
        };
        let (within, start) = tokens.iter().find(holds).map(|token| (token.kind, token.start)).unzip();
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let count_before = tokens.partition_point(|token| token.start < start.unwrap_or(offset));
        Self { catalogue, era, kind, text, tokens, count_before, within, word }
    }

    fn before(&self) -> &[Token<'a>] {
        &self.tokens[..self.count_before]
    }

    fn spot(&self) -> Option<Spot> {
        let before = self.before();
        match self.within {
            Some(TokenKind::Text) => {
                return (self.takes_stat(before) || self.is_row_of_multicore()).then_some(Spot::Stat);
            }
            Some(TokenKind::Word) | None => {}
            Some(_) => return None,
        }
        match before {
            _ if is_member(before) => module_after(before, self.kind).map(Spot::Call),
            _ if self.is_key_of_stats() => Some(Spot::Stat),
            _ if ends_with(before, &["local"]) || ends_with(before, &["local", "function"]) => None,
            [.., last] if last.text == "function" => Some(Spot::Hook),
            _ if self.is_top_level() => Some(Spot::TopLevel),
            _ => Some(Spot::Global),
        }
    }

    /// Whether what follows `tokens` is the first argument of a call that takes stats. Lua lets a lone string or table
    /// go without brackets.
    fn takes_stat(&self, tokens: &[Token]) -> bool {
        let call = &tokens[..tokens.len() - usize::from(ends_with(tokens, &["("]))];
        let Some((name, owner)) = call.split_last().filter(|(_, owner)| ends_with(owner, &[":"])) else { return false };
        let is_of_slot = || module_after(owner, self.kind).is_some_and(|module| module.name == "pilotoutfit");
        TAKE_STATS.contains(&name.text) || (name.text == "set" && is_of_slot())
    }

    fn is_key_of_stats(&self) -> bool {
        let before = self.before();
        let is_of_stats = |table: usize| before[table].text == "{" && self.takes_stat(&before[..table]);
        (ends_with(before, &["{"]) || ends_with(before, &[","])) && open_bracket(before).is_some_and(is_of_stats)
    }

    /// Whether the cursor's string starts a row in a table of tables, in a script that uses the library of cores.
    fn is_row_of_multicore(&self) -> bool {
        let Some((_, outer)) = self.before().split_last().filter(|(last, _)| last.text == "{") else { return false };
        open_bracket(outer).is_some_and(|table| outer[table].text == "{")
            && self.tokens.iter().any(|token| token.text.contains("multicore"))
    }

    /// Whether the cursor's word starts a line outside every block. A word with no indent is taken to, since a block
    /// above it may not have its `end` yet.
    fn is_top_level(&self) -> bool {
        let depth = |token: &Token| match token.text {
            "function" | "do" | "if" | "repeat" => 1,
            "end" | "until" => -1,
            _ => nesting(token),
        };
        let Some(last) = self.before().last() else { return true };
        let gap = &self.text[last.end()..self.word.start];
        gap.ends_with(['\r', '\n'])
            || (gap.contains(['\r', '\n']) && self.before().iter().map(depth).sum::<isize>() <= 0)
    }

    /// The hover's text, and the piece of the file that it is about.
    pub fn hover(&self) -> Option<(String, Range<usize>)> {
        let word = &self.text[self.word.clone()];
        let (title, help) = match self.spot()? {
            Spot::Stat => (word.to_owned(), Spelling::named(word)?.describe()),
            Spot::Hook => {
                let hook = self.kind?.hooks().iter().find(|hook| hook.name == word)?;
                (offers::signature(hook), hook.help.to_owned())
            }
            Spot::TopLevel | Spot::Global => {
                let (_, help) = self.kind?.settings().iter().find(|(name, _)| *name == word)?;
                (word.to_owned(), (*help).to_owned())
            }
            Spot::Call(_) => return None,
        };
        Some((format!("**`{title}`**: {help}"), self.word.clone()))
    }

    /// The module that the `require` at the cursor loads.
    pub fn definition(&self) -> Option<Location> {
        let is_required = ends_with(self.before(), &["require"]) || ends_with(self.before(), &["require", "("]);
        let name =
            self.tokens.get(self.count_before).filter(|_| is_required && self.within == Some(TokenKind::Text))?;
        let name = name.text.trim_matches(['"', '\'']).replace('.', "/");
        Some(self.catalogue.libraries.whole.files.module(&name)?.ok()?.at.origin().location())
    }
}
