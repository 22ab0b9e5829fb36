//! Equations on one line, as in `x=(a+b)/2`, from Office's markup or from MathML.

use roxmltree::Node;

use super::{Script, line::scripted};
use crate::xml::Element;

pub fn equation(node: Node) -> String {
    let named = |name| node.child(name).map(equation).unwrap_or_default();
    let nth = |index| node.content().nth(index).map(equation).unwrap_or_default();
    let all = |name, between: &str| node.each(name).map(equation).collect::<Vec<_>>().join(between);
    let settings = node.content().next().filter(|first| first.name().ends_with("Pr"));
    let setting = |name, usual| settings.and_then(|it| it.setting(name)).unwrap_or(usual);
    match node.name() {
        "t" | "mi" | "mn" | "mo" | "mtext" | "ms" => node.text().unwrap_or_default().to_owned(),
        "f" if setting("type", "") == "noBar" => {
            format!("{} choose {}", named("num"), named("den"))
        }
        "f" => format!("{}/{}", grouped(named("num")), grouped(named("den"))),
        "mfrac" => format!("{}/{}", grouped(nth(0)), grouped(nth(1))),
        "sSup" | "sSub" | "sSubSup" => grouped(named("e")) + &limits(&named("sub"), &named("sup")),
        "sPre" => limits(&named("sub"), &named("sup")) + &grouped(named("e")),
        "msup" | "mover" => grouped(nth(0)) + &limits("", &nth(1)),
        "msub" | "munder" | "msubsup" | "munderover" => grouped(nth(0)) + &limits(&nth(1), &nth(2)),
        "limLow" => named("e") + &limits(&named("lim"), ""),
        "limUpp" => named("e") + &limits("", &named("lim")),
        "rad" => format!("{}√({})", limits("", &named("deg")), named("e")),
        "msqrt" => format!("√({})", row(node)),
        "mroot" => format!("{}√({})", limits("", &nth(1)), nth(0)),
        "nary" => {
            format!(
                "{}{} {}",
                setting("chr", "∫"),
                limits(&named("sub"), &named("sup")),
                named("e")
            )
        }
        "d" => {
            let inner = all("e", setting("sepChr", "|"));
            format!("{}{inner}{}", setting("begChr", "("), setting("endChr", ")"))
        }
        "mfenced" => {
            let inner = node.content().map(equation).collect::<Vec<_>>().join(", ");
            format!(
                "{}{inner}{}",
                node.get("open").unwrap_or("("),
                node.get("close").unwrap_or(")")
            )
        }
        "func" => format!("{} {}", named("fName"), grouped(named("e"))),
        "acc" => grouped(named("e")) + setting("chr", "\u{302}"),
        "bar" => grouped(named("e")) + "\u{305}",
        "m" if node.child("mr").is_some() => all("mr", "; "),
        "mr" => all("e", ", "),
        "eqArr" => all("e", "; "),
        "oMathPara" => all("oMath", "\n"),
        "mtable" => all("mtr", "; "),
        "mtr" => all("mtd", ", "),
        "del" | "annotation" | "annotation-xml" | "mphantom" => String::new(),
        _ => row(node),
    }
}

/// Keeps a fraction apart from its neighbours, so that 1¼ is not `11/4`.
fn row(node: Node) -> String {
    let pieces: Vec<_> = node.content().map(|it| (it.name(), equation(it))).collect();
    let mut row = String::new();
    for (index, (name, text)) in pieces.iter().enumerate() {
        let is_factor = |next: char| next.is_alphanumeric() || "(√".contains(next);
        let goes_on = pieces.get(index + 1).is_some_and(|next| next.1.starts_with(is_factor));
        let is_fraction = matches!(*name, "f" | "mfrac");
        if (is_fraction || matches!(*name, "func" | "nary")) && row.ends_with(char::is_alphanumeric)
        {
            row.push(' ');
        }
        row += &if is_fraction && goes_on { format!("({text})") } else { text.clone() };
    }
    row
}

fn limits(below: &str, above: &str) -> String {
    scripted(below.trim(), Script::Lowered) + &scripted(above.trim(), Script::Raised)
}

/// In brackets, unless it is one number, one word or in brackets already.
fn grouped(text: String) -> String {
    let text = text.trim();
    let is_number = text.chars().all(|it| it.is_numeric() || matches!(it, '.' | ','));
    let is_word = text.chars().all(|it| it.is_alphanumeric() && !it.is_ascii_digit());
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let is_whole = is_number || is_word || inner.is_some_and(|it| !it.contains('('));
    if is_whole || text.chars().count() == 1 { text.to_owned() } else { format!("({text})") }
}
