//! The flags of all kinds on one command, and those of one kind picked out again.
//!
//! Which kind a file is, is known only once the command line has been parsed. So a command takes every kind's flags,
//! and those that were given are then parsed again by the one kind's own definitions. Two kinds may share a name.

use std::ffi::OsString;

use anyhow::{Result, anyhow};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::Kinds;
use crate::level::{Kind, Verbs};

type AddFlags = fn(Command) -> Command;

/// Each kind that has a verb, with its flags for it.
pub struct KindFlags(Vec<(&'static str, Command)>);

impl KindFlags {
    pub fn new(kinds: &Kinds, of_verb: impl Fn(Verbs) -> Option<AddFlags>) -> KindFlags {
        let own = |kind: &dyn Kind| Some((kind.name(), of_verb(kind.verbs())?(Command::new(kind.name()))));
        KindFlags(kinds.iter().filter_map(own).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn flags(&self) -> impl Iterator<Item = (&'static str, &Arg)> {
        self.0.iter().flat_map(|(kind, own)| own.get_arguments().map(|flag| (*kind, flag)))
    }

    /// Adds each kind's flags, under its name.
    pub fn add_to(&self, mut command: Command) -> Command {
        for (kind, flag) in self.flags() {
            let heading = kind.get(..1).map_or(kind.into(), |initial| initial.to_uppercase() + &kind[1..]);
            let taken = command.get_arguments().find(|other| other.get_id() == flag.get_id());
            command = match taken.map(|other| other.get_help().cloned().unwrap_or_default()) {
                None => command.arg(flag.clone().required(false).help_heading(heading)),
                Some(help) => command.mut_arg(flag.get_id(), |shared| {
                    let help = format!("{help}. {heading}: {}", flag.get_help().cloned().unwrap_or_default());
                    let is_a_kinds = self.flags().filter(|(_, other)| other.get_id() == flag.get_id()).count() > 1;
                    let takes_any = is_a_kinds && shared.get_action().takes_values();
                    if takes_any { shared.value_parser(clap::value_parser!(OsString)) } else { shared }.help(help)
                }),
            };
        }
        command
    }

    /// A kind's own flags, as they were given.
    pub fn of(&self, kind: &str, given: &ArgMatches) -> Result<ArgMatches> {
        let Some((_, own)) = self.0.iter().find(|(name, _)| *name == kind) else { return Ok(ArgMatches::default()) };
        let mut words = vec![OsString::from(kind)];
        for flag in own.get_arguments().filter(|flag| is_given(flag, given)) {
            if !flag.get_action().takes_values() {
                words.push(spelling(flag).into());
                continue;
            }
            for value in given.get_raw(flag.get_id().as_str()).into_iter().flatten() {
                words.push([format!("{}=", spelling(flag)).as_ref(), value].into_iter().collect());
            }
        }
        own.clone().try_get_matches_from(words).map_err(|why| {
            let why = why.to_string();
            anyhow!("{}", why.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default())
        })
    }

    /// For each flag that was given and that none of these kinds has, a sentence that says whose it is.
    pub fn foreign(&self, kinds: &[&str], given: &ArgMatches) -> Vec<String> {
        let is_used =
            |flag: &Arg| self.flags().any(|(kind, own)| kinds.contains(&kind) && own.get_id() == flag.get_id());
        let foreign = self.flags().filter(|(_, flag)| is_given(flag, given) && !is_used(flag));
        foreign.map(|(kind, flag)| format!("{} is for {kind} levels", spelling(flag))).collect()
    }
}

fn is_given(flag: &Arg, given: &ArgMatches) -> bool {
    given.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
}

fn spelling(flag: &Arg) -> String {
    format!("--{}", flag.get_long().unwrap_or_default())
}
