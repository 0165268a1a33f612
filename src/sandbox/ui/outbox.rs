//! Lets any widget send a request, without a `MessageWriter` being passed down to it.
//!
//! Requests wait in egui's context until [`deliver`] hands them to the world.

use bevy::ecs::world::CommandQueue;
use bevy_egui::egui::{Response, mutex::Mutex};

use super::prelude::*;
use crate::{
    engine::sim::TimeRule,
    sandbox::{Awaited, Tab},
};

/// Something that a panel can ask for: any message, a change to the stage, a page, a tab, a rule for time, or an item
/// to show.
pub(super) trait Request: Send + 'static {
    fn hand_to(self, world: &mut World);
}

impl<M: Message> Request for M {
    fn hand_to(self, world: &mut World) {
        world.write_message(self);
    }
}

impl Request for StageRequest {
    fn hand_to(self, world: &mut World) {
        world.trigger(self);
    }
}

impl Request for Page {
    fn hand_to(self, world: &mut World) {
        world.resource_mut::<NextState<Self>>().set(self);
    }
}

impl Request for Tab {
    fn hand_to(self, world: &mut World) {
        let mut settings = world.resource_mut::<Settings>();
        (settings.tab, settings.panels) = (self, true);
    }
}

impl Request for TimeRule {
    fn hand_to(self, world: &mut World) {
        world.resource_mut::<Pace>().rule = self;
        world.resource_mut::<Settings>().time_mod = self;
    }
}

impl Request for Awaited {
    fn hand_to(self, world: &mut World) {
        world.insert_resource(self);
    }
}

/// `ui.send(request)`, which works since a `Ui` derefs to its context.
pub(super) trait SendRequest {
    fn send(&self, request: impl Request);
}

impl SendRequest for egui::Context {
    fn send(&self, request: impl Request) {
        outbox(self).lock().push(move |world: &mut World| request.hand_to(world));
    }
}

/// `ui.button("…").sends(request)`.
pub(super) trait SendOnClick {
    fn sends(&self, request: impl Request);
}

impl SendOnClick for Response {
    fn sends(&self, request: impl Request) {
        if self.clicked() {
            self.ctx.send(request);
        }
    }
}

fn outbox(context: &egui::Context) -> Arc<Mutex<CommandQueue>> {
    context.data_mut(|data| Arc::clone(data.get_temp_mut_or_default(egui::Id::NULL)))
}

pub(super) fn deliver(layout: Layout, mut commands: Commands) {
    commands.append(&mut outbox(&layout.context()).lock());
}
