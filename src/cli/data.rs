//! The flags that say which data to read.

use std::sync::Once;

use super::prelude::*;
use crate::{
    data::{catalogue::Readings, dirtside::RuleTable},
    tools::change,
};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Data")]
pub(super) struct Data {
    /// A data root, a checkout, or a plugin folder or zip. Repeat it to lay each over the last
    #[arg(long, global = true, value_name = "DIR")]
    pub data: Vec<PathBuf>,
    /// One more file to read, with the root that it lies in
    #[arg(long, global = true, value_name = "FILE")]
    open: Vec<PathBuf>,
    #[arg(long, global = true, help = format!("Whose rules to use: {} [default: detected]", Eras::ALL.listed("or")))]
    era: Option<Era>,
    /// Dirtside house rules: a TOML file of the figures that differ
    #[arg(long, global = true, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// Read FILE in place of what is at PATH in the layers. The sandbox exports its unsaved edits this way
    #[arg(long, global = true, hide = true, num_args = 2, value_names = ["PATH", "FILE"])]
    draft: Vec<PathBuf>,
    /// Stack plugins in the order given, whatever their priorities. The sandbox exports its layers this way
    #[arg(long, global = true, hide = true)]
    in_order: bool,
}

impl Data {
    /// The layers, with the `named` files and folders on top. Any change that a killed run left half written is
    /// recovered first.
    pub fn layers(&self, named: &[PathBuf]) -> Result<Layers, Diagnostic> {
        let open = || Layers::open(&self.data, &[&self.open, named].concat());
        let mut layers = open()?;
        let recovered = change::recover(&mut layers);
        print_notes(&recovered);
        if !recovered.is_empty() {
            // A manifest may have changed, and with it the game that lies beneath.
            layers = open()?;
        }
        // A command may open the same `--data` several times.
        static NOTED: Once = Once::new();
        NOTED
            .call_once(|| print_notes(&Vec::from_iter(self.data.iter().filter_map(|path| layers.note_if_empty(path)))));
        layers.choose_era(self.era);
        if self.in_order {
            layers.keep_given_order();
        }
        let read = |[path, file]: &[PathBuf; 2]| match storage::read(file, limits::TEXT_BYTES) {
            Ok(bytes) => Ok((path.shown(), bytes.into())),
            Err(error) => Err(storage::unreadable(&Origin::on_disk(file), &error)),
        };
        layers.replace_unsaved(&self.draft.as_chunks().0.iter().map(read).collect::<Result<_, _>>()?);
        Ok(layers)
    }

    /// The user's choices. `named` are the files whose ships the command asks for.
    pub fn choices(&self, named: &[PathBuf]) -> Result<Choices, Diagnostic> {
        let table = self.rules.as_deref().map_or_else(|| Ok(RuleTable::standard()), RuleTable::with_house_rules)?;
        Ok(Choices { era: self.era, demo: None, named_files: [&self.open, named].concat(), table })
    }

    /// The catalogue, with the `named` files on top.
    pub fn read(&self, named: &[PathBuf]) -> Result<Catalogue, Diagnostic> {
        Ok(Catalogue::read(self.layers(named)?, self.choices(named)?))
    }

    /// The catalogue with no file read yet, for an app to load through its asset server.
    pub fn unread(&self, named: &[PathBuf]) -> Result<Catalogue, Diagnostic> {
        Ok(Catalogue::unread(self.layers(named)?, self.choices(named)?))
    }

    /// The catalogue and the name of each of `ships`. A name is looked up in `plain`, which is the data alone. A file
    /// may need a catalogue of its own, since two files may be versions of one ship.
    pub fn find_each(
        &self,
        plain: &Arc<Catalogue>,
        ships: &[String],
    ) -> Result<Vec<(Arc<Catalogue>, String)>, Failure> {
        // With no `--data`, a file's root decides whether the installed game lies beneath it.
        let mut catalogues = Vec::from_iter((!self.data.is_empty()).then(|| plain.clone()));
        let is_file = |ship: &&String| !plain.has_craft(ship) && Catalogue::names_a_file(ship);
        let mut files = BTreeMap::new();
        for given in ships.iter().filter(is_file) {
            let named = [PathBuf::from(given)];
            let holder = match catalogues.iter().find(|catalogue| is_in_force(catalogue, &named[0])) {
                Some(known) => known.clone(),
                None => {
                    let layers = if self.data.is_empty() { self.layers(&named)? } else { with_file(plain, &named[0])? };
                    let readings = Readings::of(&layers, &catalogues.last().unwrap_or(plain).readings);
                    catalogues.push_mut(Arc::new(Catalogue::index(layers, readings, self.choices(&named)?))).clone()
                }
            };
            let name = holder.resolve_file(&named[0])?;
            files.insert(given, (holder, name));
        }
        let find = |ship: &String| {
            let look_in =
                |catalogue: &Arc<Catalogue>| catalogue.resolve_name(ship).map(|name| (catalogue.clone(), name));
            // A name may also be of a ship in the root that one of the files lies in.
            let beside_a_file = || catalogues.iter().find_map(|catalogue| look_in(catalogue).ok());
            files.get(ship).cloned().map_or_else(|| look_in(plain).or_else(|why| beside_a_file().ok_or(why)), Ok)
        };
        Ok(ships.iter().map(find).collect::<Result<_, _>>()?)
    }
}

fn with_file(catalogue: &Catalogue, file: &Path) -> Result<Layers, Diagnostic> {
    let mut layers = catalogue.layers.clone();
    layers.add(file).map(|()| layers)
}

/// Whether the ship that `catalogue` knows by the name in `file` is that file's.
fn is_in_force(catalogue: &Catalogue, file: &Path) -> bool {
    let own = catalogue.layers.path_of(file).and_then(|path| catalogue.file(&path)?.ship());
    own.is_some_and(|own| catalogue.definitions.ships[own.name.as_str()].owns(&own.name.at))
}
