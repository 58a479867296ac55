//! The settings at the head of a game.

use super::lines::{CodeLine, folded, read_each, split_name};
use super::palette::{NamedColours, Rgb};
use crate::{Fault, Result, text};

#[rustfmt::skip]
const WITH_VALUE: [&str; 11] = [
    "title", "author", "homepage", "background_color", "text_color", "color_palette", "key_repeat_interval",
    "again_interval", "flickscreen", "zoomscreen", "youtube",
];

#[rustfmt::skip]
const FLAGS: [&str; 10] = [
    "run_rules_on_level_start", "require_player_movement", "noaction", "noundo", "norestart", "norepeat_action", "debug",
    "verbose_logging", "throttle_movement", "scanline",
];

/// The settings that bear on play or on pictures.
#[derive(Clone, Debug, Default)]
pub struct Prelude {
    pub title: Option<String>,
    pub author: Option<String>,
    pub background_color: Rgb,
    pub run_rules_on_level_start: bool,
    pub require_player_movement: bool,
    pub noaction: bool,
    pub noundo: bool,
    pub norestart: bool,
}

pub fn read(lines: &[CodeLine]) -> Result<(Prelude, NamedColours)> {
    let (mut prelude, mut palette, mut background) = (Prelude::default(), NamedColours::USUAL, "black");
    read_each(lines, |line| {
        let (key, value) = setting(line)?;
        match key.as_str() {
            "title" => prelude.title = Some(value.to_string()),
            "author" => prelude.author = Some(value.to_string()),
            "run_rules_on_level_start" => prelude.run_rules_on_level_start = true,
            "require_player_movement" => prelude.require_player_movement = true,
            "noaction" => prelude.noaction = true,
            "noundo" => prelude.noundo = true,
            "norestart" => prelude.norestart = true,
            "color_palette" => {
                palette = NamedColours::named(&folded(value)).ok_or_else(|| {
                    line.fault(
                        value,
                        format!("`{value}` is no palette; {}", text::suggestion(value, &NamedColours::names())),
                    )
                })?;
            }
            "background_color" | "text_color" => {
                if palette.leading_color(value).is_none_or(|(_, length)| length != value.len()) {
                    return Err(line.fault(value, format!("`{value}` is no colour, such as `pink` or `#1a2b3c`")));
                }
                if key == "background_color" {
                    background = value;
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    prelude.background_color = palette.leading_color(background).and_then(|(color, _)| color).unwrap_or_default();
    Ok((prelude, palette))
}

fn setting<'l>(line: &'l CodeLine) -> std::result::Result<(String, &'l str), Fault> {
    let (word, value) = split_name(line.before_comment());
    let (key, value) = (folded(word), value.trim());
    let cause = if key == "realtime_interval" {
        "`realtime_interval` makes this a game in real time, of which nothing can be proved".to_string()
    } else if WITH_VALUE.contains(&key.as_str()) {
        if !value.is_empty() || line.text.trim_start().len() > word.len() {
            return Ok((key, value));
        }
        format!("`{key}` needs a value")
    } else if FLAGS.contains(&key.as_str()) {
        return Ok((key, value));
    } else {
        let word = line.text.split_whitespace().next().unwrap_or_default();
        format!(
            "`{word}` is no setting of the prelude; {}",
            text::suggestion(&key, &[&WITH_VALUE[..], &FLAGS].concat())
        )
    };
    Err(line.at_fault(cause))
}
