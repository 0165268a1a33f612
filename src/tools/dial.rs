//! One number in the file of a ship or an outfit, which a sweep turns through a range without changing the file.

use crate::tools::{edit::Edit, outfits::Sheet, prelude::*};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dial {
    /// The ship or the outfit.
    pub owner: String,
    /// The path to the number from the root of the file, such as `specific/damage/physical` or `slots/weapon[2]/@x`.
    pub key: String,
    /// What the file says now.
    pub value: f64,
    file: String,
    route: Route,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DialError {
    #[error("no ship or outfit is named {}{}", quoted(.0), .1.as_ref().map(|it| format!("; {it}")).unwrap_or_default())]
    NoOwner(String, Option<String>),
    #[error("the file of {} has no number {}. It has {}", quoted(.owner), quoted(.key), .known.join(", "))]
    NoNumber { owner: String, key: String, known: Vec<String> },
    #[error("{} may be {}", quoted(.0), .1.join(" or "))]
    Ambiguous(String, Vec<String>),
    #[error("{0} cannot be written as {1}")]
    Refused(String, f64),
}

impl Dial {
    /// Every number in the file of the ship or outfit called `owner`, in the order of the file.
    pub fn all(catalogue: &Catalogue, owner: &str) -> Vec<Self> {
        let definitions = &catalogue.definitions;
        let name = definitions.ships.get(owner).map(|ship| &ship.name);
        let name = name.or(definitions.outfits.get(owner).map(|outfit| &outfit.name));
        let Some(file) = name.and_then(|name| catalogue.file(&name.at.origin().path)) else { return Vec::new() };
        let mut numbers = Vec::new();
        file.document.iter().for_each(|document| gather(&document.root, &Route::default(), "", &mut numbers));
        let file = &file.source.origin.path;
        let dial = |(key, route, value)| Self { owner: owner.to_owned(), key, value, file: file.clone(), route };
        numbers.into_iter().map(dial).collect()
    }

    /// The number of `owner` that `key` means: its path, the end of its path, or its key in an outfit's table.
    pub fn find(catalogue: &Catalogue, owner: &str, key: &str) -> Result<Self, DialError> {
        let definitions = &catalogue.definitions;
        let names = definitions.ships.keys().chain(definitions.outfits.keys()).map(String::as_str);
        let Ok(owner) = catalogue.resolve(owner).or_else(|_| catalogue.resolve_outfit(owner)) else {
            return Err(DialError::NoOwner(owner.to_owned(), did_you_mean(owner, names)));
        };
        let (all, wanted) = (Self::all(catalogue, &owner), key.trim().to_lowercase());
        let in_table =
            definitions.outfits.get(&owner).and_then(|outfit| Sheet::of(catalogue, outfit).places.remove(&*wanted));
        let is_whole = |dial: &&Self| dial.key.to_lowercase() == wanted || Some(&dial.route) == in_table.as_ref();
        let is_end = |dial: &&Self| dial.key.to_lowercase().ends_with(&format!("/{wanted}"));
        let keys = |dials: &[&Self]| Vec::from_iter(dials.iter().map(|dial| quoted(&dial.key)));
        match (all.iter().find(is_whole), &Vec::from_iter(all.iter().filter(is_end))[..]) {
            (Some(dial), _) | (None, &[dial]) => Ok(dial.clone()),
            (None, []) => {
                let known = keys(&Vec::from_iter(all.iter().filter(|dial| dial.is_plain())));
                Err(DialError::NoNumber { owner, key: key.to_owned(), known })
            }
            (None, several) => Err(DialError::Ambiguous(key.to_owned(), keys(several))),
        }
    }

    /// Whether it is an element's own text, and so no coordinate or the like.
    pub fn is_plain(&self) -> bool {
        self.route.attribute.is_none()
    }

    /// The last two parts of its key.
    pub fn short_key(&self) -> &str {
        &self.key[self.key.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1)..]
    }

    /// The path of its file, and the edit that sets it to `value`.
    pub fn edit_to(&self, value: f64) -> (String, Edit) {
        (self.file.clone(), Edit::Number(self.route.clone(), value))
    }

    fn document_at(&self, catalogue: &Catalogue, value: f64) -> Option<Arc<Document>> {
        self.edit_to(value).1.apply(catalogue.file(&self.file)?.document.as_ref()?)
    }

    /// The data as it would be with the number at `value`.
    pub fn turned_to(&self, catalogue: &Catalogue, value: f64) -> Result<Catalogue, DialError> {
        let edited = self.document_at(catalogue, value).ok_or_else(|| DialError::Refused(self.to_string(), value))?;
        let files = [(self.file.clone(), Some(edited.source.encode().into()))];
        Ok(catalogue.trying(&edited.source.origin.layer, files.into()))
    }

    /// Whether `catalogue`, in which the number is as this has it, is the `earlier` one but for that number.
    pub fn is_all_that_differs(&self, catalogue: &Catalogue, earlier: &Catalogue) -> bool {
        let text = |catalogue| self.document_at(catalogue, self.value + 1.0).map(|it| it.source.text.clone());
        !catalogue.layers.changed_since(&earlier.layers, |path| path != self.file)
            && catalogue.era() == earlier.era()
            && text(catalogue) == text(earlier)
    }
}

impl std::fmt::Display for Dial {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}", self.key, self.owner)
    }
}

/// `count` values that are evenly spaced from the first of `ends` to the second, as a file would hold them.
pub(crate) fn steps([from, to]: [f64; 2], count: usize) -> Vec<f64> {
    let at = |step: usize| from + (to - from) * step as f64 / (count.max(2) - 1) as f64;
    let mut values = Vec::from_iter((0..count).map(|step| (at(step) * 1e4).round() / 1e4));
    values.dedup();
    values
}

/// Adds each number in `element` to `numbers`, with its key and its route.
fn gather(element: &Element, route: &Route, key: &str, numbers: &mut Vec<(String, Route, f64)>) {
    let below = |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}/{name}") };
    numbers.extend(number::exact(&element.text).map(|value| (key.to_owned(), route.clone(), value)));
    for attribute in &element.attributes {
        let name = format!("@{}", attribute.name);
        numbers.extend(number::exact(&attribute.value).map(|value| (below(&name), route.to(&name), value)));
    }
    let mut counts: HashMap<String, (usize, usize)> = HashMap::new();
    element.children.iter().for_each(|child| counts.entry(child.name.to_lowercase()).or_default().0 += 1);
    for child in &element.children {
        let (count, seen) = counts.entry(child.name.to_lowercase()).or_default();
        *seen += 1;
        match count {
            1 => gather(child, &route.to(&child.name), &below(&child.name), numbers),
            _ => gather(child, &route.nth(&child.name, *seen - 1), &below(&format!("{}[{seen}]", child.name)), numbers),
        }
    }
}
