//! Notices that rules are going round in a circle, so that their remaining rounds need not be played.

/// Most groups, loops and `again` turns are over by this round, and so are never watched.
const FIRST_WATCHED: usize = 8;

/// Brent's method: keep the board of each round that is a power of two, and compare the later ones with it.
#[derive(Clone, Debug, Default)]
pub struct CycleWatch {
    boards: Vec<u64>,
    context: [usize; 2],
    round: usize,
}

impl CycleWatch {
    /// The rounds since the boards and whatever else decides the next round were last as they are now.
    ///
    /// Rounds count from 1, and none may be left out until a period has been found.
    #[inline(always)]
    pub fn period(&mut self, round: usize, boards: &[u64], context: [usize; 2]) -> Option<usize> {
        if round < FIRST_WATCHED { None } else { self.watch(round, boards, context) }
    }

    fn watch(&mut self, round: usize, boards: &[u64], context: [usize; 2]) -> Option<usize> {
        if round.is_power_of_two() {
            boards.clone_into(&mut self.boards);
            (self.round, self.context) = (round, context);
            return None;
        }
        (self.context == context && self.boards == boards).then(|| round - self.round)
    }
}
