//! A vehicle under a rule table: its points, its capacity, and what is illegal about it.

use super::total;
use crate::{
    base::diagnostic::unknown_value,
    data::{
        dirtside::{Fitting, Graded, Mobility, RuleTable, Vehicle, WeaponRule},
        prelude::*,
    },
};

/// One item in a vehicle's cost, in points and in capacity used.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub what: String,
    pub points: f64,
    pub capacity: f64,
}

/// One of a vehicle's weapons, with what the rule table says of it.
#[derive(Clone, Debug)]
pub(crate) struct Armament {
    /// The rule table's name for the weapon, such as `MDC`.
    pub kind: String,
    /// As in `MDC/4` or `GMS/L basic`.
    pub title: String,
    pub class: f64,
    pub number: f64,
    pub turret: bool,
    /// The end of each range band, in inches.
    pub ranges: Vec<f64>,
    /// The die that a guided weapon rolls by its own quality, in place of the vehicle's fire control.
    pub(super) own_die: Option<f64>,
    pub(super) rule: WeaponRule,
}

/// A costed vehicle. An illegal design is costed as far as possible, and its faults are in `findings`.
#[derive(Debug)]
pub(crate) struct Appraisal {
    pub vehicle: Arc<Vehicle>,
    pub(super) table: Arc<RuleTable>,
    pub lines: Vec<Line>,
    pub mobility: Mobility,
    pub(super) power: String,
    /// The quality of the fire control and the size of its die. `ecm` is the same for the ECM.
    pub(super) firecon: (String, f64),
    pub(super) ecm: (String, f64),
    pub weapons: Vec<Armament>,
    pub(super) items: Vec<String>,
    pub findings: Vec<Diagnostic>,
}

impl Appraisal {
    pub fn of(vehicle: &Arc<Vehicle>, table: &Arc<RuleTable>) -> Self {
        let mut appraisal = Self {
            vehicle: vehicle.clone(),
            table: table.clone(),
            lines: Vec::new(),
            mobility: Mobility::default(),
            power: String::new(),
            firecon: Default::default(),
            ecm: Default::default(),
            weapons: Vec::new(),
            items: Vec::new(),
            findings: Vec::new(),
        };
        appraisal.cost_hull(vehicle, table);
        for weapon in &vehicle.weapons {
            appraisal.cost_weapon(weapon, table);
        }
        appraisal.cost_systems(vehicle, table);
        for item in &vehicle.items {
            appraisal.cost_item(item, table);
        }
        appraisal.validate(vehicle, table);
        appraisal
    }

    /// Whether `finding` says only that a design breaks a rule. Such a design still has a true cost.
    pub fn is_only_illegal(finding: &Diagnostic) -> bool {
        matches!(
            finding.code,
            Code::OverCapacity | Code::ExceedsSize | Code::ArmourSpecials | Code::WeaponClass | Code::Oversize
        )
    }

    pub fn points(&self) -> f64 {
        total(self.lines.iter().map(|line| line.points))
    }

    pub fn capacity(&self) -> f64 {
        self.table.hull.capacity_per_size * *self.vehicle.size
    }

    pub fn capacity_used(&self) -> f64 {
        total(self.lines.iter().map(|line| line.capacity))
    }

    /// Such as "12 of 20, 8 free".
    pub fn capacity_in_words(&self) -> String {
        let (used, capacity) = (self.capacity_used(), self.capacity());
        format!("{used} of {capacity}, {} {}", (capacity - used).abs(), if used > capacity { "over" } else { "free" })
    }

    fn cost_hull(&mut self, vehicle: &Vehicle, table: &RuleTable) {
        let rules = &table.hull;
        let size = *vehicle.size;
        let front = *vehicle.front;
        let armour = if vehicle.specials.is_empty() { rules.armour_percent } else { rules.special_armour_percent };
        let base = (rules.points_per_size * size * (100.0 + front * armour) / 100.0).round();
        self.charge(format!("Size {size} hull, armour {front}"), base, 0.0);
        let power = vehicle.power.as_ref().and_then(|name| Some(self.look_up(&table.power, name, "power plant")?.1));
        let mobility = vehicle.mobility.as_ref().and_then(|name| self.look_up(&table.mobility, name, "mobility type"));
        self.mobility = mobility.map(|(_, mobility)| mobility.clone()).unwrap_or_default();
        self.power = power.map(|power| power.label.clone()).unwrap_or_default();
        let percent = self.mobility.percent + power.map_or(0.0, |power| power.percent);
        let drive = format!("{}, {}", self.mobility.label, self.power.to_lowercase());
        self.charge(drive, (base * percent / 100.0).round(), 0.0);
        self.charge(format!("Stealth {}", *vehicle.stealth), rules.stealth_points * size * *vehicle.stealth, 0.0);
    }

