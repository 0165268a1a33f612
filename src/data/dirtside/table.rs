//! The costs and ratings of Dirtside II, from `assets/dirtside/rules.toml`, with any house rules laid over them.

use std::sync::LazyLock;

use serde::Deserialize;
use toml::{
    Table, Value,
    de::{DeTable, DeValue},
};

use crate::base::prelude::*;

const STANDARD: &str = include_str!("../../../assets/dirtside/rules.toml");
const VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
pub(crate) struct RuleTable {
    /// The file of house rules that was applied, if any.
    #[serde(skip)]
    pub house_rules: Option<PathBuf>,
    pub(crate) hull: HullRules,
    pub(crate) power: BTreeMap<String, Power>,
    pub(crate) mobility: BTreeMap<String, Mobility>,
    pub(crate) firecon: BTreeMap<String, Electronics>,
    pub(crate) ecm: BTreeMap<String, Electronics>,
    pub(crate) weapons: BTreeMap<String, WeaponRule>,
    pub(crate) items: BTreeMap<String, ItemRule>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct HullRules {
    pub points_per_size: f64,
    pub armour_percent: f64,
    pub special_armour_percent: f64,
    pub stealth_points: f64,
    pub capacity_per_size: f64,
    pub capacity_per_gun_class: f64,
    pub largest_size: f64,
    pub target_dice: Vec<f64>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Power {
    pub label: String,
    pub percent: f64,
}

/// How a vehicle meets the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Gait {
    Wheeled,
    #[default]
    Tracked,
    Gev,
    Grav,
    Vtol,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Mobility {
    pub label: String,
    pub gait: Gait,
    #[serde(rename = "move")]
    pub inches: f64,
    pub percent: f64,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Electronics {
    pub die: f64,
    pub points: f64,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct WeaponRule {
    pub label: String,
    pub points: Graded,
    pub capacity: Option<f64>,
    /// How many every vehicle has at no cost.
    #[serde(default)]
    pub free: f64,
    /// The range bands in inches, by weapon class.
    #[serde(default)]
    pub ranges: BTreeMap<String, Vec<f64>>,
    pub range: Option<f64>,
    pub chits: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct ItemRule {
    pub label: String,
    pub points: Graded,
    pub capacity: Graded,
    #[serde(default)]
    pub per_size: bool,
}

/// A figure that may depend on quality.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum Graded {
    Flat(f64),
    ByQuality(BTreeMap<String, f64>),
}

impl Graded {
    pub fn at(&self, quality: Option<&str>) -> f64 {
        match self {
            Self::Flat(figure) => *figure,
            Self::ByQuality(figures) => quality.and_then(|quality| figures.get(quality)).copied().unwrap_or(0.0),
        }
    }
}

impl RuleTable {
    pub fn standard() -> Arc<Self> {
        static TABLE: LazyLock<Arc<RuleTable>> =
            LazyLock::new(|| Arc::new(toml::from_str(STANDARD).expect("the standard table is valid")));
        TABLE.clone()
    }

    /// The standard table, with the figures that the file at `path` gives in place of its own.
    pub fn with_house_rules(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        Ok(Arc::new(Self { house_rules: Some(path.to_owned()), ..Self::overridden(&storage::read_text(path)?)? }))
    }

    fn overridden(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let house: Table = storage::parse_toml(source)
            .map_err(|problem| problem.help("house rules are TOML, as `dirtside --print-rules` shows"))?;
        if house.contains_key("version") {
            storage::parse_versioned::<Table>(source, VERSION)?;
        }
        let malformed = |error: toml::de::Error| Diagnostic::new(Code::Malformed, &source.at(0..0), error.message());
        let mut table: Table = STANDARD.parse().map_err(malformed)?;
        overlay(&mut table, &house, DeTable::parse(&source.text).map_err(malformed)?.get_ref(), source)?;
        table.try_into().map_err(malformed)
    }

    pub fn standard_text() -> &'static str {
        STANDARD
    }
}

/// Copies each value of `house` into `table`, refusing unknown keys. `written` is `house` parsed with spans, for
/// errors.
fn overlay(table: &mut Table, house: &Table, written: &DeTable, source: &Arc<Source>) -> Result<(), Diagnostic> {
    for (key, placed) in written {
        let name = key.get_ref().as_ref();
        let at = source.at(key.span());
        let advice = did_you_mean(name, table.keys().map(String::as_str));
        let Some((_, standard)) = table.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
            let message = format!("the rule table has no {} here", quoted(name));
            return Err(Diagnostic::new(Code::UnknownValue, &at, message).help_if_any(advice));
        };
        match (standard, &house[name], placed.get_ref()) {
            (Value::Table(table), Value::Table(house), DeValue::Table(written)) => {
                overlay(table, house, written, source)?
            }
            (standard, value, _) if is_like(standard, value) => *standard = value.clone(),
            (standard, ..) => {
                let message = format!(
                    "{} must be like the standard `{standard}`, with figures from 0 to {}",
                    quoted(name),
                    limits::DIRTSIDE_NUMBER
                );
                return Err(Diagnostic::new(Code::OutOfRange, &at, message));
            }
        }
    }
    Ok(())
}

/// Whether `value` has the type of `standard`, and any number in it is within range.
fn is_like(standard: &Value, value: &Value) -> bool {
    match (standard, value) {
        (Value::Integer(_), Value::Integer(figure)) => (0.0..=limits::DIRTSIDE_NUMBER).contains(&(*figure as f64)),
        (Value::Integer(_), Value::Float(figure)) => (0.0..=limits::DIRTSIDE_NUMBER).contains(figure),
        (Value::Array(standard), Value::Array(values)) => {
            !values.is_empty() && values.iter().all(|value| is_like(&standard[0], value))
        }
        _ => standard.same_type(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::diagnostic::Origin;

    fn house(text: &str) -> Result<RuleTable, Diagnostic> {
        RuleTable::overridden(&Source::new(Origin::default(), text.to_owned()))
    }

    #[test]
    fn house_rules_change_only_what_they_name() {
        let table = house("weapons.hel.points = 12").unwrap();
        assert_eq!(["HEL", "MDC"].map(|name| table.weapons[name].points.at(None)), [12.0, 8.0]);
    }

    #[test]
    fn a_misspelt_or_negative_rule_is_refused_on_its_line() {
        for (text, code) in
            [("[weapons.HEL]\npionts = 12", Code::UnknownValue), ("[weapons.HEL]\npoints = -1", Code::OutOfRange)]
        {
            let problem = house(text).unwrap_err();
            assert_eq!((problem.code, problem.line()), (code, 2));
        }
    }
}
