//! Random programs of relating, despawning, timers, saves and restores, beside a model made of plain lists.

use std::collections::BTreeMap;

use rift::ReadableRelation;
use rift::prelude::*;

use crate::support::*;
use crate::types::*;

/// What the systems have worked out for an entity.
#[rift::component]
#[derive(Default, Copy)]
struct Totals {
    of_likes: i32,
    of_bag: i32,
    last_item: Option<Entity>,
}

/// Depends on the order of its terms.
fn mix(total: i32, term: i32) -> i32 {
    (total * 3 + term) % 10_007
}

fn makes_item(number: i32, tick: u64) -> bool {
    number > 0 && (number as u64 + tick).is_multiple_of(13)
}

system! {
    Strike(A, Targets -> (mut B)) {
        run { (a, b) -> b.0 = mix(b.0, a.0); }
    }
    Warm(Likes <- [mut Likes]) {
        run { (pairs) -> pairs.for_each(|likes| likes.0 += 1); }
    }
    AddUp(A, mut Totals, Likes -> [Likes, !Stunned], InBagOf <- [B]) {
        parallel = true
        run { (a, totals, liked, items) ->
            totals.of_likes = liked.map(|likes| likes.0).fold(0, mix);
            totals.of_bag = items.map(|b| b.0).fold(0, mix);
            totals.last_item = makes_item(a.0, time.tick).then(|| {
                let item = commands.spawn((A(0), B(0), Totals::default())).id();
                commands.entity(item).relate(InBagOf, entity.id());
                commands.entity(item).after(3).despawn();
                item
            });
        }
    }
}

game_loop! { Game { main(Strike, Warm, AddUp) } }

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Targets,
    Likes,
    AlliedWith,
    WedTo,
    InBagOf,
}

impl Kind {
    fn is_symmetric(self) -> bool {
        matches!(self, Self::AlliedWith | Self::WedTo)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Despawn,
    Stun,
    Wake,
}

#[derive(Clone, Copy, Default, Debug, PartialEq)]
struct Thing {
    a: i32,
    b: i32,
    totals: Totals,
    is_stunned: bool,
}

#[derive(Clone, Default)]
struct Model {
    tick: u64,
    things: BTreeMap<Entity, Thing>,
    /// In the order related.
    pairs: Vec<(Kind, Entity, Entity, i32)>,
    /// In the order set, each with the tick that it begins.
    timers: Vec<(u64, Entity, Action)>,
}

impl Model {
    fn place_of(&self, kind: Kind, a: Entity, b: Entity) -> Option<usize> {
        let is_it = |source, target| (source, target) == (a, b) || kind.is_symmetric() && (source, target) == (b, a);
        self.pairs.iter().position(|&(own, source, target, _)| own == kind && is_it(source, target))
    }

    fn relate(&mut self, kind: Kind, a: Entity, b: Entity, data: i32) {
        if let Some(place) = self.place_of(kind, a, b) {
            self.pairs[place].3 = data;
            return;
        }
        self.pairs.retain(|&(own, source, target, _)| match kind {
            _ if own != kind => true,
            Kind::Targets | Kind::InBagOf => source != a,
            Kind::WedTo => ![a, b].contains(&source) && ![a, b].contains(&target),
            Kind::Likes | Kind::AlliedWith => true,
        });
        self.pairs.push((kind, a, b, data));
    }

    /// The other ends of an entity's pairs, with their data.
    fn reached(&self, kind: Kind, from: Entity, is_backward: bool) -> Vec<(Entity, i32)> {
        let pairs = self.pairs.iter().filter(|pair| pair.0 == kind);
        let ends = pairs.filter_map(|&(_, source, target, data)| match (source == from, target == from) {
            (true, _) if !is_backward || kind.is_symmetric() => Some((target, data)),
            (_, true) if is_backward || kind.is_symmetric() => Some((source, data)),
            _ => None,
        });
        ends.collect()
    }

    fn set_timer(&mut self, due: u64, entity: Entity, action: Action) {
        self.timers.retain(|timer| action == Action::Stun || (timer.1, timer.2) != (entity, action));
        self.timers.push((due, entity, action));
    }