    fn cost_weapon(&mut self, weapon: &Fitting, table: &RuleTable) {
        let Some((kind, rule)) = self.look_up(&table.weapons, &weapon.name, "weapon") else { return };
        let quality = self.quality(weapon, &rule.points);
        let class = weapon.class.as_ref().filter(|_| !rule.ranges.is_empty()).map_or(0.0, |class| class.value);
        let ranges = rule.ranges.get(&class.to_string()).cloned();
        if let (None, Some((first, _)), Some((last, _))) =
            (&ranges, rule.ranges.first_key_value(), rule.ranges.last_key_value())
        {
            let (at, fault) = weapon.class.as_ref().map_or((&weapon.name.at, "needs a class".to_owned()), |class| {
                (&class.at, format!("has no class {}", class.value))
            });
            let help = format!("use a class from {first} to {last}");
            self.report(Code::WeaponClass, at, format!("{kind} {fault}"), help);
        }
        let earlier: f64 =
            self.weapons.iter().filter(|earlier| earlier.kind == kind).map(|earlier| earlier.number).sum();
        let paid = (weapon.number - (rule.free - earlier).max(0.0)).max(0.0);
        let title = match &quality {
            Some(quality) => format!("{kind} {quality}"),
            None if class > 0.0 => format!("{kind}/{class}"),
            None => kind.to_owned(),
        };
        let capacity = rule.capacity.unwrap_or(table.hull.capacity_per_gun_class * class);
        self.charge(
            format!("{paid} × {title}, {}", rule.label.to_lowercase()),
            rule.points.at(quality.as_deref()) * class.max(1.0) * paid,
            capacity * paid,
        );
        self.weapons.push(Armament {
            kind: kind.to_owned(),
            title,
            class,
            number: weapon.number,
            turret: weapon.turret,
            ranges: ranges.or(rule.range.map(|range| vec![range])).unwrap_or_default(),
            own_die: quality.and_then(|quality| table.firecon.get(&quality)).map(|grade| grade.die),
            rule: rule.clone(),
        });
    }

    fn cost_systems(&mut self, vehicle: &Vehicle, table: &RuleTable) {
        let largest = |class: f64, weapon: &Armament| class.max(weapon.class);
        let largest_gun = self.weapons.iter().fold(0.0, largest);
        self.charge("Turret".to_owned(), 0.0, self.weapons.iter().filter(|weapon| weapon.turret).fold(0.0, largest));
        let systems =
            [(&vehicle.firecon, &table.firecon, "Fire control", largest_gun), (&vehicle.ecm, &table.ecm, "ECM", 1.0)];
        [self.firecon, self.ecm] = systems.map(|(given, grades, label, factor)| {
            let found = given.as_ref().and_then(|quality| self.look_up(grades, quality, "quality"));
            let (quality, grade) = found.unwrap_or(("none", &grades["none"]));
            self.charge(format!("{label}, {quality}"), grade.points * factor, 0.0);
            (quality.to_owned(), grade.die)
        });
    }

    fn cost_item(&mut self, item: &Fitting, table: &RuleTable) {
        let Some((_, rule)) = self.look_up(&table.items, &item.name, "item") else { return };
        let quality = self.quality(item, &rule.points);
        let number = if item.number == 1.0 { String::new() } else { format!("{} × ", item.number) };
        let grade = quality.as_ref().map(|quality| format!(", {quality}")).unwrap_or_default();
        let what = format!("{number}{}{grade}", rule.label);
        let points = rule.points.at(quality.as_deref()) * if rule.per_size { *self.vehicle.size } else { 1.0 };
        self.charge(what.clone(), points * item.number, rule.capacity.at(quality.as_deref()) * item.number);
        self.items.push(what);
    }

    fn validate(&mut self, vehicle: &Vehicle, table: &RuleTable) {
        let size = &vehicle.size;
        let largest = table.hull.largest_size;
        if **size > largest {
            let help = format!("ordinary vehicles are size 1 to {largest}");
            self.report(Code::Oversize, &size.at, format!("size {} is oversize", **size), help);
        } else if **size < 1.0 {
            // Every other limit follows from the size.
            return self.report(Code::OutOfRange, &size.at, "the size must be at least 1".to_owned(), None);
        }
        let thickest = if *vehicle.side > *vehicle.front { &vehicle.side } else { &vehicle.front };
        for (level, what) in [(&vehicle.stealth, "stealth"), (thickest, "armour")] {
            if **level > **size {
                let message = format!("{what} {} is more than size {}", **level, **size);
                self.report(Code::ExceedsSize, &level.at, message, None);
            }
        }
        if let Some(second) = vehicle.specials.iter().find(|special| special.value != vehicle.specials[0].value) {
            let message = "this armour is both reactive and ablative".to_owned();
            self.report(Code::ArmourSpecials, &second.at, message, "keep one".to_owned());
        }
        let used = self.capacity_used();
        let capacity = self.capacity();
        if used > capacity {
            let message = format!("{} uses {used} of {capacity} capacity", quoted(&vehicle.name));
            let help = format!("free {}, or use a larger hull", used - capacity);
            self.report(Code::OverCapacity, &size.at, message, help);
        }
    }

    /// The quality of `fitting`, if its `points` depend on one. A missing or unknown quality is reported.
    fn quality(&mut self, fitting: &Fitting, points: &Graded) -> Option<String> {
        let Graded::ByQuality(grades) = points else { return None };
        let Some(quality) = &fitting.quality else {
            let advice = "add `quality=\"basic\"`, `\"enhanced\"` or `\"superior\"`".to_owned();
            let message = format!("{} needs a quality", quoted(&fitting.name));
            self.report(Code::MissingQuality, &fitting.name.at, message, advice);
            return None;
        };
        self.look_up(grades, quality, "quality").map(|(quality, _)| quality.to_owned())
    }

    /// The entry for `name` in `table`, in any letter case. An unknown name is reported.
    fn look_up<'t, T>(
        &mut self,
        table: &'t BTreeMap<String, T>,
        name: &At<String>,
        what: &str,
    ) -> Option<(&'t str, &'t T)> {
        let found = table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        if found.is_none() {
            self.findings.push(unknown_value(name, what, table.keys().map(String::as_str).collect()));
        }
        found.map(|(name, rule)| (name.as_str(), rule))
    }

    fn charge(&mut self, what: String, points: f64, capacity: f64) {
        if points > 0.0 || capacity > 0.0 {
            self.lines.push(Line { what, points, capacity });
        }
    }

    fn report(&mut self, code: Code, at: &Location, message: String, help: impl Into<Option<String>>) {
        self.findings.push(Diagnostic::new(code, at, message).help_if_any(help.into()));
    }
}
