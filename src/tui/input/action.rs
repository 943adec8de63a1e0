//! The one table of what the explorer can do. Keys, hints, help, palette, config and the key reference all read it.

use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// Where a key is listened for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scope {
    /// On every screen, unless text is being typed.
    Anywhere,
    Explore,
    Steps,
    Candidates,
    Origins,
    Diff,
    Assembly,
    MachineOutliner,
    /// Also hears the keys of [`Diff`](Self::Diff).
    Passes,
    Editor,
}

impl Scope {
    /// Whether the keys of another scope work in this one.
    pub fn hears(self, other: Self) -> bool {
        self == other || other == Self::Anywhere && self != Self::Editor || (self, other) == (Self::Passes, Self::Diff)
    }
}

macro_rules! actions {
    ($($topic:ident $title:literal in $scope:ident {
        $($action:ident $(($argument:literal))? [$($keys:literal)*] $hint:literal $help:literal;)*
    })*) => {
        /// Something that the user can ask for.
        #[derive(Clone, Copy, PartialEq, Eq, Debug, Display, EnumIter, EnumString, IntoStaticStr)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Action { $($(#[doc = $help] $action,)*)* }

        /// A section of the help.
        #[derive(Clone, Copy, PartialEq, Eq, Debug, Display, EnumIter)]
        pub enum Topic { $(#[strum(to_string = $title)] $topic,)* }

        impl Topic {
            /// Where its keys work.
            pub fn scope(self) -> Scope {
                match self { $(Self::$topic => Scope::$scope,)* }
            }
        }

        impl Action {
            /// Its section of the help.
            pub fn topic(self) -> Topic {
                match self { $($(Self::$action => Topic::$topic,)*)* }
            }

            /// What may follow its name in the palette.
            pub fn argument(self) -> Option<&'static str> {
                match self { $($(Self::$action => None$(.or(Some($argument)))?,)*)* }
            }

            /// The key sequences that it has unless the config says otherwise.
            pub fn default_keys(self) -> &'static [&'static str] {
                match self { $($(Self::$action => &[$($keys),*],)*)* }
            }

            /// A word or two for the hint bar.
            pub fn hint(self) -> &'static str {
                match self { $($(Self::$action => $hint,)*)* }
            }

            /// What it does.
            pub fn help(self) -> &'static str {
                match self { $($(Self::$action => $help,)*)* }
            }
        }
    };
}

