//! Fonts that draw something else than the letter that is stored: in Symbol, `m` is μ.

/// Symbol from 0x20, and from 0xa0. Pieces of tall brackets are left out.
const SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑           ⟩∫",
];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum SymbolFont {
    #[default]
    Ordinary,
    Symbol,
    Wingdings,
    Wingdings2,
    /// Marlett has the same tick and cross.
    Webdings,
    /// Any other font of little pictures.
    Ornaments,
}

impl SymbolFont {
    pub fn named(name: &str) -> Self {
        let name = name.trim_matches([' ', '\'', '"']).to_ascii_lowercase();
        // OpenDocument numbers the fonts that have one name.
        match name.trim_end_matches(|it: char| it.is_ascii_digit()) {
            "symbol" | "symbolmt" | "symbol mt" | "standardsymbolsps" | "standardsyml" => {
                Self::Symbol
            }
            "wingdings" => Self::Wingdings,
            _ if name.starts_with("wingdings 2") => Self::Wingdings2,
            "webdings" | "marlett" => Self::Webdings,
            "wingdings " | "zapfdingbats" | "monotype sorts" => Self::Ornaments,
            _ => Self::Ordinary,
        }
    }

    /// Such a font's signs are stored as they are, or moved up to U+F000.
    pub fn write(self, letter: char, text: &mut String) {
        let code = match u32::from(letter) {
            code @ (0x21..=0xff | 0xf020..=0xf0ff) if self != Self::Ordinary => code as u8,
            // The sign of a font that is not named has no letter, and would be overlooked.
            0xf021..=0xf0ff => return text.push_str("[symbol]"),
            _ => return text.push(letter),
        };
        match self.sign(code) {
            Some(sign) => text.push(sign),
            None => text.push_str("[symbol]"),
        }
    }

    /// Whether it draws this letter for any code.
    pub fn has(self, letter: char) -> bool {
        (0x20..=0xff).any(|code| self.sign(code) == Some(letter))
    }

    pub fn sign(self, code: u8) -> Option<char> {
        Some(match (self, code) {
            (_, 0x20) | (Self::Wingdings2, 0xa0) => ' ',
            (Self::Symbol, ..0xa0) => SYMBOL[0].chars().nth(usize::from(code - 0x20))?,
            (Self::Symbol, _) => SYMBOL[1].chars().nth(usize::from(code - 0xa0))?,
            (Self::Wingdings, 0x6f..=0x72 | 0xa8) | (Self::Wingdings2, 0x2a | 0xa3) => '☐',
            (Self::Wingdings, 0x78 | 0xfd) | (Self::Wingdings2, 0x51 | 0x53 | 0x54) => '☒',
            (Self::Wingdings, 0xfe) | (Self::Wingdings2, 0x52) => '☑',
            (Self::Wingdings, 0xfb) | (Self::Wingdings2, 0x4f) | (Self::Webdings, 0x72) => '✗',
            (Self::Wingdings, 0xfc) | (Self::Wingdings2, 0x50) | (Self::Webdings, 0x61) => '✓',
            (Self::Wingdings, 0x6c) | (Self::Wingdings2, 0x98) => '●',
            (Self::Wingdings, 0x6d | 0xa1..=0xa3) | (Self::Wingdings2, 0x99) => '○',
            (Self::Wingdings, 0x9e | 0x9f) | (Self::Wingdings2, 0x96 | 0x97) => '•',
            (Self::Wingdings, 0x81..=0x8a) => char::from_u32(0x2460 + u32::from(code - 0x81))?,
            (Self::Wingdings, _) => match code {
                0x22 => '✂',
                0x28 | 0x29 => '☎',
                0x2a | 0x2b => '✉',
                0x43 => '👍',
                0x44 => '👎',
                0x46 => '☞',
                0x4a => '☺',
                0x4b => '😐',
                0x4c => '☹',
                0x6e | 0xa7 => '■',
                0x75..=0x77 => '◆',
                0xa4 | 0xa5 => '◉',
                0xab => '★',
                0xd8 => '➢',
                0xdf | 0xe7 | 0xef => '←',
                0xe0 | 0xe8 | 0xf0 => '→',
                0xe1 | 0xe9 | 0xf1 => '↑',
                0xe2 | 0xea | 0xf2 => '↓',
                _ => return None,
            },
            _ => return None,
        })
    }
}
