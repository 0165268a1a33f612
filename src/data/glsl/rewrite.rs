//! Rewrites the GLSL that naga refuses or gets wrong into GLSL that means the same and that it gets right.

use super::{
    items::{function_name, has_body},
    outline::PREFIX,
    tokens::Token,
};
use crate::data::prelude::*;

/// The functions that naga lacks, and that `inputs` has.
const LACKING: [&str; 5] = ["modf", "isnan", "isinf", "matrixCompMult", "outerProduct"];

/// What is known of the items so far.
pub(super) struct Rewriter {
    functions: HashSet<Arc<str>>,
    /// The constants that have become variables, and the constant arrays.
    not_folded: HashSet<Arc<str>>,
    whole_constants: HashSet<Arc<str>>,
    /// The functions that give variables their first values: those to call before the uniforms are set, and after.
    pub starts: [Vec<String>; 2],
}

impl Rewriter {
    pub fn new(items: &[Vec<Token>]) -> Self {
        let functions = items.iter().filter_map(|item| function_name(item)).cloned().collect();
        Self { functions, not_folded: HashSet::new(), whole_constants: HashSet::new(), starts: Default::default() }
    }

    /// The items that take the place of `item`, which `is_uniform` if it declares any.
    pub fn item(&mut self, item: &[Token], is_uniform: bool) -> Vec<Vec<Token>> {
        let item = self.with_own_functions(with_lengths(item));
        if has_body(&item) {
            vec![with_last_return(self.short_circuited(self.with_constant_lengths(plain(&item))))]
        } else {
            self.deferred(item, is_uniform)
        }
    }

    /// Calls ours in place of each function that naga lacks. Its `mat2` cannot take one vector.
    fn with_own_functions(&self, mut item: Vec<Token>) -> Vec<Token> {
        for at in 0..item.len().saturating_sub(1) {
            let (name, arguments) = (&item[at], &item[at + 1..]);
            let is_lacking = || LACKING.contains(&&*name.text) && !self.functions.contains(&name.text);
            if arguments[0].is("(") && (is_lacking() || (name.is("mat2") && count_within(arguments) == Some(1))) {
                item[at] = name.saying(&format!("{PREFIX}{}", name.text));
            }
        }
        item
    }

    /// Moves the first values of global variables into a function. naga would work them out before any uniform or other
    /// variable is set. A constant becomes such a variable too, unless it is plain arithmetic, since naga can fold little else.
    fn deferred(&mut self, item: Vec<Token>, is_uniform: bool) -> Vec<Vec<Token>> {
        let [first, .., end] = &item[..] else { return vec![item] };
        let is_constant = first.is("const");
        let parts = split(&item[usize::from(is_constant)..item.len() - 1]);
        let halves = Vec::from_iter(
            parts.map(|part| part.split_at(part.iter().position(|it| it.is("=")).unwrap_or(part.len()))),
        );
        let names = halves.iter().filter_map(|(declared, _)| declared_name(declared)).map(|name| name.text.clone());
        let is_whole = item.get(1).is_some_and(|kind| kind.is("int") || kind.is("uint"));
        let is_unfoldable = |pair: &[Token]| {
            let is_call = pair[0].is_name() && pair[1].is("(") && !is_basic_type(&pair[0].text);
            self.not_folded.contains(&pair[0].text) || (!is_whole && (is_call || pair[0].is("?")))
        };
        if item.iter().any(|token| token.is("{")) || halves.iter().all(|(_, value)| value.is_empty()) {
            return vec![item];
        } else if is_constant && !item.windows(2).any(is_unfoldable) {
            if item.iter().any(|token| token.is("[")) {
                self.not_folded.extend(names);
            } else if is_whole {
                self.whole_constants.extend(names);
            }
            return vec![item];
        }
        self.not_folded.extend(names.filter(|_| is_constant));
        let start = format!("{PREFIX}start_{}", self.starts.iter().map(Vec::len).sum::<usize>());
        let (mut declaration, mut function) = (Vec::new(), words(first, &format!("void {start} ( ) {{")));
        for (declared, value) in halves {
            declaration.extend((!declaration.is_empty()).then(|| end.saying(",")).into_iter().chain(declared.to_vec()));
            if let Some(name) = declared_name(declared).filter(|_| !value.is_empty()) {
                function.extend([name].into_iter().chain(value).chain([end]).cloned());
            }
        }
        declaration.push(end.clone());
        function.push(end.saying("}"));
        self.starts[usize::from(!is_constant && !is_uniform)].push(start);
        vec![declaration, function]
    }

    /// Writes out each local `const int` that is used in square brackets, since naga takes it for a variable.
    fn with_constant_lengths(&self, item: Vec<Token>) -> Vec<Token> {
        let (mut done, mut known) = (Vec::new(), HashMap::<Arc<str>, (isize, Vec<Token>)>::new());
        let (mut blocks, mut brackets) = (0, 0);
        let written = |token: &Token, known: &HashMap<Arc<str>, (isize, Vec<Token>)>| {
            known.get(&token.text).map_or_else(|| vec![token.clone()], |(_, value)| value.clone())
        };
        for (at, token) in item.iter().enumerate() {
            match (&*token.text, &item[at + 1..]) {
                ("{" | "}", _) => {
                    blocks += token.nesting();
                    known.retain(|_, (depth, _)| *depth <= blocks);
                }
                ("[" | "]", _) => brackets += token.nesting(),
                ("int", [name, equals, rest @ ..]) => {
                    let value = rest.iter().take_while(|token| !token.is(";") && !token.is(","));
                    let value =
                        Vec::from_iter(value.flat_map(|token| written(token, &known)).take(limits::NESTING + 1));
                    let is_fixed =
                        value.iter().all(|token| !token.is_name() || self.whole_constants.contains(&token.text));
                    known.remove(&name.text);
                    if at > 0
                        && item[at - 1].is("const")
                        && equals.is("=")
                        && is_fixed
                        && value.len() <= limits::NESTING
                    {
                        known.insert(name.text.clone(), (blocks, [words(name, "("), value, words(name, ")")].concat()));
                    }
                }
                _ => {}
            }
            let is_plain_use = brackets > 0 && !item[at - 1].is(".");
            done.extend(if is_plain_use { written(token, &known) } else { vec![token.clone()] });
        }
        done
    }

