//! Prints what is read of some files: `read [--formulas] FILE...`.

use std::{env, fs};

use city_documents::Format;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let shows_formulas = env::args().any(|argument| argument == "--formulas");
    for path in env::args().skip(1).filter(|argument| argument != "--formulas") {
        let format = if shows_formulas { Format::Formulas } else { Format::of(&path) };
        println!("{path}");
        match city_formats::extract(format, &fs::read(&path)?) {
            Ok(document) => {
                document.passages.iter().for_each(|it| println!("[{}] {}", it.place, it.text));
                document.gaps.iter().for_each(|gap| println!("Note: {gap}"));
                document.scans.iter().for_each(|place| println!("To recognise: {place}"));
            }
            Err(why) => println!("Not read: {why}."),
        }
    }
    Ok(())
}
