//! Two ends with different protocols refuse each other.

use rift::net::{Client, NetError, Protocol, Server, refusal, replicate};
use rift::prelude::*;

use crate::realm::*;

replicate! { Base { public(Tile, Health, Targets) inputs(Walk) } }

/// What a server of `Base` says to a client of `P`. The client must say the same, the other way round.
#[track_caller]
fn difference<P: Protocol>() -> Option<[String; 2]> {
    let (mut world, mut server, mut client) = (World::new(), Server::<Base>::new(), Client::<P>::new());
    let id = server.connect(&mut world);
    let at_server = server.receive(&mut world, id, &client.take().unwrap());
    match (at_server, client.receive(&mut World::new(), &server.take(id).unwrap())) {
        (Ok(()), Ok(())) => None,
        (
            Err(NetError::DifferentProtocol { here, there, .. }),
            Err(NetError::DifferentProtocol { there: ours, .. }),
        ) => {
            assert!(ours.starts_with(&here), "{ours}");
            assert!(matches!(server.receive(&mut world, id, &[1, 0, 0, 0]), Err(NetError::Malformed { .. })));
            Some([here, there])
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_first_type_that_differs_is_named() {
    replicate! {
        Swapped { public(Tile, Gold, Road) inputs(Attack) }
        Private { public(Tile, Targets) owner(Health) inputs(Walk) }
        Shorter { public(Tile, Health, Targets) }
        Longer { public(Tile, Health, Targets) inputs(Walk) events(Chat) }
    }
    assert_eq!(difference::<Swapped>().unwrap(), ["the public component `health`", "the public component `gold`"]);
    assert_eq!(difference::<Private>().unwrap(), ["the public component `health`", "the owner component `health`"]);
    assert_eq!(difference::<Shorter>().unwrap(), ["the input `walk`", "no further type"]);
    assert_eq!(difference::<Longer>().unwrap(), ["no further type", "the event `chat`"]);
}

#[test]
fn a_type_of_the_same_name_differs_by_its_fields_its_version_or_its_options() {
    // They are not marked `serializable`, so that the other tests' saves find one type of each name.
    mod wider {
        #[derive(rift::Component, serde::Serialize, serde::Deserialize)]
        pub struct Health(i64);

        #[derive(rift::Relation, serde::Serialize, serde::Deserialize)]
        pub struct Targets;
    }
    #[rift::event(name = "walk", version = 2)]
    struct NewWalk {
        x: i32,
        y: i32,
    }
    replicate! {
        Fields { public(Tile, wider::Health, Targets) inputs(Walk) }
        Options { public(Tile, Health, wider::Targets) inputs(Walk) }
        Version { public(Tile, Health, Targets) inputs(NewWalk) }
    }
    assert_eq!(difference::<Fields>().unwrap()[1], "the public component `health` with other fields or options");
    assert_eq!(difference::<Options>().unwrap()[1], "the public relation `targets` with other fields or options");
    assert_eq!(difference::<Version>().unwrap(), ["the input `walk`", "the input `walk` at version 2"]);
}

#[test]
fn the_name_of_a_protocol_the_order_of_its_parts_and_its_interest_do_not_count() {
    replicate! { Same { interest(Around, 3) inputs(Walk) public(Tile, Health, #[cfg(any())] Gold, Targets) } }
    assert_eq!(difference::<Same>(), None);
}

#[test]
fn another_version_of_the_wire_format_is_refused() {
    let (mut world, mut server) = (World::new(), Server::<Base>::new());
    let id = server.connect(&mut world);
    let error = server.receive(&mut world, id, b"\0RIFT\x02").unwrap_err();
    assert!(matches!(error, NetError::WireVersion { here: 1, there: 2, .. }));
}

#[test]
fn a_refusal_carries_no_control_code() {
    let message = [&[4, 5][..], b"\x1b[2Jx"].concat();
    for message in [message, refusal("\x1b[2Jx")] {
        let error = Client::<Base>::new().receive(&mut World::new(), &message).unwrap_err();
        assert_eq!(error.to_string(), "the server has refused this client: \u{fffd}[2Jx");
    }
}
