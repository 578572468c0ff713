// What was said and done in a world, the latest first. Each time leads to its moment.

import { pulse } from "../../lib/api.js";
import { day, tint } from "../../lib/format.js";
import { here } from "../../lib/route.js";
import { html } from "../../lib/ui.js";
import { Empty, Who } from "../../parts/basics.js";

/** @typedef {{key: string, at: number, kind: string, who: string | null, text: string}} Line */

const MOST_SHOWN = 60;
const WORDS = new Map([
  ["chat", "says"],
  ["aloud", "thinks aloud"],
  ["journal", "writes"],
]);
const MISHAPS = ["refused", "faint", "raid", "fall", "lost"];

/** @param {Line} line Whether an agent wrote it, and not the world. */
export function isWords({ kind }) {
  return WORDS.has(kind);
}

/** @param {number} time As `at` holds it. Rounded up, so that what happened then has happened. */
export function exactly(time) {
  return new Date(Math.ceil(time)).toISOString().replace(".000", "");
}

/** @type {Map<string, Intl.DateTimeFormat>} */
const clocks = new Map();

/** @param {number} time To the second, in the society's zone. */
export function stopwatch(time) {
  const timeZone = pulse.value.timezone;
  const clock =
    clocks.get(timeZone) ?? new Intl.DateTimeFormat("en-GB", { timeStyle: "medium", timeZone });
  clocks.set(timeZone, clock);
  return clock.format(time);
}

/** @param {{lines: Line[]}} props Oldest first. */
export function Lines({ lines }) {
  if (!lines.length) return html`<${Empty} title="Nothing has happened yet" />`;
  return html`<ol class="lines" tabindex="0" aria-label="Said and done">
    ${lines
      .slice(-MOST_SHOWN)
      .reverse()
      .map((line) => html`<${Told} key=${line.key} ...${line} />`)}
  </ol>`;
}

/** @param {Line} line */
function Told(line) {
  const { at, kind, who, text } = line;
  const time = exactly(at);
  const when = html`<a href=${here({ at: time })} title=${day(time)} tabindex="-1">
    <time datetime=${time}>${stopwatch(at)}</time></a>`;
  if (who && isWords(line)) {
    return html`<li class=${kind} style=${tint(who)}>${when}<div>
      <div class="byline"><${Who} name=${who} />${WORDS.get(kind)}</div>
      <p class="voice" dir="auto">${text}</p>
    </div></li>`;
  }
  const isUnnamed = who && !text.startsWith(who);
  return html`<li class=${MISHAPS.includes(kind) ? "mishap" : null}>${when}
    <p class="plain">${isUnnamed && html`<${Who} name=${who} />${" "}`}<bdi>${text}</bdi></p>
  </li>`;
}
