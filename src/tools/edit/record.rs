//! One ship, outfit or trail as a form sees it: what its own file says, what it inherits, and how to change either.

use std::sync::Arc;

use super::Edit;
use crate::{
    base::{
        limits,
        xml::{Document, Element, Route},
    },
    data::{
        catalogue::Catalogue,
        naev::{Referent, Ship},
    },
};

/// An element, and the file that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    pub document: &'a Arc<Document>,
    pub element: &'a Element,
}

/// Every route that it takes starts at its own element, which need not be its file's root.
pub(crate) struct Record<'a> {
    pub own: Written<'a>,
    /// The way to `own` in its file.
    pub route: Route,
    /// What it inherits from, nearest first.
    elders: Vec<Written<'a>>,
}

impl<'a> Record<'a> {
    /// The element at `route` in `document`, with what it inherits in `catalogue`.
    pub fn new(catalogue: &'a Catalogue, document: &'a Arc<Document>, route: Route) -> Option<Self> {
        let own = Written { document, element: route.element(&document.root)? };
        let parent = |heir: &Written<'a>| {
            let referent = if heir.element.is("ship") { Referent::Ship } else { Referent::Trail };
            let (document, route) = Self::place_of(catalogue, referent, &heir.element.attribute("inherits")?.value)?;
            Some(Written { document, element: route.element(&document.root)? })
        };
        let elders = std::iter::successors(parent(&own), parent).take(limits::INHERITANCE).collect();
        Some(Self { own, route, elders })
    }

    pub fn of_ship(catalogue: &'a Catalogue, ship: &'a Ship) -> Self {
        Self::new(catalogue, &ship.document, Route::default()).expect("a file has a root")
    }

    /// The file that defines `name`, and the way to it there.
    pub fn place_of(catalogue: &'a Catalogue, referent: Referent, name: &str) -> Option<(&'a Arc<Document>, Route)> {
        let at = catalogue.place_of(referent, name)?;
        let document = catalogue.file(&at.origin().path)?.document.as_ref()?;
        Some((document, Route::holding(&document.root, at.span.start, 1)))
    }

    pub fn name(&self) -> &'a str {
        Route::of("@name").value(self.own.element).unwrap_or_default()
    }

    /// Its file's path in the layers.
    pub fn path(&self) -> &'a str {
        &self.own.document.source.origin.path
    }

    /// The element that is in force at `route`, if it has the route's attribute. It may be an elder's.
    pub fn find(&self, route: &Route) -> Option<Written<'a>> {
        let holder = self.holder(route)?;
        route.value(holder.element)?;
        Some(Written { element: route.element(holder.element)?, ..holder })
    }

    pub fn value(&self, route: &Route) -> Option<&'a str> {
        route.value(self.holder(route)?.element)
    }

    /// The name of the elder that `route` is inherited from, if it is.
    pub fn inherited_from(&self, route: &Route) -> Option<&'a str> {
        let elder = self.holder(route).filter(|holder| !std::ptr::eq(holder.element, self.own.element))?;
        Route::of("@name").value(elder.element)
    }

    /// `edit` as an edit of its file. What is inherited whole is first copied from the elder, so that the rest of it stays.
    pub fn edit(&self, mut edit: Edit) -> Edit {
        let mut edits = Vec::new();
        edit.each_route(&mut |route| {
            edits.extend(self.adoption(route).filter(|copy| !edits.contains(copy)));
            *route = self.route.join(route);
        });
        edits.push(edit);
        Edit::All(edits)
    }

    fn adoption(&self, route: &Route) -> Option<Edit> {
        self.inherited_from(route)?;
        let whole = self.inherited_as(route).filter(|whole| whole.steps.len() == 1 && self.own.element.is("ship"))?;
        let Written { document, element } = self.find(&whole)?;
        Some(Edit::Add(self.route.clone(), document.written(element).to_owned()))
    }

    /// This record or the elder that decides what is at `route`.
    fn holder(&self, route: &Route) -> Option<Written<'a>> {
        let Some(whole) = self.inherited_as(route) else { return Some(self.own) };
        std::iter::once(&self.own).chain(&self.elders).copied().find(|it| whole.value(it.element).is_some())
    }

    /// The piece around `route` that an heir either inherits or replaces, unless it is never inherited.
    fn inherited_as(&self, route: &Route) -> Option<Route> {
        match route.steps.first()?.name.as_str() {
            "trail_generator" => None,
            "movement" | "health" | "characteristics" | "flags" => Some(route.up_to(2)),
            _ if self.own.element.is("ship") => Some(route.up_to(1)),
            _ => Some(route.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    const PARENT: &str = "<ship name='P'><GFX sx='6'>p</GFX><health><armour>9</armour><shield>8</shield></health>\
        <slots><utility size='small'/><utility size='large'/></slots><trail_generator/></ship>";
    const HEIR: &str = "<ship name='H' inherits='P'><health><armour>1</armour></health></ship>";

    #[test]
    fn an_heir_reads_through_to_its_parent_and_copies_only_what_is_inherited_whole() {
        let (_folder, catalogue) = testing::plugin(&[("ships/p.xml", PARENT), ("ships/h.xml", HEIR)]);
        let record = Record::of_ship(&catalogue, &catalogue.definitions.ships["H"]);
        let read = |path| (record.value(&Route::of(path)), record.inherited_from(&Route::of(path)));
        assert_eq!(read("health/armour"), (Some("1"), None));
        assert_eq!(read("health/shield"), (Some("8"), Some("P")));
        assert_eq!(read("gfx/@sx"), (Some("6"), Some("P")));
        assert_eq!(read("trail_generator"), (None, None));

        let fit = |index| Edit::Set(Route::of("slots").nth("utility", index), "X".to_owned());
        for (edit, old, new) in [
            (Edit::Number(Route::of("health/shield"), 2.0), "</health>", "<shield>2</shield></health>"),
            (Edit::Number(Route::of("gfx/@sy"), 4.0), "</ship>", "<GFX sx='6' sy='4'>p</GFX></ship>"),
            (
                Edit::All(vec![fit(0), fit(1)]),
                "</ship>",
                "<slots><utility size='small'>X</utility><utility size='large'>X</utility></slots></ship>",
            ),
        ] {
            assert_eq!(record.edit(edit).apply(record.own.document).unwrap().source.text, HEIR.replace(old, new));
        }
    }

    #[test]
    fn a_trail_in_a_list_inherits_each_channel_apart() {
        let list = "<Trail_types><trail name='a'><glow r='1' g='1'/></trail><trail name='b' inherits='a'><glow r='0'/></trail></Trail_types>";
        let (_folder, catalogue) = testing::plugin(&[("trails.xml", list)]);
        let (document, route) = Record::place_of(&catalogue, Referent::Trail, "b").unwrap();
        let record = Record::new(&catalogue, document, route).unwrap();
        assert_eq!(["glow/@r", "glow/@g"].map(|path| record.value(&Route::of(path))), [Some("0"), Some("1")]);
        let edited = record.edit(Edit::Number(Route::of("glow/@g"), 0.5)).apply(document).unwrap();
        assert_eq!(edited.source.text, list.replace("r='0'", "r='0' g='0.5'"));
    }
}
