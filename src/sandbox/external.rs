//! Opens the user's own text editor at a line.

use std::{
    env,
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::engine::environment;

/// Each row has the names of some editors, the arguments that give them a place, and whether they need a terminal. With
/// no editor named, the first that is installed is taken.
const EDITORS: [(&[&str], &str, bool); 10] = [
    (&["code", "codium", "code-oss", "code-insiders"], "--goto {file}:{line}:{column}", false),
    (&["subl", "zed", "zeditor"], "{file}:{line}:{column}", false),
    (&["kate", "kwrite"], "--line {line} {file}", false),
    (&["gedit", "gnome-text-editor", "geany", "pluma", "xed", "featherpad"], "+{line} {file}", false),
    (&["mousepad"], "--line={line} {file}", false),
    (&["gvim", "emacs", "emacsclient"], "+{line} {file}", false),
    (&["notepad++"], "-n{line} {file}", false),
    (&["notepad"], "{file}", false),
    (&["micro", "hx", "helix"], "{file}:{line}:{column}", true),
    (&["nano", "nvim", "vim", "kak", "vi"], "+{line} {file}", true),
];

/// Terminals, each with the arguments that come before a command and its own arguments.
const TERMINALS: [(&str, &[&str]); 13] = [
    ("xdg-terminal-exec", &[]),
    ("x-terminal-emulator", &["-e"]),
    ("ptyxis", &["--"]),
    ("kgx", &["--"]),
    ("gnome-terminal", &["--"]),
    ("konsole", &["-e"]),
    ("xfce4-terminal", &["-x"]),
    ("mate-terminal", &["-x"]),
    ("kitty", &[]),
    ("foot", &[]),
    ("wezterm", &["start", "--"]),
    ("alacritty", &["-e"]),
    ("xterm", &["-e"]),
];

/// What the choice of an editor depends on.
struct Machine<'a> {
    /// As in [`env::consts::OS`].
    system: &'a str,
    variable: &'a dyn Fn(&str) -> Option<String>,
    /// The file of a program. On Windows it may end in `.cmd`, as VS Code's does, and `Command` would not look for that.
    program: &'a dyn Fn(&str) -> Option<PathBuf>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum EditorError {
    #[error("no text editor was found")]
    NoEditor,
    #[error("{0} is not installed")]
    NotInstalled(String),
    #[error("{0} needs a terminal, and none was found")]
    NoTerminal(String),
    #[error("the command {0} has a quotation mark that is not closed")]
    Unclosed(String),
}

/// How an editor is started.
#[derive(Debug, PartialEq)]
struct Launch {
    /// The program and its arguments. No shell reads them, so any file name stays one word.
    words: Vec<OsString>,
    /// Whether Windows is to give it a console of its own.
    needs_console: bool,
}

/// Opens `file` with the `chosen` command, or else `$VISUAL`, `$EDITOR` or an installed editor.
pub(super) fn open_in_editor(chosen: &str, file: &Path, line: usize, column: usize) -> io::Result<()> {
    let variable = |name: &str| env::var(name).ok();
    let machine = Machine { system: env::consts::OS, variable: &variable, program: &|name| which::which(name).ok() };
    let launch = machine.launch(chosen, &std::path::absolute(file)?, line, column).map_err(io::Error::other)?;
    let mut command = Command::new(&launch.words[0]);
    environment::restore(&mut command).args(&launch.words[1..]);
    #[cfg(windows)]
    {
        const CREATE_NEW_CONSOLE: u32 = 0x10;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            CREATE_NEW_CONSOLE * u32::from(launch.needs_console),
        );
    }
    if !launch.needs_console {
        command.stdin(Stdio::null());
    }
    // Ctrl+C in the terminal that started Shakedown must not close the editor too.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

