//! Has Cargo watch the built-in files, and makes the program smaller where the system allows.

use std::{env, process::Command};

fn main() {
    // `include_dir!` does not notice files that are added to the folder.
    println!("cargo::rerun-if-changed=assets");
    if loads_packed_relocations() {
        // Unpacked, they are a tenth of the program, and every launch reads them.
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

/// Whether the program is for this machine, and that has glibc 2.36 or later. Of the linkers that cannot pack, only gold
/// refuses the flag.
fn loads_packed_relocations() -> bool {
    let minor_version = || {
        let answer = String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
        answer.trim().strip_prefix("glibc 2.")?.split('.').next()?.parse::<u32>().ok()
    };
    let uses_gold = env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("fuse-ld=gold"));
    !uses_gold && env::var("TARGET") == env::var("HOST") && minor_version().is_some_and(|minor| minor >= 36)
}
