//! `goap serve`: reads requests, one a line, and answers each in turn.

mod agents;
mod knowledge;
mod scene;
mod server;
mod wire;

use std::{
    io::{self, BufRead, Read, Write},
    path::PathBuf,
};

use goap_formats::json;

use self::{
    knowledge::Knowledge,
    server::Server,
    wire::{Envelope, Head},
};
use crate::{
    error::Error,
    files::Files,
    limits::SearchLimits,
    output::{self, Exit, Pipe},
    report::Failure,
};

const MAX_REQUEST_BYTES: usize = 8 << 20;

#[derive(clap::Parser)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Keep what is learned in this file, which is created if need be and may be shared
    #[arg(long, value_name = "PATH")]
    memory: Option<PathBuf>,
    #[command(flatten)]
    limits: SearchLimits,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    converse(args, io::stdin().lock(), io::stdout().lock()).map(|()| Exit::Success)
}

/// Runs `goap serve` with these arguments, on other streams than the standard ones.
///
/// # Errors
/// The arguments or their files hold a mistake, or a stream fails.
pub fn serve(
    args: &[&str],
    requests: impl BufRead,
    replies: impl Write,
) -> Result<(), Box<dyn std::error::Error>> {
    let args: Args = clap::Parser::try_parse_from(["serve"].iter().chain(args))?;
    Ok(converse(&args, requests, replies)?)
}

fn converse(args: &Args, mut input: impl BufRead, mut replies: impl Write) -> Result<(), Error> {
    let loaded = args.files.load()?;
    for note in loaded.notes() {
        _ = writeln!(io::stderr(), "{}", output::printable(note));
    }
    let problem = loaded.problem();
    let knowledge = Knowledge::open(args.memory.as_deref(), problem.sections.learning.clone())?;
    let mut server = Server::new(&loaded, args.limits.suiting(&args.files), knowledge)?;
    let mut line = Vec::new();
    while read_line(&mut input, &mut line).map_err(Error::Input)? {
        let pipe = match text_of(&line) {
            Ok("") => continue,
            Ok(request) => answer(&mut server, request, &mut replies),
            Err(error) => output::json_to(&mut replies, &Failure::from(&error)),
        };
        if pipe? == Pipe::Closed {
            break;
        }
    }
    Ok(())
}

/// Says whether there was a line. Of one past the limit, it keeps just enough to show that.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let length = input.take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', line)?;
    if line.pop_if(|last| *last == b'\n').is_none() && length > MAX_REQUEST_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok(length > 0)
}

fn text_of(line: &[u8]) -> Result<&str, Error> {
    if line.len() > MAX_REQUEST_BYTES {
        let limit = MAX_REQUEST_BYTES >> 20;
        return Err(Error::Usage(format!("the request is longer than {limit} MiB")));
    }
    let text = str::from_utf8(line)
        .map_err(|error| Error::Usage(format!("the request is not UTF-8 text: {error}")))?;
    match text.trim_start_matches('\u{feff}').trim() {
        text if text.is_empty() || text.starts_with('{') => Ok(text),
        _ => Err(Error::Usage(r#"a request is a JSON object, such as {"op": "plan"}"#.into())),
    }
}

fn answer(server: &mut Server<'_>, request: &str, replies: &mut impl Write) -> Result<Pipe, Error> {
    // Read on its own, so that the reply to a bad request has its id too.
    let id = serde_json::from_str::<Head<'_>>(request).ok().and_then(|head| head.id);
    match json::from_str(request).map_err(Error::from).and_then(|request| server.handle(request)) {
        Ok(body) => output::json_to(replies, &Envelope { id, body }),
        Err(error) => output::json_to(replies, &Envelope { id, body: Failure::from(&error) }),
    }
}
