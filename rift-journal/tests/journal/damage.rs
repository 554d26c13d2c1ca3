//! Files that are cut short or have a byte changed give the last tick, or an error, or an older state that says so.

use crate::*;

const TICKS: u64 = 24;

/// The files as a kill leaves them, and as a drop does. Each has several saves, and ticks after the last.
fn journals() -> [Place; 2] {
    let place = Place::new();
    drop(played(&place, Options::new().save_every(7), TICKS - 8));
    let (mut journal, mut world, _) = recover(&place.path, Options::new()).unwrap();
    play(&mut journal, &mut world, 8);
    [place.copy(), place]
}

#[derive(Debug, Default)]
struct Outcomes {
    whole: u32,
    older: u32,
    refused: u32,
}

impl Outcomes {
    fn add(&mut self, place: &Place, undisturbed: &mut Undisturbed, what: &str) {
        let mut world = World::new();
        let Ok(mut journal) = Journal::open(&place.path) else { return self.refused += 1 };
        let Err(error) = journal.recover::<Town>(&mut world) else {
            assert!(world.time().tick == TICKS && undisturbed.agrees_with(&world), "{what}");
            return self.whole += 1;
        };
        assert!(matches!(error, JournalError::Damaged { .. } | JournalError::Storage { .. }), "{what}: {error}");
        assert!(world.is_empty(), "{what}");
        let Ok(salvaged) = journal.salvage::<Town>(&mut world) else {
            assert!(world.is_empty(), "{what}");
            return self.refused += 1;
        };
        assert!(salvaged.set_aside.unwrap().exists() && undisturbed.agrees_with(&world), "{what}");
        play(&mut journal, &mut world, 1);
        drop(journal);
        assert_recovers_as(place, &world);
        self.older += 1;
    }
}

/// Damages each file of each journal in turn, at the offsets that `offsets` gives for its bytes.
fn try_all(offsets: impl Fn(&[u8]) -> Vec<usize>, damage: impl Fn(&mut Vec<u8>, usize)) -> Outcomes {
    let (mut outcomes, mut undisturbed) = (Outcomes::default(), Undisturbed::new(emit_inputs));
    for original in journals() {
        for suffix in ["", "-wal", "-head"] {
            let Ok(bytes) = fs::read(original.file(suffix)) else { continue };
            for offset in offsets(&bytes) {
                let (place, mut bytes) = (original.copy(), bytes.clone());
                damage(&mut bytes, offset);
                fs::write(place.file(suffix), bytes).unwrap();
                outcomes.add(&place, &mut undisturbed, &format!("byte {offset} of {suffix:?}"));
            }
        }
    }
    outcomes
}

#[test]
fn a_journal_cut_short_never_gives_a_wrong_state() {
    let offsets = |bytes: &[u8]| {
        let pages = (0..bytes.len()).step_by(4096).flat_map(|start| [start + 700, start + 4096]);
        [1, 20, 99, bytes.len() - 1].into_iter().chain(pages).filter(|&len| len < bytes.len()).collect()
    };
    let outcomes = try_all(offsets, Vec::truncate);
    assert!(outcomes.older > 0 && outcomes.refused > 0, "{outcomes:?}");
}

#[test]
fn an_empty_file_is_new_unless_the_files_beside_it_know_better() {
    let [killed, dropped] = journals();
    [&killed, &dropped].into_iter().for_each(|place| fs::write(&place.path, "").unwrap());
    assert!(matches!(Journal::open(&killed.path), Err(JournalError::Damaged { .. })));
    assert!(recover(&dropped.path, Options::new()).unwrap().2.is_new);
}

#[test]
fn a_changed_byte_never_gives_a_wrong_state() {
    // Most of a page is empty, so the bytes are picked among those in use.
    let offsets = |bytes: &[u8]| {
        let (mut rng, used): (_, Vec<_>) = (Rng::new(1), (0..bytes.len()).filter(|&at| bytes[at] != 0).collect());
        (0..used.len().min(150)).map(|_| *rng.pick(&used).unwrap()).collect()
    };
    let outcomes = try_all(offsets, |bytes, offset| bytes[offset] ^= 1 << (offset % 8));
    assert!(outcomes.whole > 0 && outcomes.older > 0 && outcomes.refused > 0, "{outcomes:?}");
}

#[test]
fn a_database_that_was_copied_without_its_log_says_so() {
    for lost in [&["-wal"][..], &["-wal", "-head", "-shm"]] {
        let [killed, _] = journals();
        lost.iter().for_each(|suffix| fs::remove_file(killed.file(suffix)).unwrap());
        let error = recover(&killed.path, Options::new()).map(drop).unwrap_err();
        assert!(matches!(error, JournalError::Damaged { .. }), "{error}");
    }
}
