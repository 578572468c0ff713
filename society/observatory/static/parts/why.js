// What anything rests on, as `society why` tells it. `why=SOURCE` in the address opens it.

import { useData } from "../lib/api.js";
import { go, here, to } from "../lib/route.js";
import { html } from "../lib/ui.js";
import { Loaded, Source, When } from "./basics.js";
import { Dialog } from "./dialog.js";

/**
 * @typedef {object} Trace
 * @property {string} id
 * @property {string} about
 * @property {string | null} time
 * @property {string | null} text
 * @property {string[]} history
 * @property {Trace[]} sources
 * @property {Trace[]} replaces
 * @property {Trace[]} replaced_by
 */

/** @param {{source: string}} props */
export function WhyDialog({ source }) {
  return html`<${Dialog} title="What this rests on" name="drawer"
    onClose=${() => go(here({ why: null }), { replace: true })}>
    <${Why} source=${source} />
  <//>`;
}

/** @param {{source: string}} props */
export function Why({ source }) {
  return html`<${Loaded} asked=${useData("why", { ref: source }, { every: 10_000 })}>
    ${(/** @type {Trace} */ trace) => html`<ul class="trace"><${Branch} trace=${trace} /></ul>`}
  <//>`;
}

/**
 * @param {{trace: Trace, label?: string}} props
 * @returns {import("../lib/ui.js").Children}
 */
function Branch({ trace, label }) {
  const call = trace.id.match(/^call:(\d+)$/)?.[1];
  const branches = [
    ...trace.sources.map((each) => html`<${Branch} trace=${each} />`),
    ...trace.replaces.map((each) => html`<${Branch} trace=${each} label="replaces" />`),
    ...trace.replaced_by.map((each) => html`<${Branch} trace=${each} label="replaced by" />`),
  ];
  return html`<li>
    <div class="byline">
      ${label && html`<span class="tag">${label}</span>`}
      ${
        call
          ? html`<a class="source" href=${to("wake", { call })}>${trace.id}</a>`
          : html`<${Source} source=${trace.id} />`
      }
      <span>${trace.about}</span>
      ${trace.time && html`<${When} time=${trace.time} />`}
    </div>
    ${trace.text && html`<p class="voice" dir="auto">${trace.text}</p>`}
    ${trace.history.map((line) => html`<p class="faint">${line}</p>`)}
    ${branches.length > 0 && html`<ul>${branches}</ul>`}
  </li>`;
}
