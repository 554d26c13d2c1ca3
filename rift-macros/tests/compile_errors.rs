//! Each mistake gives exactly one error, on the user's own token.

#[test]
fn each_mistake_gives_one_error() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
    for entry in std::fs::read_dir("tests/compile_fail").unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "stderr") {
            let message = std::fs::read_to_string(&path).unwrap();
            let count = message.lines().filter(|line| line.starts_with("error") || line.starts_with("warning")).count();
            assert_eq!(count, 1, "{}", path.display());
        }
    }
}
