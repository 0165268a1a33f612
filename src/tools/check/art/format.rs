//! Reports pictures in a format that Shakedown decodes but the data's own era cannot.

use image::ImageFormat;

use super::{Report, absent::extension};
use crate::tools::prelude::*;

/// Judges the picture at `path` by its bytes. `name` is where the ship asks for it.
pub(super) fn check(report: &mut Report, era: Era, name: &At<String>, path: &str) {
    let Ok((_, bytes)) = report.catalogue.layers.read(path, limits::BINARY_BYTES) else { return };
    let Ok(format) = image::guess_format(&bytes) else { return };
    let named = ImageFormat::from_extension(extension(path));
    let (rule, wanted) = match era {
        Era::V0_8 if format != ImageFormat::Png => ("reads only PNG", ImageFormat::Png),
        _ if era < Era::V0_13 && format == ImageFormat::Avif => {
            ("reads no AVIF", named.filter(|named| *named == ImageFormat::Png).unwrap_or(ImageFormat::WebP))
        }
        _ => match named.filter(|named| era >= Era::V0_13 && *named != format) {
            Some(named) => ("decodes a picture by its extension", named),
            None => return,
        },
    };
    let message = format!("`{path}` holds {}, and {} {rule}", title(format), era.game());
    let finding = Diagnostic::new(Code::BadImage, &name.at, message)
        .help(format!("convert it to {}; a new extension alone changes nothing", title(wanted)));
    report.add(if report.catalogue.detected.certain { finding } else { finding.graded(Severity::Warning) });
}

fn title(format: ImageFormat) -> &'static str {
    match format {
        ImageFormat::Png => "PNG",
        ImageFormat::WebP => "WebP",
        ImageFormat::Jpeg => "JPEG",
        ImageFormat::Avif => "AVIF",
        _ => "another format",
    }
}
