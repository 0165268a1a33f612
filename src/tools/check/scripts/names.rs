//! Finds mistaken names in one piece of Lua without running it: globals, hooks, calls and stats.

use super::program::Program;
use crate::{
    base::lua::{Argument, Call, Name, Object, Outline, Usage},
    data::scripts::{Dropped, MISSION_GLOBALS, MODULES, Module, SCRIPT_GLOBALS, Successor, TAKE_STATS},
    tools::prelude::*,
};

/// The modules whose objects scripts pass about, so that a method on an unknown object is probably of one of them.
const OF_OBJECTS: [&str; 5] = ["pilot", "pilotoutfit", "outfit", "ship", "vec2"];

/// The other modules that have objects. Missions use these most.
const OF_PLACES: [&str; 5] = ["faction", "jump", "planet", "spob", "system"];

pub(super) struct NameCheck<'a> {
    code: &'a At<String>,
    outline: &'a Outline,
    era: Era,
    /// Each script that the code is part of. A mission or a condition is part of none, so its globals are unknown.
    programs: &'a [&'a Program<'a>],
    /// Whether the code asks which version of the game it is in, and so may serve several.
    asks_version: bool,
}

impl<'a> NameCheck<'a> {
    pub fn new(code: &'a At<String>, outline: &'a Outline, era: Era, programs: &'a [&'a Program<'a>]) -> Self {
        let asks_version = outline.calls.iter().any(|call| call.name.text == "versionTest");
        Self { code, outline, era, programs, asks_version }
    }

    pub fn findings(&self) -> Vec<Diagnostic> {
        let Outline { reads, calls, references, .. } = self.outline;
        let dropped_globals = reads.iter().filter_map(|(name, usage)| self.dropped_global(name, *usage));
        let of_calls = calls.iter().filter_map(|call| self.dropped_call(call).or_else(|| self.misspelt_call(call)));
        let stats = calls.iter().flat_map(|call| self.stats_in(call));
        let of_stats = stats.filter_map(|name| Spelling::doubt(&name.text, self.era, || name.location_in(self.code)));
        let all = dropped_globals
            .chain(of_calls)
            .chain(references.iter().filter_map(|reference| self.dropped_call(reference)))
            .chain(of_stats)
            .chain(self.undefined_globals())
            .chain(self.misspelt_hooks());
        all.take(limits::FINDINGS).collect()
    }

