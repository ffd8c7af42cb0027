//! A scripted OpenAI-compatible server on loopback. The command's tests use it too.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

pub const KEY: &str = "sk-test-0123456789abcdef";
/// In a script, a reply that never comes.
pub const SILENCE: String = String::new();

pub struct Server {
    pub url: String,
    /// The head and the body of each request.
    pub requests: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Server {
    /// Gives these replies in turn, and the last one from then on.
    pub fn start(script: impl Into<Vec<String>>) -> Self {
        let (script, listener) = (script.into(), TcpListener::bind("127.0.0.1:0").unwrap());
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let heard = Arc::clone(&requests);
        thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let Some(request) = read_request(&stream) else { continue };
                let mut heard = heard.lock().unwrap();
                let reply = &script[heard.len().min(script.len() - 1)];
                heard.push(request);
                _ = stream.write_all(reply.as_bytes());
                unanswered.extend(reply.is_empty().then_some(stream));
            }
        });
        Self { url, requests }
    }

    /// What the model was asked in each request.
    pub fn questions(&self) -> Vec<String> {
        let question = |(_, body): &(_, Value)| body["messages"][1]["content"].to_string();
        self.requests.lock().unwrap().iter().map(question).collect()
    }
}

fn read_request(stream: &TcpStream) -> Option<(String, Value)> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "))?;
    let body = serde_json::from_reader(reader.take(length.parse().ok()?)).ok()?;
    Some((head, body))
}

/// `status` may be followed by lines of headers.
pub fn http(status: &str, body: &(impl ToString + ?Sized)) -> String {
    let body = body.to_string();
    format!(
        "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
}

pub fn choice(finish_reason: &str, message: &Value) -> String {
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
    let choices = json!([{"finish_reason": finish_reason, "message": message}]);
    http("200 OK", &json!({"choices": choices, "usage": usage}))
}

pub fn says(content: &(impl ToString + ?Sized)) -> String {
    choice("stop", &json!({"content": content.to_string()}))
}

pub fn goal_of(fact: &str, op: &str, value: impl Into<Value>) -> String {
    says(&json!({"conditions": [{"fact": fact, "op": op, "value": value.into()}]}))
}

/// Replies that never give a goal, the words of their errors, and the calls that each is worth.
/// Wherever it can, the server echoes the key.
pub fn faults() -> Vec<(String, &'static str, usize)> {
    let error = json!({"error": {"message": format!("trouble with {KEY}")}});
    let cut_short = says("{}").split("choices").next().unwrap().to_owned();
    vec![
        (http("500 Oops", &error), "answered 500: trouble with [key]", 3),
        (http("502 Oops", KEY), "answered 502: Bad Gateway", 3),
        (http("429 Slow\r\nretry-after: 0", &error), "answered 429", 3),
        (http("429 Slow\r\nretry-after: 3600", &error), "retry in 3600 s", 1),
        (http("503 Down\r\nretry-after: Fri, 01 Jan 2100 00:00:00 GMT", ""), "retry in", 1),
        (http("400 Bad", &error), "answered 400: trouble with [key]", 1),
        (http("401 No", &json!({"error": &KEY[..16]})), "OPENAI_API_KEY", 1),
        (cut_short, "cannot reach the endpoint", 3),
        (http("200 OK", &format!("<html>{KEY}")), "not JSON", 1),
        (http("200 OK", &error), "no choices", 1),
        (says(&"x".repeat(5 << 20)), "larger than 4 MiB", 1),
        (choice("length", &json!({"content": "{\"cond"})), "cut off", 3),
        (choice("stop", &json!({"content": null, "refusal": KEY})), "refused: [key]", 1),
        (choice("content_filter", &json!({"content": ""})), "content filter", 1),
        (says(" \n"), "empty", 3),
        (says(KEY), "unusable", 3),
        (says(&json!({KEY: 1})), "unknown field `[key]`", 3),
        (goal_of(KEY, "==", true), "`[key]`", 3),
        (says(&json!({"conditions": []})), "no way to say that", 1),
    ]
}
