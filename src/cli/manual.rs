//! `shakedown manual`: writes a man page for the program and one for each command.

use std::path::Path;

use clap::Command;
use clap_mangen::Man;

use super::{Answer, Basis, Body, Failure, Outcome};
use crate::tools::change::{OutputKind, Outputs};

pub(super) fn run(program: Command, folder: &Path) -> Outcome {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let mut outputs = Outputs::protecting([], []);
    let mut add = |command: &Command| -> Result<(), Failure> {
        let (page, mut bytes) = (Man::new(command.clone()), Vec::new());
        page.render(&mut bytes)?;
        Ok(outputs.add_in(folder, page.get_filename().as_ref(), OutputKind::Manual, &bytes)?)
    };
    program.get_subcommands().chain([&program]).try_for_each(&mut add)?;
    outputs.commit()?;
    Ok(Answer::new(Body::Nothing, Basis::none()))
}
