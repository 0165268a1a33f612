//! Tests that a change is all or nothing, survives a kill at any step, can be undone, and stays inside its folder.

use proptest::prelude::*;
use walkdir::WalkDir;

use super::{own::NewName, plan::Plan, *};
use crate::{base::prelude::*, testing};

type Files = BTreeMap<String, String>;

fn files(listed: &[(&str, &str)]) -> Files {
    listed.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect()
}

fn folder_of(files: &Files) -> tempfile::TempDir {
    testing::folder(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))))
}

/// What a user sees in `folder`. An empty folder is listed as a file that says so.
fn held(folder: &Path) -> Files {
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| entry.file_name() != RECORDS);
    let held = |path: &Path| match path.read_dir() {
        Ok(mut entries) => entries.next().is_none().then(|| "an empty folder".to_owned()),
        Err(_) => fs::read_to_string(path).ok(),
    };
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    entries.flatten().filter_map(|entry| Some((name(entry.path()), held(entry.path())?))).collect()
}

/// A change that takes `folder` from `before` to `after`, not yet committed.
fn change(folder: &Path, before: &Files, after: &Files) -> Transaction {
    let mut transaction = Transaction::recorded(folder, "Edit").unwrap();
    for path in before.keys().chain(after.keys().filter(|path| !before.contains_key(*path))) {
        let [old, new] = [before, after].map(|files| files.get(path).map(String::as_bytes));
        transaction.replace(path.as_ref(), old.map(digest), new).unwrap();
    }
    transaction
}

/// Leaves `folder` as a run would that was killed after taking this many `steps`.
fn kill_after(mut transaction: Transaction, steps: usize) {
    transaction.prepare().unwrap();
    let Transaction { plan, area, .. } = &transaction;
    plan.write(&area.path).unwrap();
    (0..steps).for_each(|index| plan.take_step(&area.folder, &area.path, index).unwrap());
}

fn latest(folder: &Path) -> Record {
    Record::all(folder).next().unwrap().unwrap()
}

fn undo(folder: &Path) -> Result<(), WriteError> {
    Record::undo(&latest(folder).with_partners().unwrap())
}

/// A change that edits one file, removes one and adds one in a new folder.
fn before_and_after() -> [Files; 2] {
    [files(&[("a.xml", "old"), ("b.xml", "going")]), files(&[("a.xml", "new"), ("ships/c.xml", "coming")])]
}

#[test]
fn an_abandoned_change_leaves_no_trace() {
    let [before, after] = before_and_after();
    let folder = folder_of(&before);
    drop(change(folder.path(), &before, &after));
    drop(change(&folder.path().join("new/plugin"), &Files::new(), &after));
    assert_eq!(held(folder.path()), before);
    assert!(!folder.path().join(RECORDS).exists());
}

#[test]
fn a_change_killed_at_any_step_is_finished_by_the_next_run_and_can_be_undone() {
    let [before, after] = before_and_after();
    for steps in 0..=3 {
        let folder = folder_of(&before);
        kill_after(change(folder.path(), &before, &after), steps);
        assert!(recover(folder.path())[0].ends_with("has now been finished"));
        assert_eq!(held(folder.path()), after, "after {steps} steps");
        assert!(recover(folder.path()).is_empty());
        undo(folder.path()).unwrap();
        assert_eq!(held(folder.path()), before, "after {steps} steps");
    }
}

#[test]
fn a_killed_change_is_rolled_back_around_a_file_that_was_edited_since() {
    let [mut before, after] = before_and_after();
    let folder = folder_of(&before);
    kill_after(change(folder.path(), &before, &after), 1);
    fs::write(folder.path().join("b.xml"), "wanted after all").unwrap();
    assert!(recover(folder.path())[0].ends_with("rolled back, as b.xml has changed since"));
    before.insert("b.xml".into(), "wanted after all".into());
    assert_eq!(held(folder.path()), before);
}

