//! An outfit's own figures, on no ship, and the changing of several outfits' numbers at once.

mod retuning;

use rayon::prelude::*;
pub(crate) use retuning::{Retuning, Table, is_whole};

use super::{check::scripted_stats, report};
use crate::{
    data::naev::{Kind, StatKind, StatTerm},
    model::{
        blueprint::Hangar,
        fitting::WeaponGroup,
        measure::{self, Measure, Measures, Quantity},
    },
    tools::prelude::*,
};

pub(crate) const MASS: Quantity = Quantity::new("mass", "Mass", "t", -1);
pub(crate) const PRICE: Quantity = Quantity::new("price", "Price", "¤", -1);
/// Negative for an outfit that uses CPU, in every era.
const CPU: Quantity = Quantity::new("cpu", "CPU", "", 1);

/// The mass with a full magazine or bay, in an era where `mass` leaves that out.
const LOADED: Quantity = Quantity::new("mass_loaded", "Mass, loaded", "t", -1);
const ENERGY_USE: Quantity = Quantity::new("energy_use", "Energy use", "", -1);
const BOOST: Quantity = Quantity::new("boost_accel", "Extra thrust", "%", 1);

/// The numbers of a weapon's file that its figures are worked out from, each with its place in the file.
const OF_WEAPON: [(Quantity, &str); 3] = [
    (Quantity::new("damage_physical", "Damage of a hit", "MJ", 1), "specific/damage/physical"),
    (Quantity::new("delay", "Delay", "s", -1), "specific/delay"),
    (ENERGY_USE, "specific/energy"),
];
/// The same for an afterburner, whose thrust has had two spellings.
const OF_AFTERBURNER: [(Quantity, &str); 5] = [
    (BOOST, "specific/accel"),
    (BOOST, "specific/thrust"),
    (Quantity::new("boost_speed", "Extra speed", "%", 1), "specific/speed"),
    (Quantity::new("mass_limit", "Mass limit", "t", 1), "specific/mass_limit"),
    (ENERGY_USE, "specific/energy"),
];
/// The figures that are often one number in the file, each with its place there.
const USUAL_PLACES: [(&str, &str); 10] = [
    ("mass", "general/mass"),
    ("cpu", "general/cpu"),
    ("price", "general/price"),
    ("range", "specific/range"),
    ("penetration", "specific/damage/penetrate"),
    ("shot_speed", "specific/speed"),
    ("swivel", "specific/swivel"),
    ("lock_time", "specific/lockon"),
    ("ammunition", "specific/amount"),
    ("fighters", "specific/amount"),
];

/// Damage for each of what it costs: that cost, how much of it is one unit, and the figure.
const YIELDS: [(Quantity, f64, Quantity); 3] = [
    (MASS, 1.0, Quantity::new("damage_per_tonne", "Damage a tonne", "MW", 1)),
    (CPU, -1.0, Quantity::new("damage_per_cpu", "Damage a CPU", "MW", 1)),
    (PRICE, 1e4, Quantity::new("damage_per_10000_credits", "Damage for 10,000 ¤", "MW", 1)),
];

#[derive(Clone)]
pub(crate) struct Sheet {
    pub outfit: Arc<Outfit>,
    /// What it is compared within, as [`kind_of`] gives it.
    pub kind: String,
    /// Mass, CPU and price, then any figures of a weapon or a bay, and then its stats.
    pub figures: Vec<Measure>,
    /// Its stats as the second of a pair of cores, if its script gives it any there.
    pub as_second: Vec<Measure>,
    /// What it deals for its mass, CPU and price.
    pub yields: Vec<Measure>,
    /// By a figure's key, the element that gives it, if one element alone does.
    pub places: BTreeMap<&'static str, Route>,
    /// Why some of the figures may differ in the game.
    pub doubts: Vec<String>,
}

/// Such as "small engines" or "large beam turret".
pub(crate) fn kind_of(outfit: &Outfit) -> Option<String> {
    let (slot, weapon) = (outfit.slot?, outfit.weapon().map(|weapon| (weapon.kind, weapon.turret)));
    let family = match (weapon, &outfit.prop) {
        (Some((WeaponKind::Bay, _)), _) => "bay",
        (_, Some(prop)) => prop.as_str(),
        (Some((WeaponKind::Bolt, false)), _) => "cannon",
        (Some((WeaponKind::Bolt, true)), _) => "turret",
        (Some((WeaponKind::Beam, false)), _) => "beam",
        (Some((WeaponKind::Beam, true)), _) => "beam turret",
        (Some((WeaponKind::Launcher, _)), _) => "launcher",
        _ if outfit.afterburner().is_some() => "afterburner",
        _ => slot.name(),
    };
    Some(format!("{} {family}", outfit.size.name()))
}

