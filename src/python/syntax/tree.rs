//! Python, cut down to what the evaluator tells apart. `def`, `class` and `import` are assignments.

use std::rc::Rc;

pub type Name = Rc<str>;
pub type Block = Vec<Stmt>;

pub struct Stmt {
    pub line: u32,
    pub kind: StmtKind,
}

pub enum StmtKind {
    Expr(Expr),
    Assign(Vec<Expr>, Expr),
    /// `target += value`
    Update(Expr, Operator, Expr),
    Delete(Vec<Expr>),
    /// Tests with their blocks. The test of `else` is `True`.
    If(Vec<(Expr, Block)>),
    For(Box<For>),
    While(Expr, Block, Block),
    With(Vec<(Expr, Option<Expr>)>, Block),
    Try(Try),
    Return(Expr),
    Break,
    Continue,
    Raise,
    ImportAll(ModulePath),
    Global(Vec<Name>),
    Nonlocal(Vec<Name>),
}

pub struct For {
    pub target: Expr,
    pub over: Expr,
    pub body: Block,
    pub otherwise: Block,
    /// The variables that the loop assigns.
    pub assigns: Vec<Name>,
    /// Whether its body has a `break` or `return`.
    pub may_leave: bool,
}

pub struct Try {
    pub body: Block,
    pub handlers: Vec<Block>,
    pub otherwise: Block,
    pub finally: Block,
}

pub enum Expr {
    None,
    Bool(bool),
    Int(i64),
    Str(Name),
    /// The pieces of an f-string.
    Joined(Vec<Expr>),
    /// A value and its format specification.
    Formatted(Box<[Expr; 2]>),
    Name(Name),
    Attribute(Box<Expr>, Name),
    Subscript(Box<[Expr; 2]>),
    /// A value, a start, a stop and a step.
    Slice(Box<[Expr; 4]>),
    Sequence(Shape, Vec<Expr>),
    Dict(Vec<DictItem>),
    Starred(Box<Expr>),
    Comprehension(Box<Comprehension>),
    /// Operators applied from left to right. Flat, since `a >> b >> …` can be very long.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// A test, and the values for true and for false.
    Conditional(Box<[Expr; 3]>),
    /// `target := value`
    Named(Box<[Expr; 2]>),
    Call(Box<Call>),
    Function(Rc<Function>),
    Class(Box<Class>),
    /// A module, or one name from it.
    Import(ModulePath, Option<Name>),
    /// Yields each item of the value.
    YieldFrom(Box<Expr>),
    /// A value that is not followed, such as a float, and the parts that it is made from.
    Opaque(Vec<Expr>),
    TooDeep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    List,
    Tuple,
    Set,
    Iterator,
}

pub struct DictItem {
    pub line: u32,
    /// Missing for `**value`.
    pub key: Option<Expr>,
    pub value: Expr,
}

pub struct Comprehension {
    /// Missing for a dict, whose element is a pair.
    pub shape: Option<Shape>,
    pub element: Expr,
    pub clauses: Vec<Clause>,
}

pub enum Clause {
    For { target: Expr, over: Expr },
    If(Expr),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Union,
    Intersect,
    Other,
}

/// A relation, and whether it is to hold or not.
pub type Comparison = (Relation, bool);

#[derive(Clone, Copy)]
pub enum Relation {
    Equal,
    Is,
    In,
    Less,
    Greater,
}

pub struct Call {
    pub line: u32,
    pub callee: Expr,
    pub positional: Vec<Expr>,
    pub named: Vec<DictItem>,
}

pub struct Function {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Block,
    pub is_generator: bool,
}

pub struct Parameter {
    pub name: Name,
    pub passing: Passing,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Position,
    PositionOrName,
    Name,
    /// `*args`
    OtherPositions,
    /// `**kwargs`
    OtherNames,
}

pub struct Class {
    pub name: Name,
    pub bases: Vec<Expr>,
    pub keywords: Vec<DictItem>,
    /// The annotated names, which a dataclass takes as arguments.
    pub fields: Vec<Name>,
    pub body: Block,
}

#[derive(Clone)]
pub struct ModulePath {
    /// How many dots it starts with.
    pub level: u32,
    pub dotted: Name,
}
