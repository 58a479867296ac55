//! `schema`: JSON Schemas, made from the types that read and write our files.

use std::path::PathBuf;

use crate::pack::{Approval, Manifest, Recipe, VerifyReport};
use crate::{Kinds, json, store};
use anyhow::Result;
use schemars::{Schema, schema_for};

use super::output::{self, Answer};

#[derive(clap::Args)]
pub struct SchemaArgs {
    /// The format, such as recipe, manifest or dungeon-start; without one, all schemas by name
    name: Option<String>,
    /// Print only the names
    #[arg(long, conflicts_with_all = ["name", "out"])]
    list: bool,
    /// Write NAME.schema.json into this folder, replacing what is there
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(kinds: &Kinds, args: SchemaArgs) -> Result<Answer> {
    let mut schemas = schemas(kinds);
    let names: Vec<&str> = schemas.iter().map(|(name, _)| name.as_str()).collect();
    if let Some(name) = args.name.as_ref().filter(|name| !names.contains(&name.as_str())) {
        anyhow::bail!("there is no schema `{name}`; {}", crate::text::suggestion(name, &names));
    }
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

fn schemas(kinds: &Kinds) -> Vec<(String, Schema)> {
    let mut schemas = vec![
        ("recipe".to_string(), schema_for!(Recipe)),
        ("manifest".to_string(), schema_for!(Manifest)),
        ("approval".to_string(), schema_for!(Approval)),
        ("verify-report".to_string(), schema_for!(VerifyReport)),
    ];
    let mut kinds: Vec<_> = kinds.iter().collect();
    kinds.sort_by_key(|kind| kind.name());
    for kind in kinds {
        for (name, schema) in kind.file_schemas().into_iter().chain([("options", kind.options_schema())]) {
            let is_prefixed = name.starts_with(kind.name());
            schemas.push((if is_prefixed { name.to_string() } else { format!("{}-{name}", kind.name()) }, schema));
        }
    }
    schemas
}
