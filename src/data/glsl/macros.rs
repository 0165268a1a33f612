//! GLSL's preprocessor. naga has one too, but it sets no bound on how far a macro may grow.

use naga::ShaderStage;

use super::{
    condition, mistake,
    tokens::{Line, Token, too_large},
};
use crate::data::prelude::*;

/// The tokens of `lines` that are in force, with every macro expanded.
pub(super) fn preprocess(lines: Vec<Line>, stage: ShaderStage) -> Result<Vec<Token>, Diagnostic> {
    let mut preprocessor = Preprocessor::new(stage);
    let (mut plain, mut done) = (Vec::new(), Vec::new());
    for line in lines {
        if line[0].is("#") {
            done.extend(preprocessor.expand(std::mem::take(&mut plain), 0)?);
            line.get(1).map(|word| preprocessor.obey(word, &line[2..])).transpose()?;
        } else if preprocessor.is_live() {
            plain.extend(line);
        }
    }
    done.extend(preprocessor.expand(plain, 0)?);
    match preprocessor.branches.pop() {
        Some(branch) => Err(mistake(&branch.at, "this has no `#endif`")),
        None => Ok(done),
    }
}

struct Macro {
    /// A macro that is not called like a function has none, which is not the same as an empty list.
    parameters: Option<Vec<Arc<str>>>,
    body: Vec<Token>,
}

/// An `#if` that has not yet ended.
struct Branch {
    at: Location,
    is_live: bool,
    /// Whether no later `#elif` or `#else` can be taken.
    is_settled: bool,
}

/// What is left to expand.
enum Waiting {
    Token(Token),
    /// The end of a macro's body, after which that macro may be expanded again.
    EndOf(Arc<str>),
}

struct Preprocessor {
    macros: HashMap<Arc<str>, Arc<Macro>>,
    branches: Vec<Branch>,
    expanding: HashSet<Arc<str>>,
    tokens_left: usize,
}

impl Preprocessor {
    fn new(stage: ShaderStage) -> Self {
        let stage = if stage == ShaderStage::Vertex { "VERT" } else { "FRAG" };
        #[rustfmt::skip]
        let given = [
            ("__VERSION__", "330"), ("GLSL_VERSION", "330"), ("GL_core_profile", "1"),
            ("HAS_GL_ARB_shader_subroutine", "1"), (stage, "1"),
        ];
        let define = |(name, value): (&str, &str)| {
            let body = vec![Token { text: value.into(), at: Origin::default().location() }];
            (name.into(), Arc::new(Macro { parameters: None, body }))
        };
        let macros = given.map(define).into();
        Self { macros, branches: Vec::new(), expanding: HashSet::new(), tokens_left: limits::SHADER_TOKENS }
    }

    fn is_live(&self) -> bool {
        self.branches.last().is_none_or(|branch| branch.is_live)
    }

    /// Carries out the directive `word`.
    fn obey(&mut self, word: &Token, rest: &[Token]) -> Result<(), Diagnostic> {
        let unopened = || mistake(&word.at, format!("this `#{}` follows no `#if`", word.text));
        match &*word.text {
            "if" | "ifdef" | "ifndef" => {
                let is_settled = !self.is_live();
                self.enter(Branch { at: word.at.clone(), is_live: false, is_settled }, word, rest)?;
            }
            "elif" | "else" => {
                let branch = self.branches.pop().ok_or_else(unopened)?;
                self.enter(branch, word, rest)?;
            }
            "endif" => drop(self.branches.pop().ok_or_else(unopened)?),
            _ if !self.is_live() => {}
            "define" => self.define(name_after(word, rest)?, &rest[1..])?,
            "undef" => drop(self.macros.remove(&name_after(word, rest)?.text)),
            "error" => return Err(mistake(&word.at, "the shader reaches this `#error`")),
            "version" => {
                let finding = mistake(&word.at, "the game puts its own `#version` first, so a driver refuses this one");
                return Err(finding.help("delete the line"));
            }
            "extension" | "pragma" | "line" => {}
            other => return Err(mistake(&word.at, format!("there is no directive {}", quoted(other)))),
        }
        Ok(())
    }

    /// Starts the part of `branch` that the directive `word` opens.
    fn enter(&mut self, branch: Branch, word: &Token, rest: &[Token]) -> Result<(), Diagnostic> {
        let is_live = match &*word.text {
            _ if branch.is_settled => false,
            "else" => true,
            "ifdef" | "ifndef" => self.macros.contains_key(&name_after(word, rest)?.text) == word.is("ifdef"),
            _ => self.holds(word, rest)?,
        };
        self.branches.push(Branch { is_live, is_settled: branch.is_settled || is_live, ..branch });
        Ok(())
    }

    fn holds(&mut self, word: &Token, mut rest: &[Token]) -> Result<bool, Diagnostic> {
        let mut tokens = Vec::new();
        while let [first, others @ ..] = rest {
            let (name, others) = match others {
                [open, name, _close, others @ ..] if first.is("defined") && open.is("(") => (Some(name), others),
                [name, others @ ..] if first.is("defined") => (Some(name), others),
                _ => (None, others),
            };
            let answer = |name: &Token| first.saying(if self.macros.contains_key(&name.text) { "1" } else { "0" });
            tokens.push(name.map_or_else(|| first.clone(), answer));
            rest = others;
        }
        let value = condition::value(&self.expand(tokens, 0)?);
        Ok(value.ok_or_else(|| mistake(&word.at, "this condition is not a sum of whole numbers"))? != 0)
    }

