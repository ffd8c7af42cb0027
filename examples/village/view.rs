//! Lays out the screen: a caption, the scene, each villager's plan, and their trust in the bridge.

use std::collections::VecDeque;

use goap_kit::ActionRef;
use ratatui::{
    prelude::*,
    widgets::{Block, Sparkline, SparklineBar},
};

use crate::{
    model::{Chapter, Tally, Village, Villager},
    scene::{ROWS, SHIRTS, Scene, WIDTH},
};

const HEIGHT: u16 = ROWS + 9;
const BARS: usize = 32;
const TICKS_A_BAR: u64 = 35;

const PAPER: Color = Color::from_u32(0x16_1a22);
const TEXT: Color = Color::from_u32(0xd8_dee9);
const FAINT: Color = Color::from_u32(0x80_8a9c);
const GOOD: Color = Color::from_u32(0x8f_cf7a);
const WARY: Color = Color::from_u32(0xf0_c05a);
const BAD: Color = Color::from_u32(0xf0_6a6a);

#[derive(Default)]
pub struct View {
    trust: VecDeque<f64>,
}

impl View {
    /// Call it after each tick.
    pub fn follow(&mut self, village: &Village) {
        if village.now.is_multiple_of(TICKS_A_BAR) {
            self.trust.push_back(village.trust());
            self.trust.drain(..self.trust.len().saturating_sub(BARS));
        }
    }

    pub fn draw(&self, frame: &mut Frame<'_>, village: &Village) {
        let screen = frame.area();
        frame.render_widget(Block::new().bg(PAPER).fg(TEXT), screen);
        if screen.width < WIDTH || screen.height < HEIGHT {
            return frame.render_widget(format!("Make the window {WIDTH} × {HEIGHT}."), screen);
        }
        let page = screen.centered(Constraint::Length(WIDTH), Constraint::Length(HEIGHT));
        let [top, scene, panels, bottom] = page.layout(&Layout::vertical([1, ROWS, 7, 1]));
        let [plans, chart] = panels.layout(&Layout::horizontal([46, BARS as u16]).spacing(1));

        frame.render_widget(caption(village), top);
        frame.render_widget(Scene::of(village), scene);

        let Tally { bridge, slips, ford } = village.tally;
        let tally = format!(" {bridge} crossed · {slips} fell in · {ford} went round");
        let lines = village.villagers.iter().zip(SHIRTS).map(|(one, shirt)| plan(one, shirt));
        let lines = [Line::from(tally).fg(FAINT)].into_iter().chain(lines);
        frame.render_widget(lines.collect::<Text<'_>>(), plans);

        let now = village.trust();
        let figure = format!("{:.0}%", 100.0 * now).fg(verdict(now)).bold();
        let title = Block::new().title("Trust in the bridge ".fg(FAINT) + figure);
        let bars = self.trust.iter().map(|&trust| {
            SparklineBar::from((100.0 * trust) as u64).style(Style::new().fg(verdict(trust)))
        });
        frame.render_widget(Sparkline::default().data(bars).max(100).block(title), chart);

        let keys = " space pause · f fast · n next chapter · q quit";
        frame.render_widget(keys.fg(FAINT), bottom);
        let loads = format!("{} loads in the barn ", village.loads);
        frame.render_widget(Line::from(loads).fg(FAINT).right_aligned(), bottom);
    }
}

fn verdict(trust: f64) -> Color {
    match trust {
        ..0.4 => BAD,
        ..0.7 => WARY,
        _ => GOOD,
    }
}

fn caption(village: &Village) -> Line<'static> {
    let is_trusted = village.trust() >= 0.4;
    let (title, colour, story) = match village.chapter {
        Chapter::Fair => (" Fair ", GOOD, "The shortest way to work is over the bridge."),
        Chapter::Rain => (" Rain ", WARY, "The river rises. The old bridge holds, for now."),
        Chapter::Storm if village.tally.ford == 0 => {
            (" Storm ", BAD, "The bridge is giving way, and they find out the hard way.")
        }
        Chapter::Storm => {
            (" Storm ", BAD, "They have learned to go round. Now and then, one tries the bridge.")
        }
        Chapter::Mended if is_trusted => {
            (" Mended ", GOOD, "It holds! Word gets round, and they come back.")
        }
        Chapter::Mended => {
            (" Mended ", WARY, "The bridge is sound again, but nobody has been told.")
        }
    };
    Line::from(vec![title.fg(PAPER).bg(colour).bold(), " ".into(), story.into()])
}

/// The steps that are left, without the walks between them.
fn plan(villager: &Villager, shirt: u32) -> Line<'_> {
    let mut line = Line::from(format!(" {:5}", villager.name).fg(Color::from_u32(shirt)).bold());
    if villager.job.as_ref().is_some_and(|job| !job.works && job.progress > 0.3) {
        return line + "Splash!".fg(BAD).bold();
    }
    let steps = villager.agent.action().into_iter().chain(villager.agent.plan());
    for (index, step) in steps.map(ActionRef::schema).filter(|&step| step != "walk").enumerate() {
        line.extend((index > 0).then(|| " → ".fg(FAINT)));
        line.push_span(step.fg(match step {
            "bridge" => GOOD,
            "ford" => WARY,
            _ => TEXT,
        }));
    }
    line
}
