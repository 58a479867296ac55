//! `sim --debug`: feeds the stepper from the keyboard, a pipe or a script.

use std::io::{BufRead, IsTerminal, Read};
use std::path::Path;

use crate::cellular::diagnose::Stepper;
use crate::text::Source;
use crate::{Error, limits};
use anyhow::{Context, Result};

use crate::cli::output::{self, Answer};

pub fn run(mut stepper: Stepper, commands: Option<&str>) -> Result<Answer> {
    let source = match commands.filter(|&commands| commands != "-") {
        Some(path) if names_a_file(path) => Source::read(path)?,
        Some(commands) => Source::new("--commands", commands),
        None if std::io::stdin().is_terminal() => return converse(&mut stepper),
        None => {
            let mut bytes = Vec::new();
            std::io::stdin()
                .take(limits::FILE_BYTES + 1)
                .read_to_end(&mut bytes)
                .context("cannot read the commands")?;
            limits::check("the size of the commands", bytes.len() as u64, limits::FILE_BYTES)?;
            Source::decode("standard input", &bytes)?
        }
    };
    follow(&mut stepper, &source)
}

/// No command is one word with a dot or a slash in it, so that is a script even if it is missing.
fn names_a_file(text: &str) -> bool {
    Path::new(text).is_file() || (text.contains(['.', '/', '\\']) && !text.contains([' ', ';']))
}

/// Echoes each command above its answer, and stops at the first that is refused.
fn follow(stepper: &mut Stepper, script: &Source) -> Result<Answer> {
    for (number, line) in (1..).zip(script.text().lines()).filter(|(_, line)| !line.trim().starts_with('#')) {
        let mut column = 1;
        for command in line.split(';') {
            let indent = command.chars().take_while(|character| character.is_whitespace()).count();
            let refused = |error: Error| Error::from(script.fault_at(number, column + indent, error.to_string()));
            let Some(answer) = stepper.execute(command).map_err(refused)? else { return Ok(Answer::Yes) };
            if !answer.is_empty() && !output::print_while_read(format_args!("> {}\n{answer}", command.trim()))? {
                return Ok(Answer::Yes);
            }
            column += command.chars().count() + 1;
        }
    }
    Ok(Answer::Yes)
}

fn converse(stepper: &mut Stepper) -> Result<Answer> {
    output::print(stepper.execute("map")?.unwrap_or_default() + "`help` lists the commands.\n")?;
    let mut lines = std::io::stdin().lock().split(b'\n');
    while output::print_while_read(format_args!("tick {}> ", stepper.clock()))? {
        let Some(line) = lines.next().transpose().context("cannot read a command")? else { break };
        for command in String::from_utf8_lossy(&line).split(';') {
            match stepper.execute(command) {
                Ok(Some(answer)) => output::print(answer)?,
                Ok(None) => return Ok(Answer::Yes),
                Err(error) => output::error(error),
            }
        }
    }
    output::print("\n")?;
    Ok(Answer::Yes)
}
