//! Values that are wrong only beside another, or for one type of outfit.

use std::collections::HashSet;

use super::{Form, spelling};
use crate::{
    base::{
        diagnostic::{At, Code, Diagnostic, Location, Severity, quoted, rounded},
        limits,
        xml::{Node, number},
    },
    data::naev::{Era, Types},
};

impl Form<'_, '_> {
    pub(super) fn relations(&mut self) {
        if self.root.element.is("ship") {
            self.ship();
        } else if self.root.element.is("outfit") {
            self.outfit();
            self.weapon();
        }
    }

    /// The number in the element `name` of the root's child `group`.
    pub(super) fn figure(&self, group: &str, name: &str) -> Option<At<f64>> {
        self.root.child(group)?.child(name).map(|node| read(node.text()))
    }

    fn warn(&mut self, at: &Location, message: impl Into<String>, advice: &str) {
        self.add(Diagnostic::new(Code::Mismatch, at, message).advise(advice));
    }

    /// An heir may take either from its parent.
    fn condition_and_words(&mut self, holder: Node) {
        let (at, message) = match (holder.child("cond"), holder.child("condstr")) {
            (Some(cond), None) => (cond.text().at, "`cond` has no `condstr` to explain it to the player"),
            (None, Some(words)) => (words.text().at, "`condstr` explains a `cond` that is not there"),
            _ => return,
        };
        if self.root.attribute("inherits").is_none() {
            self.add(Diagnostic::new(Code::Missing, &at, message));
        }
    }

    fn ship(&mut self) {
        let root = self.root;
        self.condition_and_words(root);
        let origin = &self.document.source.origin;
        if let Some((_, name)) = origin.path.strip_prefix("ships/").and_then(|path| path.rsplit_once('/'))
            && self.scope.era <= Era::Naikari
            && !self.report.catalogue.layers.is_of_fleet(origin)
        {
            spelling::unread_file(self.report, &root.at_name(), &origin.path, &quoted(&format!("ships/{name}")));
        }
        let rates = limits::TIME_RATE;
        let time_mod = root.child("time_mod").map(|node| read(node.text()));
        if let Some(rate) = time_mod.filter(|rate| rate.value > 0.0 && !rates.contains(&rate.value)) {
            let message = format!("`time_mod` is {}, and must be from {} to {}", *rate, rates.start(), rates.end());
            self.add(Diagnostic::new(Code::OverLimit, &rate.at, message));
        }
        if let Some(absorb) = self.figure("health", "absorb").filter(|by| **by > 100.0 && self.scope.era < Era::V0_14) {
            self.add(Diagnostic::new(
                Code::OutOfRange,
                &absorb.at,
                format!("`absorb` is {}, and must be a percentage", *absorb),
            ));
        }
        if let Some(size) = root.child("gfx").and_then(|gfx| gfx.attribute("size")).map(read)
            && *size > limits::MODEL_SIZE
        {
            self.add(Diagnostic::new(
                Code::OverLimit,
                &size.at,
                format!("`size` is more than {} pixels", limits::MODEL_SIZE),
            ));
        }
        let mut seen = HashSet::new();
        let names =
            root.child("slots").into_iter().flat_map(Node::children).filter_map(|slot| slot.some_attribute("name"));
        for name in names.filter(|name| !seen.insert(name.value.clone())) {
            let message = format!("two slots are named {}", quoted(&name));
            self.add(Diagnostic::new(Code::Repeated, &name.at, message).advise("rename one"));
        }
    }

    fn outfit(&mut self) {
        let kind = self.scope.outfit_type;
        let (Some(general), Some(specific)) = (self.root.child("general"), self.root.child("specific")) else { return };
        self.condition_and_words(general);
        if general.element.span.start > specific.element.span.start {
            let advice = "move it up, since the game judges the outfit on reaching `<specific>`";
            self.warn(&general.at_name(), "`<general>` comes after `<specific>`", advice);
        }
        for (name, lacking) in
            [("cpu", Types::WEIGHTLESS.and(Types::AMMO).and(Types::FIGHTER)), ("mass", Types::WEIGHTLESS)]
        {
            if let Some(given) = self.figure("general", name).filter(|given| **given != 0.0 && kind.is_among(lacking)) {
                self.warn(&given.at, format!("an outfit that is never fitted can have no `{name}`"), "remove it");
            }
        }
        // Cores give CPU, and so may an outfit that is made to.
        let is_consumer = kind.is_among(Types::FITTED) && kind != Types::MODIFICATION;
        let rules = self.scope.era.rules();
        let adds_cpu = |cpu: &At<f64>| rules.cpu_added(**cpu) > 0.0 && kind.is_among(Types::FITTED);
        if let Some(cpu) = self.figure("general", "cpu").filter(adds_cpu) {
            let finding =
                Diagnostic::new(Code::WrongSign, &cpu.at, format!("this outfit adds {} CPU, and uses none", cpu.abs()))
                    .help(format!("write `{}` for what it uses; the stat `cpu_max` is the way to add some", -*cpu));
            self.add(if is_consumer || general.child("slot").is_none_or(|slot| slot.attribute("prop").is_none()) {
                finding
            } else {
                finding.graded(Severity::Note)
            });
        }
        if let Some(inline) = specific.child("lua_inline").filter(|_| specific.child("lua").is_some()) {
            self.warn(&inline.at_name(), "the game runs only the file that `<lua>` names", "keep one of the two");
        }
        for name in ["thrust", "accel", "speed"].into_iter().filter(|_| kind == Types::AFTERBURNER) {
            if let Some(gain) = self.figure("specific", name).filter(|gain| **gain == 0.0) {
                self.add(Diagnostic::new(
                    Code::Missing,
                    &gain.at,
                    format!("`{name}` is 0, which the game counts as missing"),
                ));
            }
        }
        let path = &self.document.source.origin.path;
        let is_among_maps = path.strip_prefix("outfits/maps/").is_some_and(|name| !name.contains('/'));
        if kind == Types::MAP && self.scope.era <= Era::V0_9 && !is_among_maps {
            let message = format!("{} fills in only the maps that lie in `outfits/maps/`", self.scope.era.game());
            self.warn(&specific.at_name(), message, "move the file there");
        }
    }

