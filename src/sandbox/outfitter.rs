//! Fits the flown ship as a faction would, or for a budget, and again when a fitting script is saved.

use super::{Job, prelude::*};
use crate::model::{
    fitting::FitError,
    outfitting::{Bench, Fitter, Method},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FitterRequest>().init_resource::<Outfitter>().add_systems(Update, serve.in_set(SandboxSystems));
}

#[derive(Message, Clone)]
pub(super) enum FitterRequest {
    /// One of this faction's fits, by its seed.
    As(String, u64),
    /// The best fit for this many credits.
    BestBuy(f64),
}

#[derive(Resource, Default)]
pub(super) struct Outfitter {
    /// The latest fit that was made.
    last: Option<Made>,
    job: Job<Result<Made, FitError>>,
}

pub(super) struct Made {
    ship: String,
    fit: Fit,
    /// The fit that the user had before any was made here.
    pub before: Fit,
    request: FitterRequest,
    layers: Layers,
    pub method: Method,
    /// What went wrong in the scripts.
    pub findings: Vec<Diagnostic>,
}

impl Outfitter {
    /// How the flown ship came by its fit, if it still has the one that was made here.
    pub fn maker_of(&self, stage: &Stage) -> Option<&Made> {
        self.last.as_ref().filter(|made| made.ship == stage.scene().ship && made.fit == stage.scene().fit)
    }
}

fn serve(mut requests: MessageReader<FitterRequest>, mut outfitter: ResMut<Outfitter>, mut workspace: Workspace) {
    let Workspace { commands, catalogue, stage, notices, idle, .. } = &mut workspace;
    let is_outdated = |made: &&Made| catalogue.layers.changed_since(&made.layers, |path| path.ends_with(".lua"));
    let again = catalogue.is_changed().then(|| outfitter.maker_of(stage).filter(is_outdated)).flatten();
    let request = requests.read().last().or(again.map(|made| &made.request)).cloned();
    if let Some((request, ship)) = request.zip(catalogue.definitions.ships.get(&stage.scene().ship).cloned()) {
        let fitter = Fitter::new(Arc::new(catalogue.clone()));
        let before = outfitter.maker_of(stage).map_or(&stage.scene().fit, |made| &made.before).clone();
        outfitter.job.start(move |_| {
            let mut bench = Bench::default();
            let (fit, method) = match &request {
                FitterRequest::As(faction, seed) => fitter.fit(&mut bench, &ship, faction, &Fit::default(), *seed),
                FitterRequest::BestBuy(budget) => (fitter.best_buy(&mut bench, &ship, *budget)?, Method::Plain),
            };
            let (layers, findings) = (fitter.catalogue.layers.clone(), bench.findings(&fitter.catalogue));
            Ok(Made { ship: ship.name.value.clone(), fit, before, request, layers, method, findings })
        });
    }
    match outfitter.job.poll() {
        Some(Ok(made)) if made.ship == stage.scene().ship => {
            commands.trigger(StageRequest::Refit(made.fit.clone()));
            outfitter.last = Some(made);
        }
        Some(Err(why)) => notices.fail(format!("Cannot fit the ship: {why}")),
        _ if outfitter.job.is_running() => idle.keep_awake(),
        _ => {}
    }
}
