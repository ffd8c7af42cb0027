//! Paints the village, two pixels to a character.

use std::f64::consts::PI;

use goap_kit::{State, Value};
use ratatui::prelude::*;

use crate::{
    map::{self, BRIDGE, FORD, Point, ROADS},
    model::{Chapter, Village, Villager},
};

pub const WIDTH: u16 = 80;
pub const ROWS: u16 = 15;
pub const SHIRTS: [u32; 6] = [0xff_5d5d, 0x6e_d3ff, 0xff_a53d, 0xc9_9bff, 0xf5_f5f5, 0xff_8fd0];

const LAMP: u32 = 0xff_cf4a;
const BARN: &str =
    "...rrrrr... ..rrrrrrr.. .rrrrRrrrr. RRRRwwwRRRR .wwwwywwww. .wwwdddwww. .wwwdddwww.";
const COTTAGE: &str = "..rrr.s .rrrrrs RRRRRRR .wywdw. .wwwdw.";
const TREE: &str = "..T.. .TTt. .Ttt. TTttt ..d..";

fn ink(letter: char) -> Option<u32> {
    Some(match letter {
        'r' => 0xc2_4f3d,
        'R' => 0x93_382c,
        'w' => 0xee_dfc0,
        'y' => LAMP,
        'd' => 0x5a_3a22,
        's' => 0x8d_8d94,
        'T' => 0x2c_7440,
        't' => 0x1d_5733,
        _ => return None,
    })
}

/// The same number from 0 to 99 for the same pixel, for texture.
fn grain(x: u64, y: u64) -> u8 {
    fastrand::Rng::with_seed(x << 16 | y).u8(..100)
}

fn pixels() -> impl Iterator<Item = (u64, u64)> {
    (0..2 * u64::from(ROWS)).flat_map(|y| (0..u64::from(WIDTH)).map(move |x| (x, y)))
}

fn symbol(state: &State, fact: &str) -> String {
    match state.get(fact) {
        Ok(Value::Symbol(symbol)) => symbol.to_string(),
        _ => String::new(),
    }
}

pub struct Scene(Vec<[u32; WIDTH as usize]>);

impl Scene {
    pub fn of(village: &Village) -> Self {
        let mut scene = Self(vec![[0; _]; 2 * usize::from(ROWS)]);
        let is_raining = village.chapter != Chapter::Fair;
        scene.land();
        scene.river(village.now, is_raining);
        scene.crossings(village.chapter);
        scene.sprite(BARN, (6.0, 6.0));
        for corner in [(20.0, 1.0), (2.0, 18.0), (11.0, 23.0)] {
            scene.sprite(COTTAGE, corner);
        }
        for (x, y) in [(73, 14), (75, 18), (71, 22), (76, 24), (66, 24), (61, 21), (56, 24), (0, 1)]
        {
            scene.sprite(TREE, (x.into(), y.into()));
        }
        if is_raining {
            scene.rain(village.now);
        }
        for (villager, shirt) in village.villagers.iter().zip(SHIRTS) {
            scene.villager(villager, shirt, village.now);
        }
        scene
    }

    fn dot(&mut self, (x, y): Point, colour: u32) {
        let row = self.0.get_mut(y.round() as usize);
        if let Some(pixel) = row.and_then(|row| row.get_mut(x.round() as usize)) {
            *pixel = colour;
        }
    }

    fn sprite(&mut self, rows: &str, (left, top): Point) {
        for (y, row) in rows.split(' ').enumerate() {
            for (x, colour) in row.chars().enumerate().filter_map(|(x, c)| Some((x, ink(c)?))) {
                self.dot((left + x as f64, top + y as f64), colour);
            }
        }
    }

    fn land(&mut self) {
        for (x, y) in pixels() {
            self.0[y as usize][x as usize] = match (x, y, grain(x, y)) {
                (63..78, 1..9, _) if x % 2 == 0 => 0xc9_a23c,
                (63..78, 1..9, _) => 0xe0_bd52,
                (.., 0..14) => 0x55_9848,
                _ => 0x5d_a14e,
            };
        }
        for road in ROADS {
            for step in 0..=60 {
                let (x, y) = map::along(road, f64::from(step) / 60.0);
                self.dot((x, y), 0xb5_9c6c);
            }
        }
    }

