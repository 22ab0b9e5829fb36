//! An owner's cities, under `<root>/<owner>/`.

use std::{
    io::ErrorKind,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use city_protocol::city::CreateCity;

use crate::{
    CityFiles, Seen,
    flat::damaged,
    founding::{self, Charter},
    original::layout,
    prelude::*,
    settings::{self, Settings},
    workspace,
};

pub(crate) const RUNTIME: &str = ".runtime";
const CURRENT: &str = ".current";
/// How the format begins the name of an archived city's folder.
const ARCHIVED: &str = "archivada-";

#[derive(Debug, Clone)]
pub struct Home {
    root: PathBuf,
    owner: Slug,
    user_home: PathBuf,
    session_bus: Option<PathBuf>,
    is_demo: bool,
    /// Held from the check that a name is free until its folder is there.
    naming: Arc<Mutex<()>>,
}

impl Home {
    /// `user_home` is what `~` stands for.
    pub fn new(root: PathBuf, owner: Slug, user_home: PathBuf) -> Self {
        Self { root, owner, user_home, session_bus: None, is_demo: false, naming: Arc::default() }
    }

    /// Says whether this is the throw-away home of a demo. Nothing in a city's files can say so.
    pub fn of_demo(self, is_demo: bool) -> Self {
        Self { is_demo, ..self }
    }

    pub(crate) fn is_demo(&self) -> bool {
        self.is_demo
    }

    /// Takes the session bus's D-Bus address, so that no mount or grant can lead to it.
    pub fn with_session_bus(mut self, address: &str) -> Self {
        let path = address.split([':', ',', ';']).find_map(|part| part.strip_prefix("path="));
        self.session_bus = path.map(PathBuf::from);
        self
    }

    pub fn owner(&self) -> &Slug {
        &self.owner
    }

    /// The same home folder, as another owner has it.
    pub fn of(&self, owner: &Slug) -> Self {
        Self { owner: owner.clone(), ..self.clone() }
    }

    /// The cities in order of name, and the folders that could not be read as one. They include
    /// those that the original tool made under another owner's name, or outside the home folder.
    pub fn cities(&self) -> (Vec<City>, Vec<Fault>) {
        let lifted = layout::lift_flat_city(self);
        let (mut found, mut faults) = self.scan_owners("", |name| !name.starts_with('.'));
        faults.extend(lifted.err().map(|error| Fault {
            path: self.root.join(settings::FILE),
            line: None,
            message: error.to_string(),
        }));
        let registered = layout::registered(self).into_iter();
        found.extend(registered.filter_map(|(owner, path)| self.of(&owner).read(&path).ok()));
        // Of two with one id, the copy is the one whose folder is not named after it.
        found.sort_by_key(|settings| !settings.city.path.ends_with(settings.city.slug.as_str()));
        let mut cities: Vec<City> = Vec::new();
        for Settings { city, file, .. } in found {
            match cities.iter().find(|other| other.id == city.id) {
                Some(other) if other.path == city.path => {}
                Some(other) => faults.push(file.fault("id", copy_of(other))),
                None => cities.push(city),
            }
        }
        cities.sort_by_cached_key(|city| city.name.to_lowercase());
        (cities, faults)
    }

    pub fn archived(&self) -> Vec<City> {
        let (found, _) = self.scan_owners(files::BACKUPS, |name| name.starts_with(ARCHIVED));
        found.into_iter().map(|settings| settings.city).collect()
    }

    /// Finds a city by its full path, id, slug, address, folder or name.
    pub fn find(&self, query: &str) -> Result<City> {
        let (cities, faults) = self.cities();
        let path = self.expand(Path::new(query));
        if path.is_absolute() {
            if let Some(listed) = cities.iter().find(|city| city.path == targets::real(&path)) {
                return Ok(listed.clone());
            }
            let Settings { city, file, .. } = self.read(&path)?;
            return match cities.iter().find(|c| c.id == city.id && c.path != city.path) {
                Some(other) => Err(damaged(&file.fault("id", copy_of(other)))),
                None => Ok(city),
            };
        }
        let own = cities.iter().filter(|city| city.owner == self.owner).cloned().collect();
        pick(own, query, "city").or_else(|_| pick(cities, query, "city")).map_err(|miss| {
            let folder = names::spoken_slug(query, "city");
            let broken =
                faults.iter().find(|f| files::folder_of(&f.path).ends_with(folder.as_str()));
            broken.filter(|_| miss.code == Code::NotFound).map_or(miss, damaged)
        })
    }

    /// The city that commands apply to when they name none.
    pub fn selected(&self) -> Result<City> {
        // A selected city that is damaged is an error, lest a command go to another unnoticed.
        if let Some(path) = self.current().filter(|path| settings::is_city(path)) {
            return Ok(self.keeper_of(&path).read(&path)?.city);
        }
        let (cities, faults) = self.cities();
        let city =
            cities.iter().min_by_key(|it| (it.owner != self.owner, it.slug.as_str() != "home"));
        city.cloned().ok_or_else(|| match faults.first() {
            Some(fault) => damaged(fault),
            None => Error::new(Code::NotFound, "You have no city yet.", CREATE_ONE),
        })
    }

    /// All that decides [`Self::selected`] while a city is selected, and is far quicker to read.
    pub fn selection(&self) -> Option<(PathBuf, String)> {
        let path = self.last_selected()?;
        let path = if path.starts_with(self.root()) { path } else { self.follow(path) };
        let settings = flat::read_text(&path.join(settings::FILE)).ok()?;
        Some((path, settings))
    }

    /// The city that `query` names, or else the selected one.
    pub fn chosen(&self, query: Option<&str>) -> Result<City> {
        query.map_or_else(|| self.selected(), |query| self.find(query))
    }

    pub fn select(&self, city: &City) -> Result<()> {
        files::create_private_folder(&self.folder())?;
        files::write(&self.folder().join(CURRENT), format!("{}\n", city.path.display()).as_bytes())
    }

    pub fn create(&self, input: &CreateCity) -> Result<City> {
        let _naming = self.lock();
        self.check_name(&input.name, None)?;
        let before = self.selected();
        let slug = self.free_slug(&names::spoken_slug(&input.name, "city"));
        let path = self.folder().join(slug.as_str());
        let id = founding::new_id();
        self.note_founded(&id)?;
        Charter { id, slug, owner: &self.owner, input }.found(&path)?;
        let settings = self.read(&path)?;
        self.remember(&settings)?;
        let city = settings.city;
        if before.is_err_and(|error| error.code == Code::NotFound) {
            self.select(&city)?;
        }
        Ok(city)
    }

    /// Creates a city that is neither listed nor selected. `path` must be unused or empty.
    pub fn create_at(&self, path: &Path, id: CityId, input: &CreateCity) -> Result<City> {
        names::check("A city's name", &input.name)?;
        if files::is_taken(path) && std::fs::remove_dir(path).is_err() {
            let message = format!("{} is already in use.", path.display());
            return Err(Error::new(Code::Conflict, message, "Choose a new or empty folder."));
        }
        let slug = names::spoken_slug(&input.name, "city");
        self.note_founded(&id)?;
        Charter { id, slug, owner: &self.owner, input }.found(path)?;
        Ok(self.read(path)?.city)
    }

    /// Moves a city to the owner's `.backups/`, and returns it as it is there.
    pub fn archive(&self, city: &City) -> Result<City> {
        let _naming = self.lock();
        let folder = self.of(&city.owner).folder();
        let settings = self.read(&city.path)?;
        settings.check_writable()?;
        let City { name, slug, path, .. } = settings.city;
        if files::folder_of(&path) != targets::real(&folder) {
            return Err(Error::new(
                Code::InvalidInput,
                format!("{} is kept outside your cities' folder.", names::quoted(&name)),
                format!("To put it away, move {} yourself.", path.display()),
            ));
        }
        let was_selected = self.current().is_some_and(|current| targets::real(&current) == path);
        let backup = files::backup_path(&folder, &format!("{ARCHIVED}{slug}"))?;
        files::relocate(&path, &backup)?;
        workspace::unlink_all(&targets::real(&backup));
        if was_selected {
            let current = self.folder().join(CURRENT);
            std::fs::remove_file(&current).map_err(|cause| Error::io("remove", &current, cause))?;
        }
        Ok(self.read(&backup)?.city)
    }

    /// Brings back an archived city. It gets a new slug only if another city has taken its own.
    pub fn restore(&self, query: &str) -> Result<City> {
        let _naming = self.lock();
        let archived = pick(self.archived(), query, "archived city")?;
        let home = self.of(&archived.owner);
        let mut settings = home.read(&archived.path)?;
        settings.check_movable()?;
        let city = &settings.city;
        if let Some(other) = home.own().iter().find(|other| names::same(&other.name, &city.name)) {
            return Err(name_in_use(other, "Rename or archive that one first."));
        }
        let slug = home.free_slug(&city.slug);
        if slug != city.slug {
            settings.file.set("slug", &slug);
            settings.file.save()?;
        }
        let path = home.folder().join(slug.as_str());
        files::relocate(&city.path, &path)?;
        Ok(home.read(&path)?.city)
    }

    pub fn open(&self, path: &Path) -> Result<CityFiles> {
        Ok(CityFiles::new(self.clone(), self.read(path)?))
    }

    pub(crate) fn open_city(&self, city: &City) -> Result<CityFiles> {
        self.of(&city.owner).open(&city.path)
    }

    /// The folder of a city's database.
    pub fn private_folder(&self, city: &CityId) -> PathBuf {
        self.private_folders().join(city.as_str())
    }

    pub(crate) fn private_folders(&self) -> PathBuf {
        self.root.join(RUNTIME).join("cities")
    }

    /// It is kept apart from the city's private folder, so that it outlives the loss of that.
    fn note_founded(&self, city: &CityId) -> Result<()> {
        files::create_private_folder(&self.root.join(RUNTIME))?;
        Seen::read(&self.root.join(RUNTIME)).mark(city.as_str())
    }

    pub(crate) fn has_founded(&self, city: &CityId) -> bool {
        Seen::read(&self.root.join(RUNTIME)).has(city.as_str())
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.root.join(self.owner.as_str())
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn session_bus(&self) -> Option<&Path> {
        self.session_bus.as_deref()
    }

    pub(crate) fn expand(&self, path: &Path) -> PathBuf {
        path.strip_prefix("~").map_or_else(|_| path.to_owned(), |rest| self.user_home.join(rest))
    }

    /// A path from `~`, if it is below that, as it would be on another computer.
    pub(crate) fn contract(&self, path: &Path) -> String {
        let Ok(below) = path.strip_prefix(targets::real(&self.user_home)) else {
            return path.display().to_string();
        };
        below.iter().fold("~".to_owned(), |path, name| format!("{path}/{}", name.display()))
    }

    /// The name itself, or with a number if a city has it.
    pub(crate) fn free_name(&self, name: &str) -> String {
        let cities = self.own();
        let numbered = (2..=cities.len() + 1).map(|number| format!("{name} {number}"));
        let is_free = |name: &String| cities.iter().all(|city| !names::same(&city.name, name));
        [name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    fn own(&self) -> Vec<City> {
        self.cities().0.into_iter().filter(|city| city.owner == self.owner).collect()
    }

    /// The owner in whose folder a city lies.
    fn keeper_of(&self, city: &Path) -> Self {
        let keeps = |home: &Self| targets::real(&home.folder()) == files::folder_of(city);
        layout::other_owners(self).into_iter().find(keeps).unwrap_or_else(|| self.clone())
    }

    /// Refuses a name that is unfit, or that a city other than `own` has.
    pub(crate) fn check_name(&self, name: &str, own: Option<&CityId>) -> Result<()> {
        names::check("A city's name", name)?;
        match self.own().iter().find(|city| names::same(&city.name, name) && Some(&city.id) != own)
        {
            Some(other) => Err(name_in_use(other, "Choose another name.")),
            None => Ok(()),
        }
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, ()> {
        self.naming.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn free_slug(&self, base: &Slug) -> Slug {
        let cities = self.own();
        names::numbered(base, |slug| {
            cities.iter().any(|city| city.slug == *slug)
                || files::is_taken(&self.folder().join(slug.as_str()))
        })
    }

    fn current(&self) -> Option<PathBuf> {
        self.last_selected().map(|path| self.follow(path))
    }

    /// Where that city was when it was selected.
    fn last_selected(&self) -> Option<PathBuf> {
        let text = flat::read_text(&self.folder().join(CURRENT)).ok()?;
        text.lines().next().map(PathBuf::from).filter(|path| path.is_absolute())
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Settings> {
        if !settings::is_city(path) {
            return Err(Error::new(
                Code::NotFound,
                format!("There is no city in {}.", names::quoted(&path.to_string_lossy())),
                "Give the folder that holds its city.yml, or the city's name.",
            ));
        }
        Settings::read(&targets::real(path), self).map_err(|fault| damaged(&fault))
    }

    /// The cities below the owner's folder, then the original tool's below any other owner's.
    fn scan_owners(&self, below: &str, wanted: fn(&str) -> bool) -> (Vec<Settings>, Vec<Fault>) {
        let (mut found, faults) = self.scan(&self.folder().join(below), wanted);
        for other in layout::other_owners(self) {
            let (theirs, _) = other.scan(&other.folder().join(below), wanted);
            found.extend(theirs.into_iter().filter(Settings::is_inherited));
        }
        (found, faults)
    }

    /// The owner's cities among the entries of a folder, in order of path.
    fn scan(&self, folder: &Path, wanted: fn(&str) -> bool) -> (Vec<Settings>, Vec<Fault>) {
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        let mut paths = entries(folder, &mut faults);
        paths.retain(|path| wanted(&path.file_name().unwrap_or_default().to_string_lossy()));
        paths.sort();
        for path in paths {
            if !path.is_dir() || entries(&path, &mut faults).is_empty() || !settings::is_city(&path)
            {
                continue;
            }
            match Settings::read(&targets::real(&path), self) {
                Ok(settings) if settings.city.owner == self.owner => found.push(settings),
                Ok(_) => {}
                Err(fault) => faults.push(fault),
            }
        }
        (found, faults)
    }
}

const CREATE_ONE: &str = "Create one in City Hall, or with `agents-city cities create NAME`.";

fn entries(folder: &Path, faults: &mut Vec<Fault>) -> Vec<PathBuf> {
    match folder.read_dir() {
        Ok(entries) => return entries.flatten().map(|entry| entry.path()).collect(),
        Err(cause) if cause.kind() == ErrorKind::NotFound => {}
        Err(cause) => faults.push(Fault {
            path: folder.to_owned(),
            line: None,
            message: format!("It cannot be read: {cause}."),
        }),
    }
    Vec::new()
}

fn copy_of(original: &City) -> String {
    format!("It has the same id as {}. A copy needs an id of its own.", original.path.display())
}

fn name_in_use(other: &City, hint: &str) -> Error {
    let message = format!("You already have a city called {}.", names::quoted(&other.name));
    Error::new(Code::Conflict, message, hint)
}

/// The one city that a query means. An exact match wins over one that ignores case.
fn pick(cities: Vec<City>, query: &str, what: &str) -> Result<City> {
    let query = query.trim();
    let is_called = |city: &City| {
        let folder = city.path.file_name().unwrap_or_default().to_string_lossy();
        [city.id.as_str(), city.slug.as_str(), &city.address, &folder, &city.name]
            .iter()
            .any(|name| names::same(name, query))
    };
    let tests: [&dyn Fn(&City) -> bool; 3] = [
        &|city| [city.id.as_str(), city.slug.as_str()].contains(&query) || city.path == *query,
        &|city| city.name == query,
        &is_called,
    ];
    for test in tests {
        match cities.iter().filter(|city| test(city)).collect::<Vec<_>>().as_slice() {
            [] => {}
            [city] => return Ok((*city).clone()),
            several => {
                let paths = names::listed(several.iter().map(|city| city.path.display()));
                let message = format!("More than one {what} is called {}.", names::quoted(query));
                let hint = format!("Give the path of the one that you mean: {paths}.");
                return Err(Error::new(Code::Conflict, message, hint));
            }
        }
    }
    let known = cities.iter().map(|city| format!("{} ({})", city.name, city.slug));
    let hint = if cities.is_empty() {
        format!("You have no {what} at all. `agents-city cities --help` shows what you can do.")
    } else {
        format!("Choose one of: {}.", names::listed(known))
    };
    Err(Error::new(Code::NotFound, format!("No {what} is called {}.", names::quoted(query)), hint))
}
