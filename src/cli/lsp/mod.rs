//! `shakedown lsp`: the Language Server Protocol over stdin and stdout. What it says comes from `tools::assist`.

mod documents;
mod findings;
mod params;
mod requests;
mod server;
mod text;
mod transport;
mod uri;

use std::sync::mpsc::TryRecvError;

use server::Server;

use super::{Answer, Basis, Body, Data, Outcome};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Changes nothing. Some editors pass it to every server
    #[arg(long)]
    stdio: bool,
}

pub(super) fn run(data: &Data) -> Outcome {
    let inbox = transport::listen();
    let mut server = Server::new(data);
    while !server.has_exited() {
        // Files are checked only while nothing waits, so keystrokes that come in a burst are checked once.
        let incoming = match inbox.try_recv() {
            Ok(incoming) => Some(incoming),
            Err(TryRecvError::Empty) if server.check_next()? => continue,
            Err(_) => inbox.recv().ok(),
        };
        let Some(incoming) = incoming else { break };
        server.receive(incoming?)?;
    }
    let is_orderly = server.was_shut_down();
    let remark = (!is_orderly).then(|| "error: the editor left without asking for a shutdown".to_owned());
    Ok(Answer::new(Body::Nothing, Basis::none()).remarking(remark).failing_if(!is_orderly))
}
