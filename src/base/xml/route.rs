//! Routes: paths from a file's root to one element or attribute. Unlike a span, a route still holds after an edit.

use std::fmt;

use super::Element;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    pub steps: Vec<Step>,
    /// An attribute of the element that the steps lead to. With none, the route is to that element and its text.
    pub attribute: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub name: String,
    /// The element's place among the children of this name. `None` means the last, which is the one that the game
    /// keeps.
    pub index: Option<usize>,
}

impl Route {
    /// Reads a route such as `general/mass` or `class/@display`. The empty one is to the root.
    pub fn of(path: &str) -> Self {
        path.split('/').filter(|name| !name.is_empty()).fold(Self::default(), |route, name| route.to(name))
    }

    /// The route to the element inside `root` that is `depth` levels down and holds the byte at `offset`.
    pub fn holding(root: &Element, offset: usize, depth: usize) -> Self {
        let (mut route, mut parent) = (Self::default(), root);
        for _ in 0..depth {
            let Some(place) = parent.children.iter().position(|child| child.span.contains(&offset)) else { break };
            let child = &parent.children[place];
            route = route.nth(&child.name, parent.children[..place].iter().filter(|it| it.is(&child.name)).count());
            parent = child;
        }
        route
    }

    /// This route continued to a child, or to an attribute if `name` starts with `@`.
    pub fn to(&self, name: &str) -> Self {
        let mut route = self.clone();
        match name.strip_prefix('@') {
            Some(attribute) => route.attribute = Some(attribute.to_owned()),
            None => route.steps.push(Step { name: name.to_owned(), index: None }),
        }
        route
    }

    /// This route continued to one of several children of one name.
    pub fn nth(&self, name: &str, index: usize) -> Self {
        let mut route = self.clone();
        route.steps.push(Step { name: name.to_owned(), index: Some(index) });
        route
    }

    /// This route followed by `rest`.
    pub fn join(&self, rest: &Self) -> Self {
        Self { steps: [&self.steps[..], &rest.steps].concat(), attribute: rest.attribute.clone() }
    }

    /// The route to the element that is `depth` steps along this one.
    pub fn up_to(&self, depth: usize) -> Self {
        Self { steps: self.steps.iter().take(depth).cloned().collect(), attribute: None }
    }

    /// The element that the route leads to, or that has the route's attribute.
    pub fn element<'a>(&self, root: &'a Element) -> Option<&'a Element> {
        self.steps.iter().try_fold(root, |parent, step| match step.index {
            Some(index) => parent.named(&step.name).nth(index),
            None => parent.child(&step.name),
        })
    }

    pub fn value<'a>(&self, root: &'a Element) -> Option<&'a str> {
        let element = self.element(root)?;
        Some(match &self.attribute {
            Some(name) => &element.attribute(name)?.value,
            None => &element.text,
        })
    }
}

/// Shows a route for people, such as `slots › weapon 2 › x`.
impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.steps.iter().map(|step| match step.index {
            Some(index) => format!("{} {}", step.name, index + 1),
            None => step.name.clone(),
        });
        f.write_str(&steps.chain(self.attribute.clone()).collect::<Vec<_>>().join(" › "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{diagnostic::Origin, xml::Document};

    #[test]
    fn a_route_finds_the_last_of_a_name_unless_it_counts() {
        let text = "<a><B><c x='1'/><d/><c x='2'>t</c></B></a>";
        let root = &Document::from_bytes(Origin::default(), text.as_bytes()).unwrap().root;
        assert_eq!(Route::of("b/c/@x").value(root), Some("2"));
        assert_eq!(Route::of("b").nth("c", 0).to("@x").value(root), Some("1"));
        assert_eq!(Route::of("b/d/@x").value(root), None);
        let found = Route::holding(root, text.find(">t").unwrap(), 9);
        assert_eq!((found.to_string().as_str(), found.value(root)), ("B 1 › c 2", Some("t")));
    }
}