impl Machine<'_> {
    /// The editor that the user has `chosen` must work. One that a variable names is passed over if it cannot.
    fn launch(&self, chosen: &str, file: &Path, line: usize, column: usize) -> Result<Launch, EditorError> {
        let launch = |editor: &str, is_for_terminal| self.launch_of(editor, is_for_terminal, file, (line, column));
        if !chosen.trim().is_empty() {
            return launch(chosen, false);
        }
        // By custom, `$EDITOR` names one for the terminal.
        let named = [("VISUAL", false), ("EDITOR", true)].into_iter();
        let named = named.filter_map(|(name, is_for_terminal)| Some(((self.variable)(name)?, is_for_terminal)));
        // VS Code's installer for Windows may leave it off the path.
        let code =
            (self.variable)("LOCALAPPDATA").map(|folder| format!("{folder}/Programs/Microsoft VS Code/Code.exe"));
        let known = EDITORS.iter().flat_map(|(names, ..)| *names).map(|name| (*name).to_owned());
        let opener = if self.system == "macos" { "open -t" } else { "xdg-open" };
        let installed = code.into_iter().chain(known).chain([opener.to_owned()]).map(|editor| (editor, false));
        let mut all = named.chain(installed);
        all.find_map(|(editor, is_for_terminal)| launch(&editor, is_for_terminal).ok()).ok_or(EditorError::NoEditor)
    }

    /// `is_for_terminal` is the guess for an editor that is not known.
    fn launch_of(
        &self,
        editor: &str,
        is_for_terminal: bool,
        file: &Path,
        (line, column): (usize, usize),
    ) -> Result<Launch, EditorError> {
        let mut words = self.split(editor.trim())?;
        let name = words.first().ok_or(EditorError::NoEditor)?.clone();
        let program = (self.program)(&name).ok_or_else(|| EditorError::NotInstalled(name.clone()))?;
        let known = EDITORS.iter().find(|(names, ..)| names.iter().any(|known| is_named(&name, known)));
        let needs_terminal = known.map_or(is_for_terminal, |(.., in_terminal)| *in_terminal)
            || words.iter().any(|word| matches!(word.as_str(), "-nw" | "--tty"));
        if !editor.contains("{file}") {
            words.extend(known.map_or("{file}", |(_, place, _)| place).split(' ').map(str::to_owned));
        }
        let fill = |word: &String| {
            let word = word.replace("{line}", &line.to_string()).replace("{column}", &column.to_string());
            match word.split_once("{file}") {
                Some((before, after)) => OsString::from_iter([before.as_ref(), file.as_os_str(), after.as_ref()]),
                None => word.into(),
            }
        };
        let needs_console = needs_terminal && self.system == "windows";
        let terminal = (needs_terminal && !needs_console).then(|| self.terminal().ok_or(EditorError::NoTerminal(name)));
        let words =
            terminal.transpose()?.into_iter().flatten().chain([program.into()]).chain(words[1..].iter().map(fill));
        Ok(Launch { words: words.collect(), needs_console })
    }

    /// The words that run whatever follows them in a new terminal.
    fn terminal(&self) -> Option<Vec<OsString>> {
        let mut all = (self.variable)("TERMINAL").into_iter().chain(TERMINALS.map(|(name, _)| name.to_owned()));
        all.find_map(|command| {
            let words = self.split(command.trim()).ok()?;
            let (name, own) = words.split_first()?;
            let known = TERMINALS.iter().find(|(known, _)| is_named(name, known));
            let usual = known.map_or(&["-e"][..], |(_, arguments)| arguments).iter();
            let arguments =
                own.iter().map(String::as_str).chain(usual.copied().filter(|it| own.iter().all(|own| own != it)));
            Some([(self.program)(name)?.into()].into_iter().chain(arguments.map(OsString::from)).collect())
        })
    }

    /// The words of a `command`, which may have quotation marks. The path of a program is one word without them.
    fn split(&self, command: &str) -> Result<Vec<String>, EditorError> {
        if (self.program)(command).is_some() {
            return Ok(vec![command.to_owned()]);
        }
        let escaped = if self.system == "windows" { command.replace('\\', "\\\\") } else { command.to_owned() };
        shlex::split(&escaped).ok_or_else(|| EditorError::Unclosed(command.to_owned()))
    }
}

/// Whether the path of a `program` ends in `name`, whatever its extension and its letter case.
fn is_named(program: &str, name: &str) -> bool {
    let file = program.rsplit(['/', '\\']).next().unwrap_or_default();
    Path::new(file).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The command line on a `system` that has these `programs` and `variables`, with `|` between its words.
    fn command(
        system: &str,
        programs: &[&str],
        variables: &[(&str, &str)],
        chosen: &str,
    ) -> Result<String, EditorError> {
        let variable =
            |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned());
        let program =
            |name: &str| programs.iter().find(|it| **it == name || **it == format!("{name}.cmd")).map(PathBuf::from);
        let machine = Machine { system, variable: &variable, program: &program };
        let Launch { words, needs_console } = machine.launch(chosen, "/a b/{line};x".as_ref(), 7, 3)?;
        let words = words.iter().map(|word| word.to_str().unwrap().replace("/a b/{line};x", "FILE"));
        Ok(Vec::from_iter(words.chain(needs_console.then(|| "console".to_owned()))).join("|"))
    }

    #[test]
    fn each_editor_is_told_the_line_and_a_files_name_stays_one_word() {
        let with = |chosen| command("linux", &["code", "mine", "/opt/my editor"], &[], chosen);
        assert_eq!(with("code -r").unwrap(), "code|-r|--goto|FILE:7:3");
        assert_eq!(with("mine -l{line} {file}").unwrap(), "mine|-l7|FILE");
        assert_eq!(with("/opt/my editor").unwrap(), "/opt/my editor|FILE");
        assert_eq!(with("'/opt/my editor' -x").unwrap(), "/opt/my editor|-x|FILE");
        assert_eq!(with("absent"), Err(EditorError::NotInstalled("absent".to_owned())));
    }

    #[test]
    fn windows_finds_vs_code_as_a_script_or_off_the_path() {
        assert_eq!(command("windows", &["notepad", "code.cmd"], &[], "").unwrap(), "code.cmd|--goto|FILE:7:3");
        let code = r"C:\Me/Programs/Microsoft VS Code/Code.exe";
        let found = command("windows", &["notepad", code], &[("LOCALAPPDATA", r"C:\Me")], "");
        assert_eq!(found.unwrap(), format!("{code}|--goto|FILE:7:3"));
        let named = command("windows", &[r"C:\My Vim\vim.exe"], &[], r#""C:\My Vim\vim.exe" -n"#);
        assert_eq!(named.unwrap(), r"C:\My Vim\vim.exe|-n|+7|FILE|console");
    }

    #[test]
    fn a_terminal_editor_opens_in_whichever_terminal_there_is() {
        let vim = [("EDITOR", "vim")];
        assert_eq!(command("linux", &["vim", "gnome-terminal"], &vim, "").unwrap(), "gnome-terminal|--|vim|+7|FILE");
        assert_eq!(
            command("linux", &["nano", "xfce4-terminal", "xdg-open"], &[], "").unwrap(),
            "xfce4-terminal|-x|nano|+7|FILE"
        );
        let own = [("EDITOR", "joe"), ("TERMINAL", "st -f mono")];
        assert_eq!(command("linux", &["joe", "st", "xterm"], &own, "").unwrap(), "st|-f|mono|-e|joe|FILE");
        assert_eq!(command("linux", &["vim", "kate"], &vim, "").unwrap(), "kate|--line|7|FILE");
        assert_eq!(command("linux", &["vim"], &[], "vim"), Err(EditorError::NoTerminal("vim".to_owned())));
    }
}
