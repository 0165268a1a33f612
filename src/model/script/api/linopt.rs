//! Loads `linopt.lua`, and solves the programs that scripts set out in it.

use mlua::{IntoLuaMulti, MultiValue};

use super::prelude::*;
use crate::model::program::{Column, Program, Row};

/// The Lua instructions that a script is charged for a solution, besides those for the size of its program.
const COST_OF_SOLVING: u32 = 100_000;

pub(super) fn install(lua: &Lua) -> Result<()> {
    lua.load(include_str!("linopt.lua")).set_name("=linopt").call(lua.create_function(solve)?)
}

/// Whether to maximise, the columns, the rows, and the row, the column and the factor of each entry in the matrix.
type Posed = (bool, Table, Table, Table, Table, Table);

/// Gives the objective, the columns' values and the rows', or else `nil` and the reason.
fn solve(lua: &Lua, posed: Posed) -> Result<MultiValue> {
    lua::spend(lua, COST_OF_SOLVING)?;
    let program = read(lua, posed)?;
    match program.solve() {
        Ok(values) => {
            let rows = Vec::from_iter(program.rows.iter().map(|row| row.value(&values)));
            (program.objective(&values), values, rows).into_lua_multi(lua)
        }
        Err(why) => (Value::Nil, why.to_string()).into_lua_multi(lua),
    }
}

fn read(lua: &Lua, (maximises, columns, rows, in_rows, in_columns, factors): Posed) -> Result<Program> {
    let (side, entries) = (columns.raw_len().max(rows.raw_len()), factors.raw_len());
    if side > limits::PROGRAM_SIDE || entries > limits::PROGRAM_ENTRIES {
        let (side, entries) = (limits::PROGRAM_SIDE, limits::PROGRAM_ENTRIES);
        return Err(Stop::Limit(format!("stopped at a program of {side} rows or columns, or {entries} entries")).into());
    }
    spend_on(lua, side + entries)?;
    let bounds = |item: &Table, first: usize| match (item.raw_get::<f64>(first)?, item.raw_get::<f64>(first + 1)?) {
        (least, most) if least.is_nan() || most.is_nan() => Err(mlua::Error::runtime("a bound is NaN")),
        bounds => Ok(bounds),
    };
    let mut program = Program { maximises, ..Program::default() };
    for column in columns.sequence_values::<Table>() {
        let column = column?;
        let (Finite(worth), is_whole) = (column.raw_get(1)?, column.raw_get(4)?);
        program.columns.push(Column { worth, bounds: bounds(&column, 2)?, is_whole });
    }
    for row in rows.sequence_values::<Table>() {
        program.rows.push(Row { terms: Vec::new(), bounds: bounds(&row?, 1)? });
    }
    let mut seen = HashSet::new();
    for entry in 1..=entries {
        let (row, column): (usize, usize) = (in_rows.raw_get(entry)?, in_columns.raw_get(entry)?);
        let is_column = (1..=program.columns.len()).contains(&column);
        let fault = |what| mlua::Error::runtime(format!("the entry for row {row} and column {column} is {what}"));
        let terms = program.rows.get_mut(row.wrapping_sub(1)).filter(|_| is_column).map(|row| &mut row.terms);
        terms.ok_or_else(|| fault("outside the program"))?.push((column - 1, factors.raw_get::<Finite>(entry)?.0));
        if !seen.insert((row, column)) {
            return Err(fault("given twice"));
        }
    }
    Ok(program)
}
