// The valley's rooms and ways, with each keeper and creature where it is.

import { figure, tint } from "../../lib/format.js";
import { html } from "../../lib/ui.js";

/**
 * @typedef {{name: string, x: number, y: number, terrain: string, stock: number, capacity: number,
 *   regrowth_per_hour: number, price_micro_usd: number, find: string | null,
 *   shop: Record<string, number>}} Room
 * @typedef {{name: string, room: string, doing: "harvesting" | "resting" | "fainted",
 *   health: number, max_health: number, load: number}} Creature
 * @typedef {{name: string, present: boolean, room: string, stamina: number, max_stamina: number,
 *   items: Record<string, number>, creatures: Creature[], quests_done: number,
 *   quest: {title: string, done: number, of: number, reward_micro_usd: number} | null}} Keeper
 * @typedef {{seller: string, item: string, count: number, price_micro_usd: number,
 *   expires: number}} Offer
 * @typedef {{name: string, time: number, rooms: Room[], keepers: Keeper[], offers: Offer[],
 *   paths: {from: string, to: string, stamina: number}[]}} Chart Its times are in microseconds.
 */

const [ACROSS, DOWN] = [8.6, 5.6];
const RADIUS = 21;
const LONGEST_NAME = 18;
/** A hue and an emblem for each of the usual terrains. Any other has a hue from its name. */
const TERRAINS = new Map([
  ["meadow", { hue: 112, emblem: "M0 8V-7M0 8Q-1 0-7-3M0 8Q1 0 7-3M-9 8H9" }],
  ["wood", { hue: 155, emblem: "M0-10-5-2h3L-8 5H8L2-2h3zM0 5v5" }],
  [
    "marsh",
    { hue: 222, emblem: "M-9-4q3-4 6 0t6 0 6 0M-9 1q3-4 6 0t6 0 6 0M-9 6q3-4 6 0t6 0 6 0" },
  ],
  ["crag", { hue: 40, emblem: "M-11 7-3-8 2 1 5-3 11 7z" }],
  ["road", { hue: 80, emblem: "M0 10V-10M-6-7H5l3 3-3 3H-6z" }],
]);
const SHOP = "M-9-1 0-9 9-1M-6-3V8H6V-3M-2 8V2h4v6";

/** @param {Chart} chart */
export function ValleyMap({ rooms, paths, keepers }) {
  const spots = new Map(rooms.map(({ name, x, y }) => [name, [x * ACROSS, y * DOWN]]));
  const spot = (/** @type {string} */ room) => spots.get(room) ?? [0, 0];
  return html`<div class="vale">
    <svg viewBox="-40 -45 940 635" role="img" aria-label="A map of the valley">
      ${[112, 84, 58].map((size) =>
        rooms.map(
          (room) => html`<path class="land" style=${hueOf(room)}
            d=${contour(spot(room.name), size, room.name)} />`,
        ),
      )}
      ${paths.map(({ from, to, stamina }) => {
        const [[x1, y1], [x2, y2]] = [spot(from), spot(to)];
        const [x, y, bendX, bendY] = [(x1 + x2) / 2, (y1 + y2) / 2, (y2 - y1) / 9, (x1 - x2) / 9];
        return html`<g class="way">
          <title>${from} to ${to}: ${stamina} stamina</title>
          <path d="M${x1} ${y1}Q${x + bendX} ${y + bendY} ${x2} ${y2}" />
          <circle cx=${x + bendX / 2} cy=${y + bendY / 2} r="9" />
          <text x=${x + bendX / 2} y=${y + bendY / 2}>${stamina}</text>
        </g>`;
      })}
      ${rooms.map((room) => html`<${Place} room=${room} at=${spot(room.name)} />`)}
      ${tokensOf(keepers).map(({ key, keeper, creature, room, offset }) => {
        const style = { ...tint(keeper), translate: shift(spot(room), offset) };
        return html`<g key=${key} class="token ${creature?.doing ?? "keeper"}" style=${style}>
          <title>${creature ? `${keeper}’s ${creature.name}, ${creature.doing} in ${room}` : `${keeper}, in ${room}`}</title>
          ${
            creature
              ? html`<circle r="5.5" />`
              : html`<circle r="11.5" /><text>${[...keeper][0]}</text>`
          }
        </g>`;
      })}
    </svg>
  </div>`;
}

