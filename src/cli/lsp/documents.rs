//! The files that the editor has open, and the workspaces that they are read in.

use std::collections::VecDeque;

use lsp_types::TextDocumentContentChangeEvent;

use super::{text::Text, uri};
use crate::{
    cli::prelude::*,
    data::layers::{is_known_by_contents, root_around},
    tools::assist::{Workspace, as_saved},
};

pub(super) struct OpenFile {
    pub version: Option<i32>,
    pub text: Text,
    pub place: PathBuf,
    /// The text in the encoding that the file is saved in.
    bytes: Arc<[u8]>,
    /// The key of its workspace: the data root around the file, or the file itself. A file that is not game data has
    /// none.
    root: Option<PathBuf>,
    /// The findings that the editor was last sent for this text.
    pub published: Option<serde_json::Value>,
}

#[derive(Default)]
pub(super) struct Documents {
    data: Data,
    /// By URI, as the editor spells it.
    open: BTreeMap<String, OpenFile>,
    workspaces: BTreeMap<PathBuf, Workspace>,
    /// The URIs whose findings may be out of date. The file being typed in comes first.
    unchecked: VecDeque<String>,
    /// Whether a file may have been opened or changed on disk since the last [`Self::catch_up`].
    pub is_stale: bool,
    /// The reasons why workspaces could not be opened, kept until the user has been told.
    pub failures: Vec<Diagnostic>,
}

impl Documents {
    pub fn new(data: &Data) -> Self {
        Self { data: data.clone(), ..Self::default() }
    }

    pub fn open(&mut self, uri: String, version: Option<i32>, text: String) {
        let Some(place) = uri::to_path(&uri).as_deref().map(storage::resolved) else { return };
        let document =
            OpenFile { version, text: Text::new(text), place, bytes: Arc::default(), root: None, published: None };
        self.open.insert(uri.clone(), document);
        self.is_stale = true;
        self.share_text(uri);
    }

    pub fn change(&mut self, uri: String, version: Option<i32>, edits: Vec<TextDocumentContentChangeEvent>) {
        let Some(document) = self.open.get_mut(&uri) else { return };
        for edit in edits {
            document.text.apply(edit);
        }
        document.version = version;
        document.published = None;
        self.share_text(uri);
    }

    pub fn close(&mut self, uri: &str) {
        let Some(closed) = self.open.remove(uri) else { return };
        self.drop_unused_workspaces();
        self.set_unsaved(&closed.place, None);
    }

    /// Passes a document's new text to the workspaces, and puts it first in line for checking.
    fn share_text(&mut self, uri: String) {
        let Some(document) = self.open.get_mut(&uri) else { return };
        document.bytes = as_saved(document.text.body(), &document.place);
        let (place, bytes) = (document.place.clone(), document.bytes.clone());
        self.set_unsaved(&place, Some(&bytes));
        self.unchecked.retain(|other| *other != uri);
        self.unchecked.push_front(uri);
    }

    /// Updates the text at `place` in every workspace. Several may read one file, as they all do the game's own.
    fn set_unsaved(&mut self, place: &Path, bytes: Option<&Arc<[u8]>>) {
        let mut matters = false;
        for workspace in self.workspaces.values_mut() {
            matters |= workspace.set_unsaved(place, bytes);
        }
        if matters {
            self.check_all();
        }
    }

    fn check_all(&mut self) {
        for uri in self.open.keys() {
            if !self.unchecked.contains(uri) {
                self.unchecked.push_back(uri.clone());
            }
        }
    }

    /// Rereads what has changed on disk, and gives each open file a workspace.
    fn catch_up(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        // A manifest decides which game lies beneath its plugin, so a change to one opens the layers afresh.
        self.workspaces.retain(|_, workspace| !workspace.look_at_disk().iter().any(|file| Manifest::is_at(file)));
        let places: Vec<PathBuf> = self.open.values().map(|document| document.place.clone()).collect();
        let roots: Vec<Option<PathBuf>> = places.iter().map(|place| self.choose_workspace(place)).collect();
        for (document, root) in self.open.values_mut().zip(roots) {
            document.root = root;
        }
        self.drop_unused_workspaces();
        self.check_all();
    }

    /// Picks and opens the workspace for the file at `place`. That is the data root around it, unless there is none or
    /// a higher layer overrides the file there. The file then gets a workspace of its own.
    fn choose_workspace(&mut self, place: &Path) -> Option<PathBuf> {
        let lone = is_known_by_contents(place).then(|| place.to_owned());
        root_around(place).into_iter().chain(lone).find(|root| {
            if !self.workspaces.contains_key(root) {
                match self.open_workspace(root) {
                    Ok(workspace) => drop(self.workspaces.insert(root.clone(), workspace)),
                    Err(problem) => self.failures.push(problem),
                }
            }
            self.workspaces.get(root).is_some_and(|workspace| workspace.layers.origin_at(place).is_some())
        })
    }

    fn open_workspace(&self, root: &Path) -> Result<Workspace, Diagnostic> {
        let mut workspace = Workspace::new(self.data.layers(&[root.to_owned()])?, self.data.choices(&[])?);
        for document in self.open.values() {
            workspace.set_unsaved(&document.place, Some(&document.bytes));
        }
        Ok(workspace)
    }

    fn drop_unused_workspaces(&mut self) {
        self.workspaces.retain(|root, _| self.open.values().any(|document| document.root.as_ref() == Some(root)));
    }

    /// The URI of the file that `source` was read from, and its text as the editor counts it. There is none if the file
    /// is not on disk, or if the editor has other text for it.
    pub fn text_of(&self, source: &Source) -> Option<(String, Text)> {
        let place = storage::resolved(source.origin.disk.as_ref()?);
        match self.open.iter().find(|(_, document)| document.place == place) {
            Some((uri, open)) => (open.text.body() == source.text).then(|| (uri.clone(), open.text.clone())),
            None => Some((uri::of_path(&place)?, Text::new(source.text.clone()))),
        }
    }

    /// The protocol's `Location`.
    pub fn location(&self, at: &Location) -> Option<serde_json::Value> {
        self.text_of(&at.source).map(|(uri, text)| serde_json::json!({ "uri": uri, "range": text.range(&at.span) }))
    }

    pub fn next_unchecked(&mut self) -> Option<String> {
        self.catch_up();
        self.unchecked.pop_front()
    }

    /// An open file, with its workspace if it is game data.
    pub fn get(&mut self, uri: &str) -> Option<(&mut OpenFile, Option<&mut Workspace>)> {
        self.catch_up();
        let document = self.open.get_mut(uri)?;
        let workspace = document.root.as_ref().and_then(|root| self.workspaces.get_mut(root));
        Some((document, workspace))
    }
}
