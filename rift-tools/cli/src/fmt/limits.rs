//! Input past these limits is refused. `docs/formatter.md` lists them.

pub const FILE_BYTES: u64 = 16 << 20;
/// Of brackets, and of the levels that an invocation is indented by.
pub const NESTING: usize = 128;
/// Of invocations in each other's bodies.
pub const INVOCATION_NESTING: usize = 8;
/// A nested invocation is laid out after the body around it, and may then change that body's layout.
pub const PASSES: usize = 4 * INVOCATION_NESTING;
