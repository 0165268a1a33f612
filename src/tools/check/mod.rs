//! Checks a catalogue's files, each kind of mistake in a module of its own. Readers report only what stops them
//! reading.

mod art;
mod balance;
mod beneath;
mod charts;
mod fit;
mod form;
mod glsl;
mod groups;
mod outliers;
mod references;
mod scripts;
mod shaders;
mod unsold;
mod wrong_era;

use std::sync::Mutex;

pub(crate) use charts::chart_files;
pub(crate) use groups::{gist, grouped};
use rayon::prelude::*;
pub(crate) use scripts::{check_syntax, script_files, scripted_stats};
pub(crate) use shaders::shader_files;

use crate::{
    data::{art::Body, naev::Kind, names::FileNames},
    model::costing::{Appraisal, CostedArmy},
    tools::{copied_stats, prelude::*},
};

/// The decoded art of one file, kept from one check of it to the next. It must be dropped when that art changes.
#[derive(Default)]
pub(crate) struct KeptArt(Mutex<art::Decoded>);

impl KeptArt {
    fn swap(&self, decoded: art::Decoded) -> art::Decoded {
        self.0.lock().map(|mut kept| std::mem::replace(&mut *kept, decoded)).unwrap_or_default()
    }
}

/// How far a check goes.
#[derive(Clone, Copy)]
enum Depth<'a> {
    /// Only names and values. No art is opened, and no script is run.
    Text,
    /// Everything but the contents of the art.
    SparingArt,
    /// Everything, reusing any art that an earlier check decoded.
    Whole(Option<&'a KeptArt>),
}

impl Depth<'_> {
    fn runs_scripts(self) -> bool {
        !matches!(self, Self::Text)
    }
}

/// The mistakes in the files that are `wanted`. After each file, `progress` is told how many there are.
pub(crate) fn check_where(
    catalogue: &Catalogue,
    wanted: impl Fn(&Origin) -> bool + Sync,
    progress: impl Fn(usize) + Sync,
) -> Vec<Diagnostic> {
    report(catalogue, Depth::Whole(None), &wanted, &progress).finish()
}

/// The mistakes in the names and values of the files that are `wanted`, which include every one that has a safe
/// fix. This opens no art and runs no script.
pub(crate) fn check_text(catalogue: &Catalogue, wanted: impl Fn(&Origin) -> bool + Sync) -> Vec<Diagnostic> {
    report(catalogue, Depth::Text, &wanted, &|_| {}).finish()
}

/// As [`check_where`], but no art is opened, which is most of the work.
pub(crate) fn check_sparing_art(catalogue: &Catalogue, wanted: impl Fn(&Origin) -> bool + Sync) -> Vec<Diagnostic> {
    report(catalogue, Depth::SparingArt, &wanted, &|_| {}).finish()
}

/// As [`check_where`], starting from the art that is `kept` and leaving there what it decodes.
pub(crate) fn check_keeping(
    catalogue: &Catalogue,
    kept: &KeptArt,
    wanted: impl Fn(&Origin) -> bool + Sync,
) -> Vec<Diagnostic> {
    report(catalogue, Depth::Whole(Some(kept)), &wanted, &|_| {}).finish()
}

/// As [`check_where`], with the names that could not be looked up for want of the game.
pub(crate) fn check_naming_unchecked(
    catalogue: &Catalogue,
    wanted: impl Fn(&Origin) -> bool + Sync,
) -> (Vec<Diagnostic>, BTreeSet<String>) {
    let report = report(catalogue, Depth::Whole(None), &wanted, &|_| {});
    let unchecked = report.unresolved.iter().map(|(name, _)| name).chain(&report.unchecked).cloned().collect();
    (report.finish(), unchecked)
}