    /// The scripts whose own code this is, as opposed to a module of theirs.
    fn own_programs(&self) -> impl Iterator<Item = &&Program<'_>> {
        self.programs.iter().filter(|program| program.codes[0].at.contains(&self.code.at))
    }

    fn finding(&self, code: Code, name: &Name, message: String) -> Diagnostic {
        Diagnostic::new(code, &name.location_in(self.code), message)
    }

    fn defines_global(&self, name: &str) -> bool {
        self.outline.writes.iter().any(|written| written.text == name)
            || self.programs.iter().any(|program| program.defines_global(name))
    }

    fn defines_field(&self, name: &str) -> bool {
        self.outline.fields.contains(name) || self.programs.iter().any(|program| program.defines_field(name))
    }

    /// Whether the script itself gives the game's `module` a function of this `name`.
    fn extends(&self, module: &str, name: &str) -> bool {
        let path = format!("{module}.{name}");
        let holds = |outline: &Outline| outline.named_fields.contains(&path);
        holds(self.outline) || self.programs.iter().any(|program| program.any(name, holds))
    }

    /// Whether the code asks if the object of `call`, or one of the game's modules, has a function of this `name`.
    fn tests_for(&self, call: &Call, name: &str) -> bool {
        let object = match &call.object {
            Object::Global(name) | Object::Local { name, .. } => Some(name),
            Object::Other => None,
        };
        let is_asked =
            |table: &Option<String>| table.as_ref() == object || table.as_deref().and_then(Module::named).is_some();
        self.outline.tested_fields.get(name).is_some_and(|tables| tables.iter().any(is_asked))
    }

    /// A finding is an error only if the code is sure to be run as it was read here.
    fn is_sure(&self) -> bool {
        self.programs.iter().all(|program| program.is_whole && program.is_named)
    }

    fn undefined_globals(&self) -> impl Iterator<Item = Diagnostic> {
        let (is_module, games) = (self.own_programs().next().is_none(), self.games_globals());
        let mut by_name: BTreeMap<&str, Vec<&(Name, Usage)>> = BTreeMap::new();
        for read in self.outline.reads.iter().filter(|_| !self.programs.is_empty()) {
            by_name.entry(&read.0.text).or_default().push(read);
        }
        by_name.into_iter().filter_map(move |(text, reads)| {
            let is_tested = reads.iter().any(|(_, usage)| *usage == Usage::Tested);
            let is_games = games.contains(text)
                || Dropped::by(Era::LATEST).any(|dropped| dropped.module.is_empty() && dropped.name == text);
            // A module may look for a global that some of its users set, and may serve missions too.
            let is_optional = is_module && (is_tested || MISSION_GLOBALS.split(' ').any(|known| known == text));
            if is_games || is_optional || self.defines_global(text) {
                return None;
            }
            let needed = reads.iter().find(|(_, usage)| *usage == Usage::Needed);
            let (name, _) = needed.unwrap_or(&reads[0]);
            let finding = self.finding(Code::UndefinedGlobal, name, format!("nothing defines {}", quoted(text)));
            let written = self.outline.writes.iter().map(|written| &written.text);
            let own = self.outline.locals.iter().chain(written).map(String::as_str);
            let near = near_miss(text, own.chain(games.iter().copied()), 2);
            let will_fail = !is_tested && (needed.is_some() || near.is_some()) && self.is_sure();
            let finding = finding.graded(if will_fail { Severity::Error } else { Severity::Warning });
            Some(match near {
                _ if self.outline.locals.contains(text) => {
                    finding.help("a local has this name, but is declared later or in another block")
                }
                Some(right) => suggest(finding, name, right),
                None => finding.help("define it, or `require` the module that gives it"),
            })
        })
    }

    fn games_globals(&self) -> BTreeSet<&'static str> {
        let of_kinds = self.programs.iter().flat_map(|program| program.kind.globals());
        SCRIPT_GLOBALS.split_whitespace().chain(MODULES.iter().map(|module| module.name)).chain(of_kinds).collect()
    }

    /// A global that nothing reads and that is nearly a hook's name, or a local that has a hook's very name.
    fn misspelt_hooks(&self) -> Vec<Diagnostic> {
        let Some(program) = self.own_programs().next().or(self.programs.first()) else { return Vec::new() };
        let is_games = |name: &Name| self.programs.iter().any(|one| one.kind.globals().any(|known| known == name.text));
        let mut seen = HashSet::new();
        let unknown = self.outline.writes.iter().filter(|name| !is_games(name) && seen.insert(&name.text));
        let misspelt = unknown.take(limits::FINDINGS).filter_map(|name| {
            let is_unread = |_: &&str| !self.programs.iter().any(|one| one.reads_global(&name.text));
            let right = near_miss(&name.text, program.kind.globals(), 2).filter(is_unread)?;
            let message = format!("the game looks for no {}, and nothing else uses it", quoted(&name.text));
            Some(suggest(self.finding(Code::UnknownHook, name, message), name, right))
        });
        let hidden =
            self.outline.unread_locals.iter().filter(|name| is_games(name) && !self.defines_global(&name.text));
        let hidden = hidden.map(|name| {
            let message = format!("{} is local, so the game cannot see it", quoted(&name.text));
            self.finding(Code::UnknownHook, name, message).help("remove `local`")
        });
        misspelt.chain(hidden).collect()
    }

    /// The module whose function `call` names, if that is certain.
    fn module_of(&self, call: &Call) -> Option<&'static Module> {
        match &call.object {
            Object::Global(name) => Module::named(name).filter(|_| !self.defines_global(name)),
            Object::Local { parameter: Some((function, place)), .. } => {
                let hooks = self.own_programs().next()?.kind.hooks();
                Module::named(match *hooks.iter().find(|hook| hook.name == function)?.parameters.get(*place)? {
                    "p" => "pilot",
                    "po" => "pilotoutfit",
                    "o" => "outfit",
                    _ => return None,
                })
            }
            _ => None,
        }
    }

    fn misspelt_call(&self, call: &Call) -> Option<Diagnostic> {
        let (name, text) = (&call.name, &*call.name.text);
        if self.programs.is_empty() || Dropped::by(Era::LATEST).any(|dropped| dropped.name == text) {
            return None;
        }
        let (message, right, severity) = match self.module_of(call) {
            Some(module) if module.calls().any(|known| known == text) || self.extends(module.name, text) => {
                return None;
            }
            Some(_) if self.tests_for(call, text) => return None,
            Some(module) => {
                // The list of calls has gaps, and two edits often lead from one real call to another.
                let is_slip = near_miss(text, module.calls(), 1).is_some_and(|it| it.get(1..) != text.get(1..));
                let right = near_miss(text, module.calls(), 2);
                let game = if right.is_some() { "the game has no" } else { "no known version of the game has a" };
                let severity = if is_slip { Severity::Error } else { Severity::Warning };
                (format!("{game} call `{}.{text}`", module.name), right, severity)
            }
            None if call.is_method => {
                let calls = OF_OBJECTS.into_iter().filter_map(Module::named).flat_map(Module::calls);
                let is_stray = |_: &&str| text.len() > 4 && !has_call(text) && !self.defines_field(text);
                let right = near_miss(text, calls, 1).filter(is_stray)?;
                (format!("no object of the game has a method `{text}`"), Some(right), Severity::Warning)
            }
            None => return None,
        };
        let finding = self.finding(Code::UnknownCall, name, message).graded(severity);
        Some(match right {
            Some(right) => suggest(finding, name, right),
            None => finding,
        })
    }

    fn dropped_global(&self, name: &Name, usage: Usage) -> Option<Diagnostic> {
        let dropped = Dropped::by(self.era).find(|dropped| dropped.module.is_empty() && dropped.name == name.text)?;
        // `table.unpack or unpack` is how a script serves both.
        let is_fallback = self.code[..name.span.start].split_whitespace().next_back() == Some("or");
        (usage != Usage::Tested && !is_fallback && !self.defines_global(&name.text))
            .then(|| self.dropped(dropped, name, true))
    }

    fn dropped_call(&self, call: &Call) -> Option<Diagnostic> {
        let (text, module) = (&*call.name.text, self.module_of(call));
        let is_its = |dropped: &&Dropped| match (module, &call.object) {
            (Some(module), _) => dropped.module == module.name,
            (None, Object::Global(name)) if !call.is_method => dropped.module == name && !self.defines_global(name),
            // Another kind of object may still have a method of this name.
            (None, _) => {
                let has_objects = OF_OBJECTS.contains(&dropped.module) || OF_PLACES.contains(&dropped.module);
                call.is_method && has_objects && !has_current_call(text)
            }
        };
        let dropped = Dropped::by(self.era).filter(|dropped| dropped.name == text).find(is_its)?;
        // A script may serve two eras, by asking which name this one has.

        let is_guarded = self.tests_for(call, text)
            || matches!(dropped.successor, Successor::Renamed(right) if self.tests_for(call, right));
        let is_games = module.is_some() || !call.is_method;
        if is_guarded || if is_games { self.extends(dropped.module, text) } else { self.defines_field(text) } {
            return None;
        }
        let successor =
            dropped.for_second_result.filter(|_| call.gives_several).map_or(dropped.successor, Successor::Advice);
        // Or it may be ready for the call to fail, or ask which game it is in.
        let is_certain = is_games && !call.is_protected && !self.asks_version;
        Some(self.dropped(&Dropped { successor, ..*dropped }, &call.name, is_certain))
    }

    /// `is_certain` says that the call is surely the game's, and surely fails.
    fn dropped(&self, dropped: &Dropped, name: &Name, is_certain: bool) -> Diagnostic {
        let call = [dropped.module, dropped.name].join(".");
        let message = format!("{} has no `{}`", self.era.game(), call.trim_start_matches('.'));
        let severity = if is_certain { Severity::Error } else { Severity::Warning };
        let finding = self.finding(Code::WrongEra, name, message).graded(severity);
        match dropped.successor {
            Successor::Advice(advice) => finding.help(advice),
            Successor::Renamed(right) => {
                let (splices, finding) = (rewrite(&finding.at, name, right), finding.help(format!("write `{right}`")));
                if is_certain { finding.fixed_by(right, splices) } else { finding.perhaps_fixed_by(right, splices) }
            }
        }
    }

    /// The names of stats that are written out in the arguments of `call`.
    fn stats_in<'c>(&self, call: &'c Call) -> &'c [Name] {
        let module = self.module_of(call).map(|module| module.name);
        let is_slot =
            module == Some("pilotoutfit") || matches!(&call.object, Object::Local { name, .. } if name == "po");
        let takes_stats = TAKE_STATS.contains(&&*call.name.text) || (call.name.text == "set" && is_slot);
        let takes_rows = call.name.text == "init" && self.own_programs().any(|program| program.is_of_core());
        // Without the colon, the object is the first argument.
        match call.arguments.get(usize::from(takes_stats && !call.is_method)) {
            Some(Argument::Text(name)) if takes_stats => std::slice::from_ref(name),
            Some(Argument::Table { keys, .. }) if takes_stats => keys,
            Some(Argument::Table { rows, .. }) if takes_rows => rows,
            _ => &[],
        }
    }
}

