//! How features and contexts are written: as plain values for people, tagged for binary formats.

use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Context, Embedding, Feature, Name, Set};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Feature")]
enum Tagged {
    Flag(bool),
    Symbol(Name),
    Number(f64),
    Set(Set),
    Embedding(Embedding),
}

impl Serialize for Feature {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !serializer.is_human_readable() => Tagged::serialize(self, serializer),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Symbol(symbol) => symbol.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Set(set) => set.serialize(serializer),
            Self::Embedding(embedding) => embedding.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Feature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let feature = if deserializer.is_human_readable() {
            deserializer.deserialize_any(FeatureVisitor)?
        } else {
            Tagged::deserialize(deserializer)?
        };
        if !feature.is_finite() {
            return Err(de::Error::custom("a feature's numbers must be finite"));
        }
        Ok(feature)
    }
}

struct FeatureVisitor;

impl<'de> Visitor<'de> for FeatureVisitor {
    type Value = Feature;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a flag, a number, a symbol, a list of symbols or a list of numbers")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Feature, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Feature, E> {
        Ok(Feature::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Feature, E> {
        Ok(Feature::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Feature, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, symbol: &str) -> Result<Feature, E> {
        Ok(symbol.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Feature, A::Error> {
        let (mut members, mut vector) = (Vec::new(), Vec::new());
        while let Some(item) = items.next_element()? {
            match item {
                Feature::Symbol(member) if vector.is_empty() => members.push(member),
                Feature::Number(number) if members.is_empty() => vector.push(number as f32),
                _ => {
                    return Err(de::Error::custom(
                        "a list holds only symbols (a set) or only numbers (an embedding)",
                    ));
                }
            }
        }
        Ok(if vector.is_empty() { Feature::set(members) } else { Feature::embedding(vector) })
    }
}

impl Serialize for Context {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, value)| (name, Some(value))))
    }
}

impl<'de> Deserialize<'de> for Context {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ContextVisitor)
    }
}

struct ContextVisitor;

impl<'de> Visitor<'de> for ContextVisitor {
    type Value = Context;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of features, such as {\"weather\": \"rain\"}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Context, A::Error> {
        let mut features: Vec<(Name, Option<Feature>)> = Vec::new();
        while let Some(entry) = entries.next_entry()? {
            features.push(entry);
        }
        features.sort_by(|a, b| a.0.cmp(&b.0));
        if let Some([(name, _), _]) = features.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(de::Error::custom(format_args!("the feature `{name}` is given twice")));
        }
        // A null is a missing feature.
        Ok(features.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
    }
}
