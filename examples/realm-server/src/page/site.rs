//! The fixed files, and the answer to each request. All are read at the start, so no request reaches the disk.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::{Method, Response, StatusCode};

const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
const INDEX: &str = "index.html";

/// What the client is made of, by media type. Nothing else in its folder is served.
const FILES: [(&str, &[&str]); 5] = [
    (HTML, &[INDEX]),
    ("text/css; charset=utf-8", &["style.css"]),
    ("image/svg+xml", &["icon.svg"]),
    ("application/wasm", &["realm_web_bg.wasm"]),
    (
        "text/javascript; charset=utf-8",
        &["realm_web.js", "main.js", "link.js", "socket.js", "outbox.js", "stage.js", "view.js", "art.js", "panels.js"],
    ),
];

/// Only the site's own files may run or style, and no text can become markup. Sockets may go anywhere, since the game can
/// send a player on to another host.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
                      connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'; trusted-types 'none'";

struct File {
    media_type: &'static str,
    bytes: Bytes,
}

pub struct Site {
    /// By name. It is empty if the client has not been built.
    files: HashMap<&'static str, File>,
}

impl Site {
    pub fn read(folder: &Path, game_url: String) -> Result<Self, String> {
        let mut files = HashMap::from([("game-url", File { media_type: TEXT, bytes: game_url.into() })]);
        for (media_type, name) in FILES.iter().flat_map(|&(of, names)| names.iter().map(move |&name| (of, name))) {
            let path = folder.join(name);
            match fs::read(&path) {
                Ok(bytes) => _ = files.insert(name, File { media_type, bytes: bytes.into() }),
                Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self { files: HashMap::new() }),
                Err(cause) => return Err(format!("cannot read {}: {cause}; check --page-files", path.display())),
            }
        }
        Ok(Self { files })
    }

    pub fn is_built(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn answer(&self, method: &Method, path: &str) -> Response<Full<Bytes>> {
        let name = if path == "/" { INDEX } else { path.strip_prefix('/').unwrap_or_default() };
        match self.files.get(name) {
            _ if !matches!(*method, Method::GET | Method::HEAD) => {
                response(StatusCode::METHOD_NOT_ALLOWED, TEXT, "Only GET and HEAD are allowed.\n")
            }
            Some(file) => response(StatusCode::OK, file.media_type, file.bytes.clone()),
            None if name == INDEX => response(StatusCode::SERVICE_UNAVAILABLE, HTML, include_str!("unbuilt.html")),
            None => response(StatusCode::NOT_FOUND, TEXT, "There is no such file.\n"),
        }
    }
}

fn response(status: StatusCode, media_type: &'static str, body: impl Into<Bytes>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::ALLOW, "GET, HEAD"),
        // A client from before an upgrade would be refused for its protocol.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
