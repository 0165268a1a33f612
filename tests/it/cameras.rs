//! What an app's own cameras show, through Bevy's usual 2D pipeline.

use std::sync::mpsc;

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::{
        RenderApp,
        render_resource::{PipelineCache, PipelineDescriptor, TextureFormat},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
};
use image::RgbaImage;
use shakedown::{Catalogue, Controls, Craft, DataPlugin, FollowCameraPlugin, ShakedownPlugin, SoundPlugin};

use crate::{
    probe::{self, BOLT, HULL, count},
    reload::engine_with_no_window,
    support::{Home, wait_for},
};

const WHITE: [u8; 3] = [255; 3];

fn app_on(home: &Home) -> App {
    let data = DataPlugin(Catalogue::open(&[home.path("mod")]).unwrap());
    let shakedown = ShakedownPlugin.build().disable::<FollowCameraPlugin>().disable::<SoundPlugin>();
    let mut app = App::new();
    app.add_plugins((data, engine_with_no_window(), shakedown));
    app.finish();
    app.cleanup();
    app
}

/// Spawns a camera, and returns the image that it draws in.
fn add_camera(app: &mut App, parts: impl Bundle) -> Handle<Image> {
    let image = Image::new_target_texture(128, 128, TextureFormat::Rgba8UnormSrgb, None);
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    app.world_mut().spawn((Camera2d, RenderTarget::from(image.clone()), parts));
    app.update();
    image
}

/// Runs until `image` shows `what`, and returns that picture.
#[track_caller]
fn watch(app: &mut App, image: &Handle<Image>, what: &str, shows: impl Fn(&RgbaImage) -> bool) -> RgbaImage {
    let (sender, pictures) = mpsc::channel();
    wait_for(what, || {
        let sender = sender.clone();
        app.world_mut().spawn(Screenshot::image(image.clone())).observe(move |shot: On<ScreenshotCaptured>| {
            // This fails only for a picture that is no longer wanted.
            let _ = sender.send(shot.image.clone().try_into_dynamic().unwrap().into_rgba8());
        });
        app.update();
        pictures.try_iter().find(&shows)
    })
}

#[test]
fn an_apps_sprites_cover_hulls_and_are_covered_by_shots() {
    let home = probe::with_shaded_bolt("colour = vec4(0, 1, 0, 1);");
    home.write("mod/VERSION", "0.13.0");
    let mut app = app_on(&home);
    let image = add_camera(&mut app, ());
    let craft = app.world_mut().spawn(Craft::named("Probe")).id();
    app.world_mut()
        .spawn((Sprite::from_color(Color::WHITE, Vec2::new(128.0, 128.0)), Transform::from_xyz(64.0, 0.0, 0.0)));
    // The hull is 36 px square, and the sprite covers the right half of the picture.
    let still = watch(&mut app, &image, "both", |seen| count(seen, HULL) > 0 && count(seen, WHITE) > 0);
    assert_eq!(count(&still, WHITE), 64 * 128);
    assert!((17 * 35..=18 * 36).contains(&count(&still, HULL)), "{}", count(&still, HULL));

    app.world_mut().get_mut::<Controls>(craft).unwrap().primary = true;
    watch(&mut app, &image, "a bolt over the sprite", |seen| seen[(120, 64)].0[..3] == BOLT);
}

#[test]
fn each_camera_on_the_first_render_layer_shows_the_crafts() {
    let home = probe::home();
    let mut app = app_on(&home);
    let half_size =
        Projection::Orthographic(OrthographicProjection { scale: 2.0, ..OrthographicProjection::default_2d() });
    let (far, other) = (add_camera(&mut app, (half_size, Msaa::Off)), add_camera(&mut app, RenderLayers::layer(1)));
    app.world_mut().spawn(Craft::named("Probe"));
    app.world_mut().spawn((Sprite::from_color(Color::WHITE, Vec2::splat(4.0)), RenderLayers::layer(1)));
    let small = count(&watch(&mut app, &far, "the hull", |seen| count(seen, HULL) > 0), HULL);
    assert!((16 * 16..=18 * 18).contains(&small), "{small}");
    assert_eq!(count(&watch(&mut app, &other, "the sprite", |seen| count(seen, WHITE) > 0), HULL), 0);
}

#[test]
fn a_model_is_never_shown_without_its_paint() {
    let mut app = app_on(&probe::home());
    let image = add_camera(&mut app, ());
    let is_empty = |seen: &RgbaImage| seen.pixels().all(|pixel| *pixel == seen[(0, 0)]);
    let has_red = |seen: &RgbaImage| seen.pixels().any(|pixel| pixel[0] > 100 && pixel[0] / 2 > pixel[1]);
    // By the second visit the shaders are compiled, and the textures have been dropped.
    for _ in 0..2 {
        let craft = app.world_mut().spawn(Craft::named("Skua Raider")).id();
        assert!(has_red(&watch(&mut app, &image, "the model", |seen| !is_empty(seen))));
        app.world_mut().despawn(craft);
        watch(&mut app, &image, "an empty picture", is_empty);
        (0..10).for_each(|_| app.update());
    }
}

#[test]
fn neither_lighting_nor_a_shader_is_compiled_for_a_ship_that_has_no_use_for_it() {
    /// Whether the lighting of models, and any of the data's shaders, has been compiled.
    fn compiled(app: &App) -> (bool, bool) {
        let has_lighting = app.sub_app(RenderApp).world().resource::<PipelineCache>().pipelines().any(|pipeline| {
            let PipelineDescriptor::RenderPipelineDescriptor(descriptor) = &pipeline.descriptor else { return false };
            descriptor.label.as_deref() == Some("model")
        });
        let shaders = app.world().resource::<Assets<Shader>>();
        (has_lighting, shaders.iter().any(|(_, shader)| shader.path.starts_with("data/")))
    }
    for (home, has_shader) in [(probe::home(), false), (probe::with_shaded_bolt("colour = vec4(0, 1, 0, 1);"), true)] {
        home.write("mod/VERSION", "0.13.0");
        let mut app = app_on(&home);
        let image = add_camera(&mut app, ());
        app.world_mut().spawn(Craft::named("Probe")).get_mut::<Controls>().unwrap().primary = true;
        watch(&mut app, &image, "a bolt", |seen| seen[(120, 64)].0[..3] == BOLT);
        assert_eq!(compiled(&app), (false, has_shader));

        app.world_mut().spawn(Craft::named("Skua Raider"));
        wait_for("the lighting", || {
            app.update();
            compiled(&app).0.then_some(())
        });
    }
}
