//! Levels as grids of the legend's symbols, so that whatever is made can be written: scattering one, and changing it.

use super::options::GameOptions;
use super::quotas::{self, ObjectCounts, Quota};
use crate::grid::{Grid, Tile};
use crate::puzzlescript::frame::{Frame, tiles};
use crate::puzzlescript::language::{self, Board, ObjectId, Quantifier, Selector};
use crate::puzzlescript::rulebook::Rulebook;
use crate::seed::Stream;
use crate::text::{Source, counted};
use crate::{Error, Result};

/// The size for a game that has no level to go by.
const USUAL_SIDE: usize = 8;

/// For each tile, its place among [`Layouts::symbols`].
pub(super) type CandidateBoard = Grid<usize>;

struct Symbol {
    letter: char,
    /// Sorted, without the usual background.
    objects: Vec<ObjectId>,
    /// How many tiles of the game's own levels have it.
    uses: usize,
}

/// All the levels that the options allow.
pub(super) struct Layouts<'a> {
    rules: &'a Rulebook,
    symbols: Vec<Symbol>,
    floor: usize,
    /// The frame round bare floor.
    empty: CandidateBoard,
    free: Vec<Tile>,
    quotas: Vec<Quota>,
    /// The level that they are like, if it is one of them.
    pub model: Option<CandidateBoard>,
}

