//! Graphs as text, for Graphviz and Mermaid to lay out.

use std::fmt::{self, Write};

use super::{Edge, Graph, Look, Node, TooLarge};
use crate::text::visible;

impl Graph {
    /// The graph in Graphviz's DOT language, at any size.
    pub fn dot(&self) -> String {
        fmt::from_fn(|f| {
            writeln!(f, "digraph {{")?;
            writeln!(f, "  node [shape=box, fontname=Helvetica]\n  edge [fontname=Helvetica]")?;
            for (id, node) in self.nodes.iter().enumerate() {
                let (label, (fill, line)) = (node.lines(dot_text, "\\n"), node.look.colours());
                let style = if node.look.is_round() { "filled,rounded" } else { "filled" };
                let look = format!(r#"style="{style}", fillcolor="{fill}", color="{line}""#);
                writeln!(f, r#"  n{id} [label="{label}", {look}]"#)?;
            }
            for Edge { from, to, label, is_dashed } in &self.edges {
                let style = if *is_dashed { ", style=dashed" } else { "" };
                writeln!(f, r#"  n{from} -> n{to} [label="{}"{style}]"#, dot_text(label))?;
            }
            f.write_char('}')
        })
        .to_string()
    }

    /// The graph as a Mermaid flowchart.
    ///
    /// # Errors
    /// It is past what Mermaid draws by default: 500 arrows, or 50,000 characters.
    pub fn mermaid(&self) -> Result<String, TooLarge> {
        TooLarge::check(self.edges.len(), 500, "arrows", "Mermaid")?;
        let text = fmt::from_fn(|f| {
            f.write_str("flowchart TD")?;
            for (id, node) in self.nodes.iter().enumerate() {
                let (label, look) = (node.lines(mermaid_text, "<br>"), node.look);
                let (open, close) = if look.is_round() { ("([", "])") } else { ("[", "]") };
                write!(f, "\n  n{id}{open}\"{label}\"{close}:::{look:?}")?;
            }
            for Edge { from, to, label, is_dashed } in &self.edges {
                write!(f, "\n  n{from} {}", if *is_dashed { "-.->" } else { "-->" })?;
                if !label.is_empty() {
                    write!(f, "|\"{}\"|", mermaid_text(label))?;
                }
                write!(f, " n{to}")?;
            }
            let is_used = |look: &Look| self.nodes.iter().any(|node| node.look == *look);
            Look::ALL.into_iter().filter(is_used).try_for_each(|look| {
                let (fill, line) = look.colours();
                write!(f, "\n  classDef {look:?} fill:{fill},stroke:{line},color:#1c2330")
            })
        })
        .to_string();
        TooLarge::check(text.encode_utf16().count(), 50_000, "characters", "Mermaid")?;
        Ok(text)
    }
}

impl Node {
    fn lines(&self, escape: fn(&str) -> String, line_break: &str) -> String {
        match &*self.caption {
            "" => escape(&self.label),
            caption => format!("{}{line_break}{}", escape(&self.label), escape(caption)),
        }
    }
}

/// Graphviz reads HTML entities even in a plain label.
fn dot_text(text: &str) -> String {
    visible(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// Labels are read as Markdown and HTML, so punctuation goes as Mermaid's `#code;` entities.
fn mermaid_text(text: &str) -> String {
    let (text, mut escaped) = (visible(text), String::new());
    for (at, character) in text.char_indices() {
        let is_within_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        let is_plain = match character {
            '_' => is_within_word(),
            '(' | ',' | '=' => true,
            // After a number alone, it would start a list.
            ')' => text[..at].contains('('),
            // Mermaid finds `direction TB` anywhere in a line.
            ' ' => at > 0 && !text[..at].ends_with("direction"),
            _ => character.is_alphanumeric(),
        };
        if is_plain {
            escaped.push(character);
        } else {
            _ = write!(escaped, "#{};", u32::from(character));
        }
    }
    escaped
}
