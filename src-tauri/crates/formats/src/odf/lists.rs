//! Which list an OpenDocument paragraph is in, and so its number.

use std::collections::HashMap;

use roxmltree::Node;

use super::styles::Styles;
use crate::{
    prose::lists::{Counts, List},
    xml::{Element, is_on},
};

#[derive(Default)]
pub struct Lists<'a> {
    counts: Counts,
    /// What each outermost list counts together with, by its node, its id and its style.
    by_node: HashMap<Node<'a, 'a>, u32>,
    by_id: HashMap<&'a str, u32>,
    by_style: HashMap<Option<&'a str>, u32>,
}

impl<'a> Lists<'a> {
    /// Counts the paragraph, and gives what stands before its text.
    pub fn next_label(&mut self, paragraph: Node<'a, 'a>, styles: &Styles<'a>) -> Option<String> {
        let item = paragraph.parent()?;
        let own_list = styles.get(paragraph.get("style-name"), "", "list-style-name");
        let (mut list, depth, counted) = if item.name() == "list-item" {
            item.content().find(|it| it.name() != "number").filter(|first| *first == paragraph)?;
            let around = item.ancestors().take_while(|it| it.name().starts_with("list"));
            let lists: Vec<_> = around.filter(|it| it.name() == "list").collect();
            let style = lists.iter().find_map(|list| list.get("style-name")).or(own_list);
            let list = match styles.list(style) {
                Some(list) => List { definition: self.definition(*lists.last()?), ..list },
                None => styles.outline.clone().filter(|_| paragraph.name() == "h")?,
            };
            (list, lists.len().checked_sub(1)?, item)
        } else {
            let is_numbered = paragraph.name() == "h" && item.name() != "list-header";
            if !is_numbered || own_list == Some("") || is_on(paragraph.get("is-list-header")) {
                return None;
            }
            let depth = paragraph.get("outline-level")?.parse::<usize>().ok()?.checked_sub(1)?;
            (styles.outline.clone()?, depth, paragraph)
        };
        if let Some(start) = counted.get("start-value").and_then(|start| start.parse().ok()) {
            let level = list.levels.get_mut(depth)?;
            (level.start, level.restarts) = (start, true);
        }
        self.counts.next(&mut list, depth)
    }

    fn definition(&mut self, list: Node<'a, 'a>) -> u32 {
        let (style, new) = (list.get("style-name"), self.by_node.len() as u32 + 1);
        let continued = list.get("continue-list").and_then(|id| self.by_id.get(id));
        let last = self.by_style.get(&style).filter(|_| is_on(list.get("continue-numbering")));
        let definition = *self.by_node.entry(list).or_insert(*continued.or(last).unwrap_or(&new));
        self.by_id.extend(list.get("id").map(|id| (id, definition)));
        self.by_style.insert(style, definition);
        definition
    }
}