/// The listed outfits that take a slot, by kind.
pub(crate) fn by_kind(catalogue: &Catalogue) -> BTreeMap<String, Vec<&Arc<Outfit>>> {
    let mut kinds: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for outfit in catalogue.definitions.outfits.values().filter(|outfit| catalogue.lists(outfit.name.at.origin())) {
        kind_of(outfit).into_iter().for_each(|kind| kinds.entry(kind).or_default().push(outfit));
    }
    kinds
}

impl Sheet {
    pub fn of(catalogue: &Catalogue, outfit: &Arc<Outfit>) -> Self {
        Self::with(catalogue, outfit, catalogue.era_of(outfit.name.at.origin()), true)
    }

    pub fn of_each(catalogue: &Catalogue, outfits: &[&Arc<Outfit>]) -> Vec<Self> {
        outfits.par_iter().map(|outfit| Self::of(catalogue, outfit)).collect()
    }

    /// Stats go by the names that they have in `naming`. Without `runs_script`, what its script sets is left out.
    pub fn with(catalogue: &Catalogue, outfit: &Arc<Outfit>, naming: Era, runs_script: bool) -> Self {
        let scripted = if runs_script { scripted_stats(catalogue, outfit) } else { Default::default() };
        let [(scripted, doubts), (as_second, _)] = scripted;
        let (of_mass, stats): (Vec<_>, Vec<_>) =
            outfit.stats.iter().chain(&scripted).partition(|term| term.spelling.stat == Some(Stat::Mass));
        let rules = catalogue.rules_at(outfit.name.at.origin());
        let mut figures = vec![
            MASS.at(of_mass.iter().fold(outfit.mass(), |mass, term| mass + term.value)),
            CPU.at(outfit.cpu.as_ref().map_or(0.0, |cpu| rules.cpu_added(cpu.value))),
            PRICE.at(outfit.price),
        ];
        let weapon = catalogue.definitions.weapon_under(outfit, &rules);
        let loaded = weapon.map(|weapon| weapon.bare_mass(outfit, &rules) + weapon.amount * weapon.round.mass);
        figures.extend(loaded.filter(|loaded| *loaded > outfit.mass() + 1e-9).map(|loaded| LOADED.at(loaded)));
        figures.extend(WeaponGroup::alone(catalogue, outfit).iter().flat_map(WeaponGroup::measures));
        let hangar = Hangar::alone(catalogue, outfit);
        figures.extend(hangar.iter().flat_map(Hangar::measures));
        let mut sheet = Self {
            outfit: outfit.clone(),
            kind: kind_of(outfit).unwrap_or_default(),
            yields: yields(&figures),
            figures,
            as_second: sums(&as_second, naming),
            places: BTreeMap::new(),
            doubts,
        };
        sheet.add_fields(catalogue);
        for stat in sums(stats, naming) {
            sheet.figures.extend(sheet.get(stat.quantity.key).is_none().then_some(stat));
        }
        sheet.find_places(catalogue, naming);
        if !sheet.doubts.is_empty() {
            sheet.figures.iter_mut().filter(|it| it.quantity != PRICE).for_each(|it| it.is_uncertain = true);
        }
        sheet.doubts.extend(hangar.and_then(|hangar| hangar.doubt()));
        sheet
    }

    pub fn all(&self) -> impl Iterator<Item = &Measure> {
        self.figures.iter().chain(&self.yields)
    }

    pub fn get(&self, key: &str) -> Option<&Measure> {
        self.all().find(|measure| measure.quantity.key == key)
    }

    pub fn measures(&self) -> Measures {
        Measures { own: self.all().copied().collect(), weapons: Vec::new() }
    }

    /// The errors in its file.
    pub fn findings(&self, catalogue: &Catalogue) -> Vec<Diagnostic> {
        let unread = catalogue.unreadable_sources(Kind::Outfit, &self.outfit.name, false).cloned();
        unread.chain(catalogue.misreadings(self.outfit.name.at.origin())).collect()
    }

