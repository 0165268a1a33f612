//! Notes an outfit's number that is far from those of the other outfits of its kind.

use std::sync::OnceLock;

use super::Report;
use crate::{
    model::measure::Quantity,
    tools::{
        outfits::{self, Sheet},
        prelude::*,
    },
};

/// A figure is judged only if this many peers have it.
const QUORUM: usize = 4;
/// A figure is far if the nearest peer's is this factor away, or as far as the peers' least is from their greatest if
/// that is more.
const GAP: f64 = 1.5;
/// The same for a price, which makers set as they please.
const GAP_IN_PRICE: f64 = 6.0;

/// The outfits of each kind that are meant for players, and their sheets once those have been wanted.
pub(super) struct Peers<'a>(BTreeMap<String, (Vec<&'a Arc<Outfit>>, OnceLock<Vec<Sheet>>)>);

impl<'a> Peers<'a> {
    pub fn of(catalogue: &'a Catalogue) -> Self {
        let kinds = outfits::by_kind(catalogue).into_iter().map(|(kind, mut outfits)| {
            outfits.retain(|outfit| match catalogue.layers.is_plugins(outfit.name.at.origin()) {
                true => !outfit.is_for_no_player(),
                false => catalogue.may_be_bought(outfit),
            });
            (kind, (outfits, OnceLock::new()))
        });
        Self(kinds.collect())
    }
}

/// A weapon's hit and its delay make up for each other, so only what they come to is judged.
fn is_judged(quantity: Quantity) -> bool {
    quantity.is_stat() || ["mass", "cpu", "price", "damage_per_second", "range"].contains(&quantity.key)
}

pub(super) fn check(report: &mut Report, outfit: &Arc<Outfit>, peers: &Peers) {
    let catalogue = report.catalogue;
    // Other outfits that share a slot have little else in common.
    let has_peers = outfit.prop.is_some() || outfit.weapon().is_some();
    let of_kind = outfits::kind_of(outfit).filter(|_| has_peers).and_then(|kind| peers.0.get(&kind));
    let Some((outfits, sheets)) = of_kind.filter(|(outfits, _)| outfits.len() > QUORUM) else { return };
    let sheets = sheets.get_or_init(|| outfits.iter().map(|outfit| Sheet::of(catalogue, outfit)).collect());
    let Some(own) = sheets.iter().find(|sheet| Arc::ptr_eq(&sheet.outfit, outfit)) else { return };
    let Some(document) = own.document(catalogue) else { return };
    let disables = own.get(Figure::Disable.key()).is_some_and(|figure| figure.value > 0.0);
    for figure in own.figures.iter().filter(|it| it.value != 0.0 && !it.is_uncertain && is_judged(it.quantity)) {
        let key = figure.quantity.key;
        let written = own.places.get(key).and_then(|route| route.element(&document.root));
        let at = written.map_or_else(|| outfit.name.at.clone(), |element| document.source.at(element.value_span()));

        let others = sheets.iter().filter(|sheet| !Arc::ptr_eq(&sheet.outfit, outfit));
        let values = others.filter_map(|sheet| sheet.get(key)).map(|other| other.value * figure.value.signum());
        let mut sizes = Vec::from_iter(values.filter(|size| *size > 0.0));
        sizes.sort_by(f64::total_cmp);
        let Some((&least, &most)) = sizes.first().zip(sizes.last()).filter(|_| sizes.len() >= QUORUM) else { continue };
        let size = figure.value.abs();
        let gap = if figure.quantity == outfits::PRICE { GAP_IN_PRICE } else { GAP };
        // A weapon that disables may deal next to no damage.
        let shortfall = if key == "damage_per_second" && disables { 0.0 } else { least / size };
        if (size / most).max(shortfall) >= gap.max(most / least) {
            let [least, most] = [least, most].map(|size| rounded(size * figure.value.signum(), 2));
            let range = if least == most { least } else { format!("{least} to {most}") };
            let (value, count, kind) = (rounded(figure.value, 2), sizes.len(), &own.kind);
            let message = format!("`{key}` is {value}, where {count} other outfits of its kind ({kind}) have {range}");
            report.add(Diagnostic::new(Code::Balance, &at, message));
        }
    }
}
