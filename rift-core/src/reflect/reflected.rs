//! A component or resource type that is chosen at run time.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fields::trace_fields;
use super::from_value::from_value;
use super::merge::merge;
use super::to_value::ToValue;
use super::trace::trace_shape;
use super::{Fault, FaultKind, FieldShape, Resolve, UnknownField, Value, ValueShape};
use crate::base::{Entity, Error, Result};
use crate::persist::LinkedType;
use crate::types::{Inactive, Property, Role, Slice, TypeInfo, Values, have_one_outline};
use crate::world::{Placing, World};

type Parse = fn(&'static TypeInfo, &Value, Resolve<'_>) -> Result<(Values, Vec<UnknownField>), Fault>;
type Merge = fn(&'static TypeInfo, Slice<'_>, &Value, Resolve<'_>) -> Result<(Values, Vec<UnknownField>), Fault>;

/// Turns a serializable type into a [`Value`] and back.
pub struct Mirror {
    read: fn(Slice<'_>, ToValue) -> Result<Value, Fault>,
    is_same: fn(Slice<'_>, Slice<'_>) -> bool,
    parse: Parse,
    merge: Merge,
    fields: fn() -> Vec<FieldShape>,
    shape: fn() -> ValueShape,
}

impl Mirror {
    pub fn of<T: Clone + Serialize + DeserializeOwned + 'static>() -> Self {
        Self {
            read: |values, form| form.of(&values.of::<T>()[0]),
            is_same: |a, b| have_one_outline::<T>(&a.of()[0], &b.of()[0]),
            parse: |info, value, resolve| {
                from_value::<T>(value, resolve).map(|(value, unknown)| (Values::of(info, value), unknown))
            },
            merge: |info, old, value, resolve| {
                merge(info, &old.of::<T>()[0], value, resolve)
                    .map(|(value, unknown)| (Values::of(info, value), unknown))
            },
            fields: trace_fields::<T>,
            shape: trace_shape::<T>,
        }
    }
}

/// The serializable components of the program that can be written and are not generic.
static COMPONENTS: LazyLock<BTreeMap<&'static str, Vec<&'static TypeInfo>>> = LazyLock::new(|| {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    let linked = inventory::iter::<LinkedType>().map(|linked| linked.0()).filter(|info| info.role == Role::Component);
    for info in linked.chain([TypeInfo::component::<Inactive>()]) {
        Reflected(info).saved_name().into_iter().for_each(|name| by_name.entry(name).or_default().push(info));
    }
    by_name
});

/// The type among those that have one saved name. It is an error if there are two.
pub(super) fn only_one(found: Option<&Vec<&'static TypeInfo>>) -> Result<Option<&'static TypeInfo>> {
    match found.map_or(&[][..], Vec::as_slice) {
        [first, second, ..] => Err(first.shares_saved_name_with(second)),
        found => Ok(found.first().copied()),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reflected(pub &'static TypeInfo);

impl Reflected {
    /// The component that is saved as `name`. It is an error if there are two.
    pub fn component(name: &str) -> Result<Option<Self>> {
        Ok(only_one(COMPONENTS.get(name))?.map(Self))
    }

    /// The same, or else a generic one that the world has met or registered.
    pub fn component_in(world: &World, name: &str) -> Result<Option<Self>> {
        if !name.ends_with('>') {
            return Self::component(name);
        }
        let met =
            world.data().storage.pools().map(|(_, pool)| pool.info()).chain(world.data().registered.iter().copied());
        let named = met.filter(|&info| info.role == Role::Component && Self(info).saved_name() == Some(name));
        let mut found = COMPONENTS.get(name).cloned().unwrap_or_default();
        for info in named {
            found.extend(Some(info).filter(|info| !found.contains(info)));
        }
        Ok(only_one(Some(&found))?.map(Self))
    }

    /// The names that [`component`](Self::component) knows.
    pub fn component_names() -> impl Iterator<Item = &'static str> {
        COMPONENTS.keys().copied()
    }

    /// The type and label of each component of an entity, in no fixed order. It costs a look at every pool.
    pub fn components_of(world: &World, entity: Entity) -> impl Iterator<Item = (Self, Option<&Arc<str>>)> {
        let pools = world.data().storage.pools().map(|(_, pool)| pool);
        pools
            .filter(move |pool| {
                pool.members().contains(entity.slot) && world.contains(entity) && !pool.info().is_relation_list()
            })
            .map(|pool| (Self(pool.info()), pool.label()))
    }

    /// The type of each resource that the world holds, in no fixed order.
    pub fn resources_of(world: &World) -> impl Iterator<Item = Self> {
        world.data().resources.cells().iter().filter(|cell| !cell.is_empty()).map(|cell| Self(cell.info()))
    }

    /// `None` unless it is serializable.
    pub fn saved_name(self) -> Option<&'static str> {
        self.0.codec.as_ref().map(|codec| &*codec.name)
    }

    pub fn saved_name_or_error(self) -> Result<&'static str> {
        Ok(&self.0.codec()?.name)
    }

    pub fn is<T: 'static>(self) -> bool {
        self.0.id() == TypeId::of::<T>()
    }

    pub fn is_transient(self) -> bool {
        self.0.transient
    }

    /// Whether it is a component other than `Name`, `Parent` and `Children`.
    pub fn is_writable_component(self) -> bool {
        self.placing().is_some()
    }

    /// Whether adding it may change more than itself.
    pub fn has_hook_or_requirement(self) -> bool {
        self.placing().is_some_and(Placing::has_hook_or_requirement)
    }

    fn placing(self) -> Option<&'static Placing> {
        self.0.attachment()
    }

    fn mirror(self) -> Result<&'static Mirror> {
        self.0.attachment().ok_or_else(|| Error::NotSerializable { type_name: self.0.name() })
    }

    /// Its fields as serde names them. None unless it is read as a struct.
    pub fn fields(self) -> Result<Vec<FieldShape>> {
        let mut fields = (self.mirror()?.fields)();
        let in_same_places = fields.len() == self.0.properties().len();
        for (place, field) in fields.iter_mut().enumerate() {
            // serde may have renamed the field: by its case, which keeps its letters, or outright, which keeps its place.
            field.property = self.property(field.name).or_else(|| self.property_at(place).filter(|_| in_same_places));
        }
        Ok(fields)
    }

    /// The form that serde reads it in.
    pub fn shape(self) -> Result<ValueShape> {
        Ok((self.mirror()?.shape)())
    }

    /// The property of the field with these letters, in any case. A tuple's fields are called `0`, `1` and so on.
    pub fn property(self, field: &str) -> Option<Property> {
        let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        self.property_at(self.0.properties().iter().position(|property| letters(property.name) == letters(field))?)
    }

    fn property_at(self, place: usize) -> Option<Property> {
        let property = *self.0.properties().get(place)?;
        Some(Property { range: property.range.map(|(min, max)| (tidy(min), tidy(max))), ..property })
    }

    pub(super) fn read_slice(self, value: Slice<'_>) -> Result<Value> {
        self.read_as(value, ToValue::Plain)
    }

    fn read_as(self, value: Slice<'_>, form: ToValue) -> Result<Value> {
        (self.mirror()?.read)(value, form)
            .map_err(|fault| Error::Unencodable { type_name: self.0.name(), reason: fault.to_string() })
    }

    pub fn is_on(self, world: &World, entity: Entity) -> bool {
        self.value_on(world, entity).is_some()
    }

    fn value_on(self, world: &World, entity: Entity) -> Option<Slice<'_>> {
        let pool = world.data().storage.find_type(self.0.id()).filter(|_| world.contains(entity))?;
        world.data().storage.pool(pool).value(entity.slot)
    }

    pub fn held_by(self, world: &World, entity: Entity) -> Option<Held<'_>> {
        self.value_on(world, entity).map(|value| Held(self, value))
    }

    pub fn read(self, world: &World, entity: Entity) -> Result<Option<Value>> {
        self.value_on(world, entity).map(|value| self.read_slice(value)).transpose()
    }

    pub fn read_resource(self, world: &World) -> Result<Option<Value>> {
        self.resource_in(world).map(|value| self.read_slice(value)).transpose()
    }

    fn resource_in(self, world: &World) -> Option<Slice<'_>> {
        let cell = world.data().resources.find(self.0.id()).map(|id| world.data().resources.cell(id));
        cell.filter(|cell| !cell.is_empty()).map(Values::all)
    }

    /// Changes a component as `get_mut` would, so no hook fires. Only the fields in which `value` differs from what
    /// [`read`](Self::read) gives are written, and so `#[serde(skip)]` ones stay. On a fault nothing changes.
    pub fn edit(self, world: &mut World, entity: Entity, value: &Value) -> Result<(), Fault> {
        let placing = self.placing().ok_or_else(|| FaultKind::Other(format!("{:?} is read-only", self.0)))?;
        let merged = self.merged(world, self.value_on(world, entity), value)?;
        (placing.assign)(world, entity, merged.value);
        Ok(())
    }

    /// As [`edit`](Self::edit), for a resource.
    pub fn edit_resource(self, world: &mut World, value: &Value) -> Result<(), Fault> {
        self.merged(world, self.resource_in(world), value).map(|merged| merged.insert_as_resource(world))
    }

    fn merged(self, world: &World, old: Option<Slice<'_>>, value: &Value) -> Result<Parsed, Fault> {
        let mirror = self.mirror().map_err(|error| FaultKind::Other(error.to_string()))?;
        let old = old.ok_or_else(|| FaultKind::Other(format!("there is no {:?} to edit", self.0)))?;
        let (value, unknown_fields) = (mirror.merge)(self.0, old, value, &|name| world.by_name(name))?;
        Ok(Parsed { ty: self, value, unknown_fields })
    }

    /// Makes a value of this type, without touching any world. An entity may be given as a handle or by name.
    pub fn parse(self, value: &Value, resolve: Resolve<'_>) -> Result<Parsed, Fault> {
        let mirror = self.mirror().map_err(|error| FaultKind::Other(error.to_string()))?;
        let (value, unknown_fields) = (mirror.parse)(self.0, value, resolve)?;
        Ok(Parsed { ty: self, value, unknown_fields })
    }

    /// Whether the entity had it.
    pub fn remove(self, world: &mut World, entity: Entity) -> bool {
        self.is_writable_component() && world.remove_untyped(self.0.id(), entity)
    }
}

