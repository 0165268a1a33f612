//! The files in a plugin's folder that the game has no use for.

use super::page::PICTURES;
use crate::{base::writer::RECORDS, data::layers};

/// A kind of stray file or folder, known by its whole name or by its extension, in lower case.
struct Kind {
    what: &'static str,
    names: &'static [&'static str],
    extensions: &'static [&'static str],
}

const VERSION_CONTROL: &str = "version control";
const OF_SYSTEM: &str = "left by the operating system";
const BACKUP: &str = "a backup";

const KINDS: [Kind; 8] = [
    Kind { what: VERSION_CONTROL, names: &[".git", ".hg", ".svn", ".jj", ".bzr", "cvs", "_darcs"], extensions: &[] },
    Kind { what: "Shakedown's record of changes", names: &[RECORDS], extensions: &[] },
    Kind {
        what: OF_SYSTEM,
        names: &[".ds_store", "__macosx", "icon\r", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin"],
        extensions: &["lnk"],
    },
    Kind { what: BACKUP, names: &[], extensions: &["bak", "old", "orig", "rej", "swp", "swo", "tmp"] },
    Kind {
        what: "a source of art, which the game cannot read",
        names: &[],
        extensions: &[
            "blend", "glb", "fbx", "dae", "stl", "xcf", "psd", "kra", "ora", "pdn", "ase", "aseprite", "aup3",
        ],
    },
    Kind {
        what: "a tool, which the game cannot run",
        names: &["makefile", "gnumakefile", "meson.build", "__pycache__", "node_modules"],
        extensions: &["sh", "bat", "ps1", "py", "pyc"],
    },
    Kind { what: "an archive", names: &[], extensions: &["zip", "7z", "rar", "tar", "gz", "tgz", "xz", "bz2", "zst"] },
    Kind { what: "the pictures of a page", names: &[], extensions: &[PICTURES] },
];

/// What a file or folder of this name is, if its name alone shows it to be stray.
pub(super) fn kind_of(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let extension = extension(&name);
    let listed = KINDS.iter().find(|kind| kind.names.contains(&name.as_str()) || kind.extensions.contains(&extension));
    // Blender numbers its backups, and Emacs puts its own between hashes.
    let is_backup = name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || extension.strip_prefix("blend").is_some_and(|number| number.parse::<u8>().is_ok());
    listed.map(|kind| kind.what).or(is_backup.then_some(BACKUP)).or(name.starts_with('.').then_some("hidden"))
}

/// Whether a file or folder of this name stays out of a kept folder, unless `--keep` names it too.
pub(super) fn is_private(name: &str) -> bool {
    name.starts_with('.') || kind_of(name).is_some_and(|kind| [VERSION_CONTROL, OF_SYSTEM, BACKUP].contains(&kind))
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// The folders at the top of a plugin that some era of the game reads.
#[rustfmt::skip]
const GAME_FOLDERS: [&str; 36] = [
    "ai", "assets", "asteroids", "bkg", "collision", "commodities", "constants", "damagetype", "difficulty", "effects",
    "events", "factions", "fonts", "gettext", "gettext_stats", "gfx", "glsl", "gui", "lua-repl", "map_decorator",
    "missions", "naevpedia", "outfits", "scripts", "shaders", "ships", "slots", "snd", "spfx", "spob", "spob_virtual",
    "ssys", "tech", "trails", "unidiff", "vehicles",
];

/// The files at the top of a plugin that some era reads, besides Lua.
#[rustfmt::skip]
const GAME_FILES: [&str; 19] = [
    "plugin.toml", "plugin.xml", "start.toml", "start.xml", "intro", "AUTHORS", "VERSION", "asteroids.xml",
    "commodity.xml", "damagetype.xml", "faction.xml", "fleet.xml", "map.xml", "map_decorator.xml", "slots.xml", "spfx.xml",
    "tech.xml", "trails.xml", "unidiff.xml",
];

/// The extensions that the game opens in its folders.
#[rustfmt::skip]
const GAME_KINDS: [&str; 25] = [
    "xml", "toml", "png", "webp", "avif", "jpg", "jpeg", "svg", "gltf", "bin", "ogg", "wav", "opus", "flac", "mp3",
    "aac", "frag", "vert", "glsl", "geom", "wgsl", "ttf", "otf", "mo", "lua",
];

/// The prefixes of the names of READMEs and licences.
#[rustfmt::skip]
const LICENCES: [&str; 11] =
    ["readme", "licence", "license", "copying", "artwork_license", "gpl", "agpl", "lgpl", "cc0", "cc-by", "ofl"];
/// The names, without extension, of files that give credit.
const CREDITS: [&str; 5] = ["copyright", "credits", "notice", "attribution", "authors"];

pub(super) fn is_in_game_folder(path: &str) -> bool {
    path.split_once('/').is_some_and(|(top, _)| GAME_FOLDERS.contains(&top))
}

pub(super) fn is_note(path: &str) -> bool {
    ["txt", "md", "rst", "odt", "docx", "pdf", "ods", "xlsx", "csv"].contains(&extension(&path.to_lowercase()))
}

/// Why the game has no use for the file at `path`, or `None` if it may have one.
pub(super) fn why_unused(path: &str) -> Option<&'static str> {
    let (top, name) = (path.split_once('/').map(|(top, _)| top), layers::file_name(path).to_lowercase());
    let (stem, kind) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_in_game_folder = is_in_game_folder(path);

    let is_text = matches!(kind, "" | "txt" | "md" | "rst" | "html")
        || !kind.starts_with(char::is_alphabetic)
        || name.starts_with("copying");
    let is_used = match top {
        // A script may be required from any folder.
        _ if kind == "lua" => true,
        _ if CREDITS.contains(&stem) || LICENCES.iter().any(|start| name.starts_with(start)) => {
            (is_text || GAME_KINDS.contains(&kind) || kind == "yaml") && (top.is_none() || is_in_game_folder)
        }
        None => GAME_FILES.contains(&path),
        Some("licenses" | "licences" | "LICENSES") => is_text,
        // The game's encyclopaedia is written in Markdown.
        Some("naevpedia") => kind == "md" || GAME_KINDS.contains(&kind),
        // A loading screen has its caption beside it.
        Some("gfx") if kind == "txt" && GAME_KINDS.contains(&extension(stem)) => true,
        Some("gettext_stats") => true,
        Some(_) => is_in_game_folder && GAME_KINDS.contains(&kind),
    };
    (!is_used).then_some(match kind {
        _ if is_note(path) => "a note, which the game does not read",
        _ if GAME_KINDS.contains(&kind) => "outside the folders that the game reads",
        _ => "a kind of file that the game does not read",
    })
}
