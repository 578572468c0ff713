import { useData, usePulse } from "../lib/api.js";
import { count, figure } from "../lib/format.js";
import { html } from "../lib/ui.js";
import { Card, Empty, Loaded, When } from "../parts/basics.js";

/** @typedef {{name: string, state: string, mail: number, mailbox: number, crashes: number, crashed: string | null, error: string | null}} Actor */
/** @typedef {{actors: number, acting: number, down: number, crashes: number, mail: number, listed: Actor[]}} Health */

export function Actors() {
  const { running, name } = usePulse();
  const asked = useData("actors", { at: null }, { every: 2000, stale: 2000 });
  const none = running
    ? html`<${Empty} title="The daemon is starting" />`
    : html`<${Empty} title="No daemon is running">To start one: <code>society run ${name}</code><//>`;
  return html`<${Card} title="Actors, now" name="actors">
    <${Loaded} asked=${asked}>
      ${(/** @type {Health | null} */ health) => (health ? html`<${Tree} ...${health} />` : none)}
    <//>
  <//>`;
}

/** @param {Health} health */
function Tree({ actors, acting, down, crashes, mail, listed }) {
  /** @type {Map<string, Actor[]>} */
  const branches = new Map();
  for (const actor of listed) {
    const branch = actor.name.slice(0, Math.max(actor.name.lastIndexOf("/"), 0)) || "society";
    branches.set(branch, [...(branches.get(branch) ?? []), actor]);
  }
  return html`<p class="faint">
      ${count(actors, "actor")}: ${figure(acting)} acting, ${figure(down)} down,${" "}
      ${count(crashes, "crash", "crashes")}, ${count(mail, "letter")} waiting.
      ${listed.length < actors && ` ${figure(listed.length)} are listed, those in trouble first.`}
    </p>
    ${[...branches].map(([name, own]) => html`<${Branch} key=${name} name=${name} actors=${own} />`)}`;
}

/** @param {{name: string, actors: Actor[]}} props */
function Branch({ name, actors }) {
  return html`<details open=${actors.some(({ crashes }) => crashes > 0)}>
    <summary>
      <bdi>${name}</bdi>
      <span class="lamps">
        ${actors.map(({ name, state }) => html`<i class=${state} title="${name}: ${state}" />`)}
      </span>
    </summary>
    <table>
      <thead><tr><th>Actor</th><th>State</th><th class="figures">Mailbox</th><th class="figures">Crashes</th></tr></thead>
      <tbody>
        ${actors.map(
          (actor) => html`<tr>
              <td>${actor.name.split("/").at(-1)}</td>
              <td>${actor.state}</td>
              <td class="figures">${actor.mail} / ${actor.mailbox}</td>
              <td class="figures">${actor.crashes}</td>
            </tr>
            ${
              actor.crashed &&
              html`<tr><td colspan="4" class="problem"><${When} time=${actor.crashed} />: ${actor.error}</td></tr>`
            }`,
        )}
      </tbody>
    </table>
  </details>`;
}
