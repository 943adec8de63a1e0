//! Turns TOML into JSON, and back.

const TEXT: &str = "name = 'a'\nsizes = [1, 2.5, 0x10]\n[owner]\nsince = \"\"\"two\nlines\"\"\"\n[[parts]]\nid = { x = true }\n";

fn main() {
    for _ in 0..200 {
        let table: toml::Table = std::hint::black_box(TEXT).parse().unwrap();
        let json = serde_json::to_string_pretty(&table).unwrap();
        let again: toml::Table = serde_json::from_str(&json).unwrap();
        println!("{json}\n{again}\n{}", "a = [1,".parse::<toml::Table>().unwrap_err());
    }
}
