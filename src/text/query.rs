//! Matching what someone types against names.

/// Words that must all occur, whatever their case and accents.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query(Vec<String>);

impl Query {
    pub fn new(text: &str) -> Self {
        Self(fold(text).split_whitespace().map(str::to_owned).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether each word is in one of the fields.
    pub fn matches(&self, fields: &[&str]) -> bool {
        self.is_empty() || {
            let text = fold(&fields.join("\n"));
            self.0.iter().all(|word| text.contains(word.as_str()))
        }
    }

    /// How well a name fits; lower is better: the whole name, its start, or anything else.
    pub fn rank(&self, name: &str) -> usize {
        match fold(name).strip_prefix(&self.0.join(" ")) {
            Some("") => 0,
            Some(_) => 1,
            None => 2,
        }
    }
}

fn fold(text: &str) -> String {
    const ACCENTED: [(&str, char); 10] = [
        ("àáâãäåāą", 'a'),
        ("çćč", 'c'),
        ("èéêëēęě", 'e'),
        ("ìíîïī", 'i'),
        ("ł", 'l'),
        ("ñńň", 'n'),
        ("òóôõöøōő", 'o'),
        ("śşš", 's'),
        ("ùúûüūůű", 'u'),
        ("źżž", 'z'),
    ];
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain = |letter| ACCENTED.iter().find(|(forms, _)| forms.contains(letter));
    text.to_lowercase().chars().map(|letter| plain(letter).map_or(letter, |row| row.1)).collect()
}

/// One option of a picker.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    /// What picking it gives.
    pub value: String,
    pub label: String,
    /// Shown beside the label.
    pub detail: String,
    /// Searched, but not shown.
    pub keywords: String,
}

impl Choice {
    /// One that shows its value.
    pub fn new(value: &str, detail: &str) -> Self {
        Self { value: value.into(), label: value.into(), detail: detail.into(), ..Self::default() }
    }

    /// From pairs of a value and its label.
    pub fn labelled(pairs: &[(&str, &str)]) -> Vec<Self> {
        pairs
            .iter()
            .map(|&(value, label)| Self { label: label.into(), ..Self::new(value, "") })
            .collect()
    }
}

/// The best few choices for a query.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shortlist {
    pub choices: Vec<Choice>,
    /// How many more match.
    pub more: usize,
}

impl Shortlist {
    const LENGTH: usize = 50;

    pub fn new(choices: &[Choice], query: &Query) -> Self {
        let mut ranks: [Vec<&Choice>; 3] = Default::default();
        for choice in choices {
            if query.matches(&[&choice.label, &choice.detail, &choice.keywords])
                && let Some(rank) = ranks.get_mut(query.rank(&choice.label))
            {
                rank.push(choice);
            }
        }
        let mut found = ranks.into_iter().flatten();
        Self { choices: found.by_ref().take(Self::LENGTH).cloned().collect(), more: found.count() }
    }
}
