import { isGuest, useData, usePulse } from "../lib/api.js";
import { count, dollars, seconds, tint } from "../lib/format.js";
import { go, here, useParams } from "../lib/route.js";
import { h, html, withValue } from "../lib/ui.js";
import { Card, Empty, Loaded, Spark, When, Who } from "../parts/basics.js";
import { Dial } from "../parts/dial.js";
import { COUNTDOWN_MS, daysLeft, Sign, stateInWords } from "../parts/standing.js";
import { Stream } from "../parts/stream.js";

/** @typedef {import("../parts/standing.js").Standing} Standing */
/**
 * @typedef {object} Summary
 * @property {string} time
 * @property {Standing[]} agents
 * @property {number} matching
 * @property {number} page
 * @property {{today: number, total: number, daily_cap: number | null, total_cap: number | null}} spend
 * @property {import("../parts/dial.js").Day} day
 * @property {{time: string, kind: string, text: string}[]} alerts
 * @property {boolean} config_changed
 */
/** @typedef {string | [string, ...any[]]} Piece Text, or a tag and what it holds. */
/** @typedef {{night: string, earlier: string | null, later: string | null, pieces: Piece[]}} Morning */

const DIGEST_TAGS = ["h3", "p", "ul", "li", "strong", "em"];

export default function Overview() {
  const { name, skip, before } = useParams();
  const summary = useData("overview", { name, skip }, { stale: COUNTDOWN_MS });
  const stream = useData("stream", { before });
  const nothing = html`<${Empty} title="Nothing has been written yet">
    Journal entries and notes appear here as they are written.<//>`;
  return html`
    <${Loaded} asked=${summary}>${(/** @type {Summary} */ data) => html`<${Sky} ...${data} />`}<//>
    <div class="columns">
      <${Card} title="As it happens">
        <${Loaded} asked=${stream}>
          ${(/** @type {unknown} */ page) => html`<${Stream} page=${page} empty=${nothing} />`}
        <//>
      <//>
      <div class="side">
        ${summary.data && html`<${Alerts} ...${summary.data} /><${Spend} ...${summary.data} />`}
        ${!isGuest() && html`<${Digest} />`}
      </div>
    </div>`;
}

/** @param {Summary} props */
function Sky({ time, agents, matching, page, day }) {
  const [{ started, population, name, clock }, params] = [usePulse(), useParams()];
  const skip = Number(params.skip ?? 0);
  const age = started && Math.floor((seconds(time) - seconds(started)) / 86_400) + 1;
  const filter = withValue((text) => go(here({ name: text, skip: null }), { replace: true }));
  return html`<section class="sky">
    <figure>
      <${Dial} last=${day} time=${time} />
      <figcaption>
        The last 24 hours${day.names.length < population && ` of ${count(day.names.length, "agent")}`}:
        ● wake ✦ dream ⌒ note
      </figcaption>
    </figure>
    <div>
      <header>
        <h1>${age ? `Day ${age}` : "Not yet born"}</h1>
        <p class="faint">
          ${count(population, "agent")} on the ${clock} clock.${" "}
          ${!started && html`To begin: <code>society run ${name}</code>`}
        </p>
        ${
          population > page &&
          html`<input type="search" placeholder="Find an agent" aria-label="Find an agent"
            defaultValue=${params.name} onInput=${filter} />`
        }
      </header>
      <ul class="roster">
        ${agents.map((agent) => html`<${Row} key=${agent.name} agent=${agent} now=${time} />`)}
      </ul>
      ${matching === 0 && html`<${Empty} title="Nobody has that name" />`}
      ${
        matching > page &&
        html`<nav class="pager" aria-label="Pages of agents">
          <span class="faint">${skip + 1}–${skip + agents.length} of ${count(matching, "agent")}</span>
          ${skip > 0 && html`<a class="button" href=${here({ skip: Math.max(skip - page, 0) })}>Previous</a>`}
          ${skip + page < matching && html`<a class="button" href=${here({ skip: skip + page })}>Next</a>`}
        </nav>`
      }
    </div>
  </section>`;
}

/** @param {{agent: Standing, now: string}} props */
function Row({ agent, now }) {
  const isShort = agent.days_left !== null && agent.days_left < 3;
  return html`<li class=${agent.state} style=${tint(agent.name)}>
    <${Sign} state=${agent.state} />
    <div>
      <${Who} name=${agent.name} /> <span class="tag" title="Its model">${agent.model}</span>
      <p class="faint">${stateInWords(agent, now)}</p>
    </div>
    <p class="words" dir="auto">${agent.last_words}</p>
    <${Spark} values=${agent.trend} low=${0} label="Balance since the start" />
    <div class="figures">
      <b>${dollars(agent.balance_micro_usd)}</b>
      <p class=${isShort ? "short" : "faint"}>${daysLeft(agent)}</p>
    </div>
  </li>`;
}

/** @param {Summary} props */
function Spend({ spend }) {
  /** @type {[string, number, number | null][]} */
  const caps = [
    ["Today", spend.today, spend.daily_cap],
    ["In all", spend.total, spend.total_cap],
  ];
  return html`<${Card} title="Real spend" name="spend">
    ${caps.map(
      ([label, spent, cap]) => html`<div>
        <span>${label}</span>
        <span><b>${dollars(spent)}</b> ${cap === null ? "with no cap" : `of ${dollars(cap)}`}</span>
        ${cap !== null && html`<progress class=${spent >= 0.8 * cap ? "near" : null} aria-label=${label} value=${spent} max=${cap || 1} />`}
      </div>`,
    )}
    ${spend.total === 0 && html`<p class="faint">Nothing has been billed. Free models are charged a nominal price.</p>`}
  <//>`;
}

/** @param {Summary} props */
function Alerts({ alerts, config_changed }) {
  if (!alerts.length && !config_changed) return null;
  return html`<${Card} title="Alerts" name="alerts">
    ${config_changed && html`<p>society.toml has changed. A start or reload takes it in, or says why not.</p>`}
    ${alerts.map(
      ({ time, kind, text }) => html`<div>
        <span class="byline">
          <span class="tag ${kind === "alert" ? "warn" : "good"}">${kind}</span><${When} time=${time} />
        </span>
        <p class="plain">${text}</p>
      </div>`,
    )}
  <//>`;
}

function Digest() {
  const asked = useData("digest", { night: useParams().night }, { every: 5000 });
  /** @type {Morning | null | undefined} */
  const morning = asked.data;
  const turn = html`
    ${morning?.earlier && html`<a href=${here({ night: morning.earlier })}>Earlier</a>`}
    ${morning?.later && html`<a href=${here({ night: morning.later })}>Later</a>`}`;
  return html`<${Card} name="digest" aside=${turn}
    title=${morning ? `The morning of ${morning.night}` : "The morning's digest"}>
    <${Loaded} asked=${asked}>
      ${() =>
        morning
          ? html`<div class="scroll" tabindex="0">${morning.pieces.map(drawn)}</div>`
          : html`<${Empty} title="No morning yet">One is written after each night's dreams.<//>`}
    <//>
  <//>`;
}

/**
 * @param {Piece} piece
 * @returns {import("../lib/ui.js").Children}
 */
function drawn(piece) {
  if (typeof piece === "string") return piece;
  const [tag, ...inside] = piece;
  return h(DIGEST_TAGS.includes(tag) ? tag : "span", null, inside.map(drawn));
}