    fn apply(&mut self, entity: Entity, action: Action) {
        let Some(thing) = self.things.get_mut(&entity) else { return };
        match action {
            Action::Stun => thing.is_stunned = true,
            Action::Wake if std::mem::take(&mut thing.is_stunned) => {
                self.timers.retain(|timer| (timer.1, timer.2) != (entity, action))
            }
            Action::Wake => {}
            Action::Despawn => {
                let items = self.reached(Kind::InBagOf, entity, true);
                self.things.remove(&entity);
                self.pairs.retain(|pair| pair.1 != entity && pair.2 != entity);
                self.timers.retain(|timer| timer.1 != entity);
                items.into_iter().for_each(|(item, _)| self.apply(item, Action::Despawn));
            }
        }
    }

    /// It takes the handles of new entities from the world, which has had this tick.
    fn tick(&mut self, world: &World) {
        while let Some(place) = self.timers.iter().position(|timer| timer.0 == self.tick) {
            let (_, entity, action) = self.timers.remove(place);
            self.apply(entity, action);
        }
        let entities: Vec<Entity> = self.things.keys().copied().collect();
        for &entity in &entities {
            for (target, _) in self.reached(Kind::Targets, entity, false) {
                self.things.get_mut(&target).unwrap().b = mix(self.things[&target].b, self.things[&entity].a);
            }
        }
        self.pairs.iter_mut().filter(|pair| pair.0 == Kind::Likes).for_each(|pair| pair.3 += 1);
        for &entity in &entities {
            let liked = self
                .reached(Kind::Likes, entity, false)
                .into_iter()
                .filter(|(other, _)| !self.things[other].is_stunned);
            let of_likes = liked.map(|(_, data)| data).fold(0, mix);
            let of_bag =
                self.reached(Kind::InBagOf, entity, true).iter().map(|(item, _)| self.things[item].b).fold(0, mix);
            let last_item = makes_item(self.things[&entity].a, self.tick)
                .then(|| world.get::<Totals>(entity).unwrap().last_item.unwrap());
            self.things.get_mut(&entity).unwrap().totals = Totals { of_likes, of_bag, last_item };
        }
        for entity in entities {
            if let Some(item) = self.things[&entity].totals.last_item {
                assert!(self.things.insert(item, Thing::default()).is_none());
                self.relate(Kind::InBagOf, item, entity, 0);
                self.set_timer(self.tick + 3, item, Action::Despawn);
            }
        }
        self.tick += 1;
    }

    fn check_relation<R: ReadableRelation>(&self, world: &World, kind: Kind, data_of: fn(&R) -> i32) {
        for &entity in self.things.keys() {
            let with_data = |a, b| data_of(world.relation(a, b).unwrap());
            let targets: Vec<_> =
                world.targets::<R>(entity).map(|target| (target, with_data(entity, target))).collect();
            let sources: Vec<_> =
                world.sources::<R>(entity).map(|source| (source, with_data(source, entity))).collect();
            assert_eq!([targets, sources], [false, true].map(|is_backward| self.reached(kind, entity, is_backward)));
        }
    }

