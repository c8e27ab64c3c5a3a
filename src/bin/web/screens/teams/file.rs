//! The policy as a file. The worker reads it, so that the page holds no YAML parser.

use crate::browser;
use crate::screens::import::worker::{self, Answer, Job, News, Running};
use crate::store::{Store, use_store};
use crate::widgets::FileInput;
use leptos::{prelude::*, task::spawn_local};
use rolecall::change::policy::to_yaml;
use web_sys::File;

const LARGEST_FILE: f64 = rolecall::import::policy::MOST_BYTES as f64;
const STOPPED: &str = "The reader stopped. Reload the page, and try again.";

pub fn save(store: Store) {
    if let Some(policy) = store.peek().policy() {
        browser::download("policy.yaml", &to_yaml(policy));
        store.note("Saved policy.yaml. It is written anew, without the comments of a file that you opened.");
    }
}

/// The button that opens a file. What is wrong with the file goes to `complaints`.
pub fn opener(complaints: RwSignal<Vec<String>>) -> AnyView {
    let store = use_store();
    let running = StoredValue::new_local(None::<Running>);
    let complain = move |text: &str| _ = complaints.try_set(vec![text.to_owned()]);
    let read = move |name: String, text: String| {
        let has_comments = text.contains('#');
        let hear = move |news| match news {
            News::Progress { .. } => {}
            News::Done(Answer::Policy(Ok(policy))) => {
                complaints.set(Vec::new());
                let caveat =
                    if has_comments { ". Saving it here will drop its comments" } else { "" };
                super::commit(store, format!("Opened {name}{caveat}"), policy);
            }
            News::Done(Answer::Policy(Err(mistakes))) => complaints.set(mistakes),
            News::Done(_) | News::Failed(_) => complain(STOPPED),
        };
        match worker::start(&Job::ReadPolicy(text), Vec::new(), hear) {
            Ok(job) => _ = running.try_set_value(Some(job)),
            Err(_) => complain(STOPPED),
        }
    };
    let on_files = move |files: Vec<File>| {
        let Some(file) = files.into_iter().next() else { return };
        spawn_local(async move {
            if file.size() > LARGEST_FILE {
                return complain("It is over 16 MB, which no policy is.");
            }
            match browser::read_text(&file).await {
                Some(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                    complain("It is not UTF-8 text.")
                }
                Some(text) => read(file.name(), text),
                None => complain("The browser could not read it."),
            }
        });
    };
    view! { <FileInput label="Open a policy file" on_files /> }.into_any()
}
