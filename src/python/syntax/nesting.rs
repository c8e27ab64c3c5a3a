//! Refuses source whose tree could overflow the stack, since the parser has no limit of its own.
//!
//! The lexer does not recurse. Each of its tokens gets a weight for the stack that it may cost in
//! parsing or dropping the tree, and no path from the root may weigh more than [`BUDGET`].

use super::{super::Skip, Unparsed};
use crate::model::Limit;
use ruff_python_ast::token::TokenKind as Token;
use ruff_python_parser::{Mode, lexer::lex};

const BUDGET: usize = 1200;
/// A bracket or an indented block.
const LEVEL: usize = 12;
/// A token that the parser recurses on, such as `not`. Other operators weigh 1.
const PREFIX: usize = 6;

/// A statement, or the inside of a bracket.
#[derive(Default)]
struct Level {
    closer: Option<Token>,
    /// The weight of the levels around it.
    outer: usize,
    /// The weight of the operators in the current item.
    operators: usize,
    /// The heaviest bracket in the current item, and the heaviest finished item.
    inner: usize,
    heaviest: usize,
    /// Commas do not end an item among a lambda's parameters or after `yield`.
    commas_nest: usize,
}

impl Level {
    fn end_item(&mut self) {
        self.heaviest = self.heaviest.max(self.operators + self.inner);
        (self.operators, self.inner, self.commas_nest) = (0, 0, 0);
    }
}

pub fn check(source: &str) -> Result<(), Unparsed> {
    let mut lexer = lex(source, Mode::Module);
    let (mut level, mut around) = (Level::default(), Vec::new());
    let mut after_operand = false;
    let mut is_malformed = false;
    loop {
        let token = lexer.next_token();
        let closes = level.closer == Some(token);
        match token {
            Token::EndOfFile => return Ok(()),
            Token::Comment | Token::NonLogicalNewline => continue,
            _ if closes && !is_malformed => {
                level.end_item();
                let inner = level.heaviest + LEVEL;
                level = around.pop().unwrap_or_default();
                level.inner = level.inner.max(inner);
            }
            // The parser's recovery is not the lexer's, so from here on nothing counts as closed.
            Token::Unknown | Token::Rpar | Token::Rsqb | Token::Rbrace => is_malformed = true,
            _ if let Some(closer) = closer_of(token) => {
                level.operators += 1;
                let outer = level.outer + level.operators + LEVEL;
                let inside = Level { closer: Some(closer), outer, ..Level::default() };
                around.push(std::mem::replace(&mut level, inside));
            }
            Token::Indent => level.outer += LEVEL,
            Token::Dedent if !is_malformed => level.outer = level.outer.saturating_sub(LEVEL),
            Token::Comma if level.commas_nest > 0 => {}
            Token::Comma | Token::Semi | Token::Newline | Token::FStringMiddle if !is_malformed => {
                level.end_item();
            }
            Token::Lambda => {
                level.commas_nest += 1;
                level.operators += PREFIX;
            }
            Token::Yield => {
                level.commas_nest = BUDGET;
                level.operators += PREFIX;
            }
            Token::Colon => {
                level.commas_nest = level.commas_nest.saturating_sub(1);
                level.operators += 1;
            }
            Token::DoubleStar | Token::If | Token::Else => level.operators += PREFIX,
            _ if is_operand(token) => {}
            _ if after_operand => level.operators += 1,
            _ => level.operators += PREFIX,
        }
        if level.outer + level.operators + level.inner > BUDGET {
            return Err((
                if is_malformed { Skip::SyntaxError } else { Skip::Limit(Limit::TooDeep) },
                None,
            ));
        }
        after_operand = closes || is_operand(token);
    }
}

fn closer_of(token: Token) -> Option<Token> {
    match token {
        Token::Lpar => Some(Token::Rpar),
        Token::Lsqb => Some(Token::Rsqb),
        Token::Lbrace => Some(Token::Rbrace),
        Token::FStringStart => Some(Token::FStringEnd),
        Token::TStringStart => Some(Token::TStringEnd),
        _ => None,
    }
}

fn is_operand(token: Token) -> bool {
    use Token::{Complex, False, Float, Int, Name, None, String, True};
    matches!(token, Name | Int | Float | Complex | String | True | False | None)
}
