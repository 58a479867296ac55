//! Why a candidate could not be made at all.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::dungeon) enum Refusal {
    TooLittleFloor,
    NoPlaceForTemplates,
    NoPlaceForDoors,
    NoPlaceForLoops,
    NoPlaceForOneWays,
    NoPlaceForContents,
    Unsound,
}

impl Refusal {
    /// Its name in a tally.
    pub fn reason(self) -> &'static str {
        match self {
            Refusal::TooLittleFloor => "too-little-floor",
            Refusal::NoPlaceForTemplates => "no-place-for-templates",
            Refusal::NoPlaceForDoors => "no-place-for-doors",
            Refusal::NoPlaceForLoops => "no-place-for-loops",
            Refusal::NoPlaceForOneWays => "no-place-for-one-ways",
            Refusal::NoPlaceForContents => "no-place-for-contents",
            Refusal::Unsound => "not-proven",
        }
    }

    /// What follows "no candidate had".
    pub fn lack(self) -> &'static str {
        match self {
            Refusal::TooLittleFloor => "two tiles of floor, for a start and an exit",
            Refusal::NoPlaceForTemplates => {
                "space for the room templates, with no more contents than were asked for. Ask for larger or fewer \
                 rooms or a larger map, or give the templates more doorways"
            }
            Refusal::NoPlaceForDoors => "rooms enough for its doors and keys. Ask for more rooms or fewer doors",
            Refusal::NoPlaceForLoops => {
                "a place for each loop, between two rooms behind the same doors. Ask for more rooms or fewer loops"
            }
            Refusal::NoPlaceForOneWays => "a place for each one-way shortcut. Ask for more rooms or fewer one-ways",
            Refusal::NoPlaceForContents => {
                "free tiles for all its contents, with the treasure in side rooms. Ask for more rooms or fewer contents"
            }
            Refusal::Unsound => {
                "a proof that nothing is out of reach and no order of play traps the player. Look at the doors and \
                 one-way tiles of any room templates, or ask for fewer small keys"
            }
        }
    }
}
