//! Opening the Hall, with stand-ins for the window and the browser that note their arguments.

use city_tests::sandbox::Sandbox;

#[test]
fn the_halls_address_holds_a_code_and_never_the_token() {
    let sandbox = Sandbox::with_city();
    let url = sandbox.cli(["hall", "--no-browser"]).text();
    let city = sandbox.json(["cities", "current"]);
    assert!(url.starts_with("http://127.0.0.1:") && url.contains("#code="), "{url}");
    assert!(url.contains(city["id"].as_str().unwrap()) && !url.contains(&sandbox.endpoint().token));
}

#[cfg(target_os = "linux")]
#[test]
fn the_window_opens_when_there_is_a_display_and_else_the_browser() {
    use city_tests::sandbox::{install_programs, wait_for};
    use std::fs;

    let sandbox = Sandbox::with_city();
    let city = sandbox.json(["cities", "current"]);
    for stand_in in ["bin/city-hall", "bin/xdg-open"] {
        sandbox.write(stand_in, "#!/bin/sh\necho \"${0##*/} $*\" >> ~/opened\n");
    }
    install_programs(&sandbox.folder("bin"));
    sandbox.shell("chmod +x bin/*").text();
    let opened_by = |line: &str| {
        let notes = sandbox.write("opened", "");
        sandbox.shell(&format!("PATH=~/bin; {line}")).text();
        wait_for("a program to open", || {
            fs::read_to_string(&notes).ok().filter(|it| !it.is_empty())
        })
    };

    let window = format!("city-hall --city {}\n", city["id"].as_str().unwrap());
    assert_eq!(opened_by("DISPLAY=:1 agents-city"), window);
    assert!(opened_by("DISPLAY=:1 agents-city demo").starts_with("city-hall --city city_demo_"));
    for line in ["agents-city", "DISPLAY=:1 agents-city hall --browser"] {
        assert!(opened_by(line).starts_with("xdg-open http://127.0.0.1:"));
    }
}
