//! Parses Python. Ruff's parser, whose API is unstable, is used nowhere else.

mod expressions;
mod nesting;
mod statements;
pub mod tree;

use super::{Skip, limits::MAX_FILE_BYTES};
use crate::model::Limit;
use ruff_python_ast::{ModModule, token::TokenKind};
use ruff_python_parser::Parsed;
use ruff_text_size::Ranged;
use tree::{Block, Name};

/// Why a file has no tree, and the line if there is one.
pub type Unparsed = (Skip, Option<u32>);

pub fn parse(bytes: &[u8]) -> Result<Block, Unparsed> {
    let (_, parsed, lines) = parse_with_ruff(bytes)?;
    let mut lowering = Lowering { lines, depth: 0, assigned: Vec::new(), leaves: 0, yields: false };
    Ok(lowering.block(parsed.suite()))
}

/// The first line on which one of `words` is a name or a whole string. Comments do not count.
pub fn first_mention(bytes: &[u8], words: &[&str]) -> Result<Option<u32>, Unparsed> {
    let (source, parsed, lines) = parse_with_ruff(bytes)?;
    let mention = parsed.tokens().iter().find(|token| {
        let text = source.get(token.range().to_std_range()).unwrap_or_default();
        matches!(token.kind(), TokenKind::Name | TokenKind::String)
            && words.contains(&text.trim_matches(['"', '\'']))
    });
    Ok(mention.map(|token| lines.of(token)))
}

fn parse_with_ruff(bytes: &[u8]) -> Result<(String, Parsed<ModModule>, Lines), Unparsed> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err((Skip::Limit(Limit::TooLarge), None));
    }
    let source = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    nesting::check(&source)?;
    let lines = Lines(source.match_indices('\n').map(|(offset, _)| offset).collect());
    match ruff_python_parser::parse_module(&source) {
        Ok(parsed) => Ok((source, parsed, lines)),
        Err(error) => Err((Skip::SyntaxError, Some(lines.of(&error.location)))),
    }
}

/// The offset at which each line ends.
struct Lines(Vec<usize>);

impl Lines {
    fn of(&self, node: &impl Ranged) -> u32 {
        self.0.partition_point(|&end| end < node.start().to_usize()) as u32 + 1
    }
}

/// Turns Ruff's tree into ours.
struct Lowering {
    lines: Lines,
    depth: usize,
    /// Every variable assigned so far.
    assigned: Vec<Name>,
    /// How many `break` and `return` statements there were so far.
    leaves: usize,
    /// Whether the current function has a `yield`.
    yields: bool,
}
