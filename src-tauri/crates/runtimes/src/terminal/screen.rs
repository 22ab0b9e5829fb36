//! What a program writes to its terminal, and what that shows of the program.

use std::{
    future,
    io::{self, Read},
    sync::LazyLock,
    thread,
    time::Duration,
};

use regex::bytes::Regex;
use tokio::{
    sync::{mpsc, watch},
    time::timeout,
};

use super::paste::Pasting;
use crate::failure;

/// A program that has written nothing by now may be one that never greets.
const GREETING_LIMIT: Duration = Duration::from_secs(5);
const QUIET: Duration = Duration::from_millis(700);
/// Some screens never stop moving.
const SETTLE_LIMIT: Duration = Duration::from_secs(10);
const DRAIN_LIMIT: Duration = Duration::from_secs(1);
const RECENT_BYTES: usize = 1_000;
const WHERE_IS_THE_CURSOR: &str = "\x1b[6n";
const AT_THE_TOP: &str = "\x1b[1;1R";

/// `None` until the program has written something.
#[derive(Clone)]
pub struct Screen(watch::Receiver<Option<Decoder>>);

impl Screen {
    /// Passes the program's output on. It is still read when nobody listens any longer.
    ///
    /// A terminal of Windows first asks where the cursor is, and shows nothing until it is told on
    /// `asker`. The question is not passed on, or a screen that is watching would answer it again.
    pub fn follow(
        mut program: impl Read + Send + 'static,
        output: mpsc::Sender<String>,
        mut asker: Option<mpsc::WeakSender<String>>,
    ) -> io::Result<Self> {
        let (seen, screen) = watch::channel(None);
        thread::Builder::new().spawn(move || {
            let (mut decoder, mut chunk) = (Decoder::default(), [0; 16 << 10]);
            while let Ok(count @ 1..) = program.read(&mut chunk) {
                let mut text = decoder.decode(&chunk[..count]);
                if let Some(keys) = asker.take_if(|_| text.contains(WHERE_IS_THE_CURSOR)) {
                    text = text.replacen(WHERE_IS_THE_CURSOR, "", 1);
                    keys.upgrade().map(|keys| keys.try_send(AT_THE_TOP.to_owned()));
                }
                seen.send_replace(Some(decoder.clone()));
                if !text.is_empty() {
                    let _ = output.blocking_send(text);
                }
            }
        })?;
        Ok(Self(screen))
    }

    /// Waits until the program has drawn itself and gone quiet. Programs throw away what is typed
    /// while they start.
    pub async fn settled(&mut self) {
        let _ = timeout(GREETING_LIMIT, self.0.wait_for(Option::is_some)).await;
        let quiet = async { while timeout(QUIET, self.changed()).await.is_ok() {} };
        let _ = timeout(SETTLE_LIMIT, quiet).await;
    }

    pub async fn changed(&mut self) {
        if self.0.changed().await.is_err() {
            future::pending().await
        }
    }

    pub fn pasting(&self) -> Pasting {
        self.0.borrow().as_ref().map(|seen| seen.pasting).unwrap_or_default()
    }

    /// The last of what a program that has gone wrote, as plain text.
    pub async fn last_words(mut self) -> String {
        let _ = timeout(DRAIN_LIMIT, self.0.wait_for(|_| false)).await;
        let recent = self.0.borrow().clone().unwrap_or_default().recent;
        failure::plain(&recent)
    }
}

/// A read may end anywhere: inside a character, or inside an escape sequence.
#[derive(Clone, Default)]
struct Decoder {
    unfinished: Vec<u8>,
    recent: Vec<u8>,
    pasting: Pasting,
}

impl Decoder {
    fn decode(&mut self, bytes: &[u8]) -> String {
        self.note_pasting(bytes);
        let mut whole = std::mem::take(&mut self.unfinished);
        whole.extend(bytes);
        let tail = whole.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        if str::from_utf8(tail).is_err_and(|fault| fault.error_len().is_none()) {
            self.unfinished = whole.split_off(whole.len() - tail.len());
        }
        String::from_utf8_lossy(&whole).into_owned()
    }

    fn note_pasting(&mut self, bytes: &[u8]) {
        static SWITCH: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\x1b\[\?([0-9]+;)*2004(;[0-9]+)*[hl]").expect("the pattern is valid")
        });
        self.recent.extend(bytes);
        if let Some(switch) = SWITCH.find_iter(&self.recent).last() {
            let on = switch.as_bytes().ends_with(b"h");
            self.pasting = if on { Pasting::Bracketed } else { Pasting::Plain };
        }
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_BYTES));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cut_splits_a_character_or_hides_a_switch() {
        let written = "é市🏛\x1b[?2004l\x1b[?1049;2004h🏛".as_bytes();
        for size in 1..=written.len() {
            let mut decoder = Decoder::default();
            let text: String = written.chunks(size).map(|piece| decoder.decode(piece)).collect();
            assert_eq!((text.as_bytes(), decoder.pasting), (written, Pasting::Bracketed));
            decoder.decode(b"\x1b[?2004l");
            assert_eq!(decoder.pasting, Pasting::Plain);
        }
    }

    #[tokio::test]
    async fn the_first_question_about_the_cursor_is_answered_and_not_shown() {
        let ((keys, mut pressed), (output, mut shown)) = (mpsc::channel(4), mpsc::channel(4));
        Screen::follow(&b"\x1b[6nHello\x1b[6n"[..], output, Some(keys.downgrade())).unwrap();
        assert_eq!(shown.recv().await.unwrap(), "Hello\x1b[6n");
        assert_eq!(pressed.recv().await.unwrap(), AT_THE_TOP);
    }

    #[test]
    fn bytes_that_are_no_text_hold_nothing_up() {
        assert_eq!(Decoder::default().decode(b"a\xe5b\xff"), "a\u{fffd}b\u{fffd}");
    }
}
