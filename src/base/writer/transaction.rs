//! Changes several files in one folder, so that either all of them change or none does.
//!
//! The new bytes go first to a work area, beside backups of the files that they replace. Then the plan is written, and
//! only then are the files renamed into place. A failure after that is rolled back, and if the program is killed, the
//! next run finishes the work.

use std::{
    fs::{self, File},
    io::Write,
    time::SystemTime,
};

use super::{
    RECORDS, digest, history, inside,
    interrupt::{self, Hold},
    plan::{Joint, Plan, Step, digest_at, new_file, old_file},
    remove_empty, require_replaceable,
    work_area::{self, FOR_CHANGES, WorkArea},
    write_new,
};
use crate::base::prelude::*;

#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error("cannot write {}: {cause}. No file was changed", .file.shown())]
    Failed { file: PathBuf, cause: io::Error },
    #[error(
        "cannot write {}: {cause}. Some files have changed and cannot be put back yet; the next run will see to them",
        .file.shown()
    )]
    Stuck { file: PathBuf, cause: io::Error },
}

/// A change to one folder that is being put together. Dropping it before it is committed leaves no trace.
pub(crate) struct Transaction {
    /// The folder as its user named it.
    shown: PathBuf,
    pub(super) plan: Plan,
    /// One for each of the plan's files.
    checks: Vec<Check>,
    // The order of these three matters. The area must go before the folders around it can, and an interrupt must wait
    // for both.
    pub(super) area: WorkArea,
    pub(super) empty_folders: EmptyFolders,
    _hold: Hold,
}

/// What is needed to notice that another program has changed a file during the transaction.
struct Check {
    /// Whether the file must match its step's `before`. An output replaces whatever is there.
    is_expected: bool,
    /// The file's length and modification time when it was backed up.
    stamp: Option<(u64, SystemTime)>,
}

/// Folders to remove on drop if they are empty, listed parents first.
pub(super) struct EmptyFolders(pub Vec<PathBuf>);

impl Drop for EmptyFolders {
    fn drop(&mut self) {
        remove_empty(self.0.iter());
    }
}

impl Transaction {
    /// Starts a change that `undo` can take back, and will list under `title`.
    pub fn recorded(folder: &Path, title: &str) -> Result<Self, WriteError> {
        Self::begin(folder, FOR_CHANGES, Plan::new(Some(title.to_owned())))
    }

    /// Starts writing outputs, which get no record. The work area is named after the first output, `name`, so that
    /// other runs can write other outputs in the folder meanwhile.
    pub fn unrecorded(folder: &Path, name: &Path) -> Result<Self, WriteError> {
        let mut transaction = Self::begin(folder, &digest(name.as_os_str().as_encoded_bytes()), Plan::new(None))?;
        // Folders made for an output are never removed, since another run may be about to write there.
        transaction.empty_folders.0.clear();
        transaction.plan.new_folders.clear();
        Ok(transaction)
    }

    pub(super) fn undoing(folder: &Path, number: u64) -> Result<Self, WriteError> {
        let mut plan = Plan::new(Some("Undo".to_owned()));
        plan.undoes = Some(number);
        Self::begin(folder, FOR_CHANGES, plan)
    }

    fn begin(shown: &Path, name: &str, mut plan: Plan) -> Result<Self, WriteError> {
        let failed = |cause| WriteError::Failed { file: shown.to_owned(), cause };
        let (hold, folder) = (Hold::new(), storage::resolved(shown));
        let empty_folders = EmptyFolders(absent_folders(&folder).into_iter().collect());
        plan.new_folders.extend((!folder.exists()).then(PathBuf::new));
        let recovered = work_area::recover(&folder);
        let area = WorkArea::take(&folder, name, true).map_err(failed)?;
        // A change that was worked out from a half-changed folder may be wrong now.
        if let Some(what) = area.recover().map_err(failed)?.or(recovered.into_iter().next())
            && plan.title.is_some()
        {
            return Err(failed(io::Error::other(format!("{what}, so try again"))));
        }
        fs::create_dir(&area.path).map_err(failed)?;
        Ok(Self { shown: shown.to_owned(), plan, checks: Vec::new(), area, empty_folders, _hold: hold })
    }

    /// Adds a step that gives the file at `path` the bytes `after`, or removes it. `before` is the digest of what the
    /// file must hold until then, or `None` if it must not exist.
    pub fn replace(&mut self, path: &Path, before: Option<String>, after: Option<&[u8]>) -> Result<(), WriteError> {
        let index = self.add_step(path, true)?;
        (self.plan.files[index].before, self.plan.files[index].after) = (before, after.map(digest));
        let write = |bytes| File::create_new(new_file(&self.area.path, index))?.write_all(bytes);
        after.map_or(Ok(()), write).map_err(|cause| self.failure(path, cause))
    }

    /// Adds a step that replaces whatever is at `path`. Returns an empty file to write to, and its temporary path.
    pub fn create(&mut self, path: &Path) -> Result<(File, PathBuf), WriteError> {
        let index = self.add_step(path, false)?;
        let place = new_file(&self.area.path, index);
        Ok((File::create_new(&place).map_err(|cause| self.failure(path, cause))?, place))
    }

    fn add_step(&mut self, path: &Path, is_expected: bool) -> Result<usize, WriteError> {
        let way = inside(&self.area.folder, path).ok_or_else(|| io::Error::other("it leads out of the folder"));
        let way = way.and_then(|way| require_replaceable(&self.area.folder.join(&way)).map(|()| way));
        let way = interrupt::check().and(way).map_err(|cause| self.failure(path, cause))?;
        self.plan.files.push(Step { path: way, before: None, after: None });
        self.checks.push(Check { is_expected, stamp: None });
        Ok(self.checks.len() - 1)
    }

