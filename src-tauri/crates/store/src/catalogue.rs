//! The domains and roles that ship with the program, and a city's own copies of them.

use std::sync::LazyLock;

use city_protocol::city::{Catalogue, Domain, Role, Starter};
use include_dir::{Dir, include_dir};

use crate::{flat::FlatFile, prelude::*};

/// A folder of guidance, with the same name among the templates and in a city.
pub struct GuideFolder {
    name: &'static str,
    shipped: Dir<'static>,
}

pub static DOMAINS: GuideFolder = GuideFolder {
    name: "domains",
    shipped: include_dir!("$CARGO_MANIFEST_DIR/../../../templates/domains"),
};
pub static ROLES: GuideFolder = GuideFolder {
    name: "roles",
    shipped: include_dir!("$CARGO_MANIFEST_DIR/../../../templates/roles"),
};

impl GuideFolder {
    pub fn path(&self, city: &Path, id: &Slug) -> PathBuf {
        city.join(self.name).join(format!("{id}.md"))
    }

    /// Gives a city the shipped file, if there is one and the city has none of its own.
    pub fn copy_once(&self, city: &Path, id: &Slug) -> Result<()> {
        let path = self.path(city, id);
        match self.shipped.get_file(format!("{id}.md")) {
            Some(file) if !files::is_taken(&path) => {
                files::create_private_folder(files::folder_of(&path))?;
                files::write(&path, file.contents())
            }
            _ => Ok(()),
        }
    }

    pub fn shipped(&self, id: &Slug) -> Option<FlatFile> {
        parse(self.shipped.get_file(format!("{id}.md"))?)
    }
}

fn parse(file: &include_dir::File) -> Option<FlatFile> {
    FlatFile::fenced(file.path(), file.contents_utf8()?).ok()
}

/// Every shipped domain and role, in the order in which to offer them.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        let mut domains: Vec<_> =
            DOMAINS.shipped.files().filter_map(|file| read_domain(&parse(file)?)).collect();
        domains.sort_by_key(|(order, _)| *order);
        let domains: Vec<_> = domains.into_iter().map(|(_, domain)| domain).collect();

        let mut roles: Vec<Role> = Vec::new();
        for id in domains.iter().flat_map(|domain| &domain.roles) {
            if roles.iter().all(|role| role.id != *id) {
                roles.extend(read_role(id));
            }
        }
        roles.push(Role {
            id: Slug::blank(),
            name: "No particular role".to_owned(),
            summary: "Works from your instructions and its folders alone.".to_owned(),
        });
        Catalogue { domains, roles }
    });
    &CATALOGUE
}

fn read_domain(file: &FlatFile) -> Option<(u32, Domain)> {
    let rows = file.list("roles").ok()?;
    let roles = rows.iter().map(|row| row.split_whitespace().next()?.parse().ok());
    let domain = Domain {
        id: file.get("id")?.parse().ok()?,
        name: file.get("name")?,
        summary: file.get("summary")?,
        roles: roles.collect::<Option<_>>()?,
        team: file.list("team").ok()?.iter().map(|row| read_starter(row)).collect::<Option<_>>()?,
    };
    Some((file.get("order")?.parse().ok()?, domain))
}

/// A row is `Name ; kind ; role ; what to give it`.
fn read_starter(row: &str) -> Option<Starter> {
    let mut parts = row.split(" ; ");
    Some(Starter {
        name: parts.next()?.to_owned(),
        kind: parts.next()?.parse().ok()?,
        role: parts.next()?.parse().ok()?,
        folders: parts.next()?.to_owned(),
    })
}

fn read_role(id: &Slug) -> Option<Role> {
    let file = ROLES.shipped(id)?;
    Some(Role { id: id.clone(), name: file.get("name")?, summary: file.get("summary")? })
}

pub fn default_domain() -> Slug {
    names::known("software")
}

pub fn domain(id: &Slug) -> Result<&'static Domain> {
    let domains = &catalogue().domains;
    domains.iter().find(|domain| domain.id == *id).ok_or_else(|| {
        Error::new(
            Code::InvalidInput,
            format!("There is no domain called `{id}`."),
            format!("Choose one of: {}.", names::listed(domains.iter().map(|domain| &domain.id))),
        )
    })
}

/// Copies in a domain and its roles. A domain that the owner wrote needs nothing copied.
pub fn adopt_domain(city: &Path, id: &Slug) -> Result<()> {
    match domain(id) {
        Ok(domain) => {
            DOMAINS.copy_once(city, id)?;
            domain.roles.iter().try_for_each(|role| ROLES.copy_once(city, role))
        }
        Err(_) if DOMAINS.path(city, id).is_file() => Ok(()),
        Err(unknown) => Err(unknown),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_domain_suggests_a_team_from_its_own_roles() {
        assert_eq!(catalogue().domains.len(), DOMAINS.shipped.files().count());
        for Domain { id, roles, team, .. } in &catalogue().domains {
            let of_agents = roles.iter().skip(1);
            let filled = of_agents.filter(|role| team.iter().any(|it| it.role == **role)).count();
            assert_eq!((team.len(), filled), (3, 3), "{id}");
        }
    }
}
