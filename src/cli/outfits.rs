//! The commands' answers on outfits alone: `compare` and `stats` for them, and `retune`.

use serde_json::{Value, json};

use super::{compare::side_by_side, layout::wrapped_table, names::Target, prelude::*, stats::UNCERTAIN};
use crate::{
    data::naev::Kind,
    model::measure::{JsonNumber, Measure},
    tools::outfits::{self, Retuning, Sheet, Table},
};

/// Some outfits' figures, and the problems in their files.
#[derive(Default)]
pub(super) struct Sheets {
    /// What heads each, which is its name unless two share one.
    labels: Vec<String>,
    sheets: Vec<Sheet>,
    findings: Vec<Diagnostic>,
}

/// The outfit that `given` means, which is a name or a file.
fn find(data: &Data, plain: &Catalogue, given: &str) -> Result<(Sheet, Vec<Diagnostic>), Failure> {
    let of = |catalogue: &Catalogue, outfit: &Arc<Outfit>| {
        let sheet = Sheet::of(catalogue, outfit);
        let findings = sheet.findings(catalogue);
        (sheet, findings)
    };
    if plain.defines(Referent::Outfit, given) || !Catalogue::names_a_file(given) {
        return Ok(of(plain, &plain.definitions.outfits[&plain.resolve_outfit(given)?]));
    }
    let catalogue = data.read(&[given.into()])?;
    let outfit = catalogue.layers.path_of(given.as_ref()).and_then(|path| catalogue.file(&path)?.outfit().cloned());
    Ok(of(&catalogue, &outfit.ok_or_else(|| format!("{given} holds no outfit"))?))
}

impl Sheets {
    /// The `given` outfits, or `None` if none of them is one.
    pub fn named(data: &Data, plain: &Catalogue, given: &[String]) -> Option<Result<Self, Failure>> {
        let found = Vec::from_iter(given.iter().map(|one| find(data, plain, one)));
        found.iter().any(Result::is_ok).then(|| {
            let (sheets, findings): (Vec<Sheet>, Vec<_>) = found.into_iter().collect::<Result<_, _>>()?;
            let label = |(sheet, given): (&Sheet, &String)| {
                let is_namesake = sheets.iter().filter(|other| *other.outfit.name == *sheet.outfit.name).count() > 1;
                if is_namesake { given.clone() } else { sheet.outfit.name.value.clone() }
            };
            Ok(Self { labels: sheets.iter().zip(given).map(label).collect(), sheets, findings: findings.concat() })
        })
    }

    /// Every outfit whose kind has each of the `words` in it, sorted by name or by the figure `order`.
    pub fn of_kind(catalogue: &Catalogue, words: &str, order: Option<&str>) -> Result<Self, Failure> {
        let (kinds, words) = (outfits::by_kind(catalogue), words.to_lowercase());
        let has_words = |kind: &str| {
            let has = |word: &str| kind.to_lowercase().contains(word.strip_suffix('s').unwrap_or(word));
            words.split_whitespace().all(has)
        };
        let chosen = Vec::from_iter(kinds.iter().filter(|(kind, _)| has_words(kind)).flat_map(|(_, all)| all).copied());
        if chosen.is_empty() {
            let known = Vec::from_iter(kinds.keys().map(String::as_str)).join(", ");
            return Err(format!("no outfit is of that kind; there are {known}").into());
        }
        let mut sheets = Sheet::of_each(catalogue, &chosen);
        if let Some(key) = order.map(str::to_lowercase) {
            let columns = outfits::columns(&sheets);
            let keys = || Vec::from_iter(columns.iter().map(|column| column.key)).join(", ");
            let column = columns.iter().find(|column| column.key == key);
            let column = column.ok_or_else(|| Failure::Usage(format!("--sort takes one of {}", keys())))?;
            outfits::sort(&mut sheets, column.key, column.better >= 0);
        }
        let unread = catalogue.unreadable(Kind::Outfit).cloned();
        let findings = sheets.iter().flat_map(|sheet| sheet.findings(catalogue)).chain(unread).collect();
        Ok(Self { labels: sheets.iter().map(|sheet| sheet.outfit.name.value.clone()).collect(), sheets, findings })
    }

