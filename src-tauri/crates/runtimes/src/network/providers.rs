//! The hosts that each runtime uses when its settings name no other.

use city_protocol::agent::Runtime;

/// Its model, and the renewal of its sign-in.
pub fn hosts(runtime: &Runtime) -> &'static [&'static str] {
    match runtime {
        Runtime::Claude => &["api.anthropic.com", "platform.claude.com"],
        Runtime::Codex => &["chatgpt.com", "api.openai.com", "auth.openai.com"],
        Runtime::Kimi => &[
            "api.kimi.com",
            "api.kimi.ai",
            "api.moonshot.ai",
            "api.moonshot.cn",
            "auth.kimi.com",
            "auth.kimi.ai",
        ],
        Runtime::Gemini => &[
            "cloudcode-pa.googleapis.com",
            "generativelanguage.googleapis.com",
            "oauth2.googleapis.com",
            "www.googleapis.com",
        ],
        Runtime::OpenCode | Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => &[],
    }
}

/// Telemetry, checks for updates, and downloads that it works without.
pub fn telemetry(runtime: &Runtime) -> Vec<String> {
    let own: &[&str] = match runtime {
        Runtime::Claude => &[
            "*.anthropic.com",
            "*.datadoghq.com",
            "browser-intake-us5-datadoghq.com",
            "cdn.growthbook.io",
            "claude.ai",
            "*.claude.ai",
            "storage.googleapis.com",
        ],
        Runtime::Codex => &["*.chatgpt.com"],
        Runtime::OpenCode => &["opencode.ai", "*.opencode.ai"],
        Runtime::Kimi => &["*.kimi.com", "*.kimi.ai"],
        Runtime::Gemini => &["play.googleapis.com"],
        Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => return Vec::new(),
    };
    let common = [
        "*.sentry.io",
        "registry.npmjs.org",
        "github.com",
        "api.github.com",
        "*.githubusercontent.com",
    ];
    own.iter().chain(&common).chain(hosts(runtime)).map(|&host| host.to_owned()).collect()
}

/// Where it fetches ripgrep, without which it cannot search.
pub fn ripgrep(runtime: &Runtime) -> &'static [&'static str] {
    match runtime {
        Runtime::OpenCode => {
            &["github.com", "release-assets.githubusercontent.com", "objects.githubusercontent.com"]
        }
        Runtime::Kimi => &["code.kimi.com", "code.kimi.ai", "cdn.kimi.com", "cdn.kimi.ai"],
        _ => &[],
    }
}

/// OpenCode's list of models.
pub const CATALOGUES: [&str; 2] = ["models.dev", "models.opencode.ai"];

/// The hosts of a provider that a runtime knows by name. A key goes to the first.
pub fn named(provider: &str) -> &'static [&'static str] {
    match provider {
        "anthropic" => &["api.anthropic.com"],
        "cerebras" => &["api.cerebras.ai"],
        "cohere" => &["api.cohere.com"],
        "deepinfra" => &["api.deepinfra.com"],
        "deepseek" => &["api.deepseek.com"],
        "fireworks-ai" => &["api.fireworks.ai"],
        "github-copilot" => &["api.githubcopilot.com", "api.github.com"],
        "google" | "google-genai" => &["generativelanguage.googleapis.com"],
        "groq" => &["api.groq.com"],
        "huggingface" => &["router.huggingface.co"],
        "kimi" | "moonshotai" => &["api.moonshot.ai"],
        "lmstudio" => &["http://127.0.0.1:1234"],
        "minimax" => &["api.minimax.io"],
        "mistral" => &["api.mistral.ai"],
        "ollama" => &["http://localhost:11434"],
        "ollama-cloud" => &["ollama.com"],
        "openai" | "openai_responses" => &["api.openai.com", "chatgpt.com", "auth.openai.com"],
        "opencode" | "opencode-go" => &["opencode.ai"],
        "openrouter" => &["openrouter.ai"],
        "perplexity" => &["api.perplexity.ai"],
        "togetherai" => &["api.together.xyz"],
        "vercel" => &["ai-gateway.vercel.sh"],
        "xai" => &["api.x.ai"],
        "zai" | "zai-coding-plan" => &["api.z.ai"],
        _ => &[],
    }
}
