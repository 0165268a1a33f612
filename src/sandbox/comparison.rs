//! The state behind the Compare page: the ships and fits that are pinned, and the figures of the whole fleet.

use std::sync::Weak;

use super::{SlotsChanged, prelude::*};
use crate::{
    data::naev::{Definitions, Kind},
    engine::view::Exhibits,
    model::{blueprint::Performance, demo::Scene, flight::Defences},
    tools::report,
};

/// The most crafts that "Add its class" pins.
const MOST_OF_A_CLASS: usize = 20;

pub(super) fn plugin(app: &mut App) {
    let systems = (serve, update.run_if(in_state(Page::Compare))).chain();
    app.add_message::<CompareRequest>()
        .init_resource::<Comparison>()
        .add_systems(Update, systems.in_set(SandboxSystems));
}

#[derive(Message, Clone)]
pub(super) enum CompareRequest {
    PinCurrentFit,
    PinSavedFits,
    PinStock(String),
    /// Pins the other crafts of the flown one's class.
    PinClass,
    /// Removes the pin with this label.
    Unpin(String),
    UnpinAll,
    Show(CompareView),
    /// Counts damage against the stock defences of this ship. An empty name stands for no defences.
    Target(String),
    /// Sorts the fleet by this key, or reverses it if it is sorted so already.
    Sort(SortKey),
    ExportCsv,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum CompareView {
    #[default]
    SideBySide,
    Damage,
    LineUp,
    Table,
    Plot,
    Outfits,
    OutfitPlot,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum SortKey {
    #[default]
    Name,
    Class,
    Figure(Figure),
}

/// A ship and a fit that are kept to compare with. No two pins have the same label.
#[derive(Clone, PartialEq)]
pub(super) struct Pin {
    pub label: String,
    ship: String,
    fit: Fit,
}

pub(super) struct Column {
    pub label: String,
    pub craft: Arc<Blueprint>,
}

pub(super) struct FleetShip {
    pub name: String,
    pub class: String,
    pub figures: Figures,
}

#[derive(Resource, Default)]
pub(super) struct Comparison {
    pub view: CompareView,
    pub pinned: Vec<Pin>,
    /// The flown craft, and then the pinned ones.
    pub columns: Vec<Column>,
    /// Every ship, with its stock fit.
    pub fleet: Vec<FleetShip>,
    /// What could not be read in the fleet's files.
    pub fleet_findings: Vec<Diagnostic>,
    /// The key that the fleet is sorted by, and whether the order is descending.
    pub order: (SortKey, bool),
    /// The ship that the damage plots count against, and its defences.
    pub target: Option<(String, Defences)>,
    /// The data and the pins that `columns` was worked out from.
    columns_input: (Weak<Definitions>, Vec<Pin>),
    /// The data that `fleet` was worked out from.
    fleet_input: Weak<Definitions>,
}

impl Comparison {
    pub fn shows_fleet(&self) -> bool {
        matches!(self.view, CompareView::Table | CompareView::Plot)
    }

    /// Pins `fit` under its saved `name`. A fit that has no name and is not the stock one gets a number.
    fn pin(&mut self, ship: &str, name: Option<&str>, fit: &Fit) {
        let is_free = |label: &String| self.pinned.iter().all(|pin| pin.label != *label);
        let label = match name {
            Some(name) => format!("{ship}@{name}"),
            None if fit.is_stock() => ship.to_owned(),
            None if self.pinned.iter().any(|pin| pin.ship == ship && pin.fit == *fit) => return,
            None => (1..).map(|number| format!("{ship}, fit {number}")).find(is_free).unwrap_or_default(),
        };
        self.pinned.retain(|pin| pin.label != label);
        self.pinned.push(Pin { label, ship: ship.to_owned(), fit: fit.clone() });
    }

    fn read_fleet(&mut self, catalogue: &Catalogue) {
        self.fleet.clear();
        self.fleet_findings = catalogue.unreadable(Kind::Ship).chain(catalogue.layer_errors(None)).cloned().collect();
        for ship in catalogue.ships() {
            let fitted = Fitted::of(catalogue, ship, &Fit::default());
            let (name, class) = (ship.name.value.clone(), ship.class().to_owned());
            self.fleet.push(FleetShip { name, class, figures: fitted.figures() });
            self.fleet_findings.extend(fitted.findings(catalogue));
        }
        tidy(&mut self.fleet_findings);
        self.sort_fleet();
    }

    fn sort_fleet(&mut self) {
        let (key, is_descending) = self.order;
        self.fleet.sort_by(|a, b| {
            let order = match key {
                SortKey::Name => a.name.cmp(&b.name),
                SortKey::Class => a.class.cmp(&b.class),
                SortKey::Figure(figure) => a.figures[figure].total_cmp(&b.figures[figure]),
            };
            if is_descending { order.reverse() } else { order }
        });
    }

    /// The figures that the current view shows, with a row for each craft.
    fn csv(&self) -> io::Result<Vec<u8>> {
        let fleet = self.fleet.iter().map(|it| (&*it.name, &*it.class, it.figures.measures()));
        let columns = self.columns.iter().map(|it| (&*it.label, &*it.craft.class, it.craft.measures()));
        report::csv(&if self.shows_fleet() { Vec::from_iter(fleet) } else { Vec::from_iter(columns) })
    }
}

fn serve(
    (mut requests, mut changes): (MessageReader<CompareRequest>, MessageReader<SlotsChanged>),
    mut comparison: ResMut<Comparison>,
    mut workspace: Workspace,
    flown: Flown,
) {
    for change in changes.read() {
        comparison.pinned.iter_mut().for_each(|pin| change.carry(&pin.ship, &mut pin.fit));
    }
    for request in requests.read() {
        let (catalogue, Scene { ship, fit, .. }) = (&workspace.catalogue, workspace.stage.scene());
        let saved_fits = || flown.as_ship().and_then(|ship| workspace.config.saved_fits(ship.hull()));
        let saved_fits = || saved_fits().into_iter().flat_map(|saved| saved.fits);
        match request {
            CompareRequest::PinCurrentFit => {
                let current = flown.as_ship().map(|ship| ship.fitted.pinned());
                let name = saved_fits().find(|(_, fit)| Some(fit) == current.as_ref()).map(|(name, _)| name);
                comparison.pin(ship, name.as_deref(), fit);
            }
            CompareRequest::PinSavedFits => {
                saved_fits().for_each(|(name, fit)| comparison.pin(ship, Some(&name), &fit))
            }
            CompareRequest::PinStock(name) => comparison.pin(name, None, &Fit::default()),
            CompareRequest::PinClass => {
                let ships = catalogue.ships().filter(|ship| ship.class() == flown.class).map(|ship| &ship.name.value);
                let vehicles = catalogue.listed_vehicles().map(|(name, _)| name).filter(|_| flown.as_ship().is_none());
                for name in ships.chain(vehicles).filter(|name| *name != ship).take(MOST_OF_A_CLASS) {
                    comparison.pin(name, None, &Fit::default());
                }
            }
            CompareRequest::Unpin(label) => comparison.pinned.retain(|pin| pin.label != *label),
            CompareRequest::UnpinAll => comparison.pinned.clear(),
            CompareRequest::Show(view) => comparison.view = *view,
            CompareRequest::Target(name) => {
                let fitted = Fitted::stock(catalogue, name);
                comparison.target = fitted.map(|fitted| (name.clone(), Performance::from(&fitted.figures()).defences));
            }
            CompareRequest::Sort(key) => {
                comparison.order = (*key, comparison.order == (*key, false));
                comparison.sort_fleet();
            }
            CompareRequest::ExportCsv => workspace.write_output("ships", "csv", comparison.csv()),
        }
    }
}

/// Works out again whatever the current view shows, if the data, the pins or the flown craft have changed.
fn update(mut comparison: ResMut<Comparison>, mut exhibits: ResMut<Exhibits>, catalogue: Res<Catalogue>, flown: Flown) {
    let (comparison, data) = (&mut *comparison, Arc::downgrade(&catalogue.definitions));
    let (known_data, known_pins) = &comparison.columns_input;
    let has_flown = comparison.columns.first().is_some_and(|first| Arc::ptr_eq(&first.craft, &flown));
    if comparison.shows_fleet() {
        if !std::mem::replace(&mut comparison.fleet_input, data.clone()).ptr_eq(&data) {
            comparison.read_fleet(&catalogue);
        }
    } else if !has_flown || !known_data.ptr_eq(&data) || *known_pins != comparison.pinned {
        let pinned = comparison.pinned.iter().filter_map(|Pin { label, ship, fit }| {
            Some(Column { label: label.clone(), craft: Arc::new(Blueprint::named(&catalogue, ship, fit, Aids::NONE)?) })
        });
        let own = Column { label: format!("{} (current)", flown.name), craft: flown.0.clone() };
        comparison.columns = [own].into_iter().chain(pinned).collect();
        comparison.columns_input = (data, comparison.pinned.clone());
    }
    let in_line_up = comparison.columns.iter().filter(|_| comparison.view == CompareView::LineUp);
    *exhibits = Exhibits::line_up(in_line_up.map(|column| column.craft.clone()).collect());
}
