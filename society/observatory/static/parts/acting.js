// Acting as the operator, and saying what came of it.

import { explain, post, usePulse } from "../lib/api.js";
import { useParams } from "../lib/route.js";
import { html, useState } from "../lib/ui.js";

/** Why nothing can be done from here, if so. */
export function useHindrance() {
  const [{ role }, { at }] = [usePulse(), useParams()];
  if (role !== "operator") return "This page is read-only. Only the operator's link can act.";
  return at ? "This is the past, which cannot be changed. Go back to now, or fork." : null;
}

export function useAct() {
  const [{ busy, text, failed }, setState] = useState({ busy: false, text: "", failed: false });

  /**
   * @param {string} path
   * @param {object} form
   * @returns {Promise<boolean>} Whether it was done.
   */
  async function act(path, form = {}) {
    if (busy) return false;
    setState({ busy: true, text: "", failed: false });
    try {
      setState({ busy: false, text: await post(path, form), failed: false });
      return true;
    } catch (error) {
      setState({ busy: false, text: explain(error), failed: true });
      return false;
    }
  }

  const said = html`<p class=${failed ? "problem" : "outcome"} role="status">
    ${busy ? "Working…" : text}
  </p>`;
  return { act, busy, said };
}
