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
    /// Another name for it, which is searched but not shown.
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
    /// Whether the text names the first choice and no other, so that it may be taken unpicked.
    pub is_certain: bool,
}

impl Shortlist {
    const LENGTH: usize = 50;

    /// With `is_free`, text that names no choice is offered too, as it is typed.
    pub fn new(choices: &[Choice], text: &str, is_free: bool) -> Self {
        let text = super::pasted::name(text);
        let query = Query::new(&text);
        let named = named(choices, &text);
        let mut ranks: [Vec<&Choice>; 3] = Default::default();
        for choice in choices.iter().filter(|choice| Some(*choice) != named) {
            if query.matches(&[&choice.label, &choice.detail, &choice.keywords])
                && let Some(rank) = ranks.get_mut(query.rank(&choice.label))
            {
                rank.push(choice);
            }
        }
        let mut found = named.into_iter().chain(ranks.into_iter().flatten());
        let mut choices: Vec<_> = found.by_ref().take(Self::LENGTH).cloned().collect();
        let mut is_certain = named.is_some();
        if is_free && !is_certain && !text.is_empty() {
            is_certain = choices.is_empty();
            choices.insert(0, Choice::new(&text, "as typed"));
        }
        Self { choices, more: found.count(), is_certain }
    }
}

/// The one choice that the text names. `finance` never names `corp_finance` or `finance_eu`.
fn named<'a>(choices: &'a [Choice], text: &str) -> Option<&'a Choice> {
    if text.is_empty() {
        return None;
    }
    let folded = fold(text);
    let is_in_whole_words = |choice: &Choice| {
        let all = fold(&format!("{} {} {}", choice.label, choice.detail, choice.keywords));
        folded.split_whitespace().all(|word| all.split([' ', '@', ':']).any(|own| own == word))
    };
    let from_the_closest: [&dyn Fn(&Choice) -> bool; 4] = [
        &|choice| choice.label == text || choice.value == text,
        &|choice| choice.keywords == text,
        &|choice| fold(&choice.label) == folded || fold(&choice.keywords) == folded,
        &is_in_whole_words,
    ];
    for fits in from_the_closest {
        let mut fitting = choices.iter().filter(|choice| fits(choice));
        if let Some(first) = fitting.next() {
            return if fitting.next().is_none() { Some(first) } else { None };
        }
    }
    None
}
