//! Walks the syntax tree of some Lua, and fills in its outline.

use full_moon::{
    ast::{
        self, BinOp, Block, Expression, Field, FunctionArgs, FunctionBody, Index, LastStmt, Parameter, Prefix, Stmt,
        Suffix, UnOp, Var,
    },
    tokenizer::{TokenReference, TokenType},
};

use super::outline::{Argument, Call, Name, Object, Outline, Usage};

/// The outline of `block`, whose text has `skipped` bytes in front of the code.
pub(super) fn outline_of(block: &Block, skipped: usize) -> Outline {
    let mut walk = Walk { skipped, ..Walk::default() };
    walk.statements(block);
    let unread = walk.scope.into_iter().filter(|local| !local.is_read).map(|local| local.name);
    Outline { unread_locals: unread.collect(), ..walk.outline }
}

struct Local {
    name: Name,
    parameter: Option<(String, usize)>,
    is_read: bool,
}

/// A walk over the syntax tree, which keeps track of the locals in scope.
#[derive(Default)]
struct Walk {
    outline: Outline,
    /// The locals that are visible, the innermost last.
    scope: Vec<Local>,
    /// The bytes that were put in front of the code.
    skipped: usize,
    /// Whether the walk is inside the arguments of `pcall` or `xpcall`.
    is_protected: bool,
}

impl Walk {
    fn name(&self, token: &TokenReference) -> Name {
        let end = token.token().end_position().bytes().saturating_sub(self.skipped);
        let (text, closing) = match token.token_type() {
            TokenType::StringLiteral { literal, multi_line_depth, .. } => {
                let is_bracketed = token.token().to_string().starts_with('[');
                (literal.to_string(), if is_bracketed { 2 + multi_line_depth } else { 1 })
            }
            _ => (token.token().to_string(), 0),
        };
        let end = end.saturating_sub(closing);
        Name { span: end.saturating_sub(text.len())..end, text }
    }

    fn declare(&mut self, name: Name, parameter: Option<(String, usize)>) {
        self.outline.locals.insert(name.text.clone());
        self.scope.push(Local { name, parameter, is_read: false });
    }

    fn local(&mut self, name: &Name) -> Option<&mut Local> {
        self.scope.iter_mut().rfind(|local| local.name.text == name.text)
    }

    fn read(&mut self, token: &TokenReference, usage: Usage) -> Object {
        let name = self.name(token);
        if let Some(local) = self.local(&name) {
            local.is_read = true;
            return Object::Local { name: name.text, parameter: local.parameter.clone() };
        }
        self.outline.reads.push((name.clone(), usage));
        Object::Global(name.text)
    }

    /// Notes an assignment to a variable. Returns its name if it is a global.
    fn write(&mut self, token: &TokenReference) -> Option<String> {
        let name = self.name(token);
        self.local(&name).is_none().then(|| self.outline.writes.push_mut(name).text.clone())
    }

    /// Notes a field that is given to `table`, if that is a name, or else to some table.
    fn define_field(&mut self, table: Option<&TokenReference>, field: &TokenReference, may_be_function: bool) {
        let field = self.name(field).text;
        let named = table.map(|table| format!("{}.{field}", self.name(table).text));
        self.outline.named_fields.extend(named);
        self.outline.fields.extend(may_be_function.then_some(field));
    }

