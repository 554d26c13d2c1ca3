//! A journal that keeps a world of the Rift ECS through a crash.
