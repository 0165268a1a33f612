//! Reads Lua without running it, for the globals that it uses and sets, and the calls that it makes.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    thread,
};

use full_moon::LuaVersion;
use mlua::{Lua, LuaOptions, StdLib, chunk::ChunkMode};

use super::walk;
use crate::base::{
    diagnostic::{At, Location},
    limits,
};

/// What a piece of Lua names. Each list is in the order of the code.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub reads: Vec<(Name, Usage)>,
    /// The globals that it assigns, or declares as functions.
    pub writes: Vec<Name>,
    /// The name of every local and parameter.
    pub locals: BTreeSet<String>,
    /// The locals of the outermost block that nothing reads.
    pub unread_locals: Vec<Name>,
    /// The name of each field that it gives to any table, and that may be a function.
    pub fields: BTreeSet<String>,
    /// Each field that it gives to a table which it names outright, as `table.field`.
    pub named_fields: BTreeSet<String>,
    /// Each field whose presence it asks about, as in `if player.outfitNum then`, with the tables that it asks. A table
    /// that is not named outright is `None`.
    pub tested_fields: BTreeMap<String, BTreeSet<Option<String>>>,
    pub calls: Vec<Call>,
    /// The fields of globals that it takes without calling them, as in `local count = player.outfitNum`.
    pub references: Vec<Call>,
}

/// An identifier or the text of a string, and its bytes in the code.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Range<usize>,
}

/// What would come of an expression's being `nil`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// The code asks whether it is, as in a condition.
    Tested,
    /// It is stored or passed on.
    Passed,
    /// Lua raises an error, since it is indexed, called or calculated with.
    Needed,
}

/// A call of a function by its name, as `object.name(…)` or `object:name(…)`.
#[derive(Debug)]
pub(crate) struct Call {
    pub object: Object,
    pub name: Name,
    pub is_method: bool,
    pub arguments: Vec<Argument>,
    /// Whether it is written inside the arguments of `pcall` or `xpcall`.
    pub is_protected: bool,
    /// Whether an assignment takes more than its first result.
    pub gives_several: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Object {
    Global(String),
    /// A local. If it is a parameter of a global function, `parameter` has that function and its place from 0.
    Local {
        name: String,
        parameter: Option<(String, usize)>,
    },
    /// The result of any other expression.
    Other,
}

#[derive(Debug)]
pub(crate) enum Argument {
    Text(Name),
    /// A table that is written out. `keys` are its named keys, and `rows` the string that starts each table in it.
    Table {
        keys: Vec<Name>,
        rows: Vec<Name>,
    },
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoOutline {
    #[error("it is not valid Lua")]
    NotLua,
    #[error("it is longer than {} kB", limits::LUA_OUTLINE_BYTES >> 10)]
    TooLong,
    /// LuaJIT takes a few forms that full_moon does not.
    #[error("it has rare syntax, such as a hexadecimal fraction or a name that is not ASCII")]
    RareSyntax,
}

impl Outline {
    /// The outline of `code`, which may be a block or one expression.
    pub fn of(code: &str) -> Result<Self, NoOutline> {
        if code.len() > limits::LUA_OUTLINE_BYTES {
            return Err(NoOutline::TooLong);
        }
        // LuaJIT bounds the nesting that it accepts, and full_moon, which recurses, does not.
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::new())
            .and_then(|lua| super::ensure_few_branches(code.as_bytes()).map(|()| lua));
        let compiles = |text: &String| {
            lua.as_ref().is_ok_and(|lua| lua.load(text).set_mode(ChunkMode::Text).into_function().is_ok())
        };
        let text = [code.to_owned(), format!("return {code}")].into_iter().find(compiles).ok_or(NoOutline::NotLua)?;
        let skipped = text.len() - code.len();
        let read = move || {
            let tree = full_moon::parse_fallible(&text, LuaVersion::luajit()).into_result().ok()?;
            Some(walk::outline_of(tree.nodes(), skipped))
        };
        // A chain of operators makes a tree as deep as the chain is long.
        let reader = thread::Builder::new().stack_size((64 << 20) + 1024 * code.len()).spawn(read);
        reader.ok().and_then(|reader| reader.join().ok()?).ok_or(NoOutline::RareSyntax)
    }
}

impl Name {
    /// Where the name is written in the file that holds `code`.
    pub fn location_in(&self, code: &At<String>) -> Location {
        let written = code.at.text();
        // In XML, entities and comments may shift the code, so the name is found by which occurrence it is.
        let start = if written.len() == code.len() {
            Some(self.span.start)
        } else {
            let earlier = code[..self.span.start].matches(&self.text).count();
            let is_countable = written.matches(&self.text).count() == code.matches(&self.text).count();
            written.match_indices(&self.text).nth(earlier).filter(|_| is_countable).map(|(start, _)| start)
        };
        let start = start.map(|start| code.at.span.start + start);
        start.map_or_else(|| code.at.clone(), |start| code.at.source.at(start..start + self.text.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn globals_read(code: &str) -> String {
        let reads = Outline::of(code).unwrap().reads;
        assert!(reads.iter().all(|(name, _)| code[name.span.clone()] == name.text), "{reads:?}");
        Vec::from_iter(reads.into_iter().map(|(name, _)| name.text)).join(" ")
    }

    #[test]
    fn a_name_is_global_wherever_no_local_of_that_name_is_in_scope() {
        for (code, expected) in [
            ("local a = a; print(a)", "a print"),
            ("local function f() return f end local g = function() return g end", "g"),
            ("do local a end return a", "a"),
            ("repeat local a until a == b", "b"),
            ("for i = i, n do x = i end for k, v in k do x = v end return v", "i n k v"),
            ("function t.a:b(c, ...) return self, c, d end return self", "t d self"),
            ("x = { a = b, [c] = d, e } -- é\r\ny = f.g:h 'ü' [i]", "b c d e f i"),
            ("::top:: if a then goto top elseif b then else return c, 1LL,  '\\z \\x41' end", "a b c"),
            ("a.b(c) >= 25", "a c"),
        ] {
            assert_eq!(globals_read(code), expected, "{code}");
        }
    }

    #[test]
    fn a_string_is_placed_without_its_quotes() {
        let code = "p:f('é', \"b\", [==[c]==])";
        let place =
            |argument: &Argument| if let Argument::Text(text) = argument { &code[text.span.clone()] } else { "" };
        assert_eq!(Vec::from_iter(Outline::of(code).unwrap().calls[0].arguments.iter().map(place)), ["é", "b", "c"]);
    }

    #[test]
    fn neither_a_long_chain_nor_deep_nesting_overflows_the_stack() {
        assert_eq!(Outline::of(&format!("x = a{}", "+a".repeat(20_000))).unwrap().reads.len(), 20_001);
        let nested = |depth: usize| Outline::of(&format!("x = {}a{}", "f{(".repeat(depth), ")}".repeat(depth)));
        assert_eq!(nested(45).unwrap().reads.len(), 46);
        assert_eq!(nested(50_000).unwrap_err(), NoOutline::NotLua);
    }
}
