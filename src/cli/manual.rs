//! `shakedown manual` and `shakedown completions`, which describe the program to `man` and to a shell.

use clap::Command;
use clap_mangen::Man;

use super::prelude::*;

/// Writes a man page for the program and one for each command.
pub(super) fn pages(program: Command, folder: &Path) -> Outcome {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let mut outputs = Outputs::protecting([], []);
    for command in program.get_subcommands().chain([&program]) {
        let (page, mut bytes) = (Man::new(command.clone()), Vec::new());
        page.render(&mut bytes)?;
        outputs.add_in(folder, page.get_filename().as_ref(), OutputKind::Manual, &bytes)?;
    }
    outputs.commit()?;
    Ok(Answer::new(Body::Nothing, Basis::none()))
}

pub(super) fn completions(mut program: Command, shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "shakedown", &mut script);
    Ok(Answer::new(Body::Rendered(String::from_utf8(script)?), Basis::none()))
}