    fn define(&mut self, name: &Token, rest: &[Token]) -> Result<(), Diagnostic> {
        let definition = if rest.first().is_some_and(|open| open.is("(") && open.at.span.start == name.at.span.end) {
            let close = rest.iter().position(|token| token.is(")"));
            let close = close.ok_or_else(|| mistake(&rest[0].at, "this `(` is never closed"))?;
            let names = rest[..close].iter().filter(|token| token.is_name()).map(|token| token.text.clone());
            Macro { parameters: Some(names.take(limits::NESTING).collect()), body: rest[close + 1..].to_vec() }
        } else {
            Macro { parameters: None, body: rest.to_vec() }
        };
        self.macros.insert(name.text.clone(), Arc::new(definition));
        Ok(())
    }

    /// `depth` counts the calls of macros in whose arguments `tokens` lie.
    fn expand(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>, Diagnostic> {
        let mut waiting: Vec<Waiting> = tokens.into_iter().rev().map(Waiting::Token).collect();
        let mut done = Vec::new();
        while let Some(token) = self.next(&mut waiting) {
            self.spend(&token)?;
            let found = self.macros.get(&token.text).filter(|_| !self.expanding.contains(&token.text)).cloned();
            let mut later =
                waiting.iter().rev().filter_map(|it| if let Waiting::Token(it) = it { Some(it) } else { None });
            let mut is_called = || later.next().is_some_and(|open| open.is("("));
            let Some(definition) = found.filter(|found| found.parameters.is_none() || is_called()) else {
                done.push(token);
                continue;
            };
            let arguments =
                if definition.parameters.is_some() { self.arguments(&token, &mut waiting)? } else { vec![] };
            let body = self.filled(&token, &definition, arguments, depth)?;
            self.expanding.insert(token.text.clone());
            waiting.push(Waiting::EndOf(token.text));
            waiting.extend(body.into_iter().rev().map(Waiting::Token));
        }
        Ok(done)
    }

    fn next(&mut self, waiting: &mut Vec<Waiting>) -> Option<Token> {
        loop {
            match waiting.pop()? {
                Waiting::Token(token) => return Some(token),
                Waiting::EndOf(name) => drop(self.expanding.remove(&name)),
            }
        }
    }

    fn spend(&mut self, token: &Token) -> Result<(), Diagnostic> {
        // Pasting can make one token very long.
        let left = self.tokens_left.checked_sub(1 + token.text.len() / 32);
        let refusal = || too_large(&token.at, format_args!("macros that grow past {} words", limits::SHADER_TOKENS));
        self.tokens_left = left.ok_or_else(refusal)?;
        Ok(())
    }

    /// Takes the bracketed arguments of the macro `name` from `waiting`.
    fn arguments(&mut self, name: &Token, waiting: &mut Vec<Waiting>) -> Result<Vec<Vec<Token>>, Diagnostic> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        while let Some(token) = self.next(waiting) {
            self.spend(&token)?;
            depth += isize::from(token.is("(")) - isize::from(token.is(")"));
            match depth {
                0 => {
                    arguments.push(argument);
                    return Ok(arguments);
                }
                1 if token.is("(") => {}
                1 if token.is(",") => arguments.push(std::mem::take(&mut argument)),
                _ => argument.push(token),
            }
        }
        Err(mistake(&name.at, format!("the call of {} is never closed", quoted(&name.text))))
    }

    /// The body of a macro, with `arguments` in place of its parameters.
    fn filled(
        &mut self,
        name: &Token,
        Macro { parameters, body }: &Macro,
        arguments: Vec<Vec<Token>>,
        depth: usize,
    ) -> Result<Vec<Token>, Diagnostic> {
        let parameters = parameters.as_deref().unwrap_or_default();
        // Empty brackets are one empty argument, or none.
        let count = if parameters.is_empty() && arguments.iter().all(Vec::is_empty) { 0 } else { arguments.len() };
        if count != parameters.len() {
            let wanted = counted(parameters.len(), "argument");
            return Err(mistake(&name.at, format!("the macro {} takes {wanted}", quoted(&name.text))));
        } else if depth > limits::NESTING {
            return Err(too_large(&name.at, format_args!("macros more than {} deep", limits::NESTING)));
        }
        let mut filled: Vec<Token> = Vec::new();
        for (index, token) in body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let is_joint = |index: usize| body.get(index).is_some_and(|token| token.is("##"));
            let joins_last = is_joint(index.wrapping_sub(1));
            let mut tokens = match parameters.iter().position(|parameter| *parameter == token.text) {
                Some(at) if joins_last || is_joint(index + 1) => arguments[at].clone(),
                Some(at) => self.expand(arguments[at].clone(), depth + 1)?,
                None => vec![token.clone()],
            };
            if let Some((first, last)) =
                tokens.first_mut().and_then(|first| Some((first, filled.pop_if(|_| joins_last)?)))
            {
                *first = last.saying(&format!("{}{}", last.text, first.text));
            }
            tokens.iter().chain([token]).try_for_each(|token| self.spend(token))?;
            filled.append(&mut tokens);
        }
        Ok(filled)
    }
}

fn name_after<'a>(word: &Token, rest: &'a [Token]) -> Result<&'a Token, Diagnostic> {
    let name = rest.first().filter(|name| name.is_name());
    name.ok_or_else(|| mistake(&word.at, format!("`#{}` needs a name", word.text)))
}
