//! A Markdown page for a plugin's README, with each ship's picture, figures and clip.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Film, Refusal};
use crate::{
    model::measure::{Measure, Measures},
    tools::{change::PAGE_MARK, manifest::Manifests, prelude::*, report::markdown_text},
};

/// The pictures and clips go in a folder with the page's name and this extension.
pub(super) const PICTURES: &str = "pictures";
const PICTURE_SIDE: u32 = 256;
const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-').remove(b'/');

pub(super) struct Page<'a> {
    pub catalogue: &'a Catalogue,
    pub path: &'a Path,
    pub film: Option<Film>,
}

impl Page<'_> {
    /// Adds the page for the plugin at `height` to `outputs`, with its pictures and clips.
    pub fn write(
        &self,
        height: usize,
        manifests: &Manifests,
        outputs: &mut Outputs,
        progress: impl Fn(String),
    ) -> Result<(), Refusal> {
        let about = |key| manifests.get(key).map(|text| markdown_text(text.trim()));
        let mut blocks = vec![PAGE_MARK.to_owned(), format!("# {}", about("name").unwrap_or_default())];
        blocks.extend(about("description").or_else(|| about("abstract")));
        blocks.extend(
            about("version").zip(about("author")).map(|(version, author)| format!("Version {version}, by {author}.")),
        );

        let ships: Vec<_> = self.catalogue.ships().filter(|ship| ship.name.at.origin().layer_index == height).collect();
        let mut stems = BTreeSet::new();
        for (index, ship) in ships.iter().enumerate() {
            progress(format!("Picturing ship {} of {}", index + 1, ships.len()));
            let mut stem = user_files::file_stem(&ship.name);
            if !stems.insert(stem.clone()) {
                stem = format!("{stem}-{index}");
            }
            blocks.extend(self.section(ship, &stem, outputs)?);
        }
        Ok(outputs.add(self.path, OutputKind::Page, (blocks.join("\n\n") + "\n").as_bytes())?)
    }

    /// Writes one ship's picture and clip under the name `stem`, and returns its paragraphs.
    fn section(&self, ship: &Arc<Ship>, stem: &str, outputs: &mut Outputs) -> Result<Vec<String>, Refusal> {
        let blueprint = Blueprint::of_ship(self.catalogue, ship, &Fit::default(), Aids::NONE, 0);
        let name = markdown_text(&blueprint.name);
        let failed = |error: io::Error| Refusal::Write(self.path.to_owned(), error);
        let folder = Path::new(self.path.file_name().unwrap_or_default()).with_extension(PICTURES);
        let mut files = Vec::new();
        let mut add = |name: String, kind, bytes: &[u8]| {
            outputs.add_in(&self.path.with_file_name(""), &folder.join(files.push_mut(name)), kind, bytes)
        };
        if let Some(mut portrait) = blueprint.look.portrait(PICTURE_SIDE) {
            picture::scale_by_alpha(&mut portrait, -1.0);
            add(format!("{stem}.png"), OutputKind::Png, &picture::encode(portrait, "png").map_err(failed)?)?;
        }
        if let Some(film) = self.film {
            add(format!("{stem}.gif"), OutputKind::Gif, &film(self.catalogue, &blueprint.name).map_err(failed)?)?;
        }
        let image = |file: &String| {
            let link = format!("{}/{file}", folder.display());
            format!("![{name}]({})", utf8_percent_encode(&link, ESCAPED_IN_LINKS))
        };
        let description = ship.info.description.as_deref().map_or("", |text| text.trim());
        let blocks = [
            format!("## {name}"),
            files.iter().map(image).collect::<Vec<_>>().join(" "),
            format!("{}. {}", markdown_text(&blueprint.class), markdown_text(description)).trim_end().to_owned(),
            table(&blueprint.measures()),
        ];
        Ok(blocks.into_iter().filter(|block| !block.is_empty()).collect())
    }
}

/// A Markdown table of the figures, two to a row.
fn table(measures: &Measures) -> String {
    let cells = |measure: &Measure| {
        let value = measure.with_unit();
        format!("{} | {}{}", measure.quantity.label, value.trim_end(), markdown_text(measure.mark()))
    };
    let (left, right) = measures.own.split_at(measures.own.len().div_ceil(2));
    let row = |(index, first)| format!("\n| {} | {} |", cells(first), right.get(index).map_or("|".to_owned(), cells));
    let rows: String = left.iter().enumerate().map(row).collect();
    let is_uncertain = measures.iter().any(|measure| measure.is_uncertain);
    let note = if is_uncertain { "\n\n\\* The game may give another value." } else { "" };
    format!("| Figure | As sold | Figure | As sold |\n| --- | ---: | --- | ---: |{rows}{note}")
}
