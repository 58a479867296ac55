//! The command line: a file a subcommand. This is the only code that prints, reads the clock or exits.

mod approve;
mod arcade;
mod completions;
mod explain;
mod export;
mod generate;
mod legacy;
mod merge;
mod output;
mod pack;
mod render;
mod repair;
mod review;
mod schema;
mod sim;
mod solve;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use levelsmith::limits;
use output::Answer;

/// Authors puzzle levels and proves them before they ship.
#[derive(Parser)]
#[command(name = "levelsmith", version, max_term_width = 110, args_override_self = true)]
#[command(
    after_help = "Exit codes: 0 yes; 1 a clean no (unsolved, gave up, a level failed); 2 the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Worker threads [default: one a core]. Results are the same with any number
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=limits::THREADS))]
    threads: Option<u64>,
}

#[derive(Subcommand)]
enum Command {
    /// Make one level, or a range of them
    Generate(Box<generate::Args>),
    /// Build a whole pack from a TOML recipe
    Pack(Box<pack::Args>),
    /// Join the shards of a pack
    Merge(Box<merge::Args>),
    /// Check shipped levels of any kind
    Verify(Box<verify::Args>),
    /// Solve a level, or a folder of starts
    Solve(Box<solve::Args>),
    /// Run a Cellular fixture
    Sim(Box<sim::Args>),
    /// Say why a design does not win
    Explain(Box<explain::Args>),
    /// Find the fewest changes that make a design win
    Repair(Box<repair::Args>),
    /// Let a near-win ship all the same, or set it aside
    Approve(Box<approve::Args>),
    /// Look at levels and play them in the browser
    Review(Box<review::Args>),
    /// Play Cellular's arcade mode, or let a bot play it
    Arcade(Box<arcade::Args>),
    /// Draw a level as a picture
    Render(Box<render::Args>),
    /// Write levels for Tiled or Aycblok
    Export(Box<export::Args>),
    /// Print the JSON Schema of a file format
    Schema(Box<schema::Args>),
    /// Print shell completions, or the man page
    Completions(Box<completions::Args>),
}

pub fn main() -> ExitCode {
    match run(Cli::parse_from(legacy::translate(std::env::args_os().collect()))) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            output::error(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> Result<Answer> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global()?;
    }
    match cli.command {
        Command::Generate(args) => generate::run(*args),
        Command::Pack(args) => pack::run(*args),
        Command::Merge(args) => merge::run(*args),
        Command::Verify(args) => verify::run(*args),
        Command::Solve(args) => solve::run(*args),
        Command::Sim(args) => sim::run(*args),
        Command::Explain(args) => explain::run(*args),
        Command::Repair(args) => repair::run(*args),
        Command::Approve(args) => approve::run(*args),
        Command::Review(args) => review::run(*args),
        Command::Arcade(args) => arcade::run(*args),
        Command::Render(args) => render::run(*args),
        Command::Export(args) => export::run(*args),
        Command::Schema(args) => schema::run(*args),
        Command::Completions(args) => completions::run(*args),
    }
}
