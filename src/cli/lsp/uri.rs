//! Converts between the `file:` URIs of the protocol and paths.

use std::path::{Path, PathBuf};

use url::Url;

pub(super) fn to_path(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

pub(super) fn of_path(path: &Path) -> Option<String> {
    Url::from_file_path(path).ok().map(String::from)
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
            if is_windows == cfg!(windows) {
                assert_eq!(to_path(uri), Some(path.into()));
                assert_eq!(of_path(path.as_ref()).unwrap(), uri);
            }
        }
    }

    #[test]
    fn other_spellings_mean_the_same_file() {
        if cfg!(windows) {
            assert_eq!(to_path("file:///c%3A/kite.xml"), Some(r"c:\kite.xml".into()));
            assert_eq!(of_path(r"\\?\C:\kite.xml".as_ref()).unwrap(), "file:///C:/kite.xml");
            assert_eq!(of_path(r"\\?\UNC\studio\kite.xml".as_ref()).unwrap(), "file://studio/kite.xml");
        } else {
            assert_eq!(to_path("file://localhost/é [1].xml"), Some("/é [1].xml".into()));
            assert_eq!(to_path("file:/kite.xml"), Some("/kite.xml".into()));
        }
        assert_eq!(to_path("untitled:Untitled-1"), None);
    }
}
