// The island's canvas, with each agent's name and words over it as ordinary text.

import { tint } from "../../lib/format.js";
import { here, useParams } from "../../lib/route.js";
import { html, useEffect, useRef, useState } from "../../lib/ui.js";
import { Empty } from "../../parts/basics.js";
import { isWords } from "./lines.js";

/** @typedef {import("./stage.js").Stage} Stage */

/** Those of the agent that is followed stay until it has others. */
const WORDS_STAY_MS = 12_000;
const GAP = 4;

/** It brings three.js, which no other view should wait for. */
export function loadStage() {
  return import("./stage.js");
}

/**
 * @param {object} props
 * @param {import("./scenery.js").Plan} props.plan
 * @param {import("./playback.js").Playback} props.playback
 * @param {string[]} props.players
 * @param {import("./lines.js").Line[]} props.lines
 */
export function Picture({ plan, playback, players, lines }) {
  const { follow } = useParams();
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const labels = useRef(/** @type {HTMLElement | null} */ (null));
  const [stage, setStage] = useState(/** @type {Stage | null} */ (null));
  const [state, setState] = useState(/** @type {"busy" | "drawn" | "no WebGL"} */ ("busy"));
  const [fault, setFault] = useState(null);
  if (fault) throw fault;

  useEffect(() => {
    const surface = /** @type {HTMLCanvasElement} */ (canvas.current);
    const loading = loadStage();
    const context = surface.getContext("webgl2", { alpha: false });
    if (!context) return setState("no WebGL");
    const opening = loading.then(({ Stage }) => {
      const made = new Stage(surface, context, plan, () => {
        arrange(labels.current, made);
        setState("drawn");
      });
      setStage(made);
      return made;
    });
    opening.catch(setFault);
    return () => void opening.then((made) => made.dispose(), console.error);
  }, []);

  useEffect(() => {
    const show = () => playback.tape && stage?.show(playback.tape, playback.time);
    show();
    return playback.changes.follow(show);
  }, [stage]);
  useEffect(() => stage?.follow(follow), [stage, follow]);
  useEffect(() => arrange(labels.current, stage));

  if (state === "no WebGL") {
    return html`<div class="picture"><${Empty} title="This browser cannot draw the island">
      It needs WebGL 2, which may be turned off with graphics acceleration. What was said and done
      still plays.<//></div>`;
  }
  return html`<div class="picture" aria-busy=${state === "busy"}>
    <canvas ref=${canvas} tabindex="0" role="img"
      aria-label="${plan.name}. The arrow keys turn the camera, and + and − zoom." />
    <div class="labels" ref=${labels}>
      ${players.map((name) => {
        const words = lines.findLast((line) => line.who === name && isWords(line));
        const isShown = words && (name === follow || words.at > playback.time - WORDS_STAY_MS);
        return html`<a key=${name} data-name=${name} style=${tint(name)} tabindex="-1"
          href=${here({ follow: name })} aria-current=${name === follow ? "true" : null}>
          ${isShown && html`<div class="bubble ${words.kind}"><p dir="auto">${words.text}</p></div>`}
          <bdi>${name}</bdi>
        </a>`;
      })}
    </div>
  </div>`;
}

/**
 * Puts each label over its avatar, the nearest first, or above any that is in its way.
 * @param {HTMLElement | null} holder
 * @param {Stage | null} stage
 */
function arrange(holder, stage) {
  if (!holder || !stage) return;
  const boxes = [...holder.querySelectorAll("a")].map((label) => {
    const spot = stage.spotOf(label.dataset.name ?? "");
    const [wide, high] = [label.offsetWidth, label.offsetHeight];
    const { x, y } = spot ?? { x: 0, y: 0 };
    const left = Math.max(GAP, Math.min(x - wide / 2, holder.clientWidth - wide - GAP));
    return { label, spot, wide, high, left, top: y - high };
  });
  /** @type {typeof boxes} */
  const placed = [];
  for (const box of boxes.sort((one, other) => other.top + other.high - one.top - one.high)) {
    box.label.style.visibility = box.spot ? "visible" : "hidden";
    if (!box.spot) continue;
    for (const { left, top, wide, high } of placed.sort((one, other) => other.top - one.top)) {
      const isBeside = left > box.left + box.wide || box.left > left + wide;
      if (!isBeside && box.top < top + high && top < box.top + box.high) {
        box.top = top - box.high - GAP;
      }
    }
    box.label.style.zIndex = String(boxes.length - placed.push(box));
    const top = Math.max(box.top, GAP);
    box.label.style.translate = `${Math.round(box.left)}px ${Math.round(top)}px`;
    box.label.style.setProperty("--stalk", `${Math.max(box.spot.y - top - box.high, 0)}px`);
  }
}
