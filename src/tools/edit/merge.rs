//! Joins two versions of a file that both began as a third, value by value.
//!
//! The result is their text with our changes spliced in, so their comments and layout are kept.

use std::collections::BTreeSet;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::base::xml::{Document, Element, Route, edit::Splice};

/// One value that the two versions changed in different ways. A side that removed it has `None`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Conflict {
    pub route: Route,
    pub ours: Option<String>,
    pub theirs: Option<String>,
}

pub(crate) struct Merged {
    pub text: String,
    pub conflicts: Vec<Conflict>,
}

/// Each conflict is settled our way, unless it is among those that are `yielded`.
pub(super) fn merge(base: &Document, ours: &Document, theirs: &Document, yielded: &[Conflict]) -> Merged {
    let mut merger = Merger { ours, theirs, yielded, splices: Vec::new(), conflicts: Vec::new() };
    merger.elements(&Route::default(), &base.root, &ours.root, &theirs.root);
    Merged { text: theirs.spliced(merger.splices), conflicts: merger.conflicts }
}

struct Merger<'a> {
    ours: &'a Document,
    theirs: &'a Document,
    yielded: &'a [Conflict],
    splices: Vec<Splice>,
    conflicts: Vec<Conflict>,
}

impl Merger<'_> {
    fn elements(&mut self, route: &Route, base: &Element, ours: &Element, theirs: &Element) {
        let removed = base.attributes.iter().filter(|old| ours.attribute(&old.name).is_none());
        for name in ours.attributes.iter().chain(removed).map(|attribute| &attribute.name) {
            let values = [base, ours, theirs].map(|it| it.attribute(name).map(|attribute| attribute.value.as_str()));
            if self.takes_ours(&route.to(&format!("@{name}")), values) {
                self.splices.extend(match values[1] {
                    Some(value) => self.theirs.set_attribute(theirs, name, value),
                    None => self.theirs.remove_attribute(theirs, name),
                });
            }
        }
        // An element that closes itself can be opened up only once.
        let takes_text = self.takes_ours(route, [base, ours, theirs].map(|it| Some(it.text.as_str())));
        let mut names: Vec<String> = Vec::new();
        for child in ours.children.iter().chain(&base.children) {
            if !names.iter().any(|name| child.is(name)) {
                names.push(child.name.clone());
            }
        }
        let appended: Vec<String> =
            names.iter().flat_map(|name| self.children(route, name, [base, ours, theirs])).collect();
        if !appended.is_empty() {
            let lead = match theirs.children.last() {
                Some(last) => self.theirs.lead(last).to_owned(),
                None => [self.theirs.lead(theirs), self.theirs.indent()].concat(),
            };
            self.splices.extend(self.theirs.append(theirs, &appended.join(&lead)));
        }
        if takes_text && (appended.is_empty() || theirs.inner.is_some()) {
            self.splices.extend(self.theirs.set_text(theirs, &ours.text));
        }
    }

    /// Merges the children of one name. Returns the XML of those to add that have no namesake of theirs to follow.
    fn children(&mut self, route: &Route, name: &str, parents: [&Element; 3]) -> Vec<String> {
        let [mut base, ours, theirs] = parents.map(|parent| parent.named(name).collect::<Vec<_>>());
        // Where both added the only one, both mean the same element.
        let blank = Element::default();
        if let ([], [_], [_]) = (&base[..], &ours[..], &theirs[..]) {
            base.push(&blank);
        }
        let (in_ours, in_theirs) = (counterparts(&base, &ours), counterparts(&base, &theirs));
        let is_repeated = base.len().max(ours.len()).max(theirs.len()) > 1;
        // For each of ours, its counterpart among theirs. Those with none are added, unless they are left out.
        let mut partners: Vec<Option<&Element>> = vec![None; ours.len()];
        let mut added = unpaired(ours.len(), &in_ours);
        for (index, (old, pair)) in base.iter().zip(in_ours.iter().zip(&in_theirs)).enumerate() {
            let route = if is_repeated { route.nth(name, index) } else { route.to(name) };
            match (pair.0.map(|it| ours[it]), pair.1.map(|it| theirs[it])) {
                (Some(our), Some(their)) => {
                    partners[pair.0.unwrap_or_default()] = Some(their);
                    self.elements(&route, old, our, their);
                }
                (our, their) => {
                    let [old, one, other] = [Some(*old), our, their].map(|it| it.map(in_brief));
                    if self.takes_ours(&route, [old.as_deref(), one.as_deref(), other.as_deref()]) {
                        added.extend(*pair.0);
                        self.splices.extend(their.into_iter().flat_map(|their| self.theirs.remove(their)));
                    }
                }
            }
        }
        let mut new_of_theirs: Vec<String> =
            unpaired(theirs.len(), &in_theirs).into_iter().map(|index| in_brief(theirs[index])).collect();
        added.sort_unstable();
        added.retain(|&index| {
            let same = new_of_theirs.iter().position(|their| *their == in_brief(ours[index]));
            same.map(|same| new_of_theirs.swap_remove(same)).is_none()
        });
        let xml = |index: usize| self.theirs.with_own_line_endings(self.ours.written(ours[index]));
        let Some(last) = theirs.last() else { return added.into_iter().map(xml).collect() };
        // Each goes before what it came before, since the order of slots matters.
        let place = |index: usize| match partners[index..].iter().flatten().next() {
            Some(next) => self.theirs.insert_before(next, &xml(index)),
            None => self.theirs.insert_after(last, &xml(index)),
        };
        let splices: Vec<Splice> = added.into_iter().flat_map(place).collect();
        self.splices.extend(splices);
        Vec::new()
    }

    /// Whether our value is to replace theirs. `values` are the base's, ours and theirs.
    fn takes_ours(&mut self, route: &Route, [base, ours, theirs]: [Option<&str>; 3]) -> bool {
        if ours == base || ours == theirs {
            return false;
        } else if theirs == base {
            return true;
        }
        let conflict = Conflict { route: route.clone(), ours: ours.map(Into::into), theirs: theirs.map(Into::into) };
        let is_kept = !self.yielded.contains(&conflict);
        self.conflicts.push(conflict);
        is_kept
    }
}

