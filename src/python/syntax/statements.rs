//! Ruff's statements, as ours.

use super::{
    Lowering,
    expressions::operator,
    tree::{Block, Call, Class, Expr, For, Function, ModulePath, Name, Stmt, StmtKind, Try},
};
use ruff_python_ast::{self as ast, Pattern, Stmt as Ruff, visitor::Visitor};
use std::{mem, rc::Rc};

/// Variables of our own, under names that Python cannot spell.
const SUBJECT: &str = "<subject>";
const DECORATED: &str = "<decorated>";

impl Lowering {
    pub(super) fn block(&mut self, body: &[Ruff]) -> Block {
        let mut block = Vec::with_capacity(body.len());
        self.depth += 1;
        for stmt in body {
            let line = self.lines.of(stmt);
            self.stmt(stmt, &mut |kind| block.push(Stmt { line, kind }));
        }
        self.depth -= 1;
        block
    }

    fn stmt(&mut self, stmt: &Ruff, emit: &mut dyn FnMut(StmtKind)) {
        match stmt {
            Ruff::Expr(it) if it.value.is_literal_expr() => {}
            Ruff::Expr(it) => emit(StmtKind::Expr(self.expr(&it.value))),
            Ruff::Assign(it) => {
                emit(StmtKind::Assign(self.exprs(&it.targets), self.expr(&it.value)))
            }
            Ruff::AnnAssign(it) => {
                if let Some(value) = &it.value {
                    emit(StmtKind::Assign(vec![self.expr(&it.target)], self.expr(value)));
                }
            }
            Ruff::TypeAlias(it) => emit(StmtKind::Assign(vec![self.expr(&it.name)], opaque())),
            Ruff::AugAssign(it) => {
                emit(StmtKind::Update(
                    self.expr(&it.target),
                    operator(it.op),
                    self.expr(&it.value),
                ));
            }
            Ruff::Delete(it) => emit(StmtKind::Delete(self.exprs(&it.targets))),
            Ruff::FunctionDef(it) => {
                let function = self.function(it);
                self.define(&it.name, function, &it.decorator_list, emit);
            }
            Ruff::ClassDef(it) => {
                let class = self.class(it);
                self.define(&it.name, class, &it.decorator_list, emit);
            }
            Ruff::If(it) => emit(self.branches(it)),
            Ruff::Match(it) => self.cases(it, emit),
            Ruff::For(it) => emit(self.for_loop(it)),
            Ruff::While(it) => {
                let test = self.expr(&it.test);
                emit(StmtKind::While(test, self.block(&it.body), self.block(&it.orelse)));
            }
            Ruff::With(it) => {
                let items = it.items.iter().map(|item| {
                    let target = item.optional_vars.as_ref().map(|target| self.expr(target));
                    (self.expr(&item.context_expr), target)
                });
                emit(StmtKind::With(items.collect(), self.block(&it.body)));
            }
            Ruff::Try(it) => emit(self.attempt(it)),
            Ruff::Assert(it) => {
                let raise = vec![Stmt { line: self.lines.of(it), kind: StmtKind::Raise }];
                emit(StmtKind::If(vec![(Expr::Not(self.expr(&it.test).into()), raise)]));
            }
            Ruff::Return(it) => {
                self.leaves += 1;
                emit(StmtKind::Return(self.or_none(it.value.as_deref())));
            }
            Ruff::Break(_) => {
                self.leaves += 1;
                emit(StmtKind::Break);
            }
            Ruff::Continue(_) => emit(StmtKind::Continue),
            Ruff::Raise(_) => emit(StmtKind::Raise),
            Ruff::Import(it) => it.names.iter().for_each(|alias| self.import(alias, emit)),
            Ruff::ImportFrom(it) => self.import_from(it, emit),
            Ruff::Global(it) => emit(StmtKind::Global(names(&it.names))),
            Ruff::Nonlocal(it) => emit(StmtKind::Nonlocal(names(&it.names))),
            Ruff::Pass(_) | Ruff::IpyEscapeCommand(_) => {}
        }
    }

    fn assign(&mut self, name: &str, value: Expr) -> StmtKind {
        StmtKind::Assign(vec![self.target(name)], value)
    }

    fn define(
        &mut self,
        name: &str,
        mut value: Expr,
        decorators: &[ast::Decorator],
        emit: &mut dyn FnMut(StmtKind),
    ) {
        // One statement for each, since nested calls could be too deep to drop.
        for decorator in decorators.iter().rev() {
            emit(self.assign(DECORATED, value));
            let (line, callee) = (self.lines.of(decorator), self.expr(&decorator.expression));
            let positional = vec![Expr::Name(DECORATED.into())];
            value = Expr::Call(Call { line, callee, positional, named: Vec::new() }.into());
        }
        emit(self.assign(name, value));
    }

    fn function(&mut self, function: &ast::StmtFunctionDef) -> Expr {
        let outer = (mem::take(&mut self.yields), self.leaves, self.assigned.len());
        let body = self.block(&function.body);
        let is_generator = mem::replace(&mut self.yields, outer.0);
        self.leaves = outer.1;
        self.assigned.truncate(outer.2);
        let (name, parameters) =
            (function.name.as_str().into(), self.parameters(&function.parameters));
        Expr::Function(Rc::new(Function { name, parameters, body, is_generator }))
    }

