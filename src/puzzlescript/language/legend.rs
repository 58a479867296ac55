//! What every name means: objects, their layers, and the synonyms, properties and aggregates of the legend.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::game::{Glyph, Object, ObjectId, Selector};
use super::limits::{self, EXPANDED_TERMS};
use super::lines::{CodeLine, folded, read_each, split_name};
use super::objects::WrittenObject;
use crate::{Fault, Result, text};

type Checked<T> = std::result::Result<T, Fault>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// An object, or another name for one.
    Object,
    /// Any one of its objects: `or`.
    Property,
    /// All of its objects: `and`.
    Aggregate,
}

#[derive(Clone, Debug)]
pub struct Meaning {
    pub spelling: String,
    pub line: usize,
    pub sort: Sort,
    pub selector: Selector,
}

/// Every name of a game, in the order of the file.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub meanings: Vec<Meaning>,
    numbers: BTreeMap<String, usize>,
}

impl Names {
    pub fn number(&self, name: &str) -> Option<usize> {
        self.numbers.get(&folded(name)).copied()
    }

    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.number(name).map(|number| &self.meanings[number])
    }

    /// In lower case, sorted.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.numbers.keys().map(String::as_str)
    }

    /// The meaning of a word of this line.
    pub fn find(&self, line: &CodeLine, word: &str) -> Checked<&Meaning> {
        self.get(word).ok_or_else(|| self.unknown(line, word))
    }

    pub fn unknown(&self, line: &CodeLine, word: &str) -> Fault {
        let near = text::nearest(word, self.all()).filter(|(_, likeness)| *likeness >= 0.5);
        let advice = near.map_or(String::new(), |(name, _)| format!("; did you mean `{name}`?"));
        line.fault(word, format!("`{word}` is not defined as an object or earlier in the legend{advice}"))
    }

    /// The names that a level may use.
    pub fn glyphs(&self) -> Vec<Glyph> {
        let glyph = |meaning: &Meaning| {
            let mut symbols = meaning.spelling.chars();
            let symbol = symbols.next().filter(|_| symbols.next().is_none() && meaning.sort != Sort::Property)?;
            let mut objects = meaning.selector.objects.clone();
            objects.sort_unstable();
            Some(Glyph { symbol, objects })
        };
        self.meanings.iter().filter_map(glyph).collect()
    }

    fn define(&mut self, line: &CodeLine, name: &str, sort: Sort, objects: Vec<ObjectId>) -> Checked<()> {
        if let Some(earlier) = self.get(name) {
            return Err(line.fault(name, format!("`{name}` is already defined, on line {}", earlier.line)));
        }
        self.numbers.insert(folded(name), self.meanings.len());
        let selector = Selector { objects, all: sort == Sort::Aggregate };
        self.meanings.push(Meaning { spelling: name.to_string(), line: line.number, sort, selector });
        Ok(())
    }

    fn read_entry(&mut self, line: &CodeLine) -> Checked<()> {
        const FORMS: &str = "a line of the legend is `A = B`, `A = B or C` or `A = B and C`";
        let (name, rest) = line.text.split_once('=').ok_or_else(|| line.at_fault(FORMS))?;
        let (name, words) = (name.trim(), rest.split_whitespace().collect::<Vec<_>>());
        if name.is_empty() && line.begins_with_stray {
            // `) = wall` defines nothing, and PuzzleScript lets it pass.
            return Ok(());
        }
        if name.is_empty() || name.contains(char::is_whitespace) || words.len() % 2 == 0 {
            return Err(line.at_fault(FORMS));
        }
        let mut sort = self.find(line, words[0])?.sort;
        for (index, word) in words.iter().enumerate().skip(1).step_by(2) {
            sort = match folded(word).as_str() {
                "and" if index == 1 || sort == Sort::Aggregate => Sort::Aggregate,
                "or" if index == 1 || sort == Sort::Property => Sort::Property,
                "and" | "or" => return Err(line.fault(word, "one line of the legend cannot mix `and` with `or`")),
                _ => return Err(line.fault(word, format!("expected `and` or `or`, not `{word}`"))),
            };
        }
        let mut objects = Vec::new();
        for word in words.iter().step_by(2) {
            let part = self.find(line, word)?;
            if part.sort != sort && part.sort != Sort::Object {
                let (its, ours) = if sort == Sort::Property { ("and", "or") } else { ("or", "and") };
                return Err(line.fault(word, format!("`{word}` is defined with `{its}`, so `{ours}` cannot join it")));
            }
            objects.extend(&part.selector.objects);
            // A repeated object takes its last place, which decides the order of a rule's expansions.
            if objects.len() > part.selector.objects.len() {
                let mut is_seen = [false; limits::OBJECTS];
                objects.reverse();
                objects.retain(|&object: &ObjectId| !std::mem::replace(&mut is_seen[object], true));
                objects.reverse();
            }
        }
        self.define(line, name, sort, objects)
    }

    /// The objects that a line of COLLISIONLAYERS names.
    fn read_layer(&self, line: &CodeLine, mut place: impl FnMut(ObjectId)) -> Checked<()> {
        let words: Vec<&str> =
            line.text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()).collect();
        for word in &words {
            let (_, rest) = split_name(word);
            if let Some(symbol) = rest.chars().next() {
                return Err(line.fault(rest, format!("a layer is names parted by commas, and cannot hold `{symbol}`")));
            }
            let meaning = self.find(line, word)?;
            if meaning.sort == Sort::Aggregate {
                return Err(line.fault(word, format!("`{word}` is defined with `and`, so it cannot be on one layer")));
            }
            if words.len() > 1 && word.eq_ignore_ascii_case("background") {
                return Err(line.fault(word, "the background must have a layer to itself"));
            }
            meaning.selector.objects.iter().copied().for_each(&mut place);
        }
        Ok(())
    }
}

