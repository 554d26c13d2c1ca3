//! In each tick the hero fights if there is a monster, and else loots the room and takes its first door that opens.

use rift::prelude::*;

use crate::components::{Door, Fighter, Hero, Item};

#[derive(Event, Clone)]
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
        uses { items: view(Entity, Name, Parent, Item), monsters: view(Parent, Fighter) }
        run { (hero) ->
            if monsters.iter().any(|(room, _)| room.get() == hero.room) {
                return;
            }
            for (item, name, _, _) in items.iter().filter(|(_, _, room, _)| room.get() == hero.room) {
                commands.emit(Told(format!("The hero takes {name}.")));
                commands.entity(item).child_of(entity.id());
            }
        }
    }

    Walk(mut Hero, mut Fighter, Children?) {
        uses { doors: view(Entity, Name, Parent, Door), monsters: view(Parent, Fighter) }
        run { (hero, own, carried) ->
            if own.health <= 0 {
                commands.emit(Told("The hero falls.".to_owned()));
                return commands.stop();
            }
            if monsters.iter().any(|(room, _)| room.get() == hero.room) {
                return;
            }
            let opens = |door: &Door| door.key.is_none_or(|key| carried.is_some_and(|items| items.contains(&key)));
            let mut exits = doors.iter().filter(|(_, _, room, door)| room.get() == hero.room && opens(door));
            let Some((used, name, _, door)) = exits.next() else {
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
