use goap_enrich::SettingsError;
use rusqlite::ErrorCode;

/// Why a memory could not be read or changed. A change that fails leaves the file as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no file at the path.
    #[error("there is no such memory file")]
    Missing,
    /// The file is something else.
    #[error("this is not a goap memory file; it was left untouched")]
    Foreign,
    /// The file, or the summary in it, has a format that this version does not know.
    #[error(
        "another version of goap wrote this memory (format {found}, where this one reads \
         {supported}); it was left untouched"
    )]
    Version {
        /// The file's format.
        found: u32,
        /// The format that this version reads.
        supported: u32,
    },
    /// The file is damaged.
    #[error("the memory file is corrupt ({0}); it was left untouched")]
    Corrupt(String),
    /// The file can be read, but not changed.
    #[error("the memory file is read-only")]
    ReadOnly,
    /// There is no room for the change.
    #[error("the disk is full")]
    DiskFull,
    /// Another process did not finish writing in time.
    #[error("another process has kept the memory file locked for a minute")]
    Busy,
    /// So much is waiting for the disk that nothing more is taken.
    #[error("the queue for the disk is full; a flush empties it, or says why it cannot")]
    QueueFull,
    /// The change would have to reach into the summary of compacted cases.
    #[error("{0} is part of the summary of compacted cases, which cannot be taken apart")]
    Summarised(String),
    /// A line of an imported log cannot be read.
    #[error("line {line}: {cause}")]
    Log {
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// An option of an import is not valid.
    #[error("{0}")]
    Options(String),
    /// A value does not convert to or from its saved form.
    #[error("a value does not match its saved form: {0}")]
    Encoding(String),
    /// A setting is out of range.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// Reading a log or writing an export failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// SQLite failed in another way.
    #[error("the memory file cannot be used: {0}")]
    Database(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, QueryReturnedNoRows};
        match (error.sqlite_error_code(), &error) {
            (Some(ErrorCode::NotADatabase), _) => Self::Foreign,
            (Some(ErrorCode::ReadOnly), _) => Self::ReadOnly,
            (Some(ErrorCode::DiskFull), _) => Self::DiskFull,
            // The index of the write-ahead log could not grow.
            (_, rusqlite::Error::SqliteFailure(failure, _))
                if failure.extended_code.get() == rusqlite::ffi::SQLITE_IOERR_SHMSIZE =>
            {
                Self::DiskFull
            }
            (Some(ErrorCode::DatabaseBusy), _) => Self::Busy,
            (Some(ErrorCode::DatabaseCorrupt), _)
            | (_, FromSqlConversionFailure(..) | InvalidColumnType(..) | QueryReturnedNoRows) => {
                Self::Corrupt(error.to_string())
            }
            _ => Self::Database(error.to_string()),
        }
    }
}

impl From<rusqlite::types::FromSqlError> for Error {
    fn from(error: rusqlite::types::FromSqlError) -> Self {
        Self::Corrupt(error.to_string())
    }
}

impl From<postcard::Error> for Error {
    fn from(error: postcard::Error) -> Self {
        Self::Encoding(error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        if error.is_io() { Self::Io(error.into()) } else { Self::Encoding(error.to_string()) }
    }
}
