//! The page's addresses, such as `#/people?person=ana%40example.com`.

use std::collections::BTreeMap;

/// One of the page's screens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    ViewAs,
    People,
    Roles,
    Dags,
    Matrix,
    Findings,
    Changes,
    Settings,
    Import,
}

impl Place {
    pub const ALL: [Self; 9] = [
        Self::ViewAs,
        Self::People,
        Self::Roles,
        Self::Dags,
        Self::Matrix,
        Self::Findings,
        Self::Changes,
        Self::Settings,
        Self::Import,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::ViewAs => "View as",
            Self::People => "People",
            Self::Roles => "Roles",
            Self::Dags => "DAGs",
            Self::Matrix => "Matrix",
            Self::Findings => "Findings",
            Self::Changes => "Changes",
            Self::Settings => "Settings",
            Self::Import => "Import",
        }
    }

    fn slug(self) -> String {
        self.label().to_ascii_lowercase().replace(' ', "-")
    }

    pub fn route(self) -> Route {
        Route { place: self, params: BTreeMap::new() }
    }

    /// The screen with one parameter set.
    pub fn with(self, name: &str, value: &str) -> Route {
        self.route().with(name, value)
    }
}

/// A screen and what is selected on it. An empty parameter is the same as a missing one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub place: Place,
    params: BTreeMap<String, String>,
}

impl Route {
    /// Reads a URL's hash. An unknown one leads to the first screen.
    pub fn parse(hash: &str) -> Self {
        let hash = hash.trim_start_matches(['#', '/']);
        let (slug, query) = hash.split_once('?').unwrap_or((hash, ""));
        let place = Place::ALL.into_iter().find(|place| place.slug() == slug).unwrap_or_default();
        form_urlencoded::parse(query.as_bytes())
            .fold(place.route(), |route, (name, value)| route.with(&name, &value))
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        if value.is_empty() {
            self.params.remove(name);
        } else {
            self.params.insert(name.to_owned(), value.to_owned());
        }
        self
    }

    pub fn param(&self, name: &str) -> &str {
        self.params.get(name).map_or("", String::as_str)
    }

    pub fn href(&self) -> String {
        let query =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.params).finish();
        let separator = if query.is_empty() { "" } else { "?" };
        format!("#/{}{separator}{query}", self.place.slug())
    }
}
