//! A serde deserializer over the syntax tree that forgives spelling and carries on past a wrong value.

use std::cell::RefCell;
use std::fmt;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};

use super::MOST_FAULTS;
use crate::text;

/// An unknown key this like a known one is taken for a slip: one wrong letter in four, or two in seven.
const MISSPELLING_LIKENESS: f64 = 0.7;

/// What was noticed, each at a byte offset.
#[derive(Default)]
pub(super) struct Notes {
    pub faults: Vec<(usize, String)>,
    pub warnings: Vec<(usize, String)>,
    pub leniency: Option<(usize, String)>,
}

/// The value, unless a fault left nothing to stand in for it.
pub(super) fn deserialize<T: DeserializeOwned>(root: &Value) -> (Option<T>, Notes) {
    let notes = RefCell::new(Notes::default());
    let result = T::deserialize(ValueReader { value: root, key: "the file", notes: &notes });
    let mut notes = notes.into_inner();
    let value = result.map_err(|stop| notes.faults.push((stop.offset.unwrap_or(root.start()), stop.cause))).ok();
    (value, notes)
}

/// A fault that ends the reading.
#[derive(Debug)]
struct FatalFault {
    offset: Option<usize>,
    cause: String,
}

impl fmt::Display for FatalFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for FatalFault {}

impl de::Error for FatalFault {
    fn custom<T: fmt::Display>(cause: T) -> FatalFault {
        FatalFault { offset: None, cause: cause.to_string() }
    }
}

#[derive(Clone, Copy)]
struct ValueReader<'a> {
    value: &'a Value<'a>,
    /// The nearest key above, to name in messages.
    key: &'a str,
    notes: &'a RefCell<Notes>,
}

impl<'a> ValueReader<'a> {
    fn child(self, member: &'a ObjectProp<'a>) -> ValueReader<'a> {
        ValueReader { value: &member.value, key: member.name.as_str(), ..self }
    }

    fn fault(self, offset: usize, cause: String) {
        let faults = &mut self.notes.borrow_mut().faults;
        if faults.len() < MOST_FAULTS {
            faults.push((offset, cause));
        }
    }

    fn expected(self, what: &str) {
        let found = match self.value {
            Value::StringLit(text) => format!("{:?}", text.value.chars().take(40).collect::<String>()),
            Value::NumberLit(number) => number.value.chars().take(40).collect(),
            Value::BooleanLit(truth) => truth.value.to_string(),
            Value::Object(_) => "an object".into(),
            Value::Array(_) => "a list".into(),
            Value::NullKeyword(_) => "null".into(),
        };
        self.fault(self.value.start(), format!("{}: expected {what}, found {found}", self.key));
    }

    fn lenient(self, offset: usize, written: &str, proper: &str) {
        if written != proper {
            let cause = || (offset, format!("`{written}` must be written `{proper}`"));
            self.notes.borrow_mut().leniency.get_or_insert_with(cause);
        }
    }

    /// Gives a place to a fault that serde raised inside this node.
    fn locate<T>(self, result: Result<T, FatalFault>) -> Result<T, FatalFault> {
        result.map_err(|stop| FatalFault { offset: stop.offset.or(Some(self.value.start())), ..stop })
    }

    fn digits(self) -> Option<&'a str> {
        match self.value {
            Value::NumberLit(number) => Some(number.value),
            Value::StringLit(text) => Some(text.value.trim()),
            _ => None,
        }
    }

    fn integer<T: TryFrom<i128> + Default + fmt::Display>(self, least: T, most: T) -> T {
        let whole = self.digits().and_then(|digits| {
            let as_float = || digits.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
            digits.parse::<i128>().ok().or_else(|| as_float().map(|number| number as i128))
        });
        match whole.map(T::try_from) {
            Some(Ok(number)) => return number,
            Some(Err(_)) => self.expected(&format!("a whole number from {least} to {most}")),
            None => self.expected("a whole number"),
        }
        T::default()
    }

    fn members(self) -> &'a [ObjectProp<'a>] {
        if let Value::Object(object) = self.value {
            return &object.properties;
        }
        self.expected("an object");
        &[]
    }

    /// The members that are fields of the struct, under the fields' own spelling and without the nulls.
    fn fields(self, fields: &'static [&'static str]) -> Vec<(&'static str, ValueReader<'a>)> {
        let members = self.members();
        let mut found: Vec<(&'static str, ValueReader)> = Vec::with_capacity(members.len().min(fields.len()));
        let mut unknown = Vec::new();
        for member in members {
            let key = member.name.as_str();
            match fields.iter().find(|field| field.eq_ignore_ascii_case(key)) {
                Some(field) if found.iter().any(|(seen, _)| seen == field) => {
                    self.fault(member.start(), format!("the key `{field}` is given twice"));
                }
                Some(field) => {
                    self.lenient(member.start(), key, field);
                    found.push((field, self.child(member)));
                }
                None => unknown.push(member),
            }
        }
        for member in unknown.into_iter().take(MOST_FAULTS) {
            let absent = fields.iter().copied().filter(|field| found.iter().all(|(seen, _)| seen != field));
            self.warn_if_misspelt(member, absent);
        }
        found.retain(|(_, node)| !matches!(node.value, Value::NullKeyword(_)));
        found
    }

    fn warn_if_misspelt(self, member: &ObjectProp, fields: impl Iterator<Item = &'static str>) {
        let key = member.name.as_str();
        let warnings = &mut self.notes.borrow_mut().warnings;
        if warnings.len() < MOST_FAULTS
            && let Some((field, likeness)) = text::nearest(key, fields)
            && (likeness >= MISSPELLING_LIKENESS || (likeness >= 0.5 && strsim::osa_distance(key, field) == 1))
        {
            warnings.push((member.start(), format!("the unknown key `{key}` is ignored; did you mean `{field}`?")));
        }
    }
}

