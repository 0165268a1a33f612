//! The unsaved edits to one file, with their history.

use super::{Conflict, Edit, merge::merge};
use crate::{base::diff, data::dirtside::Vehicle, tools::prelude::*};

pub(crate) struct Draft {
    /// What was on disk when the edits began, or when they were last saved.
    pub(super) base: Arc<Source>,
    /// Every state, oldest first, and which is current.
    history: Vec<Arc<DataFile>>,
    current: usize,
    /// The last edit, while a drag or a run of typing lasts. A further edit of the same value replaces its state in the
    /// history.
    gesture: Option<Edit>,
}

impl Draft {
    pub fn of(file: &Arc<DataFile>) -> Self {
        Self { base: file.source.clone(), history: vec![file.clone()], current: 0, gesture: None }
    }

    /// A draft with the two states `base` and `text`, unless either is not a valid data file.
    pub(super) fn from_texts(base: &Arc<Source>, text: String) -> Option<Self> {
        let read = |text| reread(base, base.origin.clone(), text);
        let history = vec![read(base.text.clone())?, read(text)?];
        Some(Self { base: base.clone(), history, current: 1, gesture: None })
    }

    pub fn file(&self) -> &Arc<DataFile> {
        &self.history[self.current]
    }

    pub fn origin(&self) -> &Origin {
        &self.base.origin
    }

    pub fn is_dirty(&self) -> bool {
        self.file().source.text != self.base.text
    }

    /// Whether the edits began from a file that held `bytes`.
    pub fn is_based_on(&self, bytes: &[u8]) -> bool {
        self.base.encode() == bytes
    }

    /// Makes `edit`, and returns whether it changed anything.
    pub fn apply(&mut self, edit: Edit) -> bool {
        let source = &self.file().source;
        let edited = tree(source).and_then(|document| edit.apply(&document));
        let edited = edited.filter(|edited| edited.source.text != source.text);
        let Some(file) = edited.and_then(|edited| DataFile::from_xml(&edited).ok().map(Arc::new)) else { return false };
        if !self.gesture.as_ref().is_some_and(|earlier| edit.continues(earlier)) {
            self.current += 1;
        }
        self.history.truncate(self.current);
        self.history.push(file);
        self.gesture = Some(edit);
        true
    }

    /// The values that both these edits and `saved`, a newer version of the file, have changed in different ways.
    pub fn conflicts_with(&self, saved: &DataFile) -> Vec<Conflict> {
        match [&self.base, &self.file().source, &saved.source].map(tree) {
            [Some(base), Some(ours), Some(theirs)] => merge(&base, &ours, &theirs, &[]).conflicts,
            _ => Vec::new(),
        }
    }

    /// Rebases the whole history on `saved`, a newer version of the file. The edits win each conflict that is not in
    /// `yielded`. Returns whether the merge succeeded.
    pub fn merge_with(&mut self, saved: &DataFile, yielded: &[Conflict]) -> bool {
        let (Some(base), Some(theirs)) = (tree(&self.base), tree(&saved.source)) else { return false };
        let merged = |file: &Arc<DataFile>| {
            let text = merge(&base, &*tree(&file.source)?, &theirs, yielded).text;
            reread(&saved.source, saved.source.origin.clone(), text)
        };
        let Some(history) = self.history.iter().map(merged).collect() else { return false };
        (self.base, self.history, self.gesture) = (saved.source.clone(), history, None);
        true
    }

    /// Makes the next edit a step of its own in the history.
    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn can_step(&self, by: isize) -> bool {
        self.current.checked_add_signed(by).is_some_and(|index| index < self.history.len())
    }

    /// Undoes with −1, and redoes with 1.
    pub fn step(&mut self, by: isize) {
        if self.can_step(by) {
            self.current = self.current.saturating_add_signed(by);
            self.gesture = None;
        }
    }

    /// A unified diff from the bytes that are `there` on disk, or from the base if there is no file.
    pub(super) fn diff_from(&self, there: Option<&[u8]>) -> String {
        let there = there.map(|bytes| self.base.encoding.decode(bytes).0);
        diff::hunks(there.as_deref().unwrap_or(&self.base.text), &self.file().source.text, 2, "\n")
    }

