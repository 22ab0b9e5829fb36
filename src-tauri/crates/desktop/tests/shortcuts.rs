//! Icons, and the shortcuts of macOS and Windows, as others' readers find them.

#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

use std::{
    collections::HashSet,
    fs,
    io::Cursor,
    path::{Path, PathBuf},
    process::Command,
};

use city_desktop::{
    icon::{Colour, Emblem, Icon, Light, Picture},
    shortcut::{Desktop, Launcher, System},
};
use city_protocol::{CityId, Code};
use serde_json::{Value, json};
use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");
const TEAL: Colour = Colour([31, 122, 109]);
const HOSTILE: &str = "../O'Neil \"R&D\" <b>100%</b> $(id) `id`\n\\ 東京 مدينة 🏛";

fn python(arguments: &[&str], folder: &Path) -> String {
    let mut python = Command::new(format!("{ROOT}/.tools/checkers/bin/python"));
    let output = python.args(arguments).current_dir(folder).output();
    let output = output.expect("`tools/checkers/install` must have run");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn read(path: &Path) -> Value {
    let script = format!("{ROOT}/tools/checkers/read.py");
    serde_json::from_str(&python(&[&script, path.to_str().unwrap()], Path::new(ROOT))).unwrap()
}

fn sides(icon: &Path) -> Vec<u64> {
    let frames = read(icon).as_array().unwrap().clone();
    for frame in &frames {
        assert_eq!((&frame["middle"][3], &frame["corner"][3]), (&json!(255), &json!(0)), "{frame}");
    }
    frames.iter().map(|frame| frame["side"].as_u64().unwrap()).collect()
}

fn pixels(icon: &Icon, size: u32) -> Vec<[u8; 4]> {
    let image = ico::IconImage::read_png(Cursor::new(icon.png(size).unwrap())).unwrap();
    image.rgba_data().as_chunks().0.to_vec()
}

fn emblem() -> Icon {
    Icon::Emblem(Emblem { landmark: "bridge".to_owned(), light: Light::Day }, TEAL)
}

fn desk(system: System) -> (TempDir, Desktop, PathBuf) {
    let scratch = TempDir::new().unwrap();
    let (desktop, icons) = (scratch.path().join("Desktop"), scratch.path().join("icons"));
    (scratch, Desktop { system, desktop: None, menu: None, icons }, desktop)
}

fn launcher<'a>(name: &str, program: &str, arguments: &[&str], icon: &'a Icon) -> Launcher<'a> {
    let arguments = arguments.iter().map(|&word| word.to_owned()).collect();
    Launcher { mark: "0a1b".into(), name: name.into(), program: program.into(), arguments, icon }
}

/// Also leaves them in `test-results/icons/`, to be looked at.
#[test]
fn twenty_cities_differ_in_shape_and_at_sixteen_pixels() {
    let colours =
        ["#1f7a6d", "#2f6690", "#5a5aa8", "#75509c", "#96468a", "#17758a", "#85661a", "#4a7337"];
    let mut cities = Vec::new();
    for number in 0..24 {
        let colour = Colour::of(colours[number * number % 11 % colours.len()]);
        cities
            .push((colour, Emblem::choose(&CityId::from_random(number as u128), colour, &cities)));
    }
    let landmarks: HashSet<_> = cities.iter().map(|(_, emblem)| &emblem.landmark).collect();
    assert_eq!(landmarks.len(), cities.len());

    let folder = Path::new(ROOT).join("test-results/icons");
    fs::create_dir_all(&folder).unwrap();
    let mut small: Vec<Vec<[u8; 4]>> = Vec::new();
    for (number, (colour, emblem)) in cities.into_iter().enumerate() {
        let icon = Icon::Emblem(emblem, colour);
        for size in [16, 32, 128] {
            let file = folder.join(format!("{size}-{number:02}.png"));
            fs::write(file, icon.png(size).unwrap()).unwrap();
        }
        let own = pixels(&icon, 16);
        for other in &small {
            let far = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|c| a[c].abs_diff(b[c]) > 32);
            let apart = own.iter().zip(other).filter(far).count();
            assert!(apart >= 40, "city {number} differs from another in only {apart} pixels");
        }
        small.push(own);
    }
}