    fn weapon(&mut self) {
        let (era, kind) = (self.scope.era, self.scope.outfit_type);
        let Some(specific) = self.root.child("specific") else { return };
        let figure = |name| specific.child(name).map(|node| read(node.text()));
        let value = |name| figure(name).map_or(0.0, |given| given.value);
        let least_delay = specific.child("delay").and_then(|delay| delay.attribute("min")).map(read);
        for (given, name, bound) in [
            (figure("falloff"), "falloff", "range"),
            (least_delay, "min", "delay"),
            (figure("iflockon"), "iflockon", "duration"),
        ] {
            if let Some(given) = given.filter(|given| value(bound) > 0.0 && **given > value(bound)) {
                let message = format!("`{name}` is {}, which is more than the `{bound}` of {}", *given, value(bound));
                self.warn(&given.at, message, "lower it");
            }
        }
        let each = value("ammo_mass") + value("ship_mass");
        let load = value("amount").trunc() * each;
        let includes_load = (Era::V0_11..=Era::V0_13).contains(&era) && kind.is_among(Types::LAUNCHER.and(Types::BAY));
        let is_template = self.root.child("general").is_some_and(|general| general.child("template").is_some());
        let mass = self.figure("general", "mass").unwrap_or(At { value: 0.0, at: specific.at_name() });
        if includes_load && !is_template && *mass < load - 1e-6 {
            let message =
                format!("`mass` is {} t, which is less than the {} t that it carries", *mass, rounded(load, 3));
            self.warn(&mass.at, message, "from 0.11 `mass` is the loaded mass, so add the load to it");
        }
        let motor = if era >= Era::V0_11 { "accel" } else { "thrust" };
        let gain = value(motor);
        if kind.is_among(Types::LAUNCHER) && era >= Era::V0_10 {
            let is_guided = specific.child("ai").is_some_and(|ai| ["seek", "smart"].contains(&ai.text().as_str()));
            if let Some(brake) = self.figure("specific", motor).filter(|gain| **gain < 0.0 && !is_guided) {
                let message = format!("{} slows only a guided round, so this one keeps its speed", era.game());
                self.warn(&brake.at, message, "remove it, or give the round an `<ai>` that seeks");
            }
            let fires = self.root.child("general").is_none_or(|general| general.child("shoot_dry").is_none());
            if fires && value("speed") == 0.0 && gain == 0.0 {
                let message = "this launcher has neither `<speed>` nor acceleration, so its rounds stand still";
                self.add(Diagnostic::new(Code::Missing, &specific.at_name(), message));
            } else if fires && value("speed") == 0.0 && value("speed_max") == 0.0 {
                self.add(Diagnostic::new(Code::Missing, &specific.at_name(), "this launcher has no `<speed_max>`"));
            }
        }
        if era >= Era::V0_14 && kind.is_among(Types::BOLT.and(Types::LAUNCHER)) {
            for (one, other) in [("range", "duration"), ("falloff", "duration_falloff")] {
                if let Some(second) = specific.child(other).filter(|_| specific.child(one).is_some()) {
                    self.warn(&second.at_name(), format!("`<{one}>` and `<{other}>` say the same thing"), "keep one");
                }
            }
            if value("range") + value("duration") == 0.0 {
                let message = "this weapon has neither `<range>` nor `<duration>`";
                self.add(Diagnostic::new(Code::Missing, &specific.at_name(), message));
            }
        }
    }
}

/// The number that the game reads. Anything wrong with how it is written has been reported already.
fn read(text: At<String>) -> At<f64> {
    At { value: number::read(&text, false, &text.at).0, at: text.at }
}
