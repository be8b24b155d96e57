//! The pieces that the page is made of.

use crate::report::plot;

/// Users' text, safe in an element or in a quoted attribute.
pub fn escaped(text: &str) -> String {
    plot::escaped(text).replace('"', "&quot;")
}

/// A user's name, which cannot reorder the words around it if it reads from the right.
pub fn name(text: &str) -> String {
    format!("<bdi>{}</bdi>", escaped(text))
}

pub fn note(html: &str) -> String {
    format!("<p class=\"note\">{html}</p>\n")
}

pub fn section(heading: &str, body: &str) -> String {
    format!("<section>\n<h2>{heading}</h2>\n{body}</section>\n")
}

/// A table whose first column names its rows. It scrolls sideways if it has to.
pub fn table(class: &str, headings: &[String], rows: &[Vec<String>]) -> String {
    let mut html = format!("<div class=\"wide\"><table class=\"{class}\">\n<thead><tr>");
    html.extend(headings.iter().map(|heading| format!("<th scope=\"col\">{heading}</th>")));
    html += "</tr></thead>\n<tbody>\n";
    for row in rows {
        html += &format!("<tr><th scope=\"row\">{}</th>", row[0]);
        html.extend(row[1..].iter().map(|cell| format!("<td>{cell}</td>")));
        html += "</tr>\n";
    }
    html + "</tbody>\n</table></div>\n"
}
