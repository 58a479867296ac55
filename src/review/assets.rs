//! The page's files, compiled in: served one by one, or folded into a single file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::desk::compact;
use crate::Result;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const SHELL: &str = include_str!("page/index.html");

const STYLES: &[(&str, &str)] = files!["base.css", "views.css"];

const SCRIPTS: &[(&str, &str)] = files![
    "api.js",
    "arcade.js",
    "board.js",
    "cellular.js",
    "cellular-draw.js",
    "cellular-panels.js",
    "curve.js",
    "dialog.js",
    "dom.js",
    "dungeon.js",
    "dungeon-form.js",
    "ice.js",
    "ice-draw.js",
    "keys.js",
    "level.js",
    "main.js",
    "pack.js",
    "pen.js",
    "scene.js",
    "standing.js",
    "timeline.js",
];

fn shell(page: &str, head: &str) -> String {
    SHELL.replacen("{page}", page, 1).replacen("<!-- head -->", head, 1)
}

/// The content type and the text of the file at a URL's path.
pub(super) fn served(path: &str, page: &str) -> Option<(&'static str, Cow<'static, str>)> {
    let name = path.strip_prefix('/')?;
    if name.is_empty() {
        let links: String =
            STYLES.iter().map(|(name, _)| format!("<link rel=\"stylesheet\" href=\"{name}\">")).collect();
        let head = links + "<script type=\"module\" src=\"main.js\"></script>";
        return Some(("text/html; charset=utf-8", shell(page, &head).into()));
    }
    let find = |kind, files: &[(&str, &'static str)]| {
        files.iter().find(|file| file.0 == name).map(|&(_, text)| (kind, Cow::from(text)))
    };
    find("text/css; charset=utf-8", STYLES).or_else(|| find("text/javascript; charset=utf-8", SCRIPTS))
}

/// The page as one file that holds the JSON `answers` to the calls it will make, and may fetch nothing.
pub(super) fn folded(answers: &str) -> Result<String> {
    // A module in a `data:` URL has no neighbours, so the modules find one another through an import map.
    let inline = |&(name, text): &(&str, &str)| {
        let text = STANDARD.encode(text.replace(" from \"./", " from \"page/"));
        (format!("page/{name}"), format!("data:text/javascript;charset=utf-8;base64,{text}"))
    };
    let map = compact(&BTreeMap::from([("imports", SCRIPTS.iter().map(inline).collect::<BTreeMap<_, _>>())]))?;
    let start = "import \"page/main.js\";";
    // A browser hashes what it has parsed, which has no carriage returns.
    let style: String = STYLES.iter().flat_map(|(_, text)| text.chars()).filter(|&c| c != '\r').collect();
    let [map_hash, start_hash, style_hash] = [&map, start, &style].map(|text| STANDARD.encode(Sha256::digest(text)));
    // In JSON, `<` can stand only inside a string, where its escape means the same and cannot end the element.
    let answers = answers.replace('<', "\\u003c");
    let head = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; \
         script-src data: 'sha256-{map_hash}' 'sha256-{start_hash}'; style-src 'sha256-{style_hash}'\">\n\
         <style>{style}</style>\n<script type=\"importmap\">{map}</script>\n<script type=\"module\">{start}</script>\n\
         <script type=\"application/json\" id=\"answers\">{answers}</script>"
    );
    Ok(shell("review", &head))
}
