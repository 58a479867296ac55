//! Cellular: arcade.
