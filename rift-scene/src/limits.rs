//! Input past these limits is refused. `docs/scenes.md` lists them.

pub const FILE_BYTES: usize = 64 << 20;
/// Of tables and arrays in a file, and of parentheses and `not` in a query.
pub const NESTING: usize = 32;
/// What all the prefab instances of one scene may add.
pub const PREFAB_ENTITIES: usize = 1_000_000;
pub const PREFAB_BYTES: usize = 256 << 20;
/// Of distinct names in one scene. Each takes a pool.
pub const COMPONENT_NAMES: usize = 2_000;
/// The components and fields that archetypes and schemas may fill in for one scene.
pub const DEFAULTED_VALUES: usize = 50_000_000;
/// JSON readers hold every integer up to here exactly.
pub const ID: u64 = 1 << 53;
pub const QUERY_BYTES: usize = 64 << 10;
pub const PREFIX_BYTES: usize = 256;
