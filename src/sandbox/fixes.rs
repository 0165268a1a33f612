//! Making the fixes that the Problems panel offers. They go straight to disk.

use bevy::prelude::*;

use super::{Notices, SandboxSystems, Writer};
use crate::{
    base::diagnostic::{Diagnostic, counted},
    data::catalogue::Catalogue,
    tools::fix::Mended,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FixRequest>().add_systems(Update, serve.in_set(SandboxSystems));
}

/// Asks for the fixes of these findings to be made.
#[derive(Message)]
pub(crate) struct FixRequest(pub Vec<Diagnostic>);

fn serve(
    mut requests: MessageReader<FixRequest>,
    catalogue: Res<Catalogue>,
    mut writer: Writer,
    mut notices: ResMut<Notices>,
) {
    for FixRequest(findings) in requests.read() {
        let mended = Mended::only(&catalogue, findings);
        let change = mended.change(&catalogue);
        mended.failures.iter().for_each(|why| notices.fail(format!("Not done: {why}.")));
        match writer.write(&change) {
            Ok(()) if change.is_empty() => {}
            Ok(()) => {
                let (fixes, files) = (counted(mended.fixes, "problem"), counted(change.files().len(), "file"));
                notices.say(format!("Fixed {fixes}, in {files}."));
            }
            Err(refusal) => notices.fail(format!("Not done: {refusal}.")),
        }
    }
}