/// A bound that was written as an `f32` gets its digits back, so that `0.1` is within `0.1f32..=1.0`.
fn tidy(bound: f64) -> f64 {
    Value::from(bound as f32)
        .as_f64()
        .filter(|_| f64::from(bound as f32) == bound && bound.fract() != 0.0)
        .unwrap_or(bound)
}

/// A typed value where it lies in a world.
#[derive(Clone, Copy)]
pub struct Held<'w>(pub(super) Reflected, pub(super) Slice<'w>);

impl Held<'_> {
    pub fn ty(self) -> Reflected {
        self.0
    }

    pub fn read(self, form: ToValue) -> Result<Value> {
        self.0.read_as(self.1, form)
    }

    /// Whether serde shows the same of both.
    pub fn is_same_as(self, other: &Parsed) -> bool {
        other.ty == self.0 && self.0.mirror().is_ok_and(|mirror| (mirror.is_same)(self.1, other.value.all()))
    }
}

/// A typed value that is ready to go into a world.
pub struct Parsed {
    pub(super) ty: Reflected,
    pub(super) value: Values,
    pub unknown_fields: Vec<UnknownField>,
}

impl Parsed {
    pub(super) fn of(value: Values) -> Self {
        Self { ty: Reflected(value.info()), value, unknown_fields: Vec::new() }
    }

    pub fn held(&self) -> Held<'_> {
        Held(self.ty, self.value.all())
    }

    /// As `add_to`, for an entity that had the value before it was written out. No hook fires, and of what the type requires
    /// only the transient components are added.
    pub fn put_back_on(self, world: &mut World, entity: Entity) -> Result<()> {
        world.put_back(entity, self.value)
    }

    /// As `World::add`, so hooks fire and it counts as a change. Panics unless the type is a writable component.
    pub fn add_to(self, world: &mut World, entity: Entity) -> Result<()> {
        assert!(self.ty.is_writable_component());
        world.add_untyped(entity, vec![self.value])
    }

    /// As `World::insert_resource`. Panics unless the type is a resource.
    pub fn insert_as_resource(self, world: &mut World) {
        assert_eq!(self.ty.0.role, Role::Resource);
        let resources = &mut world.parts_mut().0.resources;
        let id = resources.register(self.ty.0);
        *resources.cell_mut(id) = self.value;
    }
}
