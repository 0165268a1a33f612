//! `shakedown lsp`: the Language Server Protocol over stdin and stdout. The answers come from `tools::assist`.

mod documents;
mod findings;

mod names;
mod requests;
mod server;
mod text;
mod transport;
mod uri;

use super::prelude::*;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Changes nothing. Some editors pass it to every server
    #[arg(long)]
    stdio: bool,
}

pub(super) fn run(data: &Data) -> Outcome {
    let is_orderly = server::serve(data)?;
    let remark = (!is_orderly).then(|| "error: the editor left without asking for a shutdown".to_owned());
    Ok(Answer::new(Body::Nothing, Basis::none()).remarking(remark).failing_if(!is_orderly))
}
