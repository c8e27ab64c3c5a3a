//! Statements, but for loops and imports.

use super::data::{Arguments, Key, Kind, Object, Seq, Value};
use super::{
    Evaluator, Flow,
    packages::Trust,
    paths::{Jump, Work, ended},
};
use crate::python::syntax::tree::{Block, Expr, Operator, Shape, Stmt, StmtKind, Try};
use std::mem;

/// The variable that holds a function's result, so that those of several paths merge.
pub const RESULT: &str = "<result>";

impl<'a> Evaluator<'a> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Flow<()> {
        self.nested(|this| {
            block.iter().try_for_each(|stmt| {
                this.reach_line(stmt.line);
                this.afford(1)?;
                this.statement(&stmt.kind)
            })
        })
    }

    fn statement(&mut self, stmt: &StmtKind) -> Flow<()> {
        match stmt {
            StmtKind::Expr(expr) => self.eval(expr).map(drop),
            StmtKind::Assign(targets, value) => {
                let value = self.eval(value)?;
                targets.iter().try_for_each(|target| self.assign(target, value.clone()))
            }
            StmtKind::Update(target, operator, value) => self.update(target, *operator, value),
            StmtKind::Delete(targets) => targets.iter().try_for_each(|it| self.delete(it)),
            StmtKind::If(branches) => self.conditional(branches),
            StmtKind::For(it) => self.for_loop(it),
            StmtKind::While(test, body, otherwise) => self.while_loop(test, body, otherwise),
            StmtKind::With(items, body) => self.with(items, body),
            StmtKind::Try(it) => self.attempt(it),
            StmtKind::Return(value) => {
                let value = self.eval(value)?;
                self.write(self.frame.locals(), RESULT, value);
                self.jump(Jump::Return)
            }
            StmtKind::Break => self.jump(Jump::Break),
            StmtKind::Continue => self.jump(Jump::Continue),
            StmtKind::Raise => self.jump(Jump::Raise),
            StmtKind::ImportAll(module) => self.import_all(module),
            StmtKind::Global(names) | StmtKind::Nonlocal(names) => {
                self.declare(names, matches!(stmt, StmtKind::Global(_)));
                Ok(())
            }
        }
    }

    pub(super) fn assign(&mut self, target: &Expr, value: Value) -> Flow<()> {
        self.nested(|this| match target {
            Expr::Name(name) => {
                this.store(name, value);
                Ok(())
            }
            Expr::Attribute(owner, name) => {
                let owner = this.eval(owner)?;
                this.set_attribute(&owner, name, value)
            }
            Expr::Subscript(parts) => {
                let [container, key] = this.eval_each(parts)?;
                this.set_item(&container, key, value);
                Ok(())
            }
            Expr::Sequence(_, targets) => this.unpack(targets, &value),
            Expr::Starred(target) => this.assign(target, value),
            _ => this.change_somehow(target, value),
        })
    }

    /// An assignment to a slice, or the deletion of one or of an attribute.
    fn change_somehow(&mut self, target: &Expr, value: Value) -> Flow<()> {
        let owner = match target {
            Expr::Slice(parts) => self.eval_each(parts).map(|[owner, ..]| owner)?,
            Expr::Attribute(owner, _) => self.eval(owner)?,
            _ => self.eval(target)?,
        };
        self.spoil([&owner, &value]);
        Ok(())
    }

    fn unpack(&mut self, targets: &[Expr], value: &Value) -> Flow<()> {
        let seq = self.items(value);
        let star = targets.iter().position(|target| matches!(target, Expr::Starred(_)));
        let mut values = seq.in_order().map(<[_]>::to_vec).unwrap_or_default();
        if let (Some(star), Some(extra)) = (star, (values.len() + 1).checked_sub(targets.len())) {
            let middle = values.drain(star..star + extra).collect();
            values.insert(star, self.make(Seq::of(Shape::List, middle)));
        }
        if values.len() != targets.len() || seq.in_order().is_none() {
            self.may_raise();
            values = vec![self.any_item(&seq); targets.len()];
        }
        targets.iter().zip(values).try_for_each(|(target, value)| self.assign(target, value))
    }

    fn update(&mut self, target: &Expr, operator: Operator, value: &Expr) -> Flow<()> {
        let (old, value) = (self.eval(target)?, self.eval(value)?);
        let method = match (self.object(&old), operator) {
            (Some(Object::Seq(Seq { shape: Shape::List, .. })), Operator::Add) => "extend",
            (Some(Object::Dict(_)), Operator::Union) => "update",
            (Some(Object::Seq(seq)), Operator::Union) if seq.is_mutable() => "update",
            (object, _) => {
                let may_change_in_place =
                    !matches!(object, Some(Object::Seq(seq)) if !seq.is_mutable());
                let new = self.operate(&old, operator, &value)?;
                if may_change_in_place {
                    self.spoil([&old]);
                }
                return self.assign(target, new);
            }
        };
        self.call_method(&old, method, Arguments::of([value])).map(drop)
    }

    fn delete(&mut self, target: &Expr) -> Flow<()> {
        self.nested(|this| match target {
            Expr::Name(name) => {
                let key = Key::Str(name.clone());
                this.edit_dict(this.frame.scope_of(name), |scope, _| {
                    scope.entries.swap_remove(&key)
                });
                Ok(())
            }
            Expr::Sequence(_, targets) => targets.iter().try_for_each(|it| this.delete(it)),
            Expr::Subscript(parts) => {
                let [container, key] = this.eval_each(parts)?;
                this.call_method(&container, "pop", Arguments::of([key])).map(drop)
            }
            _ => this.change_somehow(target, Value::None),
        })
    }

    fn conditional(&mut self, branches: &[(Expr, Block)]) -> Flow<()> {
        let (mut done, line) = (None, self.at.line);
        let mut first_that_holds = |this: &mut Self| {
            for (test, block) in branches {
                match this.test(test)? {
                    Some(false) => {}
                    Some(true) => return this.block(block),
                    None => _ = this.aside(&mut done, &mut |this| this.block(block))?,
                }
            }
            Ok(())
        };
        if ended(first_that_holds(self))?.is_some() {
            self.at.line = line;
            self.park(&mut done);
        }
        self.resume(done)
    }

    fn attempt(&mut self, it: &Try) -> Flow<()> {
        let guarded = &mut |this: &mut Self| {
            this.catch(&mut |this| this.block(&it.body), &it.handlers, &it.otherwise)
        };
        self.finally(guarded, &mut |this| this.block(&it.finally))
    }

    /// The types of exceptions are not followed: any handler may run, or none.
    fn catch(&mut self, body: Work<'_, 'a>, handlers: &[Block], otherwise: &[Stmt]) -> Flow<()> {
        let (outer, line) = (self.exits.by(Jump::Raise).take(), self.at.line);
        let outcome = ended(self.inside(|inside| &mut inside.try_blocks, body))?;
        let raised = mem::replace(self.exits.by(Jump::Raise), outer);
        let mut done = None;
        if outcome.is_some() && ended(self.block(otherwise))?.is_some() {
            self.park(&mut done);
        }
        if self.resume(raised).is_ok() {
            self.at.line = line;
            for handler in handlers {
                self.aside(&mut done, &mut |this| this.block(handler))?;
            }
            self.may_raise();
        }
        self.resume(done)
    }

    fn with(&mut self, items: &[(Expr, Option<Expr>)], body: &[Stmt]) -> Flow<()> {
        let Some(((manager, target), others)) = items.split_first() else {
            return self.block(body);
        };
        let manager = self.eval(manager)?;
        let is_followed = manager.is_known() || manager.kind() == Some(Kind::Choice);
        let entered = if is_followed {
            self.call_method(&manager, "__enter__", Arguments::default())?
        } else {
            manager.clone()
        };
        let is_dag = self.is_dag(&manager) || self.may_be_dag(&manager);
        if let Some(target) = target {
            self.assign(target, entered)?;
        }
        let rest = &mut |this: &mut Self| {
            let inner = |this: &mut Self| this.nested(|this| this.with(others, body));
            if is_dag { this.inside(|inside| &mut inside.dag_blocks, inner) } else { inner(this) }
        };
        if is_followed && !self.has_method(&manager, "_only_enters_") {
            let exit = Arguments::of([Value::None, Value::None, Value::None]);
            let guarded = &mut |this: &mut Self| {
                // Its `__exit__` may swallow an error.
                if is_dag { rest(this) } else { this.catch(rest, &[Block::new()], &[]) }
            };
            self.finally(guarded, &mut |this| {
                this.call_method(&manager, "__exit__", exit.clone()).map(drop)
            })
        } else if manager.trust() >= Some(Trust::Meddling) {
            self.catch(rest, &[Block::new()], &[])
        } else {
            rest(self)
        }
    }
}
