// The page in Chromium, against the real server. `.ci/web` builds both and names them in the environment.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { DESKTOP, PHONE, Player, SECRET, Server, launchBrowser } from "./realm.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const open = (t, server, screen) => Player.open(t, browser, server, screen);
const countSockets = (player) => player.page.evaluate(() => seen.sockets.length);

test("two players, one on a phone, see each other walk and talk, and outlast a crash of the server", async (t) => {
    const server = await Server.start(t, "--npcs=0");
    const ann = await (await open(t, server)).enter("ann");
    const bob = await (await open(t, server, PHONE)).enter("bob");

    const sees = ({ name, x, y }) =>
        seen.drawn.has(name) && seen.scene.things.some((it) => it.name === name && it.x === x && it.y === y);
    const annsTile = await ann.walk(3);
    await bob.until(sees, { name: "ann", ...annsTile });
    await ann.until(sees, { name: "bob", ...(await bob.walk(2)) });

    const markup = `<img src=x onerror="window.ran=1"><b>&amp;</b> é😀`;
    await ann.say(markup);
    await ann.say("and a second line at once");
    await bob.shows("#lines li", "ann: and a second line at once");
    assert.equal(await bob.page.locator("#lines li").first().textContent(), `ann: ${markup}`);
    assert.equal(await bob.page.locator("#lines :not(li, bdi)").count(), 0);

    const boxes = await Promise.all(
        ["#character", "#bag", "#chat"].map((panel) => bob.page.locator(panel).boundingBox()),
    );
    const { width, height } = PHONE.viewport;
    for (const box of boxes) {
        assert.ok(
            box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height,
            "each panel fits the phone",
        );
        assert.ok(box.y + box.height < height / 3 || box.y > (2 * height) / 3, "and leaves the middle to the map");
    }

    await server.kill();
    for (const player of [ann, bob]) await player.shows("#notice", "Connection lost");
    await ann.say("typed while it was down");
    await server.restart();
    await bob.page.locator("#notice").waitFor({ state: "hidden" });
    await ann.shows("#lines li", "ann: typed while it was down");
    assert.equal(await ann.page.locator("#place").textContent(), `${annsTile.x}, ${annsTile.y}`);
    await bob.say("back again");
    await ann.shows("#lines li", "bob: back again");
});

test("a player clicks a monster to fight it, and its coins to put them in the bag", async (t) => {
    const ann = await (await open(t, await Server.start(t, "--npcs=60"))).enter("ann");
    const nearest = (looks) => {
        const offsets = seen.scene.things
            .filter(({ look }) => looks.includes(look))
            .map(({ x, y }) => [x - seen.own.x, y - seen.own.y]);
        // The rest of the screen may be under a panel.
        const clickable = offsets.filter(([dx, dy]) => Math.abs(dx) < 10 && Math.abs(dy) < 5);
        return clickable.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0];
    };
    // A monster may step aside or be slain by another, so the player keeps trying, as a person would.
    async function clickUntil(isDone, ...choices) {
        for (let tries = 0; !(await ann.page.evaluate(isDone)); tries++) {
            assert.ok(tries < 400, `never came true: ${isDone}`);
            const [offset] = (await Promise.all(choices.map((looks) => ann.page.evaluate(nearest, looks)))).filter(
                Boolean,
            );
            if (offset) await ann.point(...offset);
            await ann.page.waitForTimeout(300);
        }
    }
    await ann.page.evaluate(async () => {
        const { prototype } = (await import("/realm_web.js")).Mirror;
        const { attack } = prototype;
        prototype.attack = function (id) {
            seen.attacked = JSON.parse(id);
            attack.call(this, id);
        };
    });
    await clickUntil(() => seen.own.target !== null && seen.own.target === seen.attacked, ["goblin", "spider"]);
    await clickUntil(() => seen.scene.bag.length > 0, ["loot"], ["goblin", "spider"]);
    assert.match(await ann.page.locator("#bag li").first().getAttribute("title"), /^\d+ coins$/);
    assert.match(await ann.page.locator("#health-text").textContent(), /^-?\d+ \/ \d+/);
});

test("after a wrong secret or a login elsewhere, the page gives the reason and does not try again", async (t) => {
    const server = await Server.start(t, "--npcs=0");
    const screen = { ...DESKTOP, hasFakeClock: true };
    const [first, second] = [await open(t, server, screen), await open(t, server, screen)];
    await first.enter("ann");
    await second.submit("ann", "a wrong guess");
    await second.shows("#refusal", "that is not the secret of `ann`");
    await second.page.clock.fastForward(60_000);
    assert.equal(await countSockets(second), 1);

    await second.enter("ann");
    await first.shows("#refusal", "logged in somewhere else");
    await first.page.clock.fastForward(60_000);
    assert.equal(await countSockets(first), 1);
});

test("a quiet server is kept, and one that has stopped answering counts as lost", async (t) => {
    const server = await Server.start(t, "--npcs=0");
    const ann = await (await open(t, server, { ...DESKTOP, hasFakeClock: true })).enter("ann");
    for (let round = 0; round < 3; round++) {
        const before = await ann.page.evaluate(() => seen.messages);
        await ann.page.clock.fastForward(8_000);
        await ann.until((before) => seen.messages > before, before);
    }
    assert.deepEqual([await countSockets(ann), await ann.page.locator("#lines li").count()], [1, 0]);

    server.signal("SIGSTOP");
    for (let round = 0; round < 2; round++) await ann.page.clock.fastForward(8_000);
    await ann.shows("#notice", "Connection lost");
    server.signal("SIGCONT");
    await ann.page.locator("#notice").waitFor({ state: "hidden" });
});

test("the page follows its character to another server without a word, and comes back if a ticket is refused", async (t) => {
    const [home, abroad] = [await Server.start(t, "--npcs=0"), await Server.start(t, "--npcs=0")];
    const ann = await (await open(t, home)).enter("ann");
    await ann.page.evaluate(() => (seen.notices.length = 0));
    await ann.hearFollow(abroad.gameUrl, `traveller:${SECRET}`);
    await ann.shows("#own-name", "traveller");
    assert.deepEqual(await ann.page.evaluate(() => seen.notices), []);

    await ann.hearFollow(abroad.gameUrl, "a ticket that has expired");
    await ann.shows("#own-name", "ann");
    const hosts = await ann.page.evaluate(() => seen.sockets.map(({ url }) => url.slice(0, -1)));
    assert.deepEqual(
        hosts,
        [home, abroad, abroad, home].map(({ gameUrl }) => gameUrl),
    );
});

test("a player walks over the border between two zones, and notices nothing", async (t) => {
    const server = await Server.start(t, "--npcs=0", "--zones");
    const ann = await (await open(t, server)).enter("ann");
    await ann.until(() => seen.own);
    await ann.page.evaluate(() => (seen.notices.length = 0));
    // The map is 8 tiles wide, and she begins in its western half.
    assert.ok((await ann.walk(4)).x >= 4);
    assert.deepEqual(await ann.page.evaluate(() => seen.notices), []);
    assert.equal(await countSockets(ann), 2);
});

test("with a certificate, the page comes over https and plays over wss", async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "realm-tls-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const [certificate, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split(" ");
    execFileSync("openssl", [...request, "-out", certificate, "-keyout", key], { stdio: "pipe" });
    const server = await Server.start(t, "--npcs=0", "--tls-certificate", certificate, "--tls-key", key);
    assert.match(server.pageUrl, /^https:/);
    const ann = await (await open(t, server)).enter("ann");
    assert.match(await ann.page.evaluate(() => seen.sockets[0].url), /^wss:/);
});
