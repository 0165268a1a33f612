//! What the menus offer, with each item's keys. The top bar and the search box both list these.

use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{Key, KeyboardShortcut, Modifiers};

use super::{compare, outbox::Request, prelude::*};
use crate::{
    engine::sim::{Ghost, TimeRule},
    sandbox::{
        Action, CompareRequest, DialogRequest, Dialogs, EditRequest, Editor, Export, History, Intent, NewItem, Open,
        OpenScript, Picking, RenameRequest, Tab, ToolWindow, UndoRequest,
    },
    tools::edit::ScriptOwner,
};

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shifted(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

pub(super) const SEARCH: KeyboardShortcut = command(Key::P);
pub(super) const EDIT_FILE: KeyboardShortcut = command(Key::E);
pub(super) const SAVE: KeyboardShortcut = command(Key::S);
pub(super) const UNDO: KeyboardShortcut = command(Key::Z);
pub(super) const REDO: KeyboardShortcut = shifted(Key::Z);
const PAGE_KEYS: [Key; 6] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];

#[derive(Clone, Copy)]
enum Keys {
    None,
    /// A key with Ctrl or Command.
    Shortcut(KeyboardShortcut),
    /// The key of an action, which the user may have changed.
    Of(Action),
}

pub(super) struct Item<'a> {
    pub label: String,
    /// Other words that the search box finds it by.
    pub also: &'static str,
    pub is_enabled: bool,
    /// For a switch or a choice, whether it is on.
    pub is_on: Option<bool>,
    /// Whether it acts on the scene, which only some pages show.
    pub needs_scene: bool,
    keys: Keys,
    send: Box<dyn Fn(&egui::Context) + 'a>,
}

impl<'a> Item<'a> {
    pub fn new<R: Request>(label: impl Into<String>, request: impl Fn() -> R + 'a) -> Self {
        Self::doing(label.into(), Box::new(move |context| context.send(request())))
    }

    fn doing(label: String, send: Box<dyn Fn(&egui::Context) + 'a>) -> Self {
        Self { label, also: "", is_enabled: true, is_on: None, needs_scene: false, keys: Keys::None, send }
    }

    fn action(action: Action) -> Self {
        Self { keys: Keys::Of(action), ..Self::new(action.label(), move || action) }
    }

    fn in_scene(action: Action) -> Self {
        Self { needs_scene: true, ..Self::action(action) }
    }

    fn window(label: &str, window: ToolWindow) -> Self {
        Self::new(label, move || DialogRequest::Toggle(window))
    }

    fn picking(label: &str, what: Picking) -> Self {
        Self::new(label, move || DialogRequest::Pick(what))
    }

    fn shortcut(self, shortcut: KeyboardShortcut) -> Self {
        Self { keys: Keys::Shortcut(shortcut), ..self }
    }

    fn also(self, also: &'static str) -> Self {
        Self { also, ..self }
    }

    fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    fn on(self, is_on: bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    /// Its keys as this system and keyboard name them.
    pub fn keys(&self, context: &egui::Context, settings: &Settings) -> String {
        match self.keys {
            Keys::None => String::new(),
            Keys::Shortcut(shortcut) => context.format_shortcut(&shortcut).replace("+Comma", "+,"),
            Keys::Of(action) => action.key(settings).unwrap_or_default(),
        }
    }

    /// Sends its request. From a `page` with no scene, one that needs the scene goes there too.
    pub fn run(&self, context: &egui::Context, page: Page) {
        if self.needs_scene && !page.shows_scene() {
            context.send(Page::Fly);
        }
        (self.send)(context);
    }
}

/// Items that belong together. A menu has a line between two groups, and one with a `title` is a menu within it.
pub(super) struct Group<'a> {
    pub title: Option<&'static str>,
    pub items: Vec<Item<'a>>,
}

fn group<'a>(items: impl IntoIterator<Item = Item<'a>>) -> Group<'a> {
    Group { title: None, items: items.into_iter().collect() }
}

fn submenu<'a>(title: &'static str, items: impl IntoIterator<Item = Item<'a>>) -> Group<'a> {
    Group { title: Some(title), ..group(items) }
}

#[derive(Clone, Copy)]
pub(super) enum Menu {
    File,
    Edit,
    View,
    Flight,
    Capture,
    Help,
}

