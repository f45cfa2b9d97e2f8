//! The tour's results, as text and as one HTML page.

use std::io::Write;

use cli::{Align, Cell, Result, TableFormat};
use lexometry::base::escape::xml;

pub struct Chapter {
    pub title: String,
    pub summary: String,
    pub sections: Vec<Section>,
}

pub struct Section {
    title: String,
    /// The program that shows more.
    program: &'static str,
    /// What its figures mean.
    legend: &'static str,
    columns: &'static [&'static str],
    rows: Vec<Vec<Cell<'static>>>,
    /// SVG, for the page only.
    figures: Vec<String>,
}

impl Section {
    pub fn new<R: Into<Vec<Cell<'static>>>>(
        title: impl Into<String>,
        program: &'static str,
        columns: &'static [&'static str],
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        Self {
            title: title.into(),
            program,
            legend: "",
            columns,
            rows: rows.into_iter().map(Into::into).collect(),
            figures: Vec::new(),
        }
    }

    pub fn explained(self, legend: &'static str) -> Self {
        Self { legend, ..self }
    }

    pub fn with(self, figures: impl IntoIterator<Item = String>) -> Self {
        Self {
            figures: figures.into_iter().collect(),
            ..self
        }
    }
}

impl Chapter {
    fn filled_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections
            .iter()
            .filter(|section| !section.rows.is_empty())
    }
}

pub fn write_text(chapters: &[Chapter], mut out: impl Write) -> Result<()> {
    for chapter in chapters {
        writeln!(out, "# {}\n\n{}\n", chapter.title, chapter.summary)?;
        for section in chapter.filled_sections() {
            writeln!(
                out,
                "## {} (see `{}`)\n",
                section.title.replace(char::is_control, " "),
                section.program
            )?;
            if !section.legend.is_empty() {
                writeln!(out, "{}\n", section.legend)?;
            }
            TableFormat::Table.write(&mut out, section.columns, section.rows.iter())?;
            writeln!(out)?;
        }
    }
    Ok(())
}

pub fn write_html(chapters: &[Chapter], out: &mut dyn Write) -> Result<()> {
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">"
    )?;
    writeln!(
        out,
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>Lexometry report</title>"
    )?;
    writeln!(
        out,
        "<style>\n{}</style>\n<header><b>Lexometry</b>",
        cli::page::STYLE
    )?;
    for (number, chapter) in chapters.iter().enumerate() {
        writeln!(
            out,
            "<a href=\"#chapter-{number}\">{}</a>",
            xml(&chapter.title)
        )?;
    }
    writeln!(out, "</header>")?;
    for (number, chapter) in chapters.iter().enumerate() {
        writeln!(
            out,
            "<h1 id=\"chapter-{number}\">{}</h1>\n<p>{}</p>\n<div class=\"cards\">",
            xml(&chapter.title),
            xml(&chapter.summary)
        )?;
        chapter
            .filled_sections()
            .try_for_each(|section| write_section(section, out))?;
        writeln!(out, "</div>")?;
    }
    Ok(writeln!(out, "</html>")?)
}

fn write_section(section: &Section, out: &mut dyn Write) -> Result<()> {
    let is_long =
        |row: &Vec<Cell>| row.iter().map(|cell| cell.to_string().len()).sum::<usize>() > 70;
    let size = if section.figures.is_empty() && !section.rows.iter().any(is_long) {
        "narrow"
    } else {
        "wide"
    };
    writeln!(
        out,
        "<section class=\"{size}\"><h2>{} <code>{}</code></h2>\n<p>{}</p>\n<div><table>",
        xml(&section.title),
        section.program,
        section.legend
    )?;
    let class = |column: usize| match (section.columns[column], &section.rows[0][column]) {
        ("match", _) => "match",
        (_, Cell::Text(_, Align::Left)) => "left",
        _ => "right",
    };
    let header = section
        .columns
        .iter()
        .enumerate()
        .map(|(column, name)| format!("<th class=\"{}\">{name}</th>", class(column)));
    writeln!(out, "<tr>{}</tr>", header.collect::<String>())?;
    for row in &section.rows {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            format!(
                "<td class=\"{}\">{}</td>",
                class(column),
                xml(&format!("{cell:#}"))
            )
        });
        writeln!(out, "<tr>{}</tr>", cells.collect::<String>())?;
    }
    Ok(writeln!(
        out,
        "</table>\n{}</div></section>",
        section.figures.concat()
    )?)
}
