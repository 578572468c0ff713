// The picture: lights, camera and renderer. It draws only when something has changed.

import {
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  OrbitControls,
  PerspectiveCamera,
  Scene,
  Spherical,
  Vector3,
  WebGLRenderer,
} from "../../vendor/three/three.js";
import { Figures, HALF_HEIGHT } from "./figures.js";
import { scenery } from "./scenery.js";

const DAY = {
  haze: "#dcebee",
  sky: "#e6f0ff",
  earth: "#c9a98a",
  glow: 1.65,
  sun: "#fff0d6",
  shine: 2.3,
};
const NIGHT = {
  haze: "#0e1730",
  sky: "#6f8be0",
  earth: "#3a2a55",
  glow: 0.95,
  sun: "#dfe6ff",
  shine: 1.4,
};
const TO_SUN = new Vector3(0.75, 0.72, -0.2).normalize();
const FIRST_ANGLES = [1.13, 2.62];
const FOLLOWING_DISTANCE = 66;
/** The camera covers two thirds of the way to its aim in this time. */
const EASE_MS = 220;
const SHADOW_PIXELS = 2048;

/** @type {Record<string, (controls: OrbitControls) => void>} */
const KEYS = {
  ArrowLeft: (controls) => controls.rotateLeft(0.15),
  ArrowRight: (controls) => controls.rotateLeft(-0.15),
  ArrowUp: (controls) => controls.rotateUp(0.1),
  ArrowDown: (controls) => controls.rotateUp(-0.1),
  "+": (controls) => controls.dollyIn(0.85),
  "=": (controls) => controls.dollyIn(0.85),
  "-": (controls) => controls.dollyOut(0.85),
};

export class Stage {
  #renderer;
  #controls;
  #figures;
  #centre;
  #radius;
  #onDrawn;
  #scene = new Scene();
  #camera = new PerspectiveCamera(32);
  #fog = new Fog(0);
  #sky = new HemisphereLight();
  #sun = new DirectionalLight();
  #watchers;
  #stop = new AbortController();
  /** @type {import("./tape.js").Frame | null} */
  #posed = null;
  /** @type {string | undefined} */
  #followed;
  /** Whether the camera still goes to its usual distance, and for the whole island to its middle. */
  #isHoming = true;
  #frame = 0;
  #drawn = Number.NEGATIVE_INFINITY;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} context
   * @param {import("./scenery.js").Plan} plan
   * @param {() => void} onDrawn
   */
  constructor(canvas, context, plan, onDrawn) {
    this.#onDrawn = onDrawn;
    this.#renderer = new WebGLRenderer({ canvas, context });
    Object.assign(this.#renderer.shadowMap, { enabled: true, autoUpdate: false });
    this.#figures = new Figures(plan.kinds);
    const { group, bounds } = scenery(plan.terrain);
    const size = bounds.getSize(new Vector3());
    this.#radius = Math.max(size.length() / 2, 20);
    this.#centre = bounds.getCenter(new Vector3()).setY(bounds.min.y + size.y / 5);
    this.#scene.add(group, this.#figures.group, this.#sky, this.#sun, this.#sun.target);
    this.#scene.fog = this.#fog;
    this.#raiseSun();

    this.#camera.far = 30 * this.#radius + 500;
    this.#camera.near = 1;
    this.#camera.position.setFromSpherical(new Spherical(this.#radius, ...FIRST_ANGLES));
    this.#controls = Object.assign(new OrbitControls(this.#camera, canvas), {
      maxPolarAngle: 1.5,
      minDistance: 8,
      maxDistance: 10 * this.#radius,
      screenSpacePanning: false,
    });
    this.#controls.addEventListener("change", () => this.redraw());
    this.#controls.addEventListener("start", () => this.#takeOver());

