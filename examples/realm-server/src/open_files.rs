//! Making room for many sockets.

/// What a process needs beside its connections: its streams, the journal, and the runtime's own files.
const SPARE: u64 = 64;

/// Raises the limit on open files, which is often 1,024, far enough for this many connections.
pub fn allow(connections: u32) -> Result<(), String> {
    let needed = u64::from(connections) + SPARE;
    match rlimit::increase_nofile_limit(needed) {
        Ok(allowed) if allowed >= needed => Ok(()),
        Ok(allowed) => Err(format!(
            "{connections} connections need {needed} open files, and the system allows {allowed}; \
             ask for fewer, or raise the hard limit that `ulimit -Hn` shows"
        )),
        Err(cause) => Err(format!("cannot raise the limit on open files to {needed}: {cause}")),
    }
}
