//! A game with shops, and a plugin in which one ship and one gun are named from every kind of file.

use serde_json::Value;

use crate::support::{Home, Run, edited, fleet, list, manifest, read, with_game};

pub const KITE: &str = "mod/ships/kite.xml";
pub const GUN: &str = "mod/outfits/thorn.xml";
pub const MISSION: &str = "mod/missions/patrol.lua";
pub const DRIVE: &str = "outfits/shakedown/breeze_drive.xml";

pub const PATROL: &str = r#"-- The Kite is the first ship that a patrol meets.
local ships = { "Kite", 'Petrel' }
function create()
   local p = pilot.add("Kite", "Pilots' Guild")
   p:outfitAdd( 'Thorn' )
   player.msg("A Kite is near.")
end
"#;

pub fn fleet_file(path: &str) -> String {
    read(fleet(path))
}

/// The built-in fleet as a game, where Port sells the Tern and the Pulse Cannon, and Inn has that list but no shop.
pub fn with_shops() -> Home {
    let place = |name: &str, services: &str| {
        format!(
            "<spob name='{name}'><general><services>{services}</services></general><tech><item>All</item></tech></spob>"
        )
    };
    let home = with_game();
    home.write("game/tech/boats.xml", "<tech name='Boats'>\n <item>Tern</item>\n <item>Pulse Cannon</item>\n</tech>\n")
        .write("game/tech/all.xml", "<tech name='All'><item>Boats</item></tech>")
        .write("game/spob/port.xml", place("Port", "<shipyard/><outfits/>"))
        .write("game/spob/inn.xml", place("Inn", "<bar/>"))
        .write("game/ssys/sol.xml", "<ssys name='Sol'><spobs><spob>Port</spob><spob>Inn</spob></spobs></ssys>")
        .write("game/unidiff/war.xml", "<unidiff name='war'/>")
        .write("mod/plugin.toml", manifest(""));
    home
}

/// [`with_shops`], and in `mod` the Kite and its gun the Thorn, an heir, a bay, a list and a mission.
pub fn with_family() -> Home {
    let home = with_shops();
    let kite = fleet_file("ships/shakedown/petrel.xml").replace("Petrel", "Kite").replace("Pulse Cannon", "Thorn");
    let bay =
        fleet_file("outfits/shakedown/petrel_bay.xml").replace("Petrel Bay", "Hangar").replace(">Petrel<", ">Kite<");
    home.write(KITE, kite)
        .write(GUN, edited(&fleet_file("outfits/shakedown/pulse_cannon.xml"), "Pulse Cannon", "Thorn"))
        .write("mod/ships/red.xml", "<ship name='Red Kite' inherits='Kite'/>")
        .write("mod/outfits/hangar.xml", bay)
        .write("mod/tech/own.xml", "<tech name='Own'>\n <item>Kite</item>\n <item>Thorn</item>\n</tech>\n")
        .write(MISSION, PATROL);
    home
}

impl Home {
    /// Runs a command over `game`.
    pub fn over_game(&self, arguments: &[&str]) -> Run {
        self.run(&[arguments, &["--data", "game"]].concat())
    }

    /// Replaces the first `old` in the file at `path`.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        self.write(path, edited(&read(self.path(path)), old, new))
    }

    /// The findings with this `code` in `mod` over `game`, each as "severity file:line message".
    pub fn coded(&self, code: &str, more: &[&str]) -> Vec<String> {
        let all = self.over_game(&[&["check", "mod", "--json"], more].concat()).json();
        list(&all).iter().filter(|one| one["code"] == code).map(in_brief).collect()
    }
}

pub fn in_brief(finding: &Value) -> String {
    let [severity, file, message] = ["severity", "file", "message"].map(|key| finding[key].as_str().unwrap());
    format!("{severity} {}:{} {message}", file.replace('\\', "/"), finding["line"])
}
