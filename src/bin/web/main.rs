//! The page: views and widgets over the library, which holds every rule and all the wording.

mod browser;
mod router;
mod saving;
mod screens;
mod scroll;
mod shared;
mod shell;
mod store;
mod widgets;

fn main() {
    saving::crash::install();
    wasm_bindgen_futures::spawn_local(shell::start());
}