fn report<'a>(
    catalogue: &'a Catalogue,
    depth: Depth,
    wanted: &(dyn Fn(&Origin) -> bool + Sync),
    progress: &(dyn Fn(usize) + Sync),
) -> Report<'a> {
    let kept = if let Depth::Whole(kept) = depth { kept } else { None };
    // A script is checked by running the ship or outfit that uses it, so that file is needed too.
    let has_wanted_script = |file: &DataFile| {
        file.definitions.iter().filter_map(|it| scripts::origin_of(catalogue, it)).any(|origin| wanted(&origin))
    };
    let mut files: Vec<&Arc<DataFile>> =
        catalogue.files().filter(|file| wanted(&file.source.origin) || has_wanted_script(file)).collect();
    // Ships that share a picture are checked one after another, so that it is decoded once and then dropped.
    files.sort_by_cached_key(|file| graphic_in(catalogue, file));
    let share_art = |a: &&Arc<DataFile>, b: &&Arc<DataFile>| {
        graphic_in(catalogue, a).is_some_and(|own| Some(own) == graphic_in(catalogue, b))
    };
    let (peers, outlines) =
        ((balance::Peers::of(catalogue), outliers::Peers::of(catalogue)), scripts::Outlines::default());
    let check_group = |group: &[&Arc<DataFile>]| {
        let mut decoded = kept.map(|kept| kept.swap(art::Decoded::default())).unwrap_or_default();
        let mut reports = Vec::new();
        for file in group {
            reports.push(Report::on(catalogue, file, &peers, &outlines, depth, &mut decoded));
            progress(files.len());
        }
        if let Some(kept) = kept {
            kept.swap(decoded);
        }
        reports
    };
    let reports: Vec<Report> = files.par_chunk_by(share_art).flat_map_iter(check_group).collect();
    let of_layers = catalogue.layers.iter().flat_map(|layer| &layer.problems);
    let mut all = Report::new(catalogue, catalogue.era());
    for problem in of_layers.chain(catalogue.readings.broken.values()).chain(&catalogue.definitions.problems) {
        match problem.code {
            _ if !wanted(problem.at.origin()) => {}
            Code::UnknownParent => all.unknown_name(problem.clone(), problem.at.text()),
            _ => all.add(problem.clone()),
        }
    }
    // A syntax error in `constants.lua` is found with those of the other scripts.
    let of_constants =
        catalogue.definitions.constants_problems.iter().filter(|problem| problem.code != Code::LuaSyntax);
    all.findings.extend(of_constants.filter(|problem| wanted(problem.at.origin())).cloned());
    let lua_files: Vec<Origin> = script_files(catalogue).filter(wanted).collect();
    if depth.runs_scripts() {
        // The script of a file that is wanted is compiled with it, even if the script itself is not wanted.
        let named = files.iter().flat_map(|file| &file.definitions).filter_map(|it| scripts::origin_of(catalogue, it));
        let paths: BTreeSet<String> = lua_files.iter().cloned().chain(named).map(|origin| origin.path).collect();
        all.findings.extend(check_syntax(paths.iter().filter_map(|path| catalogue.libraries.whole.files.file(path))));
    }
    all.findings.extend(shaders::check(catalogue, wanted));
    all.findings.extend(shaders::check_bursts(catalogue, wanted));
    all.findings.extend(files.iter().flat_map(|file| shaders::check_names(catalogue, file)));
    reports.into_iter().for_each(|report| all.absorb(report));
    charts::check(&mut all, &lua_files, wanted);
    let mut read = scripts::check_names(catalogue, &lua_files, &files, &outlines);
    read.append(&mut all.read_in_scripts);
    scripts::merge(read, &mut all.findings);
    if depth.runs_scripts() {
        all.findings.extend(glsl::check(catalogue, wanted));
        beneath::check(&mut all, wanted);
        unsold::check(&mut all, &files);
    }
    all
}

fn role_of(catalogue: &Catalogue, origin: &Origin) -> Option<Role> {
    catalogue.layers.at_index(origin.layer_index).map(|layer| layer.role)
}

