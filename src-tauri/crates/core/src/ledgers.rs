//! Making or finding the city that keeps a repository's ledger.

use city_polis::{
    FOLDER, Folder, Pointers,
    format::card::Card,
    sheet::{CONSTITUTION, Key, Kind, first_files},
};
use city_protocol::{
    city::{City, CreateCity},
    commands::LedgersCall,
    ledger::{CodingTool, FileChange, FilePlan, InitLedger, LedgerPlan, NewCitizen},
    routing::CardFacts,
};
use city_store::Home;

use crate::{
    city::{check_ledger_move, level_ledger, move_ledger, repository_of},
    home::rearrange,
    hub::{Hub, blocking},
    prelude::*,
};

pub async fn answer(
    hub: Arc<Hub>,
    owner: Slug,
    _: Option<String>,
    call: LedgersCall,
) -> Result<Json> {
    match call {
        LedgersCall::LedgerInit(input, reply) => reply.with(init(hub, owner, input).await?),
        LedgersCall::LedgerFind(input, reply) => {
            reply.with(blocking(move || Ok(keeper(&hub, &owner, &real(&input.folder)?))).await?)
        }
    }
}

fn real(folder: &Path) -> Result<PathBuf> {
    let real = dunce::canonicalize(folder).ok().filter(|it| folder.is_absolute() && it.is_dir());
    real.ok_or_else(|| {
        let message = format!("{} is not a folder.", folder.display());
        Error::new(Code::NotFound, message, "Choose a folder that exists, by its full path.")
    })
}

fn keeper(hub: &Hub, owner: &Slug, folder: &Path) -> Option<City> {
    let keeps = |city: &City| {
        city.path == folder
            || repository_of(&hub.private_folder(&city.id)).is_some_and(|it| it == folder)
    };
    hub.home(owner).cities().0.into_iter().find(keeps)
}

/// Checks all that it can, and changes nothing.
fn survey(hub: &Hub, owner: &Slug, input: &InitLedger) -> Result<LedgerPlan> {
    let (folder, citizen) = (real(&input.folder)?, input.citizen.as_ref().map(|it| it.id.as_str()));
    let (root, keeper) = (folder.join(FOLDER), keeper(hub, owner, &folder));
    let refuse = |code, message: String, hint| Err(Error::new(code, message, hint));
    if folder.starts_with(&hub.config.home) || folder.iter().any(|part| part == FOLDER) {
        let message =
            format!("{} is inside a ledger, or one of City Hall's own.", folder.display());
        return refuse(Code::InvalidInput, message, "Choose the folder of a project.");
    } else if let Some(citizen) = citizen.filter(|it| Slug::RESERVED.contains(it)) {
        return refuse(
            Code::InvalidInput,
            format!("No agent can be called `{citizen}`."),
            "Choose another id.",
        );
    } else if root.is_symlink() || root.is_file() {
        let message = format!("{} is a link or a file, where a folder should be.", root.display());
        return refuse(Code::Conflict, message, "Move it away, then try again.");
    }
    let named = input.city.as_deref().map(|query| hub.home(owner).find(query)).transpose()?;
    if let Some((keeper, _)) = keeper.as_ref().zip(named.as_ref()).filter(|(a, b)| a.id != b.id) {
        let message = format!("{} already keeps the ledger in {}.", keeper.name, folder.display());
        return refuse(Code::Conflict, message, "Use that city, or choose another folder.");
    }
    let files = first_files(citizen).into_iter().map(|path| FilePlan {
        change: if root.join(&path).exists() { FileChange::Keep } else { FileChange::Create },
        path: format!("{FOLDER}/{path}"),
        note: String::new(),
    });
    let (mut files, adopted) = (files.collect::<Vec<_>>(), root.join(CONSTITUTION).exists());
    files.retain(|file| !adopted || !file.path.ends_with("polis.yml"));
    Ok(LedgerPlan { city: keeper.or(named), root, adopted, files })
}

async fn init(hub: Arc<Hub>, owner: Slug, input: InitLedger) -> Result<LedgerPlan> {
    // Two clients that start together in one repository must not make two cities.
    static ALONE: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _alone = ALONE.lock().await;
    let surveyed = (hub.clone(), owner.clone(), input.clone());
    let mut plan = blocking(move || survey(&surveyed.0, &surveyed.1, &surveyed.2)).await?;
    let (folder, dry_run) =
        (plan.root.parent().unwrap_or(&plan.root).to_owned(), input.dry_run == Some(true));
    if let Some(city) = &plan.city {
        let to = folder.clone();
        hub.open(city)?.visit(move |city| check_ledger_move(city, &to)).await?;
    }
    if !dry_run {
        let (at, citizen, name) = (folder.clone(), input.citizen.clone(), input.name.clone());
        let ledger = blocking(move || Folder::open(&at)?.make(FOLDER)).await?;
        let city = match plan.city.take() {
            Some(city) => city,
            None => {
                let at = folder.clone();
                rearrange(&hub, &owner, move |home| found(&home, name, &at)).await?
            }
        };
        blocking(move || citizen.map_or(Ok(()), |citizen| register(&ledger, &citizen))).await?;
        let (to, adopted) = (folder.clone(), plan.adopted);
        let writer = hub.open(&city)?;
        let level = writer
            .visit(move |it| move_ledger(it, to, adopted).and_then(|()| level_ledger(it, true)));
        blocking(level.await?).await?;
        plan.city = Some(city);
    }
    let add = move || {
        let tools = input.tools.as_deref().unwrap_or(CodingTool::ALL);
        let (skill, repair) = (input.skill != Some(false), input.repair == Some(true));
        Pointers { tools, skill, repair, dry_run }.add(&Folder::open(&folder)?)
    };
    plan.files.extend(blocking(add).await?);
    Ok(plan)
}

/// A name that nobody chose gives way to a city that has it already.
fn found(home: &Home, name: Option<Text>, folder: &Path) -> Result<City> {
    let create = |name| {
        home.create(&CreateCity { name, domain: None, role: None, runtime: None, goal: None })
    };
    if let Some(name) = name {
        return create(name);
    }
    let base = folder.file_name().unwrap_or_default().to_string_lossy();
    let base: String = base.chars().filter(|c| !c.is_control()).take(70).collect();
    let base = Some(base.trim()).filter(|base| !base.is_empty()).unwrap_or("Project");
    let taken: Vec<_> = home.cities().0.into_iter().map(|city| city.name.to_lowercase()).collect();
    let mut names = [base.to_owned()].into_iter().chain((2..).map(|n| format!("{base} {n}")));
    let free = names.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default();
    create(free.parse().map_err(Error::internal)?)
}

/// Writes a first card, from which the citizen becomes an agent as any other does.
fn register(ledger: &Folder, citizen: &NewCitizen) -> Result<()> {
    let path = Key::new(Kind::Card, &citizen.id).fixed_path().unwrap_or_default();
    if ledger.stamp(&path).is_some() {
        return Ok(());
    }
    let text = |text: &Option<Text>| text.as_deref().map(str::to_owned);
    let card = Card {
        citizen: citizen.id.to_string(),
        model: text(&citizen.model),
        tool: text(&citizen.tool),
        role: text(&citizen.role),
        tags: Default::default(),
        facts: CardFacts {
            stated_vendor: text(&citizen.vendor),
            languages: citizen.languages.iter().map(Text::to_string).collect(),
            ..CardFacts::default()
        },
    };
    ledger.write(&path, &card.over(None))
}
