//! References and renaming in the language server.

use serde_json::{Value, json};

use crate::{
    family::{KITE, MISSION, PATROL, with_family},
    lsp_client::{Editor, applied, position},
    support::{list, read},
};

/// Asks with the cursor at the start of `needle` in the mission, whose text in the editor is `text`.
fn ask(editor: &mut Editor, method: &str, [text, needle]: [&str; 2], mut params: Value) -> Value {
    params["textDocument"] = json!({ "uri": editor.uri(MISSION) });
    params["position"] = position(text, needle);
    editor.request(&format!("textDocument/{method}"), params)
}

#[test]
fn references_lead_from_a_string_to_every_use_and_to_the_definition() {
    let home = with_family();
    let mut editor = Editor::start(&home, &["--data", "game"]);
    editor.open(MISSION, PATROL);
    let mut files = |has_definition: bool| {
        let context = json!({ "context": { "includeDeclaration": has_definition } });
        let answer = ask(&mut editor, "references", [PATROL, "Thorn"], context);
        let file = |place: &Value| place["uri"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
        Vec::from_iter(list(&answer["result"]).iter().map(file))
    };
    assert_eq!(files(true), ["thorn.xml", "patrol.lua", "kite.xml", "kite.xml", "own.xml"]);
    assert_eq!(files(false).len(), 4);
}

#[test]
fn a_rename_edits_the_text_as_the_editor_has_it_and_writes_nothing_itself() {
    let home = with_family();
    let before = home.files("mod");
    let mut editor = Editor::start(&home, &["--data", "game"]);
    let typed = PATROL.replace("   p:", "   --[[ 🚀 ]] p:");
    editor.open(MISSION, &typed);
    assert_eq!(ask(&mut editor, "prepareRename", [&typed, "horn"], json!({}))["result"]["placeholder"], "Thorn");

    let answer = ask(&mut editor, "rename", [&typed, "Thorn"], json!({ "newName": "Cat's & Dog's" }));
    let changes = answer["result"]["changes"].as_object().unwrap();
    let after = |path: &str, text: &str| applied(text, list(&changes[&editor.uri(path)]));
    assert_eq!(after(MISSION, &typed), typed.replace("Thorn", r"Cat\'s & Dog\'s"));
    let ship = read(home.path(KITE));
    assert_eq!(after(KITE, &ship), ship.replace("Thorn", "Cat's &amp; Dog's"));
    assert!(changes.len() == 4 && home.files("mod") == before);

    for (needle, name, why) in [("Petrel", "Swift", "cannot be renamed"), ("Thorn", "Hangar", "already defined")] {
        let refusal = ask(&mut editor, "rename", [&typed, needle], json!({ "newName": name }));
        assert!(refusal["error"]["message"].as_str().unwrap().contains(why), "{refusal}");
    }
}