    const { signal } = this.#stop;
    canvas.addEventListener("keydown", (event) => this.#onKey(event), { signal });
    canvas.addEventListener("webglcontextrestored", () => this.#repaint(), { signal });
    darkness().addEventListener("change", () => this.redraw(), { signal });
    const redraw = () => this.redraw();
    const [sizes, themes] = [new ResizeObserver(redraw), new MutationObserver(redraw)];
    sizes.observe(canvas);
    themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    this.#watchers = [sizes, themes];
  }

  /**
   * @param {import("./tape.js").Tape} tape
   * @param {number} time
   */
  show(tape, time) {
    const frame = tape.frameAt(time);
    if (frame === this.#posed) return;
    this.#posed = frame;
    this.#figures.pose(frame, tape.trailAt(time));
    this.#repaint();
  }

  /** Shadows do not depend on the camera, so `redraw` alone keeps the old ones. */
  #repaint() {
    this.#renderer.shadowMap.needsUpdate = true;
    this.redraw();
  }

  /** @param {string | undefined} name Of an agent, or none for the whole island. */
  follow(name) {
    [this.#followed, this.#isHoming] = [name, true];
    this.redraw();
  }

  /** @param {string} name Where an agent's crown is on the canvas, if it is in the picture. */
  spotOf(name) {
    const crown = this.#figures.positionOf(name)?.clone();
    if (!crown) return null;
    const { x, y, z } = crown.setY(crown.y + HALF_HEIGHT + 1.7).project(this.#camera);
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    const isSeen = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < 1;
    return isSeen ? { x: ((1 + x) * clientWidth) / 2, y: ((1 - y) * clientHeight) / 2 } : null;
  }

  redraw() {
    this.#frame ||= requestAnimationFrame((now) => this.#draw(now));
  }

  /** A browser allows a page only a few contexts, and frees none promptly by itself. */
  dispose() {
    this.#stop.abort();
    for (const watcher of this.#watchers) watcher.disconnect();
    cancelAnimationFrame(this.#frame);
    this.#controls.dispose();
    this.#scene.traverse((part) => {
      if (!(part instanceof Mesh)) return;
      part.geometry.dispose();
      for (const material of [part.material].flat()) {
        material.map?.dispose();
        material.dispose();
      }
    });
    this.#sun.dispose();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  #takeOver() {
    this.#isHoming = false;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#takeOver();
    KEYS[event.key](this.#controls);
  }

  /** @param {number} now */
  #draw(now) {
    if (!this.#posed) {
      this.#frame = 0;
      return;
    }
    const isSudden = this.#drawn < 0 || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const passed = now - this.#drawn > 1000 ? 16 : now - this.#drawn;
    this.#fit();
    const hasArrived = this.#aim(isSudden ? 1 : 1 - Math.exp(-passed / EASE_MS));
    this.#light();
    this.#renderer.render(this.#scene, this.#camera);
    [this.#frame, this.#drawn] = [0, now];
    if (!hasArrived) this.redraw();
    this.#onDrawn();
  }

  #fit() {
    const { clientWidth, clientHeight, width, height } = this.#renderer.domElement;
    const sharpness = Math.min(devicePixelRatio, 2);
    const [wide, high] = [clientWidth, clientHeight].map((n) => Math.round(n * sharpness) || 1);
    if (wide !== width || high !== height) this.#renderer.setSize(wide, high, false);
    this.#camera.aspect = wide / high;
    this.#camera.updateProjectionMatrix();
  }

  /** @param {number} share Of the way that is left. The angle stays the viewer's own. */
  #aim(share) {
    const [{ target }, { position, aspect }] = [this.#controls, this.#camera];
    const agent = this.#followed ? this.#figures.positionOf(this.#followed) : undefined;
    const whole = this.#radius * Math.max(2.25, 3.2 / aspect);
    const offset = position.clone().sub(target);
    // An avatar that falls off is not followed under the sea.
    const above = agent?.clone().setY(Math.max(agent.y + 1, this.#centre.y + 4));
    const aim = above ?? (this.#isHoming ? this.#centre : target);
    const distance = this.#isHoming ? (agent ? FOLLOWING_DISTANCE : whole) : offset.length();
    const hasArrived = target.distanceTo(aim) + Math.abs(distance - offset.length()) < 0.05;
    const step = hasArrived ? 1 : share;
    target.lerp(aim, step);
    position.copy(target).add(offset.setLength(offset.length() * (1 - step) + distance * step));
    this.#controls.enablePan = !agent;
    this.#controls.update();
    return hasArrived || share === 1;
  }

  #light() {
    const theme = document.documentElement.dataset.theme;
    const hour = (theme ? theme === "dark" : darkness().matches) ? NIGHT : DAY;
    const [sun, distance, radius] = [this.#sun, this.#controls.getDistance(), this.#radius];
    this.#scene.background = new Color(hour.haze);
    Object.assign(this.#fog, { near: distance + radius / 2, far: distance + 3.6 * radius });
    this.#fog.color.set(hour.haze);
    this.#sky.color.set(hour.sky);
    this.#sky.groundColor.set(hour.earth);
    this.#sky.intensity = hour.glow;
    sun.color.set(hour.sun);
    sun.intensity = hour.shine;
  }

  #raiseSun() {
    const [sun, radius] = [this.#sun, this.#radius];
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
    sun.target.position.copy(this.#centre);
    sun.position.copy(this.#centre).addScaledVector(TO_SUN, 2 * radius);
    const reach = { left: -radius, right: radius, top: radius, bottom: -radius, far: 4 * radius };
    Object.assign(sun.shadow.camera, reach).updateProjectionMatrix();
    Object.assign(sun.shadow, { normalBias: radius / 700, radius: 1.5 });
  }
}

function darkness() {
  return matchMedia("(prefers-color-scheme: dark)");
}
