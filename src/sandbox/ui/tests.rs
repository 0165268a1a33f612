//! Tests of the panels. They find widgets by their labels, in a sandbox that has no screen.

mod arena;
mod design;
mod format;
mod import;
mod keeping;
mod menus;
mod mounts;
mod names;
mod outfits;
mod publish;
#[cfg(unix)]
mod scripts;
mod vehicles;

use std::{
    fs,
    time::{Duration, Instant},
};

use bevy::{prelude::*, window::PrimaryWindow, winit::WinitSettings};
use bevy_egui::{EguiContext, EguiOutput, PrimaryEguiContext, egui, input::EguiInputEvent};
use egui_kittest::{
    Node,
    kittest::{NodeT, Queryable, State},
};
use tempfile::TempDir;

use crate::{
    engine::{
        app,
        sim::{Built, Mass, Playback, Player, Stage, StageRequest},
        view::Speakers,
    },
    model::prelude::*,
    sandbox::{self, ConfigFolder, Opening, SettingsFile, page::Page, settings::Settings},
};

const KITE: &str = "<ship name='Kite' inherits='Tern'>\n<characteristics><mass>77</mass></characteristics>\n</ship>\n";

/// A user's files: the plugin `mod`, which has the Kite, and their settings.
struct User(TempDir);

impl User {
    fn new() -> Self {
        let user = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(user.path("mod/ships")).unwrap();
        fs::write(user.kite(), KITE).unwrap();
        user
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
        self
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    fn kite(&self) -> PathBuf {
        self.path("mod/ships/kite.xml")
    }

    fn opens(&self, ship: &str) -> Panels {
        self.opens_by(ship, Choices::default())
    }

    fn opens_by(&self, ship: &str, choices: Choices) -> Panels {
        let layers =
            Layers::open(&[concat!(env!("CARGO_MANIFEST_DIR"), "/assets/fleet").into(), self.path("mod")], &[])
                .unwrap();
        let mut app = app::headless(Catalogue::unread(layers, choices)).unwrap();
        let config = ConfigFolder(Some(self.path("config")));
        let file = SettingsFile::open(&config);
        let mut settings = file.saved.clone();
        settings.output = Some(self.path("out"));
        // Tall enough that no panel scrolls.
        app.world_mut().spawn((Window { resolution: (1600, 2000).into(), ..default() }, PrimaryWindow));
        app.insert_resource(Opening::Name(ship.to_owned()))
            .insert_resource(settings)
            .insert_resource(file)
            .insert_resource(config)
            .init_resource::<WinitSettings>()
            .init_resource::<Speakers>()
            .add_plugins(sandbox::plugin);
        app.finish();
        app.cleanup();
        app.update();
        let world = app.world_mut();
        let context = world.query_filtered::<Entity, With<PrimaryEguiContext>>().single(world).unwrap();
        world.get_mut::<EguiContext>(context).unwrap().get_mut().enable_accesskit();
        let mut panels = Panels { app, context };
        panels.until_flying(ship);
        panels
    }
}

/// A running sandbox. Dropping it is like killing the program, since it gets no `AppExit`.
struct Panels {
    app: App,
    context: Entity,
}

impl Panels {
    /// Runs frames until `probe` returns something. `probe` gets the root widget, and any clicks or typing that it
    /// makes in that last frame are sent to the app.
    #[track_caller]
    fn until<T>(&mut self, what: &str, mut probe: impl FnMut(Node, &mut World) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(90);
        loop {
            self.app.update();
            let world = self.app.world_mut();
            let tree = world.get::<EguiOutput>(self.context).unwrap().platform_output.accesskit_update.clone();
            let widgets = State::new(tree.expect("AccessKit is on"));
            let input = egui::mutex::Mutex::default();
            let root = Node::new(widgets.root(), &input, 1.0);
            if let Some(answer) = probe(root, world) {
                let context = self.context;
                world.write_message_batch(input.lock().drain(..).map(|event| EguiInputEvent { context, event }));
                return answer;
            }
            assert!(Instant::now() < deadline, "gave up waiting for {what} among {root:#?}");
        }
    }

    /// Ends it as the user would, so that it leaves no recovery draft for the next to offer.
    fn quit(mut self) {
        self.app.world_mut().write_message(AppExit::Success);
        self.app.update();
    }

    #[track_caller]
    fn sees(&mut self, words: &str) {
        self.until(words, |root, _| root.query_all_by_label_contains(words).next().map(drop));
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.until(label, |root, _| {
            let is_usable = |node: &Node| !node.accesskit_node().is_disabled();
            root.query_all_by_label(label).find(is_usable).map(|node| node.click_accesskit())
        });
    }

