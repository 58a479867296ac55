//! The game's two engines, and the three runs of a level that they make.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One way in which the game runs a level. They differ only in what mycos pick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Runtime {
    /// The C# engine
    #[default]
    Csharp,
    /// The engine of the web build, and of any build without .NET
    Web,
    /// That engine on a device that falls behind the tick
    WebSlow,
}

impl Runtime {
    pub(super) fn is_web(self) -> bool {
        self != Runtime::Csharp
    }

    /// ` on the web engine`, to follow a verb. It is empty for the engine that goes without saying.
    pub(crate) fn clause(self) -> String {
        if self.is_web() { format!(" on {self}") } else { String::new() }
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["the C# engine", "the web engine", "the web engine on a slow device"][*self as usize])
    }
}

/// The runs that a level must win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Engines {
    /// The C# engine
    Csharp,
    /// The engine of the web build, and of any build without .NET
    Web,
    /// That engine on a device that falls behind the tick
    WebSlow,
    /// All three
    #[default]
    All,
}

impl From<Runtime> for Engines {
    fn from(runtime: Runtime) -> Engines {
        [Engines::Csharp, Engines::Web, Engines::WebSlow][runtime as usize]
    }
}

impl Engines {
    /// The runs, the leading one first. A level with no myco runs alike on all, so it needs just one.
    pub(crate) fn runs(self, has_mycos: bool) -> &'static [Runtime] {
        let runs: &[Runtime] = match self {
            Engines::Csharp => &[Runtime::Csharp],
            Engines::Web => &[Runtime::Web],
            Engines::WebSlow => &[Runtime::WebSlow],
            Engines::All => &[Runtime::Csharp, Runtime::Web, Runtime::WebSlow],
        };
        if has_mycos { runs } else { &[Runtime::Csharp] }
    }

    /// The run that a search goes by, and whose figures are recorded.
    pub(crate) fn lead(self) -> Runtime {
        self.runs(true)[0]
    }

    pub(crate) fn is_all(&self) -> bool {
        *self == Engines::All
    }

    /// The choice that a level's options make.
    pub(crate) fn chosen_in(options: &crate::level::Options) -> Engines {
        Engines::named(options.0.get("engine").and_then(|name| name.as_str()))
    }

    /// The choice with this name, else all.
    pub(crate) fn named(name: Option<&str>) -> Engines {
        name.and_then(|name| clap::ValueEnum::from_str(name, false).ok()).unwrap_or_default()
    }
}
