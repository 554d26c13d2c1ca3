use crate::*;

#[test]
fn check_prints_a_diff_and_writes_nothing() {
    let project = Project::new();
    project.write("a.rs", BEFORE);
    let run = project.fmt(&["--check", "a.rs"]);
    assert_eq!((run.code, project.read("a.rs").as_str()), (1, BEFORE));
    let change = "-A(B){run{(b)->b.0+=1;}}\n+    A(B) { run { (b) -> b.0 += 1; } }\n";
    assert_eq!(run.out, format!("--- a.rs\n+++ a.rs\n@@ -1,3 +1,3 @@\n system! {{\n{change} }}\n"));
}

#[test]
fn a_folder_is_searched_but_for_target_and_hidden_folders() {
    let project = Project::new();
    let files = ["a.rs", "src/deep/b.rs", "src/notes.txt", "target/c.rs", "src/.cache/d.rs"];
    files.iter().for_each(|file| project.write(file, BEFORE));
    assert_eq!(project.fmt(&["."]).out.lines().count(), 2);
    assert_eq!(files.map(|file| project.read(file)), [AFTER, AFTER, BEFORE, BEFORE, BEFORE]);
    assert_eq!(project.fmt(&["src/notes.txt", "target", "src/.cache"]).code, 0);
    assert_eq!(files.map(|file| project.read(file)), [AFTER; 5]);
}

#[test]
fn a_closed_pipe_stops_nothing() {
    let project = Project::new();
    ["a.rs", "b.rs"].iter().for_each(|file| project.write(file, BEFORE));
    for (args, code) in [(&["--check", "."][..], 1), (&["."], 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = run(project.command(args).stdout(writer));
        assert_eq!((run.code, run.err.as_str()), (code, ""));
    }
    assert_eq!(project.read("b.rs"), AFTER);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use crate::*;

    #[test]
    fn a_file_is_replaced_whole_through_its_link_with_its_permissions() {
        let project = Project::new();
        project.write("real/a.rs", BEFORE);
        fs::set_permissions(project.path("real/a.rs"), fs::Permissions::from_mode(0o754)).unwrap();
        symlink("real/a.rs", project.path("link.rs")).unwrap();
        let opened_before = fs::File::open(project.path("real/a.rs")).unwrap();
        assert_eq!(project.fmt(&["link.rs"]).code, 0);

        let written = project.path("real/a.rs").metadata().unwrap();
        assert_eq!((project.read("real/a.rs").as_str(), written.mode() & 0o777), (AFTER, 0o754));
        assert_eq!(std::io::read_to_string(opened_before).unwrap(), BEFORE);
        assert!(project.path("link.rs").is_symlink() && fs::read_dir(project.path("real")).unwrap().count() == 1);

        assert_eq!(project.fmt(&["link.rs"]).out, "");
        assert_eq!(project.path("real/a.rs").metadata().unwrap().ino(), written.ino());
    }

    /// Formats `a.rs` with a rustfmt that first runs `command`.
    fn with_wrapper(project: &Project, command: &str) -> Run {
        project.write("script", format!("#!/bin/sh\n{command}\nexec rustfmt \"$@\"\n"));
        // Another process makes the copy, as a file that some thread here has open for writing cannot be run.
        assert_eq!(run(Command::new("install").current_dir(&project.0).args(["script", "wrapper"])).code, 0);
        run(project.command(&["a.rs"]).env("RUSTFMT", "./wrapper"))
    }

    #[test]
    fn all_bodies_of_a_file_share_a_run_of_rustfmt() {
        let project = Project::new();
        project.write("a.rs", BEFORE.repeat(50));
        for runs in ["--print-config\n--color\n--color\n", "--print-config\n--color\n"] {
            project.write("log", "");
            assert_eq!(with_wrapper(&project, "echo $1 >> log").code, 0);
            assert_eq!(project.read("log"), runs);
        }
    }

    #[test]
    fn an_edit_made_meanwhile_is_not_overwritten() {
        let project = Project::new();
        project.write("a.rs", BEFORE);
        assert!(with_wrapper(&project, "echo '// new' > a.rs").err.contains("edited while"));
        assert_eq!(project.read("a.rs"), "// new\n");
    }
}
