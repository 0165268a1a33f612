//! Completion and hover for the keys of `plugin.toml`, which are found line by line.

use std::ops::Range;

use super::{Offer, OfferKind, Question};
use crate::data::naev::Value;

impl Question<'_> {
    /// What comes before the cursor's word on its line.
    fn lead(&self) -> &str {
        self.cursor.text[..self.cursor.word().start].rsplit(['\r', '\n']).next().unwrap_or_default().trim()
    }

    pub(super) fn key_offers(&self) -> Vec<Offer> {
        let (text, word) = (self.cursor.text, self.cursor.word());
        if let Some((key, "\"" | "'")) = self.lead().split_once('=').map(|(key, rest)| (key.trim(), rest.trim()))
            && let Some(field) = self.root.member(key, self.scope)
            && let Value::Choice(choice) = field.value
        {
            return choice.words_in(self.scope.era).map(|one| Offer::plain(OfferKind::Word, one, &word)).collect();
        }
        let others = text[..word.start].lines().chain(text[word.end..].lines());
        let written: Vec<&str> = others.filter_map(|line| Some(line.split_once('=')?.0.trim())).collect();
        let has_value = text[word.end..].trim_start_matches([' ', '\t']).starts_with('=');
        let keys = self.members_in_use(self.root).filter(|key| self.lead().is_empty() && !written.contains(&key.name));
        let offer = |key| {
            let offer = Offer::of_field(OfferKind::Element, key, &word);
            if has_value { offer } else { Offer { text: format!("{} = ", offer.label), ..offer } }
        };
        keys.map(offer).collect()
    }

    pub(super) fn key_hover(&self) -> Option<(String, Range<usize>)> {
        let word = self.cursor.word();
        let key = self.root.member(self.cursor.get(&word), self.scope).filter(|_| self.lead().is_empty())?;
        Some((format!("**`{}`**: {}", key.name, key.describe()), word))
    }
}
