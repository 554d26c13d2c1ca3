// Real servers and a real browser, for the tests to play with.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const { CHROMIUM, REALM, REALM_PAGE_FILES } = process.env;

export const SECRET = "open sesame";
export const DESKTOP = { viewport: { width: 960, height: 600 } };
export const PHONE = { viewport: { width: 360, height: 680 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
/** The side of a tile on both of those screens. */
const TILE_PIXELS = 40;

export function launchBrowser() {
    return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

export class Server {
    #folder = mkdtempSync(join(tmpdir(), "realm-web-"));
    #flags;
    #child;

    /** It ends with the test. */
    static async start(test, ...flags) {
        const server = new Server();
        server.#flags = ["--tick-ms=150", "--max-clients=8", `--page-files=${REALM_PAGE_FILES}`, ...flags];
        test.after(async () => {
            await server.kill();
            rmSync(server.#folder, { recursive: true });
        });
        await server.#run("--port=0");
        return server;
    }

    async #run(...ports) {
        const flags = ["serve", "--journal", join(this.#folder, "realm.db"), ...this.#flags, ...ports];
        this.#child = spawn(REALM, flags, { stdio: ["ignore", "pipe", "inherit"] });
        [this.gameUrl, this.pageUrl] = [];
        for await (const line of createInterface(this.#child.stdout)) {
            this.gameUrl ??= line.match(/listening on (\S+)/)?.[1];
            this.pageUrl ??= line.match(/^page at (\S+)/)?.[1];
            if (this.gameUrl && this.pageUrl) return this.#child.stdout.resume();
        }
        assert.fail("the server ended before it listened");
    }

    signal(name) {
        this.#child.kill(name);
    }

    async kill() {
        if (this.#child.kill("SIGKILL")) await once(this.#child, "exit");
    }

    restart() {
        return this.#run(`--port=${new URL(this.gameUrl).port}`);
    }
}

/** Runs in the page before its own scripts, and notes what they do. */
function observe() {
    const seen = (window.seen = { sockets: [], notices: [], drawn: new Map(), messages: 0 });
    window.WebSocket = class extends WebSocket {
        constructor(url) {
            super(url);
            seen.sockets.push(this);
            this.addEventListener("message", () => seen.messages++);
        }
    };
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        seen.drawn.set(
            text,
            (seen.drawn.get(text) ?? new Set()).add(Math.round(this.getTransform().e / devicePixelRatio)),
        );
        fillText.call(this, text, ...rest);
    };
    addEventListener("DOMContentLoaded", async () => {
        const notice = document.getElementById("notice");
        new MutationObserver(() => seen.notices.push(notice.textContent)).observe(notice, { childList: true });
        const { prototype } = (await import("/realm_web.js")).Mirror;
        const { scene } = prototype;
        prototype.scene = function () {
            const json = scene.call(this);
            seen.scene = JSON.parse(json) ?? seen.scene;
            seen.own = seen.scene?.things.find(({ look }) => look === "own");
            return json;
        };
    });
}

export class Player {
    /** The test fails if a script throws, or the page breaks its own security policy. */
    static async open(test, browser, server, screen = DESKTOP) {
        const context = await browser.newContext({ ...screen, ignoreHTTPSErrors: true });
        const [page, faults] = [await context.newPage(), []];
        test.after(async () => {
            await context.close();
            assert.deepEqual(faults, []);
        });
        page.setDefaultTimeout(90_000);
        page.on("pageerror", (error) => faults.push(error.message));
        page.on(
            "console",
            (message) => /Content Security Policy|panicked/.test(message.text()) && faults.push(message.text()),
        );
        await page.addInitScript(observe);
        if (screen.hasFakeClock) await page.clock.install();
        await page.goto(server.pageUrl);
        return Object.assign(new Player(), { page, screen });
    }

    async submit(name, secret = SECRET) {
        await this.page.getByLabel("Name").fill(name);
        await this.page.getByLabel("Secret").fill(secret);
        await this.page.getByRole("button", { name: "Enter the realm" }).click();
    }

    async enter(name) {
        await this.submit(name);
        await this.shows("#own-name", name);
        return this;
    }

    shows(selector, hasText) {
        return this.page.locator(selector, { hasText }).first().waitFor();
    }

    /** Waits until a function of `seen` holds in the page, and gives its value. */
    async until(holds, argument) {
        return (await this.page.waitForFunction(holds, argument, { polling: 50 })).jsonValue();
    }

    /** Clicks or taps the map, this many tiles from the character. */
    point(dx, dy) {
        const { viewport, hasTouch } = this.screen;
        const [x, y] = [viewport.width / 2 + dx * TILE_PIXELS, viewport.height / 2 + dy * TILE_PIXELS];
        return hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y);
    }

    /** Walks some tiles along x, towards the middle of the map, and gives the tile once it is there. */
    async walk(tiles) {
        const { own, scene } = await this.page.evaluate(() => ({ own: seen.own, scene: seen.scene }));
        const goal = { x: own.x + (own.x < scene.side / 2 ? tiles : -tiles), y: own.y };
        await this.point(goal.x - own.x, 0);
        await this.shows("#place", new RegExp(`^${goal.x}, ${goal.y}$`));
        return goal;
    }

    async say(line) {
        await this.page.getByLabel("Say something").fill(line);
        await this.page.keyboard.press("Enter");
    }

    /** Hands the page an update with nothing but a `Follow`, which is the protocol's third event. */
    hearFollow(url, ticket) {
        const text = (value) => [value.length, ...Buffer.from(value)];
        const [update, tick, events, count, follow] = [3, 0, 5, 1, 2];
        return this.page.evaluate(
            (bytes) =>
                void seen.sockets
                    .at(-1)
                    .dispatchEvent(new MessageEvent("message", { data: new Uint8Array(bytes).buffer })),
            [update, tick, events, count, follow, ...text(url), ...text(ticket)],
        );
    }
}
