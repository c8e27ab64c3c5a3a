//! What came of an access review.

use super::{Email, RoleName};
use serde::{Deserialize, Serialize};

/// A role that a reviewer has said someone must lose. Later reports say whether they have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RevokedRole {
    pub email: Email,
    pub role: RoleName,
}
