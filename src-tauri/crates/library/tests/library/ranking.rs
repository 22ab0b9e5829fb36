//! Which hits a search gives, and in what order, by words and names alone.

use std::fs;

use city_protocol::{Code, agent::MountKind};
use serde_json::json;

use crate::{
    Desk, input,
    searching::{places, search},
};

#[test]
fn a_question_needs_not_all_of_its_words() {
    let desk = Desk::new();
    desk.put("b.md", "The tenant keeps the garden.");
    desk.put("c.md", "Keys are at the desk.\nA tenant gives ninety days of notice.");
    let text = "How much notice does the tenant have to give the landlady?";
    let found = desk.reader().search(&input(json!({ "text": text }))).unwrap();
    assert_eq!((&*found.hits[0].path, &*found.hits[0].place), ("docs/c.md", "line 2"));
    assert!(found.notes.contains(&"No text that was searched has “much”, “landlady”.".into()));
    assert!(found.notes.iter().any(|note| note.contains("model for meanings is not installed")));
}

#[test]
fn what_is_nowhere_has_no_hits() {
    let desk = Desk::new();
    desk.put("b.md", "What is owed on invoice INV-2024-0042 is due in three days.");
    for text in ["What is a xylophone?", "INV-2024-0043", "bake chocolate cake with three eggs"] {
        assert_eq!(search(&desk, text), [""; 0], "{text}");
    }
    assert_eq!(search(&desk, "what is"), ["docs/b.md:line 1"]);
}

#[test]
fn quotes_ask_for_a_phrase() {
    let desk = Desk::new();
    desk.put("b.md", "a period of notice for the garage");
    desk.put("c.md", "Notice: a long period.\nThe notice\nperiod is short.");
    for text in [r#""notice period""#, "“notice period” garage", "«Notice Period»"] {
        assert_eq!(search(&desk, text), ["docs/c.md:line 2"], "{text}");
    }
    assert_eq!(search(&desk, r#""period notice""#), [""; 0]);
    assert_eq!(search(&desk, r#"garage * (NEAR "of"#), ["docs/b.md:line 1"]);
}

#[test]
fn an_exact_number_or_name_comes_first() {
    let desk = Desk::new();
    desk.put("invoice.md", "Invoice 4712. This invoice replaces the invoice for Bergmann.");
    desk.put("bergmanns.md", "Bergmanns, Bergmanns, Bergmanns");
    desk.put("notes.md", format!("{}\nPaid 4711 to Berg.", "Nothing else happened. ".repeat(30)));
    for text in ["4711", "invoice 4711", "Berg", "invoice Berg"] {
        assert_eq!(search(&desk, text)[0], "docs/notes.md:line 2", "{text}");
    }
}

#[test]
fn the_names_of_files_and_folders_count() {
    let desk = Desk::new();
    for name in ["NORTHWIND_2021Q4", "NORTHWIND_2022Q4", "Oak Lane/2022", "AcmeTools-2022"] {
        desk.put(&format!("{name}.md"), "Summary\nSales rose.");
    }
    for (text, best) in [
        ("How were Northwind's sales in FY2022?", "NORTHWIND_2022Q4.md:line 2"),
        ("north wind sales 2021", "NORTHWIND_2021Q4.md:line 2"),
        ("sales at oak lane", "Oak Lane/2022.md:line 2"),
        ("acme", "AcmeTools-2022.md:line 1"),
    ] {
        assert_eq!(search(&desk, text)[0], format!("docs/{best}"), "{text}");
    }
}

#[test]
fn hits_from_a_small_mount_and_a_large_one_are_ranked_alike() {
    let mut desk = Desk::new();
    (0..30).for_each(|n| desk.put(&format!("{n}.md"), "The boiler is old."));
    desk.put("weak.md", "The warranty is in a drawer, under many other papers from that year.");
    fs::write(desk.root.join("one.md"), "The warranty covers the boiler.").unwrap();
    desk.mount("one", desk.root.join("one.md"), MountKind::File);
    let found = search(&desk, "boiler warranty");
    assert_eq!(found[..2], ["one/one.md:line 1", "docs/weak.md:line 1"]);
}

#[test]
fn the_parts_of_a_search_hold_every_hit_once_and_no_file_crowds_out_the_rest() {
    let desk = Desk::new();
    desk.put("b.md", "the notice period\n".repeat(50));
    desk.put("c.md", "the notice period, which is said once");
    let all = places(&desk, json!({ "text": "notice period", "limit": 200 }));
    assert_eq!(all.len(), 51);
    assert!(all[..15].contains(&"docs/c.md:line 1".to_owned()), "{all:?}");

    let part = |part: u32| json!({ "text": "notice period", "part": part });
    assert_eq!([1, 2, 3].map(|number| places(&desk, part(number))).concat(), all);
    let more = [2, 3].map(|number| desk.reader().search(&input(part(number))).unwrap().more);
    assert_eq!(more, [true, false]);
    for refused in [part(0), part(u32::MAX), json!({ "text": "?!" })] {
        assert_eq!(desk.reader().search(&input(refused)).unwrap_err().code, Code::InvalidInput);
    }
}

#[test]
fn an_excerpt_shows_the_words_that_matched() {
    let desk = Desk::new();
    let hay = "Nothing of note is said here. ".repeat(30);
    desk.put("b.md", format!("The deposit is named. {hay}Deposits are returned in May. {hay}"));
    let found = desk.reader().search(&input(json!({ "text": "when is a deposit returned" })));
    let excerpt = &found.unwrap().hits[0].excerpt;
    assert!(excerpt.contains("Deposits are returned in May.") && excerpt.len() < 260, "{excerpt}");
}
