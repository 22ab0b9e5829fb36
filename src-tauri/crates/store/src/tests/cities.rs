use crate::{catalogue, owner_slug};
use city_protocol::{CityId, agent::Runtime};

use super::*;

#[test]
fn the_catalogue_holds_every_template() {
    let catalogue = catalogue();
    let domains: Vec<_> = catalogue.domains.iter().map(|domain| domain.id.as_str()).collect();
    let expected = "software healthcare legal finance marketing sales research operations custom";
    assert_eq!(domains.join(" "), expected);
    assert_eq!(catalogue.roles.len(), 45);
    assert_eq!(catalogue.roles[44].id.as_str(), "blank");
    for id in catalogue.domains.iter().flat_map(|domain| &domain.roles) {
        assert!(catalogue.roles.iter().any(|role| role.id == *id), "{id}");
    }
}

#[test]
fn an_owner_slug_follows_the_format() {
    for (text, slug) in [("Ada.L", "ada-l"), ("José", "jos"), ("研", "me"), (".state", "state-2")]
    {
        assert_eq!(owner_slug(text).as_str(), slug);
    }
}

#[test]
fn a_new_city_has_every_file_and_the_owner_in_the_chair() {
    let s = Scratch::new();
    let city = s.files.city();
    let expected = "AGENTS.md ada.md agents city.yml deliberations domains parcels.yml roads.json \
                    roles units.yml";
    assert_eq!(names_in(&city.path).join(" "), expected);
    assert_eq!(names_in(city.path.parent().unwrap()), [".current", "product"]);
    assert_eq!(names_in(&s.path("roles")).len(), 9);
    assert_eq!((city.address.as_str(), city.writable, city.demo), ("ada/product", true, false));
    assert!(s.text("city.yml").ends_with("layout: personal-v2\ndomain: software\nformat: 1\n"));
    assert!(s.text("units.yml").contains("  - id: ai ; name: AI ; color: 8b5cf6 ; order: 4\n"));

    let seat = s.files.seat();
    assert_eq!((seat.role.as_str(), &seat.runtime), ("cpto", &Runtime::External));
    assert_eq!(s.files.faults(), []);
    assert_eq!(s.home.selected().unwrap(), *city);
}

#[test]
fn a_refused_city_leaves_nothing_behind() {
    let s = Scratch::new();
    refused(s.create("PRODUCT"), Code::Conflict);
    refused(s.create("two\nlines"), Code::InvalidInput);
    refused(s.create(&"研".repeat(81)), Code::InvalidInput);
    let unknown = s.home.create(&input(json!({ "name": "X", "domain": "magic" })));
    assert!(refused(unknown, Code::InvalidInput).hint.contains("healthcare"));
    assert_eq!(names_in(&s.path("..")), [".current", "product"]);
}

#[test]
fn a_city_is_found_by_any_of_its_names() {
    let s = Scratch::new();
    let city = s.create("\"Été\": R&D, #1").unwrap();
    assert_eq!(city.slug.as_str(), "ete-r-d-1");
    let path = city.path.to_str().unwrap();
    for query in ["\"ÉTÉ\": r&d, #1", "ETE-r-d-1", city.id.as_str(), &city.address, path] {
        assert_eq!(s.home.find(query).unwrap(), city);
    }
    assert!(refused(s.home.find("other"), Code::NotFound).hint.contains("Product (product)"));
    refused(s.home.find(s.folder("docs").to_str().unwrap()), Code::NotFound);
    assert_eq!(s.home.selected().unwrap().name, "Product");
    s.home.select(&city).unwrap();
    assert_eq!(s.home.selected().unwrap(), city);
}

#[test]
fn a_rename_keeps_the_address() {
    let mut s = Scratch::new();
    s.create("Legal").unwrap();
    refused(s.files.rename(&"legal".parse().unwrap()), Code::Conflict);
    let renamed = s.files.rename(&"研究".parse().unwrap()).unwrap();
    assert_eq!((renamed.name.as_str(), renamed.address.as_str()), ("研究", "ada/product"));

    let second = s.create("Product").unwrap();
    assert_eq!(second.slug.as_str(), "product-2");
    assert_eq!(s.home.find("product").unwrap(), renamed);
    assert_eq!(s.home.find("Product").unwrap(), second);
    refused(s.home.find("PRODUCT"), Code::Conflict);
}

