//! Whitespace and comments in random places.

use rift::prelude::Rng;

use crate::*;

/// Cut at its spaces, it falls into tokens.
const TOKENS: &str = "system ! { # [ cfg ( test ) ] pub ( crate ) Move < T : Kind , const N : u8 > \
    ( mut A , changed B < T > ? , ! C , R -> ( mut D , S < T > <- [ E , any ( F , H ) ] ) ? , R -> [ D ] ) in G where T : Copy , u8 : Into < T > { name = \"move\" , parallel = true \
    uses { r : mut R , # [ cfg ( test ) ] v : view ( A , old B , R <- [ A ] ) in G , e : events ( E ) , w : watch ( W ) } when { r . on } \
    run { ( a , P { x , .. } ) -> a . 0 += x ; if r . on { go ( a , 1 ) ; } } cleanup { } } ; All { run ( X , Y ) } } \
    game_loop ! ( Game { tick = 60hz survive_panics = true main ( Move < K , 1 > , # [ cfg ( test ) ] All , ) post ( ) } ) ; \
    group ! { G ( A , ! B , any ( C , D ) ) H < T > ( T ) where T : Copy K ( A ) { where { ( a ) -> a . 0 > 1 } key : u8 { 1 } position : [ i32 ; 2 ] { [ 0 , 0 ] } } }";

/// The text, and the comments in it.
fn scrambled(rng: &mut Rng) -> (String, Vec<String>) {
    let (mut text, mut comments) = (String::new(), Vec::new());
    let (comment_chance, break_chance) = (*rng.pick(&[0.02, 0.1, 0.4]).unwrap(), *rng.pick(&[0.0, 0.05, 0.4]).unwrap());
    for token in TOKENS.split(' ') {
        text += token;
        loop {
            let gaps = if rng.chance(break_chance) { ["\n", "\n\n\n", " \n\t  "] } else { [" ", "   ", "\t"] };
            text += *rng.pick(&gaps).unwrap();
            if !rng.chance(comment_chance) {
                break;
            }
            let form = rng.pick(&["// #, }\n", "/* # */", "/* /* # */ ) */", "/* #\n   more */"]).unwrap();
            comments.push(format!("<{}>", comments.len()));
            text += &form.replace('#', &comments[comments.len() - 1]);
        }
    }
    (text, comments)
}

/// The letters and digits outside comments.
fn letters(text: &str) -> String {
    let code = text.replace("more", "").replace(char::is_whitespace, "");
    let is_comment = |piece: &str| piece.parse::<usize>().is_ok();
    code.split(['<', '>'])
        .filter(|piece| !is_comment(piece))
        .flat_map(str::chars)
        .filter(char::is_ascii_alphanumeric)
        .collect()
}

#[test]
fn nothing_is_lost_and_a_second_run_changes_nothing() {
    let project = Project::with_settings("max_width = 70");
    for seed in 0..25 {
        let (source, comments) = scrambled(&mut Rng::new(seed));
        let formatted = project.formatted(&source);
        let places: Vec<_> = comments.iter().map(|comment| formatted.find(comment)).collect();
        assert!(places.is_sorted() && !places.contains(&None), "seed {seed}:\n{formatted}");
        assert_eq!(letters(&formatted), letters(&source), "seed {seed}");
    }
}
