//! The state behind the Changes window: what differs in the open plugin since an earlier version of it.

use super::{Job, ToolWindow, prelude::*};
use crate::{
    data::layers::Version,
    tools::difference::{Difference, Side, Versions},
};

const LAST_COMMIT: &str = "HEAD";

pub(super) fn plugin(app: &mut App) {
    app.add_message::<NotesRequest>()
        .init_resource::<ReleaseNotes>()
        .add_systems(Update, (serve, compare).chain().in_set(SandboxSystems));
}

#[derive(Message)]
pub(crate) enum NotesRequest {
    /// Compares with this git revision, folder or zip, or if it is empty with the last commit.
    Since(PathBuf),
    /// Writes the Markdown in the output folder.
    Save,
}

#[derive(Resource, Default)]
pub(crate) struct ReleaseNotes {
    /// What the user has named as the earlier version. It is empty for the last commit.
    pub since: PathBuf,
    pub report: Option<Result<Report, String>>,
    /// The folder that `report` is of, unless the report is out of date.
    compared: Option<PathBuf>,
    pub job: Job<Result<Report, String>>,
}

pub(crate) struct Report {
    /// The plugin's name.
    pub title: String,
    pub difference: Difference,
    /// What to bear in mind about the two versions, in sentences without a full stop.
    pub cautions: Vec<String>,
}

impl Report {
    fn of(catalogue: Catalogue, folder: &Path, since: &Path) -> Result<Self, Diagnostic> {
        let is_default = since.as_os_str().is_empty();
        let version = match is_default {
            true => Version::Revision { folder: folder.to_owned(), name: LAST_COMMIT.to_owned() },
            false => Version::named(since, folder),
        };
        let (old, fallback) = match Side::instead(&catalogue, folder, Some(&version), &[]) {
            Err(_) if is_default => {
                let why = "Git has no commit of this plugin, so this is all that it does to the data beneath it";
                (Side::instead(&catalogue, folder, None, &[])?, Some(why.to_owned()))
            }
            old => (old?, None),
        };
        let name = catalogue.layers.opened_at(folder).find_map(Layer::plugin_name).map(str::to_owned);
        let title = name.unwrap_or_else(|| folder.file_name().unwrap_or_default().display().to_string());
        let new = Side::at(catalogue, folder);
        let unread =
            old.unreadable().map(|problem| format!("{} cannot be read, so it is not compared", problem.file()));
        let cautions = fallback.into_iter().chain(old.mismatch()).chain(old.emptiness()).chain(unread).collect();
        Ok(Self { title, difference: Versions::new(&old, &new).difference(), cautions })
    }
}

fn serve(mut requests: MessageReader<NotesRequest>, mut notes: ResMut<ReleaseNotes>, mut workspace: Workspace) {
    for request in requests.read() {
        match (request, &notes.report) {
            (NotesRequest::Since(version), _) => *notes = ReleaseNotes { since: version.clone(), ..default() },
            (NotesRequest::Save, Some(Ok(Report { title, difference, .. }))) => {
                workspace.write_output(&format!("{title} changes"), "md", Ok(difference.markdown().into_bytes()));
            }
            (NotesRequest::Save, _) => {}
        }
    }
}

/// Compares again when the window opens, since a commit may have been made, and when the data changes while it is open.
fn compare(mut notes: ResMut<ReleaseNotes>, mut workspace: Workspace) {
    let Workspace { catalogue, destination, dialogs, idle, .. } = &mut workspace;
    let Some(folder) = destination.in_use().filter(|_| dialogs.window == Some(ToolWindow::Changes)) else {
        return *notes = ReleaseNotes { since: std::mem::take(&mut notes.since), ..default() };
    };
    let ReleaseNotes { since, report, compared, job } = &mut *notes;
    compared.take_if(|compared| compared != folder || catalogue.is_changed());
    if job.is_running() {
        *report = job.poll().or(report.take());
        idle.keep_awake();
    } else if compared.is_none() {
        let (catalogue, folder, since) = (catalogue.clone(), compared.insert(folder.to_owned()).clone(), since.clone());
        job.start(move |_| {
            Report::of(catalogue, &folder, &since).map_err(|why| format!("{}: {}", why.file(), why.message))
        });
        idle.keep_awake();
    }
}