impl Menu {
    pub const ALL: [Self; 6] = [Self::File, Self::Edit, Self::View, Self::Flight, Self::Capture, Self::Help];
}

/// The state that decides what the menus offer.
#[derive(SystemParam)]
pub(super) struct Menus<'w, 's> {
    pub catalogue: Res<'w, Catalogue>,
    pub page: Res<'w, State<Page>>,
    flown: Query<'w, 's, &'static Built, With<Player>>,
    playback: Res<'w, Playback>,
    pace: Res<'w, Pace>,
    overlays: Res<'w, Overlays>,
    ghost: Res<'w, Ghost>,
    intent: Res<'w, Intent>,
    editor: Res<'w, Editor>,
    history: Res<'w, History>,
}

impl Menus<'_, '_> {
    pub fn title(&self, menu: Menu) -> &'static str {
        match menu {
            Menu::File => "File",
            Menu::Edit => "Edit",
            Menu::View => "View",
            Menu::Flight if self.is_vehicle() => "Driving",
            Menu::Flight => "Flight",
            Menu::Capture => "Capture",
            Menu::Help => "Help",
        }
    }

    pub fn groups<'a>(&'a self, menu: Menu, settings: &'a Settings) -> Vec<Group<'a>> {
        match menu {
            Menu::File => self.file(settings),
            Menu::Edit => self.edit(),
            Menu::View => self.view(settings),
            Menu::Flight => self.flight(settings),
            Menu::Capture => self.capture(settings),
            Menu::Help => vec![group([Item::action(Action::Help).also("controls keyboard bindings"), Self::search()])],
        }
    }

    pub fn is_vehicle(&self) -> bool {
        self.flown.single().is_ok_and(|craft| craft.as_ship().is_none())
    }

    pub fn is_recording(&self) -> bool {
        matches!(*self.playback, Playback::Recording { .. })
    }

    fn ship(&self) -> Option<&Arc<Ship>> {
        Some(self.flown.single().ok()?.as_ship()?.hull())
    }

    /// The flown craft's name, where its file has it.
    fn name(&self) -> Option<&At<String>> {
        let name = &self.flown.single().ok()?.name;
        let ship = self.catalogue.definitions.ships.get(name).map(|ship| &ship.name);
        ship.or_else(|| Some(&self.catalogue.vehicles.get(name)?.name))
    }

    fn search<'a>() -> Item<'a> {
        Item::new("Search for anything…", || DialogRequest::Search).shortcut(SEARCH)
    }

    pub fn open_in_editor(&self) -> Option<Item<'_>> {
        let name = self.name()?;
        Some(
            Item::new("Open in editor", || EditRequest::RevealOwn(name.at.clone()))
                .shortcut(EDIT_FILE)
                .also("xml text file"),
        )
    }

    fn file<'a>(&'a self, settings: &'a Settings) -> Vec<Group<'a>> {
        let flown = self.flown.single().map_or("", |craft| &craft.name);
        let open = [
            Item::picking("Open a file…", Picking::File).shortcut(command(Key::O)).also("ship zip demo xml"),
            Item::picking("Open a folder…", Picking::Folder).shortcut(shifted(Key::O)).also("plugin game data"),
        ];
        let recent = settings.recent.iter().map(|path| Item::new(path.shown(), || Open(path.clone())));
        let from_art = Item::picking("New ship from a model or a picture…", Picking::Art { replaces_art: false });
        let from_ship = self.ship().into_iter().flat_map(|ship| {
            [
                Item::new(format!("New variant of the {flown}…"), || DialogRequest::New(NewItem::variant(ship))),
                Item::new(format!("New ship from the {flown}…"), || DialogRequest::New(NewItem::copy(ship))),
            ]
        });
        let vehicle = Item::new("New Dirtside vehicle…", move || {
            DialogRequest::New(NewItem::vehicle(&self.catalogue, flown, false))
        });
        let save = [
            Item::new("Review and save…", || EditRequest::Review).shortcut(SAVE).enabled(self.editor.has_unsaved()),
            Item::new("Undo last file change…", || UndoRequest::Ask).enabled(self.history.can_undo),
        ];
        vec![
            group(open),
            submenu("Open recent", recent),
            group(
                [from_art.shortcut(command(Key::N)).also("import art gltf")]
                    .into_iter()
                    .chain(from_ship)
                    .chain([vehicle]),
            ),
            group(self.open_in_editor().into_iter().chain(save)),
            group([
                Item::window("Changes and release notes…", ToolWindow::Changes).also("diff git"),
                Item::window("Publish a plugin…", ToolWindow::Publish).also("pack zip manifest"),
            ]),
            group([
                Item::window("Data and settings…", ToolWindow::Data)
                    .shortcut(command(Key::Comma))
                    .also("layers era sound volume editor preferences options"),
                Item::new("Quit", || DialogRequest::Quit).shortcut(command(Key::Q)).also("exit close"),
            ]),
        ]
    }

    fn edit(&self) -> Vec<Group<'_>> {
        let path = self.flown.single().map_or("", |craft| &craft.origin().path);
        let steps = [("Undo", -1, UNDO), ("Redo", 1, REDO)].map(|(label, by, keys)| {
            Item::new(label, move || EditRequest::Step(by)).shortcut(keys).enabled(self.editor.can_step(by, path))
        });
        let kind = if self.is_vehicle() { Referent::Vehicle } else { Referent::Ship };
        let rename = self.name().map(|name| {
            Item::new(format!("Rename the {}…", **name), move || {
                RenameRequest::Ask(Thing::new(kind, name), name.value.clone())
            })
        });
        let script = self.ship().filter(|ship| ScriptOwner::Ship(ship).place(&self.catalogue).is_some());
        let script =
            script.map(|_| Item::new("Add or open its script", move || OpenScript(path.to_owned())).also("lua"));
        vec![group(steps), group(rename.into_iter().chain(script))]
    }

    fn view(&self, settings: &Settings) -> Vec<Group<'_>> {
        let pages = Page::all(self.is_vehicle()).iter().zip(PAGE_KEYS).map(|(&(page, title), key)| {
            let also = match page {
                Page::Fly | Page::Compare => "",
                Page::Workbench => "mounts emitters turntable light normals wireframe",
                Page::Shipyard => "shop sell sale price",
                Page::Trials => "measure speed turning",
                Page::Arena => "duel balance rivals sweep fight",
            };
            Item::new(title, move || page).shortcut(command(key)).on(*self.page == page).also(also)
        });
        let tabs = Tab::all(self.is_vehicle()).iter().map(|&(tab, title)| {
            let also = match tab {
                Tab::Figures => "stats",
                Tab::Outfit => "fit equip faction budget cargo",
                Tab::Edit => "form mass numbers slots",
                Tab::Practice => "targets range nebula fleet ghost test weapons",
                Tab::Scripts => "lua",
            };
            Item {
                needs_scene: true,
                ..Item::new(format!("{title} tab"), move || tab).on(settings.tab == tab).also(also)
            }
        });
        let comparisons = compare::views(self.is_vehicle()).map(|(view, title)| {
            let show = move |context: &egui::Context| {
                context.send(Page::Compare);
                context.send(CompareRequest::Show(view));
            };
            Item::doing(title.to_owned(), Box::new(show))
        });
        let overlays = [
            Item::in_scene(Action::Mounts).on(self.overlays.mounts),
            Item::in_scene(Action::Arcs).on(self.overlays.arcs),
            Item::in_scene(Action::Polygon).on(self.overlays.polygon),
            Item::in_scene(Action::Ghost).on(self.ghost.0.is_some()),
        ];
        let window = [Item::in_scene(Action::ZoomIn), Item::in_scene(Action::ZoomOut), Item::action(Action::Panels)];
        vec![
            group(pages),
            submenu("Side panel", tabs),
            submenu("Comparisons", comparisons),
            group(overlays),
            group(window),
        ]
    }

    fn flight(&self, settings: &Settings) -> Vec<Group<'_>> {
        let time = [
            Item::in_scene(Action::Pause).on(self.pace.paused),
            Item::in_scene(Action::SingleStep),
            Item::in_scene(Action::SlowMotion).on(self.pace.speed < 1.0),
            Item::in_scene(Action::Restart),
        ];
        let rules = [
            (TimeRule::Game, "Speeds the world up, as in the game"),
            (TimeRule::Spec, "Slows the world down, as the format's description says"),
            (TimeRule::Off, "Does nothing"),
        ];
        let rules = rules.into_iter().filter(|_| !self.is_vehicle()).map(|(rule, label)| Item {
            needs_scene: true,
            ..Item::new(label, move || rule).on(self.pace.rule == rule)
        });
        let targets = [
            Item::in_scene(Action::AddTarget),
            Item::in_scene(Action::NextTarget),
            Item::in_scene(Action::MouseAim).on(self.intent.mouse_aim),
        ];
        let crafts = [Item::action(Action::NextShip), Item::action(Action::PreviousShip)];
        let mute = Item::in_scene(Action::Mute).on(settings.muted).also("sound");
        vec![group(time), submenu("What a time_mod above 1 does", rules), group(targets), group(crafts), group([mute])]
    }

    pub fn record(&self) -> Item<'_> {
        let label = if self.is_recording() { "Stop recording" } else { "Record" };
        Item { label: label.to_owned(), ..Item::in_scene(Action::Demo).also("clip gif video mp4 demo") }
    }

    fn capture<'a>(&'a self, settings: &'a Settings) -> Vec<Group<'a>> {
        let subject = if matches!(*self.playback, Playback::Playing(_)) { "this demo" } else { "a showcase" };
        vec![
            group([
                self.record(),
                Item::action(Action::Screenshot).also("png picture"),
                Item::new(format!("Make a clip of {subject}"), || Export::Clip(None)).also("export gif video"),
            ]),
            group([
                Item::window("Clip settings and demos…", ToolWindow::Capture).also("format size backdrop replay"),
                Item::new("Open the output folder", || Export::Browse(settings.output_folder())),
            ]),
        ]
    }
}

