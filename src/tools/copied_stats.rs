//! An heir's copy of its parent's stats, and how the two drift apart.
//!
//! The game takes an heir's `<stats>` in place of all its parent's, so to change one is to copy the rest. A comment in
//! the copy records what the parent had, which tells a value that was left behind from one that is meant to differ.

use std::ops::Range;

use crate::tools::prelude::*;

const OPENING: &str = "<!-- copied from the parent:";

type Values = BTreeMap<String, f64>;

fn values(stats: &Element) -> Values {
    stats.children.iter().map(|stat| (stat.name.clone(), number::exact(&stat.text).unwrap_or(1.0))).collect()
}

fn comment(values: &Values) -> String {
    let pairs = Vec::from_iter(values.iter().map(|(name, value)| format!(" {} {value}", name.replace("--", "-"))));
    format!("{OPENING}{} -->", pairs.join(","))
}

/// What the comment in `stats` records, and where that comment is.
fn recorded(document: &Document, stats: &Element) -> Option<(Values, Range<usize>)> {
    let start = stats.span.start + document.written(stats).find(OPENING)?;
    let (list, _) = document.source.text[start + OPENING.len()..stats.span.end].split_once("-->")?;
    let pair = |pair: &str| {
        pair.trim().split_once(' ').and_then(|(name, value)| Some((name.to_owned(), number::exact(value)?)))
    };
    Some((list.split(',').filter_map(pair).collect(), start..start + OPENING.len() + list.len() + "-->".len()))
}

/// The XML of a parent's `stats`, as an heir is to have it.
pub(crate) fn copy_of(document: &Document, stats: &Element) -> String {
    let comment = comment(&values(stats));
    let splices = match (recorded(document, stats), stats.children.first()) {
        (Some((_, span)), _) => vec![Splice::new(span, comment)],
        (None, Some(first)) => document.insert_before(first, &comment),
        (None, None) => Vec::new(),
    };
    document.written_with(stats, splices)
}

/// A note if `ship` has stats of its own, and so has not followed its parent's.
pub(crate) fn drift(catalogue: &Catalogue, ship: &Ship) -> Option<Diagnostic> {
    let document = &ship.document;
    let own = document.root.child("stats")?;
    let mut ancestors = ship.ancestry(&catalogue.definitions.ships).skip(1).take(limits::INHERITANCE).peekable();
    let parent = *ancestors.peek()?;
    let theirs = ancestors.find_map(|it| it.document.root.child("stats")).map(values).unwrap_or_default();
    let (ours, record) = (values(own), recorded(document, own));
    let has_drifted = |name: &&String| match &record {
        Some((was, _)) => theirs.get(*name) != was.get(*name) && ours.get(*name) == was.get(*name),
        None => !ours.contains_key(*name),
    };
    let drifted: BTreeSet<&String> = theirs.keys().chain(ours.keys()).filter(has_drifted).collect();
    let shown = |values: &Values, name| values.get(name).map_or("none".to_owned(), f64::to_string);
    let each = drifted
        .iter()
        .map(|name| format!("`{name}` is {} there and {} here", shown(&theirs, *name), shown(&ours, *name)));
    let each = each.reduce(|all, one| format!("{all}, {one}"))?;
    let message = format!("these stats replace all those of {}, and {each}", quoted(&parent.name));

    let follow = |name: &&String| match (own.child(name), theirs.get(*name)) {
        (_, Some(value)) => document.put_child(own, name, &value.to_string()),
        (stat, None) => stat.map(|stat| document.remove(stat)).unwrap_or_default(),
    };
    let renewed = record.map(|(_, span)| Splice::new(span, comment(&theirs)));
    let splices = drifted.iter().filter(|_| !own.children.is_empty()).flat_map(follow).chain(renewed).collect();
    let finding = Diagnostic::new(Code::Drifted, &document.source.at(own.name_span.clone()), message);
    Some(finding.help("write the parent's values here, unless they are meant to differ").with_fix(
        "write the parent's values".to_owned(),
        splices,
        false,
    ))
}
