//! Text to a syntax tree, refusing what is ambiguous or too deep and noting what a strict reader would refuse.

use std::collections::HashSet;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::text::Source;
use crate::{Error, ErrorKind, Fault, Result, limits};

/// The tree, and the first thing that keeps the file from being plain JSON.
pub(super) fn parse(source: &Source) -> Result<(Value<'_>, Option<Fault>)> {
    check_size(source)?;
    let (root, leniency) = match tree(source, false) {
        Ok(root) if source.is_plain_utf8() => (root, stray_character(source)),
        Ok(root) => (root, Some(source.fault("it has a byte-order mark or is UTF-16"))),
        Err(strict) => {
            let leniency = Fault { cause: "it has a comment or a trailing comma".into(), ..strict };
            (tree(source, true)?, Some(leniency))
        }
    };
    check_keys(source, &root)?;
    Ok((root, leniency))
}

/// Even the strict tree takes any Unicode space between tokens, and a raw tab or line end in a string. JSON does not.
fn stray_character(source: &Source) -> Option<Fault> {
    let error = serde_json::from_str::<serde::de::IgnoredAny>(source.text()).err()?;
    let lines_before = source.text().split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    Some(source.fault_at_offset(offset, "it has a control character, or an unusual space outside quotes"))
}

fn tree(source: &Source, lenient: bool) -> std::result::Result<Value<'_>, Fault> {
    let options = ParseOptions {
        allow_comments: lenient,
        allow_trailing_commas: lenient,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let parsed = parse_to_ast(source.text(), &CollectOptions::default(), &options).map_err(|error| {
        source.fault_at_offset(error.range().start, format!("bad JSON: {}", error.kind().to_string().to_lowercase()))
    })?;
    parsed.value.ok_or_else(|| source.fault("the file is empty"))
}

/// A pass over the bytes, so that a file past a limit is refused before any tree is built.
fn check_size(source: &Source) -> Result<()> {
    let bytes = source.text().as_bytes();
    let (mut at, mut depth, mut values) = (0, 0u64, 1);
    // Half of an indented file is spaces.
    while let Some(spaces) = bytes.get(at..).and_then(|rest| rest.iter().position(|&byte| byte > b' ')) {
        at += spaces + 1;
        match (bytes[at - 1], bytes.get(at)) {
            (b'[' | b'{', _) if depth == limits::NESTING => {
                let cause = format!("the JSON is nested deeper than the limit of {}", limits::NESTING);
                return Error::check(ErrorKind::Limit, vec![source.fault_at_offset(at - 1, cause)]);
            }
            _ if values > limits::JSON_VALUES => {
                let cause = format!("the JSON holds more values than the limit of {}", limits::JSON_VALUES);
                return Error::check(ErrorKind::Limit, vec![source.fault(cause)]);
            }
            (b'[' | b'{', _) => (depth, values) = (depth + 1, values + 1),
            (b',', _) => values += 1,
            (b']' | b'}', _) => depth = depth.saturating_sub(1),
            (b'"', _) => {
                while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'"') {
                    at += 1 + usize::from(byte == b'\\');
                }
                at += 1;
            }
            (b'/', Some(b'/')) => at += bytes[at..].iter().take_while(|&&byte| byte != b'\n').count(),
            (b'/', Some(b'*')) => at += 3 + bytes[at + 1..].windows(2).take_while(|pair| pair != b"*/").count(),
            _ => {}
        }
    }
    Ok(())
}

fn check_keys(source: &Source, node: &Value) -> Result<()> {
    match node {
        Value::Array(list) => list.elements.iter().try_for_each(|item| check_keys(source, item)),
        Value::Object(object) => {
            if let Some(member) = repeated(&object.properties) {
                let cause = format!("the key `{}` is given twice", member.name.as_str());
                return Err(source.fault_at_offset(member.start(), cause).into());
            }
            object.properties.iter().try_for_each(|member| check_keys(source, &member.value))
        }
        _ => Ok(()),
    }
}

/// The first member whose key an earlier one has.
fn repeated<'a>(members: &'a [ObjectProp<'a>]) -> Option<&'a ObjectProp<'a>> {
    // Nearly every object is this small, and comparing its keys pair by pair allocates nothing.
    const FEW: usize = 16;
    if members.len() > FEW {
        let mut seen = HashSet::with_capacity(members.len());
        return members.iter().find(|member| !seen.insert(member.name.as_str()));
    }
    let is_repeat =
        |&at: &usize| members[..at].iter().any(|earlier| earlier.name.as_str() == members[at].name.as_str());
    (1..members.len()).find(is_repeat).map(|at| &members[at])
}
