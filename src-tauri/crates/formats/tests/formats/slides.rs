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

#[test]
fn shapes_come_in_the_order_of_the_slide_in_every_format() {
    for name in ["arranged.pptx", "arranged.ppt", "arranged.odp"] {
        let slides: Vec<_> =
            texts(&read(name).unwrap()).iter().map(|it| it.replace("• ", "")).collect();
        assert_eq!(
            slides,
            [
                "Plans\nBasic\n$10\nMail\nPro\n$90\nMail and phone\nWithout tax\nConfidential",
                "Terms\nFrom May\nRent\n900\nMonthly\nDeposit\n2,700\nOnce\nAsk for details\nConfidential",
            ],
            "{name}"
        );
    }
}

#[test]
fn a_workbook_in_a_text_or_on_a_slide_is_read_where_it_stands() {
    let costs = "[embedded file, of which only a part may show]\n[sheet Costs]\nRoof\t900\n\
                 [end of embedded file]";
    for name in ["embedding.docx", "embedding.pptx"] {
        let document = read(name).unwrap();
        assert_eq!(texts(&document).join("\n"), format!("Before\n{costs}\nAfter"), "{name}");
        assert!(document.gaps.iter().all(|gap| !gap.contains("objects")), "{name}");
    }
}
