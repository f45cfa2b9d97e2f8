//! The first rows of a table, for a terminal and for Jupyter.

use lexometry::base::{Align, Cell, TableFormat, escape::xml};

use super::{Copied, Rows};

const SHOWN: usize = 20;

fn first_rows(rows: &dyn Rows, len: usize) -> (Copied, String) {
    let footer = match len {
        1 => "1 row".into(),
        ..=SHOWN => format!("{len} rows"),
        _ => format!("{SHOWN} of {len} rows"),
    };
    (Copied::from_rows(rows, 0..len.min(SHOWN)), footer)
}

pub fn text(rows: &dyn Rows, len: usize) -> lexometry::Result<String> {
    let ((first, footer), columns) = (first_rows(rows, len), rows.columns());
    let names: Vec<_> = columns.iter().map(String::as_str).collect();
    let mut bytes = Vec::new();
    TableFormat::Table.write(&mut bytes, &names, first.cells())?;
    Ok(String::from_utf8_lossy(&bytes).into_owned() + &footer)
}

/// The classes keep MathJax from taking the text between two dollar signs for a formula.
pub fn html(rows: &dyn Rows, len: usize) -> String {
    let (first, footer) = first_rows(rows, len);
    let mut page = String::from("<table class=\"tex2jax_ignore mathjax_ignore\"><thead><tr>");
    let columns = rows.columns();
    for (column, name) in columns.iter().enumerate() {
        let cell = first
            .cells()
            .first()
            .map_or(&Cell::Absent, |row| &row[column]);
        page += &format!("<th style=\"{}\">{}</th>", style(name, cell), xml(name));
    }
    page += "</tr></thead><tbody>";
    for row in first.cells() {
        page += "<tr>";
        for (name, cell) in columns.iter().zip(row) {
            let text = format!("{cell:#}");
            page += &format!("<td style=\"{}\">{}</td>", style(name, cell), xml(&text));
        }
        page += "</tr>";
    }
    page + &format!("</tbody></table><p>{footer}</p>")
}

fn style(column: &str, cell: &Cell) -> &'static str {
    match (column, cell) {
        ("match", _) => "text-align:center;white-space:nowrap;font-weight:bold",
        ("right", _) => "text-align:left;white-space:nowrap",
        (_, Cell::Text(_, Align::Left) | Cell::Absent) => "text-align:left",
        _ => "text-align:right;white-space:nowrap",
    }
}
