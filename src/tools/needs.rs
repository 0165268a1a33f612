//! Finds the files that a ship or an outfit depends on, so that a plugin can include those that the game lacks.

use crate::{
    data::{
        glsl::Recipe,
        naev::{Script, ShaderName, Weapon},
        scripts::is_stand_in,
    },
    tools::prelude::*,
};

/// Collects paths by following references from file to file. Slot properties are not followed, since the game has its
/// own.
pub(crate) struct Needs<'a> {
    catalogue: &'a Catalogue,
    pub paths: BTreeSet<String>,
}

impl<'a> Needs<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, paths: BTreeSet::new() }
    }

    /// Adds to `change` a copy in `plugin` of each collected file of the built-in fleet, since the game lacks those.
    pub fn copy_built_in_files(&self, change: &mut Change, plugin: &Path) -> io::Result<()> {
        let layers = self.catalogue.layers.saved();
        let origins = self.paths.iter().filter_map(|path| layers.origin(path));
        for origin in origins.filter(|origin| self.catalogue.layers.is_of_fleet(origin)) {
            // A shader goes where the game that the plugin is for will look for it.
            let folder = self.catalogue.era_of(&origin).rules().shader_folder;
            let shader = origin.path.strip_prefix(Era::BUILT_IN.rules().shader_folder);
            let path = shader.map_or_else(|| origin.path.clone(), |name| format!("{folder}{name}"));
            if !plugin.join(&path).exists() {
                change.create(
                    plugin,
                    &path,
                    layers.read(&origin.path, limits::BINARY_BYTES).map_err(io::Error::other)?.1,
                );
            }
        }
        Ok(())
    }

    /// Adds the file that defines `name`, and returns whether it is new.
    fn definition(&mut self, name: &At<String>) -> bool {
        self.paths.insert(name.at.origin().path.clone())
    }

    /// Adds a shader's files, and those that they include.
    fn shader(&mut self, shader: Option<&Arc<ShaderName>>) {
        let recipe = shader.map(|shader| Recipe::of(shader, self.catalogue));
        self.paths.extend(recipe.into_iter().flat_map(|recipe| recipe.files(&self.catalogue.layers)));
    }

    fn file(&mut self, search: &Search) {
        self.paths.extend(search.find(&self.catalogue.layers));
    }

    pub fn ship(&mut self, name: &str) {
        if let Some(ship) = self.catalogue.definitions.ships.get(name).filter(|ship| self.definition(&ship.name)) {
            self.parts_of(ship);
        }
    }

    pub fn parts_of(&mut self, ship: &Ship) {
        self.art_of(ship);
        self.all_but_art_of(ship);
    }

    /// Adds the ship's model, sheets, portrait and polygons, without opening any of them.
    pub fn pictures_of(&mut self, ship: &Ship) -> Pictures {
        let pictures = Pictures::of(ship, self.catalogue.art_era(ship));
        let polygon = pictures.polygon(&pictures.body(&self.catalogue.layers));
        for search in [&pictures.model, &pictures.sheet, &pictures.engine, &pictures.comm, polygon] {
            self.file(search);
        }
        pictures
    }

    /// Adds the ship's pictures, and the buffers, textures and trails that its model names.
    pub fn art_of(&mut self, ship: &Ship) {
        let catalogue = self.catalogue;
        let model = self.pictures_of(ship).model.find(&catalogue.layers);
        if let Some(model) = model.and_then(|path| catalogue.art.model(&path, catalogue.art_era(ship)).ok()) {
            self.paths.extend(model.files.iter().cloned());
            model.emitters.iter().for_each(|(trail, _)| self.trail(trail));
        }
    }

    pub fn all_but_art_of(&mut self, ship: &Ship) {
        ship.parent.iter().for_each(|parent| self.ship(parent));
        ship.emitters.iter().for_each(|emitter| self.trail(&emitter.trail));
        ship.info.sound.iter().for_each(|sound| self.file(&self.catalogue.sound(sound)));
        self.licence(ship.info.licence.as_ref());
        self.script(ship.info.script.as_ref());
        for name in ship.slots.iter().filter_map(|slot| slot.stock.as_ref()).chain(&ship.intrinsics) {
            self.outfit(name);
        }
        for definition in self.catalogue.files().flat_map(|file| &file.definitions) {
            if let Definition::Faction(name, _) = definition
                && ship.info.faction.as_deref() == Some(name)
            {
                self.definition(name);
            }
        }
    }

    /// Adds a script, and the modules and effects that it names.
    fn script(&mut self, script: Option<&Script>) {
        let catalogue = self.catalogue;
        let Some(script) = script else { return };
        let codes = catalogue.libraries.whole.files.with_modules(script);
        let origins = codes.iter().map(|code| code.at.origin());
        let files = origins.filter(|origin| origin.path.ends_with(".lua") && !is_stand_in(origin));
        self.paths.extend(files.map(|origin| origin.path.clone()));
        for effect in catalogue.definitions.effects_named_in(&codes) {
            if self.definition(&effect.name) {
                self.script(effect.script.as_ref());
                self.shader(effect.shader.as_ref());
                self.picture(&effect.name, "", "icon");
            }
        }
    }

    /// Adds the picture in `folder` whose name is written at `route`, in the file that defines `name`.
    fn picture(&mut self, name: &At<String>, folder: &str, route: &str) {
        let document = self.catalogue.file(&name.at.origin().path).and_then(|file| file.document.as_ref());
        let element = document.and_then(|data| Route::of(route).element(&data.root));
        element.inspect(|element| self.file(&Search::image(folder, &element.text)));
    }

    fn licence(&mut self, name: Option<&At<String>>) {
        if let Some(provider) = name.and_then(|name| self.catalogue.definitions.licences.get(name.as_str())) {
            self.outfit(&provider.name);
        }
    }

    pub fn store_picture_of(&mut self, outfit: &Outfit) {
        self.picture(&outfit.name, "gfx/outfit/store", "general/gfx_store");
    }

    pub fn outfit(&mut self, name: &str) {
        let definitions = &self.catalogue.definitions;
        let Some(outfit) = definitions.outfits.get(name).filter(|outfit| self.definition(&outfit.name)) else { return };
        self.licence(outfit.licence.as_ref());
        self.script(outfit.script.as_ref());
        self.store_picture_of(outfit);
        outfit
            .afterburner()
            .iter()
            .flat_map(|burner| &burner.sound)
            .for_each(|sound| self.file(&self.catalogue.sound(sound)));
        let Some(Weapon { ammo, round, .. }) = definitions.weapon(outfit) else { return };
        ammo.iter().for_each(|ammo| self.outfit(ammo));
        round.ship.iter().for_each(|fighter| self.ship(fighter));
        round.trail.iter().for_each(|emitter| self.trail(&emitter.trail));
        round.sound.iter().chain(&round.sound_hit).for_each(|sound| self.file(&self.catalogue.sound(sound)));
        self.shader(round.look.shader.as_ref());
        round.look.image.iter().chain(&round.look.image_end).for_each(|image| self.file(&Search::shot(image)));
    }

    pub fn trail(&mut self, name: &str) {
        for definition in self.catalogue.files().flat_map(|file| &file.definitions) {
            if let Definition::Trail(trail) = definition
                && *trail.name == name
                && self.definition(&trail.name)
            {
                self.shader(trail.shader.as_ref());
                trail.parent.iter().for_each(|parent| self.trail(parent));
            }
        }
    }
}
