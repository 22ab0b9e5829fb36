use super::*;

fn at(second: i64) -> Time {
    jiff::Timestamp::from_second(second).unwrap().into()
}

fn who(name: &str) -> Actor {
    Actor::Agent(name.parse().unwrap())
}

fn spots(paths: &[&str]) -> Vec<Spot> {
    let spot = |path: String| Spot { place: format!("/repo/{path}"), path };
    paths.iter().map(|path| spot(tidy(path).unwrap())).collect()
}

impl Reservations {
    fn take(&mut self, event: Result<Event>) -> Result<()> {
        self.apply(&Record { seq: 1, at: at(0), actor: Actor::Core, event: &event? });
        Ok(())
    }

    /// For a minute.
    fn ask(&mut self, name: &str, paths: &[&str], now: i64) -> Result<()> {
        let hold = Hold {
            agent: who(name),
            spots: spots(paths),
            note: String::new(),
            task_id: None,
            reserved_at: at(now),
            expires_at: Some(at(now + 60)),
        };
        self.take(self.reserve(hold, at(now)))
    }

    fn free(&mut self, name: &str, paths: &[&str]) -> Result<()> {
        self.take(self.release(&who(name), &spots(paths), at(0)))
    }

    fn held(&self) -> Vec<String> {
        self.holds().iter().flat_map(|hold| paths(&hold.spots)).collect()
    }
}

#[test]
fn no_other_spelling_of_a_held_folder_is_granted() {
    let mut all = Reservations::default();
    all.ask("ana", &["src/auth"], 0).unwrap();
    let spellings =
        ["src/x/../auth/a.rs", r"src\auth", "src/**", " ./src//auth/ ", "src", ".", "*.rs"];
    for path in spellings {
        let refusal = all.ask("bo", &["docs", path], 0).unwrap_err();
        assert!(refusal.message.contains("ana holds `src/auth`"), "{path}: {refusal}");
    }
    assert_eq!(all.held(), ["src/auth"]);
}

#[test]
fn a_clash_says_how_long_it_lasts() {
    let mut all = Reservations::default();
    all.ask("ana", &["src"], 0).unwrap();
    let refusal = all.ask("bo", &["src"], 0).unwrap_err();
    assert!(refusal.message.ends_with("`src` for another minute."), "{refusal}");
    for (seconds, left) in [(61, "2 minutes"), (86_399, "24 hours"), (259_200, "3 days")] {
        assert_eq!(time_left(at(0), at(seconds)), format!(" for another {left}"));
    }
}

#[test]
fn names_that_only_look_alike_do_not_clash() {
    let mut all = Reservations::default();
    all.ask("ana", &[".env", "src/auth"], 0).unwrap();
    all.ask("bo", &["env", "src/authors"], 0).unwrap();
    assert_eq!(all.held(), [".env", "src/auth", "env", "src/authors"]);
}

#[test]
fn releasing_one_file_never_frees_its_folder_or_anothers_path() {
    let mut all = Reservations::default();
    all.ask("ana", &["src/auth", "docs/a.md", "docs/b.md", "notes.md"], 0).unwrap();
    assert_eq!(all.free("ana", &["src/auth/a.rs"]).unwrap_err().code, Code::WrongState);
    all.free("bo", &["src"]).unwrap();
    all.free("ana", &["docs"]).unwrap();
    assert_eq!(all.held(), ["src/auth", "notes.md"]);
    all.free("ana", &[]).unwrap();
    assert!(all.holds().is_empty());
}

#[test]
fn a_reservation_expires_unless_it_is_renewed() {
    let mut all = Reservations::default();
    all.ask("ana", &["a", "b"], 0).unwrap();
    all.ask("ana", &["b"], 30).unwrap();
    assert!(all.ask("bo", &["a"], 59).is_err());
    all.ask("bo", &["a"], 60).unwrap();
    assert!(all.ask("bo", &["b"], 60).is_err());
}

#[test]
fn paths_that_climb_out_or_are_too_long_or_too_many_are_refused() {
    for path in ["../x", "a/../../x", "a\nb", &"a".repeat(2000)] {
        assert_eq!(tidy(path).unwrap_err().code, Code::InvalidInput);
    }
    let many: Vec<_> = (0..=MAX_PATHS).map(|n| n.to_string()).collect();
    let many: Vec<_> = many.iter().map(String::as_str).collect();
    assert_eq!(Reservations::default().ask("ana", &many, 0).unwrap_err().code, Code::TooLarge);
}

#[test]
fn any_path_is_refused_or_comes_to_one_plain_spelling() {
    let bits = ["/", "\\", ".", "..", "*", "?", "a", "é中", "C:", "\0"];
    for mut lots in (0..500).map(fastrand::Rng::with_seed) {
        let path: String = (0..lots.usize(..10)).map(|_| bits[lots.usize(..bits.len())]).collect();
        let Ok(plain) = tidy(&path) else { continue };
        assert!(!plain.split('/').any(|part| part == ".." || part.contains(['*', '\\'])), "{path}");
        assert_eq!(tidy(&plain).unwrap(), plain);
    }
}