    fn failure(&self, path: &Path, cause: io::Error) -> WriteError {
        WriteError::Failed { file: self.shown.join(path), cause }
    }

    /// A single output needs no plan and no backup, because one rename is atomic by itself.
    fn needs_plan(&self) -> bool {
        self.plan.title.is_some() || self.plan.files.len() > 1
    }

    /// Checks each file and backs it up. After this only the plan needs disk space, so a full disk stops the change
    /// early.
    pub(super) fn prepare(&mut self) -> Result<(), WriteError> {
        let mut new_folders = BTreeSet::new();
        let mut seen = BTreeSet::new();
        for index in 0..self.checks.len() {
            let path = self.plan.files[index].path.clone();
            let is_once = seen.insert(path.clone()).then_some(());
            let is_once = is_once.ok_or_else(|| io::Error::other("the change reaches it by two names"));
            is_once.and_then(|()| self.prepare_file(index)).map_err(|cause| self.failure(&path, cause))?;
            new_folders.extend(absent_folders(&self.area.folder.join(path).with_file_name("")));
        }
        let within = new_folders.iter().filter_map(|place| place.strip_prefix(&self.area.folder).ok());
        self.plan.new_folders.extend(within.map(Path::to_owned));
        let hidden = self.plan.title.as_ref().map_or(Ok(()), |_| history::hide_from_git(&self.area.folder));
        hidden.map_err(|cause| self.failure(RECORDS.as_ref(), cause))
    }

    fn prepare_file(&mut self, index: usize) -> io::Result<()> {
        interrupt::check()?;
        let (area, needs_plan) = (&self.area.path, self.needs_plan());
        let (step, check) = (&mut self.plan.files[index], &mut self.checks[index]);
        let (target, new) = (self.area.folder.join(&step.path), new_file(area, index));
        check.stamp = stamp(&target);
        let old = if needs_plan { storage::read_if_there(&target, limits::OUTPUT_BYTES)? } else { None };
        if !check.is_expected && needs_plan {
            (step.before, step.after) = (old.as_deref().map(digest), digest_at(&new)?);
        } else if step.before != old.as_deref().map(digest) {
            let why = if step.before.is_some() { "it has changed since it was read" } else { "it is there already" };
            return Err(io::Error::other(why));
        }
        if !check.is_expected && !needs_plan {
            // With no plan the digest is never compared, and `Some` only marks the step as a write.
            step.after = Some(String::new());
        }
        old.map_or(Ok(()), |bytes| write_new(&old_file(area, index), &bytes))?;
        if new.exists() {
            File::options().write(true).open(&new)?.sync_all()?;
        }
        if let Ok(there) = fs::metadata(&target) {
            for copy in [new, old_file(area, index)].into_iter().filter(|copy| copy.exists()) {
                // Some file systems have no permissions to set.
                drop(fs::set_permissions(copy, there.permissions()));
            }
        }
        Ok(())
    }

    fn take_steps(&self) -> Result<(), WriteError> {
        let WorkArea { folder, path: area, .. } = &self.area;
        for (index, (step, check)) in self.plan.files.iter().zip(&self.checks).enumerate() {
            let taken = match stamp(&folder.join(&step.path)) == check.stamp {
                true => self.plan.take_step(folder, area, index),
                false => Err(io::Error::other("it has changed since it was read")),
            };
            taken.map_err(|cause| self.failure(&step.path, cause))?;
        }
        Ok(())
    }

    /// Makes every one of `transactions` take effect, or else none.
    pub fn commit(mut transactions: Vec<Self>) -> Result<(), WriteError> {
        let folders: Vec<PathBuf> = transactions.iter().map(|one| one.area.folder.clone()).collect();
        let joint = (folders.len() > 1).then(|| Joint { id: format!("{:032x}", fastrand::u128(..)), folders });
        for one in &mut transactions {
            one.plan.joint = joint.clone().filter(|_| one.plan.title.is_some());
            one.prepare()?;
        }
        let write_plan = |one: &Self| {
            let written = if one.needs_plan() { one.plan.write(&one.area.path) } else { Ok(()) };
            written.map_err(|cause| one.failure(RECORDS.as_ref(), cause))
        };
        // An output without a plan cannot be rolled back, so it goes last.
        transactions.sort_by_key(|one| !one.needs_plan());
        interrupt::uninterrupted(|| {
            let done = transactions.iter().try_for_each(write_plan);
            let Err(WriteError::Failed { file, cause }) =
                done.and_then(|()| transactions.iter().try_for_each(Self::take_steps))
            else {
                // The files are in place. If the record cannot be stored now, the next run stores it.
                transactions.iter().for_each(|one| drop(one.area.close_out(&one.plan)));
                return Ok(());
            };
            let roll_back = |one: &&Self| {
                one.plan.roll_back(&one.area.folder, &one.area.path).and_then(|()| one.area.clear()).is_err()
            };
            let stuck = transactions.iter().filter(|one| one.needs_plan()).filter(roll_back).count();
            Err(if stuck == 0 { WriteError::Failed { file, cause } } else { WriteError::Stuck { file, cause } })
        })
    }
}

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::symlink_metadata(file).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Those of `folder` and its ancestors that are not there.
fn absent_folders(folder: &Path) -> BTreeSet<PathBuf> {
    folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect()
}
