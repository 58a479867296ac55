//! A layout as XML. Reading goes by local names, in any order; writing keeps the order and the namespaces that
//! Aycblok's reader silently depends on.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use roxmltree::{Document, Node};

use super::{AycblokLayout, AycblokMove, Place, Tiles, Vector};
use crate::ice::Puzzle;
use crate::text::Source;
use crate::{Error, Result, limits};

const NAMESPACES: [(&str, &str); 2] =
    [("xmlns", "https://github.com/mpewsey/Aycblok"), ("xmlns:a", "https://github.com/mpewsey/Common")];

/// The name of each flag. `Void` stands before its two halves, so that it is written in their place.
const FLAGS: [(&str, u32); 16] = [
    ("None", 0),
    ("StopBlock", 1),
    ("BreakBlock", 2),
    ("PushBlock", 4),
    ("Goal", 8),
    ("Void", 48),
    ("BlockVoid", 16),
    ("PusherVoid", 32),
    ("OutOfBounds", 64),
    ("Garbage", 128),
    ("Marked", 256),
    ("Custom1", 512),
    ("Custom2", 1024),
    ("Custom3", 2048),
    ("Custom4", 4096),
    ("Custom5", 8192),
];

pub(in crate::ice) fn is_xml(source: &Source) -> bool {
    let text = source.text().trim_start();
    text.starts_with('<') && !text.lines().next().is_some_and(|title| title.trim_end().ends_with(':'))
}

pub(in crate::ice) fn read_xml(source: &Source) -> Result<Puzzle> {
    let text = source.text().trim_start();
    let reader = LayoutReader { source, skipped: source.text().len() - text.len() };
    check_nesting(text).map_err(|error| error.in_file(source.name()))?;
    let document = Document::parse(text).map_err(|why| {
        let skipped_lines = source.text()[..reader.skipped].matches('\n').count();
        source.fault_at(why.pos().row as usize + skipped_lines, why.pos().col as usize, format!("malformed XML: {why}"))
    })?;
    let root = document.root_element();
    reader.layout(root)?.puzzle().map_err(|(place, cause)| {
        let tiles = child(root, "Tiles");
        let node = match place {
            Place::Tiles => tiles,
            Place::Tile(index) => items(tiles.and_then(|tiles| child(tiles, "Array"))).nth(index),
            Place::Block(index) => items(child(root, "PushBlockPositions")).nth(index),
        };
        reader.fault(node.unwrap_or(root), cause)
    })
}

/// The tree parser recurses, so depth is measured first by one that does not.
fn check_nesting(text: &str) -> Result<()> {
    let (mut events, mut depth) = (quick_xml::Reader::from_str(text), 0u64);
    events.config_mut().check_end_names = false;
    loop {
        match events.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
        limits::check("the depth of nesting", depth, limits::NESTING)?;
    }
}

fn child<'a, 'i>(parent: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    items(Some(parent)).find(|node| node.tag_name().name() == name)
}

fn items<'a, 'i>(list: Option<Node<'a, 'i>>) -> impl Iterator<Item = Node<'a, 'i>> {
    list.into_iter().flat_map(|list| list.children()).filter(Node::is_element)
}

fn text_of(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|text| text.text()).collect()
}

struct LayoutReader<'a> {
    source: &'a Source,
    /// Bytes of white space before the document.
    skipped: usize,
}

impl LayoutReader<'_> {
    fn fault(&self, node: Node, cause: String) -> Error {
        self.source.fault_at_offset(node.range().start + self.skipped, cause).into()
    }

    fn optional<'a, 'i>(&self, parent: Node<'a, 'i>, name: &str) -> Result<Option<Node<'a, 'i>>> {
        let mut named = items(Some(parent)).filter(|node| node.tag_name().name() == name);
        match (named.next(), named.next()) {
            (_, Some(second)) => Err(self.fault(second, format!("the element `{name}` is given twice"))),
            (first, None) => Ok(first),
        }
    }

    fn required<'a, 'i>(&self, parent: Node<'a, 'i>, name: &str) -> Result<Node<'a, 'i>> {
        let missing = || self.fault(parent, format!("`{}` has no element `{name}`", parent.tag_name().name()));
        self.optional(parent, name)?.ok_or_else(missing)
    }

    fn number<T: TryFrom<i32>>(&self, parent: Node, name: &str) -> Result<T> {
        let node = self.required(parent, name)?;
        let number = text_of(node).trim().parse::<i32>().ok().and_then(|number| T::try_from(number).ok());
        number.ok_or_else(|| self.fault(node, format!("{name}: expected a whole number that fits 32 signed bits")))
    }

    fn flags(&self, node: Node) -> Result<u32> {
        text_of(node).split_whitespace().try_fold(0, |flags, word| {
            let known = FLAGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
            let hint = || crate::text::suggestion(word, &FLAGS.map(|(name, _)| name));
            Ok(flags | known.ok_or_else(|| self.fault(node, format!("unknown flag `{word:.40}`; {}", hint())))?.1)
        })
    }

    fn vector(&self, node: Node) -> Result<Vector> {
        Ok(Vector { x: self.number(node, "X")?, y: self.number(node, "Y")? })
    }

    fn step(&self, node: Node) -> Result<AycblokMove> {
        Ok(AycblokMove {
            push_block: self.number(node, "PushBlock")?,
            stop_tile: self.flags(self.required(node, "StopTile")?)?,
            from_position: self.vector(self.required(node, "FromPosition")?)?,
            to_position: self.vector(self.required(node, "ToPosition")?)?,
        })
    }

    fn layout(&self, root: Node) -> Result<AycblokLayout> {
        let tiles = self.required(root, "Tiles")?;
        let array = items(Some(self.required(tiles, "Array")?)).map(|tile| self.flags(tile)).collect::<Result<_>>()?;
        let positions = |list| items(Some(list)).map(|position| self.vector(position)).collect::<Result<_>>();
        Ok(AycblokLayout {
            seed: self.optional(root, "Seed")?.map_or(Ok(0), |_| self.number(root, "Seed"))?,
            push_block_positions: self.optional(root, "PushBlockPositions")?.map(positions).transpose()?,
            tiles: Tiles { rows: self.number(tiles, "Rows")?, columns: self.number(tiles, "Columns")?, array },
            moves: items(self.optional(root, "Moves")?).map(|step| self.step(step)).collect::<Result<_>>()?,
        })
    }
}

