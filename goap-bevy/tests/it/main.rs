//! The plugin, on a real `App` with no window.

mod actions;
mod game;
mod lifecycle;
mod timing;
