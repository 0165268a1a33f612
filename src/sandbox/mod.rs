//! The window. Each file here owns one part of its state, and has the systems that answer requests to change it.
//! The panels, in `ui`, show that state and send the requests.

mod actions;
mod arena;
mod changes;
mod comparison;
mod dialogs;
mod editor;
mod export;
mod external;
mod findings;
mod fits;
mod idle;
mod importer;
mod job;
mod key_names;
mod keys;
mod new_item;
mod notices;
mod outfit_table;
mod outfitter;
mod page;
mod portraits;
mod prelude;
mod publisher;
mod quitting;
mod recorder;
mod recovery;
mod release_notes;
mod renaming;
mod scripting;
mod session;
mod settings;
mod trials;
mod ui;
mod undo;
mod usage;
mod what_if;
mod workspace;

use bevy::prelude::*;

use actions::Action;
use arena::{Arena, ArenaRequest, Match, Sweep, SweepRequest};
use changes::{Changes, ShowGhost};
use comparison::{Column, CompareRequest, CompareView, Comparison, FleetShip, SortKey};
use dialogs::{Dialog, DialogRequest, Dialogs, Picking, Review, ToolWindow};
use editor::{EditRequest, Editor, Subject};
pub(crate) use export::film_showcase;
use export::{Export, Exports};
use findings::{FindingRequest, Findings};
use fits::{FitRequest, Fits, SlotsChanged};
use idle::Idle;
use importer::{ArtRequest, Drawing, Importer, Order};
use job::Job;
use key_names::key_label;
use keys::{Intent, Rebinding};
use new_item::{Awaited, ItemKind, NewItem};
use outfit_table::{Operation, OutfitRequest, OutfitTable};
use outfitter::{FitterRequest, Outfitter};
use portraits::Portraits;
use publisher::{ManifestPreview, PublishRequest, Publisher};
use recorder::{DemoRequest, Recorder};
use recovery::{Recover, Recovery};
use release_notes::{NotesRequest, ReleaseNotes, Report};
use renaming::{Planned, RenameForm, RenameRequest};
use scripting::OpenScript;
pub(crate) use session::Opening;
use session::{Fly, LayerRequest, Open};
use settings::{ClipFormat, ClipSettings, Tab};
pub(crate) use settings::{ConfigFolder, SettingsFile};
use trials::TrialResults;
use undo::{History, UndoRequest};
use usage::{Sell, Usage, Uses};
use what_if::{Answers, WhatIf};
use workspace::Destination;

use crate::engine::view::ViewSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<notices::Notices>()
        .configure_sets(Update, SandboxSystems.before(ViewSystems::Place))
        .add_plugins((settings::plugin, keys::plugin, session::plugin, page::plugin, dialogs::plugin, idle::plugin))
        .add_plugins((workspace::plugin, editor::plugin, new_item::plugin, importer::plugin, fits::plugin))
        .add_plugins((undo::plugin, recovery::plugin, changes::plugin, findings::plugin, what_if::plugin))
        .add_plugins((
            trials::plugin,
            arena::plugin,
            comparison::plugin,
            outfit_table::plugin,
            portraits::plugin,
            scripting::plugin,
        ))
        .add_plugins((renaming::plugin, usage::plugin, release_notes::plugin, outfitter::plugin, key_names::plugin))
        .add_plugins((recorder::plugin, export::plugin, publisher::plugin, quitting::plugin, ui::plugin));
}

/// The systems that answer requests. They run before the view is placed, so an answer shows in the same frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct SandboxSystems;

/// An error from any tool, where the window only shows it to the user.
type AnyError = Box<dyn std::error::Error + Send + Sync>;
