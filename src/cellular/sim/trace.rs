//! A run as CSV, a row a tick, to compare with recordings of the game.

use std::fmt::{self, Write as _};

use super::{Sim, Totals};
use crate::cellular::Fixture;

/// The lines of a run's trace, each ended by a newline: the header, the present tick, then each later one for ever.
#[derive(Clone, Debug)]
pub struct Trace<'a> {
    fixture: &'a Fixture,
    sim: Sim,
    lines: u64,
    before: Totals,
}

impl<'a> Trace<'a> {
    /// Traces `sim`, which is a run of `fixture`, from where it stands.
    pub fn new(fixture: &'a Fixture, sim: Sim) -> Trace<'a> {
        Trace { fixture, before: sim.totals(), sim, lines: 0 }
    }

    fn state(&self) -> Result<u64, fmt::Error> {
        let mut hash = Fnv(0xcbf2_9ce4_8422_2325);
        for (index, cell) in self.fixture.cells.iter().enumerate() {
            write!(hash, "{} {} {}", cell.id, self.sim.glow(index), self.sim.strain(index))?;
            for slot in self.sim.slots(index) {
                let name = self.fixture.resources.get(slot.resource).map_or("", String::as_str);
                write!(hash, " {name}={}", slot.quantity)?;
            }
            hash.write_str("\n")?;
        }
        Ok(hash.0)
    }
}

impl Iterator for Trace<'_> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        self.lines += 1;
        match self.lines {
            1 => return Some("tick,swaps,reactions,glowing,strain,score,alive,won,state\n".into()),
            2 => {}
            _ => self.sim.tick(),
        }
        let now @ Totals { glowing, strain, score, .. } = self.sim.totals();
        let before = std::mem::replace(&mut self.before, now);
        let (swaps, reactions) = (now.swaps - before.swaps, now.reactions - before.reactions);
        let (alive, won) = (u8::from(self.sim.alive_streak() > 0), u8::from(self.sim.won_at().is_some()));
        let (tick, state) = (self.sim.clock(), self.state().ok()?);
        Some(format!("{tick},{swaps},{reactions},{glowing},{strain},{score},{alive},{won},{state:016x}\n"))
    }
}

/// 64-bit FNV-1a, over the text that is written to it.
struct Fnv(u64);

impl fmt::Write for Fnv {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
        Ok(())
    }
}
