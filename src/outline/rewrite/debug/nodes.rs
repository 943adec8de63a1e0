//! The metadata that says where a shared function's code comes from.

use rustc_hash::FxHashMap;

use super::frames::{CommonFrame, SharedFrames, SharedStack};
use crate::analysis::Sources;
use crate::extract::new_subprogram;
use crate::ir::{Field, Md, Name, Node, escape, unescaped_text};
use crate::syntax::{Document, bare_name};

/// The one line of a file that does not exist.
const LINE: Field = Field::Int(1);

/// The debug info of one shared function.
pub struct Locations {
    pub subprogram: Md,
    /// By offset in the members.
    pub insts: Vec<Option<Md>>,
    /// For a call, which cannot do without a location.
    pub anywhere: Md,
}

impl Locations {
    /// Adds the nodes for a function called `name`, in the unit of the subprogram `host`.
    pub fn add(document: &mut Document, name: Name, host: Md, frames: &SharedFrames) -> Self {
        let (pool, subprogram) = (document.pool.clone(), document.reserve_node());
        let file = document.node(host).and_then(|host| document.node(host.md("file")?));
        let has_checksum = file.is_some_and(|file| file.get("checksum").is_some());
        let mut node = new_subprogram(document, &pool, host, name);
        let mut writer = Writer { document, subprogram, has_checksum, nodes: FxHashMap::default() };
        node.fields.retain(|(label, _)| *label != "keyInstructions");
        node.set("file", Field::Md(writer.file("<shared code>")));
        node.fields.extend([("line", LINE), ("scopeLine", LINE), ("flags", Field::Words("DIFlagArtificial".into()))]);
        writer.document.define_node(subprogram, &node);
        let insts = frames.insts.iter().map(|stack| Some(writer.location(stack.as_ref()?))).collect();
        Self { subprogram, insts, anywhere: writer.root(None) }
    }
}

struct Writer<'a> {
    document: &'a mut Document,
    subprogram: Md,
    /// DWARF 5 gives a checksum for all files of a unit or for none.
    has_checksum: bool,
    /// The nodes that were added, by their text.
    nodes: FxHashMap<Md, Md>,
}

impl Writer<'_> {
    fn add(&mut self, node: &Node) -> Md {
        *self.nodes.entry(self.document.inline_node(node)).or_insert_with(|| self.document.add_node(node))
    }

    fn plain(&mut self, kind: &str, fields: Vec<(&str, Field)>) -> Md {
        self.add(&Node { distinct: false, kind, fields })
    }

    fn file(&mut self, name: &str) -> Md {
        let mut fields =
            vec![("filename", Field::String(escape(name.as_bytes()))), ("directory", Field::String("".into()))];
        if self.has_checksum {
            fields.push(("checksumkind", Field::Words("CSK_MD5".into())));
            fields.push(("checksum", Field::String("0".repeat(32).into())));
        }
        self.plain("DIFile", fields)
    }

    /// `scope`, but with its lines in another file.
    fn in_file(&mut self, scope: Md, file: Md) -> Md {
        let fields = vec![("scope", Field::Md(scope)), ("file", Field::Md(file)), ("discriminator", Field::Int(0))];
        self.plain("DILexicalBlockFile", fields)
    }

    /// A location in the shared function itself.
    fn root(&mut self, lines: Option<&str>) -> Md {
        let file = lines.map(|lines| self.file(&format!("<shared: {lines}>")));
        let scope = file.map_or(self.subprogram, |file| self.in_file(self.subprogram, file));
        self.plain("DILocation", vec![("line", LINE), ("scope", Field::Md(scope))])
    }

    fn location(&mut self, stack: &SharedStack) -> Md {
        let root = self.root(stack.differing.as_deref());
        stack.common.iter().rev().fold(root, |call, frame| self.inlined(frame, call).unwrap_or(call))
    }

    /// The first member's location, as if it had been inlined at `call`.
    fn inlined(&mut self, common: &CommonFrame, call: Md) -> Option<Md> {
        let pool = self.document.pool.clone();
        let mut node = self.document.node(common.frame.location)?.detached(&pool);
        node.distinct = false;
        node.fields.retain(|(label, _)| *label != "column" || common.has_one_column);
        if !common.has_one_instance {
            node.set("scope", Field::Md(self.template(common, node.md("scope")?)?));
        }
        node.set("inlinedAt", Field::Md(call));
        Some(self.add(&node))
    }

    /// A scope that stands for all instances of a template, since that of any one would name the wrong types.
    fn template(&mut self, common: &CommonFrame, scope: Md) -> Option<Md> {
        let (pool, function) = (self.document.pool.clone(), &common.frame.function);
        let instance = Sources::new(self.document).subprogram(common.frame.location)?;
        let name = pool.name(&escape(bare_name(&unescaped_text(function.full_name())).as_bytes()));
        let mut node = new_subprogram(self.document, &pool, instance, name);
        node.fields.retain(|(label, _)| *label != "linkageName");
        node.set("line", Field::Int(function.line.into()));
        let template = self.add(&node);
        let file = self.document.node(scope)?.md("file").filter(|&file| Some(file) != node.md("file"));
        Some(file.map_or(template, |file| self.in_file(template, file)))
    }
}
