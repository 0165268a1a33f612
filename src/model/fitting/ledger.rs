//! Works out a fitted ship's figures, noting each term as it is used.

use std::sync::OnceLock;

use super::{Figure, Figures, Fitted, Modifiers, Term, WeaponGroup, modifiers::Contribution};
use crate::{
    data::{
        naev::{Ammunition, Tracking},
        prelude::*,
    },
    model::flight::{Blow, Presence},
};

/// The least fraction of damage that a ship is taken to suffer, so that its effective health stays finite.
const LEAST_DAMAGE_TAKEN: f64 = 0.01;
/// The range of every ship's sensors in 0.8, in pixels.
const SENSOR_RANGE: f64 = 7500.0;
/// Each figure that is in doubt whenever another is, with that other.
const FOLLOWERS: [(Figure, Figure); 4] = [
    (Figure::Detection, Figure::Mass),
    (Figure::Signature, Figure::Mass),
    (Figure::Stealth, Figure::Mass),
    (Figure::FuelRegen, Figure::FuelMax),
];

impl Fitted {
    /// The figures with tanks and magazines full.
    pub fn figures(&self) -> Figures {
        let contributions = self.contributions();
        let mut figures = self.add_up(&contributions);
        figures.faults = self.faults(&figures);
        self.add_caveats(&mut figures, contributions);
        for (follower, leader) in FOLLOWERS {
            let is_new = |why: &&String| figures.has(follower) && !figures.caveats(follower).contains(why);
            let shared: Vec<String> = figures.caveats(leader).iter().filter(is_new).cloned().collect();
            figures.caveats[follower as usize].extend(shared);
        }
        figures
    }

    /// The figures that `contributions` give, without faults or caveats.
    pub(super) fn add_up(&self, contributions: &[Contribution]) -> Figures {
        let mut ledger = Ledger {
            fitted: self,
            figure: Figure::Mass,
            figures: Figures {
                values: [0.0; Figure::COUNT],
                terms: [const { Vec::new() }; Figure::COUNT],
                caveats: [const { Vec::new() }; Figure::COUNT],
                faults: Vec::new(),
                modifiers: Modifiers::stack(contributions, self.rules.stacking),
                rules: self.rules,
                unladen: [0.0; 3],
                drag: self.rules.drag,
                weapons: Vec::new(),
                barrage: OnceLock::new(),
                cargo: 0.0,
                core_mass: 0.0,
            },
            contributions,
        };
        ledger.capacities();
        ledger.mass();
        ledger.movement();
        ledger.health();
        ledger.visibility();
        ledger.prices();
        ledger.weapons();

        ledger.figures
    }
}

/// Builds one figure at a time, so that a value and its explanation cannot disagree.
struct Ledger<'a> {
    fitted: &'a Fitted,
    contributions: &'a [Contribution<'a>],
    figures: Figures,
    /// The figure that the arithmetic methods are now working on.
    figure: Figure,
}

