//! The manual holds together: every page is in the book, its examples run, and its links lead somewhere.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Default)]
struct Page {
    anchors: Vec<String>,
    /// The targets of its links and images, without those on the web.
    links: Vec<String>,
    has_examples: bool,
}

impl Page {
    fn parse(text: &str) -> Self {
        let mut page = Self::default();
        let mut heading = String::new();
        for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::Text(text) | Event::Code(text) => heading += &text,
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor_of(&heading)),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) if !dest_url.contains("://") => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) => {
                    page.has_examples |= kind.starts_with("rust") && !kind.contains("ignore");
                }
                _ => {}
            }
        }
        page
    }
}

/// mdBook and the common repository hosts agree on this rule.
fn anchor_of(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
}

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// The README and the pages of the manual, by their paths from the root.
fn pages() -> BTreeMap<String, Page> {
    let names = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("docs/{}", name.display())).filter(|path| path.ends_with(".md"));
    paths.chain(["README.md".into()]).map(|path| (path.clone(), Page::parse(&read(&path)))).collect()
}

/// What is wrong with a link on the page at `from`, if anything.
fn fault_of(pages: &BTreeMap<String, Page>, from: &str, link: &str) -> Option<&'static str> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let folder = &from[..from.rfind('/').map_or(0, |slash| slash + 1)];
    let target = if file.is_empty() { from.to_owned() } else { format!("{folder}{file}") };
    if file.starts_with("..") || file.starts_with('/') {
        Some("the book holds nothing outside docs/")
    } else if !Path::new(ROOT).join(&target).exists() {
        Some("there is no such file")
    } else if !anchor.is_empty() && !pages.get(&target).is_some_and(|page| page.anchors.iter().any(|it| it == anchor)) {
        Some("there is no such heading")
    } else {
        None
    }
}

#[test]
fn every_link_leads_somewhere() {
    let pages = pages();
    let mut faults = Vec::new();
    for (path, page) in &pages {
        for link in &page.links {
            faults.extend(fault_of(&pages, path, link).map(|fault| format!("{path} links to {link}, but {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_broken_link_is_noticed() {
    let pages = pages();
    let page =
        Page::parse("[a](hooks.md#onupdate-and-onrender) [b](#nowhere) ![c](none.png) [d](../README.md) `[e](f)`");
    let faults: Vec<_> = page.links.iter().map(|link| fault_of(&pages, "docs/world.md", link).is_some()).collect();
    assert_eq!(faults, [false, true, true, true]);
}

#[test]
fn every_page_is_in_the_book() {
    let pages = pages();
    let listed = &pages["docs/SUMMARY.md"].links;
    let names = pages.keys().filter_map(|path| path.strip_prefix("docs/")).filter(|&name| name != "SUMMARY.md");
    let missing: Vec<_> = names.filter(|name| !listed.iter().any(|link| link == name)).collect();
    assert!(missing.is_empty(), "add {missing:?} to docs/SUMMARY.md");
}

#[test]
fn every_page_with_examples_runs_as_a_test() {
    // Some crates, such as the inspector, run their own page.
    let crates = ["", "rift-tools"].into_iter().flat_map(|folder| fs::read_dir(Path::new(ROOT).join(folder)).unwrap());
    let roots = crates.filter_map(|entry| fs::read_to_string(entry.unwrap().path().join("src/lib.rs")).ok());
    let runners = read("src/manual.rs") + &roots.collect::<String>();
    let is_run = |name: &str| runners.contains(&format!("\"{name}\"")) || runners.contains(&format!("/{name}\""));
    let pages = pages();
    let with_examples = pages.iter().filter(|(_, page)| page.has_examples);
    let missing: Vec<_> =
        with_examples.map(|(path, _)| path.trim_start_matches("docs/")).filter(|name| !is_run(name)).collect();
    assert!(pages["docs/world.md"].has_examples);
    assert!(missing.is_empty(), "add {missing:?} to src/manual.rs");
}
