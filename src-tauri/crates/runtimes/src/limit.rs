//! When a rate limit ends a turn. The core does the waiting, where the owner can see it.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use crate::TurnEnd;

/// A runtime may sit out a limit as short as this by itself.
const BRIEF: Duration = Duration::from_secs(10);
const ATTEMPTS: u64 = 3;

pub const UNSTATED: TurnEnd = TurnEnd::Limited { until: None };

pub fn after(seconds: f64) -> TurnEnd {
    let wait = Duration::try_from_secs_f64(seconds).ok();
    let until = wait.and_then(|wait| Timestamp::now().checked_add(wait).ok());
    TurnEnd::Limited { until: until.map(Into::into) }
}

pub fn at(unix_seconds: i64) -> TurnEnd {
    TurnEnd::Limited { until: Timestamp::from_second(unix_seconds).ok().map(Into::into) }
}

/// A reset that an error's words give, as in "Please try again in 1m3s."
pub fn stated_in(words: &str) -> TurnEnd {
    let words = words.to_lowercase();
    let leads = ["retry after ", "retry in ", "try again in ", "reset after "];
    let wait = leads.iter().find_map(|lead| {
        let wait = words.split_once(lead)?.1.split_whitespace().next()?;
        wait.trim_end_matches(|it: char| !it.is_alphanumeric()).parse::<SignedDuration>().ok()
    });
    wait.map_or(UNSTATED, |wait| after(wait.as_secs_f64()))
}

/// How the turn ends, if a runtime that means to retry in `seconds` is to be stopped instead.
pub fn on_retry(attempt: u64, seconds: f64) -> Option<TurnEnd> {
    if seconds > BRIEF.as_secs_f64() {
        Some(after(seconds))
    } else {
        (attempt >= ATTEMPTS).then_some(UNSTATED)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_few_brief_retries_are_left_to_the_runtime() {
        assert_eq!(on_retry(1, 2.0), None);
        assert_eq!(on_retry(3, 2.0), Some(UNSTATED));
        assert!(matches!(on_retry(1, 63.0), Some(TurnEnd::Limited { until: Some(_) })));
    }

    #[test]
    fn a_reset_is_found_in_words() {
        for words in
            ["Suggested retry after 63s.", "It will reset after 5h3m2s.", "Try again in 1.5s"]
        {
            assert_ne!(stated_in(words), UNSTATED, "{words}");
        }
        assert_eq!(stated_in("Try again in a while."), UNSTATED);
    }

    #[test]
    fn a_reset_that_is_no_time_is_unstated() {
        assert_eq!([after(-1.0), after(f64::NAN), after(1e300), at(i64::MAX)], [UNSTATED; 4]);
    }
}
