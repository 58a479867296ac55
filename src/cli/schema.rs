//! `schema`: JSON Schemas, made from the types that read and write our files.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use levelsmith::pack::{Approval, Manifest, Recipe, VerifyReport};
use levelsmith::{Kinds, json, store};
use schemars::{Schema, schema_for};

use super::output::{self, Answer};

#[derive(clap::Args)]
pub struct Args {
    /// The format, such as recipe, manifest or dungeon-start; without one, all schemas by name
    #[arg(value_parser = Names)]
    name: Option<String>,
    /// Print only the names
    #[arg(long, conflicts_with_all = ["name", "out"])]
    list: bool,
    /// Write NAME.schema.json into this folder, replacing what is there
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Checks a name only once one is given, so that no other command pays for making the schemas.
#[derive(Clone)]
struct Names;

impl clap::builder::TypedValueParser for Names {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        PossibleValuesParser::new(schemas().into_iter().map(|(name, _)| name)).parse_ref(command, arg, value)
    }
}

pub fn run(args: Args) -> Result<Answer> {
    let mut schemas = schemas();
    schemas.retain(|(name, _)| args.name.as_ref().is_none_or(|asked| asked == name));
    if args.list {
        output::print(schemas.iter().map(|(name, _)| format!("{name}\n")).collect::<String>())?;
    } else if let Some(folder) = &args.out {
        for (name, schema) in &schemas {
            let path = folder.join(format!("{name}.schema.json"));
            store::write(&path, json::write(schema)?.as_bytes())?;
            output::print(format_args!("{}\n", path.display()))?;
        }
    } else if let [(_, schema)] = &schemas[..] {
        output::print(json::write(schema)?)?;
    } else {
        let by_name: serde_json::Map<_, _> =
            schemas.into_iter().map(|(name, schema)| (name, schema.to_value())).collect();
        output::print(json::write(&by_name)?)?;
    }
    Ok(Answer::Yes)
}

fn schemas() -> Vec<(String, Schema)> {
    let mut schemas = vec![
        ("recipe".to_string(), schema_for!(Recipe)),
        ("manifest".to_string(), schema_for!(Manifest)),
        ("approval".to_string(), schema_for!(Approval)),
        ("verify-report".to_string(), schema_for!(VerifyReport)),
    ];
    for kind in Kinds::default().iter() {
        for (name, schema) in kind.file_schemas().into_iter().chain([("options", kind.options_schema())]) {
            let is_prefixed = name.starts_with(kind.name());
            schemas.push((if is_prefixed { name.to_string() } else { format!("{}-{name}", kind.name()) }, schema));
        }
    }
    schemas
}
