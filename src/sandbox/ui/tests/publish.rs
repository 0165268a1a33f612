//! The Publish window.

use std::fs;

use super::{KITE, User};

const MANIFEST: &str = "# Mine\r\nidentifier = 'mod'\r\nname = 'Mod' # short\r\nauthor = 'Ann'\r\nversion = '1.0.0'\r\n\
    abstract = 'A kite.'\r\nnaev_version = '>=0.13'\r\n";

#[test]
fn the_form_changes_only_what_is_typed_and_packs_once_the_plugin_is_sound() {
    let user = User::new();
    let manifest = user.path("mod/plugin.toml");
    fs::write(&manifest, MANIFEST).unwrap();
    fs::write(user.path("mod/kite.blend"), "").unwrap();
    fs::write(user.kite(), KITE.replace("77", "heavy")).unwrap();
    let mut panels = user.opens("Kite");
    panels.menu("File", "Publish a plugin…");
    panels.type_in("Priority", "x");
    panels.sees("“priority” must be a whole number");
    panels.click("Revert");
    panels.type_in("Author", " & Bo");
    panels.type_in("Licence", "CC0");

    // An editor changes another value meanwhile.
    let theirs = MANIFEST.replace("1.0.0", "1.1.0");
    fs::write(&manifest, &theirs).unwrap();
    panels.click("Save and pack");
    panels.sees("Not packed: the plugin has 1 problem");
    assert_eq!(
        fs::read_to_string(&manifest).unwrap(),
        theirs.replace("'Ann'", "\"Ann & Bo\"") + "license = \"CC0\"\r\n"
    );
    assert_eq!(fs::read_dir(user.path("out")).unwrap().count(), 0);

    fs::write(user.kite(), KITE).unwrap();
    for label in ["Also write a page for the README", "Leave out the clips", "Pack"] {
        panels.click(label);
    }
    panels.sees("Packed 2 files");
    panels.sees("kite.blend: a source of art");
    let mut zip = zip::ZipArchive::new(fs::File::open(user.path("out/mod_1_1_0.zip")).unwrap()).unwrap();
    assert_eq!(std::io::read_to_string(zip.by_name("ships/kite.xml").unwrap()).unwrap(), KITE);
    assert!(fs::read_to_string(user.path("out/mod_1_1_0.md")).unwrap().contains("\n## Kite\n"));
}

#[test]
fn a_plugin_with_no_manifest_is_given_one() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    panels.menu("File", "Publish a plugin…");
    panels.type_in("Name", "est");
    panels.click("Save the manifest");
    panels.sees("Saved the manifest");
    assert!(fs::read_to_string(user.path("mod/plugin.xml")).unwrap().contains("<plugin name=\"modest\">"));
    assert!(fs::read_to_string(user.path("mod/plugin.toml")).unwrap().contains("\nname = \"modest\"\n"));
}

#[test]
fn quitting_asks_about_a_manifest_that_has_been_typed_in() {
    let user = User::new();
    let mut panels = user.write("mod/plugin.toml", MANIFEST).opens("Kite");
    panels.menu("File", "Publish a plugin…");
    panels.type_in("Author", " Lee");
    panels.menu("File", "Quit");
    panels.click("Save and quit");
    panels.until_exit();
    assert!(user.read("mod/plugin.toml").contains("Ann Lee"));
}
