//! The state behind the Compare page's outfits: one kind of them as a table, whose numbers can be changed together.

use std::sync::Weak;

use super::{CompareView, Comparison, EditRequest, prelude::*};
use crate::{
    data::naev::Definitions,
    model::measure::Quantity,
    tools::{
        edit::Edit,
        outfits::{self, Retuning, Sheet, Table},
    },
};

pub(super) fn plugin(app: &mut App) {
    let is_shown =
        |comparison: Res<Comparison>| matches!(comparison.view, CompareView::Outfits | CompareView::OutfitPlot);
    let systems = (serve, update.run_if(in_state(Page::Compare)).run_if(is_shown)).chain();
    app.add_message::<OutfitRequest>()
        .init_resource::<OutfitTable>()
        .add_systems(Update, systems.in_set(SandboxSystems));
}

#[derive(Message)]
pub(crate) enum OutfitRequest {
    Kind(String),
    /// Sorts by the figure with this key, or by name with none. A second time reverses the order.
    Sort(Option<&'static str>),
    /// Selects these cells, or if they are all selected already, lets them go.
    Toggle(Vec<Cell>),
    Deselect,
    /// Gives each selected cell a new value.
    Apply(Operation, f64),
    Export,
    /// Takes the numbers in this CSV file as unsaved edits.
    Import(PathBuf),
}

/// An outfit's name and a figure's key.
pub(crate) type Cell = (String, &'static str);

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Operation {
    #[default]
    Set,
    Add,
    /// Adds this many per cent.
    Scale,
}

#[derive(Resource, Default)]
pub(crate) struct OutfitTable {
    pub kinds: Vec<String>,
    pub kind: String,
    pub sheets: Vec<Sheet>,
    pub columns: Vec<Quantity>,
    /// What could not be read in the outfits' files.
    pub findings: Vec<Diagnostic>,
    /// The key that the rows are sorted by, and whether the order is descending.
    pub order: (Option<&'static str>, bool),
    pub selected: BTreeSet<Cell>,
    /// The data that the sheets were worked out from.
    input: Weak<Definitions>,
}

impl OutfitTable {
    fn sort(&mut self) {
        let (key, is_descending) = self.order;
        self.sheets.sort_by(|a, b| a.outfit.name.as_str().cmp(&b.outfit.name));
        match key {
            Some(key) => outfits::sort(&mut self.sheets, key, is_descending),
            None if is_descending => self.sheets.reverse(),
            None => {}
        }
    }

    fn retunings(&self, operation: Operation, amount: f64) -> Vec<Retuning> {
        let retuning = |(name, key): &Cell| {
            let sheet = self.sheets.iter().find(|sheet| *sheet.outfit.name == *name)?;
            let old = sheet.get(key)?.value;
            let value = match operation {
                Operation::Set => amount,
                Operation::Add => old + amount,
                Operation::Scale => old * (1.0 + amount / 100.0),
            };
            let value = if outfits::is_whole(key) { value.round() } else { value };
            Some(Retuning { outfit: sheet.outfit.clone(), route: sheet.places.get(key)?.clone(), value })
        };
        self.selected.iter().filter_map(retuning).collect()
    }
}

/// One step of Undo, with an edit for each file.
fn batch(retunings: Vec<Retuning>) -> EditRequest {
    let mut edits: BTreeMap<String, Vec<Edit>> = BTreeMap::new();
    for Retuning { outfit, route, value } in retunings {
        edits.entry(outfit.name.at.origin().path.clone()).or_default().push(Edit::Number(route, value));
    }
    EditRequest::Batch(edits.into_iter().map(|(path, edits)| (path, Edit::All(edits))).collect())
}

fn serve(mut requests: MessageReader<OutfitRequest>, mut table: ResMut<OutfitTable>, mut workspace: Workspace) {
    for request in requests.read() {
        match request {
            OutfitRequest::Kind(kind) => *table = OutfitTable { kind: kind.clone(), ..default() },
            OutfitRequest::Sort(key) => {
                table.order = (*key, table.order == (*key, false));
                table.sort();
            }
            OutfitRequest::Toggle(cells) if cells.iter().all(|cell| table.selected.contains(cell)) => {
                table.selected.retain(|cell| !cells.contains(cell));
            }
            OutfitRequest::Toggle(cells) => table.selected.extend(cells.iter().cloned()),
            OutfitRequest::Deselect => table.selected.clear(),
            OutfitRequest::Apply(operation, amount) => {
                workspace.commands.write_message(batch(table.retunings(*operation, *amount)));
            }
            OutfitRequest::Export => {
                let rows = table.sheets.iter().map(|sheet| (sheet.outfit.name.as_str(), sheet));
                workspace.write_output(&table.kind, "csv", outfits::csv(rows));
            }
            OutfitRequest::Import(file) => import(&mut workspace, file),
        }
    }
}

fn import(workspace: &mut Workspace, file: &Path) {
    match Table::read(&workspace.catalogue, file) {
        Err(why) => workspace.notices.fail(format!("Nothing was taken from the table. {why}")),
        Ok(Table { retunings, passed_over }) => {
            let numbers = counted(retunings.len(), "number");
            workspace.notices.say(format!("The table changes {numbers}. Nothing is written until you save."));
            if let Some(first) = passed_over.first() {
                let cells = counted(passed_over.len(), "cell");
                workspace.notices.fail(format!("It has {cells} that cannot be taken. {first}"));
            }
            workspace.commands.write_message(batch(retunings));
        }
    }
}

/// Works the table out again when the data or the kind has changed. It starts on the kind of the flown ship's engine.
fn update(mut table: ResMut<OutfitTable>, catalogue: Res<Catalogue>, flown: Flown) {
    let data = Arc::downgrade(&catalogue.definitions);
    if std::mem::replace(&mut table.input, data.clone()).ptr_eq(&data) {
        return;
    }
    let kinds = outfits::by_kind(&catalogue);
    table.kinds = kinds.keys().cloned().collect();
    if !kinds.contains_key(&table.kind) {
        let fitted = flown.as_ship().into_iter().flat_map(|ship| ship.fitted.places());
        let mut own = fitted.filter_map(|(_, outfit)| outfits::kind_of(outfit)).filter(|kind| kinds.contains_key(kind));
        table.kind = own.find(|kind| kind.contains("engine")).or(table.kinds.first().cloned()).unwrap_or_default();
    }
    table.sheets = Sheet::of_each(&catalogue, kinds.get(&table.kind).map_or(&[], Vec::as_slice));
    table.columns = outfits::columns(&table.sheets);
    table.findings = table.sheets.iter().flat_map(|sheet| sheet.findings(&catalogue)).collect();
    table.sort();
}
