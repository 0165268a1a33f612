//! Finds the stats of a scripted outfit that can never count, or that count twice.

use super::{super::Report, program::Program};
use crate::{
    base::lua::{Argument, Call, Object},
    data::naev::{Purpose, StatTerm},
    model::{fitting::State, script::Rehearsal},
    tools::prelude::*,
};

/// `script` is where the outfit's XML names or holds its script.
pub(super) fn check(report: &mut Report, outfit: &Outfit, script: &Location, program: &Program, rehearsal: &Rehearsal) {
    let (Some(at_rest), Purpose::Modification(_)) = (&rehearsal.at_rest, &outfit.purpose) else { return };
    let name = quoted(&outfit.name);
    if !at_rest.is_switched && rehearsal.has_toggle && !program.is_of_core() {
        let message = format!("the script of {name} sets `notactive`, so its `ontoggle` can never be pressed");
        report.add(Diagnostic::new(Code::Mismatch, script, message).help("remove one of the two"));
    }
    let can_be_on = || !program.is_whole || program.any("state", |outline| outline.calls.iter().any(may_switch_on));
    if let Some(stat) = outfit.stats.first().filter(|_| at_rest.is_switched && !rehearsal.was_on && !can_be_on()) {
        let message = format!("{name} is never switched on, so its `{}` never counts", stat.spelling.name);
        let advice = "set `notactive = true` in the script for stats that always count, or call `po:state(\"on\")`";
        report.add(Diagnostic::new(Code::StatsNeverCount, script, message).help(advice));
    }
    let counts_at_rest = !at_rest.is_switched || at_rest.state == State::On;
    let is_own = |set: &&StatTerm| program.codes.iter().any(|code| code.at.origin() == set.at.origin());
    for term in &outfit.stats {
        // A script may rightly add a bonus of another size to the XML's. A core's rows are meant to replace the XML.
        let is_repeat = |set: &&StatTerm| repeats(term, set) || (program.is_of_core() && is_same_stat(term, set));
        let always = at_rest.stats.iter().chain(rehearsal.intrinsic.iter().filter(is_own));
        let always = always.filter(|_| counts_at_rest || rehearsal.was_on).find(is_repeat);
        if let Some(set) = always.or_else(|| rehearsal.set_in_flight.iter().find(is_repeat)) {
            let message = format!("the script of {name} sets `{}` too, so both count", term.spelling.name);
            let advice = format!("remove this, or the one at {}:{}", set.at.origin().path, set.at.line());
            // An outfit that always gives a bonus may be meant to double it for a while.
            let severity = if always.is_some() || at_rest.is_switched { Severity::Warning } else { Severity::Note };
            report.add(Diagnostic::new(Code::StatCountsTwice, &term.at, message).graded(severity).help(advice));
        }
    }
    if counts_at_rest {
        check_effects(report, outfit, program);
    }
}

/// Notes each stat that the outfit always gives, and that an effect which it puts on its own ship gives again.
fn check_effects(report: &mut Report, outfit: &Outfit, program: &Program) {
    let (Some(outline), effects) = (program.own_outline(), &report.catalogue.definitions.effects) else { return };
    let is_own_pilot = |call: &&Call| matches!(&call.object, Object::Local { name, .. } if name == "p");
    for call in outline.calls.iter().filter(|call| call.name.text == "effectAdd").filter(is_own_pilot) {
        let Some(Argument::Text(name)) = call.arguments.first() else { continue };
        let given = effects.get(&name.text).map_or(&[][..], |effect| &effect.stats);
        for term in outfit.stats.iter().filter(|term| given.iter().any(|other| repeats(term, other))) {
            let (stat, effect) = (term.spelling.name, quoted(&name.text));
            let message = format!("`{stat}` counts at all times, and the effect {effect} gives the same again");
            let finding = Diagnostic::new(Code::StatCountsTwice, &term.at, message).graded(Severity::Note);
            report.add(finding.help("if it is meant to last only as long as the effect, remove it here"));
        }
    }
}

fn is_same_stat(one: &StatTerm, other: &StatTerm) -> bool {
    one.spelling.name == other.spelling.name && one.value != 0.0 && other.value != 0.0
}

fn repeats(one: &StatTerm, other: &StatTerm) -> bool {
    is_same_stat(one, other) && one.value == other.value
}

fn may_switch_on(call: &Call) -> bool {
    let is_other_state = |argument: &Argument| matches!(argument, Argument::Text(state) if state.text != "on");
    call.name.text == "state" && !call.arguments.last().is_none_or(is_other_state)
}
