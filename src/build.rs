//! Has Cargo watch the built-in files, and makes the program smaller where the linker and the system allow.

use std::{
    env,
    io::{self, Write},
    path::Path,
    process::{Command, Stdio},
};

fn main() {
    // `include_dir!` does not notice files that are added to the folder.
    println!("cargo::rerun-if-changed=assets");
    if !cfg!(target_os = "linux") || env::var("TARGET") != env::var("HOST") {
        return;
    }
    // Unpacked, relocations are a tenth of the program. Windows's linker folds identical functions without being asked.
    for flag in ["-Wl,-z,pack-relative-relocs", "-Wl,--icf=all"] {
        if runs_when_linked_with(flag).unwrap_or(false) {
            println!("cargo::rustc-link-arg-bins={flag}");
        }
    }
}

/// Tries `flag` on an empty program. Some linkers refuse one, and glibc before 2.36 cannot load packed relocations.
fn runs_when_linked_with(flag: &str) -> io::Result<bool> {
    let variable = |name| env::var(name).unwrap_or_default();
    let program = Path::new(&variable("OUT_DIR")).join("probe");
    let mut rustc = Command::new(variable("RUSTC"))
        .args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'))
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args([&format!("-Clink-arg={flag}"), "-", "-o"])
        .arg(&program)
        .stdin(Stdio::piped())
        .spawn()?;
    rustc.stdin.take().expect("it is piped").write_all(b"fn main() {}")?;
    Ok(rustc.wait()?.success() && Command::new(program).status()?.success())
}
