//! Bytes per entity, one child process per case. Linux with glibc only.

use crate::Column;
use crate::shared::{MEMORY_N, Workload};
use std::alloc::{GlobalAlloc, Layout, System};
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

static COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);

static PEAK: AtomicIsize = AtomicIsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;
struct Counting;

fn count(bytes: isize) {
    if COUNTING.load(Relaxed) {
        PEAK.fetch_max(LIVE.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }
}

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }
    unsafe fn dealloc(&self, ptr: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(ptr, layout) }
    }
    unsafe fn realloc(&self, ptr: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(ptr, layout, size) }
    }
}

unsafe extern "C" {
    safe fn mallopt(param: i32, value: i32) -> i32;
    safe fn malloc_trim(pad: usize) -> i32;
}

/// Stops glibc returning freed memory to the kernel. Otherwise `spawn` times page faults, and how
/// many depends on what ran before it.
pub fn keep_heap_warm() {
    const M_TRIM_THRESHOLD: i32 = -1;
    const M_MMAP_THRESHOLD: i32 = -3;
    mallopt(M_TRIM_THRESHOLD, i32::MAX);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

pub fn resident_bytes() -> f64 {
    malloc_trim(0);
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|l| l.starts_with("RssAnon:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0
}

/// The most bytes that `work` has allocated at once.
pub fn peak_of(work: impl FnOnce()) -> isize {
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    COUNTING.store(true, Relaxed);
    work();
    COUNTING.store(false, Relaxed);
    PEAK.load(Relaxed)
}

pub fn child(column: &Column, index: usize) {
    let mut case = (column.cases)(Workload::Memory).swap_remove(index);
    let before = resident_bytes();
    COUNTING.store(true, Relaxed);
    case.advance(1);
    COUNTING.store(false, Relaxed);
    let resident = (resident_bytes() - before) / MEMORY_N as f64;
    let counted = LIVE.load(Relaxed) as f64 / MEMORY_N as f64;
    print!("{:016x} counted {counted:>6.1}  resident {resident:>6.1}", case.checksum());
}

pub fn report(columns: &[&Column]) {
    println!("\nmemory (bytes per entity, of which 24 are payload; flecs allocates in C, so read its resident figure)");
    let mut expected = None;
    for column in columns {
        for (index, case) in (column.cases)(Workload::Memory).iter().enumerate() {
            let args = [format!("--only={}", column.name), format!("--memory-child={index}")];
            let output = Command::new(std::env::current_exe().unwrap()).args(args).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let text = String::from_utf8(output.stdout).unwrap();
            let (checksum, figures) = text.split_once(' ').unwrap();
            assert_eq!(expected.get_or_insert_with(|| checksum.to_owned()), checksum, "{} disagrees", column.name);
            println!("  {:<9}{:<28} {figures}", column.name, case.variant);
        }
    }
}
