//! Moves a plugin's shaders to the folder that the next era reads them from.

use regex::bytes::Regex;

use super::Upgrader;
use crate::tools::prelude::*;

pub(super) fn relocate(upgrader: &mut Upgrader) {
    let new = upgrader.to.rules().shader_folder;
    let earlier = Eras::until(upgrader.to).iter().map(|era| era.rules().shader_folder);
    for old in BTreeSet::from_iter(earlier.filter(|old| *old != new)) {
        for path in Vec::from_iter(upgrader.layer().list(old).map(str::to_owned)) {
            move_file(upgrader, &path, &path.replacen(old, new, 1));
        }
        // A script gives the whole path of a shader that it reads, be it the plugin's or the game's.
        let string = Regex::new(&format!(r#"((?:["']|\[\[)(?:\.?/)?){old}"#)).expect("the pattern is valid");
        let moved = format!("${{1}}{new}");
        for ending in [".lua", ".xml"] {
            upgrader.rewrite_each(ending, |_, _, bytes| string.replace_all(bytes, moved.as_bytes()).into_owned());
        }
    }
}

/// Moves the file at `old`, unless a different one is already at `new`.
fn move_file(upgrader: &mut Upgrader, old: &str, new: &str) {
    let layer = upgrader.layer();
    // To remove a file through a link would remove what the link leads to, which may be the only copy.
    let [real_old, real_new] = [old, new].map(|path| layer.place.join(path).canonical().ok());
    let is_linked = real_old.as_ref().is_some_and(|real| *real != layer.place.join(old));
    if real_old.is_some() && real_old == real_new {
        return;
    }
    let read = |path| upgrader.layer().read(path, limits::TEXT_BYTES);
    match read(old) {
        Ok(bytes) if upgrader.is_free(new) || read(new).is_ok_and(|there| there == bytes) => {
            upgrader.put(new, bytes);
            match is_linked {
                true => upgrader.leave_task(old, format!("this is reached by a link, so it stays; `{new}` is a copy")),
                false => _ = upgrader.pending.insert(old.to_owned(), None),
            }
        }
        Ok(_) => upgrader.leave_task(old, format!("the game now reads `{new}`, which differs from this; keep one")),
        Err(error) => upgrader.leave_task(old, format!("move this to `{new}`; {error}")),
    }
}