    /// naga works out both sides of `&&` and `||`. Where the right one may change something, this makes it a `?:`.
    fn short_circuited(&self, mut item: Vec<Token>) -> Vec<Token> {
        let mut at = 0;
        while let Some(found) = item[at..].iter().position(|token| token.is("&&") || token.is("||")) {
            at += found;
            let (operator, is_and) = (item[at].clone(), item[at].is("&&"));
            let is_looser = |token: &Token| {
                let ends = ["?", ":", ",", ";", "return", "else", "do"].contains(&&*token.text);
                ends || token.assigns() || (is_and && (token.is("||") || token.is("^^")))
            };
            let end =
                at + 1 + operand(item[at + 1..].iter(), 1, |token| is_looser(token) || token.text == operator.text);
            let start = at - operand(item[..at].iter().rev(), -1, |token| is_looser(token) || token.is("}"));
            let changes = |token: &Token| token.assigns() || token.steps() || self.functions.contains(&token.text);
            let is_statement = ["if", "for", "while"].iter().any(|word| item[start].is(word));
            if item[at + 1..end].iter().any(changes) && !is_statement {
                item.splice(end..end, words(&operator, if is_and { ") : false )" } else { ") )" }));
                item.splice(at..=at, words(&operator, if is_and { "? (" } else { "? true : (" }));
                item.insert(start, operator.saying("("));
            }
            at += 1;
        }
        item
    }
}

/// The tokens of `text`, which has a space between each two, all at the place of `place`.
fn words(place: &Token, text: &str) -> Vec<Token> {
    text.split(' ').map(|word| place.saying(word)).collect()
}

fn is_basic_type(name: &str) -> bool {
    let kind = name.trim_start_matches(['i', 'u', 'b']).trim_end_matches(['2', '3', '4', 'x']);
    ["float", "int", "uint", "bool"].contains(&name) || ["vec", "mat"].contains(&kind)
}

/// How many of `tokens` come before one that `ends` an operand or closes its brackets. `way` is -1 for going backwards.
fn operand<'a>(tokens: impl Iterator<Item = &'a Token>, way: isize, ends: impl Fn(&Token) -> bool) -> usize {
    let mut depth = 0;
    let goes_on = |token: &&Token| {
        let is_end = depth == 0 && ends(token);
        depth += way * token.nesting();
        !is_end && depth >= 0
    };
    tokens.take_while(goes_on).count()
}

/// Splits `tokens` at each comma that is in no brackets.
fn split(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += token.nesting();
        depth == 0 && token.is(",")
    })
}

/// The number of things in the brackets that `tokens` start with.
fn count_within(tokens: &[Token]) -> Option<usize> {
    let inside = tokens.split_first()?.1;
    Some(split(&inside[..operand(inside.iter(), 1, |_| false)]).count())
}

/// The name in a declaration such as `float[2] a` or `b[N]`.
pub(super) fn declared_name(declared: &[Token]) -> Option<&Token> {
    let mut depth = 0;
    declared.iter().rfind(|token| {
        depth += token.nesting();
        depth == 0 && token.is_name()
    })
}

/// `item` with a length in each array that leaves it to be counted from its values, which naga cannot do.
fn with_lengths(item: &[Token]) -> Vec<Token> {
    let length = |rest: &[Token]| match rest {
        [close, equals, values @ ..] | [close, _, equals, values @ ..] if close.is("]") && equals.is("=") => {
            let statement = values.iter().take_while(|token| !token.is(";"));
            count_within(&values[statement.into_iter().position(|token| token.is("(") || token.is("{"))?..])
        }
        _ => None,
    };
    let with_length = |(index, token): (usize, &Token)| {
        let length = token.is("[").then(|| length(&item[index + 1..])).flatten();
        [token.clone()].into_iter().chain(length.map(|length| token.saying(&length.to_string())))
    };
    item.iter().enumerate().flat_map(with_length).collect()
}

/// A function without the words that change nothing: statements of precision, and `const` on a parameter.
fn plain(function: &[Token]) -> Vec<Token> {
    let (mut has_begun, mut is_skipping) = (false, false);
    let counts = |token: &&Token| {
        has_begun |= token.is("{");
        let is_skipped = is_skipping || token.is("precision");
        is_skipping = is_skipped && !token.is(";");
        !is_skipped && (has_begun || !token.is("const"))
    };
    function.iter().filter(counts).cloned().collect()
}

/// naga needs a function to end in a `return`, even if nothing can reach its end.
fn with_last_return(mut function: Vec<Token>) -> Vec<Token> {
    let [kind, _, open, .., _, close] = &function[..] else { return function };
    let mut statements = function[..function.len() - 2].rsplit(|token| [";", "{", "}"].contains(&&*token.text));
    let last_word = statements.next().and_then(<[Token]>::first);
    if open.is("(") && !kind.is("void") && !last_word.is_some_and(|word| word.is("return")) {
        let ending = words(close, &format!("{} {PREFIX}none ; return {PREFIX}none ; }}", kind.text));
        function.splice(function.len() - 1.., ending);
    }
    function
}
