//! Small PDFs, written by hand. Up the page is positive.

use city_documents::Document;

pub fn page_of(content: &str) -> Vec<u8> {
    file_of(content, "", "", &[])
}

/// Has no table of its objects, as after a careless edit. `forms` are the objects from 5 on.
pub fn file_of(content: &str, page: &str, catalog: &str, forms: &[&str]) -> Vec<u8> {
    let font = |name| format!("<</Type/Font/Subtype/Type1/BaseFont/{name}>>");
    let resources = format!(
        "/Resources<</Font<</F{}/Z{}/S{}>>/ExtGState<</Faint<</ca 0.3>>>>>>",
        font("Helvetica"),
        font("ZapfDingbats"),
        font("Symbol"),
    );
    let stream = |number, more: &str, content: &str| {
        format!(
            "{number} 0 obj <<{more}/Length {}>> stream\n{content}\nendstream endobj\n",
            content.len()
        )
    };
    let form = format!("/Subtype/Form/BBox[0 0 100 14]{resources}");
    let forms: String =
        (5..).zip(forms).map(|(number, content)| stream(number, &form, content)).collect();
    format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R{catalog}>> endobj\n\
         2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R{resources}{page}>> endobj\n\
         {}{forms}trailer <</Root 1 0 R>>\n%%EOF",
        stream(4, "", content),
    )
    .into_bytes()
}

/// In 10 points.
pub fn at(x: i32, y: i32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

/// A column of lines, 12 points apart. An empty one is skipped.
pub fn down(x: i32, top: i32, lines: &[&str]) -> Vec<String> {
    (0..).zip(lines).map(|(row, line)| at(x, top - 12 * row, line)).collect()
}

pub fn document(content: &str) -> Document {
    city_pages::read(&page_of(content)).unwrap()
}

pub fn text(content: &str) -> String {
    document(content).passages.remove(0).text
}
