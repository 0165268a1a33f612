//! Reads Lua without running it, for the globals that it uses and sets, and the calls that it makes.

use std::{collections::BTreeSet, ops::Range, thread};

use full_moon::{
    LuaVersion,
    ast::{
        self, BinOp, Block, Expression, Field, FunctionArgs, FunctionBody, Index, LastStmt, Parameter, Prefix, Stmt,
        Suffix, UnOp, Var,
    },
    tokenizer::{TokenReference, TokenType},
};
use mlua::{Lua, LuaOptions, StdLib, chunk::ChunkMode};

use crate::base::{
    diagnostic::{At, Location},
    limits,
};

/// What a piece of Lua names. Each list is in the order of the code.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub reads: Vec<(Name, Usage)>,
    /// The globals that it assigns, or declares as functions.
    pub writes: Vec<Name>,
    /// The name of every local and parameter.
    pub locals: BTreeSet<String>,
    /// The locals of the outermost block that nothing reads.
    pub unread_locals: Vec<Name>,
    /// The name of each field that it gives to any table, and that may be a function.
    pub fields: BTreeSet<String>,
    /// Each field that it gives to a table which it names outright, as `table.field`.
    pub named_fields: BTreeSet<String>,
    /// The name of each field whose presence it asks about, as in `if player.outfitNum then`.
    pub tested_fields: BTreeSet<String>,
    pub calls: Vec<Call>,
    /// The fields of globals that it takes without calling them, as in `local count = player.outfitNum`.
    pub references: Vec<Call>,
}

/// An identifier or the text of a string, and its bytes in the code.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Range<usize>,
}

/// What would come of an expression's being `nil`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// The code asks whether it is, as in a condition.
    Tested,
    /// It is stored or passed on.
    Passed,
    /// Lua raises an error, since it is indexed, called or calculated with.
    Needed,
}