    /// Chooses `item` from the menu that has this `title`.
    #[track_caller]
    fn menu(&mut self, title: &str, item: &str) {
        for label in [title, item] {
            self.until(label, |root, _| {
                let is_usable = |node: &Node| {
                    node.accesskit_node().role() == egui::accesskit::Role::Button
                        && !node.accesskit_node().is_disabled()
                };
                root.query_all_by_label(label).find(is_usable).map(|node| node.click_accesskit())
            });
        }
    }

    /// Shows the side panel's tab that has this `title`. A menu has the title of one, but cannot be selected.
    #[track_caller]
    fn tab(&mut self, title: &str) {
        self.until(title, |root, _| {
            let is_tab = |node: &Node| node.accesskit_node().toggled().is_some();
            root.query_all_by_label(title).find(is_tab).map(|node| node.click_accesskit())
        });
    }

    #[track_caller]
    fn until_exit(&mut self) {
        self.until("the exit", |_, world| (!world.resource::<Messages<AppExit>>().is_empty()).then_some(()));
    }

    #[track_caller]
    fn until_gone(&mut self, label: &str) {
        self.until(&format!("{label} to go"), |root, _| root.query_all_by_label(label).next().is_none().then_some(()));
    }

    /// Types `text` over the number that has this label, and leaves the keyboard there.
    #[track_caller]
    fn type_number(&mut self, label: &str, text: &str) {
        self.until(label, |root, _| {
            let field = root.query_all_by_label(label).find(|node| node.accesskit_node().numeric_value().is_some());
            field.map(|field| field.focus())
        });
        self.until("the keyboard", |root, _| root.query_by(|node| node.is_focused())?.value());
        self.types(text);
    }

    /// Types `text` over the number that has this label, and presses Enter.
    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        self.type_number(label, text);
        self.press(egui::Key::Enter);
    }

    /// Types into whatever has the keyboard, once something has.
    #[track_caller]
    fn types(&mut self, text: &str) {
        self.until("the keyboard", |root, _| {
            root.query_by(|node| node.is_focused() && node.value().is_some()).map(|field| field.type_text(text))
        });
        self.app.update();
    }

    fn press(&mut self, key: egui::Key) {
        self.press_with(egui::Modifiers::NONE, key);
    }

    fn press_with(&mut self, modifiers: egui::Modifiers, key: egui::Key) {
        let event = |pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        let context = self.context;
        self.app.world_mut().write_message_batch([true, false].map(|it| EguiInputEvent { context, event: event(it) }));
        self.app.update();
        self.app.update();
    }

    /// Clicks the first button whose label has these words in it.
    #[track_caller]
    fn click_on(&mut self, words: &str) {
        self.until(words, |root, _| {
            let is_button = |node: &Node| node.accesskit_node().role() == egui::accesskit::Role::Button;
            root.query_all_by_label_contains(words).find(is_button).map(|node| node.click_accesskit())
        });
    }

    #[track_caller]
    fn until_figure(&mut self, figure: Figure, expected: f64) {
        self.until(&format!("{figure:?} to be {expected}"), |_, world| {
            ((player::<Built>(world)?.as_ship()?.figures[figure] - expected).abs() < 1e-9).then_some(())
        });
    }

    /// Types `text` at the end of the text field with this label.
    #[track_caller]
    fn type_in(&mut self, label: &str, text: &str) {
        fn field<'a>(root: &'a Node, label: &'a str) -> Option<Node<'a>> {
            root.query_all_by_label(label).find(|node| node.accesskit_node().is_text_input())
        }
        self.until(label, |root, _| field(&root, label).map(|field| field.focus()));
        self.until("the keyboard", |root, _| {
            field(&root, label).filter(Node::is_focused).map(|field| field.type_text(text))
        });
    }

    #[track_caller]
    fn until_flying(&mut self, ship: &str) {
        self.until(ship, |_, world| (player::<Built>(world)?.name == ship).then_some(()));
    }

    #[track_caller]
    fn until_mass(&mut self, tonnes: f64) {
        self.until(&format!("a mass of {tonnes}"), |_, world| (player(world) == Some(Mass(tonnes))).then_some(()));
    }

    /// Saves the edits to this many files.
    #[track_caller]
    fn save_all(&mut self, files: usize) {
        self.click("Review and save…");
        self.click(if files == 1 { "Save" } else { "Save all" });
        self.until("the save", |_, world| world.resource::<sandbox::Editor>().unsaved().next().is_none().then_some(()));
    }

    /// Takes back the latest change to the files.
    #[track_caller]
    fn take_back(&mut self) {
        self.menu("File", "Undo last file change…");
        self.click("Take it back");
    }

