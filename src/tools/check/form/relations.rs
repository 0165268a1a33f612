//! Finds values that are wrong only beside another value, or only for one type of outfit.

use super::{SchemaCheck, wrong_era};
use crate::{
    data::naev::{Ammunition, Entry},
    tools::prelude::*,
};

impl SchemaCheck<'_, '_> {
    pub(super) fn relations(&mut self) {
        let root = self.root;
        match (root.field.name, root.node) {
            ("ship", Some(ship)) => self.ship(&ship.at_name()),
            ("outfit", _) => {
                let Some(specific) = root.get("specific").node else { return };
                self.outfit(&specific.at_name());
                self.weapon(&specific.at_name());
            }
            _ => {}
        }
    }

    fn conflict(&mut self, at: &Location, message: impl Into<String>, advice: &str) {
        self.add(Diagnostic::new(Code::Mismatch, at, message).help(advice));
    }

    /// Requires that `holder` has both a `cond` and the `condstr` that explains it, or neither.
    fn condition_and_words(&mut self, holder: Entry) {
        match (holder.get("cond").text(), holder.get("condstr").text()) {
            (Some(cond), None) => {
                self.flag(Code::Missing, &cond.at, "`cond` has no `condstr` to explain it to the player")
            }
            (None, Some(words)) => self.flag(Code::Missing, &words.at, "`condstr` explains a `cond` that is not there"),
            _ => {}
        }
    }

    fn ship(&mut self, at_ship: &Location) {
        let (root, era, origin) = (self.root, self.scope.era, &self.document.source.origin);
        // A ship that inherits may take either of the two from its parent.
        if !root.get("@inherits").is_written() {
            self.condition_and_words(root);
        }
        // These games do not look in the subfolders of `ships/`.
        if let Some((_, name)) = origin.path.strip_prefix("ships/").and_then(|path| path.rsplit_once('/'))
            && era <= Era::Naikari
            && !self.report.catalogue.layers.is_of_fleet(origin)
        {
            wrong_era::unread_file(self.report, at_ship, &origin.path, &quoted(&format!("ships/{name}")));
        }

        let (number, rates) = (|path| root.get(path).written_number(), limits::TIME_RATE);
        if let Some(rate) = number("time_mod").filter(|rate| rate.value > 0.0 && !rates.contains(&rate.value)) {
            let message = format!("`time_mod` is {}, and must be from {} to {}", *rate, rates.start(), rates.end());
            self.flag(Code::OverLimit, &rate.at, message);
        }
        if let Some(absorb) = number("health/absorb").filter(|absorb| **absorb > 100.0 && era < Era::V0_14) {
            self.flag(Code::OutOfRange, &absorb.at, format!("`absorb` is {}, and must be a percentage", *absorb));
        }
        if let Some(size) = number("gfx/@size").filter(|size| **size > limits::MODEL_SIZE) {
            self.flag(Code::OverLimit, &size.at, format!("`size` is more than {} pixels", limits::MODEL_SIZE));
        }

        let mut seen = HashSet::new();
        let names = root.get("slots").children().filter_map(|slot| slot.node?.some_attribute("name"));
        for name in names.filter(|name| !seen.insert(name.value.clone())) {
            let message = format!("two slots are named {}", quoted(&name));
            self.add(Diagnostic::new(Code::Repeated, &name.at, message).help("rename one"));
        }
    }