impl<'de> IntoDeserializer<'de, FatalFault> for ValueReader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FatalFault> {
            self.locate(visitor.$visit(self.integer(<$type>::MIN, <$type>::MAX)))
        }
    )*};
}

impl<'de> de::Deserializer<'de> for ValueReader<'_> {
    type Error = FatalFault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FatalFault> {
        self.locate(match self.value {
            Value::StringLit(text) => visitor.visit_str(&text.value),
            Value::BooleanLit(truth) => visitor.visit_bool(truth.value),
            Value::NullKeyword(_) => visitor.visit_unit(),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
            Value::NumberLit(number) => match (number.value.parse(), number.value.parse()) {
                (Ok(natural), _) => visitor.visit_u64(natural),
                (_, Ok(negative)) => visitor.visit_i64(negative),
                _ => self.deserialize_f64(visitor),
            },
        })
    }

    integers!(
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64
    );

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FatalFault> {
        let number = self.digits().and_then(|digits| digits.parse::<f64>().ok()).filter(|number| number.is_finite());
        if number.is_none() {
            self.expected("a number");
        }
        visitor.visit_f64(number.unwrap_or_default())
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FatalFault> {
        if !matches!(self.value, Value::BooleanLit(_)) {
            self.expected("true or false");
        }
        visitor.visit_bool(matches!(self.value, Value::BooleanLit(truth) if truth.value))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FatalFault> {
        if let Value::StringLit(text) = self.value {
            return self.locate(visitor.visit_str(&text.value));
        }
        self.expected("text in quotes");
        self.locate(visitor.visit_str(""))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FatalFault> {
        if matches!(self.value, Value::NullKeyword(_)) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, FatalFault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FatalFault> {
        let items: &[Value] = if let Value::Array(list) = self.value {
            &list.elements
        } else {
            self.expected("a list");
            &[]
        };
        self.locate(
            SeqDeserializer::new(items.iter().map(|value| ValueReader { value, ..self })).deserialize_any(visitor),
        )
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FatalFault> {
        let members = self.members().iter().map(|member| (member.name.as_str(), self.child(member)));
        self.locate(visitor.visit_map(MapDeserializer::new(members)))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, FatalFault> {
        self.locate(visitor.visit_map(MapDeserializer::new(self.fields(fields).into_iter())))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, FatalFault> {
        let written = if let Value::StringLit(text) = self.value { &*text.value } else { "" };
        let variant = variants.iter().find(|variant| variant.eq_ignore_ascii_case(written));
        match variant {
            Some(variant) => self.lenient(self.value.start(), written, variant),
            None => self.expected(&format!("one of {}", variants.join(", "))),
        }
        let name = variant.or(variants.first()).copied().unwrap_or_default();
        self.locate(visitor.visit_enum(name.into_deserializer()))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FatalFault> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! { i128 u128 f32 char str bytes byte_buf unit unit_struct tuple tuple_struct identifier }
}
