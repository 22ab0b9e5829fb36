//! An owner's cities.

use city_client::Client;
use city_protocol::{
    Nothing, Result, Text,
    city::{City, CityName, ListCities, SetPrivate},
    commands::{
        CitiesArchive, CitiesCreate, CitiesCurrent, CitiesList, CitiesPrivate, CitiesRename,
        CitiesRestore, CitiesUse,
    },
    frame::variable,
};
use clap::Subcommand;

use crate::{
    context::{Context, setting},
    flags::{Flags, spelt},
    layout::{columns, table},
    paths,
    report::{Report, tell},
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Cities {
    /// Create a city. The first one becomes the selected city
    Create(Flags<CitiesCreate>),
    /// List your cities
    List {
        /// List the archived cities instead
        #[arg(long)]
        archived: bool,
    },
    /// Select the city that commands act on
    Use {
        /// Its name, slug, id or path
        #[arg(value_name = "CITY")]
        which: String,
    },
    /// Describe the selected city
    Current,
    /// Give a city another name. Its id, slug and folder stay
    #[command(allow_missing_positional = true)]
    Rename {
        /// The selected city unless given
        #[arg(value_name = "CITY")]
        which: Option<String>,
        /// Its new name
        new: Text,
    },
    /// Mark a city "Nothing leaves this computer"
    Private {
        /// The selected city unless given
        #[arg(value_name = "CITY")]
        which: Option<String>,
        /// Take the mark off instead
        #[arg(long)]
        off: bool,
    },
    /// Move a city to the backups. What its agents had mounted is not touched
    Archive {
        /// The selected city unless given
        #[arg(value_name = "CITY")]
        which: Option<String>,
    },
    /// Bring an archived city back
    Restore(Flags<CitiesRestore>),
}

spelt! {
    CitiesCreate(name.help("Its name, in any script")) {
        domain.help("Its field of work, such as software or legal"),
        role.help("The chair's role"),
        runtime.help("The chair's runtime. Without one, you chair"),
        goal.help("What the city is working towards"),
    }
    CitiesRestore(name.value_name("CITY").help("As `cities list --archived` names it")) {}
}

impl Cities {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let about = |which: Option<String>| -> Result<Client> {
            which.map_or(Ok(client.clone()), |which| Ok(client.in_city(paths::city(&which)?)))
        };
        match self {
            Self::Create(it) => {
                let city = it.send(&client).await?;
                let text = format!(
                    "Created {} in {}.\nAdd its agents with `agents-city seat --agents --city {}`.",
                    city.name,
                    city.path.display(),
                    city.slug,
                );
                Report::new(&city, text)
            }
            Self::List { archived } => list(&client, archived).await,
            Self::Use { which } => {
                let city = about(Some(which))?.call::<CitiesUse>(&Nothing {}).await?;
                if setting(variable::DATA).is_some() {
                    tell("AGENTS_CITY_DATA is set, and comes first until you unset it.");
                }
                Report::new(&city, format!("{} is now the selected city.", city.name))
            }
            Self::Current => {
                let city = client.call::<CitiesCurrent>(&Nothing {}).await?;
                Report::new(&city, described(&city))
            }
            Self::Rename { which, new } => {
                let city = about(which)?.call::<CitiesRename>(&CityName { name: new }).await?;
                Report::new(&city, format!("{} is now called {}.", city.address, city.name))
            }
            Self::Private { which, off } => {
                let city =
                    about(which)?.call::<CitiesPrivate>(&SetPrivate { private: !off }).await?;
                let now = match city.private {
                    true => {
                        "is private: nothing leaves this computer. Its agents work only with a \
                             model on it, which `agents-city providers find` looks for"
                    }
                    false => "is not private. Its grants and remote roads are in force",
                };
                Report::new(&city, format!("{} {now}.", city.name))
            }
            Self::Archive { which } => {
                // Sent again after a restart, a request that names no city would take the next one.
                let which = match which.or_else(|| context.city.clone()) {
                    None => client.call::<CitiesCurrent>(&Nothing {}).await?.id.to_string(),
                    Some(named) => named,
                };
                let city = about(Some(which))?.call::<CitiesArchive>(&Nothing {}).await?;
                let (name, slug) = (&city.name, &city.slug);
                let text = if city.demo {
                    format!("Threw away the demo city {name}.")
                } else {
                    format!("Archived {name}. `agents-city cities restore {slug}` brings it back.")
                };
                Report::new(&city, text)
            }
            Self::Restore(it) => {
                let city = it.send(&client).await?;
                Report::new(&city, format!("Restored {} to {}.", city.name, city.path.display()))
            }
        }
    }
}

async fn list(client: &Client, archived: bool) -> Result<Report> {
    let input = ListCities { archived: Some(archived), demos: None };
    let cities = client.call::<CitiesList>(&input).await?;
    // A broken or missing selection must not hide the list from which to choose another.
    let selected = client.call::<CitiesCurrent>(&Nothing {}).await.ok().map(|city| city.path);
    let rows = cities.iter().map(|city| {
        let mark = if selected.as_ref() == Some(&city.path) { "*" } else { "" };
        let (address, path) = (city.address.clone(), city.path.display().to_string());
        [mark.to_owned(), city.name.clone(), address, city.domain.to_string(), path]
    });
    let none = match archived {
        true => "No city is archived.",
        false => "You have no city yet. Make one with `agents-city cities create NAME`.",
    };
    Report::new(&cities, table(["", "City", "Address", "Domain", "Folder"], rows, none))
}

fn described(city: &City) -> String {
    let mut rows = vec![
        ("City", city.name.clone()),
        ("Address", city.address.clone()),
        ("Domain", city.domain.to_string()),
        ("Folder", city.path.display().to_string()),
    ];
    if city.private {
        rows.push(("Private", "Nothing leaves this computer".to_owned()));
    }
    if !city.writable {
        rows.push(("Read only", "`agents-city adoption` says why".to_owned()));
    }
    columns(rows.into_iter().map(|(label, value)| [label.to_owned(), value]))
}
