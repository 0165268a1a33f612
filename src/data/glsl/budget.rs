//! Bounds the work of a shader, so that none can hang the adapter or its compiler.

use naga::{
    AddressSpace, Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal, Module, Range,
    Scalar, Span, Statement, Type, TypeInner, proc::Layouter,
};

use super::{inputs::PICTURES_GROUP, tokens::too_large, unsupported};
use crate::data::prelude::*;

/// Makes every loop in `module` draw on one budget, and stop when that is spent. Returns the most operations that one
/// run can then take. A shader that would be too large even with no loops is refused.
pub(super) fn impose(module: &mut Module, start: &Location) -> Result<u32, Diagnostic> {
    check_memory(module, start)?;
    let ty = module.types.insert(Type { name: None, inner: TypeInner::Scalar(Scalar::U32) }, Span::UNDEFINED);
    let whole = Expression::Literal(Literal::U32(limits::SHADER_LOOPS));
    let init = Some(module.global_expressions.append(whole, Span::UNDEFINED));
    let (space, memory_decorations) = (AddressSpace::Private, naga::MemoryDecorations::empty());
    let left = GlobalVariable { name: Some("budget".to_owned()), space, binding: None, ty, init, memory_decorations };
    let left = module.global_variables.append(left, Span::UNDEFINED);
    let mut meter = Meter { left, costs: Vec::new(), has_loops: false };
    // A function comes after all that it calls.
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for Function { body, expressions, .. } in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        let cost = meter.block(body, expressions);
        meter.costs.push(cost);
    }
    match meter.costs.into_iter().max().unwrap_or(0) {
        cost if cost > limits::SHADER_OPERATIONS => {
            Err(too_large(start, format_args!("over {} operations, with each call counted", limits::SHADER_OPERATIONS)))
        }
        cost => Ok(cost + if meter.has_loops { limits::SHADER_LOOPS } else { 0 }),
    }
}

fn check_memory(module: &Module, start: &Location) -> Result<(), Diagnostic> {
    let is_ours = |variable: &GlobalVariable| match &variable.binding {
        Some(binding) if binding.group as usize == PICTURES_GROUP => variable.space == AddressSpace::Handle,
        Some(binding) => (binding.group, binding.binding) == (0, 0),
        None => variable.space == AddressSpace::Private,
    };
    if !module.global_variables.iter().all(|(_, variable)| is_ours(variable)) {
        return Err(unsupported(start, "it asks for a resource that the game does not give it"));
    }
    let mut layouts = Layouter::default();
    let is_laid_out = layouts.update(module.to_ctx()).is_ok();
    let locals = module.functions.iter().flat_map(|(_, function)| function.local_variables.iter()).map(|(_, it)| it.ty);
    let globals = module.global_variables.iter().map(|(_, variable)| variable.ty);
    let types = locals.chain(globals).chain(module.types.iter().map(|(ty, _)| ty));
    if is_laid_out && types.map(|ty| u64::from(layouts[ty].size)).sum::<u64>() <= limits::SHADER_MEMORY {
        return Ok(());
    }
    Err(too_large(start, format_args!("over {} kB of variables", limits::SHADER_MEMORY >> 10)))
}

struct Meter {
    /// The variable that holds what is left of the budget.
    left: Handle<GlobalVariable>,
    /// The operations in each function so far, with each loop's body counted once.
    costs: Vec<u32>,
    has_loops: bool,
}

impl Meter {
    /// Meters the loops in `block`, and returns its operations.
    fn block(&mut self, block: &mut Block, expressions: &mut Arena<Expression>) -> u32 {
        block.iter_mut().map(|statement| self.statement(statement, expressions)).fold(1, u32::saturating_add)
    }

    fn statement(&mut self, statement: &mut Statement, expressions: &mut Arena<Expression>) -> u32 {
        let mut all = |blocks: Vec<&mut Block>| {
            blocks.into_iter().map(|block| self.block(block, expressions)).fold(0, u32::saturating_add)
        };
        match statement {
            Statement::Emit(range) => range.clone().count() as u32,
            Statement::Call { function, .. } => self.costs[function.index()],
            Statement::Block(block) => all(vec![block]),
            Statement::If { accept, reject, .. } => all(vec![accept, reject]),
            Statement::Switch { cases, .. } => all(cases.iter_mut().map(|case| &mut case.body).collect()),
            Statement::Loop { body, continuing, .. } => {
                let cost = all(vec![body, continuing]).saturating_add(LOOP_COST);
                self.has_loops = true;
                body.splice(..0, self.toll(cost, expressions));
                cost
            }
            _ => 1,
        }
    }

    /// The statements that take `cost` from the budget, or leave the loop if there is less.
    fn toll(&self, cost: u32, expressions: &mut Arena<Expression>) -> Block {
        let mut add = |expression| expressions.append(expression, Span::UNDEFINED);
        let (pointer, right) =
            (add(Expression::GlobalVariable(self.left)), add(Expression::Literal(Literal::U32(cost))));
        let left = add(Expression::Load { pointer });
        let condition = add(Expression::Binary { op: BinaryOperator::Less, left, right });
        let value = add(Expression::Binary { op: BinaryOperator::Subtract, left, right });
        Block::from_vec(vec![
            Statement::Emit(Range::new_from_bounds(left, value)),
            Statement::If { condition, accept: Block::from_vec(vec![Statement::Break]), reject: Block::new() },
            Statement::Store { pointer, value },
        ])
    }
}

/// What one turn of a loop costs beyond its body, in operations.
const LOOP_COST: u32 = 40;
