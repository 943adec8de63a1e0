//! Asking for assembly, and keeping it up to date.

use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::page::{Page, name_of};
use super::state::{AssemblyScreen, Compilation, Request};
use crate::ir::Inst;
use crate::syntax::{Document, Global};
use crate::toolchain::{Extent, Llvm};
use crate::trace::Trace;
use crate::tui::context::{Context, ScreenId};
use crate::tui::derived::ByAddress;
use crate::tui::jobs::{Control, Lane};
use crate::tui::screens::explore::Explore;
use crate::tui::subject::{Subject, Transformed};

pub(super) const COMPILING: Lane = Lane::new("assembly").stoppable();
const PAGE: Lane = Lane::new("assembly page").holding_input();

/// Shows the assembly of the subject of the screen in view. On the Explore screen without one, that of the function.
pub fn show_assembly(cx: &mut Context, subject: Result<Subject, String>) {
    let is_exploring = cx.shows::<Explore>();
    let request = match subject {
        Ok(subject) => Request::Change(subject, cx.revision()),
        Err(_) if is_exploring && !cx.viewing.function.is_empty() => Request::Function(cx.viewing.function.clone()),
        Err(reason) => return cx.say(reason),
    };
    cx.send(move |explore: &mut Explore, cx| {
        let start = cursor_of(explore, cx).filter(|_| is_exploring);
        cx.send(move |this: &mut AssemblyScreen, cx| {
            let (origin, hides_source) = (Some(cx.screen()), this.hides_source);
            *this = AssemblyScreen { request: Some(request), origin, start, hides_source, ..Default::default() };
            cx.show(ScreenId::of::<AssemblyScreen>());
        });
    });
}

/// The instruction at the cursor, or the first of its block.
fn cursor_of(explore: &Explore, cx: &Context) -> Option<(Global, Inst)> {
    let global = cx.catalog()?.with_symbol(&cx.viewing.function)?;
    let first = || cx.document()?.function(global).ok()?.insts(explore.block()?).next();
    Some((global, explore.inst().or_else(first)?))
}

impl AssemblyScreen {
    /// Goes back to the screen that it was asked for on.
    pub(super) fn leave(&self, cx: &mut Context) {
        cx.show(self.origin.unwrap_or(ScreenId::of::<Explore>()));
    }

    /// Drops the request, its results and its jobs.
    pub(super) fn forget(&mut self, cx: &mut Context) {
        if self.request.is_some() {
            *self = Self { hides_source: self.hides_source, ..Self::default() };
            _ = (cx.jobs.cancel(COMPILING), cx.jobs.cancel(PAGE));
        }
    }

    /// Compiles again if the revision or the extent is another.
    pub(super) fn refresh_compilation(&mut self, cx: &mut Context) {
        let (Some(request), Some(document)) = (self.request.clone(), cx.document().cloned()) else { return };
        let key = (cx.revision(), self.extent);
        if matches!(request, Request::Change(_, revision) if revision != cx.revision()) {
            cx.message.get_or_insert("The module has changed, so the assembly is closed".into());
            return self.leave(cx);
        }
        if !self.compiled.rekey(key) {
            return;
        }
        cx.jobs.cancel(PAGE);
        let (llvm, global) = (cx.config.llvm.clone(), self.requested_function(cx));
        let work = move |control: &Control| {
            Ok(compile(&request, &document, global, key.1, &llvm, control).map_err(|error| format!("{error:#}")))
        };
        cx.spawn_for(COMPILING, "compiling", work, move |this: &mut Self, _, outcome| {
            this.compiled.set(key, outcome);
            this.function = this.function_to_show().unwrap_or(0);
        });
    }

    /// The function that was in view before the compilation, or else the one that it was asked for in.
    fn function_to_show(&self) -> Option<usize> {
        let mut functions = self.compilation()?.assembly.functions.iter();
        match (&self.page, self.start) {
            (Some(page), _) => functions.position(|function| name_of(function) == page.name()),
            (None, Some((global, _))) => {
                functions.position(|function| function.before.iter().flat_map(|it| &it.ir).any(|ir| ir.1 == global))
            }
            (None, None) => None,
        }
    }

    fn requested_function(&self, cx: &Context) -> Option<Global> {
        let Some(Request::Function(symbol)) = &self.request else { return None };
        cx.catalog()?.with_symbol(symbol)
    }

    /// Has the page made again if the function or the detail is another.
    pub(super) fn refresh_page(&mut self, cx: &mut Context) {
        let Some(assembly) = self.compilation().map(|compilation| compilation.assembly.clone()) else { return };
        let (function, detail, module) = (self.function, cx.viewing.detail, cx.options.file.clone());
        if self.printed.rekey((ByAddress(assembly.clone()), function, detail)) {
            let work = move |_: &_| Ok(Page::new(assembly, function, detail, module));
            cx.spawn_for(PAGE, "comparing the assembly", work, |this: &mut Self, _, page| this.show_page(page));
        }
    }
}

fn compile(
    request: &Request,
    document: &Document,
    function: Option<Global>,
    extent: Extent,
    llvm: &Llvm,
    control: &Control,
) -> Result<Compilation> {
    let llc = llvm.llc()?;
    let report = || control.report(llc.assembly_command(document).to_string());
    let (assembly, dropped) = match request {
        Request::Function(_) => {
            let function = function.context("The function is no longer in the module.")?;
            report();
            (llc.assemble(document, &[function], extent, &control.cancel)?, Vec::new())
        }
        Request::Change(subject, _) => {
            let Transformed { document: after, dropped } = subject.apply(control, &mut Trace::off())?;
            report();
            (llc.assemble_change(subject.transform.input(), &after, extent, &control.cancel)?, dropped)
        }
    };
    anyhow::ensure!(
        !assembly.functions.is_empty(),
        "`{}` wrote no code for it. It writes none for a function that is available_externally.",
        assembly.command
    );
    Ok(Compilation { assembly: Arc::new(assembly), dropped: dropped.into_iter().map(|notice| notice.text).collect() })
}
