//! The panels, one to a file. Each shows state and sends messages.

mod arena;
mod capture;
mod compare;
mod dialogs;
mod edit_tab;
mod figures;
mod form;
mod import;
mod layout;
mod loading;
mod modifiers;
mod news;
mod outfitting;
mod portraits;
mod problems;
mod publish;
mod range;
mod replay;
mod scripts;
mod ship_list;
mod shipyard;
#[cfg(test)]
mod tests;
mod top_bar;
mod trials;
mod vehicle;
mod viewport;
mod widgets;
mod windows;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::{
    engine::{hud::HudSystems, loading::DataState},
    sandbox::{Page, Settings, Tab},
};

pub(crate) fn plugin(app: &mut App) {
    let has_panels = |settings: Res<Settings>| settings.panels;
    let on_tab = |tab| {
        move |settings: Res<Settings>, page: Res<Page>| {
            settings.panels && settings.tab == tab && matches!(*page, Page::Fly | Page::Workbench)
        }
    };
    // Each panel takes its room from what the earlier ones have left. One that is for ships alone, or for vehicles
    // alone, asks for that component, and so does not run for the other kind.
    let edges = (top_bar::show, ship_list::show.run_if(has_panels));
    let inspector = (
        figures::show.run_if(on_tab(Tab::Figures)),
        outfitting::show.run_if(on_tab(Tab::Outfit)),
        vehicle::show_card.run_if(on_tab(Tab::Figures)),
        vehicle::show_forms.run_if(on_tab(Tab::Outfit).or_else(on_tab(Tab::Edit))),
        range::show.run_if(on_tab(Tab::Range)),
        edit_tab::show.run_if(on_tab(Tab::Edit)),
        scripts::show.run_if(on_tab(Tab::Scripts)),
        arena::show.run_if(has_panels.and_then(resource_equals(Page::Arena))),
    );
    let pages = (
        (shipyard::show, vehicle::show_page).chain().run_if(resource_equals(Page::Shipyard)),
        trials::show.run_if(resource_equals(Page::Trials)),
        compare::show.run_if(resource_equals(Page::Compare)),
    );
    let panels = (
        layout::begin,
        edges.chain(),
        inspector.chain(),
        problems::show,
        (replay::show, replay::show_bout).chain(),
        pages.chain(),
        viewport::show,
    )
        .chain();
    let floating = (
        news::show_state,
        news::show_first_keys,
        news::show_notices,
        capture::show,
        windows::show_keys,
        windows::show_data,
        publish::show,
        vehicle::show_dialog,
        dialogs::show,
        dialogs::show_recovery,
        dialogs::show_undo,
        import::show,
        windows::pick_files,
    )
        .chain();
    app.add_plugins(modifiers::plugin)
        .init_resource::<layout::FreeArea>()
        .init_resource::<portraits::Portraits>()
        .init_resource::<windows::Windows>()
        .init_resource::<compare::ComparePage>()
        .add_systems(Update, (portraits::make_wanted, windows::toggle_keys))
        .add_systems(Update, compare::follow_slots.after(super::SandboxSystems))
        .add_systems(
            EguiPrimaryContextPass,
            (panels.before(HudSystems), floating.after(HudSystems)).run_if(not(in_state(DataState::Loading))),
        )
        .add_systems(EguiPrimaryContextPass, loading::show.run_if(in_state(DataState::Loading)));
}
