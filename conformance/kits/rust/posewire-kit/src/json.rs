//! As much JSON as the protocol needs. A malformed request panics, and so is answered `error`.

use std::fmt::{self, Display, Formatter, Write};

#[derive(Clone)]
pub enum Json {
    Null,
    Bool(bool),
    /// Exact for every integer of the protocol.
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Fields),
}

pub type Fields = Vec<(String, Json)>;

macro_rules! fields {
    ($($name:literal: $value:expr),* $(,)?) => {
        vec![$((String::from($name), Json::from($value))),*]
    };
}
pub(crate) use fields;

impl Json {
    pub fn parse(text: &str) -> Json {
        let mut parser = Parser(text);
        let value = parser.value();
        assert!(parser.0.trim().is_empty(), "text follows the JSON");
        value
    }

    pub fn find(&self, name: &str) -> Option<&Json> {
        let Json::Object(fields) = self else {
            panic!("expected an object")
        };
        fields.iter().find(|(key, _)| key == name).map(|it| &it.1)
    }

    pub fn integer<T: TryFrom<i64>>(&self) -> T {
        match *self {
            Json::Number(number) if number.fract() == 0.0 => T::try_from(number as i64).ok(),
            _ => None,
        }
        .unwrap_or_else(|| panic!("{self} is not a {}", std::any::type_name::<T>()))
    }

    pub fn text(&self) -> &str {
        let Json::Text(text) = self else {
            panic!("expected a string")
        };
        text
    }

    pub fn list<'a, T>(&'a self, read: impl FnMut(&'a Json) -> T) -> Vec<T> {
        let Json::List(items) = self else {
            panic!("expected an array")
        };
        items.iter().map(read).collect()
    }
}

impl std::ops::Index<&str> for Json {
    type Output = Json;
    fn index(&self, name: &str) -> &Json {
        self.find(name)
            .unwrap_or_else(|| panic!("the field '{name}' is missing"))
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Json {
        Json::Bool(value)
    }
}

impl From<u32> for Json {
    fn from(value: u32) -> Json {
        Json::Number(value.into())
    }
}

impl From<&str> for Json {
    fn from(value: &str) -> Json {
        Json::Text(value.into())
    }
}

pub fn list<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Json {
    Json::List(items.into_iter().map(Into::into).collect())
}

impl Display for Json {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Json::Null => out.write_str("null"),
            Json::Bool(value) => value.fmt(out),
            Json::Number(value) if value.fract() == 0.0 => (*value as i64).fmt(out),
            Json::Number(value) => value.fmt(out),
            Json::Text(text) => write_text(text, out),
            Json::List(items) => {
                out.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    out.write_str(comma(index))?;
                    item.fmt(out)?;
                }
                out.write_char(']')
            }
            Json::Object(fields) => {
                out.write_char('{')?;
                for (index, (name, value)) in fields.iter().enumerate() {
                    out.write_str(comma(index))?;
                    write_text(name, out)?;
                    write!(out, ":{value}")?;
                }
                out.write_char('}')
            }
        }
    }
}

fn write_text(text: &str, out: &mut Formatter) -> fmt::Result {
    out.write_char('"')?;
    for character in text.chars() {
        match character {
            '\0'..='\x1F' | '"' | '\\' => write!(out, "\\u{:04x}", character as u32)?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}

/// Holds the text that is still to be read.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn value(&mut self) -> Json {
        if self.skip('[') {
            return Json::List(self.items(']', Self::value));
        }
        if self.skip('{') {
            return Json::Object(self.items('}', Self::field));
        }
        if self.skip('"') {
            return Json::Text(self.rest_of_text());
        }
        let end = self.0.bytes().position(|byte| b",]}".contains(&byte));
        match self.take(end.unwrap_or(self.0.len())).trim_end() {
            "null" => Json::Null,
            "true" => Json::Bool(true),
            "false" => Json::Bool(false),
            number => Json::Number(number.parse().expect("expected a JSON value")),
        }
    }

    fn items<T>(&mut self, end: char, item: fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.skip(end) {
            assert!(items.is_empty() || self.skip(','), "expected , or {end}");
            items.push(item(self));
        }
        items
    }

    fn field(&mut self) -> (String, Json) {
        assert!(self.skip('"'), "expected a field's name");
        let name = self.rest_of_text();
        assert!(self.skip(':'), "expected : after '{name}'");
        (name, self.value())
    }

    /// Collects UTF-16, because a character above U+FFFF comes as two escapes.
    fn rest_of_text(&mut self) -> String {
        let mut units = Vec::new();
        loop {
            let plain = self.0.find(['"', '\\']).expect("a string has no end");
            units.extend(self.take(plain).encode_utf16());
            if self.take(1) == "\"" {
                return String::from_utf16(&units).expect("a string is not valid Unicode");
            }
            units.push(match self.take(1) {
                "u" => u16::from_str_radix(self.take(4), 16).expect("a bad escape"),
                "b" => 8,
                "t" => 9,
                "n" => 10,
                "f" => 12,
                "r" => 13,
                itself => itself.as_bytes()[0].into(),
            });
        }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(bytes);
        self.0 = rest;
        taken
    }

    fn skip(&mut self, wanted: char) -> bool {
        self.0 = self.0.trim_start();
        let rest = self.0.strip_prefix(wanted);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }
}