impl Ledger<'_> {
    fn capacities(&mut self) {
        let crew = self.fitted.ship.number(Hull::Crew);
        let fitted = self.fitted;
        self.hull(Figure::CargoCapacity, Hull::Cargo).plus(Stat::Cargo).times(Stat::CargoMod).whole(f64::trunc);
        self.hull(Figure::Crew, Hull::Crew)
            .scaled(Stat::CrewRel, crew / 100.0)
            .times(Stat::CrewMod)
            .plus(Stat::Crew)
            .whole(f64::round);
        self.hull(Figure::FuelMax, Hull::Fuel).plus(Stat::Fuel).times(Stat::FuelMod).whole(f64::trunc);
        self.hull(Figure::FuelRegen, Hull::FuelRegen).plus(Stat::FuelRegen);
        self.hull(Figure::FuelConsumption, Hull::FuelConsumption).times(Stat::FuelUsageMod);
        let fuel = self.figures[Figure::FuelMax];
        let per_jump = self.figures[Figure::FuelConsumption];
        self.open(Figure::Jumps)
            .add(if per_jump > 0.0 { fuel / per_jump } else { 0.0 }, "fuel ÷ fuel per jump", None)
            .whole(f64::floor);
        self.open(Figure::JumpDelay)
            .add(fitted.rules.jump_time, "every ship", None)
            .times(Stat::JumpDelay)
            .whole(f64::trunc);
        self.hull(Figure::TimeMod, Hull::TimeMod).times(Stat::TimeMod);
        self.hull(Figure::CpuMax, Hull::Cpu).plus(Stat::CpuMax).times(Stat::CpuMod).whole(f64::floor);
        let cpu = self.figures[Figure::CpuMax];
        self.open(Figure::Cpu).add(cpu, "CPU", None).plus(Stat::Cpu);
        for (_, outfit) in fitted.places() {
            if let Some(cpu) = &outfit.cpu {
                self.add(fitted.rules.cpu_added(cpu.value), &outfit.name, Some(&cpu.at));
            }
        }
    }

    fn mass(&mut self) {
        let fitted = self.fitted;
        let rules = self.fitted.rules;
        let hull = fitted.ship.number(Hull::Mass);
        self.hull(Figure::Mass, Hull::Mass);
        if !rules.mass_mod_covers_outfits {
            self.times(Stat::MassMod);
        }
        for (_, outfit) in fitted.places() {
            self.add(outfit.mass(), &outfit.name, outfit.mass.as_ref().map(|mass| &mass.at));
        }
        for (weapon, outfit) in fitted.weapons() {
            let loaded = f64::from(weapon.capacity(&self.figures.modifiers, &rules));
            let (rounds, how) = match rules.ammunition {
                Ammunition::Extra => (loaded, "loaded"),
                Ammunition::Included => (loaded - weapon.amount, "more than usual"),
                Ammunition::Weightless => continue,
            };
            self.add(rounds * weapon.round.mass, &format!("{rounds} {how} in {}", *outfit.name), Some(&outfit.name.at));
        }
        self.plus(Stat::Mass).scaled(Stat::MassRel, hull / 100.0);
        if rules.mass_mod_covers_outfits {
            self.times(Stat::MassMod);
        }
        self.at_least(rules.least_mass * hull);
        let cargo = fitted.fit.cargo.min(self.figures[Figure::CargoCapacity]).max(0.0).trunc();
        let inertia = self.figures.modifiers[Stat::CargoInertia];
        self.add(cargo * inertia, &format!("{cargo} t of cargo × {} cargo_inertia", rounded(inertia, 4)), None);
        self.figures.cargo = cargo;
        self.figures.core_mass =
            hull + fitted.outfits().filter(|(slot, _)| slot.is_core()).map(|(_, core)| core.mass()).sum::<f64>();
    }

    fn movement(&mut self) {
        let rules = self.fitted.rules;
        self.open(Figure::EngineLimit).plus(Stat::EngineLimit).times(Stat::EngineLimitRel);
        let overload = rules.overload_factor(self.figures[Figure::Mass], self.figures[Figure::EngineLimit]);
        self.hull(Figure::Thrust, Hull::Accel).plus(Stat::Accel).times(Stat::AccelMod);
        self.hull(Figure::Turn, Hull::Turn).plus(Stat::Turn).times(Stat::TurnMod);
        self.hull(Figure::Speed, Hull::Speed).plus(Stat::Speed).times(Stat::SpeedMod);
        for (index, figure) in [Figure::Thrust, Figure::Turn, Figure::Speed].into_iter().enumerate() {
            self.figures.unladen[index] = self.figures[figure];
            self.open(figure).multiply(overload, "mass is over the engine's limit");
        }
        if rules.speed_mod_eases_drag && rules.drag > 0.0 {
            self.figures.drag = (rules.drag / self.figures.modifiers[Stat::SpeedMod].max(0.0)).min(Rules::MOST_DRAG);
        }
        let (speed, thrust, drag) = (self.figures[Figure::Speed], self.figures[Figure::Thrust], self.figures.drag);
        self.open(Figure::SpeedMax).add(speed, "speed", None);
        if drag > 0.0 {
            self.add(thrust / drag, &format!("thrust ÷ {} drag", rounded(drag, 4)), None);
        } else if thrust > 0.0 {
            *self.value() = f64::INFINITY;
            self.note("→ no limit".to_owned(), false, "`PHYSICS_SPEED_DAMP` is 0, so no drag holds it back", None);
        }
    }

    /// The distances from which plain sensors notice the ship, identify it and uncover it, in open space.
    fn visibility(&mut self) {
        let (rules, mass) = (self.fitted.rules, self.figures[Figure::Mass].max(0.0));
        let (signature, divides) = match rules.tracking {
            Tracking::Radar => return,
            Tracking::Evasion => {
                let plain = format!("{SENSOR_RANGE} × (0.3 + √mass ÷ 30)");
                self.open(Figure::Detection).add(SENSOR_RANGE * Presence::bulk(mass), &plain, None);
                let detection = *self.shown_by(&[Stat::EwHide], true).value();
                self.open(Figure::Signature).add(detection, "detection range", None);
                self.multiply(1.0 / 1.15, "a ship at rest is identified only this much nearer");
                return;
            }
            Tracking::SignatureDivided => (Stat::EwEvade, true),
            Tracking::Signature => (Stat::EwSignature, false),
        };
        let least = rules.least_stealth_range * self.figures.modifiers[Stat::EwStealthMin];
        for (figure, scale, own) in [
            (Figure::Detection, 350.0, Stat::EwDetected),
            (Figure::Signature, 262.5, signature),
            (Figure::Stealth, 87.5, Stat::EwStealth),
        ] {
            self.open(figure).add(scale * mass.powf(1.0 / 1.8), &format!("{scale} × mass^(1/1.8)"), None);
            self.shown_by(&[Stat::EwHide, own], divides);
            if (rules.floors_every_range || figure == Figure::Stealth) && *self.value() < least {
                self.note_sources(Stat::EwStealthMin, 1.0, percentage);
                self.at_least(least);
            }
        }
    }

    fn health(&mut self) {
        let rules = self.fitted.rules;
        self.hull(Figure::Armour, Hull::Armour).plus(Stat::Armour).times(Stat::ArmourMod).plus(Stat::ArmourFlat);
        for (figure, hull, amount, factor, flat) in [
            (Figure::Shield, Hull::Shield, Stat::Shield, Stat::ShieldMod, Stat::ShieldFlat),
            (Figure::Energy, Hull::Energy, Stat::Energy, Stat::EnergyMod, Stat::EnergyFlat),
        ] {
            self.hull(figure, hull).plus(amount).times(factor).floored(rules.floors_capacities).plus(flat);
        }
        for (figure, hull, amount, factor, drain) in [
            (Figure::ArmourRegen, Hull::ArmourRegen, Stat::ArmourRegen, Stat::ArmourRegenMod, Stat::ArmourRegenMalus),
            (Figure::ShieldRegen, Hull::ShieldRegen, Stat::ShieldRegen, Stat::ShieldRegenMod, Stat::ShieldRegenMalus),
            (Figure::EnergyRegen, Hull::EnergyRegen, Stat::EnergyRegen, Stat::EnergyRegenMod, Stat::EnergyRegenMalus),
        ] {
            self.hull(figure, hull).plus(amount).times(factor).floored(rules.floors_regeneration).scaled(drain, -1.0);
        }
        self.hull(Figure::Absorb, Hull::Absorb)
            .plus(Stat::Absorb)
            .multiply(0.01, "percent to a fraction")
            .at_least(rules.absorb_range.0)
            .at_most(rules.absorb_range.1);
        let [shield, armour, absorb] = [Figure::Shield, Figure::Armour, Figure::Absorb].map(|it| self.figures[it]);
        let taken = [
            (Blow::default().passes(absorb, rules.absorption), "what it absorbs of a shot with no penetration"),
            (self.figures.modifiers[Stat::DamageTaken], "damage_taken"),
        ];
        self.open(Figure::EffectiveHealth).add(shield.max(0.0), "shield", None).add(armour.max(0.0), "armour", None);
        for (share, why) in taken {
            self.multiply(share.max(LEAST_DAMAGE_TAKEN).recip(), why);
        }
    }

    fn prices(&mut self) {
        let fitted = self.fitted;
        self.hull(Figure::PriceHull, Hull::Price).hull(Figure::PriceStock, Hull::Price);
        for outfit in fitted.slots.iter().filter_map(|slot| slot.stock.as_ref()) {
            self.add(outfit.price, &outfit.name, Some(&outfit.name.at));
        }
        self.hull(Figure::PriceFitted, Hull::Price);
        for (_, outfit) in fitted.outfits() {
            self.add(outfit.price, &outfit.name, Some(&outfit.name.at));
        }
    }

    /// Adds the damage and energy of every weapon in steady fire, and the range of the longest.
    fn weapons(&mut self) {
        let groups = WeaponGroup::all(self.fitted, &self.figures.modifiers);
        for group in &groups {
            for (figure, rate) in group.rates() {
                self.open(figure).add(rate * group.count as f64, &group.label(), Some(&group.outfit.name.at));
            }
        }
        if let Some(WeaponGroup { outfit, rating, .. }) =
            groups.iter().max_by(|a, b| a.rating.range.total_cmp(&b.rating.range))
        {
            self.open(Figure::WeaponRange).add(rating.range, &outfit.name, Some(&outfit.name.at));
        }
        self.figures.weapons = groups;
    }

    /// Makes `figure` the one that later calls change.
    fn open(&mut self, figure: Figure) -> &mut Self {
        self.figure = figure;
        self
    }

    fn value(&mut self) -> &mut f64 {
        &mut self.figures.values[self.figure as usize]
    }

    fn note(&mut self, step: String, subtracts: bool, what: &str, at: Option<&Location>) {
        let term = Term { step, subtracts, what: what.to_owned(), at: at.cloned() };
        self.figures.terms[self.figure as usize].push(term);
    }

    /// Starts `figure` from one of the hull's own numbers.
    fn hull(&mut self, figure: Figure, number: Hull) -> &mut Self {
        let ship = &self.fitted.ship;
        let at = ship.numbers.get(&number).map(|found| &found.at);
        self.open(figure).add(ship.number(number), &format!("hull {}", number.name()), at)
    }

    fn add(&mut self, amount: f64, what: &str, at: Option<&Location>) -> &mut Self {
        if amount != 0.0 {
            *self.value() += amount;
            self.note(signed(amount, ""), amount < 0.0, what, at);
        }
        self
    }

    fn multiply(&mut self, factor: f64, what: &str) -> &mut Self {
        if factor != 1.0 {
            *self.value() *= factor;
            self.note(format!("× {}", rounded(factor, 4)), false, what, None);
        }
        self
    }

    /// Notes each source of `stat`, with its value times `scale` written by `step`.
    fn note_sources(&mut self, stat: Stat, scale: f64, step: fn(f64) -> String) {
        for term in self.contributions.iter().filter(|term| term.stat == stat && term.value != 0.0) {
            let (value, how) = (term.value * scale, if term.is_scripted { ", by script" } else { "" });
            self.note(step(value), value < 0.0, &format!("{}{how}", term.source), Some(term.at));
        }
    }

    fn plus(&mut self, stat: Stat) -> &mut Self {
        self.scaled(stat, 1.0)
    }

    /// Adds the total of `stat`, times `scale`.
    fn scaled(&mut self, stat: Stat, scale: f64) -> &mut Self {
        self.note_sources(stat, scale, |value| signed(value, ""));
        *self.value() += self.figures.modifiers[stat] * scale;
        self
    }

    /// Multiplies by the stacked factor of `stat`.
    fn times(&mut self, stat: Stat) -> &mut Self {
        self.note_sources(stat, 1.0, percentage);
        let name = stat.name_in(self.fitted.rules.era).unwrap_or("these percentages");
        self.multiply(self.figures.modifiers[stat], &format!("{name}, stacked"))
    }

    /// Multiplies a range by the factors of `stats`, or divides it by them in an era where they say how well a ship
    /// hides.
    fn shown_by(&mut self, stats: &[Stat], divides: bool) -> &mut Self {
        stats.iter().for_each(|&stat| self.note_sources(stat, 1.0, percentage));
        let factor: f64 = stats.iter().map(|&stat| self.figures.modifiers[stat]).product();
        let names = stats.iter().filter(|&&stat| self.figures.modifiers[stat] != 1.0);
        let names = names.map(|stat| stat.name_in(self.fitted.rules.era).unwrap_or("these percentages"));
        let names = Vec::from_iter(names).join(" and ");
        match divides {
            true => self.multiply(factor.max(1e-6).recip(), &format!("1 ÷ {names}, stacked")),
            false => self.multiply(factor, &format!("{names}, stacked")),
        }
    }

    fn replace(&mut self, value: f64, what: &str) -> &mut Self {
        if value != *self.value() {
            *self.value() = value;
            self.note(format!("→ {}", rounded(value, 4)), false, what, None);
        }
        self
    }

    fn whole(&mut self, round: fn(f64) -> f64) -> &mut Self {
        let value = round(*self.value());
        self.replace(value, "in whole numbers")
    }

    fn at_least(&mut self, least: f64) -> &mut Self {
        let value = self.value().max(least);
        self.replace(value, "the least it can be")
    }

    fn at_most(&mut self, most: f64) -> &mut Self {
        let value = self.value().min(most);
        self.replace(value, "the most it can be")
    }

    fn floored(&mut self, applies: bool) -> &mut Self {
        if applies { self.at_least(0.0) } else { self }
    }
}

fn percentage(value: f64) -> String {
    format!("({})", signed(value, "%"))
}

fn signed(value: f64, unit: &str) -> String {
    format!("{} {}{unit}", if value < 0.0 { '−' } else { '+' }, rounded(value.abs(), 4))
}
