//! Making the fixes that the Problems panel offers, and taking them back. They go straight to disk.

use bevy::prelude::*;

use super::{Editor, Notices, SandboxSystems};
use crate::{
    base::diagnostic::{Diagnostic, counted},
    data::catalogue::Catalogue,
    engine::loading::LiveLayers,
    tools::{
        fix::Mended,
        rewrite::{self, Rewrite},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FixRequest>().init_resource::<Fixes>().add_systems(Update, serve.in_set(SandboxSystems));
}

#[derive(Message)]
pub(crate) enum FixRequest {
    Make(Vec<Diagnostic>),
    Undo,
}

/// What each fix wrote, oldest first.
#[derive(Resource, Default)]
pub(crate) struct Fixes(Vec<Vec<Rewrite>>);

impl Fixes {
    pub fn can_undo(&self) -> bool {
        !self.0.is_empty()
    }

    /// Lets what was written be taken back.
    pub fn remember(&mut self, rewrites: Vec<Rewrite>) {
        self.0.push(rewrites);
    }
}

fn serve(
    mut requests: MessageReader<FixRequest>,
    mut fixes: ResMut<Fixes>,
    (editor, catalogue): (Res<Editor>, Res<Catalogue>),
    mut layers: ResMut<LiveLayers>,
    mut notices: ResMut<Notices>,
) {
    for request in requests.read() {
        let (rewrites, done) = match request {
            FixRequest::Make(findings) => {
                let is_edited = |path: &&String| findings.iter().any(|finding| finding.at.origin().path == **path);
                if let Some(path) = editor.unsaved().map(|(path, _)| path).find(is_edited) {
                    notices.fail(format!("Save or discard your edits to {path} first."));
                    continue;
                }
                let mended = Mended::only(&catalogue, findings);
                (mended.rewrites(), format!("Fixed {}", counted(mended.fixes, "problem")))
            }
            FixRequest::Undo => {
                let Some(last) = fixes.0.pop() else { continue };
                (last.iter().map(Rewrite::reversed).collect(), "Took the fix back".to_owned())
            }
        };
        if let Err(error) = rewrite::write_all(&rewrites) {
            notices.fail(format!("Not done: {error}."));
            continue;
        }
        notices.say(format!("{done}, in {}.", counted(rewrites.len(), "file")));
        layers.change(|layers| layers.refresh(&rewrites.iter().map(|rewrite| rewrite.place.clone()).collect()));
        if matches!(request, FixRequest::Make(_)) {
            fixes.remember(rewrites);
        }
    }
}