fn has_call(name: &str) -> bool {
    MODULES.iter().any(|module| module.calls().any(|known| known == name))
}

fn has_current_call(name: &str) -> bool {
    MODULES.iter().any(|module| module.current_calls().any(|known| known == name))
}

/// The name among `known` that `wrong` is a slip for, within `most` edits. Letter case and underscores count for
/// nothing, and a short name must be nearer, since most short names are near one another.
fn near_miss<'a>(wrong: &str, known: impl Iterator<Item = &'a str>, most: usize) -> Option<&'a str> {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let (typed, most) = (plain(wrong), most.min(wrong.len() / 4));
    let near = known.filter(|name| *name != wrong && name.len().abs_diff(wrong.len()) <= 3 && wrong.len() <= 100);
    let distances = near.map(|name| (strsim::osa_distance(&typed, &plain(name)), name));
    distances.filter(|(distance, _)| *distance <= most).min().map(|(_, name)| name)
}

fn suggest(finding: Diagnostic, wrong: &Name, right: &str) -> Diagnostic {
    let splices = rewrite(&finding.at, wrong, right);
    finding.help_if_any(did_you_mean(right, [right])).perhaps_fixed_by(right, splices)
}

/// The splice that writes `right` at `at`, or none if the name could not be placed exactly in its XML.
fn rewrite(at: &Location, wrong: &Name, right: &str) -> Vec<Splice> {
    Vec::from_iter((at.text() == wrong.text).then(|| Splice::new(at.span.clone(), right)))
}
