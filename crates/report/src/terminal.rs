//! Styled text for a terminal.

use anstyle::AnsiColor;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::escape_control_characters;

/// Whether text carries ANSI styles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Off,
    On,
}

/// The emphasis of a span of text. It carries no information that the text lacks. The serialized names
/// are CSS classes in the HTML reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Style {
    Plain,
    Strong,
    Faint,
    #[serde(rename = "good")]
    Success,
    #[serde(rename = "doubtful")]
    Warning,
    #[serde(rename = "bad")]
    Error,
}

/// A builder of terminal output, which escapes control characters.
pub(crate) struct StyledText {
    text: String,
    colour: Colour,
}

impl StyledText {
    pub(crate) fn new(colour: Colour) -> Self {
        Self { text: String::new(), colour }
    }

    pub(crate) fn push_text(&mut self, style: Style, text: &str) -> &mut Self {
        let ansi_style = match style {
            _ if self.colour == Colour::Off || text.is_empty() => anstyle::Style::new(),
            Style::Plain => anstyle::Style::new(),
            Style::Strong => anstyle::Style::new().bold(),
            Style::Faint => anstyle::Style::new().dimmed(),
            Style::Success => AnsiColor::Green.on_default(),
            Style::Warning => AnsiColor::Yellow.on_default(),
            Style::Error => AnsiColor::Red.on_default(),
        };
        self.text += &format!("{ansi_style}{}{ansi_style:#}", escape_control_characters(text));
        self
    }

    pub(crate) fn push_spaces(&mut self, count: usize) -> &mut Self {
        self.text.extend(std::iter::repeat_n(' ', count));
        self
    }

    pub(crate) fn end_line(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self
    }

    pub(crate) fn push_line(&mut self, style: Style, text: &str) -> &mut Self {
        self.push_text(style, text).end_line()
    }

    /// Appends a blank line, unless the text is empty or already ends with one.
    pub(crate) fn start_paragraph(&mut self) -> &mut Self {
        if self.text.is_empty() || self.text.ends_with("\n\n") { self } else { self.end_line() }
    }

    pub(crate) fn push_bullets(&mut self, items: &[String]) -> &mut Self {
        if !items.is_empty() {
            self.start_paragraph();
        }
        for item in items {
            for (index, line) in item.lines().enumerate() {
                self.push_text(Style::Plain, if index == 0 { "- " } else { "  " })
                    .push_line(Style::Plain, line);
            }
        }
        self
    }

    pub(crate) fn finish(self) -> String {
        self.text
    }
}

/// Returns the number of terminal columns that `text` occupies in a [`StyledText`].
pub(crate) fn measure_width(text: &str) -> usize {
    escape_control_characters(text).width()
}
