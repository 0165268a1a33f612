//! `shakedown rename`, `uses` and `sell`: the commands that follow one name through the files.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::{check::add_loose_files, prelude::*};
use crate::{
    data::names::Mention,
    tools::{
        names::{self, KINDS, Left, Renaming, Unclear, thing_named},
        sale::Sale,
    },
};

#[derive(clap::Args)]
pub(super) struct Which {
    /// What kind of thing it is, if several have that name
    #[arg(long, ignore_case = true, value_parser = kinds())]
    kind: Option<Referent>,
}

fn kinds() -> impl TypedValueParser<Value = Referent> {
    let named = |given: String| KINDS.into_iter().find(|(_, word)| word.eq_ignore_ascii_case(&given));
    PossibleValuesParser::new(KINDS.map(|(_, word)| word)).map(move |given| named(given).expect("it is one of them").0)
}

impl Which {
    fn kinds(&self) -> Vec<Referent> {
        self.kind.map_or(KINDS.map(|(kind, _)| kind).into(), |kind| vec![kind])
    }
}

/// The plugin that a command changes.
#[derive(clap::Args)]
pub(super) struct Target {
    /// The plugin's folder
    #[arg(long = "in", value_name = "DIR")]
    pub folder: PathBuf,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    pub diff: bool,
    #[command(flatten)]
    pub writing: Writing,
}

impl Target {
    /// The data with the plugin on top, and the plugin's place.
    pub fn read(&self, data: &Data) -> Result<(Catalogue, PathBuf), Failure> {
        if !self.folder.is_dir() {
            let advice = if self.folder.exists() { "; a zip must be unpacked first" } else { "" };
            return Err(format!("{} is not a folder{advice}", self.folder.shown()).into());
        }
        let (mut layers, place) = (data.layers(std::slice::from_ref(&self.folder))?, storage::resolved(&self.folder));
        let holds_it = |layer: &&Layer| layer.place != place && place.starts_with(&layer.place);
        if let Some(layer) = layers.iter().find(holds_it).filter(|_| layers.opened_at(&place).next().is_none()) {
            let (folder, top) = (self.folder.shown(), layer.place.shown());
            return Err(format!("{folder} is only a part of {top}, so name that with `--in`").into());
        }
        add_loose_files(&mut layers, &self.folder)?;
        layers.uncover(&place);
        Ok((Catalogue::read(layers, data.choices(&[])?), place))
    }
}

fn lies_in(catalogue: &Catalogue, origin: &Origin, place: &Path) -> bool {
    catalogue.layers.layer_of(origin).is_some_and(|layer| layer.place.starts_with(place))
}

#[derive(clap::Args)]
pub(super) struct RenameOptions {
    /// The present name. If the thing has been renamed by hand, only what refers to it is changed
    old: String,
    new: String,
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    target: Target,
}

pub(super) fn rename(data: &Data, RenameOptions { old, new, which, target }: &RenameOptions) -> Outcome {
    let ((catalogue, place), config) = (target.read(data)?, user_files::config_folder());
    let named =
        |name: &str| thing_named(&catalogue, name, &which.kinds(), |origin| lies_in(&catalogue, origin, &place));
    // What has the new name already may be the very thing, if something still uses the old one.
    let left_behind = || {
        let thing = Thing::new(named(new).ok().filter(|it| it.name == new.trim())?.kind, old.trim());
        let is_stale = !catalogue.defines(thing.kind, &thing.name);
        (is_stale && !names::uses(&catalogue, &thing, config.as_deref()).is_empty()).then_some(thing)
    };
    let thing = match named(old) {
        Ok(thing) if thing.name != new.trim() => thing,
        Err(unclear @ Unclear::Several(..)) => return Err(Failure::Usage(unclear.to_string())),
        other => left_behind().map_or(other, Ok)?,
    };
    let renaming =
        Renaming { catalogue: &catalogue, thing: &thing, name: new, folder: &place, config: config.as_deref() };
    let rename = renaming.plan()?;
    let change = rename.change(&catalogue.layers)?;

    let mut report = vec![rename.summary(if target.diff { "Would rename" } else { "Renamed" })];
    report.extend(rename.moving());
    if !rename.guessed.is_empty() {
        report.push("Among them is each string in Lua that is the whole name, and may be meant otherwise:".to_owned());
        report.extend(rename.guessed.iter().map(|at| format!("  {at}")));
    }
    if !rename.left.is_empty() {
        report.push(format!("{} the old name:", if rename.left.len() == 1 { "This keeps" } else { "These keep" }));
        report.extend(rename.left.iter().map(|Left { at, why }| format!("  {at}: {why}")));
    }
    let basis = Basis::none().noting(rename.caution().map(str::to_owned));
    if target.diff {
        return Ok(Answer::new(Body::Diff(change.diff()), basis).remarking(report));
    }
    let written = target.writing.write(change, &catalogue.layers)?;
    let trouble =
        rename.follow_last_fits().err().map(|why| format!("the last fit of a ship keeps the old name: {why}"));
    Ok(Answer::new(Body::Lines(report), basis.noting(trouble)).remarking(written))
}

