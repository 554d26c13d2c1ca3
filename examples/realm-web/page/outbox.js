// Pacing the player's inputs. A held key would else pass the server's limit, and end the connection.

const BETWEEN_ORDERS_MS = 100;
// The server takes one line a tick. The margin is for lines that the network brings closer together.
const TICKS_BETWEEN_LINES = 1.25;

export class Outbox {
    /** Only the newest order matters. */
    #order = null;
    #lines = [];
    #nextOrder = 0;
    #nextLine = 0;

    walk(x, y) {
        this.#order = (mirror) => mirror.walk(x, y);
    }

    attack(id) {
        this.#order = (mirror) => mirror.attack(JSON.stringify(id));
    }

    say(line) {
        this.#lines.push(line);
    }

    /** Sends what is due. A line waits for a connection. An order does not, since its ids belong to one mirror. */
    flush(link, now, tickMs) {
        if (this.#order && now >= this.#nextOrder) {
            link.send(this.#order);
            [this.#order, this.#nextOrder] = [null, now + BETWEEN_ORDERS_MS];
        }
        if (this.#lines.length > 0 && now >= this.#nextLine && link.send((mirror) => mirror.say(this.#lines.shift()))) {
            this.#nextLine = now + TICKS_BETWEEN_LINES * tickMs;
        }
    }
}
