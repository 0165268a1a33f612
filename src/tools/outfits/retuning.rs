//! New values for outfits' numbers, and the reading of them from a table that a spreadsheet has saved.

use encoding_rs::UTF_8;

use super::Sheet;
use crate::{
    data::catalogue::loosely,
    tools::{home::Home, prelude::*},
};

/// The columns that hold no figure.
const WORDS: [&str; 3] = ["name", "class", "uncertain"];

/// One new value.
#[derive(Clone)]
pub(crate) struct Retuning {
    pub outfit: Arc<Outfit>,
    pub route: Route,
    pub value: f64,
}

/// What a table asks for, where it differs from the data.
#[derive(Default)]
pub(crate) struct Table {
    pub retunings: Vec<Retuning>,
    /// Each cell that differs, but whose figure is not one number in the outfit's file.
    pub passed_over: Vec<TableFault>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}:{}: {message}", at.origin().display, at.line())]
pub(crate) struct TableFault {
    at: Location,
    message: String,
}

impl From<Diagnostic> for TableFault {
    fn from(Diagnostic { at, message, .. }: Diagnostic) -> Self {
        Self { at, message }
    }
}

fn fault(at: &Location, message: impl ToString) -> TableFault {
    TableFault { at: at.clone(), message: message.to_string() }
}

impl Table {
    /// Reads the CSV file at `path`. It has a `name` column, and others that are headed by the keys of figures.
    pub fn read(catalogue: &Catalogue, path: &Path) -> Result<Self, TableFault> {
        let origin = Origin::on_disk(path);
        let bytes = storage::read(path, limits::TEXT_BYTES).map_err(|error| storage::unreadable(&origin, &error))?;
        let source = Source::decode(origin, &bytes, UTF_8)
            .map_err(|why| fault(&why.at, format!("{}; save it as \"CSV UTF-8\"", why.message)))?;
        let separator =
            separator_of(&source.text).ok_or_else(|| fault(&source.at(0..0), "no column is headed `name`"))?;
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);

        let (mut table, mut keys, mut seen) = (Self::default(), Vec::new(), HashSet::new());
        for record in reader.from_reader(source.text.as_bytes()).into_records() {
            let record = record.map_err(|why| fault(&source.at(0..0), why))?;
            // A record starts where the last ended, which may be before a line break.
            let from = record.position().map_or(0, |position| position.byte() as usize);
            let rest = source.text[from..].trim_start_matches(['\r', '\n']);
            let start = source.text.len() - rest.len();
            let at = source.at(start..start + rest.find(['\r', '\n']).unwrap_or(rest.len()));
            let mut filled = record.iter().filter(|cell| !cell.is_empty());
            let is_comment = filled.next().is_none_or(|first| first.starts_with('#') && filled.next().is_none());
            if is_comment || (keys.is_empty() && !record.iter().any(is_name)) {
                continue;
            } else if keys.is_empty() {
                keys = record.iter().map(str::to_lowercase).collect();
                let mut known = HashSet::new();
                if let Some(key) = keys.iter().find(|key| !key.is_empty() && !known.insert(*key)) {
                    return Err(fault(&at, format!("two columns are headed {}", quoted(key))));
                }
                continue;
            } else if record.iter().skip(keys.len()).any(|cell| !cell.is_empty()) {
                return Err(fault(&at, "this row has more cells than there are headings"));
            }
            let cells = Vec::from_iter(keys.iter().map(String::as_str).zip(&record));
            let outfit = outfit_of(catalogue, &cells, &at)?;
            if !seen.insert(outfit.name.as_str()) {
                return Err(fault(&at, format!("{} has a row already", quoted(&outfit.name))));
            }
            let sheet = Sheet::of(catalogue, outfit);
            for (key, cell) in cells.into_iter().filter(|(key, cell)| !cell.is_empty() && !WORDS.contains(key)) {
                table.add(&sheet, key, (cell, separator), &at)?;
            }
        }
        Ok(table)
    }

    fn add(
        &mut self,
        sheet: &Sheet,
        key: &str,
        (cell, separator): (&str, u8),
        at: &Location,
    ) -> Result<(), TableFault> {
        let outfit = &sheet.outfit;
        let Some(figure) = sheet.get(key) else {
            let message = format!("{} has no figure {}, so that cell is left out", quoted(&outfit.name), quoted(key));
            let advice = did_you_mean(key, sheet.all().map(|figure| figure.quantity.key));
            self.passed_over
                .push(fault(at, advice.iter().fold(message, |message, advice| format!("{message}; {advice}"))));
            return Ok(());
        };
        let cell = &cell.replace('−', "-");
        let route = sheet.places.get(key);
        // A spreadsheet may have rounded a figure that nobody meant to change.
        let tolerance = if route.is_some() { 1e-6 } else { 0.0051 };
        if number::exact(&cell.replace(',', ".")).is_some_and(|value| (value - figure.value).abs() < tolerance) {
            return Ok(());
        }
        let value = number_in(cell, separator).and_then(|value| possible(key, value));
        let value = value.map_err(|why| fault(at, format!("{} under {} {why}", quoted(cell), quoted(key))))?;
        match route {
            Some(route) => self.retunings.push(Retuning { outfit: outfit.clone(), route: route.clone(), value }),
            None => {
                let (key, name) = (quoted(key), quoted(&outfit.name));
                self.passed_over.push(fault(
                    at,
                    format!("{key} is not one number in the file of {name}, so that cell is left out"),
                ));
            }
        }
        Ok(())
    }

    /// The change that writes the new values in `plugin`. Any outfit from beneath it gets an override there.
    pub fn change(&self, catalogue: &Catalogue, plugin: &Path) -> io::Result<Change> {
        let outfits = self.retunings.chunk_by(|a, b| Arc::ptr_eq(&a.outfit, &b.outfit));
        let (layers, place) = (&catalogue.layers, storage::resolved(plugin));
        let mut change = Change::new(format!("Retune {}", counted(outfits.clone().count(), "outfit")));
        let mut overrides = Vec::new();
        for of_one in outfits {
            let origin = of_one[0].outfit.name.at.origin();
            let Some(document) = catalogue.file(&origin.path).and_then(|file| file.document.as_ref()) else { continue };
            let splices =
                |one: &Retuning| Some(document.set_text(one.route.element(&document.root)?, &rounded(one.value, 6)));
            let after = document.source.spliced(of_one.iter().filter_map(splices).flatten().collect());
            if layers.opened_at(&place).any(|layer| layer.name == origin.layer && layers.foreign(layer).is_none()) {
                change.edit(layers, &document.source, &after);
            } else {
                let home = Home::within(layers, origin, plugin);
                change.create(plugin, &home.path, after.encode());
                overrides.push((home, catalogue.era_of(origin)));
            }
        }
        Home::prepare_all(&overrides, &mut change, layers)?;
        Ok(change)
    }
}