#[test]
fn a_step_that_fails_takes_back_those_before_it_in_every_folder() {
    let [before, after] = before_and_after();
    let folders = [folder_of(&before), folder_of(&before)];
    let changes = folders.iter().map(|folder| change(folder.path(), &before, &after)).collect();
    // A file called `ships` blocks the last step, which needs a folder of that name.
    fs::write(folders[1].path().join("ships"), "").unwrap();
    assert!(Transaction::commit(changes).unwrap_err().to_string().ends_with("No file was changed"));
    fs::remove_file(folders[1].path().join("ships")).unwrap();
    for folder in &folders {
        assert_eq!(held(folder.path()), before);
        assert!(!has_history(folder.path()));
    }
}

#[test]
fn a_change_to_two_folders_is_undone_from_either() {
    let [before, after] = before_and_after();
    let folders = [folder_of(&before), folder_of(&before)];
    for start in &folders {
        Transaction::commit(folders.iter().map(|folder| change(folder.path(), &before, &after)).collect()).unwrap();
        undo(start.path()).unwrap();
        assert!(folders.iter().all(|folder| held(folder.path()) == before && !has_history(folder.path())));
    }
}

#[test]
fn a_killed_change_to_two_folders_is_finished_in_both_or_in_neither() {
    let [before, after] = before_and_after();
    for (planned, expected) in [(1, &before), (2, &after)] {
        let folders = [folder_of(&before), folder_of(&before)];
        let places = folders.iter().map(|folder| storage::resolved(folder.path())).collect();
        let joint = plan::Joint { id: "one".to_owned(), folders: places };
        for folder in &folders[..planned] {
            let mut transaction = change(folder.path(), &before, &after);
            transaction.plan.joint = Some(joint.clone());
            kill_after(transaction, 0);
        }
        recover(folders[0].path());
        assert!(folders.iter().all(|folder| held(folder.path()) == *expected), "{planned}");
    }
}

#[test]
fn a_file_that_changed_after_it_was_read_is_not_replaced() {
    let [before, after] = before_and_after();
    for (path, why) in [("a.xml", "it has changed since it was read"), ("ships/c.xml", "it is there already")] {
        let folder = folder_of(&before);
        let transaction = change(folder.path(), &before, &after);
        own::write(&folder.path().join(path), b"typed meanwhile").unwrap();
        let meanwhile = held(folder.path());
        assert!(Transaction::commit(vec![transaction]).unwrap_err().to_string().contains(why));
        assert_eq!(held(folder.path()), meanwhile);
    }
}

#[test]
fn undo_refuses_once_a_file_has_changed() {
    let [before, mut after] = before_and_after();
    let folder = folder_of(&before);
    Transaction::commit(vec![change(folder.path(), &before, &after)]).unwrap();
    fs::write(folder.path().join("ships/c.xml"), "worked on").unwrap();
    assert_eq!(latest(folder.path()).changed_since(), [Path::new("ships/c.xml")]);
    assert!(undo(folder.path()).is_err());
    after.insert("ships/c.xml".into(), "worked on".into());
    assert_eq!(held(folder.path()), after);
}

#[test]
fn only_the_latest_changes_are_kept() {
    let version = |number: usize| files(&[("a.xml", &number.to_string())]);
    let folder = folder_of(&version(0));
    for number in 0..limits::UNDO_CHANGES + 3 {
        Transaction::commit(vec![change(folder.path(), &version(number), &version(number + 1))]).unwrap();
    }
    while has_history(folder.path()) {
        undo(folder.path()).unwrap();
    }
    assert_eq!(held(folder.path()), version(3));
    assert!(!folder.path().join(RECORDS).exists());
}