    /// Notes that the last of `values`, which has just been walked, fills several of `count` variables.
    fn note_results<'a>(&mut self, values: impl IntoIterator<Item = &'a Expression>, count: usize) {
        if let Some((place, Expression::FunctionCall(last))) = values.into_iter().enumerate().last()
            && place + 1 < count
            && let Some(call) = self.outline.calls.last_mut()
        {
            // A call of a plain name is not listed, so the last that is listed may be one of its arguments.
            let is_method = matches!(last.suffixes().last(), Some(Suffix::Call(ast::Call::MethodCall(_))));
            call.gives_several |= is_method || last.suffixes().count() > 1;
        }
    }

    fn new_call(&self, object: Object, name: Name) -> Call {
        let is_protected = self.is_protected;
        Call { object, name, is_method: false, arguments: Vec::new(), is_protected, gives_several: false }
    }

    /// Runs `walk` in a scope of its own.
    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        walk(self);
        self.scope.truncate(outer);
    }

    fn block(&mut self, block: &Block) {
        self.scoped(|walk| walk.statements(block));
    }

    fn statements(&mut self, block: &Block) {
        block.stmts().for_each(|statement| self.statement(statement));
        if let Some(LastStmt::Return(last)) = block.last_stmt() {
            self.expressions(last.returns());
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assignment(assignment) => self.assignment(assignment),
            Stmt::LocalAssignment(assignment) => {
                self.expressions(assignment.expressions());
                self.note_results(assignment.expressions(), assignment.names().len());
                assignment.names().iter().for_each(|name| self.declare(self.name(name), None));
            }
            Stmt::LocalFunction(function) => {
                self.declare(self.name(function.name()), None);
                self.function(function.body(), None);
            }
            Stmt::FunctionDeclaration(function) => self.declaration(function),
            Stmt::FunctionCall(call) => self.chain(call.prefix(), call.suffixes()),
            Stmt::Do(block) => self.block(block.block()),
            Stmt::If(choice) => {
                let others = choice.else_if().into_iter().flatten().map(|other| (other.condition(), other.block()));
                for (condition, block) in [(choice.condition(), choice.block())].into_iter().chain(others) {
                    self.expression(condition, Usage::Tested);
                    self.block(block);
                }
                choice.else_block().into_iter().for_each(|block| self.block(block));
            }
            Stmt::While(looping) => {
                self.expression(looping.condition(), Usage::Tested);
                self.block(looping.block());
            }
            // The condition sees the locals of the body.
            Stmt::Repeat(looping) => self.scoped(|walk| {
                walk.statements(looping.block());
                walk.expression(looping.until(), Usage::Tested);
            }),
            Stmt::NumericFor(looping) => {
                let bounds = [looping.start(), looping.end()].into_iter().chain(looping.step());
                bounds.for_each(|bound| self.expression(bound, Usage::Needed));
                self.for_body([looping.index_variable()], looping.block());
            }
            Stmt::GenericFor(looping) => {
                self.expressions(looping.expressions());
                self.for_body(looping.names(), looping.block());
            }
            _ => {}
        }
    }

    fn for_body<'a>(&mut self, variables: impl IntoIterator<Item = &'a TokenReference>, block: &Block) {
        self.scoped(|walk| {
            variables.into_iter().for_each(|variable| walk.declare(walk.name(variable), None));
            walk.statements(block);
        });
    }

    fn assignment(&mut self, assignment: &ast::Assignment) {
        let mut values = assignment.expressions().iter();
        for variable in assignment.variables() {
            let (mut global, value) = (None, values.next());
            match variable {
                Var::Name(name) => global = self.write(name),
                Var::Expression(path) => {
                    self.chain(path.prefix(), path.suffixes());
                    if let Some(Suffix::Index(Index::Dot { name, .. })) = path.suffixes().last() {
                        self.define_field(table_of(path), name, value.is_some_and(may_be_function));
                    }
                }
                _ => {}
            }
            match value {
                Some(Expression::Function(function)) => self.function(function.body(), global),
                value => self.expressions(value),
            }
        }
        self.expressions(values);
        self.note_results(assignment.expressions(), assignment.variables().len());
    }

    fn declaration(&mut self, function: &ast::FunctionDeclaration) {
        let method = function.name().method_name();
        let (global, path) = match &Vec::from_iter(function.name().names().iter().chain(method))[..] {
            [name] => (self.write(name), None),
            [first, .., last] => (None, Some((*first, *last))),
            [] => (None, None),
        };
        if let Some((table, field)) = path {
            self.read(table, Usage::Needed);
            self.define_field(Some(table), field, true);
        }
        self.scoped(|walk| {
            method.into_iter().for_each(|name| walk.declare(Name { text: "self".to_owned(), ..walk.name(name) }, None));
            walk.function(function.body(), global);
        });
    }

    /// `global` is the name of the global that the function is assigned to.
    fn function(&mut self, body: &FunctionBody, global: Option<String>) {
        self.scoped(|walk| {
            for (place, parameter) in body.parameters().iter().enumerate() {
                if let Parameter::Name(name) = parameter {
                    walk.declare(walk.name(name), global.clone().map(|function| (function, place)));
                }
            }
            walk.statements(body.block());
        });
    }

    fn expressions<'a>(&mut self, all: impl IntoIterator<Item = &'a Expression>) {
        all.into_iter().for_each(|expression| self.expression(expression, Usage::Passed));
    }

    fn expression(&mut self, expression: &Expression, usage: Usage) {
        match expression {
            Expression::Var(Var::Name(name)) => drop(self.read(name, usage)),
            Expression::Var(Var::Expression(path)) => self.lookup(path, usage),
            Expression::FunctionCall(call) => self.chain(call.prefix(), call.suffixes()),
            Expression::Function(function) => self.function(function.body(), None),
            Expression::TableConstructor(table) => drop(self.table(table)),
            Expression::Parentheses { expression, .. } => self.expression(expression, usage),
            Expression::UnaryOperator { unop: UnOp::Not(_), expression } => self.expression(expression, Usage::Tested),
            Expression::UnaryOperator { expression, .. } => self.expression(expression, Usage::Needed),
            Expression::BinaryOperator { lhs, binop, rhs } => {
                let (left, right) = match binop {
                    BinOp::And(_) | BinOp::Or(_) => (Usage::Tested, usage),
                    BinOp::TwoEqual(_) | BinOp::TildeEqual(_) => (Usage::Tested, Usage::Tested),
                    _ => (Usage::Needed, Usage::Needed),
                };
                self.expression(lhs, left);
                self.expression(rhs, right);
            }
            _ => {}
        }
    }

    /// Walks something like `a.b` that is used for its value.
    fn lookup(&mut self, path: &ast::VarExpression, usage: Usage) {
        self.chain(path.prefix(), path.suffixes());
        let Some(Suffix::Index(Index::Dot { name, .. })) = path.suffixes().last() else { return };
        let (field, table) = (self.name(name), table_of(path).map(|table| self.name(table)));
        match (usage, table) {
            (Usage::Tested, table) => {
                self.outline.tested_fields.entry(field.text).or_default().insert(table.map(|table| table.text));
            }
            (_, Some(table)) if self.local(&table).is_none() => {
                let reference = self.new_call(Object::Global(table.text), field);
                self.outline.references.push(reference);
            }
            _ => {}
        }
    }

    fn table(&mut self, table: &ast::TableConstructor) -> Argument {
        let (mut keys, mut rows) = (Vec::new(), Vec::new());
        for field in table.fields() {
            match field {
                Field::NameKey { key, value, .. } => {
                    keys.push(self.name(key));
                    self.define_field(None, key, may_be_function(value));
                    self.expression(value, Usage::Passed);
                }
                Field::ExpressionKey { key, value, .. } => self.expressions([&**key, &**value]),
                Field::NoKey(value) => {
                    if let Expression::TableConstructor(row) = value
                        && let Some(Field::NoKey(Expression::String(first))) = row.fields().iter().next()
                    {
                        rows.push(self.name(first));
                    }
                    self.expression(value, Usage::Passed);
                }
                _ => {}
            }
        }
        Argument::Table { keys, rows }
    }

    /// Walks something like `a.b:c(d)[e]`.
    fn chain<'a>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'a Suffix>) {
        let mut object = Object::Other;
        match prefix {
            Prefix::Name(name) => object = self.read(name, Usage::Needed),
            Prefix::Expression(expression) => self.expression(expression, Usage::Needed),
            _ => {}
        }
        // The field that the last suffix looked up, and the object that it looked in.
        let mut field: Option<(Object, Name)> = None;
        for suffix in suffixes {
            let (object, looked_up) = (std::mem::replace(&mut object, Object::Other), field.take());
            match suffix {
                Suffix::Index(Index::Dot { name, .. }) => field = Some((object, self.name(name))),
                Suffix::Index(Index::Brackets { expression, .. }) => self.expression(expression, Usage::Passed),
                Suffix::Call(ast::Call::AnonymousCall(arguments)) => match object {
                    Object::Global(function) => self.call_of_global(&function, arguments),
                    _ => self.call(looked_up, false, arguments),
                },
                Suffix::Call(ast::Call::MethodCall(call)) => {
                    self.call(Some((object, self.name(call.name()))), true, call.args());
                }
                _ => {}
            }
        }
    }

    fn call_of_global(&mut self, function: &str, arguments: &FunctionArgs) {
        if let ("type", FunctionArgs::Parentheses { arguments, .. }) = (function, arguments) {
            return arguments.iter().for_each(|one| self.expression(one, Usage::Tested));
        }
        let outer = self.is_protected;
        self.is_protected |= matches!(function, "pcall" | "xpcall");
        self.call(None, false, arguments);
        self.is_protected = outer;
    }

    fn call(&mut self, function: Option<(Object, Name)>, is_method: bool, arguments: &FunctionArgs) {
        let arguments = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => arguments.iter().map(|one| self.argument(one)).collect(),
            FunctionArgs::String(text) => vec![Argument::Text(self.name(text))],
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            _ => Vec::new(),
        };
        let call = function.map(|(object, name)| Call { is_method, arguments, ..self.new_call(object, name) });
        self.outline.calls.extend(call);
    }

    fn argument(&mut self, expression: &Expression) -> Argument {
        match expression {
            Expression::String(text) => Argument::Text(self.name(text)),
            Expression::TableConstructor(table) => self.table(table),
            other => {
                self.expression(other, Usage::Passed);
                Argument::Other
            }
        }
    }
}

/// The `a` of a path that is just `a.b`.
fn table_of(path: &ast::VarExpression) -> Option<&TokenReference> {
    if let (Prefix::Name(table), 1) = (path.prefix(), path.suffixes().count()) { Some(table) } else { None }
}

/// A call can return a function too, but seldom does.
fn may_be_function(value: &Expression) -> bool {
    match value {
        Expression::BinaryOperator { binop: BinOp::Or(_), rhs, .. } => may_be_function(rhs),
        value => matches!(value, Expression::Function(_) | Expression::Var(_)),
    }
}