    /// Notes that the current text is now the one on disk.
    pub fn mark_saved(&mut self) {
        self.base = self.file().source.clone();
        self.gesture = None;
    }

    /// Whether the edits have added or changed `vehicle`, as opposed to others in its file.
    pub fn has_changed(&self, vehicle: &Vehicle) -> bool {
        let is_same = |saved: &Arc<Vehicle>| {
            *saved.name == *vehicle.name
                && saved.at.text() == vehicle.at.text()
                && saved.description == vehicle.description
        };
        let saved = self.history.iter().find(|file| file.source.text == self.base.text);
        self.is_dirty() && saved.is_none_or(|saved| !saved.dirtside.vehicles.iter().any(is_same))
    }

    /// Notes that the file now comes from `origin`, as when it has been saved into a plugin.
    pub fn move_to(&mut self, origin: &Origin) {
        if origin != self.origin() {
            self.base = self.base.rewritten(origin.clone(), self.base.text.clone());
            for file in &mut self.history {
                *file = reread(&file.source, origin.clone(), file.source.text.clone()).unwrap_or_else(|| file.clone());
            }
        }
    }
}

fn tree(source: &Arc<Source>) -> Option<Arc<Document>> {
    Document::parse(source.clone()).ok().map(Arc::new)
}

fn reread(like: &Source, origin: Origin, text: String) -> Option<Arc<DataFile>> {
    DataFile::from_xml(&tree(&like.rewritten(origin, text))?).ok().map(Arc::new)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::prelude::*;
    use regex::Regex;

    use super::*;
    use crate::{
        testing,
        tools::edit::{Part, Save},
    };

    const SHIP: &str = "<ship name='A'><price>5</price></ship>";

    fn edited() -> (tempfile::TempDir, Catalogue, PathBuf, Draft) {
        let (folder, catalogue) = testing::plugin(&[("ships/a.xml", SHIP)]);
        let mut draft = Draft::of(catalogue.file("ships/a.xml").unwrap());
        draft.apply(Edit::Number(Route::of("price"), 6.0));
        (folder, catalogue, draft.origin().disk.clone().unwrap(), draft)
    }

    fn saving(draft: &Draft, catalogue: &Catalogue) -> Save {
        Save::of([draft].into_iter(), catalogue, "unused".as_ref()).unwrap()
    }

    #[test]
    fn a_file_changed_or_deleted_meanwhile_is_known_to_be_unseen() {
        let (_folder, catalogue, path, draft) = edited();
        let planned = saving(&draft, &catalogue);
        assert!(!planned.files[0].is_unseen);
        fs::write(&path, "theirs").unwrap();
        assert!(saving(&draft, &catalogue).files[0].is_unseen);
        assert!(planned.change.write(&mut catalogue.layers.clone()).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        fs::remove_file(&path).unwrap();
        let overwriting = saving(&draft, &catalogue);
        assert!(overwriting.files[0].is_unseen);
        testing::write(&overwriting.change);
        assert_eq!(fs::read_to_string(&path).unwrap(), SHIP.replace('5', "6"));
    }

    #[test]
    fn a_drag_is_undone_in_one_step() {
        let (_folder, _, _, mut draft) = edited();
        draft.apply(Edit::Number(Route::of("price"), 7.0));
        draft.step(-1);
        assert!(!draft.is_dirty() && !draft.can_step(-1));
    }

    #[test]
    fn after_a_merge_undo_takes_back_our_edit_and_leaves_theirs() {
        let (_folder, catalogue, path, mut draft) = edited();
        let theirs = SHIP.replace("</ship>", "<points>2</points></ship>");
        fs::write(&path, &theirs).unwrap();
        let saved = DataFile::parse(draft.origin().clone(), theirs.as_bytes()).unwrap();
        assert!(draft.conflicts_with(&saved).is_empty() && draft.merge_with(&saved, &[]));
        testing::write(&saving(&draft, &catalogue).change);
        assert_eq!(fs::read_to_string(&path).unwrap(), theirs.replace('5', "6"));
        draft.step(-1);
        assert_eq!(draft.file().source.text, theirs);
    }

    fn any_edit() -> impl Strategy<Value = Edit> {
        let part = || prop_oneof![(0..3_usize).prop_map(Part::Mount), (0..2_usize).prop_map(Part::Emitter)];
        let at = |[x, y, h]: [f64; 3]| Point { x, y, h };
        let point = || [-99..99, -99..99, -9..9].prop_map(move |axes| at(axes.map(|axis: i32| f64::from(axis) / 2.0)));
        let route = || {
            prop::sample::select(vec!["price", "health/armour", "stats/turn_mod", "class/@display", "tags/tag"])
                .prop_map(Route::of)
        };
        prop_oneof![
            (part(), point()).prop_map(|(part, point)| part.moved(Point::default(), point)),
            (part(), point()).prop_map(|(part, point)| part.copied(point)),
            part().prop_map(|part| Edit::Remove(part.route())),
            (route(), 1..9000_i32).prop_map(|(route, value)| Edit::Number(route, value.into())),
            (route(), any::<String>()).prop_map(|(route, text)| Edit::Set(route, text)),
            route().prop_map(Edit::Remove),
        ]
    }

    fn edits_are_local_and_reversible(catalogue: &Catalogue) {
        let files: Vec<&Arc<DataFile>> =
            catalogue.ships().map(|ship| catalogue.file(&ship.name.at.origin().path).unwrap()).collect();
        let armed: Vec<_> = files.iter().filter(|file| file.ship().unwrap().weapon_slots().next().is_some()).collect();
        assert!(2 * armed.len() > files.len(), "only {} of {} ships have a mount", armed.len(), files.len());
        proptest!(testing::seeded(8), |(edits in prop::collection::vec(any_edit(), 1..6), x in 1000..9999_i32)| {
            for file in &files {
                assert_reversible(catalogue, file, &edits);
            }
            for file in &armed {
                assert_local(file, x);
            }
        });
    }

    fn assert_reversible(catalogue: &Catalogue, file: &Arc<DataFile>, edits: &[Edit]) {
        let mut draft = Draft::of(file);
        let (_, original) = catalogue.layers.read(&draft.origin().path, limits::TEXT_BYTES).unwrap();
        for edit in edits {
            draft.apply(edit.clone());
        }
        let edited = draft.file().source.encode();
        for (by, expected) in [(-1, original), (1, edited)] {
            while draft.can_step(by) {
                draft.step(by);
            }
            assert_eq!(draft.file().source.encode(), expected);
        }
    }

    /// Moves the first mount along x, which must change the digits of that one value and nothing else.
    fn assert_local(file: &Arc<DataFile>, x: i32) {
        let slot = file.ship().unwrap().weapon_slots().next().expect("it has a mount");
        let mut draft = Draft::of(file);
        assert!(draft.apply(Part::Mount(0).moved(slot.mount, Point { x: x.into(), ..slot.mount })));
        let (text, span) = (&file.source.text, slot.at.span.clone());
        let edited = &draft.file().source.text;
        let edited = edited.strip_prefix(&text[..span.start]).unwrap().strip_suffix(&text[span.end..]).unwrap();
        let new = format!("x=\"{x}\"");
        let written = Regex::new(r#"\bx="[^"]*""#).unwrap();
        if written.is_match(slot.at.text()) {
            assert_eq!(edited, written.replace(slot.at.text(), &new));
        } else {
            let (before, after) = edited.split_once(&format!(" {new}")).unwrap();
            assert_eq!([before, after].concat(), slot.at.text());
        }
    }

    #[test]
    fn edits_to_the_fleet_are_local_and_reversible() {
        edits_are_local_and_reversible(&testing::fleet());
    }

    #[test]
    #[ignore = "needs Naev's data and the reference files"]
    fn reference_edits_to_real_ships_are_local_and_reversible() {
        edits_are_local_and_reversible(&Catalogue::open(&[testing::NAEV.into()]).unwrap());
        edits_are_local_and_reversible(&testing::corpus("naikari"));
        edits_are_local_and_reversible(&testing::corpus("naev-0.13"));
    }
}
