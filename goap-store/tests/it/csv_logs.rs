use goap_cbr::{Case, Outcome};
use goap_store::{Column, DateOrder, ImportOptions, Store, TimeUnit};

use crate::{cases, scratch};

fn read_with(log: impl AsRef<[u8]>, options: &ImportOptions) -> Result<Vec<Case>, String> {
    let (_folder, path) = scratch();
    let mut store = Store::open(path).unwrap();
    store.import_csv(log.as_ref(), options).map_err(|error| error.to_string())?;
    Ok(cases(&store))
}

fn read(log: impl AsRef<[u8]>) -> Result<Vec<Case>, String> {
    read_with(log, &ImportOptions::default())
}

const CLEAN: &str = "at,action,outcome,load\n\
    2026-02-01T09:30:00Z,café,success,1234.5\n2026-02-13T15:00:00Z,lift,failure,\n";

#[test]
fn logs_as_people_save_them_read_like_a_clean_one() {
    let clean = read(CLEAN).unwrap();
    assert_eq!(clean[0].context.to_string(), "load=1234.5");
    for log in [
        "\u{feff}Robot log\r\n\r\nAt;Action;Outcome;load\r\n01.02.2026 09:30;café;SUCCESS;1.234,5\r\n\
         ;;;\r\n13.02.2026 15:00;lift;Failed;N/A\r\n",
        "sep=,\rtime, action, result, load,\r2/1/26 9:30 AM, café, ok,\"1,234.5\",\r\
         2/13/26 3:00 PM, lift, fail\r",
        "date\ttime\taction\tsuccess\tload\n13/02/2026\t15:00:00\tlift\t0\t\n\
         01/02/2026\t09:30:00\tcafé\t1\t1 234,5",
        "at|action|outcome|load\n1 Feb 2026 09:30|café|TRUE|1.2345E+03\nat|action|outcome|load\n\
         February 13, 2026 15:00|lift|no|",
        "at,action,outcome,load\n1769938200,café,success,1234.5\n2026/02/13 15:00,lift,failure,",
    ] {
        assert_eq!(read(log).as_ref(), Ok(&clean), "{log}");
    }
    let utf16 =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(read(utf16), Ok(clean));
}

#[test]
fn what_is_unclear_is_named() {
    let id = format!("id:{}", "1".repeat(32));
    let scattered = format!("case,action,outcome\n{id},a,ok\n,b,ok\n{id},c,ok");
    for (log, expected) in [
        ("at,action,outcome\n01/02/2026,a,ok", "line 2: `01/02/2026` could have the day or"),
        ("at,action,outcome\n13/2/26,a,ok\n2/13/26,a,ok", "line 3: `2/13/26` has day and month"),
        ("at,action,outcome\n46054.5,a,ok", "line 2: the time `46054.5` could count"),
        ("at,action,outcome\n1769938200000,a,ok", "line 2: the time `1769938200000` is out of"),
        ("action;outcome;kg\na;ok;1,234", "line 2: in column `kg`, `1,234` could be 1234 or 1.234"),
        ("action,outcome,kg\na,ok,1,5", "line 2: `5` stands past the last heading"),
        ("action,outcome\r\n\r\na,1\r\n", "line 3: `1` is not a known outcome"),
        ("action,outcome\ra,ok\r,ok", "line 3: the action is missing"),
        ("action,outcome,x\na,ok,\"b\nc,ok,d", "line 2: a quote is opened"),
        ("action,outcome,Outcome\na,ok,fail", "line 1: two columns are headed `Outcome`"),
        ("name;outcome\na;ok", "line 1: no column is headed `action`"),
        ("action,outcome,x\na,ok,12 kg", "line 2: in column `x`, `12 kg` has a unit"),
        ("action,outcome,x\na,ok,#REF!", "line 2: in column `x`, `#REF!` is a spreadsheet"),
        (&scattered, "line 4: case 1111"),
    ] {
        let error = read(log).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
    assert!(
        read(b"action,outcome\ncaf\xe9,ok").unwrap_err().starts_with("line 2: this is not UTF")
    );
}

#[test]
fn options_settle_a_log_with_its_own_names() {
    let mut options = ImportOptions::default();
    let columns = [(Column::Action, "Job"), (Column::Outcome, "Exit"), (Column::At, "Ran")];
    options.columns = columns.map(|(column, name)| (column, name.into())).into();
    options.outcomes = [("0".into(), Outcome::Success), ("1".into(), Outcome::Failure)].into();
    options.ignore = vec!["Row".into()];
    options.date_order = Some(DateOrder::DayFirst);
    options.time_unit = Some(TimeUnit::Days);
    options.encoding = Some("windows-1252".into());
    let log = b"Row;Job;Exit;Ran;load\n1;caf\xe9;0;01/02/2026 09:30;1234,5\n2;lift;1;46066,625;";
    assert_eq!(read_with(log, &options), read(CLEAN));
}

#[test]
fn a_cell_gives_its_own_kind() {
    let cases = read("action,outcome,a,b,c,d,e,f\nx,ok,(3.5),2-,50%,007,'12,TRUE").unwrap();
    let expected = r#"{"a":-3.5,"b":-2.0,"c":0.5,"d":"007","e":"12","f":true}"#;
    assert_eq!(serde_json::to_string(&cases[0].context).unwrap(), expected);
}

#[test]
fn neighbouring_rows_with_one_label_are_one_case() {
    let cases = read("case,at,action,outcome\nx,1,a,fail\nx,1,a,ok\ny,1,b,ok\ny,2,b,ok").unwrap();
    assert_eq!(cases.iter().map(|case| case.attempts.len()).collect::<Vec<_>>(), [2, 1, 1]);
}
