//! Editing a value through serde without losing what serde does not carry.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::from_value::from_value;
use super::to_value::to_value;
use super::{Fault, FaultKind, Resolve, UnknownField, Value};
use crate::base::Result;
use crate::types::{Slice, TypeInfo, saves_alike};

/// Exchanges the field at this place between two values of a struct.
pub type SwapField<T> = fn(&mut T, &mut T, usize);

/// A copy of `old` with those fields of `edited` that the edit has changed.
///
/// serde may rename, flatten or convert fields, so they are told apart by trying each and not by their names.
pub fn merge<T: Clone + Serialize + DeserializeOwned + 'static>(
    info: &TypeInfo,
    old: &T,
    edited: &Value,
    resolve: Resolve<'_>,
) -> Result<(T, Vec<UnknownField>), Fault> {
    let (edited, unknown) = from_value::<T>(edited, resolve)?;
    let (unedited, _) = from_value::<T>(&to_value(old)?, resolve)?;

    // Whatever is no struct counts as one field.
    let whole: SwapField<T> = |a, b, _| std::mem::swap(a, b);
    let by_field = info.attachment::<SwapField<T>>();
    let (swap, count) = by_field.map_or((whole, 1), |&swap| (swap, info.properties().len()));
    let with_field = |target: &T, source: &T, place| {
        let mut target = target.clone();
        swap(&mut target, &mut source.clone(), place);
        target
    };

    let mut merged = old.clone();
    for place in 0..count {
        let trial = with_field(&unedited, &edited, place);
        if !saves_alike(&trial, &unedited) {
            let through_serde = with_field(old, &unedited, place);
            if saves_alike(&through_serde, old) && is_known_to_differ(info, old, &through_serde) {
                return Err(FaultKind::Lossy(by_field.map(|_| info.properties()[place].name)).into());
            }
        } else if !is_known_to_differ(info, &unedited, &trial) {
            // Otherwise it is not saved, but `Deserialize` works it out from a field that has changed.
            continue;
        }
        merged = with_field(&merged, &edited, place);
    }
    Ok((merged, unknown))
}

/// It is not known without `PartialEq`, or if `known` holds a NaN.
fn is_known_to_differ<T: 'static>(info: &TypeInfo, known: &T, other: &T) -> bool {
    let [known, other] = [known, other].map(|value| Slice::from_typed(std::slice::from_ref(value)));
    info.equal.is_some_and(|equal| equal(known, known) && !equal(known, other))
}
