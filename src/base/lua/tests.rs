//! Tests that the sandbox behaves as Lua 5.1 does, and that no script escapes it or outlasts its limits.

use proptest::prelude::*;

use super::*;
use crate::base::diagnostic::{Origin, Source};

fn evaluate(code: &str) -> Result<String, Failure> {
    let lua = sandbox()?;
    let source = Source::new(Origin { path: "a.lua".to_owned(), ..Origin::default() }, code.to_owned());
    let chunk = compile(&lua, &source.whole(), environment(&lua, None)?)?;
    Ok(run(&lua, &mut Allowance::default(), &chunk, ())?.to_string()?)
}

#[test]
fn insert_and_remove_shift_a_list_as_luas_own_do() {
    let code = "local t = {2} table.insert(t, 4) table.insert(t, 1, 1) table.insert(t, 3, 3)
        local second, last = table.remove(t, 2), table.remove(t)
        return table.concat(t) .. second .. last .. select('#', table.remove({}))";
    assert_eq!(evaluate(code).unwrap(), "13240");
}

#[test]
fn foreach_stops_at_the_first_result() {
    assert_eq!(evaluate("return table.foreach({a = 2}, function(key, n) return key .. n end)").unwrap(), "a2");
    let code = "return table.foreachi({5, 6, 7}, function(index, n) if n > 5 then return index * n end end)";
    assert_eq!(evaluate(code).unwrap(), "12");
}

#[test]
fn a_range_too_wide_for_an_int_is_an_error() {
    for range in ["0, 2^31 - 1", "-2^31, 2^31 - 1", "'0', '2147483647'", "2^32, 2^32 + 2^31 - 1", "0/0, 2^31 - 1"] {
        for call in ["unpack({}, ", "table.unpack({}, ", "table.concat({}, '', "] {
            assert_eq!(evaluate(&format!("{call}{range})")).unwrap_err().fault, Fault::Error, "{call}{range})");
        }
    }
    assert_eq!(evaluate("select(-2^31, 1)").unwrap_err().fault, Fault::Error);
    assert_eq!(evaluate("return select('#', ('abc'):byte(-2^31, 2^31 - 1))").unwrap(), "3");
    assert_eq!(evaluate("return table.concat({unpack({1, 2, 3}, 2)}) .. select('#', unpack({}))").unwrap(), "230");
}

#[test]
fn a_chain_that_would_be_slow_to_compile_is_refused() {
    for link in ["or a ", "and a ", "then elseif a ", "then do break end elseif a "] {
        let chain = |links: usize| format!("repeat if a {}then end until true return 1", link.repeat(links));
        assert_eq!(evaluate(&chain(500)).unwrap(), "1", "{link}");
        let long = chain(limits::LUA_BRANCHES + 1);
        for code in [format!("pcall(loadstring, '{long}')"), long] {
            assert_eq!(evaluate(&code).unwrap_err().fault, Fault::Limit, "{link}");
        }
    }
}

#[test]
fn nothing_outside_can_be_reached() {
    for name in ["io", "os", "debug", "package", "dofile", "loadfile", "load", "getfenv", "newproxy", "('').dump"] {
        assert_eq!(evaluate(&format!("return {name}")).unwrap(), "nil", "{name}");
    }
    assert_eq!(evaluate("return loadstring('\\27LuaQ')").unwrap(), "nil");
    assert_eq!(evaluate("\x1bLuaQ").unwrap_err().fault, Fault::Syntax);
    assert_eq!(evaluate("x = 2 return loadstring('return x * 3')()").unwrap(), "6");
}

#[test]
fn no_script_outlasts_its_limits() {
    for code in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "local s = 'x' while true do pcall(function() s = s .. s end) end",
        "return ('x'):rep(2^30)",
        "local each, a, b = table.foreach, {}, {}
            for _ = 1, 60 do a, b = {[a] = each, [b] = each}, {[a] = each, [b] = each} end each(a, each)",
        "local code = (' '):rep(1e5) for _ = 1, 11 do loadstring(code) end",
        "local t = {} while true do table.insert(t, -2^31+1, 0) end",
        "return ('a'):rep(60):find(('a*'):rep(30) .. 'b')",
        "return ('a'):rep(1e6):find(('a'):rep(5e5) .. 'b', 1, true)",
        "return ('('):rep(1e6):gsub('%b()', '')",
        "local s = ('x'):rep(2e6) local t = {} for i = 1, 5e4 do t[i] = s end table.sort(t)",
        "local s = ('x'):rep(4e6) local t = s .. 'y' while true do local _ = s < t end",
    ] {
        assert_eq!(evaluate(code).map_err(|failure| failure.fault), Err(Fault::Limit), "{code}");
    }
    assert_eq!(evaluate("return (''):rep(2^31 - 1)").unwrap(), "");
    assert_eq!(evaluate("local function f() return 1 + f() end f()").unwrap_err().fault, Fault::Error);
}

#[test]
fn an_error_names_its_line_and_its_callers() {
    let failure = evaluate("local function inner()\n return nil + 1\nend\ninner()").unwrap_err();
    let finding = failure.finding("it", &Origin::default().location());
    assert_eq!(finding.message, "it failed: attempt to perform arithmetic on a nil value");
    assert_eq!((finding.line(), finding.help.unwrap()), (2, "traceback: a.lua:2 in `inner`, from a.lua:4".to_owned()));
    assert_eq!(evaluate("x = 1\r\n\r\ny = = 2").unwrap_err().place().unwrap().line(), 3);
}

/// Lua that joins the results of `find`, `match`, `gmatch` and `gsub` on one text and pattern into one string.
const EVERY_MATCH: &str = "local text, pattern, from = ...
    local function show(ok, ...)
        local values = {...}
        for index = 1, select('#', ...) do values[index] = tostring(values[index]) end
        return ok and table.concat(values, ',') or 'error'
    end
    local function each()
        local found = {}
        for a, b in text:gmatch(pattern) do found[#found + 1] = a .. tostring(b) end
        return unpack(found)
    end
    return table.concat({
        show(pcall(string.find, text, pattern, from)), show(pcall(string.find, text, pattern, from, true)),
        show(pcall(string.match, text, pattern, from)), show(pcall(each)),
        show(pcall(string.gsub, text, pattern, '<%1%%%0>')), show(pcall(string.gsub, text, pattern, {a = 1}, 2)),
    }, ' | ')";

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn patterns_match_as_luas_own_do(
        text in "[ab() 1]{0,8}",
        pattern in concat!(
            r"\^?((a|b|\.|%a|%S|%d|%\(|\[a-b\]|\[\^a\]|\[\]%s\])[*+?-]?|",
            r"\((a|\.)[*-]?\)|\(\)|%b\(\)|%f\[%w\]|%1){0,4}\$?",
        ),
        from in -9..10_i32,
    ) {
        let answer = |lua: Lua| lua.load(EVERY_MATCH).call::<String>((&*text, &*pattern, from)).unwrap();
        prop_assert_eq!(answer(sandbox().unwrap()), answer(Lua::new()));
    }
}
