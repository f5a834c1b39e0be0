//! The `HF_*` environment variables, with the meaning that Hugging Face's own clients give them.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

pub(super) struct HubSettings {
    /// The hub's URL, without a trailing slash.
    pub endpoint: String,
    pub token: Option<String>,
    pub is_offline: bool,
    /// The cache directory that is shared with Hugging Face's own clients.
    pub shared_cache: Option<PathBuf>,
    /// Whether `HF_HUB_CACHE` or `HF_HOME` selected `shared_cache`.
    pub is_shared_cache_configured: bool,
}

impl HubSettings {
    pub(super) fn from_environment(environment: impl Fn(&str) -> Option<OsString>) -> Self {
        let get_variable = |name: &str| environment(name).filter(|value| !value.is_empty());
        let get_text = |name: &str| get_variable(name)?.into_string().ok();
        let get_path = |name: &str| get_variable(name).map(|path| expand_tilde(path.into()));

        let home = get_path("HF_HOME").or_else(|| {
            let user_cache = get_path("XDG_CACHE_HOME").or_else(|| Some(dirs::home_dir()?.join(".cache")))?;
            Some(user_cache.join("huggingface"))
        });
        let token = get_text("HF_TOKEN").or_else(|| fs::read_to_string(home.as_ref()?.join("token")).ok());
        let endpoint = get_text("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned());
        Self {
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            token: token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty()),
            is_offline: get_text("HF_HUB_OFFLINE")
                .is_some_and(|value| ["1", "on", "true", "yes"].contains(&value.to_lowercase().as_str())),
            shared_cache: get_path("HF_HUB_CACHE").or_else(|| Some(home?.join("hub"))),
            is_shared_cache_configured: ["HF_HUB_CACHE", "HF_HOME"]
                .map(get_variable)
                .iter()
                .any(Option::is_some),
        }
    }
}

fn expand_tilde(path: PathBuf) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(relative), Some(home)) => home.join(relative),
        _ => path,
    }
}
