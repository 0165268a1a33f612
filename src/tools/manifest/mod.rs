//! Writing `plugin.xml` and `plugin.toml`: a new one, or one value in place with every other byte left as it was.

mod file;
mod new;
mod toml_keys;

pub(crate) use file::ManifestFile;

use crate::tools::prelude::*;

/// The manifests in one plugin's folder, `plugin.toml` first, with any edits that are not yet written.
#[derive(Clone)]
pub(crate) struct Manifests(Vec<Entry>);

#[derive(Clone)]
struct Entry {
    /// The file as it was read, or `None` for a new manifest.
    on_disk: Option<Arc<Source>>,
    file: ManifestFile,
}

impl Manifests {
    /// Reads the manifests in `folder`. If it has none, this makes new ones that are named after the folder.
    pub fn read_or_new(folder: &Path, era: Era) -> Result<Self, Diagnostic> {
        if Manifest::is_in(folder) {
            return read_each(folder).collect::<Result<_, _>>().map(Self);
        }
        Self::new(folder, &folder.file_name().unwrap_or_default().to_string_lossy(), era)
    }

    fn new(folder: &Path, name: &str, era: Era) -> Result<Self, Diagnostic> {
        let xml = ManifestFile::new_xml(origin_in(folder, "plugin.xml"), name, era)?;
        let toml = (era >= Era::V0_13).then(|| ManifestFile::new_toml(origin_in(folder, "plugin.toml"), &xml, era));
        Ok(Self(toml.into_iter().chain([xml]).map(|file| Entry { on_disk: None, file }).collect()))
    }

    fn files(&self) -> impl Iterator<Item = &ManifestFile> {
        self.0.iter().map(|entry| &entry.file)
    }

    /// The value of `key` in the first manifest that has it.
    pub fn get(&self, key: &str) -> Option<String> {
        self.files().find_map(|file| file.get(key))
    }

    /// Sets `key` in each manifest whose format allows it.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), Diagnostic> {
        let files = self.0.iter_mut().map(|entry| &mut entry.file);
        files.filter(|file| file.takes(key)).try_for_each(|file| file.set(key, text))
    }

    /// The schema's row for `key`, if any of the manifests allows it.
    pub fn field(&self, key: &str) -> Option<&'static Field> {
        self.files().find_map(|file| file.field(key).filter(|_| file.takes(key)))
    }

    /// The problems that the game would find in the manifests.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for file in self.files() {
            let fatal = file.read(&mut problems).err();
            problems.extend(fatal);
        }
        problems
    }

    /// Adds the edited manifests to `change`, as files in `folder`.
    pub fn add_to(&self, change: &mut Change, folder: &Path) {
        for Entry { on_disk, file } in &self.0 {
            let new = file.source();
            match on_disk {
                Some(old) => change.rewrite(folder, &new.origin.path, old, new),
                None => change.create(folder, &new.origin.path, new.encode()),
            }
        }
    }

    /// Whether any manifest is new or edited.
    pub fn have_changes(&self) -> bool {
        self.0.iter().any(|entry| entry.on_disk.as_ref().is_none_or(|old| old.text != entry.file.source().text))
    }
}

fn origin_in(folder: &Path, name: &str) -> Origin {
    Origin { path: name.to_owned(), ..Origin::on_disk(&folder.join(name)) }
}

fn read_each(folder: &Path) -> impl Iterator<Item = Result<Entry, Diagnostic>> {
    Manifest::FILES.into_iter().filter(|name| folder.join(name).exists()).map(|name| {
        let origin = origin_in(folder, name);
        let bytes = storage::read(&folder.join(name), limits::TEXT_BYTES)
            .map_err(|error| storage::unreadable(&origin, &error))?;
        let file = ManifestFile::parse(origin, &bytes)?;
        Ok(Entry { on_disk: Some(file.source().clone()), file })
    })
}

/// Adds to `change` the manifests that `era` and earlier games read, unless `plugin` has one or is a game's own folder.
pub(crate) fn provide_manifests(
    change: &mut Change,
    layers: &Layers,
    plugin: &Path,
    name: &str,
    era: Era,
    priority: i64,
) -> io::Result<()> {
    let is_game = layers.games().any(|layer| layer.place == storage::resolved(plugin));
    if !Manifest::is_in(plugin) && !is_game {
        let mut manifests = Manifests::new(plugin, name, era).map_err(io::Error::other)?;
        manifests.set("priority", &priority.to_string()).map_err(io::Error::other)?;
        manifests.add_to(change, plugin);
    }
    Ok(())
}

/// Lowers the `priority` to `highest` in each manifest of `plugin` where it is higher. An unreadable one is left alone.
pub(crate) fn lower_priority(change: &mut Change, plugin: &Path, highest: i64) -> io::Result<()> {
    let is_higher = |entry: &Entry| entry.file.read(&mut Vec::new()).is_ok_and(|read| read.priority > highest);
    let mut manifests = Manifests(read_each(plugin).flatten().filter(is_higher).collect());
    manifests.set("priority", &highest.to_string()).map_err(io::Error::other)?;
    manifests.add_to(change, plugin);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn lowering_a_priority_changes_that_value_alone_and_never_raises_it() {
        for (name, before, after) in [
            (
                "plugin.xml",
                "<plugin name='A'><priority> 1 </priority><!--c--></plugin>",
                "<plugin name='A'><priority> -1 </priority><!--c--></plugin>",
            ),
            ("plugin.toml", "name = 'A'\npriority = 4 # c\n", "name = 'A'\npriority = -1 # c\n"),
            ("plugin.toml", "name = 'A'\n", "name = 'A'\npriority = -1\n"),
            ("plugin.toml", "name = 'A'\npriority = -7", "name = 'A'\npriority = -7"),
            ("plugin.toml", "name = ", "name = "),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(name);
            fs::write(&path, before).unwrap();
            let mut change = Change::default();
            lower_priority(&mut change, folder.path(), -1).unwrap();
            change.write(&mut Layers::built_in()).unwrap();
            assert_eq!(fs::read_to_string(path).unwrap(), after);
        }
    }

    #[test]
    fn new_manifests_are_sound_whatever_the_name_and_claim_their_era() {
        for name in ["Fish & \"Chips\"", "Ωμέγα", "ERRORS of a name that is far too long for an identifier"] {
            let folder = tempfile::tempdir().unwrap();
            let (mut change, mut layers) = (Change::default(), Layers::built_in());
            provide_manifests(&mut change, &layers, folder.path(), name, Era::V0_13, 2).unwrap();
            change.write(&mut layers).unwrap();
            let manifests = Manifests::read_or_new(folder.path(), Era::V0_8).unwrap();
            assert_eq!(manifests.files().count(), 2);
            for file in manifests.files() {
                let mut problems = Vec::new();
                let read = file.read(&mut problems).unwrap();
                assert!(problems.is_empty(), "{problems:?}");
                assert_eq!((read.name.as_str(), read.priority), (name, 2));
                assert_eq!([12, 13].map(|minor| read.supports(minor)), [Some(false), Some(true)]);
            }
        }
    }
}
