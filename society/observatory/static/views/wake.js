import { useData } from "../lib/api.js";
import { count, dollars, figure, tint } from "../lib/format.js";
import { here, to, useParams } from "../lib/route.js";
import { html } from "../lib/ui.js";
import { Card, Empty, Loaded, Source, Tabs, When, Who } from "../parts/basics.js";

/**
 * @typedef {object} Call
 * @property {number} id
 * @property {string} time
 * @property {string} agent
 * @property {string} process
 * @property {string} model
 * @property {number} paid
 * @property {string | null} outcome
 * @property {string | null} detail
 * @property {number | null} micro_usd
 * @property {number | null} input_tokens
 * @property {number | null} cached_tokens
 * @property {number | null} output_tokens
 */
/** @typedef {{section: string, text: string, tokens: number}} Block */
/** @typedef {{text: string, stop: string, calls?: {name: string, arguments: string}[]}} Reply */
/** @typedef {{system: Block[], prompt: Block[], turns: unknown[], tools?: unknown[], schema?: unknown}} Prompt */
/** @typedef {{id: number, call: number, tool: string, arguments: string, outcome: string | null, result: string | null}} Action */
/**
 * @typedef {object} Opened
 * @property {{id: number, time: string, agent: string, trigger: string, outcome: string | null, micro_usd: number | null, previous: number | null, next: number | null, entry: {ref: string, text: string} | null} | null} wake
 * @property {Call[]} calls
 * @property {Action[]} actions
 * @property {{call: number, request: Prompt | null, reply: Reply | null} | null} opened
 */

export default function Wake() {
  const { wake, call } = useParams();
  return html`<${Loaded} asked=${useData("wake", { wake, call }, { every: 3000 })}>
    ${(/** @type {Opened} */ data) => html`<${Heading} ...${data} /><${Steps} ...${data} />`}
  <//>`;
}

/** @param {Opened} props */
function Heading({ wake, calls }) {
  const { agent, time, outcome, micro_usd } = wake ?? calls[0];
  const sum = (/** @type {"input_tokens" | "cached_tokens" | "output_tokens"} */ field) =>
    figure(calls.reduce((total, call) => total + (call[field] ?? 0), 0));
  const price = calls.some((call) => call.paid) ? "real money" : "a nominal price";
  const facts = [
    ["Cost", micro_usd === null ? "open" : dollars(micro_usd), price],
    ["Tokens in", sum("input_tokens"), `${sum("cached_tokens")} cached`],
    ["Tokens out", sum("output_tokens"), calls[0] && `on ${calls[0].model}`],
  ];
  return html`<header class="portrait" style=${tint(agent)}>
    <div>
      <h1><${Who} name=${agent} /> ${wake ? "wakes" : `· ${calls[0].process}`}</h1>
      <p class="byline">
        <${When} time=${time} />
        ${wake && html`<span>woken by ${wake.trigger}</span>`}
        <span class="tag ${outcome && outcome !== "ok" ? "warn" : ""}">${outcome ?? "open"}</span>
        ${wake?.previous && html`<a href=${to("wake", { wake: wake.previous })}>Previous</a>`}
        ${wake?.next && html`<a href=${to("wake", { wake: wake.next })}>Next</a>`}
      </p>
    </div>
    <dl class="facts">
      ${facts.map(
        ([name, value, more]) => html`<div><dt>${name}</dt><dd><b>${value}</b>${more}</dd></div>`,
      )}
    </dl>
  </header>`;
}

/** @param {Opened} props */
function Steps({ wake, calls, actions, opened }) {
  const call = calls.find(({ id }) => id === opened?.call);
  const ran = actions.filter((action) => !call || action.call === call.id);
  return html`
    ${
      calls.length > 1 &&
      html`<${Tabs} label="Calls" chosen=${String(call?.id)}
        tabs=${calls.map(({ id }, step) => [String(id), `Call ${step + 1}`])}
        to=${(/** @type {string} */ id) => here({ call: id })} />`
    }
    <div class="columns" style=${tint((wake ?? calls[0]).agent)}>
      <${Card} title="What it was shown" aside=${opened?.request && "sizes are estimated tokens"}>
        ${
          opened?.request
            ? html`<${Request} ...${opened.request} />`
            : html`<${Empty} title=${call ? "This prompt is no longer kept" : "No model was called"} />`
        }
      <//>
      <div class="side">
        ${
          wake?.entry &&
          html`<${Card} title="What it wrote" aside=${html`<${Source} source=${wake.entry.ref} />`}>
            <p class="voice" dir="auto">${wake.entry.text}</p>
          <//>`
        }
        ${ran.length > 0 && html`<${Card} title="What it did">${ran.map((each) => html`<${Act} ...${each} />`)}<//>`}
        ${call && html`<${Answer} call=${call} reply=${opened?.reply} />`}
      </div>
    </div>`;
}

/** @param {Prompt} request */
function Request({ system, prompt, turns, tools, schema }) {
  const largest = Math.max(...[...system, ...prompt].map(({ tokens }) => tokens), 1);
  /** @type {(isOpen: boolean) => (block: Block) => unknown} */
  const section = (isOpen) => (block) =>
    html`<details class="section" open=${isOpen}>
    <summary>
      <b>${block.section}</b>
      <progress value=${block.tokens} max=${largest} aria-hidden="true" />
      <span class="figures">${figure(block.tokens)}</span>
    </summary>
    <p class="code">${block.text}</p>
  </details>`;
  const folded = (/** @type {string} */ title, /** @type {unknown} */ value) =>
    html`<details class="section">
      <summary><b>${title}</b></summary><p class="code">${JSON.stringify(value, null, 2)}</p>
    </details>`;
  return html`<h3>System</h3>${system.map(section(false))}
    <h3>Prompt</h3>${prompt.map(section(true))}
    ${turns.length > 0 && folded(`${count(turns.length, "earlier step")} of this wake`, turns)}
    ${tools && folded(`${count(tools.length, "tool")} offered`, tools)}
    ${schema && folded("The shape asked for", schema)}`;
}

/** @param {Action} action */
function Act({ tool, arguments: given, outcome, result }) {
  return html`<div class="act">
    <p class="byline">
      <b>${tool}</b><span class="tag ${outcome === "ok" ? "" : "warn"}">${outcome ?? "open"}</span>
    </p>
    <p class="code">${given}</p>
    ${result && html`<p class="plain">→ ${result}</p>`}
  </div>`;
}

/** @param {{call: Call, reply?: Reply | null}} props */
function Answer({ call, reply }) {
  const cost = call.micro_usd === null ? "open" : dollars(call.micro_usd);
  return html`<${Card} title="The exact reply" aside="call ${call.id}, ${cost}">
    ${call.outcome && call.outcome !== "ok" && html`<p class="problem">${call.outcome}: ${call.detail}</p>`}
    ${reply?.text && html`<p class="code">${reply.text}</p>`}
    ${reply?.calls?.map((made) => html`<p class="code"><b>${made.name}</b> ${made.arguments}</p>`)}
    ${!reply && html`<p class="faint">None ${call.outcome ? "is on record" : "has come yet"}.</p>`}
  <//>`;
}
