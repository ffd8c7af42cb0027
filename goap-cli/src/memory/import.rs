use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use goap_cbr::Outcome;
use goap_store::{Column, DateOrder, DecimalMark, ImportOptions, Store, TimeUnit};

use super::{Format, finish_adding};
use crate::{
    error::{Error, in_file},
    learned::pair,
};

#[derive(clap::Args)]
pub struct Args {
    /// The memory file; it is created if need be
    memory: PathBuf,
    /// The log, or - for standard input
    log: PathBuf,
    /// The log's format [default: by its extension]
    #[arg(long)]
    format: Option<Format>,
    /// The heading of a CSV column, such as action=Name or at=LastRun; may be repeated
    #[arg(long, value_name = "ROLE=HEADING", value_parser = column)]
    column: Vec<(Column, String)>,
    /// What a word in the outcome column means, such as 0=success; may be repeated
    #[arg(long, value_name = "WORD=OUTCOME", value_parser = outcome)]
    outcome: Vec<(String, Outcome)>,
    /// A CSV column that is not a feature; may be repeated
    #[arg(long, value_name = "HEADING")]
    ignore: Vec<String>,
    /// How to read a date such as 01/02/2026
    #[arg(long, value_name = "ORDER", value_parser = one_of(&[
        ("day-first", DateOrder::DayFirst),
        ("month-first", DateOrder::MonthFirst),
    ]))]
    date_order: Option<DateOrder>,
    /// What stands before the decimals of a number
    #[arg(long, value_name = "MARK", value_parser = one_of(&[
        ("point", DecimalMark::Point),
        ("comma", DecimalMark::Comma),
    ]))]
    decimal_mark: Option<DecimalMark>,
    /// What a time that is a plain number counts
    #[arg(long, value_name = "UNIT", value_parser = one_of(&[
        ("s", TimeUnit::Seconds),
        ("ms", TimeUnit::Milliseconds),
        ("us", TimeUnit::Microseconds),
        ("ns", TimeUnit::Nanoseconds),
        ("days", TimeUnit::Days),
    ]))]
    time_unit: Option<TimeUnit>,
    /// The zone of times that give none, such as Europe/Oslo [default: UTC]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    /// The log's encoding, such as windows-1252 [default: UTF-8]
    #[arg(long)]
    encoding: Option<String>,
}

pub fn run(args: &Args, json: bool) -> Result<(), Error> {
    let format = args.format.map_or_else(|| Format::of(&args.log), Ok)?;
    let log: Box<dyn Read> = if args.log == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(&args.log).map_err(in_file(&args.log))?)
    };
    let mut options = ImportOptions::default();
    options.columns = args.column.iter().cloned().collect();
    options.outcomes = args.outcome.iter().cloned().collect();
    options.ignore.clone_from(&args.ignore);
    options.date_order = args.date_order;
    options.decimal_mark = args.decimal_mark;
    options.time_unit = args.time_unit;
    options.time_zone.clone_from(&args.time_zone);
    options.encoding.clone_from(&args.encoding);

    let mut is_open = false;
    let imported = Store::open_and(&args.memory, |store| {
        is_open = true;
        match format {
            Format::Csv => store.import_csv(log, &options),
            Format::Jsonl => store.import_jsonl(log, &options),
        }
    });
    let (store, added) = imported.map_err(|error| {
        use goap_store::Error::{Io, Log, Options};
        let is_in_log = is_open && matches!(error, Log { .. } | Io(_) | Options(_));
        in_file(if is_in_log { &args.log } else { &args.memory })(error)
    })?;
    finish_adding(&store, added, json)
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(|chosen| {
        choices.iter().find(|(name, _)| *name == chosen).map(|(_, value)| *value).ok_or(chosen)
    })
}

fn column(text: &str) -> Result<(Column, String), String> {
    let (role, heading) = pair(text)?;
    let roles = Column::ALL.map(|column| column.headings()[0]);
    let column = Column::ALL.into_iter().find(|column| column.headings().contains(&role));
    let column = column.ok_or_else(|| format!("the role is one of {}", roles.join(", ")))?;
    Ok((column, heading.into()))
}

fn outcome(text: &str) -> Result<(String, Outcome), String> {
    let (word, outcome) = pair(text)?;
    Ok((word.into(), outcome.parse::<Outcome>().map_err(|error| error.to_string())?))
}
