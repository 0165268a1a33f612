//! One `plugin.xml` or `plugin.toml`, whose values are read and set by key in the same way for both.

use encoding_rs::UTF_8;

use super::toml_keys;
use crate::{
    data::naev::{PLUGIN_TOML, PLUGIN_XML},
    tools::prelude::*,
};

#[derive(Clone)]
pub(crate) enum ManifestFile {
    Xml(Arc<Document>),
    Toml(Arc<Source>),
}

impl ManifestFile {
    pub fn parse(origin: Origin, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if origin.path == "plugin.xml" {
            return Ok(Self::Xml(Arc::new(Document::from_bytes(origin, bytes)?)));
        }
        let source = Source::decode(origin, bytes, UTF_8)?;
        toml_keys::parse(&source)?;
        Ok(Self::Toml(source))
    }

    pub fn source(&self) -> &Arc<Source> {
        match self {
            Self::Xml(document) => &document.source,
            Self::Toml(source) => source,
        }
    }

    /// Parses the manifest as the game would.
    pub fn read(&self, problems: &mut Vec<Diagnostic>) -> Result<Manifest, Diagnostic> {
        Manifest::parse(self.source().origin.clone(), &self.source().encode(), problems)
    }

    /// The schema's row for `key`, if this format has one.
    pub fn field(&self, key: &str) -> Option<&'static Field> {
        let rows = if matches!(self, Self::Xml(_)) { PLUGIN_XML.inside } else { PLUGIN_TOML.inside };
        rows.iter().find(|field| field.bare_name() == key)
    }

    /// Whether `key` may be set. Most versions of the game warn of a `naev_version` in `plugin.xml`, so one is never
    /// added.
    pub fn takes(&self, key: &str) -> bool {
        let is_unusual = key == "naev_version" && matches!(self, Self::Xml(_));
        self.field(key).is_some() && (!is_unusual || self.get(key).is_some())
    }

    pub fn get(&self, key: &str) -> Option<String> {
        match self {
            Self::Xml(document) if self.field(key)?.is_attribute() => Some(document.root.attribute(key)?.value.clone()),
            Self::Xml(document) => Some(document.root.child(key)?.text.clone()),
            Self::Toml(source) => toml_keys::get(source, key),
        }
    }

    /// Sets one value, adding its key if need be. Empty `text` removes the key.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), Diagnostic> {
        if self.get(key).unwrap_or_default() == text {
            return Ok(());
        }
        let source = self.source();
        let refuse = |why| Diagnostic::new(Code::UnknownValue, &source.at(0..0), format!("`{key}` must be {why}"));
        if key == "priority" && !text.is_empty() && text.parse::<i32>().is_err() {
            return Err(refuse("a whole number"));
        } else if text.contains(|c: char| c.is_control() && !c.is_whitespace()) {
            return Err(refuse("free of control characters"));
        }

        *self = match &*self {
            Self::Toml(source) => Self::Toml(source.spliced(toml_keys::set(source, key, text)?)),
            Self::Xml(document) => {
                let (root, text) = (&document.root, document.with_own_line_endings(text));
                let is_attribute = self.field(key).is_some_and(Field::is_attribute);
                let splices = match root.child(key) {
                    _ if is_attribute && text.is_empty() => document.remove_attribute(root, key),
                    _ if is_attribute => document.set_attribute(root, key, &text),
                    Some(element) if text.is_empty() => document.remove(element),
                    _ => document.put_child(root, key, &text),
                };
                Self::Xml(Arc::new(Document::parse(source.spliced(splices))?))
            }
        };
        Ok(())
    }

    /// Marks the plugin as compatible with `era`.
    pub fn claim(&mut self, era: Era) -> Result<(), Diagnostic> {
        let claims = [("compatibility", format!("^0\\.{}\\..*", era.minor())), ("naev_version", version_range(era))];
        claims.iter().try_for_each(|(key, text)| if self.takes(key) { self.set(key, text) } else { Ok(()) })
    }
}

pub(super) fn version_range(era: Era) -> String {
    format!(">=0.{}.0-0", era.minor())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, key: &str, text: &str, after: &str) {
        let path = if before.contains("<plugin") { "plugin.xml" } else { "plugin.toml" }.to_owned();
        let mut file = ManifestFile::parse(Origin { path, ..Origin::default() }, before.as_bytes()).unwrap();
        file.set(key, text).unwrap();
        assert_eq!(String::from_utf8(file.source().encode()).unwrap(), after);
        assert_eq!(file.get(key).unwrap_or_default(), text);
    }

    #[test]
    fn an_element_or_the_name_is_set_added_or_removed_in_place() {
        let xml = "<plugin name='A'>\r\n\t<author>B</author> <!--c-->\r\n</plugin>";
        check(xml, "name", "R & D", &xml.replace("'A'", "'R &amp; D'"));
        check(xml, "author", "<C>", &xml.replace(">B<", ">&lt;C&gt;<"));
        check(xml, "author", "", &xml.replace("<author>B</author>", ""));
        check(xml, "version", "2", &xml.replace("-->", "-->\r\n\t<version>2</version>"));
    }

    #[test]
    fn a_key_is_set_added_or_removed_in_place() {
        let toml = "\u{feff}# c\r\nname = 'A' # d\r\ntags = [\r\n 'x',\r\n]\r\n\r\n[source]\r\ngit = 'a://b'\r\n";
        check(toml, "name", "A", toml);
        check(toml, "name", "B", &toml.replace("'A'", "\"B\""));
        check(toml, "name", "", &toml.replace("name = 'A' # d\r\n", ""));
        check(toml, "priority", "3", &toml.replace("\n]", "\n]\r\npriority = 3"));
        check(toml, "description", "E\nF", &toml.replace("\n]", "\n]\r\ndescription = \"\"\"\r\nE\r\nF\"\"\""));
        check("", "name", "A", "name = \"A\"\n");
    }

    #[test]
    fn a_source_keeps_the_form_that_it_is_written_in() {
        for (before, after) in [
            ("source = { git = 'a://b' }", "source = { download = \"a://c.zip\" }"),
            ("source.git = 'a://b'", "source.download = \"a://c.zip\""),
            ("[source]\ngit = 'a://b'\n", "[source]\ndownload = \"a://c.zip\"\n"),
            ("source = 'local'", "source = { download = \"a://c.zip\" }"),
        ] {
            check(before, "source", "a://c.zip", after);
            check(before, "source", "", "");
        }
    }
}
