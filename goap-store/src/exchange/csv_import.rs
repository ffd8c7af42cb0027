use std::borrow::Cow;
use std::io::Read;

use csv::{ByteRecord, StringRecord};
use goap_cbr::{Attempt, Case, Context, Name, Outcome};

use super::cell::{self, ID_PREFIX, is_any, is_blank};
use super::header::Header;
use super::numbers::Numbers;
use super::sheet::Sheet;
use super::times::Times;
use super::{Column, DecimalMark, Import, ImportOptions, NOT_UTF8};
use super::{at_line, decoded};
use crate::addition::Added;
use crate::error::Result;
use crate::store::Store;

/// How much of the log is searched for its header and for how it writes numbers and dates.
const SURVEY_BYTES: u64 = 1 << 20;

const SUCCESS: [&str; 7] = ["succeeded", "successful", "ok", "pass", "passed", "done", "completed"];
const FAILURE: [&str; 3] = ["failed", "fail", "error"];

impl Store {
    /// Adds the attempts of a CSV log, which has a row for each. Importing it again, or a longer
    /// copy of it, adds only what is new.
    ///
    /// # Errors
    /// A row cannot be read, or could be read in two ways; or the file cannot be written. Nothing
    /// is added.
    pub fn import_csv(&mut self, log: impl Read, options: &ImportOptions) -> Result<Added> {
        let (mut log, mut start) = (decoded(log, options)?, Vec::new());
        (&mut log).take(SURVEY_BYTES).read_to_end(&mut start)?;
        let header = Header::find(&start, options)?;
        let mut rows = Rows::survey(&header, &start, options)?;
        let mut sheet = Sheet::new(start.as_slice().chain(log), header.delimiter);
        let mut row = ByteRecord::new();
        for _ in 0..header.rows {
            sheet.read(&mut row)?;
        }

        let mut import = Import::begin(self)?;
        let dated = [Column::At, Column::Date].iter().any(|c| header.columns.contains_key(c));
        let (mut open, mut label) = (None::<(Case, u64)>, String::new());
        while let Some(line) = sheet.read(&mut row)? {
            let text = StringRecord::from_byte_record(row);
            let text = text.map_err(|_| at_line(line)(NOT_UTF8.into()))?;
            if let Some(case) = rows.case(&text).map_err(at_line(line))? {
                let own_label = rows.cell(&text, Column::Case);
                if let Some((open, _)) = &mut open
                    && !label.is_empty()
                    && label == own_label
                    && (open.at, &open.context) == (case.at, &case.context)
                {
                    open.attempts.extend(case.attempts);
                } else if let Some((case, line)) = open.replace((case, line)) {
                    import.add(case, dated, line)?;
                }
                own_label.clone_into(&mut label);
            }
            row = text.into_byte_record();
        }
        if let Some((case, line)) = open {
            import.add(case, dated, line)?;
        }
        import.addition.commit()
    }
}

/// Reads each row as a case of one attempt.
struct Rows<'a> {
    header: &'a Header,
    options: &'a ImportOptions,
    numbers: Numbers,
    times: Times,
}

impl<'a> Rows<'a> {
    fn survey(header: &'a Header, start: &[u8], options: &'a ImportOptions) -> Result<Self> {
        let numbers = Numbers { mark: options.decimal_mark };
        let mut rows = Self { header, options, numbers, times: Times::new(options)? };
        let costs = [Column::Cost, Column::DeclaredCost].map(|c| header.columns.get(&c));
        let features = header.context.iter().chain(&header.attempt).map(|(_, index)| index);
        let numeric: Vec<_> = features.chain(costs.into_iter().flatten()).collect();
        // The last line may be cut short.
        let end = start.iter().rposition(|byte| b"\r\n".contains(byte));
        let start =
            &start[..end.filter(|_| start.len() as u64 == SURVEY_BYTES).unwrap_or(start.len())];
        let mut commas = false;
        for (_, row) in Sheet::new(start, header.delimiter).rows().skip(header.rows) {
            let row = StringRecord::from_byte_record_lossy(row);
            let time = rows.time_text(&row);
            rows.times.survey(&time);
            for cell in numeric.iter().filter_map(|index| row.get(**index)) {
                rows.numbers.survey(cell.trim());
                commas |= cell.starts_with(|c: char| c.is_ascii_digit()) && cell.contains(',');
            }
        }
        // Where commas part the cells, 1.234 has a decimal point unless the log shows otherwise.
        if header.delimiter == b',' && !commas {
            rows.numbers.mark.get_or_insert(DecimalMark::Point);
        }
        Ok(rows)
    }

