//! A vehicle's record card, as plain text that the terminal, the window and the printed page each lay out.

use glam::Vec2;

use super::{Appraisal, Armament, appraise::Line};

const DICE: [f64; 5] = [4.0, 6.0, 8.0, 10.0, 12.0];
const BANDS: [&str; 3] = ["close", "medium", "long"];

/// A picture made of convex shapes, from the bottom up, with y running down. Each has its corners and its colour in sRGB.
#[derive(Debug, Default)]
pub(crate) struct Drawing {
    pub shapes: Vec<(Vec<Vec2>, [u8; 3])>,
}

impl Drawing {
    /// The top left corner and the size of the box that holds it.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let corners = || self.shapes.iter().flat_map(|(corners, _)| corners).copied();
        let (low, high) = corners().reduce(Vec2::min).zip(corners().reduce(Vec2::max))?;
        Some((low, high - low))
    }
}

#[derive(Debug)]
pub(crate) struct Card {
    pub name: String,
    pub subtitle: String,
    pub drawing: Drawing,
    /// Pairs of a label and its value.
    pub facts: Vec<(&'static str, String)>,
    /// Rows under [`Card::WEAPON_COLUMNS`]. A weapon is named on its first row only.
    pub weapons: Vec<[String; 4]>,
    /// Rows under [`Card::BILL_COLUMNS`], ending with the total.
    pub bill: Vec<[String; 3]>,
}

impl Card {
    pub const WEAPON_COLUMNS: [&str; 4] = ["Weapon", "Range", "Die", "Valid chits"];
    pub const BILL_COLUMNS: [&str; 3] = ["Part", "Points", "Capacity"];

    /// The card's words and figures, with no drawing.
    pub fn of(appraisal: &Appraisal) -> Self {
        let vehicle = &appraisal.vehicle;
        let dice = &appraisal.table.hull.target_dice;
        let target_die = dice[((vehicle.signature - *vehicle.stealth) as usize).clamp(1, dice.len()) - 1];
        let special = vehicle.specials.first().map(|special| format!(", {}", special.value)).unwrap_or_default();
        let used = appraisal.capacity_used();
        let capacity = appraisal.capacity();

        let graded = |(quality, die): &(String, f64)| format!("{quality} (D{die})");
        let facts = [
            ("Points", appraisal.points().to_string()),
            ("Size", format!("{}, signature {}, stealth {}", *vehicle.size, vehicle.signature, *vehicle.stealth)),
            ("Target die", format!("D{target_die}")),
            ("Move", format!("{}\", {}", appraisal.mobility.inches, appraisal.mobility.label)),
            ("Power", appraisal.power.clone()),
            ("Armour", format!("front {}, side and rear {}{special}", *vehicle.front, *vehicle.side)),
            ("Fire control", graded(&appraisal.firecon)),
            ("ECM", graded(&appraisal.ecm)),
            ("Capacity", appraisal.capacity_in_words()),
            ("Equipment", appraisal.items.join("; ")),
            ("Notes", vehicle.described("short").unwrap_or_default().to_owned()),
        ];
        let blank_if_zero = |figure: f64| if figure == 0.0 { String::new() } else { figure.to_string() };
        let row = |line: &Line| [line.what.clone(), blank_if_zero(line.points), blank_if_zero(line.capacity)];
        let total = ["Total".to_owned(), appraisal.points().to_string(), format!("{used} of {capacity}")];
        let subtitle = ["type", "manufacturer", "year"].iter().filter_map(|part| vehicle.described(part));
        Self {
            name: vehicle.name.value.clone(),
            subtitle: subtitle.collect::<Vec<_>>().join(" · "),
            drawing: Drawing::default(),
            facts: facts.into_iter().filter(|(_, value)| !value.is_empty()).collect(),
            weapons: appraisal.weapons.iter().flat_map(|weapon| weapon_rows(weapon, appraisal.firecon.1)).collect(),
            bill: appraisal.lines.iter().map(row).chain([total]).collect(),
        }
    }
}

fn weapon_rows(weapon: &Armament, firecon_die: f64) -> Vec<[String; 4]> {
    let chits = |when: &str| weapon.rule.chits.get(when).cloned();
    let bands = weapon.ranges.iter().zip(BANDS).zip([1, 0, -1]).map(|((inches, band), shift)| {
        let range = if weapon.ranges.len() == 1 { format!("to {inches}\"") } else { format!("{band} {inches}\"") };
        let die = weapon.own_die.unwrap_or(shifted(firecon_die, shift));
        [String::new(), range, format!("D{die}"), chits(band).unwrap_or_default()]
    });
    let against = ["reactive", "ablative", "infantry"].into_iter();
    let cases = against.filter_map(|case| Some([String::new(), format!("vs {case}"), String::new(), chits(case)?]));
    let mut rows: Vec<_> = bands.chain(cases).collect();
    if rows.is_empty() {
        rows.push(Default::default());
    }
    rows[0][0] = format!("{} × {}{}", weapon.number, weapon.title, if weapon.turret { ", turret" } else { "" });
    rows
}

/// The die that is `steps` larger, within D4 to D12.
fn shifted(die: f64, steps: isize) -> f64 {
    let index = DICE.iter().position(|known| *known >= die).unwrap_or(DICE.len() - 1);
    if steps == 0 { die } else { DICE[index.saturating_add_signed(steps).min(DICE.len() - 1)] }
}