/// Readies this pass for the shortcuts, before any panel is drawn.
pub(super) fn prepare_for_keys(layout: Layout, dialogs: Res<Dialogs>, mut actions: MessageReader<Action>) {
    let context = layout.context();
    if actions.read().any(|action| *action == Action::Screenshot) {
        egui::Popup::close_all(&context);
    }
    let is_save = |event: &egui::Event| {
        matches!(event, egui::Event::Key { key: Key::S, modifiers: Modifiers { command: true, .. }, .. })
    };
    // A field that loses the keyboard turns what has been typed in it into an edit, which is then saved too.
    if !dialogs.has_keyboard() && context.input(|input| input.events.iter().any(is_save)) {
        context.memory_mut(egui::Memory::stop_text_input);
    }
    // On some keyboards the keys that are printed with digits type other signs.
    context.input_mut(|input| {
        for event in &mut input.events {
            if let egui::Event::Key {
                key, physical_key: Some(place), modifiers: Modifiers { command: true, .. }, ..
            } = event
                && PAGE_KEYS.contains(place)
            {
                *key = *place;
            }
        }
    });
}

/// Answers the items' shortcuts. It runs after the viewport, or the last move of a drag would redo what an undo in the same
/// frame had undone.
pub(super) fn answer_shortcuts(layout: Layout, menus: Menus, dialogs: Res<Dialogs>) {
    let context = layout.context();
    let is_shortcut = |event: &egui::Event| matches!(event, egui::Event::Key { modifiers, .. } if modifiers.command);
    if dialogs.has_keyboard() || !context.input(|input| input.events.iter().any(is_shortcut)) {
        return;
    }
    let groups = Menu::ALL.into_iter().flat_map(|menu| menus.groups(menu, &layout.settings));
    let other_redo = Item::new("", || EditRequest::Step(1)).shortcut(command(Key::Y));
    let items = groups.flat_map(|group| group.items).chain([other_redo]);
    let mut items =
        Vec::from_iter(items.filter_map(|it| if let Keys::Shortcut(keys) = it.keys { Some((keys, it)) } else { None }));
    // egui lets Ctrl+Shift+Z count as Ctrl+Z too.
    items.sort_by_key(|(keys, _)| !keys.modifiers.shift);
    // A field has an undo of its own.
    items.retain(|(keys, _)| !context.egui_wants_keyboard_input() || ![Key::Z, Key::Y].contains(&keys.logical_key));
    for (keys, item) in items {
        if context.input_mut(|input| input.consume_shortcut(&keys)) {
            item.run(&context, **menus.page);
        }
    }
}
