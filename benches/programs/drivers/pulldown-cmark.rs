//! Turns Markdown into HTML.

use pulldown_cmark::{Options, Parser, html};

const TEXT: &str = "# One\n\n*a* **b** ~~c~~ `d` [e](f) <g@h.i>[^1]\n\n> - [x] j\n>   1. k\n\n| l | m |\n|--|-:|\n| &amp; | \"n\" |\n\n[^1]: o\n";

fn main() {
    let mut page = String::new();
    html::push_html(&mut page, Parser::new_ext(&TEXT.repeat(300), Options::all()));
    println!("{page}");
}
