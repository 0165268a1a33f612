//! Matches each element of a list, such as a ship's weapon slots, with its counterpart in another version of the list.

use std::collections::HashMap;

use super::Element;

/// Beyond this many comparisons, elements that have changed are taken to have been removed and added.
const MOST_COMPARISONS: usize = 1 << 16;

/// The counterpart of an element, by its place in the other version of the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Partner {
    pub index: usize,
    /// Whether the match is certain. If not, it is only the likeliest.
    pub is_sure: bool,
}

/// For each of `old`, its counterpart in `new`, or `None` if it was removed. The surest evidence is tried first.
pub(crate) fn partners(old: &[&Element], new: &[&Element]) -> Vec<Option<Partner>> {
    if let ([_], [_]) = (old, new) {
        return vec![Some(Partner { index: 0, is_sure: true })];
    }
    let mut pairing = Pairing { old, new, partners: vec![None; old.len()], is_taken: vec![false; new.len()] };
    pairing.by_key(|element| Some(element.attribute("name")?.value.clone()));
    pairing.by_key(|element| coordinates(element, &["x", "y"]));
    pairing.by_key(|element| coordinates(element, &["x", "y", "h"]));
    pairing.by_key(|element| Some(element.attribute("prop")?.value.clone()));
    pairing.by_position();
    pairing.by_equality();
    pairing.by_likeness();
    pairing.partners
}

struct Pairing<'a> {
    old: &'a [&'a Element],
    new: &'a [&'a Element],
    partners: Vec<Option<Partner>>,
    is_taken: Vec<bool>,
}

impl Pairing<'_> {
    fn pair(&mut self, old: usize, index: usize, is_sure: bool) {
        (self.partners[old], self.is_taken[index]) = (Some(Partner { index, is_sure }), true);
    }

    /// The places of the elements that have no partner yet: first in `old`, then in `new`.
    fn unpaired(&self) -> [Vec<usize>; 2] {
        let old = (0..self.old.len()).filter(|&index| self.partners[index].is_none());
        [old.collect(), (0..self.new.len()).filter(|&index| !self.is_taken[index]).collect()]
    }

    /// The unpaired places in each version, grouped by `key`.
    fn groups(&self, key: impl Fn(&Element) -> Option<String>) -> Vec<[Vec<usize>; 2]> {
        let mut groups: HashMap<String, [Vec<usize>; 2]> = HashMap::new();
        for (side, (places, elements)) in self.unpaired().into_iter().zip([self.old, self.new]).enumerate() {
            for (place, key) in places.into_iter().filter_map(|place| Some((place, key(elements[place])?))) {
                groups.entry(key).or_default()[side].push(place);
            }
        }
        groups.into_values().collect()
    }

    /// Pairs two elements if each is the only one in its version with some `key`, wherever they have moved to.
    fn by_key(&mut self, key: impl Fn(&Element) -> Option<String>) {
        for group in self.groups(key) {
            if let [&[old], &[new]] = group.each_ref().map(Vec::as_slice) {
                self.pair(old, new, true);
            }
        }
    }

    /// If no element was added, removed or seen to move, pairs each with the one in its place. It gives up if a changed
    /// element is more like another changed one than like the one in its place.
    fn by_position(&mut self) {
        let [old, new] = self.unpaired();
        let changed: Vec<usize> = old
            .iter()
            .copied()
            .filter(|&place| self.new.get(place).is_none_or(|new| differences(self.old[place], new) > 0))
            .collect();
        let fits_elsewhere = |&place: &usize| {
            let here = differences(self.old[place], self.new[place]);
            changed.iter().any(|&other| differences(self.old[place], self.new[other]) < here)
        };
        let has_moved = self.partners.iter().enumerate().any(|(place, it)| it.is_some_and(|it| it.index != place));
        if old != new || has_moved || (changed.len().pow(2) <= MOST_COMPARISONS && changed.iter().any(fits_elsewhere)) {
            return;
        }
        for place in old {
            self.pair(place, place, !is_replaced(self.old[place], self.new[place]));
        }
    }

    /// Pairs elements that have the same attributes and text, in order.
    fn by_equality(&mut self) {
        let groups = self.groups(|element| Some(in_brief(element)));
        // If the count is unchanged and some element was edited, a match may only be one that was edited to equal its
        // neighbour.
        let may_be_chance = self.old.len() == self.new.len() && groups.iter().any(|[old, new]| old.len() != new.len());
        for (old, new) in groups.into_iter().flat_map(|[old, new]| old.into_iter().zip(new)) {
            self.pair(old, new, old == new || !may_be_chance || self.old[old].attribute("x").is_some());
        }
    }

    /// Pairs two elements if each differs less from the other than from any other that is unpaired.
    fn by_likeness(&mut self) {
        let [old, new] = self.unpaired();
        if old.len() * new.len() > MOST_COMPARISONS {
            return;
        }
        let nearest = |one: &Element, places: &[usize], among: &[&Element]| {
            let least = places.iter().map(|&place| differences(one, among[place])).min()?;
            let mut best = places.iter().filter(|&&place| differences(one, among[place]) == least);
            best.next().copied().filter(|_| best.next().is_none() && least < values(one))
        };
        for &place in &old {
            let partner = nearest(self.old[place], &new, self.new);
            if let Some(index) = partner.filter(|&index| nearest(self.new[index], &old, self.old) == Some(place)) {
                let is_only_change = old.len() == 1 && new.len() == 1 || self.old[place].attribute("x").is_some();
                let (old, new) = (self.old[place], self.new[index]);
                self.pair(place, index, is_only_change && differences(old, new) == 1 && keeps_side(old, new));
            }
        }
    }
}

