//! Turns naga's errors into findings on the shader's own files and lines.

use std::{error::Error, iter};

use naga::{
    BinaryOperator::Modulo,
    Expression, Function, Handle, Module, ScalarKind, Span,
    TypeInner::Vector,
    WithSpan,
    front::glsl::{self, ErrorKind},
    valid::{ComposeError, ExpressionError, FunctionError, LocalVariableError, ModuleInfo, ValidationError},
};

use super::{
    mistake,
    outline::{Outline, PREFIX},
    unsupported,
};
use crate::data::prelude::*;

const UNSUITED: &str = "a value here has a type that does not suit its use";
const WRONG_TYPE: &str = "this value is not of its variable's type";
/// Words in those of naga's messages that mean a mistake, each with what to say of it.
const SURELY_WRONG: [(&str, &str); 5] = [
    ("Invalid swizzle", "the vector has no such parts"),
    ("swizzle cannot have duplicate", "a part cannot be set twice at once"),
    ("Function already defined", "this function is defined twice"),
    ("in LHS position", "this cannot be changed"),
    ("in the left hand side", "this cannot be changed"),
];

/// Where a shader's own tokens lie in the text that naga was given.
pub(super) struct Places<'a> {
    pub outline: &'a Outline,
    pub starts: &'a [usize],
}

impl Places<'_> {
    /// The index of the shader's own token at which `span` starts.
    fn token_at(&self, span: Span) -> Option<usize> {
        let start = span.to_range()?.start;
        self.starts.partition_point(|own| *own <= start).checked_sub(1).filter(|at| *at < self.outline.code.len())
    }

    fn locate(&self, span: Span) -> Option<&Location> {
        Some(&self.outline.code[self.token_at(span)?].at)
    }

    /// GLSL has `%` only for whole numbers, and naga has it for all.
    pub fn check_remainders(&self, module: &Module, types: &ModuleInfo) -> Result<(), Diagnostic> {
        for (function, Function { expressions, .. }) in module.functions.iter() {
            let is_float = |value: Handle<Expression>| {
                types[function][value].ty.inner_with(&module.types).scalar_kind() == Some(ScalarKind::Float)
            };
            let is_wrong = |(value, it): &(Handle<Expression>, &Expression)| {
                matches!(it, Expression::Binary { op: Modulo, .. }) && is_float(*value)
            };
            if let Some(at) =
                expressions.iter().filter(is_wrong).find_map(|(value, _)| self.locate(expressions.get_span(value)))
            {
                return Err(mistake(at, "`%` takes only whole numbers").help("call `mod`"));
            }
        }
        Ok(())
    }

    /// naga is stricter with types than GLSL is, so only the plainest mismatches are taken for mistakes.
    pub fn explain_invalid(&self, error: &WithSpan<ValidationError>) -> Diagnostic {
        let at = error.spans().filter_map(|(span, _)| self.locate(*span)).last().unwrap_or(&self.outline.start);
        let causes = iter::successors(Some(error.as_inner() as &dyn Error), |&error| error.source());
        let cause = causes.last().expect("an error is its own first cause");
        let of_statement = cause.downcast_ref().and_then(|error| match error {
            FunctionError::InvalidReturnType { .. } => Some("this is not of the type that its function returns"),
            FunctionError::InvalidStoreTypes { .. } => Some(WRONG_TYPE),
            FunctionError::InvalidIfType(_) => Some("this condition is not one `bool`"),
            FunctionError::BreakOutsideOfLoopOrSwitch | FunctionError::ContinueOutsideOfLoop => {
                Some("this is in no loop")
            }
            _ => None,
        });
        let of_value = cause.downcast_ref().and_then(|error| match error {
            ExpressionError::Compose(ComposeError::ComponentCount { .. }) => Some("this is made of too few parts"),
            ExpressionError::IndexOutOfBounds(..) => Some("this index is out of bounds"),
            ExpressionError::InvalidBinaryOperandTypes {
                lhs_type: Vector { size, .. },
                rhs_type: Vector { size: other, .. },
                ..
            } if size != other => Some("these vectors are of different sizes"),
            _ => None,
        });
        let of_variable =
            matches!(cause.downcast_ref(), Some(LocalVariableError::InitializerType)).then_some(WRONG_TYPE);
        match of_statement.or(of_value).or(of_variable) {
            Some(message) => mistake(at, message),
            None => {
                unsupported(at, UNSUITED).help("if that is no mistake, convert the value explicitly, as in `vec2(x)`")
            }
        }
    }

    pub fn explain(&self, glsl::Error { kind, meta }: &glsl::Error) -> Diagnostic {
        let (code, index) = (&self.outline.code, self.token_at(*meta));
        let at = self.locate(*meta).unwrap_or(&self.outline.start);
        let named = |name: &str| quoted(name.trim_start_matches(PREFIX));
        match kind {
            ErrorKind::UnknownVariable(name) if name.starts_with("gl_") => {
                unsupported(at, &format!("it uses {}", named(name)))
            }
            ErrorKind::UnknownVariable(name) => mistake(at, format!("nothing is called {}", named(name))).help_if_any(
                did_you_mean(name, code.iter().map(|it| &*it.text).filter(|it| it != name && name.len() > 2)),
            ),
            ErrorKind::UnknownType(name) => mistake(at, format!("there is no type {}", named(name))),
            ErrorKind::UnknownField(name) => mistake(at, format!("this has no part {}", named(name))),
            ErrorKind::VariableAlreadyDeclared(name) => mistake(at, format!("{} is declared twice", named(name))),
            ErrorKind::InvalidToken(_, expected) => {
                let found = index.map_or("the end".to_owned(), |index| named(&code[index].text));
                let may_end = expected.iter().any(|token| token.to_string() == "Semicolon");
                match index.and_then(|index| code.get(index.checked_sub(1)?)).filter(|_| may_end) {
                    Some(last) => mistake(&last.at, format!("expected `;` after this, and not {found}")),
                    None => mistake(at, format!("{found} cannot come here")),
                }
            }
            ErrorKind::SemanticError(why) => match why.strip_prefix("Unknown function ") {
                Some(name) if name.starts_with("'tex") || name.starts_with("'noise") && name.len() == 8 => {
                    unsupported(at, &format!("it calls {name}"))
                }
                Some(name) => {
                    mistake(at, format!("no function {} takes these arguments", named(name.trim_matches('\''))))
                }
                None if why.starts_with("Cannot access the type") => unsupported(at, UNSUITED),
                None => match SURELY_WRONG.iter().find(|(words, _)| why.contains(words)) {
                    Some((_, message)) => mistake(at, *message),
                    None => unsupported(at, why),
                },
            },
            _ => unsupported(at, &kind.to_string()),
        }
    }
}
