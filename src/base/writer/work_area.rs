//! The hidden folder where a transaction keeps its files until they are renamed into place, and recovery of one that a
//! killed run left behind.
//!
//! A run holds a lock on a file beside its area, so an area whose lock is free belongs to a run that was killed.

use std::fs::{self, File, TryLockError};

use same_file::Handle;

use super::{RECORDS, Record, history, ignore_not_found, interrupt, own, plan::Plan};
use crate::base::prelude::*;

const PREFIX: &str = "work-";
/// Every recorded change to a folder uses this area, so they take turns. Outputs have areas of their own.
pub(super) const FOR_CHANGES: &str = "change";

pub(super) struct WorkArea {
    pub folder: PathBuf,
    pub path: PathBuf,
    lock: Option<File>,
}

impl WorkArea {
    /// Locks the area called `name` in `folder`. If another run has it, this `waits` or else fails with `WouldBlock`.
    pub fn take(folder: &Path, name: &str, waits: bool) -> io::Result<Self> {
        let records = folder.join(RECORDS);
        let path = records.join(format!("{PREFIX}{name}"));
        let lock_path = path.with_extension("lock");
        if let Some(link) = [&records, &path, &lock_path].into_iter().find(|place| place.is_symlink()) {
            return Err(io::Error::other(format!("{} is a link", link.shown())));
        }
        // The previous holder deletes the lock file and the empty hidden folder, perhaps between any two of these
        // calls. So this loops until the file that it has locked is still the one on disk.
        loop {
            fs::create_dir_all(&records)?;
            let lock = match storage::retry_while_locked(|| File::create(&lock_path)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            match if waits { lock.lock() } else { lock.try_lock().map_err(TryLockError::into) } {
                // Some network shares have no locks.
                Err(error) if error.kind() == io::ErrorKind::Unsupported => {}
                locked => locked?,
            }
            if Handle::from_path(&lock_path).ok() == Some(Handle::from_file(lock.try_clone()?)?) {
                return Ok(Self { folder: folder.to_owned(), path, lock: Some(lock) });
            }
        }
    }

    /// Finishes or rolls back any plan that a killed run left here, and returns a sentence that says which.
    pub fn recover(&self) -> io::Result<Option<String>> {
        if !Plan::file_in(&self.path).exists() {
            return self.clear().map(|()| None);
        }
        let plan = Plan::read(&self.folder, &self.path)?;
        let what = plan.title.as_deref().map_or("a write".to_owned(), |title| format!("the change {}", quoted(title)));
        let outcome = interrupt::uninterrupted(|| {
            match self.require_partners(&plan).and_then(|()| plan.finish(&self.folder, &self.path)) {
                Ok(()) => self.close_out(&plan).map(|()| "finished".to_owned()),
                Err(why) => {
                    plan.roll_back(&self.folder, &self.path)?;
                    self.clear().map(|()| format!("rolled back, as {why}"))
                }
            }
        })?;
        Ok(Some(format!("{what} was cut short in {}, and has now been {outcome}", self.folder.shown())))
    }

    /// Fails if the run was killed before it had written a plan in each of the change's folders.
    fn require_partners(&self, plan: &Plan) -> io::Result<()> {
        let has_share = |folder: &Path| {
            let is_waiting = waiting_in(folder).is_some_and(|waiting| waiting.joint == plan.joint);
            is_waiting || Record::all(folder).flatten().any(|record| record.is_part_of(plan))
        };
        // An undo leaves no record to find.
        let partners = plan.partners(&self.folder).into_iter().filter(|_| plan.undoes.is_none());
        let mut lacking = partners.filter(|folder| !has_share(folder));
        lacking.next().map_or(Ok(()), |folder| Err(io::Error::other(format!("it did not reach {}", folder.shown()))))
    }

    /// Clears up after a plan whose steps have all been taken. A change becomes a record, and an undo deletes one.
    pub fn close_out(&self, plan: &Plan) -> io::Result<()> {
        match (plan.undoes, &plan.title) {
            (Some(number), _) => history::forget(&self.folder, number).and_then(|()| self.clear()),
            (None, Some(_)) => history::keep(&self.folder, &self.path),
            (None, None) => self.clear(),
        }
    }

    pub fn clear(&self) -> io::Result<()> {
        remove_area(&self.path)
    }
}

/// Removes a work area or a record. The plan goes first, so that a half-removed area is never acted on.
pub(super) fn remove_area(area: &Path) -> io::Result<()> {
    if !area.is_symlink() {
        own::remove(&Plan::file_in(area))?;
    }
    fs::remove_dir_all(area).or_else(ignore_not_found)
}

impl Drop for WorkArea {
    /// Whatever cannot be removed now is removed by the next run.
    fn drop(&mut self) {
        if !Plan::file_in(&self.path).exists() {
            drop(self.clear());
        }
        drop(fs::remove_file(self.path.with_extension("lock")));
        self.lock = None;
        history::remove_if_unused(&self.folder);
    }
}

/// Finishes or rolls back whatever killed runs left in `folder`, and returns a sentence on each. If another run is
/// changing the folder now, it waits for that to end.
pub(crate) fn recover(folder: &Path) -> Vec<String> {
    let waiting = waiting_in(folder);
    let partners = waiting.iter().flat_map(|plan| plan.partners(folder));
    let is_shared = |other: &&PathBuf| {
        waiting_in(other).zip(waiting.as_ref()).is_some_and(|(theirs, own)| theirs.joint == own.joint)
    };
    let partners: Vec<&Path> = partners.filter(is_shared).map(PathBuf::as_path).collect();
    [folder].into_iter().chain(partners).flat_map(recover_alone).collect()
}

/// The plan of a change to `folder` that has begun and not ended.
fn waiting_in(folder: &Path) -> Option<Plan> {
    Plan::read(folder, &folder.join(RECORDS).join(format!("{PREFIX}{FOR_CHANGES}"))).ok()
}

fn recover_alone(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder.join(RECORDS)).into_iter().flatten().flatten();
    let name = |entry: fs::DirEntry| Some(entry.path().file_stem()?.to_str()?.strip_prefix(PREFIX)?.to_owned());
    let names: BTreeSet<String> = entries.filter_map(name).collect();
    let recover = |name: String| match WorkArea::take(folder, &name, name == FOR_CHANGES).and_then(|it| it.recover()) {
        Ok(outcome) => outcome,
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => None,
        Err(error) => Some(format!("a change to {} was cut short, and cannot be finished: {error}", folder.shown())),
    };
    names.into_iter().filter_map(recover).collect()
}
