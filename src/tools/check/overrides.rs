//! Reports a file that replaces one of the game's but changes its name, while other files still use the old name.

use super::Report;
use crate::tools::prelude::*;

/// The starts of the paths of the game's lists of shop goods and of fleets.
const LISTS: [&str; 2] = ["tech", "fleet.xml"];

pub(super) fn check(report: &mut Report, referent: Referent, name: &At<String>) {
    let catalogue = report.catalogue;
    let Some(old) = replaced_name(catalogue, name).filter(|old| !catalogue.defines(referent, old)) else {
        return;
    };
    let in_data = catalogue.files().filter(|file| file.naev_document().is_some_and(|data| mentions(&data.root, &old)));
    let in_lists = LISTS.iter().flat_map(|start| catalogue.layers.list(start)).filter(|path| {
        let read = catalogue.layers.read(path, limits::TEXT_BYTES);
        read.and_then(|(origin, bytes)| Document::from_bytes(origin, &bytes))
            .is_ok_and(|list| mentions(&list.root, &old))
    });
    if let Some(user) = in_data.map(|file| file.source.origin.path.as_str()).chain(in_lists).next() {
        let message = format!("this file replaces the one that defines {}, which `{user}` still names", quoted(&old));
        let advice = "keep the old name, or give the file a path of its own";
        report.add(Diagnostic::new(Code::LostName, &name.at, message).help(advice));
    }
}

/// The name that is defined by the file which this one covers in a lower layer.
fn replaced_name(catalogue: &Catalogue, name: &At<String>) -> Option<String> {
    let own = name.at.origin();
    let lower = catalogue.layers.iter().take(own.layer_index).skip(1).rfind(|layer| layer.has(&own.path))?;
    let document = Document::from_bytes(own.clone(), &lower.read(&own.path, limits::TEXT_BYTES).ok()?).ok()?;
    Some(document.root.attribute("name")?.value.clone())
}

fn mentions(element: &Element, name: &str) -> bool {
    let refers = !element.is("base_type") && !element.is("typename") && element.text == name;
    let by_attribute =
        ["ship", "inherits"].iter().any(|key| element.attribute(key).is_some_and(|own| own.value == name));
    refers || by_attribute || element.children.iter().any(|child| mentions(child, name))
}