/// The name of the picture or model of the ship that `file` defines.
fn graphic_in<'a>(catalogue: &'a Catalogue, file: &DataFile) -> Option<&'a str> {
    art::name_of(catalogue.definitions.ships.get(file.ship()?.name.as_str())?).map(|name| name.as_str())
}

/// The mistakes in each plugin that was asked for, and in each file with unsaved edits.
pub(crate) fn check_plugins(catalogue: &Catalogue) -> Vec<Diagnostic> {
    let is_open = |layer: &Layer| layer.role == Role::Plugin && !layer.discovered;
    let layers = &catalogue.layers;
    check_where(
        catalogue,
        |origin| layers.at_index(origin.layer_index).is_some_and(is_open) || layers.is_unsaved(&origin.path),
        |_| {},
    )
}

/// The mistakes in one ship or vehicle, in what it is built from, and in any file that cannot be read.
pub(crate) fn check_craft(catalogue: &Catalogue, name: &str, fitted: &BTreeSet<String>) -> Vec<Diagnostic> {
    let mut paths: BTreeSet<&str> = catalogue.readings.broken.keys().map(String::as_str).collect();
    if let Some(ship) = catalogue.definitions.ships.get(name) {
        let outfits = fitted.iter().filter_map(|name| catalogue.definitions.outfits.get(name));
        paths.extend(outfits.map(|outfit| &outfit.name).chain([&ship.name]).map(|name| name.at.origin().path.as_str()));
    }
    let mut scripts: Vec<Origin> =
        catalogue.definitions.constants_problems.iter().map(|problem| problem.at.origin().clone()).collect();
    let definitions = paths.iter().filter_map(|path| catalogue.file(path)).flat_map(|file| &file.definitions);
    scripts.extend(definitions.filter_map(|definition| scripts::origin_of(catalogue, definition)));
    paths.extend(scripts.iter().map(|origin| origin.path.as_str()));
    paths.extend(catalogue.vehicles.get(name).map(|vehicle| vehicle.at.origin().path.as_str()));
    let is_shared =
        |path: &str| ["plugin.", "trails", "slots", "vehicles/"].iter().any(|start| path.starts_with(start));
    let counts = |origin: &Origin| origin.path.is_empty() || (is_shared(&origin.path) && !origin.built_in);
    check_where(catalogue, |origin| paths.contains(origin.path.as_str()) || counts(origin), |_| {})
}