impl<'a> Layouts<'a> {
    pub fn new(rules: &'a Rulebook, options: &GameOptions) -> Result<Layouts<'a>> {
        let boards: Vec<&Board> = rules.game.levels.iter().map(|level| &level.board).collect();
        let like = options.like.map(|number| number.wrapping_sub(1));
        if let Some(number) = options.like.filter(|number| !(1..=boards.len()).contains(number)) {
            let has = counted(boards.len(), "level");
            return Err(Error::options(format!("`like`: there is no level {number}; the game has {has}")));
        }
        let mut layouts = Layouts::of_legend(rules, &boards)?;
        let frames: Vec<Frame> = boards.iter().map(|board| Frame::of(rules, board)).collect();
        let mut by_size = boards.clone();
        by_size.sort_by_key(|board| board.width() * board.height());
        let usual = like.map(|like| boards[like]).or(by_size.get(by_size.len().saturating_sub(1) / 2).copied());
        let width = options.width.unwrap_or(usual.map_or(USUAL_SIDE, Board::width));
        let height = options.height.unwrap_or(usual.map_or(USUAL_SIDE, Board::height));
        if width == 0 || height == 0 {
            return Err(Error::options("`width` and `height` must be at least 1"));
        }
        language::check_size(width.min(1 << 20), height.min(1 << 20))?;

        let models = like.map_or(0..boards.len(), |like| like..like + 1);
        let kept = like.filter(|&like| (boards[like].width(), boards[like].height()) == (width, height));
        let model = kept.and_then(|like| Some((layouts.of_board(boards[like])?, &frames[like])));
        match &model {
            Some((model, frame)) => layouts
                .set_frame(frame.tiles.width(), frame.tiles.height(), |tile| frame.tiles[tile].then(|| model[tile])),
            None => {
                let wall = layouts.usual_wall(&boards[models.clone()], &frames[models.clone()]);
                let (right, bottom) = (width as i32 - 1, height as i32 - 1);
                let is_edge = |tile: Tile| tile.x == 0 || tile.y == 0 || tile.x == right || tile.y == bottom;
                layouts.set_frame(width as i32, height as i32, |tile| wall.filter(|_| is_edge(tile)));
            }
        }
        let levels: Vec<ObjectCounts> =
            boards.iter().zip(&frames).map(|(board, frame)| ObjectCounts::of(rules, board, frame)).collect();
        let asked = options.objects.as_deref().unwrap_or_default();
        layouts.quotas = quotas::of(rules, asked, &levels, &levels[models], layouts.free.len())?;
        layouts.check_room()?;
        layouts.check_goals(&boards)?;
        layouts.model = model.map(|(model, _)| model).filter(|model| layouts.allows(model));
        Ok(layouts)
    }

    fn of_legend(rules: &'a Rulebook, boards: &[&Board]) -> Result<Layouts<'a>> {
        let (game, mut symbols) = (&rules.game, Vec::<Symbol>::new());
        for glyph in &game.glyphs {
            let objects = glyph.objects.iter().copied().filter(|&object| object != game.background[0]).collect();
            symbols.push(Symbol { letter: glyph.symbol, objects, uses: 0 });
        }
        let drawn = boards.iter().flat_map(|board| tiles(board).filter_map(|(x, y)| game.glyph_at(board, x, y)));
        for letter in drawn {
            symbols.iter_mut().filter(|symbol| symbol.letter == letter).for_each(|symbol| symbol.uses += 1);
        }
        let is_bare = |symbol: &Symbol| symbol.objects.iter().all(|&object| rules.is_background(object));
        let floor = (0..symbols.len()).rev().max_by_key(|&at| (is_bare(&symbols[at]), symbols[at].uses));
        let floor = floor.ok_or_else(|| Error::options("the game's legend has no symbol for a level to use"))?;
        Ok(Layouts {
            rules,
            symbols,
            floor,
            empty: Grid::new(0, 0, 0),
            free: Vec::new(),
            quotas: Vec::new(),
            model: None,
        })
    }

    /// The symbol of the frame, if most of these levels have one.
    fn usual_wall(&self, boards: &[&Board], frames: &[Frame]) -> Option<usize> {
        let wall = |(board, frame): (&&Board, &Frame)| {
            self.place_of(self.rules.game.glyph_at(board, frame.wall?.x as usize, frame.wall?.y as usize)?)
        };
        let mut walls: Vec<usize> = boards.iter().zip(frames).filter_map(wall).collect();
        walls.sort_unstable();
        let commonest = walls.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len())?;
        (2 * walls.len() >= boards.len()).then_some(commonest[0])
    }

    fn set_frame(&mut self, width: i32, height: i32, symbol: impl Fn(Tile) -> Option<usize>) {
        self.empty = Grid::from_fn(width, height, |tile| symbol(tile).unwrap_or(self.floor));
        self.free = self.empty.tiles().filter(|&tile| symbol(tile).is_none()).collect();
    }

    fn check_room(&self) -> Result<()> {
        let (mut on_layer, room) = (vec![0; self.rules.game.layers], self.free.len());
        for quota in self.quotas.iter().filter(|quota| *quota.range.start() > 0) {
            if quota.is_named && !self.symbols.iter().any(|symbol| share(symbol, quota) > 0) {
                return Err(Error::options(format!("`objects`: no symbol of the legend has `{}`", quota.name)));
            }
            on_layer[self.rules.game.objects[quota.objects[0]].layer] += quota.range.start();
        }
        match on_layer.into_iter().max().filter(|&most| most > room || room == 0) {
            Some(most) => Err(Error::options(format!(
                "the objects need {} inside the frame, and a level of {} x {} has {room}",
                counted(most, "tile"),
                self.empty.width(),
                self.empty.height()
            ))),
            None => Ok(()),
        }
    }

    /// Refuses to leave out what a win condition names, if no rule makes it and no level of the game does without it.
    fn check_goals(&self, boards: &[&Board]) -> Result<()> {
        let (game, motions) = (&self.rules.game, &self.rules.motions);
        let may_be_there = |object: &ObjectId| {
            *object == game.background[0]
                || self.quotas.iter().any(|quota| quota.objects.contains(object) && *quota.range.end() > 0)
                || self.empty.values().iter().any(|&symbol| self.symbols[symbol].objects.contains(object))
        };
        let is_lacking = |side: &&Selector| {
            let is_on = |board: &&Board| tiles(board).any(|(x, y)| side.matches(board, x, y));
            motions.is_fixed(side) && !side.objects.iter().any(may_be_there) && boards.iter().all(is_on)
        };
        for condition in game.win_conditions.iter().filter(|condition| condition.quantifier != Quantifier::No) {
            if let Some(side) = condition.on.iter().chain([&condition.subject]).find(is_lacking) {
                let (name, text) = (&game.objects[side.objects[0]].name, self.rules.line(condition.line));
                return Err(Error::options(format!(
                    "`{text}` needs `{name}`, and the level gets none; put {name}=1 in `objects`"
                )));
            }
        }
        Ok(())
    }

    pub fn size(&self) -> (usize, usize) {
        (self.empty.width() as usize, self.empty.height() as usize)
    }

    fn place_of(&self, letter: char) -> Option<usize> {
        self.symbols.iter().position(|symbol| symbol.letter == letter)
    }

    pub fn board(&self, layout: &CandidateBoard) -> Option<Board> {
        let text = layout.rows().flat_map(|row| row.iter().map(|&symbol| self.symbols[symbol].letter).chain(['\n']));
        self.rules.game.read_board(&Source::new("", text.collect::<String>())).ok()
    }

    pub fn of_board(&self, board: &Board) -> Option<CandidateBoard> {
        let letters: Vec<char> = self.rules.game.rows(board)?.concat().chars().collect();
        let place = |tile: Tile| self.place_of(letters[tile.y as usize * board.width() + tile.x as usize]);
        Some(Grid::from_fn(board.width() as i32, board.height() as i32, |tile| place(tile).unwrap_or(self.floor)))
    }

    fn counts(&self, layout: &CandidateBoard) -> Vec<usize> {
        let count = |quota: &Quota| self.free.iter().map(|&tile| share(&self.symbols[layout[tile]], quota)).sum();
        self.quotas.iter().map(count).collect()
    }

    /// Whether it has the frame, and numbers of objects that the quotas allow.
    pub fn allows(&self, layout: &CandidateBoard) -> bool {
        let (mut bare, counts) = (layout.clone(), self.counts(layout));
        self.free.iter().for_each(|&tile| bare[tile] = self.floor);
        let fits = |(quota, &count): (&Quota, &usize)| {
            let (least, most) = (*quota.range.start(), *quota.range.end());
            count == quota.follows.map_or(count, |leader| counts[leader]).clamp(least, most)
        };
        bare == self.empty && self.quotas.iter().zip(&counts).all(fits)
    }

    /// The share of the model's objects that are not where they were.
    pub fn novelty(&self, layout: &CandidateBoard) -> f64 {
        let Some(model) = &self.model else { return 1.0 };
        let taken = || self.free.iter().filter(|&&tile| model[tile] != self.floor);
        taken().filter(|&&tile| layout[tile] != model[tile]).count() as f64 / taken().count().max(1) as f64
    }

    /// Objects anywhere, if they fit. Those with the fewest symbols go first, since they may bring others along.
    pub fn scatter(&self, random: &mut Stream) -> Option<CandidateBoard> {
        let (wanted, mut layout) = (quotas::draw(self.rules, &self.quotas, random), self.empty.clone());
        let (mut counts, mut order) = (self.counts(&layout), Vec::from_iter(0..self.quotas.len()));
        let is_alone = |quota: &Quota| self.symbols.iter().any(|it| it.objects.len() == 1 && share(it, quota) > 0);
        order.sort_by_key(|&at| (is_alone(&self.quotas[at]), wanted[at]));
        for at in order {
            let mut choices: Vec<&Symbol> = self.symbols.iter().filter(|it| share(it, &self.quotas[at]) > 0).collect();
            choices.sort_by_key(|symbol| (symbol.objects.len(), std::cmp::Reverse(symbol.uses)));
            let mut places = self.free.clone();
            random.shuffle(&mut places);
            places.sort_by_key(|&tile| layout[tile] != self.floor);
            for tile in places {
                let old = &self.symbols[layout[tile]];
                let after = |new: &Symbol, quota: usize| {
                    counts[quota] + share(new, &self.quotas[quota]) - share(old, &self.quotas[quota])
                };
                let fits = |new: &&&Symbol| {
                    (layout[tile] == self.floor || old.objects.iter().all(|object| new.objects.contains(object)))
                        && after(new, at) > counts[at]
                        && (0..counts.len()).all(|quota| after(new, quota) <= wanted[quota].max(counts[quota]))
                };
                let Some(new) = choices.iter().find(fits) else { continue };
                counts = (0..counts.len()).map(|quota| after(new, quota)).collect();
                layout[tile] = self.place_of(new.letter)?;
            }
        }
        self.allows(&layout).then_some(layout)
    }

    /// The symbol for a tile with one object more or less.
    fn altered(&self, symbol: usize, gains: Option<ObjectId>, loses: Option<ObjectId>) -> Option<usize> {
        let mut objects = self.symbols[symbol].objects.clone();
        objects.retain(|&object| Some(object) != loses);
        objects.extend(gains);
        objects.sort_unstable();
        let alike = (0..self.symbols.len()).filter(|&at| self.symbols[at].objects == objects);
        alike.rev().max_by_key(|&at| self.symbols[at].uses)
    }

    /// A small random change: two tiles swap, or an object moves, comes or goes. `None` if this try gave none.
    pub fn changed(&self, layout: &CandidateBoard, random: &mut Stream) -> Option<CandidateBoard> {
        let taken: Vec<Tile> = self.free.iter().copied().filter(|&tile| layout[tile] != self.floor).collect();
        let from = *random.pick(&taken).or(self.free.first())?;
        let near = from.neighbours()[random.below(4)];
        let to = if random.chance(0.4) && self.free.contains(&near) { near } else { *random.pick(&self.free)? };
        let (object, mut new) = (random.pick(&self.symbols[layout[from]].objects).copied(), layout.clone());
        match random.below(8) {
            0 | 1 => {
                let open: Vec<&Quota> = self.quotas.iter().filter(|it| it.range.start() < it.range.end()).collect();
                let quota = random.pick(&open)?;
                new[to] = self.altered(layout[to], random.pick(&quota.objects).copied(), None)?;
            }
            2 => new[from] = self.altered(layout[from], None, object)?,
            3 | 4 => {
                new[from] = self.altered(layout[from], None, object)?;
                new[to] = self.altered(new[to], object, None)?;
            }
            _ => (new[from], new[to]) = (layout[to], layout[from]),
        }
        (new != *layout && self.allows(&new)).then_some(new)
    }
}

/// How many of a quota's objects a symbol has.
fn share(symbol: &Symbol, quota: &Quota) -> usize {
    symbol.objects.iter().filter(|object| quota.objects.contains(object)).count()
}
