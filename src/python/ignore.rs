//! `.airflowignore`, with the quirks of each release.

use super::folder::{ROOT, directories_above};
use super::limits::MAX_IGNORE_BYTES;
use super::loader::{Loader, RegexpSubject};
use super::{File, IgnoreSyntax, Options, Skip, Skipped};
use regex_lite::{Regex, RegexBuilder, escape};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const FILE_NAME: &str = ".airflowignore";
const MAX_COMPILED_BYTES: usize = 100_000;

pub struct Ignores<'a> {
    loader: Loader,
    syntax: IgnoreSyntax,
    /// By the directory of the file that they stand in, with its closing slash.
    rules: FxHashMap<&'a str, Vec<Rule>>,
    /// The lines that Airflow may follow, but that could not be read here.
    pub unread: Vec<Skipped>,
}

struct Rule {
    pattern: Regex,
    /// False for a glob that starts with `!`.
    ignores: bool,
    /// Whether a glob sees the path from its file's directory, or just the last name.
    is_anchored: bool,
    ends_in_slash: bool,
}

impl<'a> Ignores<'a> {
    pub fn new(files: &[File<'a>], options: Options) -> Self {
        let loader = Loader::of(options.release);
        let syntax = options
            .ignore_syntax
            .filter(|_| loader.has_syntax_option)
            .unwrap_or(loader.ignore_syntax);
        let mut ignores = Self { loader, syntax, rules: FxHashMap::default(), unread: Vec::new() };
        for &(path, bytes) in files.iter().filter(|(path, _)| is_ignore_file(path)) {
            ignores.add(path, bytes);
        }
        ignores
    }

    fn add(&mut self, path: &'a str, bytes: &[u8]) {
        let mut note = |line, why| {
            self.unread.push(Skipped { file: path.into(), line, why: Skip::Unread(why) });
        };
        if bytes.len() > MAX_IGNORE_BYTES {
            return note(None, "it is over 100 kB, so the files that it names were read");
        }
        let rules = self.rules.entry(path.trim_end_matches(FILE_NAME)).or_default();
        for (line, number) in String::from_utf8_lossy(bytes).lines().zip(1..) {
            let line = line.split_once('#').map_or(line, |(before, _)| before.trim_end());
            let rule = match self.syntax {
                _ if line.is_empty() => continue,
                IgnoreSyntax::Glob if matches!(line.trim(), "" | "/") => continue,
                IgnoreSyntax::Glob => Rule::from_glob(line),
                IgnoreSyntax::Regexp if is_read_otherwise_by_python(line) => None,
                IgnoreSyntax::Regexp => Rule::from_regexp(line),
            };
            match rule {
                Some(rule) => rules.push(rule),
                None => note(Some(number), "this pattern is not understood, so it hides no file"),
            }
        }
    }

    /// Airflow never enters an ignored directory, whatever later rules say of its files.
    pub fn hides(&self, path: &str) -> bool {
        !self.rules.is_empty()
            && (directories_above(path).any(|directory| self.matches(directory, true))
                || self.matches(path, false))
    }

    fn matches(&self, path: &str, is_directory: bool) -> bool {
        let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        let mut rules = starts.filter_map(|start| path.split_at_checked(start)).flat_map(
            |(directory, below)| {
                self.rules.get(directory).into_iter().flatten().map(move |rule| (rule, below))
            },
        );
        if self.syntax == IgnoreSyntax::Glob {
            let matching =
                rules.filter(|(rule, below)| self.glob_matches(rule, below, is_directory));
            return matching.last().is_some_and(|(rule, _)| rule.ignores);
        }
        let subject = match self.loader.regexp_subject {
            RegexpSubject::Absolute => format!("{ROOT}/{path}"),
            RegexpSubject::Dotted if !path.contains('/') => format!("./{path}"),
            RegexpSubject::Dotted | RegexpSubject::Relative => path.to_owned(),
        };
        rules.any(|(rule, _)| rule.pattern.is_match(&subject))
    }

    fn glob_matches(&self, rule: &Rule, below: &str, is_directory: bool) -> bool {
        let subject =
            if rule.is_anchored { below } else { below.rsplit('/').next().unwrap_or(below) };
        if !is_directory {
            !(rule.ends_in_slash && self.loader.slash_means_folder)
                && rule.pattern.is_match(subject)
        } else if rule.ends_in_slash || self.loader.globs_see_slash {
            rule.pattern.is_match(&format!("{subject}/"))
        } else {
            rule.pattern.is_match(subject)
        }
    }
}

/// Whether Airflow rejects a regular expression that Rust takes, such as `drafts/**`, or may give
/// it another meaning.
fn is_read_otherwise_by_python(pattern: &str) -> bool {
    const DIFFERENCES: &str =
        r"[*+?}][*+{]|[*+?}]\?\?|(^|[(|^$]|\\[bB])[*+?{]|\\[^\W_dDsSwWb]|\\[<>]|\[[^]]*\[|\{,";
    static FINDER: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(DIFFERENCES).ok());
    let plain = pattern.trim_start_matches("(?i)").replace("(?:", "(");
    FINDER.as_ref().is_none_or(|finder| finder.is_match(&plain))
}