    fn mass(&mut self) -> f64 {
        player::<Mass>(self.app.world_mut()).unwrap().0
    }
}

fn player<C: Component + Clone>(world: &mut World) -> Option<C> {
    world.query_filtered::<&C, With<Player>>().single(world).ok().cloned()
}

#[test]
fn every_page_and_tab_opens_in_plain_words_for_a_sprite_a_model_and_a_vehicle() {
    let user = User::new();
    // The Problems panel then has a message that sets a name off.
    user.write("mod/ships/odd.xml", "<ship name='Odd' inherits='Tern' colour='red'/>");
    let mut panels = user.opens("Kite");
    panels.click("Problems");
    let of_ship = |figures| vec![("Outfit", "Energy when firing"), ("Edit", "Add a mount"), ("Figures", figures)];
    for (craft, tabs, banned) in [
        ("Albatross", of_ship("Top speed"), &["`"][..]),
        ("Skua", of_ship("Naev 0.13, going by the built-in"), &["`"]),
        ("Badger", vec![("Design", "Front armour"), ("Card", "Target die")], &["`", "px", "Energy", "Sea trials"]),
    ] {
        let read_all = |panels: &mut Panels| {
            let words = panels.until("a frame", |root, _| Some(format!("{root:?}")));
            assert!(banned.iter().all(|word| !words.contains(word)), "one of {banned:?} is in {words}");
        };
        panels.click(craft);
        panels.until_flying(craft);
        for (tab, words) in [("Practice", "Time to kill")].into_iter().chain(tabs) {
            panels.tab(tab);
            panels.sees(words);
            read_all(&mut panels);
        }
        for &(page, title) in Page::all(craft == "Badger").iter().rev() {
            panels.tab(title);
            panels
                .until("the page", |_, world| (*world.resource::<bevy::prelude::State<Page>>() == page).then_some(()));
            if page == Page::Trials {
                panels.sees("Stopping distance");
            }
            read_all(&mut panels);
        }
    }
}

#[test]
fn a_field_takes_a_number_but_not_nan_and_saving_changes_that_number_alone() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let outfits = panels.mass() - 77.0;
    panels.tab("Edit");
    panels.fill("mass", "nan");
    panels.fill("mass", "88");
    panels.until_mass(outfits + 88.0);
    panels.click("Undo");
    panels.until_mass(outfits + 77.0);
    panels.click("Redo");
    panels.click("Review and save…");
    panels.click("Save");
    panels.sees("Saved");
    assert_eq!(fs::read_to_string(user.kite()).unwrap(), KITE.replace("77", "88"));
}

#[test]
fn edits_that_a_kill_interrupted_are_offered_until_they_are_discarded() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let edited = panels.mass() + 11.0;
    panels.tab("Edit");
    panels.fill("mass", "88");
    let kept = || {
        let files = fs::read_dir(user.path("config/recovery")).into_iter().flatten();
        files.filter_map(|file| fs::read_to_string(file.ok()?.path()).ok()).any(|text| text.contains("<mass>88<"))
    };
    panels.until("the recovery draft", |_, _| kept().then_some(()));
    drop(panels);

    let mut panels = user.opens("Petrel");
    panels.sees("Edits to ships/kite.xml");
    panels.click("Restore");
    panels.until_mass(edited);
    assert_eq!(fs::read_to_string(user.kite()).unwrap(), KITE);
    drop(panels);

    let mut panels = user.opens("Petrel");
    panels.click("Discard");
    panels.until("the draft to go", |_, _| (!kept()).then_some(()));
}

#[test]
fn a_demo_is_listed_and_replayed_and_the_choice_of_clip_is_kept() {
    let user = User::new();
    user.write("out/tern.demo.toml", "version = 3\n[scene]\nship = 'Tern'");
    let mut panels = user.opens("Kite");
    panels.menu("Capture", "Clip settings and demos…");
    panels.click("WEBM");
    panels.click("Replay");
    panels.until("the replay", |_, world| matches!(world.resource(), Playback::Playing(_)).then_some(()));
    assert_eq!(panels.app.world().resource::<Settings>().clip.format.extension(), "webm");
}

#[test]
fn an_unsaved_fit_survives_a_switch_of_ship() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let fit = Fit::default().with(SlotId::weapon(0), "Pulse Cannon");
    panels.app.world_mut().trigger(StageRequest::Refit(fit.clone()));
    for (ship, expected) in [("Petrel", Fit::default()), ("Kite", fit)] {
        panels.click(ship);
        panels.until_flying(ship);
        assert!(panels.app.world().resource::<Stage>().scene().fit == expected, "{ship}");
    }
}

