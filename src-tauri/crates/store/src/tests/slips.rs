//! Settings as people mistype and save them. Each is read rightly, or has its line named.

use city_protocol::{agent::Access, permission::Approvals, usage::Budget};

use super::*;

/// The first line that a test adds to a new `city.yml`.
const ADDED: u32 = 9;

fn with_settings(s: &mut Scratch, clean: &str, lines: &str) {
    fs::write(s.path("city.yml"), format!("{clean}{lines}\n")).unwrap();
    s.files.reload();
}

#[test]
fn a_limit_that_can_mean_one_thing_is_read() {
    let mut s = Scratch::new();
    let clean = s.text("city.yml");
    for line in [
        "budget_cost = 2.5",
        "budget_cost=2.5",
        "budget-cost: 2.5",
        "budget cost: 2.5",
        "budgetCost: 2.5",
        "budget.cost: 2.5",
        "  budget_cost: 2.5",
        "\t\u{a0}budget_cost :2.5",
        "\"budget_cost\": \"2.5\" # a day",
        "budget_cost：2.5",
        "budget_cost: 2,50",
        "budget_cost: 2.50 USD",
        "budget_cost: US$ 2,5",
        "budget_cost: 2.50$",
        "budget_cost: 2.5\nbudget-cost: $2.50",
        "budget_cost: 2.5\ncost_center: 4711\nx-budget: 9\nbudget_owner: Ana\nmine:\n  - a\n  name: b",
    ] {
        with_settings(&mut s, &clean, line);
        assert_eq!(s.files.budget(), Budget { cost: Some(2.5), ..Budget::default() }, "{line}");
        assert_eq!((s.files.faults(), &*s.files.city().name), (vec![], "Product"), "{line}");
    }
}

#[test]
fn any_other_attempt_at_a_limit_is_named() {
    let mut s = Scratch::new();
    let clean = s.text("city.yml");
    for line in [
        "budget_cots: 5",
        "bugdet_cost: five",
        "budget_costs: 5",
        "budget: 5",
        "budget:\n  cost: 5",
        "cost: 5",
        "max_cost: 5",
        "maxTurns: 5",
        "daily_budget: $5",
        "budget_cost 5",
        "budget cost 5",
        "budget_cost; 5",
        "- budget_cost: 5",
        "{budget_cost: 5}",
        "budget_cost:\n  5",
        "budget_cost: €5",
        "budget_cost: 1,500",
        "budget_cost: 0",
        "budget_turns: 1.000",
        "budget_tokens: 5M",
        "colour: #aa3366 budget_cost: 5",
    ] {
        with_settings(&mut s, &clean, line);
        assert_eq!(s.files.budget_faults().next().map(|it| it.line), Some(Some(ADDED)), "{line}");
    }

    with_settings(&mut s, &clean, "budget_cost: none\nbudget-cost: 5\nbudget_cost: 6");
    assert_eq!(s.files.faults()[0].line, Some(ADDED + 1));
    s.files.set_budget(&input(json!({ "cost": 3 }))).unwrap();
    assert_eq!(s.text("city.yml"), format!("{clean}budget_cost: 3\n"));

    for line in ["color: #aa3366", "name: Another", "<<<<<<< HEAD"] {
        with_settings(&mut s, &clean, line);
        assert_eq!((s.files.faults()[0].line, s.files.budget_faults().count()), (Some(ADDED), 0));
    }
}

#[test]
fn a_protection_that_is_mistyped_on_the_card_is_named_and_given() {
    let mut s = Scratch::with_writer();
    s.folder("docs");
    s.edit("ada.md", "kind.writer:", "mounts.writer: [~/docs]\nHERE\nkind.writer:");
    let card = s.text("ada.md");
    let here = card.lines().position(|line| line == "HERE").unwrap() as u32 + 1;
    let mut read = |text: String| {
        fs::write(s.path("ada.md"), text).unwrap();
        s.files.reload();
        (s.files.agents()[0].clone(), s.files.faults().iter().map(|it| it.line).collect::<Vec<_>>())
    };
    let asks: fn(&Agent) -> bool = |it| it.approvals == Some(Approvals::Ask);
    let reads: fn(&Agent) -> bool = |it| it.mounts[0].access == Access::Read;
    for (lines, holds, at) in [
        ("approvals.writer = ask", asks, None),
        ("approvals.writer: \"ask\" # for now", asks, None),
        ("  approvals.writer: ask", asks, None),
        ("aprovals.writer: ask", asks, Some(0)),
        ("approvals.writter: ask", asks, Some(0)),
        ("approvals_writer: ask", asks, Some(0)),
        ("writer.approvals: ask", asks, Some(0)),
        ("approvals: ask", asks, Some(0)),
        ("approvals.writer ask", asks, Some(0)),
        ("approvals.writer:\n  - ask", asks, Some(0)),
        ("approvals.writer: free\napprovals.writer: ask", asks, Some(1)),
        ("mount.writer.docs = read ~/docs", reads, None),
        ("mount.writer.a: write ~/docs\nmount.writer.b: read ~/docs", reads, None),
        ("mont.writer.docs: read ~/docs", reads, Some(0)),
        ("mounts.writer.docs: read ~/docs", reads, Some(0)),
        ("mount.writer: read ~/docs", reads, Some(0)),
        ("mount.witer.docs: read ~/docs", reads, Some(0)),
        ("mount.writer.docs: read ~/dcos", reads, Some(0)),
        ("mount.writer.docs: read ~/docs # only", reads, Some(0)),
        ("mount.writer.docs: write ~/docs\nmount.writer.docs: read ~/docs", reads, Some(1)),
        ("cage.writer: off\ncage.writer: on", |it| it.caged, Some(1)),
        ("modle.writer: small", |it| it.model.is_none(), Some(0)),
        ("budget_cost: 5", |it| it.caged, Some(0)),
        (
            "amount: 5\nrole.gone: dev\nmounts.gone: [~/x]\nui.seat: tui",
            |it| it.approvals.is_none(),
            None,
        ),
    ] {
        let (writer, faults) = read(card.replace("HERE", lines));
        assert!(holds(&writer), "{lines}");
        assert_eq!(faults, Vec::from_iter(at.map(|at| Some(here + at))), "{lines}");
    }
    let (writer, faults) = read(card.replace("HERE", "") + "approvals.writer: ask\n");
    assert_eq!((asks(&writer), faults), (true, vec![Some(card.lines().count() as u32 + 1)]));
}

