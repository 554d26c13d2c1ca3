//! Each misuse of `replicate!` gives exactly one error, on the user's own token.

use std::fs;

#[test]
fn each_misuse_gives_one_error() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
    let paths = fs::read_dir("tests/compile_fail").unwrap().map(|entry| entry.unwrap().path());
    for expected in paths.filter(|path| path.extension() == Some("stderr".as_ref())) {
        let text = fs::read_to_string(&expected).unwrap();
        let headlines: Vec<_> =
            text.lines().filter(|line| ["error", "warning"].iter().any(|&word| line.starts_with(word))).collect();
        assert_eq!(headlines.len(), 1, "{}", expected.display());
    }
}
