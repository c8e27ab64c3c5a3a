//! What people call the columns that bear on whom a row is about, and on whether it counts.

pub const COUNTERS: &[&str] = &["id", "no", "nr", "number", "row", "index", "column", ""];
pub const ENVIRONMENT: &[&str] =
    &["environment", "environments", "env", "environmentname", "composerenvironment", "instance"];
pub const ACTION: &[&str] =
    &["action", "change", "operation", "decision", "requesttype", "addremove", "remove", "revoke"];
pub const STATUS: &[&str] = &["status", "state", "accountstatus", "userstatus", "enabled"];
pub const INACTIVE: &[&str] = &["inactive", "disabled", "deactivated", "suspended"];

/// Whether a heading can only mean the address of the row's own person: `Work e-mail` does, and
/// `Manager e-mail` does not.
pub fn is_own_address(heading: &str) -> bool {
    const WORDS: &str = "e mail email address id name user account login person member employee \
        staff work company corporate business google primary \
        adresse courriel correo electrónico メール";
    let heading = heading.to_lowercase();
    let mut words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.all(|word| WORDS.split(' ').any(|own| own == word))
}
