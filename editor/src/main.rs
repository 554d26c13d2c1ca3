//! Asks rust-analyzer about code that uses Rift's macros, and compares its answers with those in `cases/`.
//!
//! An argument picks the cases whose titles contain it.

mod case;
mod check;
mod editor;
mod settings;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use case::Case;
use editor::Editor;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FILES: [&str; 4] = ["system.txt", "game_loop.txt", "group.txt", "replicate.txt"];

fn main() -> Result<ExitCode> {
    // Without optimisation, rust-analyzer needs more stack than the main thread has.
    let checking = std::thread::Builder::new().stack_size(256 << 20).spawn(|| run().map_err(|it| it.to_string()))?;
    Ok(checking.join().map_err(|_| "rust-analyzer panicked")??)
}

fn run() -> Result<ExitCode> {
    let (folder, wanted) = (Path::new(env!("CARGO_MANIFEST_DIR")), std::env::args().nth(1).unwrap_or_default());
    let mut cases = Vec::new();
    for file in FILES {
        cases.extend(Case::parse_all(&std::fs::read_to_string(folder.join("cases").join(file))?)?);
    }
    cases.retain(|case| case.title.contains(&wanted));
    if cases.is_empty() {
        return Err(format!("no case has `{wanted}` in its title").into());
    }

    let mut editor = Editor::open(&folder.join("game"))?;
    let (mut passed, mut failed) = (0, 0);
    for case in &cases {
        editor.append(&case.code);
        for question in &case.questions {
            if let Err(fault) = check::answer(&editor, question) {
                println!("{}\n    {}\n    {fault}", case.title, question.line);
                failed += 1;
            } else {
                passed += 1;
            }
        }
    }
    println!("{passed} passed and {failed} failed, in {} cases", cases.len());
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
