//! What a server reads from a world, and a client writes into its mirror.
