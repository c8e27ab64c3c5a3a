//! Ruff's expressions, as ours.

use super::{
    Lowering,
    tree::{
        Call, Clause, Comparison, Comprehension, DictItem, Expr, Function, Name, Operator,
        Parameter, Passing, Relation, Shape, Stmt, StmtKind,
    },
};
use crate::python::limits::MAX_DEPTH;
use ruff_python_ast::{self as ast, Expr as Ruff};
use std::rc::Rc;

impl Lowering {
    pub(super) fn expr(&mut self, expr: &Ruff) -> Expr {
        if self.depth >= MAX_DEPTH {
            return Expr::TooDeep;
        }
        self.depth += 1;
        let lowered = self.expr_within_depth(expr);
        self.depth -= 1;
        lowered
    }

    pub(super) fn exprs(&mut self, exprs: &[Ruff]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn or_none(&mut self, expr: Option<&Ruff>) -> Expr {
        expr.map_or(Expr::None, |expr| self.expr(expr))
    }

    fn name(&self, name: &str) -> Name {
        match &self.class {
            Some(class) if name.starts_with("__") && !name.ends_with("__") => {
                format!("_{}{name}", class.trim_start_matches('_')).into()
            }
            _ => name.into(),
        }
    }

    pub(super) fn target(&mut self, name: &str) -> Expr {
        let name = self.name(name);
        self.assigned.push(name.clone());
        Expr::Name(name)
    }

    fn boxed<const N: usize>(&mut self, exprs: [&Ruff; N]) -> Box<[Expr; N]> {
        Box::new(exprs.map(|expr| self.expr(expr)))
    }

    fn expr_within_depth(&mut self, expr: &Ruff) -> Expr {
        match expr {
            Ruff::NoneLiteral(_) => Expr::None,
            Ruff::BooleanLiteral(it) => Expr::Bool(it.value),
            Ruff::NumberLiteral(it) => {
                let int = it.value.as_int().and_then(ast::Int::as_i64);
                int.map_or(Expr::Opaque(Vec::new()), Expr::Int)
            }
            Ruff::StringLiteral(it) => text(it.value.to_str()),
            Ruff::FString(it) => Expr::Joined(
                (it.value.iter().map(|part| match part {
                    ast::FStringPart::Literal(literal) => text(&literal.value),
                    ast::FStringPart::FString(string) => self.interpolated(&string.elements),
                }))
                .collect(),
            ),
            Ruff::Name(it) if it.ctx.is_store() => self.target(&it.id),
            Ruff::Name(it) => Expr::Name(self.name(&it.id)),
            Ruff::Attribute(it) => {
                Expr::Attribute(self.expr(&it.value).into(), self.name(&it.attr))
            }
            Ruff::Subscript(it) => match &*it.slice {
                Ruff::Slice(slice) => Expr::Slice(Box::new(
                    [
                        Some(&it.value),
                        slice.lower.as_ref(),
                        slice.upper.as_ref(),
                        slice.step.as_ref(),
                    ]
                    .map(|part| self.or_none(part.map(|part| &**part))),
                )),
                index => Expr::Subscript(self.boxed([&it.value, index])),
            },
            Ruff::List(it) => Expr::Sequence(Shape::List, self.exprs(&it.elts)),
            Ruff::Tuple(it) => Expr::Sequence(Shape::Tuple, self.exprs(&it.elts)),
            Ruff::Set(it) => Expr::Sequence(Shape::Set, self.exprs(&it.elts)),
            Ruff::Dict(it) => Expr::Dict(it.iter().map(|item| self.dict_item(item)).collect()),
            Ruff::Starred(it) => Expr::Starred(read_at_once(self.expr(&it.value)).into()),
            Ruff::ListComp(it) => self.sequence_of(Shape::List, &it.elt, &it.generators),
            Ruff::SetComp(it) => self.sequence_of(Shape::Set, &it.elt, &it.generators),
            Ruff::Generator(it) => self.sequence_of(Shape::Iterator, &it.elt, &it.generators),
            Ruff::DictComp(it) => {
                let pair = vec![self.or_none(it.key.as_deref()), self.expr(&it.value)];
                self.comprehension(None, Expr::Sequence(Shape::Tuple, pair), &it.generators)
            }
            Ruff::BinOp(_) => self.chain(expr),
            Ruff::UnaryOp(it) => match (it.op, self.expr(&it.operand)) {
                (ast::UnaryOp::Not, operand) => Expr::Not(operand.into()),
                (ast::UnaryOp::USub, operand) => {
                    Expr::Chain(Expr::Int(0).into(), vec![(Operator::Subtract, operand)])
                }
                (_, operand) => Expr::Opaque(vec![operand]),
            },
            Ruff::BoolOp(it) if it.op.is_and() => Expr::And(self.exprs(&it.values)),
            Ruff::BoolOp(it) => Expr::Or(self.exprs(&it.values)),
            Ruff::Compare(it) => Expr::Compare(
                self.expr(&it.left).into(),
                it.ops.iter().map(comparison).zip(self.exprs(&it.comparators)).collect(),
            ),
            Ruff::If(it) => Expr::Conditional(self.boxed([&it.test, &it.body, &it.orelse])),
            Ruff::Named(it) => Expr::Named(self.boxed([&it.target, &it.value])),
            Ruff::Call(it) => self.call(it),
            Ruff::Lambda(it) => self.lambda(it),
            Ruff::Yield(it) => {
                self.yields = true;
                let item = self.or_none(it.value.as_deref());
                Expr::YieldFrom(Expr::Sequence(Shape::Tuple, vec![item]).into())
            }
            Ruff::YieldFrom(it) => {
                self.yields = true;
                Expr::YieldFrom(self.expr(&it.value).into())
            }
            Ruff::Await(it) => self.expr(&it.value),
            Ruff::TString(_)
            | Ruff::BytesLiteral(_)
            | Ruff::EllipsisLiteral(_)
            | Ruff::Slice(_)
            | Ruff::IpyEscapeCommand(_) => Expr::Opaque(Vec::new()),
        }
    }

    fn interpolated(&mut self, elements: &ast::InterpolatedStringElements) -> Expr {
        use ast::{ConversionFlag, InterpolatedStringElement as Element};
        let pieces = elements.iter().map(|element| match element {
            Element::Literal(literal) => text(&literal.value),
            Element::Interpolation(field) => {
                let value = self.expr(&field.expression);
                let spec = field.format_spec.as_ref();
                let spec = spec.map_or(Expr::None, |spec| self.interpolated(&spec.elements));
                match (field.conversion, &field.debug_text, spec) {
                    (ConversionFlag::None | ConversionFlag::Str, None, Expr::None) => value,
                    (ConversionFlag::None, None, spec) => Expr::Formatted([value, spec].into()),
                    (_, _, spec) => Expr::Opaque(vec![value, spec]),
                }
            }
        });
        Expr::Joined(pieces.collect())
    }

    fn dict_item(&mut self, item: &ast::DictItem) -> DictItem {
        let key = item.key.as_ref().map(|key| self.expr(key));
        DictItem { line: self.lines.of(item), key, value: self.expr(&item.value) }
    }

    fn sequence_of(&mut self, shape: Shape, element: &Ruff, loops: &[ast::Comprehension]) -> Expr {
        let element = self.expr(element);
        self.comprehension(Some(shape), element, loops)
    }

    fn comprehension(
        &mut self,
        shape: Option<Shape>,
        element: Expr,
        loops: &[ast::Comprehension],
    ) -> Expr {
        let mut clauses = Vec::new();
        for it in loops {
            clauses.push(Clause::For { target: self.expr(&it.target), over: self.expr(&it.iter) });
            clauses.extend(self.exprs(&it.ifs).into_iter().map(Clause::If));
        }
        Expr::Comprehension(Comprehension { shape, element, clauses }.into())
    }

    fn chain(&mut self, mut first: &Ruff) -> Expr {
        let mut rest = Vec::new();
        while let Ruff::BinOp(it) = first {
            rest.push((operator(it.op), self.expr(&it.right)));
            first = &it.left;
        }
        rest.reverse();
        Expr::Chain(self.expr(first).into(), rest)
    }

    fn call(&mut self, call: &ast::ExprCall) -> Expr {
        let (callee, mut positional) = (self.expr(&call.func), self.exprs(&call.arguments.args));
        if let Expr::Name(name) | Expr::Attribute(_, name) = &callee
            && ["dict", "extend", "join", "list", "set", "sorted", "sum", "tuple"]
                .contains(&&**name)
        {
            positional = positional.into_iter().map(read_at_once).collect();
        }
        let named = self.keywords(&call.arguments.keywords);
        Expr::Call(Call { line: self.lines.of(call), callee, positional, named }.into())
    }

    pub(super) fn keywords(&mut self, keywords: &[ast::Keyword]) -> Vec<DictItem> {
        let items = keywords.iter().map(|keyword| DictItem {
            line: self.lines.of(keyword),
            key: keyword.arg.as_ref().map(|name| text(name)),
            value: self.expr(&keyword.value),
        });
        items.collect()
    }

    fn lambda(&mut self, lambda: &ast::ExprLambda) -> Expr {
        let parameters = lambda.parameters.as_deref().map(|them| self.parameters(them));
        let kind = StmtKind::Return(self.expr(&lambda.body));
        Expr::Function(Rc::new(Function {
            name: "<lambda>".into(),
            parameters: parameters.unwrap_or_default(),
            body: vec![Stmt { line: self.lines.of(lambda), kind }],
            is_generator: false,
        }))
    }

    pub(super) fn parameters(&mut self, all: &ast::Parameters) -> Vec<Parameter> {
        let single = [
            (&all.posonlyargs, Passing::Position),
            (&all.args, Passing::PositionOrName),
            (&all.kwonlyargs, Passing::Name),
        ];
        let mut lowered = Vec::new();
        for (parameters, passing) in single {
            lowered.extend(parameters.iter().map(|it| Parameter {
                name: self.name(it.name()),
                passing,
                default: it.default().map(|default| self.expr(default)),
            }));
        }
        for (it, passing) in
            [(&all.vararg, Passing::OtherPositions), (&all.kwarg, Passing::OtherNames)]
        {
            let name = it.as_ref().map(|it| it.name.as_str().into());
            lowered.extend(name.map(|name| Parameter { name, passing, default: None }));
        }
        lowered
    }
}

/// Text that could not be decoded cannot be trusted.
fn text(text: &str) -> Expr {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        Expr::Opaque(Vec::new())
    } else {
        Expr::Str(text.into())
    }
}