pub fn is_ignore_file(path: &str) -> bool {
    path.rsplit('/').next() == Some(FILE_NAME)
}

impl Rule {
    fn from_regexp(line: &str) -> Option<Self> {
        let pattern = RegexBuilder::new(line).size_limit(MAX_COMPILED_BYTES).build().ok()?;
        Some(Self { pattern, ignores: true, is_anchored: false, ends_in_slash: false })
    }

    fn from_glob(line: &str) -> Option<Self> {
        let line = if line.ends_with("\\ ") { line } else { line.trim_end() };
        let glob = line.strip_prefix('!').unwrap_or(line);
        Some(Self {
            ignores: !line.starts_with('!'),
            is_anchored: line.trim_end_matches('/').contains('/'),
            ends_in_slash: line.ends_with('/'),
            ..Self::from_regexp(&glob_as_regexp(glob)?)?
        })
    }
}

/// A gitignore pattern, which also matches all that lies below what it names.
fn glob_as_regexp(glob: &str) -> Option<String> {
    let body = glob.strip_suffix('/').unwrap_or(glob);
    let mut regexp = String::from(if body.contains('/') { "^" } else { "^(?:.+/)?" });
    let mut segments = body.strip_prefix('/').unwrap_or(body).split('/').peekable();
    while let Some(segment) = segments.next() {
        let is_last = segments.peek().is_none();
        match segment {
            "**" if is_last => {
                return Some(regexp + if glob.ends_with('/') { "(?:.*/|$)" } else { "" });
            }
            "**" => {
                regexp += "(?:.+/)?";
                continue;
            }
            "*" => regexp += "[^/]+",
            _ => regexp += &segment_as_regexp(segment)?,
        }
        regexp += if is_last && !glob.ends_with('/') { "(?:/|$)" } else { "/" };
    }
    Some(regexp)
}

pub fn segment_as_regexp(segment: &str) -> Option<String> {
    let literal = |letter: char| escape(letter.encode_utf8(&mut [0; 4]));
    let (mut regexp, mut letters) = (String::new(), segment.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            '*' => regexp += "[^/]*",
            '?' => regexp += "[^/]",
            '\\' => regexp += &literal(letters.next()?),
            '[' => {
                regexp +=
                    if letters.next_if(|next| "!^".contains(*next)).is_some() { "[^" } else { "[" };
                regexp += &literal(letters.next()?);
                while letters.next_if_eq(&']').is_none() {
                    regexp += &letters
                        .next()
                        .map(|it| if it == '-' { it.into() } else { literal(it) })?;
                }
                regexp += "]";
            }
            _ => regexp += &literal(letter),
        }
    }
    Some(regexp)
}
