//! Tiled's XML, put into the form of its JSON.

use roxmltree::{Document, Node, ParsingOptions};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::error::quoted;
use crate::{MAX_NESTING, Problem};

const NUMBERS: &str =
    "x y width height tilewidth tileheight offsetx offsety rotation id gid firstgid tilecount";

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    let blank = text.len() - text.trim_start().len();
    let line_ends: Vec<usize> =
        text.match_indices(if text.contains('\n') { '\n' } else { '\r' }).map(|it| it.0).collect();
    let converter = Converter { line_ends, blank };
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text[blank..], options).map_err(|error| {
        Problem::new(0, format!("it is damaged or cut short: {error}; save it again from Tiled"))
    })?;
    serde_json::from_value(converter.element(document.root_element(), 0)?)
        .map_err(|error| Problem::new(0, format!("{error}; save it again from Tiled")))
}

struct Converter {
    line_ends: Vec<usize>,
    /// How many bytes come before the document.
    blank: usize,
}

impl Converter {
    fn line(&self, node: Node) -> u32 {
        1 + self.line_ends.partition_point(|&end| end < self.blank + node.range().start) as u32
    }

    fn element(&self, node: Node, depth: usize) -> Result<Value, Problem> {
        if depth > MAX_NESTING {
            return Err(Problem::new(
                self.line(node),
                format!("groups nest over {MAX_NESTING} deep; flatten them"),
            ));
        }
        let mut fields = self.attributes(node)?;
        for child in node.children().filter(Node::is_element) {
            self.add_child(&mut fields, node.tag_name().name(), child, depth + 1)?;
        }
        Ok(fields.into())
    }

    fn attributes(&self, node: Node) -> Result<Map<String, Value>, Problem> {
        let mut fields = Map::from_iter([("line".into(), self.line(node).into())]);
        for (name, text) in node.attributes().map(|it| (it.name(), it.value())) {
            let value = match name {
                "infinite" => matches!(text.trim(), "1" | "true").into(),
                _ if NUMBERS.split(' ').any(|it| it == name) => self.number(node, text)?,
                _ => text.into(),
            };
            fields.insert(name.into(), value);
        }
        Ok(fields)
    }

    fn number(&self, node: Node, text: &str) -> Result<Value, Problem> {
        let whole = text.trim().parse::<i64>().ok().map(Value::from);
        whole
            .or_else(|| text.trim().parse::<f64>().ok().filter(|it| it.is_finite()).map(Value::from))
            .ok_or_else(|| {
                Problem::new(self.line(node), format!("{} is not a number, such as 1.5", quoted(text)))
            })
    }

    /// One that JSON has a list of goes under another key than its own name.
    fn add_child(
        &self,
        fields: &mut Map<String, Value>,
        parent: &str,
        child: Node,
        depth: usize,
    ) -> Result<(), Problem> {
        let name = child.tag_name().name();
        let (key, value) = match (parent, name) {
            ("template", _) | ("tile", "objectgroup") | (_, "tileoffset" | "grid") => {
                (name, self.element(child, depth)?)
            }
            (_, "layer" | "objectgroup" | "group") => {
                let mut layer = self.element(child, depth)?;
                layer["type"] = if name == "layer" { "tilelayer" } else { name }.into();
                ("layers", layer)
            }
            (_, "tileset") => ("tilesets", self.element(child, depth)?),
            (_, "object") => ("objects", self.element(child, depth)?),
            (_, "tile") => ("tiles", self.element(child, depth)?),
            (_, "properties") => (name, child.children().filter(Node::is_element).map(property).collect()),
            (_, "ellipse" | "capsule" | "point" | "text") => (name, true.into()),
            (_, "polygon" | "polyline") => (name, self.points(child)?),
            ("tile", "image") => {
                let sizes =
                    self.attributes(child)?.into_iter().filter(|it| matches!(&*it.0, "width" | "height"));
                fields.extend(sizes.map(|(side, size)| (format!("image{side}"), size)));
                return Ok(());
            }
            (_, "data") => return self.add_tiles(fields, child),
            _ => return Ok(()),
        };
        if key == name {
            fields.insert(key.into(), value);
        } else {
            push(fields, key, value);
        }
        Ok(())
    }

    fn points(&self, node: Node) -> Result<Value, Problem> {
        let point = |pair: &str| {
            let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
            Ok(json!({ "x": self.number(node, x)?, "y": self.number(node, y)? }))
        };
        node.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
    }

    fn add_tiles(&self, layer: &mut Map<String, Value>, data: Node) -> Result<(), Problem> {
        let tiles = |holder: Node| match data.attribute("encoding") {
            Some(_) => {
                Ok(String::from_iter(holder.children().filter(Node::is_text).filter_map(|it| it.text()))
                    .into())
            }
            None => holder
                .children()
                .filter(Node::is_element)
                .map(|it| self.number(it, it.attribute("gid").unwrap_or("0")))
                .collect(),
        };
        layer.extend(data.attributes().map(|it| (it.name().into(), it.value().into())));
        for chunk in data.children().filter(|child| child.has_tag_name("chunk")) {
            let mut fields = self.attributes(chunk)?;
            fields.insert("data".into(), tiles(chunk)?);
            push(layer, "chunks", fields.into());
        }
        if !layer.contains_key("chunks") {
            layer.insert("data".into(), tiles(data)?);
        }
        Ok(())
    }
}

fn push(fields: &mut Map<String, Value>, key: &str, item: Value) {
    if let Value::Array(list) = fields.entry(key).or_insert(json!([])) {
        list.push(item);
    }
}

fn property(node: Node) -> Value {
    json!({ "name": node.attribute("name").unwrap_or_default(), "value": node.attribute("value").or(node.text()).unwrap_or_default() })
}