/// Reads the legend and the layers, and numbers the objects from the bottom layer up.
pub fn read(written: &[WrittenObject], legend: &[CodeLine], layers: &[CodeLine]) -> Result<(Vec<Object>, Arc<Names>)> {
    let mut names = Names::default();
    for (number, object) in written.iter().enumerate() {
        for (line, name) in &object.names {
            names.define(line, name, Sort::Object, vec![number])?;
        }
    }
    if let Some(line) = legend.iter().filter(|line| !line.is_blank()).nth(EXPANDED_TERMS / written.len().max(1)) {
        return limits::exceeded(line.at_fault(format!("the legend's lines times the objects pass {EXPANDED_TERMS}")));
    }
    read_each(legend, |line| names.read_entry(line))?;

    // An object that is named on several layers belongs to the last.
    let mut layer_lines = vec![0; written.len()];
    read_each(layers, |line| names.read_layer(line, |object| layer_lines[object] = line.number))?;
    if let Some(object) = layer_lines.iter().position(|&line| line == 0).map(|number| &written[number]) {
        return Err(object.line.at_fault(format!("`{}` is on no layer of COLLISIONLAYERS", object.name())).into());
    }
    let mut order: Vec<usize> = (0..written.len()).collect();
    order.sort_by_key(|&number| layer_lines[number]);
    let (mut objects, mut ids) = (Vec::new(), vec![0; written.len()]);
    for (layer, numbers) in order.chunk_by(|&a, &b| layer_lines[a] == layer_lines[b]).enumerate() {
        for &number in numbers {
            ids[number] = objects.len();
            let object = &written[number];
            objects.push(Object { name: folded(object.name()), layer, sprite: object.sprite() });
        }
    }
    for object in names.meanings.iter_mut().flat_map(|meaning| &mut meaning.selector.objects) {
        *object = ids[*object];
    }
    check_aggregates(&names, &objects, legend)?;
    Ok((objects, Arc::new(names)))
}

fn check_aggregates(names: &Names, objects: &[Object], legend: &[CodeLine]) -> Result<()> {
    read_each(legend, |line| {
        let meaning = names.get(line.text.split('=').next().unwrap_or_default().trim());
        let aggregate = meaning.filter(|meaning| meaning.sort == Sort::Aggregate);
        let mut members = aggregate.map_or(Vec::new(), |meaning| meaning.selector.objects.clone());
        members.sort_unstable();
        match members.windows(2).find(|pair| objects[pair[0]].layer == objects[pair[1]].layer) {
            Some(pair) => {
                let (a, b) = (&objects[pair[0]].name, &objects[pair[1]].name);
                Err(line.at_fault(format!("`{a}` and `{b}` are on one layer, so they cannot share a tile")))
            }
            None => Ok(()),
        }
    })
}
