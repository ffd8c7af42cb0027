use std::collections::BTreeSet;
use std::io::{self, Write};

use goap_cbr::{Attempt, Case, Context, Name};

use super::cell::{ID_PREFIX, guard, write_feature};
use super::header::{OF_ATTEMPT, context_heading};
use super::{Column, Exported};
use crate::error::{Error, Result};
use crate::store::Store;

/// The columns before the features, in the order in which `write_row` fills them.
const COLUMNS: [Column; 7] = [
    Column::Case,
    Column::At,
    Column::Action,
    Column::Outcome,
    Column::Cost,
    Column::DeclaredCost,
    Column::Retry,
];

impl Store {
    /// Writes a row for each attempt of each whole case, and a column for each feature. Text that
    /// a spreadsheet would run or convert gets an apostrophe, which an import takes off again.
    ///
    /// # Errors
    /// The file is corrupt, or `out` fails.
    pub fn export_csv(&self, mut out: impl Write) -> Result<Exported> {
        let _view = self.db.unchecked_transaction()?;
        let mut exported = Exported { cases: 0, left_out: self.summarised()? };
        let (mut context, mut attempt) = (BTreeSet::new(), BTreeSet::new());
        self.each_case(|case| {
            note_names(&mut context, &case.context);
            case.attempts.iter().for_each(|each| note_names(&mut attempt, &each.features));
            exported.cases += 1;
            Ok(())
        })?;
        // Without this mark, Excel does not read the file as UTF-8.
        out.write_all("\u{feff}".as_bytes())?;
        let mut sheet = Export { out: csv::Writer::from_writer(out), cell: Vec::new() };
        let headings = (COLUMNS.iter().map(|column| column.headings()[0].to_owned()))
            .chain(context.iter().map(|name| context_heading(name)))
            .chain(attempt.iter().map(|name| format!("{OF_ATTEMPT}{name}")));
        sheet.out.write_record(headings.map(|heading| guard(&heading).into_owned()))?;
        self.each_case(|case| {
            let none = case.attempts.is_empty().then_some(None);
            let mut rows = case.attempts.iter().map(Some).chain(none);
            rows.try_for_each(|row| sheet.write_row(&case, row, [&context, &attempt]))
        })?;
        sheet.out.flush()?;
        Ok(exported)
    }
}

fn note_names(names: &mut BTreeSet<Name>, features: &Context) {
    for (name, _) in features.iter() {
        if !names.contains(name) {
            names.insert(name.clone());
        }
    }
}

struct Export<W: Write> {
    out: csv::Writer<W>,
    cell: Vec<u8>,
}

impl<W: Write> Export<W> {
    fn write_row(
        &mut self,
        case: &Case,
        attempt: Option<&Attempt>,
        names: [&BTreeSet<Name>; 2],
    ) -> Result<()> {
        self.cell.extend(ID_PREFIX.as_bytes());
        self.show(case.id)?;
        self.show(Some(case.at))?;
        self.show(attempt.map(|attempt| guard(&attempt.action)))?;
        self.show(attempt.map(|attempt| attempt.outcome))?;
        self.show(attempt.and_then(|attempt| attempt.cost))?;
        self.show(attempt.and_then(|attempt| attempt.declared_cost))?;
        self.show(attempt.and_then(|attempt| attempt.retry))?;
        let own = attempt.map_or(Context::EMPTY, |attempt| &attempt.features);
        for (names, features) in names.into_iter().zip([&case.context, own]) {
            for name in names {
                if let Some(feature) = features.find(name) {
                    write_feature(feature, &mut self.cell)?;
                }
                self.end_cell()?;
            }
        }
        Ok(self.out.write_record(None::<&[u8]>)?)
    }

    fn show(&mut self, value: Option<impl std::fmt::Display>) -> Result<()> {
        if let Some(value) = value {
            write!(self.cell, "{value}")?;
        }
        self.end_cell()
    }

    fn end_cell(&mut self) -> Result<()> {
        self.out.write_field(&self.cell)?;
        self.cell.clear();
        Ok(())
    }
}

impl From<csv::Error> for Error {
    /// Keeps the kind of an I/O error, so that a closed pipe can be told from a fault.
    fn from(error: csv::Error) -> Self {
        let kind = match error.kind() {
            csv::ErrorKind::Io(error) => error.kind(),
            _ => io::ErrorKind::Other,
        };
        Self::Io(io::Error::new(kind, error))
    }
}
