//! Tests that the sandbox behaves as LuaJIT does, and that no script escapes it or outlasts its limits.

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
    for range in ["0, 2^31 - 1", "-2^31, 2^31 - 1", "'0', '2147483647'"] {
        for call in ["table.unpack({}, ", "table.concat({}, '', "] {
            assert_eq!(evaluate(&format!("{call}{range})")).unwrap_err().fault, Fault::Error, "{call}{range})");
        }
    }
    assert_eq!(evaluate("select(-2^31, 1)").unwrap_err().fault, Fault::Error);
    assert_eq!(evaluate("return select('#', ('abc'):byte(-2^31, 2^31 - 1))").unwrap(), "3");
    assert_eq!(
        evaluate("return table.concat({table.unpack({1, 2, 3}, 2)}) .. select('#', table.unpack({}))").unwrap(),
        "230"
    );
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
    for name in
        ["io", "os", "debug", "package", "dofile", "loadfile", "load", "getfenv", "newproxy", "ffi", "jit", "('').dump"]
    {
        assert_eq!(evaluate(&format!("return {name}")).unwrap(), "nil", "{name}");
    }
    let bytecode = Lua::new().load("return 1").into_function().unwrap().dump(true);
    let escaped: String = bytecode.iter().map(|byte| format!("\\{byte:03}")).collect();
    for header in ["", "#!\\n", "\\239\\187\\191"] {
        assert_eq!(evaluate(&format!("return loadstring('{header}{escaped}')")).unwrap(), "nil", "{header}");
    }
    assert_eq!(evaluate("return getmetatable(1LL)").unwrap(), "ffi");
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
        "table.insert({}, 2^31, 0)",
        "table.move({}, 1, 2^31 - 2, 2)",
        "local t = setmetatable({}, {__tostring = tostring}) for _ = 1, 1e6 do pcall(tostring, t) end",
        "coroutine.wrap(function() while true do end end)()",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "local function f() coroutine.wrap(f)() end f()",
        "local function f() table.sort({1, 2}, f) end f()",
        "local t = {} setmetatable(t, {__tostring = function() return ('%s'):format(t) .. '' end}) tostring(t)",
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

#[test]
fn a_table_is_gone_through_in_the_same_order_every_time() {
    let table = "local t, seen = {'x', 'y', [-1] = 1, [7] = 1, pear = 1, apple = 1, fig = 1, [true] = 1}, ''";
    for keys in ["pairs(t)", "next, t"] {
        let all = format!("{table} for key in {keys} do seen = seen .. tostring(key) .. ' ' end return seen");
        assert_eq!(evaluate(&all).unwrap(), "1 2 7 -1 apple fig pear true ");
        // Lua lets a loop clear any key, and ask whether any is left.
        let clear = "t[key], t.fig = nil, nil seen = seen .. (next(t) and '.' or '!')";
        assert_eq!(evaluate(&format!("{table} for key in {keys} do {clear} end return seen")).unwrap(), "......!");
    }
}

/// The pieces of a seeded program, each with `T` for a table, `S` a string, `N` a number and `V` any value.
const EXPRESSIONS: &str = "table.insert(T, V); table.insert(T, N, V); table.insert(T); table.remove(T); \
    table.remove(T, N); table.concat(T, S); table.concat(T, S, N, N); table.sort(T); table.maxn(T); #T; \
    table.sort(T, function(a, b) return a > b end); table.move(T, N, N, N); table.unpack(T, N, N); table.getn(T); \
    table.foreachi(T, select); count(pairs(T)); count(next, T); count(ipairs(T)); next(V) == nil; select(N, V, V); \
    S:rep(N); S:rep(N, S); S:sub(N, N); S:byte(N, N); S:upper(); S:find(S, N); S:find(S, N, true); S:match(S, N); \
    S:gsub(S, S); S:gsub(S, S, N); S:gsub(S, T); count(S:gmatch(S)); string.find(V, V); string.gsub(V, V, V); \
    ('%d %5.2f %s %q %x'):format(N, N, V, S, N); ('%s'):format(); ('%d'):format(V); tostring(V); tonumber(V); \
    tonumber(S, 16); math.log(N, N); math.fmod(N, N); math.max(N, V); N % N; N ^ N; S .. N; V < V; \
    bit.band(N, N); bit.lshift(N, N); bit.tohex(N); bit.bxor(N, N); xpcall(error, type, V); \
    pcall(assert, V, S); coroutine.wrap(function(a) return pcall(coroutine.yield, a) end)(V); \
    coroutine.resume(coroutine.create(error), V); loadstring(S) ~= nil; \
    (function() for i = 1, 3 do if i < N then goto skip end do return i end ::skip:: end end)()";