/// A call of a function by its name, as `object.name(…)` or `object:name(…)`.
#[derive(Debug)]
pub(crate) struct Call {
    pub object: Object,
    pub name: Name,
    pub is_method: bool,
    pub arguments: Vec<Argument>,
    /// Whether it is written inside the arguments of `pcall` or `xpcall`.
    pub is_protected: bool,
    /// Whether an assignment takes more than its first result.
    pub gives_several: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Object {
    Global(String),
    /// A local. If it is a parameter of a global function, `parameter` has that function and its place from 0.
    Local {
        name: String,
        parameter: Option<(String, usize)>,
    },
    /// The result of any other expression.
    Other,
}

#[derive(Debug)]
pub(crate) enum Argument {
    Text(Name),
    /// A table that is written out. `keys` are its named keys, and `rows` the string that starts each table in it.
    Table {
        keys: Vec<Name>,
        rows: Vec<Name>,
    },
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoOutline {
    #[error("it is not valid Lua")]
    NotLua,
    #[error("it is longer than {} kB", limits::LUA_OUTLINE_BYTES >> 10)]
    TooLong,
    /// LuaJIT takes a few forms that full_moon does not.
    #[error("it has rare syntax, such as a hexadecimal fraction or a name that is not ASCII")]
    RareSyntax,
}

impl Outline {
    /// The outline of `code`, which may be a block or one expression.
    pub fn of(code: &str) -> Result<Self, NoOutline> {
        if code.len() > limits::LUA_OUTLINE_BYTES {
            return Err(NoOutline::TooLong);
        }
        // LuaJIT bounds the nesting that it accepts, and full_moon, which recurses, does not.
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::new())
            .and_then(|lua| super::ensure_few_branches(code.as_bytes()).map(|()| lua));
        let compiles = |text: &String| {
            lua.as_ref().is_ok_and(|lua| lua.load(text).set_mode(ChunkMode::Text).into_function().is_ok())
        };
        let text = [code.to_owned(), format!("return {code}")].into_iter().find(compiles).ok_or(NoOutline::NotLua)?;
        let mut walk = Walk { skipped: text.len() - code.len(), ..Walk::default() };
        let read = move || {
            let tree = full_moon::parse_fallible(&text, LuaVersion::luajit()).into_result().ok()?;
            walk.statements(tree.nodes());
            let unread = walk.scope.into_iter().filter(|local| !local.is_read).map(|local| local.name);
            Some(Self { unread_locals: unread.collect(), ..walk.outline })
        };
        // A chain of operators makes a tree as deep as the chain is long.
        let reader = thread::Builder::new().stack_size((64 << 20) + 1024 * code.len()).spawn(read);
        reader.ok().and_then(|reader| reader.join().ok()?).ok_or(NoOutline::RareSyntax)
    }
}

impl Name {
    /// Where the name is written in the file that holds `code`.
    pub fn location_in(&self, code: &At<String>) -> Location {
        let written = code.at.text();
        // In XML, entities and comments may shift the code, so the name is found by which occurrence it is.
        let start = if written.len() == code.len() {
            Some(self.span.start)
        } else {
            let earlier = code[..self.span.start].matches(&self.text).count();
            let is_countable = written.matches(&self.text).count() == code.matches(&self.text).count();
            written.match_indices(&self.text).nth(earlier).filter(|_| is_countable).map(|(start, _)| start)
        };
        let start = start.map(|start| code.at.span.start + start);
        start.map_or_else(|| code.at.clone(), |start| code.at.source.at(start..start + self.text.len()))
    }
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
            // `mem` holds a script's own data, so to test it is not to ask what the game has.
            (_, Some(table)) if table.text == "mem" => {}
            (Usage::Tested, _) => _ = self.outline.tested_fields.insert(field.text),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn globals_read(code: &str) -> String {
        let reads = Outline::of(code).unwrap().reads;
        assert!(reads.iter().all(|(name, _)| code[name.span.clone()] == name.text), "{reads:?}");
        Vec::from_iter(reads.into_iter().map(|(name, _)| name.text)).join(" ")
    }

    #[test]
    fn a_name_is_global_wherever_no_local_of_that_name_is_in_scope() {
        for (code, expected) in [
            ("local a = a; print(a)", "a print"),
            ("local function f() return f end local g = function() return g end", "g"),
            ("do local a end return a", "a"),
            ("repeat local a until a == b", "b"),
            ("for i = i, n do x = i end for k, v in k do x = v end return v", "i n k v"),
            ("function t.a:b(c, ...) return self, c, d end return self", "t d self"),
            ("x = { a = b, [c] = d, e } -- é\r\ny = f.g:h 'ü' [i]", "b c d e f i"),
            ("::top:: if a then goto top elseif b then else return c, 1LL,  '\\z \\x41' end", "a b c"),
            ("a.b(c) >= 25", "a c"),
        ] {
            assert_eq!(globals_read(code), expected, "{code}");
        }
    }

    #[test]
    fn a_string_is_placed_without_its_quotes() {
        let code = "p:f('é', \"b\", [==[c]==])";
        let place =
            |argument: &Argument| if let Argument::Text(text) = argument { &code[text.span.clone()] } else { "" };
        assert_eq!(Vec::from_iter(Outline::of(code).unwrap().calls[0].arguments.iter().map(place)), ["é", "b", "c"]);
    }

    #[test]
    fn neither_a_long_chain_nor_deep_nesting_overflows_the_stack() {
        assert_eq!(Outline::of(&format!("x = a{}", "+a".repeat(20_000))).unwrap().reads.len(), 20_001);
        let nested = |depth: usize| Outline::of(&format!("x = {}a{}", "f{(".repeat(depth), ")}".repeat(depth)));
        assert_eq!(nested(45).unwrap().reads.len(), 46);
        assert_eq!(nested(50_000).unwrap_err(), NoOutline::NotLua);
    }
}
