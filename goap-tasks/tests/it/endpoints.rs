use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use futures_util::{FutureExt, future::join_all};
use goap_core::{Action, Domain, Goal};
use goap_tasks::llm::{Error, Key, Model, Options, Usage};
use serde_json::json;

use crate::{
    assert_mentions,
    server::{KEY, SILENCE, Server, faults, goal_of, http, says},
};

pub fn options() -> Options {
    Options { key: Key::new(KEY), backoff: Duration::ZERO, ..Options::default() }
}

pub fn model(server: &Server) -> Model {
    Model::new(&server.url, "tiny", options()).unwrap()
}

fn ask(model: &Model) -> Result<Goal, Error> {
    let domain = Domain::builder().fact("at", "dock").action(Action::new("go").sets("at", "bay_3"));
    pollster::block_on(model.goal("go to bay 3", &domain.build().unwrap().initial_state()))
}

#[test]
fn each_fault_gets_bounded_retries_and_a_clear_error_without_the_key() {
    for (reply, words, calls) in faults() {
        let server = Server::start([reply]);
        let model = model(&server);
        let error = ask(&model).unwrap_err();
        assert_mentions(&error, words);
        assert_eq!(
            (server.questions().len(), model.usage().calls),
            (calls, calls as u64),
            "{error}"
        );
        let shown = format!("{error} {error:?} {model:?} {:?} {:?}", options(), server.questions());
        assert!(!shown.contains(&KEY[..12]), "{shown}");
    }
}

#[test]
fn passing_faults_are_waited_out() {
    let script = [
        http("429 Slow\r\nretry-after: 1", ""),
        http("503 Down", ""),
        goal_of("at", "==", "bay_3"),
    ];
    let (server, started) = (Server::start(script), Instant::now());
    let model = model(&server);
    assert_eq!(ask(&model).unwrap().condition().to_string(), "at == bay_3");
    assert!(started.elapsed() >= Duration::from_secs(1), "Retry-After was not honoured");
    assert_eq!(model.usage(), Usage { calls: 3, prompt_tokens: 100, completion_tokens: 10 });
    let head = &server.requests.lock().unwrap()[0].0;
    assert_mentions(head, "POST /v1/chat/completions ");
    assert_mentions(head, &format!("authorization: Bearer {KEY}\r\n"));
}

#[test]
fn silence_times_out() {
    let (server, timeout) = (Server::start([SILENCE]), Duration::from_millis(100));
    let model = Model::new(&server.url, "tiny", Options { timeout, ..options() }).unwrap();
    assert_eq!((ask(&model).unwrap_err(), model.usage().calls), (Error::Timeout(timeout), 3));
}

#[test]
fn calls_overlap_and_do_not_block_the_executor() {
    let server = Server::start([SILENCE]);
    let model = model(&server);
    let mut calls = join_all((0..8).map(|_| model.embed("text")));
    assert!((&mut calls).now_or_never().is_none());
    let all_arrive = (0..2000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        server.questions().len() == 8
    });
    assert!(all_arrive);
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start([goal_of("at", "==", "bay_3")]);
    for code in [301, 302, 303, 307, 308] {
        let moved =
            http(&format!("{code} Moved\r\nlocation: {}/chat/completions", elsewhere.url), "");
        assert_mentions(&ask(&model(&Server::start([moved]))).unwrap_err(), "redirects");
    }
    assert!(elsewhere.questions().is_empty());
}

#[test]
fn a_wrong_goal_goes_back_with_its_fault() {
    let script = [goal_of("at", "==", "bay3"), goal_of("at", "<", 3), goal_of("at", "==", "bay_3")];
    let server = Server::start(script);
    ask(&model(&server)).unwrap();
    assert_mentions(&server.questions()[2], "no symbol `bay3`; did you mean `bay_3`?");
}

#[test]
fn a_goal_that_contradicts_itself_is_unusable() {
    let at = |op, value| json!({"fact": "at", "op": op, "value": value});
    for rival in [at("==", "dock"), at("!=", "bay_3")] {
        let server = Server::start([says(&json!({"conditions": [at("==", "bay_3"), rival]}))]);
        assert_mentions(&ask(&model(&server)).unwrap_err(), "`at == bay_3` contradicts");
    }
}

#[test]
fn urls_are_taken_as_people_type_them() {
    let server = Server::start([goal_of("at", "==", "bay_3")]);
    for ending in ["/", "/chat/completions", "?version=1"] {
        ask(&Model::new(&format!("{}{ending}", server.url), "tiny", options()).unwrap()).unwrap();
        let head = server.requests.lock().unwrap().pop().unwrap().0;
        let query = if ending.starts_with('?') { ending } else { "" };
        assert_mentions(&head, &format!("POST /v1/chat/completions{query} "));
    }
    let with_password = server.url.replace("//", "//user:secret@");
    for url in ["", &server.url["http://".len()..], &with_password] {
        assert!(matches!(Model::new(url, "tiny", options()), Err(Error::Setup(_))), "{url}");
    }
}

#[test]
fn an_embedding_is_a_usable_vector() {
    let embed = |vector| {
        let server = Server::start([http("200 OK", &json!({"data": [{"embedding": vector}]}))]);
        pollster::block_on(model(&server).embed("text")).ok()
    };
    assert_eq!(embed(json!([0.5, -1])), Some(vec![0.5, -1.0]));
    assert_eq!(
        [json!([]), json!([0, 0]), json!([1e300]), json!("AAA")].map(embed),
        [const { None }; 4]
    );
}

/// Keeps the debug log of every test, and traces as well on a thread that asks for it.
struct Recorder(Mutex<String>);

impl log::Log for Recorder {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        let is_traced = std::thread::current().name().is_some_and(|name| name.ends_with("_log"));
        metadata.level() < log::Level::Trace || is_traced
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            self.0.lock().unwrap().push_str(&record.args().to_string());
        }
    }

    fn flush(&self) {}
}

#[test]
fn the_key_never_reaches_a_log() {
    static RECORDER: Recorder = Recorder(Mutex::new(String::new()));
    log::set_logger(&RECORDER).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let server = Server::start([goal_of("at", "==", "bay_3")]);
    let model = model(&server);
    assert_mentions(&ask(&model).unwrap_err(), "the key would be logged");
    assert!(server.questions().is_empty());

    std::thread::spawn(move || ask(&model)).join().unwrap().unwrap();
    let logged = RECORDER.0.lock().unwrap().clone();
    assert!(logged.contains("POST") && !logged.contains(KEY), "{logged}");
}
