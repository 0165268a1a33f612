//! The asset loaders for data files. Each fetches a file's bytes and hands them to the parsers in `data`.

use std::marker::PhantomData;

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};

use super::{LiveLayers, source};
use crate::{data::naev::Kind, model::prelude::*};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((register::<ShipAsset>, register::<DataAsset>));
}

/// A ship's XML file. [`Craft::from_asset`](crate::Craft::from_asset) turns it into components.
///
/// A plain path is in the app's own `assets` folder, and a `data://` path is in the layers of
/// [`DataPlugin`](crate::DataPlugin), where a save reloads it. Either way its parent, outfits and art are looked
/// for in the [`Catalogue`](crate::Catalogue). A file that cannot be read fails with a [`Diagnostic`].
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use shakedown::{Craft, ShipAsset};
/// fn launch(mut commands: Commands, asset_server: Res<AssetServer>) {
///     let petrel: Handle<ShipAsset> = asset_server.load("ships/petrel.xml");
///     commands.spawn(Craft::from_asset(petrel));
///     commands.spawn(Craft::from_asset(asset_server.load("data://ships/shakedown/tern.xml")));
/// }
/// ```
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ShipAsset {
    pub(super) file: Arc<DataFile>,
    pub(crate) ship: Arc<Ship>,
}

impl ShipAsset {
    /// The ship's name.
    pub fn name(&self) -> &str {
        &self.ship.name
    }

    /// The findings on values that the game reads differently from how they look, and on XML that it refuses.
    /// `Catalogue::check` finds every other mistake.
    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.file.findings.iter().chain(self.file.breaches())
    }
}

impl Decode for ShipAsset {
    fn decode(origin: Origin, bytes: Vec<u8>, _: &mut LoadContext) -> Result<Self, Diagnostic> {
        let file = Arc::new(DataFile::of_kind(Kind::Ship, &Arc::new(Document::from_bytes(origin, &bytes)?))?);
        let ship = file.ship().expect("a file that reads as a ship's defines one").clone();
        Ok(Self { file, ship })
    }
}

/// Any other data file: an outfit, a slot, a trail, a faction, constants or vehicles.
#[derive(Asset, TypePath)]
pub(super) struct DataAsset(pub Arc<DataFile>);

impl Decode for DataAsset {
    fn decode(origin: Origin, bytes: Vec<u8>, _: &mut LoadContext) -> Result<Self, Diagnostic> {
        DataFile::parse(origin, &bytes).map(|file| Self(Arc::new(file)))
    }
}

/// An asset that is made from the bytes of one file.
pub(super) trait Decode: Asset + Sized {
    fn decode(origin: Origin, bytes: Vec<u8>, context: &mut LoadContext) -> Result<Self, Diagnostic>;
}

pub(super) fn register<A: Decode>(app: &mut App) {
    let layers = app.world().resource::<LiveLayers>().clone();
    app.init_asset::<A>().register_asset_loader(Loader::<A>(layers, PhantomData));
}

/// The loader of one type of asset. It claims no file extension, so the app's own loaders keep theirs.
#[derive(TypePath)]
struct Loader<A>(LiveLayers, PhantomData<A>);

impl<A: Decode> AssetLoader for Loader<A> {
    type Asset = A;
    type Settings = ();
    type Error = Diagnostic;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<A, Diagnostic> {
        let in_layers = source::layer_path(context.path()).and_then(|path| self.0.get().origin(&path));
        let origin = in_layers.unwrap_or_else(|| Origin { display: context.path().to_string(), ..default() });
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await.map_err(|error| storage::unreadable(&origin, &error))?;
        A::decode(origin, bytes, context)
    }
}
