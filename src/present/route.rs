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
    Overview,
    Teams,
    Recipes,
    WhoCan,
    Review,
    Compare,
}

impl Place {
    /// Those that have an address, and that the navigation and the search offer.
    pub const ALL: [Self; 15] = [
        Self::Overview,
        Self::Review,
        Self::ViewAs,
        Self::WhoCan,
        Self::People,
        Self::Roles,
        Self::Dags,
        Self::Matrix,
        Self::Findings,
        Self::Changes,
        Self::Compare,
        Self::Settings,
        Self::Import,
        Self::Teams,
        Self::Recipes,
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
            Self::Overview => "Overview",
            Self::Teams => "Teams",
            Self::Recipes => "Recipes",
            Self::WhoCan => "Who can",
            Self::Review => "Access review",
            Self::Compare => "Compare",
        }
    }

    fn slug(self) -> String {
        self.label().to_ascii_lowercase().replace(' ', "-")
    }

    pub fn route(self) -> Route {
        Route { place: self, params: BTreeMap::new() }
    }

    /// The screen with one parameter set.
    pub fn with(self, name: Param, value: &str) -> Route {
        self.route().with(name, value)
    }
}

/// Something that a screen keeps in its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Param {
    Ability,
    By,
    Can,
    Dag,
    Dags,
    /// The environment that a link was made in. Only the router uses it.
    Environment,
    Export,
    Finding,
    Folder,
    Group,
    Scenario,
    Only,
    Part,
    People,
    Person,
    Search,
    Recipe,
    Role,
    Roles,
    Show,
    Status,
    Tab,
    Team,
    Version,
    With,
}

impl Param {
    const NAMES: &[(Self, &str)] = &[
        (Self::Ability, "ability"),
        (Self::By, "by"),
        (Self::Can, "can"),
        (Self::Dag, "dag"),
        (Self::Dags, "dags"),
        (Self::Export, "export"),
        (Self::Finding, "finding"),
        (Self::Folder, "folder"),
        (Self::Group, "group"),
        (Self::Scenario, "if"),
        (Self::Only, "only"),
        (Self::Part, "part"),
        (Self::People, "people"),
        (Self::Person, "person"),
        (Self::Search, "q"),
        (Self::Recipe, "recipe"),
        (Self::Role, "role"),
        (Self::Roles, "roles"),
        (Self::Show, "show"),
        (Self::Status, "status"),
        (Self::Tab, "tab"),
        (Self::Team, "team"),
        (Self::Version, "version"),
        (Self::With, "with"),
        (Self::Environment, "env"),
    ];
}

/// A screen and what is selected on it. An empty parameter is the same as a missing one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub place: Place,
    params: BTreeMap<Param, String>,
}

impl Route {
    /// Reads a URL's hash. An unknown one leads to the first screen.
    pub fn parse(hash: &str) -> Self {
        let hash = hash.trim_start_matches(['#', '/']);
        let (slug, query) = hash.split_once('?').unwrap_or((hash, ""));
        let place = Place::ALL.into_iter().find(|place| place.slug() == slug).unwrap_or_default();
        let mut route = place.route();
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            if let Some(&(param, _)) = Param::NAMES.iter().find(|(_, own)| *own == name) {
                route = route.with(param, &value);
            }
        }
        route
    }

    pub fn with(mut self, name: Param, value: &str) -> Self {
        if value.is_empty() {
            self.params.remove(&name);
        } else {
            self.params.insert(name, value.to_owned());
        }
        self
    }

    pub fn param(&self, name: Param) -> &str {
        self.params.get(&name).map_or("", String::as_str)
    }

    pub fn href(&self) -> String {
        let pairs =
            Param::NAMES.iter().filter_map(|(param, name)| Some((name, self.params.get(param)?)));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        let separator = if query.is_empty() { "" } else { "?" };
        format!("#/{}{separator}{query}", self.place.slug())
    }
}
