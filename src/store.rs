//! Safe writing: a file is whole or absent, and one that differs is never replaced unless that was asked for.

use std::io::Write;
use std::path::Path;

use crate::{Error, ErrorKind, Fault, Result};

/// Writes a file through a temporary name beside it, making its folder if need be. It replaces what was there.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let attempt = || -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        // `File::create_new` gives the user's usual permissions, where a temporary file's own would be private.
        let mut file =
            tempfile::Builder::new().prefix(".levelsmith-").make_in(folder, |p| std::fs::File::create_new(p))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::io("write", path, &cause))
}

/// Writes named files into a folder. Without `overwrite`, nothing is written if any of them exists and differs.
pub fn write_all(folder: &Path, files: &[(String, &[u8])], overwrite: bool) -> Result<()> {
    let mut changed = Vec::new();
    let mut conflicts = Vec::new();
    for (name, bytes) in files {
        let path = folder.join(name);
        match std::fs::read(&path) {
            Ok(present) if present == *bytes => {}
            Ok(_) if !overwrite => conflicts.push(Fault {
                file: Some(path.display().to_string()),
                ..Fault::new("it exists and differs; pass --overwrite to replace it")
            }),
            _ => changed.push((path, bytes)),
        }
    }
    Error::check(ErrorKind::Conflict, conflicts)?;
    changed.into_iter().try_for_each(|(path, bytes)| write(&path, bytes))
}
