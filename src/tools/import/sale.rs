//! Putting a ship on sale wherever another is.
//!
//! A shipyard sells what its planet's `<tech>` lists, and an item there may name a further list. The plugin gets its
//! own copy of each file that lists the other ship, with one item added.

use rayon::prelude::*;

use crate::tools::prelude::*;

/// The path prefixes of the files that hold `<tech>` lists, and of those that list each system's planets.
const LISTS: [&str; 3] = ["tech", "assets/", "spob/"];
const SYSTEMS: [&str; 1] = ["ssys/"];

#[derive(Default)]
pub(super) struct Sale {
    /// Each file that needs the new item, before and after it is added.
    pub files: Vec<(Arc<Source>, Arc<Source>)>,
    /// The shipyards that will sell the ship, each as "planet (system)", sorted.
    pub shipyards: Vec<String>,
}

impl Sale {
    /// Works out how to sell the ship `name` wherever the ship `like` is sold.
    pub fn beside(layers: &Layers, like: &str, name: &str) -> Self {
        let documents = read_all(layers, &LISTS);
        let all = || documents.iter().flat_map(lists);
        // The game looks an item up as a list before it tries ships, so a ship with the name of a list cannot be sold.
        if all().any(|list| title(list) == Some(name)) {
            return Self::default();
        }
        let mut sellers = BTreeSet::from([like]);
        let sells =
            |list: &Element, sellers: &BTreeSet<&str>| list.children.iter().any(|item| sellers.contains(&*item.text));
        while let Some(list) =
            all().filter(|list| sells(list, &sellers)).filter_map(title).find(|list| !sellers.contains(list))
        {
            sellers.insert(list);
        }
        let is_shipyard = |planet: &&Element| {
            Route::of("general/services/shipyard").element(planet).is_some()
                && planet.child("tech").is_some_and(|list| sells(list, &sellers))
        };
        let planets: BTreeSet<&str> =
            documents.iter().map(|file| &file.root).filter(is_shipyard).filter_map(title).collect();
        let mut shipyards = Vec::new();
        for system in read_all(layers, &SYSTEMS) {
            let system = &system.root;
            let members =
                ["assets", "spobs"].iter().filter_map(|name| system.child(name)).flat_map(|list| &list.children);
            let members = members.filter(|planet| planets.contains(&*planet.text));
            shipyards.extend(members.map(|planet| format!("{} ({})", planet.text, title(system).unwrap_or("?"))));
        }
        shipyards.sort();
        Self { files: documents.iter().filter_map(|file| with_item(file, like, name)).collect(), shipyards }
    }
}

/// Parses the XML files whose paths have one of these prefixes. Unreadable ones are skipped, as the game skips them.
fn read_all(layers: &Layers, starts: &[&str]) -> Vec<Document> {
    let paths: Vec<&str> =
        starts.iter().flat_map(|start| layers.list(start)).filter(|path| path.ends_with(".xml")).collect();
    let read = |path| {
        let (origin, bytes) = layers.read(path, limits::TEXT_BYTES).ok()?;
        Document::from_bytes(origin, &bytes).ok()
    };
    paths.into_par_iter().filter_map(read).collect()
}

fn lists(file: &Document) -> impl Iterator<Item = &Element> {
    [&file.root].into_iter().chain(&file.root.children).filter(|element| element.is("tech"))
}

fn title(element: &Element) -> Option<&str> {
    Some(&element.attribute("name")?.value)
}

/// The file before and after adding `name` to each list that has `like`. The new item copies that one's attributes.
fn with_item(file: &Document, like: &str, name: &str) -> Option<(Arc<Source>, Arc<Source>)> {
    let add = |list: &Element| {
        let item = |text: &str| list.children.iter().find(|item| item.text == text);
        let item = item(like).filter(|_| item(name).is_none())?;
        Some(file.insert_after(item, &file.written_with(item, file.set_text(item, name))))
    };
    let splices: Vec<_> = lists(file).filter_map(add).flatten().collect();

    (!splices.is_empty()).then(|| (file.source.clone(), file.source.spliced(splices)))
}
