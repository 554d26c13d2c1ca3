// What the map shows between two ticks. Each thing glides from where it is drawn to where the server last put it.

const USUAL_TICK_MS = 600;
// Nothing walks or flies further in a tick. What does has come back to life, and should not be seen to travel.
const LONGEST_GLIDE = 6;
// Creatures can share a tile, as they do in a fight. Each is then drawn this far aside, so that all can be seen and tapped.
const ASIDE = [0, 0.6, -0.6, 0.3, -0.3];
const SPEECH_MS = 6_000;
export const SPLAT_MS = 900;

class Figure {
    /** 1 if it looks to the right, and -1 if to the left. */
    facing = 1;
    /** The last damage, as `{ amount, at }`, and the last line, as `{ text, until }`. */
    splat = null;
    speech = null;

    constructor(thing, now) {
        Object.assign(this, { thing, from: thing, to: thing, since: now, duration: 1 });
    }

    /** Where it is drawn, in tiles. */
    placeAt(now) {
        const share = Math.min(Math.max((now - this.since) / this.duration, 0), 1);
        const { from, to } = this;
        const isMoving = share < 1 && (from.x !== to.x || from.y !== to.y);
        return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share, isMoving };
    }

    become(thing, to, now, duration) {
        const [dx, dy] = [to.x - this.to.x, to.y - this.to.y];
        if (dx !== 0 || dy !== 0) {
            const from = Math.hypot(dx, dy) > LONGEST_GLIDE ? to : this.placeAt(now);
            Object.assign(this, { from, to, since: now, duration, facing: Math.sign(dx) || this.facing });
        }
        const amount = this.thing.health?.current - thing.health?.current;
        if (amount > 0) this.splat = { amount, at: now };
        this.thing = thing;
    }
}

/** Where to draw each thing. The character keeps the middle of its tile, since the view is centred on it. */
function spreadOut(things) {
    const [places, crowds] = [new Map(), new Map()];
    for (const thing of things.toSorted((a, b) => (b.look === "own") - (a.look === "own"))) {
        const tile = `${thing.x} ${thing.y}`;
        const before = thing.health ? (crowds.get(tile) ?? 0) : 0;
        if (thing.health) crowds.set(tile, before + 1);
        places.set(thing, { x: thing.x + ASIDE[before % ASIDE.length], y: thing.y });
    }
    return places;
}

export class Stage {
    /** The last scene that had the character in it. */
    scene = null;
    /** By id. */
    figures = new Map();
    own = null;
    /** Where the player has asked to go. */
    goal = null;
    /** The server does not say how long its tick is, so that is measured. */
    tickMs = USUAL_TICK_MS;
    #last = null;
    #samples = 0;

    show(scene, tick, isNewMirror, now) {
        if (isNewMirror) {
            // Ids mean nothing in another mirror. The character is known by its look, so it walks on without a jump.
            this.figures.clear();
        } else if (tick > this.#last.tick) {
            const sample = (now - this.#last.now) / (tick - this.#last.tick);
            this.tickMs += (sample - this.tickMs) / Math.min(++this.#samples, 10);
        }
        [this.scene, this.#last] = [scene, { tick, now }];
        // A glide lasts a little longer than a tick, so a walker does not halt when a message is late.
        const duration = 1.1 * this.tickMs + 1;
        const places = spreadOut(scene.things);
        const entries = scene.things.map((thing) => {
            const figure = (thing.look === "own" ? this.own : this.figures.get(thing.id)) ?? new Figure(thing, now);
            figure.become(thing, places.get(thing), now, duration);
            if (thing.look === "own") this.own = figure;
            return [thing.id, figure];
        });
        this.figures = new Map(entries);
        for (const figure of this.figures.values()) {
            const target = this.figures.get(figure.thing.target);
            if (target) figure.facing = Math.sign(target.to.x - figure.to.x) || figure.facing;
        }
        if (this.goal?.x === this.own.thing.x && this.goal.y === this.own.thing.y) this.goal = null;
    }

    speak(speaker, text, now) {
        const figure = [...this.figures.values()].find(({ thing }) => thing.name === speaker);
        if (figure) figure.speech = { text, until: now + SPEECH_MS };
    }

    /** The monster or the loot that is drawn nearest to a point, if one is within a fingertip of it. */
    pick(point, now) {
        let [best, reach] = [null, 0.7];
        for (const figure of this.figures.values()) {
            const { x, y } = figure.placeAt(now);
            const distance = Math.hypot(x - point.x, y - point.y);
            if (["goblin", "spider", "loot"].includes(figure.thing.look) && distance < reach)
                [best, reach] = [figure.thing, distance];
        }
        return best;
    }
}