fn outfit_of<'a>(
    catalogue: &'a Catalogue,
    cells: &[(&str, &str)],
    at: &Location,
) -> Result<&'a Arc<Outfit>, TableFault> {
    let outfits = &catalogue.definitions.outfits;
    let names = || outfits.keys().map(String::as_str);
    let given = cells.iter().find(|(key, _)| *key == "name").map_or("", |(_, name)| name);
    // An exported name that starts like a formula has an apostrophe before it.
    let name = loosely(given, names()).or_else(|| loosely(given.strip_prefix('\'')?, names()));
    name.map(|name| &outfits[name]).ok_or_else(|| fault(at, catalogue.no_such_outfit(given)))
}

/// The number in `cell`. Where commas do not part the cells, a spreadsheet may write one for the decimal point.
fn number_in(cell: &str, separator: u8) -> Result<f64, &'static str> {
    let marks: &[char] = if separator == b',' { &[','] } else { &[',', '.'] };
    let may_be_grouped = cell
        .trim_start_matches(['-', '+'])
        .split_once(marks)
        .is_some_and(|(whole, rest)| (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3);
    match number::exact(&cell.replace(',', ".")) {
        Some(_) if may_be_grouped => {
            Err("could be thousands or a fraction; write it with no mark, or with a fourth decimal")
        }
        Some(value) if value.abs() <= limits::NUMBER => Ok(value),
        Some(_) => Err("is too large"),
        None => Err("is not a plain number"),
    }
}

/// Whether the game reads the figure `key` as a whole number.
pub(crate) fn is_whole(key: &str) -> bool {
    ["price", "ammunition"].contains(&key)
}

/// `value`, unless no outfit can have it as its figure `key`.
fn possible(key: &str, value: f64) -> Result<f64, &'static str> {
    match key {
        "mass" | "price" | "range" | "ammunition" if value < 0.0 => Err("is below zero"),
        _ if is_whole(key) && value.fract() != 0.0 => Err("is not a whole number"),
        "delay" if value < 1e-3 => Err("is too short"),
        _ => Ok(value),
    }
}

fn is_name(heading: &str) -> bool {
    heading.trim().trim_matches('"').eq_ignore_ascii_case("name")
}

/// The sign that parts `name` from the other headings, in the first line that has it as one.
fn separator_of(text: &str) -> Option<u8> {
    let parts = |line: &str, sign: &u8| line.split(char::from(*sign)).any(is_name);
    text.split(['\r', '\n']).find_map(|line| [b',', b';', b'\t'].into_iter().find(|sign| parts(line, sign)))
}
