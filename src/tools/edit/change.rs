//! The edits that can be made to any XML file.

use regex::Regex;

use crate::tools::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    /// Writes an attribute, or an element's text. Any element on the way that is absent is made.
    Set(Route, String),
    /// Writes a number, unless the file already has that value in some spelling.
    Number(Route, f64),
    /// Adds this XML inside an element, after the last child of the same name.
    Add(Route, String),
    /// Adds this XML as the element at the route, unless there is one. A form may ask twice before it sees the first.
    Provide(Route, String),
    /// Adds a copy of an element, after the last of the same name.
    Copy(Route),
    Remove(Route),
    /// Several edits in order, as a single step of the history.
    All(Vec<Self>),
}

impl Edit {
    /// Whether this edit sets the same value as `earlier`, as each move of a drag does. Such edits are undone together.
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        self.last_set().is_some_and(|route| earlier.last_set().is_some_and(|other| other.steps == route.steps))
    }

    pub(super) fn each_route(&mut self, visit: &mut impl FnMut(&mut Route)) {
        match self {
            Self::Set(route, _) | Self::Number(route, _) | Self::Add(route, _) => visit(route),
            Self::Provide(route, _) | Self::Copy(route) | Self::Remove(route) => visit(route),
            Self::All(edits) => edits.iter_mut().for_each(|edit| edit.each_route(visit)),
        }
    }

    /// The slot that this edit removes, if any.
    pub fn removed_slot(&self) -> Option<SlotId> {
        match self {
            Self::Remove(route) if route.attribute.is_none() => SlotId::at(route),
            Self::All(edits) => edits.iter().find_map(Self::removed_slot),
            _ => None,
        }
    }

    /// The route to the last value that this edit sets.
    fn last_set(&self) -> Option<&Route> {
        match self {
            Self::Set(route, _) | Self::Number(route, _) => Some(route),
            Self::All(edits) => edits.last()?.last_set(),
            _ => None,
        }
    }

    /// The document after this edit. It is `None` if the edit's target is absent, or the result is not valid XML.
    pub fn apply(&self, document: &Arc<Document>) -> Option<Arc<Document>> {
        let root = &document.root;
        match self {
            Self::Set(route, text) => set(&create_missing(document, route)?, route, text),
            Self::Number(_, value) if !(..=limits::NUMBER).contains(&value.abs()) => None,
            Self::Number(route, value) if route.value(root).is_some_and(|text| text.parse() == Ok(*value)) => {
                Some(document.clone())
            }
            Self::Number(route, value) => Self::Set(route.clone(), rounded(*value, 4)).apply(document),
            Self::Add(route, xml) => add_new(&create_missing(document, route)?, route, xml),
            Self::Provide(route, _) if route.element(root).is_some() => Some(document.clone()),
            Self::Provide(route, xml) => add_new(document, &route.up_to(route.steps.len().checked_sub(1)?), xml),
            Self::Copy(route) => {
                add(document, &route.up_to(route.steps.len().checked_sub(1)?), document.written(route.element(root)?))
            }
            Self::Remove(route) => {
                let element = route.element(root)?;
                match &route.attribute {
                    Some(name) => reread(document, document.remove_attribute(element, name)),
                    None => reread(document, document.remove(element)),
                }
            }
            Self::All(edits) => edits.iter().try_fold(document.clone(), |document, edit| edit.apply(&document)),
        }
    }
}

/// Adds any element along `route` that is missing. It fails if a missing one is named by an index.
fn create_missing(document: &Arc<Document>, route: &Route) -> Option<Arc<Document>> {
    route.steps.iter().enumerate().try_fold(document.clone(), |document, (depth, step)| {
        match (route.up_to(depth + 1).element(&document.root), step.index) {
            (Some(_), _) => Some(document),
            (None, None) => add_new(&document, &route.up_to(depth), &text_element(&step.name, "")),
            (None, Some(_)) => None,
        }
    })
}

fn set(document: &Arc<Document>, route: &Route, text: &str) -> Option<Arc<Document>> {
    let element = route.element(&document.root)?;
    // XML cannot hold control characters other than line breaks and tabs.
    let text = text.trim().replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "");
    match &route.attribute {
        Some(name) => reread(document, document.set_attribute(element, name, &text)),
        None => reread(document, document.set_text(element, &text)),
    }
}

/// Adds `xml` with its parent's namespace prefix on each tag, unless it declares a namespace itself.
fn add_new(document: &Arc<Document>, route: &Route, xml: &str) -> Option<Arc<Document>> {
    let parent = &document.source.text[route.element(&document.root)?.name_span.clone()];
    let Some((prefix, _)) = parent.split_once(':').filter(|_| !xml.contains("xmlns")) else {
        return add(document, route, xml);
    };
    let bare_tags = Regex::new(r"(</?)([\w.-]+[\s/>])").expect("the pattern is valid");
    add(document, route, &bare_tags.replace_all(xml, format!("${{1}}{prefix}:$2")))
}

fn add(document: &Arc<Document>, route: &Route, xml: &str) -> Option<Arc<Document>> {
    let parent = route.element(&document.root)?;
    let name = xml.trim_start_matches('<').split(|it: char| it.is_whitespace() || matches!(it, '/' | '>')).next()?;
    let xml = document.with_own_line_endings(xml);
    let splices = match parent.child(name.rsplit(':').next()?) {
        Some(last) => document.insert_after(last, &xml),
        None => document.append(parent, &xml),
    };
    reread(document, splices)
}

fn reread(document: &Arc<Document>, splices: Vec<Splice>) -> Option<Arc<Document>> {
    Document::parse(document.source.spliced(splices)).ok().map(Arc::new)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub const SHIP: &str = "<ship name='A'>\r\n\t<slots>\r\n\t\t<weapon name='n' x='+7' y='3'>Gun</weapon> <!--nose-->\
        \r\n\t\t<utility/>\r\n\t</slots>\r\n</ship>";

    pub fn read(text: &str) -> Arc<Document> {
        Arc::new(Document::from_bytes(Origin::default(), text.as_bytes()).unwrap())
    }

    #[track_caller]
    pub fn check(edit: &Edit, old: &str, new: &str) {
        assert_eq!(edit.apply(&read(SHIP)).unwrap().source.text, SHIP.replacen(old, new, 1));
    }

    #[test]
    fn a_new_group_is_laid_out_like_the_rest() {
        let added = "</slots>\r\n\t<stats>\r\n\t\t<turn_mod>5</turn_mod>\r\n\t</stats>";
        check(&Edit::Number(Route::of("stats/turn_mod"), 5.0), "</slots>", added);
    }

    #[test]
    fn text_is_escaped_and_takes_the_files_line_endings() {
        let edit = Edit::Set(Route::of("slots/utility"), " S&K\u{7}\n<2> ".to_owned());
        check(&edit, "<utility/>", "<utility>S&amp;K\r\n&lt;2&gt;</utility>");
    }

    #[test]
    fn a_number_that_is_already_there_keeps_its_spelling() {
        check(&Edit::Number(Route::of("slots/weapon/@x"), 7.0), "", "");
    }

    #[test]
    fn what_is_not_a_number_or_not_there_is_never_written() {
        let absent = Edit::Set(Route::of("slots").nth("weapon", 1), "Gun".to_owned());
        let numbers = [f64::NAN, f64::INFINITY, 1e300].map(|bad| Edit::Number(Route::of("price"), bad));
        for edit in numbers.into_iter().chain([absent, Edit::Remove(Route::of("")), Edit::Copy(Route::of(""))]) {
            assert!(edit.apply(&read(SHIP)).is_none(), "{edit:?}");
        }
    }
}
