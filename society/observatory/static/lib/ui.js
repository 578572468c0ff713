// Templates. Whatever goes into `${…}` becomes a text node or an attribute, and never markup.

import htm from "../vendor/htm/htm.js";
import { useLayoutEffect, useState } from "../vendor/preact/hooks.js";
import { h } from "../vendor/preact/preact.js";

export {
  useEffect,
  useErrorBoundary,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "../vendor/preact/hooks.js";
export { h, render } from "../vendor/preact/preact.js";

/** @typedef {import("preact").ComponentChildren} Children */

export const html = htm.bind(h);

/**
 * A value that many parts of the page follow.
 * @template T
 */
export class Shared {
  /** @type {Set<(value: T) => void>} */
  #followers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const follower of [...this.#followers]) follower(value);
  }

  /**
   * @param {(value: T) => void} follower
   * @returns {() => void} How to stop.
   */
  follow(follower) {
    this.#followers.add(follower);
    return () => void this.#followers.delete(follower);
  }
}

/**
 * @template T
 * @param {Shared<T>} shared
 */
export function useShared(shared) {
  const [, setSeen] = useState(shared.value);
  useLayoutEffect(() => {
    setSeen(shared.value);
    return shared.follow(setSeen);
  }, [shared]);
  return shared.value;
}

/**
 * A handler for a form, which is given the form's fields by name.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => unknown} handle
 */
export function submitting(handle) {
  return (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    const fields = [...new FormData(form, event.submitter)];
    handle(Object.fromEntries(fields.map(([name, value]) => [name, String(value)])), form);
  };
}

/**
 * A handler for a field, which is given its value.
 * @param {(value: string) => unknown} handle
 */
export function withValue(handle) {
  return (/** @type {Event} */ event) =>
    handle(/** @type {HTMLInputElement} */ (event.currentTarget).value);
}
