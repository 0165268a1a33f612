//! Opens the user's own text editor at a line.

use std::{
    env,
    ffi::OsString,
    io,
    path::Path,
    process::{Command, Stdio},
};

/// Each row has the names of some editors, the arguments that give them a place, and whether they need a terminal.
const EDITORS: [(&[&str], &str, bool); 7] = [
    (&["code", "codium", "code-oss"], "--goto {file}:{line}:{column}", false),
    (&["subl", "zed"], "{file}:{line}:{column}", false),
    (&["kate", "kwrite"], "--line {line} {file}", false),
    (&["gedit", "gnome-text-editor", "geany", "pluma", "xed", "gvim", "emacs", "emacsclient"], "+{line} {file}", false),
    (&["notepad++"], "-n{line} {file}", false),
    (&["hx", "helix", "micro"], "{file}:{line}:{column}", true),
    (&["nvim", "vim", "vi", "nano", "kak"], "+{line} {file}", true),
];

/// Opens `file` with the `chosen` command, or else `$VISUAL`, `$EDITOR`, an installed editor or the system's opener.
pub(crate) fn open_in_editor(chosen: &str, file: &Path, line: usize, column: usize) -> io::Result<()> {
    let named = [Some(chosen.to_owned()), env::var("VISUAL").ok(), env::var("EDITOR").ok()];
    let is_installed = |name: &&&str| {
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(name).is_file())
    };
    let installed =
        || EDITORS.iter().filter(|(.., in_terminal)| !in_terminal).flat_map(|(names, ..)| *names).find(is_installed);
    let opener = if cfg!(windows) {
        "notepad"
    } else if cfg!(target_os = "macos") {
        "open -t"
    } else {
        "xdg-open"
    };
    let editor = named.iter().flatten().map(|command| command.trim()).find(|command| !command.is_empty());
    let words = command_line(editor.or_else(|| installed().copied()).unwrap_or(opener), file, line, column);
    let started = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::null()).spawn();
    let mut child =
        started.map_err(|error| io::Error::other(format!("cannot start {}: {error}", words[0].display())))?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// The program and the arguments that open `file` in `editor`. No shell reads them, so any file name stays one word.
fn command_line(editor: &str, file: &Path, line: usize, column: usize) -> Vec<OsString> {
    let mut words: Vec<&str> =
        if Path::new(editor).is_file() { vec![editor] } else { editor.split_whitespace().collect() };
    let program = Path::new(words[0]).file_stem().unwrap_or_default();
    let known = EDITORS.iter().find(|(names, ..)| names.iter().any(|name| program == *name));
    if !editor.contains("{file}") {
        words.extend(known.map_or("{file}", |(_, place, _)| place).split(' '));
    }
    let fill = |word: &&str| {
        let word = word.replace("{line}", &line.to_string()).replace("{column}", &column.to_string());
        match word.split_once("{file}") {
            Some((before, after)) => OsString::from_iter([before.as_ref(), file.as_os_str(), after.as_ref()]),
            None => word.into(),
        }
    };
    let terminal = known.filter(|(.., in_terminal)| *in_terminal && cfg!(target_os = "linux"));
    let terminal = terminal.map(|_| [env::var_os("TERMINAL").unwrap_or("x-terminal-emulator".into()), "-e".into()]);
    terminal.into_iter().flatten().chain(words.iter().map(fill)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_line_and_a_files_name_stays_one_word() {
        let words = |editor| command_line(editor, "/a b/{line};x.xml".as_ref(), 7, 3);
        assert_eq!(words("code -r"), ["code", "-r", "--goto", "/a b/{line};x.xml:7:3"]);
        assert_eq!(words("mine -l{line} {file}"), ["mine", "-l7", "/a b/{line};x.xml"]);
        assert_eq!(words("unknown"), ["unknown", "/a b/{line};x.xml"]);
    }
}
