use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::PathBuf,
};

use goap_store::Error::Io;

use super::{Format, left_out, open, print};
use crate::{
    error::{Error, in_file},
    table::counted,
};

#[derive(clap::Args)]
pub struct Args {
    /// The memory file
    memory: PathBuf,
    /// The file to write, which must not exist yet [default: standard output]
    out: Option<PathBuf>,
    /// The format [default: by the extension, or jsonl]
    #[arg(long)]
    format: Option<Format>,
}

pub fn run(args: &Args, json: bool) -> Result<(), Error> {
    let by_name = || args.out.as_deref().map_or(Ok(Format::Jsonl), Format::of);
    let format = args.format.map_or_else(by_name, Ok)?;
    let store = open(&args.memory)?;
    let export = |out: &mut dyn Write| match format {
        Format::Csv => store.export_csv(out),
        Format::Jsonl => store.export_jsonl(out),
    };
    let Some(path) = &args.out else {
        match export(&mut io::stdout().lock()) {
            Ok(done) if done.left_out > 0 => {
                _ = writeln!(io::stderr(), "{}", left_out(done.left_out).trim_start());
            }
            Ok(_) => {}
            Err(Io(error)) if error.kind() == ErrorKind::BrokenPipe => {}
            Err(Io(error)) => return Err(Error::Output(error)),
            Err(error) => return Err(in_file(&args.memory)(error)),
        }
        return Ok(());
    };
    let mut file = File::create_new(path).map_err(in_file(path))?;
    let done = export(&mut file).and_then(|done| Ok(file.sync_all().map(|()| done)?));
    drop(file);
    let done = done.map_err(|error| {
        // Half an export must not pass for a whole one.
        _ = fs::remove_file(path);
        in_file(if matches!(error, Io(_)) { path } else { &args.memory })(error)
    })?;
    let text = format_args!("Wrote {}.{}", counted(done.cases, "case"), left_out(done.left_out));
    print(json, &done, text)
}
