//! HTTP, with bounded retries.

use std::{
    fmt,
    net::IpAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use serde_json::Value;
use ureq::{
    Agent, Proxy,
    http::{HeaderValue, Response, Uri, header},
    tls::TlsConfig,
};

use super::{Error, Key, Options, Usage};

const MAX_REPLY: u64 = 4 << 20;
const MAX_WAIT: Duration = Duration::from_mins(1);
/// A longer timeout could overflow the clock.
const MAX_TIMEOUT: Duration = Duration::from_hours(24);
/// The most characters of a server's text that go into an error.
const MAX_QUOTE: usize = 400;

pub(super) struct Endpoint {
    pub options: Options,
    agent: Agent,
    base: String,
    /// Empty, or from the `?` on. It may hold a secret too.
    query: String,
    usage: Mutex<Usage>,
}

impl Endpoint {
    pub fn new(url: &str, options: Options) -> Result<Self, Error> {
        const MALFORMED: Error =
            Error::Setup("the endpoint must be a URL such as http://localhost:8080/v1");
        let uri: Uri = url.trim().parse().map_err(|_| MALFORMED)?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return Err(MALFORMED);
        };
        if authority.as_str().contains('@') {
            return Err(Error::Setup("give the key in OPENAI_API_KEY, and none in the URL"));
        }
        let is_local = is_loopback(authority.host());
        check_channel(scheme == "https" || is_local, &options)?;
        #[expect(deprecated, reason = "the post-quantum provider, AWS-LC, is far larger to build")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(options.timeout.min(MAX_TIMEOUT)))
            .proxy(Proxy::try_from_env().filter(|_| !is_local))
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build());
        let path = uri.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        Ok(Self {
            options,
            agent: config.build().into(),
            base: format!("{scheme}://{authority}{path}"),
            query: uri.query().map(|query| format!("?{query}")).unwrap_or_default(),
            usage: Mutex::default(),
        })
    }

    pub fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn post(self: &Arc<Self>, path: &'static str, body: &Value) -> Result<Value, Error> {
        let (mut retries, mut backoff) = (self.options.retries, self.options.backoff);
        loop {
            let (endpoint, body) = (Arc::clone(self), body.to_string());
            let key = self.options.key.as_ref().map(Key::header).transpose()?;
            let response = blocking::unblock(move || endpoint.send(path, key, &body)).await;
            let asked = response.as_ref().ok().and_then(retry_after);
            let error = match response.and_then(|response| self.read(&response)) {
                Err(error) if error.may_pass() => error,
                settled => return settled,
            };
            let wait = match (asked, error) {
                (Some(asked), Error::Status(code, said)) if asked > MAX_WAIT => {
                    let seconds = asked.as_secs();
                    return Err(Error::Status(code, format!("{said} (retry in {seconds} s)")));
                }
                (_, error) if retries == 0 => return Err(error),
                _ => asked.unwrap_or(backoff).min(MAX_WAIT),
            };
            blocking::unblock(move || thread::sleep(wait)).await;
            (retries, backoff) = (retries - 1, backoff.saturating_mul(2));
        }
    }

    fn send(
        &self,
        path: &str,
        key: Option<HeaderValue>,
        body: &str,
    ) -> Result<Response<Vec<u8>>, Error> {
        let mut request = self.agent.post(format!("{}/{path}{}", self.base, self.query));
        if let Some(key) = key {
            request = request.header(header::AUTHORIZATION, key);
        }
        self.usage().calls += 1;
        let response = request.content_type("application/json").send(body).and_then(|response| {
            let (head, body) = response.into_parts();
            Ok(Response::from_parts(head, body.into_with_config().limit(MAX_REPLY).read_to_vec()?))
        });
        response.map_err(|error| match error {
            ureq::Error::Timeout(_) => Error::Timeout(self.options.timeout),
            ureq::Error::BodyExceedsLimit(_) => Error::Oversized(MAX_REPLY),
            error => Error::Connection(self.quote(&error.to_string())),
        })
    }

    fn read(&self, response: &Response<Vec<u8>>) -> Result<Value, Error> {
        let (status, json) = (response.status(), serde_json::from_slice::<Value>(response.body()));
        if status.is_success() {
            let json = json.map_err(|_| Error::Unexpected("it is not JSON"))?;
            let count = |name: &str| json["usage"][name].as_u64().unwrap_or(0);
            let usage = &mut *self.usage();
            usage.prompt_tokens = usage.prompt_tokens.saturating_add(count("prompt_tokens"));
            usage.completion_tokens =
                usage.completion_tokens.saturating_add(count("completion_tokens"));
            return Ok(json);
        }
        let json = json.unwrap_or_default();
        let said = [&json["error"]["message"], &json["error"], &json["message"]];
        let explanation = match status.as_u16() {
            300..=399 => "redirects are not followed; give the endpoint's final URL".into(),
            // Servers quote a part of a rejected key, which could not be struck out.
            401 | 403 => "the key in OPENAI_API_KEY is missing or not accepted".into(),
            _ => match said.into_iter().find_map(Value::as_str) {
                Some(said) => self.quote(said),
                None => status.canonical_reason().unwrap_or("no reason given").into(),
            },
        };
        Err(Error::Status(status.as_u16(), explanation))
    }

    /// The start of a server's text, without the key.
    pub fn quote(&self, text: &str) -> String {
        let struck = self.options.key.as_ref().map(|key| key.strike(text));
        struck.as_deref().unwrap_or(text).chars().take(MAX_QUOTE).collect()
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.quote(&self.base))
    }
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

fn check_channel(is_private: bool, options: &Options) -> Result<(), Error> {
    if is_private || options.key.is_none() || options.key_over_http {
        return Ok(());
    }
    Err(Error::Setup(
        "the key would cross the network unencrypted: use https, unset OPENAI_API_KEY, or allow \
         it with the option key-over-http",
    ))
}

/// The header holds seconds or a date.
fn retry_after(response: &Response<Vec<u8>>) -> Option<Duration> {
    let text = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?;
    let Ok(seconds) = text.parse() else {
        let date = DateTimeParser::new().parse_timestamp(text).ok()?;
        return Some(date.duration_since(Timestamp::now()).try_into().unwrap_or_default());
    };
    Duration::try_from_secs_f64(seconds).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_leaves_the_machine_in_the_clear_only_on_request() {
        assert!(["localhost", "127.0.0.1", "[::1]"].into_iter().all(is_loopback));
        assert!(!["localhost.invalid", "127.0.0.1.invalid"].into_iter().any(is_loopback));
        let options = Options { key: Key::new("secret"), ..Options::default() };
        assert!(check_channel(true, &options).is_ok() && check_channel(false, &options).is_err());
        assert!(check_channel(false, &Options { key: None, ..options.clone() }).is_ok());
        assert!(check_channel(false, &Options { key_over_http: true, ..options }).is_ok());
    }
}
