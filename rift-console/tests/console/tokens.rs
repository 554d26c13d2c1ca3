use crate::*;

#[test]
fn a_token_file_may_be_saved_as_editors_do() {
    let (folder, console) = (tempfile::tempdir().unwrap(), Console::open(options()).unwrap());
    let read = |bytes: &[u8]| {
        std::fs::write(folder.path().join("token"), bytes).unwrap();
        Token::from_file(folder.path().join("token"))
    };
    for text in [format!("{SECRET}\n"), format!("\u{feff}{SECRET} \r\n\r\n")] {
        Session::connect(console.address(), &read(text.as_bytes()).unwrap()).unwrap();
    }
    let utf16: Vec<u8> = format!("\u{feff}{SECRET}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(read(&utf16).unwrap_err().to_string().contains("UTF-8"));
    assert!(matches!(read(format!("{SECRET}\n{SECRET}").as_bytes()), Err(ConsoleError::TokenCharacters)));
    assert!(matches!(Token::from_file(folder.path().join("absent")), Err(ConsoleError::TokenFile { .. })));
}

#[test]
fn a_token_has_16_to_256_characters_and_never_prints() {
    assert_eq!(
        [0, 15, 16, 256, 257].map(|len| Token::new(&"a".repeat(len)).is_ok()),
        [false, false, true, true, false]
    );
    assert!(!format!("{:?}", options()).contains(SECRET));
}
