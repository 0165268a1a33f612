//! Record cards and army lists as a page to print.

use quick_xml::escape::escape;

use super::{Card, CostedArmy, Drawing};

const STYLE: &str = "
body { font: 10pt/1.35 system-ui, sans-serif; color: #111; margin: 1.2em; }
h1 { font-size: 16pt; margin: 0 0 .6em; }
h2 { font-size: 12pt; margin: 0; padding: .3em .6em; background: #263238; color: #fff; overflow-wrap: anywhere; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(88mm, 1fr)); gap: 4mm; align-items: start; }
section { border: 1.5px solid #263238; border-radius: 4px; break-inside: avoid; print-color-adjust: exact; }
svg { display: block; width: 100%; height: 22mm; margin: .4em 0; }
p { margin: .3em .6em; color: #555; font-style: italic; }
table { width: 100%; border-collapse: collapse; margin: .3em 0; }
th, td { padding: .05em .6em; text-align: left; vertical-align: top; }
thead th { background: #e3e8ea; }
.bill tr > * + * { text-align: right; white-space: nowrap; }
.bill tbody tr:last-child { font-weight: bold; border-top: 1px solid #263238; }
.facts td:first-child { color: #555; white-space: nowrap; }
.weapons td:nth-child(2) { white-space: nowrap; }
@page { margin: 10mm; }
";

/// A complete HTML page of `armies` and `cards`. All text from the user's files is escaped.
pub(crate) fn page(title: &str, cards: &[Card], armies: &[CostedArmy]) -> String {
    let sections: String = armies.iter().map(army).chain(cards.iter().map(card)).collect();
    let title = escape(title);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
         <style>{STYLE}</style>\n<h1>{title}</h1>\n<main>\n{sections}</main>\n</html>\n"
    )
}

fn card(card: &Card) -> String {
    let facts: Vec<[String; 2]> =
        card.facts.iter().map(|(label, value)| [(*label).to_owned(), value.clone()]).collect();
    let tables = [
        table("facts", &[], &facts),
        table("weapons", &Card::WEAPON_COLUMNS, &card.weapons),
        table("bill", &Card::BILL_COLUMNS, &card.bill),
    ];
    let (name, subtitle) = (escape(&card.name), escape(&card.subtitle));
    let picture = picture(&card.drawing);
    format!("<section>\n<h2>{name}</h2>\n<p>{subtitle}</p>\n{picture}{}</section>\n", tables.concat())
}

fn picture(drawing: &Drawing) -> String {
    let Some((corner, size)) = drawing.bounds() else { return String::new() };
    let shapes = drawing.shapes.iter().map(|(corners, [red, green, blue])| {
        let points = Vec::from_iter(corners.iter().map(|at| format!("{:.1},{:.1}", at.x, at.y))).join(" ");
        format!("<polygon points=\"{points}\" fill=\"#{red:02x}{green:02x}{blue:02x}\"/>")
    });
    let frame = format!("{:.1} {:.1} {:.1} {:.1}", corner.x, corner.y, size.x, size.y);
    format!("<svg viewBox=\"{frame}\" role=\"img\" aria-label=\"From above\">{}</svg>\n", String::from_iter(shapes))
}

fn army(army: &CostedArmy) -> String {
    let list = table("bill", &CostedArmy::COLUMNS, &army.rows());
    format!("<section>\n<h2>{}</h2>\n{list}</section>\n", escape(&army.name))
}

fn table<const N: usize>(class: &str, headings: &[&str], rows: &[[String; N]]) -> String {
    fn row(tag: &str, cells: &[impl AsRef<str>]) -> String {
        let cells: Vec<String> = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell.as_ref()))).collect();
        format!("<tr>{}</tr>\n", cells.concat())
    }
    if rows.is_empty() {
        return String::new();
    }
    let body: String = rows.iter().map(|cells| row("td", cells)).collect();
    format!("<table class=\"{class}\">\n<thead>{}</thead>\n<tbody>\n{body}</tbody>\n</table>\n", row("th", headings))
}
