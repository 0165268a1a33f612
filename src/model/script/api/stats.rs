//! Ship stats as scripts name, set and read them. Scripts use the units of the XML.

use super::prelude::*;
use crate::{
    data::naev::{Spelling, StatKind, StatTerm},
    model::fitting::Modifiers,
};

/// The list of all stats that `naev.shipstats` returns.
pub(super) fn catalogue(lua: &Lua) -> Result<Table> {
    let rows = lua.create_table()?;
    for spelling in Stat::spellings() {
        let kind = spelling.stat.map(Stat::kind);
        let unit = if spelling.stat.is_some_and(Stat::is_relative) { "%" } else { "" };
        let row = lua.create_table_from([("name", spelling.name), ("display", spelling.name), ("unit", unit)])?;
        row.raw_set("inverted", kind == Some(StatKind::Cost))?;
        rows.raw_push(row)?;
    }
    Ok(rows)
}

/// The term for a stat that a script sets. An unknown name is reported, and gives `None`.
pub(super) fn term(lua: &Lua, name: &str, Finite(value): Finite) -> Option<StatTerm> {
    let at = source_of(lua, name);
    let mut host = host(lua);
    let rules = *host.rules();
    if let Some(finding) = Spelling::doubt(name, rules.era, || at.clone()) {
        host.note(finding);
    }
    let spelling = Spelling::named(name)?;
    let value = match spelling.stat {
        _ if spelling.is_flag() => f64::from(u8::from((value != 0.0) != rules.script_slips)),
        Some(Stat::Absorb | Stat::JamChance | Stat::NebuAbsorb) if rules.script_slips => 100.0 * value,
        Some(Stat::Cargo | Stat::Fuel | Stat::Crew) => value.round(),
        _ => value,
    };
    Some(StatTerm { spelling, value, at, is_written: false })
}

/// The stats of a call that takes a name and a value, or a table of them.
pub(super) fn terms(lua: &Lua, given: Either<String, Table>, value: Value) -> Result<Vec<StatTerm>> {
    let most = 2 * Stat::spellings().len();
    let mut pairs: Vec<(String, Value)> = match given {
        Either::Left(name) => vec![(name, value)],
        Either::Right(table) => table.pairs().take(most + 1).collect::<Result<_>>()?,
    };
    if pairs.len() > most {
        return Err(mlua::Error::runtime("the table has far more entries than there are stats"));
    }
    // Lua lists a table in another order in each run.
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    let terms = pairs.into_iter().map(|(name, value)| Ok(term(lua, &name, lua.unpack(value)?)));
    terms.filter_map(Result::transpose).collect()
}

/// Adds `term` to `terms`, replacing any term of the same name.
pub(super) fn replace(terms: &mut Vec<StatTerm>, term: StatTerm) {
    match terms.iter_mut().find(|old| old.spelling.name == term.spelling.name) {
        Some(old) => *old = term,
        None => terms.push(term),
    }
}

/// Stacks `term` on any term of the same name. If the result would pass [`limits::NUMBER`], this changes nothing and
/// returns false.
pub(super) fn stack(terms: &mut Vec<StatTerm>, mut term: StatTerm, rules: &Rules) -> bool {
    if let Some((old, stat)) = terms.iter().find(|old| old.spelling.name == term.spelling.name).zip(term.spelling.stat)
    {
        let both = Modifiers::of_terms(&[old.clone(), term.clone()], rules.stacking)[stat];
        term.value = if stat.is_relative() { 100.0 * (both - 1.0) } else { both };
    }
    let is_within_limit = term.value.abs() <= limits::NUMBER;
    if is_within_limit {
        replace(terms, term);
    }
    is_within_limit
}

/// The value of one stat, or with no name a table of all of them. With `is_raw`, a percentage is given as a factor.
pub(super) fn read(lua: &Lua, stats: &Modifiers, name: Option<String>, is_raw: bool) -> Result<Value> {
    let full_absorb = host(lua).rules().script_full_absorb;
    let value = |spelling: &Spelling, stat: Stat| match stat {
        _ if spelling.is_flag() => Value::Boolean(stats[stat] > 0.0),
        _ if stat.is_relative() && !is_raw => Value::Number(100.0 * (stats[stat] - 1.0)),
        Stat::Absorb if is_raw => Value::Number(stats[stat] / 100.0 * full_absorb),
        Stat::JamChance | Stat::NebuAbsorb if is_raw => Value::Number(stats[stat] / 100.0),
        _ => Value::Number(stats[stat]),
    };
    let Some(name) = name else {
        let all =
            Stat::spellings().iter().filter_map(|spelling| Some((spelling.name, value(spelling, spelling.stat?))));
        return lua.create_table_from(all)?.into_lua(lua);
    };
    let spelling =
        Spelling::named(&name).ok_or_else(|| mlua::Error::runtime(format!("{} is not a stat", quoted(&name))))?;
    Ok(value(&spelling, spelling.stat.ok_or_else(|| Stop::Lack(format!("the stat {name}")))?))
}

/// Like [`read`], for the stats that `terms` give with no other source.
pub(super) fn read_terms(lua: &Lua, terms: &[StatTerm], name: Option<String>, is_raw: bool) -> Result<Value> {
    let stacking = host(lua).rules().stacking;
    read(lua, &Modifiers::of_terms(terms, stacking), name, is_raw)
}

/// The line to name as the source of a `stat` that a script is setting. A library that sets it often only passes on a
/// table from the outfit's own script, so the stat's name is looked for there first.
fn source_of(lua: &Lua, stat: &str) -> Location {
    let home = host(lua).script().at.clone();
    let frames = lua::frames(lua);
    let in_table = || {
        let start =
            ['"', '\''].into_iter().filter_map(|quote| home.text().find(&format!("{quote}{stat}{quote}"))).min()?;
        Some(home.source.at(home.span.start + start + 1..home.span.start + start + 1 + stat.len()))
    };
    match frames.first() {
        Some(innermost) if innermost.at.origin() == home.origin() => innermost.at.clone(),
        _ => in_table().unwrap_or_else(|| here(lua)),
    }
}
