//! Parses Python. Ruff's parser, whose API is unstable, is used nowhere else.

mod expressions;
mod nesting;
mod statements;
pub mod tree;

use super::{Skip, inputs::digest, limits::MAX_FILE_BYTES};
use crate::model::{Digest, Limit};
use encoding_rs::{Encoding, UTF_8};
use ruff_python_ast::token::TokenKind;
use ruff_text_size::Ranged;
use tree::{Block, Name};

/// Why a file has no tree, and the line if there is one.
pub type Unparsed = (Skip, Option<u32>);

pub struct Module {
    pub body: Block,
    pub outline: Outline,
}

/// What is remembered of a file once its tree is gone.
pub struct Outline {
    /// Of its tokens, so that comments and blank lines do not count.
    pub digest: Digest,
    /// Where its code first names `access_control`, and where a cluster policy's hook.
    pub access_control_line: Option<u32>,
    pub hook_line: Option<u32>,
    pub makes_dags: bool,
    pub may_see_its_path: bool,
}

pub fn parse(bytes: &[u8]) -> Result<Module, Unparsed> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err((Skip::Limit(Limit::TooLarge), None));
    }
    let encoding = declared_encoding(bytes).ok_or((Skip::Limit(Limit::NotParsed), None))?;
    let (mut source, ..) = encoding.decode(bytes);
    if source.contains('\r') {
        source = source.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    nesting::check(&source)?;
    let lines = Lines(source.match_indices('\n').map(|(offset, _)| offset).collect());
    let parsed = ruff_python_parser::parse_module(&source)
        .map_err(|error| (Skip::SyntaxError, Some(lines.of(&error.location))))?;
    let mut code = String::with_capacity(source.len() * 2);
    let (mut access_control_line, mut hook_line) = (None, None);
    for token in parsed.tokens() {
        let text = match token.kind() {
            TokenKind::Comment | TokenKind::NonLogicalNewline => continue,
            TokenKind::Newline => "\n",
            TokenKind::Indent => "<indent>",
            TokenKind::Dedent => "<dedent>",
            _ => source.get(token.range().to_std_range()).unwrap_or_default(),
        };
        code.push_str(text);
        code.push('\0');
        match text.trim_matches(['"', '\'', '_']) {
            "access_control" => _ = access_control_line.get_or_insert(lines.of(token)),
            "dag_policy" | "task_policy" | "hookimpl" => {
                _ = hook_line.get_or_insert(lines.of(token))
            }
            _ => {}
        }
    }
    // Text that could not be decoded may differ where the tokens do not.
    let is_lossy = code.contains(char::REPLACEMENT_CHARACTER);
    let uses_its_name =
        || code.matches("__name__\0").count() > code.matches("__name__\0==").count();
    let outline = Outline {
        digest: digest(if is_lossy { bytes } else { code.as_bytes() }),
        access_control_line,
        hook_line,
        makes_dags: ["DAG\0(", "(\0DAG\0", "DAG\0as", "\0dag\0(", "@\0dag", "dagfactory"]
            .iter()
            .any(|it| code.contains(it)),
        may_see_its_path: code.contains("__name__") && uses_its_name()
            || ["__file__", "__module__", "fileloc", ".\0folder"]
                .iter()
                .any(|it| code.contains(it)),
    };
    let mut lowering = Lowering { lines, ..Lowering::default() };
    Ok(Module { body: lowering.block(parsed.suite()), outline })
}

/// What a comment such as `# coding: latin-1` in the first two lines asks for, if it is known.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let lines = bytes.split(|&byte| byte == b'\n').take(2);
    for line in lines.filter(|line| line.contains(&b'#')).map(String::from_utf8_lossy) {
        let declaration = line.split_once("coding:").or(line.split_once("coding="));
        if let Some((_, rest)) = declaration.filter(|_| line.trim_start().starts_with('#')) {
            let label = rest.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
            let label = label.replace('_', "-").replace("latin-1", "latin1").replace("-sig", "");
            return Encoding::for_label(label.trim_end_matches([';', ',']).as_bytes());
        }
    }
    Some(UTF_8)
}

/// The offset at which each line ends.
#[derive(Default)]
struct Lines(Vec<usize>);

impl Lines {
    fn of(&self, node: &impl Ranged) -> u32 {
        self.0.partition_point(|&end| end < node.start().to_usize()) as u32 + 1
    }
}

/// Turns Ruff's tree into ours.
#[derive(Default)]
struct Lowering {
    lines: Lines,
    depth: usize,
    /// Every variable assigned so far.
    assigned: Vec<Name>,
    /// How many `break` and `return` statements there were so far.
    leaves: usize,
    /// Whether the current function has a `yield`.
    yields: bool,
    /// The innermost class, whose name Python puts before private names.
    class: Option<String>,
}
