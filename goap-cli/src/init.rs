//! `goap init`

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use crate::{
    error::{Error, in_file},
    output::{self, Exit, printable},
};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, which must not exist yet
    #[arg(default_value = "problem.toml")]
    file: PathBuf,
}

pub fn run(Args { file }: &Args) -> Result<Exit, Error> {
    let name = printable(&file.to_string_lossy());
    let refuse = |why| Error::Usage(format!("{name} {why}; try `goap init OTHER.toml`"));
    // The other commands go by the extension.
    if !file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
        return Err(refuse("does not end in .toml"));
    }
    write_starter(file).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => refuse("already exists"),
        _ => in_file(file)(error),
    })?;
    output::text(format_args!(
        "Wrote {name}. Next:\n\n  goap plan {name}\n  goap simulate {name}"
    ))?;
    Ok(Exit::Success)
}

fn write_starter(path: &Path) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(include_bytes!("starter.toml"));
    // Half a file would stand in the way of a second try.
    written.inspect_err(|_| _ = fs::remove_file(path))
}
