//! What is wrong with a policy, and where.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The keys that lead to it, and then the value in a list: `teams`, `finance`, `members`, `zoe@…`.
    pub place: Vec<String>,
    /// Known when the policy was read from a file.
    pub line: Option<u32>,
    pub message: String,
    /// What was probably meant.
    pub suggestion: Option<String>,
}

impl Mistake {
    pub fn new(place: &[&str], message: impl Into<String>) -> Self {
        let place = place.iter().map(|&key| key.to_owned()).collect();
        Self { place, line: None, message: message.into(), suggestion: None }
    }

    /// Suggests the known name that is closest to the one that was written, if any is close.
    pub fn suggesting<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { suggestion: closest(written, known).map(str::to_owned), ..self }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match &self.suggestion {
            Some(suggestion) => write!(f, "; did you mean \"{suggestion}\"?"),
            None => Ok(()),
        }
    }
}

/// The known name that a few slips of the hand would turn into the written one.
pub fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase();
    let most_slips = (written.chars().count() / 3).clamp(1, 3);
    let candidates = known.into_iter().filter(|name| name.len().abs_diff(written.len()) <= 3);
    let scored =
        candidates.map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name));
    scored.filter(|(slips, _)| *slips <= most_slips).min().map(|(_, name)| name)
}
