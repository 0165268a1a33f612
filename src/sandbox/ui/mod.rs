//! The egui panels, one to a file. Each shows state and sends requests, and leaves files and work to `sandbox`.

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
mod menus;
mod model_look;
mod modifiers;
mod moved_ships;
mod new_item;
mod outbox;
mod outfitting;
mod practice;
mod prelude;
mod problems;
mod publish;
mod release_notes;
mod rename;
mod replay;
mod review;
mod script_button;
mod scripts;
mod search;
mod ship_list;
mod shipyard;
mod status_bar;
#[cfg(test)]
mod tests;
mod top_bar;
mod trials;
mod usage;
mod vehicle;
mod viewport;
mod widgets;
mod windows;

use bevy_egui::EguiPrimaryContextPass;

use super::{Dialogs, Tab, ToolWindow, ui::prelude::*};
use crate::engine::{hud::HudSystems, loading::DataState};

pub(crate) fn plugin(app: &mut App) {
    let has_panels = |settings: Res<Settings>| settings.panels;
    let on_tab = |tab| {
        move |settings: Res<Settings>, page: Res<State<Page>>| {
            settings.panels && settings.tab == tab && page.shows_scene()
        }
    };
    // The Arena's own panel is wide, and in a small window would leave no room for the scene.
    let has_room_for_tabs = |page: Res<State<Page>>, window: Query<&Window>| {
        *page != Page::Arena || window.iter().all(|window| window.width() >= 1000.0)
    };
    let is_open = |window| move |dialogs: Res<Dialogs>| dialogs.window == Some(window) && !dialogs.has_keyboard();
    let deliver = || (outbox::deliver, super::dialogs::serve).chain();
    // Each panel takes its room from what the earlier ones have left. A panel for ships alone, or for vehicles alone,
    // takes `FlownShip` or `FlownVehicle`, and so does not run for the other kind.
    let inspector = (
        figures::show.run_if(on_tab(Tab::Figures)),
        outfitting::show.run_if(on_tab(Tab::Outfit)),
        vehicle::show_card.run_if(on_tab(Tab::Figures)),
        vehicle::show_forms.run_if(on_tab(Tab::Edit)),
        practice::show.run_if(on_tab(Tab::Practice)),
        edit_tab::show.run_if(on_tab(Tab::Edit)),
        scripts::show.run_if(on_tab(Tab::Scripts)),
    );
    let panels = (
        layout::begin,
        menus::prepare_for_keys,
        top_bar::show,
        status_bar::show,
        ship_list::show.run_if(has_panels).run_if(not(in_state(Page::Arena))),
        arena::show.run_if(has_panels).run_if(in_state(Page::Arena)),
        inspector.chain().run_if(has_room_for_tabs),
        problems::show,
        replay::show,
        status_bar::show_changes,
        (shipyard::show, vehicle::show_page).chain().run_if(in_state(Page::Shipyard)),
        trials::show.run_if(in_state(Page::Trials)),
        compare::show.run_if(in_state(Page::Compare)),
        viewport::show,
        menus::answer_shortcuts,
        deliver(),
    );
    let floating = (
        capture::show.run_if(is_open(ToolWindow::Capture)),
        windows::show_keys.run_if(is_open(ToolWindow::Keys)),
        windows::show_data.run_if(is_open(ToolWindow::Data)),
        release_notes::show.run_if(is_open(ToolWindow::Changes)),
        publish::show.run_if(is_open(ToolWindow::Publish)),
        dialogs::show,
        search::show,
        dialogs::show_file_picker,
        deliver(),
    );
    let all = (panels.chain().before(HudSystems), floating.chain().after(HudSystems));
    // The player is built a few frames before the loading state ends.
    let has_opened = || any_with_component::<Built>.or_else(not(in_state(DataState::Loading)));
    app.add_plugins(modifiers::plugin)
        .init_resource::<layout::Screen>()
        .add_systems(EguiPrimaryContextPass, all.run_if(has_opened()))
        .add_systems(EguiPrimaryContextPass, loading::show.run_if(not(has_opened())));
}
