//! Lists of lessons and of guardrails, newest first.

use std::cmp::Reverse;

use city_protocol::{
    lesson::{Guardrail, Lesson, ListLessons},
    routing::Tags,
};

use super::vouched;
use crate::city::features::prelude::*;

pub fn lessons(city: &CityView, input: &ListLessons) -> Result<Vec<Lesson>> {
    let all = city.recorded()?.lessons.lessons();
    let mut found: Vec<_> = all
        .filter(|it| is_wanted(input, it.id.as_str(), it.retired, &[&it.title, &it.text], &it.tags))
        .collect();
    found.sort_by_cached_key(|it| Reverse(it.filed_at));
    Ok(page(found, input.skip, input.limit).cloned().collect())
}

pub fn guardrails(city: &CityView, input: &ListLessons) -> Result<Vec<Guardrail>> {
    let all = city.recorded()?.lessons.guardrails();
    let mut found: Vec<_> = all
        .filter(|it| is_wanted(input, it.id.as_str(), it.retired, &[&it.text], &it.tags))
        .collect();
    found.sort_by_cached_key(|it| Reverse(it.filed_at));
    Ok(page(found, input.skip, input.limit).map(|it| vouched(city, it)).collect())
}

fn is_wanted(input: &ListLessons, id: &str, retired: bool, texts: &[&str], tags: &Tags) -> bool {
    let has_all = |words: &str| {
        let all = texts.iter().copied().chain(tags.iter().map(|tag| &**tag));
        let all = all.collect::<Vec<_>>().join(" ").to_lowercase();
        words.to_lowercase().split_whitespace().all(|word| all.contains(word))
    };
    input.id.as_deref().is_none_or(|wanted| wanted == id)
        && input.retired.is_none_or(|wanted| wanted == retired)
        && input.words.as_deref().is_none_or(has_all)
}
