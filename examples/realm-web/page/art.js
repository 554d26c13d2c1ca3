// The pictures. Each is drawn in units of one tile, around that tile's centre, and looks to the right.

const OUTLINE = "#1d2a1c";
const SKIN = "#f2c9a0";
const GRASS = ["#79b356", "#76b054", "#7cb659", "#74ad53"];
const [SAND, SHALLOWS, SEA] = ["#e3d199", "#58a5c6", "#3d84b0"];
const PETALS = ["#fff7e0", "#ffd95e", "#f5a3c0"];
const TUNICS = ["#3f7fd0", "#2fa3a0", "#7d6bd6", "#5d7f9e"];

function oval(pen, colour, x, y, width, height = width, isOutlined = true) {
    pen.beginPath();
    pen.ellipse(x, y, width, height, 0, 0, 2 * Math.PI);
    fill(pen, colour, isOutlined);
}

function polygon(pen, colour, ...points) {
    trace(pen, points);
    pen.closePath();
    fill(pen, colour, true);
}

function line(pen, colour, width, ...points) {
    trace(pen, points);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
}

function trace(pen, points) {
    pen.beginPath();
    points.forEach(([x, y]) => pen.lineTo(x, y));
}

function fill(pen, colour, isOutlined) {
    Object.assign(pen, { fillStyle: colour, strokeStyle: OUTLINE, lineWidth: 0.035 }).fill();
    if (isOutlined) pen.stroke();
}

const shadow = (pen, width) => oval(pen, "#0003", 0, 0.36, width, width / 3, false);

/** A number that looks random, and is the same for every player. */
function scatter(x, y) {
    const mixed = Math.imul(Math.imul(x, 374761393) ^ Math.imul(y, 668265263), 1274126177);
    return Math.imul(mixed ^ (mixed >>> 15), 2246822519) >>> 8;
}

/** The map is an island, with a beach on its outermost tiles. */
export function ground(pen, x, y, side) {
    const [roll, inland] = [scatter(x, y), Math.min(x, y, side - 1 - x, side - 1 - y)];
    pen.fillStyle = inland > 0 ? GRASS[roll % GRASS.length] : inland === 0 ? SAND : inland === -1 ? SHALLOWS : SEA;
    // Tiles overlap a little, so no seam shows between them.
    pen.fillRect(x - 0.5, y - 0.5, 1.03, 1.03);
    const [kind, u, v] = [(roll >> 4) % 40, x + ((roll >> 10) % 50) / 100 - 0.25, y + ((roll >> 16) % 50) / 100 - 0.25];
    if (inland < 0) {
        if (kind < 8) line(pen, "#fff5", 0.04, [u - 0.2, v], [u - 0.07, v - 0.06], [u + 0.07, v], [u + 0.2, v - 0.06]);
    } else if (inland === 0) {
        oval(pen, "#cbb77c", u, v, 0.04, 0.03, false);
    } else if (kind < 8) {
        line(
            pen,
            "#5a9542",
            0.04,
            [u - 0.1, v - 0.1],
            [u - 0.04, v + 0.04],
            [u, v - 0.14],
            [u + 0.04, v + 0.04],
            [u + 0.11, v - 0.08],
        );
    } else if (kind < 11) {
        line(pen, "#4f8a3a", 0.03, [u, v], [u, v + 0.16]);
        oval(pen, PETALS[kind - 8], u, v, 0.07, 0.07, false);
        oval(pen, "#d98d2b", u, v, 0.025, 0.025, false);
    } else if (kind === 11) {
        oval(pen, "#7f8a7c", u, v + 0.02, 0.13, 0.09, false);
        oval(pen, "#aab3a5", u - 0.01, v - 0.01, 0.11, 0.07, false);
    }
}

export function ring(pen, colour, x, y, radius) {
    pen.beginPath();
    pen.ellipse(x, y + 0.3, radius, radius / 2, 0, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: colour, lineWidth: 0.06 }).stroke();
}

function feet(pen, colour, stride) {
    [-1, 1].forEach((side) => oval(pen, colour, side * (0.1 + 0.06 * stride), 0.33, 0.08, 0.055));
}

function eyes(pen, colour, y, radius) {
    [0, 0.12].forEach((x) => oval(pen, colour, x, y, radius, radius * 1.2, false));
}

