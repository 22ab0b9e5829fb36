//! The blocks of Markdown, made ready to be laid out on slides and in PDFs.

pub use city_documents::blocks::{
    Alignment, Block, Look, Mark, Paragraph, Run, Table, Text, emboldened, plain,
};
use unicode_normalization::UnicodeNormalization;

/// With only letters that can be drawn, and each `chart:` line given to the table after it.
pub fn of(markdown: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for mut block in city_documents::blocks::of(&markdown.nfc().collect::<String>()) {
        let texts = match &mut block {
            Block::Heading(_, text) | Block::Paragraph(Paragraph { text, .. }) => vec![text],
            Block::Table(table) => {
                table.chart = blocks.last().and_then(chart);
                blocks.pop_if(|_| table.chart.is_some());
                table.rows.iter_mut().flatten().collect()
            }
            Block::Rule => Vec::new(),
        };
        for Run { text, .. } in texts.into_iter().flatten() {
            *text =
                text.replace('\t', "    ").replace(|it: char| it.is_control() && it != '\n', "");
        }
        blocks.push(block);
    }
    blocks
}

/// What follows `chart:`, in small letters.
fn chart(block: &Block) -> Option<String> {
    let Block::Paragraph(paragraph) = block else { return None };
    let line = plain(&paragraph.text).to_lowercase();
    let kind = line.strip_prefix("chart:")?.trim();
    (kind.split_whitespace().count() == 1).then(|| kind.to_owned())
}

/// Widths that add up to `room`, given the least and the most that each column can use.
pub fn share(room: f32, columns: &[(f32, f32)]) -> Vec<f32> {
    let (least, most) = columns.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    let width = |&(own_least, own_most): &(f32, f32)| match room {
        _ if room <= least => own_least * room / least,
        _ if room >= most => own_most * room / most,
        _ => own_least + (own_most - own_least) * (room - least) / (most - least),
    };
    columns.iter().map(width).collect()
}
