//! Keeps each outfit of a fit in its slot when a ship's slots are added, removed or reordered.
//!
//! A fit refers to slots by number, and adding or removing one slot renumbers all those after it.

use serde::{Deserialize, Serialize};

use super::Fit;
use crate::{base::xml::pair, data::prelude::*};

/// A ship's slots, each as its XML, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SlotLayout(Vec<String>);

/// An outfit whose slot is gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Displaced {
    /// The slot's kind and attributes, so that the outfit can return if the slot does.
    slot: String,
    pub outfit: String,
}

impl SlotLayout {
    pub fn of(ship: &Ship) -> Self {
        Self(ship.slots.iter().map(|slot| slot.at.text().to_owned()).collect())
    }

    fn tree(&self) -> Option<Document> {
        Document::from_bytes(Origin::default(), format!("<slots>{}</slots>", self.0.concat()).as_bytes()).ok()
    }

    /// Renumbers `fit` from these slots to the `new` ones. Identical slots cannot be told apart, so the caller names
    /// the one that was `removed`. An outfit whose slot is gone is added to `displaced`, and is taken out of it again
    /// when that slot returns.
    pub fn carry(&self, fit: &Fit, new: &Self, removed: Option<SlotId>, displaced: &mut Vec<Displaced>) -> Fit {
        let Some((old, new)) = self.tree().zip(new.tree()).filter(|_| self != new) else { return fit.clone() };
        let mut carried = Fit { slots: BTreeMap::new(), ..fit.clone() };
        let mut newly_displaced = Vec::new();
        for kind in SlotKind::ALL {
            let [old, new] = [&old, &new].map(|slots| Vec::from_iter(slots.root.named(kind.name())));
            let id = |index| SlotId { kind, index };
            let staying: Vec<usize> = (0..old.len()).filter(|&index| removed != Some(id(index))).collect();
            let partners = pair::partners(&Vec::from_iter(staying.iter().map(|&index| old[index])), &new);
            let place = |index| partners[staying.binary_search(&index).ok()?].map(|partner| partner.index);
            let says = |slot| format!("{} {}", kind.name(), pair::in_brief(slot));
            for (index, outfit) in (0..old.len()).filter_map(|index| Some((index, fit.slots.get(&id(index))?))) {
                match place(index) {
                    Some(now) => drop(carried.slots.insert(id(now), outfit.clone())),
                    None if outfit.is_empty() => {}
                    None => newly_displaced.push(Displaced { slot: says(old[index]), outfit: outfit.clone() }),
                }
            }
            for added in (0..new.len()).filter(|&now| partners.iter().flatten().all(|partner| partner.index != now)) {
                if let Some(back) = displaced.iter().rposition(|it| it.slot == says(new[added])) {
                    carried.slots.insert(id(added), displaced.remove(back).outfit);
                }
            }
        }
        displaced.extend(newly_displaced);
        carried
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(slots: &[&str]) -> SlotLayout {
        SlotLayout(slots.iter().map(|attributes| format!("<weapon {attributes}/>")).collect())
    }

    fn fit(outfits: &[&str]) -> Fit {
        outfits.iter().enumerate().fold(Fit::default(), |fit, (index, name)| fit.with(SlotId::weapon(index), name))
    }

    #[test]
    fn outfits_follow_their_slots_and_come_back_with_them() {
        let [left, right, nose] = ["x='1' y='5'", "x='1' y='-5'", "x='9' y='0'"];
        let (whole, mut displaced) = (layout(&[left, right, nose]), Vec::new());
        let fewer = whole.carry(&fit(&["A", "B", "C"]), &layout(&[nose, right]), None, &mut displaced);
        assert_eq!((&fewer, displaced[0].outfit.as_str()), (&fit(&["C", "B"]), "A"));
        assert_eq!(layout(&[nose, right]).carry(&fewer, &whole, None, &mut displaced), fit(&["A", "B", "C"]));
        assert_eq!(displaced, []);
    }

    #[test]
    fn of_slots_that_are_alike_the_one_that_was_removed_loses_its_outfit() {
        let removed = Some(SlotId::weapon(0));
        let carried = layout(&["", "", ""]).carry(&fit(&["A", "B", "C"]), &layout(&["", ""]), removed, &mut Vec::new());
        assert_eq!(carried, fit(&["B", "C"]));
    }
}
