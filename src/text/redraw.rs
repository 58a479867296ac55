//! Drawing a board anew in the manner of the file that it replaces.

use super::{Source, is_separator};

impl Source {
    /// A drawn board's text, parted into what stands above its first row, such as a title, and the rest.
    pub(crate) fn split_title(&self) -> (&str, &str) {
        let above = self.rows().next().map_or(0, |row| row.line - 1);
        self.text.split_at(self.text.split_inclusive('\n').take(above).map(str::len).sum())
    }

    /// This board's title and spacing, around the symbols of a new one of the same size.
    pub(crate) fn redrawn(&self, new: &str) -> String {
        let (title, rows) = self.split_title();
        let is_symbol = |symbol: &char| !is_separator(*symbol);
        let mut symbols = new.chars().filter(is_symbol);
        if symbols.clone().count() != rows.chars().filter(is_symbol).count() {
            return format!("{title}{new}");
        }
        let redrawn = rows.chars().map(|old| if is_symbol(&old) { symbols.next().unwrap_or(old) } else { old });
        title.chars().chain(redrawn).collect()
    }

    /// New text with this one's line ends.
    pub(crate) fn with_its_line_ends(&self, new: &str) -> String {
        let new = new.replace("\r\n", "\n");
        if self.verbatim().contains("\r\n") { new.replace('\n', "\r\n") } else { new }
    }
}
