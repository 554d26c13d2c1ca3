// The page's text. All of it is set as `textContent`, so nothing that a player or a server sends can become markup.

const MOST_LINES = 100;

export const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

/** A screen reader announces each change, so the same text is not set twice. */
function setText(id, text) {
    if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** An empty text hides the notice. */
export const showNotice = (text) => setText("notice", text);

export function showLogin(refusal) {
    [byId("login").hidden, byId("hud").hidden] = [false, true];
    setText("refusal", refusal);
    showNotice("");
}

export function showGame({ bag, bagSize }, { name, x, y, health, poisoned }) {
    [byId("login").hidden, byId("hud").hidden] = [true, false];
    showNotice("");
    setText("own-name", name);
    setText("place", `${x}, ${y}`);
    setText("health-text", `${health.current} / ${health.max}${poisoned ? ", poisoned" : ""}`);
    Object.assign(byId("health-bar"), { max: health.max, value: health.current });
    byId("health").classList.toggle("poisoned", poisoned);

    // Several things on one tile are picked up at once, so a bag can be overfull.
    const slots = Array.from({ length: Math.max(bagSize, bag.length) }, (_, slot) => bag[slot]);
    const slotOf = (stack) =>
        element("li", stack && { textContent: stack.count, title: `${stack.count} ${stack.name}` });
    byId("bag").replaceChildren(...slots.map(slotOf));
}

/** A line without a speaker is the game's own. */
export function addLine({ speaker, text }) {
    const lines = byId("lines");
    const wasAtTheEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 8;
    // `bdi` keeps right-to-left writing from reordering its neighbours.
    const parts = speaker === undefined ? [text] : [element("bdi", {}, speaker), ": ", element("bdi", {}, text)];
    lines.append(element("li", { className: speaker === undefined ? "hint" : "" }, ...parts));
    if (lines.children.length > MOST_LINES) lines.firstChild.remove();
    if (wasAtTheEnd) lines.scrollTop = lines.scrollHeight;
}