/// Writes a layout with a line for each position, tile and move.
pub(super) fn write(layout: &AycblokLayout) -> Result<String> {
    let mut writer = Writer::new(Vec::new());
    write_layout(&mut writer, layout).map_err(|why| Error::input(format!("cannot write XML: {why}")))?;
    Ok(String::from_utf8_lossy(&writer.into_inner()).into_owned())
}

type XmlOutput = Writer<Vec<u8>>;

fn write_layout(out: &mut XmlOutput, layout: &AycblokLayout) -> io::Result<()> {
    out.write_event(Event::Decl(BytesDecl::new("1.0", Some("utf-8"), None)))?;
    new_line(out, 0)?;
    out.create_element("PuzzleLayout").with_attributes(NAMESPACES).write_inner_content(|out| {
        new_line(out, 1)?;
        leaf(out, "Seed", layout.seed)?;
        let positions = layout.push_block_positions.as_deref().unwrap_or_default();
        list(out, 1, "PushBlockPositions", positions, |out, &position| vector(out, "a:Vector2DInt", position))?;
        new_line(out, 1)?;
        element(out, "Tiles", |out| {
            for (name, count) in [("a:Rows", layout.tiles.rows), ("a:Columns", layout.tiles.columns)] {
                new_line(out, 2)?;
                leaf(out, name, count)?;
            }
            list(out, 2, "a:Array", &layout.tiles.array, |out, &flags| leaf(out, "PuzzleTile", flag_names(flags)))?;
            new_line(out, 1)
        })?;
        list(out, 1, "Moves", &layout.moves, write_move)?;
        new_line(out, 0)
    })?;
    new_line(out, 0)
}

fn write_move(out: &mut XmlOutput, step: &AycblokMove) -> io::Result<()> {
    element(out, "PuzzleMove", |out| {
        leaf(out, "PushBlock", step.push_block)?;
        leaf(out, "StopTile", flag_names(step.stop_tile))?;
        vector(out, "FromPosition", step.from_position)?;
        vector(out, "ToPosition", step.to_position)
    })
}

fn vector(out: &mut XmlOutput, name: &str, Vector { x, y }: Vector) -> io::Result<()> {
    element(out, name, |out| leaf(out, "a:X", x).and_then(|()| leaf(out, "a:Y", y)))
}

fn list<T>(
    out: &mut XmlOutput,
    depth: usize,
    name: &str,
    items: &[T],
    write_item: impl Fn(&mut XmlOutput, &T) -> io::Result<()>,
) -> io::Result<()> {
    new_line(out, depth)?;
    element(out, name, |out| {
        for item in items {
            new_line(out, depth + 1)?;
            write_item(out, item)?;
        }
        new_line(out, depth)
    })
}

fn element(out: &mut XmlOutput, name: &str, content: impl FnOnce(&mut XmlOutput) -> io::Result<()>) -> io::Result<()> {
    out.create_element(name).write_inner_content(content).map(drop)
}

fn leaf(out: &mut XmlOutput, name: &str, value: impl ToString) -> io::Result<()> {
    out.create_element(name).write_text_content(BytesText::new(&value.to_string())).map(drop)
}

fn new_line(out: &mut XmlOutput, depth: usize) -> io::Result<()> {
    out.write_event(Event::Text(BytesText::from_escaped(&"\n      "[..=2 * depth])))
}

fn flag_names(mut flags: u32) -> String {
    let mut names = Vec::new();
    for (name, bits) in FLAGS {
        if bits != 0 && flags & bits == bits {
            names.push(name);
            flags &= !bits;
        }
    }
    if names.is_empty() { "None".into() } else { names.join(" ") }
}