    fn raw<'r>(&self, row: &'r StringRecord, column: Column) -> &'r str {
        self.header.columns.get(&column).and_then(|index| row.get(*index)).unwrap_or_default()
    }

    fn cell<'r>(&self, row: &'r StringRecord, column: Column) -> &'r str {
        self.raw(row, column).trim()
    }

    fn time_text<'r>(&self, row: &'r StringRecord) -> Cow<'r, str> {
        match (self.cell(row, Column::Date), self.cell(row, Column::At)) {
            (date, "") => date.into(),
            (date, clock) if !date.is_empty() && matches!(clock.find(':'), Some(1 | 2)) => {
                format!("{date} {clock}").into()
            }
            (_, at) => at.into(),
        }
    }

    /// The row's case, or `None` if it is empty or repeats the header.
    fn case(&mut self, row: &StringRecord) -> Result<Option<Case>, String> {
        let header = self.header;
        if row.iter().all(|cell| cell.trim().is_empty())
            || row.iter().map(|c| c.trim_start_matches('\u{feff}').trim()).eq(&header.headings)
        {
            return Ok(None);
        }
        let width = header.headings.iter().rposition(|h| !h.is_empty()).map_or(0, |last| last + 1);
        if let Some(extra) = row.iter().skip(width).find(|cell| !cell.trim().is_empty()) {
            return Err(format!(
                "`{extra:.40}` stands past the last heading; does a cell hold an unquoted `{}`?",
                char::from(header.delimiter).escape_default()
            ));
        }
        if row.iter().any(|cell| swallows_rows(cell, header)) {
            return Err("a quote is opened here and not closed".into());
        }
        let id = self.cell(row, Column::Case).strip_prefix(ID_PREFIX);
        let id = id.filter(|id| id.len() == 32).and_then(|id| id.parse().ok());
        let mut case = Case::default();
        // An exported case may have no attempts.
        if id.is_none() || [Column::Action, Column::Outcome].map(|c| self.cell(row, c)) != ["", ""]
        {
            case.attempts.push(self.attempt(row)?);
        }
        if [Column::At, Column::Date].iter().any(|column| header.columns.contains_key(column)) {
            case.at = match &*self.time_text(row) {
                "" => return Err("the time is missing".into()),
                text => self.times.read(text)?,
            };
        }
        (case.id, case.context) = (id, self.features(row, &header.context)?);
        Ok(Some(case))
    }

    fn attempt(&mut self, row: &StringRecord) -> Result<Attempt, String> {
        if self.cell(row, Column::Action).is_empty() {
            return Err("the action is missing".into());
        }
        let action = cell::text(self.raw(row, Column::Action));
        let mut attempt = Attempt::new(&*action, self.outcome(self.cell(row, Column::Outcome))?);
        attempt.features = self.features(row, &self.header.attempt)?;
        attempt.cost = self.amount(row, Column::Cost)?;
        attempt.declared_cost = self.amount(row, Column::DeclaredCost)?;
        attempt.retry = self.amount(row, Column::Retry)?.map(|count| count as u32);
        Ok(attempt)
    }

    fn outcome(&self, word: &str) -> Result<Outcome, String> {
        let mut own = self.options.outcomes.iter();
        if let Some((_, outcome)) = own.find(|(own, _)| own.eq_ignore_ascii_case(word)) {
            return Ok(*outcome);
        }
        if let Ok(outcome) = word.to_ascii_lowercase().parse() {
            return Ok(outcome);
        }
        // Only the heading can tell what yes and 1 mean: an exit code of 1 is a failure.
        let heading = &self.header.headings[self.header.columns[&Column::Outcome]];
        let flags = is_any(heading, Column::Outcome.headings());
        let digits = is_any(heading, &["success", "succeeded"]);
        let means = |words: &[&str], yes_or_no: [&str; 2], digit: &str| {
            is_any(word, words) || flags && is_any(word, &yes_or_no) || digits && word == digit
        };
        if means(&SUCCESS, ["true", "yes"], "1") {
            Ok(Outcome::Success)
        } else if means(&FAILURE, ["false", "no"], "0") {
            Ok(Outcome::Failure)
        } else if word.is_empty() {
            Err("the outcome is missing".into())
        } else {
            Err(format!(
                "`{word:.40}` is not a known outcome; say which `outcome` it is, as in \
                 `{word:.40}=success` or `{word:.40}=failure`"
            ))
        }
    }

    fn amount(&mut self, row: &StringRecord, column: Column) -> Result<Option<f64>, String> {
        let cell = self.cell(row, column);
        match self.numbers.read(cell)? {
            Some(amount) if amount >= 0.0 => Ok(Some(amount)),
            _ if is_blank(cell) => Ok(None),
            _ => {
                Err(format!("the {} `{cell:.40}` is not a number from 0 up", column.headings()[0]))
            }
        }
    }

    fn features(&mut self, row: &StringRecord, of: &[(Name, usize)]) -> Result<Context, String> {
        let mut context = Context::new();
        for (name, index) in of {
            let value = cell::read_feature(row.get(*index).unwrap_or_default(), &mut self.numbers);
            if let Some(value) = value.map_err(|cause| format!("in column `{name}`, {cause}"))? {
                context.set(name, value);
            }
        }
        Ok(context)
    }
}

/// Whether a cell has a later line with a row's worth of delimiters, and is not guarded text.
fn swallows_rows(cell: &str, header: &Header) -> bool {
    let cells = |line: &str| line.split(char::from(header.delimiter)).count();
    !cell.starts_with('\'') && cell.lines().skip(1).any(|line| cells(line) >= header.headings.len())
}
