//! The page server, through real sockets on the loopback address.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;

use clap::Parser;
use realm_server::page::{self, Game, Page};
use tempfile::TempDir;

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    page: page::Options,
}

fn start(folder: &Path, flags: &[&str]) -> realm_server::Result<Page> {
    let flags = Flags::try_parse_from([&["realm", "--page-files", folder.to_str().unwrap()], flags].concat())?;
    let game = Game { address: (Ipv4Addr::LOCALHOST, 4321).into(), has_picked_port: true, tls: None };
    Ok(page::start(&flags.page, &game)?.unwrap())
}

/// The client's real sources, with stand-ins for the two files that its build makes.
fn built_client() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for source in Path::new(env!("CARGO_MANIFEST_DIR")).join("../realm-web/page").read_dir().unwrap() {
        let source = source.unwrap();
        fs::copy(source.path(), folder.path().join(source.file_name())).unwrap();
    }
    for made in ["realm_web.js", "realm_web_bg.wasm"] {
        fs::write(folder.path().join(made), made).unwrap();
    }
    folder
}

fn connect(page: &Page) -> TcpStream {
    let line = page.to_string();
    TcpStream::connect(line.strip_prefix("page at http://").unwrap().split(' ').next().unwrap()).unwrap()
}

/// All that comes back before the server hangs up. It may do so before it has read everything.
fn exchange(mut stream: TcpStream, request: &str) -> String {
    let mut answer = String::new();
    _ = stream.write_all(request.as_bytes());
    _ = stream.read_to_string(&mut answer);
    answer
}

fn ask(page: &Page, method_and_path: &str) -> String {
    exchange(connect(page), &format!("{method_and_path} HTTP/1.1\r\nHost: realm\r\n\r\n"))
}

#[test]
fn every_file_of_the_client_is_served_under_a_strict_policy() {
    let folder = built_client();
    let page = start(folder.path(), &[]).unwrap();
    assert!(page.to_string().starts_with("page at http://127.0.0.1:"));
    for file in folder.path().read_dir().unwrap().map(Result::unwrap) {
        let answer = ask(&page, &format!("GET /{}", file.file_name().display()));
        assert!(answer.starts_with("HTTP/1.1 200") && answer.ends_with(&fs::read_to_string(file.path()).unwrap()));
        assert!(answer.contains("content-security-policy: default-src 'none'; script-src 'self' "), "{answer}");
    }
    assert!(ask(&page, "GET /?from=a-friend").contains("<canvas"));
    assert!(ask(&page, "HEAD /realm_web_bg.wasm").contains("content-type: application/wasm"));
}

#[test]
fn nothing_else_is_served() {
    let folder = built_client();
    fs::write(folder.path().join("realm.db"), "private").unwrap();
    let page = start(folder.path(), &[]).unwrap();
    for path in ["/realm.db", "/./realm.db", "//index.html", "/x/../index.html", "/%69ndex.html"] {
        assert!(ask(&page, &format!("GET {path}")).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(ask(&page, "POST /").starts_with("HTTP/1.1 405"));
    assert!(exchange(connect(&page), "hello\r\n\r\n").starts_with("HTTP/1.1 400"));
    let long = format!("GET / HTTP/1.1\r\nCookie: {}\r\n\r\n", "a".repeat(1 << 20));
    assert!(!exchange(connect(&page), &long).contains("<canvas"));
}

#[test]
fn the_page_learns_where_the_game_is() {
    let folder = built_client();
    let url_with = |flags| start(folder.path(), flags).map(|page| ask(&page, "GET /game-url"));
    assert!(url_with(&[]).unwrap().ends_with("\r\nws://{host}:4321"));
    assert!(url_with(&["--page-game-url=wss://realm.example/game"]).unwrap().ends_with("\r\nwss://realm.example/game"));
    assert!(url_with(&["--page-game-url=realm.example:4000"]).unwrap_err().to_string().contains("write ws://"));
}

#[test]
fn without_a_built_client_the_page_says_how_to_build_it() {
    let folder = built_client();
    fs::remove_file(folder.path().join("realm_web_bg.wasm")).unwrap();
    let page = start(folder.path(), &[]).unwrap();
    assert!(page.to_string().contains("not built"));
    assert!(ask(&page, "GET /").contains("cargo run --manifest-path examples/realm-web/Cargo.toml"));
}

#[test]
fn a_busy_port_is_named_with_the_way_out() {
    let busy = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = busy.local_addr().unwrap().port().to_string();
    let error = start(built_client().path(), &["--page-port", &port]).err().unwrap().to_string();
    assert!(error.contains(&port) && error.contains("--page-port") && error.contains("--no-page"), "{error}");
}

#[test]
fn a_peer_past_its_share_of_connections_is_hung_up_on() {
    let page = start(built_client().path(), &[]).unwrap();
    let mut idle: Vec<_> = (0..32).map(|_| connect(&page)).collect();
    assert_eq!(ask(&page, "GET /"), "");
    assert!(exchange(idle.pop().unwrap(), "GET / HTTP/1.1\r\n\r\n").contains("<canvas"));
}
