//! A folder as it was in a git revision. The `git` program reads it, and nothing is checked out.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, ChildStdout, Command, Stdio},
    sync::{Mutex, PoisonError},
};

use crate::base::{lock::locked, prelude::*};

pub(super) struct Revision {
    /// What comes before a file's path in the name by which git knows it.
    prefix: String,
    paths: Vec<String>,
    /// One `git cat-file` serves every read.
    reader: Mutex<(Child, BufReader<ChildStdout>)>,
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).env("GIT_TERMINAL_PROMPT", "0");
    command
}

fn cannot_run(error: io::Error) -> io::Error {
    io::Error::other(format!("`git` cannot be run: {error}"))
}

/// What git prints for `arguments`, or `None` if it fails.
fn ask(folder: &Path, arguments: &[&str]) -> io::Result<Option<String>> {
    let output = git(folder).args(arguments).output().map_err(cannot_run)?;
    Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned()))
}

impl Revision {
    /// Opens `folder` as it was in the revision `name`, which may also name another folder as `REVISION:PATH`.
    pub fn open(folder: &Path, name: &str) -> io::Result<Self> {
        let object = |name: &str| ask(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
        let Some(tree) = object(&if name.contains(':') { name.to_owned() } else { format!("{name}:./") })? else {
            return Err(io::Error::other(match (ask(folder, &["rev-parse", "--git-dir"])?, object(name)?) {
                (None, _) => {
                    format!("there is no such folder or zip, and {} is not in a git repository", folder.shown())
                }
                (_, None) => {
                    format!("there is no such folder or zip, and git has no such revision in {}", folder.shown())
                }
                _ => format!("that revision does not have the folder {}", folder.shown()),
            }));
        };
        let tree = tree.trim();
        let listing = ask(folder, &["ls-tree", "-r", "-z", "--full-tree", "--name-only", tree])?;
        let listing = listing.ok_or_else(|| io::Error::other("it is a file in git, and not a folder"))?;
        // A checkout of the game has its data in `dat`.
        let wrapper = if listing.split('\0').any(|path| path.starts_with("dat/ships/")) { "dat/" } else { "" };
        let paths =
            listing.split('\0').filter(|path| !path.contains('\n')).filter_map(|path| path.strip_prefix(wrapper));
        let paths = paths.filter(|path| !path.is_empty()).take(limits::LAYER_FILES).map(str::to_owned).collect();

        let mut command = git(folder);
        command.args(["cat-file", "--batch", "--follow-symlinks"]);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(cannot_run)?;
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { prefix: format!("{tree}:{wrapper}"), paths, reader: Mutex::new((child, answers)) })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str)
    }

    pub fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let mut reader = locked(&self.reader);
        let (child, answers) = &mut *reader;
        if path.contains('\n') {
            return Err(io::ErrorKind::NotFound.into());
        }
        child.stdin.as_mut().expect("it is piped").write_all(format!("{}{path}\n", self.prefix).as_bytes())?;
        // An answer is a line that ends in a size, and then that many bytes and a line break. For a file that is not
        // there it is only a line that ends in `missing`.
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let (what, size) = header.trim_end().rsplit_once(' ').unwrap_or_default();
        let size: u64 = size.parse().map_err(|_| io::ErrorKind::NotFound)?;
        let mut contents = answers.take(size);
        let bytes = match what.ends_with(" blob") {
            true => storage::read_bounded(&mut contents, size, limit),
            false => Err(io::Error::other("it is a link to something that is not a file of this revision")),
        };
        let rest = contents.limit() + 1;
        io::copy(&mut answers.take(rest), &mut io::sink())?;
        bytes
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        let (child, _) = self.reader.get_mut().unwrap_or_else(PoisonError::into_inner);
        // Waiting closes its input, at which it ends.
        drop(child.wait());
    }
}
