//! Reports what is wrong within the shaders that the data names.

use rayon::prelude::*;

use super::shaders::{has_games, missing};
use crate::{
    data::{
        glsl::{Failure, Recipe},
        naev::{Draws, ShaderName},
    },
    tools::prelude::*,
};

/// Compiles each shader that the data names, if it is named in a file that is `wanted` or may be made of one.
pub(super) fn check(catalogue: &Catalogue, wanted: &(dyn Fn(&Origin) -> bool + Sync)) -> Vec<Diagnostic> {
    let layers = &catalogue.layers;
    let is_wanted = |path: &str| layers.origin(path).is_some_and(|origin| wanted(&origin));
    let folders = BTreeSet::from(Era::ALL.map(|era| era.rules().shader_folder));
    let folders =
        BTreeSet::from_iter(folders.into_iter().filter(|folder| layers.list(folder).into_iter().any(is_wanted)));
    let mut names: HashMap<Recipe, Vec<Arc<ShaderName>>> = HashMap::new();
    for shader in all_named(catalogue) {
        // The values of uniforms cannot stop a shader from compiling.
        let origin = shader.name.at.origin();
        let recipe = Recipe::of(&ShaderName { uniforms: Vec::new(), ..(*shader).clone() }, catalogue);
        if wanted(origin) || folders.contains(recipe.folder) {
            names.entry(recipe).or_default().push(shader);
        }
    }
    let check = |(recipe, names): (Recipe, Vec<Arc<ShaderName>>)| {
        let mut named = names.iter().filter(|shader| wanted(shader.name.at.origin())).peekable();
        if named.peek().is_none() && !recipe.files(layers).iter().any(|path| is_wanted(path)) {
            return Vec::new();
        }
        match recipe.compile(layers) {
            Ok(_) => {
                // A special effect's file may set any uniform.
                let unset = (names[0].draws != Draws::Burst).then(|| recipe.unset_uniforms(layers));
                let files = recipe.files(layers);
                files
                    .iter()
                    .filter_map(|path| byte_order_mark(layers, path))
                    .chain(unset.into_iter().flatten())
                    .collect()
            }
            Err(Failure::Faulty(finding)) => vec![finding],
            Err(Failure::Incomplete(finding)) if has_games(layers, recipe.folder) => vec![finding],
            // The file may be the game's, unless it is a near miss.
            Err(Failure::Incomplete(finding)) => {
                let advice = "put the game's data beneath the plugin, to check and draw this shader";
                let is_near = finding.help.is_some();
                vec![if is_near {
                    finding.graded(Severity::Warning)
                } else {
                    finding.graded(Severity::Note).help(advice)
                }]
            }
            Err(Failure::NoSuchPattern(known)) => {
                named.filter_map(|shader| unknown_pattern(shader, &recipe, &known)).collect()
            }
            // Other kinds are reported by their names.
            Err(Failure::Absent) => {
                let unchecked = named.filter(|shader| matches!(shader.draws, Draws::Beam | Draws::Burst));
                let file = |shader: &Arc<ShaderName>| {
                    let value = recipe.fragment.strip_prefix(recipe.folder)?.to_owned();
                    missing(
                        layers,
                        &At { value, at: shader.name.at.clone() },
                        catalogue.era_of(shader.name.at.origin()),
                    )
                };
                unchecked.filter_map(file).collect()
            }
        }
    };
    names.into_par_iter().flat_map(check).collect()
}

/// The game hands a shader's bytes to the driver as they are.
fn byte_order_mark(layers: &Layers, path: &str) -> Option<Diagnostic> {
    let (origin, bytes) = layers.read(path, limits::SHADER_BYTES).ok()?;
    encoding_rs::Encoding::for_bom(&bytes)?;
    let finding = Diagnostic::new(
        Code::BadShader,
        &origin.location(),
        "a driver may refuse the byte order mark that starts this file",
    );
    Some(finding.graded(Severity::Warning).help("save it as UTF-8 with no BOM"))
}

fn all_named(catalogue: &Catalogue) -> Vec<Arc<ShaderName>> {
    let definitions = &catalogue.definitions;
    let of_trails = definitions.trails.values().filter_map(|trail| trail.shader.clone());
    let of_effects = definitions.effects.values().filter_map(|effect| effect.shader.clone());
    let of_outfits = definitions.outfits.values().filter_map(|outfit| outfit.weapon()?.round.look.shader.clone());
    let of_bursts = catalogue.bursts().iter().filter_map(|burst| burst.shader().cloned());
    of_trails.chain(of_effects).chain(of_outfits).chain(of_bursts).collect()
}

/// The schema lists the patterns of trails, so this is for a beam.
fn unknown_pattern(shader: &ShaderName, recipe: &Recipe, known: &[String]) -> Option<Diagnostic> {
    let ShaderName { draws: Draws::Beam, name, .. } = shader else { return None };
    let finding =
        Diagnostic::new(Code::UnknownName, &name.at, format!("`{}` has no pattern {}", recipe.fragment, quoted(name)));
    let advice = did_you_mean(name, known.iter().map(String::as_str));
    Some(finding.help(advice.unwrap_or_else(|| format!("it has {}", known.join(", ")))))
}
