//! One file of a project, open in rust-analyzer.

use std::any::Any;
use std::path::Path;

use ra_ap_ide::{Analysis, AnalysisHost, FileId, FilePosition};
use ra_ap_ide_db::ChangeWithProcMacros;
use ra_ap_load_cargo::{LoadCargoConfig, ProcMacroServerChoice, load_workspace_at};
use ra_ap_project_model::{CargoConfig, RustLibSource};
use ra_ap_vfs::VfsPath;

use crate::Result;

pub struct Editor {
    host: AnalysisHost,
    pub file: FileId,
    on_disk: String,
    pub text: String,
    /// Dropping it would end the process that runs the macros.
    _macro_server: Box<dyn Any>,
}

impl Editor {
    /// Opens `src/lib.rs` of the package in this folder.
    pub fn open(folder: &Path) -> Result<Self> {
        let cargo = CargoConfig { sysroot: Some(RustLibSource::Discover), ..CargoConfig::default() };
        let loading = LoadCargoConfig {
            load_out_dirs_from_check: true,
            with_proc_macro_server: ProcMacroServerChoice::Sysroot,
            prefill_caches: false,
            num_worker_threads: 1,
            proc_macro_processes: 1,
        };
        let (database, files, macro_server) = load_workspace_at(folder, &cargo, &loading, &|_| {})?;
        let macro_server = macro_server.ok_or("the toolchain has no `rust-analyzer-proc-macro-srv`")?;
        let path = folder.join("src").join("lib.rs");
        let on_disk = std::fs::read_to_string(&path)?;
        let (file, _) =
            files.file_id(&VfsPath::new_real_path(path.display().to_string())).ok_or("it was not loaded")?;
        let host = AnalysisHost::with_database(database);
        Ok(Self { host, file, text: on_disk.clone(), on_disk, _macro_server: Box::new(macro_server) })
    }

    /// Puts `code` after what the file holds on disk, in place of any earlier code.
    pub fn append(&mut self, code: &str) {
        self.text = format!("{}\n{code}", self.on_disk);
        let mut change = ChangeWithProcMacros::default();
        change.change_file(self.file, Some(self.text.clone()));
        self.host.apply_change(change);
    }

    pub fn analysis(&self) -> Analysis {
        self.host.analysis()
    }

    /// Where the `^` of a cursor stands.
    pub fn find(&self, cursor: &str) -> Result<FilePosition> {
        let (before, after) = cursor.split_once('^').ok_or_else(|| format!("`{cursor}` has no `^`"))?;
        match self.text.match_indices(&format!("{before}{after}")).collect::<Vec<_>>()[..] {
            [(start, _)] => Ok(FilePosition { file_id: self.file, offset: (start + before.len()).try_into()? }),
            ref found => Err(format!("`{cursor}` occurs {} times", found.len()).into()),
        }
    }
}
