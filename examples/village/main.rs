//! A village to watch: `cargo run --example village`. Its bridge starts failing in the rain, the
//! villagers learn to go round, and they come back when it is mended.
//!
//! `model.rs` is the part to copy from. `scene.rs` and `view.rs` only draw.

mod map;
mod model;
mod scene;
#[cfg(test)]
mod story;
mod view;

use std::{
    error::Error,
    io::{IsTerminal, stdout},
    time::{Duration, Instant},
};

use ratatui::{
    DefaultTerminal,
    crossterm::event::{self, KeyCode, KeyModifiers},
};

use crate::{model::Village, view::View};

const FRAME: Duration = Duration::from_millis(50);

fn main() -> Result<(), Box<dyn Error>> {
    if !stdout().is_terminal() {
        return Err("the village needs a terminal; `cargo test --example village` does not".into());
    }
    ratatui::run(watch)
}

fn watch(terminal: &mut DefaultTerminal) -> Result<(), Box<dyn Error>> {
    let (mut village, mut view) = (Village::new(6)?, View::default());
    let (mut paused, mut fast) = (false, false);
    loop {
        let next_frame = Instant::now() + FRAME;
        let ticks = if fast { 4 } else { 1 };
        for _ in (0..ticks).filter(|_| !paused) {
            village.tick()?;
            view.follow(&village);
        }
        terminal.draw(|frame| view.draw(frame, &village))?;
        while event::poll(next_frame.saturating_duration_since(Instant::now()))? {
            let Some(key) = event::read()?.as_key_press_event() else { continue };
            match key.code {
                KeyCode::Char(' ') => paused = !paused,
                KeyCode::Char('f') => fast = !fast,
                KeyCode::Char('n') => village.turn_page(),
                KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
                KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => return Ok(()),
                _ => {}
            }
        }
    }
}
