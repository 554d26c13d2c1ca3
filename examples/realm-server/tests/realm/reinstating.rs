//! One zone goes back to a backup, while the others go on. The goblin is in the southeast, and the northeast keeps `ann`.

use std::fs;

use realm_server::creatures::Steered;
use realm_server::game::{Region, Stored};
use realm_server::player::Player;
use realm_server::serve::Host;
use rift::kit::Tile;

use crate::quarters::Quarters;
use crate::stage::{Playable, arena, eventually};

const KEEPER: Region = Region::Northeast;

impl Quarters {
    /// As the zone is now, with its players in it.
    fn back_up(&mut self, region: Region) -> Vec<u8> {
        let mut save = Vec::new();
        self.host(region).world().save(&mut save).unwrap();
        save
    }

    fn lose_and_reinstate(&mut self, region: Region, backup: &[u8]) {
        self.hosts[usize::from(region.number())] = None;
        fs::remove_file(self.journal(region)).unwrap();
        let mut world = arena();
        world.load(backup).unwrap();
        Host::reinstate(region, &self.journal(region), world).unwrap();
        self.start(region, arena());
        (0..10).for_each(|_| self.advance());
    }

    fn join_at(&mut self, door: Region) -> Player {
        self.door = door;
        self.join("ann")
    }

    fn log_out(&mut self, player: Player) {
        drop(player);
        eventually(|| {
            self.advance();
            self.count::<Stored>() == 1
        });
    }

    /// She must be in the world once, with her coins, and stay there.
    fn assert_ann_is_back(&mut self, door: Region) {
        let mut ann = self.join_at(door);
        (0..30).for_each(|_| self.advance());
        self.walk(&mut ann, Tile::new(6, 5));
        assert_eq!((ann.sight().bag().len(), self.count::<Steered>(), self.count::<Stored>()), (1, 1, 0));
    }
}

#[test]
fn an_old_copy_does_not_replace_a_character_that_has_played_on() {
    for logs_out in [true, false] {
        let mut quarters = Quarters::with(arena);
        let mut ann = quarters.join_at(Region::Southwest);
        quarters.walk(&mut ann, Tile::new(1, 6));
        let backup = quarters.back_up(Region::Southwest);
        quarters.walk(&mut ann, Tile::new(5, 5));
        quarters.earn_coins(&mut ann, Tile::new(5, 5));
        if logs_out {
            quarters.log_out(ann);
        }
        quarters.lose_and_reinstate(Region::Southwest, &backup);
        quarters.assert_ann_is_back(Region::Northwest);
    }
}

#[test]
fn a_lost_character_comes_back_from_the_backup_or_from_its_last_login() {
    for is_in_backup in [true, false] {
        let mut quarters = Quarters::with(arena);
        let mut backup = quarters.back_up(Region::Southeast);
        let mut ann = quarters.join_at(Region::Southeast);
        quarters.earn_coins(&mut ann, Tile::new(5, 5));
        if is_in_backup {
            backup = quarters.back_up(Region::Southeast);
        } else {
            quarters.log_out(ann);
            ann = quarters.join_at(Region::Southeast);
        }
        quarters.lose_and_reinstate(Region::Southeast, &backup);
        drop(ann);
        quarters.assert_ann_is_back(Region::Southeast);
    }
}

#[test]
fn a_keeper_that_has_forgotten_visits_or_the_whole_account_takes_the_living_character() {
    assert_eq!(KEEPER.keeper_of("ann"), KEEPER);
    for knows_account in [true, false] {
        let mut quarters = Quarters::with(arena);
        let mut backup = quarters.back_up(KEEPER);
        let ann = quarters.join_at(Region::Southeast);
        quarters.log_out(ann);
        if knows_account {
            backup = quarters.back_up(KEEPER);
        }
        let mut players = [Region::Northwest, Region::Southwest, Region::Northwest].map(|door| quarters.join_at(door));
        quarters.earn_coins(&mut players[2], Tile::new(5, 5));
        quarters.lose_and_reinstate(KEEPER, &backup);
        quarters.assert_ann_is_back(KEEPER);
    }
}

#[test]
fn an_account_whose_only_character_is_lost_gets_a_new_one() {
    let mut quarters = Quarters::with(arena);
    let backup = quarters.back_up(Region::Southeast);
    let mut ann = quarters.join_at(Region::Southeast);
    quarters.walk(&mut ann, Tile::new(5, 5));
    quarters.lose_and_reinstate(Region::Southeast, &backup);
    quarters.door = Region::Southeast;
    assert!(quarters.try_log_in("ann", "a wrong guess").is_err());
    quarters.join("ann");
    assert_eq!(quarters.count::<Steered>(), 1);
}
