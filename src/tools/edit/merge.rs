//! A three-way merge of XML, value by value. "Ours" is the window's draft, "theirs" is what another program saved, and
//! "base" is the version that both began from.
//!
//! The result is their text with our changes spliced in, so their comments and layout are kept.

use similar::DiffOp;

use crate::{
    base::{
        diff,
        xml::pair::{self, Partner, in_brief},
    },
    tools::prelude::*,
};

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

/// Merges the documents. Our value wins each conflict that is not in `yielded`.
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
        // Appending children and setting text would each expand a self-closing element, so at most one of them is done
        // to one.
        let takes_text = self.takes_ours(route, [base, ours, theirs].map(|it| Some(it.text.as_str())));
        let mut seen = HashSet::new();
        let names = ours.children.iter().chain(&base.children).map(|child| &child.name);
        let names = names.filter(|name| seen.insert(name.to_ascii_lowercase()));
        let appended: Vec<String> = names.flat_map(|name| self.children(route, name, [base, ours, theirs])).collect();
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

    /// Merges the children called `name`. Returns the XML of any that the caller must append, because their version has
    /// no such child to put them beside.
    fn children(&mut self, route: &Route, name: &str, parents: [&Element; 3]) -> Vec<String> {
        let [mut base, ours, theirs] = parents.map(|parent| parent.named(name).collect::<Vec<_>>());
        // If each side added the only child of this name, the two are merged as one element.
        let blank = Element::default();
        if let ([], [_], [_]) = (&base[..], &ours[..], &theirs[..]) {
            base.push(&blank);
        }
        let (in_ours, in_theirs) = (in_order(pair::partners(&base, &ours)), pair::partners(&base, &theirs));
        let is_repeated = base.len().max(ours.len()).max(theirs.len()) > 1;
        // For each of our children, its counterpart among theirs. One with none may be added below.
        let mut partners: Vec<Option<&Element>> = vec![None; ours.len()];
        let mut added = unpaired(ours.len(), &in_ours);
        for (index, (old, (our, their))) in base.iter().zip(in_ours.iter().zip(&in_theirs)).enumerate() {
            let route = if is_repeated { route.nth(name, index) } else { route.to(name) };
            let elements = [Some(*old), our.map(|it| ours[it.index]), their.map(|it| theirs[it.index])];
            let briefs = elements.map(|it| it.map(in_brief));
            let briefs = briefs.each_ref().map(Option::as_deref);
            let Some((our, their)) = our.zip(*their) else {
                if self.takes_ours(&route, briefs) {
                    added.extend(our.map(|it| it.index));
                    self.splices.extend(elements[2].into_iter().flat_map(|their| self.theirs.remove(their)));
                }
                continue;
            };
            let (our_element, their_element) = (ours[our.index], theirs[their.index]);
            partners[our.index] = Some(their_element);
            // If the pairing is a guess, merging by value could put an edit on the wrong element. So it becomes a
            // conflict over the whole element.
            let is_in_doubt = (!our.is_sure && briefs[2] != briefs[0]) || (!their.is_sure && briefs[1] != briefs[0]);
            if !is_in_doubt {
                self.elements(&route, old, our_element, their_element);
            } else if self.takes_ours(&route, [None, briefs[1], briefs[2]]) {
                self.elements(&route, their_element, our_element, their_element);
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
        // A new child goes before the one that follows it in our version, since the order of slots matters.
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

/// Unpairs the fewest `partners` that leave the rest in order. Those then count as removed and added, which moves them.
fn in_order(mut partners: Vec<Option<Partner>>) -> Vec<Option<Partner>> {
    let places: Vec<usize> = partners.iter().flatten().map(|partner| partner.index).collect();
    let sorted = Vec::from_iter(BTreeSet::from_iter(places.iter().copied()));
    let runs = diff::runs(&places, &sorted);
    let runs = runs.iter().filter(|run| matches!(run, DiffOp::Equal { .. }));
    let staying: BTreeSet<usize> = runs.flat_map(|run| places[run.old_range()].iter().copied()).collect();
    partners.iter_mut().for_each(|partner| _ = partner.take_if(|partner| !staying.contains(&partner.index)));
    partners
}

/// The indices below `count` that are not among `partners`.
fn unpaired(count: usize, partners: &[Option<Partner>]) -> Vec<usize> {
    let paired: BTreeSet<usize> = partners.iter().flatten().map(|partner| partner.index).collect();
    (0..count).filter(|place| !paired.contains(place)).collect()
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::{
        testing,
        tools::edit::{Edit, change::tests::read},
    };

    const BASE: &str = "<ship name='A'>\n <price>5</price>\n <slots>\n  <weapon x='1' y='1'/>\n  \
        <weapon x='2' y='2'/>\n  <weapon x='3' y='3'/>\n </slots>\n</ship>";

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

    /// The slots of a ship, each as its `x`, `y`, `size` and `h`.
    type Slots = Vec<(i32, i32, &'static str, i32)>;

    fn ship_of(slots: &Slots) -> Arc<Document> {
        let line = |(x, y, size, h): &(i32, i32, &str, i32)| {
            format!("\n  <weapon size='{size}' x='{x}' y='{y}' h='{h}'>Gun</weapon>")
        };
        read(&format!("<ship name='A'>\n <slots>{}\n </slots>\n</ship>", slots.iter().map(line).collect::<String>()))
    }

    #[test]
    fn an_edit_stays_on_its_slot_however_the_others_are_removed_added_resized_and_reordered() {
        let base: Slots = vec![(15, 3, "small", 0), (15, -3, "small", 0), (4, 0, "small", 0), (-8, 0, "small", 0)];
        let kept = prop::sample::subsequence(base.clone(), 2..=4);
        let added = prop::sample::subsequence(vec![(-9, 7, "small", 0), (22, 1, "large", 0)], 0..=2);
        let theirs = (kept, added).prop_map(|(kept, added)| [kept, added].concat()).prop_shuffle();
        proptest!(testing::seeded(300), |(mut theirs in theirs, edited in 0..4_usize, resizes: bool)| {
            theirs.iter_mut().filter(|_| resizes).for_each(|slot| slot.2 = "medium");
            let mut ours = base.clone();
            ours[edited].3 = 5;
            let Merged { text, conflicts } = merge(&ship_of(&base), &ship_of(&ours), &ship_of(&theirs), &[]);
            match theirs.iter().position(|slot| (slot.0, slot.1) == (ours[edited].0, ours[edited].1)) {
                Some(place) => {
                    theirs[place].3 = 5;
                    prop_assert_eq!((conflicts, text), (vec![], ship_of(&theirs).source.text.clone()));
                }
                // A slot in the same place in the list, with nothing but its coordinates changed, has only been moved.
                None if !resizes && theirs.len() == 4 && theirs[edited].0 == -9 => {}
                None => prop_assert_eq!(conflicts.len(), 1, "{}", text),
            }
        });
    }
}
