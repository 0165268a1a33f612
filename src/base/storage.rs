//! Reads files on disk within a size limit, and parses Shakedown's versioned TOML formats. Writing is in `writer`.

use std::{
    fs::{self, File},
    io::Read,
    thread,
    time::Duration,
};

use encoding_rs::UTF_8;
use serde::{Deserialize, de::DeserializeOwned};

use crate::base::prelude::*;

pub(crate) trait Canonical {
    /// The absolute path with every link resolved. On Windows it omits the `\\?\` prefix where it can, since people and
    /// other programs are given the path.
    fn canonical(&self) -> io::Result<PathBuf>;
}

impl Canonical for Path {
    fn canonical(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// Like [`Canonical::canonical`], but `place` need not exist: links are resolved in as much of it as does.
pub(crate) fn resolved(place: &Path) -> PathBuf {
    let place = std::path::absolute(Path::new(".").join(place)).unwrap_or_else(|_| place.to_owned());
    let through = |start: &Path| {
        Some(start.canonical().ok()?.components().chain(place.strip_prefix(start).ok()?.components()).collect())
    };
    place.ancestors().find_map(through).unwrap_or(place)
}

/// Runs `work`, and on Windows retries for half a second while another program has the file open. Editors hold a file
/// as they save it, and virus scanners just after.
pub(super) fn retry_while_locked<T>(mut work: impl FnMut() -> io::Result<T>) -> io::Result<T> {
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

/// Reads all of `reader`, and fails if it holds more than `limit` bytes. `claims` is its stated size, which a zip may
/// lie about.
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
    read_bounded(retry_while_locked(|| File::open(path))?, fs::metadata(path)?.len(), limit)
}

/// The bytes of the file at `path`, or `None` if nothing is there. Anything but an ordinary file is an error, since
/// reading a pipe might never end.
pub(crate) fn read_if_there(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(there) if !there.is_file() => Err(io::Error::other("something that is not a file has that name")),
        _ => read(path, limit).map(Some),
    }
}

/// The finding for a file that cannot be read at all.
pub(crate) fn unreadable(origin: &Origin, error: &io::Error) -> Diagnostic {
    let code = if error.kind() == io::ErrorKind::FileTooLarge { Code::OverLimit } else { Code::Unreadable };
    Diagnostic::new(code, &origin.location(), format!("cannot read the file: {error}"))
}

pub(crate) fn read_text(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    read_text_within(path, limits::TEXT_BYTES)
}

/// Reads a text file that may be as large as `limit` bytes.
pub(crate) fn read_text_within(path: &Path, limit: u64) -> Result<Arc<Source>, Diagnostic> {
    let origin = Origin::on_disk(path);
    let bytes = read(path, limit).map_err(|error| unreadable(&origin, &error))?;
    Source::decode(origin, &bytes, UTF_8)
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
        return Err(Diagnostic::new(Code::Unreadable, &source.at(version.span()), message).help("update Shakedown"));
    }
    parse_toml(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_that_lies_about_its_length_is_cut_off() {
        assert_eq!(read_bounded(io::repeat(0), 10, 1000).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}
