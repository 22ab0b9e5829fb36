//! Skills, from folders and zips as people make them.

use std::io::{self, Write};

use city_protocol::skill::Skill;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;

const TONE: &str = "---\nname: tone\ndescription: Write warmly\n---\nBe kind.\n";

impl Scratch {
    fn skill_folder(&self, name: &str, manifest: &str) -> PathBuf {
        let folder = self.folder(name);
        fs::write(folder.join("SKILL.md"), manifest).unwrap();
        folder
    }

    fn zip(&self, entries: &[(&str, &str)]) -> PathBuf {
        self.zip_with(|zip| {
            for (name, text) in entries {
                zip.start_file(*name, SimpleFileOptions::default()).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        })
    }

    fn zip_with(&self, fill: impl FnOnce(&mut ZipWriter<fs::File>)) -> PathBuf {
        let path = self.user.join("House Style.zip");
        let mut zip = ZipWriter::new(fs::File::create(&path).unwrap());
        fill(&mut zip);
        zip.finish().unwrap();
        path
    }

    fn teach(&mut self, src: &Path) -> Result<Skill> {
        self.files.add_skill(&input(json!({ "agent": "writer", "src": src })))
    }

    fn skills(&self) -> Vec<Skill> {
        self.reopened().skills(&"writer".parse().unwrap())
    }

    /// Refuses a skill, and leaves no trace of it.
    #[track_caller]
    fn refuses(&mut self, src: &Path, code: Code, says: &str) {
        let before = (names_in(&self.path("")), names_in(&self.user), self.skills());
        let error = refused(self.teach(src), code);
        assert!(error.to_string().contains(says), "{error}");
        assert_eq!((names_in(&self.path("")), names_in(&self.user), self.skills()), before);
    }
}

#[test]
fn a_folder_is_copied_to_where_runtimes_read_it_for_that_agent_alone() {
    let mut s = Scratch::with_writer();
    s.add("Critic");
    let source = s.skill_folder("My skills, 2/研究 [v2]", TONE);
    s.folder("My skills, 2/研究 [v2]/.git");
    let skill = s.teach(&source).unwrap();
    assert_eq!((skill.name.as_str(), skill.description.as_str()), ("tone", "Write warmly"));
    assert_eq!(names_in(&skill.path), ["SKILL.md", "canary"]);
    assert_eq!(s.skills(), [skill]);

    fs::write(source.join("SKILL.md"), "Changed later").unwrap();
    for place in [".claude/skills", ".agents/skills"] {
        assert_eq!(s.text(&format!("agents/writer/{place}/tone/SKILL.md")), TONE);
        assert!(!s.path("agents/critic").join(place).exists());
    }
}

#[test]
fn a_zip_reads_the_same_however_it_was_made() {
    let windows = format!("\u{feff}{}", TONE.replace('\n', "\r\n"));
    let finder = [
        ("tone/SKILL.md", TONE),
        ("tone/.DS_Store", ""),
        ("tone/notes/a.md", "A"),
        ("__MACOSX/tone/._SKILL.md", "\0"),
    ];
    for entries in [
        &[("SKILL.md", TONE), ("notes/a.md", "A")][..],
        &[("./SKILL.md", TONE), ("./notes/a.md", "A")],
        &finder,
        &[(r"Tone\skill.md", &windows), (r"Tone\notes\a.md", "A"), (r"Tone\Thumbs.db", "")],
        &[("main/README.md", ""), ("main/tone/SKILL.md", TONE), ("main/tone/notes/a.md", "A")],
    ] {
        let mut s = Scratch::with_writer();
        let skill = s.teach(&s.zip(entries)).unwrap();
        assert_eq!(names_in(&skill.path), ["SKILL.md", "notes"], "{entries:?}");
        assert_eq!(s.text("skills/writer/tone/SKILL.md"), TONE);
        assert_eq!(s.text("skills/writer/tone/notes/a.md"), "A");
    }
}

#[test]
fn any_name_becomes_one_that_every_runtime_accepts() {
    let mut s = Scratch::with_writer();
    for given in ["../../Up", "研究", "A -- b"] {
        s.teach(&s.skill_folder("source", &TONE.replace("tone", given))).unwrap();
    }
    s.teach(&s.zip(&[("SKILL.md", "# Style\n\nWrite warmly.")])).unwrap();
    let names: Vec<_> = s.skills().into_iter().map(|skill| skill.name).collect();
    assert_eq!(names, ["a-b", "house-style", "up", "yan-jiu"]);
    assert!(s.text("skills/writer/yan-jiu/SKILL.md").contains("name: yan-jiu\n"));
    s.files.remove_skill(&input(json!({ "agent": "writer", "name": "研究" }))).unwrap();
    assert_eq!(s.skills().len(), 3);
}

#[test]
fn a_zip_that_escapes_or_holds_a_link_is_refused_and_the_old_copy_stays() {
    let mut s = Scratch::with_writer();
    s.teach(&s.zip(&[("SKILL.md", TONE)])).unwrap();
    let absolute = s.user.join("out").display().to_string();
    for name in ["../../out", r"a\..\..\..\out", &absolute, "C:/out", "__MACOSX/../../../out"] {
        s.refuses(&s.zip(&[("SKILL.md", TONE), (name, "")]), Code::InvalidInput, "leads out");
    }
    let target = s.folder("private").display().to_string();
    let linked =
        s.zip_with(|zip| zip.add_symlink("a", target, SimpleFileOptions::default()).unwrap());
    s.refuses(&linked, Code::InvalidInput, "link");
}

#[test]
fn a_skill_stops_at_64_mib_whatever_its_zip_claims() {
    let mut s = Scratch::with_writer();
    let mebibyte = s.zip(&[("zeros", &"\0".repeat(1 << 20))]);
    let mut mebibyte = zip::ZipArchive::new(io::Cursor::new(fs::read(mebibyte).unwrap())).unwrap();
    let bomb = s.zip_with(|zip| {
        for number in 0..65 {
            zip.raw_copy_file_rename(mebibyte.by_index(0).unwrap(), format!("{number}")).unwrap();
        }
    });
    s.refuses(&bomb, Code::TooLarge, "64 MiB");

    // Each entry of the directory now claims to unpack to one byte.
    let mut bytes = fs::read(&bomb).unwrap();
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&1_u32.to_le_bytes());
        }
    }
    fs::write(&bomb, bytes).unwrap();
    assert!(!s.teach(&bomb).unwrap_err().message.contains("no SKILL.md"));

    let folder = s.skill_folder("large", TONE);
    fs::File::create(folder.join("data")).unwrap().set_len(1 << 30).unwrap();
    s.refuses(&folder, Code::TooLarge, "64 MiB");
    s.refuses(&s.zip(&[(&"a/".repeat(40), "")]), Code::TooLarge, "32 deep");
}