#[test]
fn a_broken_or_copied_city_hides_no_other() {
    let s = Scratch::new();
    let broken = s.create("Broken").unwrap();
    s.home.select(&broken).unwrap();
    fs::write(broken.path.join("city.yml"), b"id: city_1\nname: caf\xe9\n").unwrap();
    let copy = s.path("../a copy");
    fs::create_dir(&copy).unwrap();
    fs::copy(s.path("city.yml"), copy.join("city.yml")).unwrap();

    let (cities, faults) = s.home.cities();
    assert_eq!(cities, [s.files.city().clone()]);
    assert_eq!(faults.len(), 2);
    assert_eq!((&faults[0].path, faults[0].line), (&broken.path.join("city.yml"), Some(2)));
    refused(s.home.find("broken"), Code::Damaged);
    refused(s.home.find(copy.to_str().unwrap()), Code::Damaged);
    refused(s.home.selected(), Code::Damaged);
}

#[test]
fn an_archived_city_comes_back_whole() {
    let mut s = Scratch::new();
    s.add("Writer");
    let docs = s.folder("docs");
    s.mount(&docs, None, None).unwrap();
    let city = s.files.city().clone();

    let archived = s.home.archive(&city).unwrap();
    assert!(archived.path.starts_with(s.user.join(".agents-city/ada/.backups")));
    assert_eq!(s.home.archived(), [archived]);
    refused(s.home.selected(), Code::NotFound);
    refused(s.files.add_agent(&input(json!({ "name": "Late" }))), Code::Damaged);
    refused(s.files.workspace(&"writer".parse().unwrap()), Code::Io);
    assert!(!city.path.exists());

    assert_eq!(s.home.restore("product").unwrap(), city);
    assert_eq!(s.reopened().agents(), s.files.agents());
    assert_alive(&docs);
}

#[test]
fn a_restore_overwrites_no_city() {
    let s = Scratch::new();
    s.home.archive(s.files.city()).unwrap();
    let second = s.create("Product").unwrap();
    refused(s.home.restore("Product"), Code::Conflict);
    s.home.open(&second.path).unwrap().rename(&"Newer".parse().unwrap()).unwrap();
    let restored = s.home.restore("Product").unwrap();
    assert_eq!((&restored.id, restored.slug.as_str()), (&s.files.city().id, "product-2"));
    assert_eq!(s.home.find("product").unwrap().id, second.id);
}

#[test]
fn a_city_elsewhere_is_found_only_by_its_path() {
    let s = Scratch::new();
    let create =
        |path: &Path| s.home.create_at(path, CityId::demo(7), &input(json!({ "name": "Demo" })));
    let docs = s.folder("docs");
    refused(create(&docs), Code::Conflict);
    assert_alive(&docs);

    let demo = create(&s.user.join("demo")).unwrap();
    assert!(!demo.demo, "an id does not make a demo");
    assert_eq!(s.home.find("~/demo").unwrap(), demo);
    assert_eq!(s.home.cities().0.len(), 1);
    refused(s.home.archive(&demo), Code::InvalidInput);
}

#[test]
fn an_older_city_is_read_and_not_touched_until_it_is_adopted() {
    let s = Scratch::new();
    let path = s.path("../old");
    fs::create_dir(&path).unwrap();
    fs::write(path.join("city.yml"), "name: 'Old town'\nkind: blank\n").unwrap();
    let card =
        "---\nagents: []\nrepos: [api, web@main]\nrole.api: dev\n---\n## Current goal\nShip\n";
    fs::write(path.join("ada.md"), card).unwrap();

    let city = s.home.find("old town").unwrap();
    assert!(city.id.as_str().starts_with("legacy_") && !city.writable);
    assert_eq!(city.domain.as_str(), "custom");
    let mut files = s.home.open(&path).unwrap();
    assert_eq!(slugs(&files), ["api", "web-main"]);
    assert_eq!(files.guidance(files.seat()).goal, "Ship");

    refused(files.add_agent(&input(json!({ "name": "New" }))), Code::ReadOnly);
    refused(files.rename(&"New".parse().unwrap()), Code::ReadOnly);
    refused(files.remove_agent("api"), Code::ReadOnly);
    refused(files.workspace(&"api".parse().unwrap()), Code::ReadOnly);
    refused(s.home.archive(&city), Code::ReadOnly);
    assert_eq!(names_in(&path), ["ada.md", "city.yml"]);
    assert_eq!(fs::read_to_string(path.join("ada.md")).unwrap(), card);

    files.adopt(None).unwrap();
    files.remove_agent("api").unwrap();
    assert_eq!((&files.city().id, slugs(&files)), (&city.id, vec!["web-main"]));
}

#[test]
fn a_later_format_is_noticed_before_a_write() {
    let mut s = Scratch::new();
    s.edit("city.yml", "format: 1", "format: 2");
    let error = refused(s.files.set_seat(&input(json!({ "role": "dev" }))), Code::ReadOnly);
    assert!(error.hint.contains("Update"));
}
