//! What stands in for each command that needs Bevy, in a build that has none.

use std::ffi::OsString;

use super::prelude::*;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Options {
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    _arguments: Vec<OsString>,
}

fn refusal() -> Failure {
    let message = "this is the light build of Shakedown, which has no window and cannot fly or draw.\n  \
        It has `check`, `upgrade`, `new`, `remake`, `pack`, `lsp`, `stats`, `list`, `compare`, `dirtside` and `completions`.\n  \
        For the rest, take the full archive, or run `cargo install` again without `--no-default-features`.";
    Failure::Usage(message.to_owned())
}

pub(super) fn run(_: &Data, _: &Options) -> Outcome {
    Err(refusal())
}

pub(super) fn draw(_: &Data, _: &[String], _: Vec<Arc<Blueprint>>, _: &Path) -> Result<Basis, Failure> {
    Err(refusal())
}
