//! Puts a ship or an outfit on sale wherever another is.
//!
//! A plugin's copy of one of the game's lists would hide every other plugin's. So the item is added by a unidiff, which
//! an event applies whenever a game is loaded. Only a list that is already the plugin's own is edited.

use quick_xml::escape::escape;

use super::{home::free_path, manifest::provide_manifests};
use crate::{
    data::{
        naev::universe,
        names::{Chart, Listing, Timing},
    },
    tools::prelude::*,
};

pub(crate) struct Sale<'a> {
    pub catalogue: &'a Catalogue,
    /// What is to be sold, which need not exist yet.
    pub thing: Thing,
    /// The ship or outfit that it is to be sold beside.
    pub like: &'a str,
    pub plugin: &'a Path,
}

/// Why something was not put on sale.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unsold {
    #[error("a list would take {} for the {} of that name, so it cannot be sold", quoted(.0), .1.noun())]
    Namesake(String, Referent),
    #[error("this data does not sell the {0} from the start of a game")]
    LikeIsNot(String),
    #[error("the {0} is already on sale wherever the {1} is")]
    Already(String, String),
    #[error("the {} is sold only at single places, to which a unidiff for {} cannot add", .0, .1.game())]
    OnlyAtPlaces(String, Era),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Sale<'_> {
    /// The change that does nothing else, and a sentence on where the thing will be sold.
    pub fn plan(&self) -> Result<(Change, String), Unsold> {
        let mut change = Change::new(format!("Put the {} on sale", self.thing.name));
        let report = self.add_to(&mut change)?;
        provide_manifests(
            &mut change,
            &self.catalogue.layers,
            self.plugin,
            &self.thing.name,
            self.era(),
            DEFAULT_PRIORITY,
        )?;
        Ok((change, report))
    }

    fn origin_of_like(&self) -> Origin {
        self.catalogue.place_of(self.thing.kind, self.like).map(|at| at.origin().clone()).unwrap_or_default()
    }

    fn era(&self) -> Era {
        self.catalogue.era_of(&self.origin_of_like())
    }

    /// Adds the files to `change`, and returns a sentence on where the thing will be sold.
    pub fn add_to(&self, change: &mut Change) -> Result<String, Unsold> {
        // The plugin's own lists are edited even if another plugin hides them.
        let mut layers = self.catalogue.layers.clone();
        let own = layers.uncover(&storage::resolved(self.plugin));
        let catalogue = &self.catalogue.following(layers);
        let (shops, name, like) = (catalogue.shops(), &self.thing.name, self.like.to_owned());
        // The game tries an item as a list, then as an outfit, and only then as a ship.
        match catalogue.goods_named(name) {
            Some(kind @ (Referent::List | Referent::Outfit)) if kind != self.thing.kind => {
                return Err(Unsold::Namesake(name.clone(), kind));
            }
            _ => {}
        }

        let is_own = |listing: &Listing| Some(listing.at.origin().layer_index) == own;
        let timing = |listing: &Listing| listing.unidiff.as_ref().map_or(Timing::OnLoading, |it| shops.timing_of(it));
        let is_usable = |listing: &&Listing| match is_own(listing) {
            true => timing(listing) != Timing::Never,
            false => timing(listing) == Timing::OnLoading && self.is_for_every_player(catalogue, &listing.holder),
        };
        let mut usable = Vec::from_iter(shops.listings_of(&like).iter().filter(is_usable).cloned());
        if usable.is_empty() {
            return Err(Unsold::LikeIsNot(like));
        }
        usable.retain(|listing| is_own(listing) || self.hunk(&listing.holder).is_some());
        let known = shops.listings_of(name).iter().filter(|listing| timing(listing) == Timing::OnLoading);
        let mut holders: HashSet<&Thing> = known.map(|listing| &listing.holder).collect();
        let (in_own, in_others): (Vec<_>, Vec<_>) =
            usable.iter().filter(|it| holders.insert(&it.holder)).partition(|it| is_own(it));
        if usable.is_empty() {
            return Err(Unsold::OnlyAtPlaces(like, self.era()));
        } else if in_own.is_empty() && in_others.is_empty() {
            return Err(Unsold::Already(name.clone(), like));
        }

        let mut edits: BTreeMap<String, Vec<Splice>> = BTreeMap::new();
        for Listing { at, .. } in in_own {
            edits.entry(at.origin().path.clone()).or_default().extend(self.beside(catalogue, at).unwrap_or_default());
        }
        let holders = BTreeSet::from_iter(in_others.iter().map(|listing| &listing.holder));
        let unidiffs = catalogue.chart(Chart::Unidiffs, |origin| Some(origin.layer_index) == own);
        let is_applied = |name: &str| shops.timing_of(name) == Timing::OnLoading;
        match unidiffs
            .iter()
            .filter(|file| file.defines.iter().any(|it| is_applied(&it.name)))
            .find_map(|it| it.document.as_ref())
        {
            _ if holders.is_empty() => {}
            Some(unidiff) => {
                edits.entry(unidiff.source.origin.path.clone()).or_default().extend(self.joining(unidiff, &holders))
            }
            None => self.start_unidiff(change, own.and_then(|own| catalogue.layers.at_index(own)), &holders),
        }
        for (path, splices) in edits {
            let source = catalogue.names_in(&path).and_then(|file| file.source.clone()).expect("it has just been read");
            change.rewrite(self.plugin, &path, &source, &source.spliced(splices));
        }
        Ok(match shops.reached_by(catalogue, self.thing.kind, &usable).whereabouts() {
            Some(whereabouts) => format!("It is sold beside the {like} {whereabouts}"),
            None => format!("It is on every list of goods that has the {like}"),
        })
    }

    /// Whether `holder` is there for every player who has the thing that it is sold beside.
    fn is_for_every_player(&self, catalogue: &Catalogue, holder: &Thing) -> bool {
        let place = catalogue.place_of(holder.kind, &holder.name);
        place.is_none_or(|at| {
            catalogue.layers.is_in_game(&at.origin().path) || at.origin().layer == self.origin_of_like().layer
        })
    }

    /// The splices that add an item after the one at `at`, with the same attributes.
    fn beside(&self, catalogue: &Catalogue, at: &Location) -> Option<Vec<Splice>> {
        let file = catalogue.names_in(&at.origin().path)?;
        let document = file.document.as_ref()?;
        let item = Route::holding(&document.root, at.span.start, limits::NESTING).element(&document.root)?;
        Some(document.insert_after(item, &document.written_with(item, document.set_text(item, &self.thing.name))))
    }

    /// The element of a unidiff that stands for `holder`, and the XML inside it that adds the thing.
    fn hunk(&self, holder: &Thing) -> Option<(&'static str, String)> {
        let scope = Scope::new(self.era(), None);
        let spelling = |parent: &Field, names: &[&str]| names.iter().find_map(|name| parent.member(name, scope));
        let target =
            spelling(&universe::UNIDIFF, if holder.kind == Referent::List { &["tech"] } else { &["spob", "asset"] })?;
        let adding = spelling(target, &["item_add", "add", "tech_add"])?;
        Some((target.name, text_element(adding.name, &self.thing.name)))
    }

    /// A whole element for `holder`, whose lines after the first start with `lead`.
    fn element(&self, holder: &Thing, lead: &str, indent: &str) -> Option<String> {
        let (name, adding) = self.hunk(holder)?;
        Some(format!("<{name} name=\"{}\">{lead}{indent}{adding}{lead}</{name}>", escape(&holder.name)))
    }

    /// The splices that make `unidiff` add the thing to `holders`.
    fn joining(&self, unidiff: &Document, holders: &BTreeSet<&Thing>) -> Vec<Splice> {
        let lead = unidiff.root.children.first().map_or("", |first| unidiff.lead(first));
        let (mut splices, mut new) = (Vec::new(), Vec::new());
        for (holder, (name, adding)) in holders.iter().filter_map(|holder| Some((holder, self.hunk(holder)?))) {
            match unidiff.root.named(name).find(|it| Route::of("@name").value(it) == Some(&holder.name)) {
                Some(element) => splices.extend(unidiff.append(element, &adding)),
                None => new.extend(self.element(holder, lead, unidiff.indent())),
            }
        }
        if !new.is_empty() {
            splices.extend(unidiff.append(&unidiff.root, &new.join(lead)));
        }
        splices
    }

    /// Adds a unidiff for `holders`, and the event that applies it. Both are named after the plugin, since the game
    /// knows them by their names alone.
    fn start_unidiff(&self, change: &mut Change, own: Option<&Layer>, holders: &BTreeSet<&Thing>) {
        let catalogue = self.catalogue;
        let plugin = own.and_then(Layer::plugin_name).filter(|name| !name.is_empty()).unwrap_or(&self.thing.name);
        let stem = format!("{}_shops", user_files::file_stem(plugin));
        let name = user_files::numbered(&stem)
            .find(|name| !catalogue.defines(Referent::Unidiff, name))
            .unwrap_or(stem.clone());
        let elements =
            String::from_iter(holders.iter().filter_map(|it| Some(format!(" {}\n", self.element(it, "\n ", " ")?))));
        let when = if universe::EVENT.member("location", Scope::new(self.era(), None)).is_some() {
            "location"
        } else {
            "trigger"
        };
        let unidiff = format!("{DECLARATION}\n<unidiff name=\"{name}\">\n{elements}</unidiff>\n");
        let event = format!(
            "--[[\n{DECLARATION}\n<event name=\"{name}\">\n <{when}>load</{when}>\n <chance>100</chance>\n</event>\n--]]\n\
             -- Puts this plugin's goods on sale whenever a game is started or loaded.\n\
             function create()\n   diff.apply(\"{name}\")\n   evt.finish()\nend\n"
        );
        for (folder, extension, text) in [("unidiff", "xml", unidiff), ("events", "lua", event)] {
            let path = free_path(catalogue, folder, &name, extension, &self.plugin.join(folder));
            change.create(self.plugin, &path, text.into_bytes());
        }
    }
}
