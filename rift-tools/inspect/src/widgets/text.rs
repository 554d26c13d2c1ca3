use egui::{Key, TextEdit, Ui};

/// Gives the text once the user has finished with it, since half a name would be refused. Escape drops it.
pub fn text_box(ui: &mut Ui, name: &str, text: &str, multiline: bool) -> Option<String> {
    let id = ui.make_persistent_id("text");
    let has_draft = ui.memory(|memory| memory.has_focus(id) || memory.had_focus_last_frame(id));
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id)).filter(|_| has_draft);
    let (mut is_typed, mut shown) = (draft.is_some(), draft.unwrap_or_else(|| text.to_owned()));

    let edit = if multiline { TextEdit::multiline(&mut shown) } else { TextEdit::singleline(&mut shown) };
    let width = (ui.available_width() - 70.0).clamp(60.0, 240.0);
    let response = ui.add(edit.id(id).desired_width(width)).accessible_name(name);
    is_typed |= response.changed();
    if !is_typed || ui.input(|input| input.key_pressed(Key::Escape)) {
        None
    } else if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, shown));
        None
    } else {
        (shown != text).then_some(shown)
    }
}
