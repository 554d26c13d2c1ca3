// One connection to a server, with its own mirror. `docs/websocket.md` says what goes over it.

import { Mirror } from "./realm_web.js";

const OPEN_WITHIN_MS = 15_000;
// The server lets a login wait for two minutes.
const ACCEPTED_WITHIN_MS = 150_000;
// After this much silence the server is probed, and after as much again it counts as lost.
const QUIET_MS = 8_000;

export class Socket {
    #socket;
    #handlers;
    #mirror = new Mirror();
    #isAccepted = false;
    #timer;

    /**
     * `onUpdate(news, scene, tick)` follows each message. At most one of `onLost()` and `onRefused(reason)` comes last,
     * and nothing is called after `close`.
     */
    constructor(url, login, handlers) {
        this.#handlers = handlers;
        try {
            this.#socket = new WebSocket(url);
        } catch (error) {
            // The URL is malformed, or is a ws:// one on an https:// page.
            this.#after(0, () => this.#refuse(`cannot connect to ${url}: ${error.message}`));
            return;
        }
        this.#socket.binaryType = "arraybuffer";
        this.#socket.onopen = () => {
            this.#socket.send(login);
            this.#after(ACCEPTED_WITHIN_MS, () => this.#lose());
        };
        this.#socket.onmessage = ({ data }) => this.#receive(data);
        this.#socket.onclose = () => this.#lose();
        this.#after(OPEN_WITHIN_MS, () => this.#lose());
    }

    /** Lets `queue` give inputs to the mirror, and sends them. Returns whether that was possible. */
    send(queue) {
        if (!this.#isAccepted || !this.#mirror) return false;
        queue(this.#mirror);
        for (let message; (message = this.#mirror.take());) this.#socket.send(message);
        return true;
    }

    close() {
        clearTimeout(this.#timer);
        if (this.#socket) {
            this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
            this.#socket.close();
        }
        this.#mirror?.free();
        this.#mirror = null;
    }

    #receive(data) {
        this.#after(QUIET_MS, () => {
            this.send((mirror) => mirror.probe());
            this.#after(QUIET_MS, () => this.#lose());
        });
        if (data === "accepted") {
            this.#isAccepted = true;
            // The mirror's greeting has been waiting for this.
            this.send(() => {});
            return;
        }
        let news;
        try {
            news = JSON.parse(this.#mirror.receive(new Uint8Array(data)));
        } catch (error) {
            return this.#refuse(`${error.message}. If the server has been upgraded, reload this page.`);
        }
        const refusal = news.find(({ kind }) => kind === "refused");
        if (refusal) return this.#refuse(refusal.reason);
        this.#handlers.onUpdate(news, JSON.parse(this.#mirror.scene()), this.#mirror.tick());
    }

    #after(milliseconds, action) {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(action, milliseconds);
    }

    #lose() {
        this.close();
        this.#handlers.onLost();
    }

    #refuse(reason) {
        this.close();
        this.#handlers.onRefused(reason);
    }
}