    fn outfit(&mut self, at_specific: &Location) {
        let (era, kind) = (self.scope.era, self.scope.outfit_type);
        let (general, specific) = (self.root.get("general"), self.root.get("specific"));
        let Some(at_general) = general.node.map(|node| node.at_name()) else { return };
        self.condition_and_words(general);
        if at_general.span.start > at_specific.span.start {
            let advice = "move it up, since the game judges the outfit on reaching `<specific>`";
            self.conflict(&at_general, "`<general>` comes after `<specific>`", advice);
        }

        for (name, lacking) in [("cpu", Types::ALL.but(Types::FITTED)), ("mass", Types::WEIGHTLESS)] {
            if let Some(given) = general.get(name).written_number().filter(|it| **it != 0.0 && kind.is_among(lacking)) {
                self.conflict(&given.at, format!("an outfit that is never fitted can have no `{name}`"), "remove it");
            }
        }
        let adds_cpu = |cpu: &At<f64>| era.rules().cpu_added(**cpu) > 0.0 && kind.is_among(Types::FITTED);
        if let Some(cpu) = general.get("cpu").written_number().filter(adds_cpu) {
            let message = format!("this outfit adds {} CPU, and uses none", cpu.abs());
            let advice = format!("write `{}` for what it uses; the stat `cpu_max` is the way to add some", -*cpu);
            let finding = Diagnostic::new(Code::WrongSign, &cpu.at, message).help(advice);
            // A modification for a slot with a property may be a core, which is meant to give CPU.
            let may_be_core = kind == Types::MODIFICATION && general.get("slot/@prop").is_written();
            self.add(if may_be_core { finding.graded(Severity::Note) } else { finding });
        }

        if let Some(inline) = specific.get("lua_inline").node.filter(|_| specific.get("lua").is_written()) {
            self.conflict(&inline.at_name(), "the game runs only the file that `<lua>` names", "keep one of the two");
        }
        for gain in specific.children().filter(|child| matches!(child.field.name, "thrust" | "accel" | "speed")) {
            if let Some(zero) = gain.written_number().filter(|gain| **gain == 0.0 && kind == Types::AFTERBURNER) {
                let message = format!("`{}` is 0, which the game counts as missing", gain.field.name);
                self.flag(Code::Missing, &zero.at, message);
            }
        }
        let path = &self.document.source.origin.path;
        let is_among_maps = path.strip_prefix("outfits/maps/").is_some_and(|name| !name.contains('/'));
        if kind == Types::MAP && era <= Era::V0_9 && !is_among_maps {
            let message = format!("{} fills in only the maps that lie in `outfits/maps/`", era.game());
            self.conflict(at_specific, message, "move the file there");
        }
    }

    fn weapon(&mut self, at_specific: &Location) {
        let (era, kind) = (self.scope.era, self.scope.outfit_type);
        let (general, specific) = (self.root.get("general"), self.root.get("specific"));
        let value = |name| specific.get(name).number();
        let least_delay = kind.is_among(Types::BEAM).then_some(("delay/@min", "delay"));
        for (path, bound) in [("falloff", "range"), ("iflockon", "duration")].into_iter().chain(least_delay) {
            let (entry, most) = (specific.get(path), value(bound));
            if let Some(given) = entry.written_number().filter(|given| most > 0.0 && **given > most) {
                let name = entry.field.bare_name();
                let message = format!("`{name}` is {}, which is more than the `{bound}` of {most}", *given);
                self.conflict(&given.at, message, "lower it");
            }
        }

        let load = value("amount") * (value("ammo_mass") + value("ship_mass"));
        let includes_load =
            era.rules().ammunition == Ammunition::Included && kind.is_among(Types::LAUNCHER.and(Types::BAY));
        let mass = general.get("mass").written_number().unwrap_or(At { value: 0.0, at: at_specific.clone() });
        if includes_load && !general.get("template").is_written() && *mass < load - 1e-6 {
            let message =
                format!("`mass` is {} t, which is less than the {} t that it carries", *mass, rounded(load, 3));
            self.conflict(&mass.at, message, "from 0.11 `mass` is the loaded mass, so add the load to it");
        }

        if kind.is_among(Types::LAUNCHER) && !era.reads("outfit/specific/ammo") {
            let is_motor = |it: &Entry| matches!(it.field.name, "accel" | "thrust") && it.field.eras.contains(era);
            let motor = specific.children().filter(is_motor).last().and_then(Entry::written_number);
            let is_guided = matches!(specific.get("ai").string().as_deref(), Some("seek" | "smart"));
            if let Some(brake) = motor.as_ref().filter(|gain| ***gain < 0.0 && !is_guided) {
                let message = format!("{} slows only a guided round, so this one keeps its speed", era.game());
                self.conflict(&brake.at, message, "remove it, or give the round an `<ai>` that seeks");
            }
            let starts_at_rest = value("speed") == 0.0 && !general.get("shoot_dry").is_written();
            if starts_at_rest && motor.is_none_or(|gain| *gain == 0.0) {
                let message = "this launcher has neither `<speed>` nor acceleration, so its rounds stand still";
                self.flag(Code::Missing, at_specific, message);
            } else if starts_at_rest && value("speed_max") == 0.0 {
                self.flag(Code::Missing, at_specific, "this launcher has no `<speed_max>`");
            }
        }
        if era >= Era::V0_14 && kind.is_among(Types::BOLT.and(Types::LAUNCHER)) {
            for (one, other) in [("range", "duration"), ("falloff", "duration_falloff")] {
                if let Some(second) = specific.get(other).node.filter(|_| specific.get(one).is_written()) {
                    let message = format!("`<{one}>` and `<{other}>` say the same thing");
                    self.conflict(&second.at_name(), message, "keep one");
                }
            }
            if value("range") + value("duration") == 0.0 {
                self.flag(Code::Missing, at_specific, "this weapon has neither `<range>` nor `<duration>`");
            }
        }
    }
}
