//! Plans, goals and embeddings from any OpenAI-compatible endpoint.
//!
//! A model's text is data. It can only name registered workers and a domain's own facts and
//! actions, and all that it proposes is checked before anything runs.

mod endpoint;
mod error;
mod goals;
mod key;
mod prompt;
mod schema;

use std::{sync::Arc, time::Duration};

use endpoint::Endpoint;
pub use error::Error;
pub use key::Key;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{NoTree, PlanNode, Request, TreePlanner};

/// How to talk to an endpoint.
#[derive(Clone, Debug)]
pub struct Options {
    /// By default, what `OPENAI_API_KEY` holds.
    pub key: Option<Key>,
    /// Whether the key may go to another machine unencrypted. By default it may not.
    pub key_over_http: bool,
    /// The longest that one call may take. By default two minutes.
    pub timeout: Duration,
    /// How often a call is repeated after a passing fault, and a goal is asked for again after
    /// an unusable reply. By default 2.
    pub retries: u32,
    /// The wait before the first retry, which then doubles. By default half a second.
    pub backoff: Duration,
    /// The longest reply to ask for. By default 4,096 tokens.
    pub max_tokens: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            key: std::env::var_os("OPENAI_API_KEY")
                .and_then(|key| Key::new(&key.to_string_lossy())),
            key_over_http: false,
            timeout: Duration::from_mins(2),
            retries: 2,
            backoff: Duration::from_millis(500),
            max_tokens: 4096,
        }
    }
}

/// What a [`Model`] and its clones have used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Usage {
    /// The requests sent, retries included.
    pub calls: u64,
    /// The tokens read, as the server reports them.
    pub prompt_tokens: u64,
    /// The tokens written.
    pub completion_tokens: u64,
}

/// One model at one endpoint. It is a [`TreePlanner`].
///
/// Calls wait on a pool of threads, so they hold up no executor and can overlap.
#[derive(Clone, Debug)]
pub struct Model {
    name: String,
    endpoint: Arc<Endpoint>,
}

impl Model {
    /// The model of this name at a URL such as `http://localhost:8080/v1`. Nothing is sent yet.
    ///
    /// # Errors
    /// The URL or the key is malformed, or the key would cross a network unencrypted.
    pub fn new(url: &str, name: impl Into<String>, options: Options) -> Result<Self, Error> {
        Ok(Self { name: name.into(), endpoint: Arc::new(Endpoint::new(url, options)?) })
    }

    /// The calls and tokens so far.
    pub fn usage(&self) -> Usage {
        *self.endpoint.usage()
    }

    /// The embedding of a text, for [`Task::meaning`](crate::Task::meaning).
    ///
    /// # Errors
    /// The call failed, or its reply holds no usable vector.
    pub async fn embed(&self, text: &str) -> Result<Vec<f32>, Error> {
        let body = json!({"model": self.name, "input": text, "encoding_format": "float"});
        let reply = self.endpoint.post("embeddings", &body).await?;
        let is_usable = |vector: &Vec<f32>| {
            vector.iter().all(|it| it.is_finite()) && vector.iter().any(|&it| it != 0.0)
        };
        let vector = Vec::deserialize(&reply["data"][0]["embedding"]).ok().filter(is_usable);
        vector.ok_or(Error::Unexpected("it holds no usable embedding"))
    }

    async fn complete<T: DeserializeOwned>(
        &self,
        instructions: &str,
        question: &str,
        schema: &Value,
    ) -> Result<T, Error> {
        let body = json!({
            "model": self.name,
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": question},
            ],
            "max_completion_tokens": self.endpoint.options.max_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": true, "schema": schema},
            },
        });
        let reply = self.endpoint.post("chat/completions", &body).await?;
        let choice = &reply["choices"][0];
        let said =
            |field: &str| choice["message"][field].as_str().filter(|it| !it.trim().is_empty());
        let content = match (said("refusal"), choice["finish_reason"].as_str(), said("content")) {
            _ if choice.is_null() => Err(Error::Unexpected("it holds no choices")),
            (Some(refusal), ..) => Err(Error::Refused(self.endpoint.quote(refusal))),
            (_, Some("content_filter"), _) => Err(Error::Refused("a content filter".into())),
            (_, Some("length"), _) => Err(Error::Truncated(self.endpoint.options.max_tokens)),
            (.., content) => content.ok_or(Error::Empty),
        };
        let unusable =
            |error: serde_json::Error| Error::Unusable(self.endpoint.quote(&error.to_string()));
        let mut value = serde_json::from_str(content?).map_err(unusable)?;
        if let Some(key) = &self.endpoint.options.key {
            key.strike_from(&mut value);
        }
        serde_json::from_value(value).map_err(unusable)
    }
}

impl TreePlanner for Model {
    async fn plan(&self, request: &Request<'_>) -> Result<PlanNode, NoTree> {
        if request.prospects.is_empty() {
            return Err(NoTree::Unable("no worker may do anything".into()));
        }
        let (question, schema) = (prompt::question(request), schema::tree(request));
        match self.complete(prompt::INSTRUCTIONS, &question, &schema).await {
            Ok(mut tree) => {
                number(&mut tree, request.history.revisions.to_string());
                Ok(tree)
            }
            Err(error) if error.is_models_slip() => Err(NoTree::Malformed(error.to_string())),
            Err(error) => Err(NoTree::Unable(error.to_string())),
        }
    }
}

/// Ids are not left to the model, which would count from 1 again in each revision.
fn number(node: &mut PlanNode, id: String) {
    for (index, child) in node.children.iter_mut().enumerate() {
        number(child, format!("{id}.{}", index + 1));
    }
    node.id = id;
}
