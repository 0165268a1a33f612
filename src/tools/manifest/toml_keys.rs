//! Reads and sets the top-level keys of a `plugin.toml`, by splicing its text at the parser's spans. `toml_edit` is not
//! used because it writes the whole file again, which drops CRs, adds a final newline and regroups dotted keys.

use toml::{
    Spanned, Value,
    de::{DeString, DeTable, DeValue},
};

use crate::tools::prelude::*;

pub(super) fn parse(source: &Arc<Source>) -> Result<DeTable<'_>, Diagnostic> {
    DeTable::parse(&source.text).map(Spanned::into_inner).map_err(|error| storage::malformed_toml(source, &error))
}

/// The value of `key` as text. For a table such as `source`, it is the first value inside.
pub(super) fn get(source: &Arc<Source>, key: &str) -> Option<String> {
    let table = parse(source).ok()?;
    let value = table.get(key)?;
    let value = first_inside(value).map_or(value, |(_, inner)| inner);
    Some(value.get_ref().as_str().unwrap_or(&source.text[value.span()]).replace("\r\n", "\n"))
}

/// The splices that set `key` to `text`, or remove it if `text` is empty.
pub(super) fn set(source: &Arc<Source>, key: &str, text: &str) -> Result<Vec<Splice>, Diagnostic> {
    let table = parse(source)?;
    let ending = source.line_ending();
    let written = |value: Value| value.to_string().replace('\n', ending);
    let line_at = |place| source.at(place..place).line_span();
    Ok(match table.get_key_value(key) {
        Some((name, value)) if text.is_empty() => {
            let end = line_at(end_of(value)).end;
            let ending = if source.text[end..].starts_with(ending) { ending } else { "" };
            vec![Splice::new(line_at(name.span().start).start..end + ending.len(), "")]
        }
        Some((_, value)) => match first_inside(value) {
            Some((kind, address)) => {
                vec![Splice::new(kind.span(), source_kind(text)), Splice::new(address.span(), written(text.into()))]
            }
            None => vec![Splice::new(value.span(), written(value_of(key, text)))],
        },
        None => {
            // Anything after the heading of a table would belong to that table.
            let is_heading = |place| source.text[line_at(place)].trim_start().starts_with('[');
            let plain = table.iter().filter(|(name, _)| !is_heading(name.span().start));
            let line = format!("{key} = {}", written(value_of(key, text)));
            vec![match plain.map(|(_, value)| line_at(end_of(value)).end).max() {
                Some(end) => Splice::new(end..end, format!("{ending}{line}")),
                None => Splice::new(0..0, format!("{line}{ending}")),
            }]
        }
    })
}

/// `text` as the type that the game requires of `key`.
pub(super) fn value_of(key: &str, text: &str) -> Value {
    match (key, text.parse::<i32>()) {
        ("priority", Ok(number)) => number.into(),
        ("source", _) if text != "local" => {
            toml::Table::from_iter([(source_kind(text).to_owned(), text.into())]).into()
        }
        _ => text.into(),
    }
}

fn source_kind(address: &str) -> &'static str {
    if address.ends_with(".zip") { "download" } else { "git" }
}

fn first_inside<'a, 'i>(
    value: &'a Spanned<DeValue<'i>>,
) -> Option<(&'a Spanned<DeString<'i>>, &'a Spanned<DeValue<'i>>)> {
    value.get_ref().as_table()?.iter().next()
}

/// Where a value ends. The span of a table with a heading or a dotted key does not take in what the table holds.
fn end_of(value: &Spanned<DeValue>) -> usize {
    let inside = value.get_ref().as_table().into_iter().flat_map(|table| table.values());
    inside.map(end_of).fold(value.span().end, usize::max)
}
