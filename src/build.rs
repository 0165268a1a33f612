//! `include_dir!` does not notice files that are added to `assets`, so have Cargo watch the folder.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
