//! Keeps the screen and its selection in the URL's hash, so that Back and links work.

use crate::{saving::linked_path, scroll};
use leptos::{ev, prelude::*};
use rolecall::present::route::{Param, Place, Route};
use wasm_bindgen::JsValue;

#[derive(Clone, Copy)]
pub struct Router {
    route: RwSignal<Route>,
    pub place: Memo<Place>,
    /// The environment that a followed link names, until that is the open one or the user goes on.
    pub foreign: RwSignal<Option<String>>,
    context: StoredValue<Context>,
}

/// What an address says besides the screen.
#[derive(Default)]
struct Context {
    /// It is in the hash, which no server sees.
    environment: String,
    /// The PATH of `?open=PATH`.
    link: Option<String>,
}

pub fn use_router() -> Router {
    expect_context()
}

impl Router {
    pub fn new() -> Self {
        let route = RwSignal::new(Route::default());
        let router = Self {
            route,
            place: Memo::new(move |_| route.read().place),
            foreign: RwSignal::new(None),
            context: StoredValue::new(Context { link: linked_path(), ..Context::default() }),
        };
        router.arrive();
        window_event_listener(ev::hashchange, move |_| router.arrive());
        scroll::watch();
        router
    }

    /// Reads the address after a load, a link or Back.
    fn arrive(self) {
        let route = Route::parse(&location().hash().unwrap_or_default());
        let named = route.param(Param::Environment).to_owned();
        self.route.set(route.with(Param::Environment, ""));
        // Back and a reload stay in the open environment, as they stay in Current or Draft.
        let is_followed_link = scroll::entry().is_none() && !named.is_empty();
        if is_followed_link && named != self.context.read_value().environment {
            self.foreign.set(Some(named));
        } else {
            self.foreign.set(None);
            self.rewrite();
        }
        scroll::arrive();
    }

    /// Sets what every address says from now on.
    pub fn set_context(self, environment: String, link: Option<&str>) {
        self.context.set_value(Context { environment, link: link.map(str::to_owned) });
        self.rewrite();
    }

    /// One parameter of the current screen; empty when it is not set.
    pub fn param(self, name: Param) -> Memo<String> {
        Memo::new(move |_| self.route.read().param(name).to_owned())
    }

    pub fn route(self) -> Route {
        self.route.get()
    }

    /// The current address with one parameter changed, for a link.
    pub fn href_with(self, name: Param, value: &str) -> String {
        self.route().with(name, value).href()
    }

    /// The current address, without subscribing to it.
    pub fn here(self) -> Route {
        self.route.get_untracked()
    }

    /// Goes somewhere that Back returns from.
    pub fn go(self, route: Route) {
        if route != self.here() {
            self.foreign.set(None);
            self.route.set(route);
            self.record(scroll::new_entry(), web_sys::History::push_state_with_url);
            scroll::arrive();
        }
    }

    /// Changes one parameter, as a step that Back undoes.
    pub fn set(self, name: Param, value: &str) {
        self.go(self.here().with(name, value));
    }

    /// Changes one parameter with no step in the history, as for typing in a search field.
    pub fn replace(self, name: Param, value: &str) {
        self.route.set(self.here().with(name, value));
        self.rewrite();
    }

    fn rewrite(self) {
        let entry = scroll::entry().unwrap_or_else(scroll::new_entry);
        self.record(entry, web_sys::History::replace_state_with_url);
    }

    fn record(self, entry: String, record: Record) {
        let Context { environment, link } = &*self.context.read_value();
        let page = match link {
            _ if *link == linked_path() => String::new(),
            Some(path) => format!("?open={}", js_sys::encode_uri_component(path)),
            None => location().pathname().unwrap_or_default(),
        };
        let hash = self.here().with(Param::Environment, environment).href();
        if let Ok(history) = window().history() {
            record(&history, &entry.into(), "", Some(&format!("{page}{hash}"))).ok();
        }
    }
}

type Record = fn(&web_sys::History, &JsValue, &str, Option<&str>) -> Result<(), JsValue>;
