//! A Markdown page for a plugin's README, with each ship's picture, figures and clip.

use std::{
    collections::BTreeSet,
    io::{self, Cursor},
    path::Path,
    sync::Arc,
};

use image::ImageFormat;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::Film;
use crate::{
    base::{limits, storage, user_files},
    data::{art::picture, catalogue::Catalogue, naev::Ship},
    model::{
        blueprint::{Aids, Blueprint},
        fitting::Fit,
        measure::{Measure, Measures},
    },
    tools::{manifest::Manifests, report::markdown_text},
};

/// The pictures and clips go in a folder with the page's name and this extension.
pub(super) const PICTURES: &str = "pictures";
/// The first line of every page. A file without it is someone's own work.
const MARK: &str = "<!-- Written by `shakedown pack`, which replaces this file while this line is in it. -->";
const PICTURE_SIDE: u32 = 256;
const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-').remove(b'/');

pub(super) struct Page<'a> {
    pub catalogue: &'a Catalogue,
    pub path: &'a Path,
    pub film: Option<Film>,
}

impl Page<'_> {
    /// Describes the plugin at `height`.
    pub fn write(&self, height: usize, manifests: &Manifests, progress: impl Fn(String)) -> io::Result<()> {
        if self.path.exists() && !String::from_utf8_lossy(&storage::read(self.path, limits::TEXT_BYTES)?).contains(MARK)
        {
            return Err(io::Error::other("`pack` did not write that file, so it does not replace it"));
        }
        let about = |key| manifests.get(key).map(|text| markdown_text(text.trim()));
        let mut blocks = vec![MARK.to_owned(), format!("# {}", about("name").unwrap_or_default())];
        blocks.extend(about("description").or_else(|| about("abstract")));
        blocks.extend(
            about("version").zip(about("author")).map(|(version, author)| format!("Version {version}, by {author}.")),
        );

        let ships: Vec<_> = self.catalogue.ships().filter(|ship| ship.name.at.origin().height == height).collect();
        let mut stems = BTreeSet::new();
        for (index, ship) in ships.iter().enumerate() {
            progress(format!("Picturing ship {} of {}", index + 1, ships.len()));
            let mut stem = user_files::file_stem(&ship.name);
            if !stems.insert(stem.clone()) {
                stem = format!("{stem}-{index}");
            }
            blocks.extend(self.section(ship, &stem)?);
        }
        storage::write(self.path, (blocks.join("\n\n") + "\n").as_bytes())
    }

    /// Writes one ship's picture and clip under the name `stem`, and returns its paragraphs.
    fn section(&self, ship: &Arc<Ship>, stem: &str) -> io::Result<Vec<String>> {
        let blueprint = Blueprint::of_ship(self.catalogue, ship, &Fit::default(), Aids::NONE, 0);
        let name = markdown_text(&blueprint.name);
        let folder = self.path.with_extension(PICTURES);
        let mut files = Vec::new();
        if let Some(mut portrait) = blueprint.look.portrait(PICTURE_SIDE) {
            picture::scale_by_alpha(&mut portrait, -1.0);
            let mut png = Cursor::new(Vec::new());
            portrait.write_to(&mut png, ImageFormat::Png).map_err(io::Error::other)?;
            storage::write(&folder.join(files.push_mut(format!("{stem}.png"))), png.get_ref())?;
        }
        if let Some(film) = self.film {
            film(self.catalogue, &blueprint.name, &folder.join(files.push_mut(format!("{stem}.gif"))))?;
        }
        let image = |file: &String| {
            let link = format!("{}/{file}", folder.file_name().unwrap_or_default().display());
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

/// The figures in two columns.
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
