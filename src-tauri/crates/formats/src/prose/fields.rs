//! Word's fields: an instruction that is never shown, and usually a result that is.

use super::{Font, Line, Look};

pub struct Field {
    pub instruction: String,
    pub in_result: bool,
    /// What a check box or a drop-down shows, which is not among the text.
    pub control: Option<String>,
    pub has_result: bool,
    pub look: Look,
}

impl Field {
    /// What is shown where the field saved no result.
    pub fn shown(self) -> Option<String> {
        if self.has_result {
            return None;
        }
        let instruction = self.instruction.trim();
        let (name, rest) = instruction.split_once(' ').unwrap_or((instruction, ""));
        self.control.or_else(|| match name.to_ascii_uppercase().as_str() {
            "SYMBOL" => symbol(rest),
            "MACROBUTTON" | "GOTOBUTTON" => Some(rest.trim().split_once(' ')?.1.to_owned()),
            "FORMCHECKBOX" => Some("[check box not read]".to_owned()),
            "FORMDROPDOWN" => Some("[choice not read]".to_owned()),
            "EQ" => Some(format!("[equation: {}]", rest.trim())),
            _ => None,
        })
    }
}

/// As in `109 \f "Symbol" \s 12`.
fn symbol(instruction: &str) -> Option<String> {
    let code = instruction.split_whitespace().next()?;
    let code = code.strip_prefix("0x").map_or(code.parse(), |hex| u32::from_str_radix(hex, 16));
    let name = instruction.split_once("\\f").and_then(|(_, rest)| rest.split('\\').next());
    let look = Look { font: Font::named(name.unwrap_or_default()), ..Look::default() };
    Some(Line::of(&char::from_u32(code.ok()?)?.to_string(), look))
}