#[test]
fn a_record_of_version_1_is_undone() {
    let plan = include_str!("../../../tests/fixtures/undo-record-1.toml");
    let record = [(".shakedown/7/plan.toml", plan), (".shakedown/7/0.old", "old"), (".shakedown/7/1.old", "going")];
    let [before, after] = before_and_after();
    let folder = folder_of(&after.into_iter().chain(files(&record)).collect());
    assert_eq!(latest(folder.path()).title(), "Edit");
    undo(folder.path()).unwrap();
    assert_eq!(held(folder.path()), before);
}

#[test]
fn a_plan_that_came_with_a_plugin_reaches_nothing_outside_it() {
    let outer = testing::folder(&[("notes.txt", "mine"), ("plugin/.git/config", "mine")]);
    let (plugin, before) = (outer.path().join("plugin"), held(outer.path()));
    for path in [Path::new("../notes.txt"), &outer.path().join("notes.txt"), Path::new(".git/config")] {
        let mut plan = Plan::new(Some("Edit".to_owned()));
        plan.files.push(plan::Step { path: path.to_owned(), before: Some(digest(b"mine")), after: None });
        own::write_toml(&plugin.join(".shakedown/work-change/plan.toml"), &plan).unwrap();
        assert!(recover(&plugin)[0].ends_with("leads out of the folder"));
        assert_eq!(held(outer.path()), before);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_while_it_stays_in_the_folder() {
    let outer = testing::folder(&[("plugin/art/a.png", ""), ("game/a.png", "")]);
    let plugin = outer.path().join("plugin");
    std::os::unix::fs::symlink("art", plugin.join("near")).unwrap();
    std::os::unix::fs::symlink("../game", plugin.join("far")).unwrap();
    assert_eq!(inside(&plugin, "near/new/b.png".as_ref()), Some("art/new/b.png".into()));
    for path in ["far/a.png", "far/new/b.png", "art/../../game/a.png", "absent/../../b.png"] {
        assert_eq!(inside(&plugin, path.as_ref()), None, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn a_settings_file_that_is_a_link_stays_one() {
    let folder = testing::folder(&[("real", "old")]);
    let link = folder.path().join("link");
    std::os::unix::fs::symlink("real", &link).unwrap();
    own::write(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(held(folder.path()), files(&[("link", "new"), ("real", "new")]));
}

#[cfg(windows)]
#[test]
fn a_file_that_an_editor_holds_is_left_whole() {
    use std::os::windows::fs::OpenOptionsExt;

    let [before, after] = before_and_after();
    let folder = folder_of(&before);
    let transaction = change(folder.path(), &before, &after);
    let editor = File::options().read(true).share_mode(0).open(folder.path().join("b.xml")).unwrap();
    assert!(Transaction::commit(vec![transaction]).unwrap_err().to_string().contains("another program"));
    drop(editor);
    assert_eq!(held(folder.path()), before);
}

#[test]
fn a_new_name_is_neither_taken_nor_claimed() {
    let folder = testing::folder(&[("kite.gif", "")]);
    let names = [(); 2].map(|()| NewName::claim(folder.path(), "Kite", "gif").unwrap());
    assert_eq!(names.each_ref().map(|name| name.path.file_name().unwrap()), ["kite-2.gif", "kite-3.gif"]);
    drop(names);
    assert_eq!(held(folder.path()), files(&[("kite.gif", "")]));
}

proptest! {
    #![proptest_config(testing::seeded(24))]

    #[test]
    fn undoing_goes_back_through_every_state(
        states in prop::collection::vec(prop::collection::btree_map("([ab]/){0,2}[xy]\\.xml", "[a-c]", 1..4), 2..5),
    ) {
        let folder = folder_of(&states[0]);
        let mut seen = Vec::new();
        for pair in states.windows(2) {
            seen.push(held(folder.path()));
            Transaction::commit(vec![change(folder.path(), &pair[0], &pair[1])]).unwrap();
        }
        for state in seen.iter().rev() {
            undo(folder.path()).unwrap();
            prop_assert_eq!(&held(folder.path()), state);
        }
    }
}