#[test]
fn pictures_as_people_save_them_are_read_upright_and_whole() {
    let scratch = TempDir::new().unwrap();
    let draw = "
from PIL import Image
photo = Image.new('RGB', (96, 64), 'white'); photo.paste('black', (0, 0, 96, 32))
for name in ['rgb.png', 'rgb.jpg', 'rgb.webp']: photo.save(name)
photo.save('progressive.jpg', progressive=True)
photo.save('jpeg-in-disguise.png', 'JPEG')
photo.resize((64, 64)).save('png.ico')
photo.resize((64, 64)).convert('RGBA').save('bmp.ico', bitmap_format='bmp')
for mode in ['1', 'L', 'LA', 'P', 'RGBA']: photo.convert(mode).save(mode + '.png')
for mode in ['L', 'CMYK']: photo.convert(mode).save(mode + '.jpg')
for turn, way in [(3, Image.ROTATE_180), (6, Image.ROTATE_90), (8, Image.ROTATE_270)]:
    exif = Image.Exif(); exif[274] = turn; photo.transpose(way).save(f'{turn}.jpg', exif=exif)";
    python(&["-c", draw], scratch.path());
    let files: Vec<_> = scratch.path().read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    assert_eq!(files.len(), 17);
    for file in files {
        let pixels = pixels(&Icon::Picture(Picture::read(&file, TEAL).unwrap()), 32);
        let [top, bottom] = [4, 28].map(|row| [8, 24].map(|column| pixels[row * 32 + column][1]));
        assert!(top.iter().all(|&it| it < 40) && bottom.iter().all(|&it| it > 215), "{file:?}");
    }
}

#[test]
fn a_logo_is_set_whole_on_a_ground_that_shows_it() {
    let scratch = TempDir::new().unwrap();
    let draw = "
from PIL import Image
for ink in ['black', 'white']:
    logo = Image.new('RGBA', (400, 100)); logo.paste(ink, (10, 10, 210, 60)); logo.save(ink + '.png')";
    python(&["-c", draw], scratch.path());
    for (ink, logo, ground) in [("black", 0, 253), ("white", 255, TEAL.0[1])] {
        let picture = Picture::read(&scratch.path().join(format!("{ink}.png")), TEAL).unwrap();
        let pixels = pixels(&Icon::Picture(picture), 32);
        let row = [1, 6, 25, 30].map(|column| pixels[16 * 32 + column][1]);
        assert_eq!(row, [ground, logo, logo, ground]);
    }
}

#[test]
fn what_is_no_fit_picture_is_refused_with_its_cause() {
    let scratch = TempDir::new().unwrap();
    let draw = "
from PIL import Image
for name in ['wide.png', 'wide.jpg', 'wide.webp']: Image.new('RGB', (9000, 1)).save(name)
Image.new('RGBA', (8, 8)).save('clear.png')
open('cut.png', 'wb').write(open('wide.png', 'rb').read()[:20])
open('heavy.png', 'wb').truncate(21 << 20)
open('empty.png', 'wb')";
    python(&["-c", draw], scratch.path());
    for (name, code, cause) in [
        ("wide.png", Code::TooLarge, "9000 by 1 pixels"),
        ("wide.jpg", Code::TooLarge, "9000 by 1 pixels"),
        ("wide.webp", Code::TooLarge, "9000 by 1 pixels"),
        ("heavy.png", Code::TooLarge, "over 20 MB"),
        ("clear.png", Code::InvalidInput, "wholly transparent"),
        ("cut.png", Code::Damaged, "could not be read as a picture"),
        ("empty.png", Code::InvalidInput, "is not a PNG"),
        (".", Code::InvalidInput, "is not a PNG"),
        ("missing.png", Code::Io, "Could not read"),
    ] {
        let error = Picture::read(&scratch.path().join(name), TEAL).err().unwrap();
        assert!(error.code == code && error.message.contains(cause), "{name}: {error:?}");
    }
}

