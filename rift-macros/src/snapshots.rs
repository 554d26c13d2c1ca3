//! What the macros expand to, as a reader of `cargo expand` meets it.

use proc_macro2::TokenStream;
use quote::quote;

fn pretty(tokens: TokenStream) -> String {
    let text = prettyplease::unparse(&syn::parse2(tokens).expect("an expansion is valid Rust"));
    assert!(!text.contains("dyn ") && !text.contains("unsafe") && !text.contains("compile_error"), "{text}");
    assert!(!text.contains("allow("), "an `allow` fails in a crate that forbids the lint:\n{text}");
    text
}

#[test]
fn system_with_two_passes() {
    insta::assert_snapshot!(pretty(crate::system::expand(quote! {
        [rift]
        /// Applies a tick of poison, and lets it wear off.
        pub PoisonSystem(Poisonable, mut Poisoned, mut Health) {
            name = "poison"
            run { (_, poisoned, health) ->
                health.current -= poisoned.damage;
                poisoned.remaining_cycles -= 1;
            }
            cleanup { (_, poisoned) ->
                if poisoned.remaining_cycles == 0 { entity.remove::<Poisoned>(); }
            }
        }
    })));
}

#[test]
fn parallel_system_with_uses() {
    insta::assert_snapshot!(pretty(crate::system::expand(quote! {
        [rift]
        Flock<T: Kind>(T, mut Velocity) in Swimming {
            parallel = true
            when { rules.flocking }
            uses { rules: Rules, flock: view(old Velocity) }
            run { (_, velocity) -> velocity.steer(flock.iter(), rng); }
        }
    })));
}

#[test]
fn game_loop() {
    insta::assert_snapshot!(pretty(crate::game_loop::expand(quote! {
        [rift]
        pub Game {
            render(Animate)
            main(HealingSystem, PoisonSystem)
            tick = 600ms
        }
    })));
}

#[test]
fn keyed_group() {
    insta::assert_snapshot!(pretty(crate::group::expand(quote! {
        [rift]
        pub ByTile(Position, !Dead) {
            where { (position) -> position.is_on_map() }
            key: Tile { (position) -> position.tile }
        }
    })));
}

#[test]
fn serializable_component() {
    let input = quote! {
        #[component(serializable, version = 2, migrate = from_v1, on_attach = gust)]
        struct Wind {
            #[property(range = 0.0..=2.0, hint = "slider")]
            strength: f32,
        }
    };
    insta::assert_snapshot!(pretty(crate::derive::expand(crate::derive::Role::Component, input)));
}

#[test]
fn one_line_component() {
    let item = quote! {
        #[derive(Copy, Clone)]
        struct Tile(i32, i32);
    };
    insta::assert_snapshot!(pretty(crate::shorthand::expand("component", quote!(version = 2), item)));
}
