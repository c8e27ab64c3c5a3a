//! Keeps the screen and its selection in the URL's hash, so that Back and links work.

use leptos::{ev, prelude::*};
use rolecall::present::route::{Param, Place, Route};
use wasm_bindgen::JsValue;

#[derive(Clone, Copy)]
pub struct Router {
    route: RwSignal<Route>,
    pub place: Memo<Place>,
}

pub fn use_router() -> Router {
    expect_context()
}

impl Router {
    pub fn new() -> Self {
        let read = || Route::parse(&location().hash().unwrap_or_default());
        let route = RwSignal::new(read());
        window_event_listener(ev::hashchange, move |_| route.set(read()));
        Self { route, place: Memo::new(move |_| route.read().place) }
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
            self.visit(route, web_sys::History::push_state_with_url);
        }
    }

    /// Changes one parameter, as a step that Back undoes.
    pub fn set(self, name: Param, value: &str) {
        self.go(self.here().with(name, value));
    }

    /// Changes one parameter with no step in the history, as for typing in a search field.
    pub fn replace(self, name: Param, value: &str) {
        self.visit(self.here().with(name, value), web_sys::History::replace_state_with_url);
    }

    fn visit(self, route: Route, record: Record) {
        if let Ok(history) = window().history() {
            record(&history, &JsValue::NULL, "", Some(&route.href())).ok();
        }
        self.route.set(route);
    }
}

type Record = fn(&web_sys::History, &JsValue, &str, Option<&str>) -> Result<(), JsValue>;
