//! `goap report`, and the file that a report is written to.

use std::{
    fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use goap_report::Log;

use crate::{
    error::{Error, in_file},
    output::{self, Exit, printable},
};

#[derive(clap::Args)]
pub struct Args {
    /// Decision events, or the replies of `goap serve`, one JSON object a line
    log: PathBuf,
    /// The page to write
    #[arg(value_name = "OUT.html")]
    out: Page,
    /// The episode to go through, counted from 1 [default: the most eventful]
    #[arg(long, value_name = "NUMBER")]
    episode: Option<usize>,
}

/// Where a page goes. Only a page's name will do, so that a slip cannot overwrite a problem or a log.
#[derive(Clone)]
pub struct Page(PathBuf);

impl FromStr for Page {
    type Err = &'static str;

    fn from_str(path: &str) -> Result<Self, Self::Err> {
        let path = PathBuf::from(path);
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if extension != "html" && extension != "htm" {
            return Err("the name must end in .html");
        }
        let is_placed = path.parent().is_none_or(|it| it.as_os_str().is_empty() || it.is_dir());
        if is_placed { Ok(Self(path)) } else { Err("its folder does not exist") }
    }
}

impl Page {
    pub fn write(&self, page: &str) -> Result<(), Error> {
        fs::write(&self.0, page).map_err(in_file(&self.0))
    }

    pub fn announce(&self) -> Result<(), Error> {
        output::text(printable(&format!("The report is in {}.", self.0.display()))).map(drop)
    }
}

/// A page is named after its source, without the folders, which are nobody else's business.
pub fn title(source: &Path) -> String {
    source.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let mut log = Log::default();
    goap_formats::load_events(&args.log, |agent, event| log.push(agent, event))?;
    let page = goap_report::log_page(&title(&args.log), &log, args.episode)
        .map_err(|error| Error::Usage(format!("{}: {error}", args.log.display())))?;
    args.out.write(&page)?;
    args.out.announce()?;
    Ok(Exit::Success)
}
