import { useData } from "../lib/api.js";
import { count, tint } from "../lib/format.js";
import { html, submitting } from "../lib/ui.js";
import { useAct } from "../parts/acting.js";
import { Card, Diff, Loaded, Who } from "../parts/basics.js";

/** @typedef {{number: number, agent: string, kind: string, outcome: string, headline: string, details: string[]}} Petition */
/** @typedef {{number: number, agent: string, subject: string, standing: boolean}} Yes */
/** @typedef {{waiting: Petition[], more: number, ended: Petition[], in_force: Yes[]}} Petitions */
/** @typedef {(form: {number: number, outcome: string, note?: string}) => unknown} Answer */

/** @param {{locked: boolean}} props */
export function Inbox({ locked }) {
  const { act, busy, said } = useAct();
  /** @type {Answer} */
  const answer = (form) => act("answer", form);
  return html`<${Card} title="Waiting for you" name="inbox">
    <${Loaded} asked=${useData("inbox")}>
      ${(/** @type {Petitions} */ { waiting, more, ended, in_force }) => html`
        <fieldset disabled=${locked || busy}>
          ${waiting.map((each) => html`<${Plea} key=${each.number} petition=${each} answer=${answer} />`)}
          ${more > 0 && html`<p class="faint">${count(more, "more waits", "more wait")} behind these.</p>`}
          ${
            !waiting.length &&
            html`<p class="faint">Nothing. Acts that need your yes, requests and proposed rules come here.</p>`
          }
          ${in_force.length > 0 && html`<h3>In force</h3>`}
          ${in_force.map(
            ({ number, agent, subject, standing }) => html`<p class="byline">
              <${Who} name=${agent} /><code>${subject}</code>
              <span>${standing ? "a standing grant" : "one call, at its next wake"}</span>
              <button type="button" onClick=${() => answer({ number, outcome: "revoke" })}>Revoke</button>
            </p>`,
          )}
        </fieldset>
        ${said}
        ${
          ended.length > 0 &&
          html`<details>
            <summary>The last ${count(ended.length, "answer")}</summary>
            ${ended.map((each) => html`<${Plea} petition=${each} />`)}
          </details>`
        }`}
    <//>
  <//>`;
}

/** @param {{petition: Petition, answer?: Answer}} props */
function Plea({ petition: { number, agent, kind, headline, details }, answer }) {
  const send = submitting(({ outcome, note }) => answer?.({ number, outcome, note }));
  // Enter in a field presses a form's first button, and a reason must not become a yes.
  const keep = (/** @type {KeyboardEvent} */ event) =>
    event.key === "Enter" && event.preventDefault();
  return html`<article class="plea" style=${tint(agent)}>
    <h3>${headline}</h3>
    <${Diff} lines=${details} />
    ${
      answer &&
      html`<form class="row" onSubmit=${send}>
        <input name="note" aria-label="Your reason" placeholder="Your reason, for ${agent}" onKeyDown=${keep} />
        <button class="primary" name="outcome" value="yes">Yes</button>
        ${(kind === "act" || kind === "edit") && html`<button name="outcome" value="always">Always</button>`}
        <button class="danger" name="outcome" value="no">No</button>
      </form>`
    }
  </article>`;
}
