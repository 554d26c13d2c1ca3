// Drawing the stage on the canvas, with the character in the middle.

import { FIGURES, ground, ring } from "./art.js";
import { SPLAT_MS } from "./stage.js";

const NIGHT = "#16241f";
// A tile stays large enough for a finger, and a wide screen does not show much more than the character sees.
const LEAST_TILE_PIXELS = 40;
const MOST_TILES_ACROSS = 24;
const LONGEST_BUBBLE = 36;
const MEADOW = { x: 100, y: 100 };

export class View {
    #canvas;
    #pen;
    #centre = MEADOW;
    /** The side of a tile, in CSS pixels. */
    #tile = LEAST_TILE_PIXELS;

    constructor(canvas) {
        [this.#canvas, this.#pen] = [canvas, canvas.getContext("2d", { alpha: false })];
    }

    /** The point of the map under a pointer, in tiles. */
    pointAt({ offsetX, offsetY }) {
        const { clientWidth, clientHeight } = this.#canvas;
        return {
            x: this.#centre.x + (offsetX - clientWidth / 2) / this.#tile,
            y: this.#centre.y + (offsetY - clientHeight / 2) / this.#tile,
        };
    }

    draw(stage, now) {
        this.#fit();
        this.#centre = stage.own?.placeAt(now) ?? MEADOW;
        this.#inTiles(0, 0);
        const least = this.pointAt({ offsetX: 0, offsetY: 0 });
        const most = this.pointAt({ offsetX: this.#canvas.clientWidth, offsetY: this.#canvas.clientHeight });
        const side = stage.scene?.side ?? Infinity;
        for (let y = Math.round(least.y); y <= Math.round(most.y); y++) {
            for (let x = Math.round(least.x); x <= Math.round(most.x); x++) {
                ground(this.#pen, x, y, side);
            }
        }
        if (!stage.own) return;

        const target = stage.figures.get(stage.own.thing.target)?.placeAt(now);
        if (target) ring(this.#pen, "#e8402f", target.x, target.y, 0.48);
        if (stage.goal) ring(this.#pen, "#fffd", stage.goal.x, stage.goal.y, 0.3 + 0.04 * Math.sin(now / 150));

        // What is lower on the screen is nearer. On one tile, loot lies under the creatures, and the character is on top.
        const depth = ({ y, figure }) => y + ({ loot: -0.2, own: 0.01 }[figure.thing.look] ?? 0);
        const placed = [...stage.figures.values()].map((figure) => ({ figure, ...figure.placeAt(now) }));
        placed.sort((a, b) => depth(a) - depth(b));
        placed.forEach((each) => this.#drawFigure(each, now));
        this.#drawDusk(stage.scene.sight, least, most);
        placed.forEach((each) => this.#drawLabels(each, now));
    }

    #fit() {
        const canvas = this.#canvas;
        const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((pixels) =>
            Math.round(pixels * devicePixelRatio),
        );
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        this.#tile = Math.max(LEAST_TILE_PIXELS, Math.max(canvas.clientWidth, canvas.clientHeight) / MOST_TILES_ACROSS);
        Object.assign(this.#pen, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    }

    /** Puts the pen's origin on a point of the map, and makes its unit one tile. */
    #inTiles(x, y) {
        const scale = this.#tile * devicePixelRatio;
        const { width, height } = this.#canvas;
        this.#pen.setTransform(
            scale,
            0,
            0,
            scale,
            width / 2 + (x - this.#centre.x) * scale,
            height / 2 + (y - this.#centre.y) * scale,
        );
    }

    #drawFigure({ figure, x, y, isMoving }, now) {
        const { thing, from, facing } = figure;
        const stride = isMoving ? Math.sin(now / 70) : 0;
        const swing = thing.target !== null && !isMoving ? Math.max(0, Math.sin(now / 110)) : 0;
        this.#inTiles(x, y - 0.04 * Math.abs(stride));
        if (thing.health) this.#pen.scale(facing, 1);
        FIGURES[thing.look](
            this.#pen,
            { stride, swing, heading: Math.atan2(thing.y - from.y, thing.x - from.x) },
            thing,
        );
    }

    /** The land darkens towards the edge of sight, where things come and go. */
    #drawDusk(sight, least, most) {
        const { x, y } = this.#centre;
        const dusk = this.#pen.createRadialGradient(x, y, sight - 7, x, y, sight);
        dusk.addColorStop(0, `${NIGHT}00`);
        dusk.addColorStop(1, `${NIGHT}c0`);
        this.#inTiles(0, 0);
        Object.assign(this.#pen, { fillStyle: dusk }).fillRect(least.x, least.y, most.x - least.x, most.y - least.y);
    }

    #drawLabels({ figure: { thing, splat, speech }, x, y }, now) {
        if (!thing.health) return;
        // Text has one size whatever the tile's, so from here on the unit is a pixel, and the origin is above the head.
        this.#inTiles(x, y - (thing.name === null ? 0.4 : 0.66));
        this.#pen.scale(1 / this.#tile, 1 / this.#tile);
        const share = Math.max(0, thing.health.current / thing.health.max);
        if (share < 1 || thing.name !== null || thing.target !== null) {
            this.#box("#16241fcc", -17, -3, 34, 6);
            this.#box(thing.poisoned ? "#c07bf0" : share > 0.35 ? "#6fe06a" : "#f0503c", -16, -2, 32 * share, 4);
        }
        if (thing.name !== null) this.#text(thing.name, thing.look === "own" ? "#ffe288" : "#fff", 12, -12);
        if (splat && now - splat.at < SPLAT_MS)
            this.#text(`−${splat.amount}`, "#ff8a75", 16, 30 - (18 * (now - splat.at)) / SPLAT_MS);
        if (speech && now < speech.until) this.#drawBubble([...speech.text]);
    }

    #drawBubble(characters) {
        const pen = this.#pen;
        const text = characters.slice(0, LONGEST_BUBBLE).join("") + (characters.length > LONGEST_BUBBLE ? "…" : "");
        pen.font = "13px system-ui, sans-serif";
        const width = pen.measureText(text).width + 16;
        this.#box("#fffdf2", -width / 2, -48, width, 24);
        pen.fill(new Path2D("M-5 -25 0 -19 5 -25z"));
        Object.assign(pen, { fillStyle: NIGHT }).fillText(text, 0, -35);
    }

    #box(colour, x, y, width, height) {
        this.#pen.beginPath();
        this.#pen.roundRect(x, y, width, height, 8);
        Object.assign(this.#pen, { fillStyle: colour }).fill();
    }

    #text(text, colour, size, y) {
        Object.assign(this.#pen, {
            font: `700 ${size}px system-ui, sans-serif`,
            fillStyle: colour,
            strokeStyle: NIGHT,
            lineWidth: 3,
        });
        this.#pen.strokeText(text, 0, y);
        this.#pen.fillText(text, 0, y);
    }
}
