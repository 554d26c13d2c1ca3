// One game, natively and as WebAssembly. `.ci/web` builds both and names them in the environment.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const { PARITY_NATIVE, REALM_PAGE_FILES } = process.env;
const folder = mkdtempSync(join(tmpdir(), "rift-parity-"));
after(() => rmSync(folder, { recursive: true }));

const glue = readFileSync(join(REALM_PAGE_FILES, "parity.js"), "base64");
const module = new WebAssembly.Module(readFileSync(join(REALM_PAGE_FILES, "parity_bg.wasm")));
let instances = 0;

/** The class of a new instance of the module, which has met no type yet, as on a page that has just loaded. */
async function newInstance() {
    const { initSync, Session } = await import(`data:text/javascript;base64,${glue}#${instances++}`);
    initSync({ module });
    return Session;
}

/** Gives each tick's checksum with the counts at the end, and the save. */
function playNatively(start, ticks) {
    const path = join(folder, "native.save");
    const report = execFileSync(PARITY_NATIVE, [...start, String(ticks), path], { encoding: "utf8" });
    return { report, save: readFileSync(path) };
}

const play = (session, ticks) => ({ report: session.play(ticks), save: Buffer.from(session.save()) });

function assertAlike(actual, expected) {
    assert.equal(actual.report, expected.report);
    assert.ok(actual.save.equals(expected.save), "the saves differ");
}

const TICKS = 100;
const HALF = 50;
// Not all of it fits in 32 bits.
const SEED = 0xfedc_ba98_7654_3210n;
const whole = playNatively(["seed", String(SEED)], TICKS);
const secondHalf = { ...whole, report: whole.report.split("\n").slice(HALF).join("\n") };

test("every tick has the same checksum, and the saves have the same bytes", async () => {
    assert.doesNotMatch(whole.report, / 0$/m, "everything that is counted must have happened");
    assert.equal(new Set(whole.report.match(/^checksum .*/gm)).size, TICKS);
    assertAlike(play(new (await newInstance())(SEED), TICKS), whole);
});

test("WebAssembly goes on from a native save", async () => {
    const { save } = playNatively(["seed", String(SEED)], HALF);
    assertAlike(play((await newInstance()).load(save), TICKS - HALF), secondHalf);
});

test("the native build goes on from a save of WebAssembly's", async () => {
    const path = join(folder, "wasm.save");
    writeFileSync(path, play(new (await newInstance())(SEED), HALF).save);
    assertAlike(playNatively(["load", path], TICKS - HALF), secondHalf);
});

test("a save loads with a library's types that the module's code never names", async () => {
    const { save } = playNatively(["strangers"], 0);
    assert.ok(save.includes("rift.kinematics"));
    assert.ok(save.equals((await newInstance()).load(save).save()));
});

test("a call that needs a clock or a file says what to use, and the game goes on", async () => {
    const session = new (await newInstance())(SEED);
    const errors = session
        .ask_for_too_much()
        .map((error) => error.match(/^`(\w+)` cannot work in .*; .*`(frame|save|load)`/));
    const advice = errors.map(([, call, instead]) => `${call}: ${instead}`);
    assert.deepEqual(advice, ["run: frame", "run_with: frame", "save_to_path: save", "load_from_path: load"]);
    assert.equal(session.play(1).split("\n")[0], whole.report.split("\n")[0]);
});

test("frames run the ticks that are due, and a profile counts them without a clock", async () => {
    const profile = new (await newInstance())(SEED).profile(350);
    assert.match(profile, /no times, since WebAssembly has no clock/);
    assert.match(profile, /^Flutter +3 +\d+$/m);
});
