//! The tables of one key with which a file says what TOML has no form for.

use std::borrow::Cow;
use std::num::NonZeroU32;

use rift_core::__private::{Resolve, despawned_entity};

use crate::schema::Flaw;
use crate::text::describe;
use crate::{Problem, Table, Value};

const NONE: &str = "rift.none";
const ENTITY: &str = "rift.entity";
const DESPAWNED: &str = "rift.despawned";

pub fn none() -> Value {
    Table::from_iter([(NONE, Table::new())]).into()
}

/// A name that is a handle even where serde hides the field's type.
pub fn entity(name: &str) -> Value {
    Table::from_iter([(ENTITY, name)]).into()
}

/// Handles with different numbers stay different.
pub fn despawned(number: NonZeroU32) -> Value {
    Table::from_iter([(DESPAWNED, i64::from(number.get()))]).into()
}

fn as_mark(value: &Value) -> Option<(&str, &Value)> {
    let (key, inner) = value.as_table().filter(|table| table.len() == 1)?.iter().next()?;
    [NONE, ENTITY, DESPAWNED].contains(&&**key).then_some((key, inner))
}

fn has_mark(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_mark),
        Value::Table(table) => as_mark(value).is_some() || table.iter().any(|(_, field)| has_mark(field)),
        _ => false,
    }
}

/// The value with what its marks stand for.
pub fn unmarked<'v>(value: &'v Value, resolve: Resolve<'_>) -> Result<Cow<'v, Value>, Flaw> {
    if has_mark(value) { replace_marks(value, resolve).map(Cow::Owned) } else { Ok(Cow::Borrowed(value)) }
}

fn replace_marks(value: &Value, resolve: Resolve<'_>) -> Result<Value, Flaw> {
    let wrong = |key, wanted, found| {
        Flaw::new(Problem::WrongType, format!("should be {wanted}, not {}", describe(found))).under(key)
    };
    match (as_mark(value), value) {
        (Some((NONE, inner)), _) if inner.as_table().is_some_and(Table::is_empty) => Ok(Value::None),
        (Some((NONE, other)), _) => Err(wrong(NONE, "{}", other)),
        (Some((ENTITY, Value::String(name))), _) => {
            resolve(name).map(Value::Entity).ok_or_else(|| Flaw::unknown_entity(name))
        }
        (Some((ENTITY, other)), _) => Err(wrong(ENTITY, "the name of an entity", other)),
        (Some((_, number)), _) => {
            let handle =
                number.as_i64().and_then(|number| NonZeroU32::new(number.try_into().ok()?)).map(despawned_entity);
            handle.map(Value::Entity).ok_or_else(|| wrong(DESPAWNED, "an integer from 1", number))
        }
        (None, Value::Array(items)) => {
            let replace = |(index, item)| replace_marks(item, resolve).map_err(|flaw| flaw.under(index));
            items.iter().enumerate().map(replace).collect::<Result<_, _>>().map(Value::Array)
        }
        (None, Value::Table(table)) => {
            let fields = table.iter().map(|(key, field)| {
                replace_marks(field, resolve).map(|field| (key.clone(), field)).map_err(|flaw| flaw.under(key))
            });
            fields.collect::<Result<_, _>>().map(Value::Table)
        }
        (None, leaf) => Ok(leaf.clone()),
    }
}
