//! A table that can be rendered as terminal text, Markdown, LaTeX or JSON for an HTML page.

use itertools::Itertools;
use serde::Serialize;
use support::FileExcerpt;

use crate::escape_control_characters;
use crate::terminal::{Style, StyledText, measure_width};

#[derive(Serialize)]
pub(crate) struct Table {
    caption: String,
    columns: Vec<Column>,
    rows: Vec<Vec<Cell>>,
    /// Explanatory text that is shown below the table.
    legend: String,
}

#[derive(Serialize)]
struct Column {
    title: String,
    is_numeric: bool,
}

#[derive(Clone, Serialize)]
pub(crate) struct Cell {
    text: String,
    #[serde(rename = "tone")]
    style: Style,
}

impl Cell {
    pub(crate) fn new(style: Style, text: impl Into<String>) -> Self {
        Self { text: text.into(), style }
    }

    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self::new(Style::Plain, text)
    }

    pub(crate) fn faint(text: impl Into<String>) -> Self {
        Self::new(Style::Faint, text)
    }
}

impl Table {
    pub(crate) fn new(caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), columns: Vec::new(), rows: Vec::new(), legend: String::new() }
    }

    /// Adds a left-aligned column for each of `titles`.
    pub(crate) fn with_text_columns(self, titles: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with_columns(titles, false)
    }

    /// Adds a right-aligned column for each of `titles`.
    pub(crate) fn with_numeric_columns(self, titles: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with_columns(titles, true)
    }

    fn with_columns(mut self, titles: impl IntoIterator<Item: Into<String>>, is_numeric: bool) -> Self {
        self.columns.extend(titles.into_iter().map(|title| Column { title: title.into(), is_numeric }));
        self
    }

    pub(crate) fn with_legend(self, legend: impl Into<String>) -> Self {
        Self { legend: legend.into(), ..self }
    }

    /// Appends a row, and pads `cells` with empty cells to the column count.
    pub(crate) fn push_row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().pad_using(self.columns.len(), |_| Cell::plain("")).collect());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(crate) fn write_text(&self, output: &mut StyledText) {
        let header = self.columns.iter().map(|column| Cell::faint(&column.title)).collect_vec();
        let rows = || std::iter::once(&header).chain(&self.rows);
        let measure_column =
            |column: usize| rows().map(|row| measure_width(&row[column].text)).max().unwrap_or(0);
        let widths = (0..header.len()).map(measure_column).collect_vec();
        output.start_paragraph().push_line(Style::Strong, &self.caption);
        for row in rows() {
            for ((cell, column), column_width) in row.iter().zip(&self.columns).zip(&widths) {
                let padding = column_width - measure_width(&cell.text);
                let (before, after) = if column.is_numeric { (padding, 0) } else { (0, padding) };
                output.push_spaces(2 + before).push_text(cell.style, &cell.text).push_spaces(after);
            }
            output.end_line();
        }
        for line in self.legend.lines() {
            output.push_spaces(2).push_line(Style::Faint, line);
        }
    }

    pub(crate) fn to_markdown(&self) -> String {
        let delimiter_row =
            self.columns.iter().map(|column| if column.is_numeric { "---:" } else { "---" }).join("|");
        let mut lines =
            self.escape_rows(escape_markdown, " | ").map(|row| format!("| {row} |")).collect_vec();
        lines.insert(1, format!("|{delimiter_row}|"));
        if !self.legend.is_empty() {
            lines.push(format!("\n{}", self.legend.lines().map(escape_markdown).join("\n")));
        }
        format!("**{}**\n\n{}\n", escape_markdown(&self.caption), lines.join("\n"))
    }

    /// The output requires the LaTeX package `booktabs`.
    pub(crate) fn to_latex(&self) -> String {
        let alignment: String = self.columns.iter().map(|c| if c.is_numeric { 'r' } else { 'l' }).collect();
        let caption = format!("{}. {}", self.caption, self.legend.replace('\n', " "));
        let mut rows =
            self.escape_rows(escape_latex, " & ").map(|row| format!("    {row} \\\\")).collect_vec();
        rows.insert(1, "    \\midrule".to_owned());
        [
            "\\begin{table}",
            "  \\centering\\small",
            &format!("  \\caption{{{}}}", escape_latex(caption.trim_end())),
            &format!("  \\begin{{tabular}}{{{alignment}}}"),
            "    \\toprule",
            &rows.join("\n"),
            "    \\bottomrule",
            "  \\end{tabular}",
            "\\end{table}\n",
        ]
        .join("\n")
    }

    /// Yields the header, then each row, with the cells passed through `escape` and joined by
    /// `separator`.
    fn escape_rows(&self, escape: fn(&str) -> String, separator: &str) -> impl Iterator<Item = String> {
        let header = self.columns.iter().map(|column| escape(&column.title)).join(separator);
        let rows = self.rows.iter().map(move |row| row.iter().map(|cell| escape(&cell.text)).join(separator));
        std::iter::once(header).chain(rows)
    }
}

