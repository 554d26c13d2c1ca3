// Movement between ticks, on a made-up clock.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Stage } from "../page/stage.js";

const scene = (id, x) => ({ things: [{ id, look: "own", x, y: 0, target: null }] });

test("a walker glides at an even pace, whatever the length of a tick", () => {
    for (const tickMs of [100, 600, 2000]) {
        const [stage, frames, places] = [new Stage(), 10, []];
        for (let tick = 0; tick < 8; tick++) {
            stage.show(scene(1, tick), tick, tick === 0, tick * tickMs);
            for (let frame = 0; frame < frames; frame++)
                places.push(stage.own.placeAt((tick + frame / frames) * tickMs).x);
        }
        const steps = places.slice(frames + 1).map((x, before) => (x - places[frames + before]) * frames);
        assert.ok(
            steps.every((tilesPerTick) => Math.abs(tilesPerTick - 1) < 0.1),
            `${tickMs} ms: ${steps}`,
        );
    }
});

test("the character walks on into a new mirror, and jumps home when it comes back to life", () => {
    const stage = new Stage();
    stage.show(scene(1, 10), 500, true, 0);
    stage.show(scene(7, 11), 3, true, 600);
    assert.deepEqual(
        [600, 5000].map((now) => stage.own.placeAt(now).x),
        [10, 11],
    );
    stage.show(scene(8, 90), 11, false, 5400);
    assert.equal(stage.own.placeAt(5400).x, 90);
});
