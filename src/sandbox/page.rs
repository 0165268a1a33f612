//! The page that fills the middle of the window, and how the scene is set up for each.

use super::{Tab, prelude::*};
use crate::{
    engine::view::{CameraSettings, Exhibits, Framing},
    model::demo::Scene,
};

pub(super) fn plugin(app: &mut App) {
    // The scene is set up before the frame's steps, or a demo started from the workbench would begin on the turntable.
    app.init_state::<Page>()
        .add_systems(Update, leave_what_is_absent.in_set(SandboxSystems))
        .add_systems(RunFixedMainLoop, set_up_scene.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Page {
    #[default]
    Fly,
    Workbench,
    Shipyard,
    Trials,
    Compare,
    Arena,
}

impl Page {
    /// The pages that a ship or a vehicle has, with their titles.
    pub fn all(is_vehicle: bool) -> &'static [(Self, &'static str)] {
        match is_vehicle {
            true => &[
                (Self::Fly, "Drive"),
                (Self::Shipyard, "Record card"),
                (Self::Trials, "Trials"),
                (Self::Compare, "Compare"),
            ],
            false => &[
                (Self::Fly, "Fly"),
                (Self::Workbench, "Workbench"),
                (Self::Shipyard, "Shipyard"),
                (Self::Trials, "Trials"),
                (Self::Compare, "Compare"),
                (Self::Arena, "Arena"),
            ],
        }
    }

    pub fn shows_scene(self) -> bool {
        matches!(self, Self::Fly | Self::Workbench | Self::Arena)
    }

    /// The page on which `scene` is flown.
    pub fn flying(scene: &Scene) -> Self {
        if scene.bout.is_some() { Self::Arena } else { Self::Fly }
    }
}

/// A vehicle lacks some of a ship's pages and tabs.
fn leave_what_is_absent(flown: Flown, page: Res<State<Page>>, mut settings: ResMut<Settings>, mut commands: Commands) {
    let is_vehicle = flown.as_ship().is_none();
    if Page::all(is_vehicle).iter().all(|(other, _)| other != page.get()) {
        commands.set_state(Page::Fly);
    }
    if Tab::all(is_vehicle).iter().all(|(other, _)| *other != settings.tab) {
        settings.tab = Tab::Edit;
    }
}

fn set_up_scene(
    page: Res<State<Page>>,
    mut commands: Commands,
    (mut camera_settings, mut overlays): (ResMut<CameraSettings>, ResMut<Overlays>),
    (mut settings, mut exhibits): (ResMut<Settings>, ResMut<Exhibits>),
    (mut last_page, mut mounts_in_flight): (Local<Option<Page>>, Local<Option<bool>>),
) {
    let page = **page;
    camera_settings.shows_reach = overlays.arcs;
    if last_page.replace(page) == Some(page) {
        return;
    }
    // The workbench always numbers the mounts. Leaving it restores the user's own choice.
    overlays.mounts = mounts_in_flight.take().unwrap_or(overlays.mounts);
    if page == Page::Workbench {
        *mounts_in_flight = Some(std::mem::replace(&mut overlays.mounts, true));
        settings.tab = Tab::Edit;
    }
    overlays.gauges = matches!(page, Page::Fly | Page::Arena);
    *exhibits = Exhibits { hulls: Vec::new(), alone: !page.shows_scene() };
    let framing = match page {
        Page::Fly | Page::Arena => Framing::Follow,
        Page::Workbench => Framing::Turntable { strip: true },
        _ => Framing::Exhibits,
    };
    *camera_settings = CameraSettings { framing, clear_area: camera_settings.clear_area, ..default() };
    if page != Page::Arena {
        commands.trigger(StageRequest::LeaveBout);
    }
    if page.shows_scene() {
        commands.trigger(StageRequest::Stand(page == Page::Workbench));
    }
}