#[derive(clap::Args)]
pub(super) struct UsesOptions {
    /// The name of a ship, an outfit, a trail or the like
    name: String,
    #[command(flatten)]
    which: Which,
    #[arg(long)]
    json: bool,
}

pub(super) fn uses(data: &Data, UsesOptions { name, which, json }: &UsesOptions) -> Outcome {
    let catalogue = data.read(&[])?;
    let thing = thing_named(&catalogue, name, &which.kinds(), |origin| catalogue.layers.is_plugins(origin))?;
    let uses = names::uses(&catalogue, &thing, user_files::config_folder().as_deref());
    let is_goods = matches!(thing.kind, Referent::Ship | Referent::Outfit);
    let availability = is_goods.then(|| catalogue.shops().availability(&catalogue, &thing));
    // Any file that cannot be read may name it too.
    let basis = Basis::of_findings(catalogue.readings.broken.values().cloned());
    if *json {
        let place = |one: &Mention| {
            let (file, line, column) = (&one.origin().display, one.name.at.line(), one.name.at.column());
            json!({ "file": file, "line": line, "column": column, "user": one.user(), "role": one.role })
        };
        let (uses, sold) = (Vec::from_iter(uses.iter().map(place)), availability.map(|it| it.outlets));
        return Ok(Answer::new(
            Body::json(json!({ "kind": thing.kind.word(), "name": thing.name, "uses": uses, "sold": sold })),
            basis,
        ));
    }
    let rows = Vec::from_iter(uses.iter().map(|one| [one.name.at.to_string(), one.role.to_owned(), one.user()]));
    let count = format!("{} {} {thing}", counted(uses.len(), "place"), if uses.len() == 1 { "names" } else { "name" });
    let sold =
        availability.map(|it| it.whereabouts().map_or("It is not sold".to_owned(), |at| format!("It is sold {at}")));
    let lines = table(&rows, 0..0).lines().map(str::to_owned).chain([count]).chain(sold).collect();
    Ok(Answer::new(Body::Lines(lines), basis))
}

#[derive(clap::Args)]
pub(super) struct SellOptions {
    /// The ship or the outfit to put on sale
    name: String,
    /// The ship or the outfit whose shops are to have it
    #[arg(long, value_name = "NAME")]
    beside: String,
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    target: Target,
}

pub(super) fn sell(data: &Data, SellOptions { name, beside, which, target }: &SellOptions) -> Outcome {
    let (catalogue, place) = target.read(data)?;
    let mut kinds = which.kinds();
    kinds.retain(|kind| matches!(kind, Referent::Ship | Referent::Outfit));
    if kinds.is_empty() {
        return Err(Failure::Usage("only a ship or an outfit can be sold".to_owned()));
    }
    let thing = thing_named(&catalogue, name, &kinds, |origin| lies_in(&catalogue, origin, &place))?;
    let like = thing_named(&catalogue, beside, &[thing.kind], |_| false).map_err(|why| {
        match catalogue.detected.has_base_game {
            true => format!("among the {}s, {why}", thing.kind.noun()),
            false => format!("{why}, and no game is loaded; name its data with `--data`"),
        }
    })?;
    let sale = Sale { catalogue: &catalogue, thing, like: &like.name, plugin: &target.folder };
    let (change, report) = sale.plan()?;
    if target.diff {
        return Ok(Answer::new(Body::Diff(change.diff()), Basis::none()).remarking([report]));
    }
    let written = target.writing.write(change, &catalogue.layers)?;
    Ok(Answer::new(Body::Lines(vec![report]), Basis::none()).remarking(written))
}
