//! Files that show people what the journal holds. They are never read back.

use city_store::files;

use super::prelude::*;

/// For each folder, the last event that its files hold.
#[derive(Default)]
pub struct Memory(BTreeMap<&'static str, u32>);

/// The id and the text of a matter's file, if it has one in this folder.
type Page = fn(&CityView, &Recorded, &Matter) -> Result<Option<(String, String)>>;

/// Writes `FOLDER/ID.md` in the city for each matter that has moved since this was last done.
pub fn write(city: &mut Effects, name: &'static str, page: Page) -> Result<()> {
    let (recorded, written) = (city.recorded()?, city.own::<Memory>().0.get(name).copied());
    let lines = recorded.chronicle.iter().rev().take_while(|line| Some(line.seq) > written);
    for matter in BTreeSet::from_iter(lines.filter_map(|line| line.event.matter.as_ref())) {
        let Some((id, text)) = page(city, recorded, matter)? else { continue };
        let folder = city.location().path.join(name);
        files::create_private_folder(&folder)?;
        files::write_derived(&folder.join(format!("{id}.md")), &format!("{text}\n"))?;
    }
    let last = city.journals().last_seq();
    city.own_mut::<Memory>().0.insert(name, last);
    Ok(())
}
