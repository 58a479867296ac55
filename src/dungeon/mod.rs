//! Dungeons picked by a fitness function.
