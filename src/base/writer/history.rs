//! The records of a folder's latest changes, and taking the last one back.
//!
//! A record is the work area of a finished transaction, under a number that counts upwards.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use super::{
    RECORDS, Transaction, WriteError, digest,
    plan::{Plan, digest_at, old_file},
    rename,
    work_area::remove_area,
};
use crate::base::{limits, shown::Shown, storage};

const IGNORE_FILE: &str = ".gitignore";

/// One change that was made to a folder.
#[derive(Debug)]
pub(crate) struct Record {
    pub folder: PathBuf,
    pub number: u64,
    plan: Plan,
}

pub(crate) fn has_history(folder: &Path) -> bool {
    !numbers(folder).is_empty()
}

fn place_of(folder: &Path, number: u64) -> PathBuf {
    folder.join(RECORDS).join(number.to_string())
}

/// The numbers of the records in `folder`, newest first.
fn numbers(folder: &Path) -> Vec<u64> {
    let entries = fs::read_dir(folder.join(RECORDS)).into_iter().flatten().flatten();
    let mut numbers: Vec<u64> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    numbers.sort_unstable_by(|a, b| b.cmp(a));
    numbers
}

/// Renames the finished work `area` to be the newest record, and drops the oldest records that are then over the
/// limits.
pub(super) fn keep(folder: &Path, area: &Path) -> io::Result<()> {
    let newest = numbers(folder).first().map_or(1, |last| last.saturating_add(1));
    rename(area, &place_of(folder, newest))?;
    let mut bytes = 0;
    for (index, number) in numbers(folder).into_iter().enumerate() {
        let files = fs::read_dir(place_of(folder, number)).into_iter().flatten().flatten();
        bytes += files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum::<u64>();
        if index >= limits::UNDO_CHANGES || (index > 0 && bytes > limits::UNDO_BYTES) {
            forget(folder, number)?;
        }
    }
    Ok(())
}

pub(super) fn forget(folder: &Path, number: u64) -> io::Result<()> {
    remove_area(&place_of(folder, number))
}

pub(super) fn hide_from_git(folder: &Path) -> io::Result<()> {
    let file = folder.join(RECORDS).join(IGNORE_FILE);
    if file.symlink_metadata().is_ok() { Ok(()) } else { super::write_new(&file, b"*\n") }
}

/// Removes the hidden folder, unless it holds a record or some run's work.
pub(super) fn remove_if_unused(folder: &Path) {
    let records = folder.join(RECORDS);
    if fs::read_dir(&records).is_ok_and(|entries| entries.flatten().all(|entry| entry.file_name() == IGNORE_FILE)) {
        drop(fs::remove_file(records.join(IGNORE_FILE)));
        drop(fs::remove_dir(records));
    }
}

impl Record {
    /// The changes to `folder` that can be taken back, newest first. Each is read only when it is asked for.
    pub fn all(folder: &Path) -> impl Iterator<Item = io::Result<Self>> {
        let is_whole = |number: &u64| Plan::file_in(&place_of(folder, *number)).exists();
        numbers(folder).into_iter().filter(is_whole).map(|number| {
            Ok(Self { folder: folder.to_owned(), number, plan: Plan::read(folder, &place_of(folder, number))? })
        })
    }

    /// When the newest record in `folder` was made, going by its file's date so that no plan has to be parsed.
    pub fn time_of_latest(folder: &Path) -> Option<SystemTime> {
        Plan::file_in(&place_of(folder, *numbers(folder).first()?)).metadata().ok()?.modified().ok()
    }

    pub(super) fn is_part_of(&self, plan: &Plan) -> bool {
        plan.joint.is_some() && self.plan.joint == plan.joint
    }

    /// This record, and the records that the same change left in other folders. It fails if one of those folders has
    /// had a later change.
    pub fn with_partners(self) -> io::Result<Vec<Self>> {
        let partner = |folder: &PathBuf| {
            let latest = Self::all(folder).next().transpose()?.filter(|record| record.is_part_of(&self.plan));
            latest.ok_or_else(|| {
                io::Error::other(format!("it also changed {}, and is not the latest change there", folder.shown()))
            })
        };
        let partners: Vec<Self> =
            self.plan.partners(&self.folder).into_iter().map(partner).collect::<io::Result<_>>()?;
        Ok([self].into_iter().chain(partners).collect())
    }

    pub fn title(&self) -> &str {
        self.plan.title.as_deref().unwrap_or_default()
    }

    pub fn age(&self) -> Duration {
        let time = UNIX_EPOCH.checked_add(Duration::from_secs(self.plan.time));
        time.and_then(|time| SystemTime::now().duration_since(time).ok()).unwrap_or_default()
    }

    /// The path of each changed file within the folder, and whether the file existed before the change.
    pub fn files(&self) -> impl Iterator<Item = (&Path, bool)> {
        self.plan.files.iter().map(|step| (step.path.as_path(), step.before.is_some()))
    }

    /// The files that are no longer as the change left them.
    pub fn changed_since(&self) -> Vec<&Path> {
        let steps = self.plan.files.iter();
        let changed = steps.filter(|step| !digest_at(&self.folder.join(&step.path)).is_ok_and(|now| now == step.after));
        changed.map(|step| step.path.as_path()).collect()
    }

    /// Restores every file of `records` or else none, and then deletes the records.
    pub fn undo(records: &[Self]) -> Result<(), WriteError> {
        // Folders are locked in order, so that two runs never wait for each other.
        let mut records = Vec::from_iter(records);
        records.sort_unstable_by_key(|record| storage::resolved(&record.folder));
        Transaction::commit(records.into_iter().map(Self::undoing).collect::<Result<_, _>>()?)
    }

    /// The transaction that restores this record's files from their backups.
    fn undoing(&self) -> Result<Transaction, WriteError> {
        let mut transaction = Transaction::undoing(&self.folder, self.number)?;
        let record = place_of(&self.folder, self.number);
        for (index, step) in self.plan.files.iter().enumerate() {
            let failed = |cause| WriteError::Failed { file: self.folder.join(&step.path), cause };
            let copy = old_file(&record, index);
            let old = storage::read_if_there(&copy, limits::BINARY_BYTES).map_err(failed)?;
            if old.as_deref().map(digest) != step.before {
                return Err(failed(io::Error::other(format!("its earlier version, {}, is damaged", copy.shown()))));
            }
            transaction.replace(&step.path, step.after.clone(), old.as_deref())?;
        }
        let folder = storage::resolved(&self.folder);
        transaction.empty_folders.0.extend(self.plan.new_folders.iter().map(|path| folder.join(path)));
        Ok(transaction)
    }
}
