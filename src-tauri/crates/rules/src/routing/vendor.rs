//! Who makes an agent's model.

use city_protocol::agent::Runtime;

/// How a word in a model's name begins, and whose model that makes it.
const FAMILIES: [(&str, &[&str]); 10] = [
    ("anthropic", &["anthropic", "claude", "opus", "sonnet", "haiku"]),
    ("deepseek", &["deepseek"]),
    ("google", &["gemini", "gemma"]),
    ("moonshot", &["moonshot", "kimi"]),
    ("alibaba", &["qwen"]),
    ("meta", &["llama"]),
    ("mistral", &["mistral", "mixtral", "codestral", "devstral"]),
    ("xai", &["grok"]),
    ("zhipu", &["glm"]),
    ("openai", &["gpt", "codex", "o1", "o3", "o4"]),
];

/// The model comes first, since one maker's runtime can be pointed at another's model.
pub fn vendor_of(runtime: &Runtime, model: Option<&str>) -> Option<&'static str> {
    let model = model.unwrap_or_default().to_lowercase();
    let names = |start: &&str| model.split(['/', '-', '.', ':']).any(|it| it.starts_with(start));
    let family = FAMILIES.iter().find(|(_, starts)| starts.iter().any(names));
    family.map(|(vendor, _)| *vendor).or(match runtime {
        Runtime::Claude => Some("anthropic"),
        Runtime::Codex => Some("openai"),
        Runtime::Gemini => Some("google"),
        Runtime::Kimi => Some("moonshot"),
        Runtime::OpenCode | Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => None,
    })
}
