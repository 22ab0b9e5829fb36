use crate::{placed, read};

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
