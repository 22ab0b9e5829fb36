//! What a scripted model needs to know of a request to play a whole city.

use city_tests::model::Request;
use regex::Regex;

/// The slug of the agent whose runtime sent the request.
pub fn speaker<'a>(request: &Request, members: &[&'a str]) -> &'a str {
    let introduced = |slug: &&str| request.mentions(&format!("(`{slug}`), an agent in"));
    members.iter().copied().find(introduced).unwrap_or_else(|| {
        assert!(request.mentions("You are the chair of"), "The model was not told who it is.");
        "seat"
    })
}

/// The committee step that the turn's prompt asks for.
pub fn step(request: &Request) -> Option<&str> {
    let line = Regex::new(r"(?m)^Committee \S+, round \d+\. Your step: (\w+)\.$").ok()?;
    Some(line.captures(&request.prompt)?.get(1)?.as_str())
}