#[test]
fn what_is_not_one_skill_is_refused_with_its_cause() {
    let mut s = Scratch::with_writer();
    let invalid = Code::InvalidInput;
    s.refuses(&s.folder("docs"), invalid, "no SKILL.md");
    s.refuses(&s.folder("docs").join("canary"), invalid, "neither a folder nor a zip");
    s.refuses(&s.zip(&[("a/SKILL.md", TONE), ("b/SKILL.md", TONE)]), invalid, "several");
    s.refuses(&s.skill_folder("empty", "---\nname: a\n---\n"), invalid, "description");
    s.refuses(&s.user.join("nowhere"), Code::NotFound, "does not exist");
    s.refuses(&s.skill_folder("", TONE), Code::Forbidden, "private");
}

#[test]
fn skills_go_only_to_a_runtime_that_reads_them() {
    let mut s = Scratch::with_writer();
    let source = s.skill_folder("tone", TONE);
    s.teach(&source).unwrap();
    for (runtime, reads) in
        [("acp:x", false), ("terminal:x", false), ("external", false), ("kimi", true)]
    {
        s.files.update_agent(&input(json!({ "agent": "writer", "runtime": runtime }))).unwrap();
        assert_eq!(s.path("agents/writer/.agents/skills/tone").exists(), reads, "{runtime}");
        assert_eq!(s.teach(&source).is_ok(), reads, "{runtime}");
    }
}

#[test]
fn a_copy_that_is_replaced_or_removed_is_backed_up_and_its_source_is_left() {
    let mut s = Scratch::with_writer();
    let source = s.skill_folder("tone", TONE);
    s.teach(&source).unwrap();
    let second = s.teach(&s.zip(&[("SKILL.md", &TONE.replace("warmly", "briefly"))])).unwrap();
    assert_eq!(names_in(&second.path), ["SKILL.md"]);
    let mut remove = || s.files.remove_skill(&input(json!({ "agent": "writer", "name": "tone" })));
    assert_eq!(remove().unwrap().description, "Write briefly");
    refused(remove(), Code::NotFound);

    assert_eq!(names_in(&s.path("agents/writer/.claude/skills")), [""; 0]);
    let backups = names_in(&s.path(".backups"));
    assert_eq!(backups.len(), 2);
    assert_alive(&s.path(".backups").join(&backups[0]));
    assert_alive(&source);
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_script_can_be_run_though_its_zip_kept_no_modes() {
        let mut s = Scratch::with_writer();
        let skill =
            s.teach(&s.zip(&[("SKILL.md", TONE), ("run", "#!/bin/sh"), ("a", "")])).unwrap();
        let runs = |name| skill.path.join(name).metadata().unwrap().permissions().mode() & 0o100;
        assert_eq!([runs("run"), runs("a")], [0o100, 0]);
    }

    #[test]
    fn a_link_in_a_folder_is_refused_and_one_in_the_workspace_is_not_followed() {
        let mut s = Scratch::with_writer();
        let (source, private) = (s.skill_folder("tone", TONE), s.folder("private"));
        symlink(&private, s.path("agents/writer/.claude")).unwrap();
        s.teach(&source).unwrap();
        assert_eq!(names_in(&private), ["canary"]);

        symlink(private.join("canary"), source.join("notes")).unwrap();
        s.refuses(&source, Code::InvalidInput, "link");
    }
}

#[test]
fn a_skill_is_checked_before_it_has_an_agent() {
    let s = Scratch::new();
    s.files.check_skill(&s.skill_folder("tone", TONE)).unwrap();
    let error = refused(s.files.check_skill(&s.folder("notes")), Code::InvalidInput);
    assert!(error.message.contains("has no SKILL.md"), "{error}");
}
