//! Looks up the names that a file refers to, and reports those that nothing defines.

use super::{Report, role_of, scripts, wrong_era};
use crate::{
    base::xml::edit::rewrite,
    data::names::{Demand, FileNames, Listing, Mention},
    tools::prelude::*,
};

/// Folders whose outfits a checkout holds only as templates and scripts.
const GENERATED: [&str; 2] = ["outfits/bioship/", "outfits/generated/"];

/// Looks up the `names` in one file, which may be that of a `ship`.
pub(super) fn check(report: &mut Report, names: &FileNames, ship: Option<&Ship>) {
    let (unbuilt, era) = (ship.map(|ship| may_be_unbuilt(report, ship)).unwrap_or_default(), report.era);
    // A script that asks whether something exists is ready for the answer.
    let asked: HashSet<&str> =
        names.mentions.iter().filter(|it| it.role == "exists").map(|it| it.name.as_str()).collect();
    for mention in names.mentions.iter().filter(|mention| mention.eras.contains(era)) {
        let (name, owner) = (&mention.name, mention.owner.as_ref().map(|owner| owner.kind));
        match mention.referent {
            _ if report.findings.len() + report.unresolved.len() + report.read_in_scripts.len() >= limits::FINDINGS => {
                return;
            }
            // A missing parent is reported when the definitions are gathered.
            _ if mention.demand == Demand::Asked || mention.role == "inherits" => {}
            _ if mention.is_in_lua() && asked.contains(name.as_str()) => {}
            Referent::Faction if !matches!(owner, Some(Referent::Ship | Referent::Outfit)) => {}
            Referent::Goods if report.may_be_games_goods(name) => {}
            Referent::Outfit if unbuilt.contains(name.as_str()) => report.unbuilt_outfit(name),
            Referent::Sound => report.sound(name),
            Referent::Image(folder) => report.image(folder, name),
            // These are opened by the checks of art and of scripts.
            Referent::Body | Referent::Script | Referent::ShipScript => {}
            Referent::DamageType if report.catalogue.layers.is_apart_from_game(name.at.origin()) => {}
            // The emitter names no trail and so uses the default, which a game with no trails does not have.
            Referent::Trail if name.at.text() != **name && !report.catalogue.game_has("trails") => {}
            referent if report.can_know(referent) => report.name(mention),
            referent if !report.catalogue.defines(referent, name) => report.unchecked.push(name.value.clone()),
            _ => {}
        }
    }
}

fn has_templates(catalogue: &Catalogue) -> bool {
    let is_source = |path: &&str| path.ends_with(".template") || path.ends_with(".py");
    GENERATED.iter().any(|folder| catalogue.layers.list(folder).iter().any(is_source))
}

/// The ship's stock outfits that are absent, but that the game's build may make from templates.
fn may_be_unbuilt<'a>(report: &Report, ship: &'a Ship) -> HashSet<&'a str> {
    let catalogue = report.catalogue;
    let outfits = &catalogue.definitions.outfits;
    let has_templates = has_templates(catalogue);
    let mut names = Vec::new();
    for slot in &ship.slots {
        let is_organ = slot.prop.as_ref().is_some_and(|prop| prop.starts_with("bio_"));
        let has_organs = || outfits.values().any(|outfit| outfit.prop.as_deref() == slot.prop.as_deref());
        if (is_organ && !has_organs()) || (has_templates && (is_organ || slot.locked == Some(true))) {
            names.extend(&slot.stock);
        }
        if is_organ && has_templates {
            names.extend(&ship.intrinsics);
        }
    }
    let names = names.into_iter().map(|name| name.as_str());
    names.filter(|name| catalogue.detected.has_base_game && !outfits.contains_key(*name)).collect()
}

pub(super) fn check_parent(report: &mut Report, ship: &Ship) {
    let ships = &report.catalogue.definitions.ships;
    let grandparent =
        ship.parent.as_ref().and_then(|parent| Some((parent, ships.get(parent.as_str())?.parent.as_ref()?)));
    if let Some((parent, grandparent)) = grandparent.filter(|(_, grandparent)| ***grandparent != *ship.name) {
        let message = format!("{} itself inherits, and the game follows a chain only by luck", quoted(parent));
        report.add(
            Diagnostic::new(Code::Inheritance, &parent.at, message)
                .graded(Severity::Warning)
                .help(format!("inherit from {}", quoted(grandparent))),
        );
    }
}

