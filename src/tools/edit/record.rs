//! One ship, outfit or trail as a form sees it: what its own file says, what it inherits, and how to change either.

use super::Edit;
use crate::tools::{copied_stats, prelude::*};

/// An element, and the file that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    pub document: &'a Arc<Document>,
    pub element: &'a Element,
}

/// One definition with its ancestors. Routes given to its methods start at its own element, which need not be the root
/// of the file.
pub(crate) struct Record<'a> {
    pub own: Written<'a>,
    /// The route from the file's root to `own`.
    pub route: Route,
    /// The definitions that it inherits from, nearest first.
    ancestors: Vec<Written<'a>>,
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
        let ancestors = std::iter::successors(parent(&own), parent).take(limits::INHERITANCE).collect();
        Some(Self { own, route, ancestors })
    }

    pub fn of_ship(catalogue: &'a Catalogue, ship: &'a Ship) -> Self {
        Self::new(catalogue, &ship.document, Route::default()).expect("a file has a root")
    }

    /// The document that defines `name`, and the route to the definition.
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

    /// The element in force at `route`, which may be an ancestor's. It is `None` if the route's attribute is absent.
    pub fn find(&self, route: &Route) -> Option<Written<'a>> {
        let holder = self.holder(route)?;
        route.value(holder.element)?;
        Some(Written { element: route.element(holder.element)?, ..holder })
    }

    pub fn value(&self, route: &Route) -> Option<&'a str> {
        route.value(self.holder(route)?.element)
    }

    /// The name of the ancestor that `route` is inherited from, if it is inherited.
    pub fn inherited_from(&self, route: &Route) -> Option<&'a str> {
        let ancestor = self.holder(route).filter(|holder| !std::ptr::eq(holder.element, self.own.element))?;
        Route::of("@name").value(ancestor.element)
    }

    /// Turns an edit of this record into an edit of its file. An element that is inherited whole, such as `<slots>`, is
    /// first copied from the ancestor, since overriding it would otherwise lose its other values.
    pub fn edit(&self, mut edit: Edit) -> Edit {
        let mut edits = Vec::new();
        edit.each_route(&mut |route| {
            edits.extend(self.copy_if_inherited(route).filter(|copy| !edits.contains(copy)));
            *route = self.route.join(route);
        });
        edits.push(edit);
        Edit::All(edits)
    }

    fn copy_if_inherited(&self, route: &Route) -> Option<Edit> {
        self.inherited_from(route)?;
        let whole = self.inherited_as(route).filter(|whole| whole.steps.len() == 1 && self.own.element.is("ship"))?;
        let Written { document, element } = self.find(&whole)?;
        let xml = if element.is("stats") {
            copied_stats::copy_of(document, element)
        } else {
            document.written(element).to_owned()
        };
        Some(Edit::Provide(self.route.join(&whole), xml))
    }

    /// The thing that this record defines, if it is one that other files can name.
    pub fn thing(&self, catalogue: &Catalogue) -> Option<Thing> {
        let name = self.own.element.attribute("name")?;
        catalogue.name_at(self.path(), name.value_span.start).map(|(thing, _)| thing)
    }

    /// Whether `route` is to a ship's group that an heir either inherits or replaces, and cannot add to.
    pub fn is_taken_whole(&self, route: &Route) -> bool {
        self.own.element.is("ship")
            && route.steps.len() == 1
            && self.inherited_as(&route.to("any")).as_ref() == Some(route)
    }

    /// The ancestor that would decide the value at `route` if this record did not.
    fn next_holder(&self, route: &Route) -> Option<Written<'a>> {
        let whole = self.inherited_as(route)?;
        self.ancestors.iter().copied().find(|ancestor| whole.value(ancestor.element).is_some())
    }

    pub fn parents_value(&self, route: &Route) -> Option<&'a str> {
        route.value(self.next_holder(route)?.element)
    }

    /// The edit that makes the value at `route` an ancestor's again, and that ancestor's name. A value that is part of
    /// something inherited whole can only be set to the ancestor's.
    pub fn giving_back(&self, route: &Route) -> Option<(&'a str, Edit)> {
        let (own, theirs) = (route.value(self.own.element)?, self.parents_value(route)?);
        let edit = if self.inherited_as(route)? != *route {
            (own != theirs).then(|| Edit::Set(route.clone(), theirs.to_owned()))?
        } else {
            let group = route.up_to(1);
            let is_last = route.steps.len() == 2 && group.element(self.own.element)?.children.len() == 1;
            Edit::Remove(if is_last { group } else { route.clone() })
        };
        Some((Route::of("@name").value(self.next_holder(route)?.element)?, edit))
    }

    /// The definition that decides the value at `route`: this one or an ancestor.
    fn holder(&self, route: &Route) -> Option<Written<'a>> {
        let Some(whole) = self.inherited_as(route) else { return Some(self.own) };
        std::iter::once(&self.own).chain(&self.ancestors).copied().find(|it| whole.value(it.element).is_some())
    }

    /// The part of `route` that an heir inherits or overrides as a whole. It is `None` for what is never inherited.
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
            // A drag sends its edit again before the form has seen what the first did.
            let (edit, expected) = (record.edit(edit), HEIR.replace(old, new));
            let once = edit.apply(record.own.document).unwrap();
            assert_eq!([&once.source.text, &edit.apply(&once).unwrap().source.text], [&expected; 2]);
        }
    }

    #[test]
    fn a_trail_in_a_list_inherits_each_channel_apart() {
        let list = "<Trail_types><trail name='a'><glow r='1' g='1'/></trail>\
            <trail name='b' inherits='a'><glow r='0'/></trail></Trail_types>";
        let (_folder, catalogue) = testing::plugin(&[("trails.xml", list)]);
        let (document, route) = Record::place_of(&catalogue, Referent::Trail, "b").unwrap();
        let record = Record::new(&catalogue, document, route).unwrap();
        assert_eq!(["glow/@r", "glow/@g"].map(|path| record.value(&Route::of(path))), [Some("0"), Some("1")]);
        let edited = record.edit(Edit::Number(Route::of("glow/@g"), 0.5)).apply(document).unwrap();
        assert_eq!(edited.source.text, list.replace("r='0'", "r='0' g='0.5'"));
    }
}
