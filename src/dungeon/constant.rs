//! Figures that the options settle, so that a fitness or a requirement could never change them.

use super::{DungeonOptions, Generator, Measures, figures};
use crate::search::{Fitness, Requirements};
use crate::{Error, Result};

/// Why every map that these options make has the same value of a figure, if that is so.
fn why_constant(options: &DungeonOptions, required: &Requirements, figure: &str) -> Option<String> {
    let has_templates = options.room_templates.is_some();
    let is_corridors = options.generator == Generator::Corridors && options.grow.is_none();
    let has_keys = options.locks.max(options.small_keys) > Some(0) || has_templates || options.grow.is_some();
    let set_by_option = |is_given: bool| {
        (is_given || !has_templates).then(|| format!("the option `{}` sets it", figure.replace('_', "-")))
    };
    match figure {
        "locks" => set_by_option(true),
        "small_keys" => set_by_option(options.small_keys.is_some()),
        "one_ways" => set_by_option(options.one_ways.is_some()),
        "treasures" => set_by_option(options.treasures.is_some()),
        "monsters" => set_by_option(options.monsters.is_some()),
        "templates" if !has_templates => Some("there are no `room-templates`".into()),
        "backtracking" | "key_detour" | "door_first_share" if !has_keys => {
            Some("it is 0 without `locks` or `small-keys`".into())
        }
        "rooms" if options.n_rooms.is_some() || (is_corridors && !required.uses("rooms")) => {
            Some("every map has exactly `n-rooms`".into())
        }
        "loops" if is_corridors && !options.asks_for_contents() && required.bounds("loops").0 <= 0.0 => {
            Some("the generator `corridors` makes none without the option `loops`".into())
        }
        _ => None,
    }
}

/// Refuses a requirement or a fitness on such a figure. A measure in a fitness that also names a figure which does
/// change is only a warning, since stored levels were made with such sums.
pub(super) fn check(options: &DungeonOptions, fitness: &Fitness, required: &Requirements) -> Result<Vec<String>> {
    let complaint = |option: &str, figure: &str| {
        let why = why_constant(options, required, figure)?;
        Some(format!("`{option}` names `{figure}`, which these options can never change: {why}"))
    };
    if let Some(complaint) = required.names().find_map(|figure| complaint("require", figure)) {
        return Err(Error::options(complaint));
    }
    let named = || figures::NAMES.into_iter().filter(|figure| fitness.uses(figure));
    let can_rank = named().any(|figure| why_constant(options, required, figure).is_none());
    let complaints = named().filter_map(|figure| Some((figure, complaint("fitness", figure)?)));
    let warning = |(figure, complaint): (&str, String)| match can_rank && Measures::NAMES.contains(&figure) {
        true => Ok(complaint),
        false => Err(Error::options(complaint)),
    };
    complaints.map(warning).collect()
}
