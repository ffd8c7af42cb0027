//! A problem file as it is written. Doc comments here become the descriptions of the JSON Schema.

mod goal;
mod shape;

pub use goal::{Goal, MAIN_GOAL};
use goap_core::{Comparison, Kind};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
pub use shape::{Never, Scalar, Shape, Table};

/// The JSON Schema of problem files, for TOML and JSON alike.
pub fn schema() -> serde_json::Value {
    schemars::schema_for!(ProblemFile).to_value()
}

/// A planning problem: facts, a goal and actions.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `state`, `goal` and `actions`")]
#[schemars(title = "GOAP problem")]
pub struct ProblemFile {
    /// Every fact with its starting value, which also gives its kind.
    pub state: Table<String, Shape<UnknownFact>>,
    /// What a plan must reach.
    pub goal: Condition,
    /// What the agent can do.
    #[serde(deserialize_with = "shape::bounded")]
    pub actions: Vec<Action>,
    /// What must hold in every state of a plan, the first and the last included.
    #[serde(default)]
    pub invariants: Condition,
    /// Named lists of targets for templates.
    #[serde(default)]
    pub targets: Table<String, Vec<Scalar>>,
    /// How outcomes turn into costs.
    #[serde(default)]
    pub learning: goap_enrich::Settings,
    /// How an agent decides.
    #[serde(default)]
    pub agent: goap_agent::Settings,
    /// The hidden odds and the faults that `goap simulate` runs agents against.
    #[serde(default)]
    pub simulation: goap_sim::Scenario,
    /// More goals for an agent, and what each is worth.
    #[serde(default)]
    pub goals: Vec<Goal>,
    /// Where an editor finds this schema. The planner ignores it.
    #[serde(default, rename = "$schema")]
    _schema: String,
}

/// A fact that starts unknown.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnknownFact {
    /// The fact's kind.
    #[schemars(with = "String", extend("enum" = ["flag", "symbol", "number"]))]
    pub unknown: Kind,
}

/// Tests of facts, all of which must hold. A value means equality, a table holds comparisons, and a
/// list of values means any of them. `any`, `all` and `none` take a list of conditions.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(!transparent)]
pub struct Condition(pub Table<String, Test>);

pub type Test = Shape<Comparisons, Vec<Shape<Condition>>>;

/// Comparisons, all of which must hold.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(!transparent)]
pub struct Comparisons(#[schemars(schema_with = "comparisons")] pub Table<Comparison, Operand>);

fn comparisons(generator: &mut SchemaGenerator) -> Schema {
    let operand = generator.subschema_for::<Operand>();
    json_schema!({
        "type": "object",
        "minProperties": 1,
        "properties": {
            "==": operand, "!=": operand, "<": operand, "<=": operand, ">": operand, ">=": operand,
        },
        "additionalProperties": false,
    })
}

pub type Operand = Shape<OtherFact>;

/// The present value of another fact.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OtherFact {
    /// Its name.
    pub fact: String,
}

/// A number or, in a template, a `{parameter}` that stands for one.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(!transparent)]
pub struct Amount(#[schemars(schema_with = "amount")] pub Scalar);

impl Amount {
    fn zero() -> Self {
        Self(Scalar(0.into()))
    }

    fn one() -> Self {
        Self(Scalar(1.into()))
    }
}

fn amount(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": ["number", "string"], "minimum": 0, "pattern": "^\\{.+\\}$" })
}

/// Something that the agent can do. With `for` or `rows`, a template for many such actions.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an action: a table with a `name`")]
pub struct Action {
    /// Its name, to which any arguments are added: `goto(kitchen)`.
    pub name: String,
    /// Its arguments. By default, a template's targets.
    pub arguments: Option<Vec<Scalar>>,
    /// Its static cost; 1 by default.
    #[serde(default = "Amount::one")]
    pub cost: Amount,
    /// The share taken off the cost: at least 0, and below 1.
    #[serde(default = "Amount::zero")]
    pub benefit: Amount,
    /// What a failure costs beyond trying again.
    #[serde(default = "Amount::zero")]
    pub failure_cost: Amount,
    /// How dangerous a failure is, from 0 to 1.
    #[serde(default = "Amount::zero")]
    pub risk: Amount,
    /// What must hold for it to run.
    #[serde(default)]
    pub pre: Condition,
    /// What it changes. A value sets the fact; a table or a list of tables says more.
    #[serde(default)]
    pub effects: Table<String, Shape<Box<Change>, Vec<Change>>>,
    /// Soft preconditions: it can run without them, at a penalty.
    #[serde(default)]
    pub prefers: Vec<Preference>,
    /// Costs that depend on the state.
    #[serde(default)]
    pub extra_costs: Vec<ExtraCost>,
    /// After this long an agent stops it, and counts it as failed: `"2m"`, or seconds or ticks.
    pub timeout: Option<Scalar>,
    /// How long after a reported success its effects may take to show.
    pub settling_time: Option<Scalar>,
    /// If true, nothing but its timeout stops it.
    pub uninterruptible: Option<Scalar>,
    /// If true, each attempt waits for approval, whatever its risk.
    pub needs_approval: Option<Scalar>,
    /// Scarce resources that it holds while it runs, among the agents of one scheduler.
    #[serde(default)]
    pub claims: Vec<String>,
    /// Actions or templates that reach its effects another way, held back until it fails.
    #[serde(default)]
    pub finer: Vec<String>,
    /// Parameters, each with a list of targets or the name of one. Gives every combination.
    #[serde(default, rename = "for")]
    pub parameters: Table<String, Shape<Never, Vec<Scalar>>>,
    /// Parameters that go together. Gives one action for each row.
    pub rows: Option<Vec<Table<String, Scalar>>>,
    /// Leaves out the combinations in which two arguments are the same.
    #[serde(default)]
    pub distinct: bool,
}

/// A change to a fact: one of `set`, `add`, `subtract`, `sense` and `forget`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a change such as `{ add = 1 }`")]
pub struct Change {
    /// Gives it this value.
    pub set: Option<Operand>,
    /// Adds to a number.
    pub add: Option<Operand>,
    /// Subtracts from a number.
    pub subtract: Option<Operand>,
    /// Finds it out if it is unknown. Plans count on this answer.
    pub sense: Option<Scalar>,
    /// Makes it unknown.
    #[serde(default)]
    pub forget: bool,
    /// The change happens only if this holds before the action.
    #[serde(default)]
    pub when: Condition,
}

/// A soft precondition.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `that` and `penalty`")]
pub struct Preference {
    /// What should hold.
    pub that: Condition,
    /// What the step costs more if it does not.
    pub penalty: Amount,
}

/// A cost that depends on the state: either `when` or `per`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with `cost`, and `when` or `per`")]
pub struct ExtraCost {
    /// How much more the action costs.
    pub cost: Amount,
    /// It is paid in states that meet this.
    pub when: Option<Condition>,
    /// It is paid for each unit between this fact's value and `from`.
    pub per: Option<String>,
    /// Where `per` is measured from; 0 by default.
    pub from: Option<Operand>,
}