impl Report<'_> {
    /// Whether a name of this kind can be judged. It cannot if the data is an extract of the game with none of that
    /// kind.
    fn can_know(&self, referent: Referent) -> bool {
        let catalogue = self.catalogue;
        let has_licences = || catalogue.definitions.licences.values().any(|outfit| !outfit.name.at.origin().built_in);
        match referent {
            Referent::Licence => !catalogue.detected.has_base_game || has_licences(),
            Referent::DamageType => catalogue.game_has("damagetype"),
            Referent::Effect => !catalogue.detected.has_base_game || catalogue.game_has("effects/"),
            Referent::Spfx | Referent::System | Referent::Spob | Referent::List | Referent::Unidiff => {
                catalogue.has_chart_of(referent)
            }
            _ => true,
        }
    }

    /// Whether an item that is not defined here may be one that the game has, since the game's own lists name it. An
    /// extract may lack the commodities, and a checkout the outfits that its build makes.
    fn may_be_games_goods(&self, name: &str) -> bool {
        let catalogue = self.catalogue;
        let is_games = |listing: &Listing| role_of(catalogue, listing.at.origin()) == Some(Role::Game);
        !catalogue.defines(Referent::Goods, name)
            && (!catalogue.has_chart_of(Referent::Commodity) || has_templates(catalogue))
            && catalogue.shops().listings_of(name).iter().any(is_games)
    }

    fn name(&mut self, mention: &Mention) {
        let (referent, name) = (mention.referent, &mention.name);
        // The game falls back on these kinds of damage, with or without a file for them.
        if self.catalogue.defines(referent, name)
            || (referent == Referent::DamageType && ["raw", "normal"].contains(&name.as_str()))
        {
            return;
        }
        let is_of_data = DataFile::is_data(&name.at.origin().path) && !mention.is_in_lua();
        let code = match referent {
            _ if !is_of_data => Code::UnknownName,
            Referent::Outfit => Code::UnknownOutfit,
            Referent::Ship => Code::UnknownShip,
            Referent::Trail => Code::UnknownTrail,
            Referent::SlotProperty => Code::UnknownSlotProperty,
            Referent::Faction => Code::UnknownFaction,
            Referent::Licence => Code::UnknownLicence,
            _ => Code::UnknownName,
        };
        let finding =
            Diagnostic::new(code, &name.at, format!("there is no {} named {}", referent.noun(), quoted(name)));
        let known = self.catalogue.names_of(referent);
        let finding = finding.suggesting(name, known, |right| mention.rewrite(right));
        // Without the game's lists, an item may be one of them.
        let may_be_list =
            referent == Referent::Goods && !self.catalogue.has_chart_of(Referent::List) && finding.help.is_none();
        let finding =
            if may_be_list || mention.demand == Demand::Wanted { finding.graded(Severity::Warning) } else { finding };
        let known = self.findings.len();
        self.unknown_name(finding, name);
        if mention.is_in_lua() {
            let own = self.findings.split_off(known).into_iter();
            self.read_in_scripts.extend(own.map(|finding| scripts::spare_game(self.catalogue, finding)));
        }
    }

    fn unbuilt_outfit(&mut self, name: &At<String>) {
        let message = format!("{} is not here until the game is built", quoted(name));
        self.add(
            Diagnostic::new(Code::UnbuiltOutfit, &name.at, message).help("add the build's `dat` folder with `--data`"),
        );
    }

    fn sound(&mut self, name: &At<String>) {
        let (catalogue, search) = (self.catalogue, self.catalogue.sound(name));
        // A name that has its own extension is not looked for by the era's.
        let found = search.find(&catalogue.layers).filter(|found| found != search.first_path());
        if let Some((found, wanted)) = found.as_ref().and_then(|found| Some((found, search.instead_of(found)?))) {
            return super::wrong_era::unread_file(self, &name.at, found, &wanted);
        }
        // Sounds can be judged only if the game's own are here, which in a checkout without its art they are not.
        let is_knowable = match catalogue.detected.has_base_game {
            true => catalogue.game_has("snd/sounds/"),
            false => catalogue.layers.has_outside_fleet("snd/"),
        };
        if is_knowable || catalogue.layers.is_of_fleet(name.at.origin()) {
            self.file(Referent::Sound, name, Code::UnknownSound);
        } else if search.find(&catalogue.layers).is_none() && !self.wrong_case(name, &search) {
            self.unchecked.push(name.value.clone());
        }
    }

    fn image(&mut self, folder: &'static str, name: &At<String>) {
        let catalogue = self.catalogue;
        let Some(path) = layers::join(folder, name) else { return };
        let is_own = catalogue.layers.is_of_fleet(name.at.origin());
        let search = Search::image(folder, name);
        // Without the game's pictures, one that is absent may be the game's.
        let home = if folder.is_empty() { layers::parent(&path) } else { folder };
        let is_knowable = is_own || catalogue.game_has(&format!("{home}/"));
        if !is_knowable && search.find(&catalogue.layers).is_none() {
            if catalogue.layers.has_outside_fleet(&format!("{home}/")) {
                self.wrong_case(name, &search);
            }
            return self.unchecked.push(name.value.clone());
        }
        let Some(found) = self.file(Referent::Image(folder), name, Code::MissingFile).filter(|_| !is_own) else {
            return;
        };
        let read = match self.era {
            Era::V0_8 => format!("{path}.png"),
            era if era <= Era::V0_12 => path.clone(),
            _ => return,
        };
        if catalogue.layers.has(&read) || catalogue.layers.origin(&found).is_some_and(|origin| origin.built_in) {
            self.shot_polygon(folder, name);
        } else if let Some(right) = name.strip_suffix(".png").filter(|_| self.era == Era::V0_8) {
            wrong_era::unread(self, &name.at, name, Some((right, rewrite(&name.at, right))));
        } else if let Some(extension) = found.strip_prefix(&path).filter(|_| self.era != Era::V0_8) {
            let right = format!("{}{extension}", **name);
            wrong_era::unread(self, &name.at, name, Some((&right, rewrite(&name.at, &right))));
        } else {
            wrong_era::unread_file(self, &name.at, &found, &quoted(&read));
        }
    }

    /// Up to 0.11 the game wants a polygon for each sheet of shots.
    fn shot_polygon(&mut self, folder: &str, name: &At<String>) {
        let catalogue = self.catalogue;
        let outfit = catalogue.file(&name.at.origin().path).and_then(|file| file.outfit());
        let collides =
            outfit.and_then(|outfit| outfit.sheet_of_shots()).is_some_and(|sheet| sheet.at.span == name.at.span);
        let path = format!("{folder}_polygon/{}.xml", **name);
        let is_needed = collides && self.era <= Era::V0_11 && catalogue.game_has(&format!("{folder}_polygon/"));
        if is_needed && !catalogue.layers.has(&path) {
            let message = format!("there is no collision polygon at {}", quoted(&path));
            self.add(Diagnostic::new(Code::Collision, &name.at, message));
        }
    }

    /// The path of the file that `name` refers to. If there is none, that is reported.
    pub(super) fn file(&mut self, referent: Referent, name: &At<String>, code: Code) -> Option<String> {
        let search = referent.search(name, self.era)?;
        let found = search.find(&self.catalogue.layers);
        if found.is_some() {
            return found;
        }
        // Only the names of this era's form are offered, so that a fix leaves nothing more to mend.
        let has_extension = name.contains('.');
        let names = self.catalogue.names_of(referent).into_iter();
        let names = names.map(|name| name.rsplit_once('.').filter(|_| !has_extension).map_or(name, |(stem, _)| stem));
        let suggest = |finding: Diagnostic| finding.suggesting(name, names, |right| rewrite(&name.at, right));
        match self.other_case(name, &search) {
            Some(finding) => self.add(suggest(finding)),
            None => {
                let message = format!("there is no {} at {}", referent.noun(), search.describe());
                self.unknown_name(suggest(Diagnostic::new(code, &name.at, message)), name);
            }
        }
        None
    }

    /// Reports a file that `search` would find only where letter case does not count, and returns whether there is one.
    pub(super) fn wrong_case(&mut self, name: &At<String>, search: &Search) -> bool {
        self.other_case(name, search).map(|finding| self.add(finding)).is_some()
    }

    fn other_case(&self, name: &At<String>, search: &Search) -> Option<Diagnostic> {
        let found = search.find_any_case(&self.catalogue.layers)?;
        let message = format!("{} finds `{found}` only where letter case does not count", quoted(name));
        let finding = Diagnostic::new(Code::PathCase, &name.at, message).help("make the name and the file agree");
        // The last piece of the path that reads as the name is how the name should be written.
        let start = found.to_ascii_lowercase().rfind(&name.to_ascii_lowercase());
        let right = start.and_then(|start| found.get(start..start + name.len())).filter(|right| *right != **name);
        Some(match right {
            Some(right) => finding.fixed_by(right, rewrite(&name.at, right)),
            None => finding,
        })
    }
}