/// For each of `old`, its place in `new`, unless it was removed.
fn counterparts(old: &[&Element], new: &[&Element]) -> Vec<Option<usize>> {
    let [old_values, new_values] = [old, new].map(|list| list.iter().copied().map(in_brief).collect::<Vec<_>>());
    // With none added or removed, look-alikes must not be taken for one another.
    let is_in_step = old.len() == new.len()
        && (0..old.len()).all(|index| {
            let is_moved = || old_values.contains(&new_values[index]) && new_values.contains(&old_values[index]);
            let follows = old_values.get(index + 1) == Some(&new_values[index]);
            old_values[index] == new_values[index] || !(follows || is_moved())
        });
    if is_in_step {
        return (0..old.len()).map(Some).collect();
    }
    let mut places = vec![None; old.len()];
    for change in capture_diff_slices(Algorithm::Myers, &old_values, &new_values) {
        let (mut before, mut after) = (change.old_range(), change.new_range());
        // In a run that was rewritten, whichever side is longer gives up the elements that are least alike.
        while matches!(change, DiffOp::Equal { .. } | DiffOp::Replace { .. }) && !before.is_empty() && !after.is_empty()
        {
            let likeness = |one: usize, other: usize| shared_values(old[one], new[other]);
            let here = likeness(before.start, after.start);
            if before.len() > after.len() && likeness(before.start + 1, after.start) > here {
                before.next();
            } else if after.len() > before.len() && likeness(before.start, after.start + 1) > here {
                after.next();
            } else if let Some(index) = before.next() {
                places[index] = after.next();
            }
        }
    }
    places
}

/// The places up to `count` that are not among `places`.
fn unpaired(count: usize, places: &[Option<usize>]) -> Vec<usize> {
    let paired: BTreeSet<usize> = places.iter().flatten().copied().collect();
    (0..count).filter(|place| !paired.contains(place)).collect()
}

fn shared_values(one: &Element, other: &Element) -> usize {
    let attributes =
        one.attributes.iter().filter(|it| other.attribute(&it.name).is_some_and(|own| own.value == it.value));
    let children = one.children.iter().zip(&other.children).map(|(one, other)| shared_values(one, other));
    attributes.count() + usize::from(one.text == other.text) + children.sum::<usize>()
}

