//! What has Claude Code send a given key to its address, and no other credential with it.

use city_protocol::Secret;

use crate::Launch;

const MAKERS_HOST: &str = "api.anthropic.com";
/// What the owner's own settings may hold for another provider.
const OF_OTHERS: [&str; 4] = [
    "ANTHROPIC_CUSTOM_HEADERS",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_VERTEX",
];
/// Its small jobs would go to a model of Anthropic's, which another provider may not have.
const SMALL_MODELS: [&str; 2] = ["ANTHROPIC_DEFAULT_HAIKU_MODEL", "ANTHROPIC_SMALL_FAST_MODEL"];

pub fn own_model(launch: &Launch) -> Option<&str> {
    launch.provider.as_ref().and(launch.model.as_deref())
}

pub fn variables(launch: &Launch, key: &Secret) -> Vec<(String, String)> {
    // A gateway looks for its key in either header.
    let is_gateway = launch.key_for.as_ref().is_some_and(|it| it.host_str() != Some(MAKERS_HOST));
    let token = if is_gateway { key.expose() } else { "" };
    let mut all = vec![("ANTHROPIC_API_KEY", key.expose()), ("ANTHROPIC_AUTH_TOKEN", token)];
    all.extend(launch.inside.key_address().map(|address| ("ANTHROPIC_BASE_URL", address)));
    all.extend(launch.provider.iter().flat_map(|_| OF_OTHERS.map(|name| (name, ""))));
    all.extend(own_model(launch).into_iter().flat_map(|it| SMALL_MODELS.map(|name| (name, it))));
    all.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}
