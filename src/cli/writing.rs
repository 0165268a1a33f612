//! The `--follow-links` option, and the writing of a change, for every command that changes a plugin.

use super::prelude::*;
use crate::tools::change::{FileChange, Refusal};

#[derive(clap::Args)]
pub(super) struct Writing {
    /// Also write through links that lead outside the plugin's folder
    #[arg(long)]
    follow_links: bool,
}

impl Writing {
    /// Writes all of `change` or none of it, and returns one line to print for each file.
    pub fn write(&self, mut change: Change, layers: &Layers) -> Result<Vec<String>, Failure> {
        change.follows_links = self.follow_links;
        match change.write(&mut layers.clone()) {
            Ok(()) => Ok(change.files().iter().map(FileChange::report).collect()),
            Err(refusal @ Refusal::LeadsOut { .. }) if !self.follow_links => {
                Err(format!("{refusal}; `--follow-links` writes through a link").into())
            }
            // `Failure::from` takes a `Refusal` for wrong usage, which this is not, so only its text is passed on.
            Err(refusal) => Err(refusal.to_string().into()),
        }
    }
}
