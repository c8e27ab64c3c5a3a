//! Short statuses, and the tones that the page gives them.

/// What a status means for the reader. The words must say it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Neutral,
    Accent,
    Good,
    Warn,
    Bad,
}

/// A word or two for a badge, and a sentence that explains them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub tone: Tone,
    pub text: &'static str,
    pub help: &'static str,
}

impl Label {
    pub const fn new(tone: Tone, text: &'static str, help: &'static str) -> Self {
        Self { tone, text, help }
    }
}
