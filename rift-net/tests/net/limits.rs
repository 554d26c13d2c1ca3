//! Each limit, at its edge and past it.

use rift::net::{Client, Input, Limits, NetError, ToAll, replicate};

use crate::realm::*;

replicate! { Talk { public(Health) inputs(Chat) events(Chat) } }

fn limits(set: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    set(&mut limits);
    limits
}

/// The message has two bytes more than the text, and the text's length.
fn say(host: &mut Host<Talk>, player: &mut Player<Talk>, len: usize) -> Result<(), NetError> {
    player.client.send(Chat("a".repeat(len)));
    host.server.receive(&mut host.world, player.id, &player.client.take().unwrap())
}

#[test]
fn the_defaults_are_those_of_the_manual() {
    let Limits { input_bytes, inputs_per_update, waiting_event_bytes, update_bytes, mirrored_entities, .. } =
        Limits::default();
    let defaults = [input_bytes, inputs_per_update, waiting_event_bytes, update_bytes, mirrored_entities];
    assert_eq!(defaults, [4096, 128, 256 * 1024, 64 * 1024 * 1024, 4_194_304]);
}

#[test]
fn an_input_that_is_too_large_is_refused_but_a_longer_greeting_is_not() {
    let mut host = Host::<Talk>::with_limits(limits(|limits| limits.input_bytes = 10));
    let mut player = host.join();
    assert_eq!(host.server.largest_message(), 10 + Client::<Talk>::new().take().unwrap().len());
    say(&mut host, &mut player, 7).unwrap();
    let error = say(&mut host, &mut player, 8).unwrap_err();
    assert_eq!(error.to_string(), "a message has 11 bytes, and the limit is 10; send less, or raise it in `Limits`");
    assert_eq!(heard::<Input<Chat>>(&mut host.world).len(), 1);
}

#[test]
fn a_client_that_sends_too_often_is_refused_alone_and_until_the_next_update() {
    let mut host = Host::<Talk>::with_limits(limits(|limits| limits.inputs_per_update = 3));
    let (mut flooder, mut other) = (host.join(), host.join());
    for _ in 0..2 {
        (0..3).for_each(|_| say(&mut host, &mut flooder, 1).unwrap());
        assert!(matches!(say(&mut host, &mut flooder, 1), Err(NetError::TooFrequent { limit: 3, .. })));
        say(&mut host, &mut other, 1).unwrap();
        assert_eq!(heard::<Input<Chat>>(&mut host.world).len(), 4);
        host.update();
    }
}

#[test]
fn a_malformed_message_counts_towards_the_rate() {
    let mut host = Host::<Talk>::with_limits(limits(|limits| limits.inputs_per_update = 1));
    let mut player = host.join();
    assert!(matches!(host.server.receive(&mut host.world, player.id, &[]), Err(NetError::Malformed { .. })));
    assert!(matches!(say(&mut host, &mut player, 1), Err(NetError::TooFrequent { .. })));
}

#[test]
fn a_slow_client_misses_the_oldest_events_and_is_told_how_many() {
    // Each event takes 5 bytes: its type, its length and three digits.
    let mut host = Host::<Talk>::with_limits(limits(|limits| limits.waiting_event_bytes = 15));
    let (mut slow, mut prompt) = (host.join(), host.join());
    let all: Vec<_> = (100..200).map(|number| Chat(number.to_string())).collect();
    for burst in all.chunks(10) {
        burst.iter().for_each(|chat| host.world.emit(ToAll(chat.clone())));
        host.sync(&mut prompt);
    }
    host.deliver(&mut slow);
    assert_eq!((&slow.events::<Chat>()[..], slow.client.missed_events()), (&all[87..], 87));
    assert_eq!((prompt.events::<Chat>(), prompt.client.missed_events()), (all, 0));
}

/// How many entities a client with these limits has after an update with this many.
fn shown(entities: i32, limits: Limits) -> Result<usize, NetError> {
    let mut host = Host::<Talk>::with_limits(Limits::default());
    let mut player = Player { client: Client::<Talk>::with_limits(limits), ..host.join() };
    host.deliver(&mut player);
    host.world.spawn_batch((0..entities).map(Health));
    host.update();
    let outcome = player.client.receive(&mut player.mirror, &host.server.take(player.id).unwrap());
    outcome.map(|()| player.mirror.len()).inspect_err(|_| assert!(player.mirror.is_empty()))
}

#[test]
fn a_client_refuses_too_many_entities_and_too_large_an_update() {
    let few = limits(|limits| limits.mirrored_entities = 5);
    assert_eq!(shown(5, few), Ok(5));
    assert!(matches!(shown(6, few), Err(NetError::TooManyEntities { limit: 5, .. })));

    // Its tag, its tick and two sections take 6 bytes, and each entity 5.
    let short = limits(|limits| limits.update_bytes = 106);
    assert_eq!(shown(20, short), Ok(20));
    assert!(matches!(shown(21, short), Err(NetError::TooLarge { len: 111, limit: 106, .. })));
}
