//! What a diagnosis says, as data and as text.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::cellular::sim::Runtime;

/// All that one run shows to be wrong. A lost run always has a starving cell or a note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diagnosis {
    /// Whether the run won. It can, and still leave cells starving once their first glow is set.
    pub won: bool,
    /// The tick of the win.
    pub won_at_tick: Option<u32>,
    /// The length of the run.
    pub ticks: u32,
    /// Whether it began with the reset after a drag, and not with loading.
    pub as_played: bool,
    /// The engine that it ran on, unless that is the C# one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<Runtime>,
    /// In cell order, then slot order.
    pub starving: Vec<Starving>,
    /// What is wrong besides.
    pub notes: Vec<Note>,
}

/// A cell that cannot go on reacting, and one resource that it lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Starving {
    /// The cell's id.
    pub cell_id: String,
    /// The resource's name.
    pub resource: String,
    /// Why it lacks it.
    pub cause: Cause,
    /// The cause in full, for people.
    pub message: String,
    /// The cells that the resource would have to pass, from a producer to this one. Each touches the next, unless
    /// no chain of cells joins the two ends. Empty if nothing produces it.
    pub route: Vec<String>,
    /// The cell on the route beyond which too little gets.
    pub stops_at: Option<String>,
}

/// Why a cell lacks a resource. It displays as it is written in JSON, such as `no-route`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// No cell has a source for it.
    NoProducer,
    /// No chain of touching cells that take it leads from a producer.
    NoRoute,
    /// A cell on the route would buy it, but can spare nothing that the seller takes.
    NothingToPayWith,
    /// Offers for it are made, and lose to others.
    Outbid,
    /// What is made gets through, but is too little.
    ShortSupply,
    /// A cell on the route keeps all that it can hold as its reserve.
    HeldInReserve,
    /// The only offers are too small to cover a red myco's fee.
    BelowFee,
}

/// A fault that is not one cell's lack of one resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Note {
    /// What sort of fault it is.
    pub code: Topic,
    /// The cells concerned. For a split circuit, those outside its largest group.
    pub cell_ids: Vec<String>,
    /// The resource concerned, if there is one.
    pub resource: Option<String>,
    /// The fault in full, for people.
    pub message: String,
}

/// The sort of a note. It displays as it is written in JSON, such as `idle-myco`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Topic {
    /// Recent swaps leave the required cells in more than one group.
    SplitCircuit,
    /// A myco has stopped swapping, or never began.
    IdleMyco,
    /// Cells with one product get in one another's way.
    DuplicateProducers,
    /// A resource's sources cannot keep its users glowing, however the cells stand.
    SourceTooLow,
    /// A required resource has not changed hands recently.
    NotTraded,
    /// A required cell has no need, so it can never react.
    NeverGlows,
    /// No cell is required, and then the game never declares a win.
    NoRequiredCells,
    /// The run ends too soon: the circuit is alive, but not yet for long enough, or it would win by tick 200.
    TooBrief,
    /// It wins as loaded and not as played, or the other way about.
    DependsOnEntry,
    /// It wins on the C# engine, and not on the web one.
    DependsOnEngine,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.as_played { "as played" } else { "as loaded" };
        let how = format!("{how}{}", self.engine.unwrap_or_default().clause());
        match self.won_at_tick {
            Some(tick) if self.starving.is_empty() => writeln!(f, "won at tick {tick} {how}, and no cell starves")?,
            Some(tick) => writeln!(f, "won at tick {tick} {how}, but some cells starve later")?,
            None => writeln!(f, "not won by tick {} {how}", self.ticks)?,
        }
        self.starving.iter().try_for_each(|starving| write!(f, "\n{starving}"))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "\n{}\n  {}", note.code, note.message))
    }
}

impl fmt::Display for Starving {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} lacks {}: {}\n  {}", self.cell_id, self.resource, self.cause, self.message)?;
        if self.route.len() < 2 {
            return Ok(());
        }
        write!(f, "  route: {}", self.route[0])?;
        for hop in self.route.windows(2) {
            let arrow = if self.stops_at.as_ref() == Some(&hop[0]) { "-x->" } else { "->" };
            write!(f, " {arrow} {}", hop[1])?;
        }
        writeln!(f)
    }
}

/// Names in a sentence: `a, b and c`. A long list is cut short, as the data has them all.
pub(super) fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST_NAMED: usize = 6;
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(MOST_NAMED).map(|name| name.as_ref().into()).collect();
    shown.extend(Some(names.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    match shown.split_last() {
        None => "nothing".into(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}
