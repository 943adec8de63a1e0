//! The same graphs in Graphviz's language.

use std::fmt::Write;

use cranelift_entity::EntityRef;

use super::Options;
use super::model::{Graph, Kind};
use crate::ir::Function;
use crate::syntax::{Document, Numbering, Printer};

/// A function's graph as DOT. Names are given in full.
pub fn dot(document: &Document, function: &Function, options: &Options) -> String {
    let graph = Graph::of(document, function, options);
    let printer = Printer::new(document, function, Numbering::AsInFile);
    let mut out = format!("digraph \"{}\" {{\n", escape(&document.pool.spelling(function.header.name)));
    out += "  node [shape=box, fontname=\"monospace\"];\n  edge [fontname=\"monospace\"];\n";
    for (id, node) in &graph.nodes {
        let mut label = escape(&printer.label(node.block));
        if !node.lines.is_empty() {
            label += ":\\l";
            node.lines.iter().for_each(|line| _ = write!(label, "  {}\\l", escape(&line.text)));
        }
        let style = if node.is_group { ", style=rounded" } else { "" };
        _ = writeln!(out, "  n{} [label=\"{label}\"{style}];", id.index());
    }
    for (_, edge) in graph.shown_edges() {
        let attributes = match edge.kind {
            Kind::Unwind => " [style=dashed]".into(),
            _ if edge.label.is_empty() => String::new(),
            _ => format!(" [label=\"{}\"]", escape(&edge.label)),
        };
        _ = writeln!(out, "  n{} -> n{}{attributes};", edge.from.index(), edge.to.index());
    }
    out + "}\n"
}

/// Graphviz gives a meaning to backslashes and to HTML entities, even within quotes.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