    fn check(&self, world: &World) {
        let things = world.query::<(Entity, &A, &B, &Totals, Option<&Stunned>)>();
        let things = things.map(|(entity, a, b, &totals, stunned)| {
            (entity, Thing { a: a.0, b: b.0, totals, is_stunned: stunned.is_some() })
        });
        assert_eq!(things.collect::<BTreeMap<_, _>>(), self.things);
        self.check_relation::<Targets>(world, Kind::Targets, |_| 0);
        self.check_relation::<Likes>(world, Kind::Likes, |likes| likes.0);
        self.check_relation::<AlliedWith>(world, Kind::AlliedWith, |allied| allied.0);
        self.check_relation::<WedTo>(world, Kind::WedTo, |_| 0);
        self.check_relation::<InBagOf>(world, Kind::InBagOf, |_| 0);
        for &entity in self.things.keys() {
            let waking = self.timers.iter().find(|timer| (timer.1, timer.2) == (entity, Action::Wake));
            assert_eq!(world.ticks_left::<Stunned>(entity), waking.map(|timer| timer.0 - self.tick + 1));
        }
    }
}

fn change(world: &mut World, model: &mut Model, rng: &mut Rng) {
    let entities: Vec<Entity> = model.things.keys().copied().collect();
    if entities.len() < 8 || entities.len() < 40 && rng.chance(0.3) {
        let a = rng.range(1..100);
        model.things.insert(world.spawn((A(a), B(0), Totals::default())), Thing { a, ..Thing::default() });
        return;
    }
    // A few entities get most pairs, so that long lists are covered too.
    let mut pick = || {
        let among = if rng.chance(0.4) { 1 } else { entities.len() };
        entities[rng.range(0..among)]
    };
    let (a, b, data) = (pick(), pick(), rng.range(0..100));
    let kind = *rng
        .pick(&[
            Kind::Targets,
            Kind::Likes,
            Kind::Likes,
            Kind::Likes,
            Kind::AlliedWith,
            Kind::AlliedWith,
            Kind::WedTo,
            Kind::InBagOf,
        ])
        .unwrap();
    let (action, delay) = (
        *rng.pick(&[
            Action::Despawn,
            Action::Stun,
            Action::Stun,
            Action::Stun,
            Action::Wake,
            Action::Wake,
            Action::Wake,
        ])
        .unwrap(),
        rng.range(1..6u64),
    );
    match rng.range(0..20) {
        0..12 => {
            model.relate(kind, a, b, if matches!(kind, Kind::Likes | Kind::AlliedWith) { data } else { 0 });
            match kind {
                Kind::Targets => world.relate(a, Targets, b).unwrap(),
                Kind::Likes => world.relate(a, Likes(data), b).unwrap(),
                Kind::AlliedWith => command(world, move |commands| commands.entity(a).relate(AlliedWith(data), b)),
                Kind::WedTo => world.relate(a, WedTo, b).unwrap(),
                Kind::InBagOf => command(world, move |commands| commands.entity(a).relate(InBagOf, b)),
            }
        }
        12..17 => {
            let b = rng.pick(&model.reached(kind, a, false)).map_or(b, |pair| pair.0);
            let was_related = match kind {
                Kind::Targets => world.unrelate::<Targets>(a, b).is_some(),
                Kind::Likes => world.unrelate::<Likes>(a, b).is_some(),
                Kind::AlliedWith => world.unrelate::<AlliedWith>(a, b).is_some(),
                Kind::WedTo => world.unrelate::<WedTo>(a, b).is_some(),
                Kind::InBagOf => world.unrelate::<InBagOf>(a, b).is_some(),
            };
            assert_eq!(model.place_of(kind, a, b).map(|place| model.pairs.remove(place)).is_some(), was_related);
        }
        _ if action == Action::Despawn && a == entities[0] && rng.chance(0.9) => {}
        17 => {
            model.apply(a, action);
            match action {
                Action::Despawn => world.despawn(a).unwrap(),
                Action::Stun => world.add(a, Stunned).unwrap(),
                Action::Wake => _ = world.remove::<Stunned>(a),
            }
        }
        _ => {
            model.set_timer(model.tick + delay - 1, a, action);
            command(world, move |commands| match action {
                Action::Despawn => commands.entity(a).after(delay).despawn(),
                Action::Stun => commands.entity(a).after(delay).add(Stunned),
                Action::Wake => commands.entity(a).after(delay).remove::<Stunned>(),
            });
        }
    }
}

/// Returns the checksum after each round.
fn play(seed: u64) -> Vec<u64> {
    let (mut world, mut model, mut rng) = (World::new(), Model::default(), Rng::new(seed));
    let mut kept = (world.snapshot().unwrap(), model.clone());
    let round = |_| {
        (0..rng.range(0..25)).for_each(|_| change(&mut world, &mut model, &mut rng));
        match rng.range(0..12) {
            0 | 1 => kept = (world.snapshot().unwrap(), model.clone()),
            2 => {
                world.restore(&kept.0).unwrap();
                model = kept.1.clone();
            }
            3 => world = reloaded(&world),
            4 => world.load(&*saved(&world)).unwrap(),
            _ => {
                Game::tick(&mut world).unwrap();
                model.tick(&world);
            }
        }
        model.check(&world);
        world.checksum().unwrap()
    };
    (0..80).map(round).collect()
}

#[test]
fn random_programs_agree_with_the_model_on_any_number_of_threads() {
    for seed in 0..6 {
        let [one, two, seven] = [1, 2, 7].map(|threads| on_threads(threads, || play(seed)));
        assert_eq!([&two, &seven], [&one; 2], "seed {seed}");
    }
}
