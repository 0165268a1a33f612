//! Files on disk: bounded reads, atomic writes, and our own versioned TOML formats.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::Duration,
};

use encoding_rs::UTF_8;
use serde::{Deserialize, de::DeserializeOwned};
use tempfile::{NamedTempFile, TempPath};

use crate::base::{
    diagnostic::{Code, Diagnostic, Origin, Source},
    limits,
};

pub(crate) trait Canonical {
    /// The path from the root with every link resolved. On Windows it has no `\\?\` where it can do without, since people
    /// and other programs are shown it.
    fn canonical(&self) -> io::Result<PathBuf>;
}

impl Canonical for Path {
    fn canonical(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// Does `work`, and on Windows tries again for half a second while another program holds the file. An editor does as it
/// saves, and a virus scanner just after.
fn patiently<T>(mut work: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    for _ in 0..25 {
        match work() {
            Err(error) if cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) => {
                thread::sleep(Duration::from_millis(20));
            }
            outcome => return outcome,
        }
    }
    Err(io::Error::new(io::ErrorKind::PermissionDenied, "another program has it open, or access is denied"))
}

/// Reads all of `reader`, unless it `claims` or turns out to hold more than `limit` bytes.
pub(crate) fn read_bounded(reader: impl Read, claims: u64, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {} MB", limit >> 20));
    if claims > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(claims as usize);
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    read_bounded(patiently(|| File::open(path))?, fs::metadata(path)?.len(), limit)
}

/// The finding for a file that cannot be read at all.
pub(crate) fn unreadable(origin: &Origin, error: &io::Error) -> Diagnostic {
    let code = if error.kind() == io::ErrorKind::FileTooLarge { Code::OverLimit } else { Code::Unreadable };
    Diagnostic::new(code, &origin.location(), format!("cannot read the file: {error}"))
}

pub(crate) fn read_text(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let origin = Origin::on_disk(path);
    let bytes = read(path, limits::TEXT_BYTES).map_err(|error| unreadable(&origin, &error))?;
    Source::decode(origin, &bytes, UTF_8)
}

/// A file that takes its name only when it is complete. Dropping it leaves any earlier file alone.
pub(crate) struct PendingFile {
    pub temporary: NamedTempFile,
    target: PathBuf,
}

impl PendingFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        // Renaming over a link would replace the link rather than the file that it names.
        let target = path.canonical().or_else(|_| std::path::absolute(path))?;
        require_replaceable(&target)?;
        let existing = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        // Made as any new file is, so that it gets the usual permissions rather than private ones.
        let temporary =
            tempfile::Builder::new().prefix(".shakedown-").make_in(folder, |path| File::create_new(path))?;
        if let Some(permissions) = existing {
            temporary.as_file().set_permissions(permissions)?;
        }
        Ok(Self { temporary, target })
    }

    pub fn holding(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let mut file = Self::create(path)?;
        file.temporary.write_all(bytes)?;
        Ok(file)
    }

    /// Puts its bytes on the disk and closes it.
    pub fn seal(self) -> io::Result<SealedFile> {
        self.temporary.as_file().sync_all()?;
        Ok(SealedFile { temporary: self.temporary.into_temp_path(), target: self.target })
    }

    pub fn commit(self) -> io::Result<()> {
        self.seal()?.commit()
    }
}

/// A [`PendingFile`] that lacks only its name. It holds no descriptor, so there can be any number of them.
pub(crate) struct SealedFile {
    temporary: TempPath,
    target: PathBuf,
}

impl SealedFile {
    pub fn commit(mut self) -> io::Result<()> {
        patiently(|| fs::rename(&self.temporary, &self.target))?;
        self.temporary.disable_cleanup(true);
        Ok(())
    }
}

/// Fails if something is at `path` that a new file must not be renamed over.
pub(crate) fn require_replaceable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(there) if !there.is_file() => Err(io::Error::other("something that is not a file has that name")),
        Ok(there) if there.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        _ => Ok(()),
    }
}

/// Replaces a file whole, or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    PendingFile::holding(path, bytes)?.commit()
}

pub(crate) fn parse_toml<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T, Diagnostic> {
    toml::from_str(&source.text).map_err(|error| malformed_toml(source, &error))
}

pub(crate) fn malformed_toml(source: &Arc<Source>, error: &toml::de::Error) -> Diagnostic {
    Diagnostic::new(Code::Malformed, &source.at(error.span().unwrap_or(0..0)), error.message())
}

/// Reads one of our own formats, refusing a version after `newest` rather than misreading it.
pub(crate) fn parse_versioned<T: DeserializeOwned>(source: &Arc<Source>, newest: u32) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Header {
        version: toml::Spanned<u32>,
    }
    let Header { version } = parse_toml(source)?;
    if !(1..=newest).contains(version.get_ref()) {
        let message = format!("the file is version {}, and this Shakedown reads up to {newest}", version.get_ref());
        return Err(Diagnostic::new(Code::Unreadable, &source.at(version.span()), message).advise("update Shakedown"));
    }
    parse_toml(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ship.xml");
        fs::write(&path, "old").unwrap();
        PendingFile::create(&path).unwrap().temporary.write_all(b"half").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn writing_through_a_link_keeps_the_link() {
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().join("real");
        let link = folder.path().join("link");
        fs::write(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(real).unwrap(), b"new");
    }

    #[cfg(windows)]
    #[test]
    fn a_file_that_an_editor_holds_is_waited_for_and_otherwise_left_whole() {
        use std::os::windows::fs::OpenOptionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ship.xml");
        fs::write(&path, "old").unwrap();
        let held = File::options().read(true).share_mode(0).open(&path).unwrap();
        assert!(write(&path, b"new").unwrap_err().to_string().contains("another program"));
        thread::scope(|scope| {
            let reading = scope.spawn(|| read(&path, 9).unwrap());
            drop(held);
            assert_eq!(reading.join().unwrap(), b"old");
        });
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_stream_that_lies_about_its_length_is_cut_off() {
        assert_eq!(read_bounded(io::repeat(0), 10, 1000).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}