#[test]
fn a_renamed_ship_is_still_flown_and_a_broken_save_is_named() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    fs::write(user.kite(), KITE.replace("Kite", "Red Kite")).unwrap();
    panels.until_flying("Red Kite");
    fs::write(user.kite(), KITE.replace("</mass>", "")).unwrap();
    panels.sees("ships/kite.xml:2:");
    panels.sees("Its last good version, if any, stays in use");
}

#[test]
fn a_ship_is_still_flown_when_its_file_comes_back_with_another_name_or_is_renamed_twice() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    fs::remove_file(user.kite()).unwrap();
    panels.sees("No file defines this any more");
    fs::write(user.kite(), KITE.replace("Kite", "Red Kite")).unwrap();
    panels.until_flying("Red Kite");

    // The second name arrives as soon as the first is asked for, as it may when two branches are checked out in turn.
    for name in ["Kite", "Red Kite", "Kite", "Black Kite"] {
        fs::write(user.kite(), KITE.replace("Kite", name)).unwrap();
        panels.until(name, |_, world| world.resource::<Catalogue>().has_craft(name).then_some(()));
    }
    panels.until_flying("Black Kite");
}

#[test]
fn a_saved_script_takes_effect_in_flight_and_its_error_shows_until_it_is_mended() {
    let user = User::new();
    let script = user.path("mod/ships/lua/kite.lua");
    fs::create_dir_all(script.parent().unwrap()).unwrap();
    fs::write(user.kite(), KITE.replace("</ship>", "<lua>kite.lua</lua></ship>")).unwrap();
    fs::write(&script, "function init(p) mem.mood = 'calm' p:shippropSet('cargo', 4) print('Aloft') end").unwrap();
    let mut panels = user.opens("Kite");
    panels.click("Scripts");
    for words in ["mood", "\"calm\"", "cargo", "Aloft"] {
        panels.sees(words);
    }
    fs::write(&script, "function update(p)\n return mem.none.more\nend").unwrap();
    panels.until("the error", |_, world| {
        let found = &world.resource::<sandbox::Findings>().list;
        let errors: Vec<_> = found.iter().filter(|one| one.code == crate::Code::ScriptError).collect();
        errors.first().map(|error| assert_eq!((errors.len(), error.line()), (1, 2)))
    });
    fs::write(&script, "function init(p) mem.mood = 'mended' end").unwrap();
    panels.sees("\"mended\"");
    panels.until("no error", |_, world| {
        world.resource::<sandbox::Findings>().list.iter().all(|one| one.code != crate::Code::ScriptError).then_some(())
    });
}

#[test]
fn a_mistake_in_another_file_of_the_plugin_is_fixed_and_the_fix_undone() {
    let user = User::new();
    let other = user.path("mod/ships/other.xml");
    let wrong = "<ship name='Other' inherits='Tern'><price>90,000</price><Points>4</Points></ship>";
    fs::write(&other, wrong).unwrap();
    // A finding with no fix keeps the panel open throughout.
    fs::write(user.kite(), KITE.replace("<ship ", "<ship colour='red' ")).unwrap();
    let mut panels = user.opens("Kite");
    let until_it_holds = |panels: &mut Panels, text: &str| {
        panels.until(text, |_, _| (fs::read_to_string(&other).unwrap() == text).then_some(()));
    };
    panels.sees("Fix all 2");
    panels.click("Problems");
    panels.click("Fix: write “90000”");
    let half = wrong.replace("90,000", "90000");
    until_it_holds(&mut panels, &half);
    panels.click("Fix all 1");
    until_it_holds(&mut panels, &half.replace("Points", "points"));
    panels.take_back();
    until_it_holds(&mut panels, &half);
    panels.take_back();
    until_it_holds(&mut panels, wrong);
}

#[test]
fn closing_the_window_asks_about_edits_and_cancel_calls_it_off() {
    let user = User::new();
    let mut panels = user.opens("Kite");
    let edited = panels.mass() + 11.0;
    panels.tab("Edit");
    panels.fill("mass", "88");
    panels.until_mass(edited);
    let close = bevy::window::WindowCloseRequested { window: Entity::PLACEHOLDER };
    panels.app.world_mut().write_message(close.clone());
    panels.sees("Quit with unsaved edits?");
    panels.click("Cancel");
    panels.until_gone("Cancel");
    panels.app.world_mut().write_message(close);
    panels.click("Discard them and quit");
    panels.until_exit();
    assert_eq!(fs::read_to_string(user.kite()).unwrap(), KITE);
}