/// All that an element says, whatever its layout and comments, such as `size="small" Laser`.
fn in_brief(element: &Element) -> String {
    let mut words: Vec<String> = element.attributes.iter().map(|it| format!("{}={:?}", it.name, it.value)).collect();
    words.sort();
    words.extend(Some(element.text.clone()).filter(|text| !text.is_empty()));
    words.extend(element.children.iter().map(|child| format!("{}({})", child.name, in_brief(child))));
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::{base::diagnostic::Origin, testing, tools::edit::Edit};

    const BASE: &str = "<ship name='A'>\n <price>5</price>\n <slots>\n  <weapon x='1' y='1'/>\n  <weapon x='2' y='2'/>\n  <weapon x='3' y='3'/>\n </slots>\n</ship>";

    fn read(text: &str) -> Arc<Document> {
        Arc::new(Document::from_bytes(Origin::default(), text.as_bytes()).unwrap())
    }

    fn changed(changes: &[(&str, &str)]) -> String {
        changes.iter().fold(BASE.to_owned(), |text, (old, new)| text.replacen(old, new, 1))
    }

    fn merged(ours: (&str, &str), theirs: (&str, &str), yielded: &[Conflict]) -> Merged {
        merge(&read(BASE), &read(&changed(&[ours])), &read(&changed(&[theirs])), yielded)
    }

    #[test]
    fn changes_to_different_values_are_both_kept() {
        let first = ("\n  <weapon x='1' y='1'/>", "");
        for (one, other) in [
            (("x='2'", "x='7'"), ("y='2'", "y='8'")),
            (("5", "6"), (" y='3'", "")),
            (first, ("x='3'", "x='9'")),
            (first, ("\n </slots>", "\n  <weapon x='4'/>\n </slots>")),
            (("y='3'/>", "y='3'>Gun</weapon>"), ("x='3'", "x='3' h='1'")),
            (("</price>", "</price>\n <price>7</price>"), ("name='A'", "name='B'")),
        ] {
            for (ours, theirs) in [(one, other), (other, one)] {
                let Merged { text, conflicts } = merged(ours, theirs, &[]);
                assert_eq!(conflicts, []);
                assert_eq!(in_brief(&read(&text).root), in_brief(&read(&changed(&[one, other])).root), "{text}");
            }
        }
    }

    #[test]
    fn their_comments_layout_and_line_endings_stay() {
        let theirs = format!("<!--new-->\n{BASE}").replace('\n', "\r\n\t");
        let ours = changed(&[("5", "6")]);
        assert_eq!(merge(&read(BASE), &read(&ours), &read(&theirs), &[]).text, theirs.replace('5', "6"));
    }

    #[test]
    fn a_group_that_both_added_is_one_group() {
        let with = |stat| format!("</slots>\n <stats>\n  <{stat}>1</{stat}>\n </stats>");
        let both = merged(("</slots>", &with("a")), ("</slots>", &with("b")), &[]);
        assert_eq!(both.text, changed(&[("</slots>", &with("b").replace("</b>", "</b>\n  <a>1</a>"))]));
    }

    #[test]
    fn one_value_changed_two_ways_is_asked_about_and_settled_either_way() {
        let (price, moved) = (("5", "6"), ("x='2'", "x='7'"));
        for (ours, theirs, route) in [
            (price, ("5", "7"), "price"),
            (moved, ("x='2'", "x='8'"), "slots › weapon 2 › x"),
            (("\n  <weapon x='2' y='2'/>", ""), moved, "slots › weapon 2"),
        ] {
            let Merged { text, conflicts } = merged(ours, theirs, &[]);
            assert_eq!(conflicts.iter().map(|it| it.route.to_string()).collect::<Vec<_>>(), [route]);
            assert_eq!(text, changed(&[ours]));
            assert_eq!(merged(ours, theirs, &conflicts).text, changed(&[theirs]));
        }
        assert_eq!(merged(price, price, &[]).conflicts, []);
    }

    #[test]
    fn a_change_that_makes_two_slots_alike_stays_on_its_own_slot() {
        let base = "<s><w k='a'/><w k='b'/><w k='b'/></s>";
        let (ours, theirs) = (base.replacen("'b'", "'a'", 1), base.replace("k='b'/></s>", "k='b' x='1'/></s>"));
        let text = merge(&read(base), &read(&ours), &read(&theirs), &[]).text;
        assert_eq!(text, "<s><w k='a'/><w k='a'/><w k='b' x='1'/></s>");
    }

    #[test]
    fn any_two_sets_of_edits_merge_into_a_file_that_reads_and_one_set_alone_is_kept_whole() {
        let slot = || (0..4_usize).prop_map(|index| Route::of("slots").nth("weapon", index));
        let path =
            || prop::sample::select(vec!["price", "slots", "stats/a", "stats/b", "stats/@c"]).prop_map(Route::of);
        let edit = prop_oneof![
            (slot(), 10..99_i32).prop_map(|(slot, x)| Edit::Number(slot.to("@x"), x.into())),
            (path(), 10..99_i32).prop_map(|(route, value)| Edit::Number(route, value.into())),
            slot().prop_map(Edit::Copy),
            prop_oneof![slot(), path()].prop_map(Edit::Remove),
        ];
        let edits = || prop::collection::vec(edit.clone(), 0..5);
        proptest!(testing::seeded(300), |(ours in edits(), theirs in edits())| {
            let base = read(BASE);
            let [ours, theirs] = [ours, theirs]
                .map(|edits| edits.iter().fold(base.clone(), |text, edit| edit.apply(&text).unwrap_or(text)));
            read(&merge(&base, &ours, &theirs, &[]).text);
            prop_assert_eq!(&merge(&base, &base, &theirs, &[]).text, &theirs.source.text);
            let alone = read(&merge(&base, &ours, &base, &[]).text);
            for route in ["price", "stats/a", "stats/b", "stats/@c"].map(Route::of) {
                prop_assert_eq!(route.value(&alone.root), route.value(&ours.root));
            }
            let slots = |root: &Element| root.child("slots").map(in_brief);
            prop_assert_eq!(slots(&alone.root), slots(&ours.root));
        });
    }
}
