import { useData, usePulse } from "../lib/api.js";
import { here, useParams } from "../lib/route.js";
import { html, submitting, useState } from "../lib/ui.js";
import { useAct, useHindrance } from "../parts/acting.js";
import { Card, Empty, Loaded, Tabs } from "../parts/basics.js";
import { Dialog } from "../parts/dialog.js";
import { Picker } from "../parts/picker.js";
import { Stream } from "../parts/stream.js";
import { Actors } from "./desk-actors.js";
import { Inbox } from "./desk-inbox.js";

/** @typedef {{agent: string, whom: string, locked: boolean}} Props */

export default function Desk() {
  const [{ agent }, hindrance] = [useParams(), useHindrance()];
  const props = { agent: agent ?? "all", whom: agent ?? "everyone", locked: Boolean(hindrance) };
  return html`
    ${hindrance && html`<p class="hindrance">${hindrance}</p>`}
    <${Inbox} locked=${props.locked} />
    <${Picker} chosen=${agent} everyone="Everyone"
      to=${(/** @type {string} */ name) => here({ agent: name, before: null })} />
    <div class="columns">
      <${Talk} ...${props} />
      <div class="side"><${Controls} ...${props} /><${Actors} /></div>
    </div>`;
}

/** @param {Props} props Notes to and from the operator, or the talk in a room of the commons. */
function Talk({ agent, whom, locked }) {
  const { room, before } = useParams();
  const { act, busy, said } = useAct();
  /** @type {string[]} */
  const rooms = useData("rooms", {}, { every: 10_000 }).data ?? [];
  const other = agent === "all" ? null : agent;
  const thread = useData("conversation", { room, one: "operator", other, before });
  const send = submitting(async ({ text }, form) => {
    if (await (room ? act("chat", { room, text }) : act("say", { agent, text }))) form.reset();
  });
  const hint = room
    ? "All in the room read it at their next wake. @Name wakes one of them, and @all everyone."
    : "A note wakes an agent as soon as its minimum interval allows. Its answers appear here.";
  const empty = html`<${Empty} title="Nothing has been said yet">${hint}<//>`;
  return html`<${Card} title=${room ? `In ${room}` : `You and ${whom}`}>
    ${
      rooms.length > 0 &&
      html`<${Tabs} label="Where to speak" chosen=${room ?? ""}
        tabs=${[["", "Notes"], ...rooms.map((each) => [each, each])]}
        to=${(/** @type {string} */ each) => here({ room: each, before: null })} />`
    }
    <form onSubmit=${send}>
      <fieldset class="row" disabled=${locked}>
        <textarea name="text" rows="2" required aria-label="Your words" onKeyDown=${sendOnControlEnter}
          placeholder=${room ? `Speak in ${room}` : `Write to ${whom}`} />
        <button class="primary" disabled=${busy}>Say</button>
      </fieldset>
    </form>
    ${said}
    <${Loaded} asked=${thread}>
      ${(/** @type {unknown} */ page) => html`<${Stream} page=${page} empty=${empty} />`}
    <//>
  <//>`;
}

/** @param {KeyboardEvent & {currentTarget: HTMLTextAreaElement}} event */
function sendOnControlEnter({ key, ctrlKey, metaKey, currentTarget }) {
  if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
}

/** @param {Props} props */
function Controls({ agent, whom, locked }) {
  const { running, name } = usePulse();
  const { act, busy, said } = useAct();
  const [halting, setHalting] = useState(false);
  const fund = submitting(
    async ({ dollars }, form) => (await act("fund", { agent, dollars })) && form.reset(),
  );
  const halt = () => {
    setHalting(false);
    act("halt");
  };
  return html`<${Card} title="Look after ${whom}" name="controls">
    <fieldset disabled=${locked}>
      <form class="row" onSubmit=${fund}>
        <input name="dollars" required inputmode="decimal" aria-label="Dollars"
          placeholder=${agent === "all" ? "Dollars for each" : "Dollars"} />
        <button disabled=${busy}>Fund</button>
      </form>
      <div class="row">
        <button type="button" onClick=${() => act("pause", { agent })}>Pause</button>
        <button type="button" onClick=${() => act("resume", { agent })}>Resume</button>
        <button type="button" class="danger" disabled=${!running} onClick=${() => setHalting(true)}>
          Halt the daemon
        </button>
      </div>
    </fieldset>
    ${said}
    ${
      halting &&
      html`<${Dialog} title="Halt the daemon?" onClose=${() => setHalting(false)}>
        <p>Open wakes finish, and nothing is lost. This page cannot start it again; that takes${" "}
          <code>society run ${name}</code>.</p>
        <div class="row"><button type="button" class="danger" onClick=${halt}>Halt</button></div>
      <//>`
    }
  <//>`;
}
