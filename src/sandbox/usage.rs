//! What refers to the thing whose form is open and where it is sold, and putting it on sale.
//!
//! The first answer reads all of a game's planets and missions, so it is worked out in the background.

use super::{ConfigFolder, Idle, Job, prelude::*};
use crate::{
    data::names::{Availability, Mention},
    tools::{names, sale::Sale},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Sell>().init_resource::<Usage>().add_systems(Update, (sell, answer).in_set(SandboxSystems));
}

/// Asks for a ship or an outfit to be put on sale wherever the one that is `like` it is.
#[derive(Message)]
pub(crate) struct Sell {
    pub thing: Thing,
    pub like: String,
}

#[derive(Resource, Default)]
pub(crate) struct Usage {
    /// What a panel asked about in the last frame.
    asked: Option<Thing>,
    known: Option<Uses>,
    /// Whether the data has changed since `known` was started.
    is_stale: bool,
    job: Job<Uses>,
}

pub(crate) struct Uses {
    pub thing: Thing,
    pub mentions: Vec<Mention>,
    /// `None` for what is neither a ship nor an outfit.
    pub availability: Option<Availability>,
    /// The others of its kind that are on sale.
    pub on_sale: Vec<String>,
}

impl Usage {
    /// The latest answer for `thing`, which may be a moment behind the data.
    pub fn ask(&mut self, thing: Thing) -> Option<&Uses> {
        let thing = self.asked.insert(thing);
        self.known.as_ref().filter(|uses| uses.thing == *thing)
    }
}

impl Uses {
    fn of(catalogue: &Catalogue, thing: Thing, config: Option<&Path>) -> Self {
        let shops = matches!(thing.kind, Referent::Ship | Referent::Outfit).then(|| catalogue.shops());
        let is_sold = |name: &&str| *name != thing.name && shops.is_some_and(|shops| shops.stocks(name));
        Self {
            mentions: names::uses(catalogue, &thing, config),
            availability: shops.map(|shops| shops.availability(catalogue, &thing)),
            on_sale: catalogue.names_of(thing.kind).into_iter().filter(is_sold).map(str::to_owned).collect(),
            thing,
        }
    }
}

fn answer(mut usage: ResMut<Usage>, catalogue: Res<Catalogue>, config: Res<ConfigFolder>, mut idle: ResMut<Idle>) {
    let Usage { asked, known, is_stale, job } = &mut *usage;
    *is_stale |= catalogue.is_changed();
    if job.is_running() {
        *known = job.poll().or(known.take());
        return idle.keep_awake();
    }
    if let Some(thing) =
        asked.take().filter(|thing| *is_stale || known.as_ref().is_none_or(|uses| uses.thing != *thing))
    {
        let (catalogue, config) = (catalogue.clone(), config.0.clone());
        job.start(move |_| Uses::of(&catalogue, thing, config.as_deref()));
        *is_stale = false;
        idle.keep_awake();
    }
}

fn sell(mut requests: MessageReader<Sell>, mut workspace: Workspace) {
    for Sell { thing, like } in requests.read() {
        let catalogue = &workspace.catalogue.clone();
        let layer = catalogue.place_of(thing.kind, &thing.name).and_then(|at| catalogue.layers.layer_of(at.origin()));
        let own = layer.filter(|layer| catalogue.layers.is_own_folder(layer));
        let plugin = own.map_or_else(|| workspace.plugin(), |layer| layer.place.clone());
        let planned =
            Sale { catalogue, thing: thing.clone(), like, plugin: &plugin }.plan().map_err(|why| why.to_string());
        match planned
            .and_then(|(change, report)| workspace.write(&change).map(|()| report).map_err(|why| why.to_string()))
        {
            Ok(report) => workspace.notices.say(format!("{report}.")),
            Err(why) => workspace.notices.fail(format!("Not put on sale: {why}.")),
        }
    }
}
