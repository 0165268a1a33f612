//! Answers to the panels' "what if" questions, such as a ship's figures with another outfit in a slot.
//!
//! Working one out may run the ship's Lua scripts. So a panel only asks, and a system here answers in the next frame
//! and keeps the answer until the data or the flown ship changes.

use std::sync::Weak;

use super::prelude::*;
use crate::model::{
    fitting::{TestPilot, Verdict},
    measure::Change,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<WhatIf>().add_systems(Update, answer.in_set(SandboxSystems));
}

/// The figures that change, and why the ship cannot take off.
type Outcome = (Vec<Change>, Vec<String>);

#[derive(Resource, Default)]
pub(super) struct WhatIf {
    /// By slot and outfit, the flown ship's figures with that outfit in that slot.
    pub with_outfit: Answers<(SlotId, String), Figures>,
    /// By the path of an edited file and a ship's name, what the unsaved edits in that file do to the stock ship,
    /// and why it cannot take off if it cannot. With no path, the edits of every file count.
    pub with_edits: Answers<(Option<String>, String), Outcome>,
    /// By the name of an outfit, or with `None` for the flown ship, the text that the shop adds after its figures.
    pub shop_text: Answers<Option<String>, Option<String>>,
    /// The licences and standings of the pilot who tries to buy the flown ship on the Shipyard page.
    pub buyer: TestPilot,
    /// The pilot who last tried, the shop's verdict, and the factions whose standing its condition asked about.
    pub sale: Option<(TestPilot, Verdict, BTreeSet<String>)>,
    /// The blueprint that the answers hold for.
    flown: Weak<Blueprint>,
}

/// The answers to one kind of question, by key.
pub(super) struct Answers<K, V> {
    known: BTreeMap<K, V>,
    /// The keys asked for in the last frame, known or not, so that new data never leaves a panel blank for a frame.
    asked: Vec<K>,
}

impl<K, V> Default for Answers<K, V> {
    fn default() -> Self {
        Self { known: BTreeMap::new(), asked: Vec::new() }
    }
}

impl<K: Ord + Clone, V> Answers<K, V> {
    /// The answer for `key` if it is known. If not, it will be in the next frame.
    pub fn ask(&mut self, key: K) -> Option<&V> {
        self.asked.push(key.clone());
        self.known.get(&key)
    }

    fn fill(&mut self, is_stale: bool, mut work_out: impl FnMut(&K) -> V) {
        self.known.retain(|_, _| !is_stale);
        for key in self.asked.drain(..) {
            self.known.entry(key).or_insert_with_key(&mut work_out);
        }
    }
}

fn answer(
    mut what_if: ResMut<WhatIf>,
    flown: Flown,
    (catalogue, stage, page): (Res<Catalogue>, Res<Stage>, Res<State<Page>>),
    // By path, the data with that one file as it is saved.
    mut without_edits: Local<BTreeMap<Option<String>, Catalogue>>,
) {
    let Some(hull) = flown.as_ship().map(|ship| ship.hull()) else { return };
    let WhatIf { with_outfit, with_edits, shop_text, buyer, sale, flown: known } = &mut *what_if;
    let is_stale = !std::mem::replace(known, Arc::downgrade(&flown.0)).ptr_eq(known) || catalogue.is_changed();
    with_outfit.fill(is_stale, |(slot, outfit)| {
        Fitted::of(&catalogue, hull, &stage.scene().fit.clone().with(*slot, outfit)).figures()
    });

    shop_text.fill(is_stale, |outfit| {
        let fitted = Fitted::before_scripts(&catalogue, hull, &stage.scene().fit);
        let Some(name) = outfit else { return fitted.shop_text(None) };
        fitted.shop_text(Some(catalogue.definitions.outfits.get(name)?))
    });
    without_edits.retain(|_, _| !is_stale);
    with_edits.fill(is_stale, |(path, ship)| {
        let Some(ship) = catalogue.definitions.ships.get(ship) else { return default() };
        let fitted = Fitted::of(&catalogue, ship, &Fit::default());
        let figures = fitted.figures();
        let stays_edited = |other: &str| path.as_ref().is_some_and(|path| other != path);
        let read_saved = || catalogue.following(catalogue.layers.saved_except(stays_edited));
        let is_edited = path.as_ref().is_none_or(|path| catalogue.layers.is_unsaved(path));
        let saved = is_edited.then(|| without_edits.entry(path.clone()).or_insert_with(read_saved));
        let changes = saved
            .map(|saved| Fitted::of(saved, ship, &Fit::default()).figures().measures().changes(&figures.measures()));
        (changes.unwrap_or_default(), fitted.sure_faults(&figures))
    });
    sale.take_if(|(pilot, ..)| is_stale || pilot != buyer);
    if sale.is_none() && *page == Page::Shipyard {
        let (verdict, factions) = buyer.try_buying(hull);
        *sale = Some((buyer.clone(), verdict, factions));
    }
}
