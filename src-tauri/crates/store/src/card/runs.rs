//! What an agent runs on. `runs.<slug>` is a whole command line, which may name the model too.

use city_protocol::{Code, Error, Result, Slug, agent::Runtime, city::Fault};

use super::Card;
use crate::names;

struct Runs {
    runtime: Runtime,
    model: Option<String>,
    /// The command line without the model.
    rest: String,
}

fn parse(line: &str) -> Option<Runs> {
    if let Ok(runtime) = line.parse() {
        return Some(Runs { runtime, model: None, rest: line.to_owned() });
    }
    // A backslash here is far likelier to be part of a Windows path than an escape.
    let mut words = shell_words::split(&line.replace('\\', r"\\")).ok()?.into_iter();
    let program = words.next()?;
    let base = program.rsplit(['/', '\\']).next()?.to_lowercase();
    let runtime = match base.trim_end_matches(".exe").trim_end_matches(".cmd") {
        "claude-code" => Runtime::Claude,
        "kimi-code" => Runtime::Kimi,
        name => name.parse().ok()?,
    };
    let (mut model, mut rest) = (None, vec![program]);
    while let Some(word) = words.next() {
        match word.strip_prefix("--model=") {
            Some(name) => model = Some(name.to_owned()),
            None if word == "--model" => model = words.next(),
            None => rest.push(word),
        }
    }
    Some(Runs { runtime, model, rest: shell_words::join(rest) })
}

impl Card {
    fn runs(&self, agent: &Slug) -> Option<Runs> {
        parse(&self.0.get(&format!("runs.{agent}"))?)
    }

    pub(super) fn runtime(&self, agent: &Slug, faults: &mut Vec<Fault>) -> Runtime {
        let key = format!("runs.{agent}");
        let Some(line) = self.0.get(&key) else { return Runtime::Claude };
        parse(&line).map(|runs| runs.runtime).unwrap_or_else(|| {
            let problem = format!(
                "{} is not a runtime, so `{agent}` will not be started. Use claude, codex, \
                 opencode, kimi, gemini, acp:COMMAND, terminal:COMMAND or external.",
                names::quoted(&line)
            );
            faults.push(self.0.fault(&key, problem));
            Runtime::External
        })
    }

    pub(super) fn model(&self, agent: &Slug) -> Option<String> {
        (self.runs(agent).and_then(|runs| runs.model))
            .or_else(|| self.0.get(&format!("model.{agent}")))
            .or_else(|| self.0.get("model"))
            .filter(|model| !model.is_empty())
    }

    /// Changes either or both. An empty model leaves the choice to the runtime.
    pub fn set_runs(
        &mut self,
        agent: &Slug,
        runtime: Option<&Runtime>,
        model: Option<&str>,
    ) -> Result<()> {
        let key = format!("runs.{agent}");
        let old = self.runs(agent);
        let runtime = runtime.filter(|new| old.as_ref().is_none_or(|old| old.runtime != **new));
        if runtime.is_none() && model.is_none() {
            return Ok(());
        }
        // A model on the command line would win over the key, so it moves there.
        if let Some(Runs { model: Some(flagged), rest, .. }) = old {
            self.0.set(&key, rest);
            self.0.set(&format!("model.{agent}"), flagged);
        }
        if let Some(runtime) = runtime {
            self.0.set(&key, runtime);
        }
        model.map_or(Ok(()), |model| self.set_model(agent, model))
    }

    fn set_model(&mut self, agent: &Slug, model: &str) -> Result<()> {
        let key = format!("model.{agent}");
        if model.starts_with('-') || model.contains(char::is_control) || model.len() > 256 {
            return Err(Error::new(
                Code::InvalidInput,
                format!("{} is not the name of a model.", names::quoted(model)),
                "Give the name that the runtime uses for it, or leave it empty.",
            ));
        }
        // An empty value is kept only to set aside the model that the card names for everyone.
        if model.is_empty() && self.0.get("model").is_none() {
            self.0.remove(&key);
        } else {
            self.0.set(&key, model);
        }
        Ok(())
    }
}