    fn class(&mut self, class: &ast::StmtClassDef) -> Expr {
        let bases = self.exprs(class.bases());
        let keywords = self.keywords(class.keywords());
        let fields = (class.body.iter().filter_map(Ruff::as_ann_assign_stmt))
            .filter(|field| !is_class_variable(&field.annotation))
            .filter_map(|field| Some(field.target.as_name_expr()?.id.as_str().into()))
            .collect();
        let outer = self.class.replace(class.name.to_string());
        let body = self.block(&class.body);
        self.class = outer;
        Expr::Class(
            Class { name: class.name.as_str().into(), bases, keywords, fields, body }.into(),
        )
    }

    fn branches(&mut self, it: &ast::StmtIf) -> StmtKind {
        let mut branches = vec![(self.expr(&it.test), self.block(&it.body))];
        for clause in &it.elif_else_clauses {
            let test = clause.test.as_ref().map_or(Expr::Bool(true), |test| self.expr(test));
            branches.push((test, self.block(&clause.body)));
        }
        StmtKind::If(branches)
    }

    /// Patterns are not followed, so any case may be taken.
    fn cases(&mut self, it: &ast::StmtMatch, emit: &mut dyn FnMut(StmtKind)) {
        let subject = self.expr(&it.subject);
        emit(self.assign(SUBJECT, subject));
        let branches = it.cases.iter().map(|case| {
            let mut captures = Captures(Vec::new());
            captures.visit_pattern(&case.pattern);
            let is_default = case.pattern.is_irrefutable();
            let mut tests = vec![if is_default { Expr::Bool(true) } else { opaque() }];
            for name in captures.0 {
                let part = Expr::Opaque(vec![Expr::Name(SUBJECT.into())]);
                let capture = Expr::Named([self.target(&name), part].into());
                tests.push(Expr::Or(vec![capture, Expr::Bool(true)]));
            }
            tests.extend(case.guard.as_ref().map(|guard| self.expr(guard)));
            (Expr::And(tests), self.block(&case.body))
        });
        emit(StmtKind::If(branches.collect()));
    }

    fn for_loop(&mut self, it: &ast::StmtFor) -> StmtKind {
        let (assigned, leaves) = (self.assigned.len(), self.leaves);
        let (target, body) = (self.expr(&it.target), self.block(&it.body));
        let assigns = self.assigned.get(assigned..).unwrap_or_default().to_vec();
        let may_leave = self.leaves > leaves;
        let (over, otherwise) = (self.expr(&it.iter), self.block(&it.orelse));
        StmtKind::For(For { target, over, body, otherwise, assigns, may_leave }.into())
    }

    fn attempt(&mut self, it: &ast::StmtTry) -> StmtKind {
        let handlers = it.handlers.iter().map(|ast::ExceptHandler::ExceptHandler(handler)| {
            let line = self.lines.of(handler);
            let error = handler.name.as_ref().map(|name| self.assign(name, opaque()));
            error
                .map(|kind| Stmt { line, kind })
                .into_iter()
                .chain(self.block(&handler.body))
                .collect()
        });
        StmtKind::Try(Try {
            handlers: handlers.collect(),
            body: self.block(&it.body),
            otherwise: self.block(&it.orelse),
            finally: self.block(&it.finalbody),
        })
    }

    fn import(&mut self, alias: &ast::Alias, emit: &mut dyn FnMut(StmtKind)) {
        let module =
            |dotted: &str| Expr::Import(ModulePath { level: 0, dotted: dotted.into() }, None);
        match (&alias.asname, alias.name.split_once('.')) {
            (Some(name), _) => emit(self.assign(name, module(&alias.name))),
            (None, None) => emit(self.assign(&alias.name, module(&alias.name))),
            (None, Some((package, _))) => {
                emit(StmtKind::Expr(module(&alias.name)));
                emit(self.assign(package, module(package)));
            }
        }
    }

    fn import_from(&mut self, it: &ast::StmtImportFrom, emit: &mut dyn FnMut(StmtKind)) {
        let dotted = it.module.as_ref().map_or("", |module| module.as_str()).into();
        let module = ModulePath { level: it.level, dotted };
        for alias in &it.names {
            emit(match alias.name.as_str() {
                "*" => StmtKind::ImportAll(module.clone()),
                name => {
                    let value = Expr::Import(module.clone(), Some(name.into()));
                    self.assign(alias.asname.as_ref().unwrap_or(&alias.name), value)
                }
            });
        }
    }
}

/// The variables that a pattern binds.
struct Captures(Vec<Name>);

impl Visitor<'_> for Captures {
    fn visit_expr(&mut self, _: &ast::Expr) {}

    fn visit_pattern(&mut self, pattern: &Pattern) {
        let name = match pattern {
            Pattern::MatchAs(it) => it.name.as_ref(),
            Pattern::MatchStar(it) => it.name.as_ref(),
            Pattern::MatchMapping(it) => it.rest.as_ref(),
            _ => None,
        };
        self.0.extend(name.map(|name| name.as_str().into()));
        ast::visitor::walk_pattern(self, pattern);
    }
}

fn is_class_variable(annotation: &ast::Expr) -> bool {
    match annotation.as_subscript_expr().map_or(annotation, |it| &it.value) {
        ast::Expr::Name(it) => it.id == "ClassVar" || it.id == "KW_ONLY",
        ast::Expr::Attribute(it) => ["ClassVar", "KW_ONLY"].contains(&it.attr.as_str()),
        ast::Expr::StringLiteral(it) => it.value.to_str().contains("ClassVar"),
        _ => false,
    }
}

fn names(identifiers: &[ast::Identifier]) -> Vec<Name> {
    identifiers.iter().map(|name| name.as_str().into()).collect()
}

fn opaque() -> Expr {
    Expr::Opaque(Vec::new())
}