/// A generator expression that is used up where it stands is as good as a list.
fn read_at_once(mut expr: Expr) -> Expr {
    if let Expr::Comprehension(it) = &mut expr
        && it.shape == Some(Shape::Iterator)
    {
        it.shape = Some(Shape::List);
    }
    expr
}

pub(super) fn operator(operator: ast::Operator) -> Operator {
    match operator {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Subtract,
        ast::Operator::Mult => Operator::Multiply,
        ast::Operator::Div => Operator::Divide,
        ast::Operator::FloorDiv => Operator::FloorDivide,
        ast::Operator::Mod => Operator::Modulo,
        ast::Operator::BitOr => Operator::Union,
        ast::Operator::BitAnd => Operator::Intersect,
        _ => Operator::Other,
    }
}

fn comparison(operator: &ast::CmpOp) -> Comparison {
    match operator {
        ast::CmpOp::Eq => (Relation::Equal, true),
        ast::CmpOp::NotEq => (Relation::Equal, false),
        ast::CmpOp::Is => (Relation::Is, true),
        ast::CmpOp::IsNot => (Relation::Is, false),
        ast::CmpOp::In => (Relation::In, true),
        ast::CmpOp::NotIn => (Relation::In, false),
        ast::CmpOp::Lt => (Relation::Less, true),
        ast::CmpOp::GtE => (Relation::Less, false),
        ast::CmpOp::Gt => (Relation::Greater, true),
        ast::CmpOp::LtE => (Relation::Greater, false),
    }
}
