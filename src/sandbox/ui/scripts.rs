//! The Scripts tab: the state of each script on the ship, its `mem`, what it has set and what it has printed.

use serde_json::Value;

use super::{prelude::*, script_button};
use crate::{
    data::naev::StatTerm,
    engine::sim::{Lua, Scripted, Spacecraft},
    model::{
        fitting::State,
        script::{Instance, Scripts},
    },
    sandbox::Intent,
    tools::edit::{ScriptOwner, ScriptPlace},
};

pub(super) fn show(
    mut layout: Layout,
    player: Single<(Option<&Spacecraft>, Option<&Scripted>), With<Player>>,
    (lua, catalogue): (Res<Lua>, Res<Catalogue>),
    mut intent: ResMut<Intent>,
) {
    let (ship, scripted) = *player;
    layout.inspector(|ui, settings| {
        let Some(ship) = ship.map(|ship| &ship.current) else {
            return drop(widgets::note(ui, theme::FAINT, "A vehicle has no scripts."));
        };
        effects(ui, ship);
        let Some((scripted, scripts)) = scripted.zip(lua.0.as_ref()) else {
            explain_none(ui, ship);
            return offer_scripts(ui, &catalogue, ship, true);
        };
        widgets::note(ui, theme::FAINT, "Save a script, and they all start again.");
        for instance in &scripted.instances {
            ui.push_id(format!("{:?}", instance.place), |ui| {
                show_instance(ui, &catalogue, ship, instance, scripts, settings, &mut intent)
            });
        }
        if !ship.tuning.intrinsic.is_empty() {
            widgets::section(ui, "Intrinsic stats");
            stats(ui, &ship.tuning.intrinsic);
        }
        offer_scripts(ui, &catalogue, ship, false);
    });
}

fn explain_none(ui: &mut Ui, ship: &Fitted) {
    let text = if ship.rules.runs_scripts {
        "Neither this ship nor its outfits have a script. Add one below. Or to see one run, fly a built-in ship and \
         fit a Slipstream Coil or an Ember Cannon on the Outfit tab."
            .to_owned()
    } else {
        format!("{} has no scripts on ships or outfits. They came in {}.", ship.rules.era.game(), Era::V0_9)
    };
    widgets::note(ui, theme::FAINT, text);
}

/// A row for the hull and for each outfit that could have a script and has none.
fn offer_scripts(ui: &mut Ui, catalogue: &Catalogue, ship: &Fitted, starts_open: bool) {
    let mut seen = HashSet::new();
    let outfits = ship.places().map(|(_, outfit)| outfit).filter(|outfit| seen.insert(outfit.name.as_str()));
    let mut owners = vec![ScriptOwner::Ship(&ship.ship)];
    owners.extend(outfits.map(|outfit| ScriptOwner::Outfit(outfit)));
    owners.retain(|owner| matches!(owner.place(catalogue), Some(ScriptPlace::Vacant)));
    if owners.is_empty() {
        return;
    }
    ui.push_id(starts_open, |ui| {
        fold(ui, "Without a script", starts_open, |ui| {
            for owner in owners {
                let sides = egui::Sides::new().shrink_left().truncate();
                sides.show(ui, |ui| ui.label(owner.name().as_str()), |ui| script_button::show(ui, catalogue, owner));
            }
        });
    });
}

fn effects(ui: &mut Ui, ship: &Fitted) {
    if !ship.tuning.effects.is_empty() {
        widgets::section(ui, "Effects");
    }
    for active in ship.tuning.effects.iter().take(20) {
        let scale = if active.scale == 1.0 { String::new() } else { format!("× {}, ", rounded(active.scale, 2)) };
        widgets::row(ui, &active.effect.name, scale + &active.time_left());
    }
}

fn show_instance(
    ui: &mut Ui,
    catalogue: &Catalogue,
    ship: &Fitted,
    instance: &Instance,
    scripts: &Scripts,
    settings: &Settings,
    intent: &mut Intent,
) {
    let place = instance.place;
    let setting = ship.tuning.scripted.get(&place);
    let state = ship.tuning.state(place);
    let (status, colour) = match (scripts.halt(instance), setting) {
        (Some(why), _) => (why, theme::BAD),
        (None, Some(setting)) if setting.is_switched || state != State::Off => (state.name(), theme::of_state(state)),
        (None, _) => ("running", theme::FAINT),
    };
    ui.separator();
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.label(RichText::new(ship.name_at(place).unwrap_or_default()).strong()),
        |ui| ui.colored_label(colour, status),
    );
    ui.horizontal(|ui| {
        ui.label(RichText::new(place.to_string()).small().color(theme::FAINT));
        if let Some(outfit) = ship.switchable().find(|one| Place::Slot(one.slot) == place)
            && ui.button(widgets::with_switch_key("Switch", outfit.bit, settings)).clicked()
        {
            intent.switch(&outfit);
        }
        if state != State::Off {
            ui.add(egui::ProgressBar::new(instance.progress as f32).desired_height(4.0).fill(theme::of_state(state)));
        }
    });
    let owner = ship.outfit_at(place).map_or(ScriptOwner::Ship(&ship.ship), |outfit| ScriptOwner::Outfit(outfit));
    script_button::show(ui, catalogue, owner);
    if let Some(set) = setting.map(|setting| &setting.stats).filter(|set| !set.is_empty()) {
        part(ui, "Has set", |ui| stats(ui, set));
    }
    if let Some(Value::Object(fields)) =
        scripts.memory(instance).map(keyed).filter(|mem| mem != &Value::Object(default()))
    {
        part(ui, "mem", |ui| {
            for (name, value) in &fields {
                widgets::row(ui, name, brief(value));
            }
        });
    }
    if !instance.printed.is_empty() {
        part(ui, "Printed", |ui| {
            for (line, times) in &instance.printed {
                let times = if *times > 1 { format!("  × {times}") } else { String::new() };
                ui.add(egui::Label::new(RichText::new(format!("{line}{times}")).monospace().size(11.0)).wrap());
            }
        });
    }
}

fn part(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(RichText::new(title).small()).default_open(true).show(ui, contents);
}

fn stats(ui: &mut Ui, terms: &[StatTerm]) {
    for StatTerm { spelling, value, at, .. } in terms {
        let unit = if spelling.stat.is_some_and(|stat| stat.is_relative()) { "%" } else { "" };
        widgets::row(ui, spelling.name, format!("{}{unit}", rounded(*value, 3))).on_hover_text(at.to_string());
    }
}

/// Turns a list into an object keyed from 1, so that a `mem` which a script uses as a list still gets rows.
fn keyed(memory: Value) -> Value {
    match memory {
        Value::Array(items) => (1..).map(|index: u32| index.to_string()).zip(items).collect(),
        other => other,
    }
}

fn brief(value: &Value) -> String {
    const LONGEST: usize = 28;
    let text = value.as_f64().map_or_else(|| value.to_string(), |number| rounded(number, 3));
    text.char_indices().nth(LONGEST).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}
