//! Lists what may be typed at the cursor in Lua.

use super::{LuaQuestion, Spot};
use crate::{
    data::scripts::{Dropped, GameHook, MODULES, Module, ScriptKind},
    tools::{
        assist::{Offer, OfferKind},
        prelude::*,
    },
};

impl LuaQuestion<'_> {
    pub fn offers(&self) -> Vec<Offer> {
        // Editors ask after a `<`, a `/` or a quote for the sake of XML, and no list should pop up there.
        let follows_sign = self.word.is_empty() && self.before().last().is_some_and(|it| it.end() == self.word.start);
        match self.spot() {
            Some(Spot::Stat) => self.stats().collect(),
            Some(Spot::Call(module)) => self.calls(module),
            Some(Spot::Hook) => self.hooks("").collect(),
            Some(Spot::TopLevel) => self.hooks("function ").chain(self.settings()).chain(self.modules()).collect(),
            Some(Spot::Global) if !follows_sign => self.modules().collect(),
            Some(Spot::Global) | None => Vec::new(),
        }
    }

    fn stats(&self) -> impl Iterator<Item = Offer> {
        let stats = Stat::spellings().iter().filter(|stat| stat.eras.contains(self.era));
        stats.map(|stat| Offer { help: Some(stat.describe()), ..Offer::plain(OfferKind::Stat, stat.name, &self.word) })
    }

    /// The calls of the latest game, and those of earlier games that the era is known to have still.
    fn calls(&self, module: &Module) -> Vec<Offer> {
        let lacks = |era, name: &str| Dropped::by(era).any(|it| it.module == module.name && it.name == name);
        let is_known = |name: &&str| module.current_calls().any(|it| it == *name) || lacks(Era::LATEST, name);
        let names = module.calls().filter(is_known).filter(|name| !lacks(self.era, name));
        let detail = || Some(module.name.to_owned());
        names.map(|name| Offer { detail: detail(), ..Offer::plain(OfferKind::Function, name, &self.word) }).collect()
    }

    /// The hooks that the script does not define yet, each written after `keyword`.
    fn hooks(&self, keyword: &'static str) -> impl Iterator<Item = Offer> {
        let is_defined = |hook: &GameHook| {
            let mut names = self.tokens.windows(2).filter(|pair| pair[0].text == "function").map(|pair| &pair[1]);
            names.any(|name| name.text == hook.name && name.start != self.word.start)
        };
        let has_parameters = self.text[self.word.end..].trim_start_matches(' ').starts_with('(');
        let hooks = self.kind.into_iter().flat_map(ScriptKind::hooks).filter(move |hook| !is_defined(hook));
        hooks.map(move |hook| {
            let (detail, help) = (Some(signature(hook)), Some(hook.help.to_owned()));
            let offer = Offer { detail, help, ..Offer::plain(OfferKind::Function, hook.name, &self.word) };
            match has_parameters {
                true => offer,
                false => Offer { text: format!("{keyword}{}", signature(hook)), closing: "\nend".into(), ..offer },
            }
        })
    }

    fn settings(&self) -> impl Iterator<Item = Offer> {
        self.kind.into_iter().flat_map(ScriptKind::settings).map(|(name, help)| Offer {
            help: Some((*help).to_owned()),
            ..Offer::plain(OfferKind::Attribute, name, &self.word)
        })
    }

    /// The game's global tables. A slot's calls are only ever reached through a slot.
    fn modules(&self) -> impl Iterator<Item = Offer> {
        let globals = MODULES.iter().filter(|module| module.name != "pilotoutfit");
        globals.map(|module| Offer::plain(OfferKind::Module, module.name, &self.word))
    }
}

/// A hook's name with its parameters, such as `update(p, po, dt)`.
pub(super) fn signature(hook: &GameHook) -> String {
    format!("{}({})", hook.name, hook.parameters.join(", "))
}
