//! Building blocks for the types of a file. Serde's `untagged` would do the same work, but it is
//! slow, and it replaces a precise error with "did not match any variant".

use std::{borrow::Cow, collections::BTreeMap, fmt, marker::PhantomData};

use goap_core::Value;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer,
    de::{
        MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};

/// A table's entries, in the order of the file.
#[derive(Debug, JsonSchema)]
#[schemars(inline, description = "", bound = "K: JsonSchema, V: JsonSchema")]
pub struct Table<K, V>(#[schemars(with = "BTreeMap<K, V>")] pub Vec<(K, V)>);

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Table<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for Table<K, V> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// A plain value, a table read as `T`, or a list read as `L`.
#[derive(Debug)]
pub enum Shape<T, L = Never> {
    Plain(Value<'static>),
    Table(T),
    List(L),
}

impl<'de, T: Deserialize<'de>, L: Deserialize<'de>> Deserialize<'de> for Shape<T, L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor(PhantomData))
    }
}

struct ShapeVisitor<T, L>(PhantomData<(T, L)>);

macro_rules! plain {
    ($($visit:ident($value:ty)),*) => {$(
        fn $visit<E>(self, value: $value) -> Result<Self::Value, E> {
            Ok(Shape::Plain(Value::from(value).into_owned()))
        }
    )*};
}

impl<'de, T: Deserialize<'de>, L: Deserialize<'de>> Visitor<'de> for ShapeVisitor<T, L> {
    type Value = Shape<T, L>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("true, false, a string, or a number from -9e12 to 9e12")
    }

    plain!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Shape::Plain(Value::Unknown))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(entries)).map(Shape::Table)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(items)).map(Shape::List)
    }
}

impl<T: JsonSchema, L: JsonSchema> JsonSchema for Shape<T, L> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Shape<{}, {}>", T::schema_id(), L::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut shapes = vec![
            json_schema!({ "type": ["boolean", "number", "string", "null"] }),
            generator.subschema_for::<T>(),
            generator.subschema_for::<L>(),
        ];
        shapes.retain(|shape| shape.as_bool() != Some(false));
        json_schema!({ "anyOf": shapes })
    }
}

/// Stands for the table or the list of a [`Shape`] that has none.
#[derive(Debug)]
pub enum Never {}

impl<'de> Deserialize<'de> for Never {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Refusal;
        impl Visitor<'_> for Refusal {
            type Value = Never;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a plain value")
            }
        }
        deserializer.deserialize_any(Refusal)
    }
}

impl JsonSchema for Never {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Never".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        false.into()
    }
}

/// A flag, a number or a symbol.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(from = "Shape<Never>")]
#[schemars(inline, description = "")]
pub struct Scalar(#[schemars(with = "Shape<Never>")] pub Value<'static>);

impl From<Shape<Never>> for Scalar {
    fn from(Shape::Plain(value): Shape<Never>) -> Self {
        Self(value)
    }
}

/// Reads a list of actions, and stops at the limit: a few bytes of text make a large one.
pub fn bounded<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    struct Bounded<T>(Vec<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Bounded<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Vec<T>, A::Error> {
            const LIMIT: usize = goap_core::DomainBuilder::MAX_SIZE;
            while let Some(item) = items.next_element()? {
                if self.0.len() == LIMIT {
                    return Err(serde::de::Error::custom(format!("more than {LIMIT} actions")));
                }
                self.0.push(item);
            }
            Ok(self.0)
        }
    }

    deserializer.deserialize_seq(Bounded(Vec::new()))
}