/// Collects the findings on one file, or on all of them once they are merged.
struct Report<'a> {
    catalogue: &'a Catalogue,
    era: Era,
    findings: Vec<Diagnostic>,
    /// Unknown names that the base game might define, if it were loaded.
    unresolved: Vec<(String, Location)>,
    /// Names that were not looked up, because the data has nothing of their kind, such as no sounds at all.
    unchecked: Vec<String>,
    /// The names in the file that only later eras read, each with the first that does.
    later: Vec<(String, Location, Era)>,
    /// The unknown names in the text of scripts, which running them may find too.
    read_in_scripts: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    fn new(catalogue: &'a Catalogue, era: Era) -> Self {
        let (findings, unresolved, unchecked, later, read_in_scripts) = Default::default();
        Self { catalogue, era, findings, unresolved, unchecked, later, read_in_scripts }
    }

    fn absorb(&mut self, of_file: Self) {
        self.findings.extend(of_file.findings);
        self.unresolved.extend(of_file.unresolved);
        self.unchecked.extend(of_file.unchecked);
        self.read_in_scripts.extend(of_file.read_in_scripts);
    }

    /// Checks one file. `decoded` is the art that the files before it have needed.
    fn on(
        catalogue: &'a Catalogue,
        file: &Arc<DataFile>,
        (peers, of_outfits): &(balance::Peers, outliers::Peers),
        outlines: &scripts::Outlines,
        depth: Depth,
        decoded: &mut art::Decoded,
    ) -> Self {
        let mut report = Self::new(catalogue, catalogue.era_of(&file.source.origin));
        for finding in &file.findings {
            report.add_read(finding.clone(), file.outfit().is_some());
        }
        report.findings.extend_from_slice(file.breaches());
        match file.ship() {
            Some(own) => report.ship(own, file, peers, depth, decoded),
            None => {
                form::check(&mut report, file, Some(&[]));
                references::check(&mut report, &FileNames::of_data(catalogue, file), None);
            }
        }
        for definition in file.definitions.iter().filter(|_| depth.runs_scripts()) {
            match definition {
                Definition::Outfit(outfit) => {
                    scripts::check_outfit(&mut report, outfit, outlines);
                    outliers::check(&mut report, outfit, of_outfits);
                }
                Definition::Effect(effect) => scripts::check_effect(&mut report, effect),
                _ => {}
            }
        }
        let (vehicles, armies) = (file.dirtside.vehicles.iter(), file.dirtside.armies.iter());
        report.findings.extend(vehicles.flat_map(|vehicle| Appraisal::of(vehicle, &catalogue.choices.table).findings));
        report.findings.extend(armies.flat_map(|army| CostedArmy::of(catalogue, army, file).findings));
        wrong_era::merge_later_names(&mut report);
        report
    }

    fn ship(
        &mut self,
        own: &Arc<Ship>,
        file: &Arc<DataFile>,
        peers: &balance::Peers,
        depth: Depth,
        decoded: &mut art::Decoded,
    ) {
        let ships = &self.catalogue.definitions.ships;
        let ship = ships.get(own.name.as_str()).filter(|resolved| resolved.owns(&own.name.at)).unwrap_or(own);
        let line: Vec<&Ship> = ship.ancestry(ships).take(limits::INHERITANCE + 1).collect();
        let is_whole = line.iter().any(|ancestor| ancestor.parent.is_none());
        let ancestors: Vec<_> = line[1..].iter().map(|ancestor| &ancestor.document.root).collect();
        form::check(self, file, is_whole.then_some(&ancestors));
        references::check(self, &FileNames::of_data(self.catalogue, file), Some(ship));
        references::check_parent(self, ship);
        // Without every ancestor, too little of a ship is known to judge the whole.
        if !is_whole {
            return;
        }
        art::check(self, ship, matches!(depth, Depth::Whole(_)).then_some(decoded));
        if depth.runs_scripts() {
            fit::check(self, ship);
            balance::check(self, ship, peers);
        }
        if self.catalogue.layers.is_plugins(&file.source.origin) {
            self.findings.extend(copied_stats::drift(self.catalogue, ship));
        }
    }

    fn add(&mut self, finding: Diagnostic) {
        self.findings.push(finding);
    }

    /// Adds a finding on how a file is written. The schema is known to be complete only for 0.8, so in later eras an
    /// unknown name that is not a near miss is only a warning.
    fn add_read(&mut self, finding: Diagnostic, in_outfit: bool) {
        let is_unknown_name =
            matches!(finding.code, Code::UnknownElement | Code::UnknownStat) && finding.help.is_none();
        let may_be_new = is_unknown_name && self.era != Era::V0_8 && Kind::of(&finding.at.origin().path).is_some();
        // The game's own outfits leave numbers empty to mean none.
        let is_idiom = finding.code == Code::EmptyNumber && in_outfit;
        self.add(match (may_be_new, is_idiom) {
            (true, _) => finding.graded(Severity::Warning),
            (_, true) => finding.graded(Severity::Note),
            _ => finding,
        });
    }

    /// Adds a finding about a `name` that nothing defines. If the base game is absent and might define it, the name is
    /// only noted.
    fn unknown_name(&mut self, mut finding: Diagnostic, name: &str) {
        // The name may be defined in a file that cannot be read, so no other name is offered as a fix.
        let kinds = Kind::defining(finding.code);
        if kinds.iter().any(|kind| self.catalogue.unreadable(*kind).next().is_some()) {
            finding.fix = None;
        }
        if let Some(broken) = kinds.iter().find_map(|kind| self.catalogue.unreadable_sources(*kind, name, true).next())
        {
            return self
                .add(finding.help(format!("mend {} first, which may define it and cannot be read", broken.file())));
        }
        let is_hidden_by_conversion = matches!(
            finding.code,
            Code::UnknownOutfit | Code::UnknownShip | Code::UnknownFaction | Code::UnknownLicence | Code::UnknownParent
        );
        let manifests = || self.catalogue.layers.iter().filter_map(Layer::manifest);
        // Each of the game's slot properties is one word in lower case, so the base game cannot define any other.
        let cannot_be_games =
            finding.code == Code::UnknownSlotProperty && name.contains(|c: char| c == ' ' || c.is_uppercase());
        let stands_alone =
            cannot_be_games || (is_hidden_by_conversion && manifests().any(|manifest| manifest.total_conversion));
        if self.catalogue.is_complete_for(finding.at.origin()) || stands_alone {
            self.add(finding);
        } else {
            self.unresolved.push((name.to_owned(), finding.at));
        }
    }

    fn finish(mut self) -> Vec<Diagnostic> {
        self.merge_unresolved();
        tidy(&mut self.findings);
        self.merge_missing_art();
        // One note on each stand-in is enough.
        let mut stand_ins = BTreeSet::new();
        self.findings.retain(|finding| finding.code != Code::StandIn || stand_ins.insert(finding.message.clone()));
        tidy(&mut self.findings);
        super::dating::hold_back_respellings(self.catalogue, &mut self.findings);
        self.findings
    }

    /// Gives one finding for all the names that the absent base game might define.
    fn merge_unresolved(&mut self) {
        let Some((_, first)) = self.unresolved.iter().min_by_key(|(_, at)| (&at.origin().path, at.span.start)) else {
            return;
        };
        let names: BTreeSet<&str> = self.unresolved.iter().map(|(name, _)| name.as_str()).collect();
        let shown: Vec<String> = names.iter().take(3).map(|name| quoted(name)).collect();
        let more =
            if names.len() > shown.len() { format!(" and {} more", names.len() - shown.len()) } else { String::new() };
        let message = format!("the base game is not loaded, so {}{more} cannot be found", shown.join(", "));
        let advice =
            format!("put {}'s data beneath it: `--data <the game's dat folder> --data <the plugin>`", self.era.game());
        self.findings.push(Diagnostic::new(Code::BaseGameMissing, first, message).help(advice));
    }

    /// Gives one finding for a game without its art, which would otherwise get an error for each ship and weapon.
    fn merge_missing_art(&mut self) {
        let catalogue = self.catalogue;
        let in_game = |origin: &Origin| role_of(catalogue, origin) == Some(Role::Game);
        let is_lost = |finding: &Diagnostic| finding.code == Code::MissingFile && in_game(finding.at.origin());
        let ships: Vec<&Arc<Ship>> = catalogue.ships().filter(|ship| in_game(ship.name.at.origin())).collect();
        let body = |ship: &Ship| Pictures::of(ship, catalogue.art_era(ship)).body(&catalogue.layers);
        let bare = ships.iter().filter(|ship| body(ship) == Body::Missing).count();
        let first = self.findings.iter().find(|finding| is_lost(finding)).map(|finding| finding.at.clone());
        if let Some(first) = first.filter(|_| bare >= 5 && bare * 2 > ships.len()) {
            self.findings.retain(|finding| !is_lost(finding));
            let message =
                format!("{bare} of the game's {} ships have no image, so its art is not checked", ships.len());
            let advice = "in a checkout, run `git submodule update --init`; otherwise add the art with `--data`";
            self.add(Diagnostic::new(Code::BaseGameMissing, &first, message).help(advice));
        }
    }
}