#[test]
fn any_line_end_and_any_marked_encoding_reads_the_same() {
    let mut s = Scratch::with_writer();
    s.files.set_budget(&input(json!({ "cost": 2 }))).unwrap();
    s.files.rename(&"Café 研究".parse().unwrap()).unwrap();
    let reading = |it: &CityFiles| json!([it.city(), it.budget(), it.agents(), it.faults()]);
    let (names, clean) = (["city.yml", "ada.md"], reading(&s.files));
    let texts = names.map(|name| s.text(name));
    let habits: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\r\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for habit in habits {
        names.iter().zip(&texts).for_each(|(name, it)| fs::write(s.path(name), habit(it)).unwrap());
        assert_eq!(reading(&s.reopened()), clean);
        s.files.set_budget(&input(json!({ "cost": 2 }))).unwrap();
        assert_eq!(reading(&s.reopened()), clean);
    }
    let unmarked: Vec<_> = "id: city_1\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(s.path("city.yml"), unmarked).unwrap();
    assert!(refused(s.home.find("product"), Code::Damaged).message.contains("line 1"));
}

#[test]
fn a_value_of_one_word_may_have_a_comment() {
    let s = Scratch::new();
    let commented =
        s.text("city.yml").replace('\n', " # mine\n").replace("Product # mine", "Product");
    fs::write(s.path("city.yml"), commented).unwrap();
    let files = s.reopened();
    assert_eq!((files.city(), files.faults()), (s.files.city(), vec![]));
}

#[test]
fn a_city_that_loses_its_id_format_or_owner_does_not_become_another() {
    let s = Scratch::new();
    let (clean, id) = (s.text("city.yml"), s.files.city().id.to_string());
    let line = format!("id: {id}");
    for (text, wanted) in [
        (clean.replace(&line, ""), &*line),
        (clean.replace(&id, "city_other"), &line),
        (clean.replace("id:", "idd:"), &line),
        ("name: Product\n".to_owned(), &line),
        (clean.replace("format: 1", ""), "format: 1"),
        (clean.replace("owner: ada", "owner: aad"), "owner: ada"),
    ] {
        fs::write(s.path("city.yml"), text).unwrap();
        assert!(refused(s.home.find("product"), Code::Damaged).message.contains(wanted));
        assert_eq!(s.home.cities().0, []);
    }
}

#[test]
fn an_emptied_or_missing_city_yml_has_its_last_good_text_and_can_be_put_back() {
    let mut s = Scratch::new();
    drop(s.files.open_database(false).unwrap());
    s.files.set_budget(&input(json!({ "cost": 2 }))).unwrap();
    let (clean, path) = (s.text("city.yml"), s.path("city.yml"));
    for lose in [|it: &Path| fs::write(it, "\n"), |it: &Path| fs::remove_file(it)] {
        lose(&path).unwrap();
        let mut files = s.reopened();
        assert_eq!((files.city(), files.budget().cost), (s.files.city(), Some(2.0)));
        assert_eq!(files.faults(), [files.lost_settings().unwrap()]);
        files.put_back_settings().unwrap();
        assert_eq!((s.text("city.yml"), files.faults()), (clean.clone(), vec![]));
    }
}

#[test]
fn another_city_may_take_the_folder_of_one_that_was_archived_or_renamed() {
    let s = Scratch::new();
    let (folder, clean) = (s.files.city().path.clone(), s.text("city.yml"));
    fs::rename(&folder, folder.with_file_name("former")).unwrap();
    fs::create_dir(&folder).unwrap();
    fs::write(s.path("city.yml"), clean.replace(s.files.city().id.as_str(), "city_new")).unwrap();
    assert_eq!(s.home.cities().0.len(), 2);
}
