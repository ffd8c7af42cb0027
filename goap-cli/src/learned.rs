//! What `plan` and `bench` take from a memory file.

use std::{path::PathBuf, time::SystemTime};

use goap_cbr::{Context, Feature, Time};
use goap_enrich::Learner;
use goap_formats::Problem;
use goap_store::Store;

use crate::error::{Error, in_file};

#[derive(clap::Args)]
pub struct LearnedArgs {
    /// Also plan under the costs learned in this memory file
    #[arg(long, value_name = "PATH")]
    memory: Option<PathBuf>,
    /// A feature of the situation, such as weather=rain or load=40; may be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "memory", value_parser = feature)]
    context: Vec<(String, Feature)>,
    /// The time, in RFC 3339 or as a whole number of ticks [default: now]
    #[arg(long, value_name = "TIME", requires = "memory", value_parser = time)]
    at: Option<Time>,
}

/// What was learned, and the situation to apply it to.
pub struct Learned {
    pub learner: Learner,
    pub context: Context,
    pub at: Time,
}

impl LearnedArgs {
    pub fn load(&self, problem: &Problem) -> Result<Option<Learned>, Error> {
        let Some(path) = &self.memory else { return Ok(None) };
        let mut context = Context::new();
        for (name, value) in &self.context {
            if context.get(name).is_some() {
                return Err(Error::Usage(format!("the feature `{name}` is given twice")));
            }
            context.set(name, value);
        }
        let store = Store::open_existing(path).map_err(in_file(path))?;
        let learner = store.learner(&problem.sections.learning).map_err(in_file(path))?;
        Ok(Some(Learned { learner, context, at: or_now(self.at) }))
    }
}

pub fn or_now(at: Option<Time>) -> Time {
    at.unwrap_or_else(|| SystemTime::now().into())
}

/// The two sides of `NAME=VALUE`.
pub fn pair(text: &str) -> Result<(&str, &str), String> {
    let (name, value) = text.split_once('=').ok_or("expected two parts with `=` between them")?;
    Ok((name.trim(), value.trim()))
}

/// The value is read as JSON, or else is a symbol.
fn feature(text: &str) -> Result<(String, Feature), String> {
    let (name, value) = pair(text)?;
    let feature = match serde_json::from_str(value) {
        Ok(feature) => feature,
        Err(error) if value.starts_with(['[', '"']) => return Err(error.to_string()),
        Err(_) if value.contains(['=', ',']) => {
            return Err("give each feature its own --context, write decimals with a point, and \
                        put a symbol that holds `=` or `,` in double quotes"
                .into());
        }
        // As a log is read: `True` is a flag and `.5` a number, but `007` is a code.
        Err(_) => match (value.to_lowercase().parse::<bool>(), value.parse::<f64>()) {
            (Ok(flag), _) => flag.into(),
            (_, Ok(number)) if number.is_finite() && !value.starts_with('0') => number.into(),
            _ => value.into(),
        },
    };
    Ok((name.into(), feature))
}

/// RFC 3339, a date in UTC, or ticks.
pub fn time(text: &str) -> Result<Time, String> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return serde_json::from_str(text).map_err(|error| error.to_string());
    }
    let midnight = format!("{text}T00:00:00Z").parse();
    midnight.or_else(|_| text.parse::<Time>()).map_err(|error| error.to_string())
}
