//! Between `file:` URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::base::storage::Canonical;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The file that `uri` names, with links resolved as far as it exists.
pub(super) fn place_of(uri: &str) -> Option<PathBuf> {
    let path = PathBuf::from(decode(uri, cfg!(windows))?);
    path.ancestors().find_map(|part| {
        let rest = path.strip_prefix(part).ok()?;
        Some(part.canonical().ok()?.iter().chain(rest).collect())
    })
}

pub(super) fn of_place(place: &Path) -> String {
    encode(&place.to_string_lossy(), cfg!(windows))
}

fn decode(uri: &str, is_windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let path = percent_decode_str(path).decode_utf8().ok()?;
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    match (is_windows, is_local) {
        (false, _) => is_local.then(|| path.into_owned()),
        (true, true) => Some(path.strip_prefix('/')?.replace('/', "\\")),
        (true, false) => Some(format!("//{host}{path}").replace('/', "\\")),
    }
}

fn encode(path: &str, is_windows: bool) -> String {
    let escaped = |path: &str| utf8_percent_encode(path, ESCAPED).to_string();
    if !is_windows {
        return format!("file://{}", escaped(path));
    }
    // Resolving links gives a path in the long form, which starts with `\\?\`.
    let path = path.replace('\\', "/");
    match (path.strip_prefix("//?/UNC/"), path.strip_prefix("//?/"), path.strip_prefix("//")) {
        (Some(shared), ..) | (_, None, Some(shared)) => format!("file://{}", escaped(shared)),
        (_, local, _) => format!("file:///{}", escaped(local.unwrap_or(&path))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_uris_convert_both_ways() {
        for (uri, path, is_windows) in [
            ("file:///home/a%20b/caf%C3%A9%20%23%25.xml", "/home/a b/café #%.xml", false),
            ("file:///C:/My%20Ships/kite.xml", r"C:\My Ships\kite.xml", true),
            ("file://studio/ships/kite.xml", r"\\studio\ships\kite.xml", true),
        ] {
            assert_eq!(decode(uri, is_windows).as_deref(), Some(path));
            assert_eq!(encode(path, is_windows), uri);
        }
    }

    #[test]
    fn other_spellings_mean_the_same_file() {
        assert_eq!(decode("file:///c%3A/kite.xml", true).as_deref(), Some(r"c:\kite.xml"));
        assert_eq!(decode("file://localhost/é [1].xml", false).as_deref(), Some("/é [1].xml"));
        assert_eq!(decode("file:/kite.xml", false).as_deref(), Some("/kite.xml"));
        assert_eq!(encode(r"\\?\C:\kite.xml", true), "file:///C:/kite.xml");
        assert_eq!(encode(r"\\?\UNC\studio\kite.xml", true), "file://studio/kite.xml");
        assert_eq!(decode("untitled:Untitled-1", false), None);
    }
}
