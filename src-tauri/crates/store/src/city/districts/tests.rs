use super::*;

const UNITS: &str = "units:
  - id: web   ; name: \"Shop; #1\" ; color: 3FB8A0 ; order: 2
    note: \"Customers; all of them\"
  - id: back  ; name: 研究 ; color: '#8b5cf6' ; order: 1
special:
  - id: lab
  - id: none ; name: No unit
";

fn parse<T>(text: &str, read: impl FnOnce(&str, &mut Source) -> T) -> (T, Vec<u32>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    std::fs::write(&path, text).unwrap();
    let mut faults = Vec::new();
    let parsed = Source::read(&path, &mut faults, read).unwrap();
    (parsed, faults.iter().map(|fault| fault.line.unwrap()).collect())
}

#[test]
fn units_read_the_same_however_they_were_saved() {
    let (clean, faults) = parse(UNITS, units);
    let read: Vec<_> = clean.iter().map(|it| [&it.id, &it.name, &it.colour]).collect();
    assert_eq!(
        read,
        [["back", "研究", "#8b5cf6"], ["web", "Shop; #1", "#3fb8a0"], ["lab", "lab", "#c8b48a"]]
    );
    assert!(faults.is_empty());
    for saved in [
        format!("{}{UNITS}", flat::BOM),
        format!("---\n# Ours\n\n{}", UNITS.trim_end()),
        UNITS.replace('\n', "  \r\n"),
        UNITS.replace("\n    ", "\n\t\t").replace("\n  ", "\n\t"),
        UNITS.replace("\n  ", "\n"),
        UNITS.replace(" ; ", "\n    "),
        UNITS.replace("order: 2", "order: 2 # after research"),
    ] {
        assert_eq!(parse(&saved, units), (clean.clone(), vec![]), "{saved}");
    }
}

#[test]
fn a_bad_unit_is_reported_by_line_and_the_rest_stands() {
    let text = "units:\n  - id: a ; color: red\n  - name: B\n  - id: A\nwhat\n  - id: c ; order: x";
    let (read, faults) = parse(text, units);
    assert_eq!(read.iter().map(|it| &it.id).collect::<Vec<_>>(), ["a", "c"]);
    assert_eq!(faults, [2, 3, 4, 5, 6]);
    assert_eq!(parse(&"nonsense\n".repeat(500), units).1.len(), MAX_FAULTS_A_FILE);
}

#[test]
fn parcels_name_their_holder_and_district() {
    let (districts, _) = parse(UNITS, units);
    let text = "repos:
  - unidad: web
  Front Desk:
    - ruta: \"src/**\" ; unidad: web
    - ruta: \"\" ; unidad: 研究
  \"R&D: Two\": # new
    - unidad: gone
    - unit: web
    - ruta: \"\"
lab: [toy, 'kit']";
    let (read, faults) = parse(text, |text, source| parcels(text, &districts, source));
    assert_eq!(
        read.iter().map(|it| (it.holder.as_str(), it.partial, it.district)).collect::<Vec<_>>(),
        [
            ("Front Desk", true, Some(1)),
            ("Front Desk", false, Some(0)),
            ("R&D: Two", false, None),
            ("toy", false, Some(2)),
            ("kit", false, Some(2)),
        ]
    );
    assert_eq!(faults, [2, 7, 8]);
}

#[test]
fn a_bad_road_closes_no_other_gate() {
    let text = r#"{ "roads": [
        { "id": "a", "address": "acme/legal", "name": " Legal \n desk" },
        { "id": "b", "address": "nowhere" },
        { "id": "c", "address": "acme/legal" },
        { "id": "d", "address": "acme/shop" } ] }"#;
    let (read, faults) = parse(text, roads::read);
    assert_eq!(read.iter().map(|it| &it.name).collect::<Vec<_>>(), ["Legal desk", "shop"]);
    assert_eq!(faults, [3]);
    assert_eq!(parse("{\n\"roads\": [,]}", roads::read), (vec![], vec![2]));
}

#[test]
fn a_goal_has_a_title_in_any_form() {
    for goals in ["### O1 — Ship v2 - soon\n- **What**: x", "Ship v2 - soon", "- Ship v2 - soon"]
    {
        assert_eq!(title(goals).as_deref(), Some("Ship v2 - soon"));
    }
    assert_eq!(title(""), None);
}
