//! The weapons and equipment that the rules offer, and the edits that fit them. Routes start at `<statistics>`.

use crate::{
    data::dirtside::{Graded, RuleTable},
    tools::{
        edit::{Edit, Record},
        prelude::*,
    },
};

/// One of the two lists of things that a vehicle carries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kit {
    Weapons,
    Equipment,
}

/// A weapon or an item in the rule table.
pub(crate) struct Offer<'t> {
    /// The name that a vehicle's file uses.
    pub name: &'t str,
    pub label: String,
    /// The classes and qualities that it comes in. Either list may be empty.
    pub classes: Vec<&'t str>,
    pub qualities: Vec<&'t str>,
}

impl Kit {
    /// The names of the list and of each element in it.
    fn elements(self) -> (&'static str, &'static str) {
        if self == Self::Weapons { ("weapons", "weapon") } else { ("equipment", "item") }
    }

    /// The attribute that says what an element is.
    pub fn key(self) -> &'static str {
        if self == Self::Weapons { "@type" } else { "@name" }
    }

    pub fn offers(self, table: &RuleTable) -> Vec<Offer<'_>> {
        fn qualities(points: &Graded) -> Vec<&str> {
            let Graded::ByQuality(grades) = points else { return Vec::new() };
            grades.keys().map(String::as_str).collect()
        }
        let weapons = table.weapons.iter().map(|(name, rule)| Offer {
            name,
            label: format!("{name}, {}", rule.label.to_lowercase()),
            classes: rule.ranges.keys().map(String::as_str).collect(),
            qualities: qualities(&rule.points),
        });
        let items = table.items.iter().map(|(name, rule)| Offer {
            name,
            label: rule.label.clone(),
            classes: Vec::new(),
            qualities: qualities(&rule.points),
        });
        let mut offers: Vec<Offer> = if self == Self::Weapons { weapons.collect() } else { items.collect() };
        offers.sort_by(|one, other| one.label.cmp(&other.label));
        offers
    }

    /// The route to each weapon or item that the vehicle has. A file may have several lists.
    pub fn fitted(self, statistics: &Record) -> Vec<Route> {
        let (list, element) = self.elements();
        let lists = statistics.own.element.named(list).enumerate();
        let within = |place, count| (0..count).map(move |index| Route::default().nth(list, place).nth(element, index));
        lists.flat_map(|(place, written)| within(place, written.named(element).count())).collect()
    }

    /// Adds `offer` in the first class or quality that it lists.
    pub fn add(self, offer: &Offer) -> Edit {
        let (list, element) = self.elements();
        let new = Route::of(list).to(element);
        Edit::All(vec![Edit::Add(Route::of(list), format!("<{element} />")), self.make(&new, offer, |_| None)])
    }

    /// Replaces the weapon or item at `route` with `offer`, keeping its class or quality if `offer` comes in that.
    pub fn swap(self, statistics: &Record, route: &Route, offer: &Offer) -> Edit {
        self.make(route, offer, |grade| statistics.value(grade))
    }

    fn make<'a>(self, route: &Route, offer: &Offer, written: impl Fn(&Route) -> Option<&'a str>) -> Edit {
        let mut edits = vec![Edit::Set(route.to(self.key()), offer.name.to_owned())];
        for (route, grades) in [(route.to("@class"), &offer.classes), (route.to("@quality"), &offer.qualities)] {
            let is_kept = written(&route).is_some_and(|old| grades.iter().any(|grade| grade.eq_ignore_ascii_case(old)));
            match grades.first() {
                _ if is_kept => {}
                Some(lowest) => edits.push(Edit::Set(route, (*lowest).to_owned())),
                None => edits.push(Edit::Remove(route)),
            }
        }
        Edit::All(edits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{data::dirtside::DIRTSIDE, model::costing::Appraisal, testing, tools::edit::dirtside::record_at};

    fn tank() -> String {
        format!(
            "<d:statistics xmlns:d='{DIRTSIDE}'><d:size>5</d:size><d:stealth>0</d:stealth><d:armour front='0'/>\
             <d:mobility type='grav'/><d:power type='fgp'/>\
             <d:weapons><d:weapon type='MDC' class='4'/></d:weapons></d:statistics>"
        )
    }

    #[test]
    fn all_that_is_offered_is_legal_as_it_is_added_and_takes_the_files_prefix() {
        let (_folder, catalogue) = testing::plugin(&[("vehicles/tank.xml", &tank().replace("class='4'", "class='1'"))]);
        let statistics = record_at(&catalogue, &catalogue.vehicles["tank"].at).unwrap();
        let table = &catalogue.choices.table;
        for kit in [Kit::Weapons, Kit::Equipment] {
            for offer in kit.offers(table) {
                let edited = statistics.edit(kit.add(&offer)).apply(statistics.own.document).unwrap();
                assert_eq!(edited.source.text.matches('<').count(), edited.source.text.matches("d:").count());
                let file = DataFile::from_xml(&edited).unwrap();
                let vehicle = &file.dirtside.vehicles[0];
                assert_eq!(vehicle.weapons.len() + vehicle.items.len(), 2);
                let findings = [file.findings.clone(), Appraisal::of(vehicle, table).findings].concat();
                assert!(findings.is_empty(), "{}: {findings:?}", offer.name);
            }
        }
    }

    #[test]
    fn a_swapped_weapon_keeps_its_class_only_where_that_is_allowed() {
        let (_folder, catalogue) = testing::plugin(&[("vehicles/tank.xml", &tank())]);
        let statistics = record_at(&catalogue, &catalogue.vehicles["tank"].at).unwrap();
        let (gun, offers) = (&Kit::Weapons.fitted(&statistics)[0], Kit::Weapons.offers(&catalogue.choices.table));
        for (name, grade) in [("HKP", "class='4'"), ("RFAC", "class='1'"), ("GMS/L", "quality='basic'")] {
            let swap = Kit::Weapons.swap(&statistics, gun, offers.iter().find(|offer| offer.name == name).unwrap());
            let edited = statistics.edit(swap).apply(statistics.own.document).unwrap();
            assert_eq!(edited.source.text, tank().replace("'MDC' class='4'", &format!("'{name}' {grade}")));
        }
    }
}
