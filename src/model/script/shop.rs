//! The text that a script's `descextra` adds to a ship or an outfit in the shop.

use super::{
    Scripts,
    call::{self, Argument},
    handles::{ShipRef, SlotRef},
    load,
    prelude::*,
};

/// The game cuts a longer text at this many bytes.
const LONGEST: usize = 4096;

impl Fitted {
    /// What the shop says of `outfit` after its figures, or with `None` of the ship, to a player who flies this ship.
    /// A script's text takes the place of the XML's.
    pub fn shop_text(&self, outfit: Option<&Arc<Outfit>>) -> Option<String> {
        let (owner, written) = match outfit {
            Some(outfit) => (Owner::Outfit(outfit.clone()), outfit.desc_extra.as_deref()),
            None => (Owner::Ship(self.ship.clone()), self.ship.info.desc_extra.as_deref().map(String::as_str)),
        };
        let by_script = || {
            let (mut scripts, id) = (Scripts::default(), PilotId(0));
            let (_, pilot) = scripts.start_alone(self.clone());
            scripts.lend([(id, pilot)].into(), 0.0);
            scripts.shop_text(&owner, id, Buyer::Pilot)
        };
        let text = owner.script().and_then(|_| by_script()).or(written.map(str::to_owned))?;
        Some(without_colours(&text)).filter(|text| !text.is_empty())
    }
}

/// Whom the game asks a script for its text for.
#[derive(Clone, Copy)]
enum Buyer {
    Nobody,
    Pilot,
    /// A pilot who has the outfit in this place.
    Carrier(Place),
}

impl Scripts {
    /// Asks for the text in each way that the game does, of a script that pilot `id` has in `place`.
    pub(super) fn shop_texts(&self, owner: &Owner, id: PilotId, place: Place) {
        for buyer in [Buyer::Nobody, Buyer::Pilot, Buyer::Carrier(place)] {
            self.shop_text(owner, id, buyer);
        }
    }

    /// `None` if the script has no `descextra`. One that fails gives an empty text, as in the game.
    fn shop_text(&self, owner: &Owner, id: PilotId, buyer: Buyer) -> Option<String> {
        let lua = &self.lua;
        let script = load::script_of(lua, owner, &*fitted(lua, id).ok()?)?;
        let subject = match owner {
            Owner::Outfit(outfit) => Argument::Outfit(outfit.clone()),
            Owner::Ship(ship) => Argument::Any(ShipRef(ship.clone()).into_lua(lua).ok()?),
            Owner::Effect(_) | Owner::Routine(_) => return None,
        };
        let (pilot, place, arguments) = match buyer {
            Buyer::Nobody => (None, None, vec![Argument::Any(Value::Nil), subject]),
            Buyer::Pilot => (Some(id), None, vec![subject]),
            Buyer::Carrier(Place::Hull) => (Some(id), Some(Place::Hull), vec![subject]),
            Buyer::Carrier(place) => {
                (Some(id), Some(place), vec![subject, Argument::Any(SlotRef { pilot: id, place }.into_lua(lua).ok()?)])
            }
        };
        let text =
            lua.coerce_string(call::hook(lua, Caller { script, pilot, place }, Hook::Describe, arguments)?).ok()?;
        let bytes = text.as_ref().map_or(Vec::new(), |text| text.as_bytes().iter().copied().take(LONGEST).collect());
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// `text` without the game's colour codes, each a `#` and one character. `##` stands for a `#`.
fn without_colours(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        if character != '#' || characters.next() == Some('#') {
            plain.push(character);
        }
    }
    plain.trim().to_owned()
}
