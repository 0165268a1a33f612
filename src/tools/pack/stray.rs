//! The files in a plugin's folder that are no part of the plugin.
//!
//! A script may open any file under any name, so these are the kinds that are known to be stray, and all else is packed.

use super::page::PICTURES;

/// A kind of stray file or folder, known by its whole name or by its extension, in lower case.
struct Kind {
    what: &'static str,
    names: &'static [&'static str],
    extensions: &'static [&'static str],
}

const BACKUP: &str = "a backup";

const KINDS: [Kind; 7] = [
    Kind { what: "version control", names: &[".git", ".hg", ".svn", ".jj", ".bzr", "cvs", "_darcs"], extensions: &[] },
    Kind {
        what: "left by the operating system",
        names: &[".ds_store", "__macosx", "icon\r", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin"],
        extensions: &["lnk"],
    },
    Kind { what: BACKUP, names: &[], extensions: &["bak", "old", "orig", "rej", "swp", "swo", "tmp"] },
    Kind {
        what: "a source of art, which the game cannot read",
        names: &[],
        extensions: &["blend", "fbx", "xcf", "psd", "kra", "ora", "pdn", "ase", "aseprite", "aup3"],
    },
    Kind {
        what: "a tool, which the game cannot run",
        names: &["makefile", "__pycache__", "node_modules"],
        extensions: &["sh", "bat", "ps1", "py", "pyc"],
    },
    Kind { what: "an archive", names: &[], extensions: &["zip", "7z", "rar", "tar", "gz", "tgz", "xz", "bz2", "zst"] },
    Kind { what: "the pictures of a page", names: &[], extensions: &[PICTURES] },
];

/// What a file or folder of this name is, if it is stray.
pub(super) fn kind_of(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let listed = KINDS.iter().find(|kind| kind.names.contains(&name.as_str()) || kind.extensions.contains(&extension));
    // Blender numbers its backups, and Emacs puts its own between hashes.
    let is_backup = name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || extension.strip_prefix("blend").is_some_and(|number| number.parse::<u8>().is_ok());
    listed.map(|kind| kind.what).or(is_backup.then_some(BACKUP)).or(name.starts_with('.').then_some("hidden"))
}