export function Legend() {
  const key = (/** @type {string} */ kind, radius = 5) =>
    html`<li><svg viewBox="-9 -9 18 18" class="token ${kind}"><circle r=${radius} /></svg>${kind}</li>`;
  return html`<ul class="legend">
    ${key("keeper", 8)}${key("harvesting")}${key("resting")}${key("fainted")}
    <li>A ring is a room’s stock.</li><li class="wide">A way’s number is its stamina.</li>
  </ul>`;
}

/** @param {{room: Room, at: number[]}} props */
function Place({ room, at }) {
  const { name, terrain, stock, capacity, shop } = room;
  const emblem = Object.keys(shop).length ? SHOP : TERRAINS.get(terrain)?.emblem;
  const share = capacity && (100 * stock) / capacity;
  return html`<g class="room" style=${{ ...hueOf(room), translate: shift(at) }}>
    <title>${name}, ${terrain}</title>
    <circle class="disc" r=${RADIUS} />
    <circle class="stock" r=${RADIUS} pathLength="100" stroke-dasharray="${share} 100" />
    <path d=${emblem ?? "M0-6 6 0 0 6-6 0z"} />
    <text y=${RADIUS + 19}>
      ${[...name].length > LONGEST_NAME ? `${[...name].slice(0, LONGEST_NAME - 1).join("")}…` : name}
      ${capacity > 0 && html`<tspan x="0" dy="14">${figure(stock)} of ${figure(capacity)}</tspan>`}
    </text>
  </g>`;
}

/** @param {Keeper[]} keepers Each stands on an arc over its room, and a crowd on several. */
function tokensOf(keepers) {
  const tokens = keepers
    .filter(({ present }) => present)
    .flatMap(({ name, room, creatures }) =>
      [null, ...creatures].map((creature) => ({
        key: `${name}/${creature?.name ?? ""}`,
        keeper: name,
        creature,
        room: creature?.room ?? room,
        width: creature ? 14 : 26,
        offset: [0, 0],
      })),
    );
  for (const room of new Set(tokens.map(({ room }) => room))) {
    const waiting = tokens.filter((token) => token.room === room);
    for (let radius = RADIUS + 17; waiting.length; radius += 24) {
      let length = 0;
      const fitting = waiting.filter(({ width }) => {
        length += width;
        return length < 3.9 * radius;
      });
      let along = -fitting.reduce((sum, { width }) => sum + width, 0) / 2;
      for (const token of waiting.splice(0, fitting.length)) {
        const angle = (along + token.width / 2) / radius;
        token.offset = [radius * Math.sin(angle), -radius * Math.cos(angle)];
        along += token.width;
      }
    }
  }
  return tokens;
}

/**
 * On a narrow map, rooms and what stands at them are larger by `--zoom`.
 * @param {number[]} spot
 */
function shift(spot, offset = [0, 0]) {
  return spot
    .map((middle, axis) => `calc(${middle}px + var(--zoom) * ${offset[axis]}px)`)
    .join(" ");
}

/** @param {Room} room */
function hueOf({ terrain }) {
  return { "--hue": TERRAINS.get(terrain)?.hue ?? tint(terrain)["--hue"] };
}

/**
 * An uneven ring, always the same for one name.
 * @param {number[]} centre
 * @param {number} size
 * @param {string} name
 */
function contour([x, y], size, name) {
  const seed = tint(name)["--hue"] + size / 90;
  const points = Array.from({ length: 60 }, (_, index) => {
    const angle = (index * Math.PI) / 30;
    const waves = [2, 3, 5].map((beat) => Math.sin(beat * (angle + seed)) / (4.5 * beat));
    const reach = size * waves.reduce((sum, wave) => sum + wave, 1);
    return `${(x + 1.12 * reach * Math.cos(angle)).toFixed(1)} ${(y + 0.88 * reach * Math.sin(angle)).toFixed(1)}`;
  });
  return `M${points.join("L")}z`;
}
