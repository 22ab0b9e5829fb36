//! Whether a mount fits in a checkpoint.

use std::path::PathBuf;

use city_protocol::{agent::Mount, change::Protection};

use super::{
    Limits,
    tree::{Item, Lack, Tree},
};
use crate::confined::Problem;

/// Says how far a checkpoint would cover a mount, without opening a file.
pub fn protection(mount: &Mount, hidden: &[PathBuf], limits: &Limits) -> Protection {
    let assessed = fitting_tree(mount, hidden, limits);
    Protection {
        mount: mount.name.clone(),
        protected: assessed.is_ok(),
        notes: assessed.map_or_else(|why| vec![why], |tree| left_out(&tree, limits)),
    }
}

/// The mount's tree, or sentences on why it cannot be protected.
pub(super) fn fitting_tree(
    mount: &Mount,
    hidden: &[PathBuf],
    limits: &Limits,
) -> Result<Tree, String> {
    let too_large = |limit: String| {
        format!("It holds more than {limit}, too much to copy. Give the agent a smaller folder.")
    };
    let unread = |problem: Problem| format!("It cannot be copied: {problem}.");
    let tree = Tree::list(&mount.target, hidden, limits.entries).map_err(unread)?;
    let tree = tree.ok_or_else(|| too_large(format!("{} files", grouped(limits.entries))))?;
    match tree.nodes.first().map(|root| (&root.item, root.stamp)) {
        Some((Item::Link(_), _)) => return Err(unread(Problem::MountIsLink)),
        Some((Item::Uncopied(Lack::OnlineOnly), _)) => return Err(unread(Problem::OnlineOnly)),
        Some((_, Some(stamp))) if stamp.size > limits.file_bytes => {
            return Err(unread(Problem::LargerThan(limits.file_bytes)));
        }
        _ => {}
    }
    let sizes = tree.nodes.iter().filter_map(|node| Some(node.stamp?.size));
    if sizes.filter(|size| *size <= limits.file_bytes).sum::<u64>() > limits.mount_bytes {
        return Err(too_large(amount(limits.mount_bytes)));
    }
    Ok(tree)
}

fn left_out(tree: &Tree, limits: &Limits) -> Vec<String> {
    let lacking = |lack| tree.nodes.iter().filter(move |node| node.item == Item::Uncopied(lack));
    let large = lacking(Lack::NoRoom)
        .filter(|node| node.stamp.is_some_and(|stamp| stamp.size > limits.file_bytes));
    let kinds = [
        (lacking(Lack::OnlineOnly).collect(), Problem::OnlineOnly.to_string()),
        (large.collect(), format!("it is larger than {}", amount(limits.file_bytes))),
        (lacking(Lack::Denied).collect(), Problem::Denied.to_string()),
        (lacking(Lack::Unreadable).collect::<Vec<_>>(), "it cannot be read".to_owned()),
    ];
    let told = kinds.into_iter().filter_map(|(nodes, why)| {
        let first = nodes.first()?.path.display();
        let more = match nodes.len() - 1 {
            0 => String::new(),
            more => format!(" The same goes for {} more.", grouped(more)),
        };
        Some(format!("“{first}” is left out: {why}.{more}"))
    });
    told.collect()
}

fn amount(bytes: u64) -> String {
    match bytes >> 30 {
        0 => format!("{} MiB", bytes.div_ceil(1 << 20)),
        whole => format!("{whole} GiB"),
    }
}

fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
