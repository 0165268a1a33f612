//! Bounds the work of a shader, so that none can hang the adapter or its compiler.

use naga::{
    AddressSpace, Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal, MathFunction,
    Module, Range, Scalar, Span, Statement, Type, TypeInner,
    proc::Layouter,
    valid::{FunctionInfo, ModuleInfo},
};

use super::{inputs::PICTURES_GROUP, tokens::too_large, unsupported};
use crate::data::prelude::*;

/// The operations that one turn of a loop counts as beyond its body, and that the loop itself does, since each is slow
/// to compile.
const TURN_COST: u32 = 40;
const LOOP_COST: u32 = 500;

/// Makes every loop in `module` draw on one budget, and stop when that is spent. Returns the most operations that one
/// run can then take. A shader that would be too large even with no loops is refused.
pub(super) fn impose(module: &mut Module, types: &ModuleInfo, start: &Location) -> Result<u32, Diagnostic> {
    check_memory(module, start)?;
    let of_functions = module.functions.iter().map(|(handle, function)| weights(module, function, &types[handle]));
    let of_entries =
        module.entry_points.iter().zip(0..).map(|(it, at)| weights(module, &it.function, types.get_entry_point(at)));
    let mut all_weights = Vec::from_iter(of_functions.chain(of_entries)).into_iter();
    let ty = module.types.insert(Type { name: None, inner: TypeInner::Scalar(Scalar::U32) }, Span::UNDEFINED);
    let whole = Expression::Literal(Literal::U32(limits::SHADER_LOOPS));
    let init = Some(module.global_expressions.append(whole, Span::UNDEFINED));
    let (space, memory_decorations) = (AddressSpace::Private, naga::MemoryDecorations::empty());
    let left = GlobalVariable { name: Some("budget".to_owned()), space, binding: None, ty, init, memory_decorations };
    let left = module.global_variables.append(left, Span::UNDEFINED);
    let is_flag = |(_, it): &(_, &GlobalVariable)| it.name.as_deref() == Some("sd_is_cut_short");
    let cut_short = module.global_variables.iter().find(is_flag).map(|(flag, _)| flag);
    let mut meter = Meter { left, cut_short, costs: Vec::new(), weights: Vec::new(), has_loops: false };
    // A function comes after all that it calls.
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for Function { body, expressions, .. } in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        meter.weights = all_weights.next().unwrap_or_default();
        let cost = meter.block(body, expressions);
        meter.costs.push(cost);
    }
    match meter.costs.into_iter().max().unwrap_or(0) {
        cost if cost > limits::SHADER_OPERATIONS => {
            let refusal =
                too_large(start, format_args!("{cost} operations, and the limit is {}", limits::SHADER_OPERATIONS));
            Err(refusal.help("each call counts in full, and a look-up in an array counts for each of its elements"))
        }
        cost => Ok(cost + if meter.has_loops { limits::SHADER_LOOPS } else { 0 }),
    }
}

/// What each expression costs a software adapter, which has no vectors, works out a sine by a long sum, and looks up an
/// element of an array by trying them all. The time that it takes to compile a shader grows faster than their total.
fn weights(module: &Module, function: &Function, types: &FunctionInfo) -> Vec<u32> {
    use MathFunction::*;
    let numbers = |value: Handle<Expression>| {
        let inner = types[value].ty.inner_with(&module.types);
        let pointee = inner.pointer_base_type();
        pointee.as_ref().map_or(inner, |it| it.inner_with(&module.types)).size(module.to_ctx()).div_ceil(4)
    };
    let weight = |(value, expression): (Handle<Expression>, &Expression)| match *expression {
        Expression::Access { base, .. } => numbers(base) * (20 + numbers(base) / 12),
        Expression::AccessIndex { .. } | Expression::Swizzle { .. } | Expression::Splat { .. } => 0,
        Expression::Load { .. } | Expression::Compose { .. } => numbers(value) / 5,
        Expression::Math { fun: Sin | Cos | Tan | Sinh | Cosh | Tanh | Asin | Acos | Atan | Atan2, .. }
        | Expression::Math { fun: Asinh | Acosh | Atanh | Exp | Exp2 | Log | Log2 | Pow | Inverse, .. } => {
            40 * numbers(value)
        }
        Expression::Math { arg, .. } => 2 * numbers(arg).max(numbers(value)),
        Expression::ImageSample { .. } => 40,
        _ => numbers(value),
    };
    function.expressions.iter().map(weight).collect()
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
    /// The flag in `library.glsl` that a stopped loop sets. A vertex shader has none.
    cut_short: Option<Handle<GlobalVariable>>,
    /// The operations in each function so far, with each loop's body counted once.
    costs: Vec<u32>,
    /// The operations that each expression of the present function counts as.
    weights: Vec<u32>,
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
            Statement::Emit(range) => {
                range.clone().map(|value| self.weights[value.index()]).fold(0, u32::saturating_add)
            }
            Statement::Call { function, .. } => self.costs[function.index()],
            Statement::Block(block) => all(vec![block]),
            Statement::If { accept, reject, .. } => all(vec![accept, reject]),
            Statement::Switch { cases, .. } => all(cases.iter_mut().map(|case| &mut case.body).collect()),
            Statement::Loop { body, continuing, .. } => {
                let cost = all(vec![body, continuing]).saturating_add(TURN_COST);
                self.has_loops = true;
                body.splice(..0, self.toll(cost, expressions));
                cost.saturating_add(LOOP_COST)
            }
            _ => 1,
        }
    }

    /// The statements that take `cost` from the budget, or leave the loop if there is less.
    fn toll(&self, cost: u32, expressions: &mut Arena<Expression>) -> Block {
        let mut add = |expression| expressions.append(expression, Span::UNDEFINED);
        let (pointer, right) =
            (add(Expression::GlobalVariable(self.left)), add(Expression::Literal(Literal::U32(cost))));
        let mut stop = Vec::from_iter(self.cut_short.map(|flag| Statement::Store {
            pointer: add(Expression::GlobalVariable(flag)),
            value: add(Expression::Literal(Literal::Bool(true))),
        }));
        stop.push(Statement::Break);
        let left = add(Expression::Load { pointer });
        let condition = add(Expression::Binary { op: BinaryOperator::Less, left, right });
        let value = add(Expression::Binary { op: BinaryOperator::Subtract, left, right });
        Block::from_vec(vec![
            Statement::Emit(Range::new_from_bounds(left, value)),
            Statement::If { condition, accept: Block::from_vec(stop), reject: Block::new() },
            Statement::Store { pointer, value },
        ])
    }
}
