// The graph, to pan, zoom and point at. While it moves, the last painting is only shifted and
// scaled, so that a frame costs the same whatever the graph's size.

import { go, here } from "../lib/route.js";
import { html, useEffect, useMemo, useRef, useState } from "../lib/ui.js";
import { select, zoom, zoomIdentity } from "../vendor/d3-zoom/d3-zoom.js";
import { paint, project } from "./memory-paint.js";

/** @typedef {import("./memory-paint.js").Scene} Scene */
/** @typedef {import("./memory-paint.js").Mark} Mark */
/** @typedef {import("./memory-paint.js").Camera} Camera */

/** How long to wait before painting again: after a gesture, and during one that has paused. */
const [REST_MS, PAUSE_MS] = [40, 600];
const REACH = 8;
const [CLOSEST, CLOSEST_UNASKED] = [40, 5];
const [PAN, ZOOM] = [80, 1.6];

class Viewer {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Mark[]} */
  #marks = [];
  /** @type {Camera} */
  #camera = zoomIdentity;
  #painted = this.#camera;
  #resting = 0;
  #gestures = /** @type {import("d3-zoom").ZoomBehavior<HTMLElement, unknown>} */ (zoom());
  #resizing = new ResizeObserver(() => this.#repaintSoon());

  /** @param {HTMLElement} frame */
  constructor(frame) {
    this.frame = select(frame);
    this.canvas = /** @type {HTMLCanvasElement} */ (frame.querySelector("canvas"));
    this.#gestures.scaleExtent([0.7, CLOSEST]).duration(0).clickDistance(4);
    this.#gestures.on("zoom", ({ transform }) => this.#follow(transform));
    this.#gestures.on("end", () => this.#painted !== this.#camera && this.#repaintSoon());
    this.frame.call(this.#gestures);
    this.#resizing.observe(frame);
    document.fonts.ready.then(() => this.#repaintSoon());
  }

  close() {
    this.#scene = null;
    this.#resizing.disconnect();
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    this.#repaint();
  }

  /** @param {number[]} ids The camera goes to these; with none, it shows everything. */
  turnTo(ids) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const marks = project(this.#scene?.nodes ?? new Map(), zoomIdentity, { width, height });
    const wanted = ids.flatMap((id) => marks.get(id) ?? []);
    if (!wanted.length) return this.#gestures.transform(this.frame, zoomIdentity);
    const [xs, ys] = [wanted.map(({ x }) => x), wanted.map(({ y }) => y)];
    const [left, right, top, bottom] = [xs, ys].flatMap((v) => [Math.min(...v), Math.max(...v)]);
    const fits = 0.7 * Math.min(width / (right - left), height / (bottom - top));
    const camera = zoomIdentity
      .translate(width / 2, height / 2)
      .scale(Math.max(Math.min(fits, CLOSEST_UNASKED), 1))
      .translate(-(left + right) / 2, -(top + bottom) / 2);
    this.#gestures.transform(this.frame, fits > 1 ? camera : zoomIdentity);
  }

  /** @param {string} key Returns whether it means anything here. */
  press(key) {
    const [gestures, step] = [this.#gestures, PAN / this.#camera.k];
    const across = Number(key === "ArrowLeft") - Number(key === "ArrowRight");
    const down = Number(key === "ArrowUp") - Number(key === "ArrowDown");
    if (across || down) gestures.translateBy(this.frame, step * across, step * down);
    else if (key === "+" || key === "=") gestures.scaleBy(this.frame, ZOOM);
    else if (key === "-") gestures.scaleBy(this.frame, 1 / ZOOM);
    else if (key === "0") this.turnTo([]);
    else return false;
    return true;
  }

  /** @param {MouseEvent} event */
  markAt({ offsetX, offsetY }) {
    if (this.#painted !== this.#camera) return null;
    const gap = (/** @type {Mark} */ { x, y, radius }) =>
      Math.hypot(x - offsetX, y - offsetY) - radius;
    return (
      this.#marks.filter((mark) => gap(mark) < REACH).sort((a, b) => gap(a) - gap(b))[0] ?? null
    );
  }

  /** @param {Camera} camera */
  #follow(camera) {
    this.#camera = camera;
    const grown = camera.k / this.#painted.k;
    const [x, y] = [camera.x - grown * this.#painted.x, camera.y - grown * this.#painted.y];
    this.canvas.style.transform = `translate(${x}px, ${y}px) scale(${grown})`;
    this.#repaintSoon(PAUSE_MS);
  }

  #repaintSoon(wait = REST_MS) {
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => this.#repaint(), wait);
  }

  #repaint() {
    clearTimeout(this.#resting);
    if (!this.#scene) return;
    this.#painted = this.#camera;
    this.#marks = paint(this.canvas, this.#scene, this.#camera);
    this.canvas.style.transform = "";
  }
}

/** @param {{scene: Scene, label: string, focus: number[], isSettled: boolean}} props */
export function MemoryMap({ scene, label, focus, isSettled }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const viewer = useRef(/** @type {Viewer | null} */ (null));
  const [pointed, point] = useState(/** @type {Mark | null} */ (null));
  const focused = useMemo(() => focus.join(), [focus]);
  const turnedTo = useRef("");

  useEffect(() => {
    viewer.current = new Viewer(/** @type {HTMLElement} */ (frame.current));
    return () => viewer.current?.close();
  }, []);
  useEffect(() => viewer.current?.show(scene), [scene]);
  useEffect(() => {
    if (!isSettled || turnedTo.current === focused) return;
    turnedTo.current = focused;
    viewer.current?.turnTo(focus);
  }, [focused, isSettled]);

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (isPlain && viewer.current?.press(event.key)) event.preventDefault();
  }
  const markAt = (/** @type {MouseEvent} */ event) => viewer.current?.markAt(event) ?? null;
  const button = (/** @type {string} */ key, /** @type {string} */ title, sign = key) =>
    html`<button type="button" aria-label=${title} title=${title}
      onClick=${() => viewer.current?.press(key)}>${sign}</button>`;

  return html`<div class="map" data-settled=${isSettled}>
    <div ref=${frame} class="frame ${pointed ? "pointing" : ""}" role="img" tabindex="0"
      aria-label="${label}. The arrow keys pan, and + and - zoom." onKeyDown=${onKey}
      onPointerMove=${(/** @type {PointerEvent} */ event) => point(event.buttons ? null : markAt(event))}
      onPointerLeave=${() => point(null)} onWheelCapture=${() => point(null)}
      onClick=${(/** @type {MouseEvent} */ event) => go(here({ node: markAt(event)?.node.id }))}>
      <canvas />
    </div>
    ${pointed && html`<${Tip} ...${pointed} width=${frame.current?.clientWidth} />`}
    <div class="zoom">
      ${button("+", "Zoom in")}${button("-", "Zoom out", "−")}${button("0", "Show all", "⤢")}
    </div>
  </div>`;
}

/** @param {Mark & {width: number}} props */
function Tip({ node, x, y, radius, width }) {
  const side =
    x < width / 2 ? { left: `${x + radius + 10}px` } : { right: `${width - x + radius + 10}px` };
  return html`<div class="tip" role="tooltip" style=${{ ...side, top: `${Math.max(y - 40, 4)}px` }}>
    <span class="tag">${node.kind}</span>
    <p class="voice" dir="auto">${node.text}</p>
  </div>`;
}
