//! The files that the editor has open, and the workspaces that they are read in.

use std::{
    collections::{BTreeMap, VecDeque},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{params, text::Text, uri};
use crate::{
    base::diagnostic::Diagnostic,
    cli::Data,
    data::layers::{Manifest, is_known_by_contents, root_around},
    tools::assist::{Workspace, as_saved},
};

pub(super) struct Document {
    pub version: Option<i32>,
    pub text: Text,
    pub place: PathBuf,
    bytes: Arc<[u8]>,
    /// The root or lone file whose workspace it is read in. Files that are no data have none.
    home: Option<PathBuf>,
    /// The findings that the editor was last sent for this text.
    pub published: Option<serde_json::Value>,
}

pub(super) struct Documents<'a> {
    data: &'a Data,
    /// By URI, as the editor spells it.
    open: BTreeMap<String, Document>,
    workspaces: BTreeMap<PathBuf, Workspace>,
    /// The URIs whose findings may be out of date, the one being typed in first.
    unchecked: VecDeque<String>,
    /// Whether files may have been opened, or have changed on disk, since [`Self::settle`].
    is_unsettled: bool,
    /// Why data could not be opened, until the user is told.
    pub failures: Vec<Diagnostic>,
}

impl<'a> Documents<'a> {
    pub fn new(data: &'a Data) -> Self {
        Self {
            data,
            open: BTreeMap::new(),
            workspaces: BTreeMap::new(),
            unchecked: VecDeque::new(),
            is_unsettled: false,
            failures: Vec::new(),
        }
    }

    pub fn open(&mut self, params::Item { uri, version, text }: params::Item) {
        let Some(place) = uri::place_of(&uri) else { return };
        let document =
            Document { version, text: Text::new(text), place, bytes: Arc::default(), home: None, published: None };
        self.open.insert(uri.clone(), document);
        self.is_unsettled = true;
        self.share_text(uri);
    }

    pub fn change(&mut self, change: params::Change) {
        let params::Named { uri, version } = change.text_document;
        let Some(document) = self.open.get_mut(&uri) else { return };
        for edit in change.content_changes {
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

    pub fn note_change_on_disk(&mut self) {
        self.is_unsettled = true;
    }

    fn share_text(&mut self, uri: String) {
        let Some(document) = self.open.get_mut(&uri) else { return };
        document.bytes = as_saved(document.text.body(), &document.place);
        let (place, bytes) = (document.place.clone(), document.bytes.clone());
        self.set_unsaved(&place, Some(&bytes));
        self.unchecked.retain(|other| *other != uri);
        self.unchecked.push_front(uri);
    }

    /// A file may count in several workspaces, as the game's own do.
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

    /// Takes in the changes on disk, and gives each open file a workspace.
    fn settle(&mut self) {
        if !std::mem::take(&mut self.is_unsettled) {
            return;
        }
        // A manifest decides which game lies beneath its plugin, so a change to one opens the layers afresh.
        self.workspaces.retain(|_, workspace| !workspace.look_at_disk().iter().any(|file| Manifest::is_at(file)));
        let places: Vec<PathBuf> = self.open.values().map(|document| document.place.clone()).collect();
        let homes: Vec<Option<PathBuf>> = places.iter().map(|place| self.home_for(place)).collect();
        for (document, home) in self.open.values_mut().zip(homes) {
            document.home = home;
        }
        self.drop_unused_workspaces();
        self.check_all();
    }

    /// Its root, unless it has none or another layer covers it there. Then it is read as a lone file.
    fn home_for(&mut self, place: &Path) -> Option<PathBuf> {
        let lone = is_known_by_contents(place).then(|| place.to_owned());
        root_around(place).into_iter().chain(lone).find(|home| {
            if !self.workspaces.contains_key(home) {
                match self.open_workspace(home) {
                    Ok(workspace) => drop(self.workspaces.insert(home.clone(), workspace)),
                    Err(problem) => self.failures.push(problem),
                }
            }
            self.workspaces.get(home).is_some_and(|workspace| workspace.origin_at(place).is_some())
        })
    }

    fn open_workspace(&self, home: &Path) -> Result<Workspace, Diagnostic> {
        let mut workspace = Workspace::new(self.data.layers(&[home.to_owned()])?, self.data.choices(&[])?);
        for document in self.open.values() {
            workspace.set_unsaved(&document.place, Some(&document.bytes));
        }
        Ok(workspace)
    }

    fn drop_unused_workspaces(&mut self) {
        self.workspaces.retain(|home, _| self.open.values().any(|document| document.home.as_ref() == Some(home)));
    }

    pub fn next_unchecked(&mut self) -> Option<String> {
        self.settle();
        self.unchecked.pop_front()
    }

    /// An open file, with its workspace if it is data.
    pub fn get(&mut self, uri: &str) -> Option<(&mut Document, Option<&mut Workspace>)> {
        self.settle();
        let document = self.open.get_mut(uri)?;
        let workspace = document.home.as_ref().and_then(|home| self.workspaces.get_mut(home));
        Some((document, workspace))
    }
}