    pub fn document<'a>(&self, catalogue: &'a Catalogue) -> Option<&'a Arc<Document>> {
        catalogue.file(&self.outfit.name.at.origin().path)?.document.as_ref()
    }

    /// The figures that are only a field of the file under a plainer name, each with that field's place.
    fn fields(&self) -> &'static [(Quantity, &'static str)] {
        match (self.outfit.weapon(), self.outfit.afterburner()) {
            (Some(_), _) => &OF_WEAPON,
            (_, Some(_)) => &OF_AFTERBURNER,
            _ => &[],
        }
    }

    pub fn is_field(&self, quantity: Quantity) -> bool {
        self.fields().iter().any(|(field, _)| *field == quantity)
    }

    fn add_fields(&mut self, catalogue: &Catalogue) {
        let Some(document) = self.document(catalogue) else { return };
        for (quantity, route) in self.fields() {
            let written = Route::of(route).value(&document.root).and_then(number::exact);
            self.figures.extend(written.filter(|_| self.get(quantity.key).is_none()).map(|value| quantity.at(value)));
        }
    }

    /// A figure has a place only if it is the very number that is written there, and not a sum or a script's doing.
    fn find_places(&mut self, catalogue: &Catalogue, naming: Era) {
        let Some(Document { root, .. }) = self.document(catalogue).map(Arc::as_ref) else { return };
        let fixed = USUAL_PLACES.into_iter().chain(self.fields().iter().map(|(it, route)| (it.key, *route)));
        let of_stat = |term: &StatTerm| (name_of(term, naming), Route::holding(root, term.at.span.start, 2));
        let routes = fixed.map(|(key, route)| (key, Route::of(route))).chain(self.outfit.stats.iter().map(of_stat));
        let is_it = |(key, route): &(&str, Route)| {
            let both = self.get(key).zip(route.value(root).and_then(number::exact));
            both.is_some_and(|(figure, written)| (figure.value - written).abs() < 1e-9)
        };
        self.places = routes.filter(is_it).collect();
    }
}

/// Every quantity that any of `sheets` has, with the yields last.
pub(crate) fn columns(sheets: &[Sheet]) -> Vec<Quantity> {
    measure::quantities(sheets.iter().map(|sheet| &sheet.figures).chain(sheets.iter().map(|sheet| &sheet.yields)))
}

/// A table with a row for each of `sheets`, under the label that comes with it. Numbers are not rounded as a ship's
/// are, since they may come back as edits.
pub(crate) fn csv<'a>(sheets: impl Iterator<Item = (&'a str, &'a Sheet)>) -> io::Result<Vec<u8>> {
    let rows = Vec::from_iter(sheets.map(|(label, sheet)| (label, &*sheet.kind, sheet.measures())));
    report::csv_with(&rows, |one| if one.value.is_finite() { rounded(one.value, 6) } else { String::new() })
}

/// Sorts `sheets` by the figure `key`, from the least unless `is_descending`. Those that lack it come last.
pub(crate) fn sort(sheets: &mut [Sheet], key: &str, is_descending: bool) {
    let sign = if is_descending { -1.0 } else { 1.0 };
    let place = |sheet: &Sheet| sheet.get(key).map_or(f64::INFINITY, |figure| sign * figure.value);
    sheets.sort_by(|a, b| place(a).total_cmp(&place(b)));
}

fn name_of(term: &StatTerm, naming: Era) -> &'static str {
    term.spelling.stat.and_then(|stat| stat.name_in(naming)).unwrap_or(term.spelling.name)
}

/// The total of each stat among `terms`, in the order in which they first come.
pub(crate) fn sums<'a>(terms: impl IntoIterator<Item = &'a StatTerm>, naming: Era) -> Vec<Measure> {
    let mut sums: Vec<Measure> = Vec::new();
    for term in terms {
        let name = name_of(term, naming);
        let is_burden = ["malus", "usage", "loss", "mass"].iter().any(|ending| name.ends_with(ending));
        let (unit, better) = match term.spelling.stat.map(Stat::kind) {
            Some(StatKind::Percent) => ("%", 1),
            Some(StatKind::Cost) => ("%", -1),
            Some(StatKind::Amount) => ("", if is_burden { -1 } else { 1 }),
            None => ("", 0),
        };
        match sums.iter_mut().find(|sum| sum.quantity.key == name) {
            Some(sum) => sum.value += term.value,
            None => sums.push(Quantity::new(name, name, unit, better).at(term.value)),
        }
    }
    sums
}

fn yields(figures: &[Measure]) -> Vec<Measure> {
    let damage =
        [Figure::DamagePerSecond.quantity(), Hangar::DAMAGE].into_iter().find_map(|it| measure::find(figures, it));
    let yielded = |(cost, unit, quantity): (Quantity, f64, Quantity)| {
        let loaded = measure::find(figures, LOADED).filter(|_| cost == MASS);
        let (damage, cost) = (damage?, loaded.or(measure::find(figures, cost))?.value / unit);
        (cost > 0.0).then(|| Measure { quantity, value: damage.value / cost, ..*damage })
    };
    YIELDS.into_iter().filter_map(yielded).collect()
}
