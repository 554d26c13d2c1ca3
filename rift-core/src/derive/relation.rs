//! Describing the two lists of a relation, from what its derive says of a pair's data.

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::base::{Entity, Result};
use crate::change::SavedForm;
use crate::storage::{Many, One, Sources, TargetList, list_from_saved};
use crate::types::{Description, OldValue, Readable, TypeInfo, items_of, mark_readable, split_readable};
use crate::world::{Relation, RelationInfo};

impl<L: Send + Sync + 'static> Description<L> {
    fn of_relation<R: Relation>(self) -> Self {
        self.named_after::<R>().transient_if(R::TRANSIENT).attach(RelationInfo::of::<R>())
    }
}

#[diagnostic::do_not_recommend]
impl<R: Relation<__Targets = Self>> Readable for One<R> {
    fn __stored_description() -> Description<Self> {
        R::__describe_targets().of_relation::<R>()
    }
}

#[diagnostic::do_not_recommend]
impl<R: Relation<__Targets = Self>> Readable for Many<R> {
    fn __stored_description() -> Description<Self> {
        R::__describe_targets().of_relation::<R>()
    }
}

#[diagnostic::do_not_recommend]
impl<R: Relation> Readable for Sources<R> {
    fn __stored_description() -> Description<Self> {
        let description = Description::new().cloneable().of_relation::<R>();
        let Some(codec) = &TypeInfo::relation::<R>().codec else { return description };
        description.encodable(format!("rift.sources<{}>", codec.name), 1, None).attach(SavedForm::of::<Self>())
    }
}

/// A list of targets is saved with the version of its pairs' data.
pub(super) fn saved_targets<L>() -> Description<L>
where
    L: TargetList<Data: Relation> + Clone + Serialize + DeserializeOwned,
{
    let description = Description::new().cloneable();
    let Some(codec) = &TypeInfo::relation::<L::Data>().codec else { return description };
    let name = format!("rift.targets<{}>", codec.name);
    description.encodable(name, codec.version, Some(migrate_pairs)).attach(SavedForm::of::<L>())
}

/// Passes the data of each pair to the relation's own `migrate`.
fn migrate_pairs<L: TargetList<Data: Relation>>(old: OldValue<'_>) -> Result<L> {
    let info = TypeInfo::relation::<L::Data>();
    let targets: Vec<(Entity, Vec<IgnoredAny>)> = old.read()?;
    let readable = split_readable(old.bytes()).map(|(value, _)| value);
    let saved = items_of(readable.unwrap_or(old.bytes())).map_err(|error| old.refuse(error))?;
    let mut pairs = Vec::new();
    for ((target, data), pair) in targets.into_iter().zip(saved) {
        let values = items_of(pair).and_then(|pair| items_of(pair.last().copied().unwrap_or_default()));
        let mut bytes = Vec::new();
        for value in values.map_err(|error| old.refuse(error))? {
            let start = bytes.len();
            bytes.extend_from_slice(value);
            if readable.is_some() {
                mark_readable(&mut bytes, start);
            }
        }
        let mut migrated = info.codec()?.decode(info, old.version(), &bytes, data.len())?;
        pairs.push((target, std::iter::from_fn(|| migrated.pop()).collect()));
    }
    list_from_saved(pairs).map_err(|reason| old.refuse(reason))
}
