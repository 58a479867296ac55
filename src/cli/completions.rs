//! `completions`: shell completions and man pages, from the same definitions as `--help`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Command;

use super::output::{self, Answer};

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct CompletionsArgs {
    /// The shell to complete in
    shell: Option<clap_complete::Shell>,
    /// Print the man page instead
    #[arg(long)]
    man: bool,
    /// Write a man page for each subcommand into this folder
    #[arg(long, value_name = "DIR")]
    man_dir: Option<PathBuf>,
}

pub fn run(mut command: Command, args: CompletionsArgs) -> Result<Answer> {
    let mut text = Vec::new();
    if let Some(shell) = args.shell {
        clap_complete::generate(shell, &mut command, "levelsmith", &mut text);
    } else if let Some(folder) = args.man_dir {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .with_context(|| format!("{}: cannot write", folder.display()))?;
    } else {
        clap_mangen::Man::new(command).render(&mut text)?;
    }
    output::print(String::from_utf8_lossy(&text))?;
    Ok(Answer::Yes)
}
