//! Compiles the data's shaders in the background when they are first drawn, and again when any shader is saved.

use bevy::{
    prelude::*,
    shader::ValidateShader,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::ArtStore;
use crate::{
    data::{
        glsl::{self, Failure, Recipe},
        naev::ShaderName,
    },
    model::prelude::*,
};

/// The frames for which a shader's problem is still shown after its last use. Shots and effects come and go.
const PROBLEM_FRAMES: u32 = 300;
/// Bevy never frees a pipeline. So beyond this many entries, a new recipe takes over one that is no longer drawn.
const ENTRIES_KEPT: usize = 32;

/// A shader that is ready to draw with.
#[derive(Clone)]
pub(crate) struct Program {
    /// The vertex shader and the fragment shader. A new version takes the same handles, and so the same pipeline.
    pub stages: [Handle<Shader>; 2],
    /// The most operations that one pixel can take.
    pub cost: u32,
}

#[derive(Default)]
struct Entry {
    /// The layers as they were when the latest compilation started.
    layers: Option<Layers>,
    task: Option<Task<Result<glsl::Program, Failure>>>,
    /// The last version that compiled, which stays in use while the next compiles or if that is broken.
    good: Option<glsl::Program>,
    stages: Option<[Handle<Shader>; 2]>,
    problem: Option<Diagnostic>,
    unused_for: u32,
}

#[derive(Default)]
pub(crate) struct ShaderStore {
    /// The index of each recipe's entry.
    recipes: HashMap<Recipe, usize>,
    entries: Vec<Entry>,
    /// The same indices by the address of a name, for the present catalogue. Holding the name keeps its address its own.
    names: HashMap<usize, (Arc<ShaderName>, usize)>,
    /// The finding on a shader that was too slow to draw, and the frames since.
    slow: Option<(Diagnostic, u32)>,
    /// Counts the programs that have been made.
    pub edition: u32,
}

impl ShaderStore {
    pub(super) fn get(&mut self, name: &Arc<ShaderName>, catalogue: &Catalogue) -> Option<Program> {
        let address = Arc::as_ptr(name).addr();
        let index = self.names.get(&address).map(|(_, index)| *index).unwrap_or_else(|| {
            let index = self.look_up(Recipe::of(name, catalogue), &catalogue.layers);
            self.names.insert(address, (name.clone(), index));
            index
        });
        let entry = &mut self.entries[index];
        entry.unused_for = 0;
        Some(Program { cost: entry.good.as_ref()?.cost, stages: entry.stages.clone()? })
    }

    /// The index of a blank entry, for a new recipe.
    fn make_room(&mut self) -> usize {
        let is_full = self.entries.len() >= ENTRIES_KEPT;
        let stalest = self.entries.iter_mut().enumerate().max_by_key(|(_, entry)| entry.unused_for);
        let Some((index, entry)) = stalest.filter(|(_, entry)| is_full && entry.unused_for > PROBLEM_FRAMES) else {
            self.entries.push(Entry::default());
            return self.entries.len() - 1;
        };
        *entry = Entry { stages: entry.stages.take(), ..default() };
        self.recipes.retain(|_, other| *other != index);
        self.names.retain(|_, (_, other)| *other != index);
        index
    }

    /// The index of the entry for `recipe`, which is compiled unless no shader has changed since it last was.
    fn look_up(&mut self, recipe: Recipe, layers: &Layers) -> usize {
        let index = self.recipes.get(&recipe).copied().unwrap_or_else(|| self.make_room());
        self.recipes.insert(recipe.clone(), index);
        let entry = &mut self.entries[index];
        if entry.layers.as_ref().is_none_or(|read| layers.changed_since(read, |path| recipe.may_read(path))) {
            let layers = entry.layers.insert(layers.clone()).clone();
            if layers.has(&recipe.fragment) {
                entry.task = Some(AsyncComputeTaskPool::get().spawn(async move { recipe.compile(&layers) }));
            } else {
                *entry = Entry { layers: Some(layers), stages: entry.stages.take(), ..default() };
            }
        }
        index
    }

    pub fn report_slow(&mut self, name: &ShaderName) {
        let message = "this shader is too slow to draw at this size here, so a plain look stands in for some of it";
        let frames = self.slow.take().map_or(0, |(_, frames)| frames);
        self.slow =
            Some((Diagnostic::new(Code::UnrunShader, &name.name.at, message), (frames + 2).min(PROBLEM_FRAMES)));
    }

    pub(super) fn states(&self) -> impl Iterator<Item = (bool, Option<&Diagnostic>)> {
        let in_use = self.entries.iter().filter(|entry| entry.unused_for <= PROBLEM_FRAMES);
        // A shader may be refused for a few frames while the adapter's speed is found out, which is no problem.
        let slow = self.slow.iter().filter(|(_, frames)| *frames > 30).map(|(finding, _)| (false, Some(finding)));
        in_use.map(|entry| (entry.task.is_some(), entry.problem.as_ref())).chain(slow)
    }
}

/// Takes in the compilations that have ended.
pub(super) fn receive(mut store: ResMut<ArtStore>, catalogue: Res<Catalogue>, mut shaders: ResMut<Assets<Shader>>) {
    let ShaderStore { entries, names, slow, edition, .. } = &mut store.shaders;
    if catalogue.is_changed() {
        names.clear();
    }
    *slow = slow.take().and_then(|(finding, frames)| Some((finding, frames.checked_sub(1)?)));
    for (index, entry) in entries.iter_mut().enumerate() {
        entry.unused_for = entry.unused_for.saturating_add(1);
        let Some(outcome) = entry.task.as_mut().and_then(check_ready) else { continue };
        (entry.task, entry.problem) = (None, None);
        match outcome {
            Ok(text) if entry.good.as_ref() == Some(&text) => {}
            Ok(text) => {
                let stages = entry.stages.get_or_insert_with(|| [(); 2].map(|()| shaders.reserve_handle()));
                for (handle, (stage, wgsl)) in
                    stages.iter().zip([("vertex", &text.vertex), ("fragment", &text.fragment)])
                {
                    let shader = Shader::from_wgsl(wgsl.clone(), format!("data/{index}/{stage}.wgsl"));
                    // The handle is strong, so its id is live and this cannot fail.
                    let _ = shaders.insert(handle, Shader { validate_shader: ValidateShader::Enabled, ..shader });
                }
                entry.good = Some(text);
                *edition += 1;
            }
            Err(Failure::Faulty(problem)) => entry.problem = Some(problem),
            // `check` knows whether the game might have what is missing.
            Err(Failure::Absent | Failure::Incomplete(_) | Failure::NoSuchPattern(_)) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_store_reuses_only_an_entry_that_is_no_longer_drawn() {
        let mut store = ShaderStore::default();
        assert!((0..=ENTRIES_KEPT).all(|index| store.make_room() == index));
        let stages = Some([Handle::default(), Handle::default()]);
        store.entries[5] = Entry { unused_for: PROBLEM_FRAMES + 1, stages: stages.clone(), ..default() };
        assert_eq!([store.make_room(), store.make_room()], [5, ENTRIES_KEPT + 1]);
        assert_eq!(store.entries[5].stages, stages);
    }
}
