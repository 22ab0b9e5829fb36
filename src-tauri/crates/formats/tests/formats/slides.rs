use city_documents::Format;
use city_formats::extract;

use crate::{placed, read, texts, zipped};

#[test]
fn slides_come_in_the_order_of_the_show_with_notes_tables_and_charts() {
    // LibreOffice gives the chart a title.
    for (name, title) in [("pitch.pptx", ""), ("pitch-libreoffice.pptx", "Each day\n")] {
        let pitch = read(name).unwrap();
        assert_eq!(
            placed(&pitch),
            [
                "slide 1: A roof for the market\nCafé, русский, 租金",
                "slide 2: Why now\nRain closes the market twenty days a year.\nSteel is cheap.\n\
                 Notes: Mention the storm of last October.",
                "slide 3: Budget\nStage\tCost\nBeams\t8,200",
                &format!("slide 4: Visitors\n{title}Each day: Summer 900; Winter 350"),
            ],
            "{name}"
        );
        assert_eq!(pitch.gaps, ["Slide 4 is hidden in the show."]);
    }
}

#[test]
fn labels_on_a_slide_are_read_as_they_stand_and_not_as_they_were_drawn() {
    let label = |(x, y, text): (u32, u32, &str)| {
        format!(
            r#"<sp><spPr><xfrm><off x="{x}" y="{y}"/><ext cx="300" cy="50"/></xfrm></spPr>
            <txBody><p><r><t>{text}</t></r></p></txBody></sp>"#
        )
    };
    let labels = [(100, 200, "Basic"), (500, 195, "Pro"), (500, 300, "$90"), (100, 300, "$10")];
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="office/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let list = r#"<presentation xmlns:r="r"><sldIdLst><sldId r:id="a"/></sldIdLst></presentation>"#;
    let deck = zipped(&[
        ("[Content_Types].xml", "<Types/>".to_owned()),
        ("_rels/.rels", link("officeDocument", "ppt/presentation.xml")),
        ("ppt/presentation.xml", list.to_owned()),
        ("ppt/_rels/presentation.xml.rels", link("slide", "slide.xml")),
        ("ppt/slide.xml", format!("<sld><spTree>{}</spTree></sld>", labels.map(label).concat())),
    ]);
    assert_eq!(texts(&extract(Format::Pptx, &deck).unwrap()), ["Basic\tPro\n$10\t$90"]);
}
