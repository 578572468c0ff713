// The playhead. It goes where the address says, and while it plays it keeps the address in step.
// With no `at` it is live: it plays each reel as it comes, and waits for the next.

import { explain, get, pulse } from "../../lib/api.js";
import { go, here, place } from "../../lib/route.js";
import { Shared } from "../../lib/ui.js";
import { exactly } from "./lines.js";
import { Tape } from "./tape.js";

/** A reel is committed when it ends, so motion this recent may be still to come. */
const UNSETTLED_MS = 2000;
const LONGEST_STEP_MS = 250;
const ADDRESS_EVERY_MS = 1000;
export const SPEEDS = [0.5, 1, 2, 4, 16, 64];

/** @param {Record<string, string | undefined>} params */
export function settingsOf({ speed, idle }) {
  return { speed: SPEEDS.find((each) => each === Number(speed)) ?? 1, skips: idle !== "keep" };
}

export class Playback {
  /** Set on every change of what follows, which is as often as the screen while it plays. */
  changes = new Shared(0);
  /** @type {Tape | null} */
  tape = null;
  time = 0;
  playing = false;
  seeking = true;
  problem = "";

  #world;
  /** @type {string | undefined} The address's `at`, as last seen or written. */
  #at;
  #head = 0;
  #txn = 0;
  #frame = 0;
  #stepped = 0;
  #addressed = 0;
  /** @type {AbortController | null} */
  #loading = null;

  /** @param {string} world */
  constructor(world) {
    this.#world = world;
  }

  /** @returns {() => void} How to stop. */
  start() {
    this.#seek(place.value.params.at);
    const stops = [
      place.follow(({ view, params }) => {
        if (view !== "worlds") stop();
        else if (params.at !== this.#at) this.#seek(params.at);
      }),
      pulse.follow(() => this.#hear()),
    ];
    const stop = () => {
      for (const each of stops) each();
      this.playing = false;
      this.#loading?.abort();
      cancelAnimationFrame(this.#frame);
    };
    return stop;
  }

  get isLive() {
    return !this.#at && pulse.value.running;
  }

  /** At the end of a finished recording, or where none is kept, it plays from the first reel. */
  async toggle() {
    if (this.playing || this.isLive) {
      this.playing = false;
      this.#address(this.time);
    } else {
      if (!this.#at || this.tape?.clip.dropped) await this.leap("first");
      this.playing = Boolean(this.#at);
    }
    this.#run();
  }

  /** @param {number} milliseconds */
  nudge(milliseconds) {
    const time = this.time + milliseconds;
    this.#goTo(time < Date.parse(pulse.value.time) ? time : null);
  }

  /** @param {"first" | "previous" | "next"} way To the beginning of that stretch of motion. */
  async leap(way) {
    const signal = this.#supersede();
    try {
      const asked = { world: this.#world, at: exactly(this.time) };
      const time = (await get("island/stretch", asked, signal))[way];
      if (time || way === "next") this.#goTo(time);
    } catch (error) {
      if (!signal.aborted) this.problem = explain(error);
    }
    if (signal.aborted) return;
    this.#loading = null;
    if (this.seeking) this.#seek(this.#at);
    this.#run();
  }

  /** @param {number | null} time */
  #goTo(time) {
    const at = time === null ? undefined : exactly(time);
    const replace = Boolean(this.#at);
    this.#seek(at);
    go(here({ at }), { replace });
  }

  /** @param {string | undefined} at */
  #seek(at) {
    [this.#at, this.seeking] = [at, true];
    this.playing &&= Boolean(at);
    this.#load({ at });
    this.changes.set(0);
  }

  /** @param {number} time Where the playhead is already, so this is no seek. */
  #address(time) {
    const replace = Boolean(this.#at);
    [this.#at, this.#addressed] = [exactly(time), performance.now()];
    go(here({ at: this.#at }), { replace });
  }

  #hear() {
    if (this.#loading) return;
    if (this.seeking) this.#load({ at: this.#at });
    else if (!this.#at && pulse.value.txn !== this.#txn) {
      this.#load({ at: exactly(this.#head), live: 1 });
    } else if (this.isLive || this.problem) {
      this.problem = "";
      this.#run();
    }
  }

  #supersede() {
    this.#loading?.abort();
    this.#loading = new AbortController();
    return this.#loading.signal;
  }

  /** @param {import("../../lib/route.js").Params} params */
  async #load(params) {
    const [signal, { txn }] = [this.#supersede(), pulse.value];
    try {
      /** @type {import("./tape.js").Clip} */
      const clip = await get("island/clip", { world: this.#world, ...params }, signal);
      if (signal.aborted) return;
      [this.tape, this.#txn, this.problem] = [new Tape(clip), txn, ""];
      if (this.seeking || clip.from > this.#head + 1) this.time = this.#head = clip.from;
      this.seeking = false;
    } catch (error) {
      if (signal.aborted) return;
      this.problem = explain(error);
    }
    this.#loading = null;
    this.#run();
  }

  #run() {
    if (!this.#frame) this.#stepped = performance.now();
    cancelAnimationFrame(this.#frame);
    this.#step();
  }

  #step() {
    const [{ tape }, now] = [this, performance.now()];
    const passed = Math.min(now - this.#stepped, LONGEST_STEP_MS);
    [this.#frame, this.#stepped] = [0, now];
    const isReady = tape && !this.seeking && !this.problem;
    const goesOn = isReady && (this.#at ? this.#replay(tape, passed) : this.#relay(tape, passed));
    if (goesOn) this.#frame = requestAnimationFrame(() => this.#step());
    this.changes.set(0);
  }

  /**
   * @param {Tape} tape
   * @param {number} passed
   */
  #relay(tape, passed) {
    const next = tape.nextMotion(this.#head + passed);
    if (next < tape.end) {
      this.time = this.#head = next;
      return true;
    }
    this.#head = Math.max(this.#head, tape.motionEnds, tape.end - UNSETTLED_MS);
    this.time = Math.max(tape.end, tape.clip.until ? 0 : Date.parse(pulse.value.time));
    if (tape.clip.until) this.#seek(undefined);
    return false;
  }

  /**
   * @param {Tape} tape
   * @param {number} passed
   */
  #replay(tape, passed) {
    if (!this.playing) return false;
    const { speed, skips } = settingsOf(place.value.params);
    const time = this.#head + passed * speed;
    this.time = this.#head = Math.min(skips ? tape.nextActivity(time) : time, tape.end);
    const isAll = !tape.clip.until && Date.parse(pulse.value.time) < tape.end + UNSETTLED_MS;
    if (isAll && this.time >= tape.end) {
      this.#goTo(null);
      return false;
    }
    if (!isAll && this.time >= tape.halfway && !this.#loading)
      this.#load({ at: exactly(this.time) });
    if (performance.now() > this.#addressed + ADDRESS_EVERY_MS) this.#address(this.time);
    return true;
  }
}
