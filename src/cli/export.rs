//! `export`: levels as Tiled maps, and ice levels as Aycblok's files.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use levelsmith::text::has_extension;
use levelsmith::tiled::Export;
use levelsmith::{Kinds, store};

use super::output::{self, Answer};
use super::render::subject::Subject;

const EXTENSIONS: [&str; 4] = ["tmx", "tmj", "json", "xml"];

#[derive(clap::Args)]
pub struct Args {
    /// A level of any kind, or a folder of levels
    path: PathBuf,
    /// The folder to write into; or, for one level, a file ending in .tmx, .tmj, .json or .xml
    #[arg(short, long, value_name = "PATH", default_value = ".", aliases = ["output", "save-dir"])]
    out: PathBuf,
    /// The forms to write, parted by commas [default: what --out ends in, or else tiled]
    #[arg(long, value_enum, value_delimiter = ',', visible_alias = "to")]
    format: Vec<Format>,
    /// Replace files that exist and differ
    #[arg(long)]
    overwrite: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Both of Tiled's forms
    Tiled,
    /// Tiled's XML
    Tmx,
    /// Tiled's JSON
    Tmj,
    /// Both of Aycblok's forms, for ice
    Aycblok,
    /// Aycblok's JSON
    #[value(alias = "json")]
    AycblokJson,
    /// Aycblok's XML
    #[value(alias = "xml")]
    AycblokXml,
}

impl Format {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Format::Tiled => &["tmx", "tmj"],
            Format::Tmx => &["tmx"],
            Format::Tmj => &["tmj"],
            Format::Aycblok => &["json", "xml"],
            Format::AycblokJson => &["json"],
            Format::AycblokXml => &["xml"],
        }
    }
}

pub fn run(args: Args) -> Result<Answer> {
    let subjects = Subject::all_at(&args.path)?;
    let named = EXTENSIONS.into_iter().find(|end| has_extension(&args.out, end) && !args.out.is_dir());
    let is_asked = |end: &&str| args.format.iter().any(|format| format.extensions().contains(end));
    let mut extensions: Vec<&str> = EXTENSIONS.into_iter().filter(is_asked).collect();
    match named {
        Some(_) if subjects.len() > 1 => bail!("there are {} levels, so --out must be a folder", subjects.len()),
        Some(end) if !extensions.is_empty() && !extensions.contains(&end) => {
            bail!("--out ends in .{end}, which --format does not")
        }
        Some(end) => extensions = vec![end],
        None if extensions.is_empty() => extensions.extend(Format::Tiled.extensions()),
        None => {}
    }

    let kinds = Kinds::default();
    let bar = output::progress("levels", Some(subjects.len() as u64));
    let (mut written, mut failed) = (0, 0);
    for subject in &subjects {
        let path_for =
            |end: &str| if named.is_some() { args.out.clone() } else { args.out.join(subject.file_name(end)) };
        let paths: Vec<(&str, PathBuf)> = extensions.iter().map(|&end| (end, path_for(end))).collect();
        match export(&kinds, subject, &paths, args.overwrite) {
            Ok(paths) => {
                written += usize::from(!paths.is_empty());
                bar.suspend(|| paths.iter().try_for_each(|path| output::print(format_args!("{}\n", path.display()))))?;
            }
            Err(error) if subjects.len() == 1 => return Err(error),
            Err(error) => {
                failed += 1;
                bar.suspend(|| output::error(error));
            }
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    if failed > 0 {
        bail!("{failed} of {} levels could not be exported", subjects.len());
    } else if written == 0 {
        bail!("{}: Aycblok's files hold only ice levels, and there is none here", args.path.display());
    } else if written < subjects.len() {
        output::note(format_args!("passed over {} that Aycblok cannot hold, not being ice", subjects.len() - written));
    }
    Ok(Answer::Yes)
}

/// Writes one level in each form that can hold it, all into one folder. Returns the paths of those forms.
fn export(kinds: &Kinds, subject: &Subject, paths: &[(&str, PathBuf)], overwrite: bool) -> Result<Vec<PathBuf>> {
    let (kind, source) = subject.open(kinds)?;
    let wants = |format: Format| paths.iter().any(|(end, _)| format.extensions().contains(end));
    let map = if wants(Format::Tiled) { Some(Export::new(kind.name(), &kind.draw(&source)?)?) } else { None };
    let ice = (wants(Format::Aycblok) && kind.name() == "ice").then(|| subject.ice_solution(&source)).transpose()?;

    let mut texts = Vec::new();
    for (end, path) in paths {
        let text = match (*end, &map, &ice) {
            ("tmx", Some(map), _) => map.tmx(),
            ("tmj", Some(map), _) => map.tmj()?,
            ("json", _, Some((puzzle, moves))) => puzzle.aycblok_json(moves)?,
            ("xml", _, Some((puzzle, moves))) => puzzle.aycblok_xml(moves)?,
            _ => continue,
        };
        if path.canonicalize().is_ok_and(|path| subject.path.canonicalize().is_ok_and(|own| own == path)) {
            bail!("{}: this is the level itself; name another place with --out", path.display());
        }
        texts.push((path, text));
    }
    let Some((first, _)) = texts.first() else { return Ok(Vec::new()) };
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut files: Vec<(String, &[u8])> = texts.iter().map(|(path, text)| (name(path), text.as_bytes())).collect();
    files.extend(map.as_ref().map(|map| (map.image_name().to_string(), map.image())));
    let folder = first.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    store::write_all(folder, &files, overwrite)?;
    Ok(texts.iter().map(|&(path, _)| path.clone()).collect())
}
