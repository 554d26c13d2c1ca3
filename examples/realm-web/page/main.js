// Joins the parts: the player's taps and keys go to the link, and the link's scenes go to the map and the panels.

import { Link } from "./link.js";
import { Outbox } from "./outbox.js";
import { addLine, byId, showGame, showLogin, showNotice } from "./panels.js";
import loadModule from "./realm_web.js";
import { Stage } from "./stage.js";
import { View } from "./view.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// A character also leaves the picture on its way to another server, so a short absence is not taken for a death.
const TICKS_UNTIL_DEAD = 2.5;

const view = new View(byId("map"));
let [stage, outbox, link, absence] = [new Stage(), new Outbox(), null, null];

function stopWaitingForDeath() {
    clearTimeout(absence);
    absence = null;
}

function enter(url, login) {
    link?.close();
    [stage, outbox] = [new Stage(), new Outbox()];
    showLogin("");
    showNotice("Entering the realm…");
    link = new Link(url, login, {
        onScene(scene, tick, isNewMirror) {
            stopWaitingForDeath();
            stage.show(scene, tick, isNewMirror, performance.now());
            showGame(scene, stage.own.thing);
        },
        onAbsent() {
            stage.goal = null;
            absence ??= setTimeout(
                showNotice,
                TICKS_UNTIL_DEAD * stage.tickMs,
                "You have fallen. You will wake in your village.",
            );
        },
        onFollow: stopWaitingForDeath,
        onNews(news) {
            addLine(news);
            if (news.kind === "chat") stage.speak(news.speaker, news.text, performance.now());
        },
        onLost(wait) {
            stopWaitingForDeath();
            showNotice(
                `${stage.own ? "Connection lost" : "Cannot reach the server"}. Trying again in ${Math.round(wait / 1000)} s…`,
            );
        },
        onRefused(reason) {
            stopWaitingForDeath();
            showLogin(reason);
        },
    });
}

function walkTo(point) {
    const [x, y] = [point.x, point.y].map((along) => Math.min(Math.max(Math.round(along), 0), stage.scene.side - 1));
    stage.goal = { x, y };
    outbox.walk(x, y);
}

byId("map").addEventListener("pointerdown", (event) => {
    if (byId("hud").hidden || event.button !== 0) return;
    const point = view.pointAt(event);
    const thing = stage.pick(point, performance.now());
    // Loot is picked up by stepping on it.
    if (!thing?.health) return walkTo(thing ?? point);
    stage.goal = null;
    outbox.attack(thing.id);
});

addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (event.key === "Escape") byId("line").blur();
    if (byId("hud").hidden || event.target !== document.body) return;
    if (step) walkTo({ x: stage.own.thing.x + step[0], y: stage.own.thing.y + step[1] });
    if (event.key === "Enter") byId("line").focus();
});

byId("say").addEventListener("submit", (event) => {
    event.preventDefault();
    const line = byId("line").value.trim();
    if (line) outbox.say(line);
    byId("line").value = "";
});

requestAnimationFrame(function frame() {
    const now = performance.now();
    if (link) outbox.flush(link, now, stage.tickMs);
    view.draw(stage, now);
    requestAnimationFrame(frame);
});

try {
    const [answer] = await Promise.all([fetch("game-url"), loadModule()]);
    if (!answer.ok) throw new Error(`game-url: ${answer.status}`);
    const url = (await answer.text()).replace("{host}", location.hostname);
    byId("login").addEventListener("submit", (event) => {
        event.preventDefault();
        enter(url, `${byId("name").value}:${byId("secret").value}`);
    });
    byId("enter").disabled = false;
} catch (error) {
    showLogin(`the game did not load (${error.message}); reload this page`);
}