function person(pen, { stride, swing }, tunic, plume) {
    shadow(pen, 0.3);
    feet(pen, "#5b3d26", stride);
    line(pen, OUTLINE, 0.1, [0.22, 0.14], [0.38 + 0.22 * swing, -0.26 + 0.3 * swing]);
    line(pen, "#e6edf2", 0.05, [0.22, 0.14], [0.38 + 0.22 * swing, -0.26 + 0.3 * swing]);
    polygon(pen, tunic, [-0.15, -0.08], [0.15, -0.08], [0.21, 0.29], [-0.21, 0.29]);
    oval(pen, SKIN, 0.22, 0.14, 0.055);
    oval(pen, "#b98a4a", -0.19, 0.12, 0.12, 0.14);
    oval(pen, plume, -0.05, -0.47, 0.11, 0.07);
    oval(pen, SKIN, 0, -0.21, 0.19);
    polygon(pen, "#c3ccd4", [-0.21, -0.16], [-0.19, -0.34], [0, -0.44], [0.17, -0.37], [0.21, -0.27], [-0.1, -0.27]);
    eyes(pen, OUTLINE, -0.18, 0.024);
}

/** By look. `stride` swings from -1 to 1 in a walk, and `swing` from 0 to 1 in a fight. */
export const FIGURES = {
    own: (pen, pose) => person(pen, pose, "#d9483b", "#f3c64f"),
    ally: (pen, pose, { name }) =>
        person(pen, pose, TUNICS[scatter(name?.length, name?.codePointAt(0)) % TUNICS.length], "#f4efdd"),
    goblin(pen, { stride, swing }) {
        shadow(pen, 0.26);
        feet(pen, "#4d7a2a", stride);
        line(pen, "#6b4423", 0.09, [0.18, 0.2], [0.34 + 0.15 * swing, -0.05 + 0.2 * swing]);
        oval(pen, "#8a5a33", 0, 0.16, 0.17);
        [-1, 1].forEach((side) =>
            polygon(pen, "#b4cf4a", [side * 0.13, -0.18], [side * 0.38, -0.24], [side * 0.15, -0.02]),
        );
        oval(pen, "#b4cf4a", 0, -0.09, 0.2, 0.17);
        eyes(pen, "#b3261e", -0.11, 0.03);
        line(pen, OUTLINE, 0.025, [-0.02, -0.01], [0.11, -0.01]);
    },
    spider(pen, { stride, swing }) {
        shadow(pen, 0.34);
        [-0.42, -0.26, 0.26, 0.42].forEach((x, leg) => {
            line(pen, "#2b1c3a", 0.045, [0, 0.18], [x * 0.8, 0.02], [x + 0.05 * stride * (leg % 2 ? 1 : -1), 0.35]);
        });
        oval(pen, "#5c3a80", -0.09, 0.08, 0.22, 0.19);
        oval(pen, "#d77be8", -0.12, 0.02, 0.07, 0.05, false);
        oval(pen, "#3f2859", 0.1 + 0.05 * swing, 0.18, 0.15, 0.12);
        [0.08, 0.18].forEach((x) => oval(pen, "#ff6a5c", x + 0.05 * swing, 0.16, 0.028, 0.028, false));
    },
    loot(pen) {
        [
            [-0.12, 0.2],
            [0.13, 0.22],
            [0, 0.1],
        ].forEach(([x, y]) => {
            oval(pen, "#c9951f", x, y + 0.04, 0.14, 0.09);
            oval(pen, "#ffdb66", x, y, 0.14, 0.08);
        });
    },
    arrow(pen, { heading }) {
        pen.rotate(heading);
        line(pen, "#6b4423", 0.04, [-0.26, 0], [0.2, 0]);
        line(pen, "#fff", 0.04, [-0.3, -0.06], [-0.22, 0], [-0.3, 0.06]);
        polygon(pen, "#e6edf2", [0.3, 0], [0.17, -0.06], [0.17, 0.06]);
    },
    tree(pen) {
        shadow(pen, 0.6);
        polygon(pen, "#7a5230", [-0.09, -0.3], [0.09, -0.3], [0.14, 0.38], [-0.14, 0.38]);
        [
            [-0.34, -0.42],
            [0.34, -0.42],
            [0, -0.8],
        ].forEach(([x, y]) => oval(pen, "#2f7a3d", x, y, 0.42));
        oval(pen, "#2f7a3d", 0, -0.5, 0.42, 0.42, false);
        [
            [-0.1, -0.92],
            [-0.42, -0.52],
            [0.3, -0.52],
        ].forEach(([x, y]) => oval(pen, "#48984b", x, y, 0.2, 0.15, false));
    },
};
