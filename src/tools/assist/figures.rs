//! Shows, in a hover, the figures of a fitted ship that the element under the cursor affects.

use super::{
    Question,
    cursor::{Cursor, Spot},
    hover::verbatim,
    question::{Meaning, Target},
};
use crate::{model::fitting::Term, tools::prelude::*};

/// The figures that are shown for the `<ship>` element itself.
const HEADLINE: [Figure; 9] = [
    Figure::Mass,
    Figure::Thrust,
    Figure::Turn,
    Figure::SpeedMax,
    Figure::Armour,
    Figure::Shield,
    Figure::Energy,
    Figure::Cpu,
    Figure::DamagePerSecond,
];

impl Question<'_> {
    /// A list in Markdown, for the file's own ship, or for the first that is sold with the file's outfit.
    pub(super) fn fitted_figures(&self, target: &Target) -> Option<String> {
        let ship = self.ship().or_else(|| self.carrier())?;
        let figures = Fitted::of(self.catalogue, &ship, &Fit::default()).figures();
        let shown = self.figures_behind(target, &figures);
        let mut lines: Vec<String> = shown.iter().map(|&figure| line(&figures, figure)).collect();
        if let Meaning::Stat(spelling) = target.meaning
            && let Some(stat) = spelling.stat.filter(|stat| stat.is_relative())
        {
            lines.push(format!("- `{}` from all sources: × {}", spelling.name, rounded(figures.modifiers[stat], 4)));
        }
        let heading = format!("{} with its stock outfits:", verbatim(&ship.name));
        (!lines.is_empty()).then(|| format!("{heading}\n\n{}", lines.join("\n")))
    }

    /// The first ship that is sold with this file's outfit.
    fn carrier(&self) -> Option<Arc<Ship>> {
        let [Definition::Outfit(outfit)] = &self.catalogue.file(&self.origin.path)?.definitions[..] else {
            return None;
        };
        let carries = |ship: &&Arc<Ship>| {
            ship.slots.iter().flat_map(|slot| &slot.stock).chain(&ship.intrinsics).any(|name| **name == *outfit.name)
        };
        self.catalogue.ships().find(carries).cloned()
    }

    fn figures_behind(&self, target: &Target, figures: &Figures) -> Vec<Figure> {
        let element = self.cursor.name(target.tag);
        let with_term = |counts: &dyn Fn(&Location) -> bool| {
            let counts = |term: &Term| term.at.as_ref().is_some_and(counts);
            Figure::all().filter(|&figure| figures.terms(figure).iter().any(counts)).collect()
        };
        let is_own = |at: &Location| at.origin().path == self.origin.path;
        let is_of_ship = self.root.name == "ship";
        match target.meaning {
            _ if element == self.root.name && is_of_ship => HEADLINE.to_vec(),
            _ if element == self.root.name => with_term(&is_own),
            Meaning::Field(field) if field.is_attribute() => Vec::new(),
            _ if target.referent() == Some(Referent::Outfit) => {
                let outfit = self.place_of(target);
                with_term(&|at| outfit.as_ref().is_some_and(|outfit| outfit.origin() == at.origin()))
            }
            // A number that is 0 leaves no term, so a hull's numbers are matched by name.
            Meaning::Field(field) if is_of_ship => {
                let group = self.group_at(self.cursor.tags[target.tag].parent).map_or("", |(_, group)| group.name);
                Vec::from_iter(Hull::given_by(field, group).and_then(figure_of))
            }
            _ => with_term(&|at| is_own(at) && element_at(at) == Some(element)),
        }
    }
}

/// The name of the element whose value is `at`. Callers compare names, since spans go stale as the user types.
fn element_at(at: &Location) -> Option<&str> {
    let cursor = Cursor::at(&at.source.text, at.span.start);
    match cursor.spot {
        Some(Spot::Content { tag: Some(tag), .. } | Spot::StartName { tag }) => Some(cursor.name(tag)),
        _ => None,
    }
}

fn figure_of(number: Hull) -> Option<Figure> {
    Some(match number {
        Hull::Points | Hull::Rarity | Hull::FuelRegen => return None,
        Hull::Price => Figure::PriceStock,
        Hull::TimeMod => Figure::TimeMod,
        Hull::Crew => Figure::Crew,
        Hull::Mass => Figure::Mass,
        Hull::Cpu => Figure::CpuMax,
        Hull::Fuel => Figure::FuelMax,
        Hull::FuelConsumption => Figure::FuelConsumption,
        Hull::Cargo => Figure::CargoCapacity,
        Hull::Armour => Figure::Armour,
        Hull::ArmourRegen => Figure::ArmourRegen,
        Hull::Shield => Figure::Shield,
        Hull::ShieldRegen => Figure::ShieldRegen,
        Hull::Energy => Figure::Energy,
        Hull::EnergyRegen => Figure::EnergyRegen,
        Hull::Absorb => Figure::Absorb,
        Hull::Accel => Figure::Thrust,
        Hull::Turn => Figure::Turn,
        Hull::Speed => Figure::Speed,
    })
}

fn line(figures: &Figures, figure: Figure) -> String {
    let measure = figures.measure(figure);
    let amount = measure.with_unit();
    let doubt = if measure.is_uncertain { " (the game may differ)" } else { "" };
    format!("- {}: **{}**{doubt}", figure.label(), amount.trim_end())
}
