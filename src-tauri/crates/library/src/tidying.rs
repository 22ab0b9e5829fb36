//! Moves and renames files and folders, and makes folders.

use std::path::{Component, Path, PathBuf, is_separator};

use city_mounts::{At, Found, Problem, Step, locate};
use city_protocol::{
    Code, Error, Result,
    agent::MountKind,
    edit::{Move, Tidied, TidyDocuments},
};

use crate::{Prepared, Reader, reader::Within, saving::ending, trouble::Trouble};

const MAX_STEPS: usize = 2000;

impl Reader {
    pub fn tidy(&self, input: &TidyDocuments) -> Result<Prepared<Tidied>> {
        let moves = input.moves.as_deref().unwrap_or_default();
        let folders = input.folders.as_deref().unwrap_or_default();
        if !(1..=MAX_STEPS).contains(&(moves.len() + folders.len())) {
            let hint = format!("Give from 1 to {MAX_STEPS} `moves` and `folders` in one call.");
            return Err(Error::new(Code::InvalidInput, "The input was refused.", hint));
        }
        // Each step, with its line for the owner and the name by which it is refused.
        let mut steps = Vec::new();
        let (mut made, mut moved) = (Vec::new(), Vec::new());
        for written in folders {
            let folder = self.destination(written)?;
            let line = format!("Make the folder {}", folder.name());
            steps.push((Step::Folder(at(&folder)), line, folder.name()));
            made.push(folder);
        }
        for one in moves {
            let (from, to) = self.ends(one, moves, &made, &moved)?;
            let line = format!("Move {} to {}", from.name(), to.name());
            let name = format!("{}` to `{}", from.name(), to.name());
            if from != to {
                steps.push((Step::Move { from: at(&from), to: at(&to) }, line, name));
            }
            moved.push((from, to));
        }
        let touched = made.iter().chain(moved.iter().flat_map(|(from, to)| [from, to]));
        let reply = Tidied {
            moved: moved.iter().map(|(_, to)| to.name()).collect(),
            folders: made.iter().map(Within::name).collect(),
        };
        let (steps, lines, names): (Vec<_>, Vec<_>, Vec<_>) = steps.into_iter().collect();
        let hidden = self.library.hidden().to_vec();
        Ok(Prepared {
            paths: touched.map(Within::real).collect(),
            title: "Tidy files and folders".to_owned(),
            detail: lines.join("\n"),
            write: Box::new(move || {
                let done = city_mounts::rearrange(&steps, &hidden);
                done.map_err(|(index, why)| stopped(&names[index], why)).and(Ok(reply.clone()))
            }),
        })
    }

    /// `made` and `moved` are the steps before it among `moves`, which have yet to be taken.
    fn ends<'r>(
        &'r self,
        Move { from, to }: &Move,
        moves: &[Move],
        made: &[Within<'r>],
        moved: &[(Within<'r>, Within<'r>)],
    ) -> Result<(Within<'r>, Within<'r>)> {
        let mut source = self.spelt(from)?;
        let will_be_there = moved.iter().any(|(_, to)| source.real().starts_with(to.real()));
        if !will_be_there && at(&source).look() == Ok(None) {
            source = self.find(from).map_err(|why| why.error(from, "moved"))?;
        }
        self.check_writable(&source)?;
        if self.mounts.iter().any(|mount| mount.target.starts_with(source.real())) {
            let message =
                format!("`{}` is, or holds, a folder that you were given.", source.name());
            return Err(Error::new(Code::Forbidden, message, "Move what is in it instead."));
        }
        if !will_be_there {
            city_mounts::refuse_unmovable(&at(&source), self.library.hidden())
                .map_err(|why| Trouble::from(why).error(from, "moved"))?;
        }
        let mut place = self.destination(to)?;
        let is_left = |place: &Within| moved.iter().any(|(from, _)| from == place);
        let is_renamed = place.name().to_lowercase() == source.name().to_lowercase();
        let is_folder = place.path.as_os_str().is_empty()
            || to.ends_with(is_separator)
            || made.contains(&place)
            || (at(&place).look() == Ok(Some(Found::Folder)) && !is_left(&place));
        if is_folder && !is_renamed {
            place.path.push(source.path.file_name().unwrap_or_default());
            self.check_writable(&place)?;
        }
        let name = format!("{}` to `{}", source.name(), place.name());
        if place != source && place.real().starts_with(source.real()) {
            let message = format!("`{name}` would put a folder inside itself.");
            return Err(Error::new(Code::InvalidInput, message, "Choose a place outside it."));
        }
        let is_file = matches!(at(&source).look(), Ok(Some(Found::File(_))));
        let is_taken = matches!(at(&place).look(), Ok(Some(_))) && !is_left(&place);
        if is_taken && !is_renamed && place != source {
            return Err(stopped(&name, Problem::Exists));
        }
        let comes_back = moves.iter().any(|it| it.from == *to);
        let loses_ending = is_file && has_ending(&source.path) && !has_ending(&place.path);
        let hidden = self.library.hidden();
        // A place that is forbidden is refused as that, when the step is taken.
        let is_allowed =
            || city_mounts::refuse_unsavable(&place.mount.target, &place.path, hidden).is_ok();
        if loses_ending && !comes_back && is_allowed() {
            let message = format!("`{name}` would leave the file with no ending to open it by.");
            let hint = "End the new name as the old one ends. If a folder is meant, end it in /.";
            return Err(Error::new(Code::InvalidInput, message, hint));
        }
        Ok((source, place))
    }

    /// A path just as it is written, since a link is moved and not what it leads to.
    fn spelt(&self, written: &str) -> Result<Within<'_>> {
        let refused = |why: Problem| Trouble::from(why).error(written, "used");
        let place = locate::locate(&self.mounts, written);
        let place = place.ok_or_else(|| refused(Problem::NoMount))?;
        let names = Path::new(place.within).components().filter(|it| *it != Component::CurDir);
        let is_inside = names.clone().all(|it| matches!(it, Component::Normal(_)));
        if !is_inside || place.mount.kind == MountKind::File {
            return Err(refused(Problem::Outside));
        }
        Ok(Within { mount: place.mount, path: names.collect::<PathBuf>() })
    }

    fn destination(&self, written: &str) -> Result<Within<'_>> {
        let mut place = self.spelt(written)?;
        let is_odd = |name: &str| name.contains(|it: char| it.is_control() || it == '\\');
        if place.path.iter().any(|name| is_odd(&name.to_string_lossy())) {
            let message = "A name with a line break or a backslash in it was refused.";
            return Err(Error::new(Code::InvalidInput, message, "Write it as mount/folder/name."));
        }
        self.use_alike_folders(&mut place).map_err(|why| why.error(written, "used"))?;
        self.check_writable(&place).and(Ok(place))
    }
}

/// What follows the dot in `Acme Ltd. invoice` or `May 2026.03` is none.
fn has_ending(path: &Path) -> bool {
    let ending = ending(path);
    ending.chars().all(char::is_alphanumeric) && ending.contains(char::is_alphabetic)
}

fn at(place: &Within) -> At {
    At { target: place.mount.target.clone(), path: place.path.clone() }
}

fn stopped(step: &str, why: Problem) -> Error {
    let hint = match why {
        Problem::HalfDone(_) => "List the files to see where they are. The owner can undo it.",
        _ => "Nothing was moved or made. Mend that step, and send them all again.",
    };
    let code = Trouble::from(why.clone()).error(step, "").code;
    Error::new(code, format!("Tidying stopped at `{step}`: {why}."), hint)
}