const NUMBERS: &str = "0; 1; 2; 3; 4; 7; -1; -3; 1.5; 2.9; '2'";
const STRINGS: &str =
    "(''); ('a'); ('ab1 ab'); ('%a+'); ('(a)(.)'); ('%1%%'); ('^.'); ('0x1F'); ('\\x41\\z  b'); ('x=1')";
const TABLES: &str = "list; words; guarded; mixed";

/// What each seeded program starts with. `try` writes down what an expression gave, and what the tables then hold.
const PROGRAM: &str = "local list, words, mixed = {3, 1, 2}, {'b', 'a'}, {5, a = 'A', ab = false}
    local guarded = setmetatable({'q'}, {__index = function() return 'x' end, __newindex = function() end})
    local log = {}
    local function count(...) local n = 0 for _ in ... do n = n + 1 if n > 99 then break end end return n end
    local function show(value) log[#log + 1] = type(value) == 'table' and '{}' or tostring(value) end
    local function note(ok, ...)
        if not ok then return show('error') end
        for index = 1, select('#', ...) do show((select(index, ...))) end
    end
    local function try(body)
        note(pcall(body))
        for _, t in ipairs{list, words, guarded, mixed} do for index = -3, 9 do show(rawget(t, index)) end end
    end";

fn seeded_expression(dice: &mut fastrand::Rng) -> String {
    fn pick<'a>(dice: &mut fastrand::Rng, list: &'a str) -> &'a str {
        dice.choice(Vec::from_iter(list.split("; "))).unwrap()
    }
    let template = pick(dice, EXPRESSIONS);
    let fill = |letter: char| match letter {
        'T' => pick(dice, TABLES).to_owned(),
        'S' => pick(dice, STRINGS).to_owned(),
        'N' => format!("({})", pick(dice, NUMBERS)),
        'V' => pick(dice, "nil; true; 2; 0.5; 'a'; '10'").to_owned(),
        other => other.to_string(),
    };
    template.chars().map(fill).collect()
}

#[test]
fn seeded_programs_give_what_they_give_in_luajit() {
    let dice = &mut fastrand::Rng::with_seed(1);
    let program = |_| {
        let tries: String =
            (0..3).map(|_| format!("\ntry(function() return {} end)", seeded_expression(dice))).collect();
        format!("{PROGRAM}{tries}\nreturn (table.concat(log, ' '):gsub('%c', '?'))")
    };
    let programs: Vec<String> = (0..2000).map(program).collect();
    let printing: String = programs.iter().map(|program| format!("print(loadstring([=[{program}]=])())\n")).collect();
    let folder = crate::testing::folder(&[("all.lua", &format!("table.unpack = unpack {printing}"))]);
    let judged = std::process::Command::new("luajit").arg(folder.path().join("all.lua")).output().expect("luajit runs");
    let answers = String::from_utf8(judged.stdout).unwrap();
    assert_eq!(answers.lines().count(), programs.len(), "{}", String::from_utf8_lossy(&judged.stderr));
    let differs = |(program, answer): (&String, &str)| {
        let ours = evaluate(program).unwrap();
        (ours != answer)
            .then(|| format!("{}\n  ours   {ours}\n  theirs {answer}", &program[PROGRAM.len()..]).replace(" nil", " -"))
    };
    let differences: Vec<String> = programs.iter().zip(answers.lines()).filter_map(differs).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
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
        return (unpack or table.unpack)(found)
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
            r"\^?((a|b|\.|%a|%S|%g|%d|%\(|\[a-b\]|\[\^a\]|\[\]%s\])[*+?-]?|",
            r"\((a|\.)[*-]?\)|\(\)|%b\(\)|%f\[%w\]|%1){0,4}\$?",
        ),
        from in -9..10_i32,
    ) {
        let answer = |lua: Lua| lua.load(EVERY_MATCH).call::<String>((&*text, &*pattern, from)).unwrap();
        prop_assert_eq!(answer(sandbox().unwrap()), answer(Lua::new()));
    }
}
