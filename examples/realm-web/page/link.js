// Keeping a player in the game: it follows the character to other servers, and connects again when a connection is lost.

import { Socket } from "./socket.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 15_000;
// A server ends a refusal with these words if it is only busy.
const IS_PASSING = /try again later$/;

export class Link {
    #url;
    #login;
    #handlers;
    #socket;
    #timer;
    /** How many connections have failed since the character was last seen. */
    #failures = 0;

    /**
     * `onScene(scene, tick, isNewMirror)` gives each picture. `onAbsent()` says that the character has left the picture,
     * and `onFollow()` that it is on another server. `onNews(item)` gives chat and hints. `onLost(milliseconds)` says when
     * the next try comes. `onRefused(reason)` is the end.
     */
    constructor(url, login, handlers) {
        [this.#url, this.#login, this.#handlers] = [url, login, handlers];
        this.#logIn();
    }

    send(queue) {
        return this.#socket.send(queue);
    }

    close() {
        clearTimeout(this.#timer);
        this.#socket?.close();
    }

    /** The secret only ever goes to the first URL. */
    #logIn() {
        this.#open(this.#url, this.#login, false);
    }

    #follow({ url, ticket }) {
        this.#handlers.onFollow();
        this.#open(url, ticket, true);
    }

    #open(url, login, isTicket) {
        let [isWelcome, hasShown] = [false, false];
        this.close();
        this.#socket = new Socket(url, login, {
            onUpdate: (news, scene, tick) => {
                isWelcome = true;
                news.filter(({ kind }) => kind !== "follow").forEach(this.#handlers.onNews);
                const follow = news.findLast(({ kind }) => kind === "follow");
                if (follow) {
                    this.#follow(follow);
                } else if (scene) {
                    this.#handlers.onScene(scene, tick, !hasShown);
                    [this.#failures, hasShown] = [0, true];
                } else if (hasShown) {
                    this.#handlers.onAbsent();
                }
            },
            onLost: () => this.#retry(),
            onRefused: (reason) => {
                // A ticket may have expired, and then the usual login helps. After a wrong secret it would not, and after a
                // login elsewhere two pages would fight for the character.
                if (IS_PASSING.test(reason) || (isTicket && !isWelcome)) this.#retry();
                else this.#handlers.onRefused(reason);
            },
        });
    }

    #retry() {
        // The random part keeps all the players of a restarted server from coming back at once.
        const wait = Math.min(FIRST_WAIT_MS * 2 ** this.#failures++, LONGEST_WAIT_MS) * (1 + Math.random() / 2);
        this.#timer = setTimeout(() => this.#logIn(), wait);
        this.#handlers.onLost(wait);
    }
}