/// Renders `tables`, then `notes` as a list.
pub(crate) fn render_markdown_document(tables: impl IntoIterator<Item = Table>, notes: &[String]) -> String {
    let notes = notes.iter().map(|note| format!("- {}\n", escape_markdown(note))).join("");
    tables
        .into_iter()
        .map(|table| table.to_markdown())
        .chain([notes])
        .filter(|part| !part.is_empty())
        .join("\n")
}

/// Whether `file` starts and ends like the output of [`render_markdown_document`].
pub(crate) fn is_markdown_document(file: &FileExcerpt) -> bool {
    let last_line = file.tail.trim_end().lines().last().unwrap_or_default();
    ["**", "- "].iter().any(|prefix| file.head.starts_with(prefix))
        && ["- ", "|", "("].iter().any(|prefix| last_line.starts_with(prefix))
}

/// Whether `file` starts and ends like the output of [`render_latex_document`].
pub(crate) fn is_latex_document(file: &FileExcerpt) -> bool {
    let last_line = file.tail.trim_end().lines().last().unwrap_or_default();
    file.head.starts_with(r"% Needs \usepackage{booktabs}")
        && (last_line == r"\end{table}" || last_line.starts_with('%'))
}

/// Renders `notes` as comments, then `tables`.
pub(crate) fn render_latex_document(tables: impl IntoIterator<Item = Table>, notes: &[String]) -> String {
    let notes = notes.iter().map(|note| format!("% {}\n", escape_control_characters(note))).join("");
    let tables = tables.into_iter().map(|table| table.to_latex()).join("\n");
    format!("% Needs \\usepackage{{booktabs}}\n{notes}\n{tables}")
}

pub(crate) fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in escape_control_characters(text).chars() {
        if "\\`*_[]<>|&~$#".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

fn escape_latex(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        // At the start of a row, LaTeX would parse these as arguments of the preceding `\\`.
        '[' | ']' | '*' => format!("{{{c}}}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '–' => "--".to_owned(),
        '−' => "$-$".to_owned(),
        _ => c.to_string(),
    };
    escape_control_characters(text).chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Colour;

    fn create_table() -> Table {
        let mut table = Table::new("Scores").with_text_columns(["Name"]).with_numeric_columns(["F1", "Kept"]);
        table.push_row([Cell::plain("a|<b>_\\x"), Cell::new(Style::Error, "−0.5"), Cell::plain("5%")]);
        table.push_row([Cell::plain("漢字\u{1b}"), Cell::plain("1")]);
        table
    }

    #[test]
    fn aligns_columns_by_display_width() {
        let mut output = StyledText::new(Colour::Off);
        create_table().write_text(&mut output);
        let lines =
            ["Scores", "  Name          F1  Kept", "  a|<b>_\\x    −0.5    5%", "  漢字\\u{1b}     1\n"];
        assert_eq!(output.finish(), lines.join("\n"));
    }

    #[test]
    fn escapes_cells_in_markdown_and_latex() {
        assert!(
            create_table().to_markdown().contains("|---|---:|---:|\n| a\\|\\<b\\>\\_\\\\x | −0.5 | 5% |\n")
        );
        let row = r"a\textbar{}\textless{}b\textgreater{}\_\textbackslash{}x & $-$0.5 & 5\% \\";
        assert!(create_table().to_latex().contains(row));
    }
}
