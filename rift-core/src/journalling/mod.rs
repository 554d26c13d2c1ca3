//! What a journal reads from a world, and puts back.