#[test]
fn a_mac_bundle_keeps_its_name_as_text_runs_and_leaves_what_is_not_ours() {
    let (_scratch, desk, desktop) = desk(System::MacOs);
    let icon = emblem();
    let launcher = launcher(HOSTILE, "/usr/bin/printf", &["[%s]", "--home", HOSTILE], &icon);
    let theirs =
        desktop.join("O'Neil R&D b 100% b $(id) `id` 東京 مدينة 🏛.app/Contents/Info.plist");
    fs::create_dir_all(theirs.parent().unwrap()).unwrap();
    fs::write(&theirs, "theirs").unwrap();

    let made = desk.place(&launcher, &desktop, None).unwrap();
    assert_eq!(made.path, desktop.join("O'Neil R&D b 100% b $(id) `id` 東京 مدينة 🏛 (2).app"));
    let contents = made.path.join("Contents");
    let plist = read(&contents.join("Info.plist"));
    assert_eq!(plist["CFBundleDisplayName"], HOSTILE);
    let named = |folder: &str, key: &str| contents.join(folder).join(plist[key].as_str().unwrap());
    let ran = Command::new(named("MacOS", "CFBundleExecutable")).env_clear().output().unwrap();
    assert_eq!(String::from_utf8(ran.stdout).unwrap(), format!("[--home][{HOSTILE}]"));
    let icns = named("Resources", "CFBundleIconFile");
    assert_eq!(sides(&icns), [16, 32, 32, 64, 128, 256, 256, 512, 512, 1024]);

    made.remove().unwrap();
    assert!(!made.path.exists());
    assert_eq!(fs::read_to_string(theirs).unwrap(), "theirs");
}

#[test]
fn a_windows_link_names_its_program_twice_and_keeps_each_argument_whole() {
    let (_scratch, desk, desktop) = desk(System::Windows);
    let (icon, program) = (emblem(), r"C:\Program Files\Städte 東京\agents-city.exe");
    let words = ["hall", "--home", r#"D:\a "b" %PATH% & c\"#];
    let made = desk.place(&launcher(HOSTILE, program, &words, &icon), &desktop, None).unwrap();

    let link = read(&made.path);
    assert_eq!(link["target"], program);
    let items = link["items"].as_array().unwrap();
    let names: Vec<_> = items[2..].iter().map(|item| &item["primary_name"]).collect();
    assert_eq!(names, ["Program Files", "Städte 東京", "agents-city.exe"], "{link}");
    assert_eq!(link["arguments"], r#"hall --home "D:\a \"b\" "%"PATH"%" & c\\""#);
    assert_eq!(sides(Path::new(link["icon"].as_str().unwrap())), [16, 24, 32, 48, 64, 256]);
}

#[test]
fn any_name_makes_one_lawful_file_that_follows_the_next_name() {
    let (_scratch, desk, desktop) = desk(System::Windows);
    let (icon, mut before) = (emblem(), None);
    let long = "東".repeat(80);
    for (name, file) in [
        ("A/B: C?", "A B C"),
        ("nul.txt", "City nul.txt"),
        ("COM1", "City COM1"),
        ("..", "City"),
        (&long, &"東".repeat(66)),
    ] {
        let made = desk.place(&launcher(name, r"C:\a.exe", &[], &icon), &desktop, before.as_ref());
        before = Some(made.unwrap());
        let files: Vec<_> = desktop.read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
        assert_eq!(files, [format!("{file}.lnk").as_str()]);
    }
}