/// The values of `axes` as numbers, so that `2.50` is `2.5`.
fn coordinates(element: &Element, axes: &[&str]) -> Option<String> {
    let number =
        |axis: &&str| element.attribute(axis)?.value.parse::<f64>().ok().map(|value| format!("{} ", value + 0.0));
    axes.iter().map(number).collect()
}

/// Whether both have the same `y`, which is all that tells the two slots of a mirrored pair apart.
fn keeps_side(old: &Element, new: &Element) -> bool {
    coordinates(old, &["y"]) == coordinates(new, &["y"])
}

/// Whether `new` lies elsewhere on both axes and differs in something else too, as another slot would.
fn is_replaced(old: &Element, new: &Element) -> bool {
    let has_moved = |axis: &str| coordinates(old, &[axis]) != coordinates(new, &[axis]);
    has_moved("x") && has_moved("y") && differences(old, new) > 2 + usize::from(has_moved("h"))
}

/// How many values an element has: its attributes, any text, and those of its children.
fn values(element: &Element) -> usize {
    element.attributes.len()
        + usize::from(!element.text.is_empty())
        + element.children.iter().map(values).sum::<usize>()
}

/// How many attributes, texts and children differ between two elements.
fn differences(one: &Element, other: &Element) -> usize {
    let changed = one.attributes.iter().filter(|it| other.attribute(&it.name).is_none_or(|own| own.value != it.value));
    let added = other.attributes.iter().filter(|it| one.attribute(&it.name).is_none());
    let children = one.children.iter().zip(&other.children).map(|(one, other)| differences(one, other));
    let unmatched = one.children.len().abs_diff(other.children.len());
    changed.count() + added.count() + usize::from(one.text != other.text) + children.sum::<usize>() + unmatched
}

/// All that an element says, whatever its layout and comments, such as `size="small" Laser`.
pub(crate) fn in_brief(element: &Element) -> String {
    let mut words: Vec<String> = element.attributes.iter().map(|it| format!("{}={:?}", it.name, it.value)).collect();
    words.sort();
    words.extend(Some(element.text.clone()).filter(|text| !text.is_empty()));
    words.extend(element.children.iter().map(|child| format!("{}({})", child.name, in_brief(child))));
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{diagnostic::Origin, xml::Document};

    /// Each list is of elements' attributes. In `expected`, `-` is none and `?` marks a doubt.
    #[track_caller]
    fn check(old: &[&str], new: &[&str], expected: &str) {
        let [old, new] = [old, new].map(|list| {
            let text: String = list.iter().map(|attributes| format!("<w {attributes}/>")).collect();
            Document::from_bytes(Origin::default(), format!("<s>{text}</s>").as_bytes()).unwrap()
        });
        let found = partners(&Vec::from_iter(&old.root.children), &Vec::from_iter(&new.root.children));
        let show = |it: &Option<Partner>| {
            it.map_or("-".to_owned(), |it| format!("{}{}", it.index, if it.is_sure { "" } else { "?" }))
        };
        assert_eq!(found.iter().map(show).collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn a_mount_is_known_by_where_it_is_whatever_else_changes() {
        let old = ["s='a' x='9' y='3'", "s='a' x='9' y='-3'", "s='a' x='1' y='0'"];
        check(&old, &["s='b' x='9.0' y='-3'", "s='b' x='1' y='0'", "s='b' x='-9' y='7'"], "- 0 1");
        check(&old, &[old[2], old[0], old[1]], "1 2 0");
    }

    #[test]
    fn a_mount_that_is_moved_in_place_is_the_same_and_one_that_is_rewritten_may_not_be() {
        let old = ["s='a' x='9' y='3'", "s='a' x='9' y='-3'"];
        check(&old, &[old[0], "s='a' x='2' y='-5'"], "0 1");
        check(&old, &[old[0], "s='b' x='2' y='-5'"], "0 1?");
    }

    #[test]
    fn a_shift_of_every_mount_does_not_hide_a_removal() {
        let old = ["x='9' y='3'", "x='9' y='-3'", "x='1' y='0'"];
        check(&old, &["x='14' y='-3'", "x='6' y='0'", "x='-7' y='8'"], "- 0 1");
    }

    #[test]
    fn slots_with_no_coordinates_go_by_property_and_then_by_what_they_say() {
        check(&["prop='p'", "s='a'", "s='b'"], &["s='b'", "prop='p' s='c'"], "1 - 0");
        check(&["s='a'", "s='b'", "s='b'"], &["s='a'", "s='a'", "s='b'"], "0 1 2");
        check(&["s='a'", "s='b'"], &["s='b'", "s='c'"], "- 0?");
    }
}