    fn labelled(&self) -> impl Iterator<Item = (&String, &Sheet)> {
        self.labels.iter().zip(&self.sheets)
    }

    pub fn basis(&self) -> Basis {
        let doubts =
            self.labelled().flat_map(|(label, sheet)| sheet.doubts.iter().map(move |why| format!("{label}: {why}")));
        Basis::of_findings(self.findings.clone()).noting(doubts)
    }

    /// Each outfit as `{name, kind, stats}`.
    pub fn json(&self) -> Vec<Value> {
        let entry = |one: &Measure| (one.quantity.key, json!(JsonNumber(one.value)));
        let of = |(label, sheet): (&String, &Sheet)| {
            let mut stats = Value::from_iter(sheet.all().map(entry));
            stats["uncertain"] = sheet.all().filter(|one| one.is_uncertain).map(|one| one.quantity.key).collect();
            if !sheet.as_second.is_empty() {
                stats["secondary"] = sheet.as_second.iter().map(entry).collect();
            }
            json!({ "name": label, "kind": sheet.kind, "stats": stats })
        };
        self.labelled().map(of).collect()
    }

    pub fn csv(&self) -> io::Result<Vec<u8>> {
        outfits::csv(self.labelled().map(|(label, sheet)| (label.as_str(), sheet)))
    }

    /// A column for each outfit.
    pub fn side_by_side(&self) -> String {
        let columns = Vec::from_iter(self.labelled().map(|(label, sheet)| (&**label, &*sheet.kind, sheet.measures())));
        side_by_side(&columns, outfits::columns(&self.sheets))
    }

    /// A row for each outfit.
    pub fn rows(&self) -> String {
        let columns = outfits::columns(&self.sheets);
        let heading = [String::new()].into_iter().chain(columns.iter().map(|column| column.heading())).collect();
        let row = |(label, sheet): (&String, &Sheet)| {
            let cell = |key| sheet.get(key).map_or("-".to_owned(), |one| format!("{}{}", one.shown(), one.mark()));
            Vec::from_iter([label.clone()].into_iter().chain(columns.iter().map(|column| cell(column.key))))
        };
        let table = wrapped_table(&Vec::from_iter([heading].into_iter().chain(self.labelled().map(row))));
        let has_doubt = self.sheets.iter().flat_map(Sheet::all).any(|one| one.is_uncertain);
        if has_doubt { format!("{table}\n\n{UNCERTAIN}") } else { table }
    }
}

#[derive(clap::Args)]
pub(super) struct RetuneOptions {
    /// A table of outfits, as `compare --kind KIND --csv` writes it, with some numbers changed
    #[arg(value_name = "FILE.csv")]
    table: PathBuf,
    #[command(flatten)]
    target: Target,
}

pub(super) fn retune(data: &Data, RetuneOptions { table, target }: &RetuneOptions) -> Outcome {
    let (catalogue, place) = target.read(data)?;
    let table = Table::read(&catalogue, table)?;
    let (change, numbers) = (table.change(&catalogue, &target.folder)?, counted(table.retunings.len(), "number"));
    let basis = Basis::none().noting(table.passed_over.iter().map(ToString::to_string));
    if target.diff {
        return Ok(Answer::new(Body::Diff(change.diff()), basis).remarking([format!("Would change {numbers}")]));
    }
    let written = target.writing.write(change, &catalogue.layers)?;
    let layers = data.layers(std::slice::from_ref(&target.folder))?;
    let hidden = |one: &Retuning| {
        let winner = layers.origin(&one.outfit.name.at.origin().path)?.layer;
        let is_own = layers.opened_at(&place).any(|layer| layer.name == winner);
        (!is_own).then(|| format!("{winner} lies above the plugin, and has its own {}", quoted(&one.outfit.name)))
    };
    let basis = basis.noting(table.retunings.iter().filter_map(hidden));
    Ok(Answer::new(Body::Lines(vec![format!("Changed {numbers}")]), basis).remarking(written))
}