actions! {
    Marking "Marking a region" in Explore {
        Mark ["<space>"] "mark" "Mark or unmark the block";
        MarkRange ["v"] "range" "Start or end a range of instructions";
        MarkLoop ["L"] "loop" "Mark the loop at the cursor; again for the loop around it";
        MarkSubtree ["D"] "subtree" "Mark the block and all that it dominates";
        MarkSmallest ["S"] "region" "Mark the smallest single-entry region that holds the cursor and the marks";
        Regions ["r"] "regions" "Pick one of the function's loops and cold paths";
        Mend ["="] "make eligible" "Grow or trim the region until it is eligible";
        ClearMarks ["X"] "unmark" "Remove all marks";
    }
    Transforming "Extracting and outlining" in Anywhere {
        NextPhase ["]"] "step" "Start stepping, or go to the next phase or pass that does something";
        PreviousPhase ["["] "back" "Go to the previous phase or pass";
        Accept ["a"] "accept" "Accept the result of the region, the group or opt, and go on in it";
        Undo ["u"] "undo" "Undo an accepted result or an edit";
        Redo ["U"] "redo" "Redo it";
        Why("PLACE [PLACE]") ["w"] "why" "Say what the policy makes of this place, or why it differs from the pinned one";
        Policy ["p"] "policy" "Go to the next policy: size, llvm, or split for hot/cold splitting";
        Frequencies ["gf"] "frequencies" "Show or hide block frequencies in the graph";
        Aggregate [] "aggregate" "Pass a region's inputs and outputs in one struct, or separately";
        Measure ["m"] "measure" "Measure the region's or the group's real bytes with llc";
        MeasureAll ["M"] "measure all" "Measure all outlining with llc, group by group";
        Assembly ["ga"] "assembly" "Show llc's assembly of the function, or of the region or the group before and after";
        MachineOutliner ["gm"] "machine outliner" "Show the groups that llc's machine outliner makes and misses";
        Compare ["c"] "compare" "Show the result of LLVM's opt beside ours";
        Blame ["B"] "blame" "Run LLVM's outliner, validate its result, and go to the group and the phase at fault";
    }
    Reading "Reading a function" in Explore {
        Definition ["gd"] "definition" "Go to the definition of the name at the cursor";
        Uses ["gr"] "uses" "List the uses of the name at the cursor";
        Callers ["gc"] "callers" "List the function's callers";
        Callees ["gC"] "callees" "List what the function calls";
        Blocks ["b"] "blocks" "Pick a block by its name, or by a function that it calls";
        Edges ["ge"] "edges" "Follow an edge out of the block or into it, such as one case of a switch";
        NextCandidate [")"] "candidate" "Go to the function's next candidate or cold region";
        PreviousCandidate ["("] "candidate" "Go to its previous candidate";
        NextRemark [">"] "remark" "Go to the next optimization remark";
        PreviousRemark ["<"] "remark" "Go to the previous one";
        Pin ["P"] "pin" "Pin the marks or the place at the cursor, to compare another place with it";
        Merge ["gM"] "merge" "Step through merging the function with the one that is most like it";
        Roll ["gL"] "roll" "Step through rolling the function's runs of near-equal code into loops";
        Source ["s"] "source" "Show or hide the source pane";
        OuterFrame ["K"] "caller" "In inlined code, show the source of the call";
        InnerFrame ["J"] "callee" "Show the source of the inlined function again";
        FunctionList ["F"] "functions" "Show or hide the list of functions";
        Edit ["e"] "edit" "Edit the function in place";
        ExternalEditor ["E"] "$EDITOR" "Open $EDITOR at this line of the IR, or of the source in its pane";
    }
    Optimizing "What LLVM's passes do" in Anywhere {
        Opt("PASSES") [] "opt" "Run opt with these passes and options, and compare its result with the module";
        Remarks("PATH") ["gR"] "remarks" "List and filter the optimization remarks; with a path, open a file or a folder of them";
    }
    Graph "The graph" in Explore {
        GraphView ["t"] "view" "Pick a view: control flow, listing, overview, dominators, loops";
        Overview ["o"] "overview" "Switch between the overview and the graph";
        Cases ["C"] "cases" "Pick a case of a switch, and show only its blocks";
        Neighbours ["Z"] "neighbours" "Show only the blocks around the cursor, or all again";
        GraphDetail ["d"] "detail" "Show more or less inside the boxes";
        Fold ["-"] "fold" "Fold or unfold the loop at the cursor";
        FoldAll ["_"] "fold all" "Fold all loops, or unfold all";
    }
    Stepping "Steps" in Steps {
        StepGraphs ["t"] "graphs" "Show the functions as graphs or as IR";
        StepFunction ["o"] "other caller" "Show the next of the callers";
    }
    Groups "Candidates" in Candidates {
        Tails ["<space>"] "shorter" "Show or hide the shorter groups inside this one";
        Sort ["s"] "sort" "Sort the groups by a column; the same again reverses the order";
        FilterFate ["t"] "fate" "Show only the groups with one fate";
        FilterFunction ["F"] "function" "Show only the groups in the current function, or all";
        Force ["+"] "force" "Outline the group or the member whatever it costs, and keep that in irx.toml";
        Exclude ["-"] "exclude" "Leave the code of the group or the member alone, and keep that in irx.toml";
        ExcludeAround ["X"] "exclude more" "Do the same for the member's function, source file or section";
        ShowMember ["gd" "o"] "open" "Show the member in its function";
        AcceptAll ["A"] "accept all" "Accept the outlining or splitting of the whole module";
    }
    Totals "Origins" in Origins {
        OriginTotals ["t"] "totals" "Total the bytes by origin, by file, or by crate";
        OriginGroup ["o"] "group" "Show the origin's best group on the Candidates screen";
    }
    Comparing "Diff and Passes" in Diff {
        NextFunction ["J"] "function" "Show the next function of the list";
        PreviousFunction ["K"] "function" "Show the previous one";
        DiffGraphs ["t"] "graphs" "Show the two sides as graphs or as IR";
        DiffColumns ["s"] "columns" "Show the IR in two columns or in one";
        DiffDetail ["d"] "detail" "Show more or less inside the boxes";
        OpenLine ["o"] "open" "Show the line on the Explore screen";
    }
    MachineGroups "The machine outliner's groups" in MachineOutliner {
        MachineFate ["t"] "fate" "Show only the groups that were outlined, only those that were missed, or all";
        MachineFunction ["F"] "function" "Show only the groups in the current function, or all";
        MachineOpen ["o" "gd"] "open" "Show the place in its function";
        EnableOutliner ["e"] "all functions" "Run the outliner on all functions, or again only where llc does by default";
    }
    Assembly "Assembly" in Assembly {
        AssemblyNext ["J"] "function" "Show the next of the functions";
        AssemblyPrevious ["K"] "function" "Show the previous one";
        AssemblyOpen ["o"] "open" "Show the line's place on the Explore screen";
        AssemblySource ["s"] "source" "Show or hide the source pane";
        WholeModule ["A"] "whole module" "Compile the whole module, or again only these functions";
    }
    Walking "Passes" in Passes {
        Origin ["b"] "history" "List the passes that made, changed and removed the instruction";
        Against("NAME") ["v"] "compare" "Go to the pass after which the function no longer matches another, and say why";
        IdlePasses ["I"] "idle" "Show or hide the passes that changed nothing";
        Messages ["gw"] "messages" "List the warnings and all else between the dumps";
    }
    Moving "Moving" in Anywhere {
        Down ["j" "<down>"] "down" "Move down";
        Up ["k" "<up>"] "up" "Move up";
        Left ["h" "<left>"] "left" "Move left, or to the previous name on the line";
        Right ["l" "<right>"] "right" "Move right, or to the next name on the line";
        HalfPageDown ["<ctrl-d>"] "down" "Move half a page down";
        HalfPageUp ["<ctrl-u>"] "up" "Move half a page up";
        PageDown ["<pagedown>" "<ctrl-f>"] "down" "Move a page down";
        PageUp ["<pageup>" "<ctrl-b>"] "up" "Move a page up";
        Top ["gg" "<home>"] "top" "Go to the start";
        Bottom ["G" "<end>"] "bottom" "Go to the end";
        NextBlock ["}"] "change" "Go to the next block; in Steps, Diff and reports, to the next change";
        PreviousBlock ["{"] "block" "Go to the previous block, or change";
        Follow ["<enter>"] "follow" "Follow the name, error or source line at the cursor; step through a group; follow moved code";
        JumpBack ["<ctrl-o>"] "back" "Go back to where the last jump started";
        JumpForward ["<ctrl-n>"] "forward" "Go forward again";
        Function("NAME") ["f"] "function" "Find a function";
        Goto("PLACE") ["gl"] "go to" "Go to @function:block, a line of the IR, or a source line such as ring.c:60";
        Search("TEXT") ["/"] "search" "Search the function, then the module; or the list that has the focus";
        NextMatch ["n"] "next" "Go to the next match";
        PreviousMatch ["N"] "previous" "Go to the previous match";
    }
    Window "Screens and panes" in Anywhere {
        Explore ["1"] "explore" "Show the Explore screen";
        Steps ["2"] "steps" "Show the Steps screen";
        Candidates ["3"] "candidates" "Show the Candidates screen";
        Diff ["4"] "diff" "Show the Diff screen";
        Origins ["go"] "origins" "Show where in the source the repeated bytes come from";
        NextPane ["<tab>"] "pane" "Focus the next pane";
        PreviousPane ["<backtab>"] "pane" "Focus the previous pane";
        Zoom ["z"] "zoom" "Give the pane the whole screen, or take it back";
        Details ["i"] "details" "Show or hide debug records, metadata, attributes and mangled names";
        Theme("NAME") ["T"] "theme" "Pick a theme";
        Back ["<esc>"] "back" "Leave the range, the search, the zoom, the focus or the screen";
        Palette [":"] "commands" "Run any action by its name";
        Help ["?"] "help" "List the keys";
    }
    Files "Files and the session" in Anywhere {
        Open("PATH") ["O"] "open" "Leave the module, and open another file";
        Save ["<ctrl-s>"] "save" "Save the module to its file";
        Write("PATH") ["W"] "write" "Write the result, or else the module, to another file";
        Export ["x"] "export" "Export a reproducer, the marks, a command or the graph";
        Copy ["y"] "copy" "Copy the range, the marked blocks or the line";
        Reload ["R"] "reload" "Build again, or read the file again";
        Problems ["!"] "problems" "List the errors of the build or the module; in Steps, go to each phase at fault, the gravest first; in Diff, to where validation fails; in Passes, to the first pass that left invalid IR";
        Changes ["gn"] "changes" "Say what the last reload changed";
        Cancel ["<ctrl-c>"] "cancel" "Stop the running tool or search; with none, quit";
        Suspend ["<ctrl-z>"] "suspend" "Suspend to the shell";
        SaveAndQuit [] "save and quit" "Save the module and quit";
        Quit ["q"] "quit" "Quit";
    }
    Editing "In the editor" in Editor {
        EditorLeave ["<esc>"] "done" "Keep the edits and leave the editor";
        EditorSave ["<ctrl-s>"] "save" "Save the module with the edits, and go on editing";
        EditorUndo ["<ctrl-z>" "<ctrl-u>"] "undo" "Undo typing";
        EditorRedo ["<ctrl-r>"] "redo" "Redo typing";
        EditorError ["<ctrl-g>"] "error" "Go to the next error";
        EditorDiscard ["<ctrl-q>"] "discard" "Leave the editor without the edits";
    }
}
