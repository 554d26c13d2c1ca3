//! What an edit must not change on the way: a number's digits, and a file's owner.

use std::fs;

use crate::*;

fn create(props: &str) -> (Run, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.toml"), "scene.name = ''\n").unwrap();
    let run = rift(folder.path(), &["entity", "create", "--scene", "a.toml", "--name", "a", "--props", props]);
    (run, fs::read_to_string(folder.path().join("a.toml")).unwrap())
}

#[test]
fn a_number_in_props_is_written_as_it_was_given_or_refused() {
    let steps = (1..500u32).map(|step| f64::from(step).sqrt() * 10f64.powi(step as i32 % 40 - 20));
    let list = format!("{:?}", steps.chain([122.41670196899999, 1e23]).collect::<Vec<_>>());
    let (run, text) = create(&format!(r#"{{"x":{{"u":{list}}}}}"#));
    assert!(run.code == 0 && text.contains(&list), "{text}");

    for digits in ["9223372036854775808", "123456789012345678901234", "-9223372036854775809"] {
        let (run, text) = create(&format!(r#"{{"x":{{"u":{digits}}}}}"#));
        assert!(run.code == 1 && run.err.contains("integer") && !text.contains("entities"), "{}", run.err);
    }
}

#[test]
fn each_command_that_reads_schemas_warns_of_a_file_that_it_skips() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("schemas")).unwrap();
    fs::write(folder.path().join("schemas/x.toml"), "[component.x]").unwrap();
    fs::write(folder.path().join("a.toml"), "scene.name = ''").unwrap();
    for args in [&["validate", "a.toml"][..], &["query", "entities", "--scene", "a.toml"], &["schema", "x"]] {
        let run = rift(folder.path(), args);
        assert_eq!((run.out + &run.err).matches("x.toml is not read").count(), 1, "{args:?}");
    }
}

/// Only root can set the scene for this test, so for anyone else it checks only that their own files stay theirs.
#[cfg(unix)]
#[test]
fn a_file_keeps_its_owner_whoever_edits_it() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;

    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    let scene = ("a.toml", "[entities.a]\n[entities.b]\nnote = 'a long line that goes'\n", "id = 1");
    let edits = [(scene, &["entity", "delete", "b", "--scene"][..]), (("a.rs", "group!{A(B)}", "A(B) }"), &["fmt"])];
    for ((name, text, expected), args) in edits {
        for editor in [None, Some(54_322)] {
            let path = folder.path().join(name);
            fs::write(&path, text).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o666)).unwrap();
            let is_root = chown(&path, Some(54_321), Some(54_321)).is_ok();
            let identity = || path.metadata().map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
            let (before, mut command) = (identity(), command(folder.path(), &[args, &[name]].concat()));
            // Another user may be unable to run rustfmt, or even the command, where they are installed.
            editor.filter(|_| is_root && name == "a.toml").into_iter().for_each(|id| _ = command.uid(id).gid(id));
            let output = match command.output() {
                Err(error) if editor.is_some() && error.kind() == std::io::ErrorKind::PermissionDenied => continue,
                output => output.unwrap(),
            };
            Run::of(output).ok();
            let after = fs::read_to_string(&path).unwrap();
            assert!(after.contains(expected) && !after.contains("goes"), "{after}");
            assert_eq!(identity(), before);
        }
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}
