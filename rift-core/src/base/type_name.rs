use super::ToList;

/// A type's name as its user wrote it: with generic arguments, and without module paths.
pub fn short_name<T: ?Sized>() -> String {
    without_paths(std::any::type_name::<T>())
}

/// The same from the full name that `type_name` gives.
pub fn without_paths(full: &str) -> String {
    let (mut short, mut rest) = (String::new(), full);
    while let Some((piece, after)) = rest.split_once("::") {
        short.push_str(piece);
        short.truncate(last_segment_start(&short));
        rest = after;
    }
    short + rest
}

/// Where the path segment at the end of `text` begins. A segment may be `name`, `{{closure}}`, `name<A>` or `<A as B>`.
fn last_segment_start(text: &str) -> usize {
    let mut depth = 0;
    for (index, c) in text.char_indices().rev() {
        match c {
            '>' if depth > 0 && text.as_bytes()[..index].ends_with(b"-") => {}
            '>' => depth += 1,
            '<' if depth > 0 => depth -= 1,
            _ if depth > 0 || c.is_alphanumeric() || "_{}#".contains(c) => {}
            _ => return index + c.len_utf8(),
        }
    }
    0
}

/// `HTTPRequest2` becomes `http_request2`.
pub fn snake_case(name: &str) -> String {
    let chars = name.chars().to_list();
    let mut snake = String::new();
    for (index, &c) in chars.iter().enumerate() {
        if c.is_uppercase() && index > 0 && chars[index - 1].is_alphanumeric() {
            let ends_acronym = chars.get(index + 1).is_some_and(|next| next.is_lowercase());
            if !chars[index - 1].is_uppercase() || ends_acronym {
                snake.push('_');
            }
        }
        for lower in c.to_lowercase() {
            snake.push(lower);
        }
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_dropped_at_every_depth() {
        assert_eq!(without_paths("a::b::Decay<c::Health, [d::E; 3]>"), "Decay<Health, [E; 3]>");
        assert_eq!(without_paths("a::main::{{closure}}::Local"), "Local");
        assert_eq!(without_paths("<a::B as c::D>::run::Local<(&x::Y, u8)>"), "Local<(&Y, u8)>");
        assert_eq!(without_paths("a::Host<fn() -> b::C>::run::Local"), "Local");
        assert_eq!(without_paths("a::Host<_>::run::Größe"), "Größe");
    }

    #[test]
    fn snake_case_splits_words_and_acronyms() {
        let names = ["Health", "WindSpeed", "HTTPRequest2", "Vec3D", "Slot<MainHand>"].map(snake_case);
        assert_eq!(names, ["health", "wind_speed", "http_request2", "vec3_d", "slot<main_hand>"]);
    }
}
