//! What an agent runs on. `runs.<slug>` is a whole command line, which may name the model and the
//! effort too.

use city_protocol::agent::Runtime;

use super::Card;
use crate::prelude::*;

const CANNOT_CHAIR: &str = "A terminal program cannot be the chair.";

/// Something that is chosen from the runtime's own list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Model,
    Effort,
}

impl Choice {
    const ALL: [Self; 2] = [Self::Model, Self::Effort];

    /// Its key on the card, and its flag.
    fn word(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Effort => "effort",
        }
    }

    fn key(self, agent: &Slug) -> String {
        format!("{}.{agent}", self.word())
    }

    /// The value as a runtime is given it, or why it cannot be.
    fn read(self, value: &str) -> Result<String, String> {
        let (value, is_fit, what) = match self {
            Self::Model => {
                (value.to_owned(), !value.contains(char::is_control), "the name of a model")
            }
            Self::Effort => {
                let is_word = value.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
                (value.to_lowercase(), is_word, "a level of effort")
            }
        };
        if is_fit && !value.starts_with('-') && value.len() <= 256 {
            return Ok(value);
        }
        Err(format!("{} is not {what}.", names::quoted(&value)))
    }
}

struct Runs {
    runtime: Runtime,
    flags: Vec<(Choice, String)>,
    /// The command line without those flags.
    rest: String,
}

fn parse(line: &str) -> Option<Runs> {
    if let Ok(runtime) = line.parse() {
        return Some(Runs { runtime, flags: Vec::new(), rest: line.to_owned() });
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
    let (mut flags, mut rest) = (Vec::new(), vec![program]);
    while let Some(word) = words.next() {
        let (flag, value) = word.split_once('=').map_or((&*word, None), |(f, v)| (f, Some(v)));
        match Choice::ALL.into_iter().find(|choice| flag.strip_prefix("--") == Some(choice.word()))
        {
            Some(choice) => {
                let value = value.map(str::to_owned).or_else(|| words.next());
                flags.extend(value.map(|value| (choice, value)));
            }
            None => rest.push(word),
        }
    }
    Some(Runs { runtime, flags, rest: shell_words::join(rest) })
}

fn cannot_chair(agent: &Slug, runtime: &Runtime) -> bool {
    agent.is_seat() && matches!(runtime, Runtime::Terminal(_))
}

impl Card {
    fn runs(&self, agent: &Slug) -> Option<Runs> {
        parse(&self.0.get(&format!("runs.{agent}"))?)
    }

    pub(super) fn runtime(&self, agent: &Slug, faults: &mut Vec<Fault>) -> Runtime {
        let key = format!("runs.{agent}");
        let Some(line) = self.0.get(&key) else { return Runtime::Claude };
        let problem = match parse(&line) {
            Some(runs) if !cannot_chair(agent, &runs.runtime) => return runs.runtime,
            Some(_) => format!("{CANNOT_CHAIR} You chair until you choose another AI app."),
            None => format!(
                "{} is not a runtime, so `{agent}` will not be started. Use claude, codex, \
                 opencode, kimi, gemini, acp:COMMAND, terminal:COMMAND or external.",
                names::quoted(&line)
            ),
        };
        faults.push(self.0.fault(&key, problem));
        Runtime::External
    }

    /// A flag wins over the agent's own key, and that over the key for everyone.
    pub(super) fn choice(
        &self,
        choice: Choice,
        agent: &Slug,
        faults: &mut Vec<Fault>,
    ) -> Option<String> {
        let flags = self.runs(agent).map(|runs| runs.flags).unwrap_or_default();
        let flag = flags.into_iter().rfind(|(flagged, _)| *flagged == choice);
        let keyed = |key: String| self.0.get(&key).map(|value| (key, value));
        let (key, value) = (flag.map(|(_, value)| (format!("runs.{agent}"), value)))
            .or_else(|| keyed(choice.key(agent)))
            .or_else(|| keyed(choice.word().to_owned()))?;
        let value = choice.read(&value).map_err(|problem| {
            let fault = self.0.fault(&key, format!("{problem} The runtime's own is used."));
            if !faults.contains(&fault) {
                faults.push(fault);
            }
        });
        value.ok().filter(|value| !value.is_empty())
    }

    /// It is kept as it is written. To set a slip aside would send the agent to its runtime's maker.
    pub(super) fn provider(&self, agent: &Slug) -> Option<String> {
        self.0.get(&format!("provider.{agent}")).filter(|it| !it.is_empty())
    }

    /// One provider's models mean nothing to another. An empty one is the runtime's own.
    pub fn set_provider(&mut self, agent: &Slug, provider: Option<&str>) -> Result<()> {
        let (key, now) = (format!("provider.{agent}"), self.provider(agent).unwrap_or_default());
        match provider.filter(|it| *it != now) {
            None => return Ok(()),
            Some("") => _ = self.0.remove(&key),
            Some(provider) => self.0.settle(&key, provider),
        }
        self.set_runs(agent, None, Some(""), Some(""))
    }

    /// Changes what is given. An empty model or effort leaves the choice to the runtime, and so does
    /// a change of runtime, since one runtime's names mean nothing to another.
    pub fn set_runs(
        &mut self,
        agent: &Slug,
        runtime: Option<&Runtime>,
        model: Option<&str>,
        effort: Option<&str>,
    ) -> Result<()> {
        if let Some(runtime) = runtime {
            check_chair(agent, runtime)?;
        }
        let key = format!("runs.{agent}");
        let old = self.runs(agent);
        let runtime = runtime.filter(|new| old.as_ref().is_none_or(|old| old.runtime != **new));
        if runtime.is_none() && model.is_none() && effort.is_none() {
            return Ok(());
        }
        let is_moving = runtime.is_some_and(|new| *new != self.runtime(agent, &mut Vec::new()))
            && self.provider(agent).is_none();
        // A flag on the command line would win over its key, so it moves there.
        if let Some(Runs { flags, rest, .. }) = old.filter(|old| !old.flags.is_empty()) {
            self.0.set(&key, rest);
            for (choice, value) in flags {
                self.0.set(&choice.key(agent), value);
            }
        }
        if let Some(runtime) = runtime {
            self.0.set(&key, runtime);
        }
        for (choice, value) in [(Choice::Model, model), (Choice::Effort, effort)] {
            if let Some(value) = value.or(is_moving.then_some("")) {
                self.choose(choice, agent, value)?;
            }
        }
        Ok(())
    }

    fn choose(&mut self, choice: Choice, agent: &Slug, value: &str) -> Result<()> {
        let value = choice.read(value).map_err(|problem| {
            let hint = "Give the name that the runtime uses for it, or leave it empty.";
            Error::new(Code::InvalidInput, problem, hint)
        })?;
        // An empty value is kept only to set aside what the card names for everyone.
        if value.is_empty() && self.0.get(choice.word()).is_none() {
            self.0.remove(&choice.key(agent));
        } else {
            self.0.set(&choice.key(agent), value);
        }
        Ok(())
    }
}

pub fn check_chair(agent: &Slug, runtime: &Runtime) -> Result<()> {
    if cannot_chair(agent, runtime) {
        let hint = "Choose claude, codex, opencode, kimi, gemini, acp:COMMAND or external.";
        return Err(Error::new(Code::InvalidInput, CANNOT_CHAIR, hint));
    }
    Ok(())
}
