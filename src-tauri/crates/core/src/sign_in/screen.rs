//! Reads a sign-in's screen as a person would: its link, its code and its question.

use std::{iter, sync::LazyLock};

use city_protocol::machine::SignInAsks;
use regex::Regex;

use crate::prelude::*;

pub const COLUMNS: u16 = 80;
pub const ROWS: u16 = 24;

/// A terminal's line holds little more.
const MAX_ANSWER_BYTES: usize = 4000;
const LAST_LINES: usize = 3;
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const ENTER: &str = "\r";

macro_rules! patterns {
    ($($(#[$meta:meta])* $name:ident = $pattern:literal;)*) => {$(
        $(#[$meta])*
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
    )*};
}

patterns! {
    LINK = r#"https://[^\s"'<>│]*[^\s"'<>│.,)]"#;
    CODE = r"(?i:enter code): *(\S+)";
    /// A line in a frame that is active, or that asks something.
    FRAMED_QUESTION = r"(?m)^ *(?:◆ +(.*\S)|│ +(\w[^│\n]*\?|Enter [\w ]*(?i:key)) *│)";
    /// The line that the cursor waits on.
    PROMPT = r"(?:\A|\n)((?:Paste|Enter) [^:>\n]*[^:>\s]) *[:>].*\s*\z";
    CHOICE = r"(?m)^ *│ +(?:(●) +(?:\d+\. )?|○ +|\d+\. )([^│\n]*[^│\s])";
}

pub struct Screen(vt100::Parser);

struct Question {
    text: String,
    choices: Vec<String>,
    highlighted: usize,
}

impl Screen {
    pub fn new() -> Self {
        Self(vt100::Parser::new(ROWS, COLUMNS, 0))
    }

    pub fn write(&mut self, text: &str) {
        self.0.process(text.as_bytes());
    }

    pub fn asks(&self) -> SignInAsks {
        let (text, question) = (self.text(), self.question());
        // A link beside a menu is small print.
        let has_menu = question.as_ref().is_some_and(|question| !question.choices.is_empty());
        let link = LINK.find_iter(&text).last().filter(|_| !has_menu);
        let (question, choices) = question.map(|it| (it.text, it.choices)).unzip();
        SignInAsks {
            link: link.map(|link| link.as_str().to_owned()),
            code: CODE.captures_iter(&text).last().map(|found| found[1].to_owned()),
            question,
            choices: choices.unwrap_or_default(),
        }
    }

    /// The keys that answer its question, each to be pressed by itself.
    pub fn keys_for(&self, answer: &str) -> Result<Vec<String>> {
        let answer = answer.trim().trim_start_matches('\u{feff}');
        let invalid = |message, hint| Error::new(Code::InvalidInput, message, hint);
        let Some(Question { choices, highlighted, .. }) = self.question() else {
            let hint = "Wait for its next question.";
            return Err(Error::new(Code::WrongState, "The sign-in is asking nothing.", hint));
        };
        let mut keys = if choices.is_empty() {
            if answer.len() > MAX_ANSWER_BYTES || answer.contains(char::is_control) {
                return Err(invalid(
                    "That is more than one line.",
                    "Copy only the code or the key.",
                ));
            }
            vec![answer.to_owned()]
        } else {
            let chosen = choices.iter().position(|choice| choice == answer);
            let chosen = chosen.ok_or_else(|| invalid("That is not on offer.", "Choose again."))?;
            let arrow = if chosen < highlighted { UP } else { DOWN };
            iter::repeat_n(arrow.to_owned(), chosen.abs_diff(highlighted)).collect()
        };
        keys.push(ENTER.to_owned());
        Ok(keys)
    }

    /// Gemini CLI has no command that only signs in. When it has, it offers to chat.
    pub fn is_chatting(&self) -> bool {
        self.text().contains("Type your message") && self.question().is_none()
    }

    pub fn last_words(&self) -> String {
        let text = self.text();
        let is_news = |line: &&str| line.contains(char::is_alphabetic) && !PROMPT.is_match(line);
        let lines = text.lines().map(|line| line.trim_matches(|it| " │└■◇●".contains(it)));
        let lines: Vec<_> = lines.filter(is_news).collect();
        lines[lines.len().saturating_sub(LAST_LINES)..].join("\n")
    }

    /// A line that the screen has wrapped is whole again.
    fn text(&self) -> String {
        let screen = self.0.screen();
        let ended = |(row, text): (u16, String)| {
            // A frame that fills its row ends there.
            let goes_on = screen.row_wrapped(row) && !text.ends_with(['│', '╮', '╯']);
            if goes_on { text } else { text + "\n" }
        };
        (0..).zip(screen.rows(0, COLUMNS)).map(ended).collect()
    }

    fn question(&self) -> Option<Question> {
        let text = self.text();
        let prompt = PROMPT.captures(&text).filter(|line| !CODE.is_match(&line[0]));
        let found = prompt.or_else(|| FRAMED_QUESTION.captures_iter(&text).last())?;
        let asked = found.iter().skip(1).flatten().next()?;
        let menu: Vec<_> = CHOICE.captures_iter(text.get(found.get(0)?.end()..)?).collect();
        let highlighted = menu.iter().position(|choice| choice.get(1).is_some());
        let choices = menu.iter().filter(|_| highlighted.is_some()).map(|it| it[2].to_owned());
        Some(Question {
            text: asked.as_str().to_owned(),
            choices: choices.collect(),
            highlighted: highlighted.unwrap_or(0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn showing(text: &str) -> Screen {
        let mut screen = Screen::new();
        screen.write(&text.replace('\n', "\r\n"));
        screen
    }

    #[test]
    fn a_wrapped_link_is_whole_and_only_a_secure_one_is_offered() {
        let link = format!("https://example.com/?state={}", "a".repeat(300));
        let asks = showing(&format!("Go to \x1b[94m{link}\x1b[39m.\nhttp://localhost:1 file:///a"));
        assert_eq!(asks.asks(), SignInAsks { link: Some(link), ..SignInAsks::default() });
    }

    #[test]
    fn a_code_to_enter_elsewhere_is_no_question() {
        for line in ["Open the page and enter code: AB12-CD34\nWaiting…", "Enter code: AB12-CD34"]
        {
            let asks = showing(line).asks();
            assert_eq!((asks.code.as_deref(), asks.question), (Some("AB12-CD34"), None));
        }
    }

    #[test]
    fn a_prompt_takes_one_line_until_it_is_answered() {
        let mut screen = showing("Hello\nPaste the code > ");
        assert_eq!(screen.asks().question.as_deref(), Some("Paste the code"));
        assert_eq!(screen.keys_for("\u{feff}abc\r\n"), Ok(vec!["abc".into(), ENTER.into()]));
        assert_eq!(screen.keys_for("a\nb").map_err(|it| it.code), Err(Code::InvalidInput));
        screen.write("abc\r\nIt failed.\r\n");
        assert_eq!(screen.keys_for("abc").map_err(|it| it.code), Err(Code::WrongState));
        assert_eq!(screen.last_words(), "Hello\nIt failed.");
    }

    #[test]
    fn a_choice_is_reached_from_the_highlighted_one() {
        let screen = showing("◆  Which\n│  ○ One\n│  ● Two\n│  ○ Three\n│  https://example.com\n└");
        let SignInAsks { choices, link, .. } = screen.asks();
        assert_eq!((choices.join(" ").as_str(), link), ("One Two Three", None));
        assert_eq!(screen.keys_for("One"), Ok(vec![UP.into(), ENTER.into()]));
        assert_eq!(screen.keys_for("Two"), Ok(vec![ENTER.into()]));
        assert_eq!(screen.keys_for("Four").map_err(|it| it.code), Err(Code::InvalidInput));
    }
}
