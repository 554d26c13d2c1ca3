//! In each tick the hero fights if there is a monster, and else loots the room and takes its first door that opens.

use rift::prelude::*;

use crate::components::{Door, Fighter, Hero, Item};

#[rift::event]
pub struct Told(pub String);

system! {
    Fight(Hero, mut Fighter) {
        uses { monsters: view(Entity, Name, Parent, mut Fighter) }
        run { (hero, own) ->
            let mut here = monsters.iter_mut().filter(|(_, _, room, _)| room.get() == hero.room);
            let Some((monster, name, _, foe)) = here.next() else { return };
            foe.health -= own.attack;
            if foe.health <= 0 {
                commands.emit(Told(format!("The hero slays {name}.")));
                commands.entity(monster).despawn();
            } else {
                own.health -= foe.attack;
            }
        }
    }

    Loot(Hero) {
        uses { rooms: view(Parent <- [Entity, Name, Item], Parent <- [Fighter]) }
        run { (hero) ->
            let Some((items, mut monsters)) = rooms.get(hero.room) else { return };
            if monsters.next().is_some() {
                return;
            }
            for (item, name, _) in items {
                commands.emit(Told(format!("The hero takes {name}.")));
                commands.entity(item).child_of(entity.id());
            }
        }
    }

    Walk(mut Hero, mut Fighter, Children?) {
        uses { rooms: view(Parent <- [Entity, Name, Door], Parent <- [Fighter]) }
        run { (hero, own, carried) ->
            if own.health <= 0 {
                commands.emit(Told("The hero falls.".to_owned()));
                return commands.stop();
            }
            let Some((mut doors, mut monsters)) = rooms.get(hero.room) else { return commands.stop() };
            if monsters.next().is_some() {
                return;
            }
            let opens = |door: &Door| door.key.is_none_or(|key| carried.is_some_and(|items| items.contains(&key)));
            let Some((used, name, door)) = doors.find(|(_, _, door)| opens(door)) else {
                commands.emit(Told(format!("The hero rests, with {} health.", own.health)));
                return commands.stop();
            };
            commands.emit(Told(format!("The hero passes {name}.")));
            (hero.room, own.health) = (door.to, own.health - door.damage);
            // It slams shut, so that no dungeon goes on for ever.
            commands.entity(used).add(Inactive);
        }
    }
}

game_loop! {
    pub Dungeon {
        main(Fight, Loot, Walk)
    }
}