    fn river(&mut self, now: u64, is_swollen: bool) {
        let (reach, flow) = if is_swollen { (4.6, now / 2) } else { (3.6, now / 5) };
        for (x, y) in pixels() {
            let middle = 41.0 - 0.15 * y as f64 + (y as f64 / 3.5).sin();
            let depth = reach - (x as f64 - middle).abs();
            self.0[y as usize][x as usize] = match grain(x, y.wrapping_sub(flow) % 64) {
                _ if depth < 0.0 => continue,
                _ if depth < 1.0 => 0x5a_a6d6,
                0..10 => 0x6f_b4e6,
                _ => 0x3b_82c4,
            };
        }
    }

    fn crossings(&mut self, chapter: Chapter) {
        for plank in 1..14 {
            let (x, y) = map::along(BRIDGE, f64::from(plank) / 14.0);
            for row in -1..=1 {
                let colour = match (chapter, plank, row) {
                    (Chapter::Storm, 6..=8, -1)
                    | (Chapter::Storm, 7, _)
                    | (Chapter::Storm, 8, 1) => continue,
                    (Chapter::Mended, 6..=8, _) => 0xff_e2a0,
                    _ if plank % 2 == 0 => 0x8a_5a32,
                    _ => 0xa8_7444,
                };
                self.dot((x, y + f64::from(row)), colour);
            }
        }
        for stone in 1..7 {
            self.dot(map::along(FORD, f64::from(stone) / 7.0), 0xc8_ccd0);
        }
    }

    fn rain(&mut self, now: u64) {
        for (x, y) in pixels() {
            let pixel = &mut self.0[y as usize][x as usize];
            if *pixel == LAMP {
                continue;
            }
            // Masking off each channel's low bits lets all three be divided at once.
            *pixel = ((*pixel & 0xfe_fefe) >> 1) + ((*pixel & 0xf8_f8f8) >> 3) + 0x02_0616;
            if grain(x, (y.wrapping_sub(now) / 2) % 97) < 2 {
                *pixel = ((*pixel & 0xfe_fefe) >> 1) + 0x44_5468;
            }
        }
    }

    fn villager(&mut self, villager: &Villager, shirt: u32, now: u64) {
        let here = symbol(&villager.world, "at");
        let (mut x, mut y) = map::locate(&here);
        if let Some(job) = &villager.job {
            let there = symbol(&job.outcome, "at");
            // One who slips gets half way, falls in, and scrambles back.
            let swing = (job.progress * PI).sin();
            (x, y) =
                map::along([&here, &there], if job.works { job.progress } else { swing / 2.0 });
            if !job.works && swing > 0.75 {
                y += 4.0;
                for (dx, dy) in [(-2.0, -1.0), (-1.0, 0.0), (1.0, 0.0), (2.0, -1.0)] {
                    self.dot((x + dx, y + dy), 0xe8_f6ff);
                }
            } else if here == there {
                y -= (now / 3 % 2) as f64;
            }
        }
        self.dot((x, y - 2.0), 0xff_d9b0);
        self.dot((x, y - 1.0), shirt);
        self.dot((x, y), shirt);
        match symbol(&villager.world, "load").as_str() {
            "wheat" => self.dot((x + 1.0, y - 1.0), 0xff_e14d),
            "logs" => self.dot((x + 1.0, y - 1.0), 0x4a_2a12),
            _ => {}
        }
    }
}

impl Widget for Scene {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        for (pair, row) in self.0.chunks(2).zip(area.rows()) {
            for ((&upper, &lower), cell) in pair[0].iter().zip(&pair[1]).zip(row.positions()) {
                let [upper, lower] = [upper, lower].map(Color::from_u32);
                buffer[cell].set_char('▀').set_fg(upper).set_bg(lower);
            }
        }
    }
}
