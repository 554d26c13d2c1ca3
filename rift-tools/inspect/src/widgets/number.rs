use std::cell::RefCell;

use egui::emath::format_with_decimals_in_range;
use egui::{DragValue, Slider, SliderClamping, Ui};
use rift::scene::Value;

use crate::form::{Hint, Kind, Style};

/// The room that a slider leaves for its number.
const NUMBER_WIDTH: f32 = 70.0;

/// A slider if it has both bounds and `has_room`, and else a number to drag. Either can be typed into.
pub fn number(ui: &mut Ui, name: &str, kind: &Kind, style: &Style, value: &Value, has_room: bool) -> Option<Value> {
    // A file may write a float as `90`.
    let limits = match (kind, value) {
        (Kind::Integer(min, max), _) => Some((*min as f64, *max as f64)),
        (Kind::Float, _) | (_, Value::Float(_)) => None,
        _ => Some((i64::MIN as f64, i64::MAX as f64)),
    };
    let is_angle = style.hint == Hint::Angle && limits.is_none();
    let (scale, suffix) = if is_angle { (1f64.to_degrees(), "°") } else { (1.0, "") };
    let (least, most) = limits.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    let range = style.min.unwrap_or(least).max(least) * scale..=style.max.unwrap_or(most).min(most) * scale;
    let old = value.as_f64()? * scale;
    let mut new = old;

    // egui reads the text back when it loses focus, which would round a value that was only looked at.
    let shown = RefCell::new(String::new());
    let format = |number, decimals| {
        shown.replace(format_with_decimals_in_range(number, decimals));
        shown.borrow().clone()
    };
    let parse = |text: &str| text.trim().parse().ok().filter(|new: &f64| new.is_finite() && text != *shown.borrow());

    let response = if has_room && style.min.is_some() && style.max.is_some() && style.hint != Hint::Drag {
        ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).clamp(60.0, 240.0);
        let slider = Slider::new(&mut new, range).clamping(SliderClamping::Edits).trailing_fill(true);
        let slider = if limits.is_some() { slider.integer() } else { slider };
        let slider = slider.logarithmic(style.hint == Hint::Logarithmic).suffix(suffix);
        ui.add(slider.custom_formatter(format).custom_parser(parse))
    } else {
        let drag = DragValue::new(&mut new).range(range).clamp_existing_to_range(false).suffix(suffix);
        let speed = if old.is_finite() { (old.abs() / 200.0).max(0.02) } else { 1.0 };
        let drag = if limits.is_some() { drag.speed(speed.max(0.25)).max_decimals(0) } else { drag.speed(speed) };
        ui.add(drag.custom_formatter(format).custom_parser(parse))
    };
    response.accessible_name(name);

    // By bits, since egui takes a NaN to differ from itself.
    let is_edited = new.to_bits() != old.to_bits() && new.is_finite();
    is_edited.then(|| if limits.is_some() { Value::Integer(new.round() as i64) } else { Value::Float(new / scale) })
}
