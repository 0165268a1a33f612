//! Mends what naga reads from GLSL rightly, but cannot write as WGSL.

use naga::{Arena, Block, Expression, Function, Handle, LocalVariable, Module, Range, Statement, Type, TypeInner};

pub(super) fn mend(module: &mut Module) {
    let pointee = |ty: Handle<Type>| match module.types[ty].inner {
        TypeInner::Pointer { base, .. } if matches!(module.types[base].inner, TypeInner::Scalar(_)) => Some(base),
        _ => None,
    };
    let of_function = |(_, function): (_, &Function)| function.arguments.iter().map(|it| pointee(it.ty)).collect();
    let outputs = Vec::from_iter(module.functions.iter().map(of_function));
    for (_, Function { body, expressions, local_variables, .. }) in module.functions.iter_mut() {
        Mender { outputs: &outputs, expressions, locals: local_variables }.block(body);
    }
}

struct Mender<'a> {
    /// For each function, the type of each parameter that is an `out` or an `inout` of one number.
    outputs: &'a [Vec<Option<Handle<Type>>>],
    expressions: &'a mut Arena<Expression>,
    locals: &'a mut Arena<LocalVariable>,
}

impl Mender<'_> {
    fn block(&mut self, block: &mut Block) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            let mut after = Block::new();
            match &mut statement {
                Statement::Block(inner) => self.block(inner),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    [first, second].into_iter().for_each(|inner| self.block(inner))
                }
                // WGSL has no falling through, and naga sees only a bare `break` as the end of a case.
                Statement::Switch { cases, .. } => {
                    let last = cases.len().saturating_sub(1);
                    for (index, case) in cases.iter_mut().enumerate() {
                        case.fall_through &= index < last && !always_leaves(&case.body);
                        self.block(&mut case.body);
                    }
                }
                // WGSL cannot point at a part of a vector, so the call is given a copy.
                Statement::Call { function, arguments, .. } => {
                    for (argument, ty) in arguments.iter_mut().zip(&self.outputs[function.index()]) {
                        let is_part = matches!(
                            self.expressions[*argument],
                            Expression::Access { .. } | Expression::AccessIndex { .. }
                        );
                        let Some(ty) = ty.filter(|_| is_part) else { continue };
                        let copy = self.locals.append(LocalVariable { name: None, ty, init: None }, span);
                        let copy = self.expressions.append(Expression::LocalVariable(copy), span);
                        let part = std::mem::replace(argument, copy);
                        for (block, from, to) in [(&mut *block, part, copy), (&mut after, copy, part)] {
                            let value = self.expressions.append(Expression::Load { pointer: from }, span);
                            block.push(Statement::Emit(Range::new_from_bounds(value, value)), span);
                            block.push(Statement::Store { pointer: to, value }, span);
                        }
                    }
                }
                _ => {}
            }
            block.push(statement, span);
            block.append(&mut after);
        }
    }
}

fn always_leaves(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Block(inner) => always_leaves(inner),
        Statement::If { accept, reject, .. } => always_leaves(accept) && always_leaves(reject),
        other => other.is_terminator(),
    })
}
