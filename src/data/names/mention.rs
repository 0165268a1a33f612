//! One place where a name is written, and how to write another name there.

use std::fmt;

use quick_xml::escape::{escape, partial_escape};

use crate::{
    base::xml::edit::rewrite,
    data::{naev::Eras, prelude::*},
};

/// Something that has a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Thing {
    pub kind: Referent,
    pub name: String,
}

impl Thing {
    pub fn new(kind: Referent, name: &str) -> Self {
        Self { kind, name: name.to_owned() }
    }
}

/// Such as "the ship `Kite`".
impl fmt::Display for Thing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {}", self.kind.noun(), quoted(&self.name))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub referent: Referent,
    pub name: At<String>,
    pub quoting: Quoting,
    /// The element, attribute, key or call that takes the name.
    pub role: &'static str,
    pub demand: Demand,
    /// The eras in which the game reads it so.
    pub eras: Eras,
    /// The thing in whose definition it lies.
    pub owner: Option<Arc<Thing>>,
}

/// What the game does if nothing has the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Demand {
    /// It goes without something, or a script fails.
    Needed,
    /// It logs a warning, and the script goes on.
    Wanted,
    /// Nothing, since the script only asks, or may have made such a thing itself.
    Asked,
}

/// How a name is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quoting {
    /// As the text of an element or the value of an attribute.
    Xml,
    /// Between two of this `quote` in Lua, which is `]` for long brackets.
    Lua { quote: char, within: Within },
    /// As a string or a key of TOML or JSON, whose quotes are part of the span.
    Json,
    /// Not at all: it is the default of an empty element, or a vehicle's file name.
    Implied,
}

/// What holds a piece of Lua.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Within {
    File,
    Element,
    Attribute,
    Cdata,
}

impl Mention {
    /// The role of a string in Lua that no known call takes, and that is the name of only one thing.
    pub const GUESSED: &str = "a string";

    /// A mention that every era needs.
    pub fn new(referent: Referent, name: At<String>, quoting: Quoting, role: &'static str) -> Self {
        Self { referent, name, quoting, role, demand: Demand::Needed, eras: Eras::ALL, owner: None }
    }

    pub fn in_toml(referent: Referent, name: toml::Spanned<String>, source: &Arc<Source>, role: &'static str) -> Self {
        Self::new(referent, At { at: source.at(name.span()), value: name.into_inner() }, Quoting::Json, role)
    }

    pub fn origin(&self) -> &Origin {
        self.name.at.origin()
    }

    /// A key that sorts mentions by file and position.
    pub fn place(&self) -> (&str, usize) {
        (&self.origin().display, self.name.at.span.start)
    }

    pub fn is_in_lua(&self) -> bool {
        matches!(self.quoting, Quoting::Lua { .. })
    }

    /// What uses the name, such as "ship Kite", or else the file.
    pub fn user(&self) -> String {
        let of_file = || if self.origin().path.is_empty() { self.role.to_owned() } else { self.origin().path.clone() };
        self.owner.as_ref().map_or_else(of_file, |owner| format!("{} {}", owner.kind.noun(), owner.name))
    }

    /// The splices that write `name` here. There are none if it cannot be written safely.
    pub fn rewrite(&self, name: &str) -> Vec<Splice> {
        let at = &self.name.at;
        let text = match self.quoting {
            Quoting::Xml if at.text().contains("<![CDATA[") && !at.text().contains("<!--") => {
                Some(partial_escape(name).into_owned())
            }
            Quoting::Xml => return rewrite(at, name),
            Quoting::Lua { quote, within } => in_lua(name, quote, within),
            Quoting::Json if at.text().starts_with('\'') && !name.contains('\'') => Some(format!("'{name}'")),
            // JSON's escapes are also TOML's.
            Quoting::Json => serde_json::to_string(name).ok(),
            Quoting::Implied => None,
        };
        Vec::from_iter(text.map(|text| Splice::new(at.span.clone(), text)))
    }
}

fn in_lua(name: &str, quote: char, within: Within) -> Option<String> {
    let code = match quote {
        ']' if name.contains(']') => return None,
        ']' => name.to_owned(),
        _ => name.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")),
    };
    match within {
        Within::File => Some(code),
        // This would end a CDATA section, or the comment that holds a mission's header.
        _ if code.contains("]]") => None,
        Within::Cdata => Some(code),
        Within::Element => Some(partial_escape(code).into_owned()),
        Within::Attribute => Some(escape(code).into_owned()),
    }
}
