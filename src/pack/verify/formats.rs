//! A verdict as text for people, as JUnit XML, and as GitHub annotations.

use std::fmt;

use quick_xml::escape::escape;

use super::{LevelReport, VerifyReport};
use crate::level::{Finding, Severity};
use crate::pack::{Standing, printable};
use crate::text::counted;

fn severity(finding: &Finding) -> &'static str {
    if finding.severity == Severity::Error { "error" } else { "warning" }
}

fn with_diff(finding: &Finding) -> String {
    match &finding.diff {
        Some(diff) => format!("{}\n{}", finding.message, diff.trim_end()),
        None => finding.message.clone(),
    }
}

fn describe(level: &LevelReport) -> String {
    let line = |finding: &Finding| {
        let text =
            format!("{}: {} [{}]: {}", level.path(&finding.file), severity(finding), finding.code, with_diff(finding));
        printable(&text).replace('\n', "\n    ") + "\n"
    };
    level.findings.iter().map(line).collect()
}

impl VerifyReport {
    fn all(&self) -> impl Iterator<Item = &LevelReport> {
        self.folders.iter().chain(&self.levels)
    }

    fn totals(&self) -> String {
        let count = |test: fn(&LevelReport) -> bool| self.levels.iter().filter(|level| test(level)).count();
        let failed = count(|level| !level.ok);
        let mut text =
            format!("{}: {} passed, {failed} failed", counted(self.levels.len(), "level"), self.levels.len() - failed);
        let approved = count(|level| level.ok && level.standing == Some(Standing::Approved));
        for (count, what) in [(approved, "passed by approval"), (count(|level| !level.updated.is_empty()), "updated")] {
            if count > 0 {
                text += &format!("; {count} {what}");
            }
        }
        if !self.folders.is_empty() {
            text += &format!("; {} outside the levels", counted(self.folders.len(), "fault"));
        }
        format!("{}: {text}\n", if self.ok { "ok" } else { "FAILED" })
    }

    /// JUnit XML: a suite for each folder, and a case for each level.
    pub fn junit(&self) -> String {
        let quoted = |text: &str| escape(printable(text)).replace('\n', "&#10;");
        let counts = |levels: &[&LevelReport]| {
            format!(r#"tests="{}" failures="{}""#, levels.len(), levels.iter().filter(|level| !level.ok).count())
        };
        let mut all: Vec<&LevelReport> = self.all().collect();
        all.sort_by_key(|level| &level.folder);
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        xml += &format!("<testsuites name=\"levelsmith verify\" {}>\n", counts(&all));
        for suite in all.chunk_by(|a, b| a.folder == b.folder) {
            let folder = quoted(&suite[0].folder);
            xml += &format!("  <testsuite name=\"{folder}\" {} errors=\"0\">\n", counts(suite));
            for level in suite {
                let name = quoted(if level.name.is_empty() { &level.folder } else { &level.name });
                xml += &format!("    <testcase name=\"{name}\" classname=\"{folder}\"");
                let details = escape(describe(level)).into_owned();
                xml += &match level.findings.iter().find(|finding| finding.severity == Severity::Error) {
                    Some(Finding { code, message, .. }) => format!(
                        ">\n      <failure type=\"{code}\" message=\"{}\">{details}</failure>\n    </testcase>\n",
                        quoted(message)
                    ),
                    None if details.is_empty() => "/>\n".to_string(),
                    None => format!(">\n      <system-out>{details}</system-out>\n    </testcase>\n"),
                };
            }
            xml += "  </testsuite>\n";
        }
        xml + "</testsuites>\n"
    }

    /// GitHub workflow commands, which mark each finding on its file, and a line of totals.
    pub fn github(&self) -> String {
        let data = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let mut text = String::new();
        for level in self.all() {
            for finding in &level.findings {
                let line = finding.line.map(|line| format!(",line={line}")).unwrap_or_default();
                let (file, message) = (property(&level.path(&finding.file)), data(&with_diff(finding)));
                text += &format!("::{} file={file}{line},title={}::{message}\n", severity(finding), finding.code);
            }
        }
        text + &self.totals()
    }
}

impl fmt::Display for VerifyReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for level in self.all() {
            level.updated.iter().try_for_each(|file| writeln!(f, "{}: updated", printable(&level.path(file))))?;
            f.write_str(&describe(level))?;
        }
        f.write_str(&self.totals())
    }
}
