//! The small random changes that the moves step tries on a board. None is trusted: the solver judges each.

use super::Draft;
use crate::grid::{Direction, Tile};
use crate::ice::{Ground, Pieces, Slide};
use crate::seed::Stream;

/// One change to a draft. Each method returns `None` if its random choice does not fit, and the draft is then void.
pub(super) struct Changer<'a> {
    pub draft: &'a mut Draft,
    pub stream: &'a mut Stream,
    /// The solution before the change.
    pub slides: &'a [Slide],
    /// The area has no start of its own.
    pub may_move_start: bool,
    pub pieces: Pieces,
    /// The chance that a new piece is a break block.
    pub break_share: f64,
}

impl Changer<'_> {
    pub fn change(&mut self, lacks_blocks: bool) -> Option<()> {
        if lacks_blocks && self.stream.chance(0.7) {
            return self.add_block();
        }
        // The shares follow the pushes that each sort of change was measured to gain for its cost.
        match self.stream.below(100) {
            0..25 => self.pull_block(),
            25..30 => self.stand_in(),
            30..33 => self.move_block(),
            33..34 => self.move_start(),
            _ => self.change_ground(),
        }
    }

    /// A change that leaves the blocks where they are.
    pub fn change_ground(&mut self) -> Option<()> {
        match self.stream.below(100) {
            0..45 => self.obstruct(),
            45..62 => self.remove_piece().map(drop),
            62..77 => self.shift_piece(),
            77..81 => self.swap_piece(),
            81..90 => self.remove_piece().and_then(|_| self.scatter()),
            _ => self.scatter(),
        }
    }

    /// Puts a block where a piece was, so that it stops the others in its stead.
    fn stand_in(&mut self) -> Option<()> {
        let ((tile, _), number) = (self.remove_piece()?, self.stream.below(self.draft.board.blocks.len()));
        *self.draft.board.blocks.get_mut(number)? = tile;
        Some(())
    }

    /// Draws a new block out of a goal, or drops one anywhere when the lines to the goals are full.
    fn add_block(&mut self) -> Option<()> {
        let tile = if self.stream.chance(0.8) {
            let ground = &self.draft.board.ground;
            let goals: Vec<Tile> = ground.tiles().filter(|&tile| ground[tile].is_goal()).collect();
            let (goal, direction) = (*self.stream.pick(&goals)?, *self.stream.pick(&Direction::ALL)?);
            self.tile_behind(goal, direction)?
        } else {
            self.plain_tile()?
        };
        self.draft.board.blocks.push(tile);
        Some(())
    }

    /// Draws a block back along a clear line, and makes sure that something stops it where it was.
    fn pull_block(&mut self) -> Option<()> {
        // Of two blocks at random, the one with fewer pushes, so that none is left as a gift.
        let blocks = self.draft.board.blocks.len();
        let pair = [self.stream.below(blocks), self.stream.below(blocks)];
        let number = pair.into_iter().min_by_key(|&n| self.slides.iter().filter(|slide| slide.block == n).count())?;
        let (rest, direction) = (*self.draft.board.blocks.get(number)?, *self.stream.pick(&Direction::ALL)?);
        self.draft.board.blocks[number] = self.tile_behind(rest, direction)?;
        // Where the tile is not plain, the edge, a wall or another block may do.
        self.add_piece(rest.step(direction));
        Some(())
    }

    /// A plain tile from which a block could slide to `end`.
    fn tile_behind(&mut self, end: Tile, direction: Direction) -> Option<Tile> {
        let (board, back) = (&self.draft.board, direction.opposite());
        let line = std::iter::successors(Some(end.step(back)), |tile| Some(tile.step(back)));
        let clear = line.take_while(|&tile| board.ground.get(tile).is_some_and(|ground| ground.holds_block()));
        let has_stance = |tile: Tile| board.ground.get(tile.step(back)).is_some_and(|ground| ground.holds_player());
        let tiles: Vec<Tile> = clear.filter(|&tile| board.is_plain(tile) && has_stance(tile)).collect();
        self.stream.pick(&tiles).copied()
    }

    /// Puts a piece in the solution's way.
    fn obstruct(&mut self) -> Option<()> {
        let slide = self.stream.pick(self.slides)?;
        let tiles: Vec<Tile> = slide.tiles().chain([slide.push.stance()]).collect();
        let tile = *self.stream.pick(&tiles)?;
        self.add_piece(tile)
    }

    fn scatter(&mut self) -> Option<()> {
        let tile = self.plain_tile()?;
        self.add_piece(tile)
    }

    fn add_piece(&mut self, tile: Tile) -> Option<()> {
        let piece = self.pieces.draw(self.stream, self.break_share)?;
        self.place(tile, piece)
    }

    fn place(&mut self, tile: Tile, piece: Ground) -> Option<()> {
        self.draft.board.is_plain(tile).then(|| {
            self.draft.board.ground[tile] = piece;
            self.draft.placed.push(tile);
        })
    }

    fn remove_piece(&mut self) -> Option<(Tile, Ground)> {
        let index = self.stream.below(self.draft.placed.len());
        let tile = (index < self.draft.placed.len()).then(|| self.draft.placed.swap_remove(index))?;
        Some((tile, std::mem::replace(&mut self.draft.board.ground[tile], Ground::Floor)))
    }

    fn shift_piece(&mut self) -> Option<()> {
        let (tile, piece) = self.remove_piece()?;
        let direction = *self.stream.pick(&Direction::ALL)?;
        self.place(tile.step(direction), piece)
    }

    fn swap_piece(&mut self) -> Option<()> {
        let (tile, piece) = self.remove_piece()?;
        let other = self.pieces.only(|sort| sort != piece).draw(self.stream, 0.5)?;
        self.place(tile, other)
    }

    fn move_block(&mut self) -> Option<()> {
        let (tile, number) = (self.plain_tile()?, self.stream.below(self.draft.board.blocks.len()));
        *self.draft.board.blocks.get_mut(number)? = tile;
        Some(())
    }

    fn move_start(&mut self) -> Option<()> {
        self.draft.board.start = Some(self.plain_tile().filter(|_| self.may_move_start)?);
        Some(())
    }

    fn plain_tile(&mut self) -> Option<Tile> {
        let board = &self.draft.board;
        let (x, y) =
            (self.stream.below(board.ground.width() as usize), self.stream.below(board.ground.height() as usize));
        Some(Tile::new(x as i32, y as i32)).filter(|&tile| board.is_plain(tile))
    }
}
